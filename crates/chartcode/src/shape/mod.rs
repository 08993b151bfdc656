//! A chart whose structure has been checked, and brought into the few forms that the lowering knows.

mod forks;
mod naming;
mod rules;

use chart::{Chart, Kind, RegionId, Rules, Transition, TransitionId, VertexId};
use source::Diagnostic;
use std::ops::Range;

/// Its vertices and transitions keep the ids that they were read with; some more may follow.
pub struct Shape {
    pub chart: Chart,
    outgoing: Vec<Vec<TransitionId>>,
    incoming: Vec<Vec<TransitionId>>,
    /// The regions that hold something, each before those within it.
    pub regions: Vec<RegionId>,
    /// For each region, its place in `regions` and the places of those within it.
    extents: Vec<Range<usize>>,
    /// For each vertex, a name that no other state has.
    names: Vec<String>,
    /// The vertices that were read; the others are no goals.
    drawn: (usize, usize),
}

impl Shape {
    pub fn of(mut chart: Chart) -> Result<Self, Vec<Diagnostic>> {
        let drawn = (chart.vertices.len(), chart.transitions.len());
        let is_empty: Vec<bool> = chart.regions.iter().map(|(_, region)| region.vertices.is_empty()).collect();
        let lists = chart.vertices.iter_mut().map(|(_, vertex)| &mut vertex.regions).chain([&mut chart.top]);
        lists.for_each(|regions| regions.retain(|region| !is_empty[region.index()]));
        let (outgoing, incoming, regions, extents, names) = Default::default();
        let mut shape = Self { chart, outgoing, incoming, regions, extents, names, drawn };
        shape.wait_outside();
        shape.index();
        shape.settle_borders();
        shape.gather_branches();
        shape.wait_at_joins();
        shape.index();
        shape.names = naming::unique(&shape.chart);
        let errors = shape.errors();
        if errors.is_empty() { Ok(shape) } else { Err(errors) }
    }

    fn index(&mut self) {
        let chart = &self.chart;
        (self.outgoing, self.incoming) =
            (vec![Vec::new(); chart.vertices.len()], vec![Vec::new(); chart.vertices.len()]);
        for (id, transition) in chart.transitions.iter() {
            self.outgoing[transition.source.index()].push(id);
            transition.targets.iter().for_each(|target| self.incoming[target.index()].push(id));
        }
        for (outgoing, (_, vertex)) in self.outgoing.iter_mut().zip(chart.vertices.iter()) {
            // After a pseudostate, a branch with no guard is an `else` too.
            outgoing.sort_by_key(|&id| match &chart.transitions[id].guard {
                Some(guard) => guard.condition.is_none(),
                None => !vertex.kind.is_state(),
            });
        }
        (self.regions, self.extents) = (Vec::new(), vec![0..0; chart.regions.len()]);
        self.chart.top.clone().into_iter().for_each(|region| self.number(region));
    }

    fn number(&mut self, region: RegionId) {
        let first = self.regions.len();
        self.regions.push(region);
        let within =
            self.chart.regions[region].vertices.iter().flat_map(|&vertex| &self.chart.vertices[vertex].regions);
        within.copied().collect::<Vec<_>>().into_iter().for_each(|inner| self.number(inner));
        self.extents[region.index()] = first..self.regions.len();
    }

    /// In the order in which they are tried.
    pub fn outgoing(&self, vertex: VertexId) -> &[TransitionId] {
        &self.outgoing[vertex.index()]
    }

    pub fn incoming(&self, vertex: VertexId) -> &[TransitionId] {
        &self.incoming[vertex.index()]
    }

    pub fn kind(&self, vertex: VertexId) -> Kind {
        self.chart.vertices[vertex].kind
    }

    pub fn name(&self, vertex: VertexId) -> &str {
        &self.names[vertex.index()]
    }

    /// `Locked -> Open`.
    pub fn arrow(&self, id: TransitionId) -> String {
        let transition = &self.chart.transitions[id];
        let targets: Vec<_> = transition.targets.iter().map(|&target| self.name(self.drawn_target(target))).collect();
        let arrow = if targets.is_empty() { " stays".to_owned() } else { format!(" -> {}", targets.join(" ")) };
        format!("{}{arrow}", self.name(transition.source))
    }

    /// `Locked -> Open on coin [credit >= 200]`.
    pub fn describe(&self, id: TransitionId) -> String {
        let transition = &self.chart.transitions[id];
        let (condition, word) = (transition.condition(), if transition.triggers.is_empty() { " " } else { " on " });
        let word = if condition.is_empty() {
            ""
        } else if condition.starts_with("after") {
            " "
        } else {
            word
        };
        format!("{}{word}{condition}", self.arrow(id))
    }

    /// The join, for a state that was added to wait at it.
    fn drawn_target(&self, target: VertexId) -> VertexId {
        match self.outgoing(target) {
            [onward] if !self.is_drawn(target) && self.chart.vertices[target].regions.is_empty() => {
                self.chart.transitions[*onward].targets[0]
            }
            _ => target,
        }
    }

