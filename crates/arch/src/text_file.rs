//! A file that the user may have written in, to which whole lines are added while every other byte stays.

use crate::Checked;
use source::{Diagnostic, Span};
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct TextFile {
    pub path: PathBuf,
    /// Empty for a file that does not exist.
    pub text: String,
    /// `None` for a file that does not exist.
    pub(crate) bytes: Option<Vec<u8>>,
}

/// Ways to turn text into bytes, each with the size of its unit. The right one is that which reads back as it should.
type Spelling = (usize, fn(&str) -> Vec<u8>);
const SPELLINGS: [Spelling; 4] = [
    (1, |text| text.into()),
    (2, |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
    (2, |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    (1, |text| text.chars().map(|own| u8::try_from(own).unwrap_or(b'?')).collect()),
];

impl TextFile {
    pub fn read(path: &Path) -> Checked<Self> {
        let bytes = match std::fs::read(path) {
            Ok(bytes) => Some(bytes),
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => None,
            Err(cause) => {
                let error = Diagnostic::error(Span::NONE, format!("cannot read {}: {cause}", path.display()));
                return Err(error.hint("check its permissions"));
            }
        };
        Ok(Self { path: path.to_owned(), text: source::decode(bytes.as_deref().unwrap_or_default()), bytes })
    }

    pub fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    /// Its bytes, with these lines in place of some bytes of its text. They get the file's own line ends.
    pub(crate) fn spliced(&self, range: Range<usize>, lines: &str) -> Checked<Self> {
        let (text, bytes) = (&self.text, self.bytes.as_deref().unwrap_or_default());
        let line_end = match text.find(['\r', '\n']).map(|at| &text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        };
        let is_within_line = range.start > 0 && !text[..range.start].ends_with(['\r', '\n']);
        let lines = format!("{}{lines}", if is_within_line { "\n" } else { "" }).replace('\n', line_end);
        let wanted = [&text[..range.start], &lines, &text[range.end..]].concat();
        let attempt = |(unit, spell): &Spelling| {
            // The last line end before a place is found by counting, and the rest of the way by its spelling.
            let position = |at: usize| {
                if at == text.len() {
                    return Some(bytes.len());
                }
                let (ends, rest) = ([spell("\r"), spell("\n")], text[..at].rsplit(['\r', '\n']).next()?);
                let mut found = bytes.chunks(*unit).enumerate().filter(|(_, own)| ends.iter().any(|end| end == own));
                let line = match text[..at].matches(['\r', '\n']).count() {
                    0 => return bytes.len().checked_sub(spell(&text[at..]).len()),
                    count => (found.nth(count - 1)?.0 + 1) * unit,
                };
                Some(line + spell(rest).len())
            };
            let new =
                [bytes.get(..position(range.start)?)?, &spell(&lines), bytes.get(position(range.end)?..)?].concat();
            (source::decode(&new) == wanted).then_some(new)
        };
        let bytes = SPELLINGS.iter().find_map(attempt).ok_or_else(|| {
            Diagnostic::error(Span::NONE, format!("nothing can be added to {} in its encoding", self.path.display()))
                .hint("save it as UTF-8")
        })?;
        Ok(Self { path: self.path.clone(), text: wanted, bytes: Some(bytes) })
    }
}
