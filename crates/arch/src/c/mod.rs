//! Architectures for C modules and C++ classes.
//!
//! `unit` asks the compiler what the unit provides and requires. `components` plans a relay or stub for each of those,
//! `draft` adds the ones that the files lack, and `sync` has the compiler check the outcome. `binding` then reads the
//! components as they are, whoever wrote them.

mod arguments;
mod binding;
mod class;
mod components;
mod context;
mod draft;
pub(crate) mod find;
mod flags;
mod glue;
mod handlers;
mod module;
mod names;
mod passing;
mod relay;
mod required;
mod sites;
mod stub;
mod sync;
mod unit;
mod usage;

pub use find::is_code;

use crate::{Architecture, Changes, Checked, Config, Stimulation};
use reflect::{Outline, short_name};
use source::{Diagnostic, Sources};
use std::path::{Path, PathBuf};
use unit::Unit;

/// Those of some sources that define classes which the unit uses, and for which no component stands in.
fn needed(unit: &Unit<'_>, sources: &[PathBuf]) -> Vec<PathBuf> {
    let collaborators = unit.class.iter().flat_map(|class| &class.collaborators);
    let replaced: Vec<_> = collaborators.map(|own| short_name(&own.class)).collect();
    let mut classes: Vec<_> = unit.undefined().iter().map(|own| short_name(own.scope.trim_end_matches(':'))).collect();
    classes.retain(|class| {
        !replaced.contains(class)
            && unit.programs().any(|own| own.outline.classes.iter().any(|own| short_name(&own.name) == *class))
    });
    let is_needed = |path: &&PathBuf| {
        let functions = Outline::of(&find::tokens(path)).functions;
        functions.iter().any(|own| own.has_body && classes.contains(&short_name(own.scope.trim_end_matches(':'))))
    };
    sources.iter().filter(|path| !unit.others.contains(path)).filter(is_needed).cloned().collect()
}

/// The settings for the class or module of this name under some paths, if there is one. All paths are absolute.
///
/// A unit that does not compile gets settings too, since those are where its flags go.
pub fn configure(paths: &[PathBuf], unit: &str, folder: &Path, sources: &Sources) -> Checked<Option<Config>> {
    let Some((mut config, mut companions)) = find::locate(paths, unit, folder) else {
        let stems: Vec<_> = paths.iter().flat_map(|path| find::list(path)).map(|path| find::stem(&path)).collect();
        let error = Diagnostic::error(source::Span::NONE, format!("there is no unit `{unit}` under the paths"))
            .hint("name a C++ class, or a C module as its header is named")
            .suggest(unit, stems.iter().map(String::as_str));
        return if stems.is_empty() { Ok(None) } else { Err(error) };
    };
    loop {
        let architecture = Architecture::planned(folder, ".", &config, sources)?;
        let Ok(unit) = Unit::read(&architecture) else {
            // A class whose source builds only for its target is left to stubs.
            let Some(last) = config.build.others.pop() else { return Ok(Some(config)) };
            companions.retain(|path| Architecture::relative(folder, path) != last);
            continue;
        };
        let Some(more) = needed(&unit, &companions).into_iter().next() else {
            if unit.class.as_ref().is_some_and(|class| class.ports.is_empty()) {
                config.stimulation = Stimulation::Direct;
            }
            config.arguments.extend(context::Context::of(&unit).into_iter().flat_map(|own| own.builder.constants));
            return Ok(Some(config));
        };
        config.build.others.push(Architecture::relative(folder, &more));
    }
}

pub struct Loaded {
    /// What it lacks, and what in it no longer fits.
    pub changes: Changes,
    /// It as it is, for tests to run.
    pub binding: Result<native::Binding, Vec<Diagnostic>>,
}

/// Fails if the unit itself cannot be read.
pub fn load(architecture: &Architecture) -> Checked<Loaded> {
    let unit = Unit::read(architecture)?;
    let sync::Synced { mut changes, compiled } = sync::sync(&unit)?;
    let bound = compiled.map_err(|error| vec![error]).and_then(|compiled| binding::bind(unit, compiled));
    let binding = match bound {
        Ok((binding, warnings)) => {
            changes.problems.extend(warnings);
            Ok(binding)
        }
        // What is yet to be added may be all that is wrong.
        Err(errors) if !changes.is_empty() => Err(errors),
        Err(errors) => {
            changes
                .problems
                .extend(errors.iter().filter(|error| !changes.problems.contains(error)).cloned().collect::<Vec<_>>());
            Err(errors)
        }
    };
    Ok(Loaded { changes, binding })
}
