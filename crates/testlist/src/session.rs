//! `.testSession`, which keeps the environments of `makeEnv` until `cleanEnv`.
//!
//! It has the original's lines, `type variable name`, and one that names the record.

use crate::driver::{Attempt, Driver, Problem, Result, cannot};
use crate::environment::Environment;
use crate::files;
use crate::list::Need;
use crate::record::{self, Record};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

const FILE: &str = ".testSession";
const RECORD: &str = "# record ";

pub fn exists(folder: &Path) -> bool {
    folder.join(FILE).is_file()
}

fn named_record(folder: &Path) -> io::Result<Option<PathBuf>> {
    let path = folder.join(FILE);
    let text = if path.metadata()?.is_file() { std::fs::read(path)? } else { Vec::new() };
    Ok(String::from_utf8_lossy(&text).lines().find_map(|line| line.strip_prefix(RECORD)).map(PathBuf::from))
}

/// Also where the folder is closed to this user.
pub fn may_name(folder: &Path, record: &Path) -> bool {
    match named_record(folder) {
        Ok(named) => named.is_some_and(|named| named == record),
        Err(error) => !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
    }
}

pub fn forget(folder: &Path, record: &Path) {
    if may_name(folder, record) {
        let _ = std::fs::remove_file(folder.join(FILE));
    }
}

fn text(record: &Record, set: &[Environment]) -> String {
    let line = |it: &Environment| format!("{} {} {}\n", it.kind.name(), it.variable, it.name);
    set.iter().map(line).chain([format!("{RECORD}{}\n", record.folder.display())]).collect()
}

/// `false` if another has been quicker.
pub fn claim(folder: &Path, record: &Record) -> Result<bool> {
    let path = folder.join(FILE);
    match project::write_whole(&path, false, |out| out.write_all(text(record, &[]).as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        written => written.map(|()| true).map_err(cannot("write", &path)),
    }
}

pub fn keep(folder: &Path, record: &Record, set: &[Environment]) -> Result {
    files::write(&folder.join(FILE), text(record, set).as_bytes())?;
    record.update(|state| state.is_session = true)
}

/// The folder's session, if it has one, once no other run uses it.
pub fn join(driver: &Driver<'_>, folder: &Path) -> Result<Option<Record>> {
    let path = folder.join(FILE);
    driver.wait_for(|| {
        let named = match named_record(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Attempt::Done(None)),
            named => named.map_err(cannot("read", &path))?,
        };
        if let Some(named) = &named {
            if named.try_exists().map_or(true, |exists| exists && !files::is_my_folder(named)) {
                let message = format!("`{}` is another user's session", driver.name(&path));
                return Err(Problem::new(message, "have them run `tat cleanEnv`, or test in a copy without that file"));
            }
            match Record::try_open(named)? {
                // It may have come along with a copy of the folder.
                Attempt::Done(Some(record)) if record.state().folders != [folder] => {}
                Attempt::Done(Some(record)) if !record.state().is_session => {
                    drop(record);
                    record::recover(driver, named);
                    return Ok(Attempt::Waiting("the cleaning up after a killed `makeEnv`".to_owned()));
                }
                Attempt::Done(None) => {}
                joined => return Ok(joined),
            }
        }
        if named_record(folder).is_ok_and(|now| now == named) {
            driver.notice(&format!("Removing {}, whose environments are gone", driver.name(&path)));
            files::remove_file(&path).map_err(cannot("remove", &path))?;
        }
        Ok(Attempt::Waiting(format!("`{}`", driver.name(&path))))
    })
}

/// The session's environments for up to `most` workers.
pub fn sets(session: &Record, needs: &[Need], most: usize) -> Result<Vec<Vec<Environment>>> {
    let sets = &session.state().sets;
    let kept = sets[0].iter().map(|environment| (&environment.variable, environment.kind));
    if !kept.eq(needs.iter().map(|need| (&need.variable.text, need.kind))) {
        let message = "the list names other environments than it did at `makeEnv`";
        return Err(Problem::new(message, "run `tat cleanEnv`, then `tat makeEnv`"));
    }
    Ok(if needs.is_empty() { vec![Vec::new(); most] } else { sets.iter().take(most).cloned().collect() })
}
