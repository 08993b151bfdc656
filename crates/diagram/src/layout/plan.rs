//! Settles what does not depend on sizes: each vertex's layer, and the legs of each arrow, one for each region it runs in.
//!
//! A region's layers are its top border, then in turn a layer of labels and a row of vertices, labels again, and its
//! bottom border.

use super::grid::Side;
use super::rank::{self, Flow};
use crate::drawing::Owner;
use chart::{Chart, Kind, RegionId, TransitionId, VertexId};

pub struct Plan {
    /// A copy with one outermost region, and a fork for each transition with several targets.
    pub chart: Chart,
    pub arrows: Vec<Arrow>,
    /// By vertex.
    pub nodes: Vec<Node>,
    /// By region.
    pub legs: Vec<Vec<Leg>>,
    pub last_layers: Vec<usize>,
}

pub struct Node {
    pub owner: Owner,
    pub layer: usize,
    pub internal: Vec<TransitionId>,
    /// The arrows from a state to itself.
    pub loops: Vec<usize>,
}

pub struct Arrow {
    pub transition: TransitionId,
    pub ends: [VertexId; 2],
    pub has_label: bool,
    /// Where it meets each end. A loop meets neither side.
    pub sides: Option<[Side; 2]>,
}

#[derive(Clone, Copy)]
pub struct Leg {
    /// The arrow, and the leg's place in it.
    pub part: (usize, usize),
    pub ends: [End; 2],
    pub has_label: bool,
}

#[derive(Clone, Copy)]
pub enum End {
    At(VertexId, Side),
    /// It goes on inside this state, or ends at a point on its border.
    Through(VertexId, Side),
    /// The region's own border.
    Border(Side),
}

/// How an arrow runs: the region where its ends meet, and for each end the vertices from it up to that region. An end
/// that holds the other has none.
struct Course {
    region: RegionId,
    climbs: [Vec<VertexId>; 2],
}

/// The border on which an entry or exit point sits.
pub fn border(chart: &Chart, vertex: VertexId) -> Option<Side> {
    match chart.vertices[vertex].kind {
        Kind::EntryPoint => chart.parent(vertex).and(Some(Side::Top)),
        Kind::ExitPoint => chart.parent(vertex).and(Some(Side::Bottom)),
        _ => None,
    }
}

impl Plan {
    pub fn new(original: &Chart, flow: Flow) -> Self {
        let node = |owner| Node { owner, layer: 0, internal: Vec::new(), loops: Vec::new() };
        let mut nodes: Vec<_> = original.vertices.iter().map(|(id, _)| node(Owner::Vertex(id))).collect();
        let (mut chart, mut arrows) = (original.clone(), Vec::new());
        if chart.top.len() != 1 {
            let regions = std::mem::take(&mut chart.top);
            let top = chart.add_region(None);
            let frame = chart.add_vertex(top, Kind::State, "", chart.span);
            regions.iter().for_each(|&region| chart.regions[region].owner = Some(frame));
            chart.vertices[frame].regions = regions;
            nodes.push(node(Owner::Chart));
        }
        for (id, transition) in original.transitions.iter() {
            let mut add = |ends, has_label| arrows.push(Arrow { transition: id, ends, has_label, sides: None });
            match transition.targets[..] {
                [] => nodes[transition.source.index()].internal.push(id),
                [target] => add([transition.source, target], true),
                _ => {
                    let fork = chart.add_vertex(chart.vertices[transition.source].region, Kind::Fork, "", chart.span);
                    nodes.push(node(Owner::Transition(id)));
                    add([transition.source, fork], true);
                    transition.targets.iter().for_each(|&target| add([fork, target], false));
                }
            }
        }
        arrows.iter().for_each(|arrow| move_point_to_its_region(&mut chart, arrow.ends));
        let regions = chart.regions.len();
        let mut plan = Self { chart, arrows, nodes, legs: vec![Vec::new(); regions], last_layers: vec![0; regions] };
        let courses: Vec<_> = plan.arrows.iter().map(|arrow| course(&plan.chart, arrow.ends)).collect();
        plan.assign_layers(&courses, flow);
        courses.iter().enumerate().for_each(|(arrow, course)| plan.add_legs(arrow, course));
        plan
    }

