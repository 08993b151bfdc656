//! Has the compiler translate a probe, and keeps what it shows.

use crate::entries::Entries;
use crate::tokens::Preprocessed;
use crate::{Outline, Program, RELAY_MARK, convert};
use native::{BuildError, Cache, Compiler, Language};
use std::error::Error;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Depth {
    /// Its text and symbols.
    Symbols,
    /// Also the types of what it defines.
    Used,
    /// Also, in C++, every class and inline function that it sees.
    All,
}

#[derive(Clone)]
pub struct Prober {
    pub compiler: Compiler,
    pub cache: Cache,
    pub language: Language,
    /// Where the compiler runs.
    pub folder: PathBuf,
    pub flags: Vec<String>,
}

/// The line that includes a file.
pub fn include(path: &Path) -> String {
    format!("#include \"{}\"\n", path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

impl Prober {
    /// The error has the compiler's own words from its second line on.
    pub fn read(&self, text: &str, depth: Depth) -> Result<Program, BuildError> {
        let program = self.read_once(text, depth)?;
        let expand = |(index, name)| format!("{name} *tickrig_instance_{index}[sizeof({name}) > 0];\n");
        let instances: String = program.unexpanded().into_iter().enumerate().map(expand).collect();
        if instances.is_empty() {
            return Ok(program);
        }
        // An instance that cannot be made stays opaque.
        Ok(self.read_once(&format!("{text}\n{instances}"), depth).unwrap_or(program))
    }

    fn compile(&self, source: &Path, own: &[&str]) -> Result<PathBuf, BuildError> {
        let flags: Vec<_> = self.flags.iter().cloned().chain(own.iter().map(|&flag| flag.to_owned())).collect();
        self.cache.compile(&self.compiler, &self.folder, source, &flags)
    }

    fn object(&self, source: &Path, depth: Depth) -> Result<PathBuf, BuildError> {
        let mut flags = vec!["-c", "-O0", "-fno-lto", "-fno-common", "-Wno-error"];
        flags.extend(if depth == Depth::Symbols { ["-g0"].iter() } else { ["-g", "-gdwarf-5", "-gz=none"].iter() });
        if depth == Depth::Symbols || self.language == Language::C {
            return self.compile(source, &flags);
        }
        let (classes, inline) = match self.compiler.is_clang {
            true => ("-fstandalone-debug", "-femit-all-decls"),
            false => ("-femit-class-debug-always", "-fkeep-inline-functions"),
        };
        flags.push(classes);
        if depth == Depth::Used {
            return self.compile(source, &flags);
        }
        flags.push("-fno-eliminate-unused-debug-types");
        // An inline function that nothing calls may hold another processor's assembly.
        self.compile(source, &[&flags[..], &[inline]].concat()).or_else(|_| self.compile(source, &flags))
    }

    fn read_once(&self, text: &str, depth: Depth) -> Result<Program, BuildError> {
        let source = self.cache.text(if self.language == Language::C { "probe.c" } else { "probe.cpp" }, text)?;
        let object = self.object(&source, depth)?;
        let expanded = self.compile(&source, &["-E", &format!("-D{RELAY_MARK}={RELAY_MARK}")])?;
        let failed = |cause: Box<dyn Error>| BuildError {
            message: format!("cannot read what `{}` wrote: {cause}", self.compiler.path.display()),
            hint: Some("check that it compiles for this computer, and that the cache has room".to_owned()),
        };
        // Another tickrig may see more in the same files.
        let version = std::env::current_exe().and_then(std::fs::metadata).and_then(|file| file.modified()).ok();
        let write = |path: &Path| -> Result<(), Box<dyn Error>> {
            let Preprocessed { files, tokens } = Preprocessed::read(&std::fs::read(&expanded)?, &self.folder);
            let entries = Entries::read(&std::fs::read(&object)?)?;
            let mut program = Program { outline: Outline::of(&tokens), files, tokens, ..Program::default() };
            convert::convert(&entries, self.language == Language::Cpp, &mut program);
            (program.defined, program.undefined) = (entries.defined, entries.undefined);
            Ok(std::fs::write(path, serde_json::to_vec(&program)?)?)
        };
        let kept =
            self.cache.made((&object, &expanded, version), "program.json", |path| write(path).map_err(failed))?;
        let read = || Ok(serde_json::from_slice(&std::fs::read(&kept)?)?);
        read().map_err(failed)
    }
}
