//! Seeded charts without guards, against a search through every walk of a model of their own.

use crate::support::Folder;
use fastrand::Rng;
use std::collections::{BTreeSet, HashSet};

const EVENTS: usize = 4;

/// The first states are simple. Unless `held` is 0, one more holds states 1 to `held`, and starts in 1 or by its history.
struct Model {
    simple: usize,
    held: usize,
    has_history: bool,
    /// Source, event and target.
    arrows: Vec<(usize, usize, usize)>,
}

/// The active simple state, and the one that the history remembers.
type Place = (usize, usize);

impl Model {
    fn random(rng: &mut Rng, nested: bool) -> Self {
        let simple = rng.usize(3..=5);
        let held = if nested { rng.usize(2..simple) } else { 0 };
        let states = simple + usize::from(nested);
        let mut arrows: Vec<_> =
            (0..states * EVENTS).map(|pair| (pair / EVENTS, pair % EVENTS, rng.usize(..states))).collect();
        rng.shuffle(&mut arrows[1..]);
        arrows.truncate(rng.usize(5..=11));
        let mut model = Self { simple, held, has_history: nested && rng.bool(), arrows };
        // A history is entered from the outside only.
        model.arrows.retain(|&(from, _, to)| to != simple || from == 0 || (held + 1..simple).contains(&from));
        let taken = model.takeable();
        model.arrows =
            (0..model.arrows.len()).filter(|index| taken.contains(index)).map(|index| model.arrows[index]).collect();
        model
    }

    fn text(&self) -> String {
        let mut text = "@startuml Random\n[*] --> S0\n".to_owned();
        if self.held > 0 {
            let within: String = (1..=self.held).map(|state| format!("state S{state}\n")).collect();
            text += &format!("state S{} {{\n{within}[*] --> S1\n}}\n", self.simple);
        }
        for &(from, event, to) in &self.arrows {
            let history = if to == self.simple && self.has_history { "[H]" } else { "" };
            text += &format!("S{from} --> S{to}{history} : e{event}\n");
        }
        text + "@enduml\n"
    }

    /// The arrow that an event takes, and where it leads.
    fn step(&self, (state, remembered): Place, event: usize) -> Option<(usize, Place)> {
        let is_held = |state| (1..=self.held).contains(&state);
        let from = |source| self.arrows.iter().position(|arrow| (arrow.0, arrow.1) == (source, event));
        let arrow = from(state).or_else(|| from(self.simple).filter(|_| is_held(state)))?;
        let to = Some(self.arrows[arrow].2).filter(|&to| to < self.simple).unwrap_or(remembered);
        Some((arrow, (to, if self.has_history && is_held(to) { to } else { remembered })))
    }

    fn takeable(&self) -> HashSet<usize> {
        let (mut places, mut taken, mut next) = (vec![(0, 1)], HashSet::new(), 0);
        while let Some(&place) = places.get(next) {
            for (arrow, to) in (0..EVENTS).filter_map(|event| self.step(place, event)) {
                taken.insert(arrow);
                places.extend((!places.contains(&to)).then_some(to));
            }
            next += 1;
        }
        taken
    }

    /// The fewest routes, and for these the fewest steps.
    fn optimum(&self) -> (usize, usize) {
        let (mut queue, mut seen) = (BTreeSet::from([((1, 0), (0, 1), 0u32)]), HashSet::new());
        loop {
            let ((routes, steps), place, taken) = queue.pop_first().unwrap();
            if taken.count_ones() as usize == self.arrows.len() {
                return (routes, steps);
            }
            if seen.insert((place, taken)) {
                let onward = (0..EVENTS).filter_map(|event| self.step(place, event));
                queue.extend(onward.map(|(arrow, to)| ((routes, steps + 1), to, taken | 1 << arrow)));
                queue.insert(((routes + 1, steps), (0, 1), taken));
            }
        }
    }
}

fn check(nested: bool) {
    for seed in 0..40 {
        let model = Model::random(&mut Rng::with_seed(seed), nested);
        if model.arrows.is_empty() {
            continue;
        }
        let json = super::json(&Folder::with(&[("c.puml", &model.text())]), "", 0);
        let (routes, mut taken) = (json["routes"].as_array().unwrap(), HashSet::new());
        let mut steps = 0;
        for route in routes {
            let mut place = (0, 1);
            for step in route["steps"].as_array().unwrap() {
                let (arrow, to) = model.step(place, step["action"].as_str().unwrap()[1..].parse().unwrap()).unwrap();
                taken.insert(arrow);
                (place, steps) = (to, steps + 1);
            }
        }
        assert_eq!((taken.len(), (routes.len(), steps)), (model.arrows.len(), model.optimum()), "{}", model.text());
    }
}

#[test]
fn flat_charts_get_the_fewest_routes_and_steps() {
    check(false);
}

#[test]
fn nested_charts_get_the_fewest_routes_and_steps() {
    check(true);
}
