//! Generation for C and C++: a search that coverage and comparisons guide, and then shrinking. It proves nothing.

mod batch;
mod campaign;
mod corpus;
mod domain;
mod moves;
mod operands;
mod record;
mod script;
mod shrink;
mod steering;

pub use record::{Observed, Row};
pub use script::{Input, Interface, Place, Script, Step};

use crate::Testee;
use crate::child::history::History;
use crate::child::server::Limits;
use crate::child::wire::RUN_MEASURE;
use crate::coverage::Coverage;
use batch::{Batch, Pool, Ran};
use campaign::{Campaign, Found};
use ir::ForeignFault;
use shrink::Shrinker;
use source::Diagnostic;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The share of the budget that is kept for shrinking.
const SHRINKING_SHARE: f64 = 0.12;
const SHRINKING_AFTER_STOP: Duration = Duration::from_secs(1);
/// For a whole script, unless a single call needs more.
const LIMITS: Limits =
    Limits { fuel: 1_500_000, processor_time: Duration::from_secs(1), waiting: Duration::from_millis(200) };
/// The checks for undefined behaviour multiply the basic blocks by less than this.
const BLOCKS_OF_CHECKS: u64 = 8;

pub struct Options<'a> {
    pub seed: u64,
    pub budget: Duration,
    /// Ends the search early; what it has found is kept.
    pub stop: &'a AtomicBool,
    /// For each of `Testee::goals`, whether it needs a case.
    pub wanted: &'a [bool],
    pub faults: bool,
    /// Is told how many goals need no more search.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

pub struct Case {
    pub script: Script,
    pub rows: Vec<Row>,
    pub purpose: Purpose,
}

pub enum Purpose {
    /// The goal that it was made for, and all that it reaches.
    Goal(usize, Vec<u32>),
    Fault(ForeignFault),
}

pub struct Generated {
    pub cases: Vec<Case>,
    /// For each goal, whether a script that has reached it has then faulted.
    pub is_spoilt: Vec<bool>,
    pub scripts_run: usize,
}

/// The two programs, ready for batches.
struct Lab<'a> {
    testee: &'a Testee,
    interface: &'a Interface<'a>,
    history: &'a History,
    coverage: &'a Coverage,
    checked: Pool<'a>,
    counted: Pool<'a>,
    limits: Limits,
}

