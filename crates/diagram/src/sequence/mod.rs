//! Sequence diagrams.

mod svg;
mod text;

pub struct Sequence {
    pub title: String,
    pub lifelines: Vec<String>,
    pub items: Vec<Item>,
}

/// Lifelines are named by their index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// It makes `to` busy until the `Reply` that belongs to it.
    Call {
        from: usize,
        to: usize,
        text: String,
    },
    /// One with no text has no arrow.
    Reply {
        from: usize,
        to: usize,
        text: String,
    },
    /// A message that nothing answers.
    Signal {
        from: usize,
        to: usize,
        text: String,
    },
    Note {
        over: usize,
        text: String,
        is_failure: bool,
    },
    /// The beginning of a step.
    Heading(String),
    /// Time passes, or something is left out.
    Gap(String),
    /// What stands between it and the next `End` happens again and again.
    Loop(String),
    End,
}
