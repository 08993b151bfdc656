//! The `Call` and `Result` columns.

use super::Builder;
use super::code::Mark;
use super::column::Subject;
use super::data::{Change, pooled};
use super::operand::{FormKey, Source};
use super::step::Draft;
use crate::Checked;
use crate::cell::expectation::{Expectation, Shape};
use crate::cell::scan;
use crate::plan::Form;
use crate::settings::same_words;
use crate::sheet::{Cell, Kind};
use ir::{Elementary, Retention, TypeId};
use st::ast::Section;
use st::{Family, Signature};
use std::rc::Rc;

const RESTARTS: &str = "write `restart warm` or `restart cold`";

/// A call as it is written: what is called, and each argument with its name if it has one.
pub struct Written<'t> {
    pub callee: &'t str,
    /// `None` where there are no brackets.
    pub arguments: Option<Vec<(Option<&'t str>, &'t str)>>,
}

impl<'t> Written<'t> {
    /// `None` for anything but one call.
    pub fn read(text: &'t str) -> Option<Self> {
        let text = text.trim_end_matches(';').trim_end();
        let is_path = |text: &str| {
            !text.is_empty()
                && scan::outside(text)
                    .all(|at| text[at..].starts_with(|c: char| c.is_alphanumeric() || "_.^[:".contains(c)))
        };
        let Some(open) = scan::outside(text).find(|&at| text[at..].starts_with('(')) else {
            return is_path(text).then_some(Self { callee: text, arguments: None });
        };
        let inside = text[open + 1..].strip_suffix(')').filter(|_| scan::outside(text).last() == Some(open))?.trim();
        let argument =
            |text: &'t str| scan::split_sign(text, &[":="]).map_or((None, text), |(name, value)| (Some(name), value));
        let arguments = scan::split_all(inside, ',').into_iter().filter(|_| !inside.is_empty()).map(argument).collect();
        Some(Self { callee: text[..open].trim(), arguments: Some(arguments) }).filter(|call| is_path(call.callee))
    }
}

/// The index of the input that an argument is for.
pub fn input_index(signature: &Signature, position: usize, name: Option<&str>) -> Option<usize> {
    name.map_or(Some(position).filter(|&position| position < signature.inputs.len()), |name| {
        signature.inputs.iter().position(|(input, ..)| input.is(name))
    })
}

/// The driver's expression for the number at this place in a list.
pub fn listed(first: &str, place: usize) -> String {
    pooled(Elementary::Dint.id(), &format!("{first} + {place}"))
}

