//! `new`: writes an empty table for a unit.

use crate::Workspace;
use source::{Diagnostic, Span};
use std::io::ErrorKind;
use std::path::Path;
use table::Format;

impl Workspace<'_> {
    pub fn write_table(&self, unit: &str, out: &Path, force: bool) -> Result<(), Vec<Diagnostic>> {
        let error = |message: String, hint: &str| vec![Diagnostic::error(Span::NONE, message).hint(hint)];
        let format = Format::of(out)
            .ok_or_else(|| error(format!("{} is no table's name", out.display()), "end it in .csv or .xlsx"))?;
        let bytes =
            table::template(unit, &self.library, self.cycle).and_then(|draft| draft.write(&self.library, format));
        let bytes = bytes.map_err(|error| Vec::from_iter(self.lack_of_sources().into_iter().chain([error])))?;
        project::write_whole(out, force, |file| file.write_all(&bytes)).map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => {
                error(format!("{} exists", out.display()), "choose another name, or add `--force` to overwrite it")
            }
            _ => error(
                format!("cannot write {}: {cause}", out.display()),
                "check the folder, and close the file in the spreadsheet",
            ),
        })
    }
}
