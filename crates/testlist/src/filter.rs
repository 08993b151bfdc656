//! Takes from an output what differs from run to run.

use crate::compare::{lines, without_end};
use crate::driver::{Driver, Problem, Result};
use crate::environment::Environment;
use crate::ere::{self, Fault};
use crate::pipeline::{Input, Pipeline};
use crate::process::{Ending, Launch};
use crate::variables::{Variables, needed_program};
use crate::watch::capture;
use crate::{files, logs, platform};
use regex::bytes::{Captures, Regex};
use source::{Diagnostic, Span};
use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A script can loop for ever.
const LONGEST_SED: Duration = Duration::from_secs(300);

/// Finds the filters of a module's tests. It reads them for each test, since a prologue or a test may write them.
pub struct Filters {
    pub folder: PathBuf,
    /// As given with `-f`.
    pub list: Option<PathBuf>,
    pub compiled: Mutex<HashMap<Vec<u8>, Arc<Patterns>>>,
}

/// Those of one `.grep` file.
pub struct Patterns {
    regex: Option<Regex>,
    /// Left to the system's grep.
    with_back_references: Vec<OsString>,
}

/// The filters of one test.
pub struct Filter {
    greps: Vec<Arc<Patterns>>,
    /// The files, and the arguments that give them to sed.
    seds: Vec<(PathBuf, [OsString; 2])>,
}

impl Filters {
    pub fn of(&self, driver: &Driver<'_>, test: &str) -> Result<Filter> {
        let mut filter = Filter { greps: Vec::new(), seds: Vec::new() };
        for (path, bytes) in self.files(driver, test, "grep")? {
            let mut compiled = self.compiled.lock().expect("nothing panics under this lock");
            let patterns = match compiled.get(&bytes) {
                Some(patterns) => patterns.clone(),
                None => Arc::new(Patterns::parse(driver, &path, &plain(&bytes))?),
            };
            compiled.insert(bytes, patterns.clone());
            filter.greps.push(patterns);
        }
        for (path, bytes) in self.files(driver, test, "sed")? {
            let arguments = match plain(&bytes) {
                script if script == bytes => ["-f".into(), path.strip_prefix(&self.folder).unwrap_or(&path).into()],
                script => ["-e".into(), platform::os_string(&script)],
            };
            filter.seds.push((path, arguments));
        }
        Ok(filter)
    }

    /// The filter of a list given with `-f` stands for both of the others.
    fn files(&self, driver: &Driver<'_>, test: &str, extension: &str) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let named = |stem: &Path| self.folder.join(stem).with_added_extension(extension);
        let mut paths = vec![named(Path::new("TestList")), named(Path::new(&files::confined(test)))];
        paths.dedup();
        if let Some(path) = self.list.as_deref().map(named).filter(|path| path.exists()) {
            if let Some(own) = paths.get(1).filter(|own| own.exists() && **own != path) {
                let message = format!("`{}` is not used: `{}` replaces it", driver.name(own), driver.name(&path));
                driver.report(Problem::new(message, "move its lines there, or run without `-f`").into_warning());
            }
            paths = vec![path];
        }
        let read = |path: PathBuf| Ok(files::read(&path, files::LARGEST_SETTINGS)?.map(|bytes| (path, bytes)));
        paths.into_iter().map(read).filter_map(Result::transpose).collect()
    }
}

/// Filters work on bytes, as outputs have no known encoding; only what editors on Windows add is undone.
fn plain(bytes: &[u8]) -> Vec<u8> {
    let is_marked = [&b"\xef\xbb\xbf"[..], b"\xff\xfe", b"\xfe\xff"].iter().any(|mark| bytes.starts_with(mark));
    let text = if is_marked { Cow::Owned(source::decode(bytes).into_bytes()) } else { Cow::Borrowed(bytes) };
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = text.split(|&byte| byte == end).map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    Vec::from_iter(lines).join(&b'\n')
}

