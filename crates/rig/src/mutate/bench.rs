//! The tests that mutants are held against, and which statements each reaches.

use super::Fate;
use crate::Workspace;
use ir::GoalKind;
use rayon::prelude::*;
use result::Verdict;
use runner::Trial;
use source::{Diagnostic, Span};
use st::Library;
use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};
use table::{Plan, Table};

/// With a mutant, a table may take this many times as long as without, and `GRACE` more.
const PATIENCE: u32 = 20;
const GRACE: Duration = Duration::from_secs(3);
/// How many of the cases that fail without a mutant are named, for each table.
const MOST_NAMED: usize = 5;

struct Entry {
    table: Table,
    /// For each statement of the testee, the chains of cases that reach it.
    reaching: HashMap<Span, Vec<Range<usize>>>,
    /// On one thread, with no mutant.
    takes: Duration,
}

pub struct Bench<'w> {
    workspace: &'w Workspace<'w>,
    /// The quickest first.
    entries: Vec<Entry>,
}

impl<'w> Bench<'w> {
    /// It is an error if a case fails.
    pub fn new(workspace: &'w Workspace<'w>, tables: Vec<Table>) -> Result<Self, Vec<Diagnostic>> {
        let (mut bench, mut errors) = (Self { workspace, entries: Vec::new() }, Vec::new());
        for entry in tables.into_par_iter().map(|table| bench.entry(table)).collect::<Vec<_>>() {
            match entry {
                Ok(entry) => bench.entries.push(entry),
                Err(own) => errors.extend(own),
            }
        }
        bench.entries.sort_by_key(|entry| entry.takes);
        if errors.is_empty() { Ok(bench) } else { Err(crate::workspace::distinct(errors)) }
    }

    fn plan<'t>(
        &'t self,
        table: &'t Table,
        library: &'t Library,
        criteria: &[GoalKind],
    ) -> Result<Plan<'t>, Vec<Diagnostic>> {
        let options = table::Options { cycle: self.workspace.cycle, ..table::Options::default() };
        Plan::noting(criteria, table, library, self.workspace.sources, options)
    }

    fn entry(&self, table: Table) -> Result<Entry, Vec<Diagnostic>> {
        let (sources, started) = (self.workspace.sources, Instant::now());
        let (plan, chains) =
            (self.plan(&table, &self.workspace.library, &[GoalKind::Statement])?, runner::select(&table, &[], sources));
        let runner::Finished { suite, noted, .. } =
            runner::run(&plan, &chains, runner::Options::default(), runner::Turn::default(), sources, &|_| {});
        let cases = table.cases.iter().zip(&suite.cases);
        let failing = cases.filter(|(_, result)| matches!(result.verdict, Verdict::Failed | Verdict::Fault));
        let error = |(case, _): (&table::Case, _)| {
            Diagnostic::error(case.span, format!("`{}` fails without any mutant", case.name))
                .hint("`tickrig test` says why; mend it, or leave its table out of the paths")
        };
        let errors: Vec<_> = failing.take(MOST_NAMED).map(error).collect();
        if !errors.is_empty() {
            return Err(errors);
        }
        let reaching = |goal: &ir::Goal| {
            let reaches = |chain: &&Range<usize>| noted.cases[(*chain).clone()].iter().any(|case| case.reaches(goal));
            (goal.span, chains.iter().filter(reaches).cloned().collect())
        };
        let takes = started.elapsed().max(suite.cases.iter().map(|case| case.elapsed).sum());
        Ok(Entry { reaching: noted.goals.iter().map(reaching).collect(), takes, table })
    }

    /// The statements of every table's testee.
    pub fn statements(&self) -> impl Iterator<Item = Span> {
        self.entries.iter().flat_map(|entry| entry.reaching.keys().copied())
    }

    /// What the cases that reach a statement make of a library in which it is changed. `None` if that does not
    /// compile.
    pub fn judge(&self, statement: Span, library: &Library) -> Option<Fate> {
        let mut fate = Fate::NotReached;
        for entry in &self.entries {
            let Some(chains) = entry.reaching.get(&statement).filter(|chains| !chains.is_empty()) else { continue };
            match runner::trial(&self.plan(&entry.table, library, &[]).ok()?, chains, entry.takes * PATIENCE + GRACE) {
                Trial::Failed => return Some(Fate::Killed),
                Trial::OutOfTime => fate = Fate::TooSlow,
                Trial::Passed if fate == Fate::NotReached => fate = Fate::Survived,
                Trial::Passed => {}
            }
        }
        let mut holding = self.entries.iter().filter(|entry| entry.reaching.contains_key(&statement));
        let unreached = holding.next().filter(|_| fate == Fate::NotReached);
        unreached.is_none_or(|entry| self.plan(&entry.table, library, &[GoalKind::Statement]).is_ok()).then_some(fate)
    }
}
