//! Writes the test context, which makes the unit and the components, and links them.

use super::arguments::Builder;
use super::class::{Class, Link};
use super::module::Handle;
use super::names::{self, says};
use super::passing::Slot;
use super::stub::{Stub, block, indented};
use super::unit::Unit;
use crate::Checked;
use reflect::{Access, Function, Type};
use source::Diagnostic;

pub const HEADER: &str = "TestContext.h";
pub const SOURCE: &str = "TestContext.c";
pub const CLASS: &str = "TestContext";

/// How the unit is made.
pub struct Context<'u> {
    pub builder: Builder<'u>,
    create: Vec<String>,
    destroy: Vec<String>,
    /// The components that the unit owns.
    handed_over: Vec<String>,
}

/// A component's class in C++.
pub struct Instance {
    pub class: String,
    pub has_link: bool,
}

impl<'u> Context<'u> {
    pub fn of(unit: &'u Unit<'u>) -> Checked<Self> {
        let builder = Builder::new(unit, "", true);
        let mut context = Self { builder, create: Vec::new(), destroy: Vec::new(), handed_over: Vec::new() };
        let made = match (&unit.class, &unit.handle) {
            (Some(class), _) => context.make_class(class),
            (_, Some(handle)) => context.make_handle(handle),
            _ => Ok(()),
        };
        made.map(|()| context).map_err(|cause| {
            let name = &unit.architecture.config.unit;
            Diagnostic::error(unit.architecture.span(name), format!("the test context cannot make `{name}`: {cause}"))
                .hint("give an expression for that parameter under [arguments] in arch.toml")
        })
    }

    /// A call of a constructor or setter, in which `linked` names the component for each parameter that has one.
    fn arguments(&mut self, function: &Function, linked: &dyn Fn(usize) -> Option<String>) -> Result<String, String> {
        let slots = Slot::all(&function.signature.parameters);
        let mut builder = self.builder.clone();
        let given: Vec<_> = slots
            .iter()
            .enumerate()
            .map(|(at, slot)| Some(builder.pass(&format!("itsTC_{}", linked(at)?), &slot.ty)))
            .collect();
        let arguments = builder.arguments(&slots, &|at| given[at].clone())?;
        let owned = slots.iter().enumerate().filter(|(_, slot)| builder.is_handed_over(&slot.ty));
        self.handed_over.extend(owned.filter_map(|(at, _)| linked(at)).map(|name| format!("TC_{name}")));
        self.create.append(&mut builder.before);
        self.builder = builder;
        Ok(arguments.join(", "))
    }

    fn make_class(&mut self, class: &Class) -> Result<(), String> {
        let unit = self.builder.unit;
        let record = &unit.program.records[&class.name];
        let made = if unit.program.is_abstract(record) { unit.concrete_class() } else { class.name.clone() };
        let mut outcome = Err("it has no public constructor".to_owned());
        for (rank, constructor) in class.constructors.iter().enumerate() {
            let linked = |at| {
                let is_it = |own: &&super::class::Collaborator| {
                    rank == 0 && matches!(own.link, Link::Argument(its) if its == at)
                };
                class.collaborators.iter().find(is_it).map(|own| own.name.clone())
            };
            let arguments = match self.arguments(constructor, &linked) {
                Ok(arguments) => arguments,
                Err(cause) => {
                    outcome = if rank == 0 { Err(cause) } else { outcome };
                    continue;
                }
            };
            if constructor.is_static {
                let sign = if constructor.signature.result.referent().is_some() { "&" } else { "" };
                self.create.push(format!("itsSUT = {sign}{made}::{}({arguments});", constructor.name));
            } else {
                self.create.push(format!("itsSUT = new {made}({arguments});"));
                if !record.methods.iter().any(|own| own.is_destructor() && own.access != Access::Public) {
                    let own =
                        if made == class.name { "itsSUT".to_owned() } else { format!("static_cast<{made} *>(itsSUT)") };
                    self.destroy.push(format!("delete {own};"));
                }
            }
            outcome = Ok(());
            break;
        }
        // The components are linked here, before any of them is called through a setter.
        self.create.push(String::new());
        let mut called = Vec::new();
        for collaborator in &class.collaborators {
            match &collaborator.link {
                Link::Member(member, ty) => {
                    let value = self.builder.pass(&format!("itsTC_{}", collaborator.name), ty);
                    self.handed_over
                        .extend(self.builder.is_handed_over(ty).then(|| format!("TC_{}", collaborator.name)));
                    self.create.push(format!("itsSUT->{member} = {value};"));
                }
                Link::Setter(setter, _) if !called.contains(&setter.identity()) => {
                    let is_it = |link: &Link, at| matches!(link, Link::Setter(own, its) if *its == at && own.identity() == setter.identity());
                    let linked =
                        |at| class.collaborators.iter().find(|own| is_it(&own.link, at)).map(|own| own.name.clone());
                    // A setter that cannot be called is listed among the operations.
                    if let Ok(arguments) = self.arguments(setter, &linked) {
                        self.create.push(format!("itsSUT->{}({arguments});", setter.name));
                    }
                    called.push(setter.identity());
                }
                _ => {}
            }
        }
        outcome
    }

