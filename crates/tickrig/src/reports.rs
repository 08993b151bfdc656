//! The files that a run is asked to leave.

use result::Run;
use rig::{Project, write_whole};
use source::{Diagnostic, Span};
use std::io::{self, Write};
use std::path::Path;

/// Gives what went wrong.
pub fn write(project: &Project, run: &Run) -> Vec<Diagnostic> {
    let settings = &project.settings;
    let mut problems = Vec::new();
    for (path, render) in [
        (&settings.junit, report::junit as fn(&mut dyn Write, &Run) -> io::Result<()>),
        (&settings.json, report::json),
        (&settings.lcov, report::lcov),
        (&settings.cobertura, report::cobertura),
    ] {
        problems.extend(path.as_deref().and_then(|path| {
            refuse_input(project, path).and_then(|()| write_file(path, |out| render(out, run))).err()
        }));
    }
    let Some(folder) = &settings.vcd else { return problems };
    let cases = run.suites.iter().flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)));
    for ((suite, case), path) in cases.zip(report::vcd_paths(run)) {
        let (Some(waveform), path) = (&case.waveform, folder.join(path)) else { continue };
        if let Err(error) = write_file(&path, |out| report::vcd(out, suite, case)) {
            problems.push(error);
            break;
        }
        if waveform.truncated {
            let message =
                format!("{} ends at cycle {}: the case has too many changes", path.display(), waveform.cycles.end);
            problems.push(
                Diagnostic::warning(Span::NONE, message).hint("split the case with `Keep state` to see more of it"),
            );
        }
    }
    problems
}

/// `--junit tests.csv`, typed for `--junit out.xml tests.csv`, must not destroy the table.
fn refuse_input(project: &Project, path: &Path) -> Result<(), Diagnostic> {
    if !project.is_edited_by_hand(path) {
        return Ok(());
    }
    Err(Diagnostic::error(Span::NONE, format!("{} is a source or a table, and is not overwritten", path.display()))
        .hint("give the report another name"))
}

pub fn write_file(path: &Path, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
    write_whole(path, true, render).map_err(|error| {
        Diagnostic::error(Span::NONE, format!("cannot write {}: {error}", path.display()))
            .hint("check the path and its permissions")
    })
}
