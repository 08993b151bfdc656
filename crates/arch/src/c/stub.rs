//! Writes a stub: it records its call, and gives what the test has set.

use super::names::{self, says};
use super::passing::{self, Slot, Whole, element, is_char, is_value, is_writable, whole};
use super::unit::Unit;
use reflect::{Signature, Standard, Type};

/// As many as `TICKRIG_RECORD` takes.
const MOST_RECORDED: usize = 12;

pub struct Stub<'u> {
    unit: &'u Unit<'u>,
    /// As tables name it.
    name: String,
    signature: &'u Signature,
    slots: Vec<Slot>,
    /// What it does after it has recorded its call.
    pub statements: Vec<String>,
}

/// A function's head with its statements.
pub fn block(head: &str, lines: &[String]) -> String {
    format!("{head} {{\n{}}}", indented(&lines.join("\n")))
}

/// A callback's signature, with the names that its declaration gives the parameters.
pub fn named_callback(unit: &Unit<'_>, slot: &Slot, signature: &Signature) -> Signature {
    let mut types = slot.ty.layers().chain(slot.ty.pointee());
    let alias = types.find_map(|ty| if let Type::Typedef(name, _) = ty { Some(name) } else { None });
    unit.program.named_by(&reflect::short_name(alias.unwrap_or(&slot.name)), signature)
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") }).collect()
}

impl<'u> Stub<'u> {
    pub fn new(unit: &'u Unit<'u>, name: &str, signature: &'u Signature) -> Self {
        Self { unit, name: name.to_owned(), signature, slots: Slot::all(&signature.parameters), statements: Vec::new() }
    }

    fn parameters(&self) -> String {
        let list = self.signature.list(&self.slots.iter().map(|slot| slot.name.clone()).collect::<Vec<_>>());
        if list.is_empty() && !self.unit.is_cpp() { "void".to_owned() } else { list }
    }

    /// `tail` follows the parameters.
    pub fn head(&self, function: &str, tail: &str) -> String {
        self.signature.result.declare(&format!("{function}({}){tail}", self.parameters()))
    }

    /// That of a constructor or destructor, which has no result.
    pub fn bare_head(&self, function: &str, tail: &str) -> String {
        format!("{function}({}){tail}", self.parameters())
    }

    pub fn lambda(&self) -> String {
        let result = &self.signature.result;
        let arrow = if result.is_void() { String::new() } else { format!(" -> {result}") };
        block(&format!("[]({}){arrow}", self.parameters()), &self.body())
    }

    /// A body for a stub whose usual one the compiler refuses.
    pub fn least_body(&self) -> Vec<String> {
        let mut lines = vec![format!("TICKRIG_RECORD(\"{}\");", self.name)];
        lines.extend(
            (!self.signature.result.is_void()).then(|| "__builtin_trap(); // To do: return a value.".to_owned()),
        );
        lines
    }

    fn is_filled(&self, slot: &Slot) -> bool {
        let function = self.name.rsplit('.').next().unwrap_or_default();
        let is_struct = slot.ty.target().is_some_and(|to| whole(&self.unit.program, to).is_none() && !to.is_void());
        let is_asked = says(function, names::GIVES) || !says(function, names::TAKES) && !is_struct;
        let is_handle = is_struct
            && (self.slots[0].name == slot.name && self.slots.len() > 1 && !self.unit.is_cpp()
                || says(&format!("{} {}", slot.name, slot.ty), "handle dev device ctx context port def"));
        let is_source = says(&slot.name, "tx src in input cmd")
            || slot.ty.target().is_some_and(Type::is_void) && says(&slot.name, names::CONTEXT);
        is_writable(&slot.ty) && (says(&slot.name, names::OUTPUT) || is_asked && !is_handle && !is_source)
    }

    pub fn body(&self) -> Vec<String> {
        let mut recorded = vec![format!("\"{}\"", self.name)];
        let mut lines = self.statements.clone();
        let lengths = passing::lengths(&self.slots);
        let mut filled_count = None;
        for (at, (slot, length)) in self.slots.iter().zip(&lengths).enumerate() {
            let (name, answer) = (&slot.name, format!("{}.{}", self.name, slot.name));
            let length = length.map(|length| &self.slots[length]);
            let count = length.map(|own| format!("{}{}", if own.ty.pointee().is_some() { "*" } else { "" }, own.name));
            let count = count.or(slot.array.flatten().map(|length| length.to_string()));
            let items = match slot.ty.pointee() {
                Some(to) if to.is_void() => format!("({}uint8_t *){name}", if to.is_const() { "const " } else { "" }),
                _ => name.clone(),
            };
            let is_filled = self.is_filled(slot) && !lengths.contains(&Some(at));
            recorded.push(match (&count, slot.ty.target()) {
                (Some(count), _) if !is_filled && element(&slot.ty).is_some() => {
                    format!("TICKRIG_LIST({items}, {count})")
                }
                // What an out-parameter holds before the call means nothing.
                _ if is_filled && slot.ty.referent().is_some() => format!("&{name}"),
                (_, Some(to)) if is_char(to) && !to.is_const() && !is_filled && slot.ty.pointee().is_some() => {
                    format!("(const char *){name}")
                }
                _ => name.clone(),
            });
            match (count.filter(|_| element(&slot.ty).is_some()), slot.ty.target()) {
                _ if !is_filled => {}
                (Some(count), _) => {
                    let fill = format!("TICKRIG_FILL(\"{answer}\", {items}, {count})");
                    match length.filter(|own| is_writable(&own.ty)) {
                        Some(_) => lines.push(format!("{count} = {fill};")),
                        None => lines.push(format!("{fill};")),
                    }
                    filled_count = Some(count);
                }
                (None, Some(to)) if slot.ty.referent().is_some() => lines.extend(self.answers(name, &answer, to)),
                (None, Some(to)) => {
                    let inner = self.answers(&format!("(*{name})"), &answer, to);
                    let inner: Vec<_> =
                        inner.iter().map(|line| line.replace(&format!("(*{name})."), &format!("{name}->"))).collect();
                    match &inner[..] {
                        [] => {}
                        [only] => lines.push(format!(
                            "if ({name}) {}",
                            only.replace(&format!("(*{name}) ="), &format!("*{name} ="))
                        )),
                        _ => lines.push(block(&format!("if ({name})"), &inner)),
                    }
                }
                (None, None) => {}
            }
        }
        recorded.truncate(MOST_RECORDED + 1);
        lines.insert(0, format!("TICKRIG_RECORD({});", recorded.join(", ")));
        lines.extend(self.result(filled_count));
        lines
    }

