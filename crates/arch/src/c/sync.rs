//! Has the compiler check a draft before anything is written, and learns from what it refuses.

use super::components::{DIRECT, Plan};
use super::context::{self, Context};
use super::draft::{self, Draft, Lessons, Written};
use super::find;
use super::unit::Unit;
use crate::{Changes, Checked};
use native::BuildError;
use reflect::{Depth, Program, include};
use source::{Diagnostic, Span};
use std::path::{Path, PathBuf};

/// In C, these are mere warnings, and all that shows that a component no longer fits.
const STRICT: [&str; 3] = ["implicit-function-declaration", "int-conversion", "incompatible-pointer-types"];

/// The components as one translation unit.
pub struct Compiled {
    pub text: String,
    pub files: Vec<PathBuf>,
    pub program: Program,
}

pub struct Synced {
    pub changes: Changes,
    /// As they are, without the changes.
    pub compiled: Result<Compiled, Diagnostic>,
}

/// A text for another folder, in which it still finds its includes, and which messages name as the original.
fn stand_in(path: &Path, text: &str) -> String {
    let line = |line: &str| match reflect::lex(line.as_bytes()).first().and_then(find::included) {
        Some((name, true)) if name.starts_with("..") => include(&reflect::normal(&path.with_file_name(name))),
        _ => format!("{line}\n"),
    };
    include(path).replacen("#include", "#line 1", 1) + &text.lines().map(line).collect::<String>()
}

fn compile(unit: &Unit<'_>, draft: &Draft, written: &[Written], is_changed: bool) -> Result<Compiled, BuildError> {
    let mut prober = unit.prober.clone();
    let mut files: Vec<_> = draft.files.iter().filter(|path| is_changed || path.exists()).cloned().collect();
    files.sort_by_key(|path| (find::is_source(path), find::stem(path) != context::CLASS));
    let mut text = String::new();
    for path in &files {
        let mut own = path.clone();
        if is_changed {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            own = prober.cache.text(&name, &stand_in(path, draft.text(path, written)))?;
            prober.flags.push(format!("-I{}", own.with_file_name("").display()));
        }
        // The test context includes the headers.
        text.extend((find::is_source(path) || path.ends_with(context::HEADER)).then(|| include(&own)));
    }
    prober.flags.push(format!("-I{}", unit.architecture.folder.display()));
    prober.flags.extend(STRICT.iter().filter(|_| !unit.is_cpp()).map(|warning| format!("-Werror={warning}")));
    if !draft.direct.is_empty() {
        text += &include(&prober.cache.text(DIRECT, &draft.direct)?);
    }
    Ok(Compiled { program: prober.read(&text, Depth::All)?, text, files })
}

/// The lines of a file that the compiler blames.
fn blamed<'w>(words: &'w str, path: &Path) -> impl Iterator<Item = usize> + 'w {
    let start = format!("{}:", path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
    let mut is_error = false;
    let mut lines: Vec<_> = words.lines().collect();
    lines.retain(|line| {
        is_error = line.contains("error: ") || is_error && !line.contains("warning: ");
        line.contains("error: ")
            || line.contains("required from")
            || is_error && ["in expansion of", "requested here"].iter().any(|own| line.contains(own))
    });
    lines.into_iter().filter_map(move |line| line.split_once(&start)?.1.split(':').next()?.parse().ok())
}

/// Whether the unit's change explains an error in this line: it is in a relay or stub that would now be another.
fn is_misfit(plan: &Plan<'_>, file: &crate::TextFile, text: &str, line: usize) -> bool {
    let tokens = reflect::lex(text.as_bytes());
    let written = Written { file: file.clone(), outline: reflect::Outline::of(&tokens), tokens };
    let holds = |own: &&reflect::Declaration| {
        let tokens = &written.tokens[own.tokens.clone()];
        own.has_body
            && tokens
                .first()
                .zip(tokens.last())
                .is_some_and(|(first, last)| (first.line..=last.line).contains(&(line as u32)))
    };
    written.outline.functions.iter().find(holds).is_some_and(|function| {
        let is_generated = function.notes.is_relay
            || written.tokens[function.tokens.clone()].iter().any(|own| own.text == "TICKRIG_RECORD");
        let mut pieces = plan.components.iter().flat_map(|own| &own.pieces);
        is_generated && !pieces.any(|piece| piece.is(function) && piece.has_head_of(&written, function))
    })
}

