//! A binding with its two programs, each built when it is first needed.

use crate::build::{Program, Variant};
use crate::child::fault::{RawFault, Symbols};
use crate::child::history::History;
use crate::child::server::{Limits, Server};
use crate::coverage::Coverage;
use crate::files::Files;
use crate::{Binding, BuildError, Cache};
use ir::ForeignFault;
use source::{Diagnostic, Sources};
use std::path::Path;
use std::sync::OnceLock;

pub struct Testee {
    pub binding: Binding,
    cache: Cache,
    files: Files,
    symbols: Symbols,
    checked: OnceLock<Result<History, BuildError>>,
    counted: OnceLock<Result<(History, Coverage), BuildError>>,
    goals: OnceLock<Vec<ir::Goal>>,
}

impl Testee {
    /// Messages name files from `current_dir`.
    pub fn new(binding: Binding, cache: Cache, current_dir: &Path) -> Self {
        let (files, (symbols, checked, counted, goals)) = (Files::new(current_dir, &cache.folder), Default::default());
        Self { binding, cache, files, symbols, checked, counted, goals }
    }

    fn start(&self, variant: Variant) -> Result<(Program, Server), BuildError> {
        let program = Program::build(&self.binding, variant, &self.cache)?;
        let server = Server::start(&program).map_err(|message| BuildError { message, hint: None })?;
        Ok((program, server))
    }

    fn built<'t, T>(&self, built: &'t Result<T, BuildError>) -> Result<&'t T, Diagnostic> {
        built.as_ref().map_err(|error| error.clone().at(self.binding.span))
    }

    pub(crate) fn checked(&self) -> Result<&History, Diagnostic> {
        let build =
            || self.start(Variant::Checked).map(|(program, server)| History::new(program, Limits::TABLE, server));
        self.built(self.checked.get_or_init(build))
    }

    pub(crate) fn counted(&self) -> Result<&(History, Coverage), Diagnostic> {
        self.built(self.counted.get_or_init(|| {
            let (program, server) = self.start(Variant::Counted)?;
            let coverage = Coverage::of(&program, &server.reply(), &self.binding.build, &self.files)?;
            // It runs only what the checked program has come through, and its blocks are not the same.
            let limits = Limits { fuel: Limits::TABLE.fuel * 8, ..Limits::TABLE };
            Ok((History::new(program, limits, server), coverage))
        }))
    }

    /// The statements and branches of the unit, with no flags. `sources` must be the same each time.
    pub fn goals(&self, sources: &Sources) -> Result<&[ir::Goal], Diagnostic> {
        let (_, coverage) = self.counted()?;
        Ok(self.goals.get_or_init(|| coverage.goals(sources)))
    }

    /// A fault of the checked program.
    pub(crate) fn explain(&self, fault: &RawFault, checked: &History) -> ForeignFault {
        self.symbols.explain(fault, &checked.program.path, &self.files)
    }
}
