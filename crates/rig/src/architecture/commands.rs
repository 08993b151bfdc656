//! `arch new` and `arch sync`.

use super::{Found, ports_of, site};
use crate::Workspace;
use crate::workspace::distinct;
use arch::{Architecture, Changes};
use source::{Diagnostic, Span};
use std::path::{Path, PathBuf};
use table::{Column, Format, Own};

type Checked<T> = Result<T, Vec<Diagnostic>>;

/// Components come first, and the context follows from them. One more round finds nothing to do.
const MOST_ROUNDS: usize = 4;

pub struct NewArchitecture<'a> {
    pub unit: &'a str,
    /// As they were given: the unit's files and folders, and the architecture's folder.
    pub paths: &'a [PathBuf],
    pub folder: &'a Path,
}

impl NewArchitecture<'_> {
    /// The paths to open a workspace on. A C or C++ file is none of a workspace's, and gives way to its folder.
    pub fn workspace_paths(&self) -> Vec<PathBuf> {
        let is_native = |path: &Path| arch::c::is_code(path) && path.is_file();
        let folder = |path: &Path| Path::new(".").join(path.parent().unwrap_or(path));
        self.paths.iter().map(|path| if is_native(path) { folder(path) } else { path.clone() }).collect()
    }
}

#[derive(Default)]
pub struct Synced {
    /// A line for each change, with the file that it is in.
    pub changes: Vec<String>,
    /// What only the user can mend.
    pub problems: Vec<Diagnostic>,
}

/// As messages show it, which is also a path from the current folder.
pub(super) fn table_path(architecture: &Architecture, infix: &str) -> PathBuf {
    let stem: String =
        architecture.config.unit.chars().map(|sign| if sign.is_alphanumeric() { sign } else { '_' }).collect();
    Path::new(&architecture.name).join(format!("{stem}.{infix}csv"))
}

fn one(error: Diagnostic) -> Vec<Diagnostic> {
    vec![error]
}

