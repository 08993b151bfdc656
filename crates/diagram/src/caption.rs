//! Sets the text of vertices and transitions, with their badges.

use crate::drawing::{Align, Drawing, Figure, Owner, Rect, point};
use crate::overlay::{Badge, Looks, goal_badge};
use crate::text::Style;
use chart::{Chart, Transition, TransitionId, Vertex, VertexId};

const BADGE: i32 = 18;
const NAME_WIDTH: i32 = 220;

pub struct Captions<'c> {
    pub chart: &'c Chart,
    pub looks: &'c Looks<'c>,
    /// Where a transition's label wraps.
    pub label_width: i32,
}

/// `coin [credit >= 200] / unlock();`.
pub fn label(transition: &Transition) -> String {
    format!("{} {}", transition.condition(), effect(transition)).trim().to_owned()
}

/// Its name, or else its kind.
pub fn described(chart: &Chart, id: VertexId) -> String {
    let vertex = &chart.vertices[id];
    if vertex.name.is_empty() { vertex.kind.noun().to_owned() } else { vertex.name.chars().take(200).collect() }
}

fn effect(transition: &Transition) -> String {
    let effect = transition.effect.as_ref().filter(|effect| !effect.text.is_empty());
    effect.map_or(String::new(), |effect| format!("/ {}", effect.text))
}

/// Each with its keyword.
pub fn actions(vertex: &Vertex) -> impl Iterator<Item = (&'static str, &chart::code::Action)> {
    let kinds = [("entry", &vertex.entry), ("do", &vertex.during), ("exit", &vertex.exit)];
    kinds.into_iter().flat_map(|(keyword, actions)| actions.iter().map(move |action| (keyword, action)))
}

pub fn badge_size(badge: Badge) -> (i32, i32) {
    match badge {
        Badge::Covered | Badge::Missed => (14, 14),
        _ => (BADGE.max(4 + 7 * badge.text().len() as i32) / 2 * 2, BADGE),
    }
}

/// Sets lines from `top` down, and returns where they end.
pub fn set(drawing: &mut Drawing, owner: Owner, lines: Vec<String>, style: Style, left: i32, mut top: i32) -> i32 {
    for line in lines {
        let rect = Rect::new(left, top, style.width(&line), style.line_height());
        drawing.mark(owner, rect, Figure::Text(line, style, Align::Left));
        top = rect.bottom;
    }
    top
}

fn label_lines(transition: &Transition, width: i32) -> Vec<String> {
    let whole = Style::Code.wrap(&label(transition), width);
    if whole.len() <= 1 {
        return whole;
    }
    let condition = transition.condition();
    let guard = transition.guard.as_ref().filter(|_| Style::Code.width(&condition) > width);
    let (triggers, guard) = condition.split_at(condition.len() - guard.map_or(0, |guard| guard.text.len() + 2));
    [triggers, guard, &effect(transition)].iter().flat_map(|part| Style::Code.wrap(part, width)).collect()
}

impl Captions<'_> {
    /// For an upright line through the origin: the badges on it, and the text to its right.
    pub fn transition(&self, id: TransitionId) -> Drawing {
        let (mut drawing, owner, badges) = (Drawing::default(), Owner::Transition(id), self.looks.badges(id));
        let mut top = -badges.iter().map(|&badge| badge_size(badge).1 + 1).sum::<i32>() / 2;
        for badge in badges {
            let (width, height) = badge_size(badge);
            drawing.mark(owner, Rect::new(-width / 2, top, width, height), Figure::Badge(badge));
            top += height + 1;
        }
        let lines = label_lines(&self.chart.transitions[id], self.label_width);
        let (left, top) = (drawing.bounds().right.max(2) + 4, -(lines.len() as i32) * Style::Code.line_height() / 2);
        set(&mut drawing, owner, lines, Style::Code, left, top);
        drawing
    }

    pub fn name(&self, owner: Owner, name: &str, style: Style) -> Drawing {
        let mut drawing = Drawing::default();
        set(&mut drawing, owner, style.wrap(name, NAME_WIDTH), style, 0, 0);
        let width = drawing.bounds().right;
        if let Owner::Vertex(vertex) = owner
            && let Some(badge) = goal_badge(self.looks.vertex(vertex))
        {
            let (badge_width, height) = badge_size(badge);
            drawing.mark(owner, Rect::new(width + 4, 0, badge_width, height), Figure::Badge(badge));
        }
        drawing
    }

    /// The actions, internal transitions and remarks of a vertex.
    pub fn details(&self, owner: Owner, vertex: &Vertex, internal: &[TransitionId], width: i32) -> Drawing {
        let (mut drawing, mut top, mut last) = (Drawing::default(), 0, "");
        let indent = actions(vertex).map(|(keyword, _)| Style::Keyword.width(&format!("{keyword} / "))).max();
        let indent = indent.unwrap_or(0);
        for (keyword, action) in actions(vertex).filter(|(_, action)| !action.text.trim().is_empty()) {
            if std::mem::replace(&mut last, keyword) != keyword {
                set(&mut drawing, owner, vec![format!("{keyword} /")], Style::Keyword, 0, top);
            }
            top = set(&mut drawing, owner, Style::Code.wrap(&action.text, width - indent), Style::Code, indent, top);
        }
        for &id in internal {
            let (mut row, owner) = (Drawing::default(), Owner::Transition(id));
            let mut left = 0;
            for badge in self.looks.badges(id) {
                let (width, height) = badge_size(badge);
                row.mark(owner, Rect::new(left, 0, width, height), Figure::Badge(badge));
                left += width + 3;
            }
            let mut lines = label_lines(&self.chart.transitions[id], width);
            let rest = lines.split_off(lines.len().min(1));
            lines.resize(1, "(no trigger)".into());
            let first = (row.bounds().bottom - Style::Code.line_height()).max(0) / 2;
            let below = set(&mut row, owner, lines, Style::Code, left, first);
            set(&mut row, owner, rest, Style::Code, left + 10, below);
            let height = row.bounds().bottom;
            drawing.add(row, point(0, top + 1));
            top += height + 1;
        }
        for remark in &vertex.remarks {
            top = set(&mut drawing, owner, Style::Remark.wrap(remark, width), Style::Remark, 0, top);
        }
        drawing
    }
}
