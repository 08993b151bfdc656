//! Finds the x of each item and pin, so that links are straight and short and the region is narrow.

use super::grid::{Grid, Item, PITCH, Ports, Side};
use super::simplex::Problem;
use std::collections::BTreeMap;

/// What a pixel costs: of a link's sideways run, of a port away from its even place, and of the region's width.
const RUN: i64 = 8;
const UNEVEN: i64 = 1;
const WIDTH: i64 = 16;
/// A region with more items spends all its effort on one round.
const MOST_REFINED: usize = 1500;

pub struct Placed {
    pub items: Vec<i32>,
    /// By link.
    pub pins: Vec<[i32; 2]>,
    pub width: i32,
}

pub fn place(grid: &Grid, effort: usize) -> Placed {
    let (mut problem, places) = (Problem::default(), grid.places());
    let (left, right) = (problem.variable(), problem.variable());
    problem.gap(left, right, 0, WIDTH);
    let variables = variables(grid, &places, &mut problem);

    let mut gaps = BTreeMap::new();
    for layer in grid.layers.iter().filter(|layer| !layer.is_empty()) {
        let mut keep = |low, high, least: i32| {
            gaps.entry((low, high)).and_modify(|old| *old = least.max(*old)).or_insert(least);
        };
        let (first, last) = (layer[0], layer[layer.len() - 1]);
        keep(left, variables[first], -grid.items[first].extent.left);
        keep(variables[last], right, grid.items[last].extent.right);
        for pair in layer.windows(2) {
            keep(variables[pair[0]], variables[pair[1]], distance(&grid.items[pair[0]], &grid.items[pair[1]]));
        }
    }
    gaps.into_iter().for_each(|((low, high), least)| problem.gap(low, high, least, 0));

    let pins = pins(grid, &places, &variables, &mut problem);
    // A short run is a kink, and two runs are worse than one long one. So each round weighs the runs by how short they
    // were in the last, and of two that tie, the later one gives way.
    let mut values: Vec<i32> = Vec::new();
    let rounds = if grid.items.len() > MOST_REFINED { 1 } else { 3 };
    for _ in 0..rounds {
        let mut round = problem.clone();
        for (&[a, b], link) in pins.iter().zip(&grid.links).filter(|([a, b], _)| a.0 != b.0) {
            let run = values.get(a.0).map(|x| i64::from((x + a.1 - values[b.0] - b.1).abs()));
            let weight = RUN + run.map_or(0, |run| 64 * RUN / (16 + run));
            round.attract([a, b], weight + 2 * i64::from(grid.items[link[0].item].ports.is_some()));
        }
        values = round.solve(effort / rounds, 3 * PITCH);
    }
    let x = |(variable, offset): (usize, i32)| values[variable] + offset - values[left];
    Placed {
        items: variables.iter().map(|&variable| x((variable, 0))).collect(),
        pins: pins.iter().map(|ends| ends.map(x)).collect(),
        width: x((right, 0)),
    }
}

fn distance(left: &Item, right: &Item) -> i32 {
    let clearance = match (&left.ports, &right.ports) {
        (Some(_), Some(_)) => 28,
        (None, None) => PITCH,
        _ => 20,
    };
    left.extent.right + clearance - right.extent.left
}

/// A variable for each item. The places that a line passes share one as long as it crosses no other such line.
fn variables(grid: &Grid, places: &[usize], problem: &mut Problem) -> Vec<usize> {
    let mut above = vec![None; grid.items.len()];
    for link in grid.links.iter().filter(|link| link.iter().all(|pin| grid.items[pin.item].ports.is_none())) {
        match link.map(|pin| pin.side) {
            [Side::Bottom, Side::Top] => above[link[1].item] = Some(link[0].item),
            [Side::Top, Side::Bottom] => above[link[0].item] = Some(link[1].item),
            _ => {}
        }
    }
    let mut variables = vec![usize::MAX; grid.items.len()];
    for layer in &grid.layers {
        let pairs: Vec<_> = layer.iter().filter_map(|&item| Some((above[item]?, item))).collect();
        for at in longest_rise(&pairs.iter().map(|&(upper, _)| places[upper]).collect::<Vec<_>>()) {
            variables[pairs[at].1] = variables[pairs[at].0];
        }
        for &item in layer {
            if variables[item] == usize::MAX {
                variables[item] = problem.variable();
            }
        }
    }
    variables
}

/// The indices of a longest rising subsequence.
fn longest_rise(values: &[usize]) -> Vec<usize> {
    let (mut tails, mut before) = (Vec::<usize>::new(), Vec::new());
    for (at, &value) in values.iter().enumerate() {
        let length = tails.partition_point(|&tail| values[tail] < value);
        before.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        if length == tails.len() { tails.push(at) } else { tails[length] = at }
    }
    std::iter::successors(tails.last().copied(), |&at| before[at]).collect()
}

/// A variable and an offset for each pin.
fn pins(grid: &Grid, places: &[usize], variables: &[usize], problem: &mut Problem) -> Vec<[(usize, i32); 2]> {
    let mut pins: Vec<_> =
        grid.links.iter().map(|link| link.map(|pin| (variables[pin.item], pin.offset.unwrap_or(0)))).collect();
    let mut sides = BTreeMap::<_, Vec<_>>::new();
    for (at, link) in grid.links.iter().enumerate() {
        for end in (0..2).filter(|&end| grid.items[link[end].item].ports.is_some()) {
            let (own, far) = (link[end], link[1 - end]);
            // A link that turns back stays on the outside of those that go on.
            let key = match own.side == far.side {
                true => (if places[far.item] < places[own.item] { -1 } else { 1 }, -(places[far.item] as i64)),
                false => (0, places[far.item] as i64),
            };
            sides.entry((own.item, own.side as usize)).or_default().push((key, at, end));
        }
    }
    for ((item, side), mut ends) in sides {
        ends.sort_unstable();
        let is_free = |&(_, link, end): &(_, usize, usize)| grid.links[link][end].offset.is_none();
        let before_fixed = ends.iter().position(|end| !is_free(end)).unwrap_or(ends.len() / 2) as i32;
        ends.retain(is_free);
        let (centre, count, mut last) = (variables[item], ends.len() as i32, None);
        for (at, (_, link, end)) in (0..).zip(ends) {
            pins[link][end] = match grid.items[item].ports.as_ref().map(|ports| &ports[side]) {
                Some(&Ports::Sliding { reach, taken }) => {
                    let (low, high) = taken.map_or((-reach, reach), |(first, last)| {
                        let room = |length: i32| length.max(0) / PITCH;
                        let on_left = before_fixed.max(count - room(reach - last)).min(room(first + reach));
                        if at < on_left { (-reach, first - PITCH) } else { (last + PITCH, reach) }
                    });
                    let port = problem.variable();
                    problem.gap(centre, port, low, 0);
                    problem.cap(centre, port, high);
                    last.replace(port).into_iter().for_each(|last| problem.gap(last, port, PITCH, 0));
                    let even = (2 * at + 1 - count) * (reach / count).max(PITCH / 2);
                    problem.attract([(port, 0), (centre, even)], UNEVEN);
                    (port, 0)
                }
                Some(Ports::Fixed(offsets)) => (centre, offsets[at as usize]),
                None => (centre, 0),
            };
        }
    }
    pins
}
