//! The chart's states, events, enums and variables.

use super::{Event, Typer};
use crate::build;
use crate::program::{ExprKind, Purpose, Role, Type};
use chart::code::{self, Stmt, StmtKind};
use chart::{Chart, Checked, Operation, TriggerKind};
use ir::Elementary;
use source::{Diagnostic, Span};

/// Stands for each event that only SCXML's `*` takes.
pub const OTHER_EVENTS: &str = "*";

/// Every statement of every action, those within an `if` too.
pub fn statements(chart: &Chart) -> Vec<&Stmt> {
    let of_states =
        chart.vertices.iter().flat_map(|(_, vertex)| [&vertex.entry, &vertex.during, &vertex.exit]).flatten();
    let actions = of_states.chain(chart.transitions.iter().filter_map(|(_, transition)| transition.effect.as_ref()));
    let mut statements: Vec<&Stmt> = actions.flat_map(|action| &action.statements).collect();
    let mut next = 0;
    while let Some(&statement) = statements.get(next) {
        if let StmtKind::If { arms, otherwise } = &statement.kind {
            statements.extend(arms.iter().flat_map(|(_, body)| body).chain(otherwise));
        }
        next += 1;
    }
    statements
}

fn twice(name: &str, span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("`{name}` is declared twice")).hint("rename one")
}

