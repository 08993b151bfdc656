//! Code that runs outside the machine, as a C or C++ testee does.

use crate::{FaultKind, GlobalId, Goal, GoalKind, Machine, Name, ORIGIN};
use source::{Diagnostic, Location, Sources};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// What `Intrinsic::Foreign` calls. The machine's memory holds all that its answers depend on, so a call may be undone
/// or made again like any other operation, and a snapshot is still a copy.
pub trait Foreign: std::any::Any + Send + Sync + fmt::Debug {
    /// Makes it ready to run. Gives its goals of these kinds, each with its number and no flags.
    fn prepare(&self, criteria: &[GoalKind], sources: &Sources) -> Result<Vec<(usize, Goal)>, Diagnostic>;

    /// The first operand is the address of an instance's `LINK`; the others are its own affair.
    fn run(&self, window: &mut Window<'_>, operands: [u64; 3]) -> Result<u64, FaultKind>;

    /// Ends the instance whose `LINK` is at this address.
    fn end(&self, window: &mut Window<'_>, link: u64) -> Result<(), FaultKind>;
}

/// The variable in which a block keeps the state of its foreign code.
pub const LINK: &str = "__Link";

#[derive(Clone, Debug)]
pub struct Connection {
    pub code: Arc<dyn Foreign>,
    /// The flags of the goals that are noted, by their numbers.
    pub flags: Vec<Option<GlobalId>>,
    /// The address of the testee's `LINK`, if this is its code.
    pub testee: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForeignFault {
    pub message: String,
    /// The functions that were under way, innermost first.
    pub calls: Vec<(Name, Location)>,
}

/// Is told of the bytes that are about to be written.
pub type WillWrite<'a> = &'a mut dyn FnMut(&[u8], Range<u32>);

/// The machine as foreign code sees it: what pointers reach, and the flags of its own goals.
pub struct Window<'a> {
    machine: &'a Machine,
    flags: &'a [Option<GlobalId>],
    memory: &'a mut [u8],
    will_write: WillWrite<'a>,
}

impl Window<'_> {
    fn range(&self, address: u64, size: usize) -> Result<Range<usize>, FaultKind> {
        let start = address.wrapping_sub(ORIGIN.into());
        let end = start.checked_add(size as u64).filter(|&end| end <= self.machine.layout.reachable.into());
        end.map(|end| start as usize..end as usize).ok_or(FaultKind::BadPointer { address })
    }

    pub fn read(&self, address: u64, size: usize) -> Result<&[u8], FaultKind> {
        Ok(&self.memory[self.range(address, size)?])
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), FaultKind> {
        let range = self.range(address, bytes.len())?;
        self.put(range, bytes);
        Ok(())
    }

    fn put(&mut self, range: Range<usize>, bytes: &[u8]) {
        if self.memory[range.clone()] != *bytes {
            (self.will_write)(self.memory, range.start as u32..range.end as u32);
            self.memory[range].copy_from_slice(bytes);
        }
    }

    pub fn notes_goals(&self) -> bool {
        !self.flags.is_empty()
    }

    pub fn reach(&mut self, goal: usize) {
        if let Some(&Some(flag)) = self.flags.get(goal) {
            let offset = self.machine.globals[flag].offset as usize;
            self.put(offset..offset + 1, &[1]);
        }
    }
}

impl Machine {
    /// What `Intrinsic::Foreign` does.
    pub fn call_foreign(
        &self,
        connection: u16,
        memory: &mut [u8],
        will_write: WillWrite<'_>,
        operands: [u64; 3],
    ) -> Result<u64, FaultKind> {
        let Connection { code, flags, .. } = &self.foreign[usize::from(connection)];
        code.run(&mut Window { machine: self, flags, memory, will_write }, operands)
    }

    /// Ends a testee whose code is foreign, which runs its destructor.
    pub fn end_foreign(&self, memory: &mut [u8]) -> Result<(), FaultKind> {
        for Connection { code, flags, testee } in &self.foreign {
            let mut window = Window { machine: self, flags, memory, will_write: &mut |_, _| {} };
            testee.map_or(Ok(()), |link| code.end(&mut window, link))?;
        }
        Ok(())
    }
}
