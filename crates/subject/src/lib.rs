//! A unit as generation sees it: a machine, all that the outside can do to it, and what there is to reach.

mod build;
mod chart;
mod exposure;
mod faults;
mod harness;
mod outside;
mod stimulus;
pub mod twin;
mod wired;

pub use build::{Request, build};
pub use chart::{Log, States};
pub use faults::fault_name;
pub use stimulus::{Step, Value};

use ir::{FunctionId, Machine, Name, TypeId};
use source::Span;
use std::ops::Range;
use std::sync::Arc;

/// A run is: `start` in order on `Machine::image`; then, again and again, a change of the inputs and one `cycle`.
///
/// Every offset is from `ir::ORIGIN`.
#[derive(Clone)]
pub struct Subject {
    pub machine: Arc<Machine>,
    pub unit: Name,
    /// The unit as a `Testee` row has it, with any FB_init arguments.
    pub testee: String,
    pub start: Vec<FunctionId>,
    /// Applies what is held and fixed, tests the assumptions, makes the call, runs the body, tests the properties, and
    /// advances the clock by `cycle_time`. It yields when `Controls::pause` is set.
    pub cycle: FunctionId,
    /// The unit's body and public members.
    pub entries: Vec<FunctionId>,
    /// In nanoseconds.
    pub cycle_time: u64,
    /// What a table can set.
    pub inputs: Vec<Input>,
    /// Every byte that the outside may change between two cycles. It holds all of `inputs`, the call and its arguments,
    /// and also what no table sets, such as pointers and the far elements of long arrays. A proof lets all of it be
    /// anything, except that `inputs` keep to their enums and subranges. The clock is not listed.
    pub free: Vec<Range<u32>>,
    pub methods: Vec<Method>,
    /// What the stubs of an architecture give.
    pub sequences: Vec<Sequence>,
    pub outputs: Vec<Output>,
    /// Of a chart: its own, and then those of the unit that it is held against.
    pub states: [Option<States>; 2],
    pub logs: [Option<Log>; 2],
    pub controls: Controls,
    pub goals: Vec<Goal>,
    /// What the goals are made of.
    pub targets: Vec<Target>,
    /// The `--assume` and `--fix` texts, on which proofs rest.
    pub premises: Vec<String>,
    /// What every proof rests on besides.
    pub givens: Vec<String>,
    /// Why nothing can be proved: the outside can do more than the machine shows.
    pub unprovable: Option<&'static str>,
    /// What a table must have to run as the subject does: `Var` rows, and columns with a constant cell.
    pub variables: Vec<String>,
    pub constants: Vec<(String, String)>,
}

/// The harness's own variables, all in `Region::Driver`. Only the host writes them, unless it is said otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Controls {
    /// A DINT: the number, from 1, of the method that the next cycle calls. The cycle sets it back to 0.
    pub call: u32,
    /// A BOOL in `free`: the cycle leaves the body out, so that calls can follow one another. No table sets it.
    pub rests: u32,
    /// A BOOL that each cycle writes: an assumption did not hold, so the cycle has yielded and run nothing.
    pub rejected: u32,
    pub pause: u32,
    /// A BOOL: the cycle sets each output's `varied`.
    pub recording: u32,
    /// The clock, as a TIME and as an LTIME. On a controller any time may pass between two cycles, and both wrap.
    pub uptime: u32,
    pub long_uptime: u32,
}

/// A scalar or a string.
#[derive(Clone, Debug)]
pub struct Variable {
    /// As a table names it.
    pub name: String,
    pub ty: TypeId,
    pub offset: u32,
    /// For one bit of the byte there.
    pub bit: Option<u8>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub variable: Variable,
    pub kind: InputKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// A declared input, which the table applies in every cycle from its first cell on: while the BOOL at `applies` is
    /// set, each cycle copies it from `value`. A solver, which sets inputs in every cycle, keeps `applies` FALSE.
    Held { value: u32, applies: u32 },
    /// Part of an in-out, of what a pointer points at, or of an inner `%I*`. Written once.
    Referent,
    /// Written once.
    Global,
    /// An argument of the method with this index.
    Argument(usize),
}

/// The inputs that one cell sets together: a stub's answers to its next calls. They are given by their names.
#[derive(Clone, Debug)]
pub struct Sequence {
    pub heading: String,
    pub ty: TypeId,
    /// The parts of each value.
    pub values: Vec<Vec<String>>,
    /// The index of the last value that counts, where there can be several.
    pub last: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub name: Name,
    pub form: CallForm,
    /// Each parameter with its type and its parts among the inputs.
    pub arguments: Vec<(Name, TypeId, Range<usize>)>,
    /// A table can make this call. The others exist for proofs.
    pub in_tables: bool,
    pub result: Option<(TypeId, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallForm {
    Method,
    /// It has the chart's name, and its arguments have none.
    Event,
    Getter,
    Setter,
}

/// A whole output or in-out, which may be an array or struct.
#[derive(Clone, Debug)]
pub struct Output {
    pub variable: Variable,
    pub kind: OutputKind,
    /// For a scalar or string, a BOOL: it has differed from its value in the cycle before.
    pub varied: Option<u32>,
    /// With `--against`: the offset of the other unit's output.
    pub other: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    Output,
    InOut,
    /// A table sees it through the column `State`.
    Region,
    /// A table sees it through the column `Calls out`.
    Log,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Coverage(ir::GoalKind),
    Fault,
    /// The violation of a `--prove`, or a difference under `--against`.
    Property,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub kind: Kind,
    pub span: Span,
    /// As `ir::Goal::way`; for a fault, what it would be.
    pub way: &'static str,
    pub unit: Name,
    /// Indices of `Subject::targets`. It is covered once all are reached, and unreachable if one is.
    pub targets: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A cycle sets the BOOL at this offset, which no code reads. A fault later in that cycle does not undo it.
    Flag(u32),
    /// A cycle faults at a node with this span, other than in the watchdog or for its call depth: a division's own span,
    /// that of an index or a pointer, or that of a `Fault` statement. A fault ends the run.
    Fault(Span),
}

impl Kind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Coverage(kind) => kind.name(),
            Self::Fault => "fault",
            Self::Property => "property",
        }
    }
}
