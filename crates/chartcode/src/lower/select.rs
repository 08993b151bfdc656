//! Finding the transitions to take, for an event or with none.
//!
//! One outside all parallel states is taken at once. The others are all chosen first, so that no region's guards see what
//! another region does in the same step.

use super::{Job, Kept, Lowerer, enter};
use crate::build::{self, answer, assign, boolean, when};
use crate::program::{self, BOOL, Block, Expr, FunctionId, Purpose, Role, StmtKind, Type};
use chart::code::Binary;
use chart::{Kind, RegionId, Rules, TransitionId, VertexId};
use ir::arithmetic::Comparison;
use rustc_hash::FxHashMap;

/// One of the two searches.
pub struct Search {
    for_event: bool,
    /// The function that offers the event to a state and then to those that hold it, for SCXML's parallel states.
    offers: FxHashMap<VertexId, Option<FunctionId>>,
    /// In lockstep: the transitions in the order in which they were chosen, and their number.
    agenda: Option<(program::VariableId, Expr)>,
}

impl Lowerer<'_, '_> {
    /// The functions that take one step, for an event and with none. Each says whether it took any transition.
    pub(super) fn steppers(&mut self) -> [Option<FunctionId>; 2] {
        let agenda = self.in_lockstep.then(|| {
            let ty = self.transition_type();
            let agenda = self.typer.add_variable(
                "agenda",
                ty,
                Role::Scratch,
                "The transitions in the order in which they were chosen",
            );
            self.typer.program.variables[agenda].length = Some(self.shape.regions.len() as u32);
            (agenda, self.typer.keep("agenda_length", program::COUNT, Role::Scratch, ""))
        });
        let finders = [true, false].map(|for_event| {
            self.finder(&mut Search { for_event, offers: FxHashMap::default(), agenda: agenda.clone() })
        });
        let take = self.take_chosen(agenda.as_ref());
        let mut stepper = |finder: Option<FunctionId>, for_event: bool| {
            if take.is_none() && !self.may_loop() {
                return finder;
            }
            let (step, event) = self.search_function(if for_event { "react" } else { "poll" }, for_event, Some(BOOL));
            let mut body = vec![when(build::not(build::ask(finder?, event)), vec![answer(boolean(false))])];
            body.extend([build::call(take.unwrap_or(self.go_on), []), answer(boolean(true))]);
            self.define(step, body);
            Some(step)
        };
        [stepper(finders[0], true), stepper(finders[1], false)]
    }

    /// With its parameter for the event, if it has one.
    fn search_function(&mut self, name: &str, for_event: bool, returns: Option<Type>) -> (FunctionId, Vec<Expr>) {
        let (function, ty) =
            (self.typer.add_function(name, Purpose::Private, returns), Type::Enum(self.typer.event_type));
        (function, Vec::from_iter(for_event.then(|| self.typer.add_parameter(function, "event", ty))))
    }

    fn finder(&mut self, search: &mut Search) -> Option<FunctionId> {
        let top = &self.shape.chart.top;
        let tops: Vec<_> = top.iter().filter_map(|&region| self.region_search(region, search)).collect();
        if tops.is_empty() || (top.len() == 1 && !self.in_lockstep) {
            return tops.first().copied();
        }
        let (function, event) = self.search_function(
            if search.for_event { "choose_for_event" } else { "choose_unprompted" },
            search.for_event,
            Some(BOOL),
        );
        let body = match &search.agenda {
            Some((_, length)) => vec![
                build::call(tops[0], event),
                answer(build::compare(length.clone(), Comparison::Greater, build::count(0))),
            ],
            None => build::otherwise(self.ask_each(function, &tops, &event), answer(boolean(false))),
        };
        self.define(function, body);
        Some(function)
    }

    /// Asks each region, and returns if any has found a transition.
    fn ask_each(&mut self, within: FunctionId, regions: &[FunctionId], event: &[Expr]) -> Block {
        let found = vec![answer(boolean(true))];
        if regions.len() < 2 {
            return regions.iter().map(|&only| when(build::ask(only, event), found.clone())).collect();
        }
        let any = match self.typer.program.functions[within].locals.first() {
            Some(&known) => self.typer.program.load(known),
            None => self.typer.add_local(within, "any_chosen", BOOL),
        };
        let asked =
            regions.iter().map(|&region| when(build::ask(region, event), vec![assign(any.clone(), boolean(true))]));
        asked.chain([when(any.clone(), found)]).collect()
    }

