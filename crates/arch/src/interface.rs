//! The input interface: which operations generation may call, and with which values.

use crate::{Architecture, Stimulation};
use source::Diagnostic;
use std::collections::BTreeSet;

/// What kind of operation a test can call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// A function of a component that has the relay mark, whoever wrote it.
    Relay,
    /// Any other function of a component, but for stubs.
    Helper,
    /// An operation of the unit itself.
    Public,
}

/// Is asked about each operation and value, and then knows which of the settings name none.
pub struct Interface<'a> {
    architecture: &'a Architecture,
    operations: BTreeSet<String>,
    values: BTreeSet<String>,
}

/// Ignores case, and takes `*` for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

impl<'a> Interface<'a> {
    pub fn new(architecture: &'a Architecture) -> Self {
        Self { architecture, operations: BTreeSet::new(), values: BTreeSet::new() }
    }

    /// Whether generation may call the operation that has these names.
    pub fn takes(&mut self, names: &[String], offer: Offer) -> bool {
        let config = &self.architecture.config;
        self.operations.extend(names.iter().cloned());
        let lists =
            |patterns: &[String]| patterns.iter().any(|pattern| names.iter().any(|name| matches(pattern, name)));
        let is_preselected = config.stimulation == Stimulation::Direct || offer == Offer::Relay;
        (is_preselected || lists(&config.include)) && !lists(&config.exclude)
    }

    /// The range for a parameter of the operation that has these names; with no parameter, for an answer.
    pub fn range(&mut self, names: &[String], parameter: Option<&str>) -> Option<(f64, f64)> {
        let key = |name: &String| parameter.map_or(name.clone(), |parameter| format!("{name}.{parameter}"));
        let keys: Vec<_> = names.iter().map(key).collect();
        let ranges = self.architecture.config.ranges.iter();
        // The most exact pattern counts.
        let found = ranges.filter(|(pattern, _)| keys.iter().any(|key| matches(pattern, key)));
        let range = found.min_by_key(|(pattern, _)| (pattern.contains('*'), usize::MAX - pattern.len()));
        self.values.extend(keys.iter().cloned());
        range.map(|(_, range)| *range)
    }

    /// An error for each setting that has named nothing.
    pub fn unknown(&self) -> Vec<Diagnostic> {
        let config = &self.architecture.config;
        let operations = config.include.iter().chain(&config.exclude).map(|name| (name, &self.operations, "operation"));
        let values = config.ranges.keys().map(|name| (name, &self.values, "number that is an argument or an answer"));
        let error = |(pattern, known, what): (&String, &BTreeSet<String>, &str)| {
            let error = Diagnostic::error(self.architecture.span(pattern), format!("`{pattern}` names no {what}"));
            let hint = known
                .first()
                .map_or("remove it".to_owned(), |name| format!("remove it, or name one, such as `{name}`"));
            (!known.iter().any(|name| matches(pattern, name)))
                .then(|| error.hint(hint).suggest(pattern, known.iter().map(String::as_str)))
        };
        operations.chain(values).filter_map(error).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_any_text() {
        let taken = ["Panel.Start", "*", "panel.*", "*.start", "p*l*t"].map(|pattern| matches(pattern, "panel.start"));
        let others =
            ["start", "panel", "*.stop", "panel.start*t", "p*x*t"].map(|pattern| matches(pattern, "panel.start"));
        assert_eq!((taken, others), ([true; 5], [false; 5]));
    }
}
