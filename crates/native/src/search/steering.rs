//! Changes a script so that a comparison that it made comes out otherwise.

use super::corpus::Entry;
use super::domain::{Domain, pick};
use super::moves::{MOST_PASSES, Mover};
use super::operands::Pair;
use super::script::{Script, Step};
use crate::Type;
use ir::Elementary;
use std::sync::Arc;

impl<'a> Mover<'a> {
    /// A script with one value changed, and the entry that it was made of.
    pub fn variant(&mut self) -> (Script, &'a Entry) {
        let steers = self.rng.u8(..4) > 0;
        let (mut script, parent, is_steered) = self.start(steers);
        if !script.is_empty() && !is_steered {
            let (at, other) = (self.place(script.len()), &self.corpus.pick(&mut self.rng).script);
            self.change_value(Arc::make_mut(&mut script[at]), other);
        }
        (script, parent)
    }

    /// Mends the first checksum that a variant has broken. `reply` is from tracing it.
    pub fn mend(&mut self, script: &mut Script, parent: &Entry, reply: &[u8]) -> bool {
        let Some((at, pair)) = parent.operands.broken_in(reply).filter(|(at, _)| *at < script.len()) else {
            return false;
        };
        let mut ways = [pair.clone(), pair.swapped()];
        self.rng.shuffle(&mut ways);
        ways.iter().any(|pair| self.put_near(script, at, pair, 0, false))
    }

    /// An entry's script, that entry, and whether the script has been steered. That must come before any other
    /// change, while the steps are where the operands say.
    pub(super) fn start(&mut self, steers: bool) -> (Script, &'a Entry, bool) {
        let aimed = (steers && self.rng.u8(..3) > 0).then(|| self.corpus.aim(&mut self.rng)).flatten();
        let parent = aimed.as_ref().map_or_else(|| self.corpus.pick(&mut self.rng), |(parent, _)| parent);
        let aim = aimed.map(|(_, aim)| aim).or_else(|| parent.operands.pick(&mut self.rng));
        let mut script = parent.script.clone();
        let is_steered = steers && !script.is_empty() && aim.is_some_and(|aim| self.steer(&mut script, parent, aim));
        (script, parent, is_steered)
    }

    fn steer(&mut self, script: &mut Script, parent: &Entry, (at, pair): (usize, Pair)) -> bool {
        let pair = if self.rng.bool() { pair } else { pair.swapped() };
        let (at, past) = (at.min(script.len() - 1), *pick(&mut self.rng, &[0, 0, 0, 1, -1]).unwrap_or(&0));
        // The value may come from an answer that no step has set yet.
        let asked: Vec<_> = parent.operands.asked.iter().filter(|(step, _)| *step == at).collect();
        if let Some(input) = pick(&mut self.rng, &asked).and_then(|(_, answer)| self.input_of(*answer))
            && script[at].sets.iter().all(|(own, _)| *own != input)
            && self.rng.bool()
        {
            let earlier = script[..at].iter().rev().flat_map(|step| &step.sets).find(|(own, _)| *own == input);
            let value = earlier.and_then(|(_, values)| values.last().cloned());
            let value = value.unwrap_or_else(|| self.interface.input_domain(input).plain());
            Arc::make_mut(&mut script[at]).sets.push((input, vec![value]));
        }
        let first = if self.rng.u8(..4) == 0 { self.place(at + 1) } else { at };
        for pair in [pair.clone(), pair.clone().swapped()] {
            if self.rng.u8(..6) > 0 && self.put_near(script, first, &pair, past, true) {
                return true;
            }
        }
        pair.gap().is_some_and(|gap| self.close(script, first, gap + past as f64))
    }

    fn put_near(&mut self, script: &mut Script, at: usize, pair: &Pair, past: i128, may_add: bool) -> bool {
        const STEPS_BACK: usize = 16;
        (0..=at).rev().take(STEPS_BACK).any(|index| self.put(script, index, pair, past, may_add))
            || self.put_across(script, at, pair)
    }

