//! Stubs: units with no code, which tell the driver of each call and return what the table has set.

use super::Builder;
use super::mock::Replacements;
use crate::Checked;
use crate::cell::scan;
use crate::plan::Callee;
use crate::sheet::Cell;
use ir::TypeId;
use source::Span;
use st::architecture::Stub as Recorded;
use st::ast::{Attribute, Attributes, Pou, PouKind, Section, TypeKind, Variable, Variables};
use st::chart::Named;
use st::{Ident, Probe, Settings};
use std::sync::Arc;

/// A body, method, action or function whose calls are recorded. Its number is its place among them.
pub struct Stubbed {
    pub unit: Arc<Pou>,
    member: Option<Arc<Pou>>,
    /// As the project names the unit; for a call that the testee records, as `Calls out` does.
    pub original: Ident,
    /// The name under which the unit is rewritten.
    key: Ident,
    is_recorded: bool,
}

impl Stubbed {
    pub fn is_replacement(&self) -> bool {
        !self.is_recorded
    }

    /// Takes the unit as it has last been rewritten.
    pub fn follow(&mut self, mocks: &st::Mocks) {
        let Some(unit) = mocks.rewritten.get(&self.key.text) else { return };
        let same = |old: &Arc<Pou>| unit.members.get(&old.name.text)?.iter().find(|own| own.kind == old.kind).cloned();
        (self.unit, self.member) = (unit.clone(), self.member.as_ref().and_then(same));
    }
}

pub struct Stub {
    /// The class of the instance; `None` for a function.
    pub owner: Option<TypeId>,
    pub callee: Callee,
    /// The parameters, if it is an outgoing call of the testee.
    pub of_testee: Option<std::rc::Rc<st::Signature>>,
}

/// The variable that holds what a call of this name returns, or gives as this output.
fn answer(callee: &str, output: Option<&str>) -> String {
    format!("{callee}__{}", output.unwrap_or("result"))
}

/// Arguments that may not be there to read are not recorded.
fn is_recorded(parameter: &Variable) -> bool {
    matches!(parameter.section, Section::Input | Section::InOut)
        && !parameter.implicit
        && !matches!(parameter.ty.kind, TypeKind::Reference(_) | TypeKind::OpenArray { .. })
}

fn recorded(number: usize, parameter: &str) -> String {
    format!("Argument{number}_{parameter}")
}

/// The statement by which a stub tells the driver of its call.
fn report<'v>(number: usize, caller: &str, parameters: impl Iterator<Item = &'v Arc<Variable>>) -> String {
    let copy = |parameter: &Arc<Variable>| {
        format!("TickrigDriver.{} := {};", recorded(number, &parameter.name.text), parameter.name)
    };
    let arguments: String = parameters.filter(|parameter| is_recorded(parameter)).map(copy).collect();
    let identity = format!("TickrigDriver.Callee := {number}; TickrigDriver.Caller := {caller};");
    format!("IF TickrigDriver.Listening THEN {arguments} {identity} TickrigDriver.Called(); END_IF ")
}

/// Has the calls that a chart or an architecture records tell the driver. They become the last of the stubs, in their
/// order. A method with several names tells of the first.
pub fn record_calls(calls: &Named<Recorded>, mocks: &mut Replacements, settings: &Settings) -> Checked<()> {
    for (index, (name, Recorded { owner, method })) in calls.all.iter().enumerate() {
        if first_of(calls, index) == index {
            let mut block = Pou::clone(mocks.substitutes.rewritten.get(&owner.name.text).unwrap_or(owner));
            let value = method.returns.clone().filter(|_| method.kind == PouKind::Setter);
            let value = value.map(|ty| Arc::new(Variable::new(method.name.clone(), Section::Input, ty)));
            let report = report(mocks.stubbed.len(), "0", method.variables.iter().chain(&value));
            let body = [st::syntax::statements(&report, Span::NONE, settings)?, method.body.clone()].concat();
            block.replace_member(Pou { body, ..Pou::clone(method) });
            mocks.substitutes.rewritten.insert(&owner.name.text, Arc::new(block));
        }
        let (original, key) = (Ident::new(name.as_str(), Span::NONE), owner.name.clone());
        mocks.stubbed.push(Stubbed {
            unit: owner.clone(),
            member: Some(method.clone()),
            original,
            key,
            is_recorded: true,
        });
    }
    Ok(())
}

/// The index of the first name of the method that has this one.
pub fn first_of(calls: &Named<Recorded>, index: usize) -> usize {
    let is_same = |other: &usize| Arc::ptr_eq(&calls.all[*other].1.method, &calls.all[index].1.method);
    (0..=index).rev().take_while(is_same).last().unwrap_or(index)
}

