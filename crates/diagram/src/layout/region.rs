//! Lays out one region, given the bodies of its vertices.

use super::body::Body;
use super::channel::{self, Track};
use super::grid::{Grid, Item, PITCH, Pin, Side};
use super::plan::{self, End};
use super::{Layout, order, place};
use crate::drawing::{Drawing, Line, Rect, point};
use chart::{RegionId, VertexId};
use rustc_hash::FxHashMap;

const TRACK: i32 = 10;
/// How far outside a state an arrow turns that leaves it to reach one of its own children.
pub const HOOK: i32 = 14;

/// With its top left corner at the origin.
#[derive(Default)]
pub struct Laid {
    pub drawing: Drawing,
    pub width: i32,
    pub height: i32,
    pub gates: Vec<Gate>,
}

/// A place on a region's border that is in use.
pub struct Gate {
    pub side: Side,
    pub x: i32,
    /// The room it needs, from `x`.
    pub extent: Rect,
    pub user: User,
}

pub enum User {
    /// With the end of it that lies inside. Both may, in two regions of one state.
    Arrow((usize, usize)),
    Point(VertexId, Drawing),
}

struct Label {
    item: usize,
    drawing: Drawing,
    /// The items at the ends of its leg, the lower index first.
    between: [usize; 2],
}

impl Layout<'_> {
    pub(super) fn region(&mut self, id: RegionId) -> Laid {
        let plan = self.plan;
        let (vertices, legs) = (&plan.chart.regions[id].vertices, &plan.legs[id.index()]);
        let last = plan.last_layers[id.index()];
        let mut grid = Grid { layers: vec![Vec::new(); last + 1], ..Grid::default() };
        let bodies: Vec<Body> = vertices.iter().map(|&vertex| self.body(vertex)).collect();
        let mut items = FxHashMap::default();
        for (&vertex, body) in vertices.iter().zip(&bodies) {
            let (layer, ports) = (plan.nodes[vertex.index()].layer, Some(body.ports.clone()));
            items.insert(vertex, grid.add(Item { layer, extent: body.extent, ports }));
        }

        let (mut crossers, mut labels, mut runs) = (Vec::new(), Vec::new(), Vec::new());
        for leg in legs {
            let (arrow, first) = (&plan.arrows[leg.part.0], grid.links.len());
            let [from, to] = [0, 1].map(|end| match leg.ends[end] {
                End::At(vertex, side) => Pin { item: items[&vertex], side, offset: None },
                End::Through(vertex, side) => {
                    let offset = bodies[items[&vertex]].gate((leg.part.0, end), arrow.ends[end]);
                    Pin { item: items[&vertex], side, offset }
                }
                End::Border(side) => {
                    let is_own = plan.chart.regions[id].owner == Some(arrow.ends[end]);
                    let extent = Rect { left: if is_own { -HOOK } else { 0 }, ..Rect::default() };
                    let item = grid.add(Item { layer: last * side as usize, extent, ports: None });
                    crossers.push((item, side, (leg.part.0, 1 - end)));
                    Pin { item, side: side.opposite(), offset: Some(0) }
                }
            });
            let passed = grid.connect(from, to);
            if leg.has_label {
                let item = *passed.iter().find(|&&item| grid.items[item].layer % 2 == 1).unwrap_or(&passed[0]);
                let between = [from.item.min(to.item), from.item.max(to.item)];
                labels.push(Label { item, drawing: self.captions.transition(arrow.transition), between });
            }
            runs.push(first..grid.links.len());
        }

        let share = |effort: usize| (effort as u64 * grid.items.len() as u64 / self.items as u64) as usize;
        let (order_effort, place_effort) = (share(super::ORDER_EFFORT), share(super::PLACE_EFFORT));
        self.crossings += order::order(&mut grid, order_effort, self.seed);
        choose_label_sides(&mut grid, &mut labels);
        let placed = place::place(&grid, place_effort);
        let Stacked { centres, bends, height } = stack(&grid, &placed.pins);

        let mut laid = Laid { width: placed.width, height, ..Laid::default() };
        let centre = |item: usize| point(placed.items[item], centres[grid.items[item].layer]);
        for (item, (&vertex, body)) in vertices.iter().zip(bodies).enumerate() {
            let (x, extent) = (placed.items[item], body.extent);
            match plan::border(&plan.chart, vertex) {
                Some(side) => laid.gates.push(Gate { side, x, extent, user: User::Point(vertex, body.drawing) }),
                None => laid.drawing.add(body.drawing, centre(item)),
            }
        }
        for (item, side, arrow) in crossers {
            let (x, extent) = (placed.items[item], grid.items[item].extent);
            laid.gates.push(Gate { side, x, extent, user: User::Arrow(arrow) });
        }
        labels.into_iter().for_each(|label| laid.drawing.add(label.drawing, centre(label.item)));
        for (leg, run) in legs.iter().zip(runs) {
            let points = run.flat_map(|link| [0, 1].map(|end| point(placed.pins[link][end], bends[link][end])));
            let transition = plan.arrows[leg.part.0].transition;
            laid.drawing.lines.push(Line { part: leg.part, transition, points: points.collect() });
        }
        laid
    }
}

