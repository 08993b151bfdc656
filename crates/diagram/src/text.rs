//! Measures and wraps text without a font at hand.

use unicode_width::UnicodeWidthChar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Title,
    Name,
    Code,
    /// `entry /`.
    Keyword,
    Remark,
}

/// Helvetica's advances from the space to `~`, in hundredths of the font's size. Arial and Liberation Sans share them.
const ADVANCES: [u8; 95] = [
    28, 28, 36, 56, 56, 89, 67, 20, 34, 34, 39, 59, 28, 34, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56, 28, 28, 59,
    59, 59, 56, 102, 67, 67, 73, 73, 67, 62, 78, 73, 28, 50, 67, 56, 84, 73, 78, 67, 78, 73, 67, 62, 73, 67, 95, 67,
    67, 62, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28, 56, 56, 23, 23, 50, 23, 84, 56, 56, 56, 56, 34, 50, 28, 56,
    50, 73, 50, 50, 50, 34, 26, 34, 59,
];

/// Where a line may end, best first.
const BREAKS: [&str; 6] = ["{ ", "; ", "|| ", "&& ", ", ", " "];
/// A text is cut after this many characters.
const LONGEST: usize = 2000;

impl Style {
    pub fn size(self) -> i32 {
        match self {
            Self::Title => 17,
            Self::Name => 13,
            Self::Code | Self::Keyword | Self::Remark => 11,
        }
    }

    pub fn line_height(self) -> i32 {
        self.size() + 3
    }

    /// With room to spare for a wider font.
    pub fn width(self, text: &str) -> i32 {
        let advance = |sign: char| match ADVANCES.get((sign as usize).wrapping_sub(32)) {
            Some(&advance) => i64::from(advance),
            None => [0, 80, 110][sign.width().unwrap_or(1).min(2)],
        };
        let percent = if matches!(self, Self::Title | Self::Name) { 117 } else { 107 };
        (text.chars().map(advance).sum::<i64>() * i64::from(self.size()) * percent / 10_000) as i32 + 1
    }

    /// Lines of at most `width`. A word is split only if it is twice as wide.
    pub fn wrap(self, text: &str, width: i32) -> Vec<String> {
        let mut text = visible(text);
        if let Some((end, _)) = text.char_indices().nth(LONGEST) {
            text.replace_range(end.., "…");
        }
        let mut lines = Vec::new();
        self.fill(&text, width, &BREAKS, &mut lines);
        lines
    }

    fn fill(self, text: &str, width: i32, breaks: &[&str], lines: &mut Vec<String>) {
        let (pieces, width): (Vec<_>, _) = match breaks.first() {
            Some(at) => (text.split_inclusive(at).collect(), width),
            None => (text.split_inclusive(|_| true).collect(), if text.is_ascii() { 2 * width } else { width }),
        };
        let mut line = String::new();
        let end = |line: &mut String, lines: &mut Vec<String>| {
            lines.extend(Some(std::mem::take(line).trim().to_owned()).filter(|line| !line.is_empty()));
        };
        for piece in pieces {
            // An operator or a slash does not get a line to itself.
            let is_slight = !breaks.is_empty() && !line.is_empty() && line.trim().len().min(piece.trim().len()) <= 2;
            let limit = if is_slight { width + width / 2 } else { width };
            if self.width(&line) + self.width(piece.trim_end()) > limit {
                end(&mut line, lines);
            }
            if line.is_empty() && !breaks.is_empty() && self.width(piece.trim_end()) > width {
                self.fill(piece, width, &breaks[1..], lines);
                if breaks.len() == 1 {
                    line = lines.pop().unwrap_or_default() + " ";
                }
            } else {
                line += piece;
            }
        }
        end(&mut line, lines);
    }
}

/// On one line, with an escape for each character that would not show, or would reorder its neighbours.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for sign in text.trim().chars() {
        match sign {
            '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => shown.push(' '),
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}' => {
                shown.extend(sign.escape_unicode());
            }
            _ if sign.is_control() => shown.extend(sign.escape_unicode()),
            _ => shown.push(sign),
        }
    }
    shown
}
