//! What a reviewer looks for in a chart: states that nothing enters, states that nothing leaves, and guards that overlap.

use crate::program::{self, Expr, ExprKind, Function, Goal, Program, Purpose, Role, Stmt, StmtKind, VariableId};
use crate::{Lowered, build};
use chart::{Kind, RegionId, TransitionId, VertexId};
use ir::Arena;
use rustc_hash::FxHashMap;

/// Two transitions from one vertex that one trigger may fire. The first wins.
pub type Rivals = [TransitionId; 2];

impl Lowered {
    /// For each vertex, whether some arrows lead to it, whatever their guards. Proofs rest on this, so in doubt they do.
    pub fn connected(&self) -> Vec<bool> {
        let (shape, chart) = (&self.shape, &self.shape.chart);
        let (mut is_reached, mut has_started) = (vec![false; chart.vertices.len()], vec![false; chart.regions.len()]);
        let (mut starting, mut entered): (Vec<RegionId>, Vec<VertexId>) = (chart.top.clone(), Vec::new());
        loop {
            if let Some(region) = starting.pop() {
                if !std::mem::replace(&mut has_started[region.index()], true) {
                    let initial = chart.regions[region].vertices.iter().copied().find(|&own| shape.starts(own));
                    let only = shape.states(region).next().filter(|_| initial.is_none());
                    starting.extend(only.iter().flat_map(|&only| &chart.vertices[only].regions));
                    entered.extend(initial.or(only));
                }
                continue;
            }
            let Some(vertex) = entered.pop() else { return is_reached };
            if std::mem::replace(&mut is_reached[vertex.index()], true) {
                continue;
            }
            if let Kind::History { .. } = shape.kind(vertex) {
                let region = shape.region_of(vertex);
                starting.extend(shape.outgoing(vertex).is_empty().then_some(region));
                // A region that a deep history finds in its final state starts anew, at any depth.
                starting.extend(&shape.within(region)[1..]);
            }
            for transition in shape.outgoing(vertex).iter().map(|&id| &chart.transitions[id]) {
                let Some(scope) = shape.scope(transition) else { continue };
                let targets = shape.destinations(transition);
                let path: Vec<_> = targets
                    .iter()
                    .flat_map(|&target| chart.lineage(target).take_while(|&own| shape.contains(scope, own)))
                    .collect();
                let regions = path.iter().flat_map(|&own| &chart.vertices[own].regions).chain([&scope]);
                starting
                    .extend(regions.filter(|&&region| !targets.iter().any(|&target| shape.contains(region, target))));
                entered.extend(path.into_iter().chain(transition.targets.iter().copied()));
            }
        }
    }

    /// The simple states that are not final, and that no transition leaves.
    pub fn dead_ends(&self) -> Vec<VertexId> {
        let (shape, chart) = (&self.shape, &self.shape.chart);
        // A transition from another region of a parallel state may leave them too.
        let mut is_left = vec![false; chart.vertices.len()];
        for (_, transition) in chart
            .transitions
            .iter()
            .filter(|(_, own)| !matches!(shape.kind(own.source), Kind::Initial | Kind::History { .. }))
        {
            let left = shape
                .scope(transition)
                .and_then(|scope| chart.lineage(transition.source).find(|&own| shape.region_of(own) == scope));
            let leads_on =
                left.is_some_and(|left| transition.targets != [left] || !chart.vertices[left].regions.is_empty());
            left.into_iter().for_each(|left| is_left[left.index()] |= leads_on);
        }
        let has_company =
            |state: VertexId| shape.outward(shape.region_of(state)).any(|region| shape.states(region).nth(1).is_some());
        let is_stuck = |state: VertexId| has_company(state) && !chart.lineage(state).any(|own| is_left[own.index()]);
        let simple =
            chart.vertices.iter().filter(|(_, vertex)| vertex.kind == Kind::State && vertex.regions.is_empty());
        simple.map(|(id, _)| id).filter(|&state| shape.is_drawn(state) && is_stuck(state)).collect()
    }

