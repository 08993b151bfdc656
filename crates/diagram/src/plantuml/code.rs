//! Prints expressions, statements and declarations in the language that charts are read in.

use chart::code::{Binary, Expr, ExprKind, Stmt, StmtKind, Type, Unary};
use chart::{Chart, Operation, Role, Rules};
use ir::Elementary;
use source::Span;

const TIGHTEST: u8 = 11;

pub fn expression(expr: &Expr) -> String {
    operand(expr, 0)
}

/// In brackets if it binds less tightly than `least`.
fn operand(expr: &Expr, least: u8) -> String {
    let (text, binding) = match &expr.kind {
        ExprKind::Bool(value) => return value.to_string(),
        &ExprKind::Whole { value, ty, is_hex } => {
            let suffix = match ty {
                Elementary::Udint => "u",
                Elementary::Lint => "ll",
                Elementary::Ulint => "ull",
                _ => "",
            };
            return if is_hex { format!("0x{value:X}{suffix}") } else { format!("{value}{suffix}") };
        }
        ExprKind::Real { value, ty } => return format!("{value:?}{}", if *ty == Elementary::Real { "f" } else { "" }),
        ExprKind::Time(time) if time % 1000 == 0 => return format!("{}s", time / 1000),
        ExprKind::Time(time) => return format!("{time}ms"),
        ExprKind::Text(text) => {
            let escapes = [('\\', "\\\\"), ('"', "\\\""), ('\n', "\\n"), ('\r', "\\r"), ('\t', "\\t")];
            return format!(
                "\"{}\"",
                escapes.iter().fold(text.clone(), |text, (sign, with)| text.replace(*sign, with))
            );
        }
        ExprKind::Name(name) => return name.clone(),
        ExprKind::Call(name, arguments) => return call(name, arguments),
        ExprKind::Unary(operator, inner) => {
            let sign = match operator {
                Unary::Not => '!',
                Unary::Negate => '-',
                Unary::Invert => '~',
            };
            (format!("{sign}{}", operand(inner, TIGHTEST + 1)), TIGHTEST)
        }
        ExprKind::Cast(ty, inner) => (format!("({}){}", elementary(*ty), operand(inner, TIGHTEST)), TIGHTEST),
        ExprKind::Binary(operator, sides) => {
            let (sign, binding) = operator.in_c();
            (format!("{} {sign} {}", operand(&sides[0], binding), operand(&sides[1], binding + 1)), binding)
        }
        ExprKind::Choose(parts) => {
            (format!("{} ? {} : {}", operand(&parts[0], 1), expression(&parts[1]), expression(&parts[2])), 0)
        }
    };
    if binding < least { format!("({text})") } else { text }
}

fn joined<T>(items: &[T], separator: &str, print: impl Fn(&T) -> String) -> String {
    items.iter().map(print).collect::<Vec<_>>().join(separator)
}

fn call(name: &str, arguments: &[Expr]) -> String {
    format!("{name}({})", joined(arguments, ", ", expression))
}

pub fn statements(block: &[Stmt]) -> String {
    joined(block, " ", |statement| match &statement.kind {
        StmtKind::Assign { target, value, .. } => match &value.kind {
            ExprKind::Binary(operator @ (Binary::Add | Binary::Subtract), sides) if matches!(&sides[0].kind, ExprKind::Name(name) if name == target) =>
            {
                format!("{target} {}= {};", operator.in_c().0, expression(&sides[1]))
            }
            _ => format!("{target} = {};", expression(value)),
        },
        StmtKind::Call(name, arguments) => call(name, arguments) + ";",
        StmtKind::If { arms, otherwise } => {
            let arm =
                |(condition, then): &(_, Vec<_>)| format!("if ({}) {{ {} }}", expression(condition), statements(then));
            let otherwise =
                if otherwise.is_empty() { String::new() } else { format!(" else {{ {} }}", statements(otherwise)) };
            joined(arms, " else ", arm) + &otherwise
        }
        // Only SCXML can say these, so they do not read back.
        StmtKind::Raise(event) => format!("raise {event};"),
        StmtKind::Send { event, .. } => format!("send {event};"),
        StmtKind::Cancel(id) => format!("cancel {id};"),
    })
}

fn elementary(ty: Elementary) -> &'static str {
    let in_c = "bool int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t float double time";
    in_c.split(' ').find(|name| chart::code::type_named(name) == Some(Type::Basic(ty))).unwrap_or(ty.name())
}

fn type_name(ty: &Type) -> &str {
    match ty {
        Type::Basic(ty) => elementary(*ty),
        Type::Text => "string",
        Type::Named(name) => name,
    }
}

fn signature(operation: &Operation) -> String {
    let parameters = joined(&operation.parameters, ", ", |it| format!("{} {}", type_name(&it.ty), it.name));
    if parameters.is_empty() { operation.name.clone() } else { format!("{}({parameters})", operation.name) }
}

fn with_value(name: &str, value: Option<&Expr>) -> String {
    value.map_or(name.to_owned(), |value| format!("{name} = {}", expression(value)))
}

/// What follows each `'@`.
pub fn declarations(chart: &Chart) -> Vec<(Span, String)> {
    let mut lines = Vec::new();
    lines.extend((chart.rules == Rules::OuterFirst).then(|| (chart.span, "priority outer".to_owned())));
    for each in &chart.enums {
        let members = joined(&each.members, ", ", |(name, value)| with_value(name, value.as_ref()));
        lines.push((each.span, format!("enum {} {{ {members} }}", each.name)));
    }
    for variable in &chart.variables {
        let role = match variable.role {
            Role::Input => "input",
            Role::Output => "output",
            Role::Internal => "var",
            Role::Constant => "const",
        };
        let ty = variable.ty.as_ref().map_or(String::new(), |ty| format!(" {}", type_name(ty)));
        lines.push((variable.span, format!("{role}{ty} {}", with_value(&variable.name, variable.initial.as_ref()))));
    }
    for (keyword, operations) in [("event", &chart.events), ("call", &chart.calls)] {
        lines
            .extend(operations.iter().map(|operation| (operation.span, format!("{keyword} {}", signature(operation)))));
    }
    for port in &chart.ports {
        let lists = [("provides", &port.provides), ("requires", &port.requires)];
        let lists = lists.iter().filter(|(_, names)| !names.is_empty());
        let lists: String = lists.map(|(keyword, names)| format!(" {keyword} {}", names.join(", "))).collect();
        lines.push((port.span, format!("port {}{lists}", port.name)));
    }
    lines
}
