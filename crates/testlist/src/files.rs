//! Reads, copies, removes and locks files.

use crate::driver::{Problem, Result, cannot};
use crate::platform;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

/// Of a list, a filter or the pools.
pub const LARGEST_SETTINGS: usize = 16 << 20;

/// `None` if there is no such file.
pub fn read(path: &Path, most: usize) -> Result<Option<Vec<u8>>> {
    match path.metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) && !path.is_symlink() => {
            Ok(None)
        }
        Ok(metadata) if !metadata.is_file() => Err(cannot("read", path)("it is not a file")),
        Ok(metadata) if metadata.len() > most as u64 => {
            let message = format!("`{}` is larger than the limit of {} MiB", path.display(), most >> 20);
            Err(Problem::new(message, "split it"))
        }
        _ => fs::read(path).map(Some).map_err(cannot("read", path)),
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result {
    project::write_whole(path, true, |out| out.write_all(bytes)).map_err(cannot("write", path))
}

pub fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// The name as one that cannot lead out of a folder.
pub fn confined(name: &str) -> String {
    let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
    if parts.is_empty() { "_".to_owned() } else { parts.join("/") }
}

/// Copies what `from` holds over what `to` holds. Links are followed, and the copies are writable.
pub fn overlay(from: &Path, to: &Path) -> Result {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry.map_err(cannot("copy", from))?;
        let copy = to.join(entry.path().strip_prefix(from).expect("a walk stays under its root"));
        let copied = match entry.file_type() {
            kind if kind.is_dir() => fs::create_dir_all(&copy),
            // A program that runs cannot be written to, but it can be replaced.
            kind if kind.is_file() => remove_file(&copy)
                .and_then(|()| fs::copy(entry.path(), &copy))
                .and_then(|_| platform::add_to_mode(&copy, 0o200)),
            _ => Err(io::Error::other("it is neither a file nor a folder")),
        };
        copied.map_err(cannot("copy", entry.path()))?;
    }
    Ok(())
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Also one that is not there, or that holds read-only folders.
pub fn remove_folder(folder: &Path) -> Result {
    if fs::remove_dir_all(folder).is_ok() || !folder.exists() {
        return Ok(());
    }
    for entry in WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_dir()) {
        let _ = platform::add_to_mode(entry.path(), 0o700);
    }
    fs::remove_dir_all(folder).map_err(cannot("remove", folder))
}

/// The user's own folder for the records of runs and for local environments.
pub fn private_folder() -> Result<PathBuf> {
    let folder = std::env::temp_dir().join(format!("tickrig-{}", platform::user_id()));
    let folder = std::path::absolute(&folder).map_err(cannot("find", &folder))?;
    make_folder(&folder, 0o700)?;
    if !is_my_folder(&folder) {
        return Err(Problem::new(format!("`{}` is not yours", folder.display()), "set `TMPDIR` to a folder that is"));
    }
    Ok(folder)
}

pub fn is_my_folder(folder: &Path) -> bool {
    folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir() && platform::is_mine(&metadata))
}

/// One that exists keeps its mode.
pub fn make_folder(folder: &Path, mode: u32) -> Result {
    let made = folder.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::create_dir(folder));
    match made {
        Err(_) if folder.is_dir() => Ok(()),
        made => made.and_then(|()| platform::set_mode(folder, mode)).map_err(cannot("make", folder)),
    }
}

/// A file that is locked until it is closed in every process that has it, however those end.
pub struct Lock {
    pub file: File,
    pub path: PathBuf,
}

impl Lock {
    /// Not locked yet.
    pub fn open(path: PathBuf) -> Result<Self> {
        Ok(Self { file: platform::open_shared(&path, true).map_err(cannot("open", &path))?, path })
    }

    /// `None` while another has it.
    pub fn try_take(path: &Path) -> Result<Option<Self>> {
        let lock = Self::open(path.to_owned())?;
        // Its last holder may have removed it meanwhile.
        let is_current =
            || matches!((lock.file.metadata(), path.metadata()), (Ok(a), Ok(b)) if platform::is_same_file(&a, &b));
        Ok((lock.try_alone()? && is_current()).then_some(lock))
    }

    /// What the file holds; a new file would not have the lock.
    pub fn replace(&self, bytes: &[u8]) -> Result {
        let mut file = &self.file;
        file.set_len(0)
            .and_then(|()| file.rewind())
            .and_then(|()| file.write_all(bytes))
            .map_err(cannot("write", &self.path))
    }

    pub fn try_alone(&self) -> Result<bool> {
        match self.file.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(cannot("lock", &self.path)(error)),
        }
    }
}

/// Whether some process has the file locked for itself alone.
pub fn is_locked(file: &File) -> bool {
    file.try_lock_shared().map(|()| file.unlock()).is_err()
}