/// The unit that stands in for the first of `lineage`, which goes on with its bases.
pub fn write(lineage: &[Arc<Pou>], name: &Ident, stubbed: &mut Vec<Stubbed>, settings: &Settings) -> Checked<Arc<Pou>> {
    let (original, first) = (&lineage[0], stubbed.len());
    let is_function = original.kind == PouKind::Function;
    let attribute = Ident::new(if is_function { "tickrig_driver" } else { "tickrig_stub" }, name.span);
    let mut stub = Pou {
        name: name.clone(),
        attributes: Attributes(vec![Attribute { name: attribute, value: None }]),
        ..emptied(original)
    };
    if original.kind == PouKind::Block {
        (stub.extends, stub.implements, stub.variables) =
            (vec![original.name.clone()], Vec::new(), Variables::default());
    }
    let caller = if is_function { "0" } else { "ADR(THIS^)" };
    let mut members = vec![None];
    let mut body = report(first, caller, lineage.iter().flat_map(|pou| pou.variables.iter()));
    if is_function {
        // Its result is the variable of its name.
        stub.name = Ident::new(original.name.text.clone(), name.span);
        body += &answers(original).0;
    }
    stub.body = st::syntax::statements(&body, name.span, settings)?;
    for member in lineage
        .iter()
        .flat_map(|pou| pou.all_members())
        .filter(|member| !member.name.is("FB_init") && !member.name.is("FB_exit"))
    {
        if stub.members.get(&member.name.text).is_some_and(|known| known.iter().any(|known| known.kind == member.kind))
        {
            continue;
        }
        let (mut body, storage) = answers(member);
        if matches!(member.kind, PouKind::Method | PouKind::Action) {
            body.insert_str(0, &report(first + members.len(), caller, member.variables.iter()));
            members.push(Some(member.clone()));
        }
        storage.into_iter().for_each(|variable| drop(stub.variables.add(variable)));
        let body = st::syntax::statements(&body, name.span, settings)?;
        stub.members.or_default(&member.name.text).push(Arc::new(Pou { body, ..emptied(member) }));
    }
    let unit = Arc::new(stub);
    stubbed.extend(members.into_iter().map(|member| Stubbed {
        unit: unit.clone(),
        member,
        original: original.name.clone(),
        key: name.clone(),
        is_recorded: false,
    }));
    Ok(unit)
}

/// A POU with its parameters and constants alone.
fn emptied(pou: &Pou) -> Pou {
    let mut variables = Variables::default();
    let is_kept =
        |variable: &&Arc<Variable>| variable.is_parameter() || variable.constant || pou.kind == PouKind::Program;
    pou.variables.iter().filter(is_kept).for_each(|variable| drop(variables.add(Variable::clone(variable))));
    Pou {
        variables,
        returns: pou.returns.clone(),
        access: pou.access,
        trusted: true,
        ..Pou::new(pou.kind, pou.name.clone())
    }
}

/// The statements by which a routine gives its answers, and the variables that hold them.
fn answers(routine: &Pou) -> (String, Vec<Variable>) {
    let (mut code, mut storage) = (String::new(), Vec::new());
    let outputs = routine.variables.iter().filter(|variable| variable.section == Section::Output);
    let outputs = outputs.map(|output| (&*output.name.text, Some(&*output.name.text), &output.ty));
    for (target, output, ty) in routine.returns.iter().map(|ty| (&*routine.name.text, None, ty)).chain(outputs) {
        let held = answer(&routine.name.text, output);
        let (ty, sign) = if let TypeKind::Reference(target) = &ty.kind { (target, "REF=") } else { (ty, ":=") };
        code += &if routine.kind == PouKind::Setter {
            format!("{held} := {target};")
        } else {
            format!("{target} {sign} {held};")
        };
        storage.push(Variable::new(Ident::new(held, routine.name.span), Section::Var, ty.clone()));
    }
    (code, storage)
}

impl Builder<'_> {
    /// Declares what the stubs' code names: the recorded arguments, and a function's answers.
    pub(super) fn declare_stubs(&mut self, stubbed: Vec<Stubbed>) {
        for (number, Stubbed { unit, member, original, is_recorded, .. }) in stubbed.into_iter().enumerate() {
            // An error in a member's parameters is reported if the member is reached.
            let signature = self.compiler.code_signature(&unit, member.as_ref()).ok();
            let mut callee = Callee {
                unit: original.to_string(),
                member: member.filter(|_| !is_recorded).map(|member| member.name.to_string()),
                arguments: Vec::new(),
            };
            for (name, _, ty) in signature.iter().flat_map(|signature| &signature.inputs) {
                let is_read =
                    !matches!(self.compiler.types()[*ty], ir::Type::Reference(_)) && !self.compiler.is_open_array(*ty);
                self.code.variables.insert(recorded(number, &name.text), *ty);
                callee.arguments.push(is_read.then(|| recorded(number, &name.text)));
            }
            if let Some(signature) = signature.as_ref().filter(|_| unit.kind == PouKind::Function) {
                let outputs = signature.outputs.iter().map(|(name, ty)| (Some(&*name.text), *ty));
                for (output, ty) in signature.result.map(|ty| (None, ty)).into_iter().chain(outputs) {
                    self.compiler.add_variable(&Ident::new(answer(&original.text, output), Span::NONE), ty);
                }
            }
            let owner = signature.as_ref().and_then(|signature| signature.owner).filter(|_| !is_recorded);
            self.stubs.push(Stub { owner, callee, of_testee: signature.filter(|_| is_recorded).map(std::rc::Rc::new) });
        }
    }

    /// For a heading such as `sensor.Read` or `sensor.Read.Value`: the variable that holds that answer of a stub, or
    /// the part of it that the rest of the heading names.
    pub(super) fn stub_result(&mut self, heading: &str, cell: Cell<'_>) -> Option<(Probe, String)> {
        if self.stubs.is_empty() {
            return None;
        }
        let ends = scan::outside(heading).filter(|&at| heading[at..].starts_with(['.', '['])).chain([heading.len()]);
        let mut names = ends.flat_map(|end| {
            let (callee, part) = heading.split_at(end);
            let output = callee.rsplit_once('.').map(|(callee, output)| answer(callee, Some(output)));
            [answer(callee, None)].into_iter().chain(output).map(move |variable| variable + part)
        });
        names.find_map(|name| {
            let probe = self.compiler.probe(&self.parse(&name, cell).ok()?).ok()?;
            Some((Probe { role: ir::Role::Internal, ..probe }, name))
        })
    }
}
