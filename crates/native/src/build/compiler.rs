//! Finds the user's compiler, and runs it.

use crate::Language;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Why something could not be built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildError {
    /// With the compiler's own output, as it is, from the second line on.
    pub message: String,
    pub hint: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Compiler {
    pub path: PathBuf,
    pub is_clang: bool,
    /// Differs between any two compilers.
    pub(super) identity: String,
}

impl BuildError {
    pub(crate) fn new(message: impl Into<String>, hint: &str) -> Self {
        Self { message: message.into(), hint: Some(hint.to_owned()) }
    }

    pub fn at(self, span: source::Span) -> source::Diagnostic {
        source::Diagnostic { hint: self.hint, ..source::Diagnostic::error(span, self.message) }
    }
}

/// The program of this name, or at this path.
pub(crate) fn find_program(name: &str) -> Option<PathBuf> {
    let with_suffix = |path: PathBuf| {
        let mut suffixed = path.clone().into_os_string();
        suffixed.push(std::env::consts::EXE_SUFFIX);
        [path, suffixed.into()].into_iter().find(|path| path.is_file())
    };
    if Path::new(name).components().count() > 1 {
        return with_suffix(std::path::absolute(name).ok()?);
    }
    std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| with_suffix(folder.join(name)))
}

impl Compiler {
    /// The one named; else that of `CC` or `CXX`; else the system's.
    pub fn find(language: Language, named: Option<&str>) -> Result<Self, BuildError> {
        let (variable, usual) = match language {
            Language::C => ("CC", ["cc", "gcc", "clang"]),
            Language::Cpp => ("CXX", ["c++", "g++", "clang++"]),
        };
        let from_environment = std::env::var(variable).ok().filter(|name| !name.trim().is_empty());
        let path = match named.or(from_environment.as_deref()) {
            Some(name) => find_program(name).ok_or_else(|| {
                let remedy = if named.is_some() { "`compiler` in arch.toml" } else { variable };
                BuildError::new(
                    format!("the compiler `{name}` was not found"),
                    &format!("install it, or name another with {remedy}"),
                )
            })?,
            None => usual.into_iter().find_map(find_program).ok_or_else(|| {
                BuildError::new(
                    format!("no compiler was found: none of `{}` is on the PATH", usual.join("`, `")),
                    "install gcc or clang, or name one with `compiler` in arch.toml",
                )
            })?,
        };
        let mut compiler = Self { path, is_clang: false, identity: String::new() };
        let macros = compiler.run("cannot run the compiler", Path::new("."), ["-E", "-dM", "-x", "c", "-"])?;
        if !macros.contains("__GNUC__") && !macros.contains("__clang__") {
            let message = format!("`{}` is neither gcc nor clang", compiler.path.display());
            return Err(BuildError::new(message, "name one of those with `compiler` in arch.toml"));
        }
        compiler.is_clang = macros.contains("__clang__");
        compiler.identity = format!("{:?} {} {macros}", compiler.path, super::inputs::stamp(&compiler.path));
        Ok(compiler)
    }

    /// Runs it in a folder, and gives what it printed. `failure` opens the message if it fails.
    pub fn run(
        &self,
        failure: &str,
        folder: &Path,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<String, BuildError> {
        let output = Command::new(&self.path).args(arguments).current_dir(folder).stdin(Stdio::null()).output();
        let output = output.map_err(|cause| {
            BuildError::new(
                format!("cannot run `{}`: {cause}", self.path.display()),
                "check the compiler's installation",
            )
        })?;
        if output.status.success() {
            return Ok(source::decode(&output.stdout));
        }
        let said = source::decode(&output.stderr);
        let said = if said.trim().is_empty() { output.status.to_string() } else { said };
        Err(BuildError { message: format!("{failure}:\n{}", said.trim_end()), hint: None })
    }
}
