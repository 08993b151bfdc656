//! C and C++ text as tokens: a file as it is written, or the preprocessor's output.

use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Token {
    pub text: String,
    /// An index into [`Preprocessed::files`].
    pub file: usize,
    pub line: u32,
    /// In bytes, from the start of the text.
    pub offset: usize,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.text.bytes().next().is_some_and(|first| is_word_byte(first) && !first.is_ascii_digit())
            && !self.text.ends_with('"')
    }

    /// What stands between a string literal's quotes.
    pub fn string(&self) -> Option<&str> {
        self.text.strip_prefix('"')?.strip_suffix('"')
    }
}

/// A file that the preprocessor read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    pub path: PathBuf,
    pub is_system: bool,
    pub included_by: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Preprocessed {
    pub files: Vec<File>,
    /// Those of system headers are left out.
    pub tokens: Vec<Token>,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn find(text: &[u8], from: usize, needle: &[u8]) -> Option<usize> {
    text.get(from..)?.windows(needle.len()).position(|window| window == needle).map(|found| from + found)
}

/// The end of a line that backslashes may continue, or of a quotation that ends before it.
fn until(text: &[u8], mut at: usize, quote: Option<u8>) -> usize {
    while at < text.len() && text[at] != b'\n' {
        if Some(text[at]) == quote {
            return at + 1;
        }
        at += match text[at..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            [b'/', b'*', ..] if quote.is_none() => find(text, at + 2, b"*/").map_or(2, |end| end + 2 - at),
            _ => 1,
        };
    }
    at
}

enum Piece {
    Space,
    Directive,
    Token,
}

fn next_piece(text: &[u8], at: usize) -> (Piece, usize) {
    let run = |is_part: fn(u8) -> bool| at + text[at..].iter().take_while(|&&byte| is_part(byte)).count();
    match text[at..] {
        [0xEF, 0xBB, 0xBF, ..] => (Piece::Space, at + 3),
        [b'/', b'/', ..] => (Piece::Space, until(text, at, Some(b'\n'))),
        [b'/', b'*', ..] => (Piece::Space, find(text, at + 2, b"*/").map_or(text.len(), |end| end + 2)),
        [b'#', ..] => (Piece::Directive, until(text, at, None)),
        [b'R', b'"', ..] => {
            let open = find(text, at, b"(").unwrap_or(text.len());
            let close = [b")", &text[at + 2..open], b"\""].concat();
            (Piece::Token, find(text, open, &close).map_or(text.len(), |end| end + close.len()))
        }
        [quote @ (b'"' | b'\''), ..] => (Piece::Token, until(text, at + 1, Some(quote))),
        [b'0'..=b'9', ..] => (Piece::Token, run(|byte| is_word_byte(byte) || matches!(byte, b'.' | b'\''))),
        [first, ..] if is_word_byte(first) => (Piece::Token, run(is_word_byte)),
        [first, ..] if first.is_ascii_whitespace() => (Piece::Space, run(|byte| byte.is_ascii_whitespace())),
        [b':', b':', ..] | [b'-', b'>' | b'-', ..] | [b'+', b'+', ..] | [b'&', b'&', ..] => (Piece::Token, at + 2),
        [b'=' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'|' | b'&' | b'^' | b'<', b'=', ..] => {
            (Piece::Token, at + 2)
        }
        _ => (Piece::Token, at + 1),
    }
}

/// Calls `visit` with each token and directive, its offset, and the number of lines since the one before.
fn scan(text: &[u8], mut visit: impl FnMut(Piece, &[u8], usize, u32)) {
    let (mut at, mut lines) = (0, 0);
    while at < text.len() {
        let (piece, end) = next_piece(text, at);
        let bytes = &text[at..end];
        if !matches!(piece, Piece::Space) {
            visit(piece, bytes, at, std::mem::take(&mut lines));
        }
        lines += bytes.iter().filter(|&&byte| byte == b'\n').count() as u32;
        at = end;
    }
}

/// A file as it is written. A directive is one token, which starts with `#`.
pub fn lex(text: &[u8]) -> Vec<Token> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    scan(text, |_, bytes, offset, lines| {
        line += lines;
        tokens.push(Token { text: source::decode(bytes), file: 0, line, offset });
    });
    tokens
}

/// `# 12 "file.h" 1 3` as its line, file and flags.
fn line_marker(directive: &[u8]) -> Option<(u32, String, String)> {
    let directive = source::decode(directive);
    let (line, rest) = directive.strip_prefix("# ")?.split_once(" \"")?;
    let (quoted, flags) = rest.rsplit_once('"')?;
    let (mut name, mut rest) = (Vec::new(), quoted.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => ((a & 3) << 6 | (b & 7) << 3 | c & 7, 4),
            [b'\\', byte, ..] => (byte, 2),
            [byte, ..] => (byte, 1),
            [] => return Some((line.parse().ok()?, source::decode(&name), flags.to_owned())),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}

impl Preprocessed {
    pub fn read(text: &[u8], folder: &Path) -> Self {
        let mut result = Self::default();
        let mut indices = HashMap::new();
        let (mut file, mut line) = (None, 0);
        scan(text, |piece, bytes, offset, lines| {
            line += lines;
            if matches!(piece, Piece::Directive) {
                let Some((next, name, flags)) = line_marker(bytes) else { return };
                // Only a file's first marker counts: gcc also flags each expansion of a system header's macro.
                let index = *indices.entry(name).or_insert_with_key(|name| {
                    let is_system = flags.contains('3') || name.starts_with('<');
                    let included_by = file.filter(|_| flags.contains('1'));
                    result.files.push(File { path: crate::normal(&folder.join(name)), is_system, included_by });
                    result.files.len() - 1
                });
                (file, line) = (Some(index), next.saturating_sub(1));
            } else if let Some(file) = file.filter(|&file| !result.files[file].is_system) {
                result.tokens.push(Token { text: source::decode(bytes), file, line, offset });
            }
        });
        result
    }
}
