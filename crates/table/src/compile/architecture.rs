//! The cells that a test architecture gives a meaning of their own: its operations, what they throw, and its stubs' answers.

use super::Builder;
use super::call::{Written, listed};
use super::chart::{split_call, with_plain_strings};
use super::code::{Mark, verdict};
use super::column::{Column, Subject, Writing};
use super::data::Change;
use super::fetch::Fetched;
use super::operand::FormKey;
use super::step::Draft;
use crate::cell::scan;
use crate::heading::{Heading, Own, without_testee};
use crate::plan::{Form, SlotKind};
use crate::sheet::{Cell, Kind};
use crate::{Checked, Table};
use st::architecture::{Answer, Architecture, LIST};
use st::ast::{ExprKind, Pou, TypeExpr, TypeKind};
use st::{Mocks, Settings};
use std::rc::Rc;
use std::sync::Arc;

/// The most values of one cell's sequence.
const LONGEST_SEQUENCE: usize = 4_096;

/// A column that sets an answer. Its first value is written as an input's is.
pub struct Sequence {
    first: Subject,
    /// That of the other values, and of starting again.
    slot: usize,
    path: String,
    /// Each value is a list with its length.
    is_list: bool,
}

fn answer<'a>(architecture: &'a Architecture, heading: &str) -> Option<&'a Answer> {
    architecture.answers.find(without_testee(heading)).first().map(|&index| &architecture.answers.all[index].1)
}

/// Gives each answer room for the longest sequence in its column.
pub fn lengthen_answers(table: &Table, architecture: &Architecture, mocks: &mut Mocks) {
    for column in &table.header.columns {
        let Heading::Variable(_, heading) = &column.heading else { continue };
        let Some(Answer { variable, .. }) = answer(architecture, heading) else { continue };
        let TypeKind::Array { bounds, element } = &variable.ty.kind else { continue };
        let cells = (0..table.steps.len()).filter_map(|step| table.step(step).at(Some(column.span.end)));
        let longest = cells.map(|cell| scan::split_all(cell.text, ';').len()).max().unwrap_or(0).min(LONGEST_SEQUENCE);
        let (low, mut high) = bounds[0].clone();
        if matches!(high.kind, ExprKind::Whole(high) if high + 1 < longest as u64) {
            high.kind = ExprKind::Whole(longest as u64 - 1);
            let kind = TypeKind::Array { bounds: vec![(low, high)], element: element.clone() };
            mocks.retyped.insert(variable.name.span, Arc::new(TypeExpr { kind, span: variable.ty.span }));
        }
    }
}

/// The elements of a list or a string, as they are written in an array's value.
fn elements(text: &str, cell: Cell<'_>, settings: &Settings) -> Checked<Vec<String>> {
    if let Some(inner) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).map(str::trim) {
        return Ok(scan::split_all(inner, ',').into_iter().filter(|_| !inner.is_empty()).map(str::to_owned).collect());
    }
    match st::syntax::expression(text, cell.span, settings)?.kind {
        ExprKind::Text { bytes, wide: false } => Ok(bytes.iter().map(u8::to_string).collect()),
        _ => Err(cell.error(format!("`{text}` is no list"), "write such as `[1, 2, 3]`, or a string for bytes")),
    }
}

/// What stands between the brackets of an array's value, which is never empty, and the number of elements.
fn padded(elements: &[String]) -> (String, usize) {
    (if elements.is_empty() { "0".to_owned() } else { elements.join(", ") }, elements.len())
}

