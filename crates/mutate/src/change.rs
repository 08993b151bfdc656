//! The one small change that each kind of expression can have.

use ir::Elementary;
use ir::arithmetic::Comparison;
use ir::literal::show_elementary;
use source::{Sources, Span};
use st::ast::{Expr, ExprKind, Operator};

#[derive(Clone)]
pub enum Change {
    Operator(Operator),
    /// Leaves out a NOT or a minus sign.
    Bare,
    Literal(ExprKind),
    /// Adds this literal to a named constant.
    Plus(ExprKind),
}

/// Gives the literal that a name, or `List.name`, is declared as under `CONSTANT`.
pub type Constants<'a> = &'a dyn Fn(&Expr) -> Option<ExprKind>;

impl Change {
    /// With the text that it changes, and what it does in words.
    pub fn of(expr: &Expr, constants: Constants<'_>, sources: &Sources) -> Option<(Self, Span, String)> {
        let span = expr.span;
        Some(match &expr.kind {
            ExprKind::Binary(operator, operands) => {
                let (other, old, new) = swapped(*operator)?;
                let between = Span { start: operands[0].span.end, end: operands[1].span.start, ..span };
                let text = written(between, sources).unwrap_or_default();
                let start = between.start + (text.len() - text.trim_start().len()) as u32;
                let words = if text.trim() == in_c(old) { to(in_c(old), in_c(new)) } else { to(old, new) };
                (Self::Operator(other), if text.is_empty() { span } else { Span { start, ..between } }, words)
            }
            ExprKind::Not(_) => {
                let sign = written(span, sources)
                    .and_then(|text| text.trim_start_matches('(').chars().next())
                    .filter(|sign| "!~".contains(*sign));
                (Self::Bare, span, format!("`{}` dropped", sign.map_or("NOT".to_owned(), String::from)))
            }
            ExprKind::Negate(_) => (Self::Bare, span, "`-` dropped".to_owned()),
            ExprKind::Name(_) | ExprKind::Member(..) => {
                let (step, name) = (step(&constants(expr)?)?, written(span, sources)?);
                let words = to(&name, &format!("{name} + {}", shown(&step)));
                (Self::Plus(step), span, words)
            }
            literal => {
                let other = next(literal)?;
                let old = written(span, sources).unwrap_or_else(|| shown(literal));
                let new = match (&other, old.split_once('#')) {
                    (ExprKind::Whole(number), Some(("16", _))) => format!("16#{number:X}"),
                    _ => shown(&other),
                };
                (Self::Literal(other), span, to(&old, &new))
            }
        })
    }

    pub fn apply(&self, expr: &mut Expr) {
        match (self, &mut expr.kind) {
            (Self::Operator(other), ExprKind::Binary(operator, _)) => *operator = *other,
            (Self::Bare, ExprKind::Not(operand) | ExprKind::Negate(operand)) => *expr = Expr::clone(operand),
            (Self::Literal(other), kind) => *kind = other.clone(),
            (Self::Plus(step), _) => {
                let operands = [expr.clone(), Expr { kind: step.clone(), span: expr.span }];
                expr.kind = ExprKind::Binary(Operator::Add, Box::new(operands));
            }
            _ => unreachable!("a change is applied to the expression that it was made for"),
        }
    }
}

fn to(old: &str, new: &str) -> String {
    format!("`{old}` to `{new}`")
}

/// How a chart spells an operator.
fn in_c(operator: &str) -> &str {
    match operator {
        "=" => "==",
        "<>" => "!=",
        "AND" | "AND_THEN" => "&&",
        "OR" | "OR_ELSE" => "||",
        "MOD" => "%",
        same => same,
    }
}

fn written(span: Span, sources: &Sources) -> Option<String> {
    sources.text(span.file)?.get(span.start as usize..span.end as usize).map(str::to_owned)
}

