//! The text of a component, and of each thing that `sync` may add to one.

use super::signature::{Operation, Passing};
use super::unit::{Port, Required, Stand, Unit};
use super::{ITS_SUT, LIST, RELAY, RELAY_OF, STUB};
use st::architecture::attribute;
use st::ast::PouKind;

/// The variable of a component that stands for data.
pub const VALUE: &str = "Value";

/// A whole file, with these members.
pub fn file(unit: &Unit, port: &Port, members: &str) -> String {
    let (block, name) = (&unit.block.name, port.component());
    let purpose = match &port.stand {
        None if block.is(&port.name) => format!("the operations of {block} that are in no port"),
        None => format!("the port {} of {block}", port.name),
        Some(_) => format!("what {block} knows as {}", port.name),
    };
    let (kinship, value, init) = match &port.stand {
        Some(Stand::Interface(interface)) => (format!(" IMPLEMENTS {}", interface.name), String::new(), ""),
        // With an FB_init of its own, it needs none of its base's arguments.
        Some(Stand::Block(base)) => (
            format!(" EXTENDS {}", base.name),
            String::new(),
            "\nMETHOD FB_init : BOOL\nVAR_INPUT\n    bInitRetains, bInCopyCode : BOOL;\nEND_VAR\nEND_METHOD\n",
        ),
        Some(Stand::Data(ty)) => (String::new(), format!("    {VALUE} : {ty};\n"), ""),
        None => (String::new(), String::new(), ""),
    };
    let stubs = match port.requires.is_empty() {
        true => "",
        false => {
            "// A stub's call is recorded, and its results are what the table has set. Any code in it runs after that.\n"
        }
    };
    format!(
        "// The test component for {purpose}. It is yours to edit: `tickrig arch sync` only adds to it.\n\
         // Any other public method is a helper function. With {{attribute '{}'}}, generation calls it.\n{stubs}\
         FUNCTION_BLOCK {name}{kinship}\nVAR_INPUT\n    {ITS_SUT} : REFERENCE TO {block};\n{value}END_VAR\n{init}{members}END_FUNCTION_BLOCK\n",
        RELAY[0]
    )
}

/// The name of the helper for an operation that no relay can call.
pub fn skeleton_name(operation: &Operation) -> String {
    format!("drive_{}", operation.name())
}

/// A relay of this name, or else a helper's skeleton.
pub fn relay(operation: &Operation, name: &str) -> String {
    let (mark, of) = (format!("{{attribute '{}'}}", RELAY[0]), attribute(RELAY_OF, &operation.outline()));
    if let Some(relay) = operation.relay(name, ITS_SUT) {
        return format!("\n{mark}\n{of}\n{}", relay.method(name, LIST, |_| String::new()));
    }
    let inputs = operation.parameters.iter().filter(|own| own.passing != Passing::Output);
    let call = operation.call(ITS_SUT, &inputs.map(|own| (own, format!("<{}>", own.ty))).collect::<Vec<_>>());
    let obstacle = operation.obstacle().map_or("", |own| &own.name);
    format!(
        "\n// No test can build `{obstacle}`. Give this helper scalar inputs, make the call, and mark it with {mark}.\n\
         {of}\nMETHOD {}\n// {call};\nEND_METHOD\n",
        skeleton_name(operation)
    )
}

/// A method, or a property with these accessors.
pub fn stub(parts: &[&Required]) -> String {
    let Required { name, operation } = parts[0];
    let (mark, code) = (attribute(STUB, name), &operation.code);
    match code.kind {
        PouKind::Action => format!("\n{mark}\nACTION {}\nEND_ACTION\n", code.name),
        PouKind::Getter | PouKind::Setter => {
            let ty = operation.result.as_ref().or(operation.parameters.first()).map_or("", |own| &own.ty);
            let has = |kind| parts.iter().any(|own| own.operation.code.kind == kind);
            let accessors = [(PouKind::Getter, "GET\nEND_GET\n"), (PouKind::Setter, "SET\nEND_SET\n")];
            let accessors: String =
                accessors.into_iter().filter(|(kind, _)| has(*kind)).map(|(_, text)| text).collect();
            format!("\n{mark}\nPROPERTY {} : {ty}\n{accessors}END_PROPERTY\n", code.name)
        }
        _ => format!("\n{mark}\nMETHOD {}{}\n{}END_METHOD\n", code.name, operation.returns(), operation.declarations()),
    }
}
