//! Builds the graph by running steps on the engine.

mod moves;

use crate::graph::{Edge, Graph, ROOT};
use crate::key::{Key, Keys};
use crate::needs::{Circles, Needs};
use crate::stage::{Action, Effect, Failure, Length, Stage, State};
use crate::tour::greedy::Greedy;
use crate::values::{self, Choices};
use chart::{TransitionId, VertexId};
use chartcode::Lowered;
use fastrand::Rng;
use generate::{Deadline, FaultSite, Options};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;
use subject::{Step, Subject};

/// Each limit is the first number, and the second for each transition. Nodes are expanded in order up to this one.
const NODES_IN_ORDER: [usize; 2] = [2_000, 2];
const RUNS_IN_ORDER: [usize; 2] = [50_000, 100];
/// Beyond it, only those that a search for a transition asks for.
const MOST_NODES: [usize; 2] = [300_000, 20];
const MOST_RUNS: [usize; 2] = [2_000_000, 400];
/// At how many known nodes a long wait for one transition is tried.
const MOST_LONG_WAITS: usize = 64;

pub struct Node {
    pub key: Key,
    pub state: State,
    /// The edge that first led here. `state` is what these edges give, from the root.
    pub via: Option<usize>,
    pub is_expanded: bool,
}

/// What has been learnt of a transition.
#[derive(Clone, Default)]
pub struct Lore {
    /// The first edge that took it.
    pub first: Option<usize>,
    /// What the solver found, which may work elsewhere too.
    answers: Vec<Action>,
    solving: Patience,
    waiting: Patience,
    /// Other timers fire before its own, so a wait for it must go on past them, or its event come from outside.
    is_outrun: bool,
}

/// For work that is dear: after some tries, it is done ever more rarely.
#[derive(Clone, Copy, Default)]
struct Patience {
    asked: u32,
    spent: u32,
}

impl Patience {
    fn allows(&mut self, free: u32) -> bool {
        self.asked += 1;
        self.spent < free || self.asked.is_power_of_two()
    }
}

pub struct Explorer<'a> {
    pub subject: &'a Subject,
    pub stage: Stage<'a>,
    pub graph: Graph,
    pub nodes: Vec<Node>,
    pub keys: Keys,
    pub circles: Circles,
    /// For each transition.
    pub lore: Vec<Lore>,
    /// For each place, the first node and action that faulted there.
    pub faults: BTreeMap<source::Span, (FaultSite, usize, Action)>,
    /// How many nodes have been expanded.
    pub expanded: usize,
    needs: Needs<'a>,
    /// For each transition, its index among the subject's targets.
    targets: Vec<Option<usize>>,
    known: FxHashMap<Key, usize>,
    choices: FxHashMap<(TransitionId, Option<usize>), Rc<Choices>>,
    options: &'a Options<'a>,
    pub deadline: Deadline<'a>,
    rng: Rng,
}