    /// Whether a transition is among those that a search looks for.
    pub(super) fn is_sought(&self, id: TransitionId, for_event: bool) -> bool {
        let (transition, code) = (&self.shape.chart.transitions[id], &self.typed.transitions[id.index()]);
        let is_carried = self.shape.joined_with(transition).is_some_and(|together| together[0] != id);
        !is_carried && if for_event { !code.events.is_empty() } else { code.is_polled() && !self.is_work(id) }
    }

    /// An internal transition with no event is done in each cycle as a `do` action is, or it would never end.
    pub(super) fn is_work(&self, id: TransitionId) -> bool {
        self.shape.chart.transitions[id].targets.is_empty()
            && self.typed.transitions[id.index()].is_polled()
            && !self.typer.is_script()
    }

    fn has_sought(&self, state: VertexId, for_event: bool) -> bool {
        self.shape.outgoing(state).iter().any(|&id| self.is_sought(id, for_event))
    }

    fn region_search(&mut self, region: RegionId, search: &mut Search) -> Option<FunctionId> {
        let (shape, for_event) = (self.shape, search.for_event);
        let mut parts = Vec::new();
        for state in shape.states(region) {
            let regions = &shape.chart.vertices[state].regions;
            let mut inner: Vec<_> = regions.iter().filter_map(|&inner| self.region_search(inner, search)).collect();
            if self.in_lockstep && regions.is_empty() {
                inner.extend(self.offer(state, search));
            }
            if !inner.is_empty() || (!self.in_lockstep && self.has_sought(state, for_event)) {
                parts.push((state, inner));
            }
        }
        parts.first()?;
        let name = format!("{}_in_{}", if for_event { "react" } else { "poll" }, self.region_name(region));
        let (function, event) = self.search_function(&name, for_event, (!self.in_lockstep).then_some(BOOL));
        let mut cases = Vec::new();
        for (state, inner) in parts {
            let body = if self.in_lockstep {
                inner.into_iter().map(|inner| build::call(inner, event.clone())).collect()
            } else {
                let (inner, own) =
                    (self.ask_each(function, &inner, &event), self.own_transitions(state, &event, search));
                if shape.chart.rules == Rules::OuterFirst { [own, inner] } else { [inner, own] }.concat()
            };
            cases.push((self.typer.state_members[state.index()], body));
        }
        let mut body = build::switch(self.typer.active(region), cases);
        body.extend((!self.in_lockstep).then(|| answer(boolean(false))));
        self.define(function, body);
        Some(function)
    }

    /// In SCXML each active simple state chooses a transition of its own, or else of the nearest state above that has one.
    fn offer(&mut self, state: VertexId, search: &mut Search) -> Option<FunctionId> {
        if let Some(&known) = search.offers.get(&state) {
            return known;
        }
        let mut offer = self.shape.chart.parent(state).and_then(|parent| self.offer(parent, search));
        if self.has_sought(state, search.for_event) {
            let name = format!("{}_{}", if search.for_event { "offer_to" } else { "poll" }, self.shape.name(state));
            let (function, event) = self.search_function(&name, search.for_event, None);
            let has_chosen = build::compare(
                self.kept(Kept::Chosen(self.shape.region_of(state))),
                Comparison::NotEqual,
                self.transition(None),
            );
            let is_shared = !self.shape.chart.vertices[state].regions.is_empty();
            let mut body =
                Vec::from_iter(is_shared.then(|| when(has_chosen, vec![build::statement(StmtKind::Return(None))])));
            body.extend(self.own_transitions(state, &event, search));
            body.extend(offer.map(|above| build::call(above, event)));
            self.define(function, body);
            offer = Some(function);
        }
        *search.offers.entry(state).or_insert(offer)
    }

