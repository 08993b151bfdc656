//! Entering states: by name, by default, and by a history.

use super::{Job, Kept, Lowerer};
use crate::build::{self, assign};
use crate::program::{self, Block, Expr, ExprKind, Goal};
use crate::shape::Shape;
use chart::{Kind, RegionId, VertexId};
use source::Diagnostic;

/// For each region, the histories that remember it.
pub fn histories(shape: &Shape) -> Vec<Vec<VertexId>> {
    let mut histories = vec![Vec::new(); shape.chart.regions.len()];
    for (id, vertex) in shape.chart.vertices.iter() {
        let Kind::History { deep } = vertex.kind else { continue };
        for region in covered(shape, id) {
            let remembered = if deep { shape.within(*region) } else { std::slice::from_ref(region) };
            remembered.iter().for_each(|region| histories[region.index()].push(id));
        }
    }
    histories
}

/// The regions that a history or an initial pseudostate enters.
pub fn covered(shape: &Shape, vertex: VertexId) -> &[RegionId] {
    let region = &shape.chart.vertices[vertex].region;
    if shape.is_fixed(*region) { shape.siblings(*region) } else { std::slice::from_ref(region) }
}

pub fn clock() -> Expr {
    build::expr(ExprKind::Clock, program::TIME)
}

impl Lowerer<'_, '_> {
    /// Enters these regions, towards those of the targets that they hold. Pseudostates are passed last, since they may
    /// lead out again.
    pub(super) fn entries(&mut self, regions: &[RegionId], targets: &[VertexId]) -> Block {
        let (mut block, mut passed) = (Block::new(), Vec::new());
        self.descend(regions, targets, &mut block, &mut passed);
        for (index, vertex) in passed.into_iter().enumerate() {
            let is_still_there =
                self.shape.chart.parent(vertex).filter(|_| index > 0).map(|parent| self.typer.is_active(parent));
            block.extend(build::provided(is_still_there, vec![self.call(Job::Pass(vertex))]));
        }
        block
    }

    fn descend(&mut self, regions: &[RegionId], targets: &[VertexId], block: &mut Block, passed: &mut Vec<VertexId>) {
        let shape = self.shape;
        for &region in regions {
            let mut own = targets.iter().flat_map(|&target| shape.chart.lineage(target));
            match own.find(|&vertex| shape.region_of(vertex) == region).map(|vertex| (vertex, shape.kind(vertex))) {
                None => block.push(self.call(Job::Start(region))),
                Some((history, Kind::History { .. })) => {
                    block.push(self.call(Job::Pass(history)));
                    if shape.is_fixed(region) {
                        return;
                    }
                }
                Some((state, kind)) if kind.is_state() => {
                    block.push(self.call(Job::Enter(state)));
                    self.descend(&shape.chart.vertices[state].regions, targets, block, passed);
                }
                Some((vertex, _)) => passed.push(vertex),
            }
        }
    }

    pub(super) fn default_entry(&mut self, region: RegionId) -> Block {
        let (shape, chart) = (self.shape, &self.shape.chart);

        if let Some(initial) = chart.regions[region].vertices.iter().copied().find(|&vertex| shape.starts(vertex)) {
            return self.passage(initial);
        }
        let states: Vec<_> = shape.states(region).collect();
        if states.len() > 1 {
            let (span, owner) = chart.regions[region]
                .owner
                .map_or((chart.span, &*chart.name), |owner| (chart.vertices[owner].span, shape.name(owner)));
            let first = shape.name(states[0]);
            let error = Diagnostic::error(
                span,
                format!("`{owner}` is entered, and nothing says in which of its states it starts"),
            );
            self.typer.errors.push(error.hint(format!("add an initial transition within it, as in `[*] --> {first}`")));
        }
        states.first().map_or(Block::new(), |&only| self.entries(&[region], &[only]))
    }