    pub fn is_drawn(&self, vertex: VertexId) -> bool {
        vertex.index() < self.drawn.0
    }

    /// The arrows from an initial or a history only say where a region starts.
    pub fn is_goal(&self, id: TransitionId) -> bool {
        let source = self.chart.transitions[id].source;
        let is_default = matches!(self.kind(source), Kind::Initial | Kind::History { .. });
        id.index() < self.drawn.1 && (!is_default || self.outgoing(source).len() > 1)
    }

    /// Whether it is an initial pseudostate that says where its region starts.
    pub fn starts(&self, vertex: VertexId) -> bool {
        self.kind(vertex) == Kind::Initial && !self.outgoing(vertex).is_empty()
    }

    pub fn states(&self, region: RegionId) -> impl Iterator<Item = VertexId> {
        self.chart.regions[region].vertices.iter().copied().filter(|&vertex| self.kind(vertex).is_state())
    }

    pub fn region_of(&self, vertex: VertexId) -> RegionId {
        self.chart.vertices[vertex].region
    }

    pub fn extent(&self, region: RegionId) -> Range<usize> {
        self.extents[region.index()].clone()
    }

    /// The region, and all within it.
    pub fn within(&self, region: RegionId) -> &[RegionId] {
        &self.regions[self.extent(region)]
    }

    pub fn encloses(&self, outer: RegionId, inner: RegionId) -> bool {
        self.extent(outer).contains(&self.extent(inner).start)
    }

    pub fn contains(&self, region: RegionId, vertex: VertexId) -> bool {
        self.encloses(region, self.region_of(vertex))
    }

    /// The region, and then those that hold it.
    pub fn outward(&self, region: RegionId) -> impl Iterator<Item = RegionId> {
        std::iter::successors(Some(region), |&region| Some(self.region_of(self.chart.regions[region].owner?)))
    }

    /// The region, and those that are active beside it.
    pub fn siblings(&self, region: RegionId) -> &[RegionId] {
        self.chart.regions[region].owner.map_or(&self.chart.top, |owner| &self.chart.vertices[owner].regions)
    }

    /// It holds one child of SCXML's `<parallel>`, and so never changes.
    pub fn is_fixed(&self, region: RegionId) -> bool {
        self.chart.regions[region].owner.is_some_and(|owner| self.kind(owner) == Kind::Parallel)
    }

    /// The innermost region that holds all of these. `None` if they are in different top regions.
    pub fn common_region(&self, vertices: &[VertexId]) -> Option<RegionId> {
        let holds_all =
            |&region: &RegionId| !self.is_fixed(region) && vertices.iter().all(|&vertex| self.contains(region, vertex));
        self.outward(self.region_of(*vertices.first()?)).find(holds_all)
    }

    /// Whether two vertices lie in different regions of one state.
    pub fn are_orthogonal(&self, a: VertexId, b: VertexId) -> bool {
        let apart = self.outward(self.region_of(a)).take_while(|&region| !self.contains(region, b)).last();
        apart.is_some_and(|region| self.siblings(region).iter().any(|&sibling| self.contains(sibling, b)))
    }

    /// The vertices that a transition leads to, with those behind a fork in place of the fork.
    pub fn destinations(&self, transition: &Transition) -> Vec<VertexId> {
        let behind = |&target: &VertexId| match self.kind(target) {
            Kind::Fork => {
                self.outgoing(target).iter().flat_map(|&id| self.chart.transitions[id].targets.clone()).collect()
            }
            _ => vec![target],
        };
        transition.targets.iter().flat_map(behind).collect()
    }

    /// The region whose active state a transition leaves. `None` for an internal one.
    pub fn scope(&self, transition: &Transition) -> Option<RegionId> {
        let (source, mut ends) = (transition.source, self.destinations(transition));
        let regions_of = |state: VertexId| self.chart.vertices[state].regions.iter().copied();
        let inward = || regions_of(source).find(|&region| ends.iter().all(|&end| self.contains(region, end)));
        let outward = || regions_of(ends[0]).find(|&region| self.contains(region, source));
        let local = match self.chart.rules {
            _ if ends.is_empty() => return None,
            _ if !transition.is_local => None,
            Rules::Scxml => inward().filter(|&region| !self.is_fixed(region)),
            _ => inward().or_else(outward),
        };
        // A point on a border stands for its state, towards the outside.
        let border = |vertex, kind| self.chart.parent(vertex).filter(|_| self.kind(vertex) == kind).unwrap_or(vertex);
        ends.iter_mut().for_each(|end| *end = border(*end, Kind::EntryPoint));
        ends.push(border(source, Kind::ExitPoint));
        local.or_else(|| self.common_region(&ends))
    }

    /// The transitions that end at a join and fire together, if this is one of them.
    pub fn joined_with(&self, transition: &Transition) -> Option<&[TransitionId]> {
        transition.targets.first().filter(|&&target| self.kind(target) == Kind::Join).map(|&join| self.incoming(join))
    }
}
