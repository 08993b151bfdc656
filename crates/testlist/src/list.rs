//! Reads a `TestList`.

use crate::pipeline::Pipeline;
use crate::tcl::{self, Element, Part, Words};
use crate::{Kind, ere, seconds};
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};
use source::{Diagnostic, FileId, Span};
use std::ops::Range;
use std::time::Duration;

const MOST_ENTRIES: usize = 10_000;
const MOST_ENVIRONMENTS: usize = 100;
const DIRECTIVES: [&str; 4] = ["ENVIRONMENT", "SOURCE", "PROLOGUE", "EPILOGUE"];
const NUMBERED_FORM: &str = r#"write `1 [SOURCE file] [PROLOGUE "command"] name "program"… [EPILOGUE "command"]`"#;

#[derive(Debug, Default)]
pub struct List {
    pub environments: Vec<Need>,
    pub sources: Vec<Word>,
    pub prologues: Vec<Word>,
    pub epilogues: Vec<Word>,
    pub tests: Vec<Test>,
}

/// A name or a command line, without its quotes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Word {
    pub text: String,
    #[serde(skip, default = "nowhere")]
    pub span: Span,
}

fn nowhere() -> Span {
    Span::NONE
}

#[derive(Clone, Debug)]
pub struct Need {
    pub variable: Word,
    pub kind: Kind,
}

#[derive(Debug)]
pub struct Test {
    pub name: Word,
    /// `None` for a bare name, which has none of the following either.
    pub number: Option<String>,
    pub source: Option<Word>,
    pub prologue: Option<Word>,
    pub entries: Vec<Entry>,
    pub epilogue: Option<Word>,
}

#[derive(Debug)]
pub enum Entry {
    Program(Word),
    Sleep(Duration),
    Ready(Regex, Word),
}

impl Test {
    pub fn programs(&self) -> impl Iterator<Item = &Word> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Program(program) => Some(program),
            _ => None,
        })
    }
}

impl List {
    /// Gives an error for each faulty line.
    pub fn parse(text: &str, file: FileId) -> Result<Self, Vec<Diagnostic>> {
        let mut list = Self::default();
        let mut errors: Vec<_> = lines(text, file).iter().filter_map(|line| list.add(line).err()).collect();
        if errors.is_empty() && list.tests.is_empty() {
            let hint = "add a line with the name of an executable";
            errors.push(Diagnostic::error(Span::whole(file), "the list has no test").hint(hint));
        }
        if errors.is_empty() { Ok(list) } else { Err(errors) }
    }

    fn add(&mut self, line: &Line) -> Result<(), Diagnostic> {
        let fault = |fault: tcl::Fault| error(line.span(fault.at..fault.at + 1), fault.message, fault.hint);
        if let Some(at) = line.text.find(|c: char| c.is_control() && !tcl::is_blank(c)) {
            return Err(error(line.span(at..at), "the line has a control character", "save the list as plain text"));
        }
        let elements = tcl::elements(&line.text).map_err(fault)?;
        let word = |element: &Element| Word { text: element.text.clone(), span: line.span(element.range.clone()) };
        let words: Vec<_> = elements.iter().map(word).collect();
        let Some((first, rest)) = words.split_first() else { return Ok(()) };
        match (first.text.as_str(), rest) {
            ("ENVIRONMENT", [variable, kind]) => self.add_environment(variable, kind)?,
            ("ENVIRONMENT", _) => {
                let hint = "write `ENVIRONMENT ws WS`; a comment needs a line of its own";
                return Err(error(first.span, "`ENVIRONMENT` takes a variable and a type", hint));
            }
            ("SOURCE", [file]) => self.sources.push(file.clone()),
            ("SOURCE", _) => {
                let hint = "write `SOURCE settings.tcl`; a comment needs a line of its own";
                return Err(error(first.span, "`SOURCE` takes one file", hint));
            }
            (directive @ ("PROLOGUE" | "EPILOGUE"), _) => {
                let command = match rest {
                    [] => return Err(error(first.span, format!("`{directive}` has no command"), "name a program")),
                    [quoted] => quoted.clone(),
                    [_, ..] => {
                        let range = elements[1].range.start..elements[rest.len()].range.end;
                        Word { text: line.text[range.clone()].to_owned(), span: line.span(range) }
                    }
                };
                let commands = if directive == "PROLOGUE" { &mut self.prologues } else { &mut self.epilogues };
                commands.push(checked_command(&command)?);
            }
            (_, []) => {
                let name = checked_name(first)?;
                let entries = Vec::new();
                self.tests.push(Test { name, number: None, source: None, prologue: None, entries, epilogue: None });
            }
            _ => self.tests.push(numbered(first, rest)?),
        }
        Ok(())
    }

