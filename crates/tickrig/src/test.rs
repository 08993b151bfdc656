//! The `test` command's output.

use crate::arguments::Test;
use crate::console::{Bar, say, show_diagnostics, tell};
use crate::{Status, reports};
use result::Run;
use rig::Workspace;
use source::{Sources, counted};
use std::io::{self, Write};
use std::time::Instant;

pub fn test(workspace: &Workspace<'_>, flags: &Test, sources: &Sources) -> Status {
    if flags.list {
        let listed = workspace.list();
        show_diagnostics(&listed.diagnostics, sources);
        say(|out| list(out, &listed.run));
        return if listed.has_errors() { Status::NotDone } else { Status::Done };
    }
    let started = Instant::now();
    let tested = workspace.test(&Bar::new());
    show_diagnostics(&tested.diagnostics, sources);
    if !tested.run.suites.is_empty() {
        say(|out| report::terminal(out, &tested.run, started.elapsed(), flags.verbose));
    }
    let problems = reports::write(&workspace.project, &tested.run);
    show_diagnostics(&problems, sources);
    let errors = tested.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    if errors > 0 && !tested.run.suites.is_empty() {
        tell(&format!("Not every test could be run: see the {} above.", counted(errors, "error")));
    }
    let shortfalls = workspace.shortfalls(&tested.run);
    shortfalls.iter().for_each(|shortfall| tell(shortfall));
    match () {
        () if errors > 0 || problems.iter().any(source::Diagnostic::is_error) => Status::NotDone,
        () if tested.has_failures() || !shortfalls.is_empty() => Status::Failed,
        () => Status::Done,
    }
}

fn list(out: &mut dyn Write, run: &Run) -> io::Result<()> {
    for suite in &run.suites {
        for case in &suite.cases {
            let names: Vec<&str> = case.groups.iter().chain([&case.name]).map(String::as_str).collect();
            let tags = if case.tags.is_empty() { String::new() } else { format!(" [{}]", case.tags.join(", ")) };
            writeln!(out, "{}", report::printable(&format!("{}: {}{tags}", suite.location, names.join(" / "))))?;
        }
    }
    Ok(())
}
