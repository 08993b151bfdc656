//! Draws one vertex with all that it holds, and says where arrows may meet it.

use super::Layout;
use super::grid::{PITCH, Ports, Side};
use super::plan;
use super::region::{Gate, Laid, User};
use crate::drawing::{Align, Drawing, Figure, Line, Point, Rect, point};
use crate::text::Style;
use chart::{Kind, VertexId};
use rustc_hash::FxHashMap;

const PADDING: i32 = 10;
/// Between a region's contents and its sides.
const MARGIN: i32 = 18;
/// Arrows keep this far from a state's corners.
const CORNER: i32 = 16;
const LOOP_WIDTH: i32 = 26;
const FAN_PITCH: i32 = 24;

/// With its centre at the origin.
pub struct Body {
    pub drawing: Drawing,
    pub extent: Rect,
    pub ports: [Ports; 2],
    arrows: FxHashMap<(usize, usize), i32>,
    points: FxHashMap<VertexId, i32>,
}

/// How arrows meet one side of a round or diamond shape.
#[derive(Clone, Copy, Default)]
pub struct Fan {
    /// How far from the centre they turn towards it.
    pub depth: i32,
    /// The offset of the outermost two, if they go to the left and right tips.
    pub tips: Option<i32>,
}

impl Body {
    fn new(drawing: Drawing, extent: Rect, ports: [Ports; 2]) -> Self {
        let extent = extent.union(drawing.bounds());
        Self { drawing, extent, ports, arrows: FxHashMap::default(), points: FxHashMap::default() }
    }

    /// Where one end of an arrow crosses the border, on its way to `vertex`.
    pub fn gate(&self, end: (usize, usize), vertex: VertexId) -> Option<i32> {
        self.points.get(&vertex).or(self.arrows.get(&end)).copied()
    }
}

