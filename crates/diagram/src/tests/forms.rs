//! What each form says, and that users' text stays text.

use super::{EQUIVALENT, PLACE, PRESS, random, read};
use crate::{MOST_DRAWN, Overlay, mermaid, plantuml, svg};
use chart::{Chart, Kind, Rules, TransitionId};
use std::collections::BTreeMap;

/// The `Debug` text without places and wordings.
fn meaning(value: impl std::fmt::Debug) -> String {
    let text = format!("{value:#?}");
    let is_kept = |line: &&str| !["start:", "end:", "text:"].iter().any(|key| line.starts_with(key));
    text.lines()
        .map(str::trim)
        .filter(|line| !line.ends_with(',') || !line.starts_with(char::is_numeric))
        .filter(is_kept)
        .collect()
}

/// By each vertex's path: its kind, actions and transitions in order.
fn facts(chart: &Chart) -> BTreeMap<Vec<String>, String> {
    let path =
        |id| chart.lineage(id).map(|it| format!("{:?}", (&chart.vertices[it].name, chart.vertices[it].kind))).collect();
    let facts = chart.vertices.iter().map(|(id, vertex)| {
        let own = chart.transitions.iter().map(|(_, it)| it).filter(|it| it.source == id);
        let own = own
            .map(|it| (it.targets.iter().map(|&to| path(to)).collect::<Vec<_>>(), &it.triggers, &it.guard, &it.effect));
        let mut siblings: Vec<_> = chart.regions[vertex.region].vertices.iter().map(|&it| path(it)).collect();
        siblings.sort();
        (path(id), meaning((siblings, &vertex.entry, &vertex.exit, &vertex.during, own.collect::<Vec<_>>())))
    });
    let declarations =
        meaning((chart.rules, &chart.variables, &chart.enums, &chart.events, &chart.calls, &chart.ports));
    facts.chain([(Vec::new(), declarations)]).collect()
}

fn route() -> Overlay {
    let steps = [vec![TransitionId::new(18)], Vec::new()].into_iter().chain(vec![vec![TransitionId::new(2)]; 900]);
    Overlay::Route { title: "Route 1".into(), steps: steps.collect() }
}

fn texts(svg: &str, (attribute, value): (&str, &str)) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let group = document.descendants().find(|node| node.attribute(attribute) == Some(value)).unwrap();
    group.descendants().filter(|node| node.has_tag_name("text")).map(|node| node.text().unwrap().to_owned()).collect()
}

#[test]
fn plantuml_reads_back() {
    let same_names = "state A {\nstate A.Idle\n}\nstate B {\nstate B.Idle\n}\nA.Idle --> B.Idle : go";
    let written = [EQUIVALENT, PRESS, same_names].map(read);
    for chart in (0..30).map(|seed| random(seed, 12, 20, Rules::OuterFirst)).chain(written) {
        for overlay in [Overlay::None, route()] {
            let text = plantuml(&chart, &overlay).unwrap();
            assert_eq!(facts(&read(&text)), facts(&chart), "{text}");
        }
    }
}

#[test]
fn plantuml_refuses_what_it_cannot_say() {
    let mut chart = read("state A {\nstate B\n}\nA --> B : go");
    chart.transitions[TransitionId::new(0)].is_local = true;
    let error = plantuml(&chart, &Overlay::None).unwrap_err();
    assert_eq!(error.message, "PlantUML cannot say that the transition from `A` to `B` is local");

    let picture = plantuml(&random(1, 9, 9, Rules::Scxml), &Overlay::None).unwrap();
    assert!(chart::read::file("a.puml", picture.as_bytes(), &source::Sources::default())[0].chart.is_err());
}

#[test]
fn a_route_numbers_its_steps() {
    let chart = read(EQUIVALENT);
    let picture = svg(&chart, &route()).unwrap();
    assert_eq!(texts(&picture, ("data-transition", "18")), ["1", "[Activate]"]);
    assert_eq!(texts(&picture, ("data-transition", "2"))[..4], ["3", "4", "5", "+897"]);
    assert!(picture.contains("class=\"transition dimmed\" data-transition=\"3\""));
    assert_eq!(picture, svg(&chart, &route()).unwrap());
    assert!(mermaid(&chart, &route()).unwrap().contains(" : (step 1) [Activate]\n"));
}

#[test]
fn coverage_is_counted_and_dashed() {
    let transitions = [(1, true), (2, true), (3, false)].map(|(at, is_covered)| (TransitionId::new(at), is_covered));
    let overlay = Overlay::Coverage { states: Default::default(), transitions: transitions.into() };
    let picture = svg(&read(EQUIVALENT), &overlay).unwrap();
    assert!(
        picture.contains(">Covered: 0 states, 2 transitions<") && picture.contains(">Missed: 0 states, 1 transition<")
    );
    assert_eq!(picture.matches("stroke-dasharray").count(), 3, "the transition, and two samples in the legend");
}

#[test]
fn text_stays_text() {
    let name = "<b>&\"\u{1}\n%date()";
    let mut chart = Chart::new(name, PLACE, Rules::InnerFirst);
    let region = chart.add_region(None);
    let state = chart.add_vertex(region, Kind::State, name, PLACE);
    chart.vertices[state].remarks.push("entry / x; [[a]]\n!include b".into());
    assert_eq!(texts(&svg(&chart, &Overlay::None).unwrap(), ("data-vertex", "0"))[0], "<b>&\"\\u{1} %date()");
    let text = plantuml(&chart, &Overlay::None).unwrap();
    assert!(!["<b>", "%date", "[[", "\n!"].iter().any(|markup| text.contains(markup)), "{text}");
    assert!(read(&text).vertices.iter().all(|(_, vertex)| vertex.entry.is_empty()));
    let text = mermaid(&chart, &Overlay::None).unwrap();
    assert!(!["<b>", "%", "[[", "x;"].iter().any(|markup| text.contains(markup)), "{text}");
}

#[test]
fn too_large_a_chart_is_refused() {
    let error = svg(&random(0, 5, MOST_DRAWN + 1, Rules::InnerFirst), &Overlay::None).unwrap_err();
    assert_eq!(error.message, "`Random` is too large to draw: it has 3001 transitions, and a picture holds 3000");
}
