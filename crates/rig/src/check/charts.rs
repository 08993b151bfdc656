//! The warnings of `check` on a chart.

use crate::Workspace;
use crate::charts::Chart;
use chart::VertexId;
use chartcode::{Goal, Lowered, Rivals};
use ir::GoalKind;
use rayon::prelude::*;
use source::Diagnostic;
use std::collections::HashMap;
use subject::Request;

/// A larger chart's states are judged by its arrows alone.
const MOST_TRANSITIONS_PROVED: usize = 300;
/// The solver's effort for a chart's states, and for one pair of guards.
const CONFLICTS: u64 = 10_000;
/// So many pairs of guards share a machine.
const PAIRS_AT_ONCE: usize = 8;

impl Workspace<'_> {
    pub(super) fn review(&self, chart: &Chart) -> Vec<Diagnostic> {
        let Ok(lowered) = &chart.lowered else { return Vec::new() };
        let (shape, vertices, connected) = (&lowered.shape, &lowered.shape.chart.vertices, lowered.connected());
        let mut unreachable = self.proved_unreachable(chart, lowered, &connected);
        let apart = vertices
            .iter()
            .filter(|(id, vertex)| vertex.kind.is_state() && shape.is_drawn(*id) && !connected[id.index()]);
        unreachable.extend(apart.map(|(id, _)| {
            (id, "no transition leads to it from the initial state; add one, or remove the state".to_owned())
        }));
        let warning = |state: VertexId, what: &str| {
            Diagnostic::warning(vertices[state].span, format!("the state `{}` is {what}", shape.name(state)))
        };
        // What is within such a state goes without saying.
        let outermost = unreachable
            .iter()
            .filter(|(state, _)| shape.chart.parent(**state).is_none_or(|parent| !unreachable.contains_key(&parent)));
        let mut warnings: Vec<_> = outermost.map(|(&state, why)| warning(state, "unreachable").hint(why)).collect();
        let dead_ends = lowered.dead_ends().into_iter().filter(|state| !unreachable.contains_key(state));
        warnings.extend(dead_ends.map(|state| {
            warning(state, "a dead end").hint("no transition leaves it; add one, or make it a final state")
        }));
        warnings.extend(self.overlaps(lowered));
        warnings.sort_by_key(|warning| warning.span);
        warnings
    }

    /// The states that arrows lead to, but whose guards never let the chart get there. Each has its reason.
    fn proved_unreachable(&self, chart: &Chart, lowered: &Lowered, connected: &[bool]) -> HashMap<VertexId, String> {
        let prove = || {
            let codes = &lowered.typed.transitions;
            (codes.len() <= MOST_TRANSITIONS_PROVED).then_some(())?;
            let cycle = table::default_cycle(&chart.name.text, &self.library, self.cycle);
            let request =
                Request { unit: chart.name.to_string(), criteria: vec![GoalKind::State], cycle, ..Request::default() };
            let subject = self.subject(&request).ok()?;
            let states: HashMap<_, _> = chart
                .goals
                .iter()
                .filter_map(|&(goal, span)| match goal {
                    Goal::State(state) if connected[state.index()] => Some((span, state)),
                    _ => None,
                })
                .collect();
            let states: HashMap<_, _> =
                subject.goals.iter().filter_map(|goal| Some((goal.targets[0], *states.get(&goal.span)?))).collect();
            let mut targets: Vec<_> = states.keys().copied().collect();
            targets.sort_unstable();
            let proofs = generate::unreachable(&subject, &targets, CONFLICTS);
            Some(proofs.into_iter().map(|(target, proof)| (states[&target], proof.reason)).collect())
        };
        prove().unwrap_or_default()
    }

    fn overlaps(&self, lowered: &Lowered) -> Vec<Diagnostic> {
        let transitions = &lowered.shape.chart.transitions;
        // Pairs whose guards read alike have one answer.
        let (pairs, mut distinct, mut numbers) = (lowered.rivals().collect::<Vec<_>>(), Vec::new(), HashMap::new());
        let key = |pair: &Rivals| (pair.map(|id| transitions[id].condition()), lowered.read_by(*pair));
        let mut number =
            |pair: &Rivals| *numbers.entry(key(pair)).or_insert_with(|| (distinct.len(), distinct.push(*pair)).0);
        let numbered: Vec<_> = pairs.iter().map(&mut number).collect();
        let answers: Vec<_> = distinct
            .par_chunks(PAIRS_AT_ONCE)
            .flat_map_iter(|pairs| self.shared_values(lowered, pairs).unwrap_or(vec![None; pairs.len()]))
            .collect();
        let warning = |(&[first, second], number): (&Rivals, usize)| {
            let (values, winner) = (answers[number].as_ref()?, lowered.shape.describe(first));
            let when = if values.is_empty() { "always".to_owned() } else { format!("when {values}") };
            let message =
                format!("the guards of `{winner}` and `{}` overlap: both hold {when}", lowered.shape.describe(second));
            let warning = Diagnostic::warning(transitions[second].span, message)
                .note(transitions[first].span, "this one is then taken");
            Some(warning.hint("if that is not meant, make the guards exclude one another"))
        };
        pairs.iter().zip(numbered).filter_map(warning).collect()
    }

    /// For each pair, values for which both guards hold, if there are any.
    fn shared_values(&self, lowered: &Lowered, pairs: &[Rivals]) -> Option<Vec<Option<String>>> {
        let (program, sources) = (lowered.overlap_program(pairs), &source::Sources::default());
        let mut library = st::Library::parse(&[], self.library.settings.clone(), sources);
        let block = chartcode::Block::of(&program, "", &library.settings, sources);
        library.add_charts(vec![(block.file, Vec::new())]);
        let request = Request {
            unit: program.ident.clone(),
            criteria: vec![GoalKind::Transition],
            cycle: 1_000_000,
            ..Request::default()
        };
        let subject = subject::build(&request, &library, sources).ok()?;
        let target =
            |&(_, span): &(Goal, source::Span)| Some(subject.goals.iter().find(|goal| goal.span == span)?.targets[0]);
        let targets = block.goals.iter().map(target).collect::<Option<Vec<_>>>()?;
        let values = |(&pair, memory): (&Rivals, Option<Vec<u8>>)| {
            let memory = memory?;
            let shown = |(ident, name): (&str, &str)| {
                let input = &subject.inputs.iter().find(|input| input.variable.name == ident)?.variable;
                Some(format!(
                    "{name} = {}",
                    ir::literal::show(&subject.machine.types, input.ty, &memory[input.offset as usize..])
                ))
            };
            Some(lowered.read_by(pair).into_iter().filter_map(shown).collect::<Vec<_>>().join(", "))
        };
        Some(pairs.iter().zip(generate::first_cycles(&subject, &targets, CONFLICTS)).map(values).collect())
    }
}
