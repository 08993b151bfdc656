//! A log of the outgoing calls, by which generation records them and compares them between two charts.
//!
//! A call is a word for its name and a word for each argument. Names and strings are hashed, so that two charts agree.

use super::Printer;
use crate::program::{self, Function, Program, Purpose, StmtKind, Type};
use st::chart::{LOG, LOGGED, LOGGING, PARTIAL};

/// The most words of a log, and those of one whose chart has loops.
const LONGEST: usize = 256;
const FOR_LOOPS: usize = 64;

fn hash(text: &str) -> u64 {
    let mixed = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    text.bytes().fold(0xCBF2_9CE4_8422_2325, mixed) >> 1
}

impl Program {
    fn calls_out(&self) -> impl Iterator<Item = &Function> {
        self.with_purpose(|purpose| matches!(purpose, Purpose::CallOut(_)))
    }

    fn types(&self, function: &Function) -> impl Iterator<Item = Type> {
        function.parameters.iter().map(|&parameter| self.variables[parameter].ty)
    }

    fn word_for(&self, function: &Function) -> u64 {
        let letter = |ty: Type| {
            if ty.is_real() {
                'r'
            } else if ty.basic().is_some() {
                'i'
            } else {
                't'
            }
        };
        let Purpose::CallOut(name) = &function.purpose else { return 0 };
        hash(&format!("{name} {}", self.types(function).map(letter).collect::<String>()))
    }

    /// The most words that an event and a cycle log, and whether these tell all arguments apart.
    fn log_needs(&self) -> (usize, bool) {
        let mut words = vec![0usize; self.functions.len()];
        for id in self.callees_first() {
            let function = &self.functions[id];
            let own = if matches!(function.purpose, Purpose::CallOut(_)) { 1 + function.parameters.len() } else { 0 };
            words[id.index()] = own.saturating_add(most_words(&function.body, &words));
        }
        let most = |is_step: bool| {
            let public = self
                .functions
                .iter()
                .filter(|(_, function)| function.is_public() && (function.purpose == Purpose::Step) == is_step);
            public.map(|(id, _)| words[id.index()]).max().unwrap_or(0)
        };
        let is_from_outside = |(_, variable): (_, &program::Variable)| {
            variable.ty == Type::Text && matches!(variable.role, program::Role::Input | program::Role::Scratch)
        };
        let passes_text = self.calls_out().any(|function| self.types(function).any(|ty| ty == Type::Text));
        (most(true).saturating_add(most(false)), !(passes_text && self.variables.iter().any(is_from_outside)))
    }

    /// The cell of `Calls out` for some logged words. `None` if they are not all this chart's.
    pub fn calls_in(&self, mut words: &[u64]) -> Option<String> {
        let mut calls = Vec::new();
        while let Some((&first, rest)) = words.split_first() {
            let function = self.calls_out().find(|function| self.word_for(function) == first)?;
            let (Purpose::CallOut(name), (own, rest)) =
                (&function.purpose, rest.split_at_checked(function.parameters.len())?)
            else {
                return None;
            };
            let arguments: Vec<_> = self
                .types(function)
                .zip(own)
                .map(|(ty, &word)| self.argument(ty, word).unwrap_or("_".to_owned()))
                .collect();
            calls.push(format!("{name}({})", arguments.join(", ")));
            words = rest;
        }
        Some(if calls.is_empty() { "none".to_owned() } else { calls.join("; ") })
    }

    fn argument(&self, ty: Type, word: u64) -> Option<String> {
        match ty {
            Type::Text => self
                .texts
                .iter()
                .map(String::as_str)
                .chain([""])
                .find(|text| hash(text) == word)
                .map(|text| ir::literal::quote(text, false)),
            Type::Enum(id) => self.enums[id]
                .members
                .iter()
                .find(|member| hash(&member.name) == word)
                .map(|member| member.ident.clone()),
            Type::Basic(basic) if ty.is_real() => {
                let value = Some(f64::from_bits(word)).filter(|value| value.is_finite())?;
                Some(ir::literal::show_elementary(basic, basic.scalar().real_bits(value)))
            }
            Type::Basic(basic) => Some(ir::literal::show_elementary(basic, basic.scalar().wrap(word))),
        }
    }
}

/// `words` has the most that each function logs.
fn most_words(block: &[program::Stmt], words: &[usize]) -> usize {
    let of = |statement: &program::Stmt| {
        let mut asked = 0usize;
        for expr in statement.expressions() {
            expr.each(&mut |part| {
                if let program::ExprKind::Call(callee, _) = part.kind {
                    asked = asked.saturating_add(words[callee.index()]);
                }
            });
        }
        let longest =
            |blocks: Vec<&program::Block>| blocks.into_iter().map(|body| most_words(body, words)).max().unwrap_or(0);
        match &statement.kind {
            StmtKind::Call(callee, _) => words[callee.index()],
            StmtKind::If(arms, otherwise) => {
                asked.saturating_add(longest(arms.iter().map(|(_, body)| body).chain([otherwise]).collect()))
            }
            StmtKind::Switch(_, cases) => longest(cases.iter().map(|(_, body)| body).collect()),
            StmtKind::While(_, body) => asked.saturating_add(most_words(body, words)).saturating_mul(usize::MAX),
            _ => asked,
        }
    };
    block.iter().map(of).fold(0, usize::saturating_add)
}

impl Printer<'_> {
    pub(super) fn log_variables(&mut self) {
        if self.program.calls_out().next().is_some() {
            let (needed, is_exact) = self.program.log_needs();
            self.log_words = if needed == usize::MAX { FOR_LOOPS } else { needed.clamp(1, LONGEST) };
            let partial = if is_exact && needed <= self.log_words {
                String::new()
            } else {
                format!("{{attribute '{PARTIAL}'}} ")
            };
            self.line(&format!(
                "VAR {LOGGING} : BOOL; {LOGGED} : DINT; {partial}{LOG} : ARRAY[0..{}] OF ULINT; END_VAR",
                self.log_words - 1
            ));
        }
    }

    pub(super) fn log_call(&mut self, function: &Function) {
        let (program, length) = (self.program, self.log_words);
        let store = format!(
            "IF {LOGGED} < {length} THEN {LOG}[{LOGGED}] := __Word; END_IF IF {LOGGED} <= {length} THEN {LOGGED} := {LOGGED} + 1; END_IF"
        );
        self.line(&format!(
            "VAR __Word : ULINT; __Real : LREAL; END_VAR IF {LOGGING} THEN __Word := {}; {store}",
            program.word_for(function)
        ));
        for &parameter in &function.parameters {
            let program::Variable { ident, ty, .. } = &program.variables[parameter];
            let named =
                |value: String, name: &str| format!("IF {ident} = {value} THEN __Word := {}; END_IF ", hash(name));
            let word: String = match *ty {
                Type::Text => ["__Word := 0;".to_owned()]
                    .into_iter()
                    .chain(
                        program
                            .texts
                            .iter()
                            .map(String::as_str)
                            .chain([""])
                            .map(|text| named(ir::literal::quote(text, false), text)),
                    )
                    .collect(),
                Type::Enum(id) => (0..)
                    .zip(&program.enums[id].members)
                    .map(|(index, member)| named(self.constant(*ty, index, false, false), &member.name))
                    .collect(),
                _ if ty.is_real() => format!("__Real := {ident}; MEMCPY(ADR(__Word), ADR(__Real), 8);"),
                Type::Basic(_) => format!("__Word := TO_ULINT({ident});"),
            };
            self.line(&format!("{word} {store}"));
        }
        self.line("END_IF");
    }
}
