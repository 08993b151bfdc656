//! Operators, with C's conversions spelt out. What has only constant operands is computed here.

use super::Typer;
use super::expression::at;
use crate::build;
use crate::program::{BOOL, COUNT, Expr, ExprKind, TIME, Type};
use chart::Checked;
use chart::code::{Binary, Unary};
use ir::Elementary::{self, Dint, Lint, Lreal, Real, Udint, Ulint};
use ir::arithmetic::{self, BinaryOp, Comparison, UnaryOp};
use source::{Diagnostic, Span};

/// The type in which C computes with a number.
fn promoted(ty: Type) -> Option<Elementary> {
    let scalar = ty.basic().filter(|_| ty != BOOL)?.scalar();
    Some(if scalar.size() < 4 { Dint } else { Elementary::of(scalar) })
}

fn common(a: Elementary, b: Elementary) -> Type {
    Type::Basic([Lreal, Real, Ulint, Lint, Udint].into_iter().find(|&ty| a == ty || b == ty).unwrap_or(Dint))
}

fn operation(operator: Binary) -> Option<BinaryOp> {
    Some(match operator {
        Binary::Add => BinaryOp::Add,
        Binary::Subtract => BinaryOp::Subtract,
        Binary::Multiply => BinaryOp::Multiply,
        Binary::Divide => BinaryOp::Divide,
        Binary::Remainder => BinaryOp::Remainder,
        Binary::ShiftLeft => BinaryOp::ShiftLeft,
        Binary::ShiftRight => BinaryOp::ShiftRight,
        Binary::BitAnd | Binary::And => BinaryOp::And,
        Binary::BitOr | Binary::Or => BinaryOp::Or,
        Binary::BitXor => BinaryOp::Xor,
        Binary::Compare(_) => return None,
    })
}

/// For operands that are written out more than once, which would double with each level.
pub fn require_small<'e>(operands: impl IntoIterator<Item = &'e Expr>, span: Span) -> Checked<()> {
    const MOST_PARTS: usize = 500;
    let mut parts = 0;
    operands.into_iter().for_each(|operand| operand.each(&mut |_| parts += 1));
    let error =
        || Diagnostic::error(span, "this expression is too large").hint("split it, and keep a part in a variable");
    if parts > MOST_PARTS { Err(error()) } else { Ok(()) }
}

