//! The variables that programs get, and the search for a program.

use crate::driver::{Options, Problem, Result, seconds};
use crate::platform::{self, TAGS};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Variables {
    pub all: BTreeMap<String, OsString>,
    /// A script that restores the variables and procedures that Tcl sources have defined.
    pub tcl: Vec<u8>,
}

impl Variables {
    pub fn inherited() -> Self {
        let all = std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
        Self { all: all.collect(), tcl: Vec::new() }
    }

    /// Those of the programs that a run starts in a module's test folder.
    pub fn for_module(folder: &Path, options: &Options, run: &str) -> Self {
        let mut variables = Self::inherited();
        let module = folder.parent().unwrap_or(folder);
        if variables.get("PATH").is_none() {
            variables.set("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        variables.prepend("PATH", ".", ":");
        variables.prepend("PATH", module.join("bin"), ":");
        variables.prepend(platform::LIBRARY_PATH, module.join("lib"), ":");
        for (name, first, separator) in [
            ("SHLIB_PATH", module.join("lib"), ":"),
            ("PYTHONPATH", module.join("lib/python/site-packages"), ":"),
            ("IDL_PATH", "-I ../idl".into(), " "),
        ] {
            if variables.get(name).is_some() {
                variables.prepend(name, first, separator);
            }
        }
        if variables.get("MODROOT").is_none() {
            variables.set("MODROOT", lcu_part(folder).unwrap_or(module.to_owned()));
        }
        variables.prepend(TAGS, run, ":");
        variables.set("PWD", folder);
        variables.set("NO_ERR_DISPLAY", "TRUE");
        options.variables.iter().for_each(|(name, value)| variables.set(name, value));
        // Sources written for the original read these of its globals.
        let [generate, no_clean, verbose] =
            [options.generates, !options.cleans, variables.get("TAT_VERBOSE").is_some()].map(u8::from);
        let process = std::process::id();
        let tcl = format!(
            "array set gv {{generate {generate} noClean {no_clean}}}; set verbose {verbose}; set PID {process}"
        );
        Self { tcl: tcl.into_bytes(), ..variables }
    }

    /// An empty one counts as unset.
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.all.get(name).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.all.insert(name.to_owned(), value.as_ref().to_owned());
    }

    pub fn prepend(&mut self, name: &str, first: impl AsRef<OsStr>, separator: &str) {
        let parts: Vec<_> = [first.as_ref()].into_iter().chain(self.get(name)).collect();
        self.set(name, parts.join(OsStr::new(separator)));
    }

    /// A time limit; one of 0 is none.
    pub fn limit(&self, name: &str) -> Result<Option<Duration>> {
        let Some(text) = self.get(name).map(OsStr::to_string_lossy) else { return Ok(None) };
        let limit = seconds(&text).map_err(|hint| Problem::new(format!("`{name}` is `{text}`"), hint))?;
        Ok(Some(limit).filter(|limit| !limit.is_zero()))
    }

    /// The executable of this name, as a path from `folder`.
    pub fn find(&self, name: &OsStr, folder: &Path) -> Option<PathBuf> {
        if name.as_encoded_bytes().contains(&b'/') {
            return folder.join(name).is_file().then(|| name.into());
        }
        let folders = |name: &str| self.get(name).into_iter().flat_map(std::env::split_paths);
        let roots = ["INTROOT", "INTLIST", "ACSROOT", "VLTROOT"].into_iter().flat_map(folders);
        let folders = folders("PATH").chain(roots.map(|root| root.join("bin")));
        let mut paths =
            folders.map(|it| if it.as_os_str().is_empty() { Path::new(".").join(name) } else { it.join(name) });
        paths.find(|path| platform::is_executable(&folder.join(path)))
    }
}

/// Of a module that has a `ws` and an `lcu` part, where this is the test folder of the former.
pub fn lcu_part(folder: &Path) -> Option<PathBuf> {
    folder.parent().filter(|part| part.ends_with("ws")).map(|part| part.with_file_name("lcu"))
}

/// One of the system's programs, which none in a test folder stands in for.
pub fn system_program(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
    let mut paths = folders.chain(["/usr/bin".into(), "/bin".into()]).map(|folder| folder.join(name));
    paths.find(|path| platform::is_executable(path))
}

pub fn needed_program(name: &str, purpose: &str) -> Result<OsString> {
    let missing = || Problem::new(format!("`{name}` is needed {purpose}, and is not on PATH"), "install it");
    system_program(name).map(Into::into).ok_or_else(missing)
}
