//! Finds stimuli that kill survivors, and proves others equivalent.
//!
//! The coverage suite comes first, and every script is tried on every survivor. Rounds of growing length follow. In each,
//! all survivors get splices and a proof side by side, and those that are left get the search in turn. A script that
//! makes a mutant differ in one more variable is kept too: it is a step towards a kill, and the proof must allow for it.

use crate::quarry::{Kill, Quarry};
use crate::replay::{Deadline, Halt, Replayer};
use crate::{Mutant, cut, proof, splice};
use fastrand::Rng;
use generate::{Generated, Move, Refusal, Script};
use rayon::prelude::*;
use source::{Sources, Span};
use st::Library;
use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use subject::{Request, Subject};

/// The share of the budget that the coverage suite may take.
const COVERAGE_SHARE: f64 = 0.25;
const FIRST_TURN: Duration = Duration::from_millis(250);
/// A proof may take this many turns' time, since it starts afresh in each round.
const PROOF_TURNS: u32 = 4;
/// How long after the deadline a case that was found in time may still be checked.
const GRACE: Duration = Duration::from_secs(2);

pub struct Hunt<'a> {
    pub library: &'a Library,
    pub sources: &'a Sources,
    /// The original, with the goals of the coverage suite.
    pub subject: &'a Subject,
    pub seed: u64,
    pub budget: Duration,
    /// Ends the search early; what it has found is kept.
    pub stop: &'a AtomicBool,
    /// Is told of each survivor that is settled.
    pub settled: &'a (dyn Fn() + Sync),
}

/// Survivors go by their index.
#[derive(Default)]
pub struct Catch {
    /// Each with the survivor that it ends in killing, unless it is kept for those that could not be tried.
    pub cases: Vec<(Script, Option<usize>)>,
    pub equivalent: Vec<usize>,
}

struct Hunter<'a> {
    hunt: &'a Hunt<'a>,
    original: Replayer<'a>,
    deadline: Deadline<'a>,
    rng: Rng,
    /// The original faults in none of them.
    scripts: Vec<Script>,
    kills: Vec<(Kill, usize)>,
    equivalent: Vec<usize>,
}

enum End {
    Killed(Kill),
    Equivalent,
}

impl Hunt<'_> {
    /// Runs on the current pool of threads.
    pub fn run(&self, survivors: &[&Mutant]) -> Result<Catch, Refusal> {
        let deadline = Deadline { at: Instant::now() + self.budget, stop: self.stop };
        let running = AtomicBool::new(false);
        let (original, rng) = (
            Replayer::new(self.subject, Deadline { at: deadline.at + GRACE, stop: &running }),
            Rng::with_seed(self.seed),
        );
        let (scripts, kills, equivalent) = Default::default();
        let mut hunter = Hunter { hunt: self, original, deadline, rng, scripts, kills, equivalent };
        let suite = hunter.generate(self.subject, self.budget.mul_f64(COVERAGE_SHARE))?;
        hunter.adopt(&[], suite);
        // Long cases kill the most, so fewer cases are kept if they come first.
        hunter.scripts.sort_by_key(|script| std::cmp::Reverse(script.len()));
        let (suite, wired) = (hunter.scripts.len(), self.library.located(|_| true).collect());
        let first_try = |(index, mutant): (usize, &&Mutant)| {
            let mut quarry = (!deadline.has_passed()).then(|| self.quarry(mutant, &wired))??;
            Some((index, quarry.try_scripts(&hunter.scripts, deadline).ok_or_else(|| Box::new(quarry))))
        };
        let tried: Vec<_> = survivors.par_iter().enumerate().with_max_len(1).filter_map(first_try).collect();
        let (mut all_tried, mut open) = (tried.len() == survivors.len(), Vec::new());
        for (index, outcome) in tried {
            match outcome {
                Ok(kill) => hunter.settle(index, End::Killed(kill)),
                Err(quarry) => open.push((index, quarry)),
            }
        }
        all_tried &= open.iter().all(|(_, quarry)| quarry.tried == suite);
        let mut length = FIRST_TURN;
        while !open.is_empty() && !deadline.has_passed() {
            // What one survivor has gained may serve the others.
            while hunter.try_cheaply(&mut open, length) && !deadline.has_passed() {}
            open.retain_mut(|(index, quarry)| {
                hunter.search(quarry, length).map(|kill| hunter.settle(*index, End::Killed(kill))).is_none()
            });
            length = length.saturating_mul(2).min(self.budget.max(FIRST_TURN));
        }
        Ok(hunter.finish(if all_tried { 0 } else { suite }))
    }

    fn quarry(&self, mutant: &Mutant, wired: &HashSet<Span>) -> Option<Quarry> {
        let request = Request {
            unit: self.subject.testee.clone(),
            cycle: self.subject.cycle_time,
            shows_calls: true,
            ..Request::default()
        };
        let forked = subject::build(&request, &mutant.library(self.library), self.sources).ok()?;
        // Scripts name inputs by their index.
        let names =
            |subject: &Subject| subject.inputs.iter().map(|input| input.variable.name.clone()).collect::<Vec<_>>();
        (names(&forked) == names(self.subject)).then(|| Quarry::new(mutant, &forked, &|span| wired.contains(&span)))?
    }
}