impl Typer<'_> {
    /// The user's names come first, so that they keep their spelling.
    pub(super) fn declare(&mut self) {
        let (shape, chart) = (self.shape, &self.shape.chart);
        let states: Vec<_> = shape.regions.iter().flat_map(|&region| shape.states(region)).collect();
        let names = states.iter().map(|&state| shape.name(state).to_owned());
        self.add_enum("State", ["(none)".to_owned()].into_iter().chain(names));
        for (index, &state) in states.iter().enumerate() {
            self.state_members[state.index()] = index + 1;
            self.states.insert(shape.name(state), state);
        }
        let (state_type, top) = (Type::Enum(crate::program::STATES), chart.top[0]);
        self.active[top.index()] =
            Some(self.add_variable(st::chart::STATE, state_type, Role::Region(0), "The active top-level state"));
        self.add_function(st::chart::IS_IN, Purpose::IsIn, Some(crate::program::BOOL));
        for declared in &chart.enums {
            let outcome = self.declare_enum(declared);
            self.note(outcome);
        }
        let inferred = super::infer::variables(self);
        for variable in chart.variables.iter().chain(&inferred.undeclared) {
            let outcome = self.declare_variable(variable, variable.ty.as_ref().or(inferred.types.get(&variable.name)));
            self.note(outcome);
        }
        self.declare_events();
        for &region in &shape.regions[1..] {
            let (own, siblings) = (&chart.regions[region], shape.siblings(region));
            let owner = own.owner.map_or("Top", |owner| shape.name(owner));
            let name = match shape.states(region).next() {
                Some(only) if shape.is_fixed(region) => format!("{owner}_{}", shape.name(only)),
                _ if siblings.len() == 1 => owner.to_owned(),
                _ if !own.name.is_empty() => format!("{owner}_{}", own.name),
                _ => format!("{owner}_{}", siblings.iter().take_while(|&&sibling| sibling != region).count() + 1),
            };
            let role = Role::Region(own.owner.map_or(0, |owner| self.state_members[owner.index()]));
            let remark = format!("The active state within {owner}");
            self.active[region.index()] = Some(self.add_variable(&format!("{name}_State"), state_type, role, remark));
        }
    }

    pub(super) fn resolve(&self, ty: &code::Type, span: Span) -> Checked<Type> {
        match ty {
            code::Type::Basic(basic) => Ok(Type::Basic(*basic)),
            code::Type::Text => Ok(Type::Text),
            code::Type::Named(name) => self.enums.get(name).map(|&id| Type::Enum(id)).ok_or_else(|| {
                let known = [
                    "bool", "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t",
                    "float", "double", "time", "string",
                ];
                Diagnostic::error(span, format!("there is no type `{name}`"))
                    .hint(format!("use an enum of the chart, or one of: {}", known.join(", ")))
                    .suggest(name, known.into_iter().chain(self.enums.keys().map(String::as_str)))
            }),
        }
    }

    fn declare_enum(&mut self, declared: &chart::Enum) -> Checked<()> {
        let id = self.add_enum(&declared.name, declared.members.iter().map(|(name, _)| name.clone()));
        self.program.enums[id].is_declared = true;
        if self.enums.insert(declared.name.clone(), id).is_some() {
            return Err(twice(&declared.name, declared.span));
        }
        let (mut next, mut values) = (0, rustc_hash::FxHashSet::default());
        for (index, (name, value)) in declared.members.iter().enumerate() {
            if let Some(ExprKind::Constant { bits, .. }) = value
                .as_ref()
                .map(|value| self.constant(value, Type::Basic(Elementary::Int)))
                .transpose()?
                .map(|value| value.kind)
            {
                next = Elementary::Int.scalar().whole(bits) as i64;
            }
            if !values.insert(next) || next > i16::MAX.into() {
                let error = Diagnostic::error(declared.span, format!("`{name}` cannot have the number {next}"));
                return Err(error.hint("give each member a number of its own, up to 32767"));
            }
            (self.program.enums[id].members[index].value, next) = (next, next + 1);
            let member = build::constant(Type::Enum(id), index as u64);
            self.values.insert(format!("{}.{name}", declared.name), member.clone());
            if self.values.insert(name.clone(), member).is_some() {
                return Err(twice(name, declared.span));
            }
        }
        if values.is_empty() {
            Err(Diagnostic::error(declared.span, "this enum has no member").hint("add one"))
        } else {
            Ok(())
        }
    }

    fn declare_variable(&mut self, declared: &chart::Variable, ty: Option<&code::Type>) -> Checked<()> {
        let (name, span) = (&declared.name, declared.span);
        let role = match declared.role {
            chart::Role::Input => Role::Input,
            chart::Role::Output => Role::Output,
            chart::Role::Internal => Role::Internal,
            chart::Role::Constant => Role::Constant,
        };
        // It is declared whatever is amiss with it, so that its uses give no more errors.
        let ty = self.resolve(ty.unwrap_or(&code::Type::Basic(Elementary::Dint)), span);
        let id =
            self.add_variable(&super::infer::column(name), *ty.as_ref().unwrap_or(&crate::program::COUNT), role, "");
        self.program.variables[id].span = span;
        let initial = ty.and_then(|ty| declared.initial.as_ref().map(|initial| self.constant(initial, ty)).transpose());
        if self.values.insert(name.clone(), self.program.load(id)).is_some() {
            return Err(twice(name, span));
        }
        self.program.variables[id].initial = initial?;
        match role {
            Role::Constant if declared.initial.is_none() => {
                Err(Diagnostic::error(span, format!("the constant `{name}` has no value")).hint("add one, after `=`"))
            }
            _ => Ok(()),
        }
    }

    fn add_event(&mut self, name: &str) -> usize {
        *self.event_numbers.entry(name.to_owned()).or_insert_with(|| {
            self.events.push(Event { name: name.to_owned(), parameters: Vec::new(), is_declared: false });
            self.events.len() - 1
        })
    }

    fn declare_event(&mut self, declared: &Operation) -> Checked<()> {
        let number = self.add_event(&declared.name);
        if std::mem::replace(&mut self.events[number].is_declared, true) {
            return Err(twice(&declared.name, declared.span));
        }
        for parameter in &declared.parameters {
            let (name, ty) = (&parameter.name, self.resolve(&parameter.ty, parameter.span)?);
            if self.events[number].parameters.iter().any(|(own, _)| own == name) {
                return Err(twice(name, parameter.span));
            }
            // Events that lead to one transition share a parameter of the same name and type.
            let mut known = self.events.iter().flat_map(|event| &event.parameters);
            let known = known.find(|(own, id)| own == name && self.program.variables[*id].ty == ty).map(|&(_, id)| id);
            let held = known.unwrap_or_else(|| {
                self.add_variable(&format!("event_{name}"), ty, Role::Scratch, "An argument of the event being handled")
            });
            self.events[number].parameters.push((name.clone(), held));
        }
        Ok(())
    }

    fn declare_events(&mut self) {
        let chart = &self.shape.chart;
        for declared in &chart.events {
            let outcome = self.declare_event(declared);
            self.note(outcome);
        }
        chart.ports.iter().flat_map(|port| &port.provides).for_each(|name| _ = self.add_event(name));
        for trigger in chart.transitions.iter().flat_map(|(_, transition)| &transition.triggers) {
            match &trigger.kind {
                TriggerKind::Event(name) => _ = self.add_event(name),
                TriggerKind::AnyEvent if self.is_script() => _ = self.add_event(OTHER_EVENTS),
                _ => {}
            }
        }
        for statement in statements(chart) {
            if let StmtKind::Raise(name) | StmtKind::Send { event: name, .. } = &statement.kind {
                self.add_event(name);
            }
        }
        let name = |event: &Event| if event.name == OTHER_EVENTS { "other".to_owned() } else { event.name.clone() };
        let names: Vec<_> = ["(none)".to_owned()].into_iter().chain(self.events.iter().map(name)).collect();
        self.event_type = self.add_enum("Event", names);
    }

    /// The event that SCXML takes this name for: the longest that begins it. `None` if nothing would take it.
    pub fn event_for(&self, name: &str) -> Option<usize> {
        let prefixes = name.rmatch_indices('.').map(|(end, _)| &name[..end]);
        [name].into_iter().chain(prefixes).chain([OTHER_EVENTS]).find_map(|name| self.event_number(name))
    }
}
