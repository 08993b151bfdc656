//! A reader for each format. None does I/O.

mod draft;
mod label;
mod mdzip;
mod plantuml;
mod scxml;
mod xmi;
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

/// The state machines in a file, which is added to `sources` as `name`. A file that holds something else has none. One
/// that cannot be parsed, and may be meant as a chart, gives one that is named after the file and has the error.
pub fn file(name: &str, bytes: &[u8], sources: &Sources) -> Vec<Found> {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let Some(format) = format(name, bytes) else { return Vec::new() };
    let add = |name: &str, bytes: &[u8]| {
        let text: Arc<str> = source::decode(bytes).into();
        (sources.add_text(name, text.clone()), text)
    };
    let read = || match format {
        Format::PlantUml => {
            let (file, text) = add(name, bytes);
            Ok(plantuml::read(&stem, &text, file))
        }
        Format::Scxml => {
            let (file, text) = add(name, bytes);
            Ok(vec![scxml::read(&stem, Xml { text: &text, file }, &xml::parse(&text, file)?)])
        }
        Format::Xmi => xmi::read(&stem, &[add(name, bytes)]),
        Format::Mdzip => {
            let models = mdzip::models(bytes).map_err(|cause| {
                let error = Diagnostic::error(Span::whole(sources.add_text(name, "")), cause);
                error.hint("save the project again, or export it as XMI")
            })?;
            let parts = models.into_iter().map(|(part, bytes)| add(&format!("{name}/{part}"), &bytes));
            xmi::read(&stem, &parts.collect::<Vec<_>>())
        }
    };
    read().unwrap_or_else(|error: Diagnostic| {
        let span = Span::whole(error.span.file);
        vec![Found { name: stem.to_string(), within: Vec::new(), span, chart: Err(vec![error]) }]
    })
}

/// Whether `file` would find anything, as far as that is quickly told.
pub fn holds_chart(name: &str, bytes: &[u8]) -> bool {
    match format(name, bytes) {
        Some(Format::Xmi) => source::decode(bytes).contains("StateMachine"),
        Some(Format::PlantUml) => !file(name, bytes, &Sources::default()).is_empty(),
        format => format.is_some(),
    }
}

#[derive(Clone, Copy)]
enum Format {
    PlantUml,
    Scxml,
    Xmi,
    Mdzip,
}

/// Looks no further than the first element, since most `.xml` files hold something else.
fn format(name: &str, bytes: &[u8]) -> Option<Format> {
    const HEAD: usize = 4096;
    let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match &*extension {
        "puml" | "plantuml" | "pu" => return Some(Format::PlantUml),
        "scxml" => return Some(Format::Scxml),
        "mdzip" => return Some(Format::Mdzip),
        _ => {}
    }
    let head = source::decode(&bytes[..bytes.len().min(HEAD)]);
    if !head.trim_start().starts_with('<') {
        return (extension == "uml").then_some(Format::PlantUml);
    }
    let by_root = |root: &str| match root.rsplit_once(':').unwrap_or(("", root)) {
        (_, "scxml") => Some(Format::Scxml),
        (_, "XMI") | ("uml" | "UML", _) => Some(Format::Xmi),
        _ => None,
    };
    xml::root_name(&head).map_or_else(|| by_root(xml::root_name(&source::decode(bytes))?), by_root)
}

fn span(file: FileId, bytes: Range<usize>) -> Span {
    Span { file, start: bytes.start as u32, end: bytes.end as u32 }
}
