//! Taking the transitions that parallel regions have chosen. Of two that would leave the same state, one is dropped.

use super::{Kept, Lowerer};
use crate::build::{self, assign, equal, when};
use crate::program::{self, Block, Expr, FunctionId, Purpose, VariableId};
use chart::code::Binary;
use chart::{RegionId, TransitionId};
use ir::arithmetic::Comparison;
use rustc_hash::FxHashMap;
use source::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};

/// Each is a condition in the code.
const MOST_CONFLICTS: usize = 250_000;

impl Lowerer<'_, '_> {
    /// `None` if nothing is chosen before it is taken.
    pub(super) fn take_chosen(&mut self, agenda: Option<&(VariableId, Expr)>) -> Option<FunctionId> {
        let (shape, mut chosen) = (self.shape, vec![Vec::new(); self.shape.chart.regions.len()]);
        for (id, transition) in shape.chart.transitions.iter() {
            if self.numbers.contains_key(&id) && shape.kind(transition.source).is_state() {
                chosen[shape.region_of(transition.source).index()].push(id);
            }
        }
        let regions: Vec<_> =
            shape.regions.iter().copied().filter(|region| !chosen[region.index()].is_empty()).collect();
        regions.first()?;
        let (function, mut body) =
            (self.typer.add_function("take_chosen", Purpose::Private, None), self.conflicts(&chosen));
        let firings: FxHashMap<_, _> = chosen.iter().flatten().map(|&id| (id, self.firing(id))).collect();
        let phase = |lowerer: &mut Self, region: RegionId, parts: std::ops::Range<usize>| {
            let cases: Vec<_> = chosen[region.index()]
                .iter()
                .map(|id| (lowerer.number(*id), firings[id][parts.clone()].concat()))
                .collect();
            build::switch(lowerer.kept(Kept::Chosen(region)), cases)
        };
        if let Some((agenda, length)) = agenda {
            body.extend(regions.iter().rev().flat_map(|&region| phase(self, region, 0..1)));
            let acting = chosen.iter().flatten().filter(|id| !firings[id][1].is_empty());
            let cases: Vec<_> =
                acting.map(|&id| (self.number(id), vec![when(self.is_chosen(id), firings[&id][1].clone())])).collect();
            if !cases.is_empty() {
                let index = self.typer.add_local(function, "index", program::COUNT);
                let mut pass = build::switch(self.typer.program.element(*agenda, index.clone()), cases);
                pass.push(build::step_by_one(index.clone(), Binary::Add));
                body.push(build::repeat(build::compare(index, Comparison::Less, length.clone()), pass));
            }
            body.push(assign(length.clone(), build::count(0)));
        }
        for &region in &regions {
            body.extend(phase(self, region, if agenda.is_some() { 2..3 } else { 0..3 }));
            body.extend([assign(self.kept(Kept::Chosen(region)), self.transition(None)), build::call(self.go_on, [])]);
        }
        body.push(build::call(self.go_on, []));
        self.define(function, body);
        Some(function)
    }

    fn is_chosen(&mut self, id: TransitionId) -> Expr {
        let region = self.shape.region_of(self.shape.chart.transitions[id].source);
        equal(self.kept(Kept::Chosen(region)), self.transition(Some(id)))
    }

    /// The lesser wins: in UML the one written first, and in SCXML the one whose source ends first in the document.
    fn rank(&self, id: TransitionId) -> (usize, usize, usize) {
        let region = self.shape.extent(self.shape.region_of(self.shape.chart.transitions[id].source));
        if self.in_lockstep { (region.end, usize::MAX - region.start, id.index()) } else { (0, 0, id.index()) }
    }

    /// The regions within a transition's scope that may have chosen in the same step.
    fn rival_regions(&self, id: TransitionId) -> Vec<RegionId> {
        let (shape, transition) = (self.shape, &self.shape.chart.transitions[id]);
        let Some(scope) = shape.scope(transition) else { return Vec::new() };
        let passed = shape
            .outward(shape.region_of(transition.source))
            .take_while(|&region| region != scope && shape.encloses(scope, region));
        let beside = passed.flat_map(|own| shape.siblings(own).iter().filter(move |&&sibling| sibling != own));
        let below = shape.chart.vertices[transition.source].regions.iter().filter(|_| self.in_lockstep);
        let divides = |&&region: &&RegionId| shape.within(region).iter().any(|&inner| shape.is_fixed(inner));
        beside.chain(below.filter(divides)).flat_map(|&region| shape.within(region)).copied().collect()
    }

    fn conflicts(&mut self, chosen: &[Vec<TransitionId>]) -> Block {
        let (typed, mut winners, mut pairs) = (self.typed, BTreeMap::<_, BTreeSet<_>>::new(), 0);
        for &id in chosen.iter().flatten() {
            if pairs > MOST_CONFLICTS {
                let message = format!("more than {MOST_CONFLICTS} pairs of transitions in parallel regions conflict");
                let error = Diagnostic::error(self.shape.chart.transitions[id].span, message);
                self.typer.errors.push(error.hint("leave the parallel state by one transition of its own"));
                return Block::new();
            }
            let own = &typed.transitions[id.index()];
            for &other in self.rival_regions(id).into_iter().flat_map(|region| &chosen[region.index()]) {
                let theirs = &typed.transitions[other.index()];
                let share_trigger = (own.is_polled() && theirs.is_polled())
                    || own.events.iter().any(|event| theirs.events.binary_search(event).is_ok());
                // SCXML's transitions with no target leave nothing, and so conflict with nothing.
                if share_trigger && !(self.in_lockstep && self.shape.chart.transitions[other].targets.is_empty()) {
                    let (own, theirs) = (self.rank(id), self.rank(other));
                    pairs += usize::from(winners.entry(own.max(theirs)).or_default().insert(own.min(theirs)));
                }
            }
        }
        let mut block = Block::new();
        for ((.., loser), winners) in winners {
            let loser = TransitionId::new(loser);
            let winners: Vec<_> =
                winners.into_iter().map(|(.., winner)| self.is_chosen(TransitionId::new(winner))).collect();
            let region = self.shape.region_of(self.shape.chart.transitions[loser].source);
            let dropped = vec![assign(self.kept(Kept::Chosen(region)), self.transition(None))];
            block.extend(build::provided(
                build::all([self.is_chosen(loser)].into_iter().chain(build::any(winners))),
                dropped,
            ));
        }
        block
    }
}
