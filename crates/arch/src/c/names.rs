//! What names suggest. Types do not say which integer is a length, or which function sets a handle up.

use std::collections::BTreeSet;

pub const LENGTH: &str = "len length size sz count cnt n num nb number nbytes bytes nmemb capacity cap btw btr amount";
pub const POSITION: &str = "index idx offset off pos position skip addr address reg timeout id";
pub const CAPACITY: &str = "len length size sz count capacity cap n num depth slots";
pub const BUFFER: &str = "buf buff buffer data bytes array arr msg message frame packet payload block key in input \
    src source dst dest str string text mem memory storage tx rx values samples items ptr p";
pub const CONTEXT: &str = "user userdata ctx context arg args opaque priv private cookie param self handle intf";
pub const GIVES: &str = "get read pop peek receive recv rx dequeue fetch poll load next take query measure sample \
    transfer transceive xfer parse decode calc compute find lookup";
pub const TAKES: &str = "write send transmit tx put push print log set store publish on notify enqueue post";
pub const OUTPUT: &str = "out output result res ret dst dest rx";
pub const STARTS: &str = "init initialize initialise create new open setup construct make alloc";
pub const ENDS: &str = "destroy free delete del deinit dispose";
pub const LINKS: &str = "set attach add register connect bind use subscribe init begin with inject";

/// `readRawValue`, `ISensor` and `read_raw2` as lower-case words.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (at, letter) in letters.iter().enumerate() {
        let is_lower = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|own| own.is_lowercase());
        if !letter.is_alphabetic() || letter.is_uppercase() && (is_lower(at.checked_sub(1)) || is_lower(Some(at + 1))) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether one of a name's words is in a list.
pub fn says(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| list.split(' ').any(|listed| listed == word))
}

pub fn is_length(name: &str) -> bool {
    let is_joined = ["len", "size", "length", "count"].iter().any(|end| name.to_lowercase().ends_with(end));
    (says(name, LENGTH) || is_joined) && !says(name, POSITION)
}

/// A name without what marks it as a member or a pointer: `sensor` for `m_sensor`, `pSensor` and `sensor_`.
pub fn undecorated(name: &str) -> String {
    let name = name.trim_matches('_');
    let rest = ["m_", "p_", "its", "the", "m", "p", "a", "I"].iter().find_map(|prefix| {
        let rest = name.strip_prefix(prefix)?;
        let mut letters = rest.chars();
        let starts_word = letters.next()?.is_uppercase() && letters.next()?.is_lowercase();
        (starts_word || prefix.ends_with('_')).then_some(rest)
    });
    let name = rest.unwrap_or(name);
    let is_capitalised = name.chars().nth(1).is_some_and(char::is_lowercase);
    name.char_indices()
        .map(|(at, own)| if at == 0 && is_capitalised { own.to_ascii_lowercase() } else { own })
        .collect()
}

/// Any text as an identifier's tail.
pub fn identifier(text: &str) -> String {
    let parts = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("_")
}

/// Names that differ from one another, also to tables, which ignore case.
#[derive(Clone, Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    pub fn fresh(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
        candidates.find(|name| self.0.insert(name.to_lowercase())).expect("there are more numbers than names")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_fall_into_words() {
        assert_eq!(words("HAL_I2C_readRaw"), ["hal", "i", "c", "read", "raw"]);
        assert_eq!(["m_sensor", "pSensor", "sensor_", "ISensor", "Sensor"].map(undecorated), ["sensor"; 5]);
        assert_eq!(["pump", "LED", "motor"].map(undecorated), ["pump", "LED", "motor"]);
        assert_eq!(["buflen", "nBytes", "skip_count", "level"].map(is_length), [true, true, false, false]);
    }
}
