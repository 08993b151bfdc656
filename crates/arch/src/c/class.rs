//! What a C++ class provides, how it is made, and the collaborators that it is linked to.

use super::names::{self, Names, says, undecorated};
use super::unit::{Operation, Unit, unbuilt};
use crate::Checked;
use reflect::{Access, Function, Program, Record, Standard, Type, short_name, without_arguments};
use source::Diagnostic;
use std::collections::BTreeSet;

/// An association end, which a component stands in for.
pub struct Collaborator {
    /// The component's name, without `TC_`.
    pub name: String,
    pub class: String,
    /// The constructor's parameter, the setter or the member that takes it.
    pub link: Link,
}

pub enum Link {
    Argument(usize),
    Setter(Box<Function>, usize),
    Member(String, Type),
    /// It is in a struct that the constructor takes.
    Part,
    /// Only relays pass it.
    None,
}

pub struct Class {
    pub name: String,
    /// The best first. A static method stands in where all constructors are hidden.
    pub constructors: Vec<Function>,
    pub collaborators: Vec<Collaborator>,
    /// Its abstract bases.
    pub ports: Vec<String>,
}

/// The class that a type points or refers to, also through a smart pointer.
pub fn pointed<'p>(program: &'p Program, ty: &Type) -> Option<&'p Record> {
    match program.standard(ty.value()) {
        Some(Standard::UniquePointer(to) | Standard::SharedPointer(to) | Standard::WeakPointer(to)) => {
            program.record(to)
        }
        _ => program.record(ty.target()?),
    }
}

/// The class that a type points to, if it has behaviour that a component can stand in for, rather than data.
fn collaborator<'p>(program: &'p Program, ty: &Type) -> Option<&'p Record> {
    let record = pointed(program, ty).filter(|record| record.is_complete && !record.is_system)?;
    let methods = program.methods(record, false);
    let has_data = record.members.iter().any(|member| member.access == Access::Public);
    let is_final = program.outline.classes.iter().any(|class| class.is_final && class.name == record.name);
    let is_copied = ty.referent().is_some_and(|to| to.is_const() && to.record() == Some(&record.name))
        && !record.members.is_empty();
    let is_service = !methods.is_empty() && !has_data && !is_copied;
    // A container is data, whatever its methods.
    let is_service = is_service && !record.name.contains('<');
    (!is_final && (is_service || methods.iter().any(|method| method.is_virtual))).then_some(record)
}

/// The members of a struct that is passed, among which there may be collaborators.
fn bundled<'p>(program: &'p Program, ty: &Type) -> Vec<&'p reflect::Member> {
    let bundle = program.record(ty.target().unwrap_or(ty)).filter(|_| collaborator(program, ty).is_none());
    bundle.map(|own| super::passing::members(program, own)).unwrap_or_default()
}

/// Those that anybody may call, and that do not copy.
pub fn constructors(record: &Record) -> impl Iterator<Item = &Function> {
    let copies =
        |own: &Function| own.signature.parameters.iter().any(|own| own.ty.value().record() == Some(&record.name));
    record.constructors.iter().filter(move |own| own.access != Access::Private && !own.notes.is_deleted && !copies(own))
}

fn is_offered(method: &Function) -> bool {
    let is_rare_operator = method.name.strip_prefix("operator").is_some_and(|sign| {
        !sign.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_')
            && !["()", "[]", " bool"].contains(&sign)
    });
    method.access == Access::Public && !method.notes.is_deleted && !is_rare_operator
}