impl<'s> Workspace<'s> {
    /// What is under another path, as the files now are.
    pub(crate) fn reopened(&self, path: &Path) -> Checked<Workspace<'s>> {
        Workspace::open(&[path.to_owned()], &self.current_dir, self.project.settings.clone(), self.sources)
    }

    fn found_in(&self, folder: &Path) -> Checked<&Found> {
        let is_there = |found: &&Found| project::real(&found.architecture.folder) == project::real(folder);
        self.architectures.iter().find(is_there).ok_or_else(|| {
            one(Diagnostic::error(Span::NONE, format!("the settings in {} were not found", folder.display()))
                .hint("see that `.gitignore` does not leave them out"))
        })
    }

    /// What the compiler and `sync` find amiss.
    fn problems(&self, found: &Found) -> Vec<Diagnostic> {
        let own = found.changes.iter().flat_map(|changes| changes.problems.clone());
        if found.architecture.config.language.is_native() {
            return own.collect();
        }
        let site = site(&found.architecture, &self.project, &self.library, &self.charts, self.sources);
        distinct(own.chain(self.threads.install(|| site.errors(&self.library))))
    }

    fn sync(&self, found: &Found, synced: &mut Synced, applies: bool, rounds: usize) -> Checked<()> {
        let (changes, architecture) = (found.changes.as_ref().map_err(Clone::clone)?, &found.architecture);
        if applies {
            changes.apply().map_err(one)?;
        }
        synced.changes.extend(changes.summary.iter().map(|line| format!("{}/{line}", architecture.name)));
        if applies && !changes.is_empty() && rounds > 1 {
            let now = self.reopened(&architecture.folder)?;
            return now.sync(now.found_in(&architecture.folder)?, synced, true, rounds - 1);
        }
        // What is yet to be added would be reported as missing.
        synced.problems.extend(if changes.is_empty() { self.problems(found) } else { changes.problems.clone() });
        Ok(())
    }

    /// Brings every architecture under the paths up to date; or, unless it `applies`, says what that would take.
    pub fn sync_architectures(&self, applies: bool) -> Synced {
        let mut synced = Synced::default();
        if self.architectures.is_empty() {
            let hint = "give a folder with an arch.toml; `tickrig arch new` writes one";
            synced.problems.push(Diagnostic::error(Span::NONE, "no test architecture was found").hint(hint));
        }
        for found in &self.architectures {
            let errors = self.sync(found, &mut synced, applies, MOST_ROUNDS).err();
            synced.problems.extend(errors.into_iter().flatten());
        }
        synced
    }

    pub fn new_architecture(&self, order: &NewArchitecture<'_>) -> Checked<Synced> {
        let folder = project::absolute(&project::real(&self.current_dir), order.folder);
        let (settings, name) = (folder.join(project::ARCHITECTURE_FILE), order.folder.display().to_string());
        if settings.exists() {
            let error = Diagnostic::error(Span::NONE, format!("{name} holds a test architecture already"));
            return Err(one(error.hint(format!("run `tickrig arch sync {name}`, or choose another folder"))));
        }
        let given = order.paths.iter().map(|path| project::absolute(&project::real(&self.current_dir), path));
        let places: Vec<_> = given.chain(order.paths.is_empty().then(|| self.project.root.clone())).collect();
        let paths = places.iter().map(|path| Architecture::relative(&folder, path)).collect();
        let ports = ports_of(order.unit, &self.library, &self.charts);
        let config =
            self.threads.install(|| arch::plc::settings(order.unit, paths, ports, &self.library, self.sources));
        let config = config.or_else(|error| {
            if self.library.bare_testee(order.unit, Span::NONE).is_ok() {
                return Err(one(error));
            }
            let native = self.threads.install(|| arch::c::configure(&places, order.unit, &folder, self.sources));
            native.map_err(one)?.ok_or_else(|| Vec::from_iter(self.lack_of_sources().into_iter().chain([error])))
        })?;
        let mut first = Changes::default();
        first
            .create(&settings, &config.text().map_err(one)?, "the settings")
            .and_then(|()| first.apply())
            .map_err(one)?;

        let written = self.reopened(&folder)?;
        let found = written.found_in(&folder)?;
        let mut synced = Synced::default();
        synced.changes.push(format!("{}/{}", found.architecture.name, first.summary[0]));
        written.sync(found, &mut synced, true, MOST_ROUNDS)?;
        if !synced.problems.iter().any(Diagnostic::is_error) {
            let whole = self.reopened(&folder)?;
            match whole.threads.install(|| whole.write_first_table(&found.architecture)) {
                Ok(line) => synced.changes.extend(line),
                Err(errors) => synced.problems.extend(errors),
            }
        }
        Ok(synced)
    }

    /// A table with all the columns, and one case that has what the unit gives in its first cycle.
    fn write_first_table(&self, architecture: &Architecture) -> Checked<Option<String>> {
        let name = table_path(architecture, "");
        let path = self.current_dir.join(&name);
        if path.exists() {
            return Ok(None);
        }
        let mut draft = table::template(&architecture.config.unit, &self.library, self.cycle).map_err(one)?;
        draft.title = Some(
            "A first table. Its expected values are recorded from the code: review them, and add cases.".to_owned(),
        );
        draft.columns.push(Column::Own(Own::Check));
        let cell = |column: &Column| match column {
            Column::Own(Own::Case) => "first cycle",
            Column::Own(Own::Check) => "TRUE",
            _ => "",
        };
        draft.rows = vec![draft.columns.iter().map(|column| cell(column).to_owned()).collect()];
        if let Err(errors) = self.complete_draft(&mut draft, true) {
            // Such as an output that is a block, and cannot be compared as a whole.
            let cells =
                errors.iter().filter(|error| self.sources.locate(error.span).is_some_and(|place| place.cell.is_some()));
            let refused: std::collections::BTreeSet<_> = cells.map(|error| error.span.end as usize).collect();
            let is_output = |column: Option<&Column>| matches!(column, Some(Column::Expect { .. }));
            for column in refused.into_iter().rev().filter(|&own| is_output(draft.columns.get(own))).collect::<Vec<_>>()
            {
                draft.columns.remove(column);
                draft.rows[0].remove(column);
            }
            self.complete_draft(&mut draft, true)?;
        }
        let bytes = draft.write(&self.library, Format::Csv).map_err(one)?;
        project::write_whole(&path, false, |file| file.write_all(&bytes)).map_err(|cause| {
            one(Diagnostic::error(Span::NONE, format!("cannot write {}: {cause}", name.display()))
                .hint("check the folder"))
        })?;
        Ok(Some(format!("{}: a first table", name.display())))
    }
}
