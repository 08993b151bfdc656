//! Guards, actions and declarations: a subset of C, or in SCXML of ECMAScript.

mod declaration;
mod parser;
mod snippet;
mod token;

pub use declaration::{KEYWORDS, declare, operation};
pub use parser::{action, expression, guard, type_named};
pub use snippet::Snippet;

use ir::Elementary;
use ir::arithmetic::Comparison;
use source::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Basic(Elementary),
    Text,
    /// One of the chart's enums.
    Named(String),
}

#[derive(Clone, Debug)]
pub struct Guard {
    /// `None` for `else`.
    pub condition: Option<Expr>,
    pub span: Span,
    /// As a picture shows it, on one line.
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub statements: Vec<Stmt>,
    /// As a picture shows it, on one line.
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// `x += 2` and `x++` are spelt out.
    Assign {
        target: String,
        target_span: Span,
        value: Expr,
    },
    /// An outgoing call; that of a declared event raises it. A bare name is a call too.
    Call(String, Vec<Expr>),
    If {
        arms: Vec<(Expr, Vec<Stmt>)>,
        otherwise: Vec<Stmt>,
    },
    /// Queues an event, which is handled before any from the outside.
    Raise(String),
    /// Sends the chart an event as if from the outside.
    Send {
        event: String,
        delay: Option<Expr>,
        id: Option<String>,
    },
    /// Withdraws what was sent under this id.
    Cancel(String),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Bool(bool),
    /// With the type that C gives it.
    Whole {
        value: u64,
        ty: Elementary,
        is_hex: bool,
    },
    Real {
        value: f64,
        ty: Elementary,
    },
    /// In milliseconds.
    Time(u32),
    Text(String),
    /// Its parts are joined by dots, whether they were written with `.`, `->` or `::`.
    Name(String),
    Call(String, Vec<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// The condition, and the values for true and for false.
    Choose(Box<[Expr; 3]>),
    Cast(Elementary, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Negate,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Compare(Comparison),
}

impl Binary {
    /// Its spelling in C, and how tightly it binds there.
    pub fn in_c(self) -> (&'static str, u8) {
        match self {
            Self::Or => ("||", 1),
            Self::And => ("&&", 2),
            Self::BitOr => ("|", 3),
            Self::BitXor => ("^", 4),
            Self::BitAnd => ("&", 5),
            Self::Compare(Comparison::Equal) => ("==", 6),
            Self::Compare(Comparison::NotEqual) => ("!=", 6),
            Self::Compare(Comparison::Less) => ("<", 7),
            Self::Compare(Comparison::LessOrEqual) => ("<=", 7),
            Self::Compare(Comparison::Greater) => (">", 7),
            Self::Compare(Comparison::GreaterOrEqual) => (">=", 7),
            Self::ShiftLeft => ("<<", 8),
            Self::ShiftRight => (">>", 8),
            Self::Add => ("+", 9),
            Self::Subtract => ("-", 9),
            Self::Multiply => ("*", 10),
            Self::Divide => ("/", 10),
            Self::Remainder => ("%", 10),
        }
    }
}

impl Expr {
    pub fn operands(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Call(_, arguments) => arguments,
            ExprKind::Unary(_, operand) | ExprKind::Cast(_, operand) => std::slice::from_ref(operand),
            ExprKind::Binary(_, operands) => &operands[..],
            ExprKind::Choose(operands) => &operands[..],
            _ => &[],
        }
    }
}
