//! Cells that check.

use super::Builder;
use super::code::{Mark, verdict};
use super::column::Subject;
use super::data::{Change, pooled};
use super::fetch::Fetched;
use super::operand::{FormKey, Source, no_tolerance};
use super::step::Draft;
use crate::Checked;
use crate::cell::expectation::{Expectation, Shape, Test};
use crate::plan::Form;
use crate::sheet::Cell;
use ir::arithmetic::Comparison;
use ir::{Elementary, TypeId};
use st::Family;

fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "=",
        Comparison::NotEqual => "<>",
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
    }
}

impl Builder<'_> {
    pub(super) fn expectation<'c>(&self, cell: Cell<'c>, ty: TypeId) -> Checked<Expectation<'c>> {
        match self.family(ty) {
            Family::Text { .. } => Ok(Expectation::read_text(cell, true, &self.library.settings)),
            _ => Expectation::read(cell),
        }
    }

    pub(super) fn check_cell(
        &mut self,
        subject: &Subject,
        expectation: Expectation<'_>,
        cell: Cell<'_>,
        draft: &mut Draft,
    ) -> Checked<()> {
        if let Expectation::Always(Test { shape: Shape::Edge { rising }, .. }) = expectation {
            draft.opening.push(self.edge(subject, rising, false, cell)?);
            draft.closing.push(self.edge(subject, rising, true, cell)?);
            draft.watching = true;
            return Ok(());
        }
        self.schedule(expectation, cell, draft, |builder, test, draft| builder.test(subject, test, cell, draft))
    }

    /// A cell of the `Check` column.
    pub(super) fn condition_cell(&mut self, slot: usize, cell: Cell<'_>, draft: &mut Draft) -> Checked<()> {
        self.schedule(Expectation::with(cell.text, Test::value), cell, draft, |builder, test, _| {
            builder.condition_change(slot, test.text, cell, Mark::Checks, "Holds :=")
        })
    }

    /// Decides in which of the step's cycles each part of a cell applies.
    pub(super) fn schedule(
        &mut self,
        expectation: Expectation<'_>,
        cell: Cell<'_>,
        draft: &mut Draft,
        change: impl Fn(&mut Self, Test<'_>, &Draft) -> Checked<Change>,
    ) -> Checked<()> {
        let (before, last) = match expectation {
            Expectation::Always(test) => (Some(change(self, test, draft)?), None),
            Expectation::End(test) => (None, Some(change(self, test, draft)?)),
            Expectation::Then(before, last) => (Some(change(self, before, draft)?), Some(change(self, last, draft)?)),
        };
        // The cycle that ends a wait is the change that was waited for.
        let last =
            last.or(before.filter(|_| draft.waits).map(|before| Change { slot: before.slot, ..Change::default() }));
        if before.is_some() && last.is_some() {
            draft.before_last.push(cell.span);
        }
        draft.watching |= before.is_some();
        draft.opening.extend(before);
        draft.closing.extend(last);
        Ok(())
    }

    fn edge(&mut self, subject: &Subject, rising: bool, closes: bool, cell: Cell<'_>) -> Checked<Change> {
        let &Subject { slot, ty, ref code, .. } = subject;
        if self.family(ty) != Family::Bool {
            return Err(cell.error(format!("only a BOOL {}", cell.text), "compare with a value, as in `0 then 1`"));
        }
        let key = FormKey::Check { ty, shape: Shape::Edge { rising }, operands: [None; 2], tolerant: false, closes };
        let form = self.form(slot, key, |builder| {
            let [actual, before, seen] =
                ["Actual", "Before", "Seen"].map(|purpose| builder.code.variable(purpose, slot, ty));
            let edge = if rising { format!("{actual} AND NOT {before}") } else { format!("{before} AND NOT {actual}") };
            let verdict = if closes { verdict(&seen) } else { String::new() };
            let check = format!("{actual} := {code}; {seen} := {seen} OR {edge}; {before} := {actual}; {verdict}");
            let form = Form { actual: Some(actual), signals: subject.signals.clone(), ..Form::default() };
            Ok(builder.code.form(
                slot,
                form,
                &[(Mark::Checks, &check), (Mark::Arm, &format!("{before} := {code}; {seen} := FALSE;"))],
            ))
        })?;
        Ok(Change { slot: slot as i32, form, ..Change::default() })
    }

    /// The index of a test's tolerance: an LREAL for reals, and otherwise a ULINT.
    fn tolerance(&mut self, ty: TypeId, test: Test<'_>, cell: Cell<'_>) -> Checked<Option<i32>> {
        let (family, takes) = (
            self.family(ty),
            matches!(test.shape, Shape::Value | Shape::Ramp | Shape::Compare(Comparison::Equal | Comparison::NotEqual)),
        );
        let Some(text) = test.tolerance else {
            let default = self.tolerance.filter(|_| takes && family == Family::Real);
            return Ok(default.map(|tolerance| self.data.constant(Elementary::Lreal.id(), &tolerance.to_le_bytes())));
        };
        let whole = match family {
            _ if !takes => {
                return Err(cell.error("only a value or a ramp takes a tolerance", "widen the bounds instead"));
            }
            Family::Real => {
                let tolerance = self.real_tolerance(text, cell)?;
                return Ok(Some(self.data.constant(Elementary::Lreal.id(), &tolerance.to_le_bytes())));
            }
            Family::Integer => self.real_tolerance(text, cell)? as u64,
            Family::Duration(ty) | Family::Moment(ty) => {
                self.constant(text, cell, Elementary::Ltime)?.ok_or_else(|| no_tolerance(text, cell))?
                    / ty.tick().unwrap_or(1)
            }
            _ => {
                return Err(cell.error(
                    format!("a {} takes no tolerance", self.compiler.types().name(ty)),
                    "remove it; for the reals within an array or struct, add a `Tolerance` row",
                ));
            }
        };
        Ok(Some(self.data.constant(Elementary::Ulint.id(), &whole.to_le_bytes())))
    }

    fn test(&mut self, subject: &Subject, test: Test<'_>, cell: Cell<'_>, draft: &Draft) -> Checked<Change> {
        let (&Subject { slot, ty, .. }, family) = (subject, self.family(subject.ty));
        let equality = match test.shape {
            Shape::Value | Shape::Compare(Comparison::Equal) => Some(true),
            Shape::Compare(Comparison::NotEqual) => Some(false),
            _ if matches!(family, Family::Bool | Family::Aggregate | Family::Interface) => {
                return Err(cell.error(
                    format!("`{}` does not apply to a {}", test.text, self.compiler.types().name(ty)),
                    "give a value, or `<>` and a value",
                ));
            }
            _ => None,
        };
        if let (Some(equal), Family::Real, true) = (equality, family, test.first.eq_ignore_ascii_case("NaN")) {
            let form = self.form(slot, FormKey::NotANumber(ty, equal), |builder| {
                Ok(builder.check_form(subject, Form::default(), "", |actual| {
                    format!("{actual} {} {actual}", if equal { "<>" } else { "=" })
                }))
            })?;
            return Ok(Change { slot: slot as i32, form, ..Change::default() });
        }
        let tolerance = self.tolerance(ty, test, cell)?;
        let (first, second) = match (test.shape, test.second) {
            (Shape::Ramp, _) => self.ramp_ends(ty, test, cell, draft).map(|[from, to]| (from, Some(to)))?,
            (_, Some(second)) => (self.source(test.first, cell, ty)?, Some(self.source(second, cell, ty)?)),
            _ if tolerance.is_some() => (self.exact_source(test.first, cell, ty)?, None),
            _ => (self.source(test.first, cell, ty)?, None),
        };
        let (operands, tolerant) = ([first.varying(), second.and_then(Source::varying)], tolerance.is_some());
        let key = FormKey::Check { ty, shape: test.shape, operands, tolerant, closes: false };
        let form =
            self.form(slot, key, |builder| Ok(builder.comparison(subject, test.shape, first, second, tolerant)))?;
        Ok(Change {
            slot: slot as i32,
            form,
            a: first.index(),
            b: second.map_or(0, Source::index),
            c: tolerance.unwrap_or(0),
            state: 0,
        })
    }

    /// Adds the form that compares the subject with a test's values, and gives its number.
    fn comparison(
        &mut self,
        subject: &Subject,
        shape: Shape,
        first: Source,
        second: Option<Source>,
        tolerant: bool,
    ) -> i32 {
        let (&Subject { slot, ty, .. }, family) = (subject, self.family(subject.ty));
        let (mut fetched, [a, b, c]) =
            (Fetched::new(slot), ["A", "B", "C"].map(|field| format!("Slots[{slot}].{field}")));
        let mut expected = match second {
            Some(to) if shape == Shape::Ramp => self.fetch_ramp([first, to], ty, "Left", &mut fetched),
            _ if tolerant => self.fetch_exact(first, ty, &a, &mut fetched),
            _ => self.fetch(first, ty, &a, &mut fetched),
        };
        if shape == Shape::Ramp || family == Family::Aggregate {
            let variable = self.code.variable("Expected", slot, ty);
            fetched.statements += &format!("{variable} := {expected};");
            (fetched.form.operands, expected) = (vec![variable.clone()], variable);
        }
        let actual = self.code.variable("Actual", slot, ty);
        let tolerance_type = if family == Family::Real { Elementary::Lreal } else { Elementary::Ulint };
        let tolerance = tolerant.then(|| pooled(tolerance_type.id(), &c));
        let mut same = || self.equality(&actual, &expected, ty, tolerance.as_deref(), &mut fetched.statements);
        let condition = match (shape, second) {
            (Shape::Range, Some(high)) => {
                format!("{actual} >= {expected} AND {actual} <= {}", self.fetch(high, ty, &b, &mut fetched))
            }
            // NaN is unequal to everything, and passes nothing.
            (Shape::Compare(Comparison::NotEqual), _) if family == Family::Real => {
                format!("NOT ({}) AND {actual} = {actual} AND {expected} = {expected}", same())
            }
            (Shape::Compare(Comparison::NotEqual), _) => format!("NOT ({})", same()),
            (Shape::Compare(comparison), _) if comparison != Comparison::Equal => {
                format!("{actual} {} {expected}", sign(comparison))
            }
            _ => same(),
        };
        self.check_form(subject, fetched.form, &fetched.statements, |_| condition)
    }

    /// `condition` is given the variable that holds the subject's value.
    fn check_form(
        &mut self,
        subject: &Subject,
        form: Form,
        statements: &str,
        condition: impl FnOnce(&str) -> String,
    ) -> i32 {
        let actual = self.code.variable("Actual", subject.slot, subject.ty);
        let code = format!("{actual} := {}; {statements} {}", subject.code, verdict(&condition(&actual)));
        self.code.form(
            subject.slot,
            Form { actual: Some(actual), signals: subject.signals.clone(), ..form },
            &[(Mark::Checks, &code)],
        )
    }
}