    fn add_environment(&mut self, variable: &Word, kind: &Word) -> Result<(), Diagnostic> {
        let name = &variable.text;
        let is_legal = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if !name.starts_with(|c: char| !c.is_ascii_digit()) || !name.chars().all(is_legal) || name.len() > 100 {
            let hint = "use up to 100 letters, digits and `_`, and no digit first";
            return Err(error(variable.span, format!("`{name}` cannot be the name of a variable"), hint));
        }
        let extends = |long: &str, short: &str| {
            long.strip_prefix(short).is_some_and(|rest| ["", "_DIR", "_HOST", "_PORT", "_SSH"].contains(&rest))
        };
        let mut others = self.environments.iter().map(|need| &need.variable);
        if let Some(other) = others.find(|other| extends(name, &other.text) || extends(&other.text, name)) {
            let twice = error(variable.span, format!("`{name}` clashes with another environment"), "rename one");
            return Err(twice.note(other.span, "the other"));
        }
        if self.environments.len() == MOST_ENVIRONMENTS {
            let message = format!("the list has more than the limit of {MOST_ENVIRONMENTS} environments");
            return Err(error(variable.span, message, "split it"));
        }
        let kind = Kind::ALL.into_iter().find(|known| known.name() == kind.text).ok_or_else(|| {
            error(kind.span, format!("`{}` is no type of environment", kind.text), "write WS, QS, RWS, RQS or LCU")
        })?;
        self.environments.push(Need { variable: variable.clone(), kind });
        Ok(())
    }
}

fn error(span: Span, message: impl Into<String>, hint: &str) -> Diagnostic {
    Diagnostic::error(span, message).hint(hint)
}

fn numbered(number: &Word, mut rest: &[Word]) -> Result<Test, Diagnostic> {
    if !number.text.contains(|c: char| c.is_ascii_digit()) || number.text.starts_with(['@', '-']) {
        let message = format!("`{}` is neither a directive nor a test's number", number.text);
        let hint = r#"a bare name takes no arguments and no comment; for arguments, write `1 name "program argument"`"#;
        return Err(error(number.span, message, hint).suggest(&number.text, DIRECTIVES));
    }
    let mut leading = |keyword: &str| match rest {
        [word, argument, after @ ..] if word.text == keyword => {
            rest = after;
            Some(argument)
        }
        _ => None,
    };
    let source = leading("SOURCE").cloned();
    let prologue = leading("PROLOGUE").map(checked_command).transpose()?;
    let (rest, epilogue) = match rest {
        [before @ .., word, command] if word.text == "EPILOGUE" => (before, Some(checked_command(command)?)),
        _ => (rest, None),
    };
    if let Some(word) = rest.iter().find(|word| DIRECTIVES.contains(&word.text.as_str())) {
        return Err(error(word.span, format!("`{}` is out of place", word.text), NUMBERED_FORM));
    }
    let no_program = || error(number.span, format!("test {} needs a name and a program", number.text), NUMBERED_FORM);
    let (name, words) = rest.split_first().ok_or_else(no_program)?;
    if let Some(word) = words.get(MOST_ENTRIES) {
        return Err(error(
            word.span,
            format!("the test has more than the limit of {MOST_ENTRIES} entries"),
            "split it",
        ));
    }
    let entries: Vec<_> = words.iter().map(entry).collect::<Result<_, _>>()?;
    match entries.iter().find(|entry| !matches!(entry, Entry::Sleep(_))) {
        None => Err(no_program()),
        Some(Entry::Ready(_, word)) => {
            Err(error(word.span, "`@READY` has no program to wait for", "put it after the one that prints the line"))
        }
        Some(_) => Ok(Test {
            name: checked_name(name)?,
            number: Some(number.text.clone()),
            source,
            prologue,
            entries,
            epilogue,
        }),
    }
}

