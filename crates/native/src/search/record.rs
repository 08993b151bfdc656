//! Runs a script as its table will, and notes what the testee gives.

use super::script::{Interface, Script};
use crate::child::history::{self, History, Position};
use crate::child::wire::*;
use crate::value::Value;

/// A repeated step whose passes differ gets at most so many rows with what they gave.
const MOST_ROWS_OF_A_STEP: usize = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observed {
    pub result: Option<Value>,
    pub thrown: Option<String>,
    /// Each stub's index, with its recorded arguments.
    pub calls: Vec<(usize, Vec<Value>)>,
    pub variables: Vec<Value>,
}

/// Some passes of a step.
pub struct Row {
    pub step: usize,
    /// It has the step's first pass, and therefore its sets.
    pub is_first: bool,
    pub passes: u32,
    /// What each of them gave. `None` if they differ, or fault.
    pub observed: Option<Observed>,
}

fn observe(interface: &Interface<'_>, operation: Option<usize>, reply: &[u8]) -> Observed {
    let (binding, mut observed) = (interface.binding, Observed::default());
    let result = operation.and_then(|operation| binding.operations[operation].result.as_ref());
    for Item { tag, number, mut bytes } in items(reply) {
        let index = number as usize;
        match tag {
            ITEM_RETURNED => observed.result = result.map(|ty| ty.read(&mut bytes)),
            ITEM_THREW => observed.thrown = Some(source::decode(bytes)),
            ITEM_VARIABLE => {
                observed.variables.extend(binding.variables.get(index).map(|own| own.field.ty.read(&mut bytes)))
            }
            ITEM_RECORDED => observed.calls.extend(binding.stubs.get(index).map(|stub| {
                (index, stub.parameters.iter().flatten().map(|field| field.ty.read(&mut bytes)).collect())
            })),
            _ => {}
        }
    }
    observed
}

/// The rows end with the pass that faults, if one does.
pub fn record(interface: &Interface<'_>, checked: &History, script: &Script) -> Vec<Row> {
    let (mut rows, mut held, mut clock, mut answers) = (Vec::new(), Vec::new(), 0_u64, Vec::new());
    script.iter().take(1).for_each(|first| interface.put_answers(first, &mut answers));
    let (mut position, created) = checked.perform(Position::default(), &history::Step::creating(answers), clock);
    for (index, step) in script.iter().enumerate() {
        let (mut arguments, mut own, mut has_faulted) = (Vec::new(), Vec::<Row>::new(), created.is_err());
        interface.put_arguments(step, &mut arguments);
        interface.hold(step, &mut held);
        let mut call = history::Step {
            actions: Vec::new(),
            call: Some((step.operation.map_or(NO_OPERATION, |own| own as u32), arguments)),
        };
        (index > 0).then(|| interface.put_answers(step, &mut call.actions));
        interface.put_held(&held, &mut call.actions);
        for pass in 0..step.passes {
            let reply;
            (position, reply) =
                if has_faulted { (position, created.clone()) } else { checked.perform(position, &call, clock) };
            let observed = reply.ok().map(|reply| observe(interface, step.operation, &reply));
            (has_faulted, clock) = (observed.is_none(), clock.wrapping_add(interface.stride(step)));
            call.actions.clear();
            // A row that is repeated sets its answers anew each time.
            let restarts = pass == 1 && step.sets.iter().any(|(_, values)| values.len() > 1);
            match own.last_mut() {
                Some(last) if last.observed == observed && !restarts => last.passes += 1,
                _ => own.push(Row { step: index, is_first: pass == 0, passes: 1, observed }),
            }
            if has_faulted {
                break;
            }
        }
        rows.extend(condensed(own, step.sets.iter().any(|(_, values)| values.len() > 1)));
        if has_faulted {
            break;
        }
    }
    rows
}

/// Passes that count up become one row that checks nothing, and the last of them. What is thrown must still be said.
fn condensed(mut rows: Vec<Row>, keeps_first: bool) -> Vec<Row> {
    if rows.len() <= MOST_ROWS_OF_A_STEP {
        return rows;
    }
    let (last, mut kept) = (rows.pop(), Vec::<Row>::new());
    for row in rows {
        let throws = row.observed.as_ref().is_some_and(|observed| observed.thrown.is_some());
        match kept.last_mut() {
            _ if throws || (row.is_first && keeps_first) => kept.push(row),
            Some(open) if open.observed.is_none() => open.passes += row.passes,
            _ => kept.push(Row { observed: None, ..row }),
        }
    }
    kept.into_iter().chain(last).collect()
}
