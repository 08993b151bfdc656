//! For scenarios: has the unit, its components and its stubs tell the driver when their code is entered and left.

use super::Builder;
use super::code::Mark;
use super::stub::Stubbed;
use crate::Checked;
use crate::plan::messages::{CONTEXT, MOST_MESSAGES, Probe, Probes, Purpose, UNIT};
use ir::{Array, Type};
use source::Span;
use st::architecture::{LIFELINE, LIST, OPERATION, RELAYS, STUB};
use st::ast::{Access, Pou, PouKind, Section, Stmt, StmtKind, TypeKind, Variable};
use st::{Ident, Library, Mocks};
use std::sync::Arc;

/// A larger argument is not shown.
const LARGEST_SHOWN: u32 = 4_096;

/// Code that has a probe, whose variables are still to be declared.
pub struct Site {
    unit: Arc<Pou>,
    member: Option<Arc<Pou>>,
}

struct Prober<'a> {
    library: &'a Library,
    mocks: &'a mut Mocks,
    found: Probes,
    sites: Vec<Site>,
}

fn is_noted(parameter: &Variable) -> bool {
    matches!(parameter.section, Section::Input | Section::InOut) && !parameter.implicit
}

/// What may not be there to read is not shown.
fn is_readable(variable: &Variable) -> bool {
    let is_any =
        matches!(&variable.ty.kind, TypeKind::Named(name) if name.text.to_ascii_uppercase().starts_with("ANY"));
    !is_any && !matches!(variable.ty.kind, TypeKind::Reference(_) | TypeKind::OpenArray { .. } | TypeKind::Pointer(_))
}

fn before_each_return(body: &mut Vec<Stmt>, statements: &[Stmt]) {
    for mut statement in std::mem::take(body) {
        let inner: Vec<&mut Vec<Stmt>> = match &mut statement.kind {
            StmtKind::If { arms, otherwise } => arms.iter_mut().map(|(_, body)| body).chain([otherwise]).collect(),
            StmtKind::Case { cases, otherwise, .. } => {
                cases.iter_mut().map(|case| &mut case.body).chain([otherwise]).collect()
            }
            StmtKind::Pragma(arms) => arms.iter_mut().map(|(_, body)| body).collect(),
            StmtKind::For(counted) => vec![&mut counted.body],
            StmtKind::While { body, .. } | StmtKind::Repeat { body, .. } => vec![body],
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| before_each_return(inner, statements));
        body.extend(statements.iter().filter(|_| matches!(statement.kind, StmtKind::Return)).cloned());
        body.push(statement);
    }
}

/// Rewrites all that a scenario shows.
pub fn insert(
    unit: &Arc<Pou>,
    library: &Library,
    mocks: &mut Mocks,
    stubbed: &[Stubbed],
) -> Checked<(Probes, Vec<Site>)> {
    let found = Probes {
        lifelines: vec!["Test context".to_owned(), unit.unit_name()],
        all: Vec::new(),
        is_proxy: unit.stands_for().is_some() && unit.extends.is_empty(),
    };
    let mut prober = Prober { library, mocks, found, sites: Vec::new() };
    for block in library.lineage(unit).iter().filter(|block| block.kind != PouKind::Function) {
        prober.unit(
            block,
            library.stubs(unit).is_some_and(|stubs| stubs.all.iter().any(|(_, own)| Arc::ptr_eq(&own.owner, block))),
        )?;
    }
    for (name, lineage) in library.architecture(unit).iter().flat_map(|architecture| &architecture.components) {
        prober.component(name, &lineage[0])?;
    }
    let mut replaced: Vec<_> = stubbed.iter().filter(|stub| stub.is_replacement()).collect();
    replaced.dedup_by(|a, b| Arc::ptr_eq(&a.unit, &b.unit));
    for stub in replaced {
        let lifeline = prober.lifeline(&stub.original.text);
        let name = format!("{} (replaced)", stub.original);
        let probe = |code: &Pou, is_body: bool| {
            let name = if is_body { stub.original.to_string() } else { code.name.to_string() };
            Some(Probe::new(name, lifeline, Purpose::Replaced))
        };
        prober.rewrite(&name, &stub.unit, lifeline, probe)?;
    }
    Ok((prober.found, prober.sites))
}

