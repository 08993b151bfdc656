//! `export scenario`: each case as a sequence diagram of what happened in it.

use crate::Workspace;
use crate::export::{Export, MARK, Picture};
use diagram::{Item, Sequence};
use rayon::prelude::*;
use result::Run;
use runner::Followed;
use source::{Diagnostic, counted};
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use table::{CONTEXT, Message, Own, Plan, Purpose, Table, UNIT};

/// A step that is repeated is drawn this often.
const MOST_PASSES: usize = 2;
/// A diagram ends after the step that brings it to this many items.
const MOST_ITEMS: usize = 2_000;

pub struct Scenarios<'a> {
    pub pictures: &'a [Picture],
    /// Whether or not an architecture's settings say so.
    pub shows_relay_calls: bool,
    /// A relative path for each case of a run, whatever its extension.
    pub paths: &'a dyn Fn(&Run) -> Vec<PathBuf>,
}

/// One case, as its steps come.
struct Script<'p> {
    plan: &'p Plan<'p>,
    shows_relay_calls: bool,
    lifelines: Vec<String>,
    items: Vec<Item>,
    passes: HashMap<usize, usize>,
    /// The steps that have run since the last that is drawn.
    left_out: u64,
    observed: Vec<(String, String)>,
}

fn call_text(message: &Message) -> String {
    match (message.is_property, &message.arguments[..]) {
        (true, []) => message.name.clone(),
        (true, [value]) => format!("{} := {value}", message.name),
        (_, arguments) => format!("{}({})", message.name, arguments.join(", ")),
    }
}

fn reply_text(message: &Message) -> String {
    let part =
        |(name, value): &(String, String)| if name.is_empty() { value.clone() } else { format!("{name} => {value}") };
    message.results.iter().flatten().map(part).collect::<Vec<_>>().join(", ")
}

impl<'p> Script<'p> {
    fn new(plan: &'p Plan<'p>, shows_relay_calls: bool) -> Self {
        let (items, passes, left_out, observed) = Default::default();
        Self { plan, shows_relay_calls, lifelines: plan.lifelines().to_vec(), items, passes, left_out, observed }
    }

    fn lifeline(&mut self, message: &Message) -> usize {
        let Some(instance) = &message.instance else { return message.to };
        let known = self.lifelines.iter().skip(UNIT + 1).position(|own| own == instance).map(|index| index + UNIT + 1);
        known.unwrap_or_else(|| (self.lifelines.len(), self.lifelines.push(instance.clone())).0)
    }

    /// The messages of one cycle, each with its reply.
    fn calls(&mut self, messages: &[Message], thrown: Option<&str>) -> Vec<Item> {
        let (mut items, mut open) = (Vec::new(), Vec::<(usize, Item)>::new());
        for (index, message) in messages.iter().enumerate() {
            while let Some((_, reply)) = open.pop_if(|(last, _)| *last < index) {
                items.push(reply);
            }
            let (text, mut reply) = (call_text(message), reply_text(message));
            if let Some(thrown) = thrown.filter(|_| index == 0 && message.from == CONTEXT) {
                reply = format!("throws {thrown}");
            }
            let (mut from, to) = (message.from, self.lifeline(message));
            // Of a helper that runs elsewhere, it is known only that the unit makes the calls of stubs.
            if let (Purpose::Stub(_), Some(Message { purpose: Purpose::Relay(_), nested, .. })) =
                (&message.purpose, messages.first())
                && self.plan.runs_elsewhere()
                && index <= *nested
            {
                from = UNIT;
            }
            let is_relay = from == CONTEXT && matches!(message.purpose, Purpose::Relay(_));
            let mut call = |from, to, text| {
                items.push(Item::Call { from, to, text });
                open.push((index + message.nested, Item::Reply { from: to, to: from, text: reply.clone() }));
            };
            if !is_relay || self.shows_relay_calls {
                call(from, to, text.clone());
            }
            match &message.purpose {
                Purpose::Relay(Some(operation)) => {
                    call(to, UNIT, format!("{operation}({})", message.arguments.join(", ")))
                }
                Purpose::Relay(None) if self.plan.runs_elsewhere() => call(to, UNIT, format!("the calls of {text}")),
                _ => {}
            }
        }
        items.extend(open.into_iter().rev().map(|(_, reply)| reply));
        items
    }

    fn note_changes(&mut self, observed: &[(String, String)]) -> Option<Item> {
        let changed = observed.iter().filter(|own| !self.observed.contains(own));
        let text = changed.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ");
        self.observed = observed.to_vec();
        (!text.is_empty()).then_some(Item::Note { over: UNIT, text, is_failure: false })
    }

