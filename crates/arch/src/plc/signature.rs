//! Operations, and the scalars from which a relay builds their arguments.

use super::LIST;
use crate::Checked;
use ir::{RecordKind, Role, Type, TypeId};
use st::architecture::attribute;
use st::ast::{Pou, PouKind, Section, TypeKind};
use st::{Compiler, NameMap};
use std::sync::Arc;

/// The length of the array that stands for a pointer with a length, or for an array of any length.
pub const LONGEST_LIST: usize = 64;
/// Generation passes nothing larger than this many bytes, and a relay has no more parameters than this.
const LARGEST_ARGUMENT: u32 = 1_024;
const MOST_MEMBERS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Value,
    InOut,
    Reference,
    Pointer,
    Output,
}

/// A scalar, string or array within a value, by what follows the value's name: `.position.x`.
#[derive(Clone)]
pub struct Member {
    pub path: String,
    pub ty: String,
    pub is_number: bool,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    /// As it is declared.
    pub ty: String,
    pub passing: Passing,
    /// The type that it holds, or refers to.
    pub target: String,
    /// `None` if no test can build it.
    pub members: Option<Vec<Member>>,
    /// For a list, the parameter with its length.
    pub count: Option<String>,
    /// Of what it holds or refers to.
    size: u32,
}

#[derive(Clone)]
pub struct Operation {
    pub code: Arc<Pou>,
    pub parameters: Vec<Parameter>,
    /// It has the operation's name.
    pub result: Option<Parameter>,
}

/// The parts between commas that stand in no brackets or quotes.
pub fn split_arguments(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0, false);
    let is_end = move |sign: char| {
        is_quoted ^= sign == '\'';
        depth += if is_quoted { 0 } else { i32::from("([".contains(sign)) - i32::from(")]".contains(sign)) };
        sign == ',' && depth == 0 && !is_quoted
    };
    text.split(is_end).filter(|part| !part.trim().is_empty())
}

/// The scalars, strings and arrays of a value. `None` if it holds an address or a block, or a type with no name.
pub fn members(types: &ir::Types, ty: TypeId, path: &str) -> Option<Vec<Member>> {
    match &types[ty] {
        Type::Pointer(_) | Type::Reference(_) | Type::Interface(_) => None,
        Type::Record(record) if record.kind == RecordKind::Block => None,
        Type::Record(record) => {
            // A union is built through its largest member.
            let largest = record.fields.iter().rev().max_by_key(|field| types.size(field.ty));
            let fields = record.fields.iter().filter(|field| {
                field.role != Role::Hidden && (record.kind != RecordKind::Union || largest == Some(field))
            });
            let parts = fields.map(|field| members(types, field.ty, &format!("{path}.{}", field.name)));
            Some(parts.collect::<Option<Vec<_>>>()?.concat()).filter(|all| all.len() <= MOST_MEMBERS)
        }
        Type::Array(array) if members(types, array.element, "").is_none() || types.size(ty) > LARGEST_ARGUMENT => None,
        own => {
            let is_number = !matches!(own, Type::Enum(_))
                && types.base(ty).is_some_and(|base| base.is_integer() || base.scalar().is_real());
            let is_named =
                !matches!(own, Type::Enum(own) if !own.name.chars().all(|sign| sign.is_alphanumeric() || sign == '_'));
            is_named.then(|| vec![Member { path: path.to_owned(), ty: types.name(ty), is_number }])
        }
    }
}

fn is_length(name: &str) -> bool {
    let name = name.to_lowercase();
    ["len", "size", "count", "cnt", "num", "bytes", "max"].iter().any(|word| name.contains(word))
        || name == "n"
        || name.starts_with("cb")
}

impl Parameter {
    pub fn of(
        compiler: &mut Compiler<'_>,
        name: &str,
        section: Section,
        ty: TypeId,
        written: Option<&TypeKind>,
    ) -> Checked<Self> {
        let (passing, target) = match (section, &compiler.types()[ty]) {
            (Section::Output, _) => (Passing::Output, ty),
            (Section::InOut, _) => (Passing::InOut, ty),
            (_, &Type::Reference(target)) => (Passing::Reference, target),
            (_, &Type::Pointer(target)) => (Passing::Pointer, target),
            _ => (Passing::Value, ty),
        };
        compiler.lay_out_type(target)?;
        let types = compiler.types();
        let mut own = Self {
            name: name.to_owned(),
            ty: types.name(ty),
            passing,
            target: types.name(target),
            members: members(types, target, ""),
            count: None,
            size: types.size(target),
        };
        match written {
            Some(TypeKind::Named(written)) if !matches!(types[ty], Type::Elementary(_)) || own.members.is_none() => {
                own.ty = written.to_string();
            }
            Some(TypeKind::OpenArray { dimensions, element }) => {
                let element = if let TypeKind::Named(name) = &element.kind { &*name.text } else { "BYTE" };
                own.ty = format!("ARRAY[{}] OF {element}", vec!["*"; *dimensions as usize].join(", "));
                own.target = format!("ARRAY[0..7] OF {element}");
                let is_plain = *dimensions == 1 && st::syntax::elementary(element).is_some();
                own.members =
                    is_plain.then(|| vec![Member { path: String::new(), ty: own.target.clone(), is_number: false }]);
            }
            _ => {}
        }
        Ok(own)
    }

