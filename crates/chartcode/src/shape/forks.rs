//! Forks, joins, and the points on a state's border.

use super::Shape;
use chart::{Kind, RegionId, Transition, Trigger, TriggerKind, VertexId};
use rustc_hash::{FxHashMap, FxHashSet};

impl Shape {
    fn of_kind(&self, kind: Kind) -> Vec<VertexId> {
        self.chart.vertices.iter().filter(|(_, vertex)| vertex.kind == kind).map(|(id, _)| id).collect()
    }

    fn successors(&self, vertex: VertexId) -> Vec<VertexId> {
        self.outgoing(vertex).iter().flat_map(|&id| self.chart.transitions[id].targets.iter().copied()).collect()
    }

    fn predecessors(&self, vertex: VertexId) -> Vec<VertexId> {
        self.incoming(vertex).iter().map(|&id| self.chart.transitions[id].source).collect()
    }

    /// A submachine that stands alone and has no initial state waits outside for an event named after an entry point.
    pub(super) fn wait_outside(&mut self) {
        let Some(&top) = self.chart.top.first() else { return };
        let of_kind = |kind| {
            self.chart.regions[top].vertices.iter().copied().filter(|&own| self.kind(own) == kind).collect::<Vec<_>>()
        };
        let (points, span) = (of_kind(Kind::EntryPoint), self.chart.span);
        if points.is_empty() || !of_kind(Kind::Initial).is_empty() {
            return;
        }
        let [initial, outside] = [(Kind::Initial, ""), (Kind::State, "Outside")]
            .map(|(kind, name)| self.chart.add_vertex(top, kind, name, span));
        self.chart.transitions.add(Transition::new(initial, vec![outside], span));
        for point in points {
            let (text, span) = (
                format!("enter_{}", self.chart.vertices[point].name.replace(' ', "_")),
                self.chart.vertices[point].span,
            );
            let triggers = vec![Trigger { kind: TriggerKind::Event(text.clone()), span, text }];
            self.chart.transitions.add(Transition { triggers, ..Transition::new(outside, vec![point], span) });
        }
    }

    /// A point goes into the region that it serves. One that serves several is a fork or a join.
    pub(super) fn settle_borders(&mut self) {
        for point in [Kind::EntryPoint, Kind::ExitPoint].map(|kind| self.of_kind(kind)).concat() {
            let is_entry = self.kind(point) == Kind::EntryPoint;
            let Some(state) = self.chart.parent(point) else {
                // A submachine that stands alone ends at its exit points.
                let ends = !is_entry && self.outgoing(point).is_empty();
                self.chart.vertices[point].kind = if ends { Kind::Final } else { Kind::Junction };
                continue;
            };
            let inner = if is_entry { self.successors(point) } else { self.predecessors(point) };
            let serves = |region: &RegionId| inner.iter().any(|&vertex| self.contains(*region, vertex));
            match self.chart.vertices[state].regions.iter().copied().filter(serves).collect::<Vec<_>>()[..] {
                [] if is_entry && inner.is_empty() => {
                    self.incoming[point.index()].iter().for_each(|&id| self.chart.transitions[id].targets = vec![state])
                }
                [] => {}
                [region] => self.chart.move_vertex(point, region),
                _ => self.chart.vertices[point].kind = if is_entry { Kind::Fork } else { Kind::Join },
            }
        }
        self.index();
    }

    /// PlantUML's forks often lead to states of one region. Each branch then gets a region, in a state of their own.
    pub(super) fn gather_branches(&mut self) {
        for fork in self.of_kind(Kind::Fork) {
            let (region, heads) = (self.region_of(fork), self.successors(fork));
            if heads.len() < 2 || heads.iter().any(|&head| self.region_of(head) != region) {
                continue;
            }
            let Some(branches) = self.branches(fork, &heads) else { continue };
            let (name, span) = (self.chart.vertices[fork].name.clone(), self.chart.vertices[fork].span);
            let state = self.chart.add_vertex(region, Kind::State, format!("{name} branches"), span);
            for branch in branches {
                let own = self.chart.add_region(Some(state));
                branch.into_iter().for_each(|vertex| self.chart.move_vertex(vertex, own));
            }
            self.index();
        }
    }

    /// For each head, the vertices of the fork's region that only it leads to. `None` if a head is not among its own.
    fn branches(&self, fork: VertexId, heads: &[VertexId]) -> Option<Vec<Vec<VertexId>>> {
        let region = self.region_of(fork);
        let outermost = |vertex| self.chart.lineage(vertex).find(|&above| self.region_of(above) == region);
        let mut next: FxHashMap<VertexId, Vec<VertexId>> = FxHashMap::default();
        let mut from_outside = Vec::new();
        for (_, transition) in self.chart.transitions.iter().filter(|(_, transition)| transition.source != fork) {
            let targets = transition.targets.iter().filter_map(|&target| outermost(target));
            match outermost(transition.source).filter(|&source| self.kind(source) != Kind::Initial) {
                Some(source) => next.entry(source).or_default().extend(targets),
                None => from_outside.extend(targets),
            }
        }
        let reached = |mut pending: Vec<VertexId>| {
            let mut reached = FxHashSet::default();
            while let Some(vertex) = pending.pop() {
                pending.extend(next.get(&vertex).filter(|_| reached.insert(vertex)).into_iter().flatten());
                reached.insert(vertex);
            }
            reached
        };
        let (before, own) = (reached(from_outside), heads.iter().map(|&head| reached(vec![head])).collect::<Vec<_>>());
        let is_shared = |vertex| before.contains(vertex) || own.iter().filter(|own| own.contains(vertex)).count() > 1;
        let branch = |(own, head): (&FxHashSet<_>, _)| {
            let vertices = self.chart.regions[region].vertices.iter();
            (!is_shared(head))
                .then(|| vertices.filter(|vertex| own.contains(*vertex) && !is_shared(vertex)).copied().collect())
        };
        own.iter().zip(heads).map(branch).collect()
    }

    /// A branch that comes to a join by a trigger, a guard or a pseudostate waits for the others in a state of its own.
    pub(super) fn wait_at_joins(&mut self) {
        for join in self.of_kind(Kind::Join) {
            let Some(region) = self.common_region(&self.predecessors(join)) else { continue };
            self.chart.move_vertex(join, region);
            for id in self.incoming(join).to_vec() {
                let Transition { source, span, ref triggers, ref guard, .. } = self.chart.transitions[id];
                if !triggers.is_empty() || guard.is_some() || !self.kind(source).is_state() {
                    let name = format!("{} done", self.chart.vertices[source].name);
                    let waiting = self.chart.add_vertex(self.region_of(source), Kind::State, name, span);
                    self.chart.transitions[id].targets = vec![waiting];
                    self.chart.transitions.add(Transition::new(waiting, vec![join], span));
                }
            }
        }
    }
}
