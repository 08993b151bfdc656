//! The pipes and redirections of Tcl's `exec`.

use crate::platform::os_string;
use source::{Diagnostic, Span};
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pipeline {
    /// There is at least one.
    pub stages: Vec<Stage>,
    /// Of the first stage.
    pub input: Input,
    /// Of the last stage.
    pub output: Target,
    /// Of every stage.
    pub errors: Target,
    /// What the programs take for their name, in place of their first word.
    pub name: Option<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    /// The program, and its arguments.
    pub words: Vec<OsString>,
    /// Whether its errors go down the pipe too.
    pub pipes_errors: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Input {
    #[default]
    Nothing,
    File(PathBuf),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Target {
    /// To the test's output, or the step's log.
    #[default]
    Captured,
    File {
        path: PathBuf,
        appends: bool,
    },
}

/// Each before any that it starts with.
const REDIRECTIONS: [&str; 12] = ["<<", "<@", "<", "2>>", "2>@", "2>", ">>&", ">>", ">&@", ">&", ">@", ">"];

impl Pipeline {
    /// One program, whose words mean nothing special.
    pub fn of(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        Self { stages: vec![Stage { words, pipes_errors: false }], ..Self::default() }
    }

    /// As in Tcl, a word is an operator whether or not it was quoted.
    pub fn parse(words: Vec<OsString>) -> Result<Self, Diagnostic> {
        let (mut pipeline, mut stage) = (Self::default(), Stage::default());
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let bytes = word.as_encoded_bytes();
            if word == "|" || word == "|&" {
                pipeline.stages.push(Stage { pipes_errors: word == "|&", ..std::mem::take(&mut stage) });
            } else if let Some(operator) = REDIRECTIONS.into_iter().find(|sign| bytes.starts_with(sign.as_bytes())) {
                let attached = Some(os_string(&bytes[operator.len()..])).filter(|rest| !rest.is_empty());
                let operand = attached.or_else(|| words.next()).ok_or_else(|| {
                    Diagnostic::error(Span::NONE, format!("nothing follows `{operator}`")).hint("name a file after it")
                })?;
                pipeline.redirect(operator, operand)?;
            } else {
                stage.words.push(word);
            }
        }
        pipeline.stages.push(stage);
        if pipeline.stages.iter().any(|stage| stage.words.first().is_none_or(|program| program.is_empty())) {
            return Err(Diagnostic::error(Span::NONE, "a program is missing")
                .hint("a command starts with one, and so does what follows a `|`"));
        }
        Ok(pipeline)
    }

    fn redirect(&mut self, operator: &str, operand: OsString) -> Result<(), Diagnostic> {
        let no_channel = || {
            let message = format!("`{}` is no channel for `{operator}`", operand.display());
            Diagnostic::error(Span::NONE, message).hint("redirect to a file, or write `2>@1`")
        };
        if operator.starts_with('<') {
            self.input = match operator {
                "<" => Input::File(operand.into()),
                "<<" => Input::Bytes(operand.into_encoded_bytes()),
                _ if operand == "stdin" => Input::Nothing,
                _ => return Err(no_channel()),
            };
            return Ok(());
        }
        let target = match (operator, operand.to_str()) {
            ("2>@", Some("1")) | ("2>@" | ">@" | ">&@", Some("stdout" | "stderr")) => Target::Captured,
            // Opened here, these would be the driver's own.
            (_, Some("/dev/stdout" | "/dev/stderr")) => Target::Captured,
            _ if operator.ends_with('@') => return Err(no_channel()),
            // Tcl would make a file named `&1`.
            ("2>", Some("&1")) => self.output.clone(),
            _ => Target::File { path: operand.into(), appends: operator.contains(">>") },
        };
        if operator.starts_with('2') || operator.contains('&') {
            self.errors = target.clone();
        }
        if operator.starts_with('>') {
            self.output = target;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Pipeline, String> {
        Pipeline::parse(line.split(' ').map(Into::into).collect()).map_err(|error| error.message)
    }

    #[test]
    fn redirections_belong_to_the_whole_pipeline() {
        let file = |path: &str, appends| Target::File { path: path.into(), appends };
        let stage = |word: &str, pipes_errors| Stage { words: vec![word.into()], pipes_errors };
        let expected = Pipeline {
            stages: vec![stage("a", true), stage("b", false), stage("c", false)],
            input: Input::File("in".into()),
            output: file("out", true),
            errors: file("err", false),
            name: None,
        };
        assert_eq!(parse("a >>out |& b 2> err | c <in"), Ok(expected));
        let both = parse("a >& log << text").unwrap();
        assert_eq!((both.output, both.errors), (file("log", false), file("log", false)));
        assert_eq!(both.input, Input::Bytes(b"text".into()));
    }

    #[test]
    fn the_shells_signs_are_arguments() {
        assert_eq!(parse("a &> b & |c 1>d"), Ok(Pipeline::of(["a", "&>", "b", "&", "|c", "1>d"])));
    }

    #[test]
    fn faults_are_named() {
        let faults = ["a >", "| a", "a >@ file3"].map(|line| parse(line).unwrap_err());
        assert_eq!(faults, ["nothing follows `>`", "a program is missing", "`file3` is no channel for `>@`"]);
    }
}
