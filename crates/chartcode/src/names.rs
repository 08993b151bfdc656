//! Identifiers for the chart's names, which may be any text, and may differ in case alone.

use rustc_hash::{FxHashMap, FxHashSet};

/// Beyond its keywords, CODESYS keeps these for types and operators. A variable may have one, since tables name it.
const OPERATORS: &str = "ABS ACOS ACTION ADD ADR ANDN ANY ASIN AT ATAN BIT BOOL BYTE CAL CALC CHAR CONSTANT COS DATE DINT DIV \
    DT DWORD EQ EXP EXPT EXTENDS FINAL GE GET GT IMPLEMENTS INI INT INTERFACE INTERNAL LD LDN LE LIMIT LINT LN LOG LREAL LT \
    LTIME LWORD MAX METHOD MIN MOVE MUL MUX NE ORN PARAMS PERSISTENT POINTER PRIVATE PROPERTY PROTECTED PUBLIC R REAL \
    REFERENCE RET RETAIN ROL ROR S SEL SET SHL SHR SIN SINT SIZEOF SQRT ST STN STRING SUB TAN TIME TOD TRUNC UDINT UINT ULINT \
    USINT WORD WSTRING ABSTRACT MEMCPY";
/// What a block or a table has already.
const TAKEN: [&str; 6] = ["EN", "ENO", "FB_INIT", "FB_EXIT", "FB_REINIT", "TESTEE"];

/// The identifiers of one scope.
#[derive(Default)]
pub struct Names {
    taken: FxHashSet<String>,
    /// The last number that was put after a name.
    numbers: FxHashMap<String, u32>,
}

/// Letters, digits and single underscores.
pub fn spelt(name: &str) -> String {
    let mut ident = String::new();
    for character in name.chars() {
        match character {
            _ if character.is_ascii_alphanumeric() => ident.push(character),
            _ if character.is_alphanumeric() => {
                ident += &deunicode::deunicode_char(character)
                    .unwrap_or("_")
                    .replace(|c: char| !c.is_ascii_alphanumeric(), "")
            }
            _ if ident.ends_with('_') || (ident.is_empty() && character != '_') => {}
            _ => ident.push('_'),
        }
    }
    if !name.ends_with('_') {
        ident.truncate(ident.trim_end_matches('_').len());
    }
    if ident.is_empty() || ident.starts_with(|first: char| first.is_ascii_digit()) {
        format!("n{ident}")
    } else {
        ident
    }
}

impl Names {
    pub fn variable(&mut self, name: &str) -> String {
        self.claim(name, false)
    }

    pub fn other(&mut self, name: &str) -> String {
        self.claim(name, true)
    }

    fn claim(&mut self, name: &str, avoids_operators: bool) -> String {
        let mut ident = spelt(name);
        let upper = ident.to_ascii_uppercase();
        let is_conversion = || upper.split_once("_TO_").is_some_and(|(from, _)| st::syntax::elementary(from).is_some());
        let is_operator = || upper.len() <= 10 && OPERATORS.split_ascii_whitespace().any(|word| word == upper);
        if st::syntax::is_keyword(&upper)
            || TAKEN.contains(&&*upper)
            || is_conversion()
            || (avoids_operators && is_operator())
        {
            ident.push('_');
        }
        let base = ident.trim_end_matches('_').to_owned();
        while !self.taken.insert(ident.to_ascii_uppercase()) {
            let number = self.numbers.entry(base.clone()).or_insert(1);
            *number += 1;
            ident = format!("{base}_{number}");
        }
        ident
    }
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn any_names_become_distinct_identifiers() {
        let mut names = Names::default();
        let idents = ["on", "ON", "b1.1", "b1_1", "Tür offen!", "1st", "type", "min", ""].map(|name| names.other(name));
        assert_eq!(idents, ["on", "ON_2", "b1_1", "b1_1_2", "Tur_offen", "n1st", "type_", "min_", "n"]);
    }
}
