//! Compares the components with the unit, and lists what they lack and what no longer fits.

use super::signature::Operation;
use super::unit::{Port, Required, Unit};
use super::{RELAY_OF, STUB, Site, component, context, front, is_context};
use crate::{Changes, Checked, Stimulation, TextFile};
use source::{Diagnostic, Span};
use st::Library;
use st::ast::Pou;
use std::sync::Arc;

/// The operation that a relay or a skeleton was written for, and its outline then.
fn written_for(member: &Pou) -> Option<(String, String)> {
    let outline = member.attributes.values(RELAY_OF).next()?;
    Some((outline.split('(').next()?.trim().to_owned(), outline))
}

/// The text of each member that a port's component lacks, with a few words on it.
fn lacking(site: &Site<'_>, port: &Port, component: Option<&Arc<Pou>>, changes: &mut Changes) -> Vec<(String, String)> {
    let (members, mut added) = (component.iter().flat_map(|own| own.all_members()).collect::<Vec<_>>(), Vec::new());
    let has = |name: &str| {
        members.iter().any(|own| own.name.is(name)) || component.is_some_and(|own| own.variables.get(name).is_some())
    };
    let is_stub = |name: &str| port.requires.iter().any(|own| own.operation.code.name.is(name));
    for operation in &port.provides {
        let name = operation.name();
        let is_for_it =
            |member: &&&Arc<Pou>| written_for(member).is_some_and(|(own, _)| own.eq_ignore_ascii_case(&name));
        let relays: Vec<_> = members.iter().filter(is_for_it).collect();
        changes.problems.extend(relays.iter().filter_map(|relay| misfit(relay, operation)));
        let relay = if is_stub(&name) { format!("relay_{name}") } else { name.clone() };
        let is_wanted = site.architecture.config.stimulation == Stimulation::Ports || operation.obstacle().is_some();
        let skeleton = component::skeleton_name(operation);
        if is_wanted && relays.is_empty() && !has(&relay) && !has(&skeleton) {
            let what = match operation.obstacle() {
                Some(own) => {
                    format!("the helper `{skeleton}`, to be filled in: no test can build `{} : {}`", own.name, own.ty)
                }
                None => format!("the relay `{relay}`"),
            };
            added.push((component::relay(operation, &relay), what));
        }
    }
    for (index, Required { operation, .. }) in port.requires.iter().enumerate() {
        let is_same = |own: &&Required| own.operation.code.name.is(&operation.code.name.text);
        if !has(&operation.code.name.text) && !port.requires[..index].iter().any(|own| is_same(&own)) {
            let parts: Vec<_> = port.requires.iter().filter(is_same).collect();
            added.push((component::stub(&parts), format!("the stub `{}`", operation.code.name)));
        }
    }
    added
}

fn misfit(relay: &Pou, operation: &Operation) -> Option<Diagnostic> {
    let (plain, now) = (|text: &str| text.replace(' ', "").to_lowercase(), operation.outline());
    let (name, _) = written_for(relay).filter(|(_, then)| plain(then) != plain(&now))?;
    let warning = Diagnostic::warning(
        relay.name.span,
        format!("`{name}` has changed since this was written for it, and is now `{now}`"),
    );
    Some(warning.hint(format!("adapt this and its `{RELAY_OF}`; or delete it, and `arch sync` writes it anew")))
}

/// Relays and stubs of what the unit no longer has.
fn leftovers(unit: &Unit, component: &Pou) -> Vec<Diagnostic> {
    let leftover = |member: &Arc<Pou>| {
        let mut provided = unit.ports.iter().flat_map(|port| &port.provides);
        let mut required =
            unit.ports.iter().filter(|port| component.name.is(&port.component())).flat_map(|port| &port.requires);
        let is_generated = member.attributes.values(STUB).next().is_some();
        let message = match written_for(member) {
            Some((name, _)) if !provided.any(|own| own.name().eq_ignore_ascii_case(&name)) => {
                format!("`{}` no longer has the operation `{name}`", unit.block.name)
            }
            _ if is_generated && !required.any(|own| own.operation.code.name.is(&member.name.text)) => {
                format!("`{}` no longer requires `{}` of this component", unit.block.name, member.name)
            }
            _ => return None,
        };
        Some(Diagnostic::warning(member.name.span, message).hint("delete this, or its attribute if it is still of use"))
    };
    let mut found: Vec<_> = component.all_members().filter_map(leftover).collect();
    found.dedup();
    found
}

/// The context is left for another round while a component is to change, since it is made from them as they are.
pub fn plan(site: &Site<'_>, library: &Library) -> Checked<Changes> {
    let (unit, components, mut changes) = (site.unit(library)?, site.components(library), Changes::default());
    changes.problems = site.syntax_errors(library);
    let is_sound = changes.problems.is_empty();
    for port in &unit.ports {
        let name = port.component();
        let found = site.pous(library).find(|own| own.name.is(&name));
        let added = lacking(site, port, found, &mut changes);
        let Some(found) = found else {
            // It may be in a file that cannot be read.
            if is_sound {
                let file = TextFile::read(&site.architecture.folder.join(format!("{name}.st")))?;
                let text =
                    component::file(&unit, port, &added.iter().map(|(text, _)| text.as_str()).collect::<String>());
                let parts: String = added
                    .iter()
                    .filter(|(_, what)| what.starts_with("the helper"))
                    .map(|(_, what)| format!(", with {what}"))
                    .collect();
                require_read(site, &file)?;
                changes.insert(&file, file.text.len(), &text, &format!("the component{parts}"))?;
            }
            continue;
        };
        let (index, source, _) =
            site.files.iter().find(|(.., id)| *id == found.name.span.file).expect("it was found in one");
        if added.is_empty() || library.files[*index].errors.iter().any(Diagnostic::is_error) {
            continue;
        }
        let file = TextFile::read(&source.path)?;
        require_read(site, &file)?;
        let end = st::syntax::end_of_block(&file.text, found.name.span.start as usize).unwrap_or(file.text.len());
        added.iter().try_for_each(|(text, what)| changes.insert(&file, end, text, what))?;
    }
    changes.problems.extend(components.iter().flat_map(|own| leftovers(&unit, own)));
    if is_sound && changes.is_empty() {
        let (_, calls, _) = front::parts(site, &unit, &components, library, &mut changes.problems)?;
        let known = site.files.iter().find(|(index, ..)| library.files[*index].pous.iter().any(|pou| is_context(pou)));
        let path = known.map_or_else(
            || site.architecture.folder.join(format!("{}.st", context::name(&unit))),
            |(_, file, _)| file.path.clone(),
        );
        require_read(site, &TextFile::read(&path)?)?;
        changes.keep_generated(
            &path,
            &context::text(&unit, &components, &calls),
            "the test context and its list of operations",
        )?;
    }
    Ok(changes)
}

/// What is added to a file was chosen by its text as the project has read it.
fn require_read(site: &Site<'_>, file: &TextFile) -> Checked<()> {
    let read = site.files.iter().find(|(_, own, _)| project::real(&own.path) == project::real(&file.path));
    let error = |message: &str, hint: &str| {
        Err(Diagnostic::error(Span::NONE, format!("{} {message}", file.path.display())).hint(hint))
    };
    match read {
        Some((_, own, _)) if *own.text != file.text => {
            error("was changed meanwhile, and is left as it is", "run this again")
        }
        None if !file.text.trim().is_empty() => {
            error("is in the way, and is no source of this architecture", "move it, or take it out of `.gitignore`")
        }
        _ => Ok(()),
    }
}