impl Layout<'_> {
    pub(super) fn body(&mut self, id: VertexId) -> Body {
        let chart = &self.plan.chart;
        let regions = chart.vertices[id].regions.iter().filter(|&&region| !chart.regions[region].vertices.is_empty());
        let regions: Vec<_> = regions.map(|&region| (self.region(region), &*chart.regions[region].name)).collect();
        match chart.vertices[id].kind {
            _ if !regions.is_empty() => self.composite(id, regions),
            Kind::State | Kind::Parallel => self.simple(id),
            _ => self.symbol(id),
        }
    }

    /// The name and the details of a vertex.
    fn texts(&self, id: VertexId, style: Style, width: i32) -> [Drawing; 2] {
        let (vertex, node) = (&self.plan.chart.vertices[id], &self.plan.nodes[id.index()]);
        let name = if matches!(vertex.kind, Kind::Initial | Kind::History { .. }) { "" } else { &vertex.name };
        [self.captions.name(node.owner, name, style), self.captions.details(node.owner, vertex, &node.internal, width)]
    }

    fn shape(&self, id: VertexId, rect: Rect, is_composite: bool) -> Drawing {
        let (mut drawing, kind) = (Drawing::default(), self.plan.chart.vertices[id].kind);
        drawing.mark(self.plan.nodes[id.index()].owner, rect, Figure::Shape { vertex: id, kind, is_composite });
        drawing
    }

    /// The width that the arrows at a side need.
    fn port_room(&self, id: VertexId) -> i32 {
        let [top, bottom] = self.degrees[id.index()];
        (top.max(bottom) - 1).max(0) * PITCH
    }

    fn simple(&self, id: VertexId) -> Body {
        let [mut name, details] = self.texts(id, Style::Name, 190);
        let (name_size, details_size) = (name.bounds(), details.bounds());
        let text_width = name_size.right.max(details_size.right) + 2 * PADDING;
        // Some spare width lets two arrows stay straight with a label between them.
        let width = (text_width + self.port_room(id).min(PITCH)).max(self.port_room(id) + 2 * CORNER).max(72);
        let head = name_size.bottom.max(Style::Name.line_height()) + 10;
        let text_height = head + if details.marks.is_empty() { 0 } else { details_size.bottom + 12 };
        let (loops, loops_height) = self.loops(id);
        let frame = Rect::around(Point::default(), (width + 1) / 2, (text_height.max(loops_height).max(36) + 1) / 2);
        let mut drawing = self.shape(id, frame, false);
        for mark in &mut name.marks {
            if let Figure::Text(.., align) = &mut mark.figure {
                mark.rect.right = mark.rect.right.max(name_size.right - 20);
                *align = Align::Centre;
            }
        }
        if details.marks.is_empty() {
            drawing.add(name, point(-name_size.right / 2, -name_size.bottom / 2));
        } else {
            drawing.add(name, point(-name_size.right / 2, frame.top + 6));
            self.rule(&mut drawing, id, frame, frame.top + head);
            drawing.add(details, point(frame.left + PADDING, frame.top + head + 5));
        }
        let ports = Side::BOTH.map(|_| Ports::Sliding { reach: frame.right - CORNER, taken: None });
        with_loops(drawing, frame, (loops, loops_height), ports)
    }

    fn rule(&self, drawing: &mut Drawing, id: VertexId, frame: Rect, y: i32) {
        drawing.mark(self.plan.nodes[id.index()].owner, Rect { top: y, bottom: y, ..frame }, Figure::Rule);
    }

    /// The arrows from a state to itself, one under the other to the right of x = 0, and the height they need.
    fn loops(&self, id: VertexId) -> (Drawing, i32) {
        let (mut drawing, mut top) = (Drawing::default(), PADDING);
        for &arrow in &self.plan.nodes[id.index()].loops {
            let transition = self.plan.arrows[arrow].transition;
            let label = self.captions.transition(transition);
            let (size, x) = (label.bounds(), LOOP_WIDTH.max(PITCH - label.bounds().left));
            let bottom = top + (size.height() + 6).max(20);
            let points = vec![point(0, top), point(x, top), point(x, bottom), point(0, bottom)];
            drawing.lines.push(Line { part: (arrow, 0), transition, points });
            drawing.add(label, point(x, (top + bottom) / 2));
            top = bottom + PADDING;
        }
        (drawing, top)
    }

    /// Its regions stand side by side, so that arrows reach each from above and from below.
    fn composite(&self, id: VertexId, regions: Vec<(Laid, &str)>) -> Body {
        let owner = self.plan.nodes[id.index()].owner;
        let (mut inside, mut gates, mut dividers) = (Drawing::default(), Vec::new(), Vec::new());
        let (mut width, mut height) = (0, 0);
        let titles = regions.iter().map(|(_, name)| {
            let mut title = Drawing::default();
            crate::caption::set(&mut title, owner, Style::Remark.wrap(name, 200), Style::Remark, 0, 4);
            title
        });
        let titles: Vec<_> = titles.collect();
        let titles_height = titles.iter().map(|title| title.bounds().bottom).max().unwrap_or(0);
        for ((laid, _), title) in regions.into_iter().zip(titles) {
            dividers.extend((width > 0).then_some(width));
            let (at, needed) = free_stretch(&laid.gates, -MARGIN, laid.width + MARGIN, title.bounds().right);
            let shift = width - needed.0;
            inside.add(title, point(shift + at, 0));
            inside.add(laid.drawing, point(shift, titles_height));
            gates.extend(laid.gates.into_iter().map(|gate| Gate { x: gate.x + shift, ..gate }));
            (width, height) = (shift + needed.1, height.max(laid.height + titles_height));
        }

        let [name, details] = self.texts(id, Style::Name, (width - 2 * PADDING).clamp(220, 520));
        let (name_size, details_size) = (name.bounds(), details.bounds());
        let (text_at, (mut left, mut right)) = free_stretch(&gates, 0, width, name_size.right.max(details_size.right));
        let taken = Side::BOTH.map(|side| {
            let spans = gates.iter().filter(|gate| gate.side == side);
            spans.map(|it| (it.x + it.extent.left, it.x + it.extent.right)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        });
        for (taken, degree) in taken.iter().zip(self.degrees[id.index()]) {
            let lacking = match taken {
                Some(taken) if degree > 0 => (degree + 2) * PITCH + taken.1 - taken.0,
                _ => self.port_room(id),
            } + 2 * CORNER
                - (right - left);
            (left, right) = (left - (lacking.max(0) + 1) / 2, right + (lacking.max(0) + 1) / 2);
        }
        right += (right - left) % 2;
        // What is narrower than its text stands in the middle.
        let centring = if gates.is_empty() { (left + right - width) / 2 } else { 0 };

        let name_height = if name.marks.is_empty() { 0 } else { name_size.bottom + 10 };
        let head = name_height + if details.marks.is_empty() { 0 } else { details_size.bottom + 11 };
        let loops = self.loops(id);
        let frame = Rect::around(Point::default(), (right - left) / 2, ((head + height).max(loops.1) + 1) / 2);
        let (shift, mut drawing) = (frame.left - left, self.shape(id, frame, true));
        for (text, top, bottom) in [(name, 6, name_height), (details, name_height + 5, head)] {
            if !text.marks.is_empty() {
                drawing.add(text, point(shift + text_at, frame.top + top));
                self.rule(&mut drawing, id, frame, frame.top + bottom);
            }
        }
        for x in dividers.into_iter().map(|x| x + shift + centring) {
            drawing.mark(owner, Rect { left: x, right: x, top: frame.top + head, ..frame }, Figure::Divider);
        }
        drawing.add(inside, point(shift + centring, frame.top + head));

        let (mut arrows, mut points) = (FxHashMap::default(), FxHashMap::default());
        for Gate { side, x, user, .. } in gates {
            match user {
                User::Arrow(end) => arrows.insert(end, x + shift),
                User::Point(vertex, symbol) => {
                    drawing.add(symbol, point(x + shift, side.of(frame)));
                    points.insert(vertex, x + shift)
                }
            };
        }
        let sliding = |taken: Option<(i32, i32)>| Ports::Sliding {
            reach: frame.right - CORNER,
            taken: taken.map(|(first, last)| (first + shift, last + shift)),
        };
        let mut body = Body { arrows, points, ..with_loops(drawing, frame, loops, taken.map(sliding)) };
        if taken.iter().any(Option::is_some) {
            body.extent = body.extent.union(Rect::around(Point::default(), 0, frame.bottom + 8));
        }
        body
    }

    /// A pseudostate or a final state, with its text to the right.
    fn symbol(&mut self, id: VertexId) -> Body {
        let (kind, degrees) = (self.plan.chart.vertices[id].kind, self.degrees[id.index()]);
        let [mut text, details] = self.texts(id, if kind == Kind::Final { Style::Name } else { Style::Remark }, 170);
        text.add(details, point(0, text.bounds().bottom));
        let text_height = text.bounds().bottom;
        let radius = match kind {
            Kind::Choice => 13,
            Kind::History { .. } => 12,
            Kind::Final => 11,
            Kind::Junction => 6,
            Kind::Fork | Kind::Join => {
                let frame = Rect::around(Point::default(), (self.port_room(id) + self.port_room(id) / 2 + 56) / 2, 3);
                let mut drawing = self.shape(id, frame, false);
                drawing.add(text, point(frame.right + 5, -text_height / 2));
                return Body::new(
                    drawing,
                    frame,
                    [0; 2].map(|_| Ports::Sliding { reach: frame.right - 8, taken: None }),
                );
            }
            _ => 8,
        };
        let mut extent = Rect::around(Point::default(), radius, radius);
        let mut drawing = self.shape(id, extent, false);
        if let Some(side) = plan::border(&self.plan.chart, id) {
            drawing.add(text, point(radius + 2, if side == Side::Top { 4 } else { -4 - text_height }));
            return Body::new(drawing, extent, degrees.map(|degree| Ports::Fixed(vec![0; degree as usize])));
        }
        let busier = Side::BOTH[usize::from(degrees[1] >= degrees[0])];
        let mut text_at = point(radius + 5, -text_height / 2);
        let ports = Side::BOTH.map(|side| {
            let has_tips = side == busier && degrees[side as usize] >= 2;
            let fanned = degrees[side as usize] - 2 * i32::from(has_tips);
            let mut offsets: Vec<_> = (0..fanned).map(|at| (2 * at + 1 - fanned) * FAN_PITCH / 2).collect();
            let spread = offsets.last().copied().unwrap_or(0);
            let depth = radius + if spread > 0 { 12 + spread / 2 } else { 0 };
            let tips = has_tips.then_some((spread + PITCH).max(radius + 20));
            if let Some(tip) = tips {
                offsets.insert(0, -tip);
                offsets.push(tip);
                text_at.y = if side == Side::Top { 4 } else { -4 - text_height };
            } else {
                text_at.x = text_at.x.max(spread + 6);
            }
            self.fans[id.index()][side as usize] = Fan { depth, tips };
            let reach = tips.unwrap_or(spread);
            extent = extent.union(Rect::new(-reach, side.sign() * depth, 2 * reach, 0));
            Ports::Fixed(offsets)
        });
        if !text.marks.is_empty() {
            drawing.add(text, text_at);
        }
        Body::new(drawing, extent, ports)
    }
}

