//! What a line of a state diagram says.

use super::lines::strip_word;
use crate::code::Snippet;
use crate::read::label::{first_word, is_word};
use crate::{Checked, Kind};
use source::Diagnostic;
use std::iter::Peekable;
use std::slice::Iter;

/// Each `&str` is a slice of the line.
pub enum Statement<'t> {
    Arrow {
        source: &'t str,
        target: &'t str,
        label: &'t str,
    },
    State(Declaration<'t>),
    Description {
        state: &'t str,
        text: &'t str,
    },
    Close,
    NextRegion,
    /// `set separator none`: a dot is part of a name.
    PlainDots,
    /// The name of a note, which an arrow may tie to a state.
    Note(&'t str),
    /// Styling, or a hidden arrow.
    Layout,
    /// It shows that this is a class diagram, or one of another kind.
    Foreign,
    Unknown,
}

pub struct Declaration<'t> {
    pub name: &'t str,
    pub shown: Option<&'t str>,
    pub kind: Option<Kind>,
    pub description: Option<&'t str>,
    pub opens: bool,
}

const STYLING: [&str; 19] = [
    "skinparam",
    "skinparamlocked",
    "skin",
    "hide",
    "show",
    "remove",
    "restore",
    "scale",
    "title",
    "caption",
    "header",
    "footer",
    "legend",
    "note",
    "mainframe",
    "sprite",
    "url",
    "page",
    "json",
];
const FOREIGN: [&str; 22] = [
    "class",
    "interface",
    "abstract",
    "enum",
    "entity",
    "object",
    "participant",
    "actor",
    "usecase",
    "component",
    "node",
    "database",
    "package",
    "namespace",
    "rectangle",
    "activate",
    "boundary",
    "control",
    "robust",
    "concise",
    "start",
    "partition",
];

/// Styling of several lines is one statement.
pub fn statements(lines: &[Snippet]) -> Vec<(&Snippet, Checked<Statement<'_>>)> {
    let (mut statements, mut lines) = (Vec::new(), lines.iter().peekable());
    while let Some(line) = lines.next() {
        let statement = match statement(line.text()) {
            Statement::Unknown => match skip_styling(line, &mut lines) {
                Ok(true) => Ok(note_name(line.text()).map_or(Statement::Layout, Statement::Note)),
                other => other.map(|_| Statement::Unknown),
            },
            statement => Ok(statement),
        };
        statements.push((line, statement));
    }
    statements
}

fn statement(text: &str) -> Statement<'_> {
    let (word, rest) = first_word(text);
    let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
    let is_bar = |sign: char| text.len() > 1 && text.chars().all(|each| each == sign);
    if let Some(statement) = arrow(text).or_else(|| description(text)) {
        statement
    } else if is("state") {
        declaration(rest).map_or(Statement::Unknown, Statement::State)
    } else if text == "}" || is_end(text, "state") {
        Statement::Close
    } else if is_bar('-') || is_bar('|') {
        Statement::NextRegion
    } else if is("set") && rest.to_ascii_lowercase().ends_with("separator none") {
        Statement::PlainDots
    } else if FOREIGN.into_iter().any(is) {
        Statement::Foreign
    } else {
        Statement::Unknown
    }
}

/// `end note` or `endnote`.
fn is_end(text: &str, of: &str) -> bool {
    strip_word(text, "end").is_some_and(|rest| rest.trim_start().eq_ignore_ascii_case(of))
}

