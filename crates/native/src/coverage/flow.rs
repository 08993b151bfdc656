//! Works out how often each arc of a function was taken from the few that have counters.

use super::notes::{Arc, ENTRY, EXIT, Function};
use crate::child::wire::number;

pub struct Flow {
    /// The function's, and then one from its exit to its entry, so that what enters any block also leaves it.
    arcs: Vec<Arc>,
    /// The arcs that start or end at each block.
    around: Vec<Vec<usize>>,
    /// Each arc that has no counter, with a block all of whose other arcs are known by then.
    order: Vec<(usize, usize)>,
}

impl Flow {
    pub fn of(function: &Function) -> Self {
        let back = Arc { from: EXIT, to: ENTRY, is_counted: false, is_fake: true, is_throw: false };
        let arcs: Vec<_> = function.arcs.iter().copied().chain([back]).collect();
        let mut around = vec![Vec::new(); function.blocks.len().max(EXIT + 1)];
        for (index, arc) in arcs.iter().enumerate().filter(|(_, arc)| arc.from != arc.to) {
            around[arc.from].push(index);
            around[arc.to].push(index);
        }
        let mut is_known: Vec<_> = arcs.iter().map(|arc| arc.is_counted).collect();
        let (mut pending, mut order) = (Vec::from_iter(0..around.len()), Vec::new());
        loop {
            while let Some(block) = pending.pop() {
                let mut unknown = around[block].iter().filter(|&&arc| !is_known[arc]);
                if let (Some(&arc), None) = (unknown.next(), unknown.next()) {
                    is_known[arc] = true;
                    order.push((arc, block));
                    pending.extend([arcs[arc].from, arcs[arc].to]);
                }
            }
            // clang cannot put a counter on every edge of an exception. Such an edge is taken to be unused.
            let Some(arc) = (0..arcs.len()).find(|&arc| !is_known[arc] && arcs[arc].is_throw) else { break };
            is_known[arc] = true;
            pending.extend([arcs[arc].from, arcs[arc].to]);
        }
        Self { arcs, around, order }
    }

    /// The indices of the arcs that were taken.
    pub fn taken(&self, counters: &[u8]) -> impl Iterator<Item = usize> {
        let mut counters = counters.chunks_exact(8).map(|bytes| number(bytes) as i64);
        let count = |arc: &Arc| if arc.is_counted { counters.next().unwrap_or(0) } else { 0 };
        let mut counts: Vec<i64> = self.arcs.iter().map(count).collect();
        for &(arc, block) in &self.order {
            let sign = |arc: usize| if self.arcs[arc].to == block { 1 } else { -1 };
            let balance = |sum: i64, &other: &usize| sum.wrapping_add(counts[other].wrapping_mul(sign(other)));
            counts[arc] = self.around[block].iter().fold(0, balance).wrapping_mul(-sign(arc));
        }
        counts.into_iter().enumerate().filter(|&(_, count)| count > 0).map(|(arc, _)| arc)
    }
}
