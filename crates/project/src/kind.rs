//! What a file's name says about its content.

use std::path::Path;

pub const ARCHITECTURE_FILE: &str = "arch.toml";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Source,
    /// The extension has other uses, so only the text can tell.
    PerhapsSource,
    Sheet,
    /// It may hold statecharts, or other diagrams and data.
    Chart,
    /// The settings of a test architecture.
    Architecture,
    /// PLC code that cannot be read, and why.
    Unsupported(&'static str),
}

const KINDS: &[(Kind, &[&str])] = &[
    (Kind::Source, &["st", "iecst", "gvl"]),
    (Kind::PerhapsSource, &["exp", "txt", "typ", "var"]),
    (Kind::Sheet, &["csv", "tsv", "xlsx", "xlsm", "xls", "ods"]),
    (Kind::Chart, &["puml", "plantuml", "pu", "scxml", "xmi", "uml", "xml", "mdxml", "mdzip"]),
    (Kind::Unsupported("Siemens SCL is a dialect of its own, which tickrig does not read"), &["scl", "udt", "s7dcl"]),
    (Kind::Unsupported("Siemens STL is a language of its own, which tickrig does not read"), &["awl"]),
    (Kind::Unsupported("Rockwell Logix is a dialect of its own, which tickrig does not read"), &["l5x", "l5k", "acd"]),
    (
        Kind::Unsupported("tickrig does not read TwinCAT's XML files yet; save the code as Structured Text"),
        &["tcpou", "tcdut", "tcgvl", "tcio", "plcproj", "tsproj"],
    ),
    (
        Kind::Unsupported("a CODESYS project is a closed format; save its code as Structured Text"),
        &["project", "projectarchive", "library", "compiled-library"],
    ),
];

impl Kind {
    pub fn of(path: &Path) -> Option<Self> {
        if path.ends_with(ARCHITECTURE_FILE) {
            return Some(Self::Architecture);
        }
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        if extension == "txt" && path.file_stem()?.to_string_lossy().to_lowercase().ends_with(".test") {
            return Some(Self::Sheet);
        }
        KINDS.iter().find(|(_, extensions)| extensions.contains(&extension.as_str())).map(|&(kind, _)| kind)
    }

    /// `.st, .iecst, .gvl`
    pub fn extensions(self) -> String {
        let extensions = KINDS.iter().filter(|(kind, _)| *kind == self).flat_map(|(_, extensions)| *extensions);
        extensions.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
    }
}

/// Whether this is the file that Excel keeps beside an open workbook.
pub fn is_lock_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"))
}
