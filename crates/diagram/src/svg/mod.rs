//! Writes the picture as SVG. Looks are presentation attributes, so that any style sheet of a page overrides them.

mod legend;
pub(crate) mod pen;

use crate::caption::{self, described};
use crate::drawing::{Drawing, Figure, Mark, Owner};
use crate::layout;
use crate::overlay::{Look, Looks, Overlay};
use crate::text::Style;
use chart::{Chart, Checked, TransitionId};
use pen::{Pen, escaped};
use rustc_hash::FxHashMap;

const MARGIN: i32 = 24;
const MOST_STEPS_IN_TOOLTIP: usize = 50;

/// A picture that needs no other file. Each vertex is a group with `data-vertex`, and each transition one with
/// `data-transition`; their values are the indices in the chart.
pub fn svg(chart: &Chart, overlay: &Overlay) -> Checked<String> {
    let looks = Looks::new(chart, overlay);
    let picture = layout::picture(chart, &looks)?;
    let legend = legend::entries(chart, &looks);
    let (mut heading, room) = (Drawing::default(), picture.width.max(legend::width(&legend)).max(320));
    let below = caption::set(&mut heading, Owner::Chart, Style::Title.wrap(&chart.name, room), Style::Title, 0, 0);
    let summary = Style::Name.wrap(&looks.summary().unwrap_or_default(), room);
    let top = MARGIN + caption::set(&mut heading, Owner::Chart, summary, Style::Name, 0, below + 3);
    let inner = picture.width.max(heading.bounds().right).max(legend::width(&legend));
    let (width, height) = (inner + 2 * MARGIN, top + picture.height + legend::height(&legend) + MARGIN / 2);

    let mut pen = Pen::default();
    pen.put(format_args!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\" font-size=\"11\">"
    ));
    pen.put(format_args!("<title>{}</title>", escaped(&chart.name)));
    pen.put(format_args!("<rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>"));
    pen.moved(MARGIN, MARGIN - 4, |pen| heading.marks.iter().for_each(|mark| pen.mark(mark, Look::Plain)));
    pen.moved((width - picture.width) / 2, top, |pen| elements(pen, chart, &looks, &picture.drawing));
    if !legend.is_empty() {
        pen.moved(MARGIN, top + picture.height, |pen| legend::draw(pen, &legend, inner));
    }
    pen.put(format_args!("</svg>"));
    Ok(pen.text)
}

/// States from the outside in, and then transitions, with those on top that matter most.
fn elements(pen: &mut Pen, chart: &Chart, looks: &Looks<'_>, drawing: &Drawing) {
    let (mut marks, mut lines) = (FxHashMap::<_, Vec<&Mark>>::default(), FxHashMap::<_, Vec<_>>::default());
    drawing.marks.iter().for_each(|mark| marks.entry(mark.owner).or_default().push(mark));
    drawing.lines.iter().for_each(|line| lines.entry(line.transition).or_default().push(line));
    let draw = |pen: &mut Pen, owner, look| marks.get(&owner).into_iter().flatten().for_each(|it| pen.mark(it, look));
    draw(pen, Owner::Chart, Look::Plain);
    for mark in drawing.marks.iter().filter(|mark| matches!(mark.figure, Figure::Shape { .. })) {
        if let Owner::Vertex(id) = mark.owner {
            let look = looks.vertex(id);
            let tooltip = described(chart, id) + &verdict(look);
            pen.element("vertex", id.index(), look, &tooltip, |pen| draw(pen, mark.owner, look));
        }
    }
    let mut transitions: Vec<_> = chart.transitions.iter().map(|(id, _)| (looks.transition(id), id)).collect();
    transitions.sort_by_key(|&(look, _)| look);
    for (look, id) in transitions {
        pen.element("transition", id.index(), look, &tooltip(chart, looks, id), |pen| {
            lines.get(&id).into_iter().flatten().for_each(|line| pen.arrow(&line.points, look));
            draw(pen, Owner::Transition(id), look);
        });
    }
}

fn verdict(look: Look) -> String {
    if matches!(look, Look::Covered | Look::Missed) { format!(" ({})", look.name()) } else { String::new() }
}

fn tooltip(chart: &Chart, looks: &Looks<'_>, id: TransitionId) -> String {
    let (transition, steps) = (&chart.transitions[id], looks.steps(id));
    let mut text = described(chart, transition.source);
    for (at, &target) in transition.targets.iter().enumerate() {
        text = text + if at == 0 { " → " } else { ", " } + &described(chart, target);
    }
    let label = caption::label(transition);
    if !label.is_empty() {
        text = format!("{text}: {label}");
    }
    if !steps.is_empty() {
        let numbers: Vec<_> = steps.iter().take(MOST_STEPS_IN_TOOLTIP).map(usize::to_string).collect();
        let (plural, more) =
            (if steps.len() > 1 { "s" } else { "" }, if numbers.len() < steps.len() { ", …" } else { "" });
        text = format!("{text} (step{plural} {}{more})", numbers.join(", "));
    }
    text + &verdict(looks.transition(id))
}
