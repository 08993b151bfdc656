//! The postman's way: choose edges that take every transition, join them as cheaply as can be, and walk the result.

use super::flow::Network;
use crate::graph::{Graph, Tour};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// Dearer than any number of steps.
const NEW_ROUTE: i64 = 1 << 32;
const MOST_REPAIRS: usize = 24;

/// Edges with one head, of which the tour must have one.
type Duty = Vec<usize>;

pub struct Postman<'g> {
    graph: &'g Graph,
    /// The edges that can be reached.
    edges: &'g [usize],
    /// For each transition.
    takers: &'g [Vec<usize>],
}

/// How often each edge is taken, and how many routes end at each node.
struct Counts {
    edges: Vec<usize>,
    ends: Vec<usize>,
}

impl<'g> Postman<'g> {
    pub fn new(graph: &'g Graph, edges: &'g [usize], takers: &'g [Vec<usize>]) -> Self {
        Self { graph, edges, takers }
    }

    /// A tour that takes each transition where one of these edges does, or by another edge to the same node. It also
    /// says whether that is the best such tour.
    pub fn tour(&self, examples: impl Iterator<Item = usize>) -> Option<(Tour, bool)> {
        let mut duties = self.duties(examples);
        for repairs in 0..MOST_REPAIRS {
            let counts = self.join(&duties);
            let bridges = self.bridges(&counts);
            if bridges.is_empty() {
                return Some((self.walk(counts), repairs == 0));
            }
            let mut new: FxHashSet<_> = bridges.iter().copied().collect();
            for duty in &mut duties {
                if let Some(edge) = duty.iter().copied().find(|edge| new.remove(edge)) {
                    *duty = vec![edge];
                }
            }
            duties.extend(bridges.into_iter().filter(|edge| new.contains(edge)).map(|edge| vec![edge]));
        }
        None
    }

    /// Leaves out the examples that take nothing of their own, and gives each transition to one of the rest.
    fn duties(&self, examples: impl Iterator<Item = usize>) -> Vec<Duty> {
        let (edges, mut seen) = (&self.graph.edges, FxHashSet::default());
        let mut examples: Vec<_> = examples.filter(|&edge| seen.insert(edge)).collect();
        let mut uses: Vec<_> = self.graph.takers(&examples).iter().map(Vec::len).collect();
        examples.reverse();
        examples.sort_by_key(|&edge| edges[edge].taken.len());
        examples.retain(|&edge| {
            let is_needed = edges[edge].taken.iter().any(|transition| uses[transition.index()] == 1);
            edges[edge].taken.iter().filter(|_| !is_needed).for_each(|transition| uses[transition.index()] -= 1);
            is_needed
        });
        let duty = |example: usize| {
            let own =
                edges[example].taken.iter().filter(|transition| std::mem::take(&mut uses[transition.index()]) > 0);
            let own: Vec<_> = own.collect();
            let rarest =
                own.iter().map(|transition| &self.takers[transition.index()]).min_by_key(|takers| takers.len());
            let serves = |&edge: &usize| {
                edges[edge].to == edges[example].to
                    && own.iter().all(|transition| edges[edge].taken.contains(transition))
            };
            rarest.into_iter().flatten().copied().filter(serves).collect()
        };
        examples.into_iter().map(duty).collect()
    }

    /// A duty leaves a surplus at its head, and takes one in through a node of its own, from any of its tails.
    fn join(&self, duties: &[Duty]) -> Counts {
        let (graph, end) = (self.graph, self.graph.out.len());
        let mut network = Network::new(end + 1 + duties.len());
        let mut counts = Counts { edges: vec![0; graph.edges.len()], ends: Vec::new() };
        let link = |&edge: &usize| (edge, network.add(graph.edges[edge].from, graph.edges[edge].to, 1));
        let mut arcs: Vec<_> = self.edges.iter().map(link).collect();
        for (duty, gate) in duties.iter().zip(end + 1..) {
            network.surplus[graph.edges[duty[0]].to] += 1;
            if let [only] = duty[..] {
                network.surplus[graph.edges[only].from] -= 1;
                counts.edges[only] += 1;
            } else {
                network.surplus[gate] -= 1;
                arcs.extend(duty.iter().map(|&edge| (edge, network.add(graph.edges[edge].from, gate, 0))));
            }
        }
        let ends: Vec<_> = (0..end).map(|node| network.add(node, end, 0)).collect();
        network.add(end, graph.start, NEW_ROUTE);
        network.surplus[graph.start] += 1;
        network.surplus[end] -= 1;
        network.balance();
        arcs.into_iter().for_each(|(edge, arc)| counts.edges[edge] += network.flow(arc));
        Counts { ends: ends.into_iter().map(|arc| network.flow(arc)).collect(), ..counts }
    }

    /// The edges of short ways to the circuits that the start is not joined to.
    fn bridges(&self, counts: &Counts) -> Vec<usize> {
        let (graph, nodes) = (self.graph, self.graph.out.len());
        let (mut parts, mut is_used) = (UnionFind::new(nodes), vec![false; nodes]);
        for edge in self.edges.iter().filter(|&&edge| counts.edges[edge] > 0).map(|&edge| &graph.edges[edge]) {
            parts.union(edge.from, edge.to);
            is_used[edge.from] = true;
        }
        let (mut via, mut is_joined) = (vec![None; nodes], vec![false; nodes]);
        let (mut queue, mut bridges) = (VecDeque::from([(graph.start, None)]), Vec::new());
        is_joined[parts.find_mut(graph.start)] = true;
        while let Some((node, last)) = queue.pop_front() {
            if via[node].is_some() {
                continue;
            }
            via[node] = Some(last);
            let mut back = node;
            while is_used[node] && !std::mem::replace(&mut is_joined[parts.find_mut(back)], true) {
                let edge: usize = via[back].flatten().expect("only the start has no way to it");
                bridges.push(edge);
                back = graph.edges[edge].from;
            }
            for &edge in graph.out[node].iter().filter(|&&edge| via[graph.edges[edge].to].is_none()) {
                let next = (graph.edges[edge].to, Some(edge));
                if counts.edges[edge] > 0 { queue.push_front(next) } else { queue.push_back(next) }
            }
        }
        bridges
    }

    /// Hierholzer's walk, in which the end of a route leads back to the start.
    fn walk(&self, mut counts: Counts) -> Tour {
        let graph = self.graph;
        let (mut stack, mut tried, mut walked) = (vec![(graph.start, None)], vec![0; graph.out.len()], Vec::new());
        while let Some(&(node, last)) = stack.last() {
            match graph.out[node].get(tried[node]) {
                Some(&edge) if counts.edges[edge] > 0 => {
                    counts.edges[edge] -= 1;
                    stack.push((graph.edges[edge].to, Some(edge)));
                }
                Some(_) => tried[node] += 1,
                None if counts.ends[node] > 0 => {
                    counts.ends[node] -= 1;
                    stack.push((graph.start, None));
                }
                None => {
                    walked.push(last);
                    stack.pop();
                }
            }
        }
        walked.reverse();
        let mut tour = super::routes(&walked[1..]);
        // What comes after the last end leads back to the start, and so goes before the first route.
        let circuit = tour.pop().unwrap_or_default();
        tour[0].splice(..0, circuit);
        tour.retain(|route| !route.is_empty());
        tour
    }
}
