//! The proxy's Structured Text.

use super::names::{self, Names};
use super::*;
use crate::{Field, Operation, Stub, Type};
use ir::LINK;
use st::architecture::{self as mark, Answer, attribute};

/// A table knows that it cannot check a reference.
const UNRECORDED: &str = "REFERENCE TO BYTE";

struct Writer<'a> {
    binding: &'a Binding,
    names: &'a Names,
}

/// A parameter or variable, and for a list the one that counts its elements.
struct Declared {
    name: String,
    count: Option<String>,
    text: String,
}

impl Declared {
    /// The statements that put its addresses into the link.
    fn linked(&self, word: usize) -> String {
        link(word, Some(&self.name)) + &link(word + 1, self.count.as_deref())
    }
}

fn link(word: usize, variable: Option<&str>) -> String {
    format!("{LINK}[{word}] := {};\n", variable.map_or("0".to_owned(), |name| format!("TO_ULINT(ADR({name}))")))
}

fn foreign(command: u64) -> String {
    format!("__FOREIGN(TO_ULINT(ADR({LINK})), {command}, LTIME_TO_ULINT(__LongUptime))")
}

fn attributes<'v>(name: &str, values: impl IntoIterator<Item = &'v String>) -> String {
    values.into_iter().map(|value| attribute(name, value)).collect()
}

fn texts(declared: &[Declared]) -> String {
    declared.iter().map(|own| own.text.as_str()).collect()
}

impl Writer<'_> {
    fn ty(&self, ty: &Type) -> String {
        match ty {
            Type::Scalar(base) => base.name().to_owned(),
            Type::Enum { base, .. } => self.names.enumeration(ty).map_or(base.name(), |own| &own.name).to_owned(),
            Type::Text => format!("STRING({LONGEST})"),
            Type::List(element) => format!("ARRAY[0..{}] OF {}", LONGEST - 1, element.name()),
        }
    }

    fn parameters<'f>(&self, method: &str, fields: impl Iterator<Item = Option<&'f Field>> + Clone) -> Vec<Declared> {
        let declare = |(name, field): (String, Option<&Field>)| {
            let Some(Field { ty, .. }) = field else {
                return Declared { text: format!("{name} : {UNRECORDED};\n"), name, count: None };
            };
            let count = matches!(ty, Type::List(_)).then(|| format!("__{name}_count"));
            let counter = count.as_ref().map_or(String::new(), |count| format!(" {count} : UDINT;"));
            let text = format!("{} {name} : {};{counter}\n", attributes(mark::LIST, &count), self.ty(ty));
            Declared { name, count, text }
        };
        names::parameters(method, fields.clone()).into_iter().zip(fields).map(declare).collect()
    }

    fn linked_arguments<'d>(&self, arguments: impl Iterator<Item = &'d Declared>) -> String {
        arguments.enumerate().map(|(index, own)| own.linked(argument_word(self.binding, index))).collect()
    }

    fn operation(&self, index: usize, operation: &Operation) -> String {
        let name = &self.names.operations[index];
        let parameters = self.parameters(name, operation.parameters.iter().map(Some));
        let marks = [
            attributes(mark::OPERATION, &operation.names),
            attributes(mark::INPUT, operation.is_input.then_some(&String::new())),
            attributes(mark::LIFELINE, &operation.component),
            attributes(mark::RELAYS, &operation.relays),
        ];
        let result = operation.result.as_ref().map_or(String::new(), |ty| format!(" : {}", self.ty(ty)));
        format!(
            "{}\nMETHOD PUBLIC {name}{result}\nVAR_INPUT\n{}END_VAR\n{}{}IF {} <> 0 THEN __Deliver(); END_IF\nEND_METHOD\n",
            marks.concat(),
            texts(&parameters),
            self.linked_arguments(parameters.iter()),
            link(RESULT, operation.result.as_ref().map(|_| name.as_str())),
            foreign(CALL + index as u64),
        )
    }

    /// The method that is recorded, and one that calls it with the arguments from the child.
    fn stub(&self, index: usize, stub: &Stub) -> String {
        let name = &self.names.stubs[index];
        let parameters = self.parameters(name, stub.parameters.iter().map(Option::as_ref));
        let recorded = parameters.iter().zip(&stub.parameters).filter(|(_, field)| field.is_some()).map(|(own, _)| own);
        let passed = parameters.iter().flat_map(|own| [&own.name].into_iter().chain(&own.count));
        format!(
            "{}{}\nMETHOD {name}\nVAR_INPUT\n{texts}END_VAR\nEND_METHOD\n\
             METHOD PRIVATE __Stub{index}\nVAR\n{locals}END_VAR\n{}IF {} = 0 THEN THIS^.{name}({}); END_IF\nEND_METHOD\n",
            attribute(mark::STUB, &stub.name),
            attribute(mark::LIFELINE, &stub.component),
            self.linked_arguments(recorded),
            foreign(FETCH),
            passed.map(|name| format!("{name} := {name}")).collect::<Vec<_>>().join(", "),
            texts = texts(&parameters),
            locals = texts(&parameters).replace(UNRECORDED, "BYTE"),
        )
    }
}

