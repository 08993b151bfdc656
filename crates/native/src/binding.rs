//! A C or C++ architecture as tests see it: what to build, and what can be called, set and checked.
//!
//! The glue and the runtime name all of these by their index; `tickrig.h` says how values pass between them.

use ir::Elementary;
use source::Span;
use std::ops::Range;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Binding {
    /// The unit, as a `Testee` row names it.
    pub name: String,
    /// Where `arch.toml` names it.
    pub span: Span,
    pub build: Build,
    /// Source text, in the build's language, that defines the glue's functions of `tickrig.h`.
    pub glue: String,
    pub operations: Vec<Operation>,
    pub stubs: Vec<Stub>,
    pub answers: Vec<Field>,
    /// Public members and globals.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
}

/// All paths are absolute.
#[derive(Clone, Debug)]
pub struct Build {
    pub language: Language,
    /// `None` for the system's.
    pub compiler: Option<String>,
    /// The architecture's folder.
    pub folder: PathBuf,
    /// The unit's sources and headers: coverage counts only these.
    pub unit: Vec<PathBuf>,
    /// The other sources to compile: components, the test context, and what the unit needs besides.
    pub others: Vec<PathBuf>,
    /// Include, define and standard flags, with shadowing headers first.
    pub flags: Vec<String>,
    pub link_flags: Vec<String>,
    /// Addresses that are mapped to RAM, which is zero at the start of each case.
    pub registers: Vec<Range<u64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// A Boolean, an integer or a real.
    Scalar(Elementary),
    Enum {
        name: String,
        base: Elementary,
        members: Vec<(String, i128)>,
    },
    Text,
    /// A pointer with a length. A list of bytes also takes a string.
    List(Elementary),
}

#[derive(Clone, Debug)]
pub struct Field {
    /// An answer's is its column without `set`: `sensor.read`, `sensor.read.value`.
    pub name: String,
    pub ty: Type,
    /// The least and greatest value that generation may choose.
    pub range: Option<(f64, f64)>,
}

/// A relay, a helper, or a public operation of the unit.
#[derive(Clone, Debug)]
pub struct Operation {
    /// What `Call` takes for it. Generated tables use the first.
    pub names: Vec<String>,
    pub parameters: Vec<Field>,
    pub result: Option<Type>,
    /// It is part of the input interface, so generation may call it.
    pub is_input: bool,
    /// The component that holds it, and the unit's operation that it passes on, for scenarios.
    pub component: Option<String>,
    pub relays: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Stub {
    /// As `Calls out` lists it: `valve.open`.
    pub name: String,
    pub component: String,
    /// `None` for an argument that is not recorded.
    pub parameters: Vec<Option<Field>>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub field: Field,
    /// Generation sets it. Otherwise it records it.
    pub is_input: bool,
}
