//! The domain of plain bits: with the walker, the oracle that the other tiers agree with.

use crate::Engine;
use crate::walker::Domain;
use ir::arithmetic::{self, BinaryOp, Comparison, UnaryOp};
use ir::{Case, Expr, FaultKind, Intrinsic, ORIGIN, Scalar};
use std::ops::Range;

/// Is told what the interpreter does.
pub(crate) trait Observer {
    fn will_write(&mut self, memory: &[u8], bytes: Range<u32>);
    fn loaded(&mut self, _offset: u32, _ty: Scalar, _bits: u64) {}
    /// An index, a pointer or an amount of fuel.
    fn decided(&mut self, _bits: u64) {}
    /// `way` is a condition's value, or the index of a switch's case; `otherwise` comes last.
    fn branched(&mut self, _on: &Expr, _way: usize) {}
}

pub(crate) struct Bits<'a, O> {
    pub memory: &'a mut [u8],
    pub reachable: u32,
    pub observer: O,
    engine: &'a Engine,
}

impl<'a, O> Bits<'a, O> {
    pub fn new(engine: &'a Engine, memory: &'a mut [u8], observer: O) -> Self {
        Self { memory, reachable: engine.machine.layout.reachable, observer, engine }
    }
}

impl<O: Observer> Domain for Bits<'_, O> {
    type Value = u64;

    fn constant(bits: u64) -> u64 {
        bits
    }

    fn decide(&mut self, _: Scalar, value: u64) -> u64 {
        self.observer.decided(value);
        value
    }

    #[inline(always)]
    fn load(&mut self, offset: u32, ty: Scalar) -> u64 {
        let bits = ty.load(&self.memory[offset as usize..]);
        self.observer.loaded(offset, ty, bits);
        bits
    }

    #[inline(always)]
    fn store(&mut self, offset: u32, ty: Scalar, value: u64) {
        self.observer.will_write(self.memory, offset..offset + ty.size());
        ty.store(&mut self.memory[offset as usize..], value);
    }

    fn copy(&mut self, from: u32, to: u32, size: u32) {
        self.observer.will_write(self.memory, to..to + size);
        self.memory.copy_within(from as usize..(from + size) as usize, to as usize);
    }

    fn clear(&mut self, offset: u32, size: u32) {
        self.observer.will_write(self.memory, offset..offset + size);
        self.memory[offset as usize..][..size as usize].fill(0);
    }

    fn unary(&mut self, op: UnaryOp, ty: Scalar, value: u64) -> u64 {
        arithmetic::unary(op, ty, value)
    }

    #[inline(always)]
    fn binary(&mut self, op: BinaryOp, ty: Scalar, a: u64, b: u64) -> Option<u64> {
        arithmetic::binary(op, ty, a, b)
    }

    #[inline(always)]
    fn compare(&mut self, comparison: Comparison, ty: Scalar, a: u64, b: u64) -> u64 {
        arithmetic::compare(comparison, ty, a, b).into()
    }

    #[inline(always)]
    fn convert(&mut self, from: Scalar, to: Scalar, value: u64) -> u64 {
        arithmetic::convert(from, to, value)
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, operands: [u64; Intrinsic::MOST_OPERANDS]) -> Result<u64, FaultKind> {
        let written = match intrinsic {
            Intrinsic::Foreign(connection) => {
                let ([a, b, c, ..], observer) = (operands, &mut self.observer);
                let will_write = &mut |memory: &[u8], bytes| observer.will_write(memory, bytes);
                return self.engine.machine.call_foreign(connection, self.memory, will_write, [a, b, c]);
            }
            Intrinsic::MemoryMove | Intrinsic::MemoryFill => pointed(operands[0], operands[2], self.reachable),
            _ if intrinsic.writes_text() => operand_bytes(operands[0]),
            _ => 0..0,
        };
        self.observer.will_write(self.memory, written);
        intrinsic.run(self.memory, self.reachable, &operands)
    }

    fn branch(&mut self, condition: &Expr, value: u64) -> bool {
        self.observer.branched(condition, value as usize);
        value != 0
    }

    fn select_case(&mut self, on: &Expr, value: u64, cases: &[Case]) -> Option<usize> {
        let case = self.engine.cases.find(cases, on.ty.whole(value));
        self.observer.branched(on, case.unwrap_or(cases.len()));
        case
    }
}

/// The bytes of an `Intrinsic::place_operand`.
pub(crate) fn operand_bytes(operand: u64) -> Range<u32> {
    operand as u32..operand as u32 + (operand >> 32) as u32
}

/// The bytes that an intrinsic touches through a pointer; none if it faults.
pub(crate) fn pointed(pointer: u64, count: u64, reachable: u32) -> Range<u32> {
    let start = pointer.wrapping_sub(ORIGIN.into());
    let end = start.checked_add(count).filter(|&end| end <= reachable.into());
    end.map_or(0..0, |end| start as u32..end as u32)
}
