//! Statecharts as testees, and what is exported from them.

mod agreement;
mod checks;
mod commands;
mod example;
mod random;
mod refusals;
mod scxml;
mod semantics;

use crate::support::{Folder, unindented};

/// The chart `C` with these lines, and a table for it that has these rows.
fn folder(lines: &str, rows: &str) -> Folder {
    let chart = format!("@startuml C\n{}@enduml\n", unindented(lines));
    Folder::with(&[("c.puml", &chart), ("t.csv", &format!("Testee,C\n{}", unindented(rows)))])
}

/// Every case passes, on the chart and on the block that is exported from it.
#[track_caller]
fn assert_passes(folder: &Folder) {
    for command in ["test", "test --engine jit", "export st --out out", "test out t.csv"] {
        let output = folder.run(command);
        assert!(output.status == 0, "{command}\n{}{}", output.out, output.err);
    }
}

#[track_caller]
fn passes(lines: &str, rows: &str) {
    assert_passes(&folder(lines, rows));
}

/// Compiles exported C, as C99 and as C++, with no warning allowed. Gives what the program prints.
fn run_c(folder: &Folder, source: &str, main: &str) -> String {
    folder.write("main.c", main.as_bytes());
    let run = |program: &std::ffi::OsStr, arguments: String| {
        let output = std::process::Command::new(program)
            .args(arguments.split(' ').filter(|word| !word.is_empty()))
            .current_dir(folder.0.path())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}\n{}", String::from_utf8_lossy(&output.stderr), folder.read(source));
        String::from_utf8(output.stdout).unwrap()
    };
    let strict = "-Wall -Wextra -Wconversion -pedantic -Werror";
    run("c++".as_ref(), format!("-x c++ -fsyntax-only {strict} {source}"));
    run("cc".as_ref(), format!("-std=c99 -O1 {strict} -c {source} -o chart.o"));
    run("cc".as_ref(), "-std=c99 -I out main.c chart.o -o main.exe".to_owned());
    run(folder.0.path().join("main.exe").as_os_str(), String::new())
}