    pub(super) fn entry(&mut self, state: VertexId) -> Block {
        let (shape, typed, region) = (self.shape, self.typed, self.shape.region_of(state));
        let mut block = vec![assign(self.typer.active(region), self.typer.state(Some(state)))];
        block.extend(self.reach(Goal::State(state)));
        let is_final = shape.kind(state) == Kind::Final;
        if !self.typer.is_script() && !self.histories[region.index()].is_empty() {
            block
                .push(assign(self.kept(Kept::Last(region, None)), self.typer.state(Some(state).filter(|_| !is_final))));
        }
        let timed: Vec<_> =
            shape.outgoing(state).iter().filter(|id| !typed.transitions[id.index()].times.is_empty()).collect();
        if !timed.is_empty() {
            block.push(assign(self.kept(Kept::Since(region)), clock()));
        }
        let once = timed
            .into_iter()
            .filter(|&&id| shape.chart.transitions[id].targets.is_empty())
            .map(|&id| Kept::Expired(id));
        for flag in once.chain(self.waits_for_work(state).then_some(Kept::Worked(state))).collect::<Vec<_>>() {
            block.push(assign(self.kept(flag), build::boolean(false)));
        }
        block.extend(typed.states[state.index()].entry.clone());
        if is_final && self.typer.is_script() {
            block.extend(self.done_events(state));
        }
        block
    }

    /// What SCXML does when it enters a final state.
    fn done_events(&mut self, last: VertexId) -> Block {
        let chart = &self.shape.chart;
        let Some(parent) = chart.parent(last) else { return self.typed.states[last.index()].exit.clone() };
        let parallel = chart.parent(parent).filter(|&above| self.shape.kind(above) == Kind::Parallel);
        let ended = parallel.and_then(|parallel| Some((parallel, Some(self.has_ended(parallel)?))));
        let mut block = Block::new();
        for (state, condition) in [(parent, None)].into_iter().chain(ended) {
            if let Some(event) = self.typer.event_for(&format!("done.state.{}", chart.vertices[state].name)) {
                block.extend(build::provided(condition, vec![self.typer.raise(event)]));
            }
        }
        block
    }

    /// Each region of a state is in a final state. `None` if that cannot be.
    pub(super) fn has_ended(&self, state: VertexId) -> Option<Expr> {
        let shape = self.shape;
        let region = |&region: &RegionId| match shape.is_fixed(region) {
            true => self.has_ended(shape.states(region).next()?),
            false => build::any(
                shape
                    .states(region)
                    .filter(|&inner| shape.kind(inner) == Kind::Final)
                    .map(|last| self.typer.is_active(last)),
            ),
        };
        build::all(shape.chart.vertices[state].regions.iter().map(region).collect::<Option<Vec<_>>>()?)
    }

    /// SCXML's histories look at a state as it is left; UML's follow each entry.
    pub(super) fn remembering(&mut self, state: VertexId) -> Block {
        let (shape, mut block) = (self.shape, Block::new());
        let regions = shape.chart.vertices[state].regions.iter().filter(|_| self.typer.is_script());
        for &region in regions.flat_map(|&region| shape.within(region)).collect::<Vec<_>>() {
            for history in self.histories[region.index()].clone() {
                if shape.chart.parent(history) == Some(state) {
                    block.push(assign(self.kept(Kept::Last(region, Some(history))), self.typer.active(region)));
                }
            }
        }
        block
    }

    pub(super) fn history(&mut self, history: VertexId, deep: bool) -> Block {
        let (regions, memory) = (covered(self.shape, history), Some(history).filter(|_| self.typer.is_script()));
        let default =
            if self.shape.outgoing(history).is_empty() { self.entries(regions, &[]) } else { self.branches(history) };
        if let [region] = *regions {
            return self.restoration(region, memory, deep, Some(default));
        }
        let is_empty = build::equal(self.kept(Kept::Last(regions[0], memory)), self.typer.state(None));
        vec![build::either(
            is_empty,
            default,
            regions.iter().flat_map(|&region| self.restoration(region, memory, deep, None)).collect(),
        )]
    }

    /// Enters the state that a region was last in.
    pub(super) fn restoration(
        &mut self,
        region: RegionId,
        memory: Option<VertexId>,
        deep: bool,
        default: Option<Block>,
    ) -> Block {
        let (shape, is_script) = (self.shape, self.typer.is_script());
        let (last, kept): (Vec<_>, Vec<_>) =
            shape.states(region).partition(|&state| shape.kind(state) == Kind::Final && !is_script);
        let default = default.or_else(|| (!last.is_empty()).then(|| self.entries(&[region], &[])));
        let mut cases = Vec::from_iter(default.map(|default| (0, default)));
        for state in kept {
            let within = shape.chart.vertices[state]
                .regions
                .iter()
                .map(|&inner| if deep { Job::Restore(inner, memory) } else { Job::Start(inner) });
            let body = [Job::Enter(state)].into_iter().chain(within).map(|job| self.call(job)).collect();
            cases.push((self.typer.state_members[state.index()], body));
        }
        build::switch(self.kept(Kept::Last(region, memory)), cases)
    }
}
