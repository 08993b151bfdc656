//! Orders each layer so that few links cross: sweeps by barycentres and swaps of neighbours, from several starts.

use super::grid::{Grid, Pin, Side};

const MOST_STARTS: usize = 40;
const SWEEPS: usize = 8;

struct Sorter {
    layers: Vec<Vec<usize>>,
    places: Vec<usize>,
    /// By item and side: each link's own offset, and its far end.
    neighbours: Vec<[Vec<(i32, Pin)>; 2]>,
    /// By item: those of its own layer that it is linked to.
    partners: Vec<Vec<usize>>,
    spent: usize,
}

/// Returns about how many crossings are left.
pub fn order(grid: &mut Grid, effort: usize, seed: u64) -> usize {
    let count = grid.items.len();
    let mut sorter = Sorter {
        layers: grid.layers.clone(),
        places: grid.places(),
        neighbours: vec![Default::default(); count],
        partners: vec![Vec::new(); count],
        spent: 0,
    };
    for (own, far) in grid.links.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
        match own.side == far.side {
            true => sorter.partners[own.item].push(far.item),
            false => sorter.neighbours[own.item][own.side as usize].push((own.offset.unwrap_or(0), far)),
        }
    }
    let (mut random, mut fewest) = (fastrand::Rng::with_seed(seed), sorter.crossings());
    for start in 0..MOST_STARTS {
        for sweep in 0..SWEEPS {
            if fewest == 0 || (sorter.spent > effort && start + sweep > 1) {
                return fewest;
            }
            sorter.sweep(Side::BOTH[(start + sweep) % 2]);
            sorter.swap_neighbours(sweep % 4 >= 2, effort);
            let crossings = sorter.crossings();
            if crossings < fewest {
                fewest = crossings;
                grid.layers.clone_from(&sorter.layers);
            }
        }
        for layer in 0..sorter.layers.len() {
            random.shuffle(&mut sorter.layers[layer]);
            sorter.renumber(layer);
        }
    }
    fewest
}

impl Sorter {
    fn key(&self, item: usize, offset: i32) -> i64 {
        ((self.places[item] as i64) << 16) + i64::from(offset.clamp(-32_000, 32_000))
    }

    fn far_keys(&self, item: usize, side: Side) -> impl ExactSizeIterator<Item = i64> {
        self.neighbours[item][side as usize].iter().map(|(_, far)| self.key(far.item, far.offset.unwrap_or(0)))
    }

    fn renumber(&mut self, layer: usize) {
        self.layers[layer].iter().enumerate().for_each(|(at, &item)| self.places[item] = at);
    }

    /// Sorts each layer by its neighbours on one side. An item with none there stays by its partner, or where it is.
    fn sweep(&mut self, side: Side) {
        let count = self.layers.len();
        for layer in (0..count).map(|at| if side == Side::Top { at } else { count - 1 - at }) {
            let mean = |item: usize| {
                let keys = self.far_keys(item, side);
                let count = keys.len() as i64;
                keys.sum::<i64>().checked_div(count)
            };
            let mean = |item: usize| mean(item).or_else(|| mean(*self.partners[item].first()?));
            let keyed = self.layers[layer].iter().filter_map(|&item| Some((mean(item)?, self.places[item], item)));
            let mut keyed: Vec<_> = keyed.collect();
            let slots: Vec<_> = keyed.iter().map(|&(_, slot, _)| slot).collect();
            keyed.sort_unstable();
            slots.into_iter().zip(keyed).for_each(|(slot, (.., item))| self.layers[layer][slot] = item);
            self.renumber(layer);
        }
        self.spent += 4 * self.places.len();
    }

    /// How many crossings it saves to swap two neighbours.
    fn saving(&self, left: usize, right: usize) -> i64 {
        let mut saving = 0;
        for side in Side::BOTH {
            for own in self.far_keys(left, side) {
                saving += self.far_keys(right, side).map(|other| (own - other).signum()).sum::<i64>();
            }
        }
        for (item, other, way) in [(left, right, 1), (right, left, -1)] {
            for &partner in self.partners[item].iter().filter(|&&partner| partner != other) {
                saving += way * (self.places[partner] as i64 - self.places[item] as i64).signum();
            }
        }
        saving
    }

    fn swap_neighbours(&mut self, also_ties: bool, effort: usize) {
        for pass in 0..8 {
            let mut is_better = false;
            for layer in 0..self.layers.len() {
                for at in 1..self.layers[layer].len() {
                    let (left, right) = (self.layers[layer][at - 1], self.layers[layer][at]);
                    let saving = self.saving(left, right);
                    if saving > 0 || (saving == 0 && also_ties && pass == 0) {
                        self.layers[layer].swap(at - 1, at);
                        self.places.swap(left, right);
                        is_better = true;
                    }
                }
            }
            self.spent += 2 * self.places.len();
            if !is_better || self.spent > effort {
                break;
            }
        }
    }

    fn crossings(&mut self) -> usize {
        let mut crossings = 0;
        for layer in &self.layers {
            let mut links = Vec::new();
            for &item in layer {
                let offsets = self.neighbours[item][Side::Bottom as usize].iter().map(|(own, _)| self.key(item, *own));
                links.extend(offsets.zip(self.far_keys(item, Side::Bottom)));
                let beyond = |&partner: &usize| self.places[partner].saturating_sub(self.places[item] + 1);
                crossings += self.partners[item].iter().map(beyond).sum::<usize>();
            }
            links.sort_unstable();
            let mut seen = Vec::with_capacity(links.len());
            for (_, lower) in links {
                let at = seen.partition_point(|&other| other <= lower);
                crossings += seen.len() - at;
                seen.insert(at, lower);
            }
        }
        self.spent += 2 * self.places.len();
        crossings
    }
}
