//! Expressions in C, with nothing left undefined and nothing for a compiler to warn of.

use super::{Printer, scalar_name};
use crate::print::real;
use crate::program::{Expr, ExprKind, FunctionId, Role, Type};
use chart::code::{Binary, Unary};
use ir::Scalar;
use ir::arithmetic::Comparison;

/// How tightly a sign or a cast binds.
const PREFIX: u8 = 11;
pub const TIGHTEST: u8 = 12;

fn string(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}

fn number(scalar: Scalar, bits: u64, is_hex: bool) -> String {
    let value = scalar.whole(bits);
    let suffix = match scalar {
        Scalar::Bool => return (bits != 0).to_string(),
        Scalar::F32 => return real(scalar.real(bits), true) + "f",
        Scalar::F64 => return real(scalar.real(bits), false),
        Scalar::I32 | Scalar::I64 if value == scalar.range().0 => return format!("INT{}_MIN", scalar.size() * 8),
        Scalar::U32 => "u",
        _ => "",
    };
    let (sign, digits) = (
        if value < 0 { "-" } else { "" },
        if is_hex && value >= 0 { format!("0x{value:X}") } else { value.abs().to_string() },
    );
    match scalar {
        Scalar::U64 => format!("UINT64_C({digits})"),
        Scalar::I64 if value.abs() > i32::MAX.into() => format!("{sign}INT64_C({digits})"),
        _ => format!("{sign}{digits}{suffix}"),
    }
}

fn scalar(expr: &Expr) -> Option<Scalar> {
    expr.ty.basic().map(ir::Elementary::scalar)
}

