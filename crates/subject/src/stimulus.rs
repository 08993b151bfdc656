//! What a test does to a subject. A step is a row of a table.

use crate::{InputKind, Subject, Variable};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// As `ir::Scalar` holds them.
    Bits(u64),
    /// The bytes of a string, without its terminator.
    Text(Arc<[u8]>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Step {
    /// By the index of the input, in that order. The other inputs stay as they are.
    pub sets: Vec<(usize, Value)>,
    /// The index of the method that its first cycle calls.
    pub call: Option<usize>,
    pub cycles: u64,
}

impl Variable {
    pub fn read(&self, types: &ir::Types, memory: &[u8]) -> Value {
        let (variable, bytes) = (self, &memory[self.offset as usize..]);
        match (variable.bit, types.scalar(variable.ty)) {
            (Some(bit), _) => Value::Bits((bytes[0] >> bit & 1).into()),
            (_, Some(scalar)) => Value::Bits(scalar.load(bytes)),
            _ => {
                let (size, unit) = (types.size(variable.ty) as usize, types.align(variable.ty) as usize);
                let length =
                    bytes[..size - unit].chunks(unit).take_while(|unit| unit.iter().any(|&byte| byte != 0)).count();
                Value::Text(bytes[..length * unit].into())
            }
        }
    }
}

impl Subject {
    pub fn read(&self, memory: &[u8], variable: &Variable) -> Value {
        variable.read(&self.machine.types, memory)
    }

    /// The index of an input that a `Sequence` names.
    pub fn input_named(&self, name: &str) -> usize {
        self.inputs.iter().position(|input| input.variable.name == name).expect("a sequence names inputs")
    }

    /// Whether an input is part of a sequence, and not of its first value.
    pub fn is_later_answer(&self, input: usize) -> bool {
        let mut later = self.sequences.iter().flat_map(|own| own.values[1..].iter().flatten().chain(&own.last));
        later.any(|name| *name == self.inputs[input].variable.name)
    }

    fn write(&self, memory: &mut [u8], variable: &Variable, value: &Value) {
        let (bytes, types) = (&mut memory[variable.offset as usize..], &self.machine.types);
        match (value, variable.bit) {
            (&Value::Bits(bits), Some(bit)) => bytes[0] = bytes[0] & !(1 << bit) | (bits as u8 & 1) << bit,
            (&Value::Bits(bits), None) => types.scalar(variable.ty).expect("bits are a scalar's").store(bytes, bits),
            (Value::Text(text), _) => {
                bytes[..text.len()].copy_from_slice(text);
                bytes[text.len()..][..types.align(variable.ty) as usize].fill(0);
            }
        }
    }

    /// Sets the memory up for a step's first cycle.
    pub fn apply(&self, memory: &mut [u8], step: &Step) {
        for (index, value) in &step.sets {
            let input = &self.inputs[*index];
            self.write(memory, &input.variable, value);
            if let InputKind::Held { value: offset, applies } = input.kind {
                self.write(memory, &Variable { name: String::new(), ty: input.variable.ty, offset, bit: None }, value);
                memory[applies as usize] = 1;
            }
        }
        ir::Scalar::I32
            .store(&mut memory[self.controls.call as usize..], step.call.map_or(0, |method| method as u64 + 1));
    }
}
