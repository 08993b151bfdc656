//! The architectures of function blocks and charts, whose components are Structured Text.
//!
//! The test context extends the unit, so its inputs, outputs and states are the unit's own. Tests see one more block,
//! which extends the context and is made anew in each run: it has a method for each operation that they can call.

mod answers;
mod component;
mod context;
mod front;
mod signature;
mod sync;
mod unit;

pub use sync::plan;

use crate::{Architecture, Checked, Config, Language, Stimulation};
use source::{Diagnostic, FileId, Sources, Span};
use st::Library;
use st::architecture::is_context;
use st::ast::{Pou, PouKind};
use std::path::PathBuf;
use std::sync::Arc;
use unit::Unit;

/// What the name of every component begins with.
const PREFIX: &str = "TC_";
/// A component's reference to the unit.
const ITS_SUT: &str = "itsSUT";

/// The attributes that users see. A relay's `RELAY_OF` is the operation as it was when the relay was written.
const RELAY: [&str; 2] = ["relay", "RelayOperation"];
const RELAY_OF: &str = "relay_of";
const STUB: &str = "stub";
const LIST: &str = "list";

/// An architecture among the sources that have been read.
pub struct Site<'a> {
    architecture: &'a Architecture,
    files: Vec<Source<'a>>,
    /// Those of the unit, if it is a chart.
    ports: &'a [chart::Port],
    sources: &'a Sources,
}

fn is_component(pou: &Pou) -> bool {
    pou.kind == PouKind::Block
        && pou.name.text.get(..PREFIX.len()).is_some_and(|start| start.eq_ignore_ascii_case(PREFIX))
}

fn is_relay(method: &Pou) -> bool {
    RELAY.iter().any(|mark| method.attributes.has(mark))
}

/// The settings for a new architecture. `unit` may have arguments for FB_init.
pub fn settings(
    unit: &str,
    paths: Vec<PathBuf>,
    ports: &[chart::Port],
    library: &Library,
    sources: &Sources,
) -> Checked<Config> {
    let span = Span { file: sources.add_text("--unit", unit), start: 0, end: unit.len() as u32 };
    let (_, block) = library.bare_testee(unit, span)?;
    let (name, given) =
        unit.split_once('(').map_or((unit, ""), |(name, rest)| (name, rest.trim_end().trim_end_matches(')')));
    let described = Unit::of(&block, ports, library, sources)?;
    let has_ports = !ports.is_empty()
        || described.ports.iter().any(|port| port.name != *block.name.text && !port.provides.is_empty());
    let mut config = Config::new(
        if block.name.is(name.trim()) { &block.name.text } else { name.trim() },
        if block.is_chart() { Language::Chart } else { Language::St },
        paths,
        if has_ports { Stimulation::Ports } else { Stimulation::Direct },
    );
    config.arguments =
        described.arguments.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?))).collect();
    for (position, text) in signature::split_arguments(given).enumerate() {
        let (name, value) = text.split_once(":=").map_or((None, text), |(name, value)| (Some(name.trim()), value));
        let mut known = described.arguments.iter().map(|(own, _)| own);
        let found = name.map_or(known.clone().nth(position), |name| known.find(|own| own.eq_ignore_ascii_case(name)));
        let unknown = || {
            Diagnostic::error(span, format!("the FB_init of `{}` takes no value `{}`", block.name, text.trim()))
                .hint("give only numbers and the like; components stand for the other arguments")
        };
        config.arguments.insert(found.ok_or_else(unknown)?.clone(), value.trim().to_owned());
    }
    Ok(config)
}

/// A source, with its index among the library's files.
type Source<'a> = (usize, &'a project::SourceFile, FileId);

impl<'a> Site<'a> {
    /// `files` are those in the architecture's folder, which may be the unit's too.
    pub fn new(
        architecture: &'a Architecture,
        mut files: Vec<Source<'a>>,
        ports: &'a [chart::Port],
        library: &Library,
        sources: &'a Sources,
    ) -> Self {
        let Architecture { folder, config, .. } = architecture;
        let within =
            config.sources.iter().map(|path| architecture.resolve(path)).filter(|path| path.starts_with(folder));
        let units: Vec<_> = within.collect();
        files.retain(|(index, file, _)| {
            let pous = &library.files[*index].pous;
            let is_units = units.iter().any(|path| file.path.starts_with(path));
            !pous.iter().any(|pou| pou.name.is(&config.unit))
                && (!is_units || pous.iter().any(|pou| is_component(pou) || is_context(pou)))
        });
        Self { architecture, files, ports, sources }
    }

    /// Tells the library which files are the architecture's.
    pub fn claim_files(&self, library: &mut Library) {
        library.add_test_files(&self.files.iter().map(|&(.., id)| id).collect::<Vec<_>>());
    }

    fn pous<'l>(&self, library: &'l Library) -> impl Iterator<Item = &'l Arc<Pou>> {
        self.files.iter().flat_map(|(index, ..)| &library.files[*index].pous)
    }

    fn components<'l>(&self, library: &'l Library) -> Vec<&'l Arc<Pou>> {
        let mut components: Vec<_> = self.pous(library).filter(|pou| is_component(pou) && !pou.is_abstract).collect();
        components.sort_by_key(|pou| pou.name.text.to_lowercase());
        components
    }

    fn syntax_errors(&self, library: &Library) -> Vec<Diagnostic> {
        self.files
            .iter()
            .flat_map(|(index, ..)| &library.files[*index].errors)
            .filter(|own| own.is_error())
            .cloned()
            .collect()
    }

    fn unit(&self, library: &Library) -> Checked<Unit> {
        let name = &self.architecture.config.unit;
        let (_, block) = library.bare_testee(name, self.architecture.span(name))?;
        Unit::of(&block, self.ports, library, self.sources)
    }

    /// All that the compiler finds amiss in the architecture's own files.
    pub fn errors(&self, library: &Library) -> Vec<Diagnostic> {
        let is_own = |file: FileId| self.files.iter().any(|(.., own)| *own == file);
        let mut errors =
            st::check_files(library, self.sources, self.files.iter().map(|(index, ..)| &library.files[*index]));
        errors.retain(|error| error.is_error() && is_own(error.span.file));
        errors
    }

    /// Adds the block that tests see. If it cannot be made, every use of it reports why.
    pub fn install(&self, library: &mut Library) {
        if let Err(error) = front::install(self, library) {
            let unit = &self.architecture.config.unit;
            let name = library.bare_testee(unit, Span::NONE).map_or(unit.clone(), |(_, block)| block.name.to_string());
            library.add_broken_architecture(&name, self.architecture.span(unit), error);
        }
    }
}