    /// A later transition with no guard is meant as an `else`, and so is no rival of one with a guard.
    pub fn rivals(&self) -> impl Iterator<Item = Rivals> {
        let (shape, codes) = (&self.shape, &self.typed.transitions);
        let branching = shape.chart.vertices.iter().filter(|(_, vertex)| vertex.kind != Kind::Fork);
        branching.flat_map(move |(vertex, _)| {
            let mut by_trigger = FxHashMap::<Option<usize>, Vec<TransitionId>>::default();
            let mut pairs = Vec::new();
            for &id in shape.outgoing(vertex) {
                let (code, transition) = (&codes[id.index()], &shape.chart.transitions[id]);
                let is_polled = (code.completes || !code.changes.is_empty()) && !transition.targets.is_empty();
                let is_fallback =
                    transition.triggers.iter().any(|own| matches!(own.kind, chart::TriggerKind::AnyEvent));
                for trigger in
                    code.events.iter().copied().map(Some).chain(is_polled.then_some(None)).filter(|_| !is_fallback)
                {
                    let earlier = by_trigger.entry(trigger).or_default();
                    let competes =
                        |first: &&TransitionId| self.condition(id).is_some() || self.condition(**first).is_none();
                    pairs.extend(earlier.iter().filter(competes).take(MOST_RIVALS).map(|&first| [first, id]));
                    earlier.push(id);
                }
            }
            pairs.sort_by_key(|pair| pair.map(TransitionId::index));
            pairs.dedup();
            pairs
        })
    }

    /// Its guard, and what it waits for with `when`.
    pub fn condition(&self, id: TransitionId) -> Option<Expr> {
        let code = &self.typed.transitions[id.index()];
        build::all(
            build::any(code.changes.clone()).filter(|_| code.events.is_empty()).into_iter().chain(code.guard.clone()),
        )
    }

    /// A program whose inputs are all that some rivals' guards read. It reaches the goal of transition *n* when both
    /// guards of pair *n* hold.
    pub fn overlap_program(&self, pairs: &[Rivals]) -> Program {
        let (mut variables, mut numbers, mut body) = (Arena::default(), FxHashMap::default(), Vec::new());
        for (index, pair) in pairs.iter().enumerate() {
            let mut both = build::all(pair.iter().filter_map(|&id| self.condition(id))).unwrap_or(build::boolean(true));
            renumber(&mut both, &mut |own| {
                let variable = &self.program.variables[own];
                let role = if variable.role == Role::Constant { Role::Constant } else { Role::Input };
                *numbers.entry(own).or_insert_with(|| variables.add(program::Variable { role, ..variable.clone() }))
            });
            let goal = StmtKind::Reach(Goal::Transition(TransitionId::new(index)), index.to_string());
            body.push(build::when(both, vec![Stmt { kind: goal, span: self.program.span }]));
        }
        let mut functions = Arena::default();
        functions.add(Function {
            ident: "step".to_owned(),
            purpose: Purpose::Step,
            parameters: Vec::new(),
            locals: Vec::new(),
            returns: None,
            body,
        });
        let Program { ident, span, enums, texts, .. } = &self.program;
        Program {
            ident: ident.clone(),
            span: *span,
            enums: enums.clone(),
            variables,
            functions,
            texts: texts.clone(),
            dead: Vec::new(),
            matches_prefixes: false,
        }
    }

    /// The identifiers of the variables that two rivals' guards read, each with the name that the chart uses.
    pub fn read_by(&self, pair: Rivals) -> Vec<(&str, &str)> {
        let mut names = Vec::new();
        for condition in pair.iter().filter_map(|&id| self.condition(id)) {
            condition.each(&mut |part| {
                let ExprKind::Variable(id) = part.kind else { return };
                let program::Variable { ident, role, .. } = &self.program.variables[id];
                let name = (&**ident, if *role == Role::Scratch { ident.trim_start_matches("event_") } else { ident });
                names.extend((*role != Role::Constant && !names.contains(&name)).then_some(name));
            });
        }
        names
    }
}

/// A transition is compared with this many earlier ones at most.
const MOST_RIVALS: usize = 64;

fn renumber(expr: &mut Expr, number: &mut impl FnMut(VariableId) -> VariableId) {
    if let ExprKind::Variable(id) = &mut expr.kind {
        *id = number(*id);
    }
    expr.operands_mut().iter_mut().for_each(|operand| renumber(operand, number));
}
