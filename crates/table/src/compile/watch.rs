//! Which variables waveforms show.

use super::Builder;
use super::code::Mark;
use crate::heading::{is_plain_path, path};
use crate::plan::Signal;
use crate::sheet::Cell;
use source::Span;
use st::ast::{Expr, ExprKind};
use st::{Family, Probe};

/// The most signals of a whole waveform.
const MOST_SIGNALS: usize = 2_000;

/// The values that an expression is computed from. Those of a variable are its indices.
pub fn operands(expr: Expr) -> Vec<Expr> {
    match expr.kind {
        ExprKind::Negate(operand) | ExprKind::Not(operand) => vec![*operand],
        ExprKind::Member(base, _) | ExprKind::Part(base, ..) | ExprKind::Deref(base) => operands(*base),
        ExprKind::Index(base, indices) => [operands(*base), indices].concat(),
        ExprKind::Binary(_, operands) => Vec::from(*operands),
        ExprKind::Call(_, arguments) => arguments.into_iter().filter_map(|argument| argument.value).collect(),
        ExprKind::Array(elements) => elements.into_iter().filter_map(|element| element.value).collect(),
        ExprKind::Struct(fields) => fields.into_iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    }
}

impl Builder<'_> {
    /// `None` for what has no fixed place, as a property has none.
    pub(super) fn signal(
        &mut self,
        shown: &str,
        name: &str,
        probe: &Probe,
        cell: Span,
        written: bool,
    ) -> Option<usize> {
        let position = probe.position?;
        let known = self.signals.iter().position(|signal| (signal.position, signal.ty) == (position, probe.ty));
        let index = known.unwrap_or(self.signals.len());
        if known.is_none() {
            let (shown, name) = (shown.to_owned(), name.to_owned());
            self.signals.push(Signal { shown, name, cell, ty: probe.ty, position, written });
        }
        self.signals[index].written |= written;
        Some(index)
    }

    /// The signals of the variables in an expression.
    pub(super) fn mentioned(&mut self, text: &str, cell: Cell<'_>) -> Vec<usize> {
        let (mut pending, mut signals): (Vec<Expr>, _) = (self.parse(text, cell).into_iter().collect(), Vec::new());
        while let Some(expr) = pending.pop() {
            let mut variable = &expr;
            while let ExprKind::Part(whole, ..) = &variable.kind {
                variable = whole;
            }
            if is_plain_path(variable) {
                let name = path(variable).iter().map(|name| &*name.text).collect::<Vec<_>>().join(".");
                let probe = self.compiler.probe(variable).ok();
                let signal = probe.and_then(|probe| self.signal(&name, &name, &probe, cell.span, false));
                signals.extend(signal.filter(|signal| !signals.contains(signal)));
            }
            pending.extend(operands(expr).into_iter().rev());
        }
        signals
    }

    /// Adds all of the testee's inputs and outputs, and has the driver pause in each cycle in which a signal changes.
    pub(super) fn trace(&mut self) {
        let cell = self.table.declaration.name.span;
        for variable in self.variables.clone().iter().filter(|variable| variable.role() != ir::Role::Internal) {
            let name = st::Ident::new(variable.name.text.clone(), cell);
            if let Ok(probe) = self.compiler.probe(&Expr::name(&name)) {
                self.signal(&name.text, &name.text, &probe, cell, false);
            }
        }
        let mut traced = Vec::new();
        for signal in &self.signals {
            ir::leaves(self.compiler.types(), signal.ty, &mut |suffix, ty, offset, bit| {
                let position = st::Position {
                    offset: signal.position.offset + offset,
                    bit: bit.or(signal.position.bit),
                    ..signal.position
                };
                let (shown, name) = (format!("{}{suffix}", signal.shown), format!("{}{suffix}", signal.name));
                let is_new = !traced.iter().any(|known: &Signal| (known.position, known.ty) == (position, ty));
                let is_value = !matches!(Family::of(self.compiler.types(), ty), Family::Pointer | Family::Interface);
                traced.extend((is_new && is_value && traced.len() < MOST_SIGNALS).then_some(Signal {
                    shown,
                    name,
                    ty,
                    position,
                    ..*signal
                }));
                traced.len() < MOST_SIGNALS
            });
        }
        let mut watched = vec![("Step".to_owned(), ir::Elementary::Dint.id())];
        watched.extend(traced.iter().map(|signal| (self.code.paste(&signal.name, signal.cell), signal.ty)));
        self.pause_at_changes(watched, "");
        self.traced = traced;
    }

    /// Has the driver pause at the first few changes, in each step, of what the table checks.
    pub(super) fn notice_changes(&mut self) {
        const MOST_NOTICED: usize = 12;
        let is_simple = |ty| {
            !matches!(Family::of(self.compiler.types(), ty), Family::Aggregate | Family::Pointer | Family::Interface)
        };
        let checked = self.signals.iter().filter(|signal| !signal.written && is_simple(signal.ty));
        let watched = checked.map(|signal| (self.code.paste(&signal.name, signal.cell), signal.ty)).collect();
        self.code.add(Mark::Trace, &format!("IF Noticed < {MOST_NOTICED} THEN ;"));
        self.pause_at_changes(watched, "Noticed := Noticed + 1;");
        self.code.add(Mark::Trace, "END_IF");
    }

    fn pause_at_changes(&mut self, watched: Vec<(String, ir::TypeId)>, statements: &str) {
        for (index, (value, ty)) in watched.into_iter().enumerate() {
            let last = self.code.variable("Traced", index, ty);
            self.code.add(
                Mark::Trace,
                &format!("IF {value} <> {last} THEN {last} := {value}; Pause := TRUE; {statements} END_IF"),
            );
        }
    }
}
