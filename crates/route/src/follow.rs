//! Runs a plan on the engine. The graph leaves out elapsed time, so a step may do something else; then it plans anew.

use crate::explore::Explorer;
use crate::graph::{ROOT, Tour};
use crate::stage::{Action, Effect, Length};
use crate::tour::greedy::Greedy;
use chart::TransitionId;
use rustc_hash::FxHashMap;

/// An edge is given up when it has gone astray this often.
const MOST_SURPRISES: u32 = 3;

/// A step that has been run.
pub struct Run {
    pub action: Action,
    pub effect: Effect,
    /// The node that it led to.
    pub to: usize,
}

pub struct Follower<'e, 'a> {
    explorer: &'e mut Explorer<'a>,
    greedy: Greedy,
    surprises: FxHashMap<usize, u32>,
    node: usize,
    route: Vec<Run>,
    /// How many steps of the route take all that is new in it.
    useful: usize,
    /// Ways that other means have found, which do not depend on the graph.
    ways: &'e FxHashMap<TransitionId, &'e [Action]>,
}

impl<'e, 'a> Follower<'e, 'a> {
    pub fn new(explorer: &'e mut Explorer<'a>, ways: &'e FxHashMap<TransitionId, &'e [Action]>) -> Self {
        let greedy = Greedy::new(explorer, explorer.lore.iter().map(|lore| lore.first.is_some()).collect());
        explorer.stage.restore(&explorer.nodes[ROOT].state);
        Self { explorer, greedy, surprises: FxHashMap::default(), node: ROOT, route: Vec::new(), useful: 0, ways }
    }

    /// Says whether it could be run, at least in part. If not, nothing has changed.
    fn perform(&mut self, action: Action) -> bool {
        let before = self.explorer.stage.state();
        let Ok(effect) = self.explorer.stage.perform(&action) else {
            self.explorer.stage.restore(&before);
            // Another timer has come first, and led away from what was awaited.
            let Length::Wait { until: Some(_), most } = action.length else { return false };
            return self.perform(Action { length: Length::Wait { until: None, most }, ..action });
        };
        self.node = self.explorer.here();
        if self.greedy.take(self.explorer, &effect.taken) {
            self.useful = self.route.len() + 1;
        }
        self.route.push(Run { action, effect, to: self.node });
        true
    }

    /// Says whether each edge did what it should.
    fn follow(&mut self, way: &[usize]) -> bool {
        way.iter().all(|&planned| {
            let graph = &self.explorer.graph;
            let edge = if self.node == ROOT { graph.like(ROOT, planned).unwrap_or(planned) } else { planned };
            let is_as_planned = self.perform(graph.edges[edge].action.clone()) && {
                let edge = &self.explorer.graph.edges[edge];
                self.node == edge.to && self.route.last().is_some_and(|run| run.effect.taken == edge.taken)
            };
            if !is_as_planned
                && *self.surprises.entry(planned).and_modify(|count| *count += 1).or_insert(1) >= MOST_SURPRISES
            {
                self.greedy.unreliable.insert(planned);
            }
            is_as_planned
        })
    }

    /// Goes on from where it is, while there is more to take.
    fn improvise(&mut self) {
        loop {
            // The search runs steps of its own.
            let state = self.explorer.stage.state();
            let from = if self.node == ROOT { self.explorer.graph.start } else { self.node };
            let way = self.greedy.next(self.explorer, from);
            self.explorer.stage.restore(&state);
            let Some(way) = way else { return };
            self.follow(&way);
        }
    }

    /// Gives the route up to so many steps, and begins the next.
    fn finish(&mut self, steps: usize) -> Vec<Run> {
        self.explorer.stage.restore(&self.explorer.nodes[ROOT].state);
        (self.node, self.useful) = (ROOT, 0);
        self.route.truncate(steps);
        std::mem::take(&mut self.route)
    }

    /// Runs the steps that first took a transition, whose times are then as they were.
    fn repeat_discovery(&mut self, transition: TransitionId) {
        let first = self.explorer.lore[transition.index()].first.map(|edge| &self.explorer.graph.edges[edge]);
        let found = first.map(|edge| [self.explorer.way_to(edge.from), vec![edge.action.clone()]].concat());
        let actions = self.ways.get(&transition).map(|way| way.to_vec()).or(found).unwrap_or_default();
        let _ = actions.into_iter().all(|action| self.perform(action));
    }

    pub fn tour(mut self, tour: &Tour) -> Vec<Vec<Run>> {
        let mut routes = Vec::new();
        for route in tour {
            if !self.follow(route) {
                self.improvise();
            }
            routes.push(self.finish(self.useful));
        }
        for transition in (0..self.explorer.lore.len()).map(TransitionId::new) {
            if self.greedy.wants(transition) {
                self.repeat_discovery(transition);
                self.improvise();
                routes.push(self.finish(self.useful));
            }
        }
        routes.retain(|route| !route.is_empty());
        routes
    }

    /// A route that ends with the transition; it is empty if none could be run.
    pub fn way(&mut self, transition: TransitionId, way: &[usize]) -> Vec<Run> {
        let length =
            |route: &[Run]| route.iter().position(|run| run.effect.taken.contains(&transition)).map(|last| last + 1);
        if !self.follow(way) && length(&self.route).is_none() {
            self.finish(0);
            self.repeat_discovery(transition);
        }
        self.finish(length(&self.route).unwrap_or(0))
    }
}
