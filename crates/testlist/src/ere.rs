//! Extended regular expressions as GNU grep reads them, translated for the `regex` crate.

use regex::bytes::{Regex, RegexBuilder};
use std::fmt;
use std::sync::LazyLock;

const MOST_REPEATS: u32 = 32767;
const DEEPEST: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Sound, but beyond what the `regex` crate does.
    BackReference,
    Invalid(&'static str),
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::BackReference => "a back-reference cannot be used here",
            Self::Invalid(why) => why,
        })
    }
}

const OPEN_BRACKET: Fault = Fault::Invalid("a `[` is not closed");
const TOO_LARGE: Fault = Fault::Invalid("the expression is too large or too deeply nested");

/// As for grep and sed, the locale says whether a character is one byte.
static IS_UNICODE: LazyLock<bool> = LazyLock::new(|| {
    let mut names = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    names.find(|name| !name.is_empty()).is_some_and(|name| name.to_lowercase().replace('-', "").contains("utf8"))
});

pub fn compile(pattern: &[u8]) -> Result<Regex, Fault> {
    any_of(&[translate(pattern)?])
}

pub fn translate(pattern: &[u8]) -> Result<String, Fault> {
    translate_in(pattern, *IS_UNICODE)
}

/// Matches where one of the translated patterns does.
pub fn any_of(translated: &[String]) -> Result<Regex, Fault> {
    RegexBuilder::new(&translated.join("|"))
        .size_limit(64 << 20)
        .dfa_size_limit(32 << 20)
        .build()
        .map_err(|_| TOO_LARGE)
}

/// A character, or a byte that is none.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Unit {
    Char(char),
    Byte(u8),
}
use Unit::{Byte, Char};

impl Unit {
    fn escaped(self) -> String {
        match self {
            Char(c) if c.is_ascii_alphanumeric() => c.to_string(),
            Char(c) => format!("\\x{{{:x}}}", c as u32),
            Byte(byte) => format!("\\x{byte:02x}"),
        }
    }
}

fn translate_in(pattern: &[u8], is_unicode: bool) -> Result<String, Fault> {
    let byte = |&byte: &u8| if byte.is_ascii() { Char(byte.into()) } else { Byte(byte) };
    let (units, is_unicode): (Vec<_>, _) = match str::from_utf8(pattern) {
        Ok(text) if is_unicode => (text.chars().map(Char).collect(), true),
        _ => (pattern.iter().map(byte).collect(), false),
    };
    let mut rest = units.as_slice();
    let mut out = String::from(if is_unicode { "(?u:" } else { "(?-u:" });
    // Where the last thing that can be repeated starts, and how often it was.
    let (mut groups, mut atom) = (Vec::new(), None::<(usize, usize)>);
    while let Some(&unit) = rest.split_off_first() {
        let repeat = match unit {
            Char(sign @ ('*' | '+' | '?')) => Some(sign.to_string()),
            Char('{') => interval(&mut rest)?,
            _ => None,
        };
        if let Some(repeat) = repeat {
            // With nothing before it, it repeats nothing.
            if let Some((start, times)) = &mut atom {
                *times += 1;
                if *times > DEEPEST {
                    return Err(TOO_LARGE);
                }
                out.insert_str(*start, "(?:");
                out += &format!("){repeat}");
            }
            continue;
        }
        atom = Some((out.len(), 0));
        match unit {
            Char('(') if groups.len() == DEEPEST => return Err(TOO_LARGE),
            Char('(') => {
                groups.push(atom.take());
                out += "(?:";
            }
            Char(')') if let Some(group) = groups.pop() => {
                atom = group;
                out.push(')');
            }
            Char('|') => {
                atom = None;
                out.push('|');
            }
            Char(sign @ ('.' | '^' | '$')) => out.push(sign),
            Char('[') => out += &bracket(&mut rest, is_unicode)?,
            Char('\\') => match *rest.split_off_first().ok_or(Fault::Invalid("the expression ends with a `\\`"))? {
                Char('1'..='9') => return Err(Fault::BackReference),
                Char(class @ ('w' | 'W' | 's' | 'S' | 'b' | 'B' | '<' | '>')) => out.extend(['\\', class]),
                Char('`') => out.push('^'),
                Char('\'') => out.push('$'),
                other => out += &other.escaped(),
            },
            other => out += &other.escaped(),
        }
    }
    if groups.is_empty() { Ok(out + ")") } else { Err(Fault::Invalid("a `(` is not closed")) }
}

/// What follows a `{`. `None` where that is an ordinary character.
fn interval(rest: &mut &[Unit]) -> Result<Option<String>, Fault> {
    let digit_or_comma = |unit: &Unit| match *unit {
        Char(c @ ('0'..='9' | ',')) => Some(c),
        _ => None,
    };
    let text: String = rest.iter().map_while(digit_or_comma).collect();
    if text.is_empty() || rest.get(text.len()) != Some(&Char('}')) {
        return Ok(None);
    }
    *rest = &rest[text.len() + 1..];
    let invalid = Fault::Invalid("the counts in `{…}` must ascend, and be at most 32767");
    let count = |text: &str| text.parse().ok().filter(|&count: &u32| count <= MOST_REPEATS).ok_or(invalid);
    let (least, most) = text.split_once(',').unwrap_or((&text, &text));
    let least = if least.is_empty() { 0 } else { count(least)? };
    match most {
        "" => Ok(Some(format!("{{{least},}}"))),
        _ if count(most)? < least => Err(invalid),
        _ => Ok(Some(format!("{{{least},{most}}}"))),
    }
}

