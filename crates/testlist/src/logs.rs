//! A run's folder under `tatlogs`.

use crate::driver::{Result, cannot};
use crate::files;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub struct Logs {
    folder: PathBuf,
    /// For each that is taken, how many have been tried after it.
    stems: Mutex<HashMap<String, usize>>,
}

impl Logs {
    /// The folder is made when a file needs it, since `make clean` often removes `tatlogs`.
    pub fn under(module: &Path) -> Self {
        let first = format!("run{}", std::process::id());
        let mut folders = (0..).map(|index| module.join("tatlogs").join(numbered(&first, index)));
        Self { folder: folders.find(|folder| !folder.exists()).unwrap_or_default(), stems: Mutex::default() }
    }

    /// A start for the names of files that no other log has, even where letter case is ignored.
    pub fn claim(&self, name: &str) -> String {
        let mut stems = self.stems.lock().expect("nothing panics under this lock");
        let name = files::confined(name);
        let mut stem = name.clone();
        while stems.contains_key(&stem.to_lowercase()) {
            let tried = stems.entry(name.to_lowercase()).or_default();
            *tried += 1;
            stem = numbered(&name, *tried);
        }
        stems.insert(stem.to_lowercase(), 0);
        stem
    }

    pub fn create(&self, stem: &str, extension: &str) -> Result<(File, PathBuf)> {
        const TRIES: usize = 10;
        let path = self.folder.join(format!("{stem}.{extension}"));
        let open = || File::options().read(true).append(true).create(true).open(&path);
        let mut file = open();
        // Another run may remove an empty `tatlogs` just as this one makes it.
        for _ in 0..TRIES {
            if file.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
                file = fs::create_dir_all(path.parent().unwrap_or(&self.folder)).and_then(|()| open());
            }
        }
        Ok((file.map_err(cannot("write", &path))?, path))
    }

    pub fn write(&self, stem: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
        let (mut file, path) = self.create(stem, extension)?;
        file.write_all(bytes).map_err(cannot("write", &path))?;
        Ok(path)
    }

    /// Removes all, or only the empty logs of steps; and then the folders, if they are empty.
    pub fn tidy(&self, keeps: bool) {
        if !keeps {
            let _ = files::remove_folder(&self.folder);
        }
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry.path().extension().is_some_and(|it| it == "log") && entry.metadata().is_ok_and(|it| it.len() == 0)
            {
                let _ = fs::remove_file(entry.path());
            }
        }
        self.folder.ancestors().take(2).for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

/// `name`, `name~2`, `name~3` and so on.
fn numbered(name: &str, index: usize) -> String {
    if index == 0 { name.to_owned() } else { format!("{name}~{}", index + 1) }
}

/// The last lines of a log, as far as people will read them.
pub fn tail(log: &[u8]) -> String {
    const LINES: usize = 40;
    let text = String::from_utf8_lossy(&log[log.len().saturating_sub(TAIL_BYTES)..]);
    let lines: Vec<_> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(LINES)..].join("\n")
}

pub const TAIL_BYTES: usize = 8 << 10;
