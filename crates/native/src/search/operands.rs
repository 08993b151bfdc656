//! What a script's comparisons compared, and how to change a value so that one comes out otherwise.

use super::domain::{Dictionary, Domain, LONGEST, pick, spread};
use crate::Type;
use crate::child::wire::*;
use crate::value::Value;
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

/// Of each kind, for one script.
const MOST_KEPT: usize = 96;
const MOST_OF_A_SITE: usize = 3;
const MOST_WORDS: usize = 1024;

#[derive(Clone)]
pub enum Pair {
    Integers(i128, i128),
    Reals(f64, f64),
    Bytes(Vec<u8>, Vec<u8>),
}

#[derive(Default)]
pub struct Operands {
    /// The last few of each site whose sides have never been equal, in any script.
    pub open: Vec<(Occasion, Pair)>,
    others: Vec<(Occasion, Pair)>,
    /// The steps in which stubs have asked for answers, with each answer.
    pub asked: Vec<(usize, usize)>,
    /// The comparisons whose sides were only ever equal, as those of a checksum are.
    guards: Vec<Occasion>,
}

fn signed(bytes: &[u8]) -> i128 {
    let unused = 64 - 8 * bytes.len().clamp(1, 8);
    ((number(bytes) << unused) as i64 >> unused).into()
}

/// A step, and the site of a comparison.
pub type Occasion = (usize, u32);

/// What a traced script did, in order. Each has a pair if it is a comparison whose sides differed.
fn traced(reply: &[u8]) -> impl Iterator<Item = (u8, Occasion, Option<Pair>)> {
    items(reply).filter(|item| item.tag <= ITEM_ASKED).filter_map(|Item { tag, number: step, bytes }| {
        let (site, (&size, both)) =
            bytes.split_at_checked(4).and_then(|(site, rest)| Some((site, rest.split_first()?)))?;
        let ((a, b), real) = (both.split_at_checked(size.into())?, |bytes| f64::from_bits(number(bytes)));
        let pair = match tag {
            ITEM_INTEGERS | ITEM_NEVER_EQUAL => Some(Pair::Integers(signed(a), signed(b))),
            ITEM_REALS => Some(Pair::Reals(real(a), real(b))),
            ITEM_BYTES => Some(Pair::Bytes(a.to_vec(), b.to_vec())),
            _ => None,
        };
        Some((tag, (step as usize, number(site) as u32), pair))
    })
}

impl Operands {
    pub fn read(reply: &[u8], rng: &mut Rng) -> Self {
        let (mut operands, mut differed) = (Self::default(), FxHashSet::default());
        for (tag, occasion @ (step, site), pair) in traced(reply) {
            differed.extend(pair.as_ref().map(|_| occasion));
            match (tag, pair) {
                (ITEM_ASKED, _) => operands.asked.push((step, site as usize)),
                (ITEM_INTEGERS | ITEM_REALS, Some(pair)) => operands.others.push((occasion, pair)),
                (_, Some(pair)) => operands.open.push((occasion, pair)),
                (_, None) => operands.guards.push(occasion),
            }
        }
        operands.guards.retain(|guard| !differed.contains(guard));
        operands.guards.sort_unstable();
        let mut kept = FxHashMap::<u32, usize>::default();
        operands.open.reverse();
        operands.open.retain(|&((_, site), ref pair)| {
            let count = kept.entry(site).or_default();
            *count += 1;
            *count <= MOST_OF_A_SITE || matches!(pair, Pair::Bytes(..))
        });
        operands.open.reverse();
        // What a script has that its parent had not is mostly at its end.
        for pairs in [&mut operands.open, &mut operands.others].into_iter().filter(|pairs| pairs.len() > MOST_KEPT) {
            let last = pairs.split_off(pairs.len() - MOST_KEPT / 2);
            rng.shuffle(pairs);
            pairs.truncate(MOST_KEPT / 2);
            pairs.extend(last);
            pairs.shrink_to_fit();
        }
        operands
    }

    /// The first of its guards that a changed script has broken, with its step.
    pub fn broken_in(&self, reply: &[u8]) -> Option<(usize, Pair)> {
        let mut differing = traced(reply).filter_map(|(_, occasion, pair)| Some((occasion, pair?)));
        differing
            .find(|(occasion, _)| self.guards.binary_search(occasion).is_ok())
            .map(|((step, _), pair)| (step, pair))
    }

    /// A comparison, with its step.
    pub fn pick(&self, rng: &mut Rng) -> Option<(usize, Pair)> {
        let pairs =
            if self.others.is_empty() || (rng.bool() && !self.open.is_empty()) { &self.open } else { &self.others };
        pick(rng, pairs).map(|((step, _), pair)| (*step, pair.clone()))
    }