/// A label is right of its line, but left of the leftmost line of a layer or of a bundle between two vertices.
fn choose_label_sides(grid: &mut Grid, labels: &mut [Label]) {
    let (places, ends) = (grid.places(), labels.iter().map(|it| (it.item, it.between)).collect::<FxHashMap<_, _>>());
    for label in labels {
        let (layer, at) = (&grid.layers[grid.items[label.item].layer], places[label.item]);
        let is_bundled = |at: usize| layer.get(at).and_then(|item| ends.get(item)) == Some(&label.between);
        if if at == 0 { layer.len() > 1 } else { is_bundled(at + 1) && !is_bundled(at - 1) } {
            label.drawing.mirror();
        }
        grid.items[label.item].extent = label.drawing.bounds();
    }
}

struct Stacked {
    /// By layer.
    centres: Vec<i32>,
    /// By link: the y at which it leaves the upright of each pin.
    bends: Vec<[i32; 2]>,
    height: i32,
}

fn stack(grid: &Grid, pins: &[[i32; 2]]) -> Stacked {
    let mut channels = vec![Vec::new(); grid.layers.len()];
    grid.links.iter().enumerate().for_each(|(at, link)| channels[grid.channel(link[0])].push(at));
    let (mut centres, mut bends, mut y) = (Vec::new(), vec![[0; 2]; pins.len()], 0);
    let last = grid.layers.len() - 1;
    for (at, (layer, links)) in grid.layers.iter().zip(channels).enumerate() {
        let extent = layer.iter().fold(Rect::default(), |all, &item| all.union(grid.items[item].extent));
        centres.push(y - extent.top);
        y += extent.height();
        if at == last {
            break;
        }
        let ends: Vec<_> =
            links.iter().map(|&at| [0, 1].map(|end| (pins[at][end], grid.links[at][end].side))).collect();
        let tracks = channel::tracks(&ends);
        let depths = tracks.iter().filter_map(|track| match track {
            Track::Straight => None,
            Track::Level(level) => Some(level * TRACK),
            Track::Slanted => Some(2 * TRACK),
        });
        // Beside a row of vertices there is room for an arrowhead and a bend.
        let margin =
            |layer: usize| match layer % 2 == 1 || ([0, last].contains(&layer) && grid.layers[layer].is_empty()) {
                true => 7,
                false => PITCH + 6,
            };
        let (top, depth) = (y + margin(at), depths.max());
        let plain = if at == 0 || at + 1 == last { 3 } else { PITCH };
        y = depth.map_or(y + plain, |depth| top + depth + margin(at + 1));
        for (link, track) in links.into_iter().zip(tracks) {
            bends[link] = grid.links[link].map(|pin| match track {
                Track::Straight => y - plain / 2,
                Track::Level(level) => top + level * TRACK,
                Track::Slanted => top + depth.unwrap_or(0) * (1 - pin.side as i32),
            });
        }
    }
    Stacked { centres, bends, height: y }
}
