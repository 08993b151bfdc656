//! The driver's source, as the table fills it in.

use crate::plan::{Form, Slot};
use ir::TypeId;
use rustc_hash::FxHashMap;
use source::{Pastes, Span};
use std::fmt::Write;
use std::ops::Range;

const TEMPLATE: &str = include_str!("../driver.st");

/// Where a cell's text is in the driver's, and the cell.
type Pasted = (Range<u32>, Span);

/// The marks in `driver.st`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Variables,
    Counters,
    CycleVariables,
    SetClock,
    Init,
    Clear,
    Arm,
    Once,
    Inputs,
    Call,
    Testee,
    Overwritten,
    EachCycle,
    Forced,
    Until,
    OrMet,
    Unheard,
    Checks,
    Invariants,
    Called,
    Trace,
    Tick,
    Methods,
}

#[derive(Default)]
pub struct Code {
    marks: FxHashMap<Mark, String>,
    /// For each mark and slot, the branches of a CASE on the slot's form.
    branches: FxHashMap<(Mark, usize), String>,
    pastes: Pastes,
    /// The driver's further variables, with their types.
    pub variables: FxHashMap<String, TypeId>,
    pub slots: Vec<Slot>,
}

impl Code {
    pub fn add(&mut self, mark: Mark, statements: &str) {
        let _ = writeln!(self.marks.entry(mark).or_default(), "{statements}");
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marks.contains_key(&mark)
    }

    /// What stands in the code for the user's own text, whose names are then the table's and not the driver's.
    pub fn paste(&mut self, text: &str, cell: Span) -> String {
        self.pastes.add(text, cell)
    }

    /// A variable of the driver, for one slot's use.
    pub fn variable(&mut self, purpose: &str, slot: usize, ty: TypeId) -> String {
        let name = format!("{purpose}{slot}_{}", ty.index());
        self.variables.insert(name.clone(), ty);
        name
    }

    /// Adds a form to a slot, with its code at some marks. Gives its number.
    pub fn form(&mut self, slot: usize, form: Form, code: &[(Mark, &str)]) -> i32 {
        self.slots[slot].forms.push(form);
        let number = self.slots[slot].forms.len() as i32;
        for (mark, statements) in code {
            let _ = writeln!(self.branches.entry((*mark, slot)).or_default(), "{number}: {statements}");
        }
        number
    }

    /// The branches of one slot at a mark, which then stand nowhere else.
    pub fn take_branches(&mut self, mark: Mark, slot: usize) -> String {
        self.branches.remove(&(mark, slot)).unwrap_or_default()
    }

    /// The whole text, and where the pasted parts are in it.
    pub fn finish(mut self) -> (String, Vec<Pasted>, Vec<Slot>) {
        let mut branches: Vec<_> = std::mem::take(&mut self.branches).into_iter().collect();
        branches.sort_by_key(|&((mark, slot), _)| (mark as u8, slot));
        for ((mark, slot), branches) in branches {
            let case = format!("CASE Slots[{slot}].Form OF\n{branches}END_CASE");
            match mark {
                Mark::Checks => self.add(mark, &format!("Holds := TRUE; {case} {}", fail_unless("Holds", slot))),
                _ => self.add(mark, &case),
            }
        }
        let marks: FxHashMap<String, &str> =
            self.marks.iter().map(|(mark, code)| (format!("{mark:?}"), code.as_str())).collect();
        let filled = |part| {
            str::split_once(part, "*)").map_or(["", part], |(mark, rest)| [marks.get(mark).unwrap_or(&""), rest])
        };
        let (text, ranges) = self.pastes.expand(TEMPLATE.split("(*@").flat_map(filled));
        (text, ranges, self.slots)
    }
}

/// The statement with which a form at `Mark::Checks` gives its verdict.
pub fn verdict(condition: &str) -> String {
    format!("Holds := {condition};")
}

/// The statement by which a slot fails, once until it is changed.
pub fn fail_unless(condition: &str, slot: usize) -> String {
    format!("IF NOT ({condition}) THEN {} END_IF", fail(slot, crate::plan::FAILED))
}

pub fn fail(slot: usize, state: i32) -> String {
    format!("IF Slots[{slot}].State = 0 THEN Slots[{slot}].State := {state}; Pause := TRUE; END_IF")
}
