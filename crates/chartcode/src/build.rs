//! Short ways to write the program's statements and expressions.

use crate::program::{BOOL, Block, COUNT, Expr, ExprKind, FunctionId, Program, Stmt, StmtKind, Type, VariableId};
use chart::code::{Binary, Unary};
use ir::arithmetic::Comparison;
use source::Span;

pub fn expr(kind: ExprKind, ty: Type) -> Expr {
    Expr { kind, ty, span: Span::NONE }
}

pub fn constant(ty: Type, bits: u64) -> Expr {
    expr(ExprKind::Constant { bits, is_hex: false }, ty)
}

pub fn boolean(value: bool) -> Expr {
    constant(BOOL, value.into())
}

pub fn count(number: u32) -> Expr {
    constant(COUNT, number.into())
}

pub fn not(operand: Expr) -> Expr {
    expr(ExprKind::Unary(Unary::Not, Box::new(operand)), BOOL)
}

pub fn binary(operator: Binary, left: Expr, right: Expr) -> Expr {
    let ty = if matches!(operator, Binary::Compare(_)) { BOOL } else { left.ty };
    expr(ExprKind::Binary(operator, Box::new([left, right])), ty)
}

pub fn compare(left: Expr, comparison: Comparison, right: Expr) -> Expr {
    binary(Binary::Compare(comparison), left, right)
}

pub fn equal(left: Expr, right: Expr) -> Expr {
    compare(left, Comparison::Equal, right)
}

/// Joined by `operator`, as a balanced tree so that a long list nests little. `None` if there are none.
fn joined(operator: Binary, mut parts: Vec<Expr>) -> Option<Expr> {
    const LONGEST_CHAIN: usize = 8;
    if parts.len() <= LONGEST_CHAIN {
        return parts.into_iter().reduce(|left, right| binary(operator, left, right));
    }
    let second = parts.split_off(parts.len() / 2);
    Some(binary(operator, joined(operator, parts)?, joined(operator, second)?))
}

pub fn all(conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    joined(Binary::And, conditions.into_iter().collect())
}

pub fn any(conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    joined(Binary::Or, conditions.into_iter().collect())
}

pub fn statement(kind: StmtKind) -> Stmt {
    Stmt { kind, span: Span::NONE }
}

pub fn assign(target: Expr, value: Expr) -> Stmt {
    statement(StmtKind::Assign(target, value))
}

pub fn step_by_one(counter: Expr, operator: Binary) -> Stmt {
    assign(counter.clone(), binary(operator, counter, count(1)))
}

pub fn call(function: FunctionId, arguments: impl Into<Vec<Expr>>) -> Stmt {
    statement(StmtKind::Call(function, arguments.into()))
}

pub fn ask(function: FunctionId, arguments: impl Into<Vec<Expr>>) -> Expr {
    expr(ExprKind::Call(function, arguments.into()), BOOL)
}

pub fn answer(value: Expr) -> Stmt {
    statement(StmtKind::Return(Some(value)))
}

pub fn either(condition: Expr, yes: Block, no: Block) -> Stmt {
    Stmt { span: condition.span, kind: StmtKind::If(vec![(condition, yes)], no) }
}

pub fn when(condition: Expr, body: Block) -> Stmt {
    either(condition, body, Block::new())
}

/// The body alone, if there is no condition.
pub fn provided(condition: Option<Expr>, body: Block) -> Block {
    match condition {
        Some(condition) => vec![when(condition, body)],
        None => body,
    }
}

pub fn repeat(condition: Expr, body: Block) -> Stmt {
    statement(StmtKind::While(condition, body))
}

/// Nothing, if no case does anything.
pub fn switch(on: Expr, cases: impl IntoIterator<Item = (usize, Block)>) -> Block {
    let cases: Vec<_> =
        cases.into_iter().filter(|(_, body)| !body.is_empty()).map(|(member, body)| (vec![member], body)).collect();
    Vec::from_iter((!cases.is_empty()).then(|| statement(StmtKind::Switch(on, cases))))
}

impl Program {
    pub(crate) fn load(&self, variable: VariableId) -> Expr {
        expr(ExprKind::Variable(variable), self.variables[variable].ty)
    }

    pub(crate) fn element(&self, array: VariableId, index: Expr) -> Expr {
        expr(ExprKind::Element(array, Box::new(index)), self.variables[array].ty)
    }
}

/// Ends a block with `last`, or at a return that it has already.
pub fn otherwise(mut block: Block, last: Stmt) -> Block {
    match block.iter().position(|statement| matches!(statement.kind, StmtKind::Return(_))) {
        Some(end) => block.truncate(end + 1),
        None => block.push(last),
    }
    block
}
