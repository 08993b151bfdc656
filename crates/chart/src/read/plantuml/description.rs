//! The text in a state's box: actions, internal transitions and remarks.

use super::lines::{is_slip, strip_word};
use crate::code::{self, Action, Snippet, Stmt, StmtKind};
use crate::read::draft::Draft;
use crate::read::label::{self, Label, event_name, find_outside, first_word, is_word, split_outside};
use crate::{Checked, Rules, TriggerKind};
use source::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Entry,
    Exit,
    During,
}

pub enum Part {
    Remark(String),
    /// With its priority.
    Action(Moment, Option<f64>, Action),
    /// With the error that it is, unless the chart has its event elsewhere.
    Internal(Box<Label>, Option<(String, Diagnostic)>),
}

const MOMENTS: [(&str, Moment); 8] = [
    ("entry", Moment::Entry),
    ("enter", Moment::Entry),
    ("onentry", Moment::Entry),
    ("onenter", Moment::Entry),
    ("exit", Moment::Exit),
    ("onexit", Moment::Exit),
    ("do", Moment::During),
    ("during", Moment::During),
];
const QUOTE: &str = "if this is only a remark, put it in double quotes";

/// `Entry`, `on entry`, `on_entry`.
fn moment(words: &str) -> Option<Moment> {
    let word = words.replace([' ', '_'], "");
    MOMENTS.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(&word)).map(|(_, moment)| moment)
}

/// The keyword that `word` may be a slip for.
fn misspelt(word: &str) -> Option<&'static str> {
    MOMENTS.into_iter().map(|(own, _)| own).find(|&own| own != "do" && is_slip(word, own))
}

/// The moment and the code of `Entry: code`.
fn with_colon(text: &str) -> Option<(Moment, &str)> {
    text.split_once(':').and_then(|(words, code)| Some((moment(words)?, code)))
}

/// Whether a line has the form of an action or a transition. One that goes on with code has not.
fn begins_behaviour(line: &str) -> bool {
    let head = find_outside(line, b"/=;").filter(|&at| at > 0 && line[at..].starts_with('/'));
    with_colon(line).is_some() || head.is_some_and(|at| !line[at + 1..].starts_with(['/', '*', '=']))
}

pub fn is_remark(text: &str) -> bool {
    let has_sign = find_outside(text, b"/[")
        .is_some_and(|at| !text[..at].ends_with(':') && !text[..at].ends_with('<') && !text[at..].starts_with("[["));
    !has_sign && with_colon(text).is_none() && strip_word(text, "internal:").is_none()
}

/// `\n` may divide several parts, or the lines of one.
pub fn parts(draft: &mut Draft, whole: &Snippet) -> Checked<Vec<Part>> {
    let offset = |line: &str| line.as_ptr().addr() - whole.text().as_ptr().addr();
    let (mut pieces, mut is_code) = (Vec::<std::ops::Range<usize>>::new(), false);
    for line in split_outside(whole.text(), b'\n').filter(|line| !line.is_empty()) {
        match pieces.last_mut().filter(|_| (is_code && !begins_behaviour(line)) || line.starts_with(['/', '['])) {
            Some(last) => (last.end, is_code) = (offset(line) + line.len(), true),
            None => {
                pieces.push(offset(line)..offset(line) + line.len());
                is_code = !is_remark(line);
            }
        }
    }
    let mut parts = Vec::new();
    for piece in pieces {
        read_piece(draft, &whole.part(piece), &mut parts)?;
    }
    Ok(parts)
}

