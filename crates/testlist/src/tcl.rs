//! Tcl's quoting: the elements of a list, and the words of a command.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    pub text: String,
    /// With its quotes.
    pub range: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub at: usize,
    pub message: &'static str,
    pub hint: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Text(String),
    /// `$env(NAME)`.
    Variable(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Words {
    Plain(Vec<Vec<Part>>),
    /// The command calls others or uses Tcl's own variables, so only Tcl can tell.
    NeedTcl,
}

pub fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

/// Splits a list. Nothing is substituted but backslashes.
pub fn elements(text: &str) -> Result<Vec<Element>, Fault> {
    let mut scanner = Scanner { text, at: 0 };
    let mut elements = Vec::new();
    while scanner.finds_word() {
        let start = scanner.at;
        let text = match scanner.word(false)?.as_deref() {
            Some([Part::Text(text)]) => text.clone(),
            _ => String::new(),
        };
        elements.push(Element { text, range: start..scanner.at });
    }
    Ok(elements)
}

/// Splits the arguments of a command.
pub fn words(text: &str) -> Result<Words, Fault> {
    let mut scanner = Scanner { text, at: 0 };
    let mut words = Vec::new();
    while scanner.finds_word() {
        let Some(word) = scanner.word(true)? else { return Ok(Words::NeedTcl) };
        words.push(word);
    }
    Ok(Words::Plain(words))
}

struct Scanner<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Scanner<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn next(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.at += c.len_utf8())
    }

    fn finds_word(&mut self) -> bool {
        self.at = self.text.len() - self.rest().trim_start_matches(is_blank).len();
        self.at < self.text.len()
    }

    /// `None` for a word that needs Tcl.
    fn word(&mut self, substitutes: bool) -> Result<Option<Vec<Part>>, Fault> {
        let start = self.at;
        if substitutes && self.rest().strip_prefix("{*}").is_some_and(|rest| rest.starts_with(|c| !is_blank(c))) {
            return Ok(None);
        }
        if self.peek() == Some('{') {
            let text = self.braced()?;
            return self.end_of_word().map(|()| Some(vec![Part::Text(text.to_owned())]));
        }
        let is_quoted = self.peek() == Some('"');
        self.at += usize::from(is_quoted);
        let (mut parts, mut text) = (Vec::new(), String::new());
        loop {
            match self.next() {
                None if is_quoted => {
                    let hint = "close it; an entry goes on in the next line only after a `\\`";
                    return Err(Fault { at: start, message: "a quote is not closed", hint });
                }
                None => break,
                Some('"') if is_quoted => break self.end_of_word()?,
                Some(c) if !is_quoted && is_blank(c) => break self.at -= 1,
                Some('\\') => text.push(self.escaped()),
                Some('[') if substitutes => return Ok(None),
                Some(';') if substitutes && !is_quoted => {
                    let hint = "write `sh -c {first; second}` to run two commands, or quote the `;`";
                    return Err(Fault { at: self.at - 1, message: "`;` would end the command", hint });
                }
                Some('$') if substitutes && self.starts_variable() => {
                    let Some(name) = self.environment_variable() else { return Ok(None) };
                    parts.extend([Part::Text(std::mem::take(&mut text)), Part::Variable(name.to_owned())]);
                }
                Some(c) => text.push(c),
            }
        }
        parts.push(Part::Text(text));
        Ok(Some(parts))
    }

    fn braced(&mut self) -> Result<&'t str, Fault> {
        let (start, mut depth) = (self.at, 0);
        while let Some(c) = self.next() {
            match c {
                '\\' => drop(self.next()),
                '{' => depth += 1,
                '}' if depth == 1 => return Ok(&self.text[start + 1..self.at - 1]),
                '}' => depth -= 1,
                _ => {}
            }
        }
        let hint = "close it; an entry goes on in the next line only after a `\\`";
        Err(Fault { at: start, message: "a brace is not closed", hint })
    }

    fn end_of_word(&self) -> Result<(), Fault> {
        if self.peek().is_none_or(is_blank) {
            return Ok(());
        }
        let hint = "put a blank here, or write `\\\"` for a quote within quotes";
        Err(Fault { at: self.at, message: "text follows a closing quote or brace", hint })
    }

    fn starts_variable(&self) -> bool {
        self.rest().starts_with("::") || self.peek().is_some_and(|c| c.is_ascii_alphanumeric() || "_{(".contains(c))
    }

    fn environment_variable(&mut self) -> Option<&'t str> {
        let (name, rest) = self.rest().trim_start_matches("::").strip_prefix("env(")?.split_once(')')?;
        self.at = self.text.len() - rest.len();
        Some(name).filter(|name| !name.contains(['$', '[', '\\']))
    }

    fn escaped(&mut self) -> char {
        if let Some(code) = self.number(8, 3, 0xff) {
            return code;
        }
        match self.next() {
            None => '\\',
            Some('a') => '\x07',
            Some('b') => '\x08',
            Some('f') => '\x0c',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('v') => '\x0b',
            Some('x') => self.number(16, 2, 0xff).unwrap_or('x'),
            Some('u') => self.number(16, 4, 0xffff).unwrap_or('u'),
            Some('U') => self.number(16, 8, char::MAX as u32).unwrap_or('U'),
            Some(c) => c,
        }
    }

    fn number(&mut self, radix: u32, most_digits: usize, largest: u32) -> Option<char> {
        let mut code = None;
        for digit in self.rest().chars().take(most_digits).map_while(|c| c.to_digit(radix)) {
            let longer = code.unwrap_or(0) * radix + digit;
            if longer > largest {
                break;
            }
            code = Some(longer);
            self.at += 1;
        }
        code.map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<String> {
        elements(text).unwrap().into_iter().map(|element| element.text).collect()
    }

    #[test]
    fn quotes_and_braces_group() {
        assert_eq!(split(r#" a	"b  c" {d {e} \} "f"} "" g"h i{"#), ["a", "b  c", r#"d {e} \} "f""#, "", "g\"h", "i{"]);
        assert_eq!(split("$env(X) [pwd] a;b"), ["$env(X)", "[pwd]", "a;b"]);
    }

    #[test]
    fn backslashes_work_outside_braces() {
        assert_eq!(split(r#"a\ b "\"\t\x414\101\u00e9\q" {\t} \400 \"#), ["a b", "\"\tA4Aéq", r"\t", " 0", "\\"]);
    }

    #[test]
    fn faults_have_a_place() {
        let place = |text| elements(text).unwrap_err().at;
        assert_eq!([r#"a "b"#, "a {b {c}", r#"a "b"c"#, "{a}b"].map(place), [2, 2, 5, 3]);
        assert_eq!(words("a b; c").unwrap_err().at, 3);
    }

    #[test]
    fn commands_substitute_the_environment() {
        let (text, variable) = (|text: &str| Part::Text(text.into()), |name: &str| Part::Variable(name.into()));
        let expected = vec![
            vec![text("a"), variable("X"), text("_"), variable("Y"), text(" ;$")],
            vec![text("$env(X) [x]")],
            vec![text("$x")],
        ];
        assert_eq!(words(r#""a$env(X)_$::env(Y) ;$" {$env(X) [x]} \$x"#), Ok(Words::Plain(expected)));
        for text in ["[pwd]", "a $b", "${env(X)}", "$env($name)", "{*}$env(X)", "$env(X"] {
            assert_eq!(words(text), Ok(Words::NeedTcl), "{text}");
        }
    }
}
