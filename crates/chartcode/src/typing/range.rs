//! What can be known of a value without running the chart.

use crate::program::{Expr, ExprKind, Program, Role};
use chart::code::{Binary, Unary};
use ir::arithmetic::Comparison;

/// The least and the greatest.
pub type Range = (i128, i128);

impl Program {
    /// The bits of a literal or of a named constant.
    pub fn bits(&self, expr: &Expr) -> Option<u64> {
        match expr.kind {
            ExprKind::Constant { bits, .. } => Some(bits),
            ExprKind::Variable(id) if self.variables[id].role == Role::Constant => {
                self.bits(self.variables[id].initial.as_ref()?)
            }
            _ => None,
        }
    }

    /// `None` for what is no integer, time or Boolean.
    pub fn range(&self, expr: &Expr) -> Option<Range> {
        let whole = expr.ty.basic().filter(|_| !expr.ty.is_real())?.scalar().range();
        Some(self.unwrapped(expr).filter(|&(low, high)| whole.0 <= low && high <= whole.1).unwrap_or(whole))
    }

    /// Whether the last operation in it may leave its type's range. The lowering's own counters do not.
    pub fn may_wrap(&self, expr: &Expr) -> bool {
        expr.span != source::Span::NONE && self.unwrapped(expr) != self.range(expr)
    }

    fn unwrapped(&self, expr: &Expr) -> Option<Range> {
        let scalar = expr.ty.basic()?.scalar();
        if let Some(bits) = self.bits(expr) {
            return Some((scalar.whole(bits), scalar.whole(bits)));
        }
        let ranges: Vec<Option<Range>> = expr.operands().iter().map(|operand| self.range(operand)).collect();
        let (a, b) = match (&expr.kind, &ranges[..]) {
            (ExprKind::Convert(_), &[range]) => return range,
            (ExprKind::Unary(Unary::Negate, _), &[Some((low, high))]) => return Some((-high, -low)),
            (ExprKind::Choose(_), &[Some((1, 1)), range, _] | &[Some((0, 0)), _, range]) => return range,
            (ExprKind::Choose(_), &[_, Some(a), Some(b)]) => return Some((a.0.min(b.0), a.1.max(b.1))),
            (ExprKind::Binary(Binary::Compare(comparison), operands), &[Some(a), Some(b)]) => {
                return Some(
                    decided(*comparison, operands, a, b).map_or((0, 1), |answer| (answer.into(), answer.into())),
                );
            }
            (ExprKind::Binary(..), &[Some(a), Some(b)]) => (a, b),
            _ => return None,
        };
        let corners = |operate: fn(i128, i128) -> Option<i128>| {
            let values = [operate(a.0, b.0)?, operate(a.0, b.1)?, operate(a.1, b.0)?, operate(a.1, b.1)?];
            values.into_iter().min().zip(values.into_iter().max())
        };
        match expr.kind {
            ExprKind::Binary(Binary::Add, _) => corners(i128::checked_add),
            ExprKind::Binary(Binary::Subtract, _) => corners(i128::checked_sub),
            ExprKind::Binary(Binary::Multiply, _) => corners(i128::checked_mul),
            ExprKind::Binary(Binary::Divide, _) if b.0 > 0 => corners(i128::checked_div),
            ExprKind::Binary(Binary::Remainder, _) if b.0 > 0 => Some((a.0.clamp(1 - b.1, 0), a.1.clamp(0, b.1 - 1))),
            ExprKind::Binary(Binary::ShiftLeft, _) if a.0 >= 0 => corners(|a, b| a.checked_mul(1 << b.clamp(0, 63))),
            ExprKind::Binary(Binary::ShiftRight, _) if a.0 >= 0 => corners(|a, b| Some(a >> b.clamp(0, 63))),
            ExprKind::Binary(Binary::BitAnd, _) => [a, b].iter().filter(|own| own.0 >= 0).map(|own| (0, own.1)).min(),
            ExprKind::Binary(Binary::BitOr | Binary::BitXor, _) if a.0 >= 0 && b.0 >= 0 => {
                Some((0, (a.1.max(b.1) as u128 + 1).next_power_of_two() as i128 - 1))
            }
            _ => None,
        }
    }

    /// Whether dividing by it cannot fault.
    pub fn is_safe_divisor(&self, divisor: &Expr) -> bool {
        match (self.range(divisor), divisor.ty.basic().zip(self.bits(divisor))) {
            (Some((low, high)), _) => low > 0 || high < -1,
            (None, constant) => constant.is_some_and(|(ty, bits)| ty.scalar().real(bits) != 0.0),
        }
    }
}

/// The answer of a comparison that is the same for all values in these ranges.
fn decided(comparison: Comparison, [left, right]: &[Expr; 2], a: Range, b: Range) -> Option<bool> {
    if matches!((&left.kind, &right.kind), (ExprKind::Variable(left), ExprKind::Variable(right)) if left == right) {
        return Some(matches!(comparison, Comparison::Equal | Comparison::LessOrEqual | Comparison::GreaterOrEqual));
    }
    let less = |a: Range, b: Range| (a.1 < b.0).then_some(true).or((a.0 >= b.1).then_some(false));
    match comparison {
        Comparison::Less => less(a, b),
        Comparison::Greater => less(b, a),
        Comparison::GreaterOrEqual => less(a, b).map(|holds| !holds),
        Comparison::LessOrEqual => less(b, a).map(|holds| !holds),
        _ => (a.1 < b.0 || b.1 < a.0).then_some(comparison == Comparison::NotEqual),
    }
}