/// The arguments in a cell, from their bracket on, as the method takes them: a list becomes an array and its length.
pub fn arguments_for(method: &Pou, rest: &str, cell: Cell<'_>, settings: &Settings) -> Checked<String> {
    let is_wide = |ty: &TypeExpr| matches!(ty.kind, TypeKind::Text { wide: true, .. });
    let rest =
        if method.variables.iter().any(|own| is_wide(&own.ty)) { rest.to_owned() } else { with_plain_strings(rest) };
    let counts: Vec<_> = method.variables.iter().flat_map(|own| own.attributes.values(LIST)).collect();
    let whole = format!("call{rest}");
    let Some(arguments) = Written::read(&whole).and_then(|call| call.arguments).filter(|_| !counts.is_empty()) else {
        return Ok(rest);
    };
    let is_given = |own: &&Arc<st::ast::Variable>| own.is_parameter() && !counts.iter().any(|count| own.name.is(count));
    let (parameters, mut written): (Vec<_>, _) = (method.variables.iter().filter(is_given).collect(), Vec::new());
    for (position, (name, text)) in arguments.into_iter().enumerate() {
        let parameter = name.map_or(parameters.get(position), |name| parameters.iter().find(|own| own.name.is(name)));
        let parameter = parameter.ok_or_else(|| {
            let names: Vec<_> = parameters.iter().map(|own| &*own.name.text).collect();
            let hint = format!("a list counts its own length; the parameters are {}", names.join(", "));
            cell.error(format!("there is no parameter for `{}`", name.unwrap_or(text)), hint)
        })?;
        match parameter.attributes.values(LIST).next().filter(|_| text != "_") {
            Some(count) => {
                let (list, length) = padded(&elements(text, cell, settings)?);
                written.push(format!("{} := [{list}], {count} := {length}", parameter.name));
            }
            None => written.push(format!("{} := {text}", parameter.name)),
        }
    }
    Ok(format!("({})", written.join(", ")))
}

/// What follows `throws` in a `Result` cell.
pub fn expected_throw(text: &str) -> Option<&str> {
    scan::after_word(text, "throws").or(text.eq_ignore_ascii_case("throws").then_some(""))
}

