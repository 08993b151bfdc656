//! Makes a process look like a function: from a position in the history of its calls, a step gives a reply and a new
//! position. Replies are remembered, and a position at which no process stands is reached by replaying the way to it.

use super::fault::RawFault;
use super::server::{Limits, Server};
use super::wire::{self, *};
use crate::build::Program;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A round trip costs about as much as so many calls within the child.
const CALLS_PER_ROUND_TRIP: u64 = 16;
/// A step is run ahead of the table once it has been repeated so often.
const PASSES_BEFORE_RUNNING_AHEAD: u32 = 32;
const MOST_PASSES_AHEAD: u32 = 1 << 16;

/// A run, counted from 1, and how many of its passes are done. The default is a fresh process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position(u32, u32);

impl From<u64> for Position {
    fn from(word: u64) -> Self {
        Self((word >> 32) as u32, word as u32)
    }
}

impl From<Position> for u64 {
    fn from(Position(run, passes): Position) -> Self {
        Self::from(run) << 32 | Self::from(passes)
    }
}

/// Actions that have one reply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Step {
    /// They end with creating or destroying if there is no call.
    pub actions: Vec<u8>,
    /// An operation and its arguments.
    pub call: Option<(u32, Vec<u8>)>,
}

impl Step {
    pub fn creating(mut actions: Vec<u8>) -> Self {
        put(&mut actions, ACTION_CREATE, 0, &[]);
        Self { actions, call: None }
    }
}

pub type Reply = Result<Arc<[u8]>, Arc<RawFault>>;

/// One step, made again and again as the clock moves evenly.
struct Run {
    after: Position,
    /// The passes of all the runs before it.
    depth: u64,
    step: Arc<Step>,
    clock: u64,
    stride: Option<u64>,
    /// Each with the last pass that gave it.
    replies: Vec<(u32, Reply)>,
}

#[derive(Default)]
struct State {
    runs: Vec<Run>,
    firsts: FxHashMap<(Position, Arc<Step>, u64), u32>,
    /// The one that has waited longest is first.
    idle: Vec<(Position, Server)>,
}

pub struct History {
    pub program: Program,
    limits: Limits,
    most_idle: usize,
    state: Mutex<State>,
}

impl Run {
    fn passes(&self) -> u32 {
        self.replies.last().map_or(0, |(last, _)| *last)
    }

    fn reply(&self, pass: u32) -> Option<&Reply> {
        self.replies.get(self.replies.partition_point(|(last, _)| *last < pass)).map(|(_, reply)| reply)
    }

    fn clock_after(&self, passes: u32) -> u64 {
        self.clock.wrapping_add(self.stride.unwrap_or(0).wrapping_mul(passes.into()))
    }

    /// The actions for so many passes after those that are done.
    fn write(&self, done: u32, passes: u32, to: &mut Vec<u8>) {
        put(to, ACTION_CLOCK, 0, &[&self.clock_after(done).to_le_bytes()]);
        to.extend(&self.step.actions);
        if let Some((operation, arguments)) = &self.step.call {
            let [times, stride] = [passes.into(), self.stride.unwrap_or(0)].map(u64::to_le_bytes);
            put(to, ACTION_CALL, *operation, &[&times, &stride, arguments]);
        }
    }

    /// Another thread may have been there first.
    fn add(&mut self, pass: u32, reply: Result<&[u8], RawFault>) {
        match (pass == self.passes() + 1, self.replies.last_mut(), reply) {
            (false, ..) => {}
            (_, Some((last, Ok(known))), Ok(reply)) if **known == *reply => *last = pass,
            (.., reply) => self.replies.push((pass, reply.map(Arc::from).map_err(Arc::new))),
        }
    }
}

impl State {
    fn run(&self, position: Position) -> Option<&Run> {
        self.runs.get((position.0 as usize).checked_sub(1)?)
    }

    fn next(&mut self, from: Position, step: &Step, clock: u64) -> Position {
        if let Some(run) = (from.0 as usize).checked_sub(1).map(|index| &mut self.runs[index])
            && step.actions.is_empty()
            && *run.step == *step
            && from.1 < u32::MAX
        {
            run.stride.get_or_insert(clock.wrapping_sub(run.clock));
            if run.clock_after(from.1) == clock {
                return Position(from.0, from.1 + 1);
            }
        }
        let (step, depth) = (Arc::new(step.clone()), self.run(from).map_or(0, |run| run.depth + u64::from(from.1)));
        let first = *self.firsts.entry((from, step.clone(), clock)).or_insert_with(|| {
            self.runs.push(Run { after: from, depth, step, clock, stride: None, replies: Vec::new() });
            self.runs.len() as u32
        });
        Position(first, 1)
    }