fn read_piece(draft: &mut Draft, piece: &Snippet, parts: &mut Vec<Part>) -> Checked<()> {
    let text = piece.text();
    if let Some(remark) = strip_word(text, "comment").and_then(|rest| rest.trim_start().strip_prefix('/')) {
        parts.push(Part::Remark(remark.trim().to_owned()));
        return Ok(());
    }
    if is_remark(text) {
        check_remark(draft, piece)?;
        let quoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        parts.push(Part::Remark(quoted.unwrap_or(text).to_owned()));
        return Ok(());
    }
    let or_remark = |error: Diagnostic| {
        let hint = error.hint.as_ref().map_or(QUOTE.to_owned(), |hint| format!("{hint}; {QUOTE}"));
        error.hint(hint)
    };
    if let Some((moment, code)) = with_colon(text) {
        let code = code.trim_start().strip_prefix('/').filter(|code| !code.starts_with(['/', '*'])).unwrap_or(code);
        let action = label::worded_effect(draft, &piece.slice(code)).map_err(or_remark)?;
        parts.extend(action.map(|action| Part::Action(moment, None, action)));
        return Ok(());
    }
    let marked = strip_word(text, "internal:");
    let reaction = marked.or_else(|| strip_word(text, "on ").filter(|rest| rest.starts_with(is_word)));
    let mut label = label::label(draft, &piece.slice(reaction.unwrap_or(text))).map_err(or_remark)?;
    let moments: Vec<_> = label.triggers.iter().filter_map(|trigger| moment(&trigger.text)).collect();
    label.triggers.retain(|trigger| moment(&trigger.text).is_none());
    for &moment in &moments {
        parts.extend(guarded(&label)?.map(|action| Part::Action(moment, label.priority, action)));
    }
    if moments.is_empty() || !label.triggers.is_empty() {
        let doubt = doubt(piece, &label).filter(|_| marked.is_none());
        parts.push(Part::Internal(Box::new(label), doubt));
    }
    Ok(())
}

/// `entry [ready] / go()` is `if (ready) { go() }`.
fn guarded(label: &Label) -> Checked<Option<Action>> {
    let (Some(guard), Some(effect)) = (&label.guard, &label.effect) else { return Ok(label.effect.clone()) };
    let condition = guard.condition.clone().ok_or_else(|| {
        Diagnostic::error(guard.span, "`else` cannot guard an entry, exit or do action").hint("write the condition")
    })?;
    let span = effect.statements.last().map_or(guard.span, |last| guard.span.to(last.span));
    let kind = StmtKind::If { arms: vec![(condition, effect.statements.clone())], otherwise: Vec::new() };
    Ok(Some(Action {
        statements: vec![Stmt { kind, span }],
        text: format!("if ({}) {{ {} }}", guard.text, effect.text),
    }))
}

/// Refuses what is more likely an action that lacks its keyword or its slash.
fn check_remark(draft: &Draft, piece: &Snippet) -> Checked<()> {
    let text = piece.text();
    let (word, rest) = first_word(text);
    let is_action =
        |code: &str| label::looks_like_code(code) && code::action(&piece.slice(code), Rules::InnerFirst).is_ok();
    let code = rest.trim_start_matches([':', '\\', '|', '-', '>', ' ']);
    let keyword = if moment(word).is_some() { Some(word) } else { misspelt(word) };
    let is_one_word =
        moment(word).is_some_and(|moment| moment != Moment::During) && !code.is_empty() && code.chars().all(is_word);
    let hint = match keyword {
        Some(keyword) if is_one_word || is_action(code) => format!("write `{keyword} / {code}`"),
        _ if (text.ends_with(';') || draft.has_variable(word))
            && rest.starts_with(|sign| !is_word(sign))
            && is_action(text) =>
        {
            format!("say when it runs, as in `entry / {text}`")
        }
        _ if text.ends_with(';') && is_action(code) => format!("write `{word} / {code}`"),
        _ => return Ok(()),
    };
    let error =
        Diagnostic::error(piece.span(), format!("`{}` looks like an action, but would never run", piece.one_line()));
    Err(error.hint(format!("{hint}; {QUOTE}")))
}

/// Why a line that has the form of an internal transition may be a slip or prose.
fn doubt(piece: &Snippet, label: &Label) -> Option<(String, Diagnostic)> {
    let [trigger] = &label.triggers[..] else { return None };
    let TriggerKind::Event(event) = &trigger.kind else { return None };
    let declare = format!("if it is an event, declare it with `'@ event {event}`");
    let (head, action) = piece.text().split_once('/').unwrap_or((piece.text(), ""));
    let is_plain = !label::looks_like_code(action) && !action.trim().is_empty() && event_name(head).is_some();
    let error = if let Some(keyword) = misspelt(event) {
        Diagnostic::error(trigger.span, format!("`{event}` is close to `{keyword}`, and no arrow has such an event"))
            .hint(format!("write `{keyword}`; {declare}"))
    } else if (is_plain && ([head, action].iter().any(|words| words.trim().contains(' ')) || !action.starts_with(' ')))
        || (label.effect.is_none() && label.guard.is_some() && !piece.text().contains('/'))
    {
        Diagnostic::error(piece.span(), format!("`{}` may be prose, or a reaction to `{event}`", piece.one_line()))
            .hint(format!("{QUOTE}; {declare}"))
    } else {
        return None;
    };
    Some((event.clone(), error))
}
