//! A sequence of calls, as the search makes them. A step is a row of a table.

use crate::child::wire::*;
use crate::value::Value;
use crate::{Binding, Field, Type};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// `None` only sets, and waits.
    pub operation: Option<usize>,
    pub arguments: Vec<Value>,
    /// By the index of the input. Only an answer has more than one value.
    pub sets: Vec<(usize, Vec<Value>)>,
    /// How often the call is made. The sets come before the first.
    pub passes: u32,
    /// The cycles from one call to the next.
    pub cycles: u32,
}

pub type Script = Vec<Arc<Step>>;

/// What a step can set.
pub struct Input<'b> {
    pub field: &'b Field,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Answer(usize),
    /// It is held, as a table holds an input.
    Variable(usize),
}

/// All that generation can do to a testee.
pub struct Interface<'b> {
    pub binding: &'b Binding,
    /// In nanoseconds.
    pub cycle: u64,
    pub operations: Vec<usize>,
    pub inputs: Vec<Input<'b>>,
}

impl<'b> Interface<'b> {
    pub fn of(binding: &'b Binding, cycle: u64) -> Self {
        let answer = |(index, field): (usize, &'b Field)| Input { field, place: Place::Answer(index) };
        let variables = binding
            .variables
            .iter()
            .enumerate()
            .filter(|(_, own)| own.is_input && !matches!(own.field.ty, Type::List(_)));
        let variables = variables.map(|(index, own)| Input { field: &own.field, place: Place::Variable(index) });
        let inputs = binding.answers.iter().enumerate().map(answer).chain(variables);
        Self {
            binding,
            cycle,
            operations: (0..binding.operations.len()).filter(|&index| binding.operations[index].is_input).collect(),
            inputs: inputs.collect(),
        }
    }

    pub fn parameters(&self, step: &Step) -> &'b [Field] {
        step.operation.map_or(&[], |operation| &self.binding.operations[operation].parameters)
    }

    pub(crate) fn put_answers(&self, step: &Step, to: &mut Vec<u8>) {
        for (input, values) in &step.sets {
            if let Input { field, place: Place::Answer(index) } = &self.inputs[*input] {
                field.ty.put_answer(to, *index, values);
            }
        }
    }

    /// Adds a step's variables to those that are held.
    pub(crate) fn hold<'s>(&self, step: &'s Step, held: &mut Vec<(usize, &'s Value)>) {
        for (input, values) in
            step.sets.iter().filter(|(input, _)| matches!(self.inputs[*input].place, Place::Variable(_)))
        {
            held.retain(|(own, _)| own != input);
            held.push((*input, &values[0]));
        }
    }

    pub(crate) fn put_held(&self, held: &[(usize, &Value)], to: &mut Vec<u8>) {
        for &(input, value) in held {
            if let Input { field, place: Place::Variable(index) } = &self.inputs[input] {
                put_with(to, ACTION_SET, *index as u32, |to| field.ty.write(value, to));
            }
        }
    }

    pub(crate) fn put_arguments(&self, step: &Step, to: &mut Vec<u8>) {
        self.parameters(step).iter().zip(&step.arguments).for_each(|(field, value)| field.ty.write(value, to));
    }

    /// Adds a script to a batch, with the actions that its table would lead to.
    pub(crate) fn put_sequence(&self, script: &[Arc<Step>], how: u32, to: &mut Vec<u8>) {
        let start = to.len();
        to.extend([0, how].map(u32::to_le_bytes).as_flattened());
        let mut held = Vec::new();
        script.iter().take(1).for_each(|first| self.put_answers(first, to));
        put(to, ACTION_CREATE, 0, &[]);
        for (index, step) in script.iter().enumerate() {
            (index > 0).then(|| self.put_answers(step, to));
            self.hold(step, &mut held);
            self.put_held(&held, to);
            put_with(to, ACTION_CALL, step.operation.map_or(NO_OPERATION, |own| own as u32), |to| {
                to.extend([step.passes.into(), self.stride(step)].map(u64::to_le_bytes).as_flattened());
                self.put_arguments(step, to);
            });
        }
        put(to, ACTION_DESTROY, 0, &[]);
        let length = (to.len() - start - 8) as u32;
        to[start..start + 4].copy_from_slice(&length.to_le_bytes());
    }

    pub(crate) fn stride(&self, step: &Step) -> u64 {
        self.cycle.wrapping_mul(step.cycles.into())
    }
}

/// How much there is to read.
pub fn size(script: &[Arc<Step>]) -> usize {
    let values = |step: &Step| {
        step.arguments.iter().chain(step.sets.iter().flat_map(|(_, values)| values)).map(Vec::len).sum::<usize>()
    };
    script.iter().map(|step| 32 + values(step) + step.passes.ilog2() as usize).sum()
}
