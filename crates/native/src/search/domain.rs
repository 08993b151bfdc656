//! The values that generation may choose for a parameter or an input, and their small changes.

use crate::Type;
use crate::value::Value;
use fastrand::Rng;
use ir::Scalar;

/// The most elements of a string or list that is generated.
pub const LONGEST: usize = 300;

#[derive(Clone, Copy)]
pub struct Domain<'a> {
    pub ty: &'a Type,
    /// Of the value, or of each element of a list.
    pub range: Option<(f64, f64)>,
}

/// What the testee has compared values with.
#[derive(Default)]
pub struct Dictionary {
    pub integers: Vec<i128>,
    pub reals: Vec<f64>,
    pub texts: Vec<Vec<u8>>,
}

/// From 1 to `most`, with each doubling as likely as the next.
pub fn spread(rng: &mut Rng, most: usize) -> usize {
    let top = 1_usize << rng.u32(..=most.max(1).ilog2());
    rng.usize(top..2 * top).min(most.max(1))
}

pub fn pick<'a, T>(rng: &mut Rng, among: &'a [T]) -> Option<&'a T> {
    (!among.is_empty()).then(|| &among[rng.usize(..among.len())])
}

impl Domain<'_> {
    pub fn scalar(self) -> Scalar {
        self.ty.element()
    }

    pub fn size(self) -> usize {
        self.ty.element_size()
    }

    fn bounds(self) -> (i128, i128) {
        let (least, greatest) = if *self.ty == Type::Text { (1, 255) } else { self.scalar().range() };
        let fit = |end: f64| (end as i128).clamp(least, greatest);
        self.range.map_or((least, greatest), |(low, high)| (fit(low.ceil()), fit(high.floor()).max(fit(low.ceil()))))
    }

    fn bytes(self, bits: u64) -> Value {
        bits.to_le_bytes()[..self.size()].to_vec()
    }

    /// The allowed element that is nearest to an integer, once that has wrapped as it would in C.
    pub fn whole(self, number: i128) -> Value {
        let scalar = self.scalar();
        match self.ty {
            _ if scalar.is_real() => self.real(number as f64),
            Type::Enum { members, .. } if !members.is_empty() => {
                let is_allowed =
                    |value: &i128| self.range.is_none_or(|(low, high)| (low..=high).contains(&(*value as f64)));
                let nearest = members
                    .iter()
                    .map(|(_, value)| *value)
                    .filter(is_allowed)
                    .min_by_key(|value| value.abs_diff(number));
                self.bytes(nearest.unwrap_or(members[0].1) as u64)
            }
            _ => {
                let wrapped =
                    if scalar == Scalar::Bool { number & 1 } else { scalar.whole(scalar.wrap(number as u64)) };
                let (least, greatest) = self.bounds();
                self.bytes((if self.range.is_some() { number } else { wrapped }).clamp(least, greatest) as u64)
            }
        }
    }

    pub fn real(self, number: f64) -> Value {
        if !self.scalar().is_real() {
            return self.whole(number.round().clamp(-2e19, 2e19) as i128);
        }
        let greatest = if self.size() == 4 { 1e38 } else { 1e300 };
        let (low, high) = self.range.unwrap_or((-greatest, greatest));
        // Adding zero turns -0 into 0.
        self.bytes(self.scalar().real_bits(if number.is_nan() { 0.0 } else { number }.max(low).min(high) + 0.0))
    }

    pub fn whole_of(self, element: &[u8]) -> i128 {
        let (scalar, bits) = (self.scalar(), self.scalar().load(element));
        if scalar.is_real() { scalar.real(bits).clamp(-2e19, 2e19) as i128 } else { scalar.whole(bits) }
    }

    pub fn real_of(self, element: &[u8]) -> f64 {
        let scalar = self.scalar();
        if scalar.is_real() { scalar.real(scalar.load(element)) } else { self.whole_of(element) as f64 }
    }

    /// The plainest value.
    pub fn plain(self) -> Value {
        if self.ty.has_length() { Vec::new() } else { self.whole(0) }
    }

    /// Makes a string or list one that is allowed.
    pub fn confine(self, value: &mut Value) {
        value.truncate(value.len().min(LONGEST * self.size()) / self.size() * self.size());
        if self.range.is_some() || *self.ty == Type::Text || self.scalar().is_real() || self.scalar() == Scalar::Bool {
            for element in value.chunks_exact_mut(self.size()) {
                let allowed = if self.scalar().is_real() {
                    self.real(self.real_of(element))
                } else {
                    self.whole(self.whole_of(element))
                };
                element.copy_from_slice(&allowed);
            }
        }
    }

    fn random_element(self, rng: &mut Rng, dictionary: &Dictionary) -> Value {
        let sign = if self.scalar().is_signed() || self.scalar().is_real() {
            *pick(rng, &[1, 1, -1]).unwrap_or(&1)
        } else {
            1
        };
        match (self.ty, rng.u8(..10)) {
            (Type::Enum { members, .. }, _) if !members.is_empty() => self.whole(members[rng.usize(..members.len())].1),
            _ if self.scalar() == Scalar::Bool => self.whole(rng.i128(0..2)),
            (_, 0..3) if self.scalar().is_real() && !dictionary.reals.is_empty() => {
                self.real(dictionary.reals[rng.usize(..dictionary.reals.len())] + f64::from(rng.i8(-1..2)))
            }
            (_, 0..3) => {
                self.whole(pick(rng, &dictionary.integers).unwrap_or(&0) + pick(rng, &[0, 0, 1, -1]).unwrap_or(&0))
            }
            (Type::Text, 3..9) => self.whole(rng.i128(32..127)),
            (_, 3..7) if self.scalar().is_real() => match self.range {
                Some((low, high)) => self.real(low + (high - low) * rng.f64()),
                None => self.real(sign as f64 * rng.f64() * 10_f64.powi(rng.i32(-2..7))),
            },
            (_, 3..5) => self.whole(sign * rng.i128(0..4)),
            (_, 5..8) => self.whole(sign * spread(rng, 1 << (8 * self.size()).min(20)) as i128),
            _ if self.scalar().is_real() => self.real(sign as f64 * 10_f64.powi(rng.i32(-10..20))),
            _ if rng.bool() => self.whole(if rng.bool() { self.bounds().0 } else { self.bounds().1 }),
            _ => self.whole(rng.i128(self.bounds().0..=self.bounds().1)),
        }
    }

    pub fn random(self, rng: &mut Rng, dictionary: &Dictionary) -> Value {
        let count = if self.ty.has_length() { spread(rng, 24) - usize::from(rng.u8(..8) == 0) } else { 1 };
        (0..count).flat_map(|_| self.random_element(rng, dictionary)).collect()
    }

    fn change_element(self, element: &mut [u8], rng: &mut Rng, dictionary: &Dictionary) {
        let (whole, real, sign) = (self.whole_of(element), self.real_of(element), if rng.bool() { 1 } else { -1 });
        element.copy_from_slice(&match rng.u8(..8) {
            _ if self.scalar() == Scalar::Bool => self.whole(whole ^ 1),
            _ if matches!(self.ty, Type::Enum { .. }) => self.random_element(rng, dictionary),
            0 | 1 if self.scalar().is_real() => self.real(real + sign as f64 * rng.f64() * 10_f64.powi(rng.i32(-3..3))),
            2 | 3 if self.scalar().is_real() => {
                self.real(real * pick(rng, &[-1.0, 0.5, 2.0, 0.9, 1.1, 10.0]).unwrap_or(&1.0))
            }
            0 => self.whole(whole + sign),
            1 | 2 => self.whole(whole + sign * spread(rng, 1 << (8 * self.size() - 1).min(16)) as i128),
            3 => self.whole(whole ^ 1 << rng.usize(..8 * self.size())),
            _ => self.random_element(rng, dictionary),
        });
    }

    /// `other` is a value of the same type from elsewhere.
    pub fn change(self, value: &mut Value, other: Option<&[u8]>, rng: &mut Rng, dictionary: &Dictionary) {
        if !self.ty.has_length() {
            return self.change_element(value, rng, dictionary);
        }
        let (size, count) = (self.size(), value.len() / self.size());
        let at = size * if rng.u8(..4) == 0 { count } else { rng.usize(..=count) };
        let part = |rng: &mut Rng, of: &[u8]| {
            let start = size * rng.usize(..=of.len() / size);
            start..of.len().min(start + size * spread(rng, of.len() / size))
        };
        let inserted = match (rng.u8(..16), other) {
            (0..4, _) if at < value.len() => return self.change_element(&mut value[at..at + size], rng, dictionary),
            (4..6, _) => return drop(value.drain(part(rng, value))),
            (6, _) => return value.truncate(at),
            (7 | 14, _) => value[part(rng, value)].repeat(spread(rng, 8)),
            (8, _) => {
                let (own, most) =
                    (value.chunks(size).nth(rng.usize(..=count)), if rng.u8(..8) == 0 { LONGEST } else { 24 });
                own.map_or_else(|| self.random_element(rng, dictionary), Vec::from).repeat(spread(rng, most))
            }
            (9..11, Some(other)) => other[if rng.bool() { 0..other.len() } else { part(rng, other) }].to_vec(),
            (11, _) if size == 1 && !dictionary.texts.is_empty() => {
                dictionary.texts[rng.usize(..dictionary.texts.len())].clone()
            }
            (12, _) if size == 1 => {
                let any = spread(rng, 1 << 40) as i128;
                let number = *pick(rng, &dictionary.integers).filter(|_| rng.bool()).unwrap_or(&any);
                let width = 1 << rng.u8(1..3);
                match rng.u8(..3) {
                    _ if *self.ty == Type::Text => number.to_string().into_bytes(),
                    0 => number.to_string().into_bytes(),
                    1 => number.to_le_bytes()[..width].to_vec(),
                    _ => number.to_be_bytes()[16 - width..].to_vec(),
                }
            }
            (13, _) => self.random(rng, dictionary),
            _ => self.random_element(rng, dictionary),
        };
        let replaced = if rng.u8(..3) == 0 { value.len().min(at + inserted.len()) } else { at };
        value.splice(at..replaced, inserted);
        self.confine(value);
    }
}
