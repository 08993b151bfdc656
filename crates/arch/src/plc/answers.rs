//! Gives a component's stubs what their mark stands for: a name in `Calls out`, and answers that a test sets.

use super::signature::{Member, Operation, Parameter, Passing};
use super::{PREFIX, STUB};
use crate::{Checked, Interface};
use source::{Sources, Span};
use st::architecture::{self as mark, Answer, attribute};
use st::ast::{Attribute, Pou, PouKind};
use st::{Compiler, Ident, Settings};
use std::sync::Arc;

struct Answers<'a, 'i> {
    interface: &'a mut Interface<'i>,
    declarations: String,
    count: usize,
}

impl Answers<'_, '_> {
    /// Gives the name of its variable.
    fn declare(&mut self, names: &[String], suffix: &str, member: &Member) -> String {
        let headings: Vec<_> = names.iter().map(|name| format!("{name}{suffix}{}", member.path)).collect();
        let range = member.is_number.then(|| self.interface.range(&headings, None)).flatten();
        let others = headings[1..].iter().map(|heading| attribute(mark::ANSWER, heading));
        let attributes: String = others.chain(range.map(range_attribute)).collect();
        let variable = format!("__Answer{}", self.count);
        self.count += 1;
        self.declarations += &Answer::declaration(&variable, &headings[0], &member.ty, &attributes);
        variable
    }

    /// The statements that give a result or fill a parameter. What the caller lends is filled only once a test says so.
    fn give(&mut self, names: &[String], suffix: &str, parameter: &Parameter, is_result: bool) -> String {
        let (name, members) = (&parameter.name, parameter.members.as_deref().unwrap_or_default());
        if let Some(count) =
            parameter.count.as_ref().filter(|_| !members.is_empty() && parameter.passing == Passing::Pointer)
        {
            let list = Member { path: String::new(), ty: parameter.list_type(), is_number: false };
            let (variable, most) = (self.declare(names, suffix, &list), parameter.list_length());
            self.declarations += &format!("VAR {variable}_list : {}; {variable}_index : LINT; END_VAR\n", list.ty);
            return format!(
                "IF {variable}{} AND {name} <> 0 THEN {} FOR {variable}_index := 0 TO MIN(TO_LINT({count}), {most}) - 1 DO \
                 {name}[{variable}_index] := {variable}_list[{variable}_index]; END_FOR END_IF ",
                Answer::GIVEN,
                Answer::take(&variable, &format!("{variable}_list"))
            );
        }
        let (mut target, mut statements) = (name.clone(), String::new());
        let is_there = match (parameter.passing, is_result) {
            _ if members.is_empty() || parameter.ty.contains('*') => return statements,
            (Passing::Value, false) => return statements,
            (Passing::Value | Passing::Output, _) => None,
            (passing, true) => {
                target = format!("__Lent{}", self.count);
                self.declarations += &format!("VAR {target} : {}; END_VAR\n", parameter.target);
                statements = if passing == Passing::Pointer {
                    format!("{name} := ADR({target});")
                } else {
                    format!("{name} REF= {target};")
                };
                Some("TRUE".to_owned())
            }
            (Passing::InOut, _) => Some("TRUE".to_owned()),
            (Passing::Reference, _) => Some(format!("__ISVALIDREF({name})")),
            (Passing::Pointer, _) => {
                target.push('^');
                Some(format!("{name} <> 0"))
            }
        };
        for member in members {
            let variable = self.declare(names, suffix, member);
            let take = Answer::take(&variable, &format!("{target}{}", member.path));
            statements += &match &is_there {
                Some(is_there) => format!("IF {variable}{} AND {is_there} THEN {take} END_IF ", Answer::GIVEN),
                None => take,
            };
        }
        statements
    }
}

pub fn range_attribute((low, high): (f64, f64)) -> String {
    attribute(mark::RANGE, &format!("{low}..{high}"))
}

/// A stub's names: that of its mark, and then that after its port's and its component's.
fn names(component: &Pou, stub: &Pou) -> Vec<String> {
    let (port, own) = (&component.name.text[PREFIX.len()..], &stub.name);
    let marked = stub.attributes.values(STUB).next().unwrap_or_else(|| format!("{port}.{own}"));
    let short = marked.strip_prefix(&format!("{port}.")).unwrap_or(&marked).to_owned();
    let mut names = vec![marked, format!("{port}.{short}"), format!("{}.{short}", component.name)];
    names.dedup();
    names
}

/// The component as tests run it.
pub fn equipped(
    component: &Arc<Pou>,
    compiler: &mut Compiler<'_>,
    interface: &mut Interface<'_>,
    settings: &Settings,
    sources: &Sources,
) -> Checked<Pou> {
    let (mut copy, mut answers) = (Pou::clone(component), Answers { interface, declarations: String::new(), count: 0 });
    for stub in component.all_members().filter(|member| member.attributes.has(STUB)) {
        // The compiler reports what is amiss with it, if a test reaches it.
        let Ok(operation) = Operation::of(compiler, component, stub) else { continue };
        let names = names(component, stub);
        let mut statements = operation.result.as_ref().map_or(String::new(), |own| answers.give(&names, "", own, true));
        for parameter in operation.parameters.iter().filter(|_| stub.kind == PouKind::Method) {
            statements += &answers.give(&names, &format!(".{}", parameter.name), parameter, false);
        }
        let mut own = Pou {
            body: [st::syntax::statements(&statements, Span::NONE, settings)?, stub.body.clone()].concat(),
            ..Pou::clone(stub)
        };
        // To read a property is no call that a test would list.
        let marks = names.iter().filter(|_| stub.kind != PouKind::Getter);
        own.attributes.0.extend(marks.map(|name| Attribute {
            name: Ident::new(mark::STUB, stub.name.span),
            value: Some(st::chart::escaped(name).into()),
        }));
        copy.replace_member(own);
    }
    let text = format!("FUNCTION_BLOCK Answers {} END_FUNCTION_BLOCK", answers.declarations);
    let file = sources.add_built_in(format!("<answers of {}>", component.name), text.as_str(), Vec::new());
    let parsed = st::syntax::trusted_file(&text, file, settings);
    parsed.errors.first().map_or(Ok(()), |error| Err(error.clone()))?;
    parsed.pous[0]
        .variables
        .iter()
        .filter(|own| !own.implicit)
        .for_each(|variable| drop(copy.variables.add(variable.clone())));
    Ok(copy)
}
