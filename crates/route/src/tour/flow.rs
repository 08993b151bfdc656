//! The cheapest flow through arcs of unlimited capacity, by shortest paths and blocking flows.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

const FAR: i64 = i64::MAX;

/// Each stands beside its reverse, whose room is the flow that has been sent.
struct Arc {
    to: usize,
    cost: i64,
    room: i64,
}

pub struct Network {
    arcs: Vec<Arc>,
    out: Vec<Vec<usize>>,
    /// What each node has to send, or if negative to receive.
    pub surplus: Vec<i64>,
    /// No arc with room is cheaper than the difference of these at its ends.
    potential: Vec<i64>,
}

impl Network {
    pub fn new(nodes: usize) -> Self {
        Self { arcs: Vec::new(), out: vec![Vec::new(); nodes], surplus: vec![0; nodes], potential: vec![0; nodes] }
    }

    pub fn add(&mut self, from: usize, to: usize, cost: i64) -> usize {
        self.out[from].push(self.arcs.len());
        self.out[to].push(self.arcs.len() + 1);
        self.arcs.extend([Arc { to, cost, room: FAR }, Arc { to: from, cost: -cost, room: 0 }]);
        self.arcs.len() - 2
    }

    pub fn flow(&self, arc: usize) -> usize {
        self.arcs[arc ^ 1].room as usize
    }

    /// The surpluses add up to 0, and each node with one reaches each node that lacks.
    pub fn balance(&mut self) {
        loop {
            let senders: Vec<_> = (0..self.out.len()).filter(|&node| self.surplus[node] > 0).collect();
            if senders.is_empty() {
                return;
            }
            self.raise_potentials(&senders);
            assert!(self.send(&senders), "a surplus has a way to go");
            while self.send(&senders) {}
        }
    }

    fn slack(&self, from: usize, arc: usize) -> i64 {
        self.arcs[arc].cost + self.potential[from] - self.potential[self.arcs[arc].to]
    }

    /// Afterwards, each shortest way from a sender has no slack.
    fn raise_potentials(&mut self, senders: &[usize]) {
        let mut distance = vec![FAR; self.out.len()];
        let mut queue: BinaryHeap<_> = senders.iter().map(|&node| Reverse((0, node))).collect();
        senders.iter().for_each(|&node| distance[node] = 0);
        while let Some(Reverse((reached, node))) = queue.pop() {
            if reached > distance[node] {
                continue;
            }
            for &arc in self.out[node].iter().filter(|&&arc| self.arcs[arc].room > 0) {
                let (to, further) = (self.arcs[arc].to, reached + self.slack(node, arc));
                if further < distance[to] {
                    distance[to] = further;
                    queue.push(Reverse((further, to)));
                }
            }
        }
        // What no sender reaches now, none ever will.
        let reached = self.potential.iter_mut().zip(distance).filter(|&(_, distance)| distance != FAR);
        reached.for_each(|(potential, distance)| *potential += distance);
    }

    fn is_tight(&self, from: usize, arc: usize) -> bool {
        self.arcs[arc].room > 0 && self.slack(from, arc) == 0
    }

    /// Sends what it can along arcs with no slack that lead away from the senders. Says whether that was anything.
    fn send(&mut self, senders: &[usize]) -> bool {
        let mut level = vec![usize::MAX; self.out.len()];
        let mut queue: VecDeque<_> = senders.iter().copied().filter(|&node| self.surplus[node] > 0).collect();
        queue.iter().for_each(|&node| level[node] = 0);
        while let Some(node) = queue.pop_front() {
            for &arc in &self.out[node] {
                let to = self.arcs[arc].to;
                if level[to] == usize::MAX && self.is_tight(node, arc) {
                    level[to] = level[node] + 1;
                    queue.push_back(to);
                }
            }
        }
        let (mut tried, mut has_sent) = (vec![0; self.out.len()], false);
        for &sender in senders {
            let mut path: Vec<usize> = Vec::new();
            while self.surplus[sender] > 0 {
                let node = path.last().map_or(sender, |&arc| self.arcs[arc].to);
                if self.surplus[node] < 0 {
                    let rooms = path.iter().map(|&arc| self.arcs[arc].room);
                    let amount = rooms.fold(self.surplus[sender].min(-self.surplus[node]), i64::min);
                    for arc in path.drain(..) {
                        self.arcs[arc].room -= amount;
                        self.arcs[arc ^ 1].room += amount;
                    }
                    self.surplus[sender] -= amount;
                    self.surplus[node] += amount;
                    has_sent = true;
                    continue;
                }
                match self.out[node].get(tried[node]) {
                    Some(&arc) if level[self.arcs[arc].to] == level[node] + 1 && self.is_tight(node, arc) => {
                        path.push(arc)
                    }
                    Some(_) => tried[node] += 1,
                    None => match path.pop() {
                        Some(arc) => tried[self.arcs[arc ^ 1].to] += 1,
                        None => break,
                    },
                }
            }
        }
        has_sent
    }
}
