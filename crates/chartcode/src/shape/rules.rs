//! What a chart's structure must keep to.

use super::Shape;
use chart::{Kind, Rules, Transition, TriggerKind, VertexId};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;
use source::{Diagnostic, Span};

type Checked = chart::Checked<()>;

fn refuse(span: Span, message: String, hint: &str) -> Checked {
    Err(Diagnostic::error(span, message).hint(hint))
}

impl Shape {
    /// `the choice `c1``.
    pub fn called(&self, vertex: VertexId) -> String {
        let (own, noun) = (&self.chart.vertices[vertex], self.kind(vertex).noun());
        match self.chart.parent(vertex) {
            _ if !own.name.is_empty() && own.name != "[*]" => format!("the {noun} `{}`", own.name),
            Some(parent) => format!("the {noun} in `{}`", self.name(parent)),
            None => format!("the {noun} of `{}`", self.chart.name),
        }
    }

    pub(super) fn errors(&self) -> Vec<Diagnostic> {
        if self.chart.top.is_empty() {
            let error = Diagnostic::error(self.chart.span, format!("the chart `{}` has no state", self.chart.name));
            return vec![error.hint("add one, as in `[*] --> Idle`")];
        }
        let vertices = self.chart.vertices.iter().map(|(id, _)| self.check_vertex(id));
        let transitions = self.chart.transitions.iter().map(|(_, transition)| self.check_transition(transition));
        let errors: Vec<_> = vertices.chain(transitions).filter_map(Result::err).collect();
        if errors.is_empty() {
            Vec::from_iter(self.check_junctions().and_then(|()| self.check_starts()).err())
        } else {
            errors
        }
    }

    fn check_vertex(&self, id: VertexId) -> Checked {
        let (vertex, outgoing) = (&self.chart.vertices[id], self.outgoing(id));
        let refuse = |what: &str, hint: &str| refuse(vertex.span, format!("{} {what}", self.called(id)), hint);
        let has_actions = !(vertex.entry.is_empty() && vertex.exit.is_empty() && vertex.during.is_empty());
        let unguarded = outgoing.iter().filter(|&&id| self.chart.transitions[id].guard.is_none()).count();
        let is_second = || {
            self.chart.regions[vertex.region].vertices.iter().find(|&&other| self.kind(other) == Kind::Initial)
                != Some(&id)
        };
        match vertex.kind {
            Kind::State | Kind::Parallel => Ok(()),
            _ if !vertex.regions.is_empty() => refuse("holds states", "make it a state, or move them out of it"),
            Kind::Final if !outgoing.is_empty() => {
                refuse("has a transition that leaves it", "start that one from the state that holds it")
            }
            Kind::Final => Ok(()),
            _ if has_actions => refuse("has an action of its own", "put the action on a transition"),
            Kind::Initial if is_second() => refuse("is the second in its region", "keep one"),
            Kind::Initial | Kind::History { .. } if unguarded > 1 => refuse(
                "has several transitions with no guard",
                "keep one; for parallel regions, divide the state with `--`",
            ),
            Kind::History { .. } => Ok(()),
            _ if outgoing.is_empty() && !self.incoming(id).is_empty() => {
                refuse("leads nowhere", "add a transition that leaves it")
            }
            Kind::Fork => {
                self.check_apart(&self.destinations(&Transition::new(id, vec![id], vertex.span)), vertex.span)
            }
            Kind::Join => {
                let sources: Vec<_> = self.incoming(id).iter().map(|&id| self.chart.transitions[id].source).collect();
                self.check_apart(&sources, vertex.span)
            }
            _ => Ok(()),
        }
    }

    fn check_apart(&self, vertices: &[VertexId], span: Span) -> Checked {
        // Sorted by their regions, two that clash are neighbours.
        let mut vertices = vertices.to_vec();
        vertices.sort_by_key(|&vertex| self.extent(self.region_of(vertex)).start);
        let Some(pair) = vertices.windows(2).find(|pair| !self.are_orthogonal(pair[0], pair[1])) else { return Ok(()) };
        let message = format!("`{}` and `{}` cannot be active together", self.name(pair[0]), self.name(pair[1]));
        refuse(span, message, "put each in a region of its own, within one parallel state")
    }

