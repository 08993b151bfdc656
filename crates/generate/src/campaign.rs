//! Rounds of search, solving and proving.
//!
//! The tasks of a round are drawn up first and merged in order after, and their effort is counted and not timed. So the
//! result does not depend on the number of threads or their speed.

use crate::archive::{Archive, FaultSite, Harvest, Node, Witness};
use crate::explorer::{Explorer, World};
use crate::features::Features;
use crate::near_miss::Question;
use crate::player::Player;
use crate::script::Trail;
use crate::values::{Dictionary, pick};
use crate::{Deadline, Options, Refusal, probes};
use engine::Engine;
use fastrand::Rng;
use rayon::prelude::*;
use solver::{Limit, Proof, Prover};
use std::sync::{Arc, Mutex, PoisonError};
use subject::Subject;

const SEARCH_TASKS: usize = 16;
const NODES_IN_A_TASK: usize = 48;
/// A task ends after this much of `Player::work`.
const TASK_WORK: u64 = 25_000;
const SOLVER_TASKS: usize = 4;
const FIRST_CONFLICTS: u64 = 2_000;
const MOST_CONFLICTS: u64 = 64_000;
const SAMPLES: usize = 300;

pub struct Findings {
    /// For each target.
    pub witnesses: Vec<Option<Witness>>,
    pub proofs: Vec<Option<Proof>>,
    pub doubts: Vec<Option<String>>,
    /// In the order of the files.
    pub faults: Vec<(FaultSite, Trail)>,
}

enum Task {
    Prove(u64),
    Search(Vec<Node>),
    Solve(Node, Question, Vec<usize>, u64),
}

struct Campaign<'a> {
    world: World<'a>,
    archive: Archive,
    proofs: Vec<Option<Proof>>,
    /// The goals that are asked for.
    goals: Vec<&'a subject::Goal>,
    rng: Rng,
    /// Rounds since a target was last reached.
    stalled: u32,
    /// How often the prover has been asked.
    attempts: u32,
}

pub fn run(subject: &Subject, options: &Options<'_>, deadline: Deadline<'_>) -> Result<Findings, Refusal> {
    let probes = probes::add(subject);
    let engine = Engine::new(Arc::new(probes.machine.clone()), subject.cycle, engine::Options::default());
    let initial: Arc<[u8]> = Player::new(subject, &engine, deadline).start().map_err(Refusal::Start)?.into();
    let limit = |conflicts| Limit { conflicts, deadline: deadline.at, stop: deadline.stop };
    let mut whole = subject.machine.image();
    let mutable = subject.machine.layout.mutable as usize;
    whole[..mutable].copy_from_slice(&initial[..mutable]);
    let prover = Mutex::new(Prover::new(subject, &whole));
    let prover = || prover.lock().unwrap_or_else(PoisonError::into_inner);
    if !subject.premises.is_empty() && prover().premises_hold(&limit(MOST_CONFLICTS)) == Some(false) {
        return Err(Refusal::Contradiction);
    }

    let dictionary = Dictionary::of(subject);
    let world = World {
        subject,
        probes: &probes,
        features: Features::of(subject, &dictionary),
        dictionary,
        is_users: options.is_users,
    };
    let goals = subject
        .goals
        .iter()
        .enumerate()
        .filter(|(index, _)| !options.covered.contains(index))
        .map(|(_, goal)| goal)
        .collect();
    let (archive, proofs) =
        (Archive::new(initial, probes.sites.len(), subject.targets.len()), vec![None; subject.targets.len()]);
    let mut campaign =
        Campaign { world, archive, proofs, goals, rng: Rng::with_seed(options.seed), stalled: 0, attempts: 0 };
    let idle = Mutex::new(Vec::new());
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    for round in 0.. {
        let unsettled = campaign.unsettled();
        (options.progress)(
            subject.goals.len() - campaign.goals.iter().filter(|goal| !campaign.is_settled(goal)).count(),
        );
        // Faults that are no goal yet, and ways with no fault, get one round at least.
        if (unsettled.is_empty() && round > 0) || deadline.has_passed() {
            break;
        }
        let (tasks, open) = (campaign.plan(round, &unsettled), campaign.open());
        let work = |(task, seed): (Task, u64)| {
            let player = idle().pop();
            let mut player = player.unwrap_or_else(|| Player::new(subject, &engine, deadline));
            let (mut explorer, mut proofs) =
                (Explorer::new(&campaign.world, &campaign.archive, &open, &mut player, seed), Vec::new());
            explorer.player.work = 0;
            match task {
                Task::Prove(conflicts) => {
                    let samples = campaign.archive.samples(SAMPLES);
                    proofs = prover().prove(
                        &unsettled,
                        &samples.iter().map(|state| &state[..mutable]).collect::<Vec<_>>(),
                        &limit(conflicts),
                    );
                }
                Task::Search(nodes) => {
                    for node in &nodes {
                        if explorer.player.work < TASK_WORK && !deadline.has_passed() {
                            explorer.roll_out(node);
                        }
                    }
                }
                Task::Solve(node, question, targets, conflicts) => {
                    _ = explorer.solve(&node, question, &targets, &limit(conflicts))
                }
            }
            let harvest = explorer.finish();
            idle().push(player);
            (harvest, proofs)
        };
        let results: Vec<_> = tasks.into_par_iter().with_max_len(1).map(work).collect();
        campaign.merge(results);
    }
    let mut doubts = vec![None; subject.targets.len()];
    campaign.unsettled().into_iter().for_each(|target| doubts[target] = prover().why_unknown(target));
    let Campaign { archive, proofs, .. } = campaign;
    let mut faults: Vec<_> = archive.faults.into_values().collect();
    faults.sort_by_key(|(site, _)| site.0);
    Ok(Findings { witnesses: archive.witnesses, proofs, doubts, faults })
}

