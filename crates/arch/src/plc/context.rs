//! The text of the test context, which creates the components and links them with the unit.

use super::component::VALUE;
use super::signature::{Passing, sections};
use super::unit::{Link, Port, Stand, Unit};
use super::{ITS_SUT, front};
use st::architecture::CONTEXT;
use st::ast::{Pou, Section, TypeKind};
use std::sync::Arc;

pub fn name(unit: &Unit) -> String {
    format!("{}_Context", unit.block.name)
}

/// What the unit is given for a port's component, which `holder` names.
pub fn value(port: &Port, link: &Link, holder: &str) -> String {
    let value =
        if matches!(port.stand, Some(Stand::Data(_))) { format!("{holder}.{VALUE}") } else { holder.to_owned() };
    if link.passing == Passing::Pointer { format!("ADR({value})") } else { value }
}

/// Gives a component the unit, and each other component that one of its inputs refers to.
fn links_of(component: &Pou, all: &[&Arc<Pou>]) -> String {
    let link = |variable: &Arc<st::ast::Variable>| {
        let (TypeKind::Reference(ty) | TypeKind::Pointer(ty)) = &variable.ty.kind else {
            return variable.name.is(ITS_SUT).then(|| format!("{}.{} := THIS^;\n", component.name, variable.name));
        };
        let is_meant = |other: &&&Arc<Pou>| matches!(&ty.kind, TypeKind::Named(name) if name.is(&other.name.text));
        let other =
            all.iter().find(is_meant).filter(|_| variable.section == Section::Input).map(|other| &*other.name.text);
        let target = if variable.name.is(ITS_SUT) { "THIS^" } else { other? };
        Some(match variable.ty.kind {
            TypeKind::Reference(_) => format!("{}.{} REF= {target};\n", component.name, variable.name),
            _ => format!("{}.{} := ADR({target});\n", component.name, variable.name),
        })
    };
    component.variables.iter().filter_map(link).collect()
}

/// A chart's outgoing call, passed on to its port's component.
fn overrides(port: &Port) -> String {
    let method = |required: &super::unit::Required| {
        let (operation, name) = (&required.operation, &required.operation.code.name);
        let arguments: Vec<_> = operation.parameters.iter().map(|own| (own, own.name.clone())).collect();
        let target = operation.result.as_ref().map_or(String::new(), |_| format!("{name} := "));
        let (returns, call) = (operation.returns(), operation.call(&port.component(), &arguments));
        format!("\nMETHOD PROTECTED {name}{returns}\n{}{target}{call};\nEND_METHOD\n", operation.declarations())
    };
    port.requires.iter().filter(|_| port.stand.is_none()).map(method).collect()
}

pub fn text(unit: &Unit, components: &[&Arc<Pou>], calls: &[front::Call]) -> String {
    let instances = sections(components.iter().map(|own| ("VAR", format!("{0} : {0}", own.name))));
    let is_called = |own: &&&Arc<Pou>| {
        !unit.ports.iter().any(|port| matches!(port.stand, Some(Stand::Block(_))) && own.name.is(&port.component()))
    };
    let cyclic: String = components.iter().filter(is_called).map(|own| format!("{}();\n", own.name)).collect();
    let mut links: String = components.iter().map(|own| links_of(own, components)).collect();
    for (port, link) in unit.ports.iter().flat_map(|port| port.links.iter().map(move |link| (port, link))) {
        let (sign, value) =
            (if link.passing == Passing::Reference { "REF=" } else { ":=" }, value(port, link, &port.component()));
        links += &match link.is_argument {
            true => format!("// FB_init has been given {} := {value}.\n", link.target),
            false => format!("THIS^.{} {sign} {value};\n", link.target),
        };
    }
    let line = |call: &front::Call| {
        let inputs: Vec<_> = call.relay.inputs.iter().map(|own| format!("{} : {}", own.name, own.ty)).collect();
        format!(
            "// {} {}({}){}\n",
            if call.is_input { '*' } else { ' ' },
            call.names[0],
            inputs.join(", "),
            call.relay.returns
        )
    };
    format!(
        "// What a table can call. Generation calls those with a star.\n{}\n\
         {{attribute '{CONTEXT}'}}\nFUNCTION_BLOCK {} EXTENDS {}\n{instances}{cyclic}SUPER^();\n\n\
         {{attribute 'call_after_init'}}\nMETHOD PRIVATE LinkComponents\n{links}END_METHOD\n{}END_FUNCTION_BLOCK\n",
        calls.iter().map(line).collect::<String>(),
        name(unit),
        unit.block.name,
        unit.ports.iter().map(overrides).collect::<String>(),
    )
}
