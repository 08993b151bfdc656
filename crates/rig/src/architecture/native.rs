//! Gives an architecture in C or C++ its block in the library.

use super::Found;
use arch::Architecture;
use native::{Cache, Proxy, Testee};
use source::{Diagnostic, Sources};
use st::Library;
use st::ast::File;
use std::path::Path;
use std::sync::Arc;

/// It has only its errors, which every use of it reports.
fn broken_block(architecture: &Architecture, errors: Vec<Diagnostic>, sources: &Sources) -> File {
    let unit = &architecture.config.unit;
    let name: String = unit.chars().filter(char::is_ascii_alphanumeric).collect();
    let mark = st::architecture::attribute(st::architecture::ARCHITECTURE, unit);
    let text = format!("{mark} FUNCTION_BLOCK __Broken_{name} END_FUNCTION_BLOCK");
    let id = sources.add_built_in(format!("<proxy of {unit}>"), text.as_str(), Vec::new());
    let mut file = st::syntax::trusted_file(&text, id, &st::Settings::default());
    file.pous.iter_mut().for_each(|block| Arc::make_mut(block).errors.clone_from(&errors));
    File { errors, ..file }
}

pub(super) fn load(architecture: Architecture, library: &mut Library, current_dir: &Path, sources: &Sources) -> Found {
    let (changes, binding) = match arch::c::load(&architecture) {
        Ok(loaded) => (Ok(loaded.changes), loaded.binding),
        Err(error) => (Err(vec![error.clone()]), Err(vec![error])),
    };
    let testee = binding.and_then(|binding| {
        let cache = Cache::open().map_err(|error| vec![error.at(binding.span)])?;
        Ok(Testee::new(binding, cache, current_dir))
    });
    match testee {
        Ok(testee) => Proxy::add(testee, library, sources),
        Err(errors) => library.add_architecture(broken_block(&architecture, errors, sources)),
    }
    Found { architecture, changes }
}
