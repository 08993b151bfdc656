//! The steps that are known to work, between nodes that behave alike.

use crate::stage::Action;
use chart::TransitionId;
use rustc_hash::{FxHashMap, FxHashSet};

/// The chart before its first cycle.
pub const ROOT: usize = 0;

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub taken: Vec<TransitionId>,
    pub action: Action,
}

/// Routes, each as its edges from `Graph::start`.
pub type Tour = Vec<Vec<usize>>;

#[derive(Default)]
pub struct Graph {
    pub edges: Vec<Edge>,
    /// For each node.
    pub out: Vec<Vec<usize>>,
    /// The root, or a node that behaves as it does.
    pub start: usize,
    /// How many transitions the chart has.
    pub transitions: usize,
    known: FxHashMap<(usize, usize, Vec<TransitionId>), usize>,
}

/// Less is better.
pub fn cost<T>(routes: &[Vec<T>]) -> (usize, usize) {
    (routes.len(), routes.iter().map(Vec::len).sum())
}

impl Graph {
    pub fn new(transitions: usize) -> Self {
        Self { transitions, ..Self::default() }
    }

    /// Of edges that have the same ends and take the same transitions, the first is kept.
    pub fn add(&mut self, edge: Edge) -> usize {
        *self.known.entry((edge.from, edge.to, edge.taken.clone())).or_insert_with(|| {
            self.out[edge.from].push(self.edges.len());
            self.edges.push(edge);
            self.edges.len() - 1
        })
    }

    /// The edge from a node that does what another edge does.
    pub fn like(&self, from: usize, edge: usize) -> Option<usize> {
        self.known.get(&(from, self.edges[edge].to, self.edges[edge].taken.clone())).copied()
    }

    /// A chart starts in its first cycle, so nothing leads back to the root. Its initial state is a node of its own.
    pub fn find_start(&mut self) {
        let is_twin = |&node: &usize| {
            let mut own = self.out[ROOT]
                .iter()
                .filter(|&&edge| self.edges[edge].to != node || !self.edges[edge].taken.is_empty());
            own.clone().count() == self.out[node].len() && own.all(|&edge| self.like(node, edge).is_some())
        };
        let heads: FxHashSet<_> = self.out[ROOT].iter().map(|&edge| self.edges[edge].to).collect();
        let is_near = |node: &usize| self.out[*node].first().is_some_and(|&edge| heads.contains(&self.edges[edge].to));
        self.start = (1..self.out.len()).filter(is_near).find(is_twin).unwrap_or(ROOT);
    }

    /// The edges that can be reached, nearest first, and for each node the last edge of a shortest way to it.
    pub fn by_distance(&self) -> (Vec<usize>, Vec<Option<usize>>) {
        let (mut order, mut via, mut next) = (self.out[self.start].clone(), vec![None; self.out.len()], 0);
        while let Some(&edge) = order.get(next) {
            let to = self.edges[edge].to;
            if to != self.start && via[to].is_none() {
                via[to] = Some(edge);
                order.extend(&self.out[to]);
            }
            next += 1;
        }
        (order, via)
    }

    /// The way that ends in an edge, given the edge that leads to each node.
    pub fn way_to(&self, last: usize, via: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
        let mut way: Vec<_> = std::iter::successors(Some(last), |&edge| via(self.edges[edge].from)).collect();
        way.reverse();
        way
    }

    /// For each transition, those of these edges that take it.
    pub fn takers(&self, edges: &[usize]) -> Vec<Vec<usize>> {
        let mut takers = vec![Vec::new(); self.transitions];
        for &edge in edges {
            self.edges[edge].taken.iter().for_each(|transition| takers[transition.index()].push(edge));
        }
        takers
    }
}
