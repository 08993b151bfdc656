//! A C module or C++ class as the compiler sees it: what it provides and requires.

use super::class::Class;
use super::module::Handle;
use super::required::{self, Required};
use super::{find, flags};
use crate::{Architecture, Checked};
use native::{BuildError, Language};
use rayon::prelude::*;
use reflect::{Depth, Function, Prober, Program, Symbol, include};
use source::Diagnostic;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What tests may call.
pub struct Operation {
    pub function: Function,
    /// The abstract base that declares it.
    pub port: Option<String>,
}

pub struct Unit<'a> {
    pub architecture: &'a Architecture,
    /// It finds `tickrig.h`, and the architecture's own headers.
    pub prober: Prober,
    /// The flags of a build.
    pub flags: Vec<String>,
    pub files: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
    /// What a component includes to see the unit.
    pub headers: Vec<PathBuf>,
    /// What those declare, and the types of what the unit requires.
    pub program: Program,
    /// Each source, and what it defines and needs.
    pub sources: Vec<(PathBuf, Program)>,
    pub operations: Vec<Operation>,
    pub required: Vec<Required>,
    pub class: Option<Class>,
    pub handle: Option<Handle>,
    written: BTreeSet<String>,
}

/// What the compiler said, without the lines on the probe through which every file is included.
pub fn compilers_words(error: &BuildError) -> Option<String> {
    let is_probe = |line: &&str| line.contains("/probe.c") && line.contains("from ");
    Some(error.message.split_once('\n')?.1.lines().filter(|line| !is_probe(line)).collect::<Vec<_>>().join("\n"))
}

/// A failure of the unit's own files, which the settings may be the cause of.
pub fn unbuilt(architecture: &Architecture, error: BuildError) -> Diagnostic {
    let unit = &architecture.config.unit;
    let Some(words) = compilers_words(&error) else { return error.at(architecture.span(unit)) };
    let hint = "mend it, or give `flags`, `compile-commands` or `shadow` under [build] in arch.toml";
    Diagnostic::error(architecture.span(unit), format!("`{unit}` does not compile:\n{words}")).hint(hint)
}

/// An include, within a guard of its own if the header has none.
fn once(header: &Path, line: String) -> String {
    let tokens = find::tokens(header);
    let words = |token: &reflect::Token| token.text.strip_prefix('#').map(|rest| reflect::lex(rest.as_bytes()));
    let directives: Vec<_> = tokens.iter().filter_map(words).filter(|words| words.len() > 1).collect();
    let is_guard = |pair: &[Vec<reflect::Token>]| {
        pair[0][0].text.starts_with("if")
            && pair[1][0].text == "define"
            && pair[0].iter().any(|word| word.text == pair[1][1].text)
    };
    // A guard that closes before the header's code guards nothing.
    let is_enclosed = tokens.last().is_some_and(|last| last.text.starts_with('#'));
    if directives.iter().any(|words| words[1].text == "once") || is_enclosed && directives.windows(2).any(is_guard) {
        return line;
    }
    let guard = format!("TICKRIG_HAS_{}", super::names::identifier(&find::stem(header)).to_uppercase());
    format!("#ifndef {guard}\n#define {guard}\n{line}#endif\n")
}

fn listed(architecture: &Architecture, paths: &[PathBuf]) -> Checked<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let found = find::list(&reflect::normal(&architecture.resolve(path)));
        if found.is_empty() {
            let name = path.to_string_lossy();
            let error = Diagnostic::error(architecture.span(&name), format!("there is no C or C++ file at `{name}`"));
            return Err(error.hint("correct the path, which starts at the folder of arch.toml"));
        }
        files.extend(found.into_iter().filter(|file| !files.contains(file)).collect::<Vec<_>>());
    }
    Ok(files)
}

impl<'a> Unit<'a> {
    pub fn read(architecture: &'a Architecture) -> Checked<Self> {
        let failed = |error| unbuilt(architecture, error);
        let files = listed(architecture, &architecture.config.sources)?;
        let others = listed(architecture, &architecture.config.build.others)?;
        let mut prober = flags::prober(architecture, &files)?;
        let flags = prober.flags.clone();
        let header = prober.cache.text("tickrig.h", native::HEADER).map_err(failed)?;
        prober.flags.push(format!("-I{}", header.with_file_name("").display()));
        let is_cpp = prober.language == Language::Cpp;
        let read = |path: &PathBuf| {
            let mut prober = prober.clone();
            if is_cpp && path.extension().is_some_and(|end| end == "c") {
                prober.flags.retain(|flag| !flag.starts_with("-std="));
                prober.flags.push("-xc".to_owned());
            }
            Ok((path.clone(), prober.read(&include(path), if is_cpp { Depth::Symbols } else { Depth::Used })?))
        };
        let sources = files.par_iter().chain(&others).filter(|path| find::is_source(path)).map(read);
        let sources = sources.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>().map_err(failed)?;
        let (program, operations, required, class, handle, written) = Default::default();
        let headers = files.iter().filter(|path| find::is_header(path)).cloned().collect();
        let mut unit = Self {
            architecture,
            prober,
            flags,
            files,
            others,
            headers,
            program,
            sources,
            operations,
            required,
            class,
            handle,
            written,
        };
        let probe = if is_cpp { unit.read_class()? } else { unit.read_module().map_err(failed)? };
        unit.written = unit.programs().flat_map(|program| super::usage::written_names(&program.tokens)).collect();
        unit.required = required::read(&mut unit, &probe).map_err(failed)?;
        Ok(unit)
    }

