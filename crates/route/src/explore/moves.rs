//! The steps that are tried from a node: cheap guesses first, then the solver, then waits.

use super::Explorer;
use crate::graph::ROOT;
use crate::needs::Reads;
use crate::stage::{Action, Failure, Length};
use crate::values::{self, Choices, MOST_COMBINATIONS};
use chart::{TransitionId, VertexId};
use chartcode::program::ExprKind;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::rc::Rc;
use subject::{InputKind, Value};

const CONFLICTS: u64 = 4_000;
/// How often the solver is asked about a transition before it is asked ever more rarely.
const FREE_SOLVINGS: u32 = 8;
/// The same for waits that were given up.
const FREE_WAITS: u32 = 2;
const MOST_ANSWERS: usize = 4;
/// With how many settings of the inputs a wait is tried from one node.
const MOST_WAITS: usize = 16;

/// The work at one node.
struct Visit {
    node: usize,
    active: Vec<VertexId>,
    /// What has been taken from it.
    taken: FxHashSet<TransitionId>,
    /// Cycles with no event that leave the states as they are.
    quiet: Vec<Action>,
    /// One of them changes a variable that matters, as a `do` action does that counts.
    is_counting: bool,
    /// The chart has sent itself an event with a delay.
    awaits_event: bool,
}

