//! Callbacks that the unit registers with a collaborator: the stub keeps them, and a relay calls them.

use super::components::{Piece, REFUSED, RELAY_PREFIX};
use super::names::{self, says};
use super::passing::{self, Slot};
use super::relay::{self, Relay};
use super::unit::Unit;
use reflect::{Function, RELAY_MARK, Signature, Standard, Type};

/// The registrations that a stub remembers.
const MOST: usize = 8;

#[derive(Default)]
pub struct Handlers {
    /// What the stub does besides.
    pub statements: Vec<String>,
    /// They go before the stub.
    pub pieces: Vec<Piece>,
}

fn is_void_pointer(ty: &Type) -> bool {
    ty.pointee().is_some_and(Type::is_void)
}

impl Handlers {
    /// For a stub that is a member of the class `scope`, or of none.
    pub fn of(unit: &Unit<'_>, scope: &str, stub: &str, signature: &Signature) -> Self {
        let (slots, mut handlers) = (Slot::all(&signature.parameters), Self::default());
        let context =
            slots.iter().find(|own| is_void_pointer(&own.ty) && says(&own.name, &format!("{} data", names::CONTEXT)));
        for slot in &slots {
            let called = match (unit.program.standard(slot.ty.value()), slot.ty.pointee().map(Type::bare)) {
                (Some(Standard::Function(called)), _) => called,
                (_, Some(Type::Function(called))) => called,
                _ => continue,
            };
            let kept = format!("{}_{}", names::identifier(stub), slot.name);
            let (storage, zero) = if scope.is_empty() { ("static", "") } else { ("mutable", "{}") };
            let array = |ty: &Type, name: &str| {
                format!("{storage} {}{zero};\n", ty.value().plain().declare(&format!("{name}[{MOST}]")))
            };
            let mut text = format!("{}{storage} unsigned {kept}_count{zero};\n", array(&slot.ty, &kept));
            if let Some(context) = context {
                text += &array(&context.ty, &format!("{kept}_context"));
                handlers.statements.push(format!("{kept}_context[{kept}_count % {MOST}] = {};", context.name));
            }
            handlers.statements.push(format!("{kept}[{kept}_count++ % {MOST}] = {};", slot.name));
            let what = format!("the callbacks that `{stub}` is given");
            handlers.pieces.push(Piece { name: kept.clone(), what, text, ..Piece::default() });
            let signature = super::stub::named_callback(unit, slot, called);
            handlers.pieces.push(caller(unit, scope, &kept, signature, context.is_some()));
        }
        handlers
    }
}

/// The relay that calls one of the kept callbacks, by the order of their registration.
fn caller(unit: &Unit<'_>, scope: &str, kept: &str, signature: Signature, has_context: bool) -> Piece {
    let (operation, callee) = (format!("call_{kept}"), format!("{kept}[which]"));
    let name = if unit.is_cpp() { operation.clone() } else { format!("{RELAY_PREFIX}{operation}") };
    let function = Function { name: "which".to_owned(), signature, ..Function::default() };
    let piece = |what: String, text: String| Piece {
        scope: scope.to_owned(),
        name: name.clone(),
        what,
        text,
        ..Piece::default()
    };
    let skeleton = |cause: &str| Piece {
        lacks: Some((operation.clone(), name.clone())),
        ..piece(
            format!("a helper's skeleton for `{operation}`, since {cause}"),
            relay::skeleton(&operation, &name, &function, &callee, cause),
        )
    };
    let is_context = |at: usize| has_context && is_void_pointer(&function.signature.parameters[at].ty);
    match Relay::with(unit, &operation, &function, &callee, &|at| {
        is_context(at).then(|| format!("{kept}_context[which]"))
    }) {
        Ok(mut relay) if relay.builder.callbacks.is_empty() && relay.builder.includes.is_empty() => {
            let nothing = if relay.result.is_void() {
                ""
            } else if unit.is_cpp() {
                " {}"
            } else {
                " 0"
            };
            relay.builder.inputs.insert(0, Slot::new("which", &passing::byte()));
            relay.body.insert(0, format!("if (which >= {MOST} || !{callee}) return{nothing};"));
            let text = relay.text(&name, &format!("{RELAY_MARK} "));
            Piece { fallback: Some(skeleton(REFUSED).into()), ..piece(format!("the relay `{operation}`"), text) }
        }
        Ok(_) => skeleton("it takes a callback or a collaborator"),
        Err(cause) => skeleton(&cause),
    }
}
