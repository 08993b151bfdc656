//! Starts a pipeline, and learns how it ended.

use crate::driver::{Problem, Result, cannot};
use crate::pipeline::{Input, Pipeline, Stage, Target};
use crate::platform::{self, Bell, Cause, Marks, TAGS};
use crate::variables::Variables;
use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Status(i32),
    Signal(i32),
}

impl Ending {
    pub const GOOD: Self = Self::Status(0);

    /// A shell passes on a signal that ended its command as a status above this.
    pub const SIGNALLED: i32 = 128;

    fn of(status: ExitStatus) -> Self {
        platform::signal_of(status).map_or(Self::Status(status.code().unwrap_or(-1)), Self::Signal)
    }

    fn signal(self) -> Option<(&'static str, Cause)> {
        match self {
            Self::Status(status) => platform::describe_signal(status - Self::SIGNALLED),
            Self::Signal(signal) => platform::describe_signal(signal),
        }
    }

    pub fn cause(self) -> Option<Cause> {
        self.signal().map(|(_, cause)| cause)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.signal()) {
            (Self::Status(status), Some((name, _))) => {
                write!(out, "ended with status {status}, as a shell does after {name}")
            }
            (Self::Status(status), _) => write!(out, "ended with status {status}"),
            (Self::Signal(_), Some((name, _))) => write!(out, "was killed by {name}"),
            (Self::Signal(signal), None) => write!(out, "was killed by signal {signal}"),
        }
    }
}

pub struct Launch<'a> {
    pub pipeline: &'a Pipeline,
    pub folder: &'a Path,
    pub variables: &'a Variables,
}

/// The processes of a pipeline. Dropping it leaves them running.
pub struct Job {
    stages: Vec<std::result::Result<Ending, (Child, Bell)>>,
    /// `None` once it is empty, as the number may then be given to another.
    group: Option<u32>,
    tag: String,
}

impl Job {
    /// `captured` takes its output and its errors, where they are not redirected.
    pub fn start(launch: &Launch<'_>, captured: [&File; 2]) -> Result<Self> {
        let mut job = Self { stages: Vec::new(), group: None, tag: format!("{:x}", fastrand::u64(..)) };
        match job.start_stages(launch, captured) {
            Ok(()) => Ok(job),
            Err(problem) => {
                job.end();
                Err(problem)
            }
        }
    }

    fn start_stages(&mut self, launch: &Launch<'_>, captured: [&File; 2]) -> Result {
        let Pipeline { stages, input, output, errors, .. } = launch.pipeline;
        let programs: Vec<_> = stages.iter().map(|stage| launch.find(&stage.words[0])).collect::<Result<_>>()?;
        let mut stdin = launch.open_input(input)?;
        let to_file = launch.open_target(output)?;
        let errors_to_file = if errors == output { None } else { launch.open_target(errors)? };
        let stdout = to_file.as_ref().unwrap_or(captured[0]);
        let stderr = errors_to_file.as_ref().or(to_file.as_ref().filter(|_| errors == output)).unwrap_or(captured[1]);
        for (index, (stage, program)) in stages.iter().zip(&programs).enumerate() {
            let started = (|| {
                let pipe = (index + 1 < stages.len()).then(platform::pipe).transpose()?;
                let (next, writer) = pipe.unzip();
                let stdout = writer.as_ref().unwrap_or(stdout);
                let streams = (stdin.as_ref(), stdout, if stage.pipes_errors { stdout } else { stderr });
                let child = self.spawn(launch, program, stage, streams)?;
                stdin = next;
                Ok(child)
            })();
            let child = started.map_err(|error| not_started(&stage.words[0], &error))?;
            self.group.get_or_insert(child.id());
            let bell = Bell::of(&child);
            self.stages.push(Err((child, bell)));
        }
        Ok(())
    }

    fn spawn(
        &self,
        launch: &Launch<'_>,
        program: &Path,
        stage: &Stage,
        (stdin, stdout, stderr): (Option<&File>, &File, &File),
    ) -> io::Result<Child> {
        const TRIES_WHILE_BUSY: usize = 100;
        let tags = [OsStr::new(&self.tag)].into_iter().chain(launch.variables.get(TAGS));
        let tags = Vec::from_iter(tags).join(OsStr::new(":"));
        let spawn = |mut command: Command, name: &OsStr| {
            command.args(&stage.words[1..]).current_dir(launch.folder);
            command.env_clear().envs(&launch.variables.all).env(TAGS, &tags);
            command.stdin(stdin.map(File::try_clone).transpose()?.map_or(Stdio::null(), Stdio::from));
            command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
            platform::set_apart(&mut command, name, self.group);
            command.spawn()
        };
        let mut tries = 0..TRIES_WHILE_BUSY;
        loop {
            match spawn(Command::new(program), launch.pipeline.name.map_or(&stage.words[0], OsStr::new)) {
                // Another thread's child may, for a moment, hold open a script that was just copied.
                Err(error) if error.kind() == ErrorKind::ExecutableFileBusy && tries.next().is_some() => {
                    std::thread::sleep(Duration::from_millis(10));
                }
                Err(error) if platform::lacks_interpreter(&error) && is_text(&launch.folder.join(program)) => {
                    let mut shell = Command::new("/bin/sh");
                    shell.arg(program);
                    return spawn(shell, OsStr::new("/bin/sh"));
                }
                spawned => return spawned,
            }
        }
    }