pub fn text(binding: &Binding, names: &Names) -> String {
    let (writer, mut types, mut text) = (Writer { binding, names }, String::new(), String::new());
    for (_, ir::Enum { name, base, members }) in &names.enums {
        let members: Vec<_> = members.iter().map(|(name, value)| format!("{name} := {value}")).collect();
        types += &format!("TYPE {name} : ({}) {}; END_TYPE\n", members.join(", "), base.name());
    }
    let counts = binding.operations.iter().map(|own| own.parameters.len());
    let words =
        argument_word(binding, counts.chain(binding.stubs.iter().map(|own| own.parameters.len())).max().unwrap_or(0));
    text += &format!(
        "{}\nFUNCTION_BLOCK {}\nVAR {LINK} : ARRAY[0..{words}] OF ULINT; {} __Thrown : STRING({LONGEST}); END_VAR\n",
        attribute(mark::ARCHITECTURE, &binding.name),
        names.block,
        attribute(mark::THROWN, ""),
    );
    let mut start = link(THROWN, Some("__Thrown"));
    for (index, (variable, name)) in binding.variables.iter().zip(&names.variables).enumerate() {
        let (section, ty) = (if variable.is_input { "VAR_INPUT" } else { "VAR_OUTPUT" }, &variable.field.ty);
        let count = matches!(ty, Type::List(_)).then(|| format!("__Count{index}"));
        text += &format!("{section} {name} : {}; END_VAR\n", writer.ty(ty));
        text.extend(count.iter().map(|count| format!("VAR {count} : UDINT; END_VAR\n")));
        start += &Declared { name: name.clone(), count, text: String::new() }.linked(VARIABLES + 2 * index);
    }
    for (index, answer) in binding.answers.iter().enumerate() {
        let name = format!("__Answer{index}");
        let (mut ty, mut marks) = (writer.ty(&answer.ty), String::new());
        if let Type::List(_) = answer.ty {
            let (list, items, count) = (format!("__{}{index}", names.block), Answer::ITEMS, Answer::COUNT);
            types += &format!("TYPE {list} : STRUCT {items} : {ty}; {count} : ULINT; END_STRUCT END_TYPE\n");
            (ty, marks) = (list, attribute(mark::LIST, ""));
        }
        text += &Answer::declaration(&name, &answer.name, &ty, &marks);
        for (word, suffix) in (answer_word(binding, index)..).zip(["", Answer::LAST, Answer::GIVEN]) {
            start += &link(word, Some(&format!("{name}{suffix}")));
        }
    }
    text += &format!(
        "METHOD FB_init : BOOL\nVAR_INPUT bInitRetains, bInCopyCode : BOOL; END_VAR\n{start}FB_init := {} = 0;\nEND_METHOD\n",
        foreign(PEEK)
    );
    text.extend(binding.operations.iter().enumerate().map(|(index, own)| writer.operation(index, own)));
    text.extend(binding.stubs.iter().enumerate().map(|(index, own)| writer.stub(index, own)));
    let cases: String = (0..binding.stubs.len()).map(|index| format!("{}: __Stub{index}();\n", index + 1)).collect();
    format!(
        "{types}{text}METHOD PRIVATE __Deliver\nWHILE TRUE DO CASE {} OF\n0: EXIT;\n{cases}END_CASE END_WHILE\nEND_METHOD\nEND_FUNCTION_BLOCK\n",
        foreign(NEXT_STUB)
    )
}
