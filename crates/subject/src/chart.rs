//! What a chart shows beside its outputs: its active states, and its outgoing calls.

use crate::{Subject, Variable};
use ir::{Scalar, Type};
use std::sync::Arc;

#[derive(Clone)]
pub struct States {
    /// `None` for a block that has an enum `State`, and is held against a chart.
    pub chart: Option<Arc<st::chart::Chart>>,
    pub regions: Vec<Variable>,
}

/// The words of the outgoing calls, which only the chart's program can read.
#[derive(Clone)]
pub struct Log {
    /// The offset of a DINT. While `Controls::recording` is set, only the host sets it back to 0.
    pub count: u32,
    pub words: Variable,
}

impl Subject {
    /// As a `State` cell lists them.
    pub fn active_states(&self, states: &States, memory: &[u8]) -> String {
        let types = &self.machine.types;
        let number = |region: &Variable| {
            types.scalar(region.ty).map_or(0, |ty| ty.load(&memory[region.offset as usize..]) as usize)
        };
        match &states.chart {
            Some(chart) => chart.innermost(&states.regions.iter().map(number).collect::<Vec<_>>()),
            None => states
                .regions
                .iter()
                .map(|own| ir::literal::show(types, own.ty, &memory[own.offset as usize..]))
                .collect(),
        }
    }

    /// `None` if the log has run over.
    pub fn logged(&self, log: &Log, memory: &[u8]) -> Option<Vec<u64>> {
        let Type::Array(array) = self.machine.types[log.words.ty] else { return None };
        let count =
            Some(Scalar::I32.load(&memory[log.count as usize..])).filter(|&count| count <= array.length.into())?;
        Some(
            memory[log.words.offset as usize..]
                .chunks(8)
                .take(count as usize)
                .map(|word| Scalar::U64.load(word))
                .collect(),
        )
    }
}
