//! A reader for each format. None does I/O.

mod draft;
mod label;
mod plantuml;
mod scxml;
mod xml;

use crate::Chart;
use source::{Diagnostic, FileId, Sources, Span};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use xml::Xml;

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
    let Some(format) = format(&extension, bytes) else { return Vec::new() };
    let text: Arc<str> = source::decode(bytes).into();
    let file = sources.add_text(name, text.clone());
    let failed = |error| {
        vec![Found { name: stem.clone(), within: Vec::new(), span: Span::whole(file), chart: Err(vec![error]) }]
    };
    let xml = Xml { text: &text, file };
    match format {
        Format::PlantUml => plantuml::read(&stem, &text, file),
        Format::Scxml => xml::parse(&text, file).map_or_else(failed, |tree| vec![scxml::read(&stem, xml, &tree)]),
    }
}

enum Format {
    PlantUml,
    Scxml,
}

/// Looks no further than the first element, since most `.xml` files hold something else.
fn format(extension: &str, bytes: &[u8]) -> Option<Format> {
    const HEAD: usize = 4096;
    match extension {
        "puml" | "plantuml" | "pu" => return Some(Format::PlantUml),
        "scxml" => return Some(Format::Scxml),
        _ => {}
    }
    let root = |bytes| xml::root_name(&source::decode(bytes)).map(str::to_owned);
    let root = root(&bytes[..bytes.len().min(HEAD)]).or_else(|| root(bytes))?;
    (root.rsplit(':').next() == Some("scxml")).then_some(Format::Scxml)
}

fn span(file: FileId, bytes: Range<usize>) -> Span {
    Span { file, start: bytes.start as u32, end: bytes.end as u32 }
}
