//! `export`: code or a picture from a chart.

use crate::Workspace;
use source::{Diagnostic, Span};
use std::path::{Path, PathBuf};

type Checked<T> = Result<T, Vec<Diagnostic>>;

/// Every exported file says this in its first lines. One that does not is the user's own.
const MARK: &str = "exported by tickrig";
const HEAD: usize = 1_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    StructuredText,
}

pub struct Export<'a> {
    pub unit: Option<&'a str>,
    pub folder: &'a Path,
    pub force: bool,
}

impl Workspace<'_> {
    /// Gives the files that it has written.
    pub fn export_code(&self, language: Language, export: &Export<'_>) -> Checked<Vec<PathBuf>> {
        let (chart, lowered) = self.chosen_chart(export.unit)?;
        // Its block has another name if it shares its own with some other unit.
        let own = || chartcode::Lowered::of(lowered.drawn.clone(), &lowered.drawn.name, &chart.file);
        let renamed = (!chart.name.is(&chartcode::block_name(&lowered.drawn.name)))
            .then(|| self.threads.install(own))
            .transpose()?;
        let lowered = renamed.as_ref().unwrap_or(lowered);
        let files = self.threads.install(|| match language {
            Language::StructuredText => vec![("st", lowered.st())],
            Language::C => {
                let chartcode::Files { header, source } = lowered.c();
                vec![("h", header), ("c", source)]
            }
        });
        export.write(&lowered.program.ident, files)
    }
}

impl Export<'_> {
    /// Writes none if any is refused.
    fn write(&self, stem: &str, files: Vec<(&str, String)>) -> Checked<Vec<PathBuf>> {
        let error = |message: String, hint: &str| vec![Diagnostic::error(Span::NONE, message).hint(hint)];
        let paths: Vec<_> =
            files.iter().map(|(extension, _)| self.folder.join(format!("{stem}.{extension}"))).collect();
        let is_users = |path: &&PathBuf| {
            std::fs::read(path).is_ok_and(|bytes| !source::decode(&bytes[..bytes.len().min(HEAD)]).contains(MARK))
        };
        if let Some(path) = paths.iter().filter(|_| !self.force).find(is_users) {
            return Err(error(
                format!("{} exists, and is no export", path.display()),
                "choose another folder, or add `--force` to overwrite it",
            ));
        }
        for (path, (_, text)) in paths.iter().zip(&files) {
            project::write_whole(path, true, |file| file.write_all(text.as_bytes())).map_err(|cause| {
                error(
                    format!("cannot write {}: {cause}", path.display()),
                    "give `--out` a folder that you may write to",
                )
            })?;
        }
        Ok(paths)
    }
}
