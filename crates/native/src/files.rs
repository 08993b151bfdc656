//! The user's C and C++ files, which the compiler's tools know only by their lines.

use rustc_hash::FxHashMap;
use source::{Location, Sources, Span};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub struct File {
    pub name: String,
    pub text: Arc<str>,
    starts: Vec<usize>,
}

pub struct Files {
    current_dir: PathBuf,
    /// Where the glue and the runtime lie.
    cache: PathBuf,
    read: Mutex<FxHashMap<PathBuf, Option<Arc<File>>>>,
}

pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// `Tank::fill`, for a symbol.
pub fn function_name(symbol: &str) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    let demangled = || cpp_demangle::Symbol::new(symbol).ok()?.demangle(&options).ok();
    symbol.starts_with("_Z").then(demangled).flatten().unwrap_or_else(|| symbol.to_owned())
}

impl File {
    /// The bytes of a line, counted from 1, without its indentation and its end.
    fn range(&self, line: u32) -> Option<std::ops::Range<usize>> {
        let start = *self.starts.get((line as usize).checked_sub(1)?)?;
        let whole = self.text[start..self.starts.get(line as usize).copied().unwrap_or(self.text.len())].trim_end();
        Some(start + whole.len() - whole.trim_start().len()..start + whole.len())
    }

    pub fn line(&self, line: u32) -> Option<&str> {
        Some(&self.text[self.range(line)?])
    }

    pub fn span(&self, file: source::FileId, line: u32) -> Option<Span> {
        self.range(line).map(|range| Span { file, start: range.start as u32, end: range.end as u32 })
    }
}

impl Files {
    pub fn new(current_dir: &Path, cache: &Path) -> Self {
        Self { current_dir: canonical(current_dir), cache: canonical(cache), read: Mutex::default() }
    }

    /// `None` for one that is the system's or tickrig's, or cannot be read.
    pub fn get(&self, path: &Path) -> Option<Arc<File>> {
        let read = || {
            let path = path.canonicalize().ok()?;
            let is_users = !path.starts_with(&self.cache) && !crate::build::is_the_systems(&path);
            let text = source::decode(&std::fs::read(&path).ok().filter(|_| is_users)?);
            let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
            let name = path.strip_prefix(&self.current_dir).unwrap_or(&path).display().to_string();
            Some(Arc::new(File { name, text: text.into(), starts }))
        };
        self.read.lock().unwrap_or_else(PoisonError::into_inner).entry(path.to_owned()).or_insert_with(read).clone()
    }

    pub fn location(&self, path: &Path, line: u32) -> Option<Location> {
        let (file, sources) = (self.get(path)?, Sources::default());
        sources.locate(file.span(sources.add_text(&file.name, file.text.clone()), line)?)
    }
}