    fn section(&self) -> &'static str {
        match self.passing {
            Passing::InOut => "VAR_IN_OUT",
            Passing::Output => "VAR_OUTPUT",
            _ => "VAR_INPUT",
        }
    }

    /// How many elements its list has room for.
    pub fn list_length(&self) -> usize {
        LONGEST_LIST.min((LARGEST_ARGUMENT / self.size.max(1)) as usize).max(1)
    }

    pub fn list_type(&self) -> String {
        format!("ARRAY[0..{}] OF {}", self.list_length() - 1, self.target)
    }
}

/// A parameter of a relay.
pub struct Scalar {
    pub name: String,
    pub ty: String,
    pub is_number: bool,
    /// For a list, the parameter with its length.
    pub count: Option<String>,
}

/// What a relay declares and does.
pub struct Relay {
    pub inputs: Vec<Scalar>,
    /// Its type, after the colon.
    pub returns: String,
    /// Its other sections, and its statements.
    pub body: String,
}

/// Sections of variables, each given with its section's keyword, in their order.
pub fn sections<'s>(variables: impl IntoIterator<Item = (&'s str, String)>) -> String {
    let variables: Vec<_> = variables.into_iter().collect();
    let section = |own: &[(&str, String)]| {
        let lines: String = own.iter().map(|(_, line)| format!("    {line};\n")).collect();
        format!("{}\n{lines}END_VAR\n", own[0].0)
    };
    variables.chunk_by(|a, b| a.0 == b.0).map(section).collect()
}

/// Gives each name once, with a number after it if need be.
#[derive(Default)]
pub struct Taken(NameMap<()>);

impl Taken {
    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some()
    }

    pub fn fresh(&mut self, name: &str) -> String {
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}{number}")));
        names
            .find(|name| !st::syntax::is_keyword(name) && self.0.insert(name, ()).is_none())
            .expect("the names have no end")
    }
}

impl Operation {
    pub fn of(compiler: &mut Compiler<'_>, owner: &Arc<Pou>, code: &Arc<Pou>) -> Checked<Self> {
        code.errors.first().map_or(Ok(()), |error| Err(error.clone()))?;
        let (mut parameters, mut result) = (Vec::new(), None);
        if code.kind != PouKind::Action {
            let signature = compiler.code_signature(owner, Some(code))?;
            let outputs = signature.outputs.iter().map(|(name, ty)| (name, Section::Output, *ty));
            let mut all: Vec<_> =
                signature.inputs.iter().map(|(name, section, ty)| (name, *section, *ty)).chain(outputs).collect();
            all.sort_by_key(|(name, ..)| code.variables.iter().position(|own| own.name.is(&name.text)));
            for (name, section, ty) in all {
                let variable = code.variables.get(&name.text);
                let written = variable.map(|own| &own.ty.kind).or(code.returns.as_ref().map(|ty| &ty.kind));
                let mut parameter = Parameter::of(compiler, &name.text, section, ty, written)?;
                parameter.count = variable.and_then(|own| own.attributes.values(LIST).next());
                parameters.push((parameter, compiler.types().base(ty).is_some_and(|base| base.is_integer())));
            }
            if let Some((ty, written)) = signature.result.zip(code.returns.as_ref()) {
                let is_reference = matches!(written.kind, TypeKind::Reference(_));
                let ty = if is_reference { compiler.add_type(Type::Reference(ty)) } else { ty };
                result = Some(Parameter::of(compiler, &code.name.text, Section::Input, ty, Some(&written.kind))?);
            }
        }
        for index in 1..parameters.len() {
            let (next, is_whole) = parameters[index].clone();
            let is_count = is_whole && next.passing == Passing::Value && is_length(&next.name);
            let own = &mut parameters[index - 1].0;
            own.count = own.count.take().or((is_count && own.passing == Passing::Pointer).then_some(next.name));
        }
        Ok(Self { code: code.clone(), parameters: parameters.into_iter().map(|(own, _)| own).collect(), result })
    }

    /// That of its relay.
    pub fn name(&self) -> String {
        match self.code.kind {
            PouKind::Getter => format!("get_{}", self.code.name),
            PouKind::Setter => format!("set_{}", self.code.name),
            _ => self.code.name.to_string(),
        }
    }

    /// Its parameters as it declares them.
    pub fn declarations(&self) -> String {
        sections(self.parameters.iter().map(|own| (own.section(), format!("{} : {}", own.name, own.ty))))
    }

    pub fn returns(&self) -> String {
        self.result.as_ref().map_or(String::new(), |result| format!(" : {}", result.ty))
    }

    /// The first parameter that no test can build.
    pub fn obstacle(&self) -> Option<&Parameter> {
        self.parameters.iter().find(|own| own.passing != Passing::Output && own.members.is_none())
    }

