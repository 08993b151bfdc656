//! Builds a C or C++ testee, and runs it as a child process.

mod binding;
mod build;

pub use binding::*;
pub use build::{BuildError, Cache, Compiler};

/// What components and the glue include, as `tickrig.h`.
pub const HEADER: &str = include_str!("../runtime/tickrig.h");
