//! Keeps text from being taken for PlantUML's markup, links or preprocessor calls.

use crate::text::visible;

/// Each of these styles what stands between two pairs of it.
const PAIRS: [&str; 6] = ["**", "//", "\"\"", "--", "__", "~~"];

/// With `<U+002A>` for each sign that would start markup, and for each of `also`.
pub fn escaped(text: &str, also: &[char]) -> String {
    let text = visible(text);
    let pairs: Vec<_> = PAIRS.into_iter().filter(|pair| text.matches(pair).nth(1).is_some()).collect();
    let last_close = text.rfind('>').unwrap_or(0);
    let mut plain = String::new();
    for (at, sign) in text.char_indices() {
        let rest = &text[at + sign.len_utf8()..];
        let after_word = || rest.trim_start_matches(|sign: char| sign.is_alphanumeric() || sign == '_');
        let is_markup = match sign {
            '<' => at < last_close && !rest.starts_with([' ', '=']) && !rest.starts_with("< "),
            '%' => !rest.starts_with('(') && after_word().starts_with('('),
            '[' | '{' => rest.starts_with(sign),
            '&' => rest.starts_with('#'),
            '~' => rest.starts_with(|next: char| next.is_ascii_punctuation() && next != '('),
            '/' => rest.starts_with('\''),
            '\\' => rest.is_empty() || rest.starts_with("u{"),
            '*' | '#' | '=' | '|' | '.' | '-' => at == 0,
            _ => false,
        };
        if is_markup || also.contains(&sign) || pairs.iter().any(|pair| text[at..].starts_with(pair)) {
            plain += &format!("<U+{:04X}>", u32::from(sign));
        } else {
            plain.push(sign);
        }
    }
    plain
}

/// Text that is no code.
pub fn prose(text: &str) -> String {
    escaped(text, &['"', '“', '”', '\\'])
}

pub fn is_plain(text: &str) -> bool {
    escaped(text, &[]) == text
}
