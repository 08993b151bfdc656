//! Judges one test by what its programs printed and how they ended, or makes that its reference.

use crate::driver::{Problem, Result, check_interruption};
use crate::environment::Environment;
use crate::filter::{Filters, Tools, drop_lines};
use crate::list::Test;
use crate::platform::Cause;
use crate::play::{self, Mishap, Played};
use crate::process::Ending;
use crate::reference::{Reference, Statuses};
use crate::step::Site;
use crate::variables::Variables;
use crate::{compare, files, logs, merge};
use result::{Case, Finding, FindingKind, Verdict, Weight};
use source::Sources;
use std::path::Path;
use std::time::{Duration, Instant};

/// Of each side of a difference, in a finding.
const LINES_SHOWN: usize = 20;
const LONGEST_LINE_SHOWN: usize = 400;
/// Of each program's output, in the log of a test that printed without end.
const KEPT_OF_A_FLOOD: usize = 1 << 20;

pub struct Tested {
    pub case: Case,
    pub differences: Option<String>,
    pub generated: Option<String>,
    /// Whether what failed is not the test, but what prepares it.
    pub is_unprepared: bool,
}

pub struct Trial<'a> {
    pub site: Site<'a>,
    pub filters: &'a Filters,
    pub environments: &'a [Environment],
    pub variables: &'a Variables,
    pub test: &'a Test,
    /// Of its logs.
    pub stem: &'a str,
}

/// A case that has not run.
pub fn skipped(test: &Test, reason: &str, sources: &Sources) -> Case {
    Case {
        groups: Vec::new(),
        name: test.name.text.clone(),
        tags: Vec::from_iter(test.number.clone()),
        location: sources.locate(test.name.span).unwrap_or_default(),
        verdict: Verdict::Skipped(reason.to_owned()),
        findings: Vec::new(),
        cycles: 0,
        elapsed: Duration::ZERO,
        waveform: None,
    }
}

