//! Reads signals from memory into waveforms.

use super::{Breach, Plan};
use ir::{Elementary, TypeId, Types};
use result::{SignalKind, Value, Waveform};
use source::Span;
use st::{Family, Position};

/// The most changes that a whole waveform keeps.
const MOST_CHANGES: usize = 2_000_000;
/// The most signals of the waveform at a failure.
const MOST_SHOWN: usize = 10;

pub struct Signal {
    pub shown: String,
    /// As a cell would name it.
    pub name: String,
    pub cell: Span,
    pub ty: TypeId,
    pub position: Position,
    /// The table sets it.
    pub written: bool,
}

/// Collects the changes of some signals.
pub struct Recorder<'p> {
    plan: &'p Plan<'p>,
    signals: Vec<&'p Signal>,
    /// Each signal's bytes when it was last looked at.
    last: Vec<Vec<u8>>,
    /// The step, which is recorded after the signals in a whole waveform.
    step: Option<Option<usize>>,
    changes: usize,
    waveform: Waveform,
}

impl<'p> Plan<'p> {
    /// For a whole case. The plan was compiled with `trace`, so the driver pauses at each change.
    pub fn tracer(&'p self) -> Recorder<'p> {
        let mut recorder = Recorder::new(self, self.parts.traced.iter().collect());
        recorder.waveform.signals.push(result::Signal {
            name: "[Step]".to_owned(),
            kind: SignalKind::Text,
            changes: Vec::new(),
        });
        Recorder { step: Some(None), ..recorder }
    }

    /// For the cycles before a failure: what the table sets, and what the breach is about, or else what it checks.
    pub fn recorder(&'p self, breach: Option<&Breach>) -> Recorder<'p> {
        let about = breach
            .and_then(|breach| self.form(breach))
            .map(|form| form.signals.as_slice())
            .filter(|signals| !signals.is_empty());
        let signals = &self.parts.signals;
        let written = signals
            .iter()
            .enumerate()
            .filter(|(index, signal)| signal.written && !about.is_some_and(|about| about.contains(index)));
        let about: Vec<&Signal> = about.map_or_else(
            || signals.iter().filter(|signal| !signal.written).collect(),
            |about| about.iter().map(|&index| &signals[index]).collect(),
        );
        let shown = written.map(|(_, signal)| signal).chain(about);
        Recorder::new(
            self,
            shown.filter(|signal| Family::of(&self.machine.types, signal.ty) != Family::Aggregate).collect(),
        )
    }
}

impl<'p> Recorder<'p> {
    fn new(plan: &'p Plan<'p>, signals: Vec<&'p Signal>) -> Self {
        let empty = |signal: &&Signal| result::Signal {
            name: signal.shown.clone(),
            kind: kind(&plan.machine.types, signal.ty),
            changes: Vec::new(),
        };
        let waveform = Waveform { cycles: 0..0, signals: signals.iter().map(empty).collect(), truncated: false };
        Self { plan, last: vec![Vec::new(); signals.len()], signals, step: None, changes: 0, waveform }
    }

    pub fn is_full(&self) -> bool {
        self.waveform.truncated
    }

    /// Notes the values after this cycle.
    pub fn record(&mut self, memory: &[u8], cycle: u64) {
        self.waveform.truncated |= self.changes >= MOST_CHANGES;
        if self.waveform.truncated {
            return;
        }
        let (machine, cycles) = (&self.plan.machine, &mut self.waveform.cycles);
        *cycles = (if cycles.is_empty() { cycle } else { cycles.start })..cycle + 1;
        for ((signal, last), recorded) in self.signals.iter().zip(&mut self.last).zip(&mut self.waveform.signals) {
            let Position { global, offset, bit } = signal.position;
            let start = (machine.globals[global].offset + offset) as usize;
            let bytes = &memory[start..][..machine.types.size(signal.ty) as usize];
            if bytes == last {
                continue;
            }
            bytes.clone_into(last);
            let state = |states: &super::States| {
                let (name, _) = states.chart.states.all.get(machine.types.scalar(states.ty)?.load(bytes) as usize)?;
                Some(Value::Text(name.as_str().into()))
            };
            let state = self.plan.parts.states.as_ref().filter(|states| states.ty == signal.ty).and_then(state);
            let value = bit.map_or_else(
                || state.unwrap_or_else(|| value(&machine.types, signal.ty, recorded.kind, bytes)),
                |bit| Value::Bool(bytes[0] >> bit & 1 != 0),
            );
            if recorded.changes.last().is_none_or(|(_, before)| *before != value) {
                recorded.changes.push((cycle, value));
                self.changes += 1;
            }
        }
        let step = self.plan.step(memory);
        if let Some(last) = &mut self.step
            && last.replace(step) != Some(step)
            && let Some(recorded) = self.waveform.signals.last_mut()
        {
            recorded.changes.push((cycle, Value::Text(self.plan.step_name(step).into())));
            self.changes += 1;
        }
    }

    /// `None` if no cycle was recorded. At a failure, inputs that were zero all along are left out.
    pub fn finish(mut self) -> Option<Waveform> {
        if self.step.is_none() {
            let mut idle = self
                .signals
                .iter()
                .zip(&self.last)
                .map(|(signal, last)| signal.written && last.iter().all(|&byte| byte == 0));
            let subject = self.waveform.signals.pop();
            self.waveform.signals.retain(|signal| !idle.next().unwrap_or(false) || signal.changes.len() > 1);
            self.waveform.signals.extend(subject);
            self.waveform.signals.drain(..self.waveform.signals.len().saturating_sub(MOST_SHOWN));
        }
        Some(self.waveform).filter(|waveform| !waveform.cycles.is_empty() && !waveform.signals.is_empty())
    }
}

fn kind(types: &Types, ty: TypeId) -> SignalKind {
    match (Family::of(types, ty), types.scalar(ty)) {
        (Family::Bool, _) => SignalKind::Bool,
        (Family::Integer, Some(scalar)) => {
            SignalKind::Integer { bits: scalar.size() as u8 * 8, signed: scalar.is_signed() }
        }
        (Family::Real, _) => SignalKind::Real { single: ty == Elementary::Real.id() },
        (Family::Duration(_), _) => SignalKind::Time,
        _ => SignalKind::Text,
    }
}

fn value(types: &Types, ty: TypeId, kind: SignalKind, bytes: &[u8]) -> Value {
    let scalar = types.scalar(ty).unwrap_or(ir::Scalar::U8);
    match (kind, Family::of(types, ty)) {
        (SignalKind::Bool, _) => Value::Bool(bytes[0] != 0),
        (SignalKind::Integer { .. }, _) => Value::Integer(scalar.whole(scalar.load(bytes))),
        (SignalKind::Real { .. }, _) => Value::Real(scalar.real(scalar.load(bytes))),
        (_, Family::Duration(time)) => {
            Value::Integer(i128::from(scalar.load(bytes)) * i128::from(time.tick().unwrap_or(1)))
        }
        _ => Value::Text(ir::literal::show(types, ty, bytes).into()),
    }
}
