//! The text of an action or of a transition's label.

use super::{code, markup};
use chart::code::{self as language, Action, Expr, Snippet};
use chart::{Rules, Transition, Trigger, TriggerKind};
use source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// As a picture shows it.
    Shown,
    /// The author's where that reads back as the same code, which it need not once it is on one line.
    Faithful,
    /// Equal for two charts if they mean the same.
    Canonical,
}

impl Wording {
    /// `reread` parses the author's text and prints that.
    fn choose(self, written: &str, printed: String, reread: impl FnOnce(&Snippet) -> Option<String>) -> String {
        let is_kept = match self {
            Self::Shown => true,
            Self::Faithful => {
                markup::is_plain(written)
                    && !["//", "/*", "'", "\\"].iter().any(|sign| written.contains(sign))
                    && reread(&Snippet::verbatim(written, Span { start: 0, ..Span::NONE })).as_ref() == Some(&printed)
            }
            Self::Canonical => false,
        };
        if is_kept && !written.is_empty() { written.to_owned() } else { printed }
    }

    fn expression(self, written: &str, expr: &Expr) -> String {
        self.choose(written, code::expression(expr), |text| {
            Some(code::expression(&language::expression(text, Rules::InnerFirst).ok()?))
        })
    }

    pub fn action(self, action: &Action) -> String {
        self.choose(&action.text, code::statements(&action.statements), |text| {
            Some(code::statements(&language::action(text, Rules::InnerFirst).ok()?.statements))
        })
    }

    fn trigger(self, trigger: &Trigger) -> String {
        let written = trigger.text.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')')).unwrap_or_default();
        match &trigger.kind {
            _ if self == Self::Shown => trigger.text.clone(),
            TriggerKind::Event(name) => name.clone(),
            TriggerKind::AnyEvent => "*".into(),
            TriggerKind::After(time) => format!("after({})", self.expression(written, time)),
            TriggerKind::When(condition) => format!("when({})", self.expression(written, condition)),
        }
    }

    pub fn label(self, transition: &Transition) -> String {
        let mut text = transition.triggers.iter().map(|it| self.trigger(it)).collect::<Vec<_>>().join(", ");
        if let Some(guard) = &transition.guard {
            let condition = guard.condition.as_ref().map(|condition| self.expression(&guard.text, condition));
            text += &format!(" [{}]", condition.as_deref().unwrap_or("else"));
        }
        match transition.effect.as_ref().filter(|effect| !effect.statements.is_empty()) {
            Some(effect) => text += &format!(" / {}", self.action(effect)),
            None if transition.targets.is_empty() => text += " /",
            None => {}
        }
        text.trim_start().to_owned()
    }
}
