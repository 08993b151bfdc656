//! The values that are tried for inputs and arguments, the roundest first.

use crate::needs::{Needs, Reads};
use crate::stage::{Action, Length, Stage};
use chartcode::program::{self, Expr, ExprKind, Program};
use fastrand::Rng;
use generate::values::{number, real, rounded, whole};
use ir::{Scalar, Type, TypeId, Types};
use std::collections::BTreeMap;
use subject::{InputKind, Step, Subject, Value};

/// All combinations are tried where there are no more than this.
pub const MOST_COMBINATIONS: usize = 64;
const MOST_MEMBERS: usize = 16;

/// For each of some inputs, the values to try.
pub type Choices = BTreeMap<usize, Vec<Value>>;

/// Each input at its first value, except that a duration of 0 becomes a short, round one.
pub fn usual(subject: &Subject, needs: &Needs<'_>, stage: &Stage<'_>) -> Step {
    const FEWEST_CYCLES: u64 = 25;
    let (types, durations) = (&subject.machine.types, needs.durations());
    let milliseconds =
        (2..10).map(|power| 10u64.pow(power)).find(|time| time * 1_000_000 / FEWEST_CYCLES >= subject.cycle_time);
    let value = |(index, input): (usize, &subject::Input)| match stage.input(index) {
        Value::Bits(0) if durations.contains(&index) && types.scalar(input.variable.ty) != Some(Scalar::Bool) => {
            (index, whole(types, input.variable.ty, milliseconds.unwrap_or(0).into()))
        }
        first => (index, first),
    };
    let held = subject.inputs.iter().enumerate().filter(|(_, input)| !matches!(input.kind, InputKind::Argument(_)));
    Step { sets: held.map(value).collect(), call: None, cycles: 1 }
}

fn significant_digits(number: f64) -> usize {
    let mut whole = number.abs() as u64;
    if number.fract() != 0.0 {
        return (1..17).find(|&digits| rounded(number, digits) == number).unwrap_or(17) + 1;
    }
    while whole > 0 && whole.is_multiple_of(10) {
        whole /= 10;
    }
    whole.checked_ilog10().map_or(2, |power| power as usize + 1)
}

/// Rounder values near one, the roundest first.
pub fn rounder(types: &Types, ty: TypeId, value: &Value) -> Vec<Value> {
    let Some(exact) = number(types, ty, value).filter(|exact| exact.is_finite() && *exact != 0.0) else {
        return Vec::new();
    };
    let sign = exact.signum();
    let small =
        [1.0, 10.0, 100.0, 1_000.0].map(|size| sign * size).into_iter().filter(|small| small.abs() < exact.abs());
    let near = (1..significant_digits(exact).min(6)).flat_map(|digits| {
        let (near, unit) = (rounded(exact, digits), 10f64.powi(exact.abs().log10().floor() as i32 + 1 - digits as i32));
        [near, rounded(near + unit, digits + 1), rounded(near - unit, digits + 1)]
    });
    small.chain(near).map(|number| real(types, ty, number)).collect()
}

/// The constants, what lies beside them, and what lies between them.
fn around(types: &Types, ty: TypeId, program: &Program, constants: &[&Expr]) -> Vec<Value> {
    let Some(scalar) = types.scalar(ty) else {
        let fits = |text: &&String| text.len() < types.size(ty) as usize;
        let texts =
            constants.iter().filter_map(|own| if let ExprKind::Text(text) = &own.kind { Some(text) } else { None });
        return texts
            .filter(fits)
            .map(|text| text.as_bytes())
            .chain([&[][..]])
            .map(|text| Value::Text(text.into()))
            .collect();
    };
    match &types[ty] {
        _ if scalar == Scalar::Bool => return vec![Value::Bits(0), Value::Bits(1)],
        Type::Enum(own) if own.members.len() <= MOST_MEMBERS => {
            return own.members.iter().map(|&(_, member)| whole(types, ty, member)).collect();
        }
        _ => {}
    }
    let (mut values, mut reals) = (vec![whole(types, ty, 0), whole(types, ty, 1)], Vec::new());
    for constant in constants {
        let ExprKind::Constant { bits, .. } = constant.kind else { continue };
        let exact = match constant.ty {
            program::Type::Enum(id) => program.enums[id].members[bits as usize].value.into(),
            program::Type::Basic(basic) if basic.scalar().is_real() => {
                reals.push(rounded(basic.scalar().real(bits), if basic.scalar().size() == 4 { 7 } else { 17 }));
                continue;
            }
            program::Type::Basic(basic) => basic.scalar().whole(bits),
            program::Type::Text => continue,
        };
        values.extend([0, 1, -1].map(|offset| whole(types, ty, exact + offset)));
    }
    reals.sort_by(f64::total_cmp);
    let between = reals.windows(2).map(|pair| rounded(f64::midpoint(pair[0], pair[1]), 6));
    let beside = reals.iter().flat_map(|&exact| [exact, rounded(exact + 1.0, 7), rounded(exact - 1.0, 7)]);
    values.extend(between.chain(beside).map(|number| real(types, ty, number)));
    let roughness = |value: &Value| {
        let number = number(types, ty, value).unwrap_or(0.0);
        (number < 0.0, significant_digits(number), number.abs().to_bits())
    };
    values.sort_by_cached_key(roughness);
    values
}

/// What to try for what some code reads, in a step with this call.
pub fn choices(subject: &Subject, needs: &Needs<'_>, call: Option<usize>, reads: &Reads<'_>) -> Choices {
    let choice = |(&variable, constants): (_, &Vec<&Expr>)| {
        let input = needs.input(call, variable)?;
        Some((
            input,
            around(&subject.machine.types, subject.inputs[input].variable.ty, &needs.lowered.program, constants),
        ))
    };
    let mut choices = Choices::new();
    add(&mut choices, &reads.iter().filter_map(choice).collect());
    choices
}

pub fn add(choices: &mut Choices, more: &Choices) {
    for (&input, values) in more {
        let known = choices.entry(input).or_default();
        for value in values {
            if known.len() < MOST_COMBINATIONS && !known.contains(value) {
                known.push(value.clone());
            }
        }
    }
}

pub fn count(choices: &Choices) -> usize {
    choices.values().map(Vec::len).fold(1, usize::saturating_mul)
}

/// The action with every combination of the choices, or with some if they are too many.
pub fn combinations(plain: &Action, choices: &Choices, rng: &mut Rng) -> Vec<Action> {
    let count = count(choices);
    let combination = |mut number: usize| {
        let mut step = plain.step(1);
        for (&input, values) in choices {
            let chosen = if count > MOST_COMBINATIONS { rng.usize(..values.len()) } else { number % values.len() };
            generate::set(&mut step, input, values[chosen].clone());
            number /= values.len();
        }
        Action { sets: step.sets, call: plain.call, length: Length::Cycles(1) }
    };
    (0..count.min(MOST_COMBINATIONS)).map(combination).collect()
}
