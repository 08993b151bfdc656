//! Seeded random charts, and a few written ones, in every form.

mod forms;
mod geometry;

use chart::code::{self, Snippet};
use chart::{Chart, Kind, Rules, Transition, Trigger, TriggerKind, VertexId};
use source::{Sources, Span};

const PLACE: Span = Span { start: 0, ..Span::NONE };
const EQUIVALENT: &str = include_str!("../../tests/charts/equivalent.puml");
const PRESS: &str = include_str!("../../tests/charts/press.puml");

fn read(text: &str) -> Chart {
    let found = chart::read::file("chart.puml", text.as_bytes(), &Sources::default()).remove(0);
    found.chart.unwrap_or_else(|errors| panic!("{errors:?}\n{text}"))
}

/// Any vertex may have arrows to any other. With SCXML's rules, some have several targets or are local.
fn random(seed: u64, vertices: usize, transitions: usize, rules: Rules) -> Chart {
    use Kind::*;
    let (mut random, mut chart) = (fastrand::Rng::with_seed(seed), Chart::new("Random", PLACE, rules));
    let mut regions: Vec<_> = (0..1 + usize::from(seed % 7 == 6)).map(|_| chart.add_region(None)).collect();
    let actions =
        ["x = 1;", "a--\nb--", "if (x > 2) { ring(x, \"so  far\"); } // why\nlong_name = -(-x) * (y + 0x10u);"];
    let action = |random: &mut fastrand::Rng| {
        code::action(&Snippet::verbatim(actions[random.usize(..actions.len())], PLACE), rules).unwrap()
    };
    for at in 0..vertices {
        let odd = [Final, Initial, History { deep: true }, Choice, Junction, Fork, Join, EntryPoint, ExitPoint];
        let kind = odd.get(random.usize(..3 * odd.len())).copied().unwrap_or(State);
        let name = [format!("S{at}"), format!("状態{at}"), format!("WaitingForALongTime{at}")][at % 3].clone();
        let vertex = chart.add_vertex(regions[random.usize(..regions.len())], kind, name, PLACE);
        if kind == State {
            chart.vertices[vertex].entry.extend(random.bool().then(|| action(&mut random)));
            regions.extend((0..random.usize(..9).saturating_sub(6)).map(|_| chart.add_region(Some(vertex))));
        }
    }
    for at in 0..transitions {
        let count = [0, 1, 1, 1, 1, 1, 1, 1 + usize::from(rules == Rules::Scxml)][random.usize(..8)];
        let mut ends: Vec<_> = (0..=count).map(|_| VertexId::new(random.usize(..vertices))).collect();
        let mut transition = Transition::new(ends.remove(0), ends, PLACE);
        let text = format!("event{at}");
        transition.triggers.push(Trigger { kind: TriggerKind::Event(text.clone()), span: PLACE, text });
        let guard = Snippet::verbatim("first_channel && (second_channel || x / 2 >= 200)", PLACE);
        transition.guard = (random.u8(..3) == 0).then(|| code::guard(&guard, rules).unwrap());
        transition.effect = (random.u8(..4) == 0).then(|| action(&mut random));
        transition.is_local = rules == Rules::Scxml && random.bool();
        chart.transitions.add(transition);
    }
    chart
}
