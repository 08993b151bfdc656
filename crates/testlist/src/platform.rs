//! All that depends on the operating system. The driver runs on Unix, and elsewhere only compiles.

#[cfg(unix)]
mod processes;
#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod unsupported;

#[cfg(not(unix))]
pub use unsupported::*;
#[cfg(unix)]
pub use {processes::*, unix::*};

/// What a signal says of the program that it ended.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub enum Cause {
    Crash,
    /// Someone wanted it to end.
    Request,
    ClosedPipe,
}

/// What tells some processes from all others. Their descendants count too.
#[derive(Clone, Copy)]
#[cfg_attr(not(unix), allow(dead_code))]
pub struct Marks<'a> {
    /// A word in their variable [`TAGS`].
    pub tag: &'a str,
    /// As given to [`stamp_children`].
    pub stamp: Option<u64>,
    pub group: Option<u32>,
}

pub const TAGS: &str = "TICKRIG_RUN";