    fn assign_layers(&mut self, courses: &[Course], flow: Flow) {
        let (chart, mut pairs) = (&self.chart, vec![Vec::new(); self.chart.regions.len()]);
        let mut is_entered = vec![false; chart.vertices.len()];
        for Course { region, climbs } in courses {
            climbs[1].iter().rev().skip(1).for_each(|vertex| is_entered[vertex.index()] = true);
            match (climbs[0].last(), climbs[1].last()) {
                (Some(&from), Some(&to)) if from != to && border(chart, from).or(border(chart, to)).is_none() => {
                    pairs[region.index()].push([from, to]);
                }
                (_, Some(&to)) => is_entered[to.index()] = true,
                _ => {}
            }
        }
        let mut places = vec![0; chart.vertices.len()];
        for (id, region) in chart.regions.iter() {
            let inner: Vec<_> = region.vertices.iter().filter(|&&vertex| border(chart, vertex).is_none()).collect();
            inner.iter().enumerate().for_each(|(at, vertex)| places[vertex.index()] = at);
            let mut starts: Vec<_> = (0..inner.len()).collect();
            starts
                .sort_by_key(|&at| (chart.vertices[*inner[at]].kind != Kind::Initial, !is_entered[inner[at].index()]));
            let arrows: Vec<_> = pairs[id.index()].iter().map(|pair| pair.map(|end| places[end.index()])).collect();
            let rows = rank::rows(&starts, &arrows, flow);
            let last = rows.iter().max().map_or(2, |row| 2 * row + 4);
            self.last_layers[id.index()] = last;
            for &vertex in &region.vertices {
                self.nodes[vertex.index()].layer = match border(chart, vertex) {
                    Some(Side::Top) => 0,
                    Some(Side::Bottom) => last,
                    None => 2 * rows[places[vertex.index()]] + 2,
                };
            }
        }
    }

    fn add_legs(&mut self, arrow: usize, Course { region, climbs }: &Course) {
        let (chart, ends) = (&self.chart, self.arrows[arrow].ends);
        if ends[0] == ends[1] && matches!(chart.vertices[ends[0]].kind, Kind::State | Kind::Parallel) {
            return self.nodes[ends[0].index()].loops.push(arrow);
        }
        let layers = [0, 1].map(|end| climbs[end].last().map(|vertex| self.nodes[vertex.index()].layer));
        let nearer = |layer| if 2 * layer <= self.last_layers[region.index()] { Side::Top } else { Side::Bottom };
        let sides = [0, 1].map(|end| match (border(chart, ends[end]), layers[end], layers[1 - end]) {
            (Some(side), ..) if climbs[end].len() > 1 => side,
            (Some(side), ..) => side.opposite(),
            (_, Some(own), Some(other)) if own > other => Side::Top,
            (_, Some(_), Some(_)) => Side::Bottom,
            (_, own, other) => border(chart, ends[1 - end]).unwrap_or(nearer(own.or(other).unwrap_or(0))),
        });
        let end_at = |end: usize, level: usize| match level {
            0 => End::At(ends[end], sides[end]),
            _ => End::Through(climbs[end][level], sides[end]),
        };
        let outwards = |end: usize| {
            let levels = usize::from(border(chart, ends[end]).is_some())..climbs[end].len().saturating_sub(1);
            levels.map(move |level| (chart.vertices[climbs[end][level]].region, level))
        };
        let middle =
            [0, 1].map(|end| climbs[end].len().checked_sub(1).map_or(End::Border(sides[end]), |top| end_at(end, top)));
        let legs = (outwards(0).map(|(region, level)| (region, [end_at(0, level), End::Border(sides[0])], false)))
            .chain([(*region, middle, self.arrows[arrow].has_label)])
            .chain(outwards(1).rev().map(|(region, level)| (region, [End::Border(sides[1]), end_at(1, level)], false)));
        for (place, (region, ends, has_label)) in legs.enumerate() {
            self.legs[region.index()].push(Leg { part: (arrow, place), ends, has_label });
        }
        self.arrows[arrow].sides = Some(sides);
    }
}

/// A point belongs to its state, and is drawn at the region that it leads into or out of.
fn move_point_to_its_region(chart: &mut Chart, ends: [VertexId; 2]) {
    for (point, other) in [(ends[0], ends[1]), (ends[1], ends[0])] {
        let owner = border(chart, point).and(chart.parent(point)).filter(|_| border(chart, other).is_none());
        let inside = owner.and_then(|owner| chart.lineage(other).find(|&above| chart.parent(above) == Some(owner)));
        if let Some(region) = inside.map(|inside| chart.vertices[inside].region) {
            chart.move_vertex(point, region);
        }
    }
}

fn course(chart: &Chart, ends: [VertexId; 2]) -> Course {
    let mut climbs = ends.map(|end| chart.lineage(end).collect::<Vec<_>>());
    let region_of = |vertex: &VertexId| chart.vertices[*vertex].region;
    let shared = climbs[0].iter().rev().zip(climbs[1].iter().rev()).take_while(|(a, b)| region_of(a) == region_of(b));
    let above = shared.count() - 1;
    climbs.iter_mut().for_each(|climb| climb.truncate(climb.len() - above));
    for (outer, inner) in [(0, 1), (1, 0)] {
        let is_own_point = climbs[inner].len() == 2 && border(chart, ends[inner]).is_some();
        if climbs[inner].len() > 1 && climbs[inner].last() == Some(&ends[outer]) && !is_own_point {
            climbs[inner].pop();
            climbs[outer].clear();
        }
    }
    Course { region: climbs.iter().find_map(|climb| climb.last()).map_or(chart.top[0], region_of), climbs }
}