impl Unit<'_> {
    /// Gives the text of the headers' probe.
    pub fn read_class(&mut self) -> Checked<String> {
        let architecture = self.architecture;
        let failed = |error| unbuilt(architecture, error);
        let wanted = &architecture.config.unit;
        if self.headers.is_empty() {
            self.headers.extend(self.files.first().cloned());
        }
        let (mut text, mut program) = self.read_headers("").map_err(failed)?;
        let template = self.class_name(&program)?;
        let mut rest = String::new();
        if let Some(at) = wanted.find('<') {
            rest = format!("{template}{0} *tickrig_unit[sizeof({template}{0}) > 0];\n", &wanted[at..]);
        }
        // A header may only name a class that its source includes.
        let mut is_read = rest.is_empty();
        while self.add_defining_headers(&program) || !is_read {
            (text, program) = self.read_headers(&rest).map_err(failed)?;
            is_read = true;
        }

        let instance = program.variable("tickrig_unit").and_then(|unit| match unit.ty.bare() {
            Type::Array(pointer, _) => pointer.pointee()?.record(),
            _ => None,
        });
        let name = instance.unwrap_or(&template).to_owned();
        self.program = program;
        let record = self.program.records.get(&name).filter(|record| record.is_complete).ok_or_else(|| {
            let hint = format!("for a template, give its arguments too: `{wanted}<int, 8>`");
            Diagnostic::error(architecture.span(wanted), format!("the compiler knows no class `{name}`")).hint(hint)
        })?;
        let (operations, ports) = self.provided(record);
        let mut class = Class { name, constructors: self.ways_to_make(record), collaborators: Vec::new(), ports };
        class.collaborators = self.collaborators(record, class.constructors.first(), &operations);
        (self.operations, self.class) = (operations, Some(class));
        Ok(text)
    }

    /// Adds the headers through which the sources know the classes that `program` only names. Gives whether there are any.
    fn add_defining_headers(&mut self, program: &Program) -> bool {
        let known = self.headers.len();
        for (_, source) in &self.sources {
            let is_needed = |class: &&reflect::Class| {
                program.records.get(&class.name).is_none_or(|own| !own.is_complete)
                    && (program.records.contains_key(&class.name)
                        || program.tokens.iter().any(|token| token.text == short_name(&class.name))
                        || source
                            .undefined
                            .iter()
                            .any(|own| reflect::Symbol::of(own).scope == format!("{}::", class.name)))
                    && program.outline.classes.iter().all(|own| own.name != class.name)
            };
            for file in source.outline.classes.iter().filter(is_needed).map(|class| &source.file_of(class.start).path) {
                if super::find::is_header(file) && !self.headers.contains(file) {
                    self.headers.push(file.clone());
                }
            }
        }
        self.headers.len() > known
    }

    /// With all its namespaces.
    fn class_name(&self, program: &Program) -> Checked<String> {
        let wanted = &self.architecture.config.unit;
        let tail = format!("::{}", without_arguments(wanted).trim_start_matches(':'));
        let names = || program.outline.classes.iter().map(|class| class.name.as_str());
        let found: BTreeSet<_> = names().filter(|name| format!("::{name}").ends_with(&tail)).collect();
        let error = |message| Diagnostic::error(self.architecture.span(wanted), message);
        match found.iter().copied().collect::<Vec<_>>()[..] {
            _ if found.contains(&tail[2..]) => Ok(tail[2..].to_owned()),
            [only] => Ok(only.to_owned()),
            [] => Err(error(format!("the unit's headers define no class `{wanted}`"))
                .hint("correct `unit` or `sources` in arch.toml")
                .suggest(wanted, names())),
            ref several => Err(error(format!("there are several classes `{wanted}`"))
                .hint(format!("name one of `{}`", several.join("`, `")))),
        }
    }

    fn provided(&self, record: &Record) -> (Vec<Operation>, Vec<String>) {
        let program = &self.program;
        let mut ports: Vec<&Record> = Vec::new();
        for base in program.lineage(record, true).into_iter().skip(1).filter(|base| program.is_abstract(base)) {
            if !ports.iter().any(|port| program.lineage(port, true).iter().any(|own| own.name == base.name)) {
                ports.push(base);
            }
        }
        let own = program.methods(record, true);
        // One that is declared and defined nowhere would not link.
        let is_callable = |method: &Function| {
            let last = own.iter().find(|own| own.identity() == method.identity()).copied().unwrap_or(method);
            is_offered(method) && !last.notes.is_pure && self.has_body(last)
        };
        let through_ports = ports
            .iter()
            .flat_map(|port| program.methods(port, true).into_iter().map(|own| (Some(port.name.clone()), own)));
        let mut seen = BTreeSet::new();
        let all = through_ports.chain(own.iter().map(|&method| (None, method)));
        let all =
            all.filter(|(port, method)| is_callable(method) && (seen.insert(method.identity()) || port.is_some()));
        let operations = all.map(|(port, method)| Operation { function: method.clone(), port }).collect();
        (operations, ports.iter().map(|port| port.name.clone()).collect())
    }

    fn ways_to_make(&self, record: &Record) -> Vec<Function> {
        let is_open =
            |own: &&Function| (own.access == Access::Public || self.program.is_abstract(record)) && self.has_body(own);
        let mut found: Vec<_> = constructors(record).filter(is_open).cloned().collect();
        found.sort_by_key(|own| {
            let parameters = &own.signature.parameters;
            let linked = parameters.iter().filter(|own| collaborator(&self.program, &own.ty).is_some()).count();
            (std::cmp::Reverse(linked), parameters.len())
        });
        if record.constructors.is_empty() {
            found.push(Function::default());
        }
        let gives_one = |own: &&Function| own.signature.result.target().and_then(Type::record) == Some(&record.name);
        found.extend(record.methods.iter().filter(|own| own.is_static && is_offered(own)).filter(gives_one).cloned());
        found
    }

    fn collaborators(
        &self,
        record: &Record,
        constructor: Option<&Function>,
        operations: &[Operation],
    ) -> Vec<Collaborator> {
        let program = &self.program;
        let members = || program.lineage(record, true).into_iter().flat_map(|own| &own.members);
        let mut found: Vec<Collaborator> = Vec::new();
        let mut taken = Names::default();
        for name in
            program.lineage(record, true).into_iter().filter(|own| own.name == record.name || program.is_abstract(own))
        {
            taken.fresh(&short_name(&name.name));
        }
        let mut add = |ty: &Type, given: [Option<&str>; 2], link: Link| {
            let Some(class) = collaborator(program, ty).filter(|class| class.name != record.name) else { return };
            let holders: Vec<_> =
                members().filter(|own| pointed(program, &own.ty).is_some_and(|to| to.name == class.name)).collect();
            let holder = if let [only] = holders[..] { Some(only.name.as_str()) } else { None };
            let telling = given.into_iter().chain([holder]).flatten().map(undecorated).find(|name| name.len() > 2);
            let name = telling.or(given[0].filter(|_| holders.len() > 1).map(undecorated));
            let name = name.unwrap_or_else(|| undecorated(&short_name(&class.name)));
            let is_known = |known: &Collaborator| {
                known.class == class.name
                    && match link {
                        Link::Argument(_) => false,
                        Link::None => true,
                        Link::Part => known.name == name,
                        _ => known.name == name || holders.len() == 1,
                    }
            };
            if !found.iter().any(is_known) && (!matches!(link, Link::None) || program.is_abstract(class)) {
                found.push(Collaborator { name: taken.fresh(&name), class: class.name.clone(), link });
            }
        };
        for (at, parameter) in constructor.iter().flat_map(|own| &own.signature.parameters).enumerate() {
            add(&parameter.ty, [parameter.notes.name.as_deref(), None], Link::Argument(at));
            for member in bundled(program, &parameter.ty) {
                add(&member.ty, [Some(&member.name), None], Link::Part);
            }
        }
        for Operation { function, .. } in operations.iter().filter(|own| says(&own.function.name, names::LINKS)) {
            let words = names::words(&function.name);
            let noun = Some(words[1..].join("_")).filter(|_| function.signature.parameters.len() == 1);
            for (at, parameter) in function.signature.parameters.iter().enumerate() {
                add(
                    &parameter.ty,
                    [parameter.notes.name.as_deref(), noun.as_deref()],
                    Link::Setter(function.clone().into(), at),
                );
            }
        }
        for member in members().filter(|member| member.access == Access::Public && member.ty.referent().is_none()) {
            add(&member.ty, [Some(&member.name), None], Link::Member(member.name.clone(), member.ty.clone()));
        }
        for parameter in operations.iter().flat_map(|own| &own.function.signature.parameters) {
            add(&parameter.ty, [parameter.notes.name.as_deref(), None], Link::None);
            for member in bundled(program, &parameter.ty) {
                add(&member.ty, [Some(&member.name), None], Link::None);
            }
        }
        found
    }
}