/// The other operator, and the spellings of both. An order moves its boundary, which is the hardest change to notice.
fn swapped(operator: Operator) -> Option<(Operator, &'static str, &'static str)> {
    use {Comparison::*, Operator::*};
    Some(match operator {
        Compare(Equal) => (Compare(NotEqual), "=", "<>"),
        Compare(NotEqual) => (Compare(Equal), "<>", "="),
        Compare(Less) => (Compare(LessOrEqual), "<", "<="),
        Compare(LessOrEqual) => (Compare(Less), "<=", "<"),
        Compare(Greater) => (Compare(GreaterOrEqual), ">", ">="),
        Compare(GreaterOrEqual) => (Compare(Greater), ">=", ">"),
        Add => (Subtract, "+", "-"),
        Subtract => (Add, "-", "+"),
        Multiply => (Divide, "*", "/"),
        Divide => (Multiply, "/", "*"),
        Modulo => (Divide, "MOD", "/"),
        And => (Or, "AND", "OR"),
        Or => (And, "OR", "AND"),
        Xor => (Or, "XOR", "OR"),
        AndThen => (OrElse, "AND_THEN", "OR_ELSE"),
        OrElse => (AndThen, "OR_ELSE", "AND_THEN"),
        Power => return None,
    })
}

/// By how much a constant grows: an integer by 1; a real or a duration by a tenth, and a duration by 10 ms at least.
fn step(literal: &ExprKind) -> Option<ExprKind> {
    const LEAST_NANOSECONDS: u64 = 10_000_000;
    let tenth = |real: f64| if real == 0.0 { 1.0 } else { rounded(real / 10.0) };
    Some(match *literal {
        ExprKind::Whole(_) => ExprKind::Whole(1),
        ExprKind::Fraction(real) => ExprKind::Fraction(tenth(real)),
        ExprKind::Typed(ty @ (Elementary::Time | Elementary::Ltime), ticks) => {
            ExprKind::Typed(ty, (ticks / 10).max(LEAST_NANOSECONDS / ty.tick()?))
        }
        ExprKind::Typed(ty, bits) if ty.scalar().is_real() => {
            ExprKind::Typed(ty, ty.scalar().real_bits(tenth(ty.scalar().real(bits))))
        }
        ExprKind::Typed(ty, _) if ty.is_integer() => ExprKind::Typed(ty, 1),
        _ => return None,
    })
}

fn next(literal: &ExprKind) -> Option<ExprKind> {
    Some(match (literal, step(literal)) {
        (&ExprKind::Typed(Elementary::Bool, bits), _) => ExprKind::Typed(Elementary::Bool, bits ^ 1),
        // One more than a mask of all ones may not fit its type.
        (&ExprKind::Whole(ones @ (0xFF | 0xFFFF | 0xFFFF_FFFF | u64::MAX)), _) => ExprKind::Whole(ones - 1),
        (&ExprKind::Whole(number), _) => ExprKind::Whole(number + 1),
        (&ExprKind::Fraction(real), Some(ExprKind::Fraction(step))) => ExprKind::Fraction(rounded(real + step)),
        (&ExprKind::Typed(ty, bits), Some(ExprKind::Typed(_, step))) => {
            let scalar = ty.scalar();
            let sum = || scalar.real_bits(rounded(scalar.real(bits) + scalar.real(step)));
            ExprKind::Typed(ty, if scalar.is_real() { sum() } else { scalar.wrap(bits.wrapping_add(step)) })
        }
        _ => return None,
    })
}

/// To six digits, so that the words say exactly what the mutant has.
fn rounded(real: f64) -> f64 {
    format!("{real:.5e}").parse().unwrap_or(real)
}

fn shown(literal: &ExprKind) -> String {
    match *literal {
        ExprKind::Whole(number) => number.to_string(),
        ExprKind::Fraction(real) => show_elementary(Elementary::Lreal, real.to_bits()),
        ExprKind::Typed(ty, bits) => show_elementary(ty, bits),
        _ => unreachable!("only numbers, Booleans and durations are changed"),
    }
}
