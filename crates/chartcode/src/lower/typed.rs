//! The chart's own code, typed once.

use crate::program::{Block, Expr};
use crate::shape::Shape;
use crate::typing::Typer;
use chart::{Kind, Transition, TriggerKind};
use rustc_hash::{FxHashMap, FxHashSet};
use source::Span;

/// By the index of each vertex and transition.
#[derive(Default)]
pub struct Typed {
    pub states: Vec<StateCode>,
    pub transitions: Vec<TransitionCode>,
    /// The names of the events, by their numbers.
    pub events: Vec<String>,
    /// It has no events, and takes one step in each cycle.
    pub is_cyclic: bool,
}

pub struct StateCode {
    pub entry: Block,
    pub during: Block,
    pub exit: Block,
}

#[derive(Default)]
pub struct TransitionCode {
    /// The numbers of the events that trigger it, in order.
    pub events: Vec<usize>,
    /// How long its source must have been active, with the trigger's place.
    pub times: Vec<(Expr, Span)>,
    pub changes: Vec<Expr>,
    /// It has no trigger.
    pub completes: bool,
    pub guard: Option<Expr>,
    pub effect: Block,
}

impl TransitionCode {
    /// Whether it can fire with no event.
    pub fn is_polled(&self) -> bool {
        self.completes || !self.times.is_empty() || !self.changes.is_empty()
    }
}

/// The transition whose triggers fire this one: itself, or the one that leaves its join.
fn triggering<'s>(shape: &'s Shape, transition: &'s Transition) -> &'s Transition {
    let join = transition.targets.first().filter(|&&target| shape.kind(target) == Kind::Join);
    join.and_then(|&join| shape.outgoing(join).first()).map_or(transition, |&id| &shape.chart.transitions[id])
}

/// For each transition, the events that trigger it.
fn events(typer: &Typer<'_>) -> Vec<Vec<usize>> {
    let (shape, mut taken_by) = (typer.shape, FxHashMap::<&str, Vec<usize>>::default());
    for (number, event) in typer.events.iter().enumerate() {
        let prefixes = event.name.match_indices('.').map(|(end, _)| &event.name[..end]).filter(|_| typer.is_script());
        prefixes.chain([&*event.name]).for_each(|name| taken_by.entry(name).or_default().push(number));
    }
    let named = |transition: &Transition| {
        let names = transition.triggers.iter().filter_map(|trigger| match &trigger.kind {
            TriggerKind::Event(name) => taken_by.get(&**name),
            _ => None,
        });
        names.flatten().copied().collect::<Vec<_>>()
    };
    let of = |transition: &Transition| {
        let mut events = named(triggering(shape, transition));
        if transition.triggers.iter().any(|trigger| matches!(trigger.kind, TriggerKind::AnyEvent)) {
            // UML's takes only the events that its state has no other transition for.
            let others = shape.outgoing(transition.source).iter().filter(|_| !typer.is_script());
            let others: FxHashSet<_> = others.flat_map(|&id| named(&shape.chart.transitions[id])).collect();
            events.extend((0..typer.events.len()).filter(|event| !others.contains(event)));
        }
        events.sort_unstable();
        events.dedup();
        events
    };
    shape.chart.transitions.iter().map(|(_, transition)| of(transition)).collect()
}

/// For each transition, the events of which one is being handled when it is taken.
fn handled(shape: &Shape, codes: &[TransitionCode]) -> Vec<Vec<Option<usize>>> {
    let (chart, mut pending) = (&shape.chart, Vec::new());
    for ((id, transition), code) in chart.transitions.iter().zip(codes) {
        let kind = shape.kind(transition.source);
        if kind.is_state() || matches!(kind, Kind::Initial | Kind::History { .. }) {
            let is_polled = code.completes
                || transition
                    .triggers
                    .iter()
                    .any(|trigger| matches!(trigger.kind, TriggerKind::After(_) | TriggerKind::When(_)));
            pending.extend(
                code.events.iter().copied().map(Some).chain(is_polled.then_some(None)).map(|event| (id, event)),
            );
        }
    }
    let mut handled = vec![Vec::new(); codes.len()];
    while let Some((id, event)) = pending.pop() {
        if !handled[id.index()].contains(&event) {
            handled[id.index()].push(event);
            let passed = chart.transitions[id].targets.iter().filter(|&&target| !shape.kind(target).is_state());
            pending.extend(passed.flat_map(|&target| shape.outgoing(target)).map(|&next| (next, event)));
        }
    }
    handled
}

impl Typed {
    pub fn of(typer: &mut Typer<'_>) -> Self {
        let (shape, chart) = (typer.shape, &typer.shape.chart);
        let state = |(_, vertex): (_, &chart::Vertex)| StateCode {
            entry: typer.actions(&vertex.entry),
            during: typer.actions(&vertex.during),
            exit: typer.actions(&vertex.exit),
        };
        let states = chart.vertices.iter().map(state).collect();
        let code = |((_, transition), events)| TransitionCode {
            events,
            completes: triggering(shape, transition).triggers.is_empty(),
            ..TransitionCode::default()
        };
        let mut transitions: Vec<_> = chart.transitions.iter().zip(events(typer)).map(code).collect();
        let has_parameters = typer.events.iter().any(|event| !event.parameters.is_empty());
        let mut handled = if has_parameters { handled(shape, &transitions) } else { Vec::new() }.into_iter();
        for ((_, transition), code) in chart.transitions.iter().zip(&mut transitions) {
            typer.handled = handled.next().unwrap_or_default();
            for trigger in &transition.triggers {
                match &trigger.kind {
                    TriggerKind::After(time) => {
                        let time = typer.duration(time);
                        code.times.extend(typer.note(time).map(|time| (time, trigger.span)));
                    }
                    TriggerKind::When(condition) => {
                        let condition = typer.condition(condition);
                        code.changes.extend(typer.note(condition));
                    }
                    _ => {}
                }
            }
            let guard = transition
                .guard
                .as_ref()
                .and_then(|guard| guard.condition.as_ref())
                .map(|guard| typer.condition(guard));
            code.guard = guard.and_then(|guard| typer.note(guard));
            code.effect = typer.actions(&transition.effect);
        }
        Self {
            states,
            transitions,
            events: typer.events.iter().map(|event| event.name.clone()).collect(),
            is_cyclic: false,
        }
    }
}
