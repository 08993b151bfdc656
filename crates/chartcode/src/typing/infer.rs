//! The types of SCXML's data, and the variables of a chart that declares none, from how they are used.

use super::Typer;
use super::declare::statements;
use chart::code::{Binary, Expr, ExprKind, StmtKind, Type, Unary};
use chart::{Role, TriggerKind, Variable};
use ir::Elementary;
use rustc_hash::{FxHashMap, FxHashSet};

/// Of two uses, the later of these wins. The typing then refuses what does not go together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Unknown,
    Bool,
    Whole,
    Time,
    Real,
    Text,
}

#[derive(Default)]
pub struct Inferred {
    pub undeclared: Vec<Variable>,
    pub types: FxHashMap<String, Type>,
}

struct Inference<'t> {
    typer: &'t Typer<'t>,
    classes: FxHashMap<String, Class>,
    /// Parameters, with which nothing is to be done.
    known: FxHashMap<&'t str, Class>,
    undeclared: Vec<Variable>,
    has_changed: bool,
}

/// The name of the input that a name or a call stands for. Calls with different arguments may give different answers.
pub fn input_name(expr: &Expr) -> Option<String> {
    fn written(expr: &Expr) -> String {
        let operands = || expr.operands().iter().map(written).collect::<Vec<_>>().join(", ");
        match &expr.kind {
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Whole { value, .. } => value.to_string(),
            ExprKind::Real { value, .. } => value.to_string(),
            ExprKind::Time(milliseconds) => format!("{milliseconds}ms"),
            ExprKind::Text(text) => format!("{text:?}"),
            ExprKind::Name(name) => name.clone(),
            ExprKind::Call(name, arguments) if arguments.is_empty() => name.clone(),
            ExprKind::Call(name, _) => format!("{name}({})", operands()),
            ExprKind::Unary(operator, _) => format!("{operator:?}({})", operands()),
            ExprKind::Binary(operator, _) => format!("{operator:?}({})", operands()),
            ExprKind::Choose(_) => format!("if({})", operands()),
            ExprKind::Cast(ty, _) => format!("{}({})", ty.name(), operands()),
        }
    }
    match &expr.kind {
        ExprKind::Call(name, _) if is_built_in(name) => None,
        ExprKind::Name(_) | ExprKind::Call(..) => Some(written(expr)),
        _ => None,
    }
}

pub fn is_built_in(function: &str) -> bool {
    matches!(function, "In" | "in" | "Math.abs" | "Math.min" | "Math.max" | "Math.pow")
}

/// The heading of a variable's column: a call's has no arguments, and gets a number if there are several.
pub fn column(name: &str) -> String {
    name.split('(').next().unwrap_or(name).to_owned()
}

fn class_of(ty: &Type) -> Class {
    match ty {
        Type::Basic(Elementary::Bool) => Class::Bool,
        Type::Basic(Elementary::Time) => Class::Time,
        Type::Basic(basic) if basic.scalar().is_real() => Class::Real,
        Type::Text => Class::Text,
        _ => Class::Whole,
    }
}

pub fn variables(typer: &Typer<'_>) -> Inferred {
    let chart = &typer.shape.chart;
    let untyped = chart.variables.iter().filter(|variable| variable.ty.is_none());
    let classes: FxHashMap<_, _> = untyped.map(|variable| (variable.name.clone(), Class::Unknown)).collect();
    if classes.is_empty() && !typer.is_open {
        return Inferred::default();
    }
    let parameters = chart
        .events
        .iter()
        .flat_map(|event| &event.parameters)
        .map(|parameter| (&*parameter.name, class_of(&parameter.ty)));
    let typed = chart.variables.iter().filter_map(|variable| Some((&*variable.name, class_of(variable.ty.as_ref()?))));
    let known = parameters.chain(typed).chain(typer.values.keys().map(|member| (&**member, Class::Whole))).collect();
    let mut inference = Inference { typer, classes, known, undeclared: Vec::new(), has_changed: true };
    let statements = statements(chart);
    while std::mem::take(&mut inference.has_changed) {
        for variable in &chart.variables {
            variable.initial.iter().for_each(|initial| inference.assignment(&variable.name, variable.span, initial));
        }
        for (_, transition) in chart.transitions.iter() {
            transition
                .guard
                .iter()
                .flat_map(|guard| &guard.condition)
                .for_each(|guard| inference.usage(guard, Class::Bool));
            for trigger in &transition.triggers {
                match &trigger.kind {
                    TriggerKind::After(time) => inference.usage(time, Class::Time),
                    TriggerKind::When(condition) => inference.usage(condition, Class::Bool),
                    _ => {}
                }
            }
        }
        for statement in &statements {
            match &statement.kind {
                StmtKind::Assign { target, target_span, value } => inference.assignment(target, *target_span, value),
                StmtKind::If { arms, .. } => {
                    arms.iter().for_each(|(condition, _)| inference.usage(condition, Class::Bool))
                }
                // A bare name that is only passed on stays a name.
                StmtKind::Call(_, arguments) => arguments
                    .iter()
                    .filter(|argument| !matches!(argument.kind, ExprKind::Name(_)))
                    .for_each(|argument| inference.usage(argument, Class::Unknown)),
                _ => {}
            }
        }
    }
    let assigned = statements.iter().filter_map(|statement| match &statement.kind {
        StmtKind::Assign { target, .. } => Some(target),
        _ => None,
    });
    let (assigned, Inference { classes, mut undeclared, .. }) = (assigned.collect::<FxHashSet<_>>(), inference);
    undeclared
        .iter_mut()
        .filter(|variable| assigned.contains(&variable.name))
        .for_each(|variable| variable.role = Role::Output);
    let ty = |class| match class {
        Class::Bool => Type::Basic(Elementary::Bool),
        Class::Time => Type::Basic(Elementary::Time),
        Class::Real => Type::Basic(Elementary::Lreal),
        Class::Text => Type::Text,
        Class::Unknown | Class::Whole => {
            Type::Basic(if typer.is_script() { Elementary::Lint } else { Elementary::Dint })
        }
    };
    Inferred { undeclared, types: classes.into_iter().map(|(name, class)| (name, ty(class))).collect() }
}

