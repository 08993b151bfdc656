//! The SVG of each figure.

use crate::drawing::{Align, Figure, Mark, Point, Rect};
use crate::overlay::{Badge, Look};
use crate::text::{Style, visible};
use chart::Kind;
use std::fmt::{Arguments, Write};

const BEND: f64 = 8.0;

#[derive(Default)]
pub struct Pen {
    pub text: String,
}

pub fn escaped(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn stroke(look: Look, is_arrow: bool) -> String {
    let (width, dashes) = match look {
        Look::Dimmed => ("1", ""),
        Look::Plain => ("1.2", ""),
        Look::Covered => ("1.4", ""),
        Look::Missed => ("1.8", " stroke-dasharray=\"6 4\""),
        Look::Taken => (if is_arrow { "2.2" } else { "1.6" }, ""),
    };
    format!("stroke=\"{}\" stroke-width=\"{width}\"{dashes}", look.colours().0)
}

/// The point at `distance` from `from` on the way to `to`, and then `aside` to the left.
fn along(from: Point, to: Point, distance: f64, aside: f64) -> String {
    let length = from.distance(to).max(1.0);
    let (dx, dy) = (f64::from(to.x - from.x) / length, f64::from(to.y - from.y) / length);
    let tenths = |value: f64| (value * 10.0).round() / 10.0 + 0.0;
    let (x, y) = (f64::from(from.x) + dx * distance + dy * aside, f64::from(from.y) + dy * distance - dx * aside);
    format!("{} {}", tenths(x), tenths(y))
}

impl Pen {
    pub fn put(&mut self, line: Arguments<'_>) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{line}");
    }

    pub fn moved(&mut self, x: i32, y: i32, draw: impl FnOnce(&mut Self)) {
        self.put(format_args!("<g transform=\"translate({x} {y})\">"));
        draw(self);
        self.put(format_args!("</g>"));
    }

    pub fn element(&mut self, kind: &str, index: usize, look: Look, tooltip: &str, draw: impl FnOnce(&mut Self)) {
        let (look, tooltip) = (look.name(), escaped(tooltip));
        self.put(format_args!("<g class=\"{kind} {look}\" data-{kind}=\"{index}\"><title>{tooltip}</title>"));
        draw(self);
        self.put(format_args!("</g>"));
    }

    pub fn mark(&mut self, Mark { rect, figure, .. }: &Mark, look: Look) {
        let (Rect { left, top, right, bottom }, colour) = (*rect, look.colours().0);
        match figure {
            Figure::Shape { kind, is_composite, .. } => self.shape(*rect, *kind, *is_composite, look),
            Figure::Text(text, style, align) => self.words(*rect, text, *style, *align, look),
            Figure::Badge(badge) => self.badge(*rect, *badge),
            Figure::Rule => {
                self.put(format_args!("<path d=\"M{left} {top}H{right}\" stroke=\"{colour}\" stroke-width=\"0.6\"/>"));
            }
            Figure::Divider => {
                self.put(format_args!(
                    "<path d=\"M{left} {top}V{bottom}\" stroke=\"{colour}\" stroke-dasharray=\"9 5\"/>"
                ));
            }
        }
    }

    fn rect(&mut self, rect: Rect, radius: i32, paint: &str) {
        let (x, y, width, height) = (rect.left, rect.top, rect.width(), rect.height());
        self.put(format_args!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\" {paint}/>"
        ));
    }

    fn circle(&mut self, Point { x, y }: Point, radius: i32, paint: &str) {
        self.put(format_args!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" {paint}/>"));
    }

    pub fn shape(&mut self, rect: Rect, kind: Kind, is_composite: bool, look: Look) {
        let ((colour, fill), centre, radius) = (look.colours(), rect.centre(), rect.width() / 2);
        let (Point { x, y }, stroke) = (centre, stroke(look, false));
        let (solid, hollow) = (format!("fill=\"{colour}\""), format!("fill=\"#ffffff\" {stroke}"));
        match kind {
            _ if is_composite => self.rect(rect, 12, &format!("fill=\"{fill}\" fill-opacity=\"0.25\" {stroke}")),
            Kind::State | Kind::Parallel => self.rect(rect, 9, &format!("fill=\"{fill}\" {stroke}")),
            Kind::Initial | Kind::Junction => self.circle(centre, radius, &solid),
            Kind::Fork | Kind::Join => self.rect(rect, 1, &solid),
            Kind::Choice => {
                let Rect { left, top, right, bottom } = rect;
                self.put(format_args!("<path d=\"M{x} {top}L{right} {y}L{x} {bottom}L{left} {y}Z\" {hollow}/>"));
            }
            Kind::EntryPoint => self.circle(centre, radius, &hollow),
            Kind::ExitPoint => {
                self.circle(centre, radius, &hollow);
                self.cross(centre, 5, &stroke);
            }
            Kind::Final => {
                self.circle(centre, radius, &hollow);
                self.circle(centre, radius - 4, &solid);
            }
            Kind::History { deep } => {
                self.circle(centre, radius, &hollow);
                let line = Rect::around(centre, radius, Style::Name.line_height() / 2);
                self.words(line, if deep { "H*" } else { "H" }, Style::Name, Align::Centre, look);
            }
        }
    }

    fn cross(&mut self, Point { x, y }: Point, arm: i32, paint: &str) {
        let (left, top, side) = (x - arm, y - arm, 2 * arm);
        self.put(format_args!("<path d=\"M{left} {top}l{side} {side}m0 -{side}l-{side} {side}\" {paint}/>"));
    }

    pub fn words(&mut self, rect: Rect, text: &str, style: Style, align: Align, look: Look) {
        let (x, anchor) = match align {
            Align::Left => (rect.left, ""),
            Align::Centre => (rect.centre().x, " text-anchor=\"middle\""),
            Align::Right => (rect.right, " text-anchor=\"end\""),
        };
        let font = match style {
            Style::Title | Style::Name => format!(" font-size=\"{}\" font-weight=\"bold\"", style.size()),
            Style::Remark => " font-style=\"italic\"".into(),
            Style::Code | Style::Keyword => String::new(),
        };
        let colour = match (look, style) {
            (Look::Dimmed, _) => "#6b7480",
            (_, Style::Keyword | Style::Remark) => "#556070",
            _ => "#111827",
        };
        let (y, text) = (rect.top + style.size(), escaped(text));
        self.put(format_args!("<text x=\"{x}\" y=\"{y}\" fill=\"{colour}\"{font}{anchor}>{text}</text>"));
    }

    pub fn badge(&mut self, rect: Rect, badge: Badge) {
        let (centre, blue) = (rect.centre(), Look::Taken.colours().0);
        let (fill, outline, ink) = match badge {
            Badge::Step(_) => (blue, blue, "#ffffff"),
            Badge::More(_) => ("#ffffff", blue, blue),
            Badge::Covered => ("#ffffff", Look::Covered.colours().0, Look::Covered.colours().0),
            Badge::Missed => (Look::Missed.colours().0, Look::Missed.colours().0, "#ffffff"),
        };
        self.rect(rect, rect.height() / 2, &format!("fill=\"{fill}\" stroke=\"{outline}\""));
        let (Point { x, y }, paint) = (centre, format!("fill=\"none\" stroke=\"{ink}\" stroke-width=\"1.7\""));
        match badge {
            Badge::Covered => self.put(format_args!("<path d=\"M{x} {y}m-3.5 0l2.5 3l4.5 -6\" {paint}/>")),
            Badge::Missed => self.cross(centre, 3, &paint),
            Badge::Step(_) | Badge::More(_) => self.put(format_args!(
                "<text x=\"{x}\" y=\"{}\" fill=\"{ink}\" font-weight=\"bold\" text-anchor=\"middle\">{}</text>",
                y + 4,
                badge.text()
            )),
        }
    }

    /// A line with round bends, and a head whose tip is the last point.
    pub fn arrow(&mut self, points: &[Point], look: Look) {
        let [.., before, tip] = *points else { return };
        let (length, half_width) = if look == Look::Taken { (11.0, 4.8) } else { (9.0, 3.8) };
        let mut path = format!("M{} {}", points[0].x, points[0].y);
        for (at, corner) in points.windows(3).enumerate() {
            let [from, turn, to] = [corner[0], corner[1], corner[2]];
            let after = if at + 3 == points.len() { turn.distance(to) - length } else { turn.distance(to) / 2.0 };
            let radius = BEND.min(from.distance(turn) / 2.0).min(after).max(0.0);
            let (start, end) = (along(turn, from, radius, 0.0), along(turn, to, radius, 0.0));
            path += &format!("L{start}Q{} {} {end}", turn.x, turn.y);
        }
        let [notch, left, right] = [(length - 2.0, 0.0), (length, half_width), (length, -half_width)]
            .map(|(back, aside)| along(tip, before, back, aside));
        self.put(format_args!("<path d=\"{path}L{notch}\" fill=\"none\" {}/>", stroke(look, true)));
        let colour = look.colours().0;
        self.put(format_args!("<path d=\"M{} {}L{left}L{notch}L{right}Z\" fill=\"{colour}\"/>", tip.x, tip.y));
    }
}