    /// It changes whenever a relay would have to.
    pub fn outline(&self) -> String {
        let inputs = self.parameters.iter().filter(|own| own.passing != Passing::Output);
        let parts = inputs.flat_map(|own| match &own.members {
            Some(members) => {
                members.iter().map(|member| format!("{}{} : {}", own.name, member.path, member.ty)).collect()
            }
            None => vec![format!("{} : {}", own.name, own.ty)],
        });
        format!("{}({}){}", self.name(), parts.collect::<Vec<_>>().join(", "), self.returns())
    }

    /// The expression or statement that calls it, with these arguments.
    pub fn call(&self, receiver: &str, arguments: &[(&Parameter, String)]) -> String {
        let callee = format!("{receiver}.{}", self.code.name);
        let argument = |(own, value): &(&Parameter, String)| {
            format!("{} {} {value}", own.name, if own.passing == Passing::Output { "=>" } else { ":=" })
        };
        match (self.code.kind, arguments) {
            (PouKind::Getter, _) => callee,
            (PouKind::Setter, [(Parameter { passing: Passing::Reference, .. }, value)]) => {
                format!("{callee} REF= {value}")
            }
            (PouKind::Setter, [(_, value)]) => format!("{callee} := {value}"),
            _ => format!("{callee}({})", arguments.iter().map(argument).collect::<Vec<_>>().join(", ")),
        }
    }

    /// A method of this name that takes scalars, and calls this operation of `receiver`. `None` if there is an `obstacle`.
    pub fn relay(&self, name: &str, receiver: &str) -> Option<Relay> {
        self.obstacle().is_none().then_some(())?;
        let mut taken = Taken::default();
        [name, super::ITS_SUT].into_iter().for_each(|name| drop(taken.fresh(name)));
        let wanted =
            |own: &Parameter| if self.code.kind == PouKind::Setter { "value".to_owned() } else { own.name.clone() };
        let names: Vec<_> = self.parameters.iter().map(|own| taken.fresh(&wanted(own))).collect();
        let renamed = |count: &String| {
            Some(names[self.parameters.iter().position(|own| own.name.eq_ignore_ascii_case(count))?].clone())
        };
        let (mut inputs, mut variables, mut statements, mut arguments) =
            (Vec::new(), Vec::new(), String::new(), Vec::new());
        for (parameter, name) in self.parameters.iter().zip(&names) {
            let (members, count) =
                (parameter.members.as_deref().unwrap_or_default(), parameter.count.as_ref().and_then(renamed));
            let is_whole = count.is_some() || matches!(members, [only] if only.path.is_empty());
            let is_buffer = count.is_some() && parameter.passing == Passing::Pointer;
            let (ty, mut value) =
                (if is_buffer { parameter.list_type() } else { parameter.target.clone() }, name.clone());
            if parameter.passing == Passing::Output {
                variables.push(("VAR_OUTPUT", format!("{name} : {}", parameter.ty)));
            } else if is_whole {
                let is_number = count.is_none() && members[0].is_number;
                inputs.push(Scalar { name: name.clone(), ty: ty.clone(), is_number, count });
                // The unit may keep the address, which must then outlast the call.
                if parameter.passing != Passing::Value {
                    value = taken.fresh(&format!("{name}_held"));
                    variables.push(("VAR_INST", format!("{value} : {ty}")));
                    statements += &format!("{value} := {name};\n");
                }
            } else {
                variables.push((
                    if parameter.passing == Passing::Value { "VAR" } else { "VAR_INST" },
                    format!("{name} : {ty}"),
                ));
                for Member { path, ty, is_number } in members {
                    let short = path[1..].replace('.', "_");
                    let own = taken.fresh(&if taken.has(&short) { format!("{name}_{short}") } else { short });
                    statements += &format!("{name}{path} := {own};\n");
                    inputs.push(Scalar { name: own, ty: ty.clone(), is_number: *is_number, count: None });
                }
            }
            arguments
                .push((parameter, if parameter.passing == Passing::Pointer { format!("ADR({value})") } else { value }));
        }
        variables.sort_by_key(|(section, _)| std::cmp::Reverse(*section));
        let result = self.result.as_ref().filter(|own| own.passing == Passing::Value && own.members.is_some());
        let (target, call) = (result.map_or(String::new(), |_| format!("{name} := ")), self.call(receiver, &arguments));
        let call = if result.is_none() && self.code.kind == PouKind::Getter {
            String::new()
        } else {
            format!("{target}{call};\n")
        };
        let returns = result.map_or(String::new(), |_| self.returns());
        Some(Relay { inputs, returns, body: format!("{}{statements}{call}", sections(variables)) })
    }
}

impl Relay {
    /// A whole method, with more attributes for each parameter if need be. `list` is the attribute for a list.
    pub fn method(&self, name: &str, list: &str, mut attributes: impl FnMut(&Scalar) -> String) -> String {
        let input = |own: &Scalar| {
            let list = own.count.as_ref().map_or(String::new(), |count| attribute(list, count) + " ");
            ("VAR_INPUT", format!("{}{list}{} : {}", attributes(own), own.name, own.ty))
        };
        format!("METHOD {name}{}\n{}{}END_METHOD\n", self.returns, sections(self.inputs.iter().map(input)), self.body)
    }
}
