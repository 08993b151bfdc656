//! Expressions in Structured Text, with each conversion written out.

use super::Printer;
use crate::print::real;
use crate::program::{BOOL, Expr, ExprKind, TIME, Type};
use chart::code::{Binary, Unary};
use ir::Elementary;
use ir::arithmetic::Comparison;

/// How tightly an operator binds, and its spelling.
fn operator(operator: Binary, is_lazy: bool) -> (u8, &'static str) {
    match operator {
        Binary::Or if is_lazy => (1, "OR_ELSE"),
        Binary::And if is_lazy => (2, "AND_THEN"),
        Binary::Or | Binary::BitOr => (1, "OR"),
        Binary::BitXor => (1, "XOR"),
        Binary::And | Binary::BitAnd => (2, "AND"),
        Binary::Compare(Comparison::Equal) => (3, "="),
        Binary::Compare(Comparison::NotEqual) => (3, "<>"),
        Binary::Compare(_) => (3, operator.in_c().0),
        Binary::Add | Binary::Subtract => (4, operator.in_c().0),
        Binary::Remainder => (5, "MOD"),
        Binary::Multiply | Binary::Divide => (5, operator.in_c().0),
        Binary::ShiftLeft => (6, "SHL"),
        Binary::ShiftRight => (6, "SHR"),
    }
}

impl Printer<'_> {
    /// A `typed` number has its type in front, for where nothing else gives it one.
    pub fn constant(&self, ty: Type, bits: u64, is_hex: bool, typed: bool) -> String {
        let basic = match ty {
            Type::Enum(id) => {
                return format!(
                    "{}.{}",
                    self.program.enums[id].ident, self.program.enums[id].members[bits as usize].ident
                );
            }
            Type::Text => return "''".to_owned(),
            BOOL | TIME => return ir::literal::show_elementary(ty.basic().unwrap_or(Elementary::Bool), bits),
            Type::Basic(basic) => basic,
        };
        let (scalar, name) = (basic.scalar(), basic.name());
        if scalar.is_real() {
            return format!("{name}#{}", real(scalar.real(bits), basic == Elementary::Real));
        }
        let value = scalar.whole(bits);
        let digits = if is_hex && value >= 0 { format!("16#{value:X}") } else { value.to_string() };
        if typed || value.abs() > i32::MAX.into() { format!("{name}#{digits}") } else { digits }
    }

    pub(super) fn call(&mut self, name: &str, arguments: &[Expr]) {
        self.call_with(name, arguments.iter(), false);
    }

    fn call_with<'e>(&mut self, name: &str, arguments: impl Iterator<Item = &'e Expr>, typed: bool) {
        self.put(name);
        self.put("(");
        for (index, argument) in arguments.enumerate() {
            self.put(if index == 0 { "" } else { ", " });
            match argument.kind {
                ExprKind::Constant { bits, is_hex } if typed => {
                    self.at(argument.span, |printer| printer.put(&printer.constant(argument.ty, bits, is_hex, true)))
                }
                _ => self.expression(argument, 0),
            }
        }
        self.put(")");
    }

    /// It gets brackets if it binds less tightly than `least`.
    pub(super) fn expression(&mut self, expr: &Expr, least: u8) {
        let works_on_bits = matches!(
            expr.kind,
            ExprKind::Unary(Unary::Invert, _)
                | ExprKind::Binary(
                    Binary::BitAnd | Binary::BitOr | Binary::BitXor | Binary::ShiftLeft | Binary::ShiftRight,
                    _
                )
        );
        // A controller takes the result of such an operator to have no sign.
        let conversion = match expr.ty.basic().filter(|_| works_on_bits) {
            Some(Elementary::Dint) => "DWORD_TO_DINT",
            Some(Elementary::Lint) => "LWORD_TO_LINT",
            _ => return self.bare_expression(expr, least),
        };
        self.at(expr.span, |printer| {
            printer.put(conversion);
            printer.bracketed(true, |printer| printer.bare_expression(expr, 0));
        });
    }

    fn bare_expression(&mut self, expr: &Expr, least: u8) {
        let program = self.program;
        self.at(expr.span, |printer| match &expr.kind {
            &ExprKind::Constant { bits, is_hex } => {
                let text = printer.constant(expr.ty, bits, is_hex, false);
                printer.put(&if text.starts_with('-') && least > 4 { format!("({text})") } else { text })
            }
            ExprKind::Text(text) => printer.put(&ir::literal::quote(text, false)),
            ExprKind::Variable(id) => printer.put(&program.variables[*id].ident),
            ExprKind::Element(id, index) => {
                printer.put(&format!("{}[", program.variables[*id].ident));
                printer.expression(index, 0);
                printer.put("]");
            }
            ExprKind::Clock => printer.put("TIME()"),
            ExprKind::Call(callee, arguments) => printer.call(&program.functions[*callee].ident, arguments),
            ExprKind::Convert(operand) if operand.ty.is_real() && !expr.ty.is_real() => {
                printer.call("TRUNC", expr.operands())
            }
            ExprKind::Convert(operand) => printer
                .call(&format!("{}_TO_{}", printer.type_name(operand.ty), printer.type_name(expr.ty)), expr.operands()),
            ExprKind::Choose(operands) => {
                printer.call_with("SEL", [0, 2, 1].map(|index| &operands[index]).into_iter(), true)
            }
            ExprKind::Unary(sign, operand) => {
                printer.bracketed(least > if *sign == Unary::Negate { 4 } else { 2 }, |printer| {
                    printer.put(if *sign == Unary::Negate { "-" } else { "NOT " });
                    printer.expression(operand, 7);
                })
            }
            ExprKind::Binary(sign, operands) => {
                let has_effect =
                    |part: &Expr| matches!(part.kind, ExprKind::Call(..) | ExprKind::Binary(Binary::Divide, _));
                let (level, spelling) = operator(*sign, operands[1].any(&has_effect));
                if level == 6 {
                    return printer.call_with(spelling, operands.iter(), true);
                }
                let continues = matches!(operands[0].kind, ExprKind::Binary(inner, _) if inner == *sign || level > 3);
                printer.bracketed(level < least, |printer| {
                    printer.expression(&operands[0], if continues && level != 3 { level } else { level + 1 });
                    printer.put(&format!(" {spelling} "));
                    printer.expression(&operands[1], level + 1);
                });
            }
        });
    }

    fn bracketed(&mut self, is_needed: bool, print: impl FnOnce(&mut Self)) {
        self.put(if is_needed { "(" } else { "" });
        print(self);
        self.put(if is_needed { ")" } else { "" });
    }
}
