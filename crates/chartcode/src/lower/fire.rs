//! Taking a transition: its exits, its actions and its entries, and the pseudostates on its way.

use super::{Fault, Job, Kept, Lowerer, enter};
use crate::build::{self, answer, assign, boolean};
use crate::program::{Block, Expr, Goal, StmtKind};
use chart::{Kind, RegionId, TransitionId, VertexId};

impl Lowerer<'_, '_> {
    /// Its exits, actions and entries.
    pub(super) fn firing(&mut self, id: TransitionId) -> [Block; 3] {
        let (shape, transition) = (self.shape, &self.shape.chart.transitions[id]);
        let (source, targets) = (transition.source, shape.destinations(transition));
        let together = shape.joined_with(transition).unwrap_or(std::slice::from_ref(&id));
        let mut marks: Block = together.iter().filter_map(|&id| self.reach(Goal::Transition(id))).collect();
        let mut actions: Block =
            together.iter().flat_map(|id| self.typed.transitions[id.index()].effect.clone()).collect();
        for &fork in transition.targets.iter().filter(|&&target| shape.kind(target) == Kind::Fork) {
            actions.push(self.call(Job::Pass(fork)));
        }
        if !shape.kind(source).is_state() && shape.is_fixed(shape.region_of(source)) {
            return [marks, actions, self.entries(enter::covered(shape, source), &targets)];
        }
        let Some(scope) = shape.scope(transition) else { return [marks, actions, Block::new()] };
        if scope != shape.region_of(source) {
            marks.extend(self.leaving_region(scope));
        } else if shape.kind(source).is_state() {
            marks.extend(self.leaving(source));
            // Otherwise the next entry overwrites it before anything looks.
            if self.typer.asks_states
                || !targets.iter().all(|&target| shape.kind(target).is_state() && shape.contains(scope, target))
            {
                marks.push(assign(self.typer.active(scope), self.typer.state(None)));
            }
        }
        [marks, actions, self.entries(&[scope], &targets)]
    }

    fn leaving(&mut self, state: VertexId) -> Block {
        let has_work =
            !self.shape.chart.vertices[state].regions.is_empty() || !self.typed.states[state.index()].exit.is_empty();
        Vec::from_iter(has_work.then(|| self.call(Job::Exit(state))))
    }

    fn leaving_region(&mut self, region: RegionId) -> Block {
        vec![self.call(Job::ExitRegion(region))]
    }

    pub(super) fn exit(&mut self, state: VertexId) -> Block {
        let (shape, mut block) = (self.shape, self.remembering(state));
        block.extend(shape.chart.vertices[state].regions.iter().rev().flat_map(|&region| self.leaving_region(region)));
        block.extend(self.typed.states[state.index()].exit.clone());
        block
    }

    pub(super) fn region_exit(&mut self, region: RegionId) -> Block {
        let (shape, active) = (self.shape, self.typer.active(region));
        let cases: Vec<_> =
            shape.states(region).map(|state| (self.typer.state_members[state.index()], self.leaving(state))).collect();
        let mut block = build::switch(active.clone(), cases);
        block.push(assign(active, self.typer.state(None)));
        // A choice in another region has led out of this one, whose own transition is then not taken.
        if let Some(chosen) = self.kept.get(&Kept::Chosen(region)).filter(|_| !self.in_lockstep).cloned() {
            block.push(assign(chosen, self.transition(None)));
        }
        block
    }

    /// Whether its guards are tested before the transitions that lead to it are taken.
    fn is_static(&self, vertex: VertexId) -> bool {
        let is_plain = |id: &TransitionId| {
            let onward = self.shape.destinations(&self.shape.chart.transitions[*id]);
            self.typed.transitions[id.index()].guard.is_none()
                && onward.iter().all(|&target| self.shape.kind(target).is_state())
        };
        matches!(self.shape.kind(vertex), Kind::Junction | Kind::Join | Kind::EntryPoint | Kind::ExitPoint)
            && !matches!(self.shape.outgoing(vertex), [only] if is_plain(only))
    }

    /// Runs `then` if a transition's guard holds, and there is a way on from any junction that it leads to.
    pub(super) fn guarded(&mut self, id: TransitionId, then: Block) -> Block {
        let ways = self.ways(id);
        build::provided(self.typed.transitions[id.index()].guard.clone(), build::provided(ways, then))
    }

    fn ways(&mut self, id: TransitionId) -> Option<Expr> {
        let mut junctions = self.shape.destinations(&self.shape.chart.transitions[id]);
        junctions.retain(|&target| self.is_static(target));
        build::all(junctions.into_iter().map(|junction| build::ask(self.function(Job::FindWay(junction)), [])))
    }

    pub(super) fn way_search(&mut self, junction: VertexId) -> Block {
        let (shape, mut block) = (self.shape, Block::new());
        for &id in shape.outgoing(junction) {
            let found = vec![assign(self.kept(Kept::Way(junction)), self.transition(Some(id))), answer(boolean(true))];
            block.extend(self.guarded(id, found));
        }
        build::otherwise(block, answer(boolean(false)))
    }

    pub(super) fn passage(&mut self, vertex: VertexId) -> Block {
        let outgoing = self.shape.outgoing(vertex);
        match self.shape.kind(vertex) {
            Kind::History { deep } => self.history(vertex, deep),
            Kind::Fork => {
                let effect = |&id: &TransitionId| {
                    self.reach(Goal::Transition(id))
                        .into_iter()
                        .chain(self.typed.transitions[id.index()].effect.clone())
                };
                outgoing.iter().flat_map(effect).collect()
            }
            _ if self.is_static(vertex) => {
                let cases: Vec<_> = outgoing.iter().map(|&id| (self.number(id), self.firing(id).concat())).collect();
                build::switch(self.kept(Kept::Way(vertex)), cases)
            }
            _ => self.branches(vertex),
        }
    }

    /// Takes the first transition from a pseudostate whose guard holds now.
    pub(super) fn branches(&mut self, vertex: VertexId) -> Block {
        let (shape, mut block) = (self.shape, Block::new());
        for &id in shape.outgoing(vertex) {
            let mut body = self.firing(id).concat();
            if self.typed.transitions[id.index()].guard.is_none() && self.ways(id).is_none() {
                return [block, body].concat();
            }
            body.push(build::statement(StmtKind::Return(None)));
            block.extend(self.guarded(id, body));
        }
        block.push(self.fault(Fault::NoWay, shape.chart.vertices[vertex].span));
        block
    }
}
