//! From sources to a program.

mod cache;
mod compiler;
mod inputs;
mod program;

pub use cache::Cache;
pub use compiler::{BuildError, Compiler};
pub(crate) use inputs::is_the_systems;
pub(crate) use program::{Program, Variant};
