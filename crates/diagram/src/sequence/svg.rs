//! A sequence diagram as SVG.

use super::{Item, Sequence};
use crate::svg::pen::escaped;
use crate::text::Style;
use std::fmt::Write;

const MARGIN: i32 = 20;
const HEAD: i32 = 30;
/// Half the width of the bar on a lifeline that is busy.
const BAR: i32 = 5;
/// The widths at which the title, the text of a message, and any other, is wrapped.
const WIDEST_TITLE: i32 = 560;
const WIDEST_MESSAGE: i32 = 340;
const WIDEST_NOTE: i32 = 260;
const INK: &str = "#263238";
const FAINT: &str = "#78909c";

fn width(lines: &[String]) -> i32 {
    lines.iter().map(|line| Style::Code.width(line)).max().unwrap_or(0)
}

/// The middle of each lifeline, and the width of the whole.
fn columns(sequence: &Sequence) -> (Vec<i32>, i32) {
    let mut halves: Vec<_> = sequence.lifelines.iter().map(|name| Style::Name.width(name) / 2 + 12).collect();
    let (mut spans, mut least) = (Vec::new(), Style::Title.width(&sequence.title).min(WIDEST_TITLE));
    for item in &sequence.items {
        match item {
            Item::Call { from, to, text } | Item::Reply { from, to, text } | Item::Signal { from, to, text } => {
                spans.push((*from.max(to), *from.min(to), width(&Style::Code.wrap(text, WIDEST_MESSAGE)) + 40));
            }
            Item::Note { over, text, .. } => {
                halves[*over] = halves[*over].max(width(&Style::Code.wrap(text, WIDEST_NOTE)) / 2 + 8)
            }
            Item::Heading(text) | Item::Gap(text) | Item::Loop(text) => {
                least = least.max(Style::Code.width(text).min(WIDEST_MESSAGE) + 60)
            }
            Item::End => {}
        }
    }
    let mut middles: Vec<i32> = Vec::new();
    for (index, half) in halves.iter().enumerate() {
        let beside = middles.last().map_or(MARGIN + half, |last| last + halves[index - 1] + half + 16);
        let spanned = spans
            .iter()
            .filter(|(right, left, _)| *right == index && *left < index)
            .map(|(_, left, room)| middles[*left] + room);
        middles.push(spanned.fold(beside, i32::max));
    }
    let right = middles.last().zip(halves.last()).map_or(0, |(middle, half)| middle + half);
    (middles, right.max(least + MARGIN) + MARGIN)
}

/// Draws from the top down.
struct Painter {
    middles: Vec<i32>,
    width: i32,
    y: i32,
    /// Where each lifeline's open bars began, and each open loop.
    busy: Vec<Vec<i32>>,
    loops: Vec<i32>,
    /// What lies behind the messages, and those.
    bars: Vec<String>,
    front: String,
}

impl Painter {
    /// Moves below them.
    fn lines(&mut self, lines: &[String], x: i32, anchor: &str, style: Style, more: &str) {
        for line in lines {
            self.y += style.line_height();
            let (y, size, text) = (self.y - 3, style.size(), escaped(line));
            let _ = writeln!(
                self.front,
                "<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\" font-size=\"{size}\"{more}>{text}</text>"
            );
        }
    }

    /// Text on a ground that hides the lifelines.
    fn boxed(&mut self, lines: &[String], middle: i32, look: &str, more: &str) {
        let (room, height) = (width(lines) + 12, lines.len() as i32 * Style::Code.line_height() + 8);
        let _ = writeln!(
            self.front,
            "<rect x=\"{}\" y=\"{}\" width=\"{room}\" height=\"{height}\" rx=\"3\" {look}/>",
            middle - room / 2,
            self.y
        );
        self.y += 4;
        self.lines(lines, middle, "middle", Style::Code, more);
        self.y += 12;
    }

    fn edge(&self, lifeline: usize, is_right: bool) -> i32 {
        let (middle, depth) = (self.middles[lifeline], self.busy[lifeline].len() as i32);
        match (depth, is_right) {
            (0, _) => middle,
            (_, true) => middle + BAR * depth,
            (_, false) => middle + BAR * (depth - 2),
        }
    }

    fn label(&mut self, from: usize, to: usize, text: &str) {
        let (lines, x) = (Style::Code.wrap(text, WIDEST_MESSAGE), self.middles[from.min(to)] + 20);
        let (room, height) = (width(&lines), lines.len() as i32 * Style::Code.line_height());
        let _ = writeln!(
            self.front,
            "<rect x=\"{x}\" y=\"{}\" width=\"{room}\" height=\"{height}\" fill=\"#ffffff\" opacity=\"0.85\"/>",
            self.y
        );
        self.lines(&lines, x, "start", Style::Code, "");
        self.y += 3;
    }

    fn arrow(&mut self, from: usize, to: usize, is_dashed: bool, is_filled: bool) {
        let (start, end, y) = (self.edge(from, from < to), self.edge(to, to < from), self.y);
        let (back, dashes) =
            (if from < to { end - 9 } else { end + 9 }, if is_dashed { " stroke-dasharray=\"5 3\"" } else { "" });
        let (close, fill) = if is_filled { ("Z", INK) } else { ("", "none") };
        let _ = writeln!(self.front, "<path d=\"M{start} {y}H{end}\" stroke=\"{INK}\"{dashes}/>");
        let _ = writeln!(
            self.front,
            "<path d=\"M{back} {}L{end} {y}L{back} {}{close}\" stroke=\"{INK}\" fill=\"{fill}\"/>",
            y - 4,
            y + 4
        );
    }

