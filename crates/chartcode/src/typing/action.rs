//! Actions, and the outgoing calls that they make.

use super::Typer;
use super::expression::at;
use crate::build;
use crate::names::Names;
use crate::program::{
    self, Block, COUNT, EnumId, Expr, ExprKind, FunctionId, Member, Purpose, Role, Stmt, StmtKind, TIME, Type,
};
use chart::Checked;
use chart::code::{self, Action};
use ir::Elementary;
use rustc_hash::FxHashMap;
use source::{Diagnostic, Span};

#[derive(Default)]
pub struct Calls {
    /// By the name and the kinds of the arguments, with the type that all calls so far need for each.
    functions: FxHashMap<(String, Vec<Type>), (FunctionId, Vec<Type>)>,
    /// The enum of the undeclared names that are passed on, and its members' identifiers.
    symbols: Option<(EnumId, Names)>,
}

/// The functions that queue events, where an action uses them. The lowering gives them their bodies.
#[derive(Default)]
pub struct Queues {
    pub raise: Option<FunctionId>,
    pub send: Option<FunctionId>,
    pub cancel: Option<FunctionId>,
    /// How many statements raise or send.
    pub uses: u32,
    ids: Vec<String>,
}

/// Arguments of one kind share a parameter.
fn kind(ty: Type) -> Type {
    match ty {
        _ if ty.is_real() => Type::Basic(Elementary::Lreal),
        _ if ty.is_whole() && ty != TIME => COUNT,
        _ => ty,
    }
}

/// A type that holds the values of both.
fn wider(a: Type, b: Type) -> Type {
    let size =
        |ty: Type| ty.basic().map_or(0, |basic| basic.scalar().size() * 2 + u32::from(!basic.scalar().is_signed()));
    match size(a).max(size(b)) {
        _ if a == b => a,
        _ if a.is_real() => kind(a),
        ..=8 => COUNT,
        9..=16 => Type::Basic(Elementary::Lint),
        _ => Type::Basic(Elementary::Ulint),
    }
}

