//! The cells that a statechart gives a meaning of their own: its states, its events and its outgoing calls.

use super::Builder;
use super::call::listed;
use super::code::{Mark, verdict};
use super::data::{Change, pooled};
use super::operand::FormKey;
use super::step::Draft;
use crate::Checked;
use crate::cell::expectation::{Expectation, Test};
use crate::cell::scan;
use crate::plan::{self, Form, SlotKind};
use crate::sheet::Cell;
use ir::TypeId;
use st::chart::{Chart, IS_IN};
use std::sync::Arc;

/// A call's name, and the rest of it from its bracket on.
pub fn split_call(text: &str) -> (&str, &str) {
    let (name, rest) = text.split_at(text.find('(').unwrap_or(text.len()));
    (name.trim(), rest)
}

/// The numbers of the states that a name stands for: one, or each of a path such as `Active.Init`.
fn states_named(chart: &Chart, name: &str, cell: Cell<'_>) -> Checked<Vec<usize>> {
    let one = |name: &str| {
        chart.states.find(if name == "[*]" { "Final" } else { name }).first().copied().filter(|&state| state != 0)
    };
    let path = || {
        name.split(['.', ':'])
            .filter(|part| !part.is_empty() && !part.eq_ignore_ascii_case(&chart.state_type))
            .map(one)
            .collect()
    };
    let found = one(name).map(|state| vec![state]).or_else(path).filter(|states| !states.is_empty());
    found.ok_or_else(|| {
        let suffix = format!(".{}", name.to_lowercase());
        let meant: Vec<_> = chart
            .states
            .names()
            .filter(|own| own.to_lowercase().ends_with(&suffix) || own.eq_ignore_ascii_case(name))
            .collect();
        match meant[..] {
            [first, second, ..] => {
                cell.error(format!("several states are called `{name}`"), format!("write `{first}` or `{second}`"))
            }
            _ => cell
                .error(
                    format!("`{}` has no state `{name}`", chart.block.name),
                    "name a state, or several with spaces between",
                )
                .suggest(name, chart.states.names().skip(1)),
        }
    })
}

/// A name with spaces in it counts as one.
fn is_one_state(chart: &Chart, text: &str) -> Option<usize> {
    chart
        .states
        .find(&text.split_whitespace().collect::<Vec<_>>().join("_"))
        .first()
        .copied()
        .filter(|&state| state != 0)
}

/// How a `State` cell is read. A state may be called `End`.
pub fn state_expectation<'t>(chart: &Chart, text: &'t str) -> Expectation<'t> {
    if is_one_state(chart, text).is_some() {
        Expectation::Always(Test::value(text))
    } else {
        Expectation::with(text, Test::value)
    }
}