    /// Notes the stages that have ended.
    pub fn update(&mut self) {
        for stage in &mut self.stages {
            if let Err((child, _)) = stage
                && let Some(status) = child.try_wait().transpose()
            {
                *stage = Ok(status.map_or(Ending::Status(-1), Ending::of));
            }
        }
        if self.has_ended() {
            self.group = self.group.filter(|&group| platform::group_exists(group));
        }
    }

    pub fn bells(&self) -> impl Iterator<Item = &Bell> {
        self.stages.iter().filter_map(|stage| stage.as_ref().err().map(|(_, bell)| bell))
    }

    pub fn has_ended(&self) -> bool {
        self.stages.iter().all(std::result::Result::is_ok)
    }

    /// The worst of the stages that have ended, and of those the last. A stage may well outlast its reader.
    pub fn ending(&self) -> Ending {
        let has_reader = |index: usize| index + 1 < self.stages.len();
        let endings = self.stages.iter().enumerate().filter_map(|(index, stage)| {
            stage
                .as_ref()
                .ok()
                .copied()
                .filter(|ending| !has_reader(index) || ending.cause() != Some(Cause::ClosedPipe))
        });
        let weight = |ending: &Ending| {
            (ending.cause() == Some(Cause::Crash), matches!(ending, Ending::Signal(_)), *ending != Ending::GOOD)
        };
        endings.max_by_key(weight).unwrap_or(Ending::GOOD)
    }

    /// With all that it has started.
    pub fn end(&mut self) {
        platform::end_processes(Marks { tag: &self.tag, stamp: None, group: self.group });
        self.update();
    }
}

impl Launch<'_> {
    fn find(&self, name: &OsStr) -> Result<PathBuf> {
        let name = self.at_home(Path::new(name));
        let own = Path::new(".").join(&name);
        let found = self.variables.find(name.as_os_str(), self.folder);
        let program = found.or_else(|| self.folder.join(&own).is_file().then_some(own)).ok_or_else(|| {
            let hint = match name.to_string_lossy().chars().find(|c| c.is_whitespace()) {
                Some(' ') => r#"for arguments, write `1 name "program argument"`, with one pair of quotes"#,
                Some(_) => "the name holds a special blank, such as a no-break space: type an ordinary one",
                None => "it must be in the test folder, in `../bin` or on PATH; does `make all` build it?",
            };
            Problem::new(format!("there is no program `{}`", name.display()), hint)
        })?;
        make_executable(&self.folder.join(&program), self.folder);
        Ok(program)
    }

    fn at_home(&self, path: &Path) -> PathBuf {
        match (path.strip_prefix("~"), self.variables.get("HOME")) {
            (Ok(rest), Some(home)) => Path::new(home).join(rest),
            _ => path.to_owned(),
        }
    }

    fn open(&self, path: &Path, options: &std::fs::OpenOptions) -> Result<Option<File>> {
        let path = self.folder.join(self.at_home(path));
        // Opening it would wait for its other end, beyond any time limit.
        if platform::is_named_pipe(&path) {
            let message = format!("cannot redirect to or from the named pipe `{}`", path.display());
            return Err(Problem::new(message, "let a shell do it: `sh -c {program < pipe}`"));
        }
        options.open(&path).map(Some).map_err(cannot("open", &path))
    }

    fn open_input(&self, input: &Input) -> Result<Option<File>> {
        match input {
            Input::Nothing => Ok(None),
            Input::File(path) => self.open(path, File::options().read(true)),
            Input::Bytes(bytes) => tempfile::tempfile()
                .and_then(|mut file| file.write_all(bytes).and_then(|()| file.rewind()).map(|()| Some(file)))
                .map_err(cannot("write to", &std::env::temp_dir())),
        }
    }

    fn open_target(&self, target: &Target) -> Result<Option<File>> {
        let Target::File { path, appends } = target else { return Ok(None) };
        self.open(path, File::options().write(true).create(true).append(*appends).truncate(!appends))
    }
}

/// Version control and archives lose the permission, so a script in the folder is given it.
pub fn make_executable(program: &Path, folder: &Path) {
    let is_own = program.strip_prefix(folder).is_ok_and(|name| crate::files::stays_inside(&name.to_string_lossy()));
    if is_own && program.is_file() && !platform::is_executable(program) {
        let _ = platform::add_to_mode(program, 0o100);
    }
}

fn is_text(program: &Path) -> bool {
    let mut start = [0; 128];
    File::open(program)
        .and_then(|mut file| io::Read::read(&mut file, &mut start))
        .is_ok_and(|n| !start[..n].contains(&0))
}

fn not_started(name: &OsStr, error: &io::Error) -> Problem {
    let hint = match error.kind() {
        ErrorKind::NotFound => "the interpreter in its `#!` line is missing, or that line ends with a carriage return",
        _ => "check that it is an executable for this machine, and that you may run it",
    };
    Problem::new(format!("cannot start `{}`: {error}", name.display()), hint)
}
