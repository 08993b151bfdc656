//! A chart as text, for tests to compare.

use chart::{Chart, Kind, RegionId, Rules, VertexId};
use source::Sources;

/// Each state machine of a file: its outline, or its errors with what they point at.
pub fn outline(name: &str, bytes: &[u8]) -> String {
    let (sources, mut lines) = (Sources::default(), Vec::new());
    for found in chart::read::file(name, bytes, &sources) {
        lines.push(format!("chart {}", [found.within, vec![found.name]].concat().join(":")));
        match found.chart {
            Ok(chart) => describe(&chart, &mut lines),
            Err(errors) => lines.extend(errors.iter().map(|error| {
                assert!(error.hint.is_some(), "no remedy for: {}", error.message);
                let place = sources.locate(error.span).unwrap();
                let marked: String = place.text[place.marked].chars().take(60).collect();
                format!("error {} «{marked}» {}", place.line, error.message)
            })),
        }
    }
    lines.join("\n")
}

fn describe(chart: &Chart, lines: &mut Vec<String>) {
    lines.extend((chart.rules == Rules::OuterFirst).then(|| "outer first".to_owned()));
    lines.extend(chart.enums.iter().map(|each| format!("enum {} of {}", each.name, each.members.len())));
    for variable in &chart.variables {
        let ty = variable.ty.as_ref().map_or(String::new(), |ty| format!(" {ty:?}"));
        let initial = variable.initial.as_ref().map_or("", |_| " = …");
        lines.push(format!("{:?} {}{ty}{initial}", variable.role, variable.name));
    }
    for (noun, operations) in [("event", &chart.events), ("call", &chart.calls)] {
        lines.extend(operations.iter().map(|operation| {
            let parameters: Vec<_> =
                operation.parameters.iter().map(|each| format!("{:?} {}", each.ty, each.name)).collect();
            format!("{noun} {}({})", operation.name, parameters.join(", "))
        }));
    }
    lines.extend(chart.ports.iter().map(|port| format!("port {} {:?} {:?}", port.name, port.provides, port.requires)));
    lines.push(regions(chart, &chart.top));
    for (id, vertex) in chart.vertices.iter() {
        for (moment, actions) in [("entry", &vertex.entry), ("exit", &vertex.exit), ("do", &vertex.during)] {
            lines.extend(actions.iter().map(|action| format!("{} {moment} / {}", name(chart, id), action.text)));
        }
        lines.extend(vertex.remarks.iter().map(|remark| format!("{} remark {remark}", vertex.name)));
    }
    for (_, transition) in chart.transitions.iter() {
        let targets: Vec<_> = transition.targets.iter().map(|&target| name(chart, target)).collect();
        let arrow = if transition.is_local { "~>" } else { "->" };
        let effect = transition.effect.as_ref().map_or(String::new(), |effect| format!("/ {}", effect.text));
        let label = format!("{} {effect}", transition.condition());
        let parts = [
            &*name(chart, transition.source),
            arrow,
            &targets.join(" "),
            if label == " " { "" } else { ":" },
            label.trim(),
        ];
        lines.push(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "));
    }
}

fn name(chart: &Chart, vertex: VertexId) -> String {
    let vertex = &chart.vertices[vertex];
    match vertex.kind {
        Kind::State => vertex.name.clone(),
        Kind::History { deep } => format!("{}<H{}>", vertex.name, if deep { "*" } else { "" }),
        kind => format!("{}<{kind:?}>", vertex.name),
    }
}

fn regions(chart: &Chart, ids: &[RegionId]) -> String {
    let vertex = |&id: &VertexId| match &chart.vertices[id].regions[..] {
        [] => name(chart, id),
        inner => format!("{}{{{}}}", name(chart, id), regions(chart, inner)),
    };
    let region = |&id: &RegionId| chart.regions[id].vertices.iter().map(vertex).collect::<Vec<_>>().join(" ");
    ids.iter().map(region).collect::<Vec<_>>().join(" | ")
}
