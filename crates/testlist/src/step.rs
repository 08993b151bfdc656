//! Runs what is not a test: make, a prologue, an environment's scripts. Each has a log, and must end with status 0.

use crate::driver::{Driver, Problem, Result, check_interruption};
use crate::list::Word;
use crate::logs::{self, Logs};
use crate::pipeline::Pipeline;
use crate::process::{Ending, Job, Launch};
use crate::sourcing;
use crate::variables::Variables;
use crate::watch::{Bounds, Stop, Watch};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

/// Where a module's programs run.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub driver: &'a Driver<'a>,
    pub folder: &'a Path,
    pub logs: &'a Logs,
    /// Is removed with the run, however that ends.
    pub scratch: &'a Path,
}

#[derive(Clone)]
pub struct Step<'a> {
    pub site: Site<'a>,
    /// For messages: `the prologue`.
    pub what: String,
    /// The name of its log.
    pub log: String,
    pub folder: &'a Path,
    /// With the variable that sets it.
    pub limit: Option<(Duration, &'static str)>,
    pub is_cleanup: bool,
}

impl<'a> Site<'a> {
    pub fn step(self, what: impl Into<String>, log: impl Into<String>) -> Step<'a> {
        Step { site: self, what: what.into(), log: log.into(), folder: self.folder, limit: None, is_cleanup: false }
    }

    pub fn watch(&self) -> Watch {
        Watch::new(self.driver.options.most_output)
    }
}

impl Step<'_> {
    /// Gives the end of its log.
    pub fn run(&self, pipeline: &Pipeline, variables: &Variables) -> Result<String> {
        self.run_beside(&mut self.site.watch(), pipeline, variables, true)
    }

    /// A command from the list. One that ends with `&` is not waited for.
    pub fn run_command(&self, watch: &mut Watch, command: &Word, variables: &Variables) -> Result {
        let mut run = || {
            let mut words = sourcing::expand(self, &command.text, variables)?;
            let waits = words.pop_if(|last| last == "&").is_none();
            self.run_beside(watch, &Pipeline::parse(words)?, variables, waits)
        };
        run().map(drop).map_err(|problem| problem.at(command.span))
    }

    /// The log is a file, not a pipe, so that servers that the step starts can outlive the driver.
    fn run_beside(&self, watch: &mut Watch, pipeline: &Pipeline, variables: &Variables, waits: bool) -> Result<String> {
        let Site { driver, logs, .. } = self.site;
        if !self.is_cleanup {
            check_interruption()?;
        }
        driver.step(&format!("Running {}", self.what));
        let (mut log, path) = logs.create(&logs.claim(&self.log), "log")?;
        let job =
            Job::start(&Launch { pipeline, folder: self.folder, variables }, [&log; 2]).map_err(|mut problem| {
                problem.diagnostic.message = format!("{} did not start: {}", self.what, problem.diagnostic.message);
                problem
            })?;
        watch.jobs.push(job);
        let most = watch.most_output;
        let floods = || log.metadata().is_ok_and(|log| log.len() > most as u64);
        let (limit, setting) = self.limit.unzip();
        let is_done = |watch: &Watch| !waits || watch.jobs.last().is_none_or(Job::has_ended) || floods();
        let stop = watch.until(Bounds::from_now(limit, self.is_cleanup), is_done).err();
        let stop = stop.or(floods().then_some(Stop::Flood(most)));
        let mut job = watch.jobs.pop().expect("it was just added");
        let problem = match (stop, job.ending()) {
            (None, ending) if ending == Ending::GOOD || !waits => return Ok(tail(&mut log)),
            (None, ending) => {
                let is_logged = path.metadata().is_ok_and(|log| log.len() > 0);
                let place = if is_logged { format!("; its log is {}", driver.name(&path)) } else { String::new() };
                Problem::new(format!("{} failed: it {ending}", self.what), format!("it must end with status 0{place}"))
            }
            (Some(stop), _) => {
                job.end();
                if stop == Stop::Interrupted {
                    return Err(Problem::interrupted());
                }
                stop.problem(&self.what, setting.unwrap_or_default())
            }
        };
        Err(Problem { log: tail(&mut log), ..problem })
    }
}

fn tail(log: &mut File) -> String {
    let start = log.metadata().map_or(0, |log| log.len().saturating_sub(logs::TAIL_BYTES as u64));
    let mut end = Vec::new();
    let _ = log.seek(SeekFrom::Start(start)).and_then(|_| log.take(logs::TAIL_BYTES as u64).read_to_end(&mut end));
    logs::tail(&end)
}