    fn wait(&mut self, cycles: u64) {
        let time = table::time_literal(cycles.saturating_mul(self.plan.cycle));
        self.items.extend((cycles > 0).then(|| Item::Gap(format!("{time} later"))));
    }

    /// Cycles in a row that have the same messages are one loop.
    fn messages(&mut self, followed: &Followed) {
        let mut cycles: Vec<_> = followed.messages.chunk_by(|a, b| a.cycle == b.cycle).collect();
        // The last may lack some of its messages.
        cycles.truncate(cycles.len() - usize::from(followed.is_cut && cycles.len() > 1));
        let thrown = followed
            .thrown
            .as_deref()
            .filter(|_| followed.step.is_some_and(|step| self.plan.own_cell(step, Own::Call).is_some()));
        let calls = |own: &[Message]| (own[0].cycle, self.calls(own, thrown.filter(|_| own[0].cycle == 0)));
        let mut cycles: std::collections::BTreeMap<_, _> = cycles.into_iter().map(calls).collect();
        let last_drawn = if followed.is_cut { cycles.keys().last().copied().unwrap_or(0) } else { u64::MAX };
        for (cycle, observed) in followed.changes.iter().filter(|(cycle, _)| *cycle <= last_drawn) {
            self.note_changes(observed).into_iter().for_each(|note| cycles.entry(*cycle).or_default().push(note));
        }
        let cycles: Vec<_> = cycles.into_iter().collect();
        let mut now = 0;
        for alike in cycles.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1) {
            let (first, items) = &alike[0];
            self.wait(first.saturating_sub(now));
            self.items.extend((alike.len() > 1).then(|| Item::Loop(counted(alike.len() as u64, "cycle"))));
            self.items.extend_from_slice(items);
            self.items.extend((alike.len() > 1).then_some(Item::End));
            now = first + alike.len() as u64 - 1;
        }
        let rest = followed.cycles.saturating_sub(now + 1);
        match followed.is_cut {
            true if rest == 0 => self.items.push(Item::Gap("more calls, which are not shown".to_owned())),
            true => self.items.push(Item::Gap(format!("{} more, whose calls are not shown", counted(rest, "cycle")))),
            false => self.wait(rest),
        }
    }

    fn tell_of_left_out(&mut self) {
        let count = std::mem::take(&mut self.left_out);
        self.items.extend((count > 0).then(|| Item::Gap(format!("{} more, not shown", counted(count, "step")))));
    }

    fn add(&mut self, followed: Followed) {
        if let Some(step) = followed.step {
            let passes = self.passes.entry(step).or_default();
            *passes += 1;
            if (*passes > MOST_PASSES || self.items.len() > MOST_ITEMS) && followed.failures.is_empty() {
                self.left_out += 1;
                return;
            }
            self.tell_of_left_out();
            self.items.extend(self.plan.own_cell(step, Own::Step).map(|name| Item::Heading(name.to_owned())));
            let restart =
                self.plan.own_cell(step, Own::Call).filter(|cell| cell.to_lowercase().starts_with("restart "));
            let mut sets = Vec::new();
            for (name, cell, stub) in self.plan.written(step) {
                match stub {
                    None => sets.push(format!("{name} := {cell}")),
                    // The replies of stubs that run elsewhere are not seen.
                    Some(over) if self.plan.runs_elsewhere() => {
                        self.items.push(Item::Note { over, text: format!("{name} gives {cell}"), is_failure: false });
                    }
                    Some(_) => {}
                }
            }
            let signals = restart.map(str::to_owned).into_iter().chain((!sets.is_empty()).then(|| sets.join(", ")));
            self.items.extend(signals.map(|text| Item::Signal { from: CONTEXT, to: UNIT, text }));
        }
        self.messages(&followed);
        if followed.step.is_some() {
            let note = self.note_changes(&followed.observed);
            self.items.extend(note);
        }
        let failure = |text| Item::Note { over: UNIT, text: format!("FAILED: {text}"), is_failure: true };
        self.items.extend(followed.failures.into_iter().map(failure));
    }

    /// Every component has a lifeline. Any other that nothing happens on is left out.
    fn finish(mut self, title: String) -> Sequence {
        self.tell_of_left_out();
        let ends = |item: &Item| match *item {
            Item::Call { from, to, .. } | Item::Reply { from, to, .. } | Item::Signal { from, to, .. } => [from, to],
            _ => [UNIT; 2],
        };
        let is_used = |lifeline: usize| self.items.iter().any(|item| ends(item).contains(&lifeline));
        let is_kept =
            |&lifeline: &usize| lifeline == UNIT || self.lifelines[lifeline].starts_with("TC_") || is_used(lifeline);
        let mut kept: Vec<_> = (0..self.lifelines.len()).filter(is_kept).collect();
        // Those that drive the unit stand before it, and those that it calls after it.
        let drives = |lifeline: usize| {
            self.items.iter().any(|item| matches!(*item, Item::Call { from, to: UNIT, .. } if from == lifeline))
        };
        kept.sort_by_key(|&lifeline| (lifeline != CONTEXT, !drives(lifeline), lifeline != UNIT));
        let place = |lifeline: &mut usize| *lifeline = kept.iter().position(|own| own == lifeline).unwrap_or(0);
        for item in &mut self.items {
            match item {
                Item::Call { from, to, .. } | Item::Reply { from, to, .. } | Item::Signal { from, to, .. } => {
                    [from, to].into_iter().for_each(place)
                }
                Item::Note { over, .. } => place(over),
                _ => {}
            }
        }
        Sequence {
            title,
            lifelines: kept.iter().map(|&lifeline| self.lifelines[lifeline].clone()).collect(),
            items: self.items,
        }
    }
}

