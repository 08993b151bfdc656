//! Builds a module and cleans it, so that the runs in one folder do not disturb each other.
//!
//! The first run builds, later ones share that build while it is current, and the last one cleans.

use crate::driver::{Attempt, Problem, Result, cannot};
use crate::files::{self, Lock};
use crate::pipeline::Pipeline;
use crate::process::Launch;
use crate::step::{Site, Step};
use crate::variables::{Variables, lcu_part, needed_program};
use crate::watch::capture;
use crate::{record, session, sourcing};
use rustc_hash::FxBuildHasher;
use std::ffi::OsString;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub const MAKEFILE: &str = "Makefile";
const FROM_TAT: &str = "MAKE_FROMTAT=defined";

/// A run's share in the build of a folder.
pub struct Build {
    /// Those with a Makefile, in the order in which they are built.
    folders: Vec<PathBuf>,
    variables: Variables,
    /// Locked to look at `users`, and so while building or cleaning.
    gate: PathBuf,
    /// Each run that uses the build has a shared lock. It holds the build's fingerprint.
    users: Option<Lock>,
    is_built: bool,
    /// The folders that were made for what the build installs.
    made: Vec<PathBuf>,
}

pub fn folders_to_build(folder: &Path) -> Vec<PathBuf> {
    let folders = lcu_part(folder).map(|part| part.join("test")).into_iter().chain([folder.to_owned()]);
    folders.filter(|folder| folder.join(MAKEFILE).is_file()).collect()
}

impl Build {
    /// `None` where there is no Makefile.
    pub fn of(folder: &Path, locks: &Path, variables: &Variables) -> Option<Self> {
        let folders = Some(folders_to_build(folder)).filter(|folders| !folders.is_empty())?;
        let gate = locks.join(format!("{:016x}.gate", FxBuildHasher.hash_one(folder.as_os_str().as_encoded_bytes())));
        Some(Self { folders, variables: variables.clone(), gate, users: None, is_built: false, made: Vec::new() })
    }

    pub fn enter(&mut self, site: Site<'_>, cleans: bool) -> Result {
        const BETWEEN_DRY_RUNS: Duration = Duration::from_secs(2);
        let arguments = self.variables.get("TAT_MAKE_ARGS").unwrap_or_default().to_string_lossy();
        let arguments = sourcing::expand(&site.step("", ""), &arguments, &self.variables).map_err(|mut problem| {
            problem.diagnostic.message.insert_str(0, "in `TAT_MAKE_ARGS`, ");
            problem
        })?;
        let mut next_dry_run = Instant::now();
        let name = site.driver.name(site.folder);
        site.driver.wait_for(|| {
            let Some(_gate) = Lock::try_take(&self.gate)? else {
                return Ok(Attempt::Waiting(format!("another run's `make` in `{name}`")));
            };
            let users = Lock::open(self.gate.with_extension("users"))?;
            let is_first = users.try_alone()?;
            if !is_first {
                let out_of_date = Attempt::Waiting(format!("the other runs in `{name}`, whose build is out of date"));
                if Instant::now() < next_dry_run {
                    return Ok(out_of_date);
                }
                if std::io::read_to_string(&users.file).ok() != Some(self.fingerprint(site, &arguments)?) {
                    next_dry_run = Instant::now() + BETWEEN_DRY_RUNS;
                    return Ok(out_of_date);
                }
            }
            users.file.lock_shared().map_err(cannot("lock", &users.path))?;
            let built = if is_first { self.build(site, cleans, &arguments, &users) } else { Ok(()) };
            self.users = Some(users);
            built?;
            self.is_built = true;
            Ok(Attempt::Done(()))
        })
    }

    fn build(&mut self, site: Site<'_>, cleans: bool, arguments: &[OsString], users: &Lock) -> Result {
        users.replace(b"")?;
        // The `make` of a run that was just killed may still be at work.
        record::sweep(site.driver, &[site.folder.to_owned()])?;
        // Makefiles written for the original count on these.
        let wanted = ["bin", "lib"].map(|name| site.folder.with_file_name(name));
        self.made = wanted.into_iter().filter(|folder| std::fs::create_dir(folder).is_ok()).collect();
        let (targets, last): (&[_], _) =
            if cleans { (&["clean", "all"], Some(FROM_TAT.into())) } else { (&["all"], None) };
        let all: Vec<_> = arguments.iter().cloned().chain(last).collect();
        self.folders.iter().try_for_each(|folder| self.make(site, folder, targets, &all))?;
        users.replace(self.fingerprint(site, arguments)?.as_bytes())
    }

    fn make(&self, site: Site<'_>, folder: &Path, targets: &[&str], arguments: &[OsString]) -> Result {
        let place = if folder == site.driver.options.folder {
            String::new()
        } else {
            format!(" in `{}`", site.driver.name(folder))
        };
        let step = site.step(format!("`make {}`{place}", targets.join(" ")), "make");
        let mut variables = self.variables.clone();
        variables.set("PWD", folder);
        Step { folder, is_cleanup: targets == ["clean"], ..step }
            .run(&command(targets, arguments)?, &variables)
            .map(drop)
    }

    /// Of what `make all` would do now, and of the files that those commands name: a target may be rebuilt every time.
    fn fingerprint(&self, site: Site<'_>, arguments: &[OsString]) -> Result<String> {
        let mut facts = Vec::new();
        for folder in &self.folders {
            let pipeline = command(&["-n", "all"], &[arguments, &[FROM_TAT.into()]].concat())?;
            let launch = Launch { pipeline: &pipeline, folder, variables: &self.variables };
            let commands = capture("`make -n all`", &launch, None, site.driver.options.most_output)?.output;
            let commands = String::from_utf8_lossy(&commands).into_owned();
            let words = commands.split(|c: char| c.is_whitespace() || "\"';<>|&()=".contains(c)).chain([MAKEFILE]);
            let files = words.filter_map(|word| folder.join(word).metadata().ok().filter(|file| file.is_file()));
            facts.push((Vec::from_iter(files.map(|file| (file.len(), file.modified().ok()))), commands));
        }
        Ok(format!("{:016x}", FxBuildHasher.hash_one((facts, arguments))))
    }

    /// Takes a share in what `makeEnv` has built.
    pub fn adopt(&mut self) -> Result {
        self.is_built = true;
        Lock::open(self.gate.with_extension("users")).map(|users| self.users = Some(users))
    }

    pub fn leave(mut self, site: Site<'_>, cleans: bool) -> Result {
        let Some(users) = self.users.take() else { return Ok(()) };
        let _gate = loop {
            match Lock::try_take(&self.gate)? {
                Some(gate) => break gate,
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        };
        users.file.unlock().map_err(cannot("unlock", &users.path))?;
        if !users.try_alone()? {
            return Ok(());
        }
        let mut folders = self.folders.iter().filter(|_| cleans && !session::exists(site.folder));
        let cleaned = folders.try_for_each(|folder| self.make(site, folder, &["clean"], &[FROM_TAT.into()]));
        self.made.iter().for_each(|folder| _ = std::fs::remove_dir(folder));
        let _ = files::remove_file(&users.path).and_then(|()| files::remove_file(&self.gate));
        // A Makefile that could not build will have said why.
        cleaned.or_else(|problem: Problem| if self.is_built { Err(problem) } else { Ok(()) })
    }
}

fn command(targets: &[&str], arguments: &[OsString]) -> Result<Pipeline> {
    let words = [needed_program("make", "for the Makefile")?].into_iter().chain(targets.iter().map(Into::into));
    Ok(Pipeline::of(words.chain(arguments.iter().cloned())))
}
