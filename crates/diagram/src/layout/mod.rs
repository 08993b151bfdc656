//! Lays a chart out from top to bottom, in layers. Each region is laid out alone, innermost first, and is then a box with
//! ports to the region round it. Labels and passing lines have places of their own in the layers, so nothing overlaps.

mod body;
mod channel;
mod grid;
mod order;
mod place;
mod plan;
mod rank;
mod region;
mod simplex;

use crate::caption::Captions;
use crate::drawing::{Drawing, Figure, Line, Point, Rect, point};
use crate::overlay::Looks;
use body::Fan;
use chart::{Chart, Checked, Kind};
use grid::Side;
use plan::{End, Plan};
use rank::Flow;
use source::Diagnostic;

/// The most vertices, and the most arrows, of a chart that is drawn as SVG.
pub const MOST_DRAWN: usize = 3000;
/// The most vertices and passings of a line through a layer.
const MOST_ITEMS: usize = 300_000;
/// Steps of work for one layout, which its regions share by their sizes.
const ORDER_EFFORT: usize = 6_000_000;
const PLACE_EFFORT: usize = 30_000_000;
/// Further layouts are tried until they have had this many items together.
const TRIED_ITEMS: usize = 3000;

pub struct Picture {
    /// With one line for each arrow.
    pub drawing: Drawing,
    pub width: i32,
    pub height: i32,
}

struct Layout<'l> {
    plan: &'l Plan,
    captions: Captions<'l>,
    seed: u64,
    items: usize,
    /// By vertex and side: how many arrows end there.
    degrees: Vec<[i32; 2]>,
    fans: Vec<[Fan; 2]>,
    crossings: usize,
}

/// The best of a few layouts.
pub fn picture(chart: &Chart, looks: &Looks<'_>) -> Checked<Picture> {
    let refusal = |why: String| {
        let error = Diagnostic::error(chart.span, format!("`{}` is too large to draw: {why}", chart.name));
        error.hint("split it into several charts, or export it as PlantUML")
    };
    let arrows = chart.transitions.iter().map(|(_, transition)| transition.targets.len().max(1)).sum();
    for (count, what) in [(chart.vertices.len(), "states and pseudostates"), (arrows, "transitions")] {
        if count > MOST_DRAWN {
            return Err(refusal(format!("it has {count} {what}, and a picture holds {MOST_DRAWN}")));
        }
    }
    let mut plans = [Flow::Deep, Flow::Broad].map(|flow| Plan::new(chart, flow)).map(|plan| (items(&plan), plan));
    plans.sort_by_key(|(items, _)| *items);
    if plans[0].0 > MOST_ITEMS {
        return Err(refusal(format!("its transitions would pass rows of states more than {} times", MOST_ITEMS / 2)));
    }
    let attempt = |seed: u64| {
        let (items, plan) = &plans[seed as usize % 2];
        let captions = Captions { chart, looks, label_width: [160, 110][seed as usize / 2 % 2] };
        let count = plan.nodes.len();
        let (degrees, fans) = (vec![[0; 2]; count], vec![Default::default(); count]);
        Layout { plan, captions, seed, items: *items, degrees, fans, crossings: 0 }.run()
    };
    let others = (1..(TRIED_ITEMS / plans[1].0).min(12) as u64).map(attempt);
    Ok(others.fold(attempt(0), |best, other| if other.1 < best.1 { other } else { best }).0)
}

fn items(plan: &Plan) -> usize {
    let lengths = plan.legs.iter().zip(&plan.last_layers).flat_map(|(legs, last)| {
        let layer = move |end| match end {
            End::At(vertex, _) | End::Through(vertex, _) => plan.nodes[vertex.index()].layer,
            End::Border(side) => last * side as usize,
        };
        legs.iter().map(move |leg| layer(leg.ends[0]).abs_diff(layer(leg.ends[1])).max(2))
    });
    1 + plan.nodes.len() + lengths.sum::<usize>()
}

impl Layout<'_> {
    /// The picture, and how poor it is.
    fn run(mut self) -> (Picture, f64) {
        let plan = self.plan;
        for end in plan.legs.iter().flatten().flat_map(|leg| leg.ends) {
            if let End::At(vertex, side) = end {
                self.degrees[vertex.index()][side as usize] += 1;
            }
        }
        let region::Laid { mut drawing, width, height, .. } = self.region(plan.chart.top[0]);
        self.join_lines(&mut drawing);
        let segments = drawing.lines.iter().flat_map(|line| line.points.windows(2));
        let ink: f64 = segments.map(|ends| ends[0].distance(ends[1]) + 40.0).sum();
        let size = f64::from(width + height + width.max(height));
        (Picture { drawing, width, height }, ink + 2.0 * size + 250.0 * self.crossings as f64)
    }

    /// Makes one line of each arrow's legs, and takes it to the outlines of its ends.
    fn join_lines(&self, drawing: &mut Drawing) {
        let (chart, mut frames) = (&self.plan.chart, vec![Rect::default(); self.plan.nodes.len()]);
        for mark in &drawing.marks {
            if let Figure::Shape { vertex, .. } = mark.figure {
                frames[vertex.index()] = mark.rect;
            }
        }
        drawing.lines.sort_by_key(|line| line.part);
        let joined = drawing.lines.chunk_by(|a, b| a.part.0 == b.part.0).map(|legs| {
            let arrow = &self.plan.arrows[legs[0].part.0];
            let mut points: Vec<_> = legs.iter().flat_map(|leg| leg.points.iter().copied()).collect();
            for (end, side) in arrow.sides.into_iter().flatten().enumerate() {
                let (vertex, other) = (arrow.ends[end], arrow.ends[1 - end]);
                let frame = frames[vertex.index()];
                points.reverse();
                let Point { x, y } = points[points.len() - 1];
                let is_inside = chart.holds(vertex, other) && frame.top < y && y < frame.bottom;
                if is_inside && !chart.transitions[arrow.transition].is_local {
                    let (border, beside) = (side.of(frame), x - region::HOOK);
                    let outside = border + side.sign() * region::HOOK;
                    points.extend([point(x, outside), point(beside, outside), point(beside, border)]);
                } else {
                    let fan = self.fans[vertex.index()][side as usize];
                    points.extend(approach(chart.vertices[vertex].kind, frame, side, fan, x));
                }
            }
            Line { points: corners(points), ..legs[0].clone() }
        });
        drawing.lines = joined.collect();
    }
}

/// The last points of a line that comes to one side of a shape along the upright at `x`.
fn approach(kind: Kind, frame: Rect, side: Side, fan: Fan, x: i32) -> Vec<Point> {
    let (centre, radius) = (frame.centre(), frame.width() / 2);
    let (dx, dy) = (x - centre.x, side.sign() * fan.depth);
    if dx == 0 || fan.depth == 0 {
        return vec![point(x, side.of(frame))];
    }
    if fan.tips == Some(dx.abs()) {
        return vec![point(x, centre.y), point(centre.x + dx.signum() * radius, centre.y)];
    }
    let turn = point(x, centre.y + dy);
    let length = if kind == Kind::Choice { f64::from(dx.abs() + dy.abs()) } else { turn.distance(centre) };
    let scaled = |offset: i32| (f64::from(offset * radius) / length).round() as i32;
    vec![turn, point(centre.x + scaled(dx), centre.y + scaled(dy))]
}

/// Without the points at which the line goes straight on.
fn corners(points: Vec<Point>) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::new();
    for next in points {
        if matches!(kept[..], [.., a, b] if a.x == b.x && b.x == next.x) || kept.last() == Some(&next) {
            kept.pop();
        }
        kept.push(next);
    }
    kept
}
