//! What tests can call, set and check in an architecture that compiles, and the glue that does it.

use super::components::{DIRECT, RELAY_PREFIX};
use super::glue::{self, field, seen_as};
use super::names::{self, Names, says};
use super::passing::{self, Slot, Whole, whole};
use super::relay::{Relay, distinct_name};
use super::required::Need;
use super::sites::Sites;
use super::sync::Compiled;
use super::unit::Unit;
use super::{context, find, flags};
use crate::{Interface, Offer};
use native::{Binding, Build, Operation, Variable};
use reflect::{Access, Function, Type};
use source::Diagnostic;

/// What generation chooses for a size with which something is set up, unless `ranges` says otherwise.
const SIZES: (f64, f64) = (0.0, 64.0);

/// A function that a test may call.
struct Callable<'p> {
    function: &'p Function,
    /// In tables, and in the glue.
    name: String,
    callee: String,
    component: Option<String>,
}

struct Binder<'u> {
    unit: &'u Unit<'u>,
    files: &'u [std::path::PathBuf],
    interface: Interface<'u>,
    operations: Vec<Operation>,
    variables: Vec<Variable>,
    taken: Names,
    /// The glue's functions that build helpers' arguments, and its statements for each operation and variable.
    wrappers: String,
    calls: Vec<String>,
    sets: Vec<String>,
    gets: Vec<String>,
    warnings: Vec<Diagnostic>,
}

impl<'u> Binder<'u> {
    /// Each component in C++: the glue's way to it, its name, and its class.
    fn instances(&self) -> Vec<(String, Option<String>, &'u reflect::Record)> {
        let program = &self.unit.program;
        let members = program.records.get(context::CLASS).into_iter().flat_map(|own| &own.members);
        let component = |member: &reflect::Member| {
            let record = program
                .record(member.ty.pointee().unwrap_or(&member.ty))
                .filter(|own| self.files.contains(&own.file))?;
            let arrow = if member.ty.pointee().is_some() { "->" } else { "." };
            Some((format!("tickrig_context->{}{arrow}", member.name), Some(record.name.clone()), record))
        };
        let direct = program.records.get(DIRECT).map(|record| ("tickrig_own_operations->".to_owned(), None, record));
        direct.into_iter().chain(members.filter_map(component)).collect()
    }