impl Explorer<'_> {
    pub fn expand(&mut self, node: usize) {
        self.expanded += usize::from(!std::mem::replace(&mut self.nodes[node].is_expanded, true));
        let (lowered, mut active) = (self.needs.lowered, self.active(node));
        let (mut reads, mut unprompted) = (Reads::default(), Vec::new());
        let mut started = node;
        if node == ROOT {
            // It is in no state yet, and enters the first ones in whatever step comes first.
            let start = self.needs.at_start();
            let entered = start.onward.iter().flat_map(|&id| &lowered.shape.chart.transitions[id].targets);
            active.extend(entered.flat_map(|&vertex| lowered.shape.chart.lineage(vertex)));
            started = self.attempt(ROOT, &Action::IDLE).map_or(ROOT, |(to, _)| to);
            active.extend(self.active(started));
            active.retain(|&vertex| lowered.shape.kind(vertex).is_state());
            active.sort_by_key(|state| state.index());
            active.dedup();
            (reads, unprompted) = (start.reads, start.onward);
        }
        let awaits_event = self.keys.awaits_event(&self.nodes[started].key);
        let mut prompted = BTreeMap::<usize, Vec<TransitionId>>::new();
        for &state in &active {
            self.needs.note_action(&lowered.typed.states[state.index()].during, &mut reads);
            for &id in lowered.shape.outgoing(state) {
                let code = &lowered.typed.transitions[id.index()];
                unprompted.extend((code.is_polled() && !unprompted.contains(&id)).then_some(id));
                // An event that is on its way is waited for.
                let is_sent = |event: &&usize| {
                    !(awaits_event && self.needs.is_delayed[**event]) || self.lore[id.index()].is_outrun
                };
                let methods = code.events.iter().filter(is_sent).filter_map(|&event| self.needs.methods[event]);
                methods.for_each(|method| prompted.entry(method).or_default().push(id));
            }
        }
        let mut visit =
            Visit { node, active, taken: FxHashSet::default(), quiet: Vec::new(), is_counting: false, awaits_event };
        let of_states = values::choices(self.subject, &self.needs, None, &reads);
        let around = self.guess(&mut visit, None, &unprompted, of_states);
        for (&method, transitions) in &prompted {
            self.guess(&mut visit, Some(method), transitions, around.clone());
        }
        self.wait(&mut visit, &unprompted);
        unprompted.iter().for_each(|&id| self.insist(&mut visit, None, id));
        for (&method, transitions) in &prompted {
            transitions.iter().for_each(|&id| self.insist(&mut visit, Some(method), id));
        }
    }

    fn try_out(&mut self, visit: &mut Visit, action: Action) -> Result<(), Failure> {
        let (to, effect) = self.attempt(visit.node, &action)?;
        let stays = |id: &TransitionId| self.needs.lowered.shape.chart.transitions[*id].targets.is_empty();
        if action.call.is_none() && action.length == Length::Cycles(1) && effect.taken.iter().all(stays) {
            visit.is_counting |= to != visit.node && visit.node != ROOT;
            visit.quiet.push(action);
        }
        visit.taken.extend(effect.taken);
        Ok(())
    }

    /// Whether a step with this call can set an input.
    pub fn applies(&self, input: usize, call: Option<usize>) -> bool {
        !matches!(self.subject.inputs[input].kind, InputKind::Argument(method) if call != Some(method))
    }

    /// The call with 0 for each argument.
    pub(super) fn plain(&self, call: Option<usize>) -> Action {
        let (subject, types) = (self.subject, &self.subject.machine.types);
        let arguments =
            call.iter().flat_map(|&method| &subject.methods[method].arguments).flat_map(|own| own.2.clone());
        let zero = |input: usize| match subject.inputs[input].variable.ty {
            ty if types.scalar(ty).is_some() => (input, generate::values::whole(types, ty, 0)),
            _ => (input, Value::Text([].into())),
        };
        Action { sets: arguments.map(zero).collect(), call, ..Action::IDLE }
    }

    fn choices_for(&mut self, id: TransitionId, call: Option<usize>) -> Rc<Choices> {
        let (subject, needs) = (self.subject, &self.needs);
        let new = || Rc::new(values::choices(subject, needs, call, &needs.of[id.index()].reads));
        self.choices.entry((id, call)).or_insert_with(new).clone()
    }

    /// Tries values for what these transitions read, and for what is `around` them. Gives all those choices.
    fn guess(
        &mut self,
        visit: &mut Visit,
        call: Option<usize>,
        transitions: &[TransitionId],
        around: Choices,
    ) -> Choices {
        let own: Vec<_> = transitions.iter().map(|&id| self.choices_for(id, call)).collect();
        let mut all = around;
        own.iter().for_each(|own| values::add(&mut all, own));
        let mut plain = self.plain(call);
        // The usual values come first, and may be the only ones that the assumptions allow.
        let mut choices: Choices = self
            .stage
            .usual
            .sets
            .iter()
            .filter(|set| all.contains_key(&set.0))
            .map(|set| (set.0, vec![set.1.clone()]))
            .collect();
        values::add(&mut choices, &all);
        if values::count(&choices) <= MOST_COMBINATIONS {
            for action in values::combinations(&plain, &choices, &mut self.rng) {
                let _ = self.try_out(visit, action);
            }
            return all;
        }
        // What led here keeps the other guards as they were.
        self.stage.restore(&self.nodes[visit.node].state);
        let mut step = plain.step(1);
        let held = choices.keys().filter(|&&input| visit.node != ROOT && self.applies(input, None));
        held.for_each(|&input| generate::set(&mut step, input, self.stage.input(input)));
        let _ = self.try_out(visit, plain.clone());
        plain.sets = step.sets;
        let _ = self.try_out(visit, plain.clone());
        if let Some(quiet) = visit.quiet.last() {
            let mut step = self.plain(call).step(1);
            quiet.sets.iter().for_each(|(input, value)| generate::set(&mut step, *input, value.clone()));
            plain.sets = step.sets;
        }
        for (&id, own) in transitions.iter().zip(&own) {
            for action in values::combinations(&plain, own, &mut self.rng) {
                if self.needs.of[id.index()].onward.iter().all(|&id| !self.is_untaken(visit, id)) {
                    break;
                }
                let _ = self.try_out(visit, action);
            }
        }
        all
    }

    fn is_untaken(&self, visit: &Visit, id: TransitionId) -> bool {
        self.targets[id.index()].is_some() && !visit.taken.contains(&id)
    }

    /// The cycles within which these transitions' times have all come. `None` if no constant says so.
    fn horizon(&self, transitions: &[TransitionId]) -> Option<u64> {
        let times = transitions.iter().flat_map(|id| &self.needs.lowered.typed.transitions[id.index()].times);
        times.map(|(time, _)| time).try_fold(0, |longest: u64, time| match time.kind {
            ExprKind::Constant { bits, .. } => {
                Some(longest.max((bits * 1_000_000).div_ceil(self.subject.cycle_time) + 1))
            }
            _ => None,
        })
    }

    fn is_timed(&self, id: TransitionId) -> bool {
        !self.needs.lowered.typed.transitions[id.index()].times.is_empty()
    }

    fn wait(&mut self, visit: &mut Visit, unprompted: &[TransitionId]) {
        let awaits_event = visit.awaits_event;
        let has_work = |state: &VertexId| !self.needs.lowered.typed.states[state.index()].during.is_empty();
        let is_counting = visit.is_counting || (visit.node == ROOT && visit.active.iter().any(has_work));
        let mut awaited: Vec<_> = unprompted.iter().copied().filter(|&id| is_counting || self.is_timed(id)).collect();
        awaited.retain(|&id| self.is_untaken(visit, id) && self.lore[id.index()].waiting.allows(FREE_WAITS));
        let most = self.horizon(&awaited).filter(|_| !awaits_event && !is_counting);
        let (mut quiet, mut outcomes) = (std::mem::take(&mut visit.quiet), 0);
        quiet.truncate(MOST_WAITS);
        for action in &quiet {
            if (awaited.is_empty() && (!awaits_event || outcomes > 0)) || self.deadline.has_passed() {
                break;
            }
            let outrun: Vec<_> =
                awaited.iter().copied().filter(|id| self.lore[id.index()].is_outrun).map(Some).collect();
            for until in [None].into_iter().chain(outrun) {
                let wait = Action { length: Length::Wait { until, most }, ..action.clone() };
                if let Err(Failure::TooLong) = self.try_out(visit, wait) {
                    awaited.iter().for_each(|id| self.lore[id.index()].waiting.spent += 1);
                    awaited.retain(|id| self.lore[id.index()].waiting.spent < FREE_WAITS);
                }
            }
            outcomes += 1;
            // Other inputs make no difference to a transition that reads none, unless they hold back its rivals.
            let reads = |id: &TransitionId| self.is_timed(*id) && !self.needs.of[id.index()].reads.is_empty();
            let matters = is_counting || unprompted.iter().any(reads);
            awaited
                .retain(|&id| matters && self.needs.of[id.index()].onward.iter().any(|&id| self.is_untaken(visit, id)));
        }
        visit.quiet = quiet;
    }

    /// Asks the solver for what no guess has taken: the transition, or one that may come after it in the same step.
    fn insist(&mut self, visit: &mut Visit, call: Option<usize>, id: TransitionId) {
        let onward = self.needs.of[id.index()].onward.clone();
        if !onward.iter().any(|&id| self.is_untaken(visit, id)) {
            return;
        }
        for answer in self.lore[id.index()].answers.clone().into_iter().filter(|answer| answer.call == call) {
            let _ = self.try_out(visit, answer);
        }
        // Its rivals may read what it does not.
        let has_say = !self.stage.usual.sets.is_empty() || !self.plain(call).sets.is_empty();
        let mut plain = self.plain(call);
        if call.is_none() && self.is_timed(id) {
            plain.length = Length::Wait { until: Some(id), most: self.horizon(&[id]) };
        }
        for sought in onward {
            let is_hard = self.lore[sought.index()].first.is_none() || !self.lore[id.index()].answers.is_empty();
            if !(has_say
                && is_hard
                && self.is_untaken(visit, sought)
                && self.lore[sought.index()].solving.allows(FREE_SOLVINGS))
            {
                continue;
            }
            self.lore[sought.index()].solving.spent += 1;
            let Some(answer) = self.solve(visit.node, &plain, &[sought]) else { continue };
            // A wait that goes on past other timers is the last resort.
            let length = match answer.length {
                Length::Wait { most, .. } if !self.lore[id.index()].is_outrun => Length::Wait { until: None, most },
                length => length,
            };
            let answer = Action { length, ..answer };
            if self.try_out(visit, answer.clone()).is_ok() && visit.taken.contains(&sought) {
                let answers = &mut self.lore[id.index()].answers;
                answers.insert(0, answer);
                answers.truncate(MOST_ANSWERS);
            }
        }
    }

    /// An action like this one that takes one of these transitions, or with none that keeps to the assumptions.
    pub(super) fn solve(&mut self, node: usize, like: &Action, sought: &[TransitionId]) -> Option<Action> {
        const OPEN_WAIT: u64 = 100_000;
        let cycles = match like.length {
            Length::Cycles(cycles) => cycles,
            Length::Wait { most, .. } => most.unwrap_or(OPEN_WAIT) + 1,
        };
        self.stage.restore(&self.nodes[node].state);
        self.stage.prepare(like);
        let targets: Vec<_> = sought.iter().filter_map(|id| self.targets[id.index()]).collect();
        let limit = solver::Limit { conflicts: CONFLICTS, deadline: self.deadline.at, stop: self.deadline.stop };
        let solved = solver::solve(self.subject, self.stage.memory(), &[like.step(cycles)], &targets, &limit)?.pop()?;
        let mut step = self.plain(solved.call).step(1);
        let own = solved.sets.into_iter().filter(|set| self.applies(set.0, solved.call));
        own.for_each(|(input, value)| generate::set(&mut step, input, value));
        let mut answer = Action { sets: step.sets, call: solved.call, length: like.length };
        self.round(node, &mut answer, sought);
        Some(answer)
    }

    fn round(&mut self, node: usize, action: &mut Action, sought: &[TransitionId]) {
        let works = |this: &mut Self, action: &Action| {
            this.stage.restore(&this.nodes[node].state);
            this.stage.perform(action).is_ok_and(|effect| sought.iter().all(|id| effect.taken.contains(id)))
        };
        if !works(self, action) {
            return;
        }
        for index in 0..action.sets.len() {
            let (input, exact) = action.sets[index].clone();
            let rounder = values::rounder(&self.subject.machine.types, self.subject.inputs[input].variable.ty, &exact);
            let found = rounder.into_iter().find(|value| {
                action.sets[index].1 = value.clone();
                works(self, action)
            });
            action.sets[index].1 = found.unwrap_or(exact);
        }
    }
}
