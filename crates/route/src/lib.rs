//! Plans routes that take every transition of a statechart. It gives stimuli, and no files. See `docs/routes.md`.

mod explore;
mod follow;
mod graph;
mod key;
mod needs;
mod stage;
mod tidy;
mod tour;
mod values;

use chart::TransitionId;
use chartcode::Lowered;
use engine::Engine;
use explore::Explorer;
use follow::Follower;
use generate::{Case, Deadline, Diary, Generated, Move, Options, Outcome, Proof, Refusal, Script};
use rustc_hash::FxHashMap;
use stage::{Action, Stage};
use std::time::Instant;
use subject::{CallForm, Goal, InputKind, Kind, Step, Subject, Target};

/// The most steps of one way that the search has found, and of all short routes together.
pub const MOST_STEPS: usize = 500_000;
/// The share of the budget after which the graph is no longer explored for transitions.
const EXPLORING_SHARE: f64 = 0.6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// As few routes as the chart permits, and then as few steps.
    Tour,
    /// A shortest route for each transition.
    Short,
}

/// A step of a route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leg {
    pub step: Step,
    /// How often it is run.
    pub passes: u64,
    /// In the order in which each is first taken.
    pub taken: Vec<TransitionId>,
}

pub type Route = Vec<Leg>;

pub struct Planned {
    pub routes: Vec<Route>,
    /// Its cases are the routes, and then those that end in a fault.
    pub generated: Generated,
}

pub enum Refused {
    Subject(Refusal),
    /// The short routes have more than `MOST_STEPS`.
    TooManySteps,
}

/// The subject with only what a route does to it. A chart never writes its inputs, so they need not be held.
fn simplified(subject: &Subject) -> Subject {
    let mut subject = subject.clone();
    subject.methods.iter_mut().for_each(|method| method.in_tables &= method.form == CallForm::Event);
    let held = subject.inputs.iter_mut().filter(|input| matches!(input.kind, InputKind::Held { .. }));
    held.for_each(|input| input.kind = InputKind::Referent);
    subject
}

/// `transitions` has the transition of each of the subject's goals, which has no others. The result depends on the seed
/// alone, unless the budget runs out.
pub fn plan(
    subject: &Subject,
    lowered: &Lowered,
    transitions: &[TransitionId],
    aim: Aim,
    options: &Options<'_>,
) -> Result<Planned, Refused> {
    let (started, subject) = (Instant::now(), &simplified(subject));
    let mut targets = vec![None; lowered.shape.chart.transitions.len()];
    transitions.iter().zip(&subject.goals).for_each(|(id, goal)| targets[id.index()] = Some(goal.targets[0]));
    let flag = |goal: &Goal| match subject.targets[goal.targets[0]] {
        Target::Flag(offset) => offset,
        Target::Fault(_) => unreachable!("a transition is a flag"),
    };
    let (machine, diary) = Diary::add(subject, subject.goals.iter().map(flag).collect()).map_err(Refused::Subject)?;
    let engine = Engine::new(machine.into(), subject.cycle, engine::Options::default());
    let stage = Stage::new(subject, &engine, &diary, transitions.to_vec());
    let stage = stage.map_err(|fault| Refused::Subject(Refusal::Start(fault)))?;
    let decides = key::deciding(&lowered.program);
    let facts = (key::Keys::of(subject, lowered, &decides), needs::Needs::new(subject, lowered, &decides));
    let deadline = Deadline { at: started + options.budget.mul_f64(EXPLORING_SHARE), stop: options.stop };
    let mut explorer = Explorer::new(subject, stage, facts, targets, options, deadline);
    explorer.discover();
    let is_exhausted = explorer.missing().next().is_some() && explorer.is_complete() && explorer.exhaust();

    let searched = search_rest(
        &explorer,
        lowered,
        transitions,
        is_exhausted,
        &Options { budget: options.budget.saturating_sub(started.elapsed()), ..*options },
    )
    .map_err(Refused::Subject)?;
    let adopted: Vec<Vec<Action>> = searched.cases.iter().map(|case| adopt(&mut explorer, case)).collect();
    let way = |(&id, (_, outcome)): (&TransitionId, &(Goal, Outcome))| match outcome {
        &Outcome::Covered(Some(case)) => Some((id, &adopted[case][..])),
        _ => None,
    };
    let ways: FxHashMap<_, _> = transitions.iter().zip(&searched.goals).filter_map(way).collect();
    explorer.deadline.at = started + options.budget;
    if adopted.iter().any(|actions| !actions.is_empty()) {
        explorer.discover();
    }
    explorer.graph.find_start();

    let (routes, owners) = routes(&mut explorer, aim, &ways).ok_or(Refused::TooManySteps)?;
    let generated = account(&mut explorer, searched, &routes, transitions.iter().map(|id| owners.get(id).copied()));
    Ok(Planned { routes, generated })
}