impl Trial<'_> {
    /// `sourced` is how its `SOURCE` went.
    pub fn run(&self, sourced: Result) -> Tested {
        let start = Instant::now();
        let case = skipped(self.test, "", self.site.driver.sources);
        let mut tested = Tested { case, differences: None, generated: None, is_unprepared: sourced.is_err() };
        let played = sourced.and_then(|()| play::play(self.site, self.test, self.variables, self.environments));
        if let Err(problem) = played.and_then(|played| self.judge(played, &mut tested)) {
            tested.case.findings.push(self.finding(FindingKind::Setup, problem));
        }
        tested.case.findings.sort_by_key(|finding| finding.weight != Weight::Failure);
        let failures = || tested.case.findings.iter().filter(|finding| finding.weight == Weight::Failure);
        tested.case.verdict = match failures().next() {
            None => Verdict::Passed,
            Some(_) if failures().any(|finding| finding.kind.is_fault()) => Verdict::Fault,
            Some(_) => Verdict::Failed,
        };
        tested.case.elapsed = start.elapsed();
        tested
    }

    fn judge(&self, mut played: Played, tested: &mut Tested) -> Result {
        let Site { driver, folder, logs, .. } = self.site;
        let findings = &mut tested.case.findings;
        findings.extend(played.failed_epilogue.take().map(|it| self.finding(FindingKind::Setup, it.into_warning())));
        let output = self.whole_output(&mut played);
        logs.write(self.stem, "out.orig", &output)?;
        let with_output = |Mishap { kind, problem }| match problem.log.is_empty() {
            true => self.finding(kind, Problem { log: logs::tail(&output), ..problem }),
            false => self.finding(kind, problem),
        };
        if played.mishap.is_some() || played.is_tables {
            let mishap = played.mishap.or_else(|| mishap_of_tables(played.endings[0]));
            let is_setup = mishap.as_ref().is_some_and(|mishap| mishap.kind == FindingKind::Setup);
            tested.is_unprepared = played.failed_prologue || (played.is_tables && is_setup);
            findings.extend(mishap.map(with_output));
            return Ok(());
        }

        let generates = driver.options.generates;
        let reference = Reference::of(folder, &self.test.name.text, played.endings.len());
        let expected = reference.statuses(driver);
        let expected = if generates { expected.unwrap_or_default() } else { expected? };
        let (statuses, mut mishaps) = self.statuses(&played, &expected, &driver.name(&reference.status));
        mishaps.retain(|mishap| !generates || mishap.kind.is_fault());
        let is_sound = mishaps.is_empty();
        findings.extend(mishaps.into_iter().map(with_output));

        let output = self.filtered(output, played.is_on_lcu)?;
        let log = logs.write(self.stem, "out", &output)?;
        if !generates {
            return self.compare(&output, &log, &reference, tested);
        }
        if is_sound {
            // The signal may have cut the test short too.
            check_interruption()?;
            reference.write(&output, &statuses)?;
            tested.generated = Some(driver.name(&reference.output));
        }
        if is_sound && !statuses.is_empty() {
            let (test, file) = (&self.test.name.text, driver.name(&reference.status));
            driver.notice(&format!("`{test}` did not end with status 0, which {file} now expects"));
        }
        Ok(())
    }

    fn compare(&self, output: &[u8], log: &Path, reference: &Reference, tested: &mut Tested) -> Result {
        let Site { driver, logs, .. } = self.site;
        let name = driver.name(&reference.output);
        let Some(wanted) = files::read(&reference.output, driver.options.most_filtered())? else {
            let (log, test) = (driver.name(log), self.test.number.as_ref().unwrap_or(&self.test.name.text));
            let hint = format!("if {log} is right, `tat -g {test}` makes it the reference");
            let problem = Problem::new(format!("there is no reference {name}"), hint);
            tested.case.findings.push(self.finding(FindingKind::Output, problem));
            return Ok(());
        };
        let order_counts = driver.options.order_counts || self.test.number.is_none();
        let Some(difference) = compare::difference(&wanted, output, order_counts) else { return Ok(()) };
        let is_visible = |byte: &&u8| **byte != b'\r';
        let hint = match wanted.iter().filter(is_visible).eq(output.iter().filter(is_visible)) {
            true => "only the line ends differ: keep editors and version control from changing those in `ref`",
            false => "filter what varies between runs; if the change is meant, `-g` writes the reference anew",
        };
        let finding = self.finding(FindingKind::Output, Problem::new(format!("the output differs from {name}"), hint));
        let [expected, actual] = [b"< ", b"> "].map(|mark| side(&difference, mark));
        tested.case.findings.push(Finding { expected, actual, ..finding });
        tested.differences = Some(driver.name(&logs.write(self.stem, "diff", &difference)?));
        Ok(())
    }

    fn whole_output(&self, played: &mut Played) -> Vec<u8> {
        let options = self.site.driver.options;
        let mut outputs = std::mem::take(&mut played.outputs);
        if outputs.iter().map(Vec::len).sum::<usize>() > options.most_output {
            outputs.iter_mut().for_each(|output| output.truncate(KEPT_OF_A_FLOOD));
        }
        match self.test.number {
            Some(_) if !played.is_tables => merge::merge(&outputs, !options.order_counts),
            _ => outputs.pop().unwrap_or_default(),
        }
    }

    fn filtered(&self, mut output: Vec<u8>, is_on_lcu: bool) -> Result<Vec<u8>> {
        let Site { driver, folder, .. } = self.site;
        if is_on_lcu {
            // The prompts and results of a VxWorks shell.
            let prompts = self.environments.iter().map(|environment| format!("{}->", environment.name));
            let noise: Vec<_> = prompts.chain(["value = ".to_owned()]).collect();
            output =
                drop_lines(&output, |line| noise.iter().any(|it| memchr::memmem::find(line, it.as_bytes()).is_some()));
        }
        let tools = Tools { driver, folder, variables: self.variables };
        self.filters.of(driver, &self.test.name.text)?.apply(&tools, output, self.environments)
    }

    /// The programs' statuses, and where they are not as expected.
    fn statuses(&self, played: &Played, expected: &Statuses, file: &str) -> (Statuses, Vec<Mishap>) {
        let (mut statuses, mut mishaps) = (Statuses::new(), Vec::new());
        let mut programs = self.test.programs();
        for (number, &ending) in (1..).zip(&played.endings) {
            let span = programs.next().unwrap_or(&self.test.name).span;
            let what = if played.endings.len() == 1 { "the program".to_owned() } else { format!("program {number}") };
            let is_background = !played.has_foreground || number < played.endings.len();
            let wanted = expected.get(&number).copied().unwrap_or(0);
            let status = status_of(ending, wanted, is_background);
            statuses.extend(status.ok().filter(|&status| status != 0).map(|status| (number, status)));
            let (kind, message) = match status {
                Ok(status) if status == wanted => continue,
                Ok(status) => {
                    (FindingKind::ExitStatus, format!("{what} ended with status {status}, expected {wanted}"))
                }
                Err(FindingKind::Crash) => (FindingKind::Crash, format!("{what} crashed: it {ending}")),
                Err(kind) => (kind, format!("{what} {ending}, as a shell does when a command cannot start")),
            };
            let hint = match (status, ending) {
                (Ok(_), _) => format!("if that is right, `-g` notes it in {file}"),
                (_, Ending::Status(_)) => format!("`-g` does not accept that; if it is meant, write it into {file}"),
                _ => "no reference can expect a crash".to_owned(),
            };
            mishaps.push(Mishap { kind, problem: Problem::new(message, hint).at(span) });
        }
        (statuses, mishaps)
    }

    fn finding(&self, kind: FindingKind, Problem { diagnostic, log }: Problem) -> Finding {
        let locate = |span| self.site.driver.sources.locate(span);
        Finding {
            kind,
            weight: if diagnostic.is_error() { Weight::Failure } else { Weight::Warning },
            step: String::new(),
            location: locate(diagnostic.span).or_else(|| locate(self.test.name.span)).unwrap_or_default(),
            message: diagnostic.message,
            expected: None,
            actual: Some(log).filter(|log| !log.is_empty()),
            cycle: 0,
            time: Duration::ZERO,
            hint: diagnostic.hint,
            call_chain: Vec::new(),
            waveform: None,
        }
    }
}

