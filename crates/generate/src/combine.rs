//! Steps for every combination, or every pair, of the inputs' values.

use crate::player::{Halt, Player};
use crate::script::{Move, Script};
use crate::values;
use crate::{Deadline, Refusal};
use engine::Engine;
use ir::walk::{self, Node};
use ir::{Elementary, Expr, ExprKind, Step as Selector, Type};
use rustc_hash::FxHashSet;
use subject::{InputKind, Step, Subject, Value};

/// The most steps that are written.
pub const MOST_STEPS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combination {
    All,
    Pairs,
}

/// The constants that a variable is compared with or switched on, found by its name.
fn compared_with(subject: &Subject, name: &str) -> Vec<f64> {
    let (machine, mut constants) = (&subject.machine, Vec::new());
    for function in walk::reached(machine, [subject.cycle]) {
        let function = &machine.functions[function];
        let is_it = |mut expr: &Expr| {
            while let ExprKind::Convert(inner) = &expr.kind {
                expr = inner;
            }
            let ExprKind::Load(place) = &expr.kind else { return false };
            let root = match place.root {
                ir::Root::Local(local) => (function.locals[local].ty, &*function.locals[local].name),
                ir::Root::Global(global) => (machine.globals[global].ty, &*machine.globals[global].name),
                ir::Root::Pointee(_, ty) => (ty, ""),
            };
            let last = place.path.iter().fold(root, |(ty, name), selector| match (selector, &machine.types[ty]) {
                (Selector::Field { index, .. }, Type::Record(record)) => {
                    (record.fields[*index as usize].ty, &*record.fields[*index as usize].name)
                }
                (Selector::Element { .. }, Type::Array(array)) => (array.element, name),
                (Selector::View(ty), _) => (*ty, name),
                _ => (ty, name),
            });
            last.1.eq_ignore_ascii_case(name)
        };
        walk::each(&function.body, &mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Compare(_, operands), .. }) => {
                for (own, other) in [(0, 1), (1, 0)] {
                    if let (true, Expr { kind: ExprKind::Const(bits), ty, .. }) =
                        (is_it(&operands[own]), &operands[other])
                    {
                        constants.push(if ty.is_real() { ty.real(*bits) } else { ty.whole(*bits) as f64 });
                    }
                }
            }
            Node::Stmt(ir::Stmt { kind: ir::StmtKind::Switch { on, cases, .. }, .. }) if is_it(on) => {
                constants.extend(
                    cases.iter().flat_map(|case| &case.ranges).flat_map(|&(low, high)| [low as f64, high as f64]),
                );
            }
            _ => {}
        });
    }
    constants
}

/// Both Booleans, each member of an enum, and for a number the values at and beside each of its boundaries.
fn values_of(subject: &Subject, input: usize, initial: &[u8]) -> Vec<Value> {
    let (types, variable) = (&subject.machine.types, &subject.inputs[input].variable);
    let (ty, first) = (variable.ty, subject.read(initial, variable));
    let Some(base) = types.base(ty) else { return vec![first] };
    let name = variable.name.rsplit('.').next().and_then(|name| name.split('[').next()).unwrap_or_default();
    let mut numbers = match (&types[ty], compared_with(subject, name)) {
        _ if base == Elementary::Bool => vec![0.0, 1.0],
        (Type::Enum(enumeration), _) => enumeration.members.iter().map(|&(_, member)| member as f64).collect(),
        (ty, constants) => {
            let beside = |constant: f64| {
                if base.scalar().is_real() { values::rounded((constant.abs() * 0.01).max(0.01), 1) } else { 1.0 }
            };
            let mut numbers: Vec<f64> = constants
                .iter()
                .flat_map(|&constant| [constant - beside(constant), constant, constant + beside(constant)])
                .collect();
            match *ty {
                Type::Subrange { low, high, .. } => numbers.extend([low as f64, high as f64]),
                _ if !constants.is_empty() => {}
                _ if base.is_integer() => {
                    numbers.extend([base.scalar().range().0 as f64, 0.0, base.scalar().range().1 as f64])
                }
                _ => numbers.extend([
                    0.0,
                    values::number(types, variable.ty, &first).unwrap_or(0.0),
                    base.tick().map_or(1.0, |tick| 1e9 / tick as f64),
                ]),
            }
            numbers
        }
    };
    numbers.sort_by(f64::total_cmp);
    let mut values: Vec<Value> = numbers.into_iter().map(|number| values::real(types, ty, number)).collect();
    values.dedup();
    values
}