impl<'a> Explorer<'a> {
    pub fn new(
        subject: &'a Subject,
        mut stage: Stage<'a>,
        (keys, needs): (Keys, Needs<'a>),
        targets: Vec<Option<usize>>,
        options: &'a Options<'a>,
        deadline: Deadline<'a>,
    ) -> Self {
        stage.usual = values::usual(subject, &needs, &stage);
        let (nodes, faults, known, choices) = Default::default();
        let mut explorer = Self {
            graph: Graph::new(targets.len()),
            lore: vec![Lore::default(); targets.len()],
            circles: needs.circles(),
            rng: Rng::with_seed(options.seed),
            expanded: 0,
            subject,
            stage,
            nodes,
            keys,
            faults,
            needs,
            targets,
            known,
            choices,
            options,
            deadline,
        };
        explorer.here();
        explorer.keep_to_assumptions();
        explorer
    }

    fn keep_to_assumptions(&mut self) {
        if let Err(Failure::Rejected) = self.stage.perform(&Action::IDLE) {
            let Some(Action { sets, .. }) = self.solve(ROOT, &Action::IDLE, &[]) else { return };
            let is_held = |input: usize| self.stage.usual.sets.binary_search_by_key(&input, |set| set.0).is_ok();
            let sets: Vec<_> = sets.into_iter().filter(|set| is_held(set.0)).collect();
            sets.into_iter().for_each(|(input, value)| generate::set(&mut self.stage.usual, input, value));
        }
    }

    /// The node that the stage is at.
    pub fn here(&mut self) -> usize {
        let state = self.stage.state();
        *self.known.entry(self.keys.key(&state.words)).or_insert_with_key(|key| {
            self.nodes.push(Node { key: key.clone(), state, via: None, is_expanded: false });
            self.graph.out.push(Vec::new());
            self.nodes.len() - 1
        })
    }

    /// Notes what an action has just done on the stage, and gives the node that it has led to.
    pub fn note(&mut self, from: usize, action: &Action, effect: &Effect) -> usize {
        let (count, to) = (self.nodes.len(), self.here());
        if to != from || !effect.taken.is_empty() {
            let length = match action.length {
                Length::Wait { until: None, most } => Length::Wait { until: effect.taken.last().copied(), most },
                length => length,
            };
            let edge = self.graph.add(Edge {
                from,
                to,
                taken: effect.taken.clone(),
                action: Action { length, ..action.clone() },
            });
            effect.taken.iter().for_each(|taken| _ = self.lore[taken.index()].first.get_or_insert(edge));
            if to == count {
                self.nodes[to].via = Some(edge);
            }
        }
        to
    }

    /// Runs an action from a node, and notes what came of it.
    fn attempt(&mut self, from: usize, action: &Action) -> Result<(usize, Effect), Failure> {
        self.stage.restore(&self.nodes[from].state);
        let outcome = self.stage.perform(action);
        if let Err(Failure::Fault(fault, cycles)) = &outcome {
            let site = generate::fault_site(self.subject, fault, self.options.is_users);
            let action = Action { length: Length::Cycles(*cycles), ..action.clone() };
            self.faults.entry(site.0).or_insert((site, from, action));
        }
        outcome.map(|effect| (self.note(from, action, &effect), effect))
    }

    fn is_within(&self, nodes: [usize; 2], runs: [usize; 2]) -> bool {
        let limit = |[fixed, each]: [usize; 2]| fixed + each * self.lore.len();
        self.nodes.len() < limit(nodes) && self.stage.runs < limit(runs) as u64 && !self.deadline.has_passed()
    }

    pub fn can_expand(&self) -> bool {
        self.is_within(MOST_NODES, MOST_RUNS)
    }

    pub fn is_complete(&self) -> bool {
        self.expanded == self.nodes.len()
    }

    pub fn active(&self, node: usize) -> Vec<VertexId> {
        self.keys.active(&self.nodes[node].key)
    }

    /// The goals that no edge takes.
    pub fn missing(&self) -> impl Iterator<Item = TransitionId> {
        let is_missing = |&index: &usize| self.targets[index].is_some() && self.lore[index].first.is_none();
        (0..self.lore.len()).filter(is_missing).map(TransitionId::new)
    }

    /// Expands the whole graph if it is small, and else looks for an edge for each transition.
    pub fn discover(&mut self) {
        let mut next = 0;
        loop {
            while next < self.nodes.len() && self.is_within(NODES_IN_ORDER, RUNS_IN_ORDER) {
                if !self.nodes[next].is_expanded {
                    self.expand(next);
                }
                next += 1;
            }
            if !self.is_complete() {
                let mut wanted = vec![false; self.lore.len()];
                self.missing().for_each(|transition| wanted[transition.index()] = true);
                Greedy::new(self, wanted).tour(self);
            }
            if !self.wait_longer() {
                return;
            }
        }
    }

    /// Whether the graph holds all that the chart can ever do. That can be known where only events and cycles move it:
    /// each is then run from every node.
    pub fn exhaust(&mut self) -> bool {
        const MOST_TRIED: usize = 200_000;
        let (subject, Lowered { typed, program, shape, .. }) = (self.subject, self.needs.lowered);
        // Work in each cycle would make it matter how many events come between two cycles.
        let mut codes = shape.chart.transitions.iter().zip(&typed.transitions);
        let works = typed.states.iter().any(|state| !state.during.is_empty())
            || codes.any(|((_, transition), code)| transition.targets.is_empty() && code.is_polled());
        if works || !subject.inputs.is_empty() || !subject.premises.is_empty() || program.uses_clock() {
            return false;
        }
        let calls: Vec<_> = (0..subject.methods.len()).map(Some).chain([None]).collect();
        let mut next = 0;
        while next < self.nodes.len() {
            let fits = self.nodes.len() * calls.len() <= MOST_TRIED && !self.deadline.has_passed();
            if !fits || calls.iter().any(|&call| self.attempt(next, &self.plain(call)).is_err()) {
                return false;
            }
            next += 1;
        }
        true
    }

    /// Tries the timed transitions that have always been outrun. Says whether there were any new ones.
    fn wait_longer(&mut self) -> bool {
        let (lowered, mut outrun) = (self.needs.lowered, FxHashMap::<_, Vec<_>>::default());
        for id in self.missing() {
            let code = &lowered.typed.transitions[id.index()];
            let waits = !code.times.is_empty() || code.events.iter().any(|&event| self.needs.is_delayed[event]);
            if waits && !self.lore[id.index()].is_outrun {
                outrun.entry(lowered.shape.chart.transitions[id].source).or_default().push(id);
            }
        }
        let mut tries = FxHashMap::<VertexId, usize>::default();
        for node in (0..self.nodes.len()).filter(|_| !outrun.is_empty()) {
            let mut is_due = false;
            for (state, own) in self.active(node).into_iter().filter_map(|state| Some((state, outrun.get(&state)?))) {
                own.iter().for_each(|id| self.lore[id.index()].is_outrun = true);
                is_due |= *tries.entry(state).and_modify(|tries| *tries += 1).or_default() < MOST_LONG_WAITS;
            }
            if is_due && self.can_expand() {
                self.expand(node);
            }
        }
        !tries.is_empty()
    }

    /// Adds the steps of a way that was found by other means. Gives them as actions, up to the first that fails.
    pub fn adopt<'s>(&mut self, steps: impl Iterator<Item = &'s Step>) -> Vec<Action> {
        self.stage.restore(&self.nodes[ROOT].state);
        let first = |input| (input, self.stage.input(input));
        let mut inputs =
            Step { sets: self.stage.usual.sets.iter().map(|set| first(set.0)).collect(), ..Step::default() };
        let (mut node, mut actions) = (ROOT, Vec::new());
        for step in steps {
            step.sets.iter().for_each(|(input, value)| generate::set(&mut inputs, *input, value.clone()));
            let mut action = self.plain(step.call);
            let is_own = |set: &&(usize, _)| self.applies(set.0, step.call);
            let mut own = action.step(1);
            inputs.sets.iter().filter(is_own).for_each(|(input, value)| generate::set(&mut own, *input, value.clone()));
            (action.sets, action.length) = (own.sets, Length::Cycles(step.cycles));
            let Ok(effect) = self.stage.perform(&action) else { break };
            node = self.note(node, &action, &effect);
            actions.push(action);
        }
        actions
    }

    /// The actions that first led to a node.
    pub fn way_to(&self, node: usize) -> Vec<Action> {
        let edges = self.nodes[node].via.map(|last| self.graph.way_to(last, |node| self.nodes[node].via));
        edges.into_iter().flatten().map(|edge| self.graph.edges[edge].action.clone()).collect()
    }
}
