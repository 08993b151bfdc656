//! Conditions on the state in the user's terms, of which invariants are made.

use super::samples::{Samples, Truth, negate};
use super::system::System;
use crate::logic::{Circuit, Lit, Word, constant};
use ir::Scalar;
use ir::arithmetic::{self, Comparison};
use std::collections::BTreeSet;

/// The largest set of values that is guessed for a variable.
const MOST_VALUES: usize = 500;
/// The same for one whose values are computed.
const MOST_COMPUTED_VALUES: usize = 10;
/// The largest set whose values are facts one by one.
const MOST_SINGLE_VALUES: usize = 100;
const MOST_FACTS: usize = 3_000;

/// Variables are indices into `System::variables`.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// A BOOL is TRUE.
    Holds,
    Bit(usize),
    Against(Comparison, u64),
    Among(Vec<u64>),
    Compared(Comparison, usize),
    /// Bit for bit, so that NaN is the same as NaN.
    SameAs(usize),
    /// With other variables added, or subtracted if their flag is set, it wraps to one of these values.
    Sum(Vec<(usize, bool)>, Vec<u64>),
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub variable: usize,
    pub claim: Claim,
    pub negated: bool,
    pub lit: Lit,
    pub truth: Truth,
}

impl Fact {
    pub fn negation(&self) -> Self {
        Self { negated: !self.negated, lit: !self.lit, truth: negate(&self.truth), ..self.clone() }
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> + use<> {
        let others = match &self.claim {
            Claim::Compared(_, other) | Claim::SameAs(other) => vec![*other],
            Claim::Sum(terms, _) => terms.iter().map(|&(other, _)| other).collect(),
            _ => Vec::new(),
        };
        [self.variable].into_iter().chain(others)
    }
}

/// Says that these facts never all hold between two cycles.
#[derive(Clone, Debug)]
pub struct Invariant {
    pub excluded: Vec<Fact>,
    pub lit: Lit,
}

impl Invariant {
    pub fn excluding(excluded: Vec<Fact>, system: &mut System) -> Self {
        Self { lit: !system.circuit.all(excluded.iter().map(|fact| fact.lit)), excluded }
    }