/// Settles the transitions that no edge takes: by the arrows alone, by a graph that holds all, or else by the search and the proofs of `gen`.
fn search_rest(
    explorer: &Explorer<'_>,
    lowered: &Lowered,
    transitions: &[TransitionId],
    is_exhausted: bool,
    options: &Options<'_>,
) -> Result<Generated, Refusal> {
    let (subject, shape, connected) = (explorer.subject, &lowered.shape, lowered.connected());
    let source = |goal: usize| shape.chart.transitions[transitions[goal]].source;
    let is_apart = |&goal: &usize| {
        shape.kind(source(goal)).is_state() && shape.is_drawn(source(goal)) && !connected[source(goal).index()]
    };
    let is_taken = |goal: usize| explorer.lore[transitions[goal].index()].first.is_some();
    let is_dead = |goal: &usize| is_apart(goal) || (is_exhausted && !is_taken(*goal));
    let is_settled = |goal: &usize| is_taken(*goal) || is_dead(goal);
    let covered: Vec<usize> = (0..transitions.len()).filter(is_settled).collect();
    (options.progress)(covered.len());
    // With no step known to run, the assumptions may contradict one another.
    let mut searched = if covered.len() < transitions.len() || explorer.graph.edges.is_empty() {
        generate::generate(subject, &Options { covered: &covered, ..*options })?
    } else {
        let goals = subject.goals.iter().map(|goal| (goal.clone(), Outcome::Covered(None))).collect();
        Generated { goals, cases: Vec::new() }
    };
    for goal in (0..transitions.len()).filter(is_dead) {
        let reason = match is_apart(&goal) {
            true => format!("no transition leads to {} from the initial state", shape.name(source(goal))),
            false => format!(
                "no event takes it in any of the {} situations that the chart can come to",
                explorer.nodes.len()
            ),
        };
        searched.goals[goal].1 = Outcome::Unreachable(Proof { reason, rests_on_premises: false });
    }
    Ok(searched)
}

fn adopt(explorer: &mut Explorer<'_>, case: &Case) -> Vec<Action> {
    let steps = case.script.iter().flat_map(|each| (0..each.passes).flat_map(|_| &each.steps));
    if case.fails || steps.clone().nth(MOST_STEPS).is_some() { Vec::new() } else { explorer.adopt(steps) }
}

/// With the route that stands for each transition.
fn routes(
    explorer: &mut Explorer<'_>,
    aim: Aim,
    ways: &FxHashMap<TransitionId, &[Action]>,
) -> Option<(Vec<Route>, FxHashMap<TransitionId, usize>)> {
    let (mut runs, mut owners) = (Vec::new(), FxHashMap::default());
    if aim == Aim::Tour {
        let tour = tour::fewest_steps(explorer);
        runs = Follower::new(explorer, ways).tour(&tour);
    } else {
        let (shortest, mut known) = (tour::shortest(&explorer.graph, MOST_STEPS)?, FxHashMap::default());
        let mut follower = Follower::new(explorer, ways);
        for (transition, way) in shortest {
            let route = follower.way(transition, &way);
            if !route.is_empty() {
                // Transitions that one step takes together share their route.
                let actions: Vec<_> = route.iter().map(|run| run.action.clone()).collect();
                let index = *known.entry(actions).or_insert(runs.len());
                runs.extend((index == runs.len()).then_some(route));
                owners.insert(transition, index);
            }
        }
    }
    let routes: Vec<Route> = runs.iter().map(|runs| tidy::route(explorer, runs)).collect();
    for (index, route) in routes.iter().enumerate() {
        route.iter().flat_map(|leg| &leg.taken).for_each(|&transition| _ = owners.entry(transition).or_insert(index));
    }
    Some((routes, owners))
}

/// What became of each goal, given the route that takes it and what the search made of the others.
fn account(
    explorer: &mut Explorer<'_>,
    searched: Generated,
    routes: &[Route],
    owners: impl Iterator<Item = Option<usize>>,
) -> Generated {
    let script =
        |route: &Route| route.iter().map(|leg| Move { steps: vec![leg.step.clone()], passes: leg.passes }).collect();
    let mut cases: Vec<_> = routes.iter().map(|route| Case { script: script(route), goal: 0, fails: false }).collect();
    let keep = |case: Case| {
        case.fails.then(|| {
            cases.push(case);
            cases.len() - 1
        })
    };
    let kept: Vec<Option<usize>> = searched.cases.into_iter().map(keep).collect();
    let mut goals = searched.goals;
    for ((_, outcome), owner) in goals.iter_mut().zip(owners.chain(std::iter::repeat(None))) {
        assert!(
            owner.is_none() || !matches!(outcome, Outcome::Unreachable(_)),
            "a route takes what was proved unreachable"
        );
        *outcome = match (owner, &*outcome) {
            (Some(route), _) => Outcome::Covered(Some(route)),
            (None, Outcome::Covered(case)) => match case.and_then(|case| kept[case]) {
                Some(failing) => Outcome::Covered(Some(failing)),
                None => Outcome::Unknown("a way to it was found, but no route takes it".to_owned()),
            },
            _ => continue,
        };
    }
    for ((span, way, unit), node, action) in std::mem::take(&mut explorer.faults).into_values() {
        if !goals.iter().any(|(goal, _)| goal.kind == Kind::Fault && goal.span == span) {
            let script: Script = tidy::way_to_fault(explorer, node, &action).into_iter().map(Move::once).collect();
            let goal = Goal { kind: Kind::Fault, span, way, unit, targets: Vec::new() };
            cases.push(Case { script, goal: goals.len(), fails: true });
            goals.push((goal, Outcome::Covered(Some(cases.len() - 1))));
        }
    }
    Generated { goals, cases }
}
