//! Runs one step at a time on the engine, and says which transitions it took.

use crate::key::{WORD, Words};
use chart::TransitionId;
use engine::{Engine, Fault};
use generate::{Deadline, Diary, Halt, Player};
use ir::Scalar;
use subject::{Step, Subject, Value};

/// The most of `Player::work` for one wait: some millions of cycles, if none can be skipped.
const WORK_FOR_TIMER: u64 = 200;
/// The same, where no constant says how long it may take.
const WORK_FOR_OPEN_WAIT: u64 = 12;
/// In nanoseconds: what a `time` can hold.
const LONGEST_WAIT: u64 = u32::MAX as u64 * 1_000_000;

/// A step whose length may depend on the time that has passed before it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Action {
    /// In the order of the inputs.
    pub sets: Vec<(usize, Value)>,
    pub call: Option<usize>,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Cycles(u64),
    /// Until this transition fires, or with none until any does after the first cycle.
    Wait {
        until: Option<TransitionId>,
        most: Option<u64>,
    },
}

/// What a step did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// In the order in which each was first taken.
    pub taken: Vec<TransitionId>,
    pub cycles: u64,
}

pub enum Failure {
    /// In the last of so many cycles.
    Fault(Fault, u64),
    /// An assumption does not hold.
    Rejected,
    /// Nothing came of a wait.
    InVain,
    TooLong,
}

#[derive(Clone)]
pub struct State {
    pub words: Words,
    clocks: [u64; 2],
}

pub struct Stage<'a> {
    player: Player<'a>,
    diary: &'a Diary,
    /// By their places in the diary.
    transitions: Vec<TransitionId>,
    /// The value of each input that an action does not set.
    pub usual: Step,
    pub runs: u64,
}

impl<'a> Stage<'a> {
    pub fn new(
        subject: &'a Subject,
        engine: &'a Engine,
        diary: &'a Diary,
        transitions: Vec<TransitionId>,
    ) -> Result<Self, Fault> {
        let mut player = Player::new(subject, engine, Deadline::never()).skipping_early();
        player.start()?;
        Ok(Self { player, diary, transitions, usual: Step::default(), runs: 0 })
    }

    pub fn memory(&self) -> &[u8] {
        self.player.state()
    }

    pub fn input(&self, input: usize) -> Value {
        self.player.subject.read(self.memory(), &self.player.subject.inputs[input].variable)
    }

    fn clocks(&self) -> [(usize, Scalar); 2] {
        let controls = self.player.subject.controls;
        [(controls.long_uptime as usize, Scalar::U64), (controls.uptime as usize, Scalar::U32)]
    }

    fn times(&self) -> [u64; 2] {
        self.clocks().map(|(offset, ty)| ty.load(&self.memory()[offset..]))
    }

    /// The testee's bytes lie below the stack.
    fn length(&self) -> usize {
        (self.player.subject.machine.layout.stack.start as usize).next_multiple_of(WORD)
    }

    pub fn state(&self) -> State {
        const GROUP: usize = 16;
        let mut words = Vec::new();
        for (group, own) in self.memory()[..self.length()].as_chunks::<WORD>().0.chunks(GROUP).enumerate() {
            if own.iter().fold(0, |any, word| any | u64::from_le_bytes(*word)) != 0 {
                let numbered = ((group * GROUP) as u32..).zip(own.iter().copied().map(u64::from_le_bytes));
                words.extend(numbered.filter(|&(_, bits)| bits != 0));
            }
        }
        State { words: words.into(), clocks: self.times() }
    }

    pub fn restore(&mut self, state: &State) {
        let (length, clocks) = (self.length(), self.clocks());
        let memory = self.player.state_mut();
        memory[..length].fill(0);
        state.words.iter().for_each(|&(word, bits)| Scalar::U64.store(&mut memory[word as usize * WORD..], bits));
        clocks.into_iter().zip(state.clocks).for_each(|((offset, ty), time)| ty.store(&mut memory[offset..], time));
    }

    /// Sets the inputs as `perform` does, and runs nothing.
    pub fn prepare(&mut self, action: &Action) {
        self.player.begin(&self.usual);
        self.player.begin(&action.step(1));
    }

    /// The inputs that the action does not set get their usual values.
    pub fn perform(&mut self, action: &Action) -> Result<Effect, Failure> {
        self.player.begin(&self.usual);
        self.go_on(action)
    }

    /// The inputs that the action does not set stay as they are.
    pub fn go_on(&mut self, action: &Action) -> Result<Effect, Failure> {
        let (subject, [started, _]) = (self.player.subject, self.times());
        self.runs += 1;
        self.diary.clear(self.player.state_mut());
        self.player.begin(&action.step(1));
        let outcome = match action.length {
            Length::Cycles(cycles) => self.player.run_all(cycles).map(|_| true),
            Length::Wait { until, most } => self.wait(until, most),
        };
        self.player.most_work = u64::MAX;
        let cycles = self.times()[0].wrapping_sub(started) / subject.cycle_time;
        match outcome {
            Ok(true) => Ok(Effect { taken: self.taken().collect(), cycles }),
            Ok(false) => Err(Failure::InVain),
            Err(Halt::Fault(fault)) => Err(Failure::Fault(fault, cycles + 1)),
            Err(Halt::Rejected) => Err(Failure::Rejected),
            Err(Halt::OutOfTime) => Err(Failure::TooLong),
        }
    }

    fn taken(&self) -> impl Iterator<Item = TransitionId> {
        self.diary.entries(self.memory()).map(|place| self.transitions[place])
    }

    fn wait(&mut self, until: Option<TransitionId>, most: Option<u64>) -> Result<bool, Halt> {
        let mut left = most.unwrap_or(LONGEST_WAIT / self.player.subject.cycle_time);
        self.player.run_all(1)?;
        while !until.is_some_and(|until| self.taken().any(|taken| taken == until)) {
            self.player.most_work = self.player.work + if most.is_some() { WORK_FOR_TIMER } else { WORK_FOR_OPEN_WAIT };
            let (ran, has_fired) = if left == 0 { (0, false) } else { self.player.run(left)? };
            left -= ran;
            if !has_fired || until.is_none() {
                return Ok(has_fired);
            }
        }
        Ok(true)
    }
}

impl Action {
    pub const IDLE: Self = Self { sets: Vec::new(), call: None, length: Length::Cycles(1) };

    pub fn step(&self, cycles: u64) -> Step {
        Step { sets: self.sets.clone(), call: self.call, cycles }
    }
}
