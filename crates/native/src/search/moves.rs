//! Makes a new script of an old one.

use super::corpus::{Corpus, Entry};
use super::domain::{Dictionary, Domain, pick, spread};
use super::script::{Interface, Place, Script, Step};
use crate::value::Value;
use fastrand::Rng;
use std::sync::Arc;

const MOST_STEPS: usize = 400;
pub const MOST_PASSES: usize = 100_000;
const MOST_ANSWERS: usize = 32;
/// In nanoseconds: 50 days, after which a clock in milliseconds has wrapped.
const LONGEST_WAIT: u64 = 50 * 24 * 3600 * 1_000_000_000;

pub struct Mover<'a> {
    pub interface: &'a Interface<'a>,
    pub corpus: &'a Corpus,
    pub dictionary: &'a Dictionary,
    /// Waiting makes a difference.
    pub waits: bool,
    pub rng: Rng,
}

impl<'b> Interface<'b> {
    pub(super) fn input_domain(&self, input: usize) -> Domain<'_> {
        Domain { ty: &self.inputs[input].field.ty, range: self.inputs[input].field.range }
    }

    /// A step's arguments, and then the values that it sets.
    pub(super) fn values<'s>(&'s self, step: &'s mut Step) -> Vec<(Domain<'s>, &'s mut Value)> {
        let domains = self.parameters(step).iter().map(|field| Domain { ty: &field.ty, range: field.range });
        let sets = step.sets.iter_mut().flat_map(|(input, values)| {
            let domain = self.input_domain(*input);
            values.iter_mut().map(move |value| (domain, value))
        });
        domains.zip(&mut step.arguments).chain(sets).collect()
    }

    pub(super) fn step(&self, operation: Option<usize>, value: impl FnMut(Domain<'_>) -> Value) -> Step {
        let step = Step { operation, arguments: Vec::new(), sets: Vec::new(), passes: 1, cycles: 1 };
        let domains = self.parameters(&step).iter().map(|field| Domain { ty: &field.ty, range: field.range });
        Step { arguments: domains.map(value).collect(), ..step }
    }
}

