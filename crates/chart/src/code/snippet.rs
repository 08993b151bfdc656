//! A piece of a file with its escapes undone, which still knows where each of its bytes stands.

use source::Span;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Snippet {
    text: String,
    span: Span,
    /// For each byte, the start and end of what it was written as. Empty if the text is the file's own.
    offsets: Vec<[u32; 2]>,
}

impl Snippet {
    /// `text` is what stands at `span`.
    pub fn verbatim(text: &str, span: Span) -> Self {
        Self { text: text.to_owned(), span, offsets: Vec::new() }
    }

    /// `raw` is what stands at `span`. `escape` is given the rest of it at each character, and may answer with the length
    /// of an escape there and what that stands for.
    pub fn unescaped(raw: &str, span: Span, mut escape: impl FnMut(&str) -> Option<(usize, String)>) -> Self {
        let (mut text, mut offsets, mut at) = (String::new(), Vec::new(), 0);
        while let Some(next) = raw[at..].chars().next() {
            let (length, meaning) = escape(&raw[at..]).unwrap_or_else(|| (next.len_utf8(), next.into()));
            text += &meaning;
            offsets.resize(text.len(), [at, at + length].map(|offset| span.start + offset as u32));
            at += length;
        }
        Self { text, span, offsets }
    }

    /// Code that is not written, but that what stands at `span` implies.
    pub fn implied(text: &str, span: Span) -> Self {
        Self { text: text.to_owned(), span, offsets: vec![[span.start, span.end]; text.len()] }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where these bytes of the text stand in the file.
    pub fn span_of(&self, bytes: Range<usize>) -> Span {
        if self.offsets.is_empty() {
            let [start, end] = [bytes.start, bytes.end].map(|offset| self.span.start + offset as u32);
            return Span { start, end, ..self.span };
        }
        let end = bytes.end.checked_sub(1).map_or(self.offsets[0][0], |last| self.offsets[last][1]);
        Span { start: if bytes.is_empty() { end } else { self.offsets[bytes.start][0] }, end, ..self.span }
    }

    pub fn span(&self) -> Span {
        self.span
    }

    /// These bytes, without the space round them.
    #[must_use]
    pub fn part(&self, bytes: Range<usize>) -> Self {
        let text = self.text[bytes.clone()].trim();
        let start = bytes.start + self.text[bytes].trim_end().len() - text.len();
        let offsets = self.offsets.get(start..start + text.len()).unwrap_or_default().to_vec();
        Self { text: text.to_owned(), span: self.span_of(start..start + text.len()), offsets }
    }

    /// The part that `inner` is a slice of.
    #[must_use]
    pub fn slice(&self, inner: &str) -> Self {
        let start = inner.as_ptr().addr() - self.text.as_ptr().addr();
        self.part(start..start + inner.len())
    }

    pub fn one_line(&self) -> String {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