impl Prober<'_> {
    fn lifeline(&mut self, name: &str) -> usize {
        let lifelines = &mut self.found.lifelines;
        lifelines.iter().skip(UNIT + 1).position(|own| own == name).map(|index| index + UNIT + 1).unwrap_or_else(|| {
            lifelines.push(name.to_owned());
            lifelines.len() - 1
        })
    }

    /// The unit's own block, one of its bases, or what an architecture has built on it.
    fn unit(&mut self, block: &Arc<Pou>, records: bool) -> Checked<()> {
        let is_architectures = block.stands_for().is_some() || block.attributes.has(st::architecture::CONTEXT);
        let mut lifelines = st::NameMap::default();
        for member in block.all_members() {
            let is_stub = records && member.attributes.has(STUB);
            let name = member.attributes.values(LIFELINE).next().or(is_stub.then(|| "Environment".to_owned()));
            name.map(|name| lifelines.insert(&member.name.text, self.lifeline(&name)));
        }
        let probe = |code: &Pou, is_body: bool| {
            let first = |attribute| code.attributes.values(attribute).next();
            let own = lifelines.get(&code.name.text).copied().filter(|_| !is_body);
            let short = |name: String| name.rsplit('.').next().unwrap_or_default().to_owned();
            match (first(STUB).filter(|_| records), first(OPERATION), own) {
                (Some(name), _, Some(lifeline)) => Some(Probe::new(
                    if is_architectures { short(name.clone()) } else { name.clone() },
                    lifeline,
                    Purpose::Stub(name),
                )),
                (_, Some(name), Some(lifeline)) => {
                    Some(Probe::new(short(name), lifeline, Purpose::Relay(first(RELAYS))))
                }
                // The operations of a block's architecture are seen where they arrive.
                (_, Some(name), None) if block.extends.is_empty() => {
                    Some(Probe::new(short(name), UNIT, Purpose::Operation))
                }
                _ if is_body || is_architectures || code.access != Access::Public => None,
                _ if code.name.is(st::chart::IS_IN) || code.name.text.to_ascii_uppercase().starts_with("FB_") => None,
                _ => Some(Probe::new(code.event_name().unwrap_or(code.name.to_string()), UNIT, Purpose::Operation)),
            }
        };
        self.rewrite(
            &block.name.text,
            block,
            if is_architectures && !block.extends.is_empty() { CONTEXT } else { UNIT },
            probe,
        )
    }

    fn component(&mut self, name: &Ident, block: &Arc<Pou>) -> Checked<()> {
        let lifeline = self.lifeline(&name.text);
        let probe = |code: &Pou, is_body: bool| {
            let purpose = code.attributes.values(STUB).next().map_or(Purpose::Relay(None), Purpose::Stub);
            let is_shown = !is_body && code.access == Access::Public && !code.name.is("FB_init");
            is_shown.then(|| Probe::new(code.name.to_string(), lifeline, purpose))
        };
        self.rewrite(&block.name.text, block, lifeline, probe)
    }

    /// The body belongs to `lifeline`, whether or not it has a probe.
    fn rewrite(
        &mut self,
        name: &str,
        block: &Arc<Pou>,
        lifeline: usize,
        probe: impl Fn(&Pou, bool) -> Option<Probe>,
    ) -> Checked<()> {
        let mut copy = Pou::clone(self.mocks.rewritten.get(name).unwrap_or(block));
        let first = self.sites.len();
        let mut members = Vec::new();
        copy.body = self.body(&copy, probe(&copy, true), lifeline, None, &mut members)?;
        for member in copy.all_members().cloned().collect::<Vec<_>>() {
            let Some(own) = probe(&member, false).filter(|_| !member.is_abstract) else { continue };
            let body = self.body(&member, Some(own), lifeline, Some(member.clone()), &mut members)?;
            copy.replace_member(Pou { body, ..Pou::clone(&member) });
        }
        let unit = Arc::new(copy);
        self.sites.splice(first.., members.into_iter().map(|member| Site { unit: unit.clone(), member }));
        self.mocks.rewritten.insert(name, unit);
        Ok(())
    }

    fn body(
        &mut self,
        code: &Pou,
        probe: Option<Probe>,
        lifeline: usize,
        member: Option<Arc<Pou>>,
        members: &mut Vec<Option<Arc<Pou>>>,
    ) -> Checked<Vec<Stmt>> {
        let (mut enter, mut leave) =
            (format!("TickrigDriver.Enter(-1, {lifeline});"), "TickrigDriver.Leave();".to_owned());
        if let Some(mut probe) = probe {
            let number = self.found.all.len();
            let copy =
                |variable: &str, value: &Ident| format!("TickrigDriver.{variable}[TickrigDriver.Current] := {value};");
            let (mut arguments, mut results) = (String::new(), String::new());
            if probe.purpose == Purpose::Replaced && code.kind != PouKind::Function {
                arguments += "TickrigDriver.Receivers[TickrigDriver.Current] := ADR(THIS^);";
            }
            for parameter in code.variables.iter().filter(|own| is_noted(own)) {
                let variable = is_readable(parameter).then(|| format!("Sent{number}_{}", probe.arguments.len()));
                arguments.extend(variable.as_ref().map(|variable| copy(variable, &parameter.name)));
                probe.arguments.push((parameter.name.to_string(), variable));
                probe.lists.extend(parameter.attributes.values(LIST).map(|count| (parameter.name.to_string(), count)));
            }
            let result = code.returns.as_ref().map(|ty| Variable::new(code.name.clone(), Section::Output, ty.clone()));
            let outputs = code.variables.iter().filter(|own| own.section == Section::Output && !own.implicit);
            for output in result.iter().chain(outputs.map(|own| &**own)).filter(|own| is_readable(own)) {
                let (variable, is_result) =
                    (format!("Given{number}_{}", probe.results.len()), output.name.is(&code.name.text));
                if code.kind == PouKind::Setter {
                    arguments += &copy(&variable, &output.name);
                    probe.arguments.push((output.name.to_string(), Some(variable)));
                } else {
                    results += &copy(&variable, &output.name);
                    probe
                        .results
                        .push((if is_result { String::new() } else { output.name.to_string() }, Some(variable)));
                }
            }
            probe.is_property = matches!(code.kind, PouKind::Getter | PouKind::Setter);
            enter = format!("IF TickrigDriver.Enter({number}, {}) >= 0 THEN ; {arguments} END_IF", probe.lifeline);
            leave = format!("IF TickrigDriver.Leave() >= 0 THEN ; {results} END_IF");
            self.found.all.push(probe);
            members.push(member);
        }
        let [enter, leave] =
            [enter, leave].map(|text| st::syntax::statements(&text, Span::NONE, &self.library.settings));
        let (mut body, leave) = (code.body.clone(), leave?);
        before_each_return(&mut body, &leave);
        Ok([enter?, body, leave].concat())
    }
}

