//! The key to a route or to coverage, under the picture.

use super::pen::Pen;
use crate::caption::badge_size;
use crate::drawing::{Align, Rect, point};
use crate::overlay::{Badge, Look, Looks, Overlay, covered, goal_badge};
use crate::text::Style;
use chart::{Chart, Kind};
use source::counted;

const ROW: i32 = 24;
const SAMPLE: i32 = 52;

/// A sample of a state and of a transition, and what their look means.
pub struct Entry {
    look: Look,
    badge: Option<Badge>,
    text: String,
}

pub fn entries(chart: &Chart, looks: &Looks<'_>) -> Vec<Entry> {
    match looks.overlay {
        Overlay::None => Vec::new(),
        Overlay::Route { steps, .. } => {
            let mut text =
                format!("On the route, with the number of the step ({} in all", counted(steps.len(), "step"));
            match steps.iter().filter(|taken| taken.is_empty()).count() {
                0 => text += ")",
                idle => text += &format!(", {idle} without a transition)"),
            }
            let mut entries = vec![Entry { look: Look::Taken, badge: Some(Badge::Step(1)), text }];
            let mut badges = chart.transitions.iter().flat_map(|(id, _)| looks.badges(id));
            if let Some(badge @ Badge::More(count)) = badges.find(|badge| matches!(badge, Badge::More(_))) {
                let text = format!("Taken in {count} further steps");
                entries.push(Entry { look: Look::Taken, badge: Some(badge), text });
            }
            entries.push(Entry { look: Look::Dimmed, badge: None, text: "Not on the route".into() });
            entries
        }
        Overlay::Coverage { states, transitions } => {
            let entry = |look, word: &str, states, transitions| {
                let text = format!("{word}: {}, {}", counted(states, "state"), counted(transitions, "transition"));
                Entry { look, badge: goal_badge(look), text }
            };
            let hit = (covered(states), covered(transitions));
            vec![
                entry(Look::Covered, "Covered", hit.0, hit.1),
                entry(Look::Missed, "Missed", states.len() - hit.0, transitions.len() - hit.1),
            ]
        }
    }
}

pub fn width(entries: &[Entry]) -> i32 {
    entries.iter().map(|entry| 2 * SAMPLE + Style::Code.width(&entry.text)).max().unwrap_or(0)
}

pub fn height(entries: &[Entry]) -> i32 {
    if entries.is_empty() { 0 } else { entries.len() as i32 * ROW + 10 }
}

pub fn draw(pen: &mut Pen, entries: &[Entry], width: i32) {
    pen.put(format_args!("<path d=\"M0 0H{width}\" stroke=\"#d1d5db\"/>"));
    for (row, entry) in (0..).zip(entries) {
        let y = row * ROW + 20;
        pen.shape(Rect::new(0, y - 9, 32, 18), Kind::State, false, entry.look);
        pen.arrow(&[point(32, y), point(2 * SAMPLE - 10, y)], entry.look);
        if let Some(badge) = entry.badge {
            let (width, height) = badge_size(badge);
            pen.badge(Rect::around(point(SAMPLE + 7, y), width / 2, height / 2), badge);
        }
        pen.words(Rect::new(2 * SAMPLE, y - 7, 0, 0), &entry.text, Style::Code, Align::Left, Look::Plain);
    }
}
