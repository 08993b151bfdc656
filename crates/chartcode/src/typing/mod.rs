//! Gives the names in a chart's code their meaning, and its expressions their types.

mod action;
mod declare;
mod expression;
mod infer;
mod operator;
pub mod range;

pub use action::Queues;

use crate::names::Names;
use crate::program::{
    self, Enum, EnumId, Expr, Function, FunctionId, Member, Program, Purpose, Role, Type, Variable, VariableId,
};
use crate::shape::Shape;
use chart::{Checked, Rules, VertexId};
use rustc_hash::FxHashMap;
use source::{Diagnostic, Span};

pub struct Event {
    pub name: String,
    /// Each with the variable that holds it while the event is handled.
    pub parameters: Vec<(String, VariableId)>,
    pub is_declared: bool,
}

/// The program so far, and what the chart's names stand for in it.
pub struct Typer<'s> {
    pub shape: &'s Shape,
    pub program: Program,
    pub errors: Vec<Diagnostic>,
    /// Those of the block's variables and methods, and those of the types.
    names: Names,
    type_names: Names,
    locals: FxHashMap<String, String>,
    /// Variables, constants and the members of enums.
    values: FxHashMap<String, Expr>,
    enums: FxHashMap<String, EnumId>,
    /// Event *n* is member *n* + 1 of `event_type`.
    pub events: Vec<Event>,
    event_numbers: FxHashMap<String, usize>,
    pub event_type: EnumId,
    /// For each state, its member of the states' enum.
    pub state_members: Vec<usize>,
    states: FxHashMap<&'s str, VertexId>,
    /// For each region, the variable with its active state.
    pub active: Vec<Option<VariableId>>,
    /// Some code asks whether a state is active.
    pub asks_states: bool,
    /// The events of which one is being handled where the code stands; `None` among them for no event.
    pub handled: Vec<Option<usize>>,
    /// The chart declares no variable, so what it does not declare is taken from its use.
    is_open: bool,
    calls: action::Calls,
    pub queues: Queues,
}

impl<'s> Typer<'s> {
    pub fn new(shape: &'s Shape, name: &str) -> Self {
        let chart = &shape.chart;
        let mut type_names = Names::default();
        let (enums, variables, functions, texts, dead) = Default::default();
        let (ident, matches_prefixes) = (type_names.other(name), chart.rules == Rules::Scxml);
        let program = Program { ident, span: chart.span, enums, variables, functions, texts, dead, matches_prefixes };
        let (errors, names, locals, values, enums, events, event_numbers, states, handled, calls, queues) =
            Default::default();
        let mut typer = Self {
            shape,
            program,
            errors,
            names,
            type_names,
            locals,
            values,
            enums,
            events,
            event_numbers,
            event_type: EnumId::new(0),
            state_members: vec![0; chart.vertices.len()],
            states,
            active: vec![None; chart.regions.len()],
            asks_states: false,
            handled,
            is_open: chart.variables.is_empty() && chart.rules != Rules::Scxml,
            calls,
            queues,
        };
        typer.declare();
        typer
    }

    pub fn is_script(&self) -> bool {
        self.shape.chart.rules == Rules::Scxml
    }

    pub fn note<T>(&mut self, outcome: Checked<T>) -> Option<T> {
        outcome.map_err(|error| self.errors.push(error)).ok()
    }

    /// Its members are numbered from 0.
    pub fn add_enum(&mut self, name: &str, members: impl IntoIterator<Item = String>) -> EnumId {
        let mut idents = Names::default();
        let member = |(name, value): (String, i64)| Member { ident: idents.other(&name), name, value };
        let members = members.into_iter().zip(0..).map(member).collect();
        let ident = self.type_names.other(&format!("{}_{name}", self.program.ident));
        self.program.enums.add(Enum { ident, members, is_declared: false })
    }

    pub fn add_variable(&mut self, name: &str, ty: Type, role: Role, remark: impl Into<String>) -> VariableId {
        let ident = match role {
            Role::Local => self.locals.entry(name.to_owned()).or_insert_with(|| self.names.other(name)).clone(),
            Role::Input | Role::Output | Role::Internal | Role::Constant => self.names.variable(name),
            _ => self.names.other(name),
        };
        self.program.variables.add(Variable {
            ident,
            ty,
            length: None,
            role,
            initial: None,
            remark: remark.into(),
            span: Span::NONE,
        })
    }

    /// A variable that the lowering keeps, as an expression.
    pub fn keep(&mut self, name: &str, ty: Type, role: Role, remark: impl Into<String>) -> Expr {
        let variable = self.add_variable(name, ty, role, remark);
        self.program.load(variable)
    }

    pub fn add_function(&mut self, name: &str, purpose: Purpose, returns: Option<Type>) -> FunctionId {
        let (parameters, locals, body) = Default::default();
        self.program.functions.add(Function {
            ident: self.names.other(name),
            purpose,
            parameters,
            locals,
            returns,
            body,
        })
    }

    pub fn add_parameter(&mut self, function: FunctionId, name: &str, ty: Type) -> Expr {
        let variable = self.add_variable(name, ty, Role::Local, "");
        self.program.functions[function].parameters.push(variable);
        self.program.load(variable)
    }

    pub fn add_local(&mut self, function: FunctionId, name: &str, ty: Type) -> Expr {
        let variable = self.add_variable(name, ty, Role::Local, "");
        self.program.functions[function].locals.push(variable);
        self.program.load(variable)
    }

    pub fn active(&self, region: chart::RegionId) -> Expr {
        self.program.load(self.active[region.index()].expect("a region that holds something has a variable"))
    }

    /// `None` gives the value for no state.
    pub fn state(&self, state: Option<VertexId>) -> Expr {
        crate::build::constant(
            Type::Enum(crate::program::STATES),
            state.map_or(0, |state| self.state_members[state.index()] as u64),
        )
    }

    pub fn is_active(&self, state: VertexId) -> Expr {
        crate::build::equal(self.active(self.shape.region_of(state)), self.state(Some(state)))
    }

    pub fn event(&self, number: usize) -> Expr {
        crate::build::constant(Type::Enum(self.event_type), number as u64 + 1)
    }

    pub fn event_number(&self, name: &str) -> Option<usize> {
        self.event_numbers.get(name).copied()
    }

    /// As a message names it.
    fn type_name(&self, ty: Type) -> String {
        match ty {
            program::BOOL => "a Boolean".to_owned(),
            program::TIME => "a time".to_owned(),
            Type::Basic(_) if ty.is_real() => "a real number".to_owned(),
            Type::Basic(_) => "an integer".to_owned(),
            Type::Text => "a string".to_owned(),
            Type::Enum(id) => {
                let name = self.enums.iter().find(|(_, own)| **own == id).map(|(name, _)| name);
                name.map_or("an undeclared name".to_owned(), |name| format!("a `{name}`"))
            }
        }
    }
}
