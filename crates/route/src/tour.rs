//! Plans the routes on the graph in up to three ways, and keeps the best.

mod exact;
mod flow;
pub mod greedy;
mod postman;

use crate::explore::Explorer;
use crate::graph::{Graph, Tour, cost};
use chart::TransitionId;
use greedy::Greedy;
use postman::Postman;
use rustc_hash::FxHashMap;

/// How often the postman is given the best tour so far to improve on.
const MOST_ROUNDS: usize = 4;

/// As few routes as can be found, and then as few steps.
pub fn fewest_steps(explorer: &mut Explorer<'_>) -> Tour {
    let (edges, _) = explorer.graph.by_distance();
    let (graph, takers) = (&explorer.graph, explorer.graph.takers(&edges));
    let head = |edge: &usize| graph.edges[*edge].to;
    let has_one_head = |own: &Vec<usize>| own.iter().all(|edge| head(edge) == head(&own[0]));
    let mut best = None;
    if explorer.is_complete() && takers.iter().all(has_one_head) {
        let examples = takers.iter().filter_map(|own| own.first().copied());
        let is_plain = takers.iter().flatten().all(|&edge| graph.edges[edge].taken.len() == 1);
        match Postman::new(graph, &edges, &takers).tour(examples) {
            Some((tour, true)) if is_plain => return tour,
            found => best = found.map(|(tour, _)| trimmed(graph, tour)),
        }
    }

    let greedy = Greedy::new(explorer, takers.iter().map(|own| !own.is_empty()).collect()).tour(explorer);
    let (graph, (edges, _)) = (&explorer.graph, explorer.graph.by_distance());
    let (takers, mut tour) = (graph.takers(&edges), trimmed(graph, greedy));
    for _ in 0..MOST_ROUNDS {
        let found = Postman::new(graph, &edges, &takers).tour(tour.iter().flatten().copied());
        match found.map(|(found, _)| trimmed(graph, found)) {
            Some(found) if cost(&found) < cost(&tour) => tour = found,
            _ => break,
        }
    }
    let best = best.filter(|best| cost(best) < cost(&tour)).unwrap_or(tour);
    exact::better(graph, &edges, &takers, cost(&best)).unwrap_or(best)
}

/// For each transition that has one, a shortest way. `None` if they have more than so many steps in all.
pub fn shortest(graph: &Graph, mut most_steps: usize) -> Option<Vec<(TransitionId, Vec<usize>)>> {
    let ((edges, via), mut ways) = (graph.by_distance(), Vec::new());
    for (index, own) in graph.takers(&edges).into_iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        let way = graph.way_to(own[0], |node| via[node]);
        most_steps = most_steps.checked_sub(way.len())?;
        ways.push((TransitionId::new(index), way));
    }
    Some(ways)
}

/// A walk in which `None` starts a new route.
fn routes(walk: &[Option<usize>]) -> Tour {
    walk.split(Option::is_none).map(|route| route.iter().flatten().copied().collect()).collect()
}

/// Without the circuits and the endings that take only what is taken elsewhere.
fn trimmed(graph: &Graph, tour: Tour) -> Tour {
    let taken = |edge: &usize| graph.edges[*edge].taken.iter().map(|transition| transition.index());
    let mut uses: Vec<_> = graph.takers(&tour.concat()).iter().map(Vec::len).collect();
    let mut gives_up = |edges: &[usize]| {
        let mut lost = FxHashMap::<usize, usize>::default();
        let is_spare = edges
            .iter()
            .rev()
            .flat_map(taken)
            .all(|index| *lost.entry(index).and_modify(|lost| *lost += 1).or_insert(1) < uses[index]);
        lost.into_iter().filter(|_| is_spare).for_each(|(index, lost)| uses[index] -= lost);
        is_spare
    };
    let mut trim = |route: Vec<usize>| {
        // For each node, how many of the kept edges last led to it.
        let (mut kept, mut visits) = (Vec::new(), FxHashMap::from_iter([(graph.start, 0)]));
        for edge in route {
            kept.push(edge);
            let node = graph.edges[edge].to;
            let is_there = |&length: &usize| length < kept.len() && graph.edges[kept[length]].from == node;
            if let Some(length) =
                visits.get(&node).copied().filter(is_there).filter(|&length| gives_up(&kept[length..]))
            {
                kept.truncate(length);
            }
            visits.insert(node, kept.len());
        }
        while kept.last().is_some_and(|&last| gives_up(&[last])) {
            kept.pop();
        }
        kept
    };
    tour.into_iter().map(&mut trim).filter(|route| !route.is_empty()).collect()
}
