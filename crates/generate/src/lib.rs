//! Searches for stimuli that reach a subject's goals, has the rest proved unreachable, and shrinks what it found.
//! It gives stimuli, and no files.

mod archive;
mod campaign;
mod combine;
mod diary;
mod explorer;
mod features;
mod near_miss;
mod player;
mod probes;
mod questions;
mod record;
mod script;
mod shrink;
mod suite;
pub mod values;

pub use archive::FaultSite;
pub use combine::{Combination, MOST_STEPS, combine};
pub use diary::Diary;
pub use explorer::fault_site;
pub use player::{Halt, Player};
pub use questions::{first_cycles, unreachable};
pub use record::{Observation, Observed, Rows, record};
pub use script::{Move, Script, set};
pub use solver::Proof;

use source::Span;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use subject::{Goal, Subject};

/// The share of the budget that is kept for shrinking.
const SHRINKING_SHARE: f64 = 0.12;
/// How long shrinking may take after the user has asked to stop.
const SHRINKING_AFTER_STOP: Duration = Duration::from_secs(1);

pub struct Options<'a> {
    pub seed: u64,
    pub budget: Duration,
    /// Ends the search early; what it has found is kept.
    pub stop: &'a AtomicBool,
    /// Goals that need no case, by their index.
    pub covered: &'a [usize],
    /// Tells the user's own code, where faults are reported.
    pub is_users: &'a (dyn Fn(Span) -> bool + Sync),
    /// Is told how many goals are settled.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

/// How a goal ended. There is no "not found within the bound": that is `Unknown`.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// By the case with this index; `None` if it needed no case.
    Covered(Option<usize>),
    Unreachable(Proof),
    /// With the reason.
    Unknown(String),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub script: Script,
    /// The goal that it was made for, among `Generated::goals`.
    pub goal: usize,
    /// It ends in a fault, or violates a property.
    pub fails: bool,
}

pub struct Generated {
    /// The subject's, and then the faults that were met elsewhere.
    pub goals: Vec<(Goal, Outcome)>,
    pub cases: Vec<Case>,
}

#[derive(Debug)]
pub enum Refusal {
    /// No inputs satisfy the assumptions.
    Contradiction,
    /// The unit faults before its first cycle.
    Start(engine::Fault),
    /// The machine has no room for what the search adds to it.
    TooLarge(source::Diagnostic),
}

/// When work must end.
#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    pub at: Instant,
    pub stop: &'a AtomicBool,
}

impl Deadline<'_> {
    pub fn never() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { at: Instant::now() + Duration::from_secs(u32::MAX.into()), stop: &NEVER }
    }

    pub fn has_passed(self) -> bool {
        self.stop.load(Ordering::Relaxed) || Instant::now() >= self.at
    }
}

/// Runs on the current pool of threads, whose stacks must suit the engine. The result depends on the seed alone, unless
/// the budget runs out.
pub fn generate(subject: &Subject, options: &Options<'_>) -> Result<Generated, Refusal> {
    let started = Instant::now();
    let searching = Deadline { at: started + options.budget.mul_f64(1.0 - SHRINKING_SHARE), stop: options.stop };
    let findings = campaign::run(subject, options, searching)?;
    let end = started + options.budget;
    let at = if options.stop.load(Ordering::Relaxed) { end.min(Instant::now() + SHRINKING_AFTER_STOP) } else { end };
    Ok(suite::assemble(subject, findings, options, Deadline { at, ..Deadline::never() }))
}