    /// The requests that take a fresh process to a position.
    fn way_to(&self, position: Position) -> Vec<Vec<u8>> {
        let way = std::iter::successors(Some(position), |&own| Some(self.run(own)?.after));
        let way: Vec<_> = way.filter_map(|own| Some((self.run(own)?, own.1))).collect();
        let mut requests = vec![Vec::new()];
        for (run, passes) in way.into_iter().rev() {
            let last = requests.last_mut().expect("there is a first");
            run.write(0, passes, last);
            (last.len() > REQUEST_SIZE / 2).then(|| requests.push(Vec::new()));
        }
        requests
    }

    /// The server that stands at a position, or else one whose worker is fresh.
    fn take_server(&mut self, position: Position, most_idle: usize) -> Option<(Position, Server)> {
        let at = |wanted| self.idle.iter().position(|(own, _)| *own == wanted);
        if let Some(index) = at(position).or_else(|| at(Position::default())) {
            return Some(self.idle.remove(index));
        }
        let (_, mut oldest) = (self.idle.len() >= most_idle).then(|| self.idle.remove(0))?;
        oldest.renew();
        Some((Position::default(), oldest))
    }
}

impl History {
    pub fn new(program: Program, limits: Limits, first: Server) -> Self {
        let most_idle = 2 * rayon::current_num_threads() + 2;
        let state = State { idle: vec![(Position::default(), first)], ..State::default() };
        Self { program, limits, most_idle, state: Mutex::new(state) }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The reply of the step that led to a position.
    pub fn reply_at(&self, position: Position) -> Option<Reply> {
        self.lock().run(position)?.reply(position.1).cloned()
    }

    /// The clock of the step that led to a position.
    pub fn clock_at(&self, position: Position) -> u64 {
        self.lock().run(position).map_or(0, |run| run.clock_after(position.1.saturating_sub(1)))
    }

    /// `clock` is in nanoseconds.
    pub fn perform(&self, from: Position, step: &Step, clock: u64) -> (Position, Reply) {
        let failed = |message: String| (from, Err(Arc::new(RawFault::plain(message))));
        let mut state = self.lock();
        if from != Position::default() && !state.run(from).is_some_and(|run| (1..=run.passes()).contains(&from.1)) {
            return failed(format!("`{}` has been overwritten", ir::LINK));
        }
        let to @ Position(index, pass) = state.next(from, step, clock);
        let index = index as usize - 1;
        if let Some(reply) = state.runs[index].reply(pass) {
            return (to, reply.clone());
        }
        let server = state.take_server(from, self.most_idle);
        let is_there = server.as_ref().is_some_and(|(position, _)| *position == from);
        let (mut requests, run) = (state.way_to(if is_there { Position::default() } else { from }), &state.runs[index]);
        // Going too far costs a replay of the whole history, so it is risked only when the round trips have cost as much.
        let runs_ahead = pass > PASSES_BEFORE_RUNNING_AHEAD && u64::from(pass) * CALLS_PER_ROUND_TRIP > run.depth;
        let last = requests.last_mut().expect("there is a first");
        put(last, ACTION_LISTEN, 0, &[]);
        run.write(pass - 1, if runs_ahead { pass.min(MOST_PASSES_AHEAD).min(u32::MAX - pass + 1) } else { 1 }, last);
        drop(state);

        let mut server = match server.map_or_else(|| Server::start(&self.program), |(_, server)| Ok(server)) {
            Ok(server) => server,
            Err(message) => return failed(message),
        };
        let (mut replies, mut fault) = (Vec::new(), None);
        for request in &requests {
            if fault.is_none() {
                (replies, fault) = server.exchange(BELL_ACT, request, self.limits);
            }
        }
        let destroys = wire::items(&step.actions).any(|action| action.tag == ACTION_DESTROY);
        let is_fresh = destroys || fault.is_some();
        (destroys && fault.is_none()).then(|| server.renew());

        let (mut state, mut passes, mut start, mut end) = (self.lock(), pass - 1, 0, 0);
        for item in wire::items(&replies) {
            end += item.size();
            if item.tag == ITEM_END {
                passes += 1;
                state.runs[index].add(passes, Ok(&replies[std::mem::replace(&mut start, end)..end]));
            }
        }
        fault.into_iter().for_each(|fault| state.runs[index].add(passes + 1, Err(fault)));
        let reply = state.runs[index].reply(pass).cloned();
        if reply.is_some() && !server.is_gone() {
            state.idle.push((if is_fresh { Position::default() } else { Position(to.0, passes) }, server));
        }
        reply.map_or_else(|| failed("the testee has damaged tickrig's memory".to_owned()), |reply| (to, reply))
    }
}
