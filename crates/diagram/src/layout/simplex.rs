//! Minimises weighted distances between whole numbers that must keep their gaps, by the network simplex method.
//! Gansner, Koutsofios, North and Vo use it so for both ranks and coordinates. Every step keeps all the gaps, so it can
//! stop when its effort is spent.

#[derive(Clone, Default)]
pub struct Problem {
    costs: Vec<i64>,
    gaps: Vec<Gap>,
}

/// `high - low >= least`.
#[derive(Clone, Copy)]
struct Gap {
    low: usize,
    high: usize,
    least: i32,
    is_cap: bool,
}

/// A forest of tight gaps. A subtree moves as one.
struct Forest<'p> {
    gaps: &'p [Gap],
    touching: Vec<Vec<usize>>,
    values: Vec<i32>,
    /// The gap to the parent.
    up: Vec<Option<usize>>,
    /// What it costs to raise a subtree by one.
    slopes: Vec<i64>,
    members: Vec<usize>,
    is_member: Vec<bool>,
    spent: usize,
}

impl Problem {
    pub fn variable(&mut self) -> usize {
        self.costs.push(0);
        self.costs.len() - 1
    }

    /// Keeps `high - low >= least`, at a cost of `weight` for each unit. These must form no cycle.
    pub fn gap(&mut self, low: usize, high: usize, least: i32, weight: i64) {
        self.gaps.push(Gap { low, high, least, is_cap: false });
        self.costs[high] += weight;
        self.costs[low] -= weight;
    }

    /// Keeps `high - low <= most`. That must hold when every variable is as low as its gaps allow.
    pub fn cap(&mut self, low: usize, high: usize, most: i32) {
        self.gaps.push(Gap { low: high, high: low, least: -most, is_cap: true });
    }

    /// Costs `weight` for each unit between two variables, each with an offset.
    pub fn attract(&mut self, ends: [(usize, i32); 2], weight: i64) {
        let below = self.variable();
        ends.into_iter().for_each(|(variable, offset)| self.gap(below, variable, -offset, weight));
    }

    /// What is free to move by `play` or more at no cost ends in the middle.
    pub fn solve(self, effort: usize, play: i32) -> Vec<i32> {
        let count = self.costs.len();
        let mut touching = vec![Vec::new(); count];
        for (at, gap) in self.gaps.iter().enumerate() {
            touching[gap.low].push(at);
            touching[gap.high].push(at);
        }
        let mut forest = Forest {
            gaps: &self.gaps,
            values: self.lowest(&touching),
            touching,
            up: vec![None; count],
            slopes: self.costs.clone(),
            members: Vec::new(),
            is_member: vec![false; count],
            spent: 0,
        };
        let (mut next, mut idle) = (0, 0);
        while idle < count && forest.spent < effort {
            idle = if forest.improve(next) { 0 } else { idle + 1 };
            next = (next + 1) % count;
            forest.spent += 1;
        }
        for variable in 0..count {
            if forest.slopes[variable] == 0 && forest.spent < effort {
                forest.centre(variable, play);
            }
        }
        forest.values
    }

    fn lowest(&self, touching: &[Vec<usize>]) -> Vec<i32> {
        let (mut values, mut waiting) = (vec![0; touching.len()], vec![0; touching.len()]);
        self.gaps.iter().filter(|gap| !gap.is_cap).for_each(|gap| waiting[gap.high] += 1);
        let mut ready: Vec<_> = (0..touching.len()).filter(|&variable| waiting[variable] == 0).collect();
        let mut is_bound = vec![false; touching.len()];
        while let Some(low) = ready.pop() {
            for gap in touching[low].iter().map(|&at| self.gaps[at]).filter(|gap| gap.low == low && !gap.is_cap) {
                if !std::mem::replace(&mut is_bound[gap.high], true) || values[gap.high] < values[low] + gap.least {
                    values[gap.high] = values[low] + gap.least;
                }
                waiting[gap.high] -= 1;
                ready.extend((waiting[gap.high] == 0).then_some(gap.high));
            }
        }
        values
    }
}

impl Forest<'_> {
    fn across(&self, gap: usize, from: usize) -> usize {
        self.gaps[gap].low + self.gaps[gap].high - from
    }

    /// The direction in which a subtree can leave its parent.
    fn loose_way(&self, top: usize) -> Option<i32> {
        self.up[top].map(|gap| if self.gaps[gap].high == top { 1 } else { -1 })
    }

    /// Gathers a subtree, and finds how far it can go and which gap stops it.
    fn room(&mut self, top: usize, way: i32) -> Option<(i32, usize)> {
        self.members.drain(..).for_each(|member| self.is_member[member] = false);
        self.members.push(top);
        let mut at = 0;
        while let Some(&member) = self.members.get(at) {
            self.is_member[member] = true;
            self.spent += self.touching[member].len();
            for &gap in &self.touching[member] {
                let other = self.across(gap, member);
                if self.up[other] == Some(gap) {
                    self.members.push(other);
                }
            }
            at += 1;
        }
        let mut nearest = None;
        for &member in &self.members {
            for &at in &self.touching[member] {
                let Gap { low, high, least, .. } = self.gaps[at];
                if !self.is_member[if way > 0 { high } else { low }] {
                    let slack = self.values[high] - self.values[low] - least;
                    if nearest.is_none_or(|nearest| (slack, at) < nearest) {
                        nearest = Some((slack, at));
                    }
                }
            }
        }
        nearest
    }

    fn shift(&mut self, by: i32) {
        self.members.iter().for_each(|&member| self.values[member] += by);
    }

    fn add_above(&mut self, mut variable: usize, slope: i64) {
        while let Some(gap) = self.up[variable] {
            variable = self.across(gap, variable);
            self.slopes[variable] += slope;
            self.spent += 1;
        }
    }

    fn improve(&mut self, top: usize) -> bool {
        let slope = self.slopes[top];
        let way = -slope.signum() as i32;
        if way == 0 || self.loose_way(top) == Some(-way) {
            return false;
        }
        let Some((slack, entering)) = self.room(top, way) else { return false };
        self.shift(way * slack);
        self.add_above(top, -slope);
        // The subtree now hangs by the gap that stopped it, so the path from there to its old top turns round.
        let hook = if way > 0 { self.gaps[entering].low } else { self.gaps[entering].high };
        let (mut variable, mut gap, mut below) = (hook, entering, 0);
        loop {
            let old = self.up[variable].replace(gap);
            below = std::mem::replace(&mut self.slopes[variable], slope - below);
            let Some(old) = old.filter(|_| variable != top) else { break };
            (variable, gap) = (self.across(old, variable), old);
        }
        self.add_above(hook, slope);
        true
    }

    fn centre(&mut self, top: usize, play: i32) {
        let Some(way) = self.loose_way(top) else { return };
        if let Some((slack, _)) = self.room(top, way).filter(|&(slack, _)| slack >= play) {
            self.shift(way * slack / 2);
        }
    }
}
