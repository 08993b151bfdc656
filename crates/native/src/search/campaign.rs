//! The search: rounds of batches that run side by side and are merged in order, so that threads change nothing.

use super::batch::{Batch, Pool, Ran};
use super::corpus::{Corpus, features};
use super::domain::Dictionary;
use super::moves::Mover;
use super::operands::Operands;
use super::script::{Interface, Script, size};
use super::{Lab, Options};
use crate::child::fault::RawFault;
use crate::child::server::Limits;
use crate::child::wire::*;
use fastrand::Rng;
use ir::ForeignFault;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

const BATCHES_PER_ROUND: usize = 8;
const SCRIPTS_PER_BATCH: usize = 128;
/// The search for faults goes on for so many rounds after the last goal is covered.
const ROUNDS_FOR_FAULTS: usize = 24;
/// Confirming a hang takes as long as it does in a table.
const MOST_HANGS_TRIED: usize = 3;

/// A script that did something new, with its new edges and a seed for trimming it.
type Novel = (Script, Ran, Vec<usize>, u64);

pub struct Found {
    pub fault: ForeignFault,
    pub is_hang: bool,
    pub script: Script,
}

pub struct Campaign<'a> {
    lab: &'a Lab<'a>,
    options: &'a Options<'a>,
    corpus: Corpus,
    dictionary: Dictionary,
    rng: Rng,
    /// The smallest script that reaches each goal, and does not fault.
    pub witnesses: Vec<Option<Script>>,
    /// The goals that a script has reached before it faulted.
    pub is_spoilt: Vec<bool>,
    pub faults: Vec<Found>,
    /// What tells the faults apart that have been looked into.
    tried: FxHashSet<(u32, Vec<u32>)>,
    hangs_tried: usize,
    pub scripts_run: usize,
}

impl<'a> Campaign<'a> {
    pub fn new(lab: &'a Lab<'a>, options: &'a Options<'a>) -> Self {
        let (goals, (dictionary, faults, tried)) = (options.wanted.len(), Default::default());
        let (witnesses, is_spoilt, rng) = (vec![None; goals], vec![false; goals], Rng::with_seed(options.seed));
        Self {
            lab,
            options,
            corpus: Corpus::new(),
            dictionary,
            rng,
            witnesses,
            is_spoilt,
            faults,
            tried,
            hangs_tried: 0,
            scripts_run: 0,
        }
    }

    pub fn run(&mut self, deadline: Instant) -> Result<(), String> {
        let (options, mut rounds_since_covered) = (self.options, 0);
        let is_over = || options.stop.load(Ordering::Relaxed) || Instant::now() >= deadline;
        let first = seeds(self.lab.interface);
        self.merge(self.paired(&self.lab.counted, first, RUN_SEARCH, usize::MAX)?)?;
        while !is_over() && rounds_since_covered < if options.faults { ROUNDS_FOR_FAULTS } else { 1 } {
            self.corpus.weigh(BATCHES_PER_ROUND * SCRIPTS_PER_BATCH);
            let seeds: Vec<_> = (0..BATCHES_PER_ROUND).map(|_| self.rng.u64(..)).collect();
            let waits = self.lab.counted.reads_clock.load(Ordering::Relaxed);
            let explore = |(index, seed): (usize, u64)| {
                let mut mover = Mover { waits, ..self.mover(seed) };
                let mut children = |count| (0..count).map(|_| mover.child()).collect();
                let ran = match index {
                    _ if is_over() => Vec::new(),
                    // Only the checked program sees undefined behaviour that reaches nothing new.
                    0 if options.faults => {
                        self.paired(&self.lab.checked, children(SCRIPTS_PER_BATCH / 2), RUN_MEASURE, 2)?
                    }
                    1 | 2 => self.mended(&mut mover)?,
                    _ => self.paired(&self.lab.counted, children(SCRIPTS_PER_BATCH), RUN_SEARCH, 6)?,
                };
                let is_notable =
                    |(_, ran): &(Script, Ran)| ran.fault.is_some() || features(&ran.items).next().is_some();
                Ok((ran.len(), ran.into_iter().filter(is_notable).collect::<Vec<_>>()))
            };
            let batches: Result<Vec<_>, String> =
                seeds.into_par_iter().enumerate().with_max_len(1).map(explore).collect();
            let (counts, notable): (Vec<usize>, Vec<_>) = batches?.into_iter().unzip();
            self.scripts_run += counts.into_iter().sum::<usize>();
            self.merge(notable.into_iter().flatten().collect())?;
            let open =
                self.witnesses.iter().zip(options.wanted).filter(|(found, wanted)| **wanted && found.is_none()).count();
            (options.progress)(options.wanted.len() - open);
            rounds_since_covered += usize::from(open == 0);
        }
        Ok(())
    }