impl Builder<'_> {
    pub(super) fn signature(&mut self, callee: &str, cell: Cell<'_>) -> Checked<Rc<Signature>> {
        if let Some(known) = self.signatures.get(callee) {
            return Ok(known.clone());
        }
        let signature = Rc::new(self.compiler.callee(&self.parse(callee, cell)?)?);
        self.signatures.insert(callee, signature.clone());
        Ok(signature)
    }

    /// An argument is Structured Text, so a string needs its quotes and a comma is no decimal point.
    pub(super) fn argument(&mut self, text: &str, cell: Cell<'_>, ty: TypeId) -> Checked<Source> {
        let cell = Cell { kind: Kind::Text, ..cell };
        if matches!(self.family(ty), Family::Text { .. }) {
            self.expression_source(text, cell, ty)
        } else {
            self.source(text, cell, ty)
        }
    }

    pub(super) fn call_cell(&mut self, slot: usize, cell: Cell<'_>, draft: &mut Draft) -> Checked<()> {
        let is_event = self.chart.as_ref().is_some_and(|chart| !chart.events.find(cell.text).is_empty());
        if let Some(kind) = scan::after_word(cell.text, "restart").filter(|kind| !kind.starts_with('(') && !is_event) {
            let kinds = [("warm", Retention::Retain), ("cold", Retention::Persistent)];
            let refusal = || cell.error(format!("`{kind}` is no kind of restart"), RESTARTS);
            let (_, kept) = kinds.into_iter().find(|(name, _)| same_words(kind, name)).ok_or_else(refusal)?;
            draft.restart = Some(kept);
            return Ok(());
        }
        let events =
            (self.chart.is_some() || self.architecture.is_some()).then(|| self.with_methods(cell)).transpose()?;
        let cell = Cell { text: events.as_deref().unwrap_or(cell.text), ..cell };
        let Some(call) = Written::read(cell.text) else {
            let form = self.form(slot, FormKey::Text(cell.text.to_owned()), |builder| {
                let code = builder.statements(cell)?;
                Ok(builder.code.form(slot, Form::default(), &[(Mark::Call, &code)]))
            })?;
            draft.opening.push(Change { slot: slot as i32, form, ..Change::default() });
            return Ok(());
        };
        let signature = self.signature(call.callee, cell).map_err(|error| match same_words(cell.text, "restart") {
            true => cell.error("this restart has no kind", RESTARTS),
            false if error.span == cell.span => self.unknown_operation(call.callee, cell).unwrap_or(error),
            false => error,
        })?;
        // Constant arguments are data, so that calls that differ only in those share their code.
        let (mut key, mut constants, mut arguments) = (call.callee.to_owned(), Vec::new(), Vec::new());
        for (position, &(name, text)) in call.arguments.iter().flatten().enumerate() {
            let input = input_index(&signature, position, name)
                .map(|index| &signature.inputs[index])
                .filter(|_| !text.contains("=>"));
            let by_value = input.filter(|&&(_, section, ty)| {
                section == Section::Input
                    && !matches!(self.family(ty), Family::Aggregate | Family::Pointer | Family::Interface)
            });
            let constant = match by_value {
                Some(&(_, _, ty)) => Some((self.argument(text, cell, ty)?, ty))
                    .filter(|(source, _)| matches!(source, Source::Constant(_))),
                None => None,
            };
            key.extend(["\n", name.unwrap_or_default(), "\n", if constant.is_some() { "" } else { text }]);
            arguments.push((name, text, constant.map(|(_, ty)| (ty, constants.len()))));
            constants.extend(constant.map(|(source, _)| source.index()));
        }
        draft.result = signature.result;
        let form = self.form(slot, FormKey::Text(key), |builder| {
            builder.parse(cell.text.trim_end_matches(';'), cell)?;
            let mut written = Vec::new();
            for (name, text, constant) in arguments {
                let value = match constant {
                    Some((ty, place)) => pooled(ty, &listed(&format!("Slots[{slot}].A"), place)),
                    None => builder.code.paste(text, cell.span),
                };
                let name = name.map_or(String::new(), |name| format!("{} := ", builder.code.paste(name, cell.span)));
                written.push(name + &value);
            }
            let result =
                signature.result.map_or(String::new(), |ty| format!("{} := ", builder.code.variable("Result", 0, ty)));
            let code = format!("{result}{}({});", builder.code.paste(call.callee, cell.span), written.join(", "));
            Ok(builder.code.form(slot, Form::default(), &[(Mark::Call, &code)]))
        })?;
        draft.opening.push(Change { slot: slot as i32, form, a: self.data.list(&constants), ..Change::default() });
        Ok(())
    }

    /// A result is checked in the step's first cycle and all others, since it does not change.
    pub(super) fn result_cell(&mut self, slot: usize, cell: Cell<'_>, draft: &mut Draft) -> Checked<()> {
        if self.architecture.as_ref().is_some_and(|architecture| architecture.thrown.is_some())
            && super::architecture::expected_throw(cell.text).is_some()
        {
            let is_checked = draft
                .opening
                .iter()
                .any(|change| self.code.slots[change.slot as usize].kind == crate::plan::SlotKind::Thrown);
            return is_checked
                .then_some(())
                .ok_or_else(|| cell.error("this row calls no operation", "put one in its `Call` cell"));
        }
        let ty = draft.result.ok_or_else(|| {
            let testee = &self.table.testee;
            let hint = match self.variables.iter().any(|variable| variable.name.is(testee)) {
                true => format!("to check what the testee returns, name the column `{testee}`"),
                false => "put one method or function in its `Call` cell".to_owned(),
            };
            cell.error("this row has no call that returns a result", hint)
        })?;
        if self.family(ty) == Family::Aggregate {
            self.require_comparable(ty, cell)?;
        }
        let subject = Subject { slot, code: self.code.variable("Result", 0, ty), ty, signals: Vec::new() };
        let (Expectation::Always(test) | Expectation::End(test)) = self.expectation(cell, ty)? else {
            return Err(changes(cell));
        };
        if matches!(test.shape, Shape::Ramp | Shape::Edge { .. }) {
            return Err(changes(cell));
        }
        let waits = std::mem::take(&mut draft.waits);
        let outcome = self.check_cell(&subject, Expectation::Always(test), cell, draft);
        draft.waits = waits;
        outcome
    }
}

fn changes(cell: Cell<'_>) -> source::Diagnostic {
    cell.error("a call is made once, so its result does not change", "give one value, comparison or range")
}