/// Whether the line is styling, in which case the lines that belong to it are taken too.
fn skip_styling(line: &Snippet, lines: &mut Peekable<Iter<'_, Snippet>>) -> Checked<bool> {
    let brace = lines.next_if(|next| next.text() == "{" && strip_word(line.text(), "skinparam").is_some());
    let lower = line.text().to_ascii_lowercase() + brace.map_or("", Snippet::text);
    let placed = ["left ", "right ", "center ", "floating "].into_iter().find_map(|side| lower.strip_prefix(side));
    let (word, rest) = first_word(placed.unwrap_or(&lower).trim_start());
    let mut lines = lines.map(Snippet::text);
    let (is_closed, end) = if let Some(directive) = lower.strip_prefix('!') {
        return match first_word(directive.trim_start()).0 {
            "theme" | "pragma" | "option" => Ok(true),
            directive => {
                let error =
                    Diagnostic::error(line.span(), format!("the preprocessor's `!{directive}` is not supported"));
                Err(error.hint("remove it, or read the text that `plantuml -preproc` writes"))
            }
        };
    } else if lower.starts_with("<style") {
        (lower.ends_with("</style>") || lines.any(|line| line.ends_with("</style>")), "</style>".to_owned())
    } else if !STYLING.contains(&word) {
        return Ok(lower.ends_with(" direction") || ["allowmixing", "allow_mixing"].contains(&word));
    } else if rest.ends_with('{') && !["title", "caption", "header", "footer"].contains(&word) && !has_text(word, rest)
    {
        let mut depth = 1;
        let closes = |line: &str| {
            depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
            depth <= 0
        };
        (lines.any(closes), "}".to_owned())
    } else if has_body(word, rest) {
        (lines.any(|line| is_end(line, word)), format!("end {word}"))
    } else {
        return Ok(true);
    };
    let error = || Diagnostic::error(line.span(), "this is never closed").hint(format!("end it with `{end}`"));
    is_closed.then_some(true).ok_or_else(error)
}

/// Of `note as N` or `note "text" as N`.
fn note_name(text: &str) -> Option<&str> {
    let rest = strip_word(text, "note ")?.trim_start();
    let rest = enclosed(rest, "\"", "\"").map_or(rest, |(_, rest)| rest);
    name(strip_word(rest, "as ")?.trim_start()).map(|(name, _)| name)
}

/// Whether it is a note with its text on the same line.
fn has_text(word: &str, rest: &str) -> bool {
    // A colour, too, may hold a colon: `#line:red`.
    let mut words = rest.split_whitespace();
    word == "note"
        && (rest.starts_with('"')
            || words.any(|word| word.contains(':') && (!word.starts_with('#') || word.ends_with(':'))))
}

fn has_body(word: &str, rest: &str) -> bool {
    match word {
        "note" => !has_text(word, rest),
        "legend" => rest.split_whitespace().all(|side| ["top", "bottom", "left", "right", "center"].contains(&side)),
        "title" | "caption" | "header" | "footer" => rest.is_empty(),
        _ => false,
    }
}

/// What stands between `open` and `close` at the start of `text`, and the rest.
fn enclosed<'t>(text: &'t str, open: &str, close: &str) -> Option<(&'t str, &'t str)> {
    text.strip_prefix(open)?.split_once(close).map(|(inner, rest)| (inner, rest.trim_start()))
}

/// A name, which may be quoted, and the rest.
fn name(text: &str) -> Option<(&str, &str)> {
    let plain = text.split_at(text.find(|sign| !is_word(sign) && sign != '.').unwrap_or(text.len()));
    let (name, rest) = enclosed(text, "\"", "\"").or_else(|| enclosed(text, "“", "”")).unwrap_or(plain);
    (!name.trim_matches(['.', ' ']).is_empty()).then(|| (name, rest.trim_start()))
}

/// An end of an arrow: `A`, `[*]`, `[H]`, `A[H*]` or `==bar==`.
fn end(text: &str) -> Option<(&str, &str)> {
    let rest = if text.starts_with("==") {
        name(text.trim_start_matches('='))?.1.strip_prefix("==")?.trim_start_matches('=')
    } else if let Some(rest) = text.strip_prefix("[*]") {
        rest
    } else if text.starts_with(['"', '“']) {
        return name(text);
    } else {
        let rest = name(text).map_or(text, |(name, _)| &text[name.len()..]);
        strip_word(rest, "[H]").or_else(|| strip_word(rest, "[H*]")).unwrap_or(rest)
    };
    (rest.len() < text.len()).then(|| (&text[..text.len() - rest.len()], rest.trim_start()))
}

fn without_style(text: &str) -> &str {
    let styled = text.strip_prefix('[').and_then(|style| style.split_once(']'));
    styled.filter(|(style, _)| !["*", "H", "H*"].contains(style)).map_or(text, |(_, rest)| rest)
}