    fn batch(&self, pool: &Pool<'_>, scripts: &[Script], how: u32, most_deaths: usize) -> Result<Vec<Ran>, String> {
        let (seen, limits) = ((how != RUN_MEASURE).then_some(&*self.corpus.seen), self.lab.limits_for(pool));
        pool.run(self.lab.interface, &Batch { scripts, how, limits, seen, most_deaths })
    }

    fn paired(
        &self,
        pool: &Pool<'_>,
        scripts: Vec<Script>,
        how: u32,
        most_deaths: usize,
    ) -> Result<Vec<(Script, Ran)>, String> {
        let ran = self.batch(pool, &scripts, how, most_deaths)?;
        Ok(scripts.into_iter().zip(ran).collect())
    }

    /// Variants, and each again with the checksums mended that it has broken.
    fn mended(&self, mover: &mut Mover<'_>) -> Result<Vec<(Script, Ran)>, String> {
        const MOST_MENDED: usize = 4;
        let (mut scripts, mut parents): (Vec<_>, Vec<_>) = (0..SCRIPTS_PER_BATCH / 2).map(|_| mover.variant()).unzip();
        let mut all = Vec::new();
        for _ in 0..=MOST_MENDED {
            let ran = self.paired(&self.lab.counted, scripts, RUN_TRACE, 2)?;
            let mend = |((script, ran), parent): (&(Script, Ran), _)| {
                let mut script = script.clone();
                mover.mend(&mut script, parent, &ran.items).then_some((script, parent))
            };
            (scripts, parents) = ran.iter().zip(parents).filter_map(mend).unzip();
            all.extend(ran);
        }
        Ok(all)
    }