impl Inference<'_> {
    fn widen(&mut self, name: &str, span: source::Span, class: Class) {
        if self.typer.is_open && !self.known.contains_key(name) && !self.classes.contains_key(name) {
            self.classes.insert(name.to_owned(), Class::Unknown);
            self.undeclared.push(Variable { name: name.to_owned(), span, role: Role::Input, ty: None, initial: None });
        }
        if let Some(own) = self.classes.get_mut(name).filter(|own| **own < class) {
            (*own, self.has_changed) = (class, true);
        }
    }

    fn assignment(&mut self, target: &str, span: source::Span, value: &Expr) {
        self.widen(target, span, self.class(value));
        self.usage(value, self.classes.get(target).copied().unwrap_or(Class::Unknown));
    }

    fn class(&self, expr: &Expr) -> Class {
        let widest =
            |operands: &[Expr]| operands.iter().map(|operand| self.class(operand)).max().unwrap_or(Class::Unknown);
        if let Some(name) = input_name(expr) {
            return self.classes.get(&name).or(self.known.get(&*name)).copied().unwrap_or(Class::Unknown);
        }
        match &expr.kind {
            ExprKind::Bool(_) | ExprKind::Unary(Unary::Not, _) => Class::Bool,
            ExprKind::Binary(Binary::And | Binary::Or | Binary::Compare(_), _) => Class::Bool,
            ExprKind::Call(name, _) if name.eq_ignore_ascii_case("in") => Class::Bool,
            ExprKind::Real { .. } => Class::Real,
            ExprKind::Binary(Binary::Divide, _) if self.typer.is_script() => Class::Real,
            ExprKind::Time(_) => Class::Time,
            ExprKind::Text(_) => Class::Text,
            ExprKind::Cast(ty, _) => class_of(&Type::Basic(*ty)),
            ExprKind::Choose(operands) => widest(&operands[1..]),
            ExprKind::Binary(Binary::BitAnd | Binary::BitOr | Binary::BitXor, operands) => widest(&operands[..]),
            _ => widest(expr.operands()).max(Class::Whole),
        }
    }

    /// Only what is assigned decides the type of SCXML's data.
    fn usage(&mut self, expr: &Expr, wanted: Class) {
        if !self.typer.is_open {
            return;
        }
        if let Some(name) = input_name(expr) {
            return self.widen(&name, expr.span, wanted);
        }
        let widest = expr.operands().iter().map(|operand| self.class(operand)).max().unwrap_or(Class::Unknown);
        for (index, operand) in expr.operands().iter().enumerate() {
            let wanted = match &expr.kind {
                ExprKind::Call(name, _) if name.eq_ignore_ascii_case("in") => return,
                ExprKind::Unary(Unary::Not, _) | ExprKind::Binary(Binary::And | Binary::Or, _) => Class::Bool,
                ExprKind::Choose(_) if index == 0 => Class::Bool,
                ExprKind::Choose(_) => wanted,
                ExprKind::Binary(Binary::BitAnd | Binary::BitOr | Binary::BitXor, _) => widest.max(wanted),
                ExprKind::Binary(
                    Binary::Compare(ir::arithmetic::Comparison::Equal | ir::arithmetic::Comparison::NotEqual),
                    _,
                ) if widest == Class::Bool => widest,
                _ => widest.max(Class::Whole),
            };
            self.usage(operand, wanted);
        }
    }
}
