//! Expressions and statements.

use super::token::{self, Kind, Token};
use super::{Action, Binary, Expr, ExprKind, Guard, Snippet, Stmt, StmtKind, Type, Unary};
use crate::{Checked, Rules};
use ir::Elementary;
use ir::arithmetic::Comparison;
use source::{Diagnostic, Span};

pub const LANGUAGE: &str = "guards are expressions, and actions are assignments, calls and `if`, all as in C";
/// How deeply brackets and statements may nest, and how many operators may build on one another.
const DEEPEST: usize = 60;
const LONGEST_CHAIN: usize = 100;

const OPERATORS: [Binary; 18] = {
    use {Binary::*, Comparison::*};
    [
        Or,
        And,
        BitOr,
        BitXor,
        BitAnd,
        Compare(Equal),
        Compare(NotEqual),
        Compare(Less),
        Compare(LessOrEqual),
        Compare(Greater),
        Compare(GreaterOrEqual),
        ShiftLeft,
        ShiftRight,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
    ]
};

pub struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    at: usize,
    depth: usize,
    /// `'a'` is a string, and no character.
    is_script: bool,
}

pub fn expression(snippet: &Snippet, rules: Rules) -> Checked<Expr> {
    Parser::whole(snippet, rules, Parser::expression)
}

/// The text between the square brackets.
pub fn guard(snippet: &Snippet, rules: Rules) -> Checked<Guard> {
    let (text, span) = (snippet.one_line(), snippet.span());
    let is_else = rules != Rules::Scxml && text.eq_ignore_ascii_case("else");
    Ok(Guard { condition: (!is_else).then(|| expression(snippet, rules)).transpose()?, span, text })
}

/// A statement ends at a semicolon, a comma, or the end of a line.
pub fn action(snippet: &Snippet, rules: Rules) -> Checked<Action> {
    Ok(Action { statements: Parser::whole(snippet, rules, Parser::statements)?, text: snippet.one_line() })
}

/// A type of C or of Structured Text. `int` has 32 bits, and `long` is left out since compilers differ on it.
pub fn type_named(words: &str) -> Option<Type> {
    use Elementary::*;
    Some(Type::Basic(match words {
        "bool" | "_Bool" | "boolean" => Bool,
        "int8_t" | "signed char" => Sint,
        "int16_t" | "short" | "short int" => Int,
        "int32_t" | "int" | "signed" | "signed int" => Dint,
        "int64_t" | "long long" => Lint,
        "uint8_t" | "unsigned char" | "char" => Usint,
        "uint16_t" | "unsigned short" => Uint,
        "uint32_t" | "unsigned" | "unsigned int" => Udint,
        "uint64_t" | "unsigned long long" => Ulint,
        "float" => Real,
        "double" => Lreal,
        "time" | "Time" | "duration" | "TIME" => Time,
        "string" | "STRING" => return Some(Type::Text),
        _ => *Elementary::ALL[..=Lreal as usize].iter().find(|ty| ty.name() == words)?,
    }))
}

impl<'t> Parser<'t> {
    pub fn whole<T>(snippet: &'t Snippet, rules: Rules, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let mut parser = Self { tokens: token::tokens(snippet)?, at: 0, depth: 0, is_script: rules == Rules::Scxml };
        let read = read(&mut parser)?;
        if parser.peek().kind == Kind::End { Ok(read) } else { Err(parser.unexpected("the end")) }
    }

