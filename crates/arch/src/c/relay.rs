//! Writes a relay: it takes what a test can give, builds the arguments, and passes the call on.

use super::arguments::Builder;
use super::names::identifier;
use super::passing::{self, Slot, Whole, whole};
use super::stub::block;
use super::unit::Unit;
use reflect::{Function, Standard, Type};

/// A longer head has a line for each parameter.
const WIDEST: usize = 110;

pub struct Relay<'u> {
    pub builder: Builder<'u>,
    pub result: Type,
    pub body: Vec<String>,
}

/// A name for one of several functions that tables can tell apart, and that stays as others are added.
pub fn distinct_name<'f>(function: &Function, all: impl IntoIterator<Item = &'f Function>) -> String {
    let name = match function.name.as_str() {
        "operator()" => "call".to_owned(),
        "operator[]" => "at_index".to_owned(),
        "operator bool" => "to_bool".to_owned(),
        name if name.starts_with("operator") && identifier(name) == "operator" => {
            name.bytes().skip("operator".len()).fold("operator_".to_owned(), |name, sign| format!("{name}{sign:02x}"))
        }
        name => name.replace(' ', "_"),
    };
    let types = |function: &Function, is_exact: bool| {
        let word = |own: &reflect::Parameter| match is_exact {
            true => own.ty.canonical().replace("&&", " rvalue").replace('&', " ref").replace('*', " ptr"),
            false => own.ty.target().unwrap_or(&own.ty).plain().to_string().replace("std::", ""),
        };
        identifier(&function.signature.parameters.iter().map(word).collect::<Vec<_>>().join(" "))
    };
    let others: Vec<_> =
        all.into_iter().filter(|own| own.name == function.name && own.identity() != function.identity()).collect();
    if others.is_empty() {
        return name;
    }
    let is_twin = |other: &&Function| types(other, true) == types(function, true);
    let is_exact = others.iter().any(|other| !is_twin(other) && types(other, false) == types(function, false));
    let qualifiers = function.qualifiers.replace("&&", "rvalue");
    let qualifiers = if others.iter().any(is_twin) { qualifiers.as_str() } else { "" };
    let types = if others.iter().all(is_twin) { String::new() } else { types(function, is_exact) };
    let tail = identifier(&format!("{types} {qualifiers}"));
    if tail.is_empty() { name } else { format!("{name}_{tail}") }
}

impl<'u> Relay<'u> {
    /// `callee` is the function as the body names it.
    pub fn new(unit: &'u Unit<'u>, name: &str, function: &Function, callee: &str) -> Result<Self, String> {
        Self::with(unit, name, function, callee, &|_| None)
    }

    /// `given` has the arguments that are not to be built.
    pub fn with(
        unit: &'u Unit<'u>,
        name: &str,
        function: &Function,
        callee: &str,
        given: &dyn Fn(usize) -> Option<String>,
    ) -> Result<Self, String> {
        let mut builder = Builder::new(unit, name, false);
        builder.names.fresh(&function.name);
        let slots = Slot::all(&function.signature.parameters);
        let handle = unit.handle.as_ref().filter(|handle| handle.is_made_by(function));
        let made =
            handle.and_then(|handle| slots.iter().position(|slot| slot.ty.pointee().is_some_and(|to| handle.is(to))));
        let mut arguments =
            builder.arguments(&slots, &|at| (Some(at) == made).then(|| "&made".to_owned()).or_else(|| given(at)))?;
        for (at, argument) in arguments.iter_mut().enumerate().filter(|(at, _)| slots[*at].ty.pointee().is_some()) {
            if unit.expects_null(function, at) && *argument != builder.null() && Some(at) != made {
                *argument = format!("TICKRIG_OR_NULL(\"{name}.{}\", {argument})", slots[at].name);
            }
        }
        let call = format!("{callee}({})", arguments.join(", "));
        let result = &function.signature.result;
        let mut relay = Self { body: builder.before.clone(), builder, result: Type::Void };
        match handle {
            Some(handle) if result.record() == Some(&handle.record) => relay.body.push(format!("*itsSUT = {call};")),
            Some(handle) => {
                let first = if made.is_some() { "NULL" } else { &call };
                relay.body.push(format!("{} = {first};", handle.ty.declare("made")));
                let end = handle.end().map(|end| format!("if (itsSUT && itsSUT != made) {end}"));
                let replace = end.into_iter().chain(["itsSUT = made;".to_owned()]).collect::<Vec<_>>();
                relay.builder.after.push(block("if (made)", &replace));
                if made.is_some() { relay.finish(&call, result) } else { relay.finish("made", result) }
            }
            None => relay.finish(&call, result),
        }
        Ok(relay)
    }

