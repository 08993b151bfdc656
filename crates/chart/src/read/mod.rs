//! A reader for each format. None does I/O.

use crate::Chart;
use source::{Diagnostic, Sources, Span};
use std::path::Path;

/// A state machine in a file.
pub struct Found {
    /// Its own name, or else the file's stem.
    pub name: String,
    /// The model, packages and classes that hold it, outermost first.
    pub within: Vec<String>,
    pub span: Span,
    pub chart: Result<Chart, Vec<Diagnostic>>,
}

/// The extensions of files that may hold charts.
pub const EXTENSIONS: [&str; 9] = ["puml", "plantuml", "pu", "scxml", "xmi", "uml", "xml", "mdxml", "mdzip"];

/// The state machines in a file, which is added to `sources` as `name`. A file that holds something else has none. One
/// that cannot be parsed, and may be meant as a chart, gives one that is named after the file and has the error.
pub fn file(name: &str, bytes: &[u8], sources: &Sources) -> Vec<Found> {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let span = Span::whole(sources.add_text(name, source::decode(bytes)));
    let error = Diagnostic::error(span, "charts cannot be read yet");
    vec![Found { name: stem, within: Vec::new(), span, chart: Err(vec![error]) }]
}