fn entry(word: &Word) -> Result<Entry, Diagnostic> {
    let text = word.text.trim_matches(tcl::is_blank);
    let (first, rest) = text.split_once(tcl::is_blank).map_or((text, ""), |(first, rest)| (first, rest.trim_start()));
    match first {
        "@SLEEP" => seconds(rest).map(Entry::Sleep).map_err(|_| {
            error(word.span, "`@SLEEP` takes a number of seconds", r#"write `"@SLEEP 5"`, with the quotes"#)
        }),
        "@READY" => {
            let hint = "write `{@READY listening on [0-9]+}`: an extended expression, all in braces or quotes";
            let pattern = match tcl::elements(rest).as_deref() {
                Ok([only]) if rest.starts_with('{') => only.text.clone(),
                _ if rest.is_empty() => return Err(error(word.span, "`@READY` has no expression", hint)),
                _ => rest.to_owned(),
            };
            let regex = ere::compile(pattern.as_bytes()).map_err(|fault| error(word.span, fault.to_string(), hint))?;
            Ok(Entry::Ready(regex, Word { text: pattern, span: word.span }))
        }
        _ if first.starts_with('@') => {
            Err(error(word.span, format!("`{first}` is unknown"), "write `@SLEEP` or `@READY`"))
        }
        _ if first.starts_with('#') => Err(error(word.span, "`#` is no program", "a comment needs a line of its own")),
        _ => checked_command(word).map(Entry::Program),
    }
}

fn checked_command(command: &Word) -> Result<Word, Diagnostic> {
    let words = tcl::words(&command.text).map_err(|fault| error(command.span, fault.message, fault.hint))?;
    if let Words::Plain(words) = words {
        let stand_in = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Variable(name) => name.clone(),
        };
        let words = words.iter().map(|parts| parts.iter().map(stand_in).collect::<String>().into());
        Pipeline::parse(words.collect()).map_err(|fault| Diagnostic { span: command.span, ..fault })?;
    }
    Ok(command.clone())
}

fn checked_name(name: &Word) -> Result<Word, Diagnostic> {
    const LONGEST: usize = 200;
    if name.text.trim().is_empty() || name.text.len() > LONGEST || name.text.contains(char::is_control) {
        let hint = format!("it names files too: use 1 to {LONGEST} bytes, and no control character");
        return Err(error(name.span, "this cannot be the name of a test", &hint));
    }
    Ok(name.clone())
}

/// A line with those that continue it.
struct Line {
    file: FileId,
    text: String,
    /// Where each piece starts, in `text` and in the file.
    pieces: Vec<(usize, usize)>,
}

impl Line {
    fn span(&self, range: Range<usize>) -> Span {
        let in_file = |at: usize| {
            let (in_text, in_file) = self.pieces[self.pieces.partition_point(|piece| piece.0 <= at) - 1];
            (in_file + at - in_text) as u32
        };
        Span { file: self.file, start: in_file(range.start), end: in_file(self.text.ceil_char_boundary(range.end)) }
    }
}

