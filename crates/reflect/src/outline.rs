//! Where classes and functions stand in a text, and what debug information leaves out about them.
//!
//! It matches brackets and knows no types: those come from the compiler.

use crate::Token;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The mark of a relay operation.
pub const RELAY_MARK: &str = "TICKRIG_RELAY";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub classes: Vec<Class>,
    pub functions: Vec<Declaration>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Class {
    /// With its namespaces.
    pub name: String,
    pub is_template: bool,
    pub is_final: bool,
    /// The indices of its first token and of its closing brace.
    pub start: usize,
    pub close: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declaration {
    /// Its namespaces and classes, with `::` after each.
    pub scope: String,
    pub name: String,
    pub parameters: Vec<ParameterNotes>,
    pub notes: Notes,
    pub is_template: bool,
    pub is_static: bool,
    pub has_body: bool,
    pub tokens: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    pub is_relay: bool,
    pub is_pure: bool,
    pub is_final: bool,
    pub is_noexcept: bool,
    pub is_deleted: bool,
    pub never_returns: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ParameterNotes {
    pub name: Option<String>,
    pub has_default: bool,
    /// It is written as an array, with this length or none.
    pub array: Option<Option<u64>>,
}

/// Words whose parentheses hold no parameters.
const OPERATORS: &str = "__attribute__ __attribute __declspec alignas _Alignas decltype typeof __typeof__ __typeof noexcept \
    throw static_assert _Static_assert sizeof asm __asm __asm__ _Atomic requires explicit _Pragma";
const QUALIFIERS: &str = "const volatile restrict __restrict __restrict__ register struct class union enum typename";
const BASIC_TYPES: &str = "void bool _Bool char short int long float double signed unsigned wchar_t auto";

fn is_among(words: &str, token: &Token) -> bool {
    words.split(' ').any(|word| word == token.text)
}

/// The index of the bracket that closes the one at `open`, or of the last token.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(open) {
        match token.text.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            return index;
        }
    }
    tokens.len().saturating_sub(1)
}

/// The indices of the tokens outside all brackets, angle brackets too. An opening bracket is outside itself.
fn outermost(tokens: &[Token]) -> Vec<usize> {
    let (mut found, mut at, mut angles) = (Vec::new(), 0, 0);
    while let Some(token) = tokens.get(at) {
        let follows_name = at > 0 && tokens[at - 1].is_word() && tokens[at - 1].text != "operator";
        match token.text.as_str() {
            "<" if follows_name => angles += 1,
            ">" if angles > 0 => angles -= 1,
            _ if angles == 0 => found.push(at),
            _ => {}
        }
        at = if matches!(token.text.as_str(), "(" | "[" | "{") { closing(tokens, at) } else { at } + 1;
    }
    found
}

/// The parts of a list between its commas.
pub fn split_list(tokens: &[Token]) -> Vec<&[Token]> {
    let commas = outermost(tokens).into_iter().filter(|&at| tokens[at].text == ",");
    let mut start = 0;
    let parts = commas.chain([tokens.len()]).map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]);
    parts.filter(|part| !part.is_empty()).collect()
}

fn parameter(tokens: &[Token]) -> ParameterNotes {
    let outer = outermost(tokens);
    let default = outer.iter().position(|&at| tokens[at].text == "=");
    let mut notes = ParameterNotes { has_default: default.is_some(), ..ParameterNotes::default() };
    let mut has_type = false;
    for &at in &outer[..default.unwrap_or(outer.len())] {
        let token = &tokens[at];
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        let inside = || tokens.get(at + 1..closing(tokens, at)).unwrap_or_default();
        match token.text.as_str() {
            "(" if before.is_some_and(|before| is_among(OPERATORS, before)) => {}
            "(" => {
                if inside().first().is_some_and(|first| is_among("* &", first)) {
                    let name = inside().iter().find(|token| token.is_word() && !is_among(QUALIFIERS, token));
                    notes.name = name.map(|token| token.text.clone());
                }
                break;
            }
            "[" if has_type => {
                let words: Vec<_> = inside().iter().filter(|token| !is_among("( ) static const", token)).collect();
                let length = |token: &Token| token.text.trim_end_matches(['u', 'U', 'l', 'L']).parse().ok();
                notes.array = Some(if let [only] = words[..] { length(only) } else { None });
                break;
            }
            _ if !token.is_word() || is_among(QUALIFIERS, token) || is_among(OPERATORS, token) => {}
            _ if !has_type || is_among(BASIC_TYPES, token) || before.is_some_and(|before| before.text == "::") => {
                has_type = true;
            }
            name => notes.name = Some(name.to_owned()),
        }
    }
    notes
}

/// Those in the parentheses at `open`.
pub fn parameters(tokens: &[Token], open: usize) -> Vec<ParameterNotes> {
    let mut parts = split_list(tokens.get(open + 1..closing(tokens, open)).unwrap_or_default());
    parts.retain(|part| !matches!(part, [only] if only.text == "void") && part[0].text != ".");
    parts.into_iter().map(parameter).collect()
}

