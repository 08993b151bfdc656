//! Nothing overlaps, states hold their children, and arrows end on their vertices.

use super::{EQUIVALENT, PRESS, random, read};
use crate::drawing::{Figure, Mark, Owner, Point, Rect};
use crate::overlay::{Looks, Overlay};
use chart::{Chart, Kind, Rules, TransitionId};

fn overlap(a: Rect, b: Rect) -> bool {
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

fn is_on_outline(Point { x, y }: Point, mark: &Mark) -> bool {
    let (rect, centre) = (mark.rect, mark.rect.centre());
    let at = Rect::new(x, y, 0, 0);
    match mark.figure {
        Figure::Shape { kind: Kind::State | Kind::Fork | Kind::Join, .. } => {
            rect.union(at) == rect && !overlap(rect, at)
        }
        Figure::Shape { kind: Kind::Choice, .. } => {
            ((x - centre.x).abs() + (y - centre.y).abs() - rect.width() / 2).abs() <= 1
        }
        _ => (centre.distance(Point { x, y }) - f64::from(rect.width() / 2)).abs() <= 1.0,
    }
}

fn check(chart: &Chart, overlay: &Overlay, case: &str) {
    let picture = crate::layout::picture(chart, &Looks::new(chart, overlay)).unwrap();
    let (marks, page) = (&picture.drawing.marks, Rect::new(0, 0, picture.width, picture.height));
    let is_shape = |mark: &&Mark| matches!(mark.figure, Figure::Shape { .. });
    let shapes: Vec<_> = marks.iter().filter(is_shape).collect();
    let shape = |vertex| *shapes.iter().find(|mark| mark.owner == Owner::Vertex(vertex)).unwrap();
    let is_solid = |mark: &&Mark| {
        matches!(mark.figure, Figure::Text(..) | Figure::Badge(_) | Figure::Shape { is_composite: false, .. })
    };
    let solids: Vec<_> = marks.iter().filter(is_solid).collect();
    let is_within = |inner: &Mark, outer: &Mark| match inner.owner {
        Owner::Transition(id) => {
            chart.transitions[id].targets.is_empty() && outer.owner == Owner::Vertex(chart.transitions[id].source)
        }
        owner => owner == outer.owner,
    } && is_shape(&outer) && outer.rect.union(inner.rect) == outer.rect;
    for (at, a) in solids.iter().enumerate() {
        assert_eq!(page.union(a.rect), page, "{case}: {a:?} is off the page");
        for b in solids[..at].iter().filter(|b| overlap(a.rect, b.rect)) {
            assert!(is_within(a, b) || is_within(b, a), "{case}: {a:?} overlaps {b:?}");
        }
    }
    for (id, vertex) in chart.vertices.iter() {
        let Some(outer) = chart.parent(id).map(|parent| shape(parent).rect) else { continue };
        match vertex.kind {
            Kind::EntryPoint => assert_eq!(shape(id).rect.centre().y, outer.top, "{case}"),
            Kind::ExitPoint => assert_eq!(shape(id).rect.centre().y, outer.bottom, "{case}"),
            _ => assert_eq!(outer.union(shape(id).rect), outer, "{case}: {} sticks out", vertex.name),
        }
    }
    for (id, transition) in chart.transitions.iter() {
        let lines: Vec<_> = picture.drawing.lines.iter().filter(|line| line.transition == id).collect();
        let starts = lines.iter().any(|line| is_on_outline(line.points[0], shape(transition.source)));
        assert_eq!(starts, !transition.targets.is_empty(), "{case}: {lines:?} has no start");
        for &target in &transition.targets {
            let ends = lines.iter().any(|line| is_on_outline(*line.points.last().unwrap(), shape(target)));
            assert!(ends, "{case}: {lines:?} misses {:?}", shape(target));
        }
        let ends: Vec<_> = transition.targets.iter().chain([&transition.source]).copied().collect();
        let is_obstacle = |mark: &&Mark| match (&mark.figure, mark.owner) {
            (Figure::Shape { is_composite: true, .. }, Owner::Vertex(vertex)) => {
                !ends.iter().any(|&end| end == vertex || chart.holds(vertex, end))
            }
            (Figure::Badge(_), owner) => owner != Owner::Transition(id),
            _ => is_solid(mark),
        };
        for pair in lines.iter().flat_map(|line| line.points.windows(2)) {
            let [a, b] = [pair[0], pair[1]].map(|end| Rect::new(end.x, end.y, 0, 0));
            let is_slanted = a.left != b.left && a.top != b.top;
            for mark in marks.iter().filter(is_obstacle).filter(|mark| overlap(a.union(b), mark.rect)) {
                let is_own_end = ends.iter().any(|&end| mark.owner == Owner::Vertex(end));
                assert!(is_slanted && is_own_end, "{case}: {pair:?} runs through {mark:?}");
            }
        }
    }
}

#[test]
fn written_charts_are_tidy() {
    check(&read(EQUIVALENT), &Overlay::None, "equivalent");
    check(&read(PRESS), &Overlay::None, "press");
}

#[test]
fn random_charts_are_tidy() {
    for seed in 0..36 {
        let size = 1 + seed as usize % 13;
        let chart = random(seed, size, size * (1 + seed as usize % 3), Rules::Scxml);
        let steps = (0..size * 4).map(|step| vec![TransitionId::new(step * step % chart.transitions.len())]).collect();
        let route = Overlay::Route { title: String::new(), steps };
        check(&chart, if seed % 5 < 2 { &route } else { &Overlay::None }, &format!("seed {seed}"));
    }
}
