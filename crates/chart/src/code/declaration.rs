//! Declarations, such as `input bool Jammed`.

use super::parser::{Parser, type_named};
use super::token::Kind;
use super::{Snippet, Type};
use crate::{Chart, Checked, Enum, Operation, Parameter, Port, Role, Rules, Variable};
use source::{Diagnostic, Span};

pub const KEYWORDS: [&str; 9] = ["input", "output", "var", "const", "enum", "event", "call", "port", "priority"];

/// Adds what one line declares; in PlantUML, that is the text after `'@`.
pub fn declare(chart: &mut Chart, line: &Snippet) -> Checked<()> {
    Parser::whole(line, chart.rules, |parser| {
        let keyword = parser.next();
        match keyword.text {
            "input" => chart.variables.extend(variables(parser, Role::Input)?),
            "output" => chart.variables.extend(variables(parser, Role::Output)?),
            "var" => chart.variables.extend(variables(parser, Role::Internal)?),
            "const" => chart.variables.extend(variables(parser, Role::Constant)?),
            "enum" => chart.enums.push(enumeration(parser)?),
            "event" => chart.events.extend(several(parser, signature)?),
            "call" => chart.calls.extend(several(parser, outgoing)?),
            "port" => port(parser, chart)?,
            "priority" if parser.take("outer") => chart.rules = Rules::OuterFirst,
            "priority" if parser.take("inner") => chart.rules = Rules::InnerFirst,
            "priority" => return Err(parser.unexpected("`outer` or `inner`").hint("write `priority outer`")),
            "picture" => {
                let error = Diagnostic::error(keyword.span, "this is only a picture of a chart that has other rules");
                return Err(error.hint("test the chart that it was exported from"));
            }
            other => {
                let error = Diagnostic::error(keyword.span, format!("`{other}` begins no declaration"));
                return Err(error.hint(format!("write one of: {}", KEYWORDS.join(", "))).suggest(other, KEYWORDS));
            }
        }
        parser.take(";");
        Ok(())
    })
}

/// `coin(uint8_t cents)`.
pub fn operation(snippet: &Snippet) -> Checked<Operation> {
    Parser::whole(snippet, Rules::InnerFirst, signature)
}

fn several<T>(parser: &mut Parser<'_>, mut item: impl FnMut(&mut Parser<'_>) -> Checked<T>) -> Checked<Vec<T>> {
    let mut items = vec![item(parser)?];
    while parser.take(",") {
        items.push(item(parser)?);
    }
    Ok(items)
}

fn word(parser: &mut Parser<'_>) -> Checked<(String, Span)> {
    if parser.peek().kind != Kind::Word {
        return Err(parser.unexpected("a name").hint("a name is a letter, and then letters, digits and `_`"));
    }
    let token = parser.next();
    Ok((token.text.to_owned(), token.span))
}

/// The words before a name.
fn type_before_name(parser: &mut Parser<'_>) -> Checked<Type> {
    let mut words = Vec::new();
    let is_name =
        |token: super::token::Token<'_>| token.kind == Kind::Word && !["provides", "requires"].contains(&token.text);
    while parser.peek().kind == Kind::Word && is_name(parser.ahead(1)) {
        words.push(parser.next().text);
    }
    if words.is_empty() {
        let error = Diagnostic::error(parser.peek().span, "expected a type and a name");
        return Err(error.hint("write them as in C, such as `uint16_t credit`; there are no pointers or arrays"));
    }
    let words = words.join(" ");
    Ok(type_named(&words).unwrap_or(Type::Named(words)))
}

fn variables(parser: &mut Parser<'_>, role: Role) -> Checked<Vec<Variable>> {
    let ty = type_before_name(parser)?;
    several(parser, |parser| {
        let (name, span) = word(parser)?;
        let initial = parser.take("=").then(|| parser.expression()).transpose()?;
        Ok(Variable { name, span, role, ty: Some(ty.clone()), initial })
    })
}

fn enumeration(parser: &mut Parser<'_>) -> Checked<Enum> {
    let (name, span) = word(parser)?;
    parser.expect("{")?;
    let member =
        |parser: &mut Parser<'_>| Ok((word(parser)?.0, parser.take("=").then(|| parser.expression()).transpose()?));
    Ok(Enum { name, span, members: parser.list("}", member)? })
}

fn signature(parser: &mut Parser<'_>) -> Checked<Operation> {
    let (name, span) = parser.name()?;
    let parameter = |parser: &mut Parser<'_>| {
        let ty = type_before_name(parser)?;
        word(parser).map(|(name, span)| Parameter { name, span, ty })
    };
    let parameters = if parser.take("(") { (parser.take("void"), parser.list(")", parameter)?).1 } else { Vec::new() };
    Ok(Operation { name, span, parameters, result: None })
}

/// `show(int level)`, or with a result, `int16_t read()`.
fn outgoing(parser: &mut Parser<'_>) -> Checked<Operation> {
    let has_type = parser.ahead(1).kind == Kind::Word && !["provides", "requires"].contains(&parser.ahead(1).text);
    let result = (has_type && !parser.take("void")).then(|| type_before_name(parser)).transpose()?;
    Ok(Operation { result, ..signature(parser)? })
}

/// `panel provides start, set(int level) requires lamp`.
fn port(parser: &mut Parser<'_>, chart: &mut Chart) -> Checked<()> {
    let (name, span) = word(parser)?;
    let mut port = Port { name, span, provides: Vec::new(), requires: Vec::new() };
    loop {
        let (names, declared) = match parser.peek().text {
            "provides" => (&mut port.provides, &mut chart.events),
            "requires" => (&mut port.requires, &mut chart.calls),
            _ => break,
        };
        let word = parser.next().text;
        let operations = several(parser, if word == "requires" { outgoing } else { signature })?;
        names.extend(operations.iter().map(|operation| operation.name.clone()));
        declared.extend(
            operations.into_iter().filter(|operation| !operation.parameters.is_empty() || operation.result.is_some()),
        );
    }
    chart.ports.push(port);
    Ok(())
}
