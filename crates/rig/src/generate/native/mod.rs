//! `gen` for C and C++. The search is another, and the tables are replayed in the same way.

mod transcript;

use super::destination::Destination;
use super::naming::{self, CaseNames};
use super::{Checked, Generation, GoalKind, Kind, Order, Request, Settled, Status};
use crate::coverage::Reached;
use crate::{Progress, Workspace};
use native::Proxy;
use native::search::{self, Case, Generated, Interface, Purpose};
use source::{Diagnostic, Span};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Refuses the flags that rest on a model of the code.
fn check_flags(order: &Order<'_>) -> Checked<()> {
    let Request { unit, assume, fix, prove, against, .. } = &order.request;
    let (ranges, proofs) =
        ("narrow its inputs with `ranges` and `exclude` in arch.toml", "check it in a table, with an `Invariant` row");
    let flags = [
        ("--assume", !assume.is_empty(), ranges),
        ("--fix", !fix.is_empty(), ranges),
        ("--prove", !prove.is_empty(), proofs),
        ("--against", against.is_some(), "generate a table for one, and run it on the other"),
        ("--combine", order.combine.is_some(), "leave it out, to generate for coverage"),
    ];
    flags.into_iter().find(|(_, is_given, _)| *is_given).map_or(Ok(()), |(flag, _, hint)| {
        Err(vec![
            Diagnostic::error(Span::NONE, format!("`{flag}` does not apply to `{unit}`, which is C or C++")).hint(hint),
        ])
    })
}

fn as_subjects(goal: &ir::Goal) -> subject::Goal {
    let (kind, unit) = (Kind::Coverage(goal.kind), goal.unit.clone());
    subject::Goal { kind, span: goal.span, way: goal.way, unit, targets: Vec::new() }
}

/// What kind of fault it is, and where.
fn fault_name(fault: &ir::ForeignFault) -> String {
    let kind = fault
        .message
        .split(": ")
        .take(if fault.message.starts_with("address") { 2 } else { 1 })
        .last()
        .unwrap_or_default();
    fault
        .calls
        .first()
        .map_or(format!("fault: {kind}"), |(function, at)| format!("{function} line {}: {kind}", at.line))
}

impl Workspace<'_> {
    pub(super) fn cover_native(
        &self,
        proxy: &Proxy,
        order: &Order<'_>,
        files: &[Destination; 2],
        progress: &dyn Progress,
    ) -> Checked<Generation> {
        check_flags(order)?;
        let (criteria, one) = (&order.request.criteria, |error| vec![error]);
        let (goals, interface) =
            (proxy.testee.goals(self.sources).map_err(one)?, Interface::of(&proxy.testee.binding, order.request.cycle));
        if interface.operations.is_empty() {
            let message = format!("`{}` has no operation that generation may call", order.request.unit);
            let hint = "mark a helper with TICKRIG_RELAY, or see `stimulation` and `exclude` in arch.toml";
            return Err(vec![Diagnostic::error(proxy.testee.binding.span, message).hint(hint)]);
        }
        let mut reached = if order.extend { self.reached_already(criteria, files)? } else { Reached::default() };
        let wanted: Vec<_> =
            goals.iter().map(|goal| criteria.contains(&goal.kind) && !reached.contains(goal.key())).collect();
        progress.planned(goals.len());
        let told = AtomicUsize::new(0);
        let tell =
            |settled: usize| progress.finished(settled.saturating_sub(told.fetch_max(settled, Ordering::Relaxed)));
        let (&Order { seed, budget, stop, .. }, faults) = (order, order.request.faults);
        let options = search::Options { seed, budget, stop, wanted: &wanted, faults, progress: &tell };
        let Generated { mut cases, is_spoilt, scripts_run } =
            search::generate(&proxy.testee, &interface, &options).map_err(one)?;
        cases.sort_by_key(|case| match &case.purpose {
            Purpose::Goal(goal, _) => (Some(goals[*goal].key()), None),
            Purpose::Fault(fault) => (None, fault.calls.first().map(|(_, at)| (at.file.clone(), at.line))),
        });

        let (mut generation, mut replays, mut reachers) = (Generation::default(), Vec::new(), vec![None; goals.len()]);
        for (file, fails) in files.iter().zip([false, true]) {
            let (mut taken, mut own) = (CaseNames::beside(file.case_names()), Vec::<(String, &Case)>::new());
            for case in &cases {
                match (&case.purpose, fails) {
                    (Purpose::Goal(goal, _), false) => {
                        own.push((taken.of(&as_subjects(&goals[*goal]), "", self.sources), case))
                    }
                    // A fault that the file has a case for needs no second one.
                    (Purpose::Fault(fault), true) => {
                        match file.case_names().find(|known| *known == fault_name(fault)) {
                            Some(known) => generation.goals.push(settled_fault(fault, known)),
                            None => own.push((taken.unique(&fault_name(fault)), case)),
                        }
                    }
                    _ => {}
                }
            }
            let draft = |kept: &[usize]| {
                let cases: Vec<_> = kept.iter().map(|&index| (own[index].0.as_str(), own[index].1)).collect();
                Ok(transcript::transcribe(proxy, &interface, &self.library, &cases, fails))
            };
            let names: Vec<_> = own.iter().map(|(name, _)| name.as_str()).collect();
            let mut replayed = self.replay_drafts(file, &names, &draft, criteria)?;
            for (name, case) in replayed.kept.iter().map(|&index| &own[index]) {
                match &case.purpose {
                    Purpose::Goal(_, goals) => {
                        goals.iter().for_each(|&goal| _ = reachers[goal as usize].get_or_insert(name.clone()))
                    }
                    Purpose::Fault(fault) => generation.goals.push(settled_fault(fault, name)),
                }
            }
            reached.merge(&replayed.reached);
            generation.warnings.append(&mut replayed.warnings);
            replays.push(replayed);
        }
        let was_found = |index: usize| {
            cases.iter().any(|case| matches!(&case.purpose, Purpose::Goal(_, goals) if goals.contains(&(index as u32))))
        };
        for (index, goal) in goals.iter().enumerate().filter(|(_, goal)| criteria.contains(&goal.kind)) {
            let status = match () {
                () if reached.contains(goal.key()) => Status::Covered(reachers[index].take()),
                () if was_found(index) => Status::Unknown(super::NO_TABLE.to_owned()),
                () if is_spoilt[index] => Status::Unknown("each way to it that was found ends in a fault".to_owned()),
                () => Status::Unknown(format!(
                    "not reached by {scripts_run} sequences of calls; nothing is proved of C and C++"
                )),
            };
            let (location, own) = (self.sources.locate(goal.span).unwrap_or_default(), as_subjects(goal));
            generation.goals.push(Settled {
                kind: own.kind,
                location,
                description: naming::describe(&own, self.sources),
                status,
            });
        }
        generation.goals.sort_by_key(|goal| {
            (goal.location.file.clone(), goal.location.line, goal.kind != Kind::Coverage(GoalKind::Statement))
        });
        generation.write(&replays, files).map(|()| generation)
    }
}

fn settled_fault(fault: &ir::ForeignFault, case: &str) -> Settled {
    let location = fault.calls.first().map(|(_, at)| at.clone()).unwrap_or_default();
    Settled {
        kind: Kind::Fault,
        location,
        description: fault.message.clone(),
        status: Status::Covered(Some(case.to_owned())),
    }
}
