//! What a C module provides: its header's functions, and the handle that they work on.

use super::names::{self, says};
use super::required::{Need, probed};
use super::unit::{Operation, Unit};
use native::BuildError;
use reflect::{Function, Symbol, Type};
use std::collections::BTreeMap;

/// The struct that holds a module's state. The test context has one, as `itsSUT`.
pub struct Handle {
    /// A pointer.
    pub ty: Type,
    pub record: String,
    /// The names of the functions that make one, that set one up, and that end one.
    pub create: Option<String>,
    pub start: Option<String>,
    pub destroy: Option<String>,
    /// The last one takes the pointer's address.
    is_ended_by_address: bool,
}

impl Handle {
    pub fn is(&self, ty: &Type) -> bool {
        ty.pointee().and_then(Type::record) == Some(&self.record)
    }

    /// The call that ends `itsSUT`.
    pub fn end(&self) -> Option<String> {
        Some(format!("{}({}itsSUT);", self.destroy.as_ref()?, if self.is_ended_by_address { "&" } else { "" }))
    }

    /// Whether a function gives a new one, as its result or through a parameter.
    pub fn is_made_by(&self, function: &Function) -> bool {
        let types = || function.signature.parameters.iter().map(|parameter| &parameter.ty);
        let result = &function.signature.result;
        let gives =
            self.is(result) && !result.pointee().is_some_and(Type::is_const) || result.record() == Some(&self.record);
        !types().any(|ty| self.is(ty))
            && (gives || types().any(|ty| ty.pointee().is_some_and(|ty| self.is(ty))))
            && !says(&function.name, names::ENDS)
    }

    fn of(unit: &Unit<'_>) -> Option<Self> {
        let functions = || unit.operations.iter().map(|operation| &operation.function);
        let mut uses = BTreeMap::<&str, Vec<(&Function, &Type)>>::new();
        for function in functions() {
            // Some modules take their handle last.
            let parameters = &function.signature.parameters;
            let ends = parameters.iter().enumerate().filter(|(at, _)| *at == 0 || at + 1 == parameters.len());
            for (_, parameter) in ends {
                if let Some(record) = parameter.ty.pointee().and_then(Type::record) {
                    uses.entry(record).or_default().push((function, &parameter.ty));
                }
            }
        }
        let candidate = |(name, uses): (&str, Vec<(&Function, &Type)>)| {
            let record =
                unit.program.records.get(name).filter(|record| !record.is_system && !name.contains("_IO_FILE"))?;
            let changing = || uses.iter().filter(|(_, ty)| !ty.pointee().is_some_and(Type::is_const));
            let ty = changing().next()?.1.plain().clone();
            let mut handle = Self {
                ty,
                record: name.to_owned(),
                create: None,
                start: None,
                destroy: None,
                is_ended_by_address: false,
            };
            let plainest = |function: &&Function| (function.name.len(), function.signature.parameters.len());
            let named = |list| changing().map(|(own, _)| *own).filter(|own| says(&own.name, list)).min_by_key(plainest);
            let makers = functions()
                .filter(|own| handle.is_made_by(own) && (!record.is_complete || says(&own.name, names::STARTS)));
            let create = makers.min_by_key(|own| (!says(&own.name, names::STARTS), plainest(own)));
            let start = named("init initialize initialise").or_else(|| named(names::STARTS));
            // `get_free` asks for room, and only what was made has to be closed.
            let ends = |list| {
                let is_query =
                    |own: &Function| says(&own.name, names::GIVES) || says(&own.name, "is num space bytes size count");
                let fits =
                    |own: &&Function| says(&own.name, list) && !is_query(own) && own.signature.parameters.len() == 1;
                let returns_amount = |own: &&Function| {
                    own.signature.result.scalar().is_some_and(|own| own.kind == reflect::Kind::Unsigned)
                };
                changing().map(|(own, _)| *own).filter(fits).filter(|own| !returns_amount(own)).min_by_key(plainest)
            };
            let end = ends(names::ENDS).or_else(|| create.and(ends("close release")));
            let is_state = says(&format!("{name} {}", handle.ty), "ctx context handle state dev device instance")
                || names::identifier(name)
                    .to_lowercase()
                    .trim_start_matches("struct_")
                    .trim_end_matches("_t")
                    .trim_end_matches("_s")
                    == unit.name().to_lowercase();
            let is_used_further = uses.iter().any(|(own, _)| !says(&own.name, names::STARTS));
            let is_handle =
                !record.is_complete || is_used_further && (create.or(start).is_some() || is_state && uses.len() > 1);
            handle.create = create.map(|own| own.name.clone());
            handle.start = start.filter(|_| create.is_none()).map(|own| own.name.clone());
            let takes_address = |own: &&Function| matches!(&own.signature.parameters[..], [only] if only.ty.pointee().is_some_and(|to| handle.is(to)));
            let by_address = functions().filter(takes_address).find(|own| says(&own.name, names::ENDS));
            handle.is_ended_by_address = end.is_none();
            handle.destroy = end.or(by_address).map(|own| own.name.clone());
            (is_handle && (record.is_complete || create.is_some())).then_some((uses.len(), handle))
        };
        uses.into_iter().filter_map(candidate).max_by_key(|(count, _)| *count).map(|(_, handle)| handle)
    }
}

impl Unit<'_> {
    /// Gives the text of the headers' probe.
    pub fn read_module(&mut self) -> Result<String, BuildError> {
        let (_, headers) = self.read_headers("")?;
        let mut names = Vec::new();
        for function in &headers.outline.functions {
            let is_callable = function.has_body && function.is_static
                || headers.defined.contains(&function.name)
                || self.defines(&function.name);
            if self.files.contains(&headers.file_of(function.tokens.start).path)
                && is_callable
                && !names.contains(&function.name)
            {
                names.push(function.name.clone());
            }
        }
        // To take an inline function's address makes the compiler translate it, which shows what it calls.
        let line = |(index, name)| format!("__typeof__({name}) *tickrig_probe_{index} = {name};\n");
        let (text, program) = self.read_headers(&names.iter().enumerate().map(line).collect::<String>())?;
        let defined = || {
            self.sources.iter().filter(|(path, _)| self.files.contains(path)).flat_map(|(_, source)| &source.functions)
        };
        let mut functions = Vec::new();
        for (index, name) in names.into_iter().enumerate() {
            let symbol = Symbol { scope: String::new(), name, parameters: None };
            let Some(Need::Function(mut function)) = probed(&program, index, &symbol) else { continue };
            if let Some(definition) = defined().find(|own| own.name == function.name) {
                for (parameter, defined) in
                    function.signature.parameters.iter_mut().zip(&definition.signature.parameters)
                {
                    parameter.notes.name = parameter.notes.name.take().or(defined.notes.name.clone());
                }
            }
            functions.push(function);
        }
        if self.headers.is_empty() {
            functions.extend(defined().filter(|own| !own.is_static && own.name != "main").cloned());
        }
        self.program = program;
        self.operations = functions.into_iter().map(|function| Operation { function, port: None }).collect();
        self.handle = Handle::of(self);
        Ok(text.replace("tickrig_probe_", "tickrig_provided_"))
    }
}
