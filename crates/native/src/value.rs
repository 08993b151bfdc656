//! Values as bytes: a scalar's own, or the elements of a string or list.

use crate::Type;
use crate::child::wire;
use ir::Scalar;

pub type Value = Vec<u8>;

impl Type {
    /// The scalar that it is, or that its elements are.
    pub fn element(&self) -> Scalar {
        match self {
            Self::Scalar(base) | Self::Enum { base, .. } | Self::List(base) => base.scalar(),
            Self::Text => Scalar::U8,
        }
    }

    pub fn has_length(&self) -> bool {
        matches!(self, Self::Text | Self::List(_))
    }

    pub(crate) fn element_size(&self) -> usize {
        self.element().size() as usize
    }

    pub(crate) fn zero(&self) -> Value {
        vec![0; if self.has_length() { 0 } else { self.element_size() }]
    }

    /// Adds a value as `tickrig.h` says.
    pub(crate) fn write(&self, value: &[u8], to: &mut Vec<u8>) {
        if self.has_length() {
            to.extend(((value.len() / self.element_size()) as u32).to_le_bytes());
        }
        to.extend_from_slice(value);
    }

    /// Adds the action that gives an answer these values.
    pub(crate) fn put_answer(
        &self,
        to: &mut Vec<u8>,
        answer: usize,
        values: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) {
        wire::put_with(to, wire::ACTION_ANSWER, answer as u32, |to| {
            values.into_iter().for_each(|value| wire::with_length(to, |to| self.write(value.as_ref(), to)));
        });
    }

    /// Takes a value that the glue gave. One that it did not give is zero.
    pub(crate) fn read(&self, from: &mut &[u8]) -> Value {
        let count = if self.has_length() { from.split_off(..4).map_or(0, wire::number) } else { 1 };
        let mut value = from.split_off(..count as usize * self.element_size()).map_or_else(|| self.zero(), Vec::from);
        match self {
            Self::Text => value.truncate(value.iter().position(|&byte| byte == 0).unwrap_or(value.len())),
            _ if self.element() == Scalar::Bool => value.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0)),
            _ => {}
        }
        value
    }
}