/// Gives whether the next draft will differ.
fn learn(lessons: &mut Lessons, words: &str, plan: &Plan<'_>, draft: &Draft, written: &[Written]) -> bool {
    let known = (lessons.refused.len(), lessons.broken.len());
    let (mut refused, mut is_users) = (Vec::new(), false);
    for path in draft.files.iter().map(PathBuf::as_path).chain([Path::new(DIRECT)]) {
        let text =
            if path == Path::new(DIRECT) { &draft.direct } else { &draft.text(path, written).replace("\r\n", "\n") };
        let holds = |placed: &str, line: usize| {
            let first = text.find(placed).map(|at| text[..at].matches('\n').count() + 1);
            first.is_some_and(|first| (first..first + placed.lines().count()).contains(&line))
        };
        for line in blamed(words, path) {
            let added = draft.added.iter().find(|(its, placed, _)| its == path && holds(placed, line));
            let own = written.iter().find(|own| own.file.path == path && find::stem(path) != context::CLASS);
            match (added, own) {
                (Some((.., piece)), _) => refused.push(piece.clone()),
                (None, Some(own)) => {
                    is_users = true;
                    lessons.broken.extend((!is_misfit(plan, &own.file, text, line)).then(|| path.to_owned()));
                }
                (None, None) => {}
            }
        }
    }
    // One of the user's errors may be the cause of all that follow.
    lessons.refused.extend(refused.into_iter().filter(|_| !is_users));
    known != (lessons.refused.len(), lessons.broken.len())
}

fn misfit(unit: &Unit<'_>, error: BuildError) -> Diagnostic {
    let Some(words) = super::unit::compilers_words(&error) else { return error.at(Span::NONE) };
    let name = &unit.architecture.config.unit;
    Diagnostic::error(
        unit.architecture.span(name),
        format!("the test architecture of `{name}` does not compile:\n{words}"),
    )
    .hint(
        "mend those lines; a relay or stub that no longer fits may be deleted, and `tickrig arch sync` writes it anew",
    )
}

/// A function that a component defines as the unit does would not link.
fn clashes(unit: &Unit<'_>, compiled: &Compiled) -> Vec<Diagnostic> {
    let is_twice = |own: &&reflect::Function| {
        let symbol = own.symbol.as_ref().unwrap_or(&own.name);
        compiled.files.contains(&own.file)
            && !own.is_static
            && unit.sources.iter().any(|(_, source)| source.defined.contains(symbol))
    };
    let error = |own: &reflect::Function| {
        let file = own.file.file_name().unwrap_or_default().to_string_lossy();
        Diagnostic::error(Span::NONE, format!("{file} defines `{}`, and so do the unit's sources", own.name))
            .hint("delete the stub")
    };
    compiled.program.functions.iter().filter(is_twice).map(error).collect()
}

pub fn sync(unit: &Unit<'_>) -> Checked<Synced> {
    let context = Context::of(unit)?;
    let (plan, written) = (Plan::of(unit, &context.builder.callbacks), draft::read(unit)?);
    let mut lessons = Lessons::default();
    loop {
        let mut draft = Draft::of(unit, &plan, &context, &written, &lessons)?;
        let is_changed = !draft.changes.is_empty();
        let mut compiled = compile(unit, &draft, &written, is_changed);
        if compiled.as_ref().is_err_and(|error| learn(&mut lessons, &error.message, &plan, &draft, &written)) {
            continue;
        }
        if is_changed {
            draft.changes.problems.extend(compiled.err().map(|error| misfit(unit, error)));
            compiled = match unit.architecture.folder.join(context::HEADER).exists() {
                true => compile(unit, &draft, &written, false),
                false => Err(BuildError {
                    message: "there is no test context".to_owned(),
                    hint: Some("run `tickrig arch sync`".to_owned()),
                }),
            };
        }
        draft.changes.problems.extend(compiled.iter().flat_map(|compiled| clashes(unit, compiled)));
        return Ok(Synced { changes: draft.changes, compiled: compiled.map_err(|error| misfit(unit, error)) });
    }
}
