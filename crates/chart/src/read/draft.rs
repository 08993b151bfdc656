//! A chart while it is read, with the errors met so far.

use super::Found;
use crate::code::{self, Snippet};
use crate::{Chart, Checked, DEEPEST, MOST_ELEMENTS, Operation, RegionId, Rules, VertexId};
use rustc_hash::{FxHashMap, FxHashSet};
use source::{Diagnostic, Span};

/// Later ones are left out.
const MOST_ERRORS: usize = 50;

pub struct Draft {
    pub chart: Chart,
    errors: Vec<Diagnostic>,
    /// Indices into the chart's events.
    events: FxHashMap<String, usize>,
    variables: FxHashSet<String>,
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("states are nested more than {DEEPEST} deep here")).hint("flatten the chart")
}

impl Draft {
    pub fn new(name: &str, span: Span, rules: Rules) -> Self {
        let (errors, events, variables) = Default::default();
        Self { chart: Chart::new(name, span, rules), errors, events, variables }
    }

    pub fn report(&mut self, error: Diagnostic) {
        if self.errors.len() < MOST_ERRORS && !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    /// Reports the error, so that reading can go on.
    pub fn keep<T>(&mut self, checked: Checked<T>) -> Option<T> {
        checked.map_err(|error| self.report(error)).ok()
    }

    /// Whether the chart is too large, or too faulty, for reading on.
    pub fn is_full(&self) -> bool {
        self.is_too_large() || self.errors.len() == MOST_ERRORS
    }

    fn is_too_large(&self) -> bool {
        self.chart.vertices.len().max(self.chart.transitions.len()) > MOST_ELEMENTS
    }

    /// It is added if there is none.
    pub fn first_region(&mut self, owner: Option<VertexId>) -> RegionId {
        let chart = &mut self.chart;
        let first = owner.map_or(&chart.top, |owner| &chart.vertices[owner].regions).first().copied();
        first.unwrap_or_else(|| chart.add_region(owner))
    }

    /// Takes a line such as `input bool Jammed`.
    pub fn declare(&mut self, line: &Snippet) {
        let (events, variables) = (self.chart.events.len(), self.chart.variables.len());
        let declared = code::declare(&mut self.chart, line);
        self.keep(declared);
        self.variables.extend(self.chart.variables[variables..].iter().map(|variable| variable.name.clone()));
        self.events.extend(self.chart.events[events..].iter().map(|event| event.name.clone()).zip(events..));
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.variables.contains(name)
    }

    pub fn event(&self, name: &str) -> Option<&Operation> {
        self.events.get(name).map(|&index| &self.chart.events[index])
    }

    /// Declares an event, which may be done again with the same parameters.
    pub fn declare_event(&mut self, event: Operation) -> Checked<()> {
        let Some(first) = self.event(&event.name) else {
            self.events.insert(event.name.clone(), self.chart.events.len());
            self.chart.events.push(event);
            return Ok(());
        };
        let [old, new] = [first, &event].map(|event| event.parameters.iter().map(|each| (&each.name, &each.ty)));
        if old.eq(new) {
            return Ok(());
        }
        let error = Diagnostic::error(event.span, format!("the event `{}` has other parameters here", event.name));
        Err(error.note(first.span, "it is first declared here").hint("give it the same parameters, or another name"))
    }

    pub fn finish(mut self, within: Vec<String>) -> Found {
        if self.is_too_large() {
            let message = format!("the chart has more than {MOST_ELEMENTS} states or transitions");
            self.errors.push(Diagnostic::error(self.chart.span, message).hint("split it into several charts"));
        }
        self.first_region(None);
        self.errors.sort_by_key(|error| error.span);
        let (name, span) = (self.chart.name.clone(), self.chart.span);
        Found { name, within, span, chart: if self.errors.is_empty() { Ok(self.chart) } else { Err(self.errors) } }
    }
}
