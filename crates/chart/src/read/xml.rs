//! XML, with the exact place of each tag, attribute and text.

use super::span;
use crate::Checked;
use crate::code::Snippet;
use roxmltree::{Attribute, Document, Node, ParsingOptions};
use source::{Diagnostic, FileId, Span};
use std::ops::Range;

/// The name of the first element, with its prefix. The text may be cut short.
pub fn root_name(mut text: &str) -> Option<&str> {
    loop {
        text = text.split_once('<')?.1;
        if let Some(comment) = text.strip_prefix("!--") {
            text = comment.split_once("-->")?.1;
        } else if !text.starts_with(['?', '!']) {
            return text.split_once([' ', '\t', '\r', '\n', '/', '>']).map(|(name, _)| name);
        }
    }
}

pub fn parse(text: &str, file: FileId) -> Checked<Document<'_>> {
    // An entity can blow a small file up, and what it stands for has no place of its own.
    let entity = text.find("<!ENTITY");
    let options = ParsingOptions { allow_dtd: entity.is_none(), ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::*;
        if let (DtdDetected, Some(at)) = (&error, entity) {
            let error = Diagnostic::error(span(file, at..at + "<!ENTITY".len()), "XML entities cannot be declared");
            return error.hint("write the text where it is used");
        }
        let position = error.pos();
        let line: usize = text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
        let column: usize = text[line..].chars().take(position.col as usize - 1).map(char::len_utf8).sum();
        let (at, hint) = match error {
            UnexpectedEndOfStream | UnclosedRootNode => (text.trim_end().len(), "the file is cut short; save it again"),
            _ => (line + column, "mend it here; in text and attributes, `<` is written `&lt;` and `&` is `&amp;`"),
        };
        let cause = error.to_string().replace(&format!(" at {position}"), "");
        Diagnostic::error(span(file, at..at), format!("the XML is not well-formed: {cause}")).hint(hint)
    })
}

pub fn elements<'x>(node: Node<'x, 'x>) -> impl Iterator<Item = Node<'x, 'x>> {
    node.children().filter(Node::is_element)
}

/// The attribute of this name that has no prefix.
pub fn attribute<'x>(node: Node<'x, 'x>, name: &str) -> Option<Attribute<'x, 'x>> {
    node.attributes().find(|attribute| attribute.name() == name && attribute.namespace().is_none())
}

/// An attribute's value without the space round it, unless that is empty.
pub fn value<'x>(node: Node<'x, 'x>, name: &str) -> Option<&'x str> {
    attribute(node, name).map(|attribute| attribute.value().trim()).filter(|value| !value.is_empty())
}

#[derive(Clone, Copy)]
pub struct Xml<'x> {
    pub text: &'x str,
    pub file: FileId,
}

impl Xml<'_> {
    /// The start tag.
    pub fn tag(self, node: Node<'_, '_>) -> Span {
        let start = node.range().start;
        let last = node.attributes().map(|attribute| attribute.range().end).max().unwrap_or(start);
        span(self.file, start..self.text[last..].find('>').map_or(last, |length| last + length + 1))
    }

    /// Like [`value`], with its place.
    pub fn snippet(self, node: Node<'_, '_>, name: &str) -> Option<Snippet> {
        self.unescaped(attribute(node, name)?.range_value())
    }

    /// The text of an element that holds no other, unless that is empty.
    pub fn content(self, node: Node<'_, '_>) -> Option<Snippet> {
        let end = self.text[..node.range().end].rfind("</").filter(|_| node.has_children())?;
        self.unescaped(self.tag(node).end as usize..end).filter(|_| node.first_element_child().is_none())
    }

    fn unescaped(self, bytes: Range<usize>) -> Option<Snippet> {
        let (raw, span, mut in_cdata) = (self.text.get(bytes.clone())?, span(self.file, bytes), false);
        let escape = |rest: &str| {
            let mark = if in_cdata { "]]>" } else { "<![CDATA[" };
            if rest.starts_with(mark) {
                in_cdata = !in_cdata;
                Some((mark.len(), String::new()))
            } else if in_cdata {
                None
            } else if rest.starts_with("<!--") {
                Some((rest.find("-->")? + "-->".len(), String::new()))
            } else {
                let (name, _) = rest.strip_prefix('&')?.split_once(';')?;
                Some((name.len() + "&;".len(), entity(name)?.into()))
            }
        };
        let whole =
            if raw.contains(['&', '<']) { Snippet::unescaped(raw, span, escape) } else { Snippet::verbatim(raw, span) };
        Some(whole.slice(whole.text())).filter(|trimmed| !trimmed.text().is_empty())
    }
}

fn entity(name: &str) -> Option<char> {
    match name {
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        "apos" => Some('\''),
        "quot" => Some('"'),
        _ => match name.strip_prefix("#x") {
            Some(hex) => char::from_u32(u32::from_str_radix(hex, 16).ok()?),
            None => char::from_u32(name.strip_prefix('#')?.parse().ok()?),
        },
    }
}
