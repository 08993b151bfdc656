//! What a compiler has read, and whether it would read the same again.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

/// The variables with which a compiler finds headers and libraries.
pub const ENVIRONMENT: [&str; 7] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "SDKROOT"];

pub fn digest(value: impl Hash) -> String {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    format!("{:032x}", hasher.digest128())
}

/// A file's size and time.
pub fn stamp(path: &Path) -> String {
    format!("{:?}", std::fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok())))
}

/// A package manager changes these files, and never without their time.
pub fn is_the_systems(path: &Path) -> bool {
    ["/usr/include", "/usr/lib", "/usr/bin/../lib", "/lib"].iter().any(|folder| path.starts_with(folder))
}

/// The prerequisites of the one rule that `-MD` writes.
pub fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule = rule.split_once(": ").map_or("", |(_, rest)| rest).replace("\\\r\n", " ").replace("\\\n", " ");
    let (mut words, mut characters) = (vec![String::new()], rule.chars().peekable());
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|&next| matches!((character, next), ('\\', ' ' | '#') | ('$', '$')));
        match escaped {
            None if character.is_ascii_whitespace() => words.push(String::new()),
            _ => words.last_mut().expect("there is a first word").push(escaped.unwrap_or(character)),
        }
    }
    words.into_iter().filter(|word| !word.is_empty()).map(PathBuf::from).collect()
}

/// The values of the flags with these names, whether joined to them or not.
pub fn flag_values<'f>(flags: &'f [String], names: &[&str]) -> Vec<&'f str> {
    let value = |(index, flag): (usize, &'f String)| {
        let joined = names.iter().find_map(|name| flag.strip_prefix(name))?;
        if joined.is_empty() { flags.get(index + 1).map(String::as_str) } else { Some(joined) }
    };
    flags.iter().enumerate().filter_map(value).collect()
}

/// Changes with the content of the files that were read, and when a header appears that may be found instead of one.
pub fn fingerprint(read: &[PathBuf], flags: &[String], folder: &Path) -> String {
    let content = |path: &PathBuf| if is_the_systems(path) { stamp(path) } else { digest(std::fs::read(path).ok()) };
    let named =
        flag_values(flags, &["-I", "-iquote", "-isystem", "-idirafter"]).into_iter().map(|own| folder.join(own));
    let beside = read.iter().filter(|path| !is_the_systems(path)).filter_map(|path| Some(path.parent()?.to_owned()));
    let names: BTreeSet<&OsStr> = read.iter().flat_map(|path| path.iter()).collect();
    let mut rivals = BTreeSet::new();
    for searched in named.chain(beside).collect::<BTreeSet<_>>() {
        add_rivals(&searched, &names, 0, &mut rivals);
    }
    digest((read.iter().map(content).collect::<Vec<_>>(), rivals))
}

/// The files that have the name of one that was read, and any header, since `__has_include` may have asked for it.
fn add_rivals(folder: &Path, names: &BTreeSet<&OsStr>, depth: usize, rivals: &mut BTreeSet<PathBuf>) {
    const DEEPEST: usize = 4;
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, is_named) = (entry.path(), names.contains(&*entry.file_name()));
        let is_header =
            path.extension().is_some_and(|own| ["h", "hh", "hpp", "hxx", "inc"].iter().any(|end| own == *end));
        if is_named && path.is_dir() {
            (depth < DEEPEST).then(|| add_rivals(&path, names, depth + 1, rivals));
        } else if is_named || is_header {
            rivals.insert(path);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rule_may_escape_its_names() {
        let paths = super::prerequisites("out: /a\\ b/x.c \\\n /c$$/d\\#.h\n");
        assert_eq!(paths, ["/a b/x.c", "/c$/d#.h"].map(std::path::PathBuf::from));
    }
}
