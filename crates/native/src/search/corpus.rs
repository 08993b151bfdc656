//! The scripts that have done something new, and the choice of one to go on from.

use super::domain::pick;
use super::operands::{Operands, Pair};
use super::script::{Script, size};
use crate::child::wire::*;
use fastrand::Rng;
use std::collections::BTreeMap;

/// A script that takes more basic blocks than this is picked less often.
const CHEAP: f64 = 2000.0;
/// A feature that only faulting scripts have had so often is given up.
const MOST_STRIKES: u8 = 6;
const MOST_AIMS_OF_A_SITE: usize = 12;

pub struct Entry {
    pub script: Script,
    pub operands: Operands,
    cost: u64,
    /// The features that it has the best level of, by their class.
    owned: [u32; 4],
    /// How much of the search's attention it has had.
    used: f64,
}

pub struct Corpus {
    pub seen: Vec<u8>,
    /// For each slot, the entry that has its level, from 1.
    owners: Vec<u32>,
    strikes: Vec<u8>,
    entries: Vec<Entry>,
    /// The sum of the weights up to each entry.
    sums: Vec<f64>,
    /// For each site whose sides have never been equal, the last entries that came there, with their open pairs' indices.
    aims: BTreeMap<u32, Vec<(usize, usize)>>,
    /// Those sites, each as often as it is to be picked.
    sites: Vec<u32>,
    /// The round in which each site was first met.
    births: BTreeMap<u32, usize>,
    round: usize,
}

/// The slot and level of each feature in a reply.
pub fn features(reply: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let words = items(reply).filter(|item| item.tag == ITEM_FEATURES).flat_map(|item| item.bytes.chunks_exact(4));
    words.map(|word| (number(&word[1..]) as usize % SLOTS, word[0]))
}

impl Corpus {
    /// It starts with the script that does nothing.
    pub fn new() -> Self {
        let empty =
            Entry { script: Script::new(), operands: Operands::default(), cost: 0, owned: [1, 0, 0, 0], used: 0.0 };
        Self {
            seen: vec![0; SLOTS],
            owners: vec![0; SLOTS],
            strikes: vec![0; SLOTS],
            entries: vec![empty],
            sums: vec![1.0],
            aims: BTreeMap::new(),
            sites: Vec::new(),
            births: BTreeMap::new(),
            round: 0,
        }
    }

    pub fn has_new(&self, reply: &[u8]) -> bool {
        features(reply).any(|(slot, level)| level > self.seen[slot])
    }

    /// The slots of the edges that a reply has and no entry.
    pub fn new_edges(&self, reply: &[u8]) -> Vec<usize> {
        let edges = features(reply).map(|(slot, _)| slot).filter(|slot| slot / SLOTS_PER_CLASS == CLASS_EDGE);
        edges.filter(|&slot| self.seen[slot] == 0).collect()
    }

    /// Notes the features of a script that faults. Another may yet reach them without.
    pub fn strike(&mut self, reply: &[u8]) {
        for (slot, level) in features(reply) {
            self.strikes[slot] = self.strikes[slot].saturating_add(1);
            if self.strikes[slot] >= MOST_STRIKES {
                self.seen[slot] = self.seen[slot].max(level);
            }
        }
    }

    pub fn add(&mut self, script: Script, reply: &[u8], cost: u64, operands: Operands) {
        let mut entry = Entry { script, operands, cost, owned: [0; 4], used: 0.0 };
        for (slot, level) in features(reply) {
            if level <= self.seen[slot] {
                continue;
            }
            let (class, number) = (slot / SLOTS_PER_CLASS, self.entries.len() as u32 + 1);
            self.seen[slot] = level;
            match std::mem::replace(&mut self.owners[slot], number) {
                0 => {}
                owner if owner == number => continue,
                owner => self.entries[owner as usize - 1].owned[class] -= 1,
            }
            entry.owned[class] += 1;
        }
        for (index, &((_, site), _)) in entry.operands.open.iter().enumerate() {
            self.births.entry(site).or_insert(self.round);
            let aims = self.aims.entry(site).or_default();
            aims.push((self.entries.len(), index));
            // The first came there with the fewest calls to spare.
            (aims.len() > MOST_AIMS_OF_A_SITE).then(|| aims.remove(MOST_AIMS_OF_A_SITE / 2));
        }
        self.entries.push(entry);
    }

    /// Favours the entries that have new edges, are cheap, and have had little attention. `picks` are about to be made.
    pub fn weigh(&mut self, picks: usize) {
        let weight = |entry: &Entry| {
            let mut worths =
                [(CLASS_EDGE, 12.0), (CLASS_NEARNESS, 2.0), (CLASS_PASSES, 1.0), (CLASS_VALUE, 1.0)].into_iter();
            let worth = worths.find(|&(class, _)| entry.owned[class] > 0).map_or(0.0, |(_, worth)| worth);
            let burden = 1.0 + (entry.cost as f64 + 2.0 * size(&entry.script) as f64) / CHEAP;
            worth * (1.0 + 24.0 / (1.0 + entry.used / 32.0)) / burden
        };
        let weights: Vec<f64> = self.entries.iter().map(weight).collect();
        let (total, mut sum) = (weights.iter().sum::<f64>(), 0.0);
        self.sums.clear();
        for (entry, weight) in self.entries.iter_mut().zip(weights) {
            entry.used += picks as f64 * weight / total;
            sum += weight;
            self.sums.push(sum);
        }
        self.round += 1;
        self.aims.retain(|&site, _| self.seen[site as usize % SLOTS] != EQUAL);
        let shares = |&site: &u32| std::iter::repeat_n(site, 1 + 32 / (1 + (self.round - self.births[&site]) / 2));
        self.sites = self.aims.keys().flat_map(shares).collect();
    }

    /// A comparison whose sides have never been equal, with its step and its entry. New sites are the likelier.
    pub fn aim(&self, rng: &mut Rng) -> Option<(&Entry, (usize, Pair))> {
        let aims = &self.aims[pick(rng, &self.sites)?];
        let &(entry, index) = pick(rng, aims)?;
        let (entry, chance) = (&self.entries[entry], rng.f64());
        let ((step, _), pair) = &entry.operands.open[index];
        (entry.cost as f64 * chance < 4.0 * CHEAP).then(|| (entry, (*step, pair.clone())))
    }

    pub fn pick(&self, rng: &mut Rng) -> &Entry {
        let point = rng.f64() * self.sums[self.sums.len() - 1];
        &self.entries[self.sums.partition_point(|&sum| sum <= point).min(self.sums.len() - 1)]
    }
}
