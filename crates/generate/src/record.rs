//! Runs a script, and notes what the unit gave in each row.

use crate::Deadline;
use crate::player::{Halt, Player};
use crate::script::Move;
use engine::Engine;
use subject::{Output, OutputKind, Step, Subject};

/// The bytes of an output in a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Observed {
    Throughout(Vec<u8>),
    /// One value before the last cycle, and another after it.
    Then(Vec<u8>, Vec<u8>),
    AtTheEnd(Vec<u8>),
    /// It differs from pass to pass, or the step faults.
    Nothing,
}

pub struct Observation {
    pub step: Step,
    /// On the first row of a repetition: its passes, and its number of rows.
    pub repeat: Option<(u64, usize)>,
    /// For each of the subject's, up to the last that has columns of its own.
    pub outputs: Vec<Observed>,
    /// Of a chart: the text of a `State` cell, and the words of its outgoing calls if they are known.
    pub state: Observed,
    pub calls: Option<Vec<u64>>,
    /// The parts of the arguments of the step's call, and what it returned.
    pub arguments: Vec<subject::Value>,
    pub result: Option<Vec<u8>>,
    /// Where the subject has sequences: all inputs, as the step begins.
    pub inputs: Vec<subject::Value>,
}

/// A large chart has thousands of regions, which come last.
fn shown(subject: &Subject) -> &[Output] {
    let is_hidden = |output: &Output| matches!(output.kind, OutputKind::Region | OutputKind::Log);
    &subject.outputs[..subject.outputs.iter().rposition(|output| !is_hidden(output)).map_or(0, |last| last + 1)]
}

impl Observation {
    fn blank(shown: &[Output], step: &Step, arguments: Vec<subject::Value>) -> Self {
        let outputs = vec![Observed::Nothing; shown.len()];
        Self {
            step: step.clone(),
            repeat: None,
            outputs,
            state: Observed::Nothing,
            calls: None,
            arguments,
            result: None,
            inputs: Vec::new(),
        }
    }

    fn seen(&self) -> impl PartialEq {
        (&self.outputs, &self.state, &self.calls, &self.result)
    }
}

/// How steps become rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    /// A step gets several where one could not check all that it does.
    Thorough,
    AsGiven,
    /// The outputs are those of the unit that the subject is held against.
    OfOther,
}

/// The rows of each script.
pub fn record(subject: &Subject, scripts: &[&[Move]], form: Rows) -> Vec<Vec<Observation>> {
    if scripts.is_empty() {
        return Vec::new();
    }
    let of_other = form == Rows::OfOther;
    let engine = Engine::new(subject.machine.clone(), subject.cycle, engine::Options::default());
    let mut player = Player::new(subject, &engine, Deadline::never()).skipping_early();
    let Ok(mut initial) = player.start() else { return Vec::new() };
    initial[subject.controls.recording as usize] = 1;
    let record = |script: &&[Move]| {
        let mut rows = Vec::new();
        player.restore(&initial);
        // The last pass is written out, so that its values are checked.
        let passes = |each: &Move| match each.passes {
            passes if form == Rows::AsGiven => vec![passes],
            passes @ 3.. => vec![passes - 1, 1],
            passes => vec![1; passes as usize],
        };
        let _ = script.iter().flat_map(|each| passes(each).into_iter().map(move |passes| (each, passes))).try_for_each(
            |(each, passes)| match &each.steps[..] {
                [step] if each.passes == 1 && form == Rows::Thorough => split_at_changes(&mut player, step)
                    .chunks(1)
                    .try_for_each(|piece| record_move(&mut player, piece, 1, false, &mut rows)),
                steps => record_move(&mut player, steps, passes, of_other, &mut rows).map(|()| {
                    if each.passes > 2 && passes == 1 {
                        rejoin(&mut rows, steps.len());
                    }
                }),
            },
        );
        rows
    };
    scripts.iter().map(record).collect()
}

/// Takes a last pass back into its repetition, if it shows nothing more.
fn rejoin(rows: &mut Vec<Observation>, length: usize) {
    let first = rows.len() - 2 * length;
    let (repeated, last) = rows[first..].split_at_mut(length);
    if repeated.iter().zip(last).all(|(a, b)| a.seen() == b.seen()) {
        repeated[0].repeat.iter_mut().for_each(|(passes, _)| *passes += 1);
        rows.truncate(first + length);
    }
}

/// A wait in which the outputs change a few times, as one wait for each change: a row can check only one.
fn split_at_changes(player: &mut Player<'_>, step: &Step) -> Vec<Step> {
    const MOST_PIECES: usize = 8;
    let (mut pieces, mut left) = (Vec::new(), step.cycles);
    if left > 2 {
        let start = player.state().to_vec();
        player.begin(step);
        while let Some(cycles) =
            (left > 2 && pieces.len() < MOST_PIECES).then(|| run_to_change(player, left - 1)).flatten()
        {
            pieces.push(cycles);
            left -= cycles;
        }
        player.restore(&start);
    }
    let keeps_changing = pieces.len() == MOST_PIECES || pieces.windows(2).any(|pair| pair == [2, 2]);
    if pieces.is_empty() || keeps_changing {
        return vec![step.clone()];
    }
    let waits = pieces[1..].iter().chain([&left]).map(|&cycles| Step { cycles, ..Step::default() });
    [Step { cycles: pieces[0], ..step.clone() }].into_iter().chain(waits).collect()
}

