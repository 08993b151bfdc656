//! From sources to a program.

mod cache;
mod compiler;
mod inputs;

pub use cache::Cache;
pub use compiler::{BuildError, Compiler};