fn with_loops(mut drawing: Drawing, frame: Rect, (loops, height): (Drawing, i32), ports: [Ports; 2]) -> Body {
    let reach = loops.lines.iter().map(|line| line.points[1].x).max().unwrap_or(0);
    drawing.add(loops, point(frame.right, -height / 2));
    Body::new(drawing, Rect { right: frame.right + reach, ..frame }, ports)
}

/// Finds room for text along the top from `left` to `right`, where no arrow comes in, or else makes room at one end.
/// Returns where the text begins, and the new ends.
fn free_stretch(gates: &[Gate], left: i32, right: i32, width: i32) -> (i32, (i32, i32)) {
    let on_top = gates.iter().filter(|gate| gate.side == Side::Top && width > 0);
    let mut spans: Vec<_> = on_top.map(|gate| (gate.x + gate.extent.left, gate.x + gate.extent.right)).collect();
    spans.sort_unstable();
    let (needed, mut start) = (width + 2 * PADDING, left);
    for &(first, last) in &spans {
        if first - start >= needed {
            break;
        }
        start = last;
    }
    match spans.first() {
        Some(&(first, _)) if start + needed > right && first - left >= right - start => {
            (first - needed + PADDING, (first - needed, right))
        }
        _ => (start + PADDING, (left, right.max(start + needed))),
    }
}
