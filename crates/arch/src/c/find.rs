//! Finds a unit's files among those under some paths, and the folders that their includes need.

use super::names::says;
use crate::{Architecture, Config, Language, Stimulation};
use reflect::{Outline, Token, short_name, without_arguments};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const HEADERS: [&str; 7] = ["h", "hh", "hpp", "hxx", "ipp", "tpp", "inl"];
const CPP_SOURCES: [&str; 4] = ["cpp", "cc", "cxx", "c++"];
/// A project's own versions of these are for its target.
const STANDARD: &str = "assert ctype errno float inttypes limits math signal stdarg stdbool stddef stdint stdio stdlib \
    string time unistd";

fn has_extension(path: &Path, among: &[&str]) -> bool {
    path.extension().is_some_and(|own| among.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

pub fn is_header(path: &Path) -> bool {
    has_extension(path, &HEADERS)
}

pub fn is_source(path: &Path) -> bool {
    has_extension(path, &["c"]) || has_extension(path, &CPP_SOURCES)
}

/// Whether a file's name says that it is C or C++.
pub fn is_code(path: &Path) -> bool {
    is_header(path) || is_source(path)
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The C and C++ files at or under a path, but for those of architectures.
pub fn list(path: &Path) -> Vec<PathBuf> {
    let is_open = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        entry.depth() == 0 || !is_hidden && !entry.path().join(project::ARCHITECTURE_FILE).exists()
    };
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_open).flatten();
    let files = entries.map(walkdir::DirEntry::into_path);
    files.filter(|path| is_code(path) && path.is_file()).collect()
}

/// A file that cannot be read has none; the compiler says why, if the file is needed.
pub fn tokens(path: &Path) -> Vec<Token> {
    reflect::lex(source::decode(&std::fs::read(path).unwrap_or_default()).as_bytes())
}

/// The name in an `#include`, and whether quotes enclose it.
pub fn included(token: &Token) -> Option<(&str, bool)> {
    let rest = token.text.strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    Some((rest.get(1..)?.split(['"', '>']).next()?, rest.starts_with('"')))
}

struct File {
    path: PathBuf,
    tokens: Vec<Token>,
    outline: Outline,
}

impl File {
    fn read(path: &Path) -> Self {
        let tokens = tokens(path);
        Self { path: path.to_owned(), outline: Outline::of(&tokens), tokens }
    }

    fn has(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| words.contains(&token.text.as_str()))
    }

    fn defines(&self, is_wanted: impl Fn(&reflect::Declaration) -> bool) -> bool {
        self.outline.functions.iter().any(|function| function.has_body && !function.is_static && is_wanted(function))
    }

    fn is_library_source(&self) -> bool {
        is_source(&self.path) && !self.defines(|function| function.name == "main" && function.scope.is_empty())
    }
}

struct Search<'a> {
    unit: &'a str,
    paths: &'a [PathBuf],
    /// Those that are likelier to be meant come first.
    files: Vec<PathBuf>,
}

impl<'a> Search<'a> {
    fn new(paths: &'a [PathBuf], unit: &'a str) -> Self {
        let mut files: Vec<_> = paths.iter().flat_map(|path| list(path)).collect();
        let is_aside = |file: &PathBuf| {
            let rest = paths.iter().find_map(|path| file.strip_prefix(path).ok()).unwrap_or(file);
            says(&rest.to_string_lossy(), "test tests example examples demo demos mock mocks fake fakes build")
        };
        files.sort_by_cached_key(|file| (!paths.contains(file), is_aside(file)));
        for path in paths {
            let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
            let beside = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
            files.extend(beside.filter(|file| is_code(file)).collect::<BTreeSet<_>>());
            let is_part = |folder: &&Path| says(&stem(folder), "src source include inc");
            let root = folder.ancestors().take(2).find(is_part).and_then(Path::parent).unwrap_or(folder);
            files.extend(["include", "inc", "Inc", "src", "Src"].iter().flat_map(|name| list(&root.join(name))));
        }
        let mut seen = BTreeSet::new();
        files.retain(|file| seen.insert(file.clone()));
        Self { unit, paths, files }
    }