    fn release(&mut self, lifeline: usize) {
        let Some(top) = self.busy[lifeline].pop() else { return };
        let (x, height) = (self.middles[lifeline] + BAR * (self.busy[lifeline].len() as i32 - 1), self.y - top);
        self.bars.push(format!(
            "<rect x=\"{x}\" y=\"{top}\" width=\"{}\" height=\"{height}\" fill=\"#eceff1\" stroke=\"{INK}\"/>\n",
            2 * BAR
        ));
    }

    fn item(&mut self, item: &Item) {
        let (middle, right) = (self.width / 2, self.width - MARGIN / 2);
        match *item {
            Item::Call { from, to, ref text } | Item::Signal { from, to, ref text } => {
                let is_call = matches!(item, Item::Call { .. });
                self.label(from, to, text);
                self.busy[to].extend(is_call.then_some(self.y));
                self.arrow(from, to, false, is_call);
                self.y += 10;
            }
            Item::Reply { from, to, ref text } => {
                if !text.is_empty() {
                    self.label(from, to, text);
                    self.arrow(from, to, true, false);
                }
                self.release(from);
                self.y += 9;
            }
            Item::Note { over, ref text, is_failure } => {
                let look = if is_failure {
                    "fill=\"#ffd7d7\" stroke=\"#c62828\""
                } else {
                    "fill=\"#fff9db\" stroke=\"#b59f3b\""
                };
                self.boxed(&Style::Code.wrap(text, WIDEST_NOTE), self.middles[over], look, "");
            }
            Item::Heading(ref text) => {
                let _ =
                    writeln!(self.front, "<path d=\"M{} {}H{right}\" stroke=\"{FAINT}\"/>", MARGIN / 2, self.y + 11);
                self.boxed(
                    &Style::Code.wrap(text, WIDEST_MESSAGE),
                    middle,
                    &format!("fill=\"#eceff1\" stroke=\"{FAINT}\""),
                    "",
                );
            }
            Item::Gap(ref text) => {
                self.boxed(
                    &Style::Code.wrap(&format!("… {text} …"), WIDEST_MESSAGE),
                    middle,
                    "fill=\"#ffffff\"",
                    " font-style=\"italic\"",
                );
            }
            Item::Loop(ref text) => {
                let label = format!("loop {text}");
                self.loops.push(self.y);
                self.boxed(
                    std::slice::from_ref(&label),
                    MARGIN / 2 + Style::Code.width(&label) / 2 + 6,
                    &format!("fill=\"#ffffff\" stroke=\"{INK}\""),
                    "",
                );
            }
            Item::End => {
                let (top, left) = (self.loops.pop().unwrap_or(self.y), MARGIN / 2);
                let (room, height) = (right - left, self.y - top);
                let _ = writeln!(
                    self.front,
                    "<rect x=\"{left}\" y=\"{top}\" width=\"{room}\" height=\"{height}\" rx=\"3\" fill=\"none\" stroke=\"{INK}\"/>"
                );
                self.y += 10;
            }
        }
    }
}

impl Sequence {
    /// `remark` becomes a comment.
    pub fn svg(&self, remark: &str) -> String {
        let ((middles, width), (loops, bars, front)) = (columns(self), Default::default());
        let mut painter =
            Painter { busy: vec![Vec::new(); middles.len()], middles, width, y: MARGIN - 6, loops, bars, front };
        painter.lines(
            &Style::Title.wrap(&self.title, width - 2 * MARGIN),
            MARGIN,
            "start",
            Style::Title,
            " font-weight=\"bold\"",
        );
        let top = painter.y + 12;
        for (name, middle) in self.lifelines.iter().zip(painter.middles.clone()) {
            let room = Style::Name.width(name) + 20;
            let _ = writeln!(
                painter.front,
                "<rect x=\"{}\" y=\"{top}\" width=\"{room}\" height=\"{HEAD}\" rx=\"4\" fill=\"#e3f2fd\" stroke=\"{INK}\"/>",
                middle - room / 2
            );
            painter.y = top + 7;
            painter.lines(std::slice::from_ref(name), middle, "middle", Style::Name, " font-weight=\"bold\"");
        }
        painter.y = top + HEAD + 12;
        self.items.iter().for_each(|item| painter.item(item));
        let (bottom, height) = (painter.y + 4, painter.y + MARGIN);
        let lifeline = |middle| {
            format!("<path d=\"M{middle} {}V{bottom}\" stroke=\"{FAINT}\" stroke-dasharray=\"4 4\"/>\n", top + HEAD)
        };
        // An inner bar ends first, and lies on top.
        painter.bars.reverse();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\" fill=\"{INK}\">\n<!-- {remark} -->\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n{}{}{}</svg>\n",
            escaped(&self.title),
            painter.middles.iter().map(lifeline).collect::<String>(),
            painter.bars.concat(),
            painter.front,
        )
    }
}