impl Printer<'_> {
    pub(super) fn call(&mut self, callee: FunctionId, arguments: &[Expr]) -> String {
        let arguments: String =
            arguments.iter().map(|argument| format!(", {}", self.expression(argument, 0))).collect();
        format!("{}(self{arguments})", self.globals.functions[callee.index()])
    }

    /// It gets brackets if it binds less tightly than `least`.
    pub(super) fn expression(&mut self, expr: &Expr, least: u8) -> String {
        let (text, level) = self.unbracketed(expr);
        if level < least { format!("({text})") } else { text }
    }

    fn unbracketed(&mut self, expr: &Expr) -> (String, u8) {
        let text = match (&expr.kind, expr.ty) {
            (&ExprKind::Constant { bits, .. }, Type::Enum(own)) => self.member(own, bits as usize),
            (ExprKind::Constant { .. }, Type::Text) => string(""),
            (&ExprKind::Constant { bits, is_hex }, Type::Basic(basic)) => number(basic.scalar(), bits, is_hex),
            (ExprKind::Text(text), _) => string(text),
            (&ExprKind::Variable(id), _) => match self.program.variables[id].role {
                Role::Local => self.ident(id),
                Role::Constant => self.globals.constants[id.index()].clone(),
                _ => format!("self->{}", self.ident(id)),
            },
            (ExprKind::Element(id, index), _) => format!("self->{}[{}]", self.ident(*id), self.expression(index, 0)),
            (ExprKind::Clock, _) => "self->now_ms".to_owned(),
            (ExprKind::Call(callee, arguments), _) => self.call(*callee, arguments),
            (ExprKind::Convert(operand), _) if scalar(operand) == scalar(expr) => return self.unbracketed(operand),
            (ExprKind::Convert(operand), _) if operand.ty.is_real() && !expr.ty.is_real() => {
                let name = format!("{}_truncate_real", self.program.ident);
                self.helpers.insert(format!(
                    "\nstatic int32_t {name}(double real)\n{{\n    return real > -2147483649.0 && real < 2147483648.0 ? (int32_t)real : INT32_MIN;\n}}\n"
                ));
                format!("{name}((double){})", self.expression(operand, PREFIX))
            }
            (ExprKind::Convert(operand), _) => return (self.cast(scalar(expr), operand), PREFIX),
            (ExprKind::Choose(operands), _) => {
                let [condition, yes, no] = [0, 1, 2].map(|index| self.operand(&operands[index], 6));
                // Two small constants alone would make an `int`, whatever the type.
                return match scalar(expr)
                    .filter(|own| !matches!(own, Scalar::Bool | Scalar::I32 | Scalar::U32) && !own.is_real())
                {
                    Some(own) => (format!("({})({condition} ? {yes} : {no})", scalar_name(own)), PREFIX),
                    None => (format!("{condition} ? {yes} : {no}"), 0),
                };
            }
            (ExprKind::Unary(Unary::Negate, operand), _) if !expr.ty.is_real() && self.program.may_wrap(expr) => {
                return self.wrapping(expr, Binary::Subtract, &crate::build::constant(expr.ty, 0), operand);
            }
            (ExprKind::Unary(sign, operand), _) => {
                let sign = match sign {
                    Unary::Not => "!",
                    Unary::Negate => "-",
                    Unary::Invert => "~",
                };
                // A `!` on the left of a comparison needs brackets too.
                return (format!("{sign}{}", self.expression(operand, TIGHTEST)), if sign == "!" { 5 } else { PREFIX });
            }
            (ExprKind::Binary(sign, operands), _) => return self.binary(expr, *sign, operands),
        };
        let level = if text.starts_with('-') { PREFIX } else { TIGHTEST };
        (text, level)
    }

    fn cast(&mut self, to: Option<Scalar>, operand: &Expr) -> String {
        match (to, &operand.kind) {
            (Some(to), &ExprKind::Constant { bits, is_hex }) if !to.is_real() && !to.is_signed() && to.size() >= 4 => {
                number(to, to.wrap(bits), is_hex)
            }
            _ => format!("({}){}", to.map(scalar_name).unwrap_or_default(), self.expression(operand, PREFIX)),
        }
    }

    /// Signed overflow is undefined in C, so what may overflow is computed without a sign.
    fn wrapping(&mut self, expr: &Expr, sign: Binary, left: &Expr, right: &Expr) -> (String, u8) {
        let own = scalar(expr).expect("it is an integer");
        let unsigned = Some(Scalar::integer(own.size(), false));
        let (left, right) = (
            self.cast(unsigned, left),
            if sign == Binary::ShiftLeft { self.expression(right, PREFIX) } else { self.cast(unsigned, right) },
        );
        (format!("({})({left} {} {right})", scalar_name(own), sign.in_c().0), PREFIX)
    }

    fn binary(&mut self, expr: &Expr, sign: Binary, operands: &[Expr; 2]) -> (String, u8) {
        let ([left, right], (spelling, level), program) = (operands, sign.in_c(), self.program);
        let is_signed = scalar(expr).is_some_and(Scalar::is_signed) && !expr.ty.is_real();
        let may_fault = |part: &Expr| matches!(&part.kind, ExprKind::Binary(Binary::Divide, own) if !program.is_safe_divisor(&own[1]));
        match sign {
            // Compilers warn of a comparison whose answer they know.
            Binary::Compare(_)
                if let Some(answer) =
                    program.range(expr).filter(|(low, high)| low == high).map(|(low, _)| low == 1) =>
            {
                let evaluated: String = operands
                    .iter()
                    .filter(|own| own.any(&may_fault))
                    .map(|own| format!("(void){}, ", self.expression(own, PREFIX)))
                    .collect();
                return if evaluated.is_empty() {
                    (answer.to_string(), TIGHTEST)
                } else {
                    (format!("({evaluated}{answer})"), TIGHTEST)
                };
            }
            Binary::Compare(comparison) if left.ty == Type::Text => {
                let sign = if comparison == Comparison::Equal { "==" } else { "!=" };
                return (
                    format!("strcmp({}, {}) {sign} 0", self.expression(left, 0), self.expression(right, 0)),
                    level,
                );
            }
            Binary::Add | Binary::Subtract | Binary::Multiply | Binary::ShiftLeft
                if is_signed && program.may_wrap(expr) =>
            {
                return self.wrapping(expr, sign, left, right);
            }
            Binary::Divide if may_fault(expr) => return (self.division(expr, operands), TIGHTEST),
            _ => {}
        }
        // Only arithmetic and comparisons are left to C's order, since compilers warn of the rest.
        let continues =
            matches!(left.kind, ExprKind::Binary(inner, _) if inner == sign && !matches!(sign, Binary::Compare(_)));
        let least = match sign {
            Binary::And | Binary::Or => 5,
            Binary::Compare(_) => 9,
            _ if level < 9 => PREFIX,
            _ => level + 1,
        };
        let needs_type = matches!(sign, Binary::ShiftLeft | Binary::ShiftRight) && program.bits(left).is_some();
        let left = if needs_type {
            self.cast(scalar(expr), left)
        } else {
            self.operand(left, if continues || level >= 9 { level } else { least })
        };
        (format!("{left} {spelling} {}", self.operand(right, least)), level)
    }

    /// Within an expression, compilers look through a cast that drops a sign, and then warn of it.
    fn operand(&mut self, expr: &Expr, least: u8) -> String {
        let (ExprKind::Convert(inner), Some(to @ (Scalar::U32 | Scalar::U64))) = (&expr.kind, scalar(expr)) else {
            return self.expression(expr, least);
        };
        if self.program.range(inner).is_none_or(|(low, _)| low >= 0) {
            return self.expression(expr, least);
        }
        let ty = scalar_name(to);
        let name = format!("{}_as_{ty}", self.program.ident);
        self.helpers.insert(format!("\nstatic {ty} {name}(int64_t whole)\n{{\n    return ({ty})whole;\n}}\n"));
        format!("{name}({})", self.expression(inner, 0))
    }

    fn division(&mut self, expr: &Expr, [left, right]: &[Expr; 2]) -> String {
        let (own, chart) = (scalar(expr).expect("it is a number"), &self.program.ident);
        let ty = scalar_name(own);
        let name = format!("{chart}_divide_{ty}");
        let overflows = if own.is_signed() && !own.is_real() {
            format!(" || (a == INT{}_MIN && b == -1)", own.size() * 8)
        } else {
            String::new()
        };
        self.helpers.insert(format!(
            "\nstatic {ty} {name}({chart} *self, {ty} a, {ty} b)\n{{\n    if (b == 0{overflows}) {{\n        self->faulted = true;\n        return 0;\n    }}\n    return a / b;\n}}\n"
        ));
        format!("{name}(self, {}, {})", self.expression(left, 0), self.expression(right, 0))
    }
}
