//! The best tour of a small graph, by an A* search over a node and the transitions that are left.

use crate::graph::{Graph, Tour};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

type Set = u64;

/// The most steps that the search looks at.
const MOST_WORK: usize = 1_500_000;
const NEW_ROUTE: u64 = 1 << 32;
/// The cost of a step, which any small number of transitions can share evenly.
const STEP: u64 = 720_720;

struct Place {
    node: usize,
    left: Set,
    cost: u64,
    /// The place before, and the edge from it; with none, a new route starts here.
    via: (usize, Option<usize>),
}

fn members(set: Set) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

/// `None` if no tour has fewer routes or steps than `known`, or if the graph is too large to find out.
pub fn better(graph: &Graph, edges: &[usize], takers: &[Vec<usize>], known: (usize, usize)) -> Option<Tour> {
    let wanted: Vec<_> = takers.iter().filter(|takers| !takers.is_empty()).collect();
    if wanted.len() > Set::BITS as usize || wanted.is_empty() || known.1 as u64 * STEP >= NEW_ROUTE {
        return None;
    }
    let mut takes: Vec<Set> = vec![0; graph.edges.len()];
    wanted.iter().enumerate().for_each(|(bit, own)| own.iter().for_each(|&edge| takes[edge] |= 1 << bit));
    let share =
        |own: &&Vec<usize>| own.iter().map(|&edge| STEP / u64::from(takes[edge].count_ones())).min().unwrap_or(0);
    let shares: Vec<u64> = wanted.iter().map(share).collect();
    let ahead = ahead(graph, edges, &takes);
    let estimate = |node: usize, left: Set| {
        members(left).map(|bit| shares[bit]).sum::<u64>() + if left & !ahead[node] == 0 { 0 } else { NEW_ROUTE }
    };

    let (bound, all) =
        (known.0 as u64 * NEW_ROUTE + (known.1 as u64 - 1) * STEP, Set::MAX >> (Set::BITS as usize - wanted.len()));
    let mut places = vec![Place { node: graph.start, left: all, cost: NEW_ROUTE, via: (0, None) }];
    let mut best = FxHashMap::from_iter([((graph.start, all), 0)]);
    // Of equal estimates, the place that has come furthest goes first.
    let (mut queue, mut work) = (BinaryHeap::from([(Reverse(0), 0, Reverse(0))]), 0);
    while let Some((_, _, Reverse(index))) = queue.pop().filter(|_| work < MOST_WORK) {
        let Place { node, left, cost, .. } = places[index];
        if left == 0 {
            return Some(tour(&places, index));
        }
        if best[&(node, left)] != index {
            continue;
        }
        let steps =
            graph.out[node].iter().map(|&edge| (graph.edges[edge].to, left & !takes[edge], cost + STEP, Some(edge)));
        for (node, left, cost, edge) in steps.chain([(graph.start, left, cost + NEW_ROUTE, None)]) {
            work += 1;
            let total = cost + estimate(node, left);
            match best.entry((node, left)) {
                _ if total > bound => continue,
                Entry::Occupied(known) if places[*known.get()].cost <= cost => continue,
                entry => _ = entry.insert_entry(places.len()),
            }
            queue.push((Reverse(total), cost, Reverse(places.len())));
            places.push(Place { node, left, cost, via: (index, edge) });
        }
    }
    None
}

/// For each node, what can still be taken from it.
fn ahead(graph: &Graph, edges: &[usize], takes: &[Set]) -> Vec<Set> {
    let (mut ahead, mut into) = (vec![0; graph.out.len()], vec![Vec::new(); graph.out.len()]);
    edges.iter().for_each(|&edge| into[graph.edges[edge].to].push(graph.edges[edge].from));
    let mut pending: Vec<_> = edges.iter().map(|&edge| (graph.edges[edge].from, takes[edge])).collect();
    while let Some((node, more)) = pending.pop() {
        if more & !ahead[node] != 0 {
            ahead[node] |= more;
            pending.extend(into[node].iter().map(|&before| (before, ahead[node])));
        }
    }
    ahead
}

fn tour(places: &[Place], last: usize) -> Tour {
    let back = std::iter::successors(Some(last), |&index| Some(places[index].via.0)).take_while(|&index| index != 0);
    let mut edges: Vec<_> = back.map(|index| places[index].via.1).collect();
    edges.reverse();
    super::routes(&edges)
}