impl Hunter<'_> {
    fn generate(&mut self, subject: &Subject, most: Duration) -> Result<Generated, Refusal> {
        let (budget, sources) =
            (most.min(self.deadline.at.saturating_duration_since(Instant::now())), self.hunt.sources);
        let (seed, stop, is_users) = (self.rng.u64(..), self.hunt.stop, &|span| sources.is_users(span));
        generate::generate(
            subject,
            &generate::Options { seed, budget, stop, covered: &[], is_users, progress: &|_| {} },
        )
    }

    /// Keeps each case, after the moves that led to its start, as far as the original runs it with no fault.
    fn adopt(&mut self, start: &[Move], generated: Generated) {
        for case in generated.cases {
            let script = [start, &case.script].concat();
            let script = match self.original.play(&script, &mut |_| {}) {
                Ok(()) => script,
                Err(Halt::At(cycle)) => cut::split(&script, cycle.saturating_sub(1)).0,
                Err(Halt::OutOfTime) => return,
            };
            self.keep(script);
        }
    }

    fn keep(&mut self, script: Script) {
        if !script.is_empty() && !self.scripts.contains(&script) {
            self.scripts.push(script);
        }
    }

    /// Says whether it has found a script. A survivor has one turn of each length, and another for each new cell.
    fn try_cheaply(&mut self, open: &mut Vec<(usize, Box<Quarry>)>, length: Duration) -> bool {
        let (seed, known) = (self.rng.u64(..), self.scripts.len());
        let turn = |(index, quarry): &mut (usize, Box<Quarry>)| {
            if let Some(kill) = quarry.try_scripts(&self.scripts, self.deadline) {
                return (Some(End::Killed(kill)), None);
            }
            let turn = Some((length, quarry.parted.len()));
            if std::mem::replace(&mut quarry.last_turn, turn) == turn || self.deadline.has_passed() {
                return (None, None);
            }
            if proof::is_equivalent(quarry, &self.scripts, self.deadline.within(length * PROOF_TURNS)) {
                return (Some(End::Equivalent), None);
            }
            let until = self.deadline.within(length);
            (None, splice::splice(quarry, &self.scripts, &self.original, seed ^ *index as u64, until))
        };
        let outcomes: Vec<_> = open.par_iter_mut().with_max_len(1).map(turn).collect();
        for ((index, quarry), (end, script)) in std::mem::take(open).into_iter().zip(outcomes) {
            script.into_iter().for_each(|script| self.keep(script));
            match end {
                Some(end) => self.settle(index, end),
                None => open.push((index, quarry)),
            }
        }
        self.scripts.len() > known
    }

    /// Searches for a way to one more cell, or else from a lead.
    fn search(&mut self, quarry: &mut Quarry, length: Duration) -> Option<Kill> {
        if let Some(kill) = quarry.try_scripts(&self.scripts, self.deadline) {
            return Some(kill);
        }
        if self.deadline.has_passed() {
            return None;
        }
        if quarry.visits.is_empty() || self.rng.u8(..3) == 0 {
            let in_step = quarry.twins.in_step(&|cell| quarry.parted.contains(&cell))?;
            let generated = self.generate(&in_step, length).ok()?;
            self.adopt(&[], generated);
        } else {
            self.follow_lead(quarry, length)?;
        }
        quarry.try_scripts(&self.scripts, self.deadline)
    }

    /// Searches from a little before, or just after, a move that came near.
    fn follow_lead(&mut self, quarry: &Quarry, length: Duration) -> Option<()> {
        let leads = if quarry.partings.is_empty() { &quarry.visits } else { &quarry.partings };
        let lead = *self.rng.choice(leads)?;
        let back = [0, 1, 1, 2, 4, 8, 24][self.rng.usize(..7)];
        let start = self.scripts[lead.script][..lead.moves.saturating_sub(back)].to_vec();
        let (subject, mut memory) = (&quarry.watched.subject, None);
        Replayer::new(subject, self.deadline).play(&start, &mut |now| memory = Some(now.to_vec())).ok()?;
        let resumed = memory.map(|memory| subject.resumed(&memory));
        let generated = self.generate(resumed.as_ref().unwrap_or(subject), length).ok()?;
        self.adopt(&start, generated);
        Some(())
    }

    fn settle(&mut self, survivor: usize, end: End) {
        match end {
            End::Killed(kill) => self.kills.push((kill, survivor)),
            End::Equivalent => self.equivalent.push(survivor),
        }
        (self.hunt.settled)();
    }

    /// The first `kept` scripts stay whole, whether or not they kill.
    fn finish(mut self, kept: usize) -> Catch {
        self.kills.sort_unstable();
        let case = |(index, script): (usize, &Script)| {
            let kills = || self.kills.iter().filter(|((own, _), _)| *own == index);
            let whole = (index < kept).then(|| script.iter().map(Move::cycles).sum());
            let ends: BTreeSet<u64> = kills().map(|&((_, cycle), _)| cycle).chain(whole).collect();
            (!ends.is_empty())
                .then(|| (cut::ending_at(script, ends), kills().next_back().map(|&(_, survivor)| survivor)))
        };
        let mut cases: Vec<_> = self.scripts.iter().enumerate().filter_map(case).collect();
        cases.sort_by_key(|&(_, survivor)| survivor);
        Catch { cases, equivalent: self.equivalent }
    }
}