    fn make_handle(&mut self, handle: &Handle) -> Result<(), String> {
        let unit = self.builder.unit;
        let find = |name: &Option<String>| {
            unit.operations.iter().map(|own| &own.function).find(|own| Some(&own.name) == name.as_ref())
        };
        let record = &unit.program.records[&handle.record];
        let create = find(&handle.create);
        let is_by_value = create.is_some_and(|own| own.signature.result.record().is_some());
        if create.is_none() || is_by_value {
            self.create.push(format!("itsSUT = TICKRIG_NEW({});", handle.ty.pointee().unwrap_or(&handle.ty)));
            for member in
                super::passing::members(&unit.program, record).into_iter().filter(|own| !unit.writes(&own.name))
            {
                let slot = Slot::new(&member.name, &member.ty);
                if let Some(Type::Function(signature)) = member.ty.pointee().map(Type::bare) {
                    self.create.push(format!("itsSUT->{} = {};", member.name, self.builder.callback(&slot, signature)));
                }
            }
        }
        // A driver's start may wait for its device, and no test has set the stubs' answers yet.
        let has_pointers = record.members.iter().any(|own| own.ty.pointee().is_some() && unit.writes(&own.name));
        let is_alone = unit.required.is_empty() && self.builder.callbacks.is_empty();
        let start = find(&handle.start).filter(|own| {
            (is_alone || has_pointers) && !says(&own.name, "open") || says(&own.name, names::STARTS) && has_pointers
        });
        let Some(function) = create.or(start) else { return Ok(()) };
        let slots = Slot::all(&function.signature.parameters);
        let is_out = |at: usize| slots[at].ty.pointee().is_some_and(|to| handle.is(to));
        let arguments = match self.builder.arguments(&slots, &|at| is_out(at).then(|| "&itsSUT".to_owned())) {
            Err(_) if create.is_none() => return Ok(()),
            other => other?,
        };
        self.create.append(&mut self.builder.before);
        let target = if is_by_value {
            "*itsSUT = "
        } else if create.is_some() && handle.is(&function.signature.result) {
            "itsSUT = "
        } else {
            ""
        };
        self.create.push(format!("{target}{}({});", function.name, arguments.join(", ")));
        self.destroy.extend(handle.end().map(|end| format!("if (itsSUT) {end}")));
        Ok(())
    }

    /// Each file's name and lines. `headers` are the components'.
    pub fn files(&self, headers: &[String], instances: &[Instance]) -> Vec<(&'static str, String)> {
        let unit = self.builder.unit;
        let own: String = unit.headers.iter().map(|header| unit.include(header)).collect();
        let components: String = headers.iter().map(|header| format!("#include \"{header}\"\n")).collect();
        let opening = "// The test context: each case starts by making the unit, with the values under [arguments] in arch.toml.\n";
        let kept = |end: &str| {
            self.builder.kept.iter().map(|own| format!("{}{end};\n", own.ty.declare(&own.name))).collect::<String>()
        };
        let Some(class) = &unit.class else {
            let handle = |storage: &str| {
                unit.handle.iter().map(|own| format!("\n{storage}{};\n", own.ty.declare("itsSUT"))).collect::<String>()
            };
            let prototype = |own: &super::unit::Operation| {
                Stub::new(unit, "", &own.function.signature).head(&own.function.name, ";\n")
            };
            let prototypes: String =
                unit.operations.iter().filter(|_| unit.headers.is_empty()).map(prototype).collect();
            let header = format!(
                "// What every component sees.\n#ifndef TEST_CONTEXT_H\n#define TEST_CONTEXT_H\n\n#include \"tickrig.h\"\n{own}{prototypes}{}{components}\n#endif\n",
                handle("extern ")
            );
            let [create, destroy] = [("create", &self.create), ("destroy", &self.destroy)]
                .map(|(name, lines)| block(&format!("void {CLASS}_{name}(void)"), lines));
            return vec![
                (HEADER, header),
                (
                    SOURCE,
                    format!("{opening}#include \"{HEADER}\"\n{}{}\n{create}\n\n{destroy}\n", handle(""), kept("")),
                ),
            ];
        };
        let member = |Instance { class, .. }: &Instance| match self.handed_over.contains(class) {
            true => format!("{class} *its{class} = new {class}(); // The unit owns it.\n"),
            false => format!("{class} *its{class} = TICKRIG_NEW({class});\n"),
        };
        let links =
            instances.iter().filter(|own| own.has_link).map(|own| format!("its{}->itsSUT = itsSUT;", own.class));
        let mut create = self.create.clone();
        if let Some(at) = create.iter().position(String::is_empty) {
            create.splice(at..=at, links);
        }
        let inside = format!(
            "{} *itsSUT = nullptr;\n{}{}\n{}\n\n{}\n",
            class.name,
            instances.iter().map(member).collect::<String>(),
            kept("{}"),
            block(&format!("{CLASS}()"), &create),
            block(&format!("~{CLASS}()"), &self.destroy),
        );
        vec![(
            HEADER,
            format!(
                "{opening}#pragma once\n\n#include \"tickrig.h\"\n{own}{components}\nstruct {CLASS} {{\n{}}};\n",
                indented(&inside)
            ),
        )]
    }
}