    fn own_transitions(&mut self, state: VertexId, event: &[Expr], search: &Search) -> Block {
        let (shape, region, mut block) = (self.shape, self.shape.region_of(state), Block::new());
        let mut last_events: &[usize] = &[];
        let is_deferred = self.in_lockstep || shape.outward(region).any(|above| shape.siblings(above).len() > 1);
        for &id in shape.outgoing(state).iter().filter(|&&id| self.is_sought(id, search.for_event)).collect::<Vec<_>>()
        {
            let code = &self.typed.transitions[id.index()];
            let mut then = match is_deferred {
                true => vec![assign(self.kept(Kept::Chosen(region)), self.transition(Some(id)))],
                false if code.is_polled() && !code.events.is_empty() => vec![self.call(Job::Take(id))],
                false => self.firing(id).concat(),
            };
            if let Some((agenda, length)) = &search.agenda {
                then.push(assign(self.typer.program.element(*agenda, length.clone()), self.transition(Some(id))));
                then.push(build::step_by_one(length.clone(), Binary::Add));
            }
            then.push(build::statement(StmtKind::Return((!self.in_lockstep).then(|| boolean(true)))));
            let then = self.guarded(id, then);
            let together = shape.joined_with(&shape.chart.transitions[id]).unwrap_or_default();
            let sources = together.iter().map(|&id| shape.chart.transitions[id].source);
            let ready: Vec<_> = sources
                .flat_map(|source| {
                    [(source != state).then(|| self.typer.is_active(source)), self.is_complete(source, true)]
                })
                .flatten()
                .collect();
            let then = build::provided(build::all(ready), then);
            let shares_test = !event.is_empty() && std::mem::replace(&mut last_events, &code.events) == code.events;
            let takes_all = code.events.len() == self.typer.events.len() && code.events.len() > 1;
            if let Some(StmtKind::If(arms, _)) =
                block.last_mut().filter(|_| shares_test && !takes_all).map(|last| &mut last.kind)
            {
                arms[0].1.extend(then);
                continue;
            }
            block.extend(match event {
                [_] if takes_all => then,
                [event] => build::provided(
                    build::any(code.events.iter().map(|&own| build::equal(event.clone(), self.typer.event(own)))),
                    then,
                ),
                _ if !together.is_empty() => then,
                _ => build::provided(self.is_due(id), then),
            });
        }
        block
    }

    /// The condition for a transition with no event, other than its guard.
    pub(super) fn is_due(&mut self, id: TransitionId) -> Option<Expr> {
        let (code, source) = (&self.typed.transitions[id.index()], self.shape.chart.transitions[id].source);
        if code.completes {
            return self.is_complete(source, code.guard.is_some()).filter(|_| !self.is_work(id));
        }
        let mut conditions = code.changes.clone();
        for (time, span) in &code.times {
            let since = self.kept(Kept::Since(self.shape.region_of(source)));
            conditions.push(Expr { span: *span, ..build::ask(self.function(Job::HasLasted), [since, time.clone()]) });
        }
        build::any(conditions)
    }

    /// A composite state with no final state in it is never complete, unless that is `excused`.
    fn is_complete(&mut self, state: VertexId, excused: bool) -> Option<Expr> {
        let (shape, regions) = (self.shape, &self.shape.chart.vertices[state].regions);
        let mut inner = regions.iter().flat_map(|&region| shape.states(region)).peekable();
        let waits = !self.typer.is_script()
            && inner.peek().is_some()
            && (!excused || inner.any(|inner| shape.kind(inner) == Kind::Final));
        let ended = waits.then(|| self.has_ended(state).unwrap_or(boolean(false)));
        build::all(self.waits_for_work(state).then(|| self.kept(Kept::Worked(state))).into_iter().chain(ended))
    }

    /// Where a chart runs to completion, a state would otherwise be left before its `do` action has run.
    pub(super) fn waits_for_work(&self, state: VertexId) -> bool {
        let is_completion = |&id: &TransitionId| self.typed.transitions[id.index()].completes && !self.is_work(id);
        !self.is_cyclic
            && !self.typed.states[state.index()].during.is_empty()
            && self.shape.outgoing(state).iter().any(is_completion)
    }

    pub(super) fn time_test(&mut self, function: FunctionId) -> Block {
        let [since, time] = ["since", "duration"].map(|name| self.typer.add_parameter(function, name, program::TIME));
        vec![answer(build::compare(
            build::binary(Binary::Subtract, enter::clock(), since),
            Comparison::GreaterOrEqual,
            time,
        ))]
    }
}