impl Lab<'_> {
    fn limits_for(&self, pool: &Pool<'_>) -> Limits {
        let factor = if std::ptr::eq(pool, &self.checked) { BLOCKS_OF_CHECKS } else { 1 };
        Limits { fuel: (self.limits.fuel * factor).min(Limits::TABLE.fuel), ..self.limits }
    }

    fn run(&self, pool: &Pool<'_>, script: &Script, limits: Limits) -> Result<Ran, String> {
        let batch =
            Batch { scripts: std::slice::from_ref(script), how: RUN_MEASURE, limits, seen: None, most_deaths: 1 };
        Ok(pool.run(self.interface, &batch)?.pop().unwrap_or_default())
    }

    /// How the checked program faults, and whether that is a hang.
    fn fault_of(&self, script: &Script, limits: Limits) -> Result<Option<(ForeignFault, bool)>, String> {
        let fault = self
            .run(&self.checked, script, limits)?
            .fault
            .filter(|(fault, _)| fault.kind != crate::child::wire::FAULT_LONG);
        Ok(fault.map(|(fault, _)| (self.testee.explain(&fault, self.history), fault.is_hang())))
    }

    /// Nothing, if it faults.
    fn reached(&self, script: &Script) -> Vec<u32> {
        self.run(&self.counted, script, self.limits).map_or(Vec::new(), |ran| self.coverage.reached(&ran.items))
    }

    fn is_sound(&self, script: &Script) -> bool {
        self.run(&self.checked, script, self.limits_for(&self.checked)).is_ok_and(|ran| ran.fault.is_none())
    }

    fn shrunk(&self, script: Script, deadline: Instant, holds: impl Fn(&Script) -> bool) -> Script {
        let holds = &mut |script: &Script| Instant::now() < deadline && holds(script);
        Shrinker { interface: self.interface, script, holds }.run()
    }

    fn case(&self, script: Script, purpose: Purpose) -> Case {
        Case { rows: record::record(self.interface, self.history, &script), script, purpose }
    }

    /// The hardest goals come first, since their cases reach easier ones on the way.
    fn covering(&self, witnesses: Vec<Option<Script>>, wanted: &[bool], deadline: Instant) -> Vec<Case> {
        let witnesses = witnesses
            .into_iter()
            .enumerate()
            .filter_map(|(goal, script)| Some((goal, script.filter(|_| wanted[goal])?)));
        let mut witnesses: Vec<_> = witnesses.collect();
        witnesses.sort_by_cached_key(|(goal, script)| std::cmp::Reverse((script::size(script), *goal)));
        let (mut reachers, mut cases) = (vec![0; wanted.len()], Vec::new());
        for (index, (goal, script)) in witnesses.iter().enumerate() {
            if reachers[*goal] > 0 {
                continue;
            }
            // No one case may take all the time that is left.
            let left = witnesses[index..].iter().filter(|(goal, _)| reachers[*goal] == 0).count();
            let end = Instant::now() + deadline.saturating_duration_since(Instant::now()) / left.min(6) as u32;
            let script = self
                .shrunk(script.clone(), end, |own| self.reached(own).contains(&(*goal as u32)) && self.is_sound(own));
            let mut reached = self.reached(&script);
            reached.retain(|&goal| wanted[goal as usize]);
            reached.iter().for_each(|&goal| reachers[goal as usize] += 1);
            cases.push((*goal, script, reached));
        }
        cases.sort_by_cached_key(|(_, script, _)| std::cmp::Reverse(script::size(script)));
        cases.retain(|(_, _, reached)| {
            let is_needed = reached.iter().any(|&goal| reachers[goal as usize] == 1);
            reached.iter().for_each(|&goal| reachers[goal as usize] -= usize::from(!is_needed));
            is_needed
        });
        cases.into_iter().map(|(goal, script, reached)| self.case(script, Purpose::Goal(goal, reached))).collect()
    }

    fn faulting(&self, found: Found, deadline: Instant) -> Case {
        let fault = |script: &Script, limits| {
            self.fault_of(script, limits).ok().flatten().filter(|(own, is_hang)| found.is(own, *is_hang))
        };
        let shrunk = self
            .shrunk(found.script.clone(), deadline, |script| fault(script, self.limits_for(&self.checked)).is_some());
        // Under the search's limits, what is only slow looks like a hang.
        let confirmed = (shrunk != found.script).then(|| fault(&shrunk, Limits::TABLE)).flatten();
        let (script, fault) =
            confirmed.map_or((found.script.clone(), found.fault.clone()), |(fault, _)| (shrunk, fault));
        self.case(script, Purpose::Fault(fault))
    }
}

/// Runs on the current pool of threads. The result depends on the seed alone, unless the budget runs out. The budget
/// starts once the programs are built.
pub fn generate(testee: &Testee, interface: &Interface<'_>, options: &Options<'_>) -> Result<Generated, Diagnostic> {
    let (history, (counted, coverage)) = (testee.checked()?, testee.counted()?);
    let (checked, counted, started) = (Pool::new(&history.program), Pool::new(&counted.program), Instant::now());
    let failed = |message| Diagnostic::error(testee.binding.span, message);
    let mut lab = Lab { testee, interface, history, coverage, checked, counted, limits: LIMITS };
    for seed in campaign::seeds(interface) {
        let ran = lab.run(&lab.counted, &seed, Limits { fuel: 8 * LIMITS.fuel, ..LIMITS }).map_err(failed)?;
        lab.limits.fuel = lab.limits.fuel.max(if ran.fault.is_none() { 4 * ran.cost } else { 0 });
    }
    let mut campaign = Campaign::new(&lab, options);
    campaign.run(started + options.budget.mul_f64(1.0 - SHRINKING_SHARE)).map_err(failed)?;
    let Campaign { witnesses, is_spoilt, faults, scripts_run, .. } = campaign;
    let least = Instant::now() + options.budget.mul_f64(SHRINKING_SHARE);
    let end = match options.stop.load(Ordering::Relaxed) {
        true => least.min(Instant::now() + SHRINKING_AFTER_STOP),
        false => least.max(started + options.budget),
    };
    let faulting = || {
        let share = |index: usize| Instant::now() + end.saturating_duration_since(Instant::now()) / index as u32;
        let count = faults.len();
        faults
            .into_iter()
            .enumerate()
            .map(|(index, found)| lab.faulting(found, share(count - index + 1)))
            .collect::<Vec<_>>()
    };
    let (faulting, mut cases) = rayon::join(faulting, || lab.covering(witnesses, options.wanted, end));
    cases.extend(faulting);
    Ok(Generated { cases, is_spoilt, scripts_run })
}
