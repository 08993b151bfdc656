//! Goes to the nearest untaken transition, again and again. It expands nodes as it needs them, so it suits any graph.

use crate::explore::Explorer;
use crate::graph::{Edge, Tour};
use chart::TransitionId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// The most nodes that one search expands.
const MOST_EXPANSIONS: usize = 10_000;
/// One in so many of the nodes that a search visits is one that shows no new value.
const PLAIN_SHARE: usize = 4;

pub struct Greedy {
    /// For each transition.
    wanted: Vec<bool>,
    left: usize,
    /// How many wanted transitions each circle has.
    in_circle: FxHashMap<usize, usize>,
    /// Edges that have not done what they did when they were found.
    pub unreliable: FxHashSet<usize>,
}

impl Greedy {
    pub fn new(explorer: &Explorer<'_>, wanted: Vec<bool>) -> Self {
        let mut in_circle = FxHashMap::default();
        let circles = wanted.iter().zip(&explorer.circles.of_transition).filter(|(is_wanted, _)| **is_wanted);
        circles.clone().filter_map(|(_, circle)| *circle).for_each(|circle| *in_circle.entry(circle).or_default() += 1);
        Self { left: circles.count(), wanted, in_circle, unreliable: FxHashSet::default() }
    }

    pub fn wants(&self, transition: TransitionId) -> bool {
        self.wanted[transition.index()]
    }

    /// Says whether any was wanted.
    pub fn take(&mut self, explorer: &Explorer<'_>, taken: &[TransitionId]) -> bool {
        let before = self.left;
        for transition in taken {
            if std::mem::take(&mut self.wanted[transition.index()]) {
                self.left -= 1;
                if let Some(circle) = explorer.circles.of_transition[transition.index()] {
                    self.in_circle.entry(circle).and_modify(|count| *count -= 1);
                }
            }
        }
        self.left < before
    }

    pub fn tour(mut self, explorer: &mut Explorer<'_>) -> Tour {
        let mut tour = Tour::new();
        loop {
            let (mut route, mut node) = (Vec::new(), explorer.graph.start);
            while let Some(way) = self.next(explorer, node) {
                for edge in way {
                    self.take(explorer, &explorer.graph.edges[edge].taken);
                    node = explorer.graph.edges[edge].to;
                    route.push(edge);
                }
            }
            if route.is_empty() {
                return tour;
            }
            tour.push(route);
        }
    }

    /// A way to a wanted transition. One with no way back is put off until nothing is left before it.
    pub fn next(&self, explorer: &mut Explorer<'_>, from: usize) -> Option<Vec<usize>> {
        if self.left == 0 {
            return None;
        }
        let has_more = |circle| self.in_circle.get(circle).is_some_and(|&count| count > 0);
        let lingers = explorer.active(from).iter().any(|state| has_more(&explorer.circles.of_vertex[state.index()]));
        lingers.then(|| self.search(explorer, from, true)).flatten().or_else(|| self.search(explorer, from, false))
    }

    /// In an incomplete graph, it goes first where some variable has a value that it has not yet seen. That crosses a
    /// product of parallel regions in a time that grows with their sum.
    fn search(&self, explorer: &mut Explorer<'_>, from: usize, must_return: bool) -> Option<Vec<usize>> {
        let (mut via, mut values) = (FxHashMap::from_iter([(from, None)]), FxHashSet::default());
        let ([mut novel, mut plain], is_complete) = ([VecDeque::from([from]), VecDeque::new()], explorer.is_complete());
        let most = explorer.expanded + MOST_EXPANSIONS;
        values.extend(explorer.nodes[from].key.iter().copied());
        for turn in 1.. {
            let [first, second] =
                if turn % PLAIN_SHARE == 0 { [&mut plain, &mut novel] } else { [&mut novel, &mut plain] };
            let node = first.pop_front().or_else(|| second.pop_front())?;
            if !explorer.nodes[node].is_expanded && explorer.expanded < most && explorer.can_expand() {
                explorer.expand(node);
            }
            let (graph, circles) = (&explorer.graph, &explorer.circles.of_transition);
            let can_return = |edge: &Edge| edge.taken.iter().all(|transition| circles[transition.index()].is_some());
            let is_open =
                |edge: &usize| (!must_return || can_return(&graph.edges[*edge])) && !self.unreliable.contains(edge);
            let open = graph.out[node].iter().copied().filter(is_open);
            let gain = |edge: &usize| graph.edges[*edge].taken.iter().filter(|&&taken| self.wants(taken)).count();
            if let Some(best) = open.clone().rev().max_by_key(gain).filter(|best| gain(best) > 0) {
                return Some(graph.way_to(best, |node| via[&node]));
            }
            for edge in open {
                let to = graph.edges[edge].to;
                via.entry(to).or_insert_with(|| {
                    let is_novel =
                        is_complete || explorer.nodes[to].key.iter().filter(|&&value| values.insert(value)).count() > 0;
                    if is_novel { &mut novel } else { &mut plain }.push_back(to);
                    Some(edge)
                });
            }
        }
        None
    }
}
