//! Binds each heading to a variable and a slot.

use super::Builder;
use crate::Checked;
use crate::cell::spelling;
use crate::heading::{Heading, OWN, Own, Verb, without_testee};
use crate::plan::SlotKind;
use crate::sheet::Cell;
use ir::{Role, TypeId};
use st::ast::ExprKind;
use st::{Family, Probe};
use std::rc::Rc;

/// What a column reads or writes.
pub struct Subject {
    pub slot: usize,
    /// The driver's expression for it.
    pub code: String,
    pub ty: TypeId,
    /// The signals that show it in a waveform.
    pub signals: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Writing {
    /// In every cycle, until a later cell replaces it.
    Held,
    Once,
    Forced,
}

#[derive(Clone)]
pub enum Column {
    Write(Rc<Subject>, Writing),
    Expect(Rc<Subject>),
    /// `Check`, `Call`, `Result` or `Calls out`, with its slot.
    Own(Own, usize),
    /// A chart's, with its slot and the signals of its regions.
    State(usize, Rc<[usize]>),
    /// What a stub of an architecture gives.
    Answer(Rc<super::architecture::Sequence>),
    /// It is read elsewhere, or its heading is in error.
    Other,
}

impl Builder<'_> {
    pub(super) fn read_columns(&mut self) {
        let (table, mut written) = (self.table, st::NameMap::default());
        for column in &table.header.columns {
            let cell = table.sheet.cell(column.span);
            let bound = match &column.heading {
                &Heading::Own(own @ (Own::Check | Own::Call | Own::Result | Own::CallsOut)) => {
                    let kind = match own {
                        Own::Check => SlotKind::Condition,
                        Own::CallsOut => SlotKind::CallsOut,
                        _ => SlotKind::Check,
                    };
                    Ok(Column::Own(own, self.slot(kind, OWN[own as usize].1, Some(cell.column()), true)))
                }
                Heading::Own(_) => Ok(Column::Other),
                Heading::Variable(None | Some(Verb::Expect), text)
                    if without_testee(text).eq_ignore_ascii_case(st::chart::STATE)
                        && let Some(chart) = self.chart.clone() =>
                {
                    let (slot, signals) = self.state_column(&chart, cell);
                    Ok(Column::State(slot, signals.into()))
                }
                Heading::Variable(verb, text) => self.variable_column(*verb, text, cell).and_then(|bound| {
                    let writing = match &bound {
                        Column::Write(_, writing) => writing,
                        Column::Answer(_) => &Writing::Held,
                        _ => return Ok(bound),
                    };
                    let name = without_testee(text);
                    match written.insert(&format!("{name} {}", *writing == Writing::Forced), ()) {
                        Some(()) => Err(cell.error(format!("two columns set `{text}`"), "merge them")),
                        None => Ok(bound),
                    }
                }),
            };
            let bound = self.note(bound.map_err(|error| table.header.explain(error))).unwrap_or(Column::Other);
            self.columns.push(bound);
        }
    }

    /// The variable that a heading names, and its name in the driver.
    fn probe_heading(&mut self, verb: Option<Verb>, text: &str, cell: Cell<'_>) -> Checked<(Probe, String)> {
        spelling::intact(cell)?;
        let own_names = || OWN.iter().map(|&(_, name)| name).filter(|_| verb.is_none());
        let expr = self.parse(text, cell).map_err(|_| {
            let misspelt_verb = text.split_once(' ').and_then(|(word, rest)| {
                Some(format!("{} {rest}", source::nearest(word, ["set", "expect", "force"])?))
            });
            let hint = misspelt_verb
                .map_or("name a variable of the testee, or one of the table's own columns".to_owned(), |meant| {
                    format!("did you mean `{meant}`?")
                });
            cell.error(format!("`{}` is no heading", cell.text), hint).suggest(text, own_names())
        })?;
        if let Some(stubbed) = self.stub_result(text, cell) {
            return Ok(stubbed);
        }
        let probe = self.compiler.probe(&expr).map_err(|mut error| {
            let ExprKind::Name(name) = &expr.kind else { return error };
            if error.span != cell.span || !error.message.ends_with("is not declared") {
                return error;
            }
            error.message = format!("`{}` has no variable `{name}`", self.table.testee);
            if error.hint.as_ref().is_some_and(|hint| hint.starts_with("declare")) {
                error = error.hint("`tickrig new` writes a header with all of its inputs and outputs");
            }
            let variables = self.variables.iter().map(|variable| &*variable.name.text);
            error.suggest(text, own_names().chain(variables))
        })?;
        Ok((probe, text.to_owned()))
    }

    fn variable_column(&mut self, verb: Option<Verb>, text: &str, cell: Cell<'_>) -> Checked<Column> {
        if let Some(column) =
            matches!(verb, None | Some(Verb::Set)).then(|| self.answer_column(text, cell)).transpose()?.flatten()
        {
            return Ok(column);
        }
        let (probe, name) = self.probe_heading(verb, text, cell).map_err(|error| {
            let answers = self.architecture.iter().flat_map(|architecture| architecture.answers.names());
            error.suggest(text, answers)
        })?;
        let writing = match (verb, probe.role) {
            (Some(Verb::Expect), _) | (None, Role::Output) => None,
            (Some(Verb::Force), _) => Some(Writing::Forced),
            (Some(Verb::Set), role) if role != Role::Input || probe.located => Some(Writing::Once),
            (_, Role::Input) => Some(Writing::Held),
            (_, role) => {
                let what = if role == Role::InOut {
                    "is an in-out, which may be set or checked"
                } else {
                    "is no input or output of the testee"
                };
                return Err(cell.error(format!("`{text}` {what}"), format!("write `set {text}` or `expect {text}`")));
            }
        };
        if writing.is_some() { probe.writable.clone() } else { probe.readable.clone() }?;
        if writing.is_some() && self.compiler.types().name(probe.ty) == "AnyType" {
            let hint = "add the row `Cyclic,none`, declare a variable with `Var`, and pass it in a `Call` cell";
            return Err(cell.error(format!("`{text}` is an ANY input, which takes a variable and no value"), hint));
        }
        let (kind, transient) = match writing {
            None => (SlotKind::Check, true),
            Some(Writing::Forced) => (SlotKind::Force, false),
            Some(writing) => (SlotKind::Input, writing == Writing::Once),
        };
        if matches!(kind, SlotKind::Check | SlotKind::Force) && self.family(probe.ty) == Family::Aggregate {
            self.require_comparable(probe.ty, cell)?;
        }
        let slot = self.slot(kind, text, Some(cell.column()), transient);
        writing.map_or(Ok(()), |writing| self.add_writer(slot, writing, &name, &probe, cell))?;
        let signals = Vec::from_iter(self.signal(text, &name, &probe, cell.span, writing.is_some()));
        let subject = Rc::new(Subject { slot, code: self.code.paste(&name, cell.span), ty: probe.ty, signals });
        Ok(writing.map_or_else(|| Column::Expect(subject.clone()), |writing| Column::Write(subject.clone(), writing)))
    }
}
