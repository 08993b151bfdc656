//! A chart as its file has it. Names in its code are not resolved yet.

use crate::code::{Action, Expr, Guard, Type};
use ir::{Arena, Id};
use source::Span;

pub type RegionId = Id<Region>;
pub type VertexId = Id<Vertex>;
pub type TransitionId = Id<Transition>;

/// How deeply states may nest.
pub const DEEPEST: usize = 100;
/// The most vertices, and the most transitions, of one chart.
pub const MOST_ELEMENTS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub struct Chart {
    pub name: String,
    pub span: Span,
    pub rules: Rules,
    /// The outermost regions. There is at least one.
    pub top: Vec<RegionId>,
    pub regions: Arena<Region>,
    pub vertices: Arena<Vertex>,
    /// In the order written, which is that of their priority.
    pub transitions: Arena<Transition>,
    pub variables: Vec<Variable>,
    pub enums: Vec<Enum>,
    /// Those that are declared. A trigger may name others.
    pub events: Vec<Operation>,
    /// The outgoing calls that are declared. An action may make others.
    pub calls: Vec<Operation>,
    pub ports: Vec<Port>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    InnerFirst,
    OuterFirst,
    /// The W3C's algorithm, and ECMAScript's numbers.
    Scxml,
}

/// Of its vertices, one at a time is active.
#[derive(Clone, Debug)]
pub struct Region {
    /// Empty for most.
    pub name: String,
    pub owner: Option<VertexId>,
    pub vertices: Vec<VertexId>,
}

/// A state or a pseudostate.
#[derive(Clone, Debug)]
pub struct Vertex {
    /// Empty if it has none. Two may have the same.
    pub name: String,
    pub span: Span,
    pub kind: Kind,
    pub region: RegionId,
    /// None in a simple state, and several in a parallel one.
    pub regions: Vec<RegionId>,
    pub entry: Vec<Action>,
    pub exit: Vec<Action>,
    /// The `do` actions.
    pub during: Vec<Action>,
    /// What a picture shows beside the name, and has no meaning.
    pub remarks: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    State,
    /// SCXML's `<parallel>`. Each child state has a region to itself, and its histories stand in the first.
    Parallel,
    Final,
    Initial,
    /// Its one transition, if it has any, is the default.
    History {
        deep: bool,
    },
    Choice,
    Junction,
    Fork,
    Join,
    /// On the border of the state that owns its region.
    EntryPoint,
    ExitPoint,
}

#[derive(Clone, Debug)]
pub struct Transition {
    pub span: Span,
    pub source: VertexId,
    /// None for an internal transition. Only SCXML has several.
    pub targets: Vec<VertexId>,
    /// It does not leave and enter again a source that holds its targets, nor in UML a target that holds its source.
    pub is_local: bool,
    /// Any one of them fires it. With none, it is a completion transition, or in SCXML an eventless one.
    pub triggers: Vec<Trigger>,
    pub guard: Option<Guard>,
    pub effect: Option<Action>,
}

#[derive(Clone, Debug)]
pub struct Trigger {
    pub kind: TriggerKind,
    pub span: Span,
    /// As a picture shows it: `coin`, `after(10s)`.
    pub text: String,
}

#[derive(Clone, Debug)]
pub enum TriggerKind {
    /// In SCXML it also stands for each event whose name goes on after a dot.
    Event(String),
    AnyEvent,
    /// The source has been active this long. A bare number counts milliseconds.
    After(Expr),
    /// This holds, whether or not the source is complete.
    When(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Output,
    Internal,
    Constant,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub role: Role,
    /// `None` where it follows from what is assigned.
    pub ty: Option<Type>,
    pub initial: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: String,
    pub span: Span,
    pub members: Vec<(String, Option<Expr>)>,
}

/// An event or an outgoing call.
#[derive(Clone, Debug)]
pub struct Operation {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    /// What an outgoing call gives back.
    pub result: Option<Type>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub span: Span,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct Port {
    pub name: String,
    pub span: Span,
    /// Events.
    pub provides: Vec<String>,
    /// Outgoing calls.
    pub requires: Vec<String>,
}

impl Kind {
    /// Whether it can be active between two steps.
    pub fn is_state(self) -> bool {
        matches!(self, Self::State | Self::Parallel | Self::Final)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::State | Self::Parallel => "state",
            Self::Final => "final state",
            Self::Initial => "initial pseudostate",
            Self::History { .. } => "history",
            Self::Choice => "choice",
            Self::Junction => "junction",
            Self::Fork => "fork",
            Self::Join => "join",
            Self::EntryPoint => "entry point",
            Self::ExitPoint => "exit point",
        }
    }
}

impl Vertex {
    pub fn new(region: RegionId, kind: Kind, name: impl Into<String>, span: Span) -> Self {
        let (regions, entry, exit, during, remarks) = Default::default();
        Self { name: name.into(), span, kind, region, regions, entry, exit, during, remarks }
    }
}

impl Transition {
    pub fn new(source: VertexId, targets: Vec<VertexId>, span: Span) -> Self {
        Self { span, source, targets, is_local: false, triggers: Vec::new(), guard: None, effect: None }
    }

    /// `coin [credit >= 200]`.
    pub fn condition(&self) -> String {
        let triggers = self.triggers.iter().map(|trigger| trigger.text.as_str()).collect::<Vec<_>>().join(", ");
        let guard = self.guard.as_ref().map_or(String::new(), |guard| format!(" [{}]", guard.text));
        (triggers + &guard).trim_start().to_owned()
    }
}

impl Chart {
    /// It has no region yet.
    pub fn new(name: impl Into<String>, span: Span, rules: Rules) -> Self {
        let (top, regions, vertices, transitions, variables, enums, events, calls, ports) = Default::default();
        Self {
            name: name.into(),
            span,
            rules,
            top,
            regions,
            vertices,
            transitions,
            variables,
            enums,
            events,
            calls,
            ports,
        }
    }

    pub fn add_region(&mut self, owner: Option<VertexId>) -> RegionId {
        let region = self.regions.add(Region { name: String::new(), owner, vertices: Vec::new() });
        owner.map_or(&mut self.top, |owner| &mut self.vertices[owner].regions).push(region);
        region
    }

    pub fn add_vertex(&mut self, region: RegionId, kind: Kind, name: impl Into<String>, span: Span) -> VertexId {
        let vertex = self.vertices.add(Vertex::new(region, kind, name, span));
        self.regions[region].vertices.push(vertex);
        vertex
    }

    /// Moves a vertex, with all that it holds, to the end of a region outside it.
    pub fn move_vertex(&mut self, vertex: VertexId, to: RegionId) {
        let from = std::mem::replace(&mut self.vertices[vertex].region, to);
        self.regions[from].vertices.retain(|&other| other != vertex);
        self.regions[to].vertices.push(vertex);
    }

    pub fn parent(&self, vertex: VertexId) -> Option<VertexId> {
        self.regions[self.vertices[vertex].region].owner
    }

    /// The vertex, and then the states that hold it.
    pub fn lineage(&self, vertex: VertexId) -> impl Iterator<Item = VertexId> {
        std::iter::successors(Some(vertex), |&vertex| self.parent(vertex))
    }

    /// Whether `inner` lies within `outer`, and is not `outer` itself.
    pub fn holds(&self, outer: VertexId, inner: VertexId) -> bool {
        self.lineage(inner).skip(1).any(|above| above == outer)
    }
}