    pub fn teach(&self, dictionary: &mut Dictionary, rng: &mut Rng) {
        fn learn<T: PartialEq + Clone>(words: &mut Vec<T>, both: [&T; 2], rng: &mut Rng) {
            for word in both {
                match words.len() {
                    _ if words.contains(word) => {}
                    ..MOST_WORDS => words.push(word.clone()),
                    // The first are mostly the code's own constants.
                    _ => words[rng.usize(MOST_WORDS / 2..MOST_WORDS)] = word.clone(),
                }
            }
        }
        for (_, pair) in self.open.iter().chain(&self.others) {
            match pair {
                Pair::Integers(a, b) => learn(&mut dictionary.integers, [a, b], rng),
                Pair::Reals(a, b) => learn(&mut dictionary.reals, [a, b], rng),
                Pair::Bytes(a, b) => learn(&mut dictionary.texts, [a, b], rng),
            }
        }
    }
}

/// Puts `to` in the place of one occurrence of `from`.
fn replace(value: &mut Value, from: &[u8], to: &[u8], stride: usize, rng: &mut Rng) -> bool {
    let places: Vec<_> = (0..=value.len()).step_by(stride).filter(|&at| value[at..].starts_with(from)).collect();
    // A parser has mostly stopped near the end of a value that has been trimmed.
    let near_end = places.len() - spread(rng, places.len()).min(places.len());
    let place = if rng.u8(..3) > 0 { places.get(near_end) } else { pick(rng, &places) };
    place.map(|&at| drop(value.splice(at..at + from.len(), to.iter().copied()))).is_some()
}

impl Pair {
    pub fn swapped(self) -> Self {
        match self {
            Self::Integers(a, b) => Self::Integers(b, a),
            Self::Reals(a, b) => Self::Reals(b, a),
            Self::Bytes(a, b) => Self::Bytes(b, a),
        }
    }

    /// What the first side lacks of the second.
    pub fn gap(&self) -> Option<f64> {
        match *self {
            Self::Integers(a, b) => Some((b - a) as f64),
            Self::Reals(a, b) => Some(b - a),
            Self::Bytes(..) => None,
        }
    }

    /// Where the first side stands in a value, puts the second there, plus `past`. Says whether it did.
    pub fn put_into(&self, domain: Domain<'_>, value: &mut Value, past: i128, rng: &mut Rng) -> bool {
        let size = domain.size();
        let is_done = match *self {
            Self::Bytes(ref a, ref b) => domain.ty.has_length() && size == 1 && replace(value, a, b, 1, rng),
            Self::Reals(a, b) => {
                let wanted = domain.real(b + past as f64 * pick(rng, &[1.0, 0.01]).unwrap_or(&1.0));
                domain.real_of(&domain.real(a)) == a && replace(value, &domain.real(a), &wanted, size, rng)
            }
            Self::Integers(a, b) if domain.ty.has_length() => {
                let (b, count) = (b + past, (value.len() / size) as i128);
                if a == count && (0..=LONGEST as i128).contains(&b) && rng.bool() {
                    *value =
                        value.iter().copied().cycle().chain(std::iter::repeat(b'a')).take(b as usize * size).collect();
                    true
                } else {
                    integer_in_list(domain, value, (a, b), rng)
                }
            }
            Self::Integers(a, b) => {
                let is_there = domain.whole_of(value) == a || (!domain.scalar().is_real() && signed(value) == a);
                is_there.then(|| *value = domain.whole(b + past)).is_some()
            }
        };
        (is_done && domain.ty.has_length()).then(|| domain.confine(value));
        is_done
    }
}

/// Among bytes, an integer may stand in either order and any width, or as digits.
fn integer_in_list(domain: Domain<'_>, value: &mut Value, (a, b): (i128, i128), rng: &mut Rng) -> bool {
    let size = domain.size();
    let fits = |width: usize| [a, b].iter().all(|number| (-1 << (8 * width - 1)..1 << (8 * width)).contains(number));
    let mut forms: Vec<[Vec<u8>; 2]> = Vec::new();
    for width in [size, 2, 4, 8].into_iter().filter(|&width| fits(width) && (size == 1 || width == size)) {
        forms.push([a, b].map(|number| number.to_le_bytes()[..width].to_vec()));
        forms
            .extend((size == 1 && width > 1).then(|| [a, b].map(|number| number.to_be_bytes()[16 - width..].to_vec())));
    }
    if size == 1 {
        forms.push([a, b].map(|number| number.to_string().into_bytes()));
        forms.extend([
            [a, b].map(|own| format!("{:02X}", own as u32).into_bytes()),
            [a, b].map(|own| format!("{:02x}", own as u32).into_bytes()),
        ]);
    }
    rng.u8(..4).eq(&0).then(|| rng.shuffle(&mut forms));
    // The code has read the terminator.
    if a == 0 && *domain.ty == Type::Text && (1..256).contains(&b) {
        value.extend(std::iter::repeat_n(b as u8, if rng.u8(..4) == 0 { spread(rng, 16) } else { 1 }));
        return true;
    }
    forms.iter().any(|[from, to]| replace(value, from, to, size, rng))
}
