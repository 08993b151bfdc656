//! The functions, methods and variables that a unit uses and does not define.

use super::find;
use super::unit::Unit;
use native::BuildError;
use reflect::{Depth, Function, Program, Symbol, Type, include};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Old code declares these itself.
const LIBRARY: &str = "malloc calloc realloc free abort exit printf sprintf snprintf fprintf puts memcpy memmove memset \
    memcmp strlen strcpy strncpy strcmp strncmp strcat strchr atoi abs sqrt pow errno";

pub enum Need {
    Function(Function),
    /// With its namespaces.
    Variable(String, Type),
}

pub struct Required {
    pub need: Need,
    /// The component's name, without `TC_`.
    pub component: String,
    /// What shows its declaration.
    pub headers: Vec<PathBuf>,
    /// In C++, it has C's linkage.
    pub is_plain: bool,
}

/// The token that starts a symbol's declaration, unless the system's headers or the compiler declare it.
fn declaration(program: &Program, symbol: &Symbol) -> Option<usize> {
    if symbol.scope.is_empty() && LIBRARY.split(' ').any(|name| name == symbol.name) {
        return None;
    }
    if let Some(function) = program.outline.named(&symbol.scope, &symbol.name).next() {
        return Some(function.tokens.start);
    }
    let is_extern = |&at: &usize| {
        let statement = program.tokens[..at].iter().rev().take_while(|token| !matches!(&*token.text, ";" | "{" | "}"));
        program.tokens[at].text == symbol.name && statement.into_iter().any(|token| token.text == "extern")
    };
    (0..program.tokens.len()).find(is_extern)
}

/// A line that declares `tickrig_probe_N` as a pointer to the symbol's type.
fn probe(index: usize, symbol: &Symbol, is_overloaded: bool) -> String {
    let Symbol { scope, name, parameters } = symbol;
    match parameters.as_ref().filter(|_| is_overloaded) {
        Some(types) => format!(
            "template <class R> auto tickrig_pick_{index}(R (*own)({types})) -> decltype(own);\n\
             decltype(tickrig_pick_{index}(&::{scope}{name})) tickrig_probe_{index};\n"
        ),
        None => format!("__typeof__({scope}{name}) *tickrig_probe_{index};\n"),
    }
}

/// What `tickrig_probe_N` has shown of a function.
pub fn probed(program: &Program, index: usize, symbol: &Symbol) -> Option<Need> {
    let ty = program.variable(&format!("tickrig_probe_{index}"))?.ty.pointee()?;
    let Type::Function(signature) = ty.bare() else {
        return Some(Need::Variable(format!("{}{}", symbol.scope, symbol.name), ty.clone()));
    };
    let (scope, name) = (symbol.scope.clone(), symbol.name.clone());
    let mut function = Function { scope, name, signature: (**signature).clone(), ..Function::default() };
    program.annotate(&mut function, 0);
    Some(Need::Function(function))
}

/// The header that declares a token, after the one through which a source reaches it. For a token of a source, that
/// source's own headers.
fn headers(program: &Program, token: usize) -> Vec<PathBuf> {
    let own = program.tokens[token].file;
    if !find::is_header(&program.files[own].path) {
        let direct = program.files.iter().filter(|file| file.included_by == Some(own) && find::is_header(&file.path));
        return direct.filter(|file| !file.is_system).map(|file| file.path.clone()).collect();
    }
    let chain = std::iter::successors(Some(own), |&file| program.files[file].included_by);
    let paths = chain.take(program.files.len()).map(|file| program.files[file].path.clone());
    paths.take_while(|path| find::is_header(path)).last().into_iter().collect()
}

/// `header_probe` is the text that gave `unit.program`.
pub fn read(unit: &mut Unit<'_>, header_probe: &str) -> Result<Vec<Required>, BuildError> {
    let mut open = unit.undefined();
    let mut required = Vec::new();
    let mut records = Vec::new();
    let sources = unit.sources.iter().map(|(path, program)| (include(path), program));
    for (text, program) in [(header_probe.to_owned(), &unit.program)].into_iter().chain(sources) {
        let is_method =
            |symbol: &Symbol| program.outline.classes.iter().any(|class| symbol.scope == format!("{}::", class.name));
        let has_body =
            |symbol: &Symbol| !unit.is_cpp() && program.outline.named("", &symbol.name).any(|own| own.has_body);
        let free = open.iter().filter(|symbol| !is_method(symbol) && !has_body(symbol));
        let found: Vec<_> = free.filter_map(|symbol| Some((symbol.clone(), declaration(program, symbol)?))).collect();
        if found.is_empty() {
            continue;
        }
        let line = |(index, (symbol, _)): (usize, &(Symbol, usize))| {
            probe(index, symbol, program.outline.named(&symbol.scope, &symbol.name).count() > 1)
        };
        let lines: String = found.iter().enumerate().map(line).collect();
        let shown = unit.prober.read(&format!("{text}\n{lines}"), Depth::Used)?;
        for (index, (symbol, token)) in found.into_iter().enumerate() {
            let file = &program.file_of(token).path;
            let is_own = !find::is_header(file) || unit.files.contains(file);
            let component = if is_own { "environment".to_owned() } else { super::names::identifier(&find::stem(file)) };
            let is_plain = unit.is_cpp() && symbol.parameters.is_none() && symbol.scope.is_empty();
            let headers = headers(program, token);
            required.extend(probed(&shown, index, &symbol).map(|need| Required { need, component, headers, is_plain }));
            open.remove(&symbol);
        }
        records.extend(shown.records);
    }
    for (name, record) in records {
        unit.program.records.entry(name).or_insert(record);
    }
    required.extend(methods(unit, &open));
    Ok(required)
}

/// Of each class that lacks a definition, every method without one. The unit's own are only those that it calls.
fn methods(unit: &Unit<'_>, open: &BTreeSet<Symbol>) -> Vec<Required> {
    let Some(class) = &unit.class else { return Vec::new() };
    let collaborators = class.collaborators.iter().filter_map(|own| unit.program.records.get(&own.class));
    let is_called = |own: &&reflect::Record| {
        own.name != class.name && open.iter().any(|symbol| symbol.scope.strip_suffix("::") == Some(&own.name))
    };
    let collaborators = collaborators.chain(unit.program.records.values().filter(is_called));
    let bases: BTreeSet<_> =
        collaborators.flat_map(|own| unit.program.lineage(own, false)).map(|own| &own.name).collect();
    let mut required = Vec::new();
    for record in unit.program.records.values().filter(|record| !record.is_system) {
        let called: Vec<_> =
            open.iter().filter(|symbol| symbol.scope.strip_suffix("::") == Some(&record.name)).collect();
        let is_needed = |method: &&Function| match record.name == class.name {
            true => method.is_virtual || called.iter().any(|symbol| symbol.name == method.name),
            false => bases.contains(&record.name),
        };
        let lacks_body =
            |method: &&Function| !method.notes.is_pure && !method.notes.is_deleted && !unit.has_body(method);
        let collaborator = class.collaborators.iter().find(|own| own.class == record.name);
        let component = collaborator.map_or_else(|| reflect::short_name(&record.name), |own| own.name.clone());
        required.extend(record.constructors.iter().chain(&record.methods).filter(is_needed).filter(lacks_body).map(
            |method| Required {
                need: Need::Function(method.clone()),
                component: component.clone(),
                headers: vec![record.file.clone()],
                is_plain: false,
            },
        ));
    }
    required
}
