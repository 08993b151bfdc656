//! What an architecture lacks. Nothing here can take away or alter what a person wrote.

use crate::{Architecture, Checked, TextFile};
use source::{Diagnostic, Span};
use std::path::Path;

const BEGIN: &str = "// tickrig: `arch sync` writes the lines from here to its end mark. Checksum ";
const END: &str = "// tickrig: end of what `arch sync` writes.";

struct Edit {
    before: TextFile,
    after: TextFile,
    /// What has been inserted, as its offset in the text before and its length.
    insertions: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Changes {
    /// In the order in which they are written. Each file alone leaves the architecture fit for another `sync`.
    edits: Vec<Edit>,
    /// A line for each change, such as "TC_panel.st: the relay `start`".
    pub summary: Vec<String>,
    /// What no longer fits, and only the user can mend.
    pub problems: Vec<Diagnostic>,
}

fn checksum(lines: &str) -> String {
    let mixed = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x100_0193);
    let lines = lines.bytes().filter(|byte| !matches!(byte, b'\r' | b'\n'));
    format!("{:08x}", lines.fold(0x811C_9DC5, mixed))
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// Writes a file that does not exist, and leaves alone one that does.
    pub fn create(&mut self, path: &Path, text: &str, what: &str) -> Checked<()> {
        let file = TextFile::read(path)?;
        if file.exists() { Ok(()) } else { self.insert(&file, 0, text, what) }
    }

    /// Adds whole lines at an offset in the file's text as it was read; before the line there, if only space precedes
    /// the offset in it. Lines for the same place follow one another.
    pub fn insert(&mut self, file: &TextFile, at: usize, lines: &str, what: &str) -> Checked<()> {
        let indented = file.text[..at].trim_end_matches([' ', '\t']);
        let starts_line = at < file.text.len() && (indented.is_empty() || indented.ends_with(['\r', '\n']));
        let at = if starts_line { indented.len() } else { at };
        self.splice(file, at..at, lines, what)
    }

    fn splice(&mut self, file: &TextFile, range: std::ops::Range<usize>, lines: &str, what: &str) -> Checked<()> {
        let known = self.edits.iter().position(|edit| edit.before.path == file.path);
        let (current, mut insertions) =
            known.map_or((file, Vec::new()), |index| (&self.edits[index].after, self.edits[index].insertions.clone()));
        let shift: usize = insertions.iter().filter(|(at, _)| *at <= range.start).map(|(_, length)| length).sum();
        let after = current.spliced(range.start + shift..range.end + shift, lines)?;
        insertions.push((range.start, after.text.len().saturating_sub(current.text.len())));
        match known {
            Some(index) => (self.edits[index].after, self.edits[index].insertions) = (after, insertions),
            None => self.edits.push(Edit { before: file.clone(), after, insertions }),
        }
        self.summary.push(format!("{}: {what}", file.path.file_name().unwrap_or_default().to_string_lossy()));
        Ok(())
    }

    /// Keeps tickrig's own lines in a file, between two `//` marks. The user may write before and after them. Lines that
    /// the user has changed stay, and are a problem if tickrig would now write others. It is the file's last change.
    pub fn keep_generated(&mut self, path: &Path, lines: &str, what: &str) -> Checked<()> {
        let (file, sum) = (TextFile::read(path)?, checksum(lines));
        let marked = format!("{BEGIN}{sum}\n{lines}{END}\n");
        let Some(start) = file.text.find(BEGIN) else {
            if file.text.trim().is_empty() || !file.text.contains(END) && !Self::repeats(&file.text, lines) {
                return self.insert(&file, file.text.len(), &marked, what);
            }
            return self.refuse(path);
        };
        let rest = &file.text[start + BEGIN.len()..];
        if rest.starts_with(&sum) {
            return Ok(());
        }
        let found = rest.split_at_checked(sum.len()).and_then(|(old, rest)| Some((old, rest.split_once(END)?)));
        let Some((_, (_, after))) = found.filter(|(old, (inner, _))| *old == checksum(inner)) else {
            return self.refuse(path);
        };
        self.splice(&file, start..file.text.len() - after.len(), marked.trim_end(), what)
    }

    /// Whether a text with no marks holds what was once between them.
    fn repeats(text: &str, lines: &str) -> bool {
        lines.lines().any(|line| line.len() > 20 && !line.trim_start().starts_with("//") && text.contains(line))
    }

    fn refuse(&mut self, path: &Path) -> Checked<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let message = format!("the generated lines of {name} are out of date, and have been edited");
        let hint = "move your own lines to a component, delete the file, and run `tickrig arch sync`";
        self.problems.push(Diagnostic::error(Span::NONE, message).hint(hint));
        Ok(())
    }

    /// The text that a file will have.
    pub fn text_of(&self, path: &Path) -> Option<&str> {
        self.edits.iter().find(|edit| edit.after.path == path).map(|edit| edit.after.text.as_str())
    }

    /// Writes each file whole or not at all.
    pub fn apply(&self) -> Checked<()> {
        for Edit { before, after, .. } in &self.edits {
            let error = |message: String, hint: &str| Diagnostic::error(Span::NONE, message).hint(hint);
            let path = after.path.display();
            let mut is_changed = false;
            let written = project::write_whole(&after.path, before.exists(), |file| {
                file.write_all(after.bytes.as_deref().unwrap_or_default())?;
                // As late as can be: an editor may have saved the file since it was read.
                is_changed = std::fs::read(&after.path).ok() != before.bytes;
                if is_changed { Err(std::io::ErrorKind::Interrupted.into()) } else { Ok(()) }
            });
            written.map_err(|cause| match is_changed {
                true => error(format!("{path} was changed meanwhile, and is left as it is"), "run this again"),
                false => error(format!("cannot write {path}: {cause}"), "check its permissions and its folder's"),
            })?;
        }
        Ok(())
    }

    /// What `test` and `gen` say of an architecture that needs these changes.
    pub fn out_of_date(&self, architecture: &Architecture) -> Option<Diagnostic> {
        let (first, unit) = (self.summary.first()?, &architecture.config.unit);
        let more =
            if self.summary.len() > 1 { format!(", and {} more", self.summary.len() - 1) } else { String::new() };
        let message = format!("the test architecture of `{unit}` is out of date ({first}{more})");
        let warning = Diagnostic::warning(architecture.span(unit), message);
        Some(warning.hint(format!("run `tickrig arch sync {}`", architecture.name)))
    }
}
