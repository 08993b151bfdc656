//! Keeps what the compiler has made. An entry is named by all that went into it, appears whole, and never changes.

use super::inputs::{ENVIRONMENT, digest, fingerprint, prerequisites};
use super::{BuildError, Compiler};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// An entry that has not been used for so many days is removed.
const DAYS_KEPT: u32 = 30;

#[derive(Clone, Debug)]
pub struct Cache {
    pub(crate) folder: PathBuf,
}

fn age(path: &Path) -> Option<Duration> {
    std::fs::metadata(path).ok()?.modified().ok()?.elapsed().ok()
}

impl Cache {
    /// The user's: `TICKRIG_CACHE`, or `tickrig` in the usual place for caches.
    pub fn open() -> Result<Self, BuildError> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let usual = || {
            let base = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
            Some(base.or_else(|| Some(variable("HOME")?.join(".cache")))?.join("tickrig"))
        };
        let folder = variable("TICKRIG_CACHE").or_else(usual);
        Self::at(&folder.ok_or_else(|| BuildError::new("there is no folder for builds", "set TICKRIG_CACHE to one"))?)
    }

    pub fn at(folder: &Path) -> Result<Self, BuildError> {
        let cache = Self { folder: std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()).join("builds") };
        std::fs::create_dir_all(&cache.folder).map_err(|cause| cache.unwritable(cause))?;
        let marker = cache.folder.join("pruned");
        if age(&marker).is_none_or(|age| age > DAY) && std::fs::write(&marker, "").is_ok() {
            cache.prune();
        }
        Ok(cache)
    }

    fn prune(&self) {
        for path in std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if age(&path).is_some_and(|age| age > DAY * DAYS_KEPT) {
                // What cannot be removed costs only room.
                let _ = std::fs::remove_dir_all(&path).or_else(|_| std::fs::remove_file(&path));
            }
        }
    }

    fn unwritable(&self, cause: std::io::Error) -> BuildError {
        let message = format!("cannot write to {}: {cause}", self.folder.display());
        BuildError::new(message, "make room there, or set TICKRIG_CACHE to another folder")
    }

    /// The entry of this name, if it has this file.
    fn find(&self, name: &str, file: &str) -> Option<PathBuf> {
        let entry = self.folder.join(name);
        if age(&entry).is_some_and(|age| age > DAY) {
            let _ = std::fs::File::open(&entry).and_then(|entry| entry.set_modified(SystemTime::now()));
        }
        Some(entry.join(file)).filter(|path| path.exists())
    }

    fn draft(&self) -> Result<tempfile::TempDir, BuildError> {
        tempfile::tempdir_in(&self.folder).map_err(|cause| self.unwritable(cause))
    }

    fn publish(&self, draft: &Path, name: &str, file: &str) -> Result<PathBuf, BuildError> {
        let entry = self.folder.join(name);
        if entry.exists() && !entry.join(file).exists() {
            let _ = std::fs::remove_dir_all(&entry);
        }
        // Another process may have made the same meanwhile.
        let outcome = std::fs::rename(draft, &entry);
        self.find(name, file)
            .ok_or_else(|| self.unwritable(outcome.err().unwrap_or(std::io::ErrorKind::NotFound.into())))
    }

    /// The file that `make` writes, which depends on `key` alone.
    pub fn made(
        &self,
        key: impl std::hash::Hash,
        file: &str,
        make: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<PathBuf, BuildError> {
        let name = digest((key, file));
        if let Some(path) = self.find(&name, file) {
            return Ok(path);
        }
        let draft = self.draft()?;
        make(&draft.path().join(file))?;
        self.publish(draft.path(), &name, file)
    }

    /// A file of this name and text, alone in a folder that is the same each time.
    pub fn text(&self, file: &str, text: &str) -> Result<PathBuf, BuildError> {
        self.made(text, file, |path| std::fs::write(path, text).map_err(|cause| self.unwritable(cause)))
    }

    /// What the compiler makes of one source in `folder` with these flags, which have `-c`, `-S` or `-E` and no `-o`.
    /// The file's name differs for each source and flags, and what the compiler writes besides lies next to it.
    pub fn compile(
        &self,
        compiler: &Compiler,
        folder: &Path,
        source: &Path,
        flags: &[String],
    ) -> Result<PathBuf, BuildError> {
        let key = digest((&compiler.identity, ENVIRONMENT.map(std::env::var_os), folder, source, flags));
        let (list, file) = (self.folder.join(format!("{key}.d")), format!("{key}.o"));
        let read = |rule: &[u8]| -> Vec<PathBuf> {
            prerequisites(&source::decode(rule)).into_iter().map(|path| folder.join(path)).collect()
        };
        let name = |read: &[PathBuf]| digest((&key, fingerprint(read, flags, folder)));
        if let Some(path) = std::fs::read(&list).ok().and_then(|rule| self.find(&name(&read(&rule)), &file)) {
            return Ok(path);
        }
        let draft = self.draft()?;
        let modified = |path: &Path| std::fs::metadata(path).and_then(|file| file.modified()).ok();
        let (started, rule) = (modified(draft.path()), draft.path().join("rule.d"));
        let output = draft.path().join(&file);
        let own =
            ["-MD", "-MT", "out", "-MF"].map(Path::new).into_iter().chain([&rule, Path::new("-o"), &output, source]);
        let failure = format!("{} does not compile", source.file_name().unwrap_or_default().to_string_lossy());
        compiler.run(&failure, folder, flags.iter().map(Path::new).chain(own))?;
        let read = std::fs::read(&rule).map_or_else(|_| vec![source.to_owned()], |rule| read(&rule));
        let name = name(&read);
        // The compiler may have read an earlier version of a file that was saved while it ran.
        let now = Some(SystemTime::now());
        if read.iter().map(|path| modified(path)).any(|time| time > started && time <= now) {
            return self.publish(draft.path(), &digest((name, now)), &file);
        }
        let _ = std::fs::rename(rule, list);
        self.publish(draft.path(), &name, &file)
    }
}