    /// Statements that set each part of a place from its answer.
    fn answers(&self, place: &str, answer: &str, ty: &Type) -> Vec<String> {
        let line = |(path, ty): (String, Type)| match whole(&self.unit.program, &ty) {
            Some(Whole::Array(of, length)) => {
                let room = length - u64::from(is_char(&of));
                format!("TICKRIG_FILL(\"{answer}{path}\", &{place}{path}[0], {room});")
            }
            _ => format!("{place}{path} = TICKRIG_ANSWER(\"{answer}{path}\", {});", ty.plain()),
        };
        passing::leaves(&self.unit.program, ty).into_iter().filter(|(_, ty)| !ty.is_const()).map(line).collect()
    }

    /// `room` is that of a buffer which it has filled.
    fn result(&self, room: Option<String>) -> Vec<String> {
        let (program, name, ty) = (&self.unit.program, &self.name, &self.signature.result);
        let answer = |ty: &Type| format!("TICKRIG_ANSWER(\"{name}\", {})", ty.plain());
        let mut taken = names::Names::default();
        self.slots.iter().for_each(|slot| drop(taken.fresh(&slot.name)));
        let own = taken.fresh("result");
        let made = |ty: &Type, returned: String| {
            let first = format!("{} = TICKRIG_NEW({});", ty.plain().pointer().declare(&own), ty.plain());
            let parts = self.answers(&format!("(*{own})"), name, ty).into_iter();
            let parts = parts.map(|line| line.replace(&format!("(*{own})."), &format!("{own}->")));
            [first].into_iter().chain(parts).chain([format!("return {returned};")]).collect()
        };
        let can_make = |ty: &Type| {
            whole(program, ty).is_some() || program.record(ty).is_some_and(|own| passing::is_default_made(program, own))
        };
        let is_count = ty.layers().any(|ty| matches!(ty, Type::Typedef(name, _) if name.ends_with("size_t")));
        let size = self.slots.iter().find(|slot| passing::is_integer(&slot.ty) && names::is_length(&slot.name));
        match (ty.bare(), program.standard(ty)) {
            (Type::Void, _) => Vec::new(),
            // A count of what was read is never more than there was room for.
            _ if is_count
                && is_value(ty)
                && let Some(room) = room =>
            {
                vec![
                    format!("{} = {};", ty.plain().declare(&own), answer(ty)),
                    format!("return {own} < ({0}){room} ? {own} : ({0}){room};", ty.plain()),
                ]
            }
            _ if whole(program, ty).is_some_and(|own| !matches!(own, Whole::Array(..))) => {
                vec![format!("return {};", answer(ty))]
            }
            (_, Some(Standard::Duration(count))) => vec![format!("return {}({});", ty.plain(), answer(count))],
            (_, Some(Standard::Optional(of))) if can_make(of) => {
                let none = format!("if (!TICKRIG_ANSWER(\"{name}.has_value\", bool)) return std::nullopt;");
                [vec![none], made(of, format!("*{own}"))].concat()
            }
            (Type::Pointer(to), _) if to.is_void() || element(ty).is_some() => {
                let (of, count) = (element(ty).unwrap_or_else(passing::byte), size.map(|slot| slot.name.clone()));
                vec![format!(
                    "return TICKRIG_ARRAY({of}, {});",
                    count.unwrap_or_else(|| super::arguments::ROOM.to_string())
                )]
            }
            (Type::Pointer(to), _) if can_make(to) => made(to, own.clone()),
            (Type::Pointer(to), _) if !self.unit.is_cpp() && to.record().is_some() => {
                vec!["return (void *)TICKRIG_NEW(char);".to_owned()]
            }
            (Type::Pointer(_), _) => vec!["return NULL;".to_owned()],
            _ if can_make(ty.value()) => made(ty.value(), format!("*{own}")),
            (Type::Reference(to), _) if program.record(to).is_some_and(|own| program.is_abstract(own)) => {
                vec!["return *this;".to_owned()]
            }
            _ => vec![if self.unit.is_cpp() { "return {};" } else { "return 0;" }.to_owned()],
        }
    }
}
