//! The compiler and its flags: those of `arch.toml`, of `compile_commands.json`, and those that shadow headers.

use super::find;
use crate::{Architecture, Checked, Language};
use native::{Cache, Compiler};
use reflect::{Depth, Prober, normal};
use serde::Deserialize;
use source::Diagnostic;
use std::path::{Path, PathBuf};

const WITH_PATH: [&str; 6] = ["-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"];

#[derive(Deserialize)]
struct Command {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

/// Each flag with its value joined to it, and with absolute paths.
fn joined(words: &[String], resolve: &dyn Fn(&Path) -> PathBuf) -> Vec<String> {
    let (mut flags, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        let name =
            WITH_PATH.iter().chain(&["-D", "-U"]).find(|name| word.starts_with(**name) && word != "-include-pch");
        flags.push(name.map_or(word.clone(), |name| {
            let value = Some(&word[name.len()..]).filter(|value| !value.is_empty());
            let value = value.or_else(|| Some(words.next()?)).unwrap_or_default();
            if WITH_PATH.contains(name) {
                format!("{name}{}", resolve(value.as_ref()).display())
            } else {
                format!("{name}{value}")
            }
        }));
    }
    flags
}

/// What a flag for any processor means for this one.
fn portable(flag: String) -> Option<String> {
    // A vendor's headers are the user's code here, but a cross compiler's own library would clash with ours.
    if let Some(folder) = ["-isystem", "-idirafter", "-I"].iter().find_map(|name| flag.strip_prefix(name)) {
        let has = |header| Path::new(folder).join(header).exists();
        let is_library = has("stdio.h") && has("stdlib.h") || has("stddef.h") && has("stdarg.h") || has("cstdlib");
        return (!is_library && !has("bits/c++config.h")).then(|| format!("-I{folder}"));
    }
    WITH_PATH.iter().chain(&["-D", "-U", "-std="]).any(|name| flag.starts_with(name)).then_some(flag)
}

fn compile_commands(architecture: &Architecture, name: &Path, files: &[PathBuf]) -> Checked<Vec<String>> {
    let error = |cause: String| {
        Diagnostic::error(architecture.span("compile-commands"), format!("cannot use {}: {cause}", name.display()))
            .hint("have the build write it again, or give the flags in `flags` and remove `compile-commands`")
    };
    let path = architecture.resolve(name);
    let text = source::decode(&std::fs::read(&path).map_err(|cause| error(cause.to_string()))?);
    let commands: Vec<Command> = serde_json::from_str(&text).map_err(|cause| error(cause.to_string()))?;
    let directory = |command: &Command| normal(&path.with_file_name("").join(&command.directory));
    let file_of = |command: &Command| normal(&directory(command).join(&command.file));
    let shared = |its: &Path, own: &Path| its.iter().rev().zip(own.iter().rev()).take_while(|(a, b)| a == b).count();
    let pairs = commands.iter().rev().flat_map(|command| files.iter().map(move |own| (command, own)));
    // A header has no command of its own, and takes that of the nearest source in its language.
    let fit = |(command, own): &(&Command, &PathBuf)| {
        let its = file_of(command);
        let is_same_language =
            its.extension().is_some_and(|end| end == "c") == (architecture.config.language == Language::C);
        (shared(&its, own), is_same_language, its.iter().zip(*own).take_while(|(a, b)| a == b).count())
    };
    let (command, own) = pairs.max_by_key(fit).ok_or_else(|| error("it has no command".to_owned()))?;
    let split = |text: &str| shlex::split(text).ok_or_else(|| error("a command's quotes do not match".to_owned()));
    // The file's paths are absolute, and stay as they were when the project is moved or cloned.
    let its = file_of(command);
    let depth = shared(&its, own);
    let roots = its.ancestors().nth(depth).zip(own.ancestors().nth(depth)).filter(|_| depth > 0);
    let resolve = |path: &Path| {
        let path = normal(&directory(command).join(path));
        let moved = roots.and_then(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?)));
        moved.filter(|moved| moved.exists()).unwrap_or(path)
    };
    let mut words = Vec::new();
    for word in command.arguments.clone().map_or_else(|| split(command.command.as_deref().unwrap_or_default()), Ok)? {
        match word.strip_prefix('@').and_then(|file| std::fs::read(resolve(file.as_ref())).ok()) {
            Some(more) => words.extend(split(&source::decode(&more))?),
            None => words.push(word),
        }
    }
    Ok(joined(&words, &resolve).into_iter().filter_map(portable).collect())
}