impl Workspace<'_> {
    /// For each selected case; `None` for one that an earlier case of its chain has stopped.
    fn sequences(
        &self,
        table: &Table,
        chains: &[Range<usize>],
        shows_relay_calls: bool,
    ) -> Result<Vec<Option<Sequence>>, Vec<Diagnostic>> {
        let options = table::Options { cycle: self.cycle, messages: true, ..table::Options::default() };
        let plan = table::compile(table, &self.library, self.sources, options)?;
        let by_setting =
            self.architecture_of(&table.testee).is_some_and(|found| found.architecture.config.show_relay_calls);
        let (types, mut scripts) = (&plan.machine.types, HashMap::new());
        let spell = |ty, bytes: &[u8]| Some(ir::literal::show(types, ty, bytes));
        runner::follow(&plan, chains, &spell, |followed| {
            scripts
                .entry(followed.case)
                .or_insert_with(|| Script::new(&plan, shows_relay_calls || by_setting))
                .add(followed);
        });
        let sequence = |index: usize| {
            Some(scripts.remove(&index)?.finish(format!("{}: {}", table.testee, table.cases[index].name)))
        };
        Ok(chains.iter().cloned().flatten().map(sequence).collect())
    }

    /// Gives the files that it has written. A case that fails is drawn as far as it came.
    pub fn export_scenarios(
        &self,
        order: &Scenarios<'_>,
        export: &Export<'_>,
    ) -> Result<Vec<PathBuf>, Vec<Diagnostic>> {
        let (mut selected, errors) = self.threads.install(|| self.select());
        if errors.iter().any(Diagnostic::is_error) {
            return Err(errors);
        }
        if let Some(unit) = export.unit {
            let wanted = self.library.testee(unit, source::Span::NONE).map_err(|error| vec![error])?.1.unit_name();
            selected.retain(|(table, _)| table.testee == wanted);
            if selected.is_empty() {
                let error = Diagnostic::error(source::Span::NONE, format!("no table under the paths tests `{unit}`"));
                return Err(vec![error.hint(format!("write one, or run `tickrig gen --unit {unit}`"))]);
            }
        }
        let shows = order.shows_relay_calls;
        let drawn = || {
            selected
                .par_iter()
                .map(|(table, chains)| self.sequences(table, chains, shows))
                .collect::<Result<Vec<_>, _>>()
        };
        let sequences = self.threads.install(drawn)?.into_iter().flatten();
        let suites = selected.iter().map(|(table, chains)| runner::skipped(table, chains, "", self.sources)).collect();
        let (paths, remark) =
            ((order.paths)(&Run { suites, errors: Vec::new(), coverage: None }), format!("A scenario, {MARK}"));
        let mut files = Vec::new();
        for (path, sequence) in paths.into_iter().zip(sequences).filter_map(|(path, sequence)| Some((path, sequence?)))
        {
            files.extend(order.pictures.iter().map(|picture| match picture {
                Picture::Svg => (path.with_extension("svg"), sequence.svg(&remark)),
                Picture::PlantUml => (path.with_extension("puml"), sequence.plantuml(&remark)),
                Picture::Mermaid => (path.with_extension("mmd"), sequence.mermaid(&remark)),
            }));
        }
        export.write_all(files)
    }
}