impl Builder<'_> {
    /// A call with the operation's method in place of its name. `None` if it names no operation.
    pub(super) fn operation_call(&self, text: &str, cell: Cell<'_>) -> Checked<Option<String>> {
        let (name, rest) = split_call(text);
        let operations = self.architecture.as_ref().map(|architecture| &architecture.operations);
        let Some(method) = operations.and_then(|all| Some(&all.all[*all.find(name).first()?].1)) else {
            return Ok(None);
        };
        let arguments = arguments_for(method, if rest.is_empty() { "()" } else { rest }, cell, &self.library.settings)?;
        Ok(Some(format!("Testee.{}{arguments}", method.name)))
    }

    /// Says which operation may have been meant, where a `Call` cell names nothing.
    pub(super) fn unknown_operation(&self, callee: &str, cell: Cell<'_>) -> Option<source::Diagnostic> {
        let Architecture { unit, operations, .. } = &**self.architecture.as_ref()?;
        let hint = match operations.all.is_empty() {
            true => "it has none".to_owned(),
            false => super::chart::listing("its operations are", operations.names()),
        };
        Some(cell.error(format!("`{unit}` has no operation `{callee}`"), hint).suggest(callee, operations.names()))
    }

    /// Has a step check what its call throws: what its `Result` cell says, or else nothing.
    pub(super) fn check_thrown(&mut self, row: crate::sheet::Row<'_>, draft: &mut Draft) -> Checked<()> {
        let header = &self.table.header;
        let (call, result) = (row.at(header.own(Own::Call)), row.at(header.own(Own::Result)));
        let (Some(call), Some(thrown)) = (call, self.architecture.as_ref().and_then(|own| own.thrown.clone())) else {
            return Ok(());
        };
        if self.operation_call(call.text, call)?.is_none() {
            return Ok(());
        }
        let known = self.code.slots.iter().position(|slot| slot.kind == SlotKind::Thrown);
        let slot = known.unwrap_or_else(|| self.slot(SlotKind::Thrown, "", Some(call.column()), true));
        let expected = result.and_then(|cell| expected_throw(cell.text));
        let form = self.form(slot, FormKey::Text(format!("{expected:?}")), |builder| {
            let name = format!("Testee.{thrown}");
            let ty = builder.compiler.probe(&builder.parse(&name, call)?)?.ty;
            let (actual, quote) =
                (builder.code.variable("Actual", slot, ty), |text: &str| ir::literal::quote(text, false));
            let holds = match expected {
                None => format!("{actual} = ''"),
                Some("") => format!("{actual} <> ''"),
                Some(ty) => {
                    let (whole, last) = (quote(ty), quote(&format!("::{ty}")));
                    format!("{actual} = {whole} OR __SYSTEM.RIGHT({actual}, {}) = {last}", ty.len() + 2)
                }
            };
            let code = format!("{actual} := {}; {}", builder.code.paste(&name, call.span), verdict(&holds));
            Ok(builder.code.form(slot, Form { actual: Some(actual), ..Form::default() }, &[(Mark::Checks, &code)]))
        })?;
        draft.opening.push(Change { slot: slot as i32, form, ..Change::default() });
        draft.watching = true;
        Ok(())
    }

    /// `None` if the heading names no answer.
    pub(super) fn answer_column(&mut self, heading: &str, cell: Cell<'_>) -> Checked<Option<Column>> {
        let found = self.architecture.as_ref().and_then(|architecture| answer(architecture, heading));
        let Some(found) = found else { return Ok(None) };
        let (path, is_list) = (format!("Testee.{}", found.path), found.variable.attributes.has(LIST));
        let name = format!("{path}[0]");
        let probe = self.compiler.probe(&self.parse(&name, cell)?)?;
        let slot = self.slot(SlotKind::Input, heading, Some(cell.column()), false);
        self.add_writer(slot, Writing::Held, &name, &probe, cell)?;
        let signals = Vec::from_iter(self.signal(heading, &name, &probe, cell.span, true));
        let first = Subject { slot, code: self.code.paste(&name, cell.span), ty: probe.ty, signals };
        let slot = self.slot(SlotKind::Input, heading, Some(cell.column()), true);
        Ok(Some(Column::Answer(Rc::new(Sequence { first, slot, path, is_list }))))
    }

    /// The slot's A lists the constants of the values after the first.
    pub(super) fn answer_cell(&mut self, sequence: &Sequence, cell: Cell<'_>, draft: &mut Draft) -> Checked<()> {
        let (Sequence { first, slot, path, is_list }, mut parts) = (sequence, scan::split_all(cell.text, ';'));
        let as_struct = |text: &&str| {
            let (list, count) = padded(&elements(&with_plain_strings(text), cell, &self.library.settings)?);
            Ok(format!("({} := [{list}], {} := {count})", Answer::ITEMS, Answer::COUNT))
        };
        let lists = parts.iter().filter(|_| *is_list).map(as_struct).collect::<Checked<Vec<_>>>()?;
        parts.iter_mut().zip(&lists).for_each(|(part, list)| *part = list);
        let part = |text| if parts.len() == 1 && !is_list { cell } else { Cell { text, kind: Kind::Text, ..cell } };
        if parts.len() > LONGEST_SEQUENCE {
            let message = format!("this sequence has more than the limit of {LONGEST_SEQUENCE} values");
            return Err(cell.error(message, "split it between several steps"));
        }
        if parts.len() > 1 && parts.contains(&"") {
            return Err(cell.error("a value of this sequence is missing", "write such as `0; 0; 1`"));
        }
        self.write_cell(first, Writing::Held, part(parts[0]), draft)?;
        let later =
            parts[1..].iter().map(|text| self.source(text, part(text), first.ty)).collect::<Checked<Vec<_>>>()?;
        let key = format!("{:?}", later.iter().map(|source| source.varying()).collect::<Vec<_>>());
        let form = self.form(*slot, FormKey::Text(key), |builder| {
            let mut fetched = Fetched::new(*slot);
            for (place, &source) in later.iter().enumerate() {
                let value = builder.fetch(source, first.ty, &listed(&format!("Slots[{slot}].A"), place), &mut fetched);
                let element = builder.code.paste(&format!("{path}[{}]", place + 1), cell.span);
                fetched.statements += &format!("{element} := {value};");
            }
            let [last, next, given] =
                [Answer::LAST, Answer::NEXT, Answer::GIVEN].map(|suffix| format!("{path}{suffix}"));
            let start = format!("{last} := {}; {next} := 0; {given} := TRUE;", later.len());
            fetched.statements += &builder.code.paste(&start, cell.span);
            Ok(builder.code.form(*slot, fetched.form, &[(Mark::Once, &fetched.statements)]))
        })?;
        let a = self.data.list(&later.iter().map(|source| source.index()).collect::<Vec<_>>());
        draft.opening.push(Change { slot: *slot as i32, form, a, ..Change::default() });
        Ok(())
    }
}

impl Sequence {
    pub fn ty(&self) -> ir::TypeId {
        self.first.ty
    }
}