impl Typer<'_> {
    fn mismatch(&self, sign: &str, left: &Expr, right: &Expr, span: Span) -> Diagnostic {
        let message =
            format!("`{sign}` does not apply to {} and {}", self.type_name(left.ty), self.type_name(right.ty));
        Diagnostic::error(span, message).hint("give both sides a type that suits it")
    }

    /// Both in one type, if they have one.
    fn alike(&self, left: &Expr, right: &Expr, keeps_times: bool) -> Option<(Expr, Expr)> {
        let (a, b) = (promoted(left.ty)?, promoted(right.ty)?);
        let is_time = keeps_times && [left.ty, right.ty].contains(&TIME) && common(a, b) == Type::Basic(Udint);
        let ty = if is_time { TIME } else { common(a, b) };
        Some((self.converted(left.clone(), ty), self.converted(right.clone(), ty)))
    }

    pub(super) fn unary(&self, operator: Unary, operand: Expr, span: Span) -> Checked<Expr> {
        let Some(ty) = promoted(operand.ty).filter(|ty| operator == Unary::Negate || ty.is_integer()) else {
            let error = Diagnostic::error(span, format!("this sign does not apply to {}", self.type_name(operand.ty)));
            return Err(error.hint("to negate a condition, write `!`"));
        };
        let (operand, scalar) = (self.converted(operand, Type::Basic(ty)), ty.scalar());
        let folded = |bits| {
            arithmetic::unary(if operator == Unary::Negate { UnaryOp::Negate } else { UnaryOp::Not }, scalar, bits)
        };
        Ok(at(
            span,
            match self.number(&operand) {
                Some(bits) => build::constant(operand.ty, folded(bits)),
                None if operator == Unary::Negate && !scalar.is_signed() && !scalar.is_real() => {
                    build::binary(Binary::Subtract, at(span, build::constant(operand.ty, 0)), operand)
                }
                None => build::expr(ExprKind::Unary(operator, Box::new(operand)), Type::Basic(ty)),
            },
        ))
    }

    /// The bits of a constant, converted or not.
    fn number(&self, expr: &Expr) -> Option<u64> {
        match &expr.kind {
            ExprKind::Convert(inner) if !inner.ty.is_real() || expr.ty.is_real() => {
                Some(arithmetic::convert(inner.ty.basic()?.scalar(), expr.ty.basic()?.scalar(), self.number(inner)?))
            }
            _ => self.program.bits(expr),
        }
    }

    pub(super) fn binary(&self, operator: Binary, left: Expr, right: Expr, span: Span) -> Checked<Expr> {
        let mismatch = || self.mismatch(operator.in_c().0, &left, &right, span);
        let whole = || self.alike(&left, &right, false).filter(|(left, _)| left.ty.is_whole()).ok_or_else(mismatch);
        let are_conditions = left.ty == BOOL && right.ty == BOOL;
        let (operator, (a, b)) = match operator {
            Binary::Compare(comparison) => return self.compare(comparison, left, right, span),
            Binary::BitXor if are_conditions => return self.compare(Comparison::NotEqual, left, right, span),
            Binary::And | Binary::BitAnd if are_conditions => (Binary::And, (left, right)),
            Binary::Or | Binary::BitOr if are_conditions => (Binary::Or, (left, right)),
            Binary::And | Binary::Or => return Err(mismatch()),
            Binary::ShiftLeft | Binary::ShiftRight => {
                (operator, whole().and_then(|_| self.shifted(operator, &left, &right))?)
            }
            // ECMAScript cuts the operands of these to 32 bits.
            Binary::BitAnd | Binary::BitOr | Binary::BitXor if self.is_script() => {
                (operator, whole().map(|(a, b)| (self.converted(a, COUNT), self.converted(b, COUNT)))?)
            }
            Binary::BitAnd | Binary::BitOr | Binary::BitXor | Binary::Remainder => (operator, whole()?),
            _ => {
                let (a, b) = self
                    .alike(&left, &right, matches!(operator, Binary::Add | Binary::Subtract))
                    .ok_or_else(mismatch)?;
                let ty = if self.is_script() && operator == Binary::Divide { Type::Basic(Lreal) } else { a.ty };
                (operator, (self.converted(a, ty), self.converted(b, ty)))
            }
        };
        let (ty, divides) = (a.ty, matches!(operator, Binary::Divide | Binary::Remainder));
        let scalar = ty.basic().expect("operands are numbers or Booleans").scalar();
        if divides
            && self.number(&b).is_some_and(|bits| if ty.is_real() { scalar.real(bits) == 0.0 } else { bits == 0 })
        {
            return Err(Diagnostic::error(span, "this divides by zero").hint("change the divisor"));
        }
        let operands = self.number(&a).zip(self.number(&b)).zip(operation(operator));
        let folded = operands.and_then(|((a, b), operation)| arithmetic::binary(operation, scalar, a, b));
        let value = match folded.filter(|&bits| !ty.is_real() || scalar.real(bits).is_finite()) {
            Some(bits) => build::constant(ty, bits),
            // A controller's MOD gives 0 for a divisor of 0, where this is to fault.
            None if operator == Binary::Remainder && !self.program.is_safe_divisor(&b) => {
                require_small([&a, &b], span)?;
                let quotient = at(span, build::binary(Binary::Divide, a.clone(), b.clone()));
                build::binary(Binary::Subtract, a, at(span, build::binary(Binary::Multiply, quotient, b)))
            }
            None => build::binary(operator, a, b),
        };
        Ok(if self.is_script() && ty == COUNT {
            self.converted(at(span, value), Type::Basic(Lint))
        } else {
            at(span, value)
        })
    }

    /// The operands of a shift. A count that may be too large is masked.
    fn shifted(&self, operator: Binary, value: &Expr, count: &Expr) -> Checked<(Expr, Expr)> {
        let ty = promoted(value.ty).filter(|_| !self.is_script()).unwrap_or(Dint);
        let (value, count) = (self.converted(value.clone(), Type::Basic(ty)), self.converted(count.clone(), COUNT));
        if operator == Binary::ShiftRight && self.program.range(&value).is_some_and(|(low, _)| low < 0) {
            let error = Diagnostic::error(
                value.span,
                "this may be negative, and compilers differ on shifting that to the right",
            );
            return Err(error.hint("cast it to an unsigned type, or divide"));
        }
        let (last, span) = (ty.scalar().size() * 8 - 1, count.span);
        match self.program.range(&count) {
            Some((low, high)) if low >= 0 && high <= last.into() => Ok((value, count)),
            Some((low, high)) if low == high => {
                Err(Diagnostic::error(span, format!("this value cannot be shifted by {low}"))
                    .hint(format!("give 0 to {last}")))
            }
            _ => Ok((value, at(span, build::binary(Binary::BitAnd, count, at(span, build::count(last)))))),
        }
    }

    pub(super) fn compare(&self, comparison: Comparison, left: Expr, right: Expr, span: Span) -> Checked<Expr> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let can_be = |ty: Type| is_equality || ty.is_whole() || ty.is_real();
        // A constant takes the other side's type, where C's conversions would change neither value.
        let adapts = |constant: &Expr, other: &Expr| {
            let is_kept = |(own, _): (Expr, Expr)| self.program.range(&own) == self.program.range(other);
            can_be(other.ty) && self.fits(constant, other.ty) && self.alike(other, constant, true).is_none_or(is_kept)
        };
        let (a, b) = match () {
            () if left.ty == right.ty && can_be(left.ty) => (left, right),
            () if adapts(&right, &left) => (left.clone(), self.converted(right, left.ty)),
            () if adapts(&left, &right) => (self.converted(left, right.ty), right),
            () => self
                .alike(&left, &right, true)
                .ok_or_else(|| self.mismatch(Binary::Compare(comparison).in_c().0, &left, &right, span))?,
        };
        Ok(at(
            span,
            match (self.number(&a).zip(self.number(&b)), a.ty.basic()) {
                (Some((a, b)), ty) => {
                    build::boolean(arithmetic::compare(comparison, ty.unwrap_or(Ulint).scalar(), a, b))
                }
                _ => build::compare(a, comparison, b),
            },
        ))
    }

    pub(super) fn choose(&self, condition: Expr, yes: Expr, no: Expr, span: Span) -> Checked<Expr> {
        let (yes, no) = match yes.ty == no.ty {
            true => (yes, no),
            false => self.alike(&yes, &no, true).ok_or_else(|| self.mismatch("?", &yes, &no, span))?,
        };
        Ok(match self.program.bits(&condition) {
            Some(bits) => {
                if bits == 0 {
                    no
                } else {
                    yes
                }
            }
            None => Expr { ty: yes.ty, kind: ExprKind::Choose(Box::new([condition, yes, no])), span },
        })
    }
}