    /// The files in which a word stands.
    fn mentioning(&self, word: &str) -> impl Iterator<Item = File> {
        let has_it =
            move |path: &&PathBuf| std::fs::read(path).is_ok_and(|bytes| source::decode(&bytes).contains(word));
        self.files.iter().filter(has_it).map(|path| File::read(path))
    }

    /// The class's header, and the sources that define its methods.
    fn class(&self) -> Option<Vec<PathBuf>> {
        let name = short_name(self.unit);
        let files: Vec<_> = self.mentioning(&name).collect();
        let wanted = format!("::{}", without_arguments(self.unit).trim_start_matches(':'));
        let declares = |file: &&File| {
            let is_cpp = !has_extension(&file.path, &["h", "c"]) || file.has(&["class", "namespace", "::", "public"]);
            let has_methods = |class: &str| file.outline.functions.iter().any(|own| own.scope.starts_with(class));
            let mut classes = file.outline.classes.iter();
            classes.any(|class| format!("::{}", class.name).ends_with(&wanted) && (is_cpp || has_methods(&class.name)))
        };
        let header = files.iter().filter(declares).min_by_key(|file| !is_header(&file.path))?;
        let mut found = vec![header.path.clone()];
        found.extend(defining(&files, &name));
        Some(found)
    }

    /// The files of the module's name, and the sources that define what its header declares.
    fn module(&self) -> Option<Vec<PathBuf>> {
        let is_own = |path: &Path| stem(path).eq_ignore_ascii_case(&stem(self.unit.as_ref()));
        let first = |extension| self.files.iter().find(|path| is_own(path) && has_extension(path, &[extension]));
        let mut found: Vec<_> = ["h", "c"].into_iter().filter_map(first).cloned().collect();
        if found.is_empty() {
            let is_inside = |path: &&PathBuf| path.parent().is_some_and(is_own) || self.paths.contains(path);
            let inside = self.files.iter().filter(is_inside).filter(|path| has_extension(path, &["c", "h"]));
            found.extend(inside.filter(|path| is_header(path) || File::read(path).is_library_source()).cloned());
        }
        let files: Vec<_> = found.iter().map(|path| File::read(path)).collect();
        let headers = files.iter().filter(|file| is_header(&file.path));
        let declared = headers.flat_map(|file| &file.outline.functions).map(|function| &function.name);
        let is_defined = |name: &&String| files.iter().any(|file| file.defines(|function| function.name == **name));
        let mut missing: BTreeSet<_> = declared.filter(|name| !is_defined(name)).collect();
        let sources = self.files.iter().filter(|path| has_extension(path, &["c"]) && !found.contains(path));
        let mut more = Vec::new();
        for file in sources.take(if missing.is_empty() { 0 } else { usize::MAX }).map(|path| File::read(path)) {
            let count = missing.len();
            // A port to a board defines what the module requires, and is no part of it.
            if file.is_library_source() && !says(&stem(&file.path), "port hal platform board bsp test mock stub fake") {
                missing.retain(|name| !file.defines(|function| function.name == **name));
            }
            more.extend((missing.len() < count).then_some(file.path));
        }
        found.extend(more);
        (!found.is_empty()).then_some(found)
    }