pub fn include_folders(flags: &[String]) -> impl Iterator<Item = &Path> {
    flags.iter().filter_map(|flag| flag.strip_prefix("-I").or(flag.strip_prefix("-iquote"))).map(Path::new)
}

/// A compiler looks beside the including file first, so a header there takes more than `-I` to hide.
fn shadow(prober: &mut Prober, folders: &[PathBuf], files: &[PathBuf]) -> Result<(), native::BuildError> {
    let beside = files.iter().filter_map(|file| file.parent());
    let mut places: Vec<_> = beside.chain(include_folders(&prober.flags)).map(Path::to_owned).collect();
    places.dedup();
    let mut hidden = Vec::new();
    for folder in folders {
        for header in find::list(folder) {
            let originals = places.iter().map(|place| place.join(header.strip_prefix(folder).unwrap_or(&header)));
            hidden.extend(originals.filter(|own| own.is_file() && *own != header).map(|own| (own, header.clone())));
        }
    }
    let flag = |folder: &PathBuf| format!("-I{}", folder.display());
    let mut first: Vec<_> = folders.iter().map(flag).collect();
    if !hidden.is_empty() && prober.compiler.is_clang {
        let root = |(name, shadow)| serde_json::json!({ "type": "file", "name": name, "external-contents": shadow });
        let overlay = serde_json::json!({ "version": 0, "roots": hidden.into_iter().map(root).collect::<Vec<_>>() });
        first.push(format!("-ivfsoverlay{}", prober.cache.text("shadow.yaml", &overlay.to_string())?.display()));
    } else if !hidden.is_empty() {
        // `-I-` ends all looking beside, which some of libstdc++'s headers rely on too.
        if prober.language == native::Language::Cpp {
            let library = prober.read("#include <cstddef>\n", Depth::Symbols)?.files;
            let found = library.iter().find(|file| file.path.ends_with("cstddef"));
            prober.flags.extend(found.map(|file| format!("-idirafter{}", file.path.with_file_name("pstl").display())));
        }
        first.insert(0, "-I-".to_owned());
        first.extend(places.iter().map(flag));
        prober.flags.retain(|flag| !flag.starts_with("-iquote"));
    }
    prober.flags.splice(0..0, first);
    Ok(())
}

/// The compiler with the flags for these files of the unit.
pub fn prober(architecture: &Architecture, files: &[PathBuf]) -> Checked<Prober> {
    let build = &architecture.config.build;
    let language =
        if architecture.config.language == Language::C { native::Language::C } else { native::Language::Cpp };
    let mut flags = match &build.compile_commands {
        Some(path) => compile_commands(architecture, path, files)?,
        None => Vec::new(),
    };
    flags.extend(joined(&build.flags, &|path| normal(&architecture.folder.join(path))));
    let shadows: Vec<_> = build.shadow.iter().map(|folder| architecture.resolve(folder)).collect();
    if let Some(at) = shadows.iter().position(|folder| !folder.is_dir()) {
        let name = build.shadow[at].to_string_lossy();
        let error = Diagnostic::error(architecture.span(&name), format!("`{name}` is no folder"));
        return Err(error.hint("name the folder of the headers that hide others, from that of arch.toml"));
    }
    let make = || {
        let (compiler, cache) = (Compiler::find(language, compiler(architecture).as_deref())?, Cache::open()?);
        // A new architecture has no folder yet.
        let folder = files.first().and_then(|file| file.parent()).unwrap_or(&architecture.folder);
        let mut prober = Prober { compiler, cache, language, folder: folder.to_owned(), flags };
        shadow(&mut prober, &shadows, files)?;
        Ok(prober)
    };
    make().map_err(|error: native::BuildError| error.at(architecture.span("compiler")))
}

/// The compiler that the settings name: a program on the PATH, or a path from their folder.
pub fn compiler(architecture: &Architecture) -> Option<String> {
    let name = architecture.config.build.compiler.as_ref()?;
    let is_path = Path::new(name).components().count() > 1;
    Some(if is_path { architecture.resolve(name.as_ref()).to_string_lossy().into_owned() } else { name.clone() })
}