/// The status that an ending counts as, or the kind of fault that it is.
fn status_of(ending: Ending, wanted: i32, is_background: bool) -> std::result::Result<i32, FindingKind> {
    const SIGKILL: i32 = 9;
    const KILLED: i32 = Ending::SIGNALLED + SIGKILL;
    match (ending, ending.cause()) {
        (Ending::Status(status), _) if status == wanted => Ok(status),
        (_, Some(Cause::Crash)) => Err(FindingKind::Crash),
        (Ending::Status(126 | 127), _) => Err(FindingKind::Setup),
        // A test may ask its server to end. One that is killed outright may have run out of memory.
        (Ending::Signal(SIGKILL) | Ending::Status(KILLED), _) if is_background => Ok(KILLED),
        (_, Some(Cause::Request)) if is_background => Ok(0),
        (Ending::Signal(_) | Ending::Status(KILLED), _) => Err(FindingKind::Crash),
        (Ending::Status(status), _) => Ok(status),
    }
}

/// From how `tickrig test` ended.
fn mishap_of_tables(ending: Ending) -> Option<Mishap> {
    let (kind, message) = match ending {
        Ending::GOOD => return None,
        Ending::Status(1) => (FindingKind::ExitStatus, "a case of the tables failed"),
        _ => (FindingKind::Setup, "the tables could not all be run"),
    };
    Some(Mishap { kind, problem: Problem::new(message, "`tickrig test` on the same path shows more") })
}

/// The first lines of a difference that have this mark.
fn side(difference: &[u8], mark: &[u8]) -> Option<String> {
    let mut lines = compare::lines(difference).filter_map(|line| compare::without_end(line).strip_prefix(mark));
    let shorten = |line: &[u8]| {
        let more = if line.len() > LONGEST_LINE_SHOWN { "…" } else { "" };
        format!("{}{more}\n", String::from_utf8_lossy(&line[..line.len().min(LONGEST_LINE_SHOWN)]))
    };
    let shown: String = lines.by_ref().take(LINES_SHOWN).map(shorten).collect();
    Some(shown + lines.next().map_or("", |_| "…\n")).filter(|shown| !shown.is_empty())
}