    /// A parser that takes a byte in each call has a wider number in several calls.
    fn put_across(&mut self, script: &mut Script, at: usize, pair: &Pair) -> bool {
        const MOST_BYTES: usize = 32;
        let Some(argument) = script[at].arguments.iter().position(|value| value.len() == 1) else { return false };
        let (field, operation) = (&self.interface.parameters(&script[at])[argument], script[at].operation);
        let is_byte = matches!(field.ty, Type::Scalar(base) if base != Elementary::Bool) && field.range.is_none();
        let count = script[..=at]
            .iter()
            .rev()
            .take(MOST_BYTES)
            .take_while(|step| is_byte && step.operation == operation)
            .count();
        let (steps, ty) = (&mut script[at + 1 - count..=at], &Type::List(Elementary::Byte));
        let mut bytes: Vec<u8> = steps.iter().map(|step| step.arguments[argument][0]).collect();
        let is_done = pair.put_into(Domain { ty, range: None }, &mut bytes, 0, &mut self.rng) && bytes.len() == count;
        for (step, byte) in
            steps.iter_mut().zip(bytes).filter(|(step, byte)| is_done && step.arguments[argument] != [*byte])
        {
            Arc::make_mut(step).arguments[argument] = vec![byte];
        }
        is_done
    }

    fn put(&mut self, script: &mut Script, at: usize, pair: &Pair, past: i128, may_add: bool) -> bool {
        let mut step = Step::clone(&script[at]);
        let values = self.shuffled(&mut step);
        if !values.into_iter().any(|(domain, value)| pair.put_into(domain, value, past, &mut self.rng)) {
            return false;
        }
        match self.rng.u8(..6) {
            // What the step did may be needed too.
            0 if may_add => script.insert(at + 1, Step { passes: 1, ..step }.into()),
            1 if may_add => {
                script.truncate(at);
                script.push(step.into());
            }
            _ => script[at] = step.into(),
        }
        true
    }

    /// Takes it that a side grows with a value, with the number of calls, or with time.
    fn close(&mut self, script: &mut Script, at: usize, gap: f64) -> bool {
        let (choice, longest) = (self.rng.u8(..6), self.longest_wait());
        let step = Arc::make_mut(&mut script[if choice == 2 { at.saturating_sub(1) } else { at }]);
        match choice {
            // Many passes cost much time.
            0..2 if gap.abs() * self.rng.f64().powi(2) < 100.0 => {
                let scale =
                    pick(&mut self.rng, &[1.0, 1.0, 0.5, 1e6 / self.interface.cycle as f64]).copied().unwrap_or(1.0);
                step.passes = (f64::from(step.passes) + (gap * scale).ceil()).clamp(1.0, MOST_PASSES as f64) as u32;
            }
            2 if self.waits => {
                let unit = pick(&mut self.rng, &[1e6, 1e6, 1e3, 1e9]).unwrap_or(&1e6);
                let cycles = f64::from(step.cycles) + (gap * unit / self.interface.cycle as f64).ceil();
                step.cycles = cycles.clamp(1.0, longest.into()) as u32;
            }
            _ => {
                let mut values = self.shuffled(step);
                values.retain(|(_, value)| !value.is_empty());
                if values.is_empty() {
                    return false;
                }
                let (domain, value) = values.swap_remove(0);
                let start = domain.size() * self.place(value.len() / domain.size());
                let (element, scale) = (
                    &mut value[start..start + domain.size()],
                    pick(&mut self.rng, &[1.0, 1.0, 1.0, 0.5, 0.1, 2.0, 10.0, 16.0]),
                );
                let gap = gap * scale.unwrap_or(&1.0);
                element.copy_from_slice(&match domain.scalar().is_real() {
                    true => domain.real(domain.real_of(element) + gap),
                    false => domain.whole(domain.whole_of(element) + gap.clamp(-2e19, 2e19) as i128),
                });
            }
        }
        true
    }
}
