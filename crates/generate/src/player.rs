//! Runs steps on a subject.

use crate::Deadline;
use crate::script::Move;
use engine::{Engine, Fault, Instance};
use subject::{Step, Subject};

/// How many cycles run between two looks at the deadline, unless they are being skipped.
const SLICE: u64 = 1 << 16;
const FIRST_SLICE: u64 = 1 << 12;
/// So many cycles are run sooner than they are skipped: by compiled code, and by the interpreter.
const LONGEST_RUN: u64 = 2_000;
const LONGEST_INTERPRETED: u64 = 40;

/// Why steps were not run to their end.
#[derive(Debug)]
pub enum Halt {
    Fault(Fault),
    /// An assumption did not hold.
    Rejected,
    OutOfTime,
}

pub struct Player<'a> {
    pub subject: &'a Subject,
    instance: Instance<'a>,
    mutable: usize,
    longest_run: u64,
    deadline: Deadline<'a>,
    /// A measure of the work done so far that does not depend on the engine's mood.
    pub work: u64,
    /// Beyond this much `work`, it is out of time.
    pub most_work: u64,
}

impl<'a> Player<'a> {
    /// The engine's machine is the subject's, or one with more in its driver's region.
    pub fn new(subject: &'a Subject, engine: &'a Engine, deadline: Deadline<'a>) -> Self {
        Self {
            subject,
            instance: engine.instance(),
            mutable: engine.machine().layout.mutable as usize,
            longest_run: LONGEST_RUN,
            deadline,
            work: 0,
            most_work: u64::MAX,
        }
    }

    /// For work that runs each step only a few times, and is better off if that never pays for compiling.
    #[must_use]
    pub fn skipping_early(self) -> Self {
        Self { longest_run: LONGEST_INTERPRETED, ..self }
    }

    /// Gives the state before the first cycle.
    pub fn start(&mut self) -> Result<Box<[u8]>, Fault> {
        self.subject.start.iter().try_for_each(|&function| self.instance.call(function).map(drop))?;
        Ok(self.state().into())
    }

    pub fn state(&self) -> &[u8] {
        &self.instance.memory()[..self.mutable]
    }

    pub fn state_mut(&mut self) -> &mut [u8] {
        &mut self.instance.memory_mut()[..self.mutable]
    }

    pub fn restore(&mut self, state: &[u8]) {
        self.state_mut().copy_from_slice(state);
    }

    /// Runs up to so many cycles, or until the machine pauses. Gives how many ran, and whether it paused.
    pub fn run(&mut self, most: u64) -> Result<(u64, bool), Halt> {
        let (controls, first) = (self.subject.controls, self.instance.cycles());
        let mut slice = FIRST_SLICE;
        loop {
            self.work += 1;
            let looks = self.work.is_multiple_of(16) || most > FIRST_SLICE;
            if self.work > self.most_work || (looks && self.deadline.has_passed()) {
                return Err(Halt::OutOfTime);
            }
            let (left, skipped) = (most - (self.instance.cycles() - first), self.instance.statistics().skipped);
            if left > self.longest_run {
                self.instance.expect_idle();
            }
            self.instance.run(left.min(slice)).map_err(Halt::Fault)?;
            if self.state()[controls.rejected as usize] != 0 {
                return Err(Halt::Rejected);
            }
            let (ran, paused) =
                (self.instance.cycles() - first, std::mem::take(&mut self.state_mut()[controls.pause as usize]) != 0);
            if paused || ran == most {
                return Ok((ran, paused));
            }
            let was_skipped = self.instance.statistics().skipped - skipped > slice / 2;
            slice = if was_skipped { slice.saturating_mul(1 << 10) } else { (slice * 8).min(SLICE) };
        }
    }

    /// Runs so many cycles. Says whether the machine paused in any.
    pub fn run_all(&mut self, mut cycles: u64) -> Result<bool, Halt> {
        let mut paused = false;
        while cycles > 0 {
            let (ran, pause) = self.run(cycles)?;
            (cycles, paused) = (cycles - ran, paused | pause);
        }
        Ok(paused)
    }

    pub fn begin(&mut self, step: &Step) {
        self.subject.apply(self.instance.memory_mut(), step);
    }

    /// Says whether the machine paused.
    pub fn step(&mut self, step: &Step) -> Result<bool, Halt> {
        // A wait costs about as much as this many single cycles, whether it is run or skipped.
        const WAIT: u64 = 400;
        self.begin(step);
        self.work += step.cycles.min(WAIT * 8) / 8;
        self.run_all(step.cycles)
    }

    pub fn play(&mut self, script: &[Move]) -> Result<(), Halt> {
        let mut steps = script.iter().flat_map(|each| (0..each.passes).flat_map(|_| &each.steps));
        steps.try_for_each(|step| self.step(step).map(drop))
    }
}