    /// Makes the call, and returns or keeps what a table can check of its result.
    fn finish(&mut self, call: &str, ty: &Type) {
        let program = &self.builder.unit.program;
        let (value, mut call) = (ty.value().plain(), call.to_owned());
        let mut after = self.builder.after.clone();
        let own = self.builder.names.fresh("result");
        let hold = |body: &mut Vec<String>, call: &mut String| {
            body.push(format!("{} = {};", value.declare(&own), std::mem::replace(call, own.clone())))
        };
        match (whole(program, value), program.standard(value)) {
            (Some(Whole::Array(..)), _) if value.record().is_none() => {}
            (Some(Whole::Array(..)), _) => call = format!("{} = {call}", self.builder.keep("result", value)),
            (Some(_), _) => self.result = value.clone(),
            (_, Some(Standard::Duration(count))) => (self.result, call) = (count.clone(), format!("{call}.count()")),
            (_, Some(Standard::Optional(of))) => {
                hold(&mut self.body, &mut call);
                if whole(program, of).is_some() || self.builder.can_keep(of) {
                    after.push(format!("if ({own}) {} = *{own};", self.builder.keep("result", of)));
                }
                (self.result, call) = (passing::boolean(), format!("{own}.has_value()"));
            }
            _ if self.builder.can_keep(value) => call = format!("{} = {call}", self.builder.keep("result", value)),
            (_, Some(Standard::UniquePointer(_) | Standard::SharedPointer(_))) => {
                (self.result, call) = (passing::boolean(), format!("{call} != nullptr"));
            }
            _ if value.pointee().is_some() => {
                (self.result, call) = (passing::boolean(), format!("{call} != {}", self.builder.null()));
            }
            _ => {}
        }
        if self.result.is_void() {
            self.body.extend([format!("{call};")].into_iter().chain(after));
        } else if after.is_empty() || call.starts_with(&format!("{own}.")) {
            self.body.extend(after.into_iter().chain([format!("return {call};")]));
        } else {
            self.body.push(format!("{} = {call};", self.result.declare(&own)));
            self.body.extend(after.into_iter().chain([format!("return {own};")]));
        }
    }

    /// The variables that keep its outputs, and the function.
    pub fn text(&self, name: &str, mark: &str) -> String {
        let is_cpp = self.builder.unit.is_cpp();
        let kept = self
            .builder
            .kept
            .iter()
            .map(|own| format!("{}{};\n", own.ty.declare(&own.name), if is_cpp { "{}" } else { "" }));
        let inputs: Vec<_> = self.builder.inputs.iter().map(|own| own.ty.declare(&own.name)).collect();
        let inputs = if inputs.is_empty() && !is_cpp { "void".to_owned() } else { inputs.join(", ") };
        let mut head = format!("{mark}{}", self.result.declare(&format!("{name}({inputs})")));
        if head.len() > WIDEST {
            let lines: Vec<_> =
                self.builder.inputs.iter().map(|own| format!("\n        {}", own.ty.declare(&own.name))).collect();
            head = head.replace(&inputs, &lines.join(","));
        }
        format!("{}{}\n", kept.collect::<String>(), block(&head, &self.body))
    }
}

/// The words by which a skeleton is known again.
pub fn skeleton_title(operation: &str) -> String {
    format!("`{operation}` needs a helper")
}

/// A helper for the user to fill in, as a comment.
pub fn skeleton(operation: &str, name: &str, function: &Function, callee: &str, cause: &str) -> String {
    let slots = Slot::all(&function.signature.parameters);
    let mut body: Vec<_> = slots.iter().map(|slot| format!("{} = ...;", slot.ty.declare(&slot.name))).collect();
    body.push(format!("{callee}({});", slots.iter().map(|slot| slot.name.as_str()).collect::<Vec<_>>().join(", ")));
    let helper = block(&format!("TICKRIG_RELAY void {name}(/* scalars, enums, strings, lists */)"), &body);
    let lines = helper.lines().map(|line| format!("// {line}\n"));
    format!("// {}: {cause}.\n{}", skeleton_title(operation), lines.collect::<String>())
}
