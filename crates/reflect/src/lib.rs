//! The types and signatures of C and C++ code, from its compiler.
//!
//! A *probe* is a short source that includes what is asked about. Its debug information gives the types, and its
//! preprocessed text what that lacks: the names of a declaration's parameters, `= 0`, `noexcept`, and the relay mark.

mod convert;
mod entries;
mod library;
mod outline;
mod probe;
mod program;
mod tokens;
mod types;

pub use library::Standard;
pub use outline::{Class, Declaration, Notes, Outline, ParameterNotes, RELAY_MARK, closing, parameters, split_list};
pub use probe::{Depth, Prober, include};
pub use program::{Program, Symbol};
pub use tokens::{File, Token, lex};
pub use types::*;

use std::path::{Component, Path, PathBuf};

/// Without `.` and `..`, so that the preprocessor's name for a file equals that of the debug information.
pub fn normal(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !result.pop() {
            result.push(component);
        }
    }
    result
}
