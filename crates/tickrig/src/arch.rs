//! The `arch` commands: their flags and their output.

use crate::arguments::Common;
use crate::console::{say, show_diagnostics};
use crate::{Status, with_workspace_on};
use clap::{Args, Subcommand};
use report::printable;
use rig::{NewArchitecture, Synced};
use source::{Diagnostic, Sources, counted};
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum What {
    /// Write test components, a test context and a first table for a unit
    New(New),
    /// Add what the components lack, and report what no longer fits. Nothing that you wrote is changed
    #[command(
        after_help = "Exit status: 0 up to date, 1 something no longer fits or `--check` found changes to make, 2 there are errors."
    )]
    Sync(Sync),
}

#[derive(Args)]
pub struct New {
    /// The unit to surround
    #[arg(long, value_name = "NAME")]
    unit: String,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct Sync {
    /// Only report, and write nothing
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    common: Common,
}

/// `verb` goes before each change, and `last` after them if nothing is amiss.
fn show(Synced { changes, problems }: &Synced, verb: &str, last: &str, sources: &Sources) -> Status {
    say(|out| changes.iter().try_for_each(|change| writeln!(out, "{verb} {}", printable(change))));
    show_diagnostics(problems, sources);
    if problems.is_empty() {
        say(|out| writeln!(out, "{}", printable(last)));
        return Status::Done;
    }
    if problems.iter().any(Diagnostic::is_error) { Status::NotDone } else { Status::Failed }
}

pub fn run(what: &What) -> Status {
    let (What::New(New { common, .. }) | What::Sync(Sync { common, .. })) = what;
    let paths = match what {
        What::New(New { unit, out, .. }) => {
            NewArchitecture { unit, paths: &common.paths, folder: out }.workspace_paths()
        }
        What::Sync(_) => common.paths.clone(),
    };
    with_workspace_on(&paths, common.settings(), |workspace, sources| match what {
        What::New(New { unit, out, .. }) => {
            let synced = workspace.new_architecture(&NewArchitecture { unit, paths: &common.paths, folder: out });
            let (folder, name) = (out.display(), unit.split('(').next().unwrap_or(unit));
            let next = format!("Now run `tickrig gen {folder} --unit {name}`, and `tickrig test {folder}`.");
            show(&synced.unwrap_or_else(|problems| Synced { problems, ..Synced::default() }), "Wrote", &next, sources)
        }
        What::Sync(Sync { check: false, .. }) => {
            show(&workspace.sync_architectures(true), "Wrote", "Up to date.", sources)
        }
        What::Sync(_) => {
            let synced = workspace.sync_architectures(false);
            let last = match synced.changes.len() {
                0 => "Up to date.".to_owned(),
                count => format!("Out of date: `tickrig arch sync` has {} to make.", counted(count, "change")),
            };
            let status = show(&synced, "To write:", &last, sources);
            if status == Status::Done && !synced.changes.is_empty() { Status::Failed } else { status }
        }
    })
}