impl Typer<'_> {
    pub fn actions<'a>(&mut self, actions: impl IntoIterator<Item = &'a Action>) -> Block {
        actions.into_iter().flat_map(|action| self.block(&action.statements)).collect()
    }

    fn block(&mut self, statements: &[code::Stmt]) -> Block {
        let mut typed = |statement: &code::Stmt| {
            let kind = self.statement(statement);
            Some(Stmt { kind: self.note(kind)?, span: statement.span })
        };
        statements.iter().filter_map(&mut typed).collect()
    }

    fn statement(&mut self, statement: &code::Stmt) -> Checked<StmtKind> {
        let span = statement.span;
        Ok(match &statement.kind {
            code::StmtKind::Assign { target, target_span, value } => {
                let (target, value) = (self.target(target, *target_span)?, self.value(value)?);
                let value = self.fitted(value, target.ty)?;
                StmtKind::Assign(target, value)
            }
            code::StmtKind::If { arms, otherwise } => {
                let arms = arms.iter().map(|(condition, body)| Ok((self.condition(condition)?, self.block(body))));
                StmtKind::If(arms.collect::<Checked<_>>()?, self.block(otherwise))
            }
            code::StmtKind::Call(name, arguments) => match self
                .event_number(name)
                .filter(|&event| self.events[event].is_declared)
            {
                Some(event) if arguments.is_empty() && self.events[event].parameters.is_empty() => {
                    self.raise(event).kind
                }
                Some(_) => {
                    let error = Diagnostic::error(
                        span,
                        format!("`{name}` is an event, and a chart raises none with arguments"),
                    );
                    return Err(error.hint("keep the values in variables, and raise an event that has no parameters"));
                }
                None => self.call_out(name, arguments, span)?,
            },
            code::StmtKind::Raise(name) => self.raise(self.event_numbers[name]).kind,
            code::StmtKind::Send { event, delay, id } => {
                let delay = delay.as_ref().map_or(Ok(build::constant(TIME, 0)), |delay| self.duration(delay))?;
                self.queues.uses += 1;
                let send = self.queues.send.unwrap_or_else(|| self.add_function("send_event", Purpose::Private, None));
                self.queues.send = Some(send);
                StmtKind::Call(send, vec![self.event(self.event_numbers[event]), delay, self.send_id(id.as_deref())])
            }
            code::StmtKind::Cancel(id) => {
                let cancel =
                    self.queues.cancel.unwrap_or_else(|| self.add_function("cancel_event", Purpose::Private, None));
                self.queues.cancel = Some(cancel);
                StmtKind::Call(cancel, vec![self.send_id(Some(id))])
            }
        })
    }

    fn send_id(&mut self, id: Option<&str>) -> Expr {
        let (ids, Some(id)) = (&mut self.queues.ids, id) else { return build::count(0) };
        let index = ids.iter().position(|own| own == id).unwrap_or_else(|| (ids.len(), ids.push(id.to_owned())).0);
        build::count(index as u32 + 1)
    }

    pub fn raise(&mut self, event: usize) -> Stmt {
        self.queues.uses += 1;
        let raise = self.queues.raise.unwrap_or_else(|| self.add_function("raise_event", Purpose::Private, None));
        self.queues.raise = Some(raise);
        build::call(raise, [self.event(event)])
    }

    fn target(&mut self, name: &str, span: Span) -> Checked<Expr> {
        let target = self.value(&code::Expr { kind: code::ExprKind::Name(name.to_owned()), span })?;
        let what = match target.kind {
            ExprKind::Variable(id) => match self.program.variables[id].role {
                Role::Output | Role::Internal => return Ok(target),
                Role::Input => "an input",
                Role::Constant => "a constant",
                _ => "an event's parameter",
            },
            _ => "a constant",
        };
        Err(Diagnostic::error(span, format!("`{name}` is {what}, and cannot be assigned"))
            .hint("assign to a `var` or an `output`"))
    }

    fn argument(&mut self, written: &code::Expr) -> Checked<Expr> {
        let name = match &written.kind {
            code::ExprKind::Name(name) if self.is_open && !self.knows(name) => name,
            _ => return self.value(written),
        };
        let (id, mut idents) =
            self.calls.symbols.take().unwrap_or_else(|| (self.add_enum("Symbol", []), Names::default()));
        let members = &mut self.program.enums[id].members;
        let index = members.iter().position(|member| member.name == *name).unwrap_or(members.len());
        if index == members.len() {
            members.push(Member { ident: idents.other(name), name: name.clone(), value: index as i64 });
        }
        self.calls.symbols = Some((id, idents));
        Ok(at(written.span, build::constant(Type::Enum(id), index as u64)))
    }

    pub(super) fn result_of(&self, call: &str) -> Option<code::Type> {
        self.shape.chart.calls.iter().find(|declared| declared.name == call)?.result.clone()
    }

    /// An outgoing call whose result is used. Where no component stands behind it, it gives the value of an input.
    pub(super) fn asked(&mut self, name: &str, written: &[code::Expr], span: Span) -> Checked<Expr> {
        let ty = self.resolve(&self.result_of(name).expect("it has a result"), span)?;
        let StmtKind::Call(function, arguments) = self.call_out(name, written, span)? else {
            unreachable!("it is a call")
        };
        if self.program.functions[function].returns.replace(ty).is_none() {
            let input = self.add_variable(&format!("{name}_result"), ty, Role::Input, "What a test has this call give");
            let kind = StmtKind::Return(Some(self.program.load(input)));
            self.program.functions[function].body = vec![Stmt { kind, span: Span::NONE }];
        }
        Ok(Expr { kind: ExprKind::Call(function, arguments), ty, span })
    }

    fn call_out(&mut self, name: &str, written: &[code::Expr], span: Span) -> Checked<StmtKind> {
        if self.values.contains_key(name) && !self.is_open {
            let error = Diagnostic::error(span, format!("`{name}` is a variable, and this does nothing with it"));
            return Err(error.hint("to assign, write `=` and a value"));
        }
        let mut arguments = written.iter().map(|argument| self.argument(argument)).collect::<Checked<Vec<_>>>()?;
        if let Some(declared) = self.shape.chart.calls.iter().find(|declared| declared.name == name) {
            if declared.parameters.len() != arguments.len() {
                let message =
                    format!("`{name}` has {} parameters, and not {}", declared.parameters.len(), arguments.len());
                return Err(Diagnostic::error(span, message)
                    .hint("give each")
                    .note(declared.span, "it is declared here"));
            }
            let fitted = |(value, parameter): (Expr, &chart::Parameter)| {
                self.fitted(value, self.resolve(&parameter.ty, parameter.span)?)
            };
            arguments = arguments.into_iter().zip(&declared.parameters).map(fitted).collect::<Checked<_>>()?;
        }
        let key = (name.to_owned(), arguments.iter().map(|argument| kind(argument.ty)).collect());
        let (function, mut types) = self.calls.functions.remove(&key).unwrap_or_else(|| {
            (
                self.add_function(name, Purpose::CallOut(name.to_owned()), None),
                arguments.iter().map(|argument| argument.ty).collect(),
            )
        });
        types.iter_mut().zip(&arguments).for_each(|(ty, argument)| *ty = wider(*ty, argument.ty));
        self.calls.functions.insert(key, (function, types));
        Ok(StmtKind::Call(function, arguments))
    }

    /// Gives the outgoing calls their parameters, now that all their uses are known.
    pub fn finish_calls(&mut self) {
        let mut calls: Vec<_> = std::mem::take(&mut self.calls.functions).into_iter().collect();
        calls.sort_by_key(|(_, (function, _))| function.index());
        let mut parameters = FxHashMap::default();
        for ((name, _), (function, types)) in calls {
            let declared = self.shape.chart.calls.iter().find(|declared| declared.name == name);
            for (index, &ty) in types.iter().enumerate() {
                let name = declared
                    .map_or(format!("argument{}", index + 1), |declared| declared.parameters[index].name.clone());
                self.add_parameter(function, &name, ty);
            }
            parameters.insert(function, types);
        }
        for id in (0..self.program.functions.len()).map(FunctionId::new) {
            let mut body = std::mem::take(&mut self.program.functions[id].body);
            program::each_mut(&mut body, &mut |statement| {
                if let StmtKind::Call(callee, arguments) = &mut statement.kind
                    && let Some(types) = parameters.get(callee)
                {
                    *arguments =
                        arguments.drain(..).zip(types).map(|(argument, &ty)| self.converted(argument, ty)).collect();
                }
            });
            self.program.functions[id].body = body;
        }
        self.program.texts.sort();
        self.program.texts.dedup();
    }
}
