//! A reader for each format. None does I/O.

mod draft;
mod label;
mod plantuml;

use crate::Chart;
use source::{Diagnostic, FileId, Sources, Span};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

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
    let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let text: Arc<str> = source::decode(bytes).into();
    let file = sources.add_text(name, text.clone());
    match extension.as_str() {
        "puml" | "plantuml" | "pu" => plantuml::read(&stem, &text, file),
        _ => {
            let error = Diagnostic::error(Span::whole(file), "this format cannot be read yet");
            vec![Found { name: stem, within: Vec::new(), span: error.span, chart: Err(vec![error]) }]
        }
    }
}

fn span(file: FileId, bytes: Range<usize>) -> Span {
    Span { file, start: bytes.start as u32, end: bytes.end as u32 }
}