    /// The folders in which the includes of these files are found, and all the files that those reach.
    fn include_folders(&self, start: &[PathBuf]) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let (mut folders, mut reached, mut next) = (Vec::<PathBuf>::new(), start.to_vec(), 0);
        while let Some(file) = reached.get(next).cloned() {
            for (name, is_quoted) in tokens(&file).iter().filter_map(included) {
                if STANDARD.split(' ').any(|own| name.strip_suffix(".h") == Some(own)) {
                    continue;
                }
                let known = file.parent().filter(|_| is_quoted).into_iter().chain(folders.iter().map(PathBuf::as_path));
                let mut found = known.map(|folder| reflect::normal(&folder.join(name))).find(|path| path.is_file());
                if found.is_none() {
                    let shared = |path: &&PathBuf| path.iter().zip(&file).take_while(|(its, own)| its == own).count();
                    found = self.files.iter().filter(|path| path.ends_with(name)).rev().max_by_key(shared).cloned();
                    let depth = Path::new(name).components().count();
                    folders.extend(found.as_ref().and_then(|path| path.ancestors().nth(depth)).map(Path::to_owned));
                }
                reached.extend(found.filter(|path| !reached.contains(path)));
            }
            next += 1;
        }
        (folders, reached)
    }

    fn compile_commands(&self) -> Option<PathBuf> {
        let mut is_inside = true;
        let within_repository = |folder: &&Path| std::mem::replace(&mut is_inside, !folder.join(".git").exists());
        let folders = self.paths.first()?.ancestors().take(4).take_while(within_repository);
        let places = folders.flat_map(|folder| [folder.to_owned(), folder.join("build")]);
        places.map(|folder| folder.join("compile_commands.json")).find(|path| path.is_file())
    }
}

/// The sources that define a class's methods. Of two that define the same one, the first counts.
fn defining(files: &[File], class: &str) -> Vec<PathBuf> {
    let mut known = BTreeSet::new();
    let mut is_new = |file: &&File| {
        let is_own = |function: &&reflect::Declaration| short_name(function.scope.trim_end_matches(':')) == class;
        let own = file.outline.functions.iter().filter(is_own).filter(|function| function.has_body);
        let own: BTreeSet<_> = own.map(|function| (function.name.clone(), function.parameters.len())).collect();
        let is_new = !own.is_empty() && own.is_disjoint(&known);
        known.extend(own.into_iter().filter(|_| is_new));
        is_new
    };
    let sources = files.iter().filter(|file| file.is_library_source() && has_extension(&file.path, &CPP_SOURCES));
    sources.filter(&mut is_new).map(|file| file.path.clone()).collect()
}

/// First settings for a class or module of this name, and the sources that may define the classes that it uses.
pub fn locate(paths: &[PathBuf], unit: &str, folder: &Path) -> Option<(Config, Vec<PathBuf>)> {
    let search = Search::new(paths, unit);
    let (language, mut sources) =
        search.class().map(|files| (Language::Cpp, files)).or_else(|| Some((Language::C, search.module()?)))?;
    let named = search.files.iter().filter(|file| paths.contains(file) && !sources.contains(file));
    sources.extend(named.cloned().collect::<Vec<_>>());
    sources.dedup();
    let (_, reached) = search.include_folders(&sources);
    let is_companion = |path: &&PathBuf| reached.iter().any(|header| stem(header) == stem(path));
    let companions = search.files.iter().filter(|path| has_extension(path, &CPP_SOURCES) && !sources.contains(path));
    let companions: Vec<_> = companions.filter(is_companion).filter(|_| language == Language::Cpp).cloned().collect();
    let (folders, reached) = search.include_folders(&[&sources[..], &companions].concat());

    let relative = |path: &PathBuf| Architecture::relative(folder, path);
    let mut config = Config::new(unit, language, sources.iter().map(relative).collect(), Stimulation::Ports);
    let build = &mut config.build;
    build.compile_commands = search.compile_commands().as_ref().map(relative);
    build.shadow.extend(folder.join("shadow").is_dir().then(|| "shadow".into()));
    if build.compile_commands.is_none() {
        build.flags.extend(folders.iter().map(|own| format!("-I{}", relative(own).display())));
        let is_recent = |path: &PathBuf| {
            let is_recent_header = |(name, _)| ["span", "concepts", "bit", "ranges", "compare"].contains(&name);
            tokens(path).iter().filter_map(included).any(is_recent_header)
        };
        if language == Language::Cpp {
            build.flags.push(format!("-std=gnu++{}", if reached.iter().any(is_recent) { 20 } else { 17 }));
        }
    }
    Some((config, companions))
}
