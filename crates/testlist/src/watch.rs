//! Waits for programs, gathers their output, and keeps them to their limits.

use crate::driver::{Problem, Result};
use crate::platform;
use crate::process::{Job, Launch};
use std::fs::File;
use std::io::{self, Read};
use std::time::{Duration, Instant};

/// How soon an interruption is noticed.
const TICK: Duration = Duration::from_millis(25);
const CHUNK: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Timeout(Duration),
    /// Of more than this many bytes.
    Flood(usize),
    Interrupted,
}

impl Stop {
    /// `setting` is what sets the time limit.
    pub fn problem(self, what: &str, setting: &str) -> Problem {
        match self {
            Self::Timeout(limit) => Problem::new(
                format!("{what} timed out after {} s", limit.as_secs_f64()),
                format!("`{setting}` sets that limit, in seconds"),
            ),
            Self::Flood(most) => Problem::new(
                format!("{what} printed more than the limit of {} MiB", most >> 20),
                "if it is meant to, raise the limit with `--max-output`",
            ),
            Self::Interrupted => Problem::interrupted(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Bounds {
    start: Instant,
    limit: Option<Duration>,
    /// Cleaning up follows an interruption, and gives way only to a later one.
    is_cleanup: bool,
}

impl Bounds {
    pub fn from_now(limit: Option<Duration>, is_cleanup: bool) -> Self {
        Self { start: Instant::now(), limit, is_cleanup }
    }
}

#[derive(Default)]
pub struct Stream {
    /// `None` once every writer has closed it.
    pipe: Option<File>,
    pub bytes: Vec<u8>,
}

impl Stream {
    pub fn is_open(&self) -> bool {
        self.pipe.is_some()
    }
}

pub struct Watch {
    pub jobs: Vec<Job>,
    pub streams: Vec<Stream>,
    pub most_output: usize,
}

impl Watch {
    pub fn new(most_output: usize) -> Self {
        Self { jobs: Vec::new(), streams: Vec::new(), most_output }
    }

    /// The end to write to of one more stream.
    pub fn add_stream(&mut self) -> Result<File> {
        let (pipe, writer) = platform::pipe().map_err(|error| {
            Problem::new(format!("cannot make a pipe: {error}"), "raise `ulimit -n`, or lower `-j`")
        })?;
        self.streams.push(Stream { pipe: Some(pipe), bytes: Vec::new() });
        Ok(writer)
    }

    /// With its output and errors as one more stream.
    pub fn start(&mut self, launch: &Launch<'_>) -> Result {
        let writer = self.add_stream()?;
        self.jobs.push(Job::start(launch, [&writer; 2])?);
        Ok(())
    }

    pub fn until_last_ends(&mut self, bounds: Bounds) -> std::result::Result<(), Stop> {
        self.until(bounds, |watch| watch.jobs.last().is_none_or(Job::has_ended))
    }

    pub fn sleep(&mut self, bounds: Bounds, time: Duration) -> std::result::Result<(), Stop> {
        let end = Instant::now() + time;
        self.until(bounds, |_| Instant::now() >= end)
    }

    /// Returns with all that was written by the time that `is_done` held.
    pub fn until(&mut self, bounds: Bounds, mut is_done: impl FnMut(&Self) -> bool) -> std::result::Result<(), Stop> {
        /// One Ctrl-C or one `timeout` may send several signals.
        const SAME_INTERRUPTION: Duration = Duration::from_secs(1);
        const LARGEST_PIPE: usize = 1 << 20;
        let mut borne = 0;
        while !is_done(self) {
            let elapsed = bounds.start.elapsed();
            if bounds.is_cleanup && elapsed < SAME_INTERRUPTION {
                borne = platform::interruptions();
            } else if platform::interruptions() > borne {
                return Err(Stop::Interrupted);
            }
            if let Some(limit) = bounds.limit.filter(|&limit| elapsed >= limit) {
                return Err(Stop::Timeout(limit));
            }
            self.gather(TICK)?;
        }
        for _ in 0..LARGEST_PIPE / CHUNK {
            if !self.gather(Duration::ZERO)? {
                break;
            }
        }
        Ok(())
    }

    /// Whether there was anything to read.
    fn gather(&mut self, longest: Duration) -> std::result::Result<bool, Stop> {
        let pipes: Vec<_> = self.streams.iter().map(|stream| stream.pipe.as_ref()).collect();
        let readable = platform::wait(&pipes, &Vec::from_iter(self.jobs.iter().flat_map(Job::bells)), longest);
        let mut chunk = [0; CHUNK];
        for (stream, _) in self.streams.iter_mut().zip(&readable).filter(|(_, is_readable)| **is_readable) {
            match stream.pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
                Some(Ok(count @ 1..)) => stream.bytes.extend_from_slice(&chunk[..count]),
                Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => stream.pipe = None,
            }
        }
        self.jobs.iter_mut().for_each(Job::update);
        if self.is_flooded() { Err(Stop::Flood(self.most_output)) } else { Ok(readable.contains(&true)) }
    }

    pub fn is_flooded(&self) -> bool {
        self.streams.iter().map(|stream| stream.bytes.len()).sum::<usize>() > self.most_output
    }

    /// What each stream has brought. Whatever still writes to one may go on, unheard.
    pub fn take_outputs(&mut self) -> Vec<Vec<u8>> {
        let take = |Stream { pipe, bytes }| {
            if let Some(mut pipe) = pipe {
                let _ = std::thread::Builder::new().spawn(move || io::copy(&mut pipe, &mut io::sink()));
            }
            bytes
        };
        self.streams.drain(..).map(take).collect()
    }
}

/// What one of the driver's own tools did.
pub struct Captured {
    pub ending: crate::process::Ending,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// Runs a tool to its end, with its output and errors apart. `what` names it in messages.
pub fn capture(what: &str, launch: &Launch<'_>, limit: Option<Duration>, most_output: usize) -> Result<Captured> {
    let mut watch = Watch::new(most_output);
    let job = Job::start(launch, [&watch.add_stream()?, &watch.add_stream()?])?;
    watch.jobs.push(job);
    if let Err(stop) = watch.until_last_ends(Bounds::from_now(limit, false)) {
        watch.jobs[0].end();
        return Err(stop.problem(what, "TEST_WAIT"));
    }
    let [output, errors] = watch.take_outputs().try_into().expect("there are two streams");
    Ok(Captured { ending: watch.jobs[0].ending(), output, errors })
}