impl Campaign<'_> {
    fn is_dead(&self, goal: &subject::Goal) -> bool {
        goal.targets.iter().any(|&target| self.proofs[target].is_some())
    }

    fn is_settled(&self, goal: &subject::Goal) -> bool {
        self.is_dead(goal) || goal.targets.iter().all(|&target| self.archive.witnesses[target].is_some())
    }

    fn unsettled(&self) -> Vec<usize> {
        let targets =
            self.goals.iter().filter(|goal| !self.is_dead(goal)).flat_map(|goal| goal.targets.iter().copied());
        targets.filter(|&target| self.archive.witnesses[target].is_none()).collect()
    }

    /// Proved targets stay open, so that a false proof would show.
    fn open(&self) -> Vec<usize> {
        let targets = self.goals.iter().flat_map(|goal| goal.targets.iter().copied());
        let is_flag = |target: usize| matches!(self.world.subject.targets[target], subject::Target::Flag(_));
        targets
            .filter(|&target| {
                self.archive.witnesses[target].as_ref().is_none_or(|witness| witness.faults && is_flag(target))
            })
            .collect()
    }

    /// A node that has made one of the comparisons just before an unsettled target.
    fn near_miss(&mut self, unsettled: &[usize]) -> Option<Node> {
        let target = pick(&mut self.rng, unsettled)?;
        let span = self.goals.iter().find(|goal| goal.targets.contains(&target))?.span;
        let sites = self.world.probes.sites.iter().enumerate();
        let mut before: Vec<_> = sites
            .filter(|&(index, site)| {
                site.span.file == span.file && site.span.start < span.end && self.archive.is_made(index)
            })
            .collect();
        before.sort_by_key(|(_, site)| std::cmp::Reverse(site.span.start));
        let nearest = (self.rng.u32(1..).trailing_zeros() as usize * 3 / 2).min(before.len().checked_sub(1)?);
        self.archive.choose_at(before[nearest].0, &mut self.rng)
    }

    fn plan(&mut self, round: u32, unsettled: &[usize]) -> Vec<(Task, u64)> {
        let mut tasks = Vec::new();
        if self.archive.nodes.len() == 1 && !self.world.subject.premises.is_empty() {
            tasks.push(Task::Solve(self.archive.nodes[0].clone(), Question::Extend(1), Vec::new(), MOST_CONFLICTS));
        }
        // Each attempt has twice the effort of the last, and waits for that many more rounds.
        if !unsettled.is_empty()
            && round >= 1 << self.attempts.min(6)
            && (round.is_power_of_two() || round.is_multiple_of(64) || self.attempts == 0)
        {
            tasks.push(Task::Prove((FIRST_CONFLICTS << self.attempts.min(8)).min(MOST_CONFLICTS * 4)));
            self.attempts += 1;
        }
        // A solver that keeps failing leaves more rounds to the search.
        let asks_solver =
            self.stalled > 0 && !unsettled.is_empty() && (self.stalled < 4 || self.stalled.is_multiple_of(3));
        for _ in 0..if asks_solver { SOLVER_TASKS } else { 0 } {
            let size = 1 << self.rng.u32(..6);
            let conflicts = (FIRST_CONFLICTS << (self.stalled / 16).min(5)).min(MOST_CONFLICTS);
            tasks.push(match self.near_miss(unsettled).filter(|_| self.rng.u8(..4) > 0) {
                Some(node) if self.rng.u8(..4) > 0 => {
                    Task::Solve(node, Question::Redo(size), unsettled.to_vec(), conflicts)
                }
                Some(node) => Task::Solve(node, Question::Extend(size.div_ceil(4)), unsettled.to_vec(), conflicts),
                None => Task::Solve(
                    self.archive.choose(&mut self.rng),
                    Question::Extend(size.div_ceil(2)),
                    unsettled.to_vec(),
                    conflicts,
                ),
            });
        }
        // The first rounds are short, since they find much and so change what is worth trying.
        let nodes = NODES_IN_A_TASK.min(8 << round.min(8));
        for _ in 0..SEARCH_TASKS {
            let node = |_| {
                let near = (self.rng.u8(..4) == 0).then(|| self.near_miss(unsettled)).flatten();
                near.unwrap_or_else(|| self.archive.choose(&mut self.rng))
            };
            tasks.push(Task::Search((0..nodes).map(node).collect()));
        }
        tasks.into_iter().map(|task| (task, self.rng.u64(..))).collect()
    }

    fn merge(&mut self, results: Vec<(Harvest, Vec<(usize, Proof)>)>) {
        self.stalled += 1;
        for (harvest, proofs) in results {
            if self.archive.merge(harvest, &mut self.rng) {
                self.stalled = 0;
            }
            proofs.into_iter().for_each(|(target, proof)| self.proofs[target] = Some(proof));
        }
        for (proof, witness) in self.proofs.iter().zip(&self.archive.witnesses) {
            assert!(proof.is_none() || witness.is_none(), "a goal that was proved unreachable has been reached");
        }
    }
}
