//! Makes users' text safe to show, and fits it to a width.

use std::borrow::Cow;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The width in characters that excerpts and waveforms keep to.
pub const LINE_WIDTH: usize = 100;

/// `text` on one line, with a visible stand-in for each character that would steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| stand_in(c) == c) { text.into() } else { text.chars().map(stand_in).collect() }
}

/// The character itself, if it is harmless in a terminal and legal in XML.
pub fn stand_in(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f' => '␡',
        // The C1 controls, separators of lines, changes of direction, and two non-characters.
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => c,
    }
}

/// The start of `text`, with `…` for what does not fit.
pub fn keep_start(text: &str, width: usize) -> String {
    cut(text.chars(), width).into_iter().collect()
}

/// The end of `text`, with `…` for what does not fit.
pub fn keep_end(text: &str, width: usize) -> String {
    cut(text.chars().rev(), width).into_iter().rev().collect()
}

fn cut(chars: impl Iterator<Item = char>, width: usize) -> Vec<char> {
    // Marks without a width count as one, which bounds the length too.
    let width_of = |c: char| c.width().unwrap_or(1).max(1);
    let (mut kept, mut used) = (Vec::new(), 0);
    for c in chars.map(stand_in) {
        kept.push(c);
        used += width_of(c);
        if used > width {
            while used >= width
                && let Some(last) = kept.pop()
            {
                used -= width_of(last);
            }
            kept.push('…');
            break;
        }
    }
    kept
}

/// `text`, filled with spaces to a width on the screen.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// A printable message. One that quotes pages of the user's text loses its middle.
pub fn shorten(message: &str) -> String {
    const KEPT_AT_EACH_END: usize = 1000;
    if message.len() <= 3 * KEPT_AT_EACH_END {
        return printable(message).into_owned();
    }
    let start = &message[..message.floor_char_boundary(KEPT_AT_EACH_END)];
    let end = &message[message.floor_char_boundary(message.len() - KEPT_AT_EACH_END)..];
    format!("{}…{}", printable(start), printable(end))
}
