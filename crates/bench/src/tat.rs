//! Folders for the TestList driver.

use crate::tools::{Tools, output};
use anyhow::Result;
use std::fs;
use std::path::Path;
use std::process::Command;

/// The least that any driver must do.
const SHELL_LOOP: &str = "for test in t[0-9]*; do ./$test >out 2>&1 && cmp out plain/$test || exit; done";
/// Prints 100 MB, in the order of lines that `$STEP` gives.
const LARGE: &str =
    r#"awk 'BEGIN { for (i = 0; i < 2000000; i++) printf "line %044d\n", i * ENVIRON["STEP"] % 2000000 }'"#;

pub enum Tat {
    /// 200 tests that print a line, against a shell loop.
    Trivial { is_numbered: bool },
    /// Tests that compute, with `-j 2` against `-j 1`.
    Busy,
    /// One test with a large output. That of a numbered one is in another order than its reference.
    Large { is_numbered: bool },
}

impl Tat {
    /// Writes the folder, and gives the command to time and its baseline.
    pub fn prepare(&self, tools: &Tools, folder: &Path) -> Result<(Command, Option<Command>)> {
        let shell = |script: &str| {
            let mut shell = Command::new("sh");
            shell.args(["-c", script]).current_dir(folder);
            shell
        };
        let (count, is_numbered, script) = match *self {
            Self::Trivial { is_numbered } => (200, is_numbered, "echo $0"),
            Self::Busy => (16, false, "i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done; echo $i"),
            Self::Large { is_numbered } => (1, is_numbered, "exec cat data"),
        };
        fs::create_dir_all(folder.join("plain"))?;
        let mut list = String::new();
        for number in 1..=count {
            let name = format!("t{number}");
            fs::write(folder.join(&name), format!("#!/bin/sh\n{script}\n"))?;
            fs::write(folder.join("plain").join(&name), format!("./{name}\n"))?;
            list += &if is_numbered { format!("{number} {name} {name}\n") } else { name + "\n" };
        }
        fs::write(folder.join("TestList"), list)?;
        let write_data = |step: &str| output(shell(&format!("{LARGE} >data")).env("STEP", step));
        if matches!(self, Self::Large { .. }) {
            write_data("1")?;
        }
        output(&mut tools.tat(folder, &["-g"]))?;
        if matches!(self, Self::Large { is_numbered: true }) {
            write_data("7919")?;
        }
        Ok(match self {
            Self::Trivial { .. } => (tools.tat(folder, &[]), Some(shell(SHELL_LOOP))),
            Self::Busy => (tools.tat(folder, &["-j2"]), Some(tools.tat(folder, &["-j1"]))),
            Self::Large { .. } => (tools.tat(folder, &[]), None),
        })
    }
}
