//! What is written on a transition: `1. trigger, trigger [guard] / action`.

use super::draft::Draft;
use crate::code::{self, Action, Guard, Snippet};
use crate::{Checked, Rules, Trigger, TriggerKind};
use rustc_hash::FxHashSet;
use source::{Diagnostic, Span};
use std::cell::LazyCell;

const FORM: &str = "a label is `event [guard] / action`, and each part may be left out";

#[derive(Default)]
pub struct Label {
    /// Lower numbers come first.
    pub priority: Option<f64>,
    pub triggers: Vec<Trigger>,
    pub guard: Option<Guard>,
    pub effect: Option<Action>,
    pub parameters: Vec<NamedParameters>,
}

/// A trigger such as `coin(cents)`, which must agree with a declaration that may come later.
pub struct NamedParameters {
    event: String,
    names: Vec<String>,
    span: Span,
    is_used: bool,
}

pub fn is_word(sign: char) -> bool {
    sign.is_alphanumeric() || sign == '_'
}

/// The letters, digits and underscores that `text` begins with, and the rest without its leading space.
pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(|sign| !is_word(sign)).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// Where the first of `signs` stands that is outside quotes and brackets.
pub fn find_outside(text: &str, signs: &[u8]) -> Option<usize> {
    let (bytes, mut depth, mut in_string, mut at) = (text.as_bytes(), 0_usize, false, 0);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'\'' if bytes.get(at + 2) == Some(&b'\'') => at += 2,
            _ if depth == 0 && signs.contains(byte) => return Some(at),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    None
}

/// The parts between each `sign` that is outside quotes and brackets.
pub fn split_outside(text: &str, sign: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (text, end) = rest.map(|text| (text, find_outside(text, &[sign])))?;
        rest = end.map(|end| &text[end + 1..]);
        Some(text[..end.unwrap_or(text.len())].trim())
    })
}

/// What stands between round brackets that are the first and the last of `text`.
pub fn bracketed(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('(')?;
    find_outside(inner, b")").filter(|end| end + 1 == inner.len()).map(|end| &inner[..end])
}

/// `New Data` is the event `New_Data`.
pub fn event_name(words: &str) -> Option<String> {
    let words: Vec<_> = words.split_whitespace().flat_map(|word| word.split('-')).collect();
    let is_plain = |word: &&str| word.split('.').all(|part| !part.is_empty() && part.chars().all(is_word));
    (!words.is_empty() && words.iter().all(is_plain)).then(|| words.join("_"))
}

pub fn looks_like_code(text: &str) -> bool {
    text.contains(['(', '=', ';', '_']) || text.contains("++") || text.contains("--")
}

/// StateSmith's `2.` or `1.5.`, and the rest.
fn priority(text: &str) -> (Option<f64>, &str) {
    let end = text.find(|sign: char| !sign.is_ascii_digit() && sign != '.').unwrap_or(text.len());
    match text[..end].strip_suffix('.').and_then(|number| number.parse().ok()) {
        Some(number) => (Some(number), text[end..].trim_start()),
        None => (None, text),
    }
}

pub fn label(draft: &mut Draft, whole: &Snippet) -> Checked<Label> {
    let (priority, text) = priority(whole.text());
    let mut label = Label { priority, ..Label::default() };
    let end = [
        find_outside(text, b"[/"),
        text.match_indices('\n').map(|(at, _)| at).find(|&at| after_rule(&text[at..]).is_some()),
    ];
    let (triggers, code) = text.split_at(end.into_iter().flatten().min().unwrap_or(text.len()));
    let mut rest = code;
    if let Some(inner) = code.strip_prefix('[') {
        let end = find_outside(inner, b"]").ok_or_else(|| {
            Diagnostic::error(whole.slice(code).span(), "this guard is never closed").hint("end it with `]`")
        })?;
        label.guard = guard(&whole.slice(&inner[..end]))?;
        rest = inner[end + 1..].trim_start();
    }
    if let Some(action) = rest.strip_prefix('/').or_else(|| after_rule(rest)) {
        label.effect = worded_effect(draft, &whole.slice(action))?;
    } else if !rest.is_empty() {
        let rest = whole.slice(rest);
        return Err(Diagnostic::error(rest.span(), format!("`{}` follows the guard", rest.one_line())).hint(FORM));
    }
    let triggers = triggers.trim();
    if triggers.eq_ignore_ascii_case("else") && label.guard.is_none() {
        label.guard = Some(code::guard(&whole.slice(triggers), Rules::InnerFirst)?);
    } else if !triggers.is_empty() {
        let words = LazyCell::new(|| code.split(|sign| !is_word(sign)).collect::<FxHashSet<_>>());
        for text in split_outside(bracketed(triggers).unwrap_or(triggers), b',') {
            let (trigger, names) = trigger(draft, &whole.slice(text))?;
            if let (TriggerKind::Event(event), false) = (&trigger.kind, names.is_empty()) {
                let is_used = names.iter().any(|name| words.contains(name.as_str()));
                label.parameters.push(NamedParameters { event: event.clone(), names, span: trigger.span, is_used });
            }
            label.triggers.push(trigger);
        }
    }
    Ok(label)
}

/// What follows a line of dashes, which some draw in place of the slash.
fn after_rule(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('\n').unwrap_or(text).trim_start_matches(' ').strip_prefix("--")?;
    rest.trim_start_matches('-').trim_start_matches(' ').strip_prefix('\n')
}