    pub fn is_about(&self, variables: &BTreeSet<usize>) -> bool {
        self.excluded.iter().flat_map(Fact::variables).all(|variable| variables.contains(&variable))
    }
}

fn value(system: &mut System, variable: usize) -> Word {
    let own = &system.variables[variable];
    if own.scalar == Scalar::Bool { vec![system.circuit.is_nonzero(&own.bits)] } else { own.bits.clone() }
}

fn is_one_of(circuit: &mut Circuit, word: &[Lit], values: &[u64]) -> Lit {
    let each: Vec<Lit> = values.iter().map(|&bits| circuit.equals(word, bits)).collect();
    circuit.any(each)
}

pub fn state(claims: Vec<(usize, Claim)>, system: &mut System, samples: &Samples) -> Vec<Fact> {
    let mut lit = |(variable, claim): &(usize, Claim)| {
        let (ty, own) = (system.variables[*variable].scalar, value(system, *variable));
        match *claim {
            Claim::Holds => own[0],
            Claim::Bit(bit) => system.variables[*variable].bits[bit],
            Claim::Against(comparison, bits) => {
                system.circuit.compare(comparison, ty, &own, &constant(bits, own.len()))
            }
            Claim::Among(ref values) => is_one_of(&mut system.circuit, &own, values),
            Claim::Compared(comparison, other) => {
                let other = value(system, other);
                system.circuit.compare(comparison, ty, &own, &other)
            }
            Claim::Sum(ref terms, ref totals) => {
                let sum = terms.iter().fold(own, |sum, &(other, is_subtracted)| {
                    let operation = if is_subtracted { Circuit::subtract } else { Circuit::add };
                    operation(&mut system.circuit, &sum, &system.variables[other].bits)
                });
                is_one_of(&mut system.circuit, &sum, totals)
            }
            Claim::SameAs(other) => {
                let other = value(system, other);
                system.circuit.equal(&own, &other)
            }
        }
    };
    let lits: Vec<Lit> = claims.iter().map(&mut lit).collect();
    let truths = samples.truth(system, &lits);
    let fact = |(((variable, claim), lit), truth)| Fact { variable, claim, negated: false, lit, truth };
    claims.into_iter().zip(lits).zip(truths).map(fact).filter(|fact| !fact.lit.is_constant()).collect()
}

/// The facts about these variables that the code and the samples suggest.
pub fn suggest(variables: &BTreeSet<usize>, system: &mut System, samples: &Samples) -> Vec<Fact> {
    let mut each: Vec<Vec<(usize, Claim)>> = variables
        .iter()
        .map(|&variable| {
            claims(variable, variables, system, samples).into_iter().map(|claim| (variable, claim)).collect()
        })
        .collect();
    // Where there are too many, the elements of arrays go without.
    each.sort_by_key(|claims| claims.first().map(|&(variable, _)| system.variables[variable].cell.array_size));
    let claims = sums(variables, system, samples).into_iter().chain(each.into_iter().flatten());
    state(claims.take(MOST_FACTS).collect(), system, samples)
}

/// Sums and differences of two or three counters that have one value in all samples; or two, as in a ring buffer.
fn sums(variables: &BTreeSet<usize>, system: &System, samples: &Samples) -> Vec<(usize, Claim)> {
    const MOST_COUNTERS: usize = 12;
    let is_counter = |&index: &usize| {
        let (own, sampled) = (&system.variables[index], samples.values(index));
        let is_number = !own.scalar.is_real() && own.scalar != Scalar::Bool;
        is_number && own.hint.is_computed && own.cell.array_size == 0 && distinct(sampled.iter().copied(), 3).is_none()
    };
    let counters: Vec<usize> = variables.iter().copied().filter(is_counter).take(MOST_COUNTERS).collect();
    let mut found = Vec::new();
    for (position, &first) in counters.iter().enumerate() {
        let ty = system.variables[first].scalar;
        let others = counters[position + 1..].iter().filter(|&&other| system.variables[other].scalar == ty);
        let terms: Vec<(usize, bool)> = others.flat_map(|&other| [(other, false), (other, true)]).collect();
        let pairs = terms.iter().flat_map(|&a| terms.iter().filter(move |b| a.0 < b.0).map(move |&b| vec![a, b]));
        for terms in terms.iter().map(|&term| vec![term]).chain(pairs) {
            let total = |sample: usize| {
                let signed = |&(other, is_subtracted): &(usize, bool)| {
                    samples.values(other)[sample].wrapping_mul(if is_subtracted { u64::MAX } else { 1 })
                };
                ty.wrap(terms.iter().map(signed).fold(samples.values(first)[sample], u64::wrapping_add))
            };
            let totals = distinct((0..samples.values(first).len()).map(total), 2);
            let totals = totals.filter(|totals| !matches!((&terms[..], &totals[..]), ([(_, true)], [0])));
            found.extend(totals.map(|totals| (first, Claim::Sum(terms, totals))));
        }
    }
    found
}

/// `None` if there are more than `most`.
fn distinct(mut values: impl Iterator<Item = u64>, most: usize) -> Option<Vec<u64>> {
    let mut found = BTreeSet::new();
    values.all(|value| !found.insert(value) || found.len() <= most).then(|| Vec::from_iter(found))
}

fn claims(variable: usize, among: &BTreeSet<usize>, system: &System, samples: &Samples) -> Vec<Claim> {
    let own = &system.variables[variable];
    let (ty, sampled) = (own.scalar, samples.values(variable));
    let varies = sampled.iter().any(|&value| value != sampled[0]);
    let name = |index: usize| system.variables[index].cell.name.trim_start_matches("OtherUnit.");
    let is_twin = |&other: &usize| {
        system.variables[other].scalar == ty
            && (varies && samples.values(other) == sampled || name(other) == name(variable))
    };
    let mut claims = Vec::from_iter(among.range(..variable).copied().filter(is_twin).take(3).map(Claim::SameAs));
    if ty == Scalar::Bool {
        claims.push(Claim::Holds);
        return claims;
    }
    // Two units may keep one time or count in some states only, such as the start of a wait.
    let is_other = |index: usize| name(index).len() < system.variables[index].cell.name.len();
    let meetings = |other: usize| {
        distinct(
            samples.values(other).iter().zip(sampled).filter(|(a, b)| a == b).map(|(&value, _)| value),
            MOST_COMPUTED_VALUES,
        )
    };
    let is_partner = |other: &usize| {
        is_other(variable)
            && !is_other(*other)
            && system.variables[*other].scalar == ty
            && !is_twin(other)
            && meetings(*other).is_none()
    };
    claims.extend(among.iter().copied().filter(is_partner).take(3).map(Claim::SameAs));
    let at = |offset: &u32| system.variables.binary_search_by_key(offset, |other| other.cell.bytes.start).ok();
    let related: Vec<usize> = own.hint.related.iter().filter_map(at).collect();
    if !ty.is_real() {
        let values = own.hint.assigned.iter().copied().chain(sampled.iter().map(|&value| ty.wrap(value)));
        if let Some(mut values) =
            distinct(values, if own.hint.is_computed { MOST_COMPUTED_VALUES } else { MOST_VALUES })
        {
            let is_control = own.cell.array_size == 0 && values.len() <= MOST_SINGLE_VALUES;
            values.sort_unstable_by_key(|&value| ty.whole(value));
            claims.extend(values.iter().filter(|_| is_control).map(|&value| Claim::Against(Comparison::Equal, value)));
            claims.push(Claim::Among(values));
            if !own.hint.is_computed {
                return claims;
            }
        }
    }
    let borrowed = related.iter().flat_map(|&other| &system.variables[other].hint.constants).take(8);
    let met = own.hint.constants.iter().chain(borrowed).map(|&(from, bits)| arithmetic::convert(from, ty, bits));
    for bits in met.chain([0, ty.wrap(sampled[0])]).collect::<BTreeSet<u64>>() {
        if ty.is_real() {
            claims.extend(
                [Comparison::Less, Comparison::Greater, Comparison::Equal].map(|way| Claim::Against(way, bits)),
            );
        } else {
            let bounds =
                [bits.wrapping_sub(1), bits].map(|bound| Claim::Against(Comparison::LessOrEqual, ty.wrap(bound)));
            let new: Vec<Claim> = bounds.into_iter().filter(|bound| !claims.contains(bound)).collect();
            claims.extend(new);
        }
    }
    for &other in related.iter().filter(|&other| among.contains(other) && system.variables[*other].scalar == ty).take(4)
    {
        claims.push(Claim::Compared(Comparison::Less, other));
    }
    claims
}
