//! Statecharts as they are drawn: one model, the language of guards and actions, and a reader for each format.

pub mod code;
mod model;
pub mod read;

pub use model::*;

pub type Checked<T> = Result<T, source::Diagnostic>;
