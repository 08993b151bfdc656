//! Finds the code of behaviours, constraints and values.

use super::Reader;
use super::element::Element;
use crate::Checked;
use crate::code::{Action, Snippet};
use crate::read::label;

/// Of the same code in several languages, that in C.
fn body(element: Element<'_>) -> Option<Snippet> {
    let is_c = |language: Element<'_>| language.content().is_some_and(|name| matches!(name.text(), "C" | "C++"));
    let in_c = element.all("language").position(is_c).and_then(|index| element.all("body").nth(index)?.content());
    in_c.or_else(|| element.text("body"))
}

/// A behaviour's name as code: `turn on` is the call `turn_on`.
fn named(element: Element<'_>) -> Option<Snippet> {
    element.text("name").map(|name| label::joined(&name).unwrap_or(name))
}

/// Whether an activity does more than start and end.
fn has_steps(activity: Element<'_>) -> bool {
    let mut nodes =
        activity.children().filter(|child| matches!(child.tag(), "node" | "ownedNode" | "structuredNode" | "group"));
    nodes.any(|node| {
        !matches!(node.class(), "InitialNode" | "ActivityFinalNode" | "FlowFinalNode" | "ActivityParameterNode")
    })
}

impl<'x> Reader<'_, 'x> {
    /// Those of a property such as `entry`.
    pub(super) fn actions(&mut self, owner: Element<'x>, property: &str) -> Vec<Action> {
        let mut actions = Vec::new();
        for behaviour in self.draft.keep(self.model.many(owner, property)).unwrap_or_default() {
            for code in self.draft.keep(self.code(behaviour)).unwrap_or_default() {
                let action = label::effect(&code).map_err(|error| owner.in_part(property, error));
                actions.extend(self.draft.keep(action).flatten());
            }
        }
        actions
    }

    fn code(&self, behaviour: Element<'x>) -> Checked<Vec<Snippet>> {
        if let Some(body) = body(behaviour) {
            return Ok(vec![body]);
        }
        if self.model.is_enterprise_architect && behaviour.has("ownedOperation") {
            return behaviour.all("ownedOperation").filter_map(|each| self.operation_code(each).transpose()).collect();
        }
        let is_drawn = matches!(behaviour.class(), "Interaction" | "StateMachine") || has_steps(behaviour);
        if is_drawn && !behaviour.name().is_some_and(|name| name.contains(['(', '=', ';'])) {
            let says = format!("is not supported as `{}`, since it is a diagram and not code", behaviour.tag());
            return Err(behaviour.error(&says, "use an opaque behaviour, or name it with its code, such as `start()`"));
        }
        let name = match named(behaviour) {
            None => self.model.one(behaviour, "specification")?.and_then(named),
            name => name,
        };
        Ok(Vec::from_iter(name))
    }

    /// Enterprise Architect writes a state's action as an operation.
    fn operation_code(&self, operation: Element<'x>) -> Checked<Option<Snippet>> {
        let mut notes = self.model.about(operation).flat_map(Element::children);
        let code = notes.find_map(|note| note.text("value").filter(|_| matches!(note.tag(), "code" | "behaviour")));
        let body = self.model.one(operation, "bodyCondition")?.map(|rule| self.condition(rule)).transpose()?;
        if let Some(code) = body.flatten().or(code) {
            return Ok(Some(code));
        }
        let Some(name) = named(operation) else { return Ok(None) };
        let mut arguments = Vec::new();
        for parameter in operation.all("ownedParameter").filter(|each| each.value("direction") != Some("return")) {
            let value = self.value(parameter, "defaultValue")?.or_else(|| parameter.text("name"));
            arguments.extend(value.map(|value| value.one_line()));
        }
        let call = || Snippet::implied(&format!("{}({})", name.text(), arguments.join(", ")), name.span());
        Ok(Some(if arguments.is_empty() { name } else { call() }))
    }

    /// A constraint's code, or else its name.
    pub(super) fn condition(&self, constraint: Element<'x>) -> Checked<Option<Snippet>> {
        let code = self.value(constraint, "specification")?.or_else(|| constraint.text("name"));
        Ok(code.map(|code| {
            code.slice(code.text().strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(code.text()))
        }))
    }

    /// The code of a property that holds a value specification.
    pub(super) fn value(&self, owner: Element<'x>, property: &str) -> Checked<Option<Snippet>> {
        let Some(outer) = owner.all(property).next() else { return Ok(owner.text(property)) };
        let value = outer.all("expr").next().unwrap_or(outer);
        let implied = |text| Some(Snippet::implied(text, value.span()));
        let written = body(value).or_else(|| value.text("value"));
        Ok(match value.class() {
            _ if written.is_some() => written,
            // XMI leaves out a value that is the default.
            "LiteralBoolean" => implied("false"),
            "LiteralInteger" | "LiteralReal" | "LiteralUnlimitedNatural" => implied("0"),
            "InstanceValue" => self.model.one(value, "instance")?.and_then(Element::name).and_then(implied),
            "" | "OpaqueExpression" | "LiteralString" | "LiteralNull" | "TimeExpression" | "Duration" => None,
            "Expression" if !value.has("operand") => value.text("symbol"),
            _ => return Err(value.error("is not supported as a value", "write it as an opaque expression")),
        })
    }
}