/// `door closed` as `door_closed`, unless a word is one of the language's.
pub fn joined(words: &Snippet) -> Option<Snippet> {
    const RESERVED: [&str; 8] = ["not", "and", "or", "if", "else", "return", "true", "false"];
    let text = words.text();
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(is_word) && !RESERVED.contains(&&*word.to_ascii_lowercase());
    let is_prose = text.contains(' ') && text.starts_with(char::is_alphabetic) && text.split(' ').all(is_plain);
    let is_declaration = code::type_named(first_word(text).0).is_some() && text.split(' ').count() == 2;
    Some(Snippet::implied(&event_name(text).filter(|_| is_prose && !is_declaration)?, words.span()))
}

/// `None` if nothing is written.
pub fn guard(snippet: &Snippet) -> Checked<Option<Guard>> {
    let code = joined(snippet).unwrap_or_else(|| snippet.slice(snippet.text().trim_end_matches(';')));
    (!code.text().is_empty()).then(|| code::guard(&code, Rules::InnerFirst)).transpose()
}

/// `turn on` is a call. Where there are variables, `increment count` must not pass for one.
pub fn worded_effect(draft: &Draft, snippet: &Snippet) -> Checked<Option<Action>> {
    effect(joined(snippet).filter(|_| draft.chart.variables.is_empty()).as_ref().unwrap_or(snippet))
}

/// `None` if nothing is written.
pub fn effect(snippet: &Snippet) -> Checked<Option<Action>> {
    if snippet.text().trim_end_matches(';').eq_ignore_ascii_case("defer") {
        return Err(deferred(snippet.span()));
    }
    (!snippet.text().is_empty()).then(|| code::action(snippet, Rules::InnerFirst)).transpose()
}

pub fn deferred(span: Span) -> Diagnostic {
    Diagnostic::error(span, "deferred events are not supported")
        .hint("note the event in a variable, and test that in the state that is to handle it")
}

/// With the names in its brackets, if it gives them no types.
fn trigger(draft: &mut Draft, whole: &Snippet) -> Checked<(Trigger, Vec<String>)> {
    let (text, span) = (whole.text(), whole.span());
    let (word, rest) = first_word(text);
    let expression = || code::expression(&whole.slice(bracketed(rest).unwrap_or(rest)), Rules::InnerFirst);
    // `after payment` is prose.
    let is_code = !rest.is_empty()
        && (rest.starts_with(|sign: char| sign.is_ascii_digit())
            || draft.has_variable(rest)
            || event_name(text).is_none());
    let (kind, names) = match word.to_ascii_lowercase().as_str() {
        "after" | "tm" if is_code => (TriggerKind::After(expression()?), Vec::new()),
        "when" if is_code => (TriggerKind::When(expression()?), Vec::new()),
        _ if text == "*" => (TriggerKind::AnyEvent, Vec::new()),
        _ => {
            let (name, names) = event(draft, whole)?;
            return Ok((Trigger { kind: TriggerKind::Event(name.clone()), span, text: name }, names));
        }
    };
    Ok((Trigger { kind, span, text: whole.one_line() }, names))
}

fn event(draft: &mut Draft, whole: &Snippet) -> Checked<(String, Vec<String>)> {
    let error = |message: &str, hint: &str| {
        Diagnostic::error(whole.span(), format!("`{}` {message}", whole.one_line())).hint(hint)
    };
    if whole.text().is_empty() {
        return Err(Diagnostic::error(whole.span(), "an event is missing here").hint("remove the comma"));
    }
    let (words, list) = whole.text().split_at(whole.text().find('(').unwrap_or(whole.text().len()));
    let inner = if list.is_empty() { Some(list) } else { bracketed(list) };
    let (Some(name), Some(inner)) = (event_name(words), inner.map(str::trim)) else {
        return Err(error("is no event", FORM));
    };
    if ["via entry ", "via exit "].iter().any(|via| words.contains(via)) {
        return Err(error("is not supported", "draw the arrow to or from an `<<entryPoint>>` or `<<exitPoint>>`"));
    }
    let names: Vec<_> = inner.split(',').map(str::trim).filter(|_| !matches!(inner, "" | "void")).collect();
    if names.iter().all(|name| name.starts_with(|sign: char| !sign.is_ascii_digit()) && name.chars().all(is_word)) {
        return Ok((name, names.into_iter().map(str::to_owned).collect()));
    }
    let declared = code::operation(whole).map_err(|_| {
        error(
            "is no event",
            "an event's brackets name its parameters, as in `coin(uint8_t cents)`; test values in a guard",
        )
    })?;
    draft.declare_event(declared)?;
    Ok((name, Vec::new()))
}

impl NamedParameters {
    pub fn check(&self, draft: &Draft) -> Checked<()> {
        let Self { event, names, span, is_used } = self;
        match draft.event(event) {
            Some(declared) if !declared.parameters.iter().map(|parameter| &parameter.name).eq(names) => {
                let error = Diagnostic::error(*span, format!("these are not the parameters of `{event}`"));
                Err(error.note(declared.span, "it is declared here").hint("name them as declared, or leave them out"))
            }
            None if *is_used => {
                let error = Diagnostic::error(*span, format!("the parameters of `{event}` have no types"));
                Err(error.hint(format!("give them once, as in `{event}(int {})`", names.join(", int "))))
            }
            _ => Ok(()),
        }
    }
}
