//! What a picture is made of, in whole pixels with y downwards.

use crate::overlay::Badge;
use crate::text::Style;
use chart::{Kind, TransitionId, VertexId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Vertex(VertexId),
    Transition(TransitionId),
    /// The frame round several outermost regions.
    Chart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Debug)]
pub enum Figure {
    /// The vertex is one of the plan's, which has a few more than the chart.
    Shape {
        vertex: VertexId,
        kind: Kind,
        is_composite: bool,
    },
    /// One line.
    Text(String, Style, Align),
    Badge(Badge),
    /// Under a state's name, or under its actions.
    Rule,
    /// Between two regions.
    Divider,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub owner: Owner,
    pub rect: Rect,
    pub figure: Figure,
}

/// A transition's line, or a part of it.
#[derive(Clone, Debug)]
pub struct Line {
    /// Which of the plan's arrows it belongs to, and its place among that arrow's parts.
    pub part: (usize, usize),
    pub transition: TransitionId,
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub marks: Vec<Mark>,
    pub lines: Vec<Line>,
}

pub fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn distance(self, other: Self) -> f64 {
        f64::from(self.x - other.x).hypot(f64::from(self.y - other.y))
    }
}

impl Rect {
    pub fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn around(centre: Point, half_width: i32, half_height: i32) -> Self {
        Self::new(centre.x - half_width, centre.y - half_height, 2 * half_width, 2 * half_height)
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        point(self.left + self.width() / 2, self.top + self.height() / 2)
    }

    pub fn moved(self, by: Point) -> Self {
        Self::new(self.left + by.x, self.top + by.y, self.width(), self.height())
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

impl Drawing {
    pub fn mark(&mut self, owner: Owner, rect: Rect, figure: Figure) {
        self.marks.push(Mark { owner, rect, figure });
    }

    pub fn add(&mut self, other: Self, at: Point) {
        self.marks.extend(other.marks.into_iter().map(|mark| Mark { rect: mark.rect.moved(at), ..mark }));
        self.lines.extend(other.lines.into_iter().map(|mut line| {
            line.points.iter_mut().for_each(|own| *own = point(own.x + at.x, own.y + at.y));
            line
        }));
    }

    /// Holds the marks and the origin.
    pub fn bounds(&self) -> Rect {
        self.marks.iter().fold(Rect::default(), |bounds, mark| bounds.union(mark.rect))
    }

    /// Its mirror image in the line x = 0, with text that still reads.
    pub fn mirror(&mut self) {
        for Mark { rect, figure, .. } in &mut self.marks {
            (rect.left, rect.right) = (-rect.right, -rect.left);
            if let Figure::Text(_, _, align) = figure {
                *align = Align::Right;
            }
        }
    }
}