    fn callables(&self) -> Vec<Callable<'u>> {
        let (unit, program) = (self.unit, &self.unit.program);
        let mut found = Vec::new();
        for (object, component, record) in self.instances() {
            let mut methods = program.methods(record, true);
            let is_own = |own: &Function| own.scope.starts_with(DIRECT) || self.files.contains(&own.file);
            let is_inherited = |own: &Function| {
                let bases = program
                    .lineage(record, false)
                    .into_iter()
                    .filter(|base| !self.files.contains(&base.file) && base.name != DIRECT);
                bases.flat_map(|base| &base.methods).any(|its| its.identity() == own.identity())
            };
            methods.retain(|own| {
                own.access == Access::Public
                    && is_own(own)
                    && !is_inherited(own)
                    && !own.notes.is_deleted
                    && own.name != "operator="
            });
            found.extend(methods.iter().map(|&function| Callable {
                function,
                name: distinct_name(function, methods.iter().copied()),
                callee: format!("{object}{}", function.name),
                component: component.clone(),
            }));
        }
        let is_stub = |function: &Function| {
            let symbol = function.symbol.as_ref().unwrap_or(&function.name);
            unit.sources.iter().any(|(_, source)| source.undefined.contains(symbol))
                || unit.required.iter().any(|own| matches!(&own.need, Need::Function(own) if own.name == function.name))
        };
        // A stub that the unit no longer calls still records itself.
        let records = |function: &Function| {
            let bodies = program
                .outline
                .named(&function.scope, &function.name)
                .flat_map(|own| &program.tokens[own.tokens.clone()]);
            !function.notes.is_relay && bodies.into_iter().any(|token| token.string() == Some(&function.name))
        };
        let mut functions: Vec<_> =
            program.functions.iter().filter(|own| !own.is_static && !is_stub(own) && !records(own)).collect();
        functions.retain(|own| {
            own.name.starts_with(DIRECT) || self.files.contains(&own.file) && !own.name.starts_with(context::CLASS)
        });
        functions.sort_by_key(|own| {
            (!own.name.starts_with(DIRECT), program.outline.functions.iter().position(|its| its.name == own.name))
        });
        found.extend(functions.iter().map(|&function| Callable {
            function,
            name: distinct_name(function, functions.iter().copied()),
            callee: format!("{}{}", function.scope, function.name),
            component: (!function.name.starts_with(DIRECT)).then(|| find::stem(&function.file)),
        }));
        found
    }

    fn operation(&mut self, callable: &Callable<'_>, all: &[Callable<'_>]) {
        let (unit, program, function) = (self.unit, &self.unit.program, callable.function);
        let short = |own: &Callable<'_>| {
            let rest = [DIRECT, RELAY_PREFIX]
                .iter()
                .find_map(|prefix| own.name.strip_prefix(prefix))
                .filter(|_| !unit.is_cpp());
            rest.unwrap_or(&own.name).to_owned()
        };
        let name = short(callable);
        let is_unique = all.iter().filter(|own| short(own).eq_ignore_ascii_case(&name)).count() == 1;
        let mut names: Vec<_> = (is_unique || callable.component.is_none()).then(|| name.clone()).into_iter().collect();
        if let Some(component) = &callable.component {
            names.extend(component.strip_prefix("TC_").map(|port| format!("{port}.{name}")));
            names.push(format!("{component}.{name}"));
            names.extend((name != callable.name).then(|| callable.name.clone()));
        }
        let (mut callee, mut result) = (callable.callee.clone(), function.signature.result.value().plain().clone());
        let is_plain = result.is_void() || whole(program, &result).is_some_and(|own| !matches!(own, Whole::Array(..)));
        let mut taken = glue::take_arguments(program, &Slot::all(&function.signature.parameters)).filter(|_| is_plain);
        let mut cause = "it takes a callback".to_owned();
        if taken.is_none() {
            match Relay::new(unit, &name, function, &callee) {
                Ok(relay) if relay.builder.callbacks.is_empty() && !relay.body.concat().contains("TICKRIG_RECORD") => {
                    callee = format!("tickrig_wrapper_{}", self.operations.len());
                    // Its variables are the glue's, where any name may be taken.
                    let rename = |own: &Slot| format!("#define {0} tickrig_kept_{0}\n", own.name);
                    let kept = &relay.builder.kept;
                    let restore: String = kept.iter().map(|own| format!("#undef {}\n", own.name)).collect();
                    let text = relay.text(&callee, "static ").replace(
                        " = itsSUT;",
                        if unit.is_cpp() { " = tickrig_context->itsSUT;" } else { " = itsSUT;" },
                    );
                    self.wrappers += &format!("{}{text}\n{restore}", kept.iter().map(rename).collect::<String>());
                    kept.iter().for_each(|own| {
                        self.variable(&own.name, &format!("tickrig_kept_{}", own.name), &own.ty, &|_, _| Some(false))
                    });
                    (taken, result) = (glue::take_arguments(program, &relay.builder.inputs), relay.result);
                }
                Ok(_) => {}
                Err(its) => cause = its,
            }
        }
        let Some(mut taken) = taken else {
            let warning = Diagnostic::warning(source::Span::NONE, format!("tests cannot call `{}`: {cause}", names[0]));
            self.warnings
                .extend(function.notes.is_relay.then(|| warning.hint("have it take scalars, enums, strings or lists")));
            return;
        };
        for own in taken.fields.iter_mut().filter(|own| matches!(own.ty, native::Type::Scalar(_))) {
            let is_size =
                says(&name, names::STARTS) && (says(&own.name, names::CAPACITY) || names::is_length(&own.name));
            own.range = self.interface.range(&names, Some(&own.name)).or(is_size.then_some(SIZES));
        }
        let call = format!("{callee}({})", taken.arguments.join(", "));
        let call = match result.is_void() {
            true => format!("{call}; tickrig_returned();"),
            false => format!(
                "{} = {call}; tickrig_returned(); {}",
                result.bare().declare("result"),
                glue::give(program, "result", &result)
            ),
        };
        self.calls.push(format!("{} {call}", taken.statements.join(" ")));
        let offer = match (&callable.component, function.notes.is_relay) {
            (None, _) => Offer::Public,
            (_, true) => Offer::Relay,
            (_, false) => Offer::Helper,
        };
        let passed_on = |own: &&super::unit::Operation| {
            name == own.function.name || name.starts_with(&format!("{}_", own.function.name))
        };
        let relays = unit.operations.iter().filter(passed_on).map(|own| &own.function.name).max_by_key(|own| own.len());
        self.operations.push(Operation {
            is_input: self.interface.takes(&names, offer),
            names,
            parameters: taken.fields,
            result: seen_as(program, &result),
            component: callable.component.clone(),
            relays: relays.filter(|_| offer != Offer::Helper).cloned(),
        });
    }

    /// `role` says of each part, by its path and type, whether it is an input, an output, or neither.
    fn variable(&mut self, name: &str, place: &str, ty: &Type, role: &dyn Fn(&str, &Type) -> Option<bool>) {
        let program = &self.unit.program;
        for (path, ty) in passing::leaves(program, ty) {
            // What a pointer points to may be gone by the time that it is read.
            let is_safe = !matches!(whole(program, &ty), Some(Whole::Text | Whole::StringView)) && !ty.is_const();
            let (name, place) = (format!("{name}{path}"), format!("{place}{path}"));
            let (Some(is_input), Some(seen)) = (role(&name, &ty).filter(|_| is_safe), seen_as(program, &ty)) else {
                continue;
            };
            let mut field = field(&self.taken.fresh(&name), seen);
            if is_input && matches!(field.ty, native::Type::Scalar(_)) {
                field.range = self.interface.range(&[name], None);
            }
            self.variables.push(Variable { field, is_input });
            let guard = if place.starts_with("itsSUT") { "if (itsSUT) " } else { "" };
            self.sets.push(format!("{guard}{}", glue::take(program, &place, &ty)));
            self.gets.push(format!("{guard}{}", glue::give(program, &place, &ty)));
        }
    }

    fn all_variables(&mut self) {
        let (unit, program) = (self.unit, &self.unit.program);
        // What the unit never writes is meant to be written by others. Its arrays are its own business.
        let by_use = |name: &str, ty: &Type| match whole(program, ty)? {
            Whole::Value => Some(ty.is_volatile() || !name.split('.').any(|part| unit.writes(part))),
            Whole::String => Some(false),
            _ => None,
        };
        let handle = unit.handle.as_ref().and_then(|own| program.records.get(&own.record)).map(|own| (own, "itsSUT->"));
        if let Some((record, access)) = unit.record().map(|own| (own, "tickrig_context->itsSUT->")).or(handle) {
            for member in passing::members(program, record).into_iter().filter(|own| !own.ty.is_const()) {
                self.variable(&member.name, &format!("{access}{}", member.name), &member.ty, &by_use);
            }
        }
        let is_declared = |own: &&reflect::Variable| {
            let is_its = |token: &reflect::Token| {
                token.text == own.name && unit.headers.contains(&program.files[token.file].path)
            };
            !own.is_local && !own.ty.is_const() && unit.files.contains(&own.file) && program.tokens.iter().any(is_its)
        };
        for own in unit.sources.iter().flat_map(|(_, source)| &source.variables).filter(is_declared) {
            self.variable(&own.name, &own.name, &own.ty, &by_use);
        }
        let is_given = |name: &str, _: &Type| Some(!says(name, names::OUTPUT));
        for member in program
            .records
            .get(context::CLASS)
            .into_iter()
            .flat_map(|own| &own.members)
            .filter(|own| own.ty.record().is_none())
        {
            self.variable(&member.name, &format!("tickrig_context->{}", member.name), &member.ty, &is_given);
        }
        for own in program
            .variables
            .iter()
            .filter(|own| !own.is_local && !own.ty.is_const() && !own.name.starts_with("tickrig_"))
        {
            let is_required =
                unit.required.iter().any(|its| matches!(&its.need, Need::Variable(name, _) if *name == own.name));
            let name = reflect::short_name(&own.name);
            match () {
                _ if is_required => {
                    self.variable(&name, &own.name, &own.ty, &|name, ty| by_use(name, ty).or(Some(true)))
                }
                _ if own.file.ends_with(context::SOURCE) => self.variable(&name, &own.name, &own.ty, &is_given),
                _ if self.files.contains(&own.file) || own.file.ends_with(DIRECT) => {
                    self.variable(&name, &own.name, &own.ty, &|_, _| Some(false))
                }
                _ => {}
            }
        }
        for (object, _, record) in self.instances() {
            for member in record.members.iter().filter(|own| own.access == Access::Public && !own.ty.is_const()) {
                self.variable(&member.name, &format!("{object}{}", member.name), &member.ty, &|_, _| Some(false));
            }
        }
    }

    fn glue(&self, components: &str, sites: &Sites) -> String {
        let class = context::CLASS;
        let has_direct = self.unit.program.records.contains_key(DIRECT);
        let (state, create, destroy) = match (self.unit.is_cpp(), has_direct) {
            (false, _) => (String::new(), format!("{class}_create();"), format!("{class}_destroy();")),
            (true, _) => {
                let (mut state, mut create) =
                    (format!("static {class} *tickrig_context;\n"), format!("tickrig_context = new {class};"));
                if has_direct {
                    state += &format!("static {DIRECT} *tickrig_own_operations;\n");
                    create += &format!(
                        " (tickrig_own_operations = TICKRIG_NEW({DIRECT}))->itsSUT = tickrig_context->itsSUT;"
                    );
                }
                (state, create, "delete tickrig_context;".to_owned())
            }
        };
        [
            format!("{components}{}{state}{}{}", glue::PRELUDE, self.wrappers, sites.glue()),
            format!("void tickrig_create(void) {{ {create} }}\nvoid tickrig_destroy(void) {{ {destroy} tickrig_end_all(); }}\n"),
            glue::switch("static void tickrig_run(unsigned operation)", "operation", &self.calls),
            "void tickrig_call(unsigned operation) { TICKRIG_TRY { tickrig_run(operation); } TICKRIG_CATCH }\n".to_owned(),
            glue::switch("void tickrig_set(unsigned variable)", "variable", &self.sets),
            glue::switch("void tickrig_get(unsigned variable)", "variable", &self.gets),
        ]
        .concat()
    }
}

