//! Compares the components as they are with the plan, and adds the pieces that they lack.

use super::components::{Component, DIRECT, Piece, Plan, REFUSED};
use super::context::{self, Context, Instance};
use super::stub::indented;
use super::unit::Unit;
use super::{find, relay};
use crate::{Changes, Checked, TextFile};
use reflect::{Declaration, Outline, Token, short_name};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A file of the architecture.
pub struct Written {
    pub file: TextFile,
    pub tokens: Vec<Token>,
    pub outline: Outline,
}

/// The architecture with what it lacks.
#[derive(Default)]
pub struct Draft {
    pub changes: Changes,
    /// Each piece that is new, as it stands in its file, and the piece's own text.
    pub added: Vec<(PathBuf, String, String)>,
    /// The relays that only the glue has.
    pub direct: String,
    pub files: BTreeSet<PathBuf>,
}

/// What the compiler has taught.
#[derive(Default)]
pub struct Lessons {
    /// The texts of pieces that do not compile.
    pub refused: BTreeSet<String>,
    /// Files that stay as they are.
    pub broken: BTreeSet<PathBuf>,
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The architecture's own C and C++ files.
pub fn read(unit: &Unit<'_>) -> Checked<Vec<Written>> {
    let entries = std::fs::read_dir(&unit.architecture.folder).into_iter().flatten().flatten();
    let mut written = Vec::new();
    for path in entries.map(|entry| entry.path()).collect::<BTreeSet<_>>() {
        let is_code = find::is_code(&path) && !name_of(&path).starts_with('.') && path.is_file();
        if is_code && !unit.files.contains(&path) && !unit.others.contains(&path) {
            let file = TextFile::read(&path)?;
            let tokens = reflect::lex(file.text.as_bytes());
            let is_ours = |token: &Token| token.text == "itsSUT" || token.text.starts_with("TICKRIG_");
            if name_of(&path).starts_with("TC_") || find::stem(&path) == context::CLASS || tokens.iter().any(is_ours) {
                written.push(Written { outline: Outline::of(&tokens), tokens, file });
            }
        }
    }
    Ok(written)
}

/// The words of a function up to its body.
pub fn head<'t>(tokens: &'t [Token], function: &Declaration) -> Vec<&'t str> {
    tokens[function.tokens.clone()].iter().map(|token| token.text.as_str()).take_while(|&text| text != "{").collect()
}

impl Piece {
    pub fn is(&self, function: &Declaration) -> bool {
        let class = |scope: &str| short_name(scope.trim_end_matches(':'));
        function.name == self.name.replace(' ', "") && class(&function.scope) == class(&self.scope)
    }

    /// Whether a function has the signature that the piece gives it.
    pub fn has_head_of(&self, written: &Written, function: &Declaration) -> bool {
        let tokens = reflect::lex(self.text.as_bytes());
        Outline::of(&tokens).functions.iter().any(|own| head(&tokens, own) == head(&written.tokens, function))
    }

    fn is_among(&self, written: &[Written]) -> bool {
        let functions =
            written.iter().flat_map(|own| own.outline.functions.iter().map(move |function| (own, function)));
        let same: Vec<_> = functions
            .filter(|(_, function)| self.is(function) && (function.has_body || !self.scope.is_empty()))
            .collect();
        let tokens = || written.iter().flat_map(|own| &own.tokens);
        match (&self.lacks, &self.overload) {
            (Some((operation, callee)), _) => {
                let calls =
                    |own: &Written| own.tokens.windows(2).any(|pair| pair[0].text == *callee && pair[1].text == "(");
                let is_listed = |own: &Written| own.file.text.contains(&relay::skeleton_title(operation));
                !same.is_empty()
                    || written.iter().any(|own| {
                        is_listed(own)
                            || calls(own)
                                && !self.what.contains(&format!("`{callee}_"))
                                && find::stem(&own.file.path) != context::CLASS
                    })
            }
            (_, Some((name, count @ 2..))) => {
                same.iter().filter(|(_, function)| function.has_body).count() >= *count
                    || same.iter().any(|(own, function)| self.has_head_of(own, function))
                    || tokens().any(|token| token.string() == Some(name))
            }
            _ if self.text.contains(')') && self.text.ends_with("}\n") => !same.is_empty(),
            _ => written.iter().any(|own| own.defines_variable(&self.name)),
        }
    }
}

