//! How many steps a chart can take in a row with no event. Where that is few, settling needs no loop, which spares the
//! reader of the code and the solver.

use super::Lowerer;
use chart::{TransitionId, VertexId};
use rustc_hash::{FxHashMap, FxHashSet};

/// More steps than this are left to a loop.
const MOST_UNROLLED: usize = 6;
/// So is a chart that takes more work than this to look through.
const MOST_VISITS: usize = 2_000_000;

struct Search {
    depths: FxHashMap<TransitionId, Option<usize>>,
    visits: usize,
}

impl Lowerer<'_, '_> {
    /// `None` if there may be no end.
    pub(super) fn most_steps(&self) -> Option<usize> {
        let (chart, mut search) = (&self.shape.chart, Search { depths: FxHashMap::default(), visits: 0 });
        let mut polled = chart.vertices.iter().flat_map(|(state, _)| self.polled(state));
        polled.try_fold(0, |most, id| Some(most.max(self.depth(id, MOST_UNROLLED, &mut search)?)))
    }

    fn polled(&self, vertex: VertexId) -> impl Iterator<Item = TransitionId> {
        self.shape
            .outgoing(vertex)
            .iter()
            .copied()
            .filter(move |&id| self.shape.kind(vertex).is_state() && self.is_sought(id, false))
    }

    /// Whether it cannot fire in the step after its source is entered.
    fn takes_time(&self, id: TransitionId) -> bool {
        let (code, program) = (&self.typed.transitions[id.index()], &self.typer.program);
        !code.completes
            && code.changes.is_empty()
            && code.times.iter().all(|(time, _)| program.bits(time).is_some_and(|time| time > 0))
    }

    /// The most steps in a row that begin with this transition, unless that is over `allowed`.
    fn depth(&self, id: TransitionId, allowed: usize, search: &mut Search) -> Option<usize> {
        if let Some(&known) = search.depths.get(&id) {
            return known.filter(|&depth| depth <= allowed);
        }
        search.depths.insert(id, None);
        let (allowed, mut deepest) = (allowed.checked_sub(1)?, 0);
        for next in self.successors(id, search)? {
            deepest = deepest.max(self.depth(next, allowed, search)?);
        }
        *search.depths.entry(id).insert_entry(Some(deepest + 1)).get()
    }

    /// The transitions that may be taken in the next step: those of what it may enter, and of what it leaves active.
    fn successors(&self, id: TransitionId, search: &mut Search) -> Option<Vec<TransitionId>> {
        let (shape, chart, mut next) = (self.shape, &self.shape.chart, Vec::new());
        let (mut pending, mut passed) = (vec![id], FxHashSet::default());
        while let Some(transition) = pending.pop().map(|id| &chart.transitions[id]) {
            let (scope, targets) = (shape.scope(transition)?, shape.destinations(transition));
            let on_the_way = targets
                .iter()
                .flat_map(|&target| chart.lineage(target).take_while(|&above| shape.contains(scope, above)));
            let mut entered: Vec<_> = on_the_way.collect();
            let is_default = |region: &&chart::RegionId| {
                !targets.iter().any(|&target| {
                    shape.contains(**region, target) && !matches!(shape.kind(target), chart::Kind::History { .. })
                })
            };
            let defaults: Vec<_> = entered
                .iter()
                .flat_map(|&vertex| &chart.vertices[vertex].regions)
                .chain([&scope])
                .filter(is_default)
                .collect();
            entered.extend(
                defaults
                    .into_iter()
                    .flat_map(|&region| shape.within(region))
                    .flat_map(|&region| &chart.regions[region].vertices),
            );
            search.visits += entered.len();
            for vertex in entered {
                next.extend(self.polled(vertex).filter(|&id| !self.takes_time(id)));
                pending.extend(
                    shape.outgoing(vertex).iter().filter(|&&id| !shape.kind(vertex).is_state() && passed.insert(id)),
                );
            }
            for region in shape.outward(scope) {
                let beside = shape
                    .siblings(region)
                    .iter()
                    .filter(|&&sibling| sibling != region)
                    .flat_map(|&sibling| shape.within(sibling));
                for state in beside.flat_map(|&region| shape.states(region)).chain(chart.regions[region].owner) {
                    search.visits += 1;
                    next.extend(self.polled(state));
                }
            }
            (search.visits < MOST_VISITS).then_some(())?;
        }
        Some(next)
    }
}