/// Rows of choices, such that each choice for one input stands with each for another. `is_allowed` rules rows out.
fn pairs(counts: &[usize], is_allowed: &mut dyn FnMut(&[usize]) -> bool) -> Vec<Vec<usize>> {
    const ATTEMPTS: usize = 30;
    let choices = || (0..counts.len()).flat_map(|input| (0..counts[input]).map(move |choice| (input, choice)));
    let (mut rows, mut met, mut rng) = (Vec::new(), FxHashSet::default(), fastrand::Rng::with_seed(0));
    for (a, b) in choices().flat_map(|a| choices().filter(move |b| b.0 > a.0).map(move |b| (a, b))) {
        for attempt in (0..ATTEMPTS).take_while(|_| !met.contains(&(a, b))).collect::<Vec<_>>() {
            let mut row = vec![None; counts.len()];
            (row[a.0], row[b.0]) = (Some(a.1), Some(b.1));
            for input in (0..counts.len()).filter(|&input| input != a.0 && input != b.0) {
                let chosen = || row.iter().enumerate().filter_map(|(other, choice)| Some((other, (*choice)?)));
                let gain = |choice: &usize| {
                    chosen()
                        .filter(|&other| !met.contains(&(other.min((input, *choice)), other.max((input, *choice)))))
                        .count()
                };
                row[input] = if attempt == 0 {
                    (0..counts[input]).rev().max_by_key(gain)
                } else {
                    Some(rng.usize(..counts[input]))
                };
            }
            let row: Vec<usize> = row.into_iter().flatten().collect();
            if is_allowed(&row) {
                met.extend(
                    (0..row.len())
                        .flat_map(|a| (a + 1..row.len()).map(move |b| (a, b)))
                        .map(|(a, b)| ((a, row[a]), (b, row[b]))),
                );
                rows.push(row);
                break;
            }
        }
    }
    rows
}

/// One script of all the steps that run, and one for each step that faults. `Ok(None)` if there are too many.
pub fn combine(subject: &Subject, combination: Combination) -> Result<Option<(Script, Vec<Script>)>, Refusal> {
    let engine = Engine::new(subject.machine.clone(), subject.cycle, engine::Options::default());
    let mut player = Player::new(subject, &engine, Deadline::never());
    let initial = player.start().map_err(Refusal::Start)?;
    let inputs = (0..subject.inputs.len()).filter(|&input| {
        matches!(subject.inputs[input].kind, InputKind::Held { .. }) && !subject.is_later_answer(input)
    });
    let domains: Vec<(usize, Vec<Value>)> = inputs.map(|input| (input, values_of(subject, input, &initial))).collect();
    let counts: Vec<usize> = domains.iter().map(|(_, values)| values.len()).collect();
    let step = |row: &[usize]| Step {
        sets: domains.iter().zip(row).map(|((input, values), &choice)| (*input, values[choice].clone())).collect(),
        call: None,
        cycles: 1,
    };
    let rows = if combination == Combination::Pairs && counts.len() > 2 {
        pairs(&counts, &mut |row| {
            player.restore(&initial);
            !matches!(player.step(&step(row)), Err(Halt::Rejected))
        })
    } else {
        let Some(total) = counts
            .iter()
            .try_fold(1usize, |total, &count| total.checked_mul(count))
            .filter(|&total| total <= MOST_STEPS)
        else {
            return Ok(None);
        };
        let digits = |number: usize| {
            counts
                .iter()
                .scan(total, |unit, &count| Some(number % std::mem::replace(unit, *unit / count) / *unit))
                .collect()
        };
        (0..total).map(digits).collect()
    };
    let (mut script, mut faulting) = (Script::new(), Vec::new());
    player.restore(&initial);
    for row in rows {
        let (before, next) = (player.state().to_vec(), Move::once(step(&row)));
        match player.step(&next.steps[0]) {
            Ok(_) => script.push(next),
            Err(halt) => {
                // One way to each faulting row is enough: the row alone if that does it.
                player.restore(&initial);
                let alone = matches!(player.step(&next.steps[0]), Err(Halt::Fault(_)));
                faulting.extend(
                    matches!(halt, Halt::Fault(_))
                        .then(|| if alone { vec![next] } else { [&script[..], &[next]].concat() }),
                );
                player.restore(&before);
            }
        }
    }
    if script.is_empty() && faulting.is_empty() { Err(Refusal::Contradiction) } else { Ok(Some((script, faulting))) }
}