/// The binding, and warnings.
pub fn bind(
    mut unit: Unit<'_>,
    Compiled { text, files, program }: Compiled,
) -> Result<(Binding, Vec<Diagnostic>), Vec<Diagnostic>> {
    let mut sites = Sites::of(&program).map_err(|error| vec![error])?;
    // From here on, types are those that the components see. Their code is not the unit's.
    unit.program = program;
    let (unit, architecture) = (&unit, unit.architecture);
    let (operations, variables, taken, wrappers, calls, sets, gets, warnings) = Default::default();
    let interface = Interface::new(architecture);
    let mut binder =
        Binder { unit, files: &files, interface, operations, variables, taken, wrappers, calls, sets, gets, warnings };
    binder.all_variables();
    let callables = binder.callables();
    callables.iter().for_each(|callable| binder.operation(callable, &callables));
    for answer in sites.answers.iter_mut().filter(|own| matches!(own.ty, native::Type::Scalar(_))) {
        answer.range = binder.interface.range(std::slice::from_ref(&answer.name), None);
    }
    let unknown = binder.interface.unknown();
    if !unknown.is_empty() {
        return Err(unknown);
    }
    let config = &architecture.config;
    // A class that has no header is compiled with the components.
    let is_apart = |path: &&std::path::PathBuf| find::is_header(path) || !unit.headers.contains(path);
    let build = Build {
        language: unit.prober.language,
        compiler: flags::compiler(architecture),
        folder: architecture.folder.clone(),
        unit: unit.files.iter().filter(is_apart).cloned().collect(),
        others: unit.others.clone(),
        flags: unit.flags.iter().cloned().chain([format!("-I{}", architecture.folder.display())]).collect(),
        link_flags: config.build.link_flags.clone(),
        registers: config.build.registers.iter().map(|&(first, end)| first..end).collect(),
    };
    let glue = binder.glue(&text, &sites);
    let Binder { operations, variables, warnings, .. } = binder;
    let (name, span) = (config.unit.clone(), architecture.span(&config.unit));
    Ok((
        Binding { name, span, build, glue, operations, stubs: sites.stubs, answers: sites.answers, variables },
        warnings,
    ))
}