    fn check_transition(&self, transition: &Transition) -> Checked {
        let (source, span, from) = (transition.source, transition.span, self.kind(transition.source));
        let refuse =
            |what: &str, hint: &str| refuse(span, format!("this transition from {} {what}", self.called(source)), hint);
        let is_event = |trigger: &chart::Trigger| matches!(trigger.kind, TriggerKind::Event(_));
        let may_wait =
            from == Kind::Join && self.outgoing(source).len() == 1 && transition.triggers.iter().all(is_event);
        if !from.is_state() && !transition.triggers.is_empty() && !may_wait {
            let hint = "only a state waits for a trigger: remove it, or make it a guard in square brackets";
            return refuse(&format!("has the trigger `{}`", transition.triggers[0].text), hint);
        }
        match transition.targets.first().map(|&target| self.kind(target)) {
            None if from.is_state() => Ok(()),
            None => refuse("has no target", "give it one"),
            Some(Kind::Initial) => refuse("ends at an initial pseudostate", "lead it to a state"),
            Some(Kind::Fork | Kind::Join) if from == Kind::Fork => {
                refuse("ends at a fork or join", "put a state between them")
            }
            _ if from == Kind::Fork && transition.guard.is_some() => {
                refuse("has a guard", "a fork takes all its branches; put a choice before it")
            }
            _ if self.scope(transition).is_none() => refuse(
                "crosses into another top region",
                "put the regions into one state, which it can leave and enter",
            ),
            _ => self.check_apart(&transition.targets, span),
        }
    }

    /// A junction's guards are all tested before anything is done, so nothing could end a loop of them.
    fn check_junctions(&self) -> Checked {
        let is_static = |vertex| matches!(self.kind(vertex), Kind::Junction | Kind::EntryPoint | Kind::ExitPoint);
        let ends = self
            .chart
            .transitions
            .iter()
            .filter_map(|(_, transition)| Some([transition.source, *transition.targets.first()?]));
        let edges: Vec<_> = ends
            .filter(|ends| ends.iter().all(|&end| is_static(end)))
            .map(|[a, b]| (a.index() as u32, b.index() as u32))
            .collect();
        let graph = DiGraph::<(), ()>::from_edges(edges);
        let Some(looping) =
            kosaraju_scc(&graph).into_iter().find(|part| part.len() > 1 || graph.contains_edge(part[0], part[0]))
        else {
            return Ok(());
        };
        let junction = VertexId::new(looping[0].index());
        refuse(
            self.chart.vertices[junction].span,
            format!("{} leads back to itself", self.called(junction)),
            "use a choice, whose guards see what the actions have done",
        )
    }

    /// The other regions are still to be entered when a parallel one starts, so its start cannot leave them.
    fn check_starts(&self) -> Checked {
        let is_start = |kind| matches!(kind, Kind::Initial | Kind::History { .. });
        for (start, vertex) in self.chart.vertices.iter().filter(|(_, vertex)| is_start(vertex.kind)) {
            let is_bound = |&region: &_| self.chart.rules == Rules::Scxml || self.siblings(region).len() > 1;
            let Some(bound) = self.outward(vertex.region).find(is_bound) else { continue };
            let bounds = if self.is_fixed(bound) && vertex.region == bound { self.siblings(bound) } else { &[bound] };
            let (mut pending, mut seen) = (vec![start], FxHashSet::default());
            while let Some(from) = pending.pop() {
                for transition in self.outgoing(from).iter().map(|&id| &self.chart.transitions[id]) {
                    if !transition
                        .targets
                        .iter()
                        .all(|&target| bounds.iter().any(|&bound| self.contains(bound, target)))
                    {
                        let message = format!("this transition leaves the region that {} starts", self.called(start));
                        return refuse(transition.span, message, "lead it to a state of that region");
                    }
                    pending.extend(
                        transition
                            .targets
                            .iter()
                            .filter(|&&target| !self.kind(target).is_state() && seen.insert(target)),
                    );
                }
            }
        }
        Ok(())
    }
}