impl Written {
    fn defines_variable(&self, name: &str) -> bool {
        let is_outside = |at: &usize| self.outline.functions.iter().all(|own| !own.tokens.contains(at));
        (0..self.tokens.len()).filter(|&at| self.tokens[at].text == name).any(|at| is_outside(&at))
    }

    /// Where further includes go: before the first line that is no directive.
    fn after_includes(&self) -> usize {
        let mut leading = self.tokens.iter().take_while(|token| token.text.starts_with('#'));
        let last = leading.clone().filter(|token| find::included(token).is_some()).last().or(leading.next());
        let end = last.map(|token| token.offset + token.text.trim_end().len());
        end.map_or(0, |end| self.file.text[end..].find('\n').map_or(self.file.text.len(), |rest| end + rest + 1))
    }

    /// Where a class ends, and whether what is added there is public.
    fn end_of(&self, class: &str) -> Option<(usize, bool)> {
        let class = self.outline.classes.iter().find(|own| own.name == class)?;
        let tokens = &self.tokens[class.start..=class.close];
        let is_label =
            |pair: &&[Token]| pair[1].text == ":" && ["public", "protected", "private"].contains(&&*pair[0].text);
        let is_public =
            tokens.windows(2).rfind(is_label).map_or(tokens[0].text == "struct", |pair| pair[0].text == "public");
        tokens.last().filter(|close| close.text == "}").map(|close| (close.offset, is_public))
    }
}

fn distinct<'l>(lines: impl IntoIterator<Item = &'l String>) -> Vec<&'l str> {
    let mut seen = BTreeSet::new();
    lines.into_iter().map(String::as_str).filter(|line| seen.insert(*line)).collect()
}

impl Draft {
    pub fn of(
        unit: &Unit<'_>,
        plan: &Plan<'_>,
        context: &Context<'_>,
        written: &[Written],
        lessons: &Lessons,
    ) -> Checked<Self> {
        let folder = &unit.architecture.folder;
        let mut draft = Self { files: written.iter().map(|own| own.file.path.clone()).collect(), ..Self::default() };
        let is_refused = |piece: &Piece| {
            let is_known = |own: &Piece| {
                own.text.lines().next().is_some_and(|line| {
                    line.contains(REFUSED) && written.iter().any(|own| own.file.text.contains(line))
                })
            };
            piece.fallback.as_deref().is_some_and(|own| lessons.refused.contains(&piece.text) || is_known(own))
        };
        let (unfit, direct): (Vec<_>, Vec<_>) = plan.direct.iter().partition(|piece| is_refused(piece));
        for component in &plan.components {
            let class = component.class.as_ref().map_or(String::new(), |(name, ..)| format!("{name}::"));
            let is_home = |piece: &&Piece| {
                piece.scope == class && (unit.is_cpp() || component.file == format!("TC_{}.c", unit.name()))
            };
            let pieces = component
                .pieces
                .iter()
                .chain(unfit.iter().copied().filter(is_home))
                .filter(|piece| !piece.is_among(written));
            let pieces = pieces.map(|piece| piece.fallback.as_deref().filter(|_| is_refused(piece)).unwrap_or(piece));
            let pieces: Vec<_> = pieces.filter(|piece| piece.lacks.is_none() || !piece.is_among(written)).collect();
            let path = folder.join(&component.file);
            let has_class = |own: &&Written| {
                component
                    .class
                    .as_ref()
                    .is_some_and(|(name, ..)| own.outline.classes.iter().any(|class| class.name == *name))
            };
            match written.iter().find(has_class).or(written.iter().find(|own| own.file.path == path)) {
                Some(own) if lessons.broken.contains(&own.file.path) => {}
                Some(own) => draft.extend(own, component, &pieces)?,
                None if pieces.is_empty() && !component.pieces.is_empty() && component.class.is_none() => {}
                None => draft.create(&path, component, &pieces)?,
            }
        }
        draft.add_direct(unit, &direct);
        let mut instances = Vec::new();
        let mut headers = Vec::new();
        for path in draft.files.iter().filter(|path| find::is_header(path) && name_of(path) != context::HEADER) {
            let tokens = reflect::lex(draft.text(path, written).as_bytes());
            for class in
                Outline::of(&tokens).classes.into_iter().filter(|own| !own.is_template && !own.name.contains(':'))
            {
                let has_link = tokens[class.start..class.close]
                    .windows(2)
                    .any(|pair| pair[0].text == "*" && pair[1].text == "itsSUT");
                instances.extend(
                    (has_link || class.name.starts_with("TC_")).then_some(Instance { class: class.name, has_link }),
                );
            }
            headers.push(name_of(path));
        }
        for (name, lines) in context.files(&headers, &instances) {
            // What a broken component holds is not known for sure.
            if lessons.broken.is_empty() || !folder.join(name).exists() {
                draft.changes.keep_generated(&folder.join(name), &lines, "the test context")?;
            }
            draft.files.insert(folder.join(name));
        }
        Ok(draft)
    }