/// A function's head: where its name starts, the name, and the parenthesis after it.
fn head(tokens: &[Token]) -> Option<(usize, String, usize)> {
    for at in outermost(tokens) {
        match tokens[at].text.as_str() {
            "=" | "typedef" | "using" | "friend" | "{" => return None,
            "operator" => {
                let open = (at + 2..tokens.len()).find(|&open| tokens[open].text == "(")?;
                return Some((at, tokens[at..open].iter().map(|token| token.text.as_str()).collect(), open));
            }
            "(" if at > 0 && !is_among(OPERATORS, &tokens[at - 1]) => {
                let name = &tokens[at - 1];
                let is_pointer = tokens.get(at + 1).is_some_and(|next| is_among("* &", next));
                return match &tokens[at + 1..] {
                    [name, close, open, ..] if close.text == ")" && open.text == "(" && name.is_word() => {
                        Some((at + 1, name.text.clone(), at + 3))
                    }
                    _ if is_pointer || !name.is_word() => None,
                    _ if at > 1 && tokens[at - 2].text == "~" => Some((at - 2, format!("~{}", name.text), at)),
                    _ => Some((at - 1, name.text.clone(), at)),
                };
            }
            _ => {}
        }
    }
    None
}

fn declaration(all: &[Token], range: Range<usize>, scope: &str) -> Option<Declaration> {
    let tokens = &all[range.clone()];
    let (mut first, name, open) = head(tokens)?;
    let mut own_scope = String::new();
    while first >= 2 && tokens[first - 1].text == "::" && tokens[first - 2].is_word() {
        first -= 2;
        own_scope = format!("{}::{own_scope}", tokens[first].text);
    }
    let close = closing(tokens, open);
    let before = |word: &str| tokens[..first].iter().any(|token| token.text == word);
    let tail = &tokens[close + 1..];
    let after = |words: &[&str]| {
        tail.windows(words.len()).any(|window| window.iter().zip(words).all(|(token, word)| token.text == *word))
    };

    Some(Declaration {
        scope: format!("{scope}{own_scope}"),
        name,
        parameters: parameters(tokens, open),
        notes: Notes {
            is_relay: before(RELAY_MARK),
            is_pure: after(&["=", "0"]),
            is_final: after(&["final"]),
            is_noexcept: after(&["noexcept"]) && !after(&["noexcept", "(", "false"]) || after(&["throw", "(", ")"]),
            is_deleted: after(&["=", "delete"]),
            never_returns: tokens.iter().any(|token| is_among("noreturn __noreturn__ _Noreturn", token)),
        },
        is_template: before("template"),
        is_static: before("static"),
        has_body: after(&["=", "default"]),
        tokens: range,
    })
}

/// The name of the class whose brace follows `tokens`; empty if it has none.
fn class_name(tokens: &[Token]) -> Option<String> {
    let outer: Vec<_> = outermost(tokens).into_iter().map(|at| &tokens[at]).collect();
    let key = outer.iter().position(|token| is_among("class struct union enum =", token))?;
    let words = outer[key + 1..].iter().take_while(|token| token.text != ":");
    let name = words.filter(|token| token.is_word() && token.text != "final" && !is_among(OPERATORS, token)).last();
    let is_class = !is_among("enum =", outer[key]) && !outer.iter().any(|token| token.text == "=");
    is_class.then(|| name.map(|token| token.text.clone()).unwrap_or_default())
}

impl Outline {
    pub fn of(tokens: &[Token]) -> Self {
        let mut outline = Self::default();
        outline.scope(tokens, 0..tokens.len(), "", 0);
        outline
    }

    fn scope(&mut self, tokens: &[Token], range: Range<usize>, scope: &str, depth: u32) {
        const DEEPEST: u32 = 64;
        let (mut start, mut at) = (range.start, range.start);
        while at < range.end && depth < DEEPEST {
            let so_far = &tokens[start..at];
            let has = |word: &str| so_far.iter().any(|token| token.text == word);
            let mut is_over = true;
            match tokens[at].text.as_str() {
                ";" => self.functions.extend(declaration(tokens, start..at, scope)),
                "}" => {}
                ":" if so_far.last().is_some_and(|last| is_among("public protected private", last)) => {}
                directive if directive.starts_with('#') => {}
                "(" | "[" => (at, is_over) = (closing(tokens, at), false),
                "{" => {
                    let close = closing(tokens, at);
                    let mut inner = None;
                    if let Some(key) = so_far.iter().position(|token| token.text == "namespace") {
                        let names = so_far[key + 1..].iter().take_while(|token| !is_among(OPERATORS, token));
                        let names = names.filter(|token| token.is_word()).map(|token| format!("{}::", token.text));
                        inner = Some(names.collect());
                    } else if so_far.last().is_some_and(|last| last.string().is_some()) {
                        inner = Some(String::new());
                    } else if let Some(function) = declaration(tokens, start..at, scope) {
                        // After a constructor's colon, a brace that follows a name initialises a member.
                        is_over = !(has(":") && (tokens[at - 1].is_word() || tokens[at - 1].text == ">"));
                        let defined = Declaration { has_body: true, tokens: start..close + 1, ..function };
                        self.functions.extend(is_over.then_some(defined));
                    } else if let Some(name) = class_name(so_far) {
                        inner = Some(format!("{name}::"));
                        let (is_template, is_final) = (has("template"), has("final"));
                        self.classes.push(Class {
                            name: format!("{scope}{name}"),
                            is_template,
                            is_final,
                            start,
                            close,
                        });
                    } else {
                        is_over = false;
                    }
                    if let Some(inner) = inner {
                        self.scope(tokens, at + 1..close, &format!("{scope}{inner}"), depth + 1);
                    }
                    at = close;
                }
                _ => is_over = false,
            }
            at += 1;
            if is_over {
                start = at;
            }
        }
    }

    pub fn named<'o>(&'o self, scope: &'o str, name: &'o str) -> impl Iterator<Item = &'o Declaration> {
        self.functions.iter().filter(move |function| function.name == name && function.scope == scope)
    }
}
