//! The program as a function block. Tests run this very text, so what is exported is what was tested.

use super::{real, remark};
use crate::program::{
    BOOL, Expr, ExprKind, Function, Goal, Program, Purpose, Role, Stmt, StmtKind, TIME, Type, Variable, VariableId,
};
use chart::code::{Binary, Unary};
use ir::Elementary;
use ir::arithmetic::Comparison;
use source::Span;
use st::chart as marks;
use std::fmt::Write;
use std::ops::Range;

/// The text, and what ties it to the chart.
#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// From each offset on, the tokens stand for this place in the chart; for none, if it is `Span::NONE`.
    pub places: Vec<(u32, Span)>,
    /// Bytes that are tickrig's own, and that a report shows at a place in the chart.
    pub shown_at: Vec<(Range<u32>, Span)>,
    /// Each with the bytes of its description.
    pub goals: Vec<(Goal, Range<u32>)>,
}

pub(super) struct Printer<'p> {
    pub program: &'p Program,
    pub out: Printed,
    /// For a test, it notes goals and outgoing calls.
    is_tested: bool,
    /// The length of the log of outgoing calls.
    pub log_words: usize,
    depth: usize,
    place: Span,
}

pub fn print(program: &Program, source: &str, is_tested: bool) -> Printed {
    let mut printer =
        Printer { program, out: Printed::default(), is_tested, log_words: 0, depth: 0, place: Span::NONE };
    printer.line(&format!(
        "// The statechart in {}, exported by tickrig. Change the chart, and not this file.",
        remark(source)
    ));
    printer.line("// Set the inputs, call a method for each event, and call the block once in each cycle.");
    if program.with_purpose(|purpose| matches!(purpose, Purpose::CallOut(_))).next().is_some() {
        printer.line("// To act on the outgoing calls, extend the block and override their empty methods.");
    }
    printer.enums();
    printer.block();
    printer.out
}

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

impl<'p> Printer<'p> {
    pub fn put(&mut self, text: &str) {
        self.out.text += text;
    }

    fn indent(&mut self) {
        self.out.text.extend(std::iter::repeat_n("    ", self.depth));
    }

    pub fn line(&mut self, text: &str) {
        self.indent();
        let _ = writeln!(self.out.text, "{text}");
    }

    fn attribute(&mut self, name: &str, value: Option<&str>) {
        let value = value.map_or(String::new(), |value| format!(" := '{}'", marks::escaped(value)));
        self.line(&format!("{{attribute '{name}'{value}}}"));
    }

    /// What the lowering has put within the user's code takes the place of that code.
    fn at(&mut self, span: Span, print: impl FnOnce(&mut Self)) {
        let outer = self.place;
        self.move_to(if span == Span::NONE { outer } else { span });
        print(self);
        self.move_to(outer);
    }

    fn move_to(&mut self, span: Span) {
        if std::mem::replace(&mut self.place, span) != span {
            self.out.places.push((self.out.text.len() as u32, span));
        }
    }

    /// Gives the bytes that it has printed.
    fn shown_at(&mut self, span: Span, text: &str) -> Range<u32> {
        let bytes = self.out.text.len() as u32..(self.out.text.len() + text.len()) as u32;
        self.put(text);
        self.out.shown_at.push((bytes.clone(), span));
        bytes
    }

    fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Basic(basic) => basic.name().to_owned(),
            Type::Enum(id) => self.program.enums[id].ident.clone(),
            Type::Text => format!("STRING({})", self.program.texts.iter().map(String::len).max().unwrap_or(0).max(80)),
        }
    }

    fn enums(&mut self) {
        for (id, own) in self
            .program
            .enums
            .iter()
            .filter(|(_, own)| own.is_declared || own.members.len() > 1 || own.members[0].name != "(none)")
        {
            self.put("\n");
            self.attribute("qualified_only", None);
            if id == crate::program::STATES {
                self.attribute(marks::STATES, None);
            }
            for member in own.members.iter().filter(|member| member.name != member.ident && member.name != "(none)") {
                self.attribute(&format!("{}{}", marks::NAME_OF, member.ident), Some(&member.name));
            }
            let member = |member: &crate::program::Member| format!("    {} := {}", member.ident, member.value);
            let members = own.members.iter().map(member).collect::<Vec<_>>().join(",\n");
            let base = if own.members.len() > i16::MAX as usize { "DINT" } else { "INT" };
            self.line(&format!("TYPE {} :\n(\n{members}\n) {base};\nEND_TYPE", own.ident));
        }
    }

    fn section(&mut self, opener: &str, variables: impl IntoIterator<Item = &'p Variable>) {
        let mut variables = variables.into_iter().peekable();
        if variables.peek().is_none() {
            return;
        }
        self.line(opener);
        self.depth += 1;
        for variable in variables {
            let ty = self.type_name(variable.ty);
            match (variable.role, variable.ty) {
                (Role::Region(0), _) => self.attribute(marks::REGION, None),
                (Role::Region(owner), Type::Enum(states)) => {
                    self.attribute(marks::REGION, Some(&self.program.enums[states].members[owner].ident))
                }
                (Role::Started, _) => self.attribute(marks::STARTED, None),
                _ => {}
            }
            self.indent();
            self.at(variable.span, |printer| printer.put(&variable.ident));
            self.put(
                &variable.length.map_or(format!(" : {ty}"), |length| format!(" : ARRAY[0..{}] OF {ty}", length - 1)),
            );
            // An enum that holds a 0 would start as that, and not as its first member.
            let first = matches!(variable.ty, Type::Enum(id) if self.program.enums[id].members[0].value != 0);
            if let Some(initial) = variable.initial.clone().or(first.then(|| crate::build::constant(variable.ty, 0))) {
                self.put(" := ");
                self.expression(&initial, 0);
            }
            self.put(&if variable.remark.is_empty() {
                ";\n".to_owned()
            } else {
                format!("; // {}\n", remark(&variable.remark))
            });
        }
        self.depth -= 1;
        self.line("END_VAR");
    }

    fn block(&mut self) {
        let program = self.program;
        let with_role = |wanted: fn(Role) -> bool| {
            program.variables.iter().map(|(_, variable)| variable).filter(move |variable| wanted(variable.role))
        };
        self.put("\n");
        self.attribute(marks::CHART, program.matches_prefixes.then_some(marks::PREFIXES));
        self.put("FUNCTION_BLOCK ");
        self.at(program.span, |printer| printer.put(&program.ident));
        self.put("\n");
        self.section("VAR_INPUT", with_role(|role| role == Role::Input));
        let of_chart = with_role(|role| matches!(role, Role::Region(_)));
        self.section("VAR_OUTPUT", with_role(|role| role == Role::Output).chain(of_chart));
        self.section("VAR CONSTANT", with_role(|role| role == Role::Constant));
        self.section(
            "VAR",
            with_role(|role| {
                matches!(role, Role::Internal | Role::Faulted | Role::Started | Role::Memory | Role::Scratch)
            }),
        );
        if self.is_tested {
            self.log_variables();
        }
        let mut functions: Vec<_> =
            program.callees_first().into_iter().rev().map(|id| &program.functions[id]).collect();
        let events =
            program.with_purpose(|purpose| matches!(purpose, Purpose::Event(_) | Purpose::IsIn | Purpose::CallOut(_)));
        functions.retain(|function| matches!(function.purpose, Purpose::Private | Purpose::Fault(_)));
        for step in program.with_purpose(|purpose| *purpose == Purpose::Step) {
            self.statements(&step.body, step);
            if self.is_tested && !program.dead.is_empty() {
                self.statement(&crate::build::when(crate::build::boolean(false), program.dead.clone()), step, false);
            }
        }
        events.chain(functions).for_each(|function| self.method(function));
        self.line("END_FUNCTION_BLOCK");
    }

    fn method(&mut self, function: &Function) {
        self.put("\n");
        let access = match &function.purpose {
            Purpose::Event(names) => {
                (names.iter().for_each(|name| self.attribute(marks::EVENT, Some(name))), "PUBLIC").1
            }
            Purpose::IsIn => "PUBLIC",
            Purpose::CallOut(name) => (self.attribute(marks::CALL_OUT, Some(name)), "PROTECTED").1,
            Purpose::Fault(message) => (self.attribute(marks::FAULT, Some(message)), "PRIVATE").1,
            Purpose::Private | Purpose::Step => "PRIVATE",
        };
        let returns = function.returns.map_or(String::new(), |ty| format!(" : {}", self.type_name(ty)));
        self.line(&format!("METHOD {access} {}{returns}", function.ident));
        let program = self.program;
        let variable = |id: &VariableId| &program.variables[*id];
        self.section("VAR_INPUT", function.parameters.iter().map(variable).collect::<Vec<_>>());
        self.section("VAR", function.locals.iter().map(variable).collect::<Vec<_>>());
        if self.is_tested && matches!(function.purpose, Purpose::CallOut(_)) {
            self.log_call(function);
        }
        let last = function.body.len().saturating_sub(1);
        function
            .body
            .iter()
            .enumerate()
            .for_each(|(index, statement)| self.statement(statement, function, index == last));
        self.line("END_METHOD");
    }

    fn statements(&mut self, block: &[Stmt], within: &Function) {
        block.iter().for_each(|statement| self.statement(statement, within, false));
    }

    fn nested(&mut self, block: &[Stmt], within: &Function) {
        let outer = self.place;
        self.move_to(Span::NONE);
        self.depth += 1;
        self.statements(block, within);
        if block.iter().all(|statement| matches!(statement.kind, StmtKind::Reach(..))) {
            self.line(";");
        }
        self.depth -= 1;
        self.move_to(outer);
    }

    fn statement(&mut self, statement: &Stmt, within: &Function, is_last: bool) {
        let program = self.program;
        match &statement.kind {
            StmtKind::Reach(goal, description) if self.is_tested => {
                self.indent();
                self.put(if matches!(goal, Goal::State(_)) { marks::STATE_GOAL } else { marks::TRANSITION_GOAL });
                self.put("(`");
                let bytes = self
                    .shown_at(statement.span, &description.replace(|own: char| own.is_control() || own == '`', " "));
                self.out.goals.push((*goal, bytes));
                self.put("`);\n");
            }
            StmtKind::Reach(Goal::Transition(_), description) => self.line(&format!("// {}", remark(description))),
            StmtKind::Reach(..) => {}
            StmtKind::Call(callee, _) if matches!(program.functions[*callee].purpose, Purpose::Fault(_)) => {
                self.indent();
                self.shown_at(statement.span, &program.functions[*callee].ident);
                self.put("();\n");
            }
            StmtKind::Return(value) => {
                if let Some(value) = value {
                    self.indent();
                    self.put(&format!("{} := ", within.ident));
                    self.expression(value, 0);
                    self.put(";\n");
                }
                if !is_last {
                    self.line("RETURN;");
                }
            }
            _ => self.at(statement.span, |printer| printer.plain_statement(statement, within)),
        }
    }

    fn plain_statement(&mut self, statement: &Stmt, within: &Function) {
        self.indent();
        match &statement.kind {
            StmtKind::Assign(target, value) => {
                self.expression(target, 0);
                self.put(" := ");
                self.expression(value, 0);
                return self.put(";\n");
            }
            StmtKind::Call(callee, arguments) => {
                self.call(&self.program.functions[*callee].ident, arguments);
                return self.put(";\n");
            }
            StmtKind::If(arms, otherwise) => {
                for (index, (condition, body)) in arms.iter().enumerate() {
                    self.put(if index == 0 { "IF " } else { "ELSIF " });
                    self.expression(condition, 0);
                    self.put(" THEN\n");
                    self.nested(body, within);
                    self.indent();
                }
                if !otherwise.is_empty() {
                    self.put("ELSE\n");
                    self.nested(otherwise, within);
                    self.indent();
                }
                self.put("END_IF;\n");
            }
            StmtKind::Switch(on, cases) => {
                self.put("CASE ");
                self.expression(on, 0);
                self.put(" OF\n");
                self.depth += 1;
                for (members, body) in cases {
                    let label = |member: usize| self.constant(on.ty, member as u64, false, false);
                    let labels = match members[..] {
                        [first, _, .., last] if last - first + 1 == members.len() => {
                            format!("{}..{}", label(first), label(last))
                        }
                        _ => members.iter().map(|&member| label(member)).collect::<Vec<_>>().join(", "),
                    };
                    self.line(&format!("{labels}:"));
                    self.nested(body, within);
                }
                self.depth -= 1;
                self.line("END_CASE;");
            }
            StmtKind::While(condition, body) => {
                self.put("WHILE ");
                self.expression(condition, 0);
                self.put(" DO\n");
                self.nested(body, within);
                self.line("END_WHILE;");
            }
            StmtKind::Return(_) | StmtKind::Reach(..) => unreachable!("`statement` prints these"),
        }
    }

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

    fn call(&mut self, name: &str, arguments: &[Expr]) {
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
    fn expression(&mut self, expr: &Expr, least: u8) {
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
