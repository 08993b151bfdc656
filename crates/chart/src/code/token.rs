//! Splits code into tokens.

use super::{ExprKind, Snippet};
use crate::Checked;
use ir::Elementary;
use logos::Logos;
use source::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"[ \t\r\n\f\u{A0}\u{200B}\u{FEFF}]+")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub enum Kind {
    #[regex(r"[A-Za-z_\u{C0}-\u{D6}\u{D8}-\u{F6}\u{F8}-\u{1FFF}\u{3040}-\u{D7FF}][0-9A-Za-z_\u{C0}-\u{D6}\u{D8}-\u{F6}\u{F8}-\u{1FFF}\u{3040}-\u{D7FF}]*")]
    Word,
    /// With its suffix or unit.
    #[regex(r"([tT]#|(?i-u:time)#|16#|\.)?[0-9]([0-9A-Za-z_.]|[eE][+-][0-9])*")]
    Number,
    #[regex(r#"'([^'\\\r\n]|\\[^\r\n])*'|"([^"\\\r\n]|\\[^\r\n])*""#)]
    Quoted,
    #[regex(r"===?|!==?|<<?=?|>>?=?|&&|\|\||\+\+|--|->|::|[-+*/%&|^]=?|[=!~?:;,.(){}\[\]]")]
    Sign,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub span: Span,
    /// A line ends before it.
    pub starts_line: bool,
}

pub fn tokens(snippet: &Snippet) -> Checked<Vec<Token<'_>>> {
    let (whole, mut tokens, mut end) = (snippet.text(), Vec::new(), 0);
    for (kind, bytes) in Kind::lexer(whole).spanned() {
        let (text, span) = (whole.get(bytes.clone()).unwrap_or_default(), snippet.span_of(bytes.clone()));
        let kind = kind.map_err(|()| match text.starts_with(['\'', '"']) {
            true => Diagnostic::error(span, "this quote is never closed").hint("close it on the same line"),
            false => Diagnostic::error(span, format!("`{text}` has no meaning here")).hint(super::parser::LANGUAGE),
        })?;
        tokens.push(Token { kind, text, span, starts_line: whole[end..bytes.start].contains(['\n', '\r']) });
        end = bytes.end;
    }
    tokens.push(Token { kind: Kind::End, text: "", span: snippet.span_of(end..end), starts_line: true });
    Ok(tokens)
}

/// A whole number, a real or a time.
pub fn number(text: &str, span: Span) -> Checked<ExprKind> {
    let lower = text.to_ascii_lowercase();
    let is_hex = lower.starts_with("0x") || lower.starts_with("16#");
    let digits = lower.trim_end_matches(['u', 'l']);
    let suffix = &lower[digits.len()..];
    let whole = match digits.split_at(digits.len().min(2)) {
        ("0x", rest) => u64::from_str_radix(rest, 16),
        ("0b", rest) => u64::from_str_radix(rest, 2),
        ("16", rest) if is_hex => u64::from_str_radix(&rest[1..], 16),
        _ if digits.len() > 1 && digits.starts_with('0') => u64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    if let Ok(value) = whole {
        use Elementary::{Dint, Lint, Udint, Ulint};
        let suits = |ty: &Elementary| {
            let scalar = ty.scalar();
            let sign_suits = if scalar.is_signed() { !suffix.contains('u') } else { is_hex || suffix.contains('u') };
            sign_suits && i128::from(value) <= scalar.range().1 && (scalar.size() == 8 || !suffix.contains("ll"))
        };
        return Ok(ExprKind::Whole { value, ty: [Dint, Udint, Lint].into_iter().find(suits).unwrap_or(Ulint), is_hex });
    }
    let (digits, ty) =
        lower.strip_suffix('f').map_or((&*lower, Elementary::Lreal), |digits| (digits, Elementary::Real));
    let real = digits.parse::<f64>().ok().filter(|_| digits.contains(['.', 'e']));
    if let Some(value) = real.filter(|&value| ty.scalar().real(ty.scalar().real_bits(value)).is_finite()) {
        return Ok(ExprKind::Real { value, ty });
    }
    time(&lower, span)
}

pub fn time(text: &str, span: Span) -> Checked<ExprKind> {
    const UNITS: [(&str, &[&str]); 5] = [
        ("ms", &["milliseconds", "millisecond", "msec"]),
        ("s", &["seconds", "second", "secs", "sec"]),
        ("m", &["minutes", "minute", "mins", "min"]),
        ("h", &["hours", "hour"]),
        ("d", &["days", "day"]),
    ];
    let mut short = text.rsplit('#').next().unwrap_or(text).to_ascii_lowercase();
    for (unit, spellings) in UNITS {
        spellings.iter().for_each(|spelling| short = short.replace(spelling, unit));
    }
    let error = |message: String, hint: &str| Diagnostic::error(span, message).hint(hint);
    let nanoseconds = ir::literal::time::parse_duration(&format!("0{short}")).ok_or_else(|| {
        error(format!("`{text}` is no number or time"), "write such as `42`, `0x2A`, `2.5` or `500ms`")
    })?;
    match u32::try_from(nanoseconds / 1_000_000) {
        Ok(milliseconds) if nanoseconds % 1_000_000 == 0 => Ok(ExprKind::Time(milliseconds)),
        _ => {
            Err(error(format!("`{text}` is no time that a chart can count"), "give whole milliseconds, up to 49 days"))
        }
    }
}

/// The text between the quotes.
pub fn unquoted(token: Token<'_>) -> Checked<String> {
    let (mut text, mut rest) = (String::new(), token.text[1..token.text.len() - 1].chars());
    while let Some(next) = rest.next() {
        text.push(match (next == '\\').then(|| rest.next()).flatten() {
            None => next,
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some(sign @ ('\\' | '\'' | '"' | '?')) => sign,
            Some(other) => {
                let error = Diagnostic::error(token.span, format!("the escape `\\{other}` is not supported"));
                return Err(error.hint("write the character itself, or its number"));
            }
        });
    }
    Ok(text)
}