impl Patterns {
    fn parse(driver: &Driver<'_>, path: &Path, bytes: &[u8]) -> Result<Self> {
        let line_span = |index: usize| {
            let text = source::decode(bytes);
            let start: usize = text.split_inclusive('\n').take(index).map(str::len).sum();
            let end = start + text[start..].find('\n').unwrap_or(text.len() - start);
            Span { file: driver.sources.add_text(driver.name(path), text), start: start as u32, end: end as u32 }
        };
        let invalid = |index: usize, fault: Fault| {
            let hint = "each line is an extended regular expression: put `\\` before a sign that stands for itself";
            Diagnostic::error(line_span(index), fault.to_string()).hint(hint)
        };
        let (mut translated, mut indices, mut with_back_references) = (Vec::new(), Vec::new(), Vec::new());
        for (index, line) in lines(bytes).map(without_end).enumerate().filter(|(_, line)| !line.is_empty()) {
            match ere::translate(line) {
                Ok(pattern) => {
                    translated.push(pattern);
                    indices.push(index);
                }
                Err(Fault::BackReference) => with_back_references.extend(["-e".into(), platform::os_string(line)]),
                Err(fault) => return Err(invalid(index, fault).into()),
            }
        }
        let first_that = |holds: &dyn Fn(Option<Regex>) -> bool| {
            translated.chunks(1).position(|one| holds(ere::any_of(one).ok())).map_or(0, |at| indices[at])
        };
        let regex = (!translated.is_empty()).then(|| ere::any_of(&translated)).transpose();
        let regex = regex.map_err(|fault| invalid(first_that(&|regex| regex.is_none()), fault))?;
        let drops_all = |regex: &Regex| regex.is_match(b"1 - \x01") && regex.is_match(b"\x02 \x03");
        if regex.as_ref().is_some_and(drops_all) {
            let span = line_span(first_that(&|regex| regex.as_ref().is_some_and(drops_all)));
            let warning = Diagnostic::warning(span, "this drops nearly every line, so that little is compared");
            driver.report(warning.hint("look for a stray blank, `|` or `*`").into());
        }
        Ok(Self { regex, with_back_references })
    }
}

/// Where the system's tools run on an output.
pub struct Tools<'a> {
    pub driver: &'a Driver<'a>,
    pub folder: &'a Path,
    pub variables: &'a Variables,
}

impl Filter {
    /// Which scripts sed is given.
    pub fn scripts(&self) -> Vec<PathBuf> {
        self.seds.iter().map(|(path, _)| path.clone()).collect()
    }

    pub fn apply(&self, tools: &Tools<'_>, mut output: Vec<u8>, environments: &[Environment]) -> Result<Vec<u8>> {
        for patterns in &self.greps {
            if let Some(regex) = &patterns.regex {
                output = drop_lines(&output, |line| regex.is_match(line));
            }
            if !patterns.with_back_references.is_empty() {
                let words = [needed_program("grep", "for a back-reference")?, "-avE".into()];
                let words = words.into_iter().chain(patterns.with_back_references.clone());
                output = tools.run("grep", words, output, &[0, 1])?;
            }
        }
        // As from grep.
        if !self.greps.is_empty() && output.last().is_some_and(|&last| last != b'\n') {
            output.push(b'\n');
        }
        let output = with_variables_for_names(output, environments);
        let Some((last, _)) = self.seds.last() else { return Ok(output) };
        let names: Vec<_> = self.seds.iter().map(|(path, _)| format!("`{}`", tools.driver.name(path))).collect();
        let arguments = self.seds.iter().flat_map(|(_, arguments)| arguments.clone());
        let words =
            [needed_program("sed", &format!("for `{}`", tools.driver.name(last)))?].into_iter().chain(arguments);
        tools.run(&format!("sed with {}", names.join(" and ")), words, output, &[0])
    }
}

impl Tools<'_> {
    fn run(&self, what: &str, words: impl Iterator<Item = OsString>, input: Vec<u8>, good: &[i32]) -> Result<Vec<u8>> {
        let pipeline = Pipeline { input: Input::Bytes(input), ..Pipeline::of(words) };
        let launch = Launch { pipeline: &pipeline, folder: self.folder, variables: self.variables };
        let limit = self.variables.limit("TEST_WAIT")?.unwrap_or(LONGEST_SED);
        let done = capture(what, &launch, Some(limit), self.driver.options.most_filtered())?;
        if !good.iter().any(|&status| done.ending == Ending::Status(status)) {
            let problem = Problem::new(format!("{what} {}", done.ending), "mend the filter where the message says");
            return Err(Problem { log: logs::tail(&done.errors), ..problem });
        }
        Ok(done.output)
    }
}

pub fn drop_lines(output: &[u8], is_dropped: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let mut kept = Vec::with_capacity(output.len());
    lines(output).filter(|line| !is_dropped(without_end(line))).for_each(|line| kept.extend_from_slice(line));
    kept
}

/// In one pass, longer names first: `ws1` is no part of `ws10`, and no variable's name is replaced in its turn.
fn with_variables_for_names(output: Vec<u8>, environments: &[Environment]) -> Vec<u8> {
    let mut names: Vec<_> = environments.iter().map(|environment| environment.name.as_str()).collect();
    if names.iter().all(|name| memchr::memmem::find(&output, name.as_bytes()).is_none()) {
        return output;
    }
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let any = Regex::new(&Vec::from_iter(names.into_iter().map(regex::escape)).join("|")).expect("names are short");
    let variable = |found: &Captures<'_>| {
        let environment = environments.iter().find(|environment| environment.name.as_bytes() == &found[0]);
        environment.map_or(&b""[..], |environment| environment.variable.as_bytes())
    };
    any.replace_all(&output, variable).into_owned()
}