    pub fn peek(&self) -> Token<'t> {
        self.ahead(0)
    }

    pub fn ahead(&self, tokens: usize) -> Token<'t> {
        self.tokens[(self.at + tokens).min(self.tokens.len() - 1)]
    }

    pub fn next(&mut self) -> Token<'t> {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    pub fn take(&mut self, text: &str) -> bool {
        let is_there = self.peek().text == text;
        self.at += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Checked<()> {
        if self.take(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let token = self.peek();
        let found = if token.kind == Kind::End { "the end".to_owned() } else { format!("`{}`", token.text) };
        Diagnostic::error(token.span, format!("expected {wanted}, and found {found}")).hint(match token.text {
            "=" => "to compare, write `==`",
            "[" => "a chart has no arrays; use a variable for each element",
            _ if self.is_script => "tickrig has no script engine: it reads numbers, Booleans, strings and operators",
            _ => LANGUAGE,
        })
    }

    /// From `start` to the last token read.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth == DEEPEST {
            let error = Diagnostic::error(self.peek().span, format!("this is nested more than {DEEPEST} deep"));
            return Err(error.hint("split it, and keep a part in a variable"));
        }
        self.depth += 1;
        let read = read(self);
        self.depth -= 1;
        read
    }

    /// With its parts joined by dots.
    pub fn name(&mut self) -> Checked<(String, Span)> {
        let (start, mut name) = (self.peek().span, String::new());
        loop {
            if self.peek().kind != Kind::Word {
                return Err(self.unexpected("a name"));
            }
            name += self.next().text;
            if ![".", "->", "::"].iter().any(|sign| self.take(sign)) {
                return Ok((name, self.since(start)));
            }
            name.push('.');
        }
    }

    /// The items up to `close`, with commas between.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if self.peek().text != close && !self.take(",") {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    pub fn expression(&mut self) -> Checked<Expr> {
        self.nested(|parser| {
            let condition = parser.binary(1)?;
            if !parser.take("?") {
                return Ok(condition);
            }
            let yes = parser.expression()?;
            parser.expect(":")?;
            let no = parser.expression()?;
            Ok(Expr { span: condition.span.to(no.span), kind: ExprKind::Choose(Box::new([condition, yes, no])) })
        })
    }

    fn operator(text: &str) -> Option<Binary> {
        let text = match text {
            "===" => "==",
            "!==" => "!=",
            "and" | "AND" => "&&",
            "or" | "OR" => "||",
            text => text,
        };
        OPERATORS.into_iter().find(|operator| operator.in_c().0 == text)
    }

    fn binary(&mut self, loosest: u8) -> Checked<Expr> {
        let mut left = self.unary()?;
        for length in 0.. {
            let Some(operator) = Self::operator(self.peek().text).filter(|own| own.in_c().1 >= loosest) else { break };
            if length == LONGEST_CHAIN {
                let error =
                    Diagnostic::error(self.peek().span, format!("more than {LONGEST_CHAIN} operators are chained"));
                return Err(error.hint("split the expression, and keep a part in a variable"));
            }
            self.next();
            let right = self.nested(|parser| parser.binary(operator.in_c().1 + 1))?;
            left = Expr { span: left.span.to(right.span), kind: ExprKind::Binary(operator, Box::new([left, right])) };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Checked<Expr> {
        let start = self.peek().span;
        let operator = match self.peek().text {
            "!" | "not" | "NOT" => Some(Unary::Not),
            "-" => Some(Unary::Negate),
            "~" => Some(Unary::Invert),
            "+" => None,
            _ => return self.primary(),
        };
        self.next();
        let operand = self.nested(Self::unary)?;
        let Some(operator) = operator else { return Ok(operand) };
        Ok(Expr { kind: ExprKind::Unary(operator, Box::new(operand)), span: self.since(start) })
    }

    /// The type of a cast whose bracket has just been opened.
    fn cast(&mut self) -> Option<Elementary> {
        let words: Vec<_> = (0..4).map(|at| self.ahead(at).text).take_while(|&text| text != ")").collect();
        let after = self.ahead(words.len() + 1);
        let has_operand = !matches!(after.kind, Kind::Sign | Kind::End) || ["(", "-", "~", "!"].contains(&after.text);
        let Type::Basic(ty) = type_named(&words.join(" ")).filter(|_| has_operand)? else { return None };
        self.at += words.len() + 1;
        Some(ty)
    }

    fn primary(&mut self) -> Checked<Expr> {
        let token = self.peek();
        let kind = match (token.kind, token.text) {
            (Kind::Word, "true" | "TRUE" | "True" | "false" | "FALSE" | "False") => {
                ExprKind::Bool(self.next().text.len() == "true".len())
            }
            (Kind::Word, _) => {
                let (name, _) = self.name()?;
                if self.take("(") {
                    ExprKind::Call(name, self.list(")", Self::expression)?)
                } else {
                    ExprKind::Name(name)
                }
            }
            (Kind::Number, _) => {
                self.next();
                // `10 s`.
                let unit = self.peek();
                let spaced = (unit.kind == Kind::Word && !unit.starts_line)
                    .then(|| token::time(&format!("{}{}", token.text, unit.text), token.span).ok());
                match spaced.flatten() {
                    Some(time) => (self.next(), time).1,
                    None => token::number(token.text, token.span)?,
                }
            }
            (Kind::Quoted, _) => match token::unquoted(self.next())? {
                text if text.len() == 1 && token.text.starts_with('\'') && !self.is_script => {
                    ExprKind::Whole { value: text.as_bytes()[0].into(), ty: Elementary::Dint, is_hex: false }
                }
                text => ExprKind::Text(text),
            },
            (_, "(") => {
                self.next();
                match self.cast() {
                    Some(ty) => ExprKind::Cast(ty, Box::new(self.nested(Self::unary)?)),
                    None => (self.expression()?.kind, self.expect(")")?).0,
                }
            }
            _ => return Err(self.unexpected("a value")),
        };
        Ok(Expr { kind, span: self.since(token.span) })
    }

    fn statements(&mut self) -> Checked<Vec<Stmt>> {
        let mut statements = Vec::new();
        while self.peek().kind != Kind::End && self.peek().text != "}" {
            statements.extend(self.statement()?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Checked<Vec<Stmt>> {
        let start = self.peek();
        let kind = match start.text {
            ";" => return Ok((self.next(), Vec::new()).1),
            "{" => return self.nested(|parser| Ok((parser.next(), parser.statements()?, parser.expect("}")?).1)),
            "if" => return Ok(vec![self.nested(Self::conditional)?]),
            "for" | "while" | "do" | "switch" | "return" | "goto" | "break" | "continue" | "else" => {
                let error = Diagnostic::error(start.span, format!("`{}` is not supported here", start.text));
                return Err(error.hint(LANGUAGE));
            }
            _ if self.ahead(1).kind == Kind::Word && type_named(start.text).is_some() => {
                let error = Diagnostic::error(start.span, "an action cannot declare a variable");
                return Err(error.hint("declare it for the chart, as in `'@ var int count = 0`"));
            }
            _ => self.simple()?,
        };
        let span = self.since(start.span);
        if !(self.take(";") || self.take(",") || self.peek().starts_line || self.peek().text == "}") {
            return Err(self.unexpected("`;`"));
        }
        Ok(vec![Stmt { kind, span }])
    }

    fn conditional(&mut self) -> Checked<Stmt> {
        let (start, mut arms, mut otherwise) = (self.peek().span, Vec::new(), Vec::new());
        while self.take("if") {
            self.expect("(")?;
            let condition = self.expression()?;
            self.expect(")")?;
            arms.push((condition, self.statement()?));
            if !self.take("else") {
                break;
            }
            if self.peek().text != "if" {
                otherwise = self.statement()?;
                break;
            }
        }
        Ok(Stmt { kind: StmtKind::If { arms, otherwise }, span: self.since(start) })
    }

    /// An assignment or a call.
    fn simple(&mut self) -> Checked<StmtKind> {
        let start = self.peek().span;
        let prefix = ["++", "--"].contains(&self.peek().text).then(|| self.next());
        let (target, target_span) = self.name()?;
        let sign = prefix.unwrap_or(self.peek());
        let (operator, operand) = match (sign.text, sign.text.strip_suffix('=').and_then(Self::operator)) {
            ("++" | "--", _) if prefix.is_some() || !sign.starts_line => {
                self.at += usize::from(prefix.is_none());
                let one = ExprKind::Whole { value: 1, ty: Elementary::Dint, is_hex: false };
                (Self::operator(&sign.text[..1]), Expr { kind: one, span: sign.span })
            }
            ("=", _) => (None, (self.next(), self.expression()?).1),
            (_, Some(operator)) if !matches!(operator, Binary::Compare(_)) => {
                (Some(operator), (self.next(), self.expression()?).1)
            }
            _ => {
                let arguments = if self.take("(") { self.list(")", Self::expression)? } else { Vec::new() };
                return Ok(StmtKind::Call(target, arguments));
            }
        };
        let value = match operator {
            Some(operator) => {
                let old = Expr { kind: ExprKind::Name(target.clone()), span: target_span };
                Expr { kind: ExprKind::Binary(operator, Box::new([old, operand])), span: self.since(start) }
            }
            None => operand,
        };
        Ok(StmtKind::Assign { target, target_span, value })
    }
}
