//! A route or coverage, and how it makes each element look.

use chart::{Chart, Kind, TransitionId, VertexId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::HashMap;

/// What is drawn on a chart.
#[derive(Clone, Debug, Default)]
pub enum Overlay {
    #[default]
    None,
    Route {
        title: String,
        /// The transitions taken in each step. Steps are numbered from 1, and one may take none.
        steps: Vec<Vec<TransitionId>>,
    },
    /// Whether each goal is covered. What is absent is no goal.
    Coverage { states: HashMap<VertexId, bool>, transitions: HashMap<TransitionId, bool> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Dimmed,
    Plain,
    Covered,
    Missed,
    Taken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Badge {
    Step(usize),
    /// So many further steps.
    More(usize),
    Covered,
    Missed,
}

const MOST_BADGES: usize = 4;

pub struct Looks<'o> {
    pub overlay: &'o Overlay,
    /// Also has, with no step, the initial transitions that the route implies.
    steps: FxHashMap<TransitionId, Vec<usize>>,
    visited: FxHashSet<VertexId>,
}

impl Look {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dimmed => "dimmed",
            Self::Plain => "plain",
            Self::Covered => "covered",
            Self::Missed => "missed",
            Self::Taken => "taken",
        }
    }

    /// Of lines, and of a state's inside.
    pub fn colours(self) -> (&'static str, &'static str) {
        match self {
            Self::Dimmed => ("#9aa3af", "#ffffff"),
            Self::Plain => ("#334155", "#f1f5f9"),
            Self::Covered => ("#1b7a3d", "#e2f4e7"),
            Self::Missed => ("#c2261c", "#ffffff"),
            Self::Taken => ("#1450b8", "#e1ecfd"),
        }
    }

    fn of_goal(is_covered: Option<&bool>) -> Self {
        is_covered.map_or(Self::Plain, |&is_covered| if is_covered { Self::Covered } else { Self::Missed })
    }
}

impl Badge {
    pub fn text(self) -> String {
        match self {
            Self::Step(number) => number.to_string(),
            Self::More(count) => format!("+{count}"),
            Self::Covered => Look::Covered.name().into(),
            Self::Missed => Look::Missed.name().into(),
        }
    }
}

impl<'o> Looks<'o> {
    pub fn new(chart: &Chart, overlay: &'o Overlay) -> Self {
        let mut looks = Self { overlay, steps: FxHashMap::default(), visited: FxHashSet::default() };
        let Overlay::Route { steps, .. } = overlay else { return looks };
        for (number, taken) in (1..).zip(steps) {
            for &transition in taken.iter().filter(|&&transition| chart.transitions.get(transition).is_some()) {
                let numbers = looks.steps.entry(transition).or_default();
                numbers.extend((numbers.last() != Some(&number)).then_some(number));
            }
        }
        let (mut entered, mut initials) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
        for (id, transition) in chart.transitions.iter() {
            if looks.steps.contains_key(&id) {
                looks.visit(chart, id, &mut entered);
            }
            let source = &chart.vertices[transition.source];
            if source.kind == Kind::Initial {
                initials.entry(source.region).or_default().push(id);
            }
        }
        let mut regions = chart.top.clone();
        while let Some(id) = regions.pop() {
            let region = &chart.regions[id];
            let is_unvisited = !region.vertices.iter().any(|vertex| looks.visited.contains(vertex));
            if is_unvisited || region.owner.is_none_or(|owner| entered.contains(&owner)) {
                match (initials.get(&id).map(Vec::as_slice), &region.vertices[..]) {
                    (Some(&[initial]), _) => looks.visit(chart, initial, &mut entered),
                    (None, &[only]) if region.owner.is_some_and(|it| chart.vertices[it].kind == Kind::Parallel) => {
                        looks.visited.insert(only);
                        entered.insert(only);
                    }
                    _ => {}
                }
            }
            let visited = region.vertices.iter().filter(|vertex| looks.visited.contains(vertex));
            regions.extend(visited.flat_map(|&vertex| &chart.vertices[vertex].regions));
        }
        looks
    }

    fn visit(&mut self, chart: &Chart, id: TransitionId, entered: &mut FxHashSet<VertexId>) {
        let transition = &chart.transitions[id];
        self.steps.entry(id).or_default();
        entered.extend(&transition.targets);
        self.visited.extend(transition.targets.iter().chain([&transition.source]).flat_map(|&end| chart.lineage(end)));
    }

    pub fn vertex(&self, vertex: VertexId) -> Look {
        match self.overlay {
            Overlay::None => Look::Plain,
            Overlay::Route { .. } if self.visited.contains(&vertex) => Look::Taken,
            Overlay::Route { .. } => Look::Dimmed,
            Overlay::Coverage { states, .. } => Look::of_goal(states.get(&vertex)),
        }
    }

    pub fn transition(&self, transition: TransitionId) -> Look {
        match self.overlay {
            Overlay::None => Look::Plain,
            Overlay::Route { .. } if self.steps.contains_key(&transition) => Look::Taken,
            Overlay::Route { .. } => Look::Dimmed,
            Overlay::Coverage { transitions, .. } => Look::of_goal(transitions.get(&transition)),
        }
    }

    pub fn steps(&self, transition: TransitionId) -> &[usize] {
        self.steps.get(&transition).map_or(&[], Vec::as_slice)
    }

    pub fn badges(&self, transition: TransitionId) -> Vec<Badge> {
        let steps = self.steps(transition);
        let shown = if steps.len() > MOST_BADGES { MOST_BADGES - 1 } else { steps.len() };
        let more = (shown < steps.len()).then(|| Badge::More(steps.len() - shown));
        let goal = goal_badge(self.transition(transition));
        steps[..shown].iter().map(|&number| Badge::Step(number)).chain(more).chain(goal).collect()
    }

    /// The badges in words: `step 2`, `steps 2, 5, 9, +3` or `missed`.
    pub fn remark(&self, transition: TransitionId) -> String {
        let words: Vec<_> = self.badges(transition).into_iter().map(Badge::text).collect();
        match self.steps(transition).len() {
            0 => words.concat(),
            1 => format!("step {}", words[0]),
            _ => format!("steps {}", words.join(", ")),
        }
    }

    /// What stands under the chart's name.
    pub fn summary(&self) -> Option<String> {
        match self.overlay {
            Overlay::None => None,
            Overlay::Route { title, .. } => Some(title.clone()).filter(|title| !title.trim().is_empty()),
            Overlay::Coverage { states, transitions } => Some(format!(
                "Coverage: {} of {} states, {} of {} transitions",
                covered(states),
                states.len(),
                covered(transitions),
                transitions.len()
            )),
        }
    }
}

pub fn goal_badge(look: Look) -> Option<Badge> {
    match look {
        Look::Covered => Some(Badge::Covered),
        Look::Missed => Some(Badge::Missed),
        _ => None,
    }
}

pub fn covered<K>(goals: &HashMap<K, bool>) -> usize {
    goals.values().filter(|&&is_covered| is_covered).count()
}
