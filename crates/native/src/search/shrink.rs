//! Makes a script short, and its values round, for as long as it still does what it is kept for.

use super::domain::Domain;
use super::script::{Interface, Script, Step};
use crate::Type;
use crate::value::Value;
use std::sync::Arc;

const MOST_SWEEPS: usize = 4;

pub struct Shrinker<'a> {
    pub interface: &'a Interface<'a>,
    pub script: Script,
    /// Says no to everything once time has run out.
    pub holds: &'a mut dyn FnMut(&Script) -> bool,
}

/// Removes ever smaller runs of items, while `keeps` takes what is left.
fn thin<T: Clone>(items: &[T], least: usize, mut keeps: impl FnMut(&[T]) -> bool) {
    let (mut items, mut width) = (items.to_vec(), items.len().next_power_of_two());
    while width > 0 {
        let mut end = items.len();
        while end > 0 {
            let start = end.saturating_sub(width);
            let rest = [&items[..start], &items[end..]].concat();
            if rest.len() >= least && keeps(&rest) {
                items = rest;
            }
            end = start;
        }
        width /= 2;
    }
}

/// Tries plainer numbers than `number`, and stops at the plainest that `takes` accepts. `least` is the plainest of all.
fn round(number: i128, least: i128, mut takes: impl FnMut(i128) -> bool) {
    if [least, 1, 2, 3, -1].into_iter().filter(|&own| own >= least || least == 0).any(|own| own == number || takes(own))
    {
        return;
    }
    let (sign, mut low, mut high) = (number.signum(), 3, number.abs());
    let mut powers = (1..).map(|power| 10_i128.pow(power)).take_while(|&power| power <= 10 * number.abs());
    if let Some(power) = powers.find(|&power| power == high || takes(sign * power)) {
        // A count costs time, so it is cut to what is needed.
        if least == 0 {
            return;
        }
        high = power;
    }
    while high - low > 1 {
        let middle = (low + high) / 2;
        if takes(sign * middle) { high = middle } else { low = middle }
    }
    let mut units = (1..=high.ilog10()).rev().map(|power| 10_i128.pow(power));
    let slack = if least == 0 { high } else { high / 50 };
    units.any(|unit| high % unit == 0 || (unit - high % unit <= slack && takes(sign * (high / unit + 1) * unit)));
}

impl Shrinker<'_> {
    pub fn run(mut self) -> Script {
        for _ in 0..MOST_SWEEPS {
            let before = self.script.clone();
            thin(&before, 1, |rest| self.adopt(rest.to_vec()));
            self.join_steps();
            self.delay_sets();
            (0..self.script.len()).for_each(|at| self.simplify(at));
            if self.script == before {
                break;
            }
        }
        self.join_steps();
        self.script
    }

    fn adopt(&mut self, script: Script) -> bool {
        let holds = script == self.script || (self.holds)(&script);
        holds.then(|| self.script = script).is_some()
    }

    fn edit(&mut self, at: usize, change: impl FnOnce(&mut Step)) -> bool {
        let mut script = self.script.clone();
        change(Arc::make_mut(&mut script[at]));
        self.adopt(script)
    }

    /// Makes one step of two: a repetition of either, the later with the earlier's sets, or the earlier with both waits.
    fn join_steps(&mut self) {
        for at in (1..self.script.len()).rev() {
            let (first, second) = (Step::clone(&self.script[at - 1]), Step::clone(&self.script[at]));
            let mut sets = second.sets.clone();
            sets.extend(
                first.sets.iter().filter(|(input, _)| second.sets.iter().all(|(own, _)| own != input)).cloned(),
            );
            let passes = first.passes.saturating_add(second.passes);
            let mut joined =
                Vec::from_iter((!first.sets.is_empty()).then(|| Step { sets: sets.clone(), ..second.clone() }));
            if second.cycles > 1 && first.passes == 1 {
                joined.push(Step {
                    cycles: first.cycles.saturating_add(second.cycles.saturating_mul(second.passes)),
                    ..first.clone()
                });
            }
            if first.operation == second.operation {
                joined.extend([Step { passes, ..first }, Step { passes, sets, ..second }]);
            }
            joined
                .into_iter()
                .any(|step| self.adopt([&self.script[..at - 1], &[step.into()], &self.script[at + 1..]].concat()));
        }
    }

    /// Moves each set to the last step in which it is in time, which is where a reader looks for it.
    fn delay_sets(&mut self) {
        for at in 1..self.script.len() {
            for set in self.script[at - 1].sets.clone() {
                let mut script = self.script.clone();
                Arc::make_mut(&mut script[at - 1]).sets.retain(|own| *own != set);
                if script[at].sets.iter().all(|(input, _)| *input != set.0) {
                    Arc::make_mut(&mut script[at]).sets.push(set);
                    self.adopt(script);
                }
            }
        }
    }

    fn simplify(&mut self, at: usize) {
        let (step, interface) = (Step::clone(&self.script[at]), self.interface);
        thin(&step.sets, 0, |rest| self.edit(at, |step| step.sets = rest.to_vec()));
        for (index, (_, values)) in self.script[at].sets.clone().iter().enumerate() {
            thin(values, 1, |rest| self.edit(at, |step| step.sets[index].1 = rest.to_vec()));
        }
        let count = |number: i128| u32::try_from(number).unwrap_or(u32::MAX);
        round(step.passes.into(), 1, |passes| self.edit(at, |step| step.passes = count(passes)));
        round(step.cycles.into(), 1, |cycles| self.edit(at, |step| step.cycles = count(cycles)));
        let mut step = Step::clone(&self.script[at]);
        for (index, (domain, value)) in interface.values(&mut step).into_iter().enumerate() {
            simplify_value(domain, value, |value| {
                self.edit(at, |step| *interface.values(step)[index].1 = value.to_vec())
            });
        }
    }
}