/// Runs until an output changes in a cycle after the first, and gives the cycles run. `None` if none does within `most`.
fn run_to_change(player: &mut Player<'_>, most: u64) -> Option<u64> {
    let flags: Vec<usize> = player.subject.outputs.iter().filter_map(|output| Some(output.varied? as usize)).collect();
    player.run_all(1).ok()?;
    flags.iter().for_each(|&flag| player.state_mut()[flag] = 0);
    let (mut steady, mut stride, mut before) = (1, 1, player.state().to_vec());
    let mut is_within = false;
    while steady < most {
        stride = stride.min(most - steady);
        let has_run = player.run_all(stride).is_ok();
        if has_run && flags.iter().all(|&flag| player.state()[flag] == 0) {
            before.copy_from_slice(player.state());
            (steady, stride) = (steady + stride, if is_within { stride.div_ceil(2) } else { stride * 8 });
        } else if stride == 1 {
            return has_run.then_some(steady + 1);
        } else {
            player.restore(&before);
            (stride, is_within) = (stride / 2, true);
        }
    }
    None
}

fn record_move(
    player: &mut Player<'_>,
    steps: &[Step],
    passes: u64,
    of_other: bool,
    rows: &mut Vec<Observation>,
) -> Result<(), Halt> {
    let (subject, first) = (player.subject, rows.len());
    let shown = shown(subject);
    let arguments = |player: &Player<'_>, step: &Step| {
        let parts =
            step.call.iter().flat_map(|&method| &subject.methods[method].arguments).flat_map(|own| own.2.clone());
        parts.map(|input| subject.read(player.state(), &subject.inputs[input].variable)).collect::<Vec<_>>()
    };
    let unseen = |player: &Player<'_>, step: &Step| {
        let inputs = subject.inputs.iter().take_while(|_| !subject.sequences.is_empty());
        let inputs = inputs.map(|input| subject.read(player.state(), &input.variable)).collect();
        Observation { inputs, ..Observation::blank(shown, step, arguments(player, step)) }
    };
    for (pass, index) in (0..passes).flat_map(|pass| (0..steps.len()).map(move |index| (pass, index))) {
        let step = &steps[index];
        if pass == 0 {
            let repeat = (passes > 1 && index == 0).then_some((passes, steps.len()));
            player.begin(step);
            rows.push(Observation { repeat, ..unseen(player, step) });
        }
        let outcome = observe(player, shown, step, of_other);
        if outcome.is_err() && passes > 1 {
            // The rest of the pattern must be written, though it was never run to its end.
            rows.extend(steps[rows.len() - first..].iter().map(|step| unseen(player, step)));
        }
        let (mut outputs, row) = (outcome?, &mut rows[first + index]);
        let state = outputs.pop().unwrap_or(Observed::Nothing);
        let calls = match &subject.logs[usize::from(of_other)] {
            Some(log) => subject.logged(log, player.state()),
            None => subject.states[usize::from(of_other)]
                .as_ref()
                .filter(|states| of_other && states.chart.is_some())
                .map(|_| Vec::new()),
        };
        let returned = step.call.and_then(|method| subject.methods[method].result).filter(|_| !of_other);
        let result = returned
            .map(|(ty, offset)| player.state()[offset as usize..][..subject.machine.types.size(ty) as usize].to_vec());
        if pass == 0 {
            (row.outputs, row.state, row.calls, row.result) = (outputs, state, calls, result);
        } else {
            row.calls = row.calls.take().filter(|known| Some(known) == calls.as_ref());
            row.outputs
                .iter_mut()
                .chain([&mut row.state])
                .zip(outputs.into_iter().chain([state]))
                .filter(|(known, now)| *known != now)
                .for_each(|(known, _)| *known = Observed::Nothing);
            row.result = row.result.take().filter(|known| Some(known) == result.as_ref());
        }
    }
    Ok(())
}

/// For each output, and last for the states.
fn observe(player: &mut Player<'_>, shown: &[Output], step: &Step, of_other: bool) -> Result<Vec<Observed>, Halt> {
    let subject = player.subject;
    let bytes = |player: &Player<'_>, output: &Output| {
        let offset = output.other.filter(|_| of_other).unwrap_or(output.variable.offset) as usize;
        let bytes = &player.state()[offset..][..subject.machine.types.size(output.variable.ty) as usize];
        output.variable.bit.map_or_else(|| bytes.to_vec(), |bit| vec![bytes[0] >> bit & 1])
    };
    let states = |player: &Player<'_>| {
        subject.states[usize::from(of_other)]
            .as_ref()
            .map(|states| subject.active_states(states, player.state()))
            .unwrap_or_default()
            .into_bytes()
    };
    let all = |player: &Player<'_>| {
        shown.iter().map(|output| bytes(player, output)).chain([states(player)]).collect::<Vec<_>>()
    };
    player.begin(step);
    for log in subject.logs.iter().flatten() {
        ir::Scalar::I32.store(&mut player.state_mut()[log.count as usize..], 0);
    }
    player.run_all(1)?;
    let first = all(player);
    if step.cycles == 1 {
        return Ok(first.into_iter().map(Observed::Throughout).collect());
    }
    subject
        .outputs
        .iter()
        .filter_map(|output| output.varied)
        .for_each(|varied| player.state_mut()[varied as usize] = 0);
    player.run_all(step.cycles - 2)?;
    let is_steady =
        |output: &Output| !of_other && output.varied.is_some_and(|varied| player.state()[varied as usize] == 0);
    let mut regions = subject.outputs.iter().filter(|output| output.kind == OutputKind::Region);
    let steady: Vec<bool> = shown.iter().map(is_steady).chain([!of_other && regions.all(is_steady)]).collect();
    player.run_all(1)?;
    let observed = |((first, last), is_steady)| match is_steady {
        true if first == last => Observed::Throughout(last),
        true => Observed::Then(first, last),
        false => Observed::AtTheEnd(last),
    };
    Ok(first.into_iter().zip(all(player)).zip(steady).map(observed).collect())
}