/// Comments and empty lines are left out first, so they may stand between continued lines.
fn lines(text: &str, file: FileId) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let (mut end, mut continues) = (0, false);
    for whole in text.split_inclusive(['\n', '\r']) {
        end += whole.len();
        let piece = whole.trim();
        if piece.is_empty() || piece.starts_with('#') {
            continue;
        }
        let mut line = lines.pop_if(|_| continues).unwrap_or(Line { file, text: String::new(), pieces: Vec::new() });
        if continues {
            line.text.push(' ');
        }
        line.pieces.push((line.text.len(), end - whole.trim_start().len()));
        continues = piece.ends_with('\\');
        line.text += piece.strip_suffix('\\').unwrap_or(piece).trim_end();
        lines.push(line);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use insta::assert_snapshot;
    use source::Sources;

    fn read(text: &str) -> String {
        let sources = Sources::default();
        let list = match List::parse(text, sources.add_text("TestList", text)) {
            Ok(list) => list,
            Err(errors) => {
                let line = |error: &Diagnostic| format!("{}: {}\n", sources.locate(error.span).unwrap(), error.message);
                return errors.iter().map(line).collect();
            }
        };
        let mut lines: Vec<_> =
            list.environments.iter().map(|need| format!("{} {}", need.variable.text, need.kind.name())).collect();
        lines.extend([&list.sources, &list.prologues, &list.epilogues].into_iter().flatten().map(|w| w.text.clone()));
        for test in &list.tests {
            let entries = test.entries.iter().map(|entry| match entry {
                Entry::Program(program) => program.text.clone(),
                Entry::Sleep(time) => format!("sleep {time:?}"),
                Entry::Ready(_, pattern) => format!("ready {}", pattern.text),
            });
            let around = [&test.source, &test.prologue, &test.epilogue].into_iter().flatten().map(|w| w.text.clone());
            lines.push(format!("{:?} {} {:?}", test.number, test.name.text, Vec::from_iter(entries.chain(around))));
        }
        lines.join("\n")
    }

    const EVERYTHING: &str = r#"# a comment does not go on \
ENVIRONMENT	ws  QS
SOURCE env.tcl
PROLOGUE prepare -n "a b" > log
EPILOGUE "tidy up"
bare
01 SOURCE s PROLOGUE "p 1" pair \
    # between the lines

    "server \"a b\"" {@READY port [0-9]+} "@SLEEP 0.5" \  
    {client \
       -v} EPILOGUE e
2 last true \
"#;

    #[test]
    fn every_form_is_read() {
        assert_snapshot!(read(EVERYTHING), @r#"
        ws QS
        env.tcl
        prepare -n "a b" > log
        tidy up
        None bare []
        Some("01") pair ["server \"a b\"", "ready port [0-9]+", "sleep 500ms", "client -v", "s", "p 1", "e"]
        Some("2") last ["true"]
        "#);
    }

    #[test]
    fn line_ends_do_not_matter() {
        for end in ["\r\n", "\r"] {
            assert_eq!(read(&EVERYTHING.replace('\n', end)), read(EVERYTHING));
        }
    }

    #[test]
    fn every_faulty_line_is_reported() {
        let text = r#"ENVIRONMENT ws
ENVIRONMENT ws VM
ENVIRONMENT a;b WS
ENVIRONMENT ws WS
ENVIRONMENT ws_DIR WS
SOURCE a b
PROLOGUE
program argument
1 name
2 name "@SLEEP 1"
3 name p \
  "open
4 name p PROLOGUE q
5 name p @SLEEP 5
6 name "@READY up" p
7 name p "@READY (up"
8 name p "@WAIT 1"
9 name "p |"
10 name "p; q"
11 name p # why
12 "" p
13 name p ""
"#;
        assert_snapshot!(read(text), @r"
        TestList:1:1: `ENVIRONMENT` takes a variable and a type
        TestList:2:16: `VM` is no type of environment
        TestList:3:13: `a;b` cannot be the name of a variable
        TestList:5:13: `ws_DIR` clashes with another environment
        TestList:6:1: `SOURCE` takes one file
        TestList:7:1: `PROLOGUE` has no command
        TestList:8:1: `program` is neither a directive nor a test's number
        TestList:9:1: test 1 needs a name and a program
        TestList:10:1: test 2 needs a name and a program
        TestList:12:3: a quote is not closed
        TestList:13:10: `PROLOGUE` is out of place
        TestList:14:10: `@SLEEP` takes a number of seconds
        TestList:15:8: `@READY` has no program to wait for
        TestList:16:10: a `(` is not closed
        TestList:17:10: `@WAIT` is unknown
        TestList:18:8: a program is missing
        TestList:19:9: `;` would end the command
        TestList:20:11: `#` is no program
        TestList:21:4: this cannot be the name of a test
        TestList:22:11: a program is missing
        ");
        assert_eq!(read("# nothing\nSOURCE x"), "TestList: the list has no test\n");
    }

    #[test]
    fn no_text_panics() {
        let pieces =
            ["1 ", "a", " ", "\"", "{", "}", "\\", "\n", "é", "$env(", ")", "@READY ", "PROLOGUE ", "|", "<", "\0"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(!read(&text).is_empty(), "{text:?}");
        }
    }
}
