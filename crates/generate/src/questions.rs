//! Single questions to the solver, with no search and a counted effort.

use crate::player::Player;
use crate::{Deadline, Move, Proof, shrink};
use engine::Engine;
use solver::{Limit, Prover};
use subject::{Step, Subject, Target};

fn limit(conflicts: u64) -> Limit<'static> {
    let Deadline { at, stop } = Deadline::never();
    Limit { conflicts, deadline: at, stop }
}

fn engine(subject: &Subject) -> Engine {
    Engine::new(
        subject.machine.clone(),
        subject.cycle,
        engine::Options { mode: engine::Mode::Interpreter, skip: false },
    )
}

/// Those of the targets that no run reaches.
pub fn unreachable(subject: &Subject, targets: &[usize], conflicts: u64) -> Vec<(usize, Proof)> {
    let start = Player::new(subject, &engine(subject), Deadline::never()).start();
    start.map_or(Vec::new(), |start| Prover::new(subject, &start).prove(targets, &[], &limit(conflicts)))
}

/// For each target, the memory after a first cycle that reaches it, with inputs as plain as can be.
pub fn first_cycles(subject: &Subject, targets: &[usize], conflicts: u64) -> Vec<Option<Vec<u8>>> {
    let engine = engine(subject);
    let mut player = Player::new(subject, &engine, Deadline::never());
    let Ok(start) = player.start() else { return vec![None; targets.len()] };
    let answer = |&target: &usize| {
        let Target::Flag(flag) = subject.targets[target] else { return None };
        let mut after = |script: &[Move]| {
            player.restore(&start);
            // A fault later in the cycle does not undo the flag.
            let _ = player.play(script);
            Some(player.state().to_vec()).filter(|memory| memory[flag as usize] != 0)
        };
        let steps =
            solver::solve(subject, &start, &[Step { cycles: 1, ..Step::default() }], &[target], &limit(conflicts))?;
        let script = shrink::shrink(subject, steps.into_iter().map(Move::once).collect(), &mut |script| {
            Some(after(script).is_some())
        });
        after(&script)
    };
    targets.iter().map(answer).collect()
}