/// What follows a `[`.
fn bracket(rest: &mut &[Unit], is_unicode: bool) -> Result<String, Fault> {
    let mut out = String::from("[");
    if let Some(after) = rest.strip_prefix(&[Char('^')]) {
        *rest = after;
        out.push('^');
    }
    let (whole, first) = (*rest, out.len());
    while out.len() == first || rest.first() != Some(&Char(']')) {
        if let Some(name) = enclosed(rest, ':')? {
            out += &class(name, is_unicode)?;
            continue;
        }
        let low = member(rest)?;
        out += &low.escaped();
        if let [Char('-'), next, ..] = rest
            && *next != Char(']')
        {
            *rest = &rest[1..];
            let high = member(rest)?;
            if high < low {
                return Err(Fault::Invalid("a range in `[…]` runs backwards"));
            }
            out += &format!("-{}", high.escaped());
        }
    }
    if let [Char(':'), name @ .., Char(':')] = &whole[..whole.len() - rest.len()]
        && class(name, is_unicode).is_ok()
    {
        return Err(Fault::Invalid("a class needs two pairs of brackets, as in `[[:space:]]`"));
    }
    *rest = &rest[1..];
    Ok(out + "]")
}

/// One character within brackets.
fn member(rest: &mut &[Unit]) -> Result<Unit, Fault> {
    for sign in ['.', '='] {
        match enclosed(rest, sign)? {
            Some(&[unit]) => return Ok(unit),
            Some(_) => return Err(Fault::Invalid("`[.` and `[=` take one character")),
            None => {}
        }
    }
    rest.split_off_first().copied().ok_or(OPEN_BRACKET)
}

/// What stands in `[:…:]`, or the like with another sign.
fn enclosed<'u>(rest: &mut &'u [Unit], sign: char) -> Result<Option<&'u [Unit]>, Fault> {
    let Some(inner) = rest.strip_prefix(&[Char('['), Char(sign)]) else { return Ok(None) };
    let end = inner.windows(2).position(|pair| pair == [Char(sign), Char(']')]);
    let end = end.ok_or(OPEN_BRACKET)?;
    *rest = &inner[end + 2..];
    Ok(Some(&inner[..end]))
}

fn class(name: &[Unit], is_unicode: bool) -> Result<String, Fault> {
    const BEYOND_ASCII: [(&str, &str); 12] = [
        ("alpha", r"\p{Alphabetic}"),
        ("alnum", r"\p{Alphabetic}"),
        ("upper", r"\p{Uppercase}"),
        ("lower", r"\p{Lowercase}"),
        ("space", r"\s"),
        ("blank", r"\p{Zs}"),
        ("punct", r"\pP\pS"),
        ("print", r"\PC"),
        ("graph", r"[^\pC\s]"),
        ("cntrl", r"\p{Cc}"),
        ("digit", ""),
        ("xdigit", ""),
    ];
    let known = BEYOND_ASCII.iter().find(|(known, _)| known.chars().map(Char).eq(name.iter().copied()));
    let (name, beyond) = known.ok_or(Fault::Invalid("there is no class of that name in `[:…:]`"))?;
    Ok(format!("[:{name}:]{}", if is_unicode { beyond } else { "" }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(pattern: &str, is_unicode: bool, matching: &str, other: &str) {
        let regex = any_of(&[translate_in(pattern.as_bytes(), is_unicode).unwrap()]).unwrap();
        assert!(regex.is_match(matching.as_bytes()) && !regex.is_match(other.as_bytes()), "{pattern} as {regex}");
    }

    #[test]
    fn patterns_mean_what_they_do_to_grep() {
        for (pattern, matching, other) in [
            ("*** stop ***", "a stop", "stop"),
            (r"^\s*\t*c++", " ttcc", "\tx c"),
            (r"\d", "d", "1"),
            ("f() {", "f {", "f() {"),
            ("a)", "a)", "a"),
            ("^a{,2}b{2}$", "abb", "aaabb"),
            ("^a+?b", "b", "cb"),
            (r"^[\w]+$", r"\w", "a"),
            ("^[]a-c[&&~-]+$", "]b[&~-", "d"),
            ("[^[:digit:][.-.]]", "1a", "1-2"),
            (r"\<is\>", "it is", "this"),
            ("^(ab|c)*$", "abcab", "ac"),
            ("(?i)a", "ia", "A"),
        ] {
            check(pattern, false, matching, other);
            check(pattern, true, matching, other);
        }
    }

    #[test]
    fn the_locale_says_what_a_character_is() {
        check("^.$", true, "é", "ab");
        check("^..$", false, "é", "éa");
        check("^[[:alpha:]]$", true, "é", "1");
        check("^é$", false, "é", "e");
    }

    #[test]
    fn faulty_patterns_are_refused() {
        for pattern in ["(a", "[a", "[]", "a\\", "a{2,1}", "a{99999}", "[z-a]", "[[:word:]]", "[:space:]"] {
            assert!(matches!(compile(pattern.as_bytes()), Err(Fault::Invalid(_))), "{pattern}");
        }
        assert_eq!(compile(b"((a{999}){999}){999}").err(), Some(TOO_LARGE));
        assert_eq!(translate(br"(a)\1"), Err(Fault::BackReference));
    }
}
