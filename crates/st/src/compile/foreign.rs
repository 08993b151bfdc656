//! Blocks that stand for code outside the machine.

use super::{Checked, Compiler};
use crate::ast::Pou;
use ir::{Connection, Elementary, Global, Goal, ORIGIN, Region};
use source::{Diagnostic, Span};
use std::sync::Arc;

impl Compiler<'_> {
    /// The number of the connection to a block's foreign code, which is built if it has not been.
    pub(crate) fn connection(&mut self, block: Option<&Pou>, span: Span) -> Checked<u16> {
        let code = block.and_then(|block| block.foreign.as_ref()).ok_or_else(|| {
            Diagnostic::error(span, "this block has no code in C or C++").hint("`tickrig arch new` makes one that has")
        })?;
        let known = self.machine.foreign.iter().position(|known| Arc::ptr_eq(&known.code, code));
        if let Some(index) = known {
            return Ok(index as u16);
        }
        let is_testee = self.bench.testee_class.is_some_and(|class| {
            let mut codes = self.lineage(class).filter_map(|(_, class)| class.pou()?.foreign.as_ref());
            codes.any(|own| Arc::ptr_eq(own, code))
        });
        let mut flags = Vec::new();
        for (number, goal) in code.prepare(if is_testee { &self.criteria } else { &[] }, self.sources)? {
            let flag = self.machine.globals.add(Global::new("goal", Elementary::Bool.id(), Region::Driver, goal.span));
            flags.resize(flags.len().max(number + 1), None);
            flags[number] = Some(flag);
            self.machine.goals.push(Goal { flags: vec![flag], ..goal });
        }
        self.machine.foreign.push(Connection { code: code.clone(), flags, testee: is_testee.then_some(0) });
        Ok(self.machine.foreign.len() as u16 - 1)
    }

    /// Fills in where the testee keeps its foreign state, once the memory is laid out.
    pub(super) fn locate_link(&mut self) {
        let Some(index) = self.machine.foreign.iter().position(|connection| connection.testee.is_some()) else {
            return;
        };
        let address = self.testee_place().ok().and_then(|place| {
            let ir::Root::Global(global) = place.root else { return None };
            let (_, field) = self.machine.types.record(place.ty)?.field(ir::LINK)?;
            Some(u64::from(ORIGIN + self.machine.globals[global].offset + field.offset))
        });
        self.machine.foreign[index].testee = address;
    }
}