impl Builder<'_> {
    /// Declares what the probes' code names.
    pub(super) fn declare_probes(&mut self, probes: &mut Probes, sites: Vec<Site>) {
        let last = MOST_MESSAGES - 1;
        self.code.add(Mark::Methods, include_str!("../messages.st"));
        self.code.add(
            Mark::Variables,
            &format!(
                "LastMessage : DINT := {last}; Sent, Level, Current : DINT; Running, Pending : ARRAY[0..255] OF DINT;
                Probes, Senders, Depths : ARRAY[0..{last}] OF DINT; Cycles : ARRAY[0..{last}] OF LINT;
                Receivers : ARRAY[0..{last}] OF ULINT; Returned : ARRAY[0..{last}] OF BOOL;"
            ),
        );
        for (probe, Site { unit, member }) in probes.all.iter_mut().zip(sites) {
            // An error in the parameters is reported if the code is reached.
            let Ok(signature) = self.compiler.code_signature(&unit, member.as_ref()) else { continue };
            let inputs = signature.inputs.iter().map(|(name, _, ty)| (name, *ty));
            let named: Vec<_> = inputs.chain(signature.outputs.iter().map(|(name, ty)| (name, *ty))).collect();
            for (name, held) in probe.arguments.iter_mut().chain(&mut probe.results) {
                let ty = named.iter().find(|(own, _)| own.is(name)).map(|(_, ty)| *ty);
                let (Some(variable), Some(element)) =
                    (held.clone(), ty.or(signature.result).or(named.first().map(|own| own.1)))
                else {
                    continue;
                };
                let array = Array { element, low: 0, length: MOST_MESSAGES as u32, continues: false };
                self.code.variables.insert(variable, self.compiler.add_type(Type::Array(array)));
                held.take_if(|_| self.compiler.types().size(element) > LARGEST_SHOWN);
            }
        }
    }
}