fn simplify_value(domain: Domain<'_>, value: &mut Value, mut takes: impl FnMut(&[u8]) -> bool) {
    let (size, mut best) = (domain.size(), value.clone());
    let mut offer = |best: &mut Value, value: Value| takes(&value).then(|| *best = value).is_some();
    if !domain.ty.has_length() {
        return simplify_number(domain, value, |value| offer(&mut best, value));
    }
    thin(&value.chunks(size).collect::<Vec<_>>(), 0, |rest| offer(&mut best, rest.concat()));
    let plain: &[u8] = if *domain.ty == Type::Text { b"a0 " } else { &[0, 1] };
    let filled = domain.whole(plain[0].into()).repeat(best.len() / size);
    if offer(&mut best, filled) {
        return;
    }
    for start in (0..best.len()).step_by(size) {
        let (before, element) = (best.clone(), best[start..start + size].to_vec());
        let mut put = |element: Value| offer(&mut best, [&before[..start], &element, &before[start + size..]].concat());
        if size > 1 {
            simplify_number(domain, &element, put);
        } else {
            plain.iter().any(|&byte| put(domain.whole(byte.into())));
        }
    }
}

fn simplify_number(domain: Domain<'_>, element: &[u8], mut takes: impl FnMut(Value) -> bool) {
    let (whole, real) = (domain.whole_of(element), domain.real_of(element));
    match domain.ty {
        Type::Enum { members, .. } => drop(members.iter().take(4).any(|(_, value)| takes(domain.whole(*value)))),
        _ if !domain.scalar().is_real() => {
            // What has wrapped or been cut to a range is not the round number that was meant, unless it is the least.
            round(whole, 0, |number| {
                (number == 0 || domain.whole_of(&domain.whole(number)) == number) && takes(domain.whole(number))
            });
        }
        _ => {
            let near = |digits: usize| format!("{real:.digits$e}").parse().unwrap_or(real);
            let plain = [0.0, 1.0, -1.0, 10.0, -10.0, 100.0, -100.0, 1000.0, -1000.0, 0.5];
            let beyond = 10_f64.powf(real.abs().log10().ceil()).copysign(real);
            plain.into_iter().chain([near(0), beyond]).chain((1..8).map(near)).any(|own| takes(domain.real(own)));
        }
    }
}

#[cfg(test)]
mod tests {
    fn rounded(number: i128, least: i128, holds: impl Fn(i128) -> bool) -> i128 {
        let mut best = number;
        super::round(number, least, |own| holds(own).then(|| best = own).is_some());
        best
    }

    #[test]
    fn values_become_round_and_counts_small() {
        assert_eq!(rounded(73_912, 0, |own| own > 250), 1000);
        assert_eq!(rounded(-617, 0, |own| (-650..-420).contains(&own)), -500);
        assert_eq!(rounded(4711, 0, |own| own == 4711), 4711);
        assert_eq!(rounded(903, 1, |own| own >= 17), 17);
    }
}