    pub fn text<'d>(&'d self, path: &Path, written: &'d [Written]) -> &'d str {
        let unchanged = || written.iter().find(|own| own.file.path == path).map(|own| own.file.text.as_str());
        self.changes.text_of(path).or_else(unchanged).unwrap_or_default()
    }

    /// A piece as it stands in a file.
    fn place(&mut self, path: &Path, piece: &Piece, is_member: bool) -> String {
        let text = if is_member { indented(&piece.text) } else { piece.text.clone() };
        self.added.push((path.to_owned(), text.clone(), piece.text.clone()));
        format!("\n{text}")
    }

    fn add_direct(&mut self, unit: &Unit<'_>, pieces: &[&Piece]) {
        let body: String = pieces.iter().map(|piece| self.place(Path::new(DIRECT), piece, false)).collect();
        self.direct = match &unit.class {
            Some(class) if !pieces.is_empty() => format!("struct {DIRECT} {{\n{} *itsSUT;\n{body}}};\n", class.name),
            _ => body,
        };
    }

    fn create(&mut self, path: &Path, component: &Component, pieces: &[&Piece]) -> Checked<()> {
        let includes =
            distinct(component.includes.iter().chain(pieces.iter().flat_map(|piece| &piece.includes))).concat();
        let guard = if find::is_header(path) { "#pragma once\n\n" } else { "" };
        let (opening, closing) = component
            .class
            .as_ref()
            .map_or((String::new(), ""), |(_, opening, closing)| (format!("\n{opening}"), closing));
        let body: String = pieces.iter().map(|piece| self.place(path, piece, component.class.is_some())).collect();
        self.files.insert(path.to_owned());
        self.changes.create(
            path,
            &format!("// {}\n{guard}{includes}{opening}{body}{closing}", component.comment),
            "a component",
        )?;
        let to_do = pieces.iter().filter(|piece| piece.lacks.is_some() || piece.what.ends_with("fill in"));
        self.changes.summary.extend(to_do.map(|piece| format!("{}: {}", component.file, piece.what)));
        Ok(())
    }

    fn extend(&mut self, written: &Written, component: &Component, pieces: &[&Piece]) -> Checked<()> {
        let file = &written.file;
        let (at, mut is_public) = match &component.class {
            // Without its class the file is broken, and the compiler will say so.
            Some((name, ..)) => match written.end_of(name) {
                Some(end) => end,
                None => return Ok(()),
            },
            None => (file.text.len(), true),
        };
        let is_new = |lines: &&str| lines.lines().any(|line| line.starts_with("#include") && !file.text.contains(line));
        let own = component.includes.iter().filter(|_| !pieces.is_empty());
        for lines in distinct(own.chain(pieces.iter().flat_map(|piece| &piece.includes))).into_iter().filter(is_new) {
            self.changes.insert(file, written.after_includes(), lines, "an include")?;
        }
        for piece in pieces {
            let label = if std::mem::replace(&mut is_public, true) { "" } else { "\npublic:" };
            let text = self.place(&file.path, piece, component.class.is_some());
            self.changes.insert(file, at, &format!("{label}{text}"), &piece.what)?;
        }
        Ok(())
    }
}