impl Mover<'_> {
    /// A step's values in a random order. A string or list has more to change than a scalar, and is likelier to be first.
    pub(super) fn shuffled<'s>(&mut self, step: &'s mut Step) -> Vec<(Domain<'s>, &'s mut Value)>
    where
        Self: 's,
    {
        let mut values = self.interface.values(step);
        values.sort_by_cached_key(|(domain, value)| {
            let weight = if domain.ty.has_length() { 3 + value.len().min(24) } else { 1 };
            (-self.rng.f64().ln() * 1e6 / weight as f64) as u64
        });
        values
    }

    pub fn child(&mut self) -> Script {
        let steers = self.rng.bool();
        let (mut script, parent, is_steered) = self.start(steers);
        let count = if is_steered && self.rng.u8(..3) > 0 { 0 } else { spread(&mut self.rng, 4) };
        (0..count).for_each(|_| self.change(&mut script, parent));
        script.truncate(MOST_STEPS);
        script
    }

    /// A script with something left out.
    pub fn trimmed(&mut self, script: &Script) -> Script {
        let (mut script, at) = (script.clone(), self.rng.usize(..script.len()));
        let most = spread(&mut self.rng, script.len());
        match self.rng.u8(..8) {
            0 if at > 0 => drop(script.drain(..at)),
            1 if at + 1 < script.len() => script.truncate(at + 1),
            2 | 3 if most < script.len() => drop(script.drain(at..script.len().min(at + most))),
            4 if script[at].passes > 1 || !script[at].sets.is_empty() => {
                let step = Arc::make_mut(&mut script[at]);
                if step.passes > 1 { step.passes = 1 + self.rng.u32(..step.passes / 2) } else { step.sets.clear() }
            }
            _ => {
                let values = self.interface.values(Arc::make_mut(&mut script[at]));
                for (domain, value) in
                    values.into_iter().filter(|(domain, value)| domain.ty.has_length() && !value.is_empty())
                {
                    let count = value.len() / domain.size();
                    let width = if self.rng.bool() { self.rng.usize(1..=count) } else { spread(&mut self.rng, count) };
                    let start = *pick(&mut self.rng.fork(), &[0, count - width, self.rng.usize(..=count - width)])
                        .unwrap_or(&0);
                    value.drain(start * domain.size()..(start + width) * domain.size());
                }
            }
        }
        script
    }

    fn new_step(&mut self) -> Arc<Step> {
        let (rng, dictionary) = (&mut self.rng, self.dictionary);
        let mut step = self
            .interface
            .step(pick(rng, &self.interface.operations).copied(), |domain| domain.random(rng, dictionary));
        while !self.interface.inputs.is_empty() && self.rng.u8(..3) == 0 {
            let input = self.rng.usize(..self.interface.inputs.len());
            self.set(&mut step, input);
        }
        step.into()
    }

    /// A new step with the longest string or list of an old one: what one operation has come to accept, another may.
    fn exchanged(&mut self, old: &Step) -> Arc<Step> {
        let (mut step, lent) = (self.new_step(), old.arguments.iter().max_by_key(|value| value.len()));
        let values = self.shuffled(Arc::make_mut(&mut step));
        if let Some(((domain, value), lent)) = values.into_iter().find(|(own, _)| own.ty.has_length()).zip(lent) {
            value.clone_from(lent);
            domain.confine(value);
        }
        step
    }

    /// Later steps are the likelier, since the earlier ones lead to the state that made the script worth keeping.
    pub(super) fn place(&mut self, length: usize) -> usize {
        if self.rng.bool() { self.rng.usize(..length) } else { length - spread(&mut self.rng, length) }
    }

    fn change(&mut self, script: &mut Script, parent: &Entry) {
        if script.is_empty() {
            return script.push(self.new_step());
        }
        let (at, gap) = (self.place(script.len()), self.place(script.len() + 1));
        let part = at..script.len().min(at + spread(&mut self.rng, script.len() - at));
        let other = &self.corpus.pick(&mut self.rng).script;
        match self.rng.u8(..32) {
            0..4 => script.insert(gap, self.new_step()),
            4 => (0..spread(&mut self.rng, 8)).for_each(|_| script.push(self.new_step())),
            5 | 25 => script[at] = self.exchanged(&script[at]),
            6..8 if script.len() > part.len() => drop(script.drain(part)),
            8 => script.truncate(at + 1),
            9 => {
                let (times, end) = (spread(&mut self.rng, MOST_STEPS / part.len() / 2), part.end);
                let copies: Vec<_> = script[part.clone()].iter().cycle().take(times * part.len()).cloned().collect();
                script.splice(end..end, copies);
            }
            10 => script.swap(at, gap.saturating_sub(1)),
            11..14 if !other.is_empty() => {
                let first = if self.rng.u8(..4) == 0 { 0 } else { self.place(other.len()) };
                let last =
                    if self.rng.bool() { other.len() } else { first + spread(&mut self.rng, other.len() - first) };
                script.splice(gap..gap, other[first..last].iter().cloned());
            }
            14 => {
                let mut copy = Step { passes: 1, ..Step::clone(&script[at]) };
                self.change_value(&mut copy, other);
                script.insert(at + 1, copy.into());
            }
            15..17 => {
                let most = if self.rng.u8(..32) == 0 {
                    MOST_PASSES
                } else if self.rng.u8(..4) == 0 {
                    300
                } else {
                    20
                };
                let (step, spread) = (Arc::make_mut(&mut script[at]), spread(&mut self.rng, most) as u32);
                step.passes = if self.rng.u8(..4) == 0 { (step.passes + self.rng.u32(..3)).max(2) - 1 } else { spread };
            }
            17..19 if self.waits => {
                let most = if self.rng.u8(..8) == 0 { self.longest_wait() as usize } else { 100_000 };
                Arc::make_mut(&mut script[at]).cycles =
                    spread(&mut self.rng, most).min(self.longest_wait() as usize) as u32;
            }
            19..24 if !self.interface.inputs.is_empty() => {
                let asked = pick(&mut self.rng, &parent.operands.asked).filter(|_| self.rng.u8(..4) > 0);
                let asked =
                    asked.and_then(|&(step, answer)| Some((step.min(script.len() - 1), self.input_of(answer)?)));
                let (at, input) = asked.unwrap_or_else(|| (at, self.rng.usize(..self.interface.inputs.len())));
                self.set(Arc::make_mut(&mut script[at]), input);
            }
            24 => self.copy_value(script, at),
            _ if script[at].arguments.is_empty() && script[at].sets.is_empty() => script.insert(gap, self.new_step()),
            _ => self.change_value(Arc::make_mut(&mut script[at]), other),
        }
    }

    /// In cycles.
    pub(super) fn longest_wait(&self) -> u32 {
        (LONGEST_WAIT / self.interface.cycle).clamp(1, u32::MAX.into()) as u32
    }

    pub(super) fn input_of(&self, answer: usize) -> Option<usize> {
        self.interface.inputs.iter().position(|input| input.place == Place::Answer(answer))
    }

    /// Has a step set an input, or set it otherwise.
    fn set(&mut self, step: &mut Step, input: usize) {
        let (domain, rng) = (self.interface.input_domain(input), &mut self.rng);
        let is_answer = matches!(self.interface.inputs[input].place, Place::Answer(_));
        let (value, known) = (domain.random(rng, self.dictionary), step.sets.iter().position(|(own, _)| *own == input));
        let Some(index) = known else {
            let before = if is_answer && rng.u8(..4) == 0 { spread(rng, 8) } else { 0 };
            let values = vec![domain.random(rng, self.dictionary); before].into_iter().chain([value]);
            return step.sets.push((input, values.collect()));
        };
        let values = &mut step.sets[index].1;
        let at = rng.usize(..values.len());
        match rng.u8(..8) {
            0 => drop(step.sets.remove(index)),
            1 if values.len() > 1 => drop(values.remove(at)),
            2..4 if is_answer && values.len() < MOST_ANSWERS => values.push(value),
            4 if is_answer && values.len() < MOST_ANSWERS => values.insert(at, values[at].clone()),
            _ => domain.change(&mut values[at], None, rng, self.dictionary),
        }
    }

    pub(super) fn change_value(&mut self, step: &mut Step, other: &Script) {
        let mut lender = pick(&mut self.rng, other).map(|step| Step::clone(step));
        let (mut values, lent) = (self.shuffled(step), lender.as_mut().map(|step| self.shuffled(step)));
        if !values.is_empty() {
            let (domain, value) = values.swap_remove(0);
            let lent = lent.iter().flatten().find(|(own, _)| own.ty == domain.ty).map(|(_, value)| value.as_slice());
            domain.change(value, lent, &mut self.rng, self.dictionary);
        }
    }

    /// Gives a value that of another, or a list's length: a key that was stored before, or a size.
    fn copy_value(&mut self, script: &mut Script, at: usize) {
        let mut lender = Step::clone(&script[self.rng.usize(..script.len())]);
        let (lent, mut values) =
            (self.interface.values(&mut lender), self.interface.values(Arc::make_mut(&mut script[at])));
        let Some((from, lent)) = pick(&mut self.rng, &lent).filter(|_| !values.is_empty()) else { return };
        let (domain, value) = values.swap_remove(self.rng.usize(..values.len()));
        match (from.ty.has_length(), domain.ty.has_length()) {
            (true, true) => {
                value.clone_from(lent);
                domain.confine(value);
            }
            (true, false) => *value = domain.whole((lent.len() / from.size()) as i128),
            (false, false) if from.scalar().is_real() => *value = domain.real(from.real_of(lent)),
            (false, false) => *value = domain.whole(from.whole_of(lent)),
            (false, true) => {}
        }
    }
}