    fn mover(&self, seed: u64) -> Mover<'_> {
        let (waits, rng) = (false, Rng::with_seed(seed));
        Mover { interface: self.lab.interface, corpus: &self.corpus, dictionary: &self.dictionary, waits, rng }
    }

    /// Drops the steps after the last that did something new, and those before it if it does the same alone.
    fn cut(&self, novel: &mut [Novel]) -> Result<(), String> {
        let mut long: Vec<_> = novel.iter_mut().filter(|(script, ..)| script.len() > 1).collect();
        let alone = |(script, ran, ..): &mut &mut Novel| {
            let last = items(&ran.items).find(|item| item.tag == ITEM_FEATURES).map_or(0, |item| item.number as usize);
            let last = last.min(script.len() - 1);
            [script[last..=last].to_vec(), script[..=last].to_vec()]
        };
        let shorter = self.paired(&self.lab.counted, long.iter_mut().flat_map(alone).collect(), RUN_TRY, 4)?;
        for (index, (script, ran)) in shorter.into_iter().enumerate() {
            let (own, known, ..) = &mut *long[index / 2];
            let has: FxHashSet<_> = features(&ran.items).collect();
            if script.len() < own.len() && features(&known.items).all(|feature| has.contains(&feature)) {
                (*own, *known) = (script, ran);
            }
        }
        Ok(())
    }

    /// A smaller script that has these edges too. It runs faster, and a change to it is likelier to matter.
    fn trim(&self, mut best: (Script, Ran), edges: &[usize], seed: u64) -> Result<(Script, Ran), String> {
        const MOST_TRIMS: usize = 6;
        const TRIED_AT_ONCE: usize = 12;
        let mut mover = self.mover(seed);
        for _ in 0..if edges.is_empty() || best.0.is_empty() { 0 } else { MOST_TRIMS } {
            let mut scripts: Vec<_> = (0..TRIED_AT_ONCE).map(|_| mover.trimmed(&best.0)).collect();
            scripts.retain(|script| !script.is_empty() && size(script) < size(&best.0));
            let has_edges = |(_, ran): &(Script, Ran)| {
                let own = self.corpus.new_edges(&ran.items);
                edges.iter().all(|edge| own.contains(edge))
            };
            let smaller = self.paired(&self.lab.counted, scripts, RUN_TRY, 1)?.into_iter().filter(has_edges);
            let Some(smallest) = smaller.min_by_key(|(script, _)| size(script)) else { break };
            best = smallest;
        }
        Ok(best)
    }

    fn merge(&mut self, notable: Vec<(Script, Ran)>) -> Result<(), String> {
        let (mut novel, mut claimed) = (Vec::new(), FxHashSet::default());
        for (script, ran) in notable {
            if let Some((fault, step)) = &ran.fault {
                self.look_into(&script, fault, *step)?;
                continue;
            }
            let mut edges = self.corpus.new_edges(&ran.items);
            edges.retain(|&edge| !claimed.contains(&(edge, 1)));
            if features(&ran.items).filter(|&own| claimed.insert(own)).count() > 0 {
                novel.push((script, ran, edges, self.rng.u64(..)));
            }
        }
        self.cut(&mut novel)?;
        let trimmed = novel.into_par_iter().map(|(script, ran, edges, seed)| self.trim((script, ran), &edges, seed));
        let (scripts, runs): (Vec<_>, Vec<_>) = trimmed.collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
        let (checked, traced) = rayon::join(
            || self.batch(&self.lab.checked, &scripts, RUN_MEASURE, 32),
            || self.batch(&self.lab.counted, &scripts, RUN_TRACE, 32),
        );
        for (((script, ran), checked), traced) in scripts.into_iter().zip(runs).zip(checked?).zip(traced?) {
            let reached = self.lab.coverage.reached(&ran.items).into_iter().map(|goal| goal as usize);
            if let Some((fault, step)) = &checked.fault {
                reached.for_each(|goal| self.is_spoilt[goal] |= !fault.is_hang());
                self.corpus.strike(&ran.items);
                self.look_into(&script, fault, *step)?;
                continue;
            }
            let own = size(&script);
            for goal in reached {
                if self.witnesses[goal].as_ref().is_none_or(|known| own < size(known)) {
                    self.witnesses[goal] = Some(script.clone());
                }
            }
            if self.corpus.has_new(&ran.items) {
                let operands = Operands::read(&traced.items, &mut self.rng);
                operands.teach(&mut self.dictionary, &mut self.rng);
                self.corpus.add(script, &ran.items, ran.cost, operands);
            }
        }
        Ok(())
    }

    /// A fault counts once the checked program has it too, under the limits of a table.
    fn look_into(&mut self, script: &Script, fault: &RawFault, step: usize) -> Result<(), String> {
        const FRAMES_COMPARED: usize = 12;
        let operation = script.get(step).and_then(|step| step.operation).map_or(NO_OPERATION, |own| own as u32);
        let mark = if fault.is_hang() {
            vec![operation]
        } else {
            fault.addresses.iter().take(FRAMES_COMPARED).copied().collect()
        };
        let is_wanted = self.options.faults
            && fault.kind != FAULT_LONG
            && (!fault.is_hang() || self.hangs_tried < MOST_HANGS_TRIED);
        if !is_wanted || !self.tried.insert((fault.kind, mark)) {
            return Ok(());
        }
        self.hangs_tried += usize::from(fault.is_hang());
        let script = script[..script.len().min(step + 1)].to_vec();
        if let Some((fault, is_hang)) = self.lab.fault_of(&script, Limits::TABLE)? {
            match self.faults.iter_mut().find(|known| known.is(&fault, is_hang)) {
                Some(known) if size(&script) < size(&known.script) => known.script = script,
                Some(_) => {}
                None => self.faults.push(Found { fault, is_hang, script }),
            }
        }
        Ok(())
    }
}

impl Found {
    /// A loop runs out of fuel at any of its lines.
    pub fn is(&self, fault: &ForeignFault, is_hang: bool) -> bool {
        let (own, other) = (&self.fault.calls, &fault.calls);
        match (self.is_hang, is_hang) {
            (true, true) => own.last().map(|(name, _)| name) == other.last().map(|(name, _)| name),
            (false, false) if own.is_empty() => self.fault == *fault,
            (false, false) => own.first() == other.first(),
            _ => false,
        }
    }
}

/// Each operation alone, with plain arguments.
pub fn seeds(interface: &Interface<'_>) -> Vec<Script> {
    let operations = [None].into_iter().chain(interface.operations.iter().copied().map(Some));
    operations.map(|operation| vec![Arc::new(interface.step(operation, |domain| domain.plain()))]).collect()
}