impl Builder<'_> {
    /// Notes where the chart keeps its active states.
    pub(super) fn find_regions(&mut self) -> Checked<()> {
        let (Some(chart), cell) = (self.chart.clone(), self.table.declaration.name.span) else { return Ok(()) };
        let (mut regions, mut ty) = (Vec::new(), ir::Elementary::Int.id());
        for (name, _) in &chart.regions {
            let probe = self.compiler.probe(&st::ast::Expr::name(&st::Ident::new(name.clone(), cell)))?;
            ty = probe.ty;
            regions.extend(probe.position);
        }
        self.states = Some(plan::States { chart, ty, regions });
        Ok(())
    }

    /// Gives the slot, and the signals that a failure shows.
    pub(super) fn state_column(&mut self, chart: &Chart, cell: Cell<'_>) -> (usize, Vec<usize>) {
        const MOST_SHOWN: usize = 6;
        let signals = chart.regions.iter().take(MOST_SHOWN).flat_map(|(name, _)| self.mentioned(name, cell)).collect();
        (self.slot(SlotKind::State, cell.text, Some(cell.column()), true), signals)
    }

    pub(super) fn state_cell(
        &mut self,
        slot: usize,
        signals: &[usize],
        cell: Cell<'_>,
        draft: &mut Draft,
    ) -> Checked<()> {
        let plan::States { chart, ty, .. } = self.states.as_ref().expect("only a chart has this column");
        let (chart, ty) = (chart.clone(), *ty);
        self.schedule(state_expectation(&chart, cell.text), cell, draft, |builder, test, _| {
            builder.state_test(&chart, ty, (slot, signals), test.text, cell)
        })
    }

    /// The slot's A lists the states.
    fn state_test(
        &mut self,
        chart: &Arc<Chart>,
        ty: TypeId,
        (slot, signals): (usize, &[usize]),
        text: &str,
        cell: Cell<'_>,
    ) -> Checked<Change> {
        let negated = ["<>", "!=", "≠"].iter().find_map(|sign| text.strip_prefix(sign)).map(str::trim);
        let names = negated.unwrap_or(text);
        let states = match is_one_state(chart, names) {
            Some(state) => vec![state],
            None => names
                .split([' ', ',', '\t', '\n'])
                .filter(|name| !name.is_empty())
                .map(|name| states_named(chart, name, cell))
                .collect::<Checked<Vec<_>>>()?
                .concat(),
        };
        if states.is_empty() || (negated.is_some() && states.len() > 1) {
            return Err(cell.error(
                format!("`{text}` is no check of a state"),
                "list the active states, or write `<>` and one that is not",
            ));
        }
        let size = self.compiler.types().size(ty) as usize;
        let constants: Vec<_> =
            states.iter().map(|state| self.data.constant(ty, &(*state as u64).to_le_bytes()[..size])).collect();
        let form = self.form(slot, FormKey::Text(format!("{} {}", states.len(), negated.is_some())), |builder| {
            let (method, sign) = (
                builder.code.paste(&format!("Testee.{IS_IN}"), cell.span),
                if negated.is_some() { "NOT " } else { "" },
            );
            let test = |place| {
                verdict(&format!(
                    "Holds AND {sign}{method}({})",
                    pooled(ty, &listed(&format!("Slots[{slot}].A"), place))
                ))
            };
            let code: String = (0..states.len()).map(test).collect();
            Ok(builder.code.form(slot, Form { signals: signals.to_vec(), ..Form::default() }, &[(Mark::Checks, &code)]))
        })?;
        Ok(Change { slot: slot as i32, form, a: self.data.list(&constants), ..Change::default() })
    }

    /// A `Call` cell with the methods of its operations and events in place of their names. What the table itself
    /// declares stays.
    pub(super) fn with_methods(&self, cell: Cell<'_>) -> Checked<String> {
        let is_own = |name: &str| self.table.declares(name.split(['.', '[']).next().unwrap_or(name));
        let call = |text: &str| {
            let (name, rest) = split_call(text);
            let name = crate::heading::without_testee(name);
            if let Some(call) = self.operation_call(text, cell)?.filter(|_| !is_own(name)) {
                return Ok(call);
            }
            let Some(chart) = &self.chart else { return Ok(text.to_owned()) };
            match chart.event(name).or_else(|| chart.event(&name.replace(' ', "_"))) {
                _ if name.contains(":=") || is_own(name) => Ok(text.to_owned()),
                Some(method) => Ok(format!(
                    "Testee.{}{}",
                    method.name,
                    if rest.is_empty() { "()".to_owned() } else { with_plain_strings(rest) }
                )),
                None if let Some(error) = self.unknown_operation(name, cell) => Err(error),
                None => {
                    let hint = if chart.events.all.is_empty() {
                        "it has no events: set its inputs instead".to_owned()
                    } else {
                        listing("its events are", chart.events.names())
                    };
                    Err(cell
                        .error(format!("`{}` has no event `{name}`", chart.block.name), hint)
                        .suggest(name, chart.events.names()))
                }
            }
        };
        let calls = scan::split_all(cell.text, ';').into_iter().filter(|text| !text.is_empty()).map(call);
        Ok(calls.collect::<Checked<Vec<_>>>()?.join("; "))
    }
}

pub fn listing<'n>(opening: &str, names: impl Iterator<Item = &'n str>) -> String {
    const MOST_LISTED: usize = 12;
    let mut names: Vec<_> = names.take(MOST_LISTED + 1).collect();
    names.dedup();
    names.iter_mut().skip(MOST_LISTED).for_each(|name| *name = "…");
    format!("{opening} {}", names.join(", "))
}

/// A chart's strings stand in double quotes, which in Structured Text mean a WSTRING.
pub fn with_plain_strings(arguments: &str) -> String {
    if arguments.contains('\'') {
        return arguments.to_owned();
    }
    let piece = |(index, piece): (usize, &str)| {
        if index % 2 == 1 { ir::literal::quote(piece, false) } else { piece.to_owned() }
    };
    if arguments.matches('"').count().is_multiple_of(2) {
        arguments.split('"').enumerate().map(piece).collect()
    } else {
        arguments.to_owned()
    }
}
