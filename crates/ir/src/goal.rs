//! Coverage goals, and the code that notes when each is reached.

use crate::{GlobalId, Name};
use source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum GoalKind {
    Statement,
    Branch,
    /// A condition decides its decision, once as TRUE and once as FALSE (masking MC/DC).
    Mcdc,
    /// The two sides of a comparison are equal, or next to equal on the side where the answer changes.
    Boundary,
    /// Of a chart. The span of these two is their description, which stands for a place in the chart.
    State,
    Transition,
}

/// Something that a test can reach. Its kind, span and `way` tell it from all others, in any machine.
#[derive(Clone, Debug)]
pub struct Goal {
    pub kind: GoalKind,
    /// The statement, the condition, the label of a CASE, or the comparison.
    pub span: Span,
    /// Which of the goals at that span: `TRUE`, `FALSE`, `ELSE`, `taken`, `equal`. Empty where there is only one.
    pub way: &'static str,
    /// The POU that it is in.
    pub unit: Name,
    /// BOOLs that code sets to TRUE and never reads. The goal is reached once all have been set.
    pub flags: Vec<GlobalId>,
}

impl GoalKind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Statement => "statement",
            Self::Branch => "branch",
            Self::Mcdc => "mcdc",
            Self::Boundary => "boundary",
            Self::State => "state",
            Self::Transition => "transition",
        }
    }
}

impl Goal {
    pub fn key(&self) -> (Span, GoalKind, &'static str) {
        (self.span, self.kind, self.way)
    }
}
