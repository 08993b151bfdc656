//! Values as cells that mean the same to a table, and that a spreadsheet leaves alone.

use generate::Observed;
use ir::literal::{decode, quote, show, time};
use ir::{Elementary, RecordKind, Role, Type, TypeId, Types};
use source::counted;
use subject::Value;

/// The words that mean something of their own in a cell.
const KEYWORDS: [&str; 10] = ["end", "then", "release", "rises", "falls", "ramp", "true", "false", "nan", "inf"];
/// What a spreadsheet keeps of a number.
const MOST_DIGITS: usize = 15;

pub struct Speller<'a> {
    pub types: &'a Types,
    /// Tells a name that a table would take for a variable.
    pub is_variable: &'a dyn Fn(&str) -> bool,
}

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

impl Speller<'_> {
    pub fn bytes(&self, ty: TypeId, value: &Value) -> Vec<u8> {
        let mut bytes = vec![0; self.types.size(ty) as usize];
        match value {
            &Value::Bits(bits) => self.types.scalar(ty).expect("bits are a scalar's").store(&mut bytes, bits),
            Value::Text(text) => bytes[..text.len()].copy_from_slice(text),
        }
        bytes
    }

    /// A scalar or string in Structured Text.
    pub fn literal(&self, ty: TypeId, bytes: &[u8]) -> String {
        let text = show(self.types, ty, bytes);
        let Some(base) = self.types.base(ty) else { return text };
        let bits = base.scalar().load(bytes);
        let is_number = text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) && !text.contains('#');
        match &self.types[ty] {
            Type::Enum(ir::Enum { name, .. }) if is_number || is_keyword(&text) || (self.is_variable)(&text) => {
                let is_named = !is_number && name.starts_with(char::is_alphabetic) && !(self.is_variable)(name);
                let number = base.scalar().whole(bits);
                if is_named { format!("{name}.{text}") } else { format!("{}#{number}", base.name()) }
            }
            // A time of day past midnight, or a date with a time in it, has no literal.
            _ if base.tick().is_some()
                && text.split_once('#').and_then(|(_, body)| time::parse(base, body).ok()) != Some(bits) =>
            {
                format!("{}_TO_{}({bits})", if base.scalar().size() == 4 { "DWORD" } else { "LWORD" }, base.name())
            }
            _ if is_number && text.matches(|c: char| c.is_ascii_digit()).count() > MOST_DIGITS => {
                format!("{}#{text}", base.name())
            }
            _ => text,
        }
    }

    /// A spreadsheet drops a leading apostrophe.
    pub fn part(&self, ty: TypeId, bytes: &[u8]) -> String {
        match self.types[ty] {
            Type::Text { wide: false, .. } if bytes[0] == 0 => "''".to_owned(),
            Type::Text { wide, .. } => quote(&decode(bytes, wide), true),
            Type::Elementary(Elementary::Char) => format!("CHAR#{}", self.literal(ty, bytes)),
            _ => self.literal(ty, bytes),
        }
    }

    /// A scalar or string alone in its cell.
    pub fn cell(&self, ty: TypeId, bytes: &[u8]) -> String {
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') && !is_keyword(word)
        };
        let text = match self.types[ty] {
            Type::Text { wide, .. } => Some(decode(bytes, wide)).filter(|text| text.split(' ').all(is_word)),
            _ => None,
        };
        text.unwrap_or_else(|| self.part(ty, bytes))
    }

    /// The check of the part of an output at this offset.
    pub fn check(&self, ty: TypeId, offset: u32, bit: Option<u8>, observed: &Observed) -> String {
        let own = |bytes: &[u8]| {
            let bytes = &bytes[offset as usize..][..self.types.size(ty) as usize];
            bit.map_or_else(|| bytes.to_vec(), |bit| vec![bytes[0] >> bit & 1])
        };
        match observed {
            Observed::Throughout(bytes) => self.cell(ty, &own(bytes)),
            Observed::AtTheEnd(bytes) => format!("end {}", self.part(ty, &own(bytes))),
            Observed::Then(first, last) => {
                let (first, last) = (self.part(ty, &own(first)), self.part(ty, &own(last)));
                // With a sign first, it would be a formula.
                if first.starts_with('-') { format!("({first}) then {last}") } else { format!("{first} then {last}") }
            }
            Observed::Nothing => String::new(),
        }
    }

    /// An argument, from the values of its parts in the order of `ir::leaves`. What they leave out has its default.
    pub fn argument<'v>(&self, ty: TypeId, parts: &mut impl Iterator<Item = &'v Value>) -> Option<String> {
        let list = |items: Vec<String>| Some(items.join(", ")).filter(|list| !list.is_empty());
        match &self.types[ty] {
            Type::Pointer(_) | Type::Reference(_) | Type::Interface(_) => None,
            Type::Array(array) => {
                let elements = (0..array.length).map_while(|_| self.argument(array.element, parts));
                let bare = |row: String| if array.continues { row[1..row.len() - 1].to_owned() } else { row };
                list(elements.map(bare).collect()).map(|list| format!("[{list}]"))
            }
            Type::Record(record) => {
                let fields =
                    record.fields.iter().filter(|field| field.role != Role::Hidden && record.kind != RecordKind::Block);
                let fields =
                    fields.filter_map(|field| Some(format!("{} := {}", field.name, self.argument(field.ty, parts)?)));
                list(fields.collect()).map(|list| format!("({list})"))
            }
            _ => Some(self.literal(ty, &self.bytes(ty, parts.next()?))),
        }
    }
}

/// So many cycles as a `Duration` cell: a round time where there is one near.
pub fn duration(cycles: u64, cycle_time: u64) -> String {
    const LONGEST_COUNTED: u64 = 20;
    if cycles <= LONGEST_COUNTED {
        return if cycles == 1 { String::new() } else { counted(cycles, "cycle") };
    }
    let written = |extra: u64| {
        let time = table::time_literal((cycles - extra).checked_mul(cycle_time)?);
        Some((
            time.len() + 2 * usize::from(extra > 0),
            if extra == 0 { time } else { format!("{time} + {}", counted(extra, "cycle")) },
        ))
    };
    (0..4)
        .filter_map(written)
        .min_by_key(|(length, _)| *length)
        .map_or_else(|| counted(cycles, "cycle"), |(_, text)| text)
}

#[cfg(test)]
mod tests {
    use super::duration;

    #[test]
    fn durations_are_round_where_they_can_be() {
        let cells = [1, 5, 150, 30_000, 30_001, 30_002, 1_237].map(|cycles| duration(cycles, 10_000_000));
        assert_eq!(cells, ["", "5 cycles", "T#1s500ms", "T#5m", "T#5m + 1 cycle", "T#5m + 2 cycles", "T#12s370ms"]);
    }
}