    pub fn is_cpp(&self) -> bool {
        self.prober.language == Language::Cpp
    }

    /// Its name, as part of an identifier.
    pub fn name(&self) -> String {
        super::names::identifier(&find::stem(reflect::short_name(&self.architecture.config.unit).as_ref()))
    }

    pub fn record(&self) -> Option<&reflect::Record> {
        self.program.records.get(&self.class.as_ref()?.name)
    }

    /// The class that completes an abstract unit.
    pub fn concrete_class(&self) -> String {
        format!("Concrete{}", self.name())
    }

    /// Reads the unit's headers. One that does not stand alone gets what its source includes before it.
    pub fn read_headers(&mut self, rest: &str) -> Result<(String, Program), BuildError> {
        let read = |headers: &[PathBuf]| {
            let text =
                format!("#include \"tickrig.h\"\n{}{rest}", headers.iter().map(|own| include(own)).collect::<String>());
            self.prober.read(&text, Depth::All).map(|program| (text, program))
        };
        let first = read(&self.headers);
        let Some((source, program)) = self.sources.first().filter(|_| first.is_err()) else { return first };
        let is_direct = |file: &&reflect::File| file.included_by.is_some_and(|by| program.files[by].path == *source);
        let direct = program.files.iter().filter(is_direct).map(|file| file.path.clone());
        let mut headers: Vec<_> = direct.take_while(|path| !self.headers.contains(path)).collect();
        headers.extend(self.headers.clone());
        let second = read(&headers).or(first)?;
        self.headers = headers;
        Ok(second)
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.sources.iter().map(|(_, program)| program).chain([&self.program])
    }

    pub fn defines(&self, symbol: &str) -> bool {
        self.programs().any(|program| program.defined.contains(symbol))
    }

    /// Whether a method has a body, in a header or in a source.
    pub fn has_body(&self, method: &Function) -> bool {
        let class = reflect::short_name(method.scope.trim_end_matches(':'));
        let is_it = |own: &reflect::Declaration| {
            own.has_body
                && own.name == method.name
                && own.parameters.len() == method.signature.parameters.len()
                && reflect::short_name(own.scope.trim_end_matches(':')) == class
        };
        // A template's definitions are in its header, in a form that the outline does not follow.
        method.scope.contains('<')
            || method.symbol.as_ref().is_some_and(|symbol| self.defines(symbol))
            || self.programs().any(|program| program.outline.functions.iter().any(is_it))
    }

    /// What the unit's code needs and none of its files defines.
    pub fn undefined(&self) -> BTreeSet<Symbol> {
        let all = self.programs().flat_map(|program| &program.undefined);
        all.filter(|symbol| !self.defines(symbol)).map(|symbol| Symbol::of(symbol)).collect()
    }

    /// Whether the unit's code seems to change a variable or member of this name.
    pub fn writes(&self, name: &str) -> bool {
        self.written.contains(name)
    }

    /// Whether an operation's code asks if this parameter is null, other than to assert that it is not.
    pub fn expects_null(&self, function: &Function, parameter: usize) -> bool {
        let is_operation = self.operations.iter().any(|own| std::ptr::eq(&own.function, function));
        let class = reflect::short_name(function.scope.trim_end_matches(':'));
        let asks = |program: &Program| {
            let is_it = |own: &&reflect::Declaration| {
                own.has_body
                    && own.name == function.name
                    && own.parameters.len() == function.signature.parameters.len()
                    && reflect::short_name(own.scope.trim_end_matches(':')) == class
            };
            let own = program.outline.functions.iter().find(is_it)?;
            Some(super::usage::is_tested_first(
                &program.tokens[own.tokens.clone()],
                own.parameters[parameter].name.as_ref()?,
            ))
        };
        is_operation && self.programs().find_map(asks).unwrap_or(false)
    }

    /// The line with which a component includes a header: by its name in an include folder, else by its path.
    pub fn include(&self, header: &Path) -> String {
        let folders = || flags::include_folders(&self.flags);
        let finds_it = |name: &&Path| {
            folders().map(|folder| folder.join(name)).find(|path| path.exists()).is_some_and(|path| path == header)
        };
        let short = folders().filter_map(|folder| header.strip_prefix(folder).ok()).find(finds_it);
        let mut files = self.programs().flat_map(|program| &program.files);
        match header.iter().collect::<Vec<_>>().iter().rposition(|part| *part == "include") {
            Some(at) if files.any(|file| file.is_system && file.path == header) => {
                let name = if header.extension().is_some() {
                    header.iter().skip(at + 1).collect()
                } else {
                    PathBuf::from(find::stem(header))
                };
                format!("#include <{}>\n", name.display())
            }
            _ => once(
                header,
                include(
                    &short.map_or_else(|| Architecture::relative(&self.architecture.folder, header), Path::to_owned),
                ),
            ),
        }
    }
}
