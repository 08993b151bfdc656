//! Applies `SOURCE` files, and substitutes in command lines, through the system's `tclsh` or shell where needed.

use crate::driver::{Problem, Result, cannot};
use crate::files;
use crate::list::Word;
use crate::pipeline::Pipeline;
use crate::platform::{self, TAGS};
use crate::step::Step;
use crate::tcl::{self, Part, Words};
use crate::variables::{Variables, needed_program, system_program};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use tempfile::TempDir;

/// The file sees no arguments, and whatever it assigns is exported.
const SHELL_SCRIPT: &str = r#"tickrig_folder=$1 tickrig_file=$2; set --
/usr/bin/env -0 >"$tickrig_folder/before" || exit
set -a
. "$tickrig_file" || exit
/usr/bin/env -0 >"$tickrig_folder/after""#;

/// Gives what the file printed.
pub fn apply(step: &Step<'_>, file: &Word, variables: &mut Variables) -> Result<String> {
    source(step, &file.text, variables).map_err(|problem| problem.at(file.span))
}

fn source(step: &Step<'_>, name: &str, variables: &mut Variables) -> Result<String> {
    let file = Path::new(".").join(name);
    if !step.folder.join(&file).is_file() {
        return Err(Problem::new(format!("there is no file `{name}`"), "its path starts at the test folder"));
    }
    let exchange = exchange(step)?;
    let printed = if file.extension().is_some_and(|extension| extension == "sh" || extension == "bash") {
        let shell = system_program("bash").unwrap_or("/bin/sh".into());
        let words = [&shell, Path::new("-c"), Path::new(SHELL_SCRIPT), Path::new("sh"), exchange.path(), &file];
        step.run(&Pipeline::of(words), variables)?
    } else {
        let printed = tclsh(step, exchange.path(), ["source", name], variables)?;
        variables.tcl = read(&exchange, "state")?;
        printed
    };
    let [before, after] = ["before", "after"].map(|name| read(&exchange, name).map(|dump| assignments(&dump)));
    let (before, after) = (before?, after?);
    // Only what the file changed is taken, since the interpreter adds, drops and recodes variables of its own.
    for name in before.keys().chain(after.keys()).filter(|name| before.get(*name) != after.get(*name)) {
        match after.get(name) {
            _ if ["_", "PWD", "OLDPWD", "SHLVL", TAGS].contains(&name.as_str()) => {}
            Some(value) => variables.set(name, value),
            None => drop(variables.all.remove(name)),
        }
    }
    Ok(printed)
}

/// The words of a command, as Tcl would give them to `exec`.
pub fn expand(step: &Step<'_>, line: &str, variables: &Variables) -> Result<Vec<OsString>> {
    let Words::Plain(words) = tcl::words(line).map_err(|fault| Problem::new(fault.message, fault.hint))? else {
        let exchange = exchange(step)?;
        let step = Step { what: "Tcl's substitution".to_owned(), log: "tcl".to_owned(), ..step.clone() };
        tclsh(&step, exchange.path(), ["expand", line], variables).map_err(|mut problem| {
            let hint = "write `$env(NAME)` for a variable of the environment; braces keep `$` and `[` as they are";
            problem.diagnostic.hint =
                Some(hint.to_owned()).filter(|_| !problem.log.is_empty()).or(problem.diagnostic.hint);
            problem
        })?;
        return Ok(items(&read(&exchange, "words")?).map(platform::os_string).collect());
    };
    let value = |part: &Part| match part {
        Part::Text(text) => Ok(OsString::from(text)),
        Part::Variable(name) => variables.all.get(name).cloned().ok_or_else(|| {
            let unset = Problem::new(format!("`$env({name})` is not set"), "set it in a `SOURCE` file, or export it");
            unset.diagnostic.suggest(name, variables.all.keys().map(String::as_str)).into()
        }),
    };
    words.iter().map(|parts| parts.iter().map(value).collect()).collect()
}

/// A folder for what an interpreter is given and gives back.
fn exchange(step: &Step<'_>) -> Result<TempDir> {
    tempfile::tempdir_in(step.site.scratch).map_err(cannot("write to", step.site.scratch))
}

fn tclsh(step: &Step<'_>, exchange: &Path, arguments: [&str; 2], variables: &Variables) -> Result<String> {
    let tclsh = needed_program("tclsh", "for Tcl in the list")?;
    let script = exchange.join("tat.tcl");
    files::write(&script, include_bytes!("sourcing.tcl"))?;
    files::write(&exchange.join("state"), &variables.tcl)?;
    let words = [&*tclsh, script.as_os_str(), exchange.as_os_str()].into_iter().chain(arguments.map(OsStr::new));
    step.run(&Pipeline::of(words), variables)
}

fn read(exchange: &TempDir, name: &str) -> Result<Vec<u8>> {
    files::read(&exchange.path().join(name), files::LARGEST_SETTINGS)?
        .ok_or_else(|| Problem::new("the script called `exit`, so its variables are lost", "write `return` instead"))
}

fn items(dump: &[u8]) -> impl Iterator<Item = &[u8]> {
    dump.split_inclusive(|&byte| byte == 0).map(|item| &item[..item.len() - 1])
}

fn assignments(dump: &[u8]) -> BTreeMap<String, OsString> {
    let split = |item: &[u8]| {
        let at = memchr::memchr(b'=', item)?;
        Some((str::from_utf8(&item[..at]).ok()?.to_owned(), platform::os_string(&item[at + 1..])))
    };
    items(dump).filter_map(split).collect()
}