/// What follows `--`, `-left-` or `-[#red]-`.
fn after_shaft(text: &str) -> Option<&str> {
    let rest = without_style(text.strip_prefix('-')?.trim_start_matches('-'));
    let directions = ["left", "right", "up", "down", "le", "ri", "do", "l", "r", "u", "d"];
    let mut directed = directions.into_iter().filter_map(|direction| strip_word(rest, direction));
    let rest = directed.find(|rest| rest.starts_with(['-', '[', '>'])).unwrap_or(rest);
    Some(without_style(rest).trim_start_matches('-'))
}

fn arrow(text: &str) -> Option<Statement<'_>> {
    let (left, rest) = end(text)?;
    let rest = rest.strip_prefix(['x', 'o']).unwrap_or(rest);
    let (is_reversed, rest) = match rest.strip_prefix('<') {
        Some(rest) => (true, after_shaft(rest)?),
        None => (false, after_shaft(rest)?.strip_prefix('>')?),
    };
    let decorated = rest.strip_prefix(if is_reversed { "x " } else { "o " });
    let (right, rest) = decorated.and_then(|rest| end(rest.trim_start())).or_else(|| end(rest.trim_start()))?;
    let rest = decorations(rest).1;
    let label = if rest.is_empty() { rest } else { rest.strip_prefix(':')? };
    let (source, target) = if is_reversed { (right, left) } else { (left, right) };
    let shaft = &text[..right.as_ptr().addr() - text.as_ptr().addr()];
    if shaft.split('[').skip(1).any(|style| style.split([',', ']']).any(|word| word == "hidden")) {
        return Some(Statement::Layout);
    }
    Some(Statement::Arrow { source, target, label })
}

fn description(text: &str) -> Option<Statement<'_>> {
    let (state, rest) = name(text)?;
    Some(Statement::Description { state, text: rest.strip_prefix(':')? })
}

/// Passes stereotypes, tags, links and colours.
fn decorations(mut text: &str) -> (Option<Kind>, &str) {
    let mut kind = None;
    loop {
        if let Some((stereotype, rest)) = enclosed(text, "<<", ">>") {
            (kind, text) = (kind.or(pseudostate(stereotype)), rest);
        } else if let Some((_, rest)) = enclosed(text, "[[", "]]") {
            text = rest;
        } else if text.starts_with(['#', '$']) {
            let is_in_colour = |at: usize| {
                ["line", "text", "back", "header", "dashed", "dotted", "bold"]
                    .iter()
                    .any(|key| text[..at].ends_with(key))
            };
            let ends = |&(at, sign): &(usize, char)| {
                sign.is_whitespace() || matches!(sign, '{' | '<') || (sign == ':' && !is_in_colour(at))
            };
            text = text[text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)..].trim_start();
        } else {
            return (kind, text);
        }
    }
}

fn pseudostate(stereotype: &str) -> Option<Kind> {
    Some(match stereotype.trim().to_ascii_lowercase().as_str() {
        "choice" => Kind::Choice,
        "junction" => Kind::Junction,
        "fork" => Kind::Fork,
        "join" => Kind::Join,
        "start" => Kind::Initial,
        "end" => Kind::Final,
        "history" => Kind::History { deep: false },
        "history*" => Kind::History { deep: true },
        "entrypoint" | "inputpin" | "expansioninput" => Kind::EntryPoint,
        "exitpoint" | "outputpin" | "expansionoutput" => Kind::ExitPoint,
        _ => return None,
    })
}

/// What follows `state`.
fn declaration(text: &str) -> Option<Declaration<'_>> {
    let (first, rest) = name(text)?;
    let (name, shown, rest) = match first_word(rest) {
        (word, alias) if word.eq_ignore_ascii_case("as") => match name(alias)? {
            (shown, rest) if alias.starts_with(['"', '“']) => (first, Some(shown), rest),
            (name, rest) => (name, Some(first), rest),
        },
        _ => (first, None, rest),
    };
    let (kind, rest) = decorations(rest);
    let (opens, description) = (rest == "{" || rest.eq_ignore_ascii_case("begin"), rest.strip_prefix(':'));
    let is_empty = rest.is_empty()
        || enclosed(rest, "{", "}").is_some_and(|(inner, rest)| inner.trim().is_empty() && rest.is_empty());
    (opens || is_empty || description.is_some()).then_some(Declaration { name, shown, kind, description, opens })
}
