//! What a test is expected to print, and the statuses that it is expected to end with.

use crate::driver::{Driver, Problem, Result, cannot};
use crate::{files, platform};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Those other than 0, by the program's number from 1.
pub type Statuses = BTreeMap<usize, i32>;

pub struct Reference {
    pub output: PathBuf,
    pub status: PathBuf,
    /// How many the test has.
    programs: usize,
}

impl Reference {
    pub fn of(folder: &Path, test: &str, programs: usize) -> Self {
        let stem = folder.join("ref").join(files::confined(test));
        Self { output: stem.with_added_extension("ref"), status: stem.with_added_extension("status"), programs }
    }

    /// A line is the last program's status, or `k - status` for the *k*th.
    pub fn statuses(&self, driver: &Driver<'_>) -> Result<Statuses> {
        let Some(bytes) = files::read(&self.status, files::LARGEST_SETTINGS)? else { return Ok(Statuses::new()) };
        let mut statuses = Statuses::new();
        let text = source::decode(&bytes);
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let (program, status) = match line.split_once('-') {
                Some((program, status)) => (program.trim().parse().unwrap_or(0), status),
                None => (self.programs, line),
            };
            let status = status.trim().parse::<u8>().ok().filter(|_| (1..=self.programs).contains(&program));
            if status.is_none_or(|status| statuses.insert(program, status.into()).is_some()) {
                let message =
                    format!("line {} of `{}` is no status of this test", index + 1, driver.name(&self.status));
                return Err(Problem::new(message, "write one number from 0 to 255, or let `-g` write the file"));
            }
        }
        statuses.retain(|_, status| *status != 0);
        Ok(statuses)
    }

    pub fn write(&self, output: &[u8], statuses: &Statuses) -> Result {
        let replace = |path: &Path, bytes: &[u8]| {
            // Some version control systems keep files read-only.
            let _ = platform::add_to_mode(path, 0o200);
            files::write(path, bytes)
        };
        replace(&self.output, output)?;
        if statuses.is_empty() {
            return files::remove_file(&self.status).map_err(cannot("remove", &self.status));
        }
        let line = |(&program, status): (&usize, &i32)| match program == self.programs {
            true => format!("{status}\n"),
            false => format!("{program} - {status}\n"),
        };
        replace(&self.status, statuses.iter().map(line).collect::<String>().as_bytes())
    }
}
