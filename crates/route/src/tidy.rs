//! Turns the steps that were run into rows that are good to read: inputs change only where they must.

use crate::explore::Explorer;
use crate::follow::Run;
use crate::graph::ROOT;
use crate::stage::{Action, Failure, State};
use crate::{Leg, Route};
use subject::{Step, Value};

/// So many steps that are alike become one that is repeated.
const FEWEST_REPEATED: usize = 5;
/// Of more changes than this in one step, the rest are kept untried.
const MOST_TRIED: usize = 32;

type Sets = Vec<(usize, Value)>;

/// Whether the step does the same with only these sets.
fn is_alike(explorer: &mut Explorer<'_>, before: &State, run: &Run, sets: &Sets) -> bool {
    explorer.stage.restore(before);
    explorer.stage.go_on(&Action { sets: sets.clone(), ..run.action }).is_ok_and(|effect| effect == run.effect)
        && explorer.keys.key(&explorer.stage.state().words) == explorer.nodes[run.to].key
}

/// The sets that leave the inputs as the step had them when it was run.
fn all_changes(explorer: &Explorer<'_>, action: &Action) -> Sets {
    let mut step = Step { sets: explorer.stage.usual.sets.clone(), ..Step::default() };
    action.sets.iter().for_each(|(input, value)| generate::set(&mut step, *input, value.clone()));
    step.sets.retain(|(input, value)| !explorer.applies(*input, None) || explorer.stage.input(*input) != *value);
    step.sets
}

/// Runs the step with as few changes as it can, and gives those.
fn fewest_changes(explorer: &mut Explorer<'_>, run: &Run, is_first: bool) -> Sets {
    let (before, all) = (explorer.stage.state(), all_changes(explorer, &run.action));
    let is_own = |input: usize| run.action.sets.binary_search_by_key(&input, |set| set.0).is_ok();
    // The first row sets the parameters, which are the usual values that are not the first ones.
    let mut sets: Sets = all.iter().filter(|set| is_first || is_own(set.0)).cloned().collect();
    if sets.len() < all.len() && !is_alike(explorer, &before, run, &sets) {
        sets = all;
    }
    let mut is_there = false;
    for index in (0..sets.len()).rev().take(MOST_TRIED) {
        let input = sets[index].0;
        if explorer.applies(input, None) && (!is_first || is_own(input)) {
            let set = sets.remove(index);
            is_there = is_alike(explorer, &before, run, &sets);
            if !is_there {
                sets.insert(index, set);
            }
        }
    }
    if !is_there {
        is_alike(explorer, &before, run, &sets);
    }
    sets
}

pub fn route(explorer: &mut Explorer<'_>, runs: &[Run]) -> Route {
    explorer.stage.restore(&explorer.nodes[ROOT].state);
    let mut legs: Vec<Leg> = Vec::new();
    for run in runs {
        let sets = fewest_changes(explorer, run, legs.is_empty());
        let (step, taken) = (Step { sets, call: run.action.call, cycles: run.effect.cycles }, run.effect.taken.clone());
        match legs.last_mut() {
            Some(last) if last.taken.is_empty() && step.sets.is_empty() && step.call.is_none() => {
                (last.step.cycles, last.taken) = (last.step.cycles + step.cycles, taken)
            }
            _ => legs.push(Leg { step, passes: 1, taken }),
        }
    }
    let repeated = |alike: &[Leg]| match alike.len() {
        ..FEWEST_REPEATED => alike.to_vec(),
        passes => vec![Leg { passes: passes as u64, ..alike[0].clone() }],
    };
    legs.chunk_by(|a, b| a == b).flat_map(repeated).collect()
}

/// Steps that end in a fault. Nothing is left out of them.
pub fn way_to_fault(explorer: &mut Explorer<'_>, node: usize, last: &Action) -> Vec<Step> {
    explorer.stage.restore(&explorer.nodes[ROOT].state);
    let actions = [explorer.way_to(node), vec![last.clone()]].concat();
    let step = |action: Action| {
        let sets = all_changes(explorer, &action);
        let cycles = match explorer.stage.perform(&action) {
            Ok(effect) => effect.cycles,
            Err(Failure::Fault(_, cycles)) => cycles,
            Err(_) => 1,
        };
        Step { sets, call: action.call, cycles }
    };
    actions.into_iter().map(step).collect()
}
