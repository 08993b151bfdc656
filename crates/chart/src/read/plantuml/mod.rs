//! PlantUML's state diagrams.

mod description;
mod lines;
mod statement;
mod states;

use super::Found;
use super::draft::Draft;
use super::label::{self, Label, NamedParameters, first_word};
use crate::code::{Action, Expr, ExprKind, Snippet};
use crate::{Checked, Kind, Rules, Transition, TransitionId, TriggerKind, VertexId};
use description::{Moment, Part};
use lines::Diagram;
use rustc_hash::{FxHashMap, FxHashSet};
use source::{Diagnostic, FileId, Span};
use statement::{Declaration, Statement};
use states::{Place, States};

/// What has no number comes after all that have one.
const LAST: f64 = f64::MAX;

struct Reader<'t> {
    draft: Draft,
    states: States<'t>,
    here: Place,
    notes: FxHashSet<&'t str>,
    /// For each open brace, its line and the place outside it.
    open: Vec<(Span, Place)>,
    /// By transition.
    priorities: Vec<f64>,
    actions: Vec<(f64, VertexId, Moment, Action)>,
    parameters: Vec<NamedParameters>,
    /// The errors that stand unless an arrow has the event, or it is declared.
    doubts: Vec<(String, Diagnostic)>,
}

pub fn read(stem: &str, text: &str, file: FileId) -> Vec<Found> {
    let diagrams = lines::diagrams(text, file);
    // PlantUML numbers its pictures in this way.
    let unnamed = |index| if index == 0 { stem.to_owned() } else { format!("{stem}_{index:03}") };
    let named = diagrams.iter().enumerate().map(|(index, each)| (each.name.clone().unwrap_or(unnamed(index)), each));
    named.filter_map(|(name, diagram)| chart(&name, diagram)).collect()
}

fn is_state_diagram<'t>(diagram: &Diagram, statements: impl Iterator<Item = &'t Statement<'t>>) -> bool {
    let (mut has_state, mut is_foreign) = (!diagram.declarations.is_empty(), false);
    for statement in statements {
        match statement {
            Statement::Arrow { source, target, .. } if source.ends_with(']') || target.ends_with(']') => return true,
            Statement::State(_) => has_state = true,
            Statement::Foreign => is_foreign = true,
            _ => {}
        }
    }
    has_state && !is_foreign
}

fn chart(name: &str, diagram: &Diagram) -> Option<Found> {
    let statements = statement::statements(&diagram.lines);
    let is_cut_short = statements.last().is_some_and(|(_, last)| last.is_err())
        && diagram.lines.iter().any(|line| line.text().starts_with("[*]"));
    if !is_cut_short && !is_state_diagram(diagram, statements.iter().flat_map(|(_, statement)| statement)) {
        return None;
    }
    let (states, here, notes, open, priorities, actions, parameters, doubts) = Default::default();
    let draft = Draft::new(name, diagram.span, Rules::InnerFirst);
    let mut reader = Reader { draft, states, here, notes, open, priorities, actions, parameters, doubts };
    diagram.error.iter().for_each(|error| reader.draft.report(error.clone()));
    diagram.declarations.iter().for_each(|line| reader.draft.declare(line));
    for (line, statement) in statements {
        let taken = statement.and_then(|statement| reader.take(line, statement));
        if reader.draft.keep(taken).is_none() && line.text().ends_with('{') {
            reader.open.push((line.span(), reader.here));
        }
        if reader.draft.is_full() {
            return Some(reader.draft.finish(Vec::new()));
        }
    }
    Some(reader.finish())
}

fn unknown(line: &Snippet) -> Diagnostic {
    let (text, word) = (line.one_line(), first_word(line.text()).0);
    let error = Diagnostic::error(line.span(), format!("`{text}` is no line of a state diagram"));
    match word {
        "state" => {
            error.hint("write `state Name`, `state \"Long name\" as Name` or `state Name {`, each on a line of its own")
        }
        "frame" | "package" | "rectangle" => error.hint(format!("remove the {word}, or make it a `state`")),
        _ if text.contains("->") || text.contains("<-") => {
            error.hint("write `Source --> Target : label`; a state's name has only letters, digits and `_`")
        }
        _ => error.hint("write `A --> B : label`, `A : entry / action` or `state A`, or begin a comment with `'`"),
    }
}

impl<'t> Reader<'t> {
    fn take(&mut self, line: &'t Snippet, statement: Statement<'t>) -> Checked<()> {
        match statement {
            Statement::Arrow { source, target, .. } if self.notes.contains(source) || self.notes.contains(target) => {}
            Statement::Arrow { source, target, label } => {
                let mut end =
                    |text, star| self.states.end(&mut self.draft, self.here, text, line.slice(text).span(), star);
                let (source, target) = (end(source, Kind::Initial)?, end(target, Kind::Final)?);
                let quoted = label.trim().strip_prefix('"').and_then(|label| label.strip_suffix('"'));
                let mut label = label::label(&mut self.draft, &line.slice(quoted.unwrap_or(label)))?;
                for trigger in label.triggers.iter_mut().filter(|trigger| trigger.text.eq_ignore_ascii_case("do")) {
                    trigger.kind = TriggerKind::When(Expr { kind: ExprKind::Bool(true), span: trigger.span });
                }
                self.add_transition(Transition::new(source, vec![target], line.span()), label);
            }
            Statement::State(declaration) => self.declare(line, &declaration)?,
            Statement::Description { state, text } => {
                // `title: Pump`.
                if ["title", "caption", "header", "footer"].contains(&state) && description::is_remark(text) {
                    return Ok(());
                }
                let state = self.states.named(&mut self.draft, self.here, state, line.slice(state).span())?;
                self.describe(state, line, text)?;
            }
            Statement::Close => {
                let error = || Diagnostic::error(line.span(), "no state is open here").hint("remove this line");
                self.here = self.open.pop().ok_or_else(error)?.1;
            }
            Statement::NextRegion => self.here.index += 1,
            Statement::PlainDots => self.states.has_plain_dots = true,
            Statement::Note(name) => self.notes.extend([name]),
            Statement::Layout => {}
            Statement::Foreign | Statement::Unknown => return Err(unknown(line)),
        }
        Ok(())
    }

    fn declare(&mut self, line: &Snippet, declaration: &Declaration<'t>) -> Checked<()> {
        let span = line.slice(declaration.name).span();
        let state = self.states.declare(&mut self.draft, self.here, declaration.name, span)?;
        let vertex = &mut self.draft.chart.vertices[state];
        if let Some(kind) = declaration.kind {
            if vertex.kind != Kind::State && vertex.kind != kind {
                let message = format!("`{}` is declared as {} and as {}", vertex.name, vertex.kind.noun(), kind.noun());
                return Err(Diagnostic::error(span, message).hint("keep one stereotype"));
            }
            vertex.kind = kind;
        }
        let shown = declaration.shown.filter(|&shown| shown != vertex.name);
        vertex.remarks.extend(shown.into_iter().flat_map(|shown| shown.split("\\n")).map(str::to_owned));
        if declaration.opens {
            self.open.push((line.span(), self.here));
            self.here = Place { owner: Some(state), index: 0 };
        }
        declaration.description.map_or(Ok(()), |text| self.describe(state, line, text))
    }

    fn describe(&mut self, state: VertexId, line: &Snippet, text: &str) -> Checked<()> {
        for part in description::parts(&mut self.draft, &line.slice(text))? {
            match part {
                Part::Remark(remark) => self.draft.chart.vertices[state].remarks.push(remark),
                Part::Action(moment, priority, action) => {
                    self.actions.push((priority.unwrap_or(LAST), state, moment, action))
                }
                Part::Internal(label, doubt) => {
                    self.doubts.extend(doubt);
                    self.add_transition(Transition::new(state, Vec::new(), line.span()), *label);
                }
            }
        }
        Ok(())
    }

    fn add_transition(&mut self, transition: Transition, label: Label) {
        let Label { priority, triggers, guard, effect, parameters } = label;
        self.draft.chart.transitions.add(Transition { triggers, guard, effect, ..transition });
        self.priorities.push(priority.unwrap_or(LAST));
        self.parameters.extend(parameters);
    }

    /// A state's numbered transitions trade places with its others, and with no other state's.
    fn order_transitions(&mut self) {
        let (transitions, mut by_source) =
            (&mut self.draft.chart.transitions, FxHashMap::<_, Vec<TransitionId>>::default());
        transitions.iter().for_each(|(id, transition)| by_source.entry(transition.source).or_default().push(id));
        for slots in by_source.values() {
            let mut ordered: Vec<_> =
                slots.iter().map(|&id| (self.priorities[id.index()], transitions[id].clone())).collect();
            ordered.sort_by(|a, b| a.0.total_cmp(&b.0));
            slots.iter().zip(ordered).for_each(|(&slot, (_, transition))| transitions[slot] = transition);
        }
    }

    fn report_doubts(&mut self) {
        let arrows = self.draft.chart.transitions.iter().filter(|(_, transition)| !transition.targets.is_empty());
        let events: FxHashSet<_> = arrows.flat_map(|(_, arrow)| &arrow.triggers).map(|trigger| &trigger.text).collect();
        self.doubts.retain(|(event, _)| !events.contains(event) && self.draft.event(event).is_none());
        self.doubts.drain(..).for_each(|(_, error)| self.draft.report(error));
    }

    fn finish(mut self) -> Found {
        if let Some(&(span, _)) = self.open.last() {
            self.draft.report(Diagnostic::error(span, "this state is never closed").hint("end it with `}`"));
        }
        if self.priorities.iter().any(|&priority| priority != LAST) {
            self.order_transitions();
        }
        if !self.doubts.is_empty() {
            self.report_doubts();
        }
        for parameters in &self.parameters {
            self.draft.keep(parameters.check(&self.draft));
        }
        self.actions.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, state, moment, action) in self.actions {
            let state = &mut self.draft.chart.vertices[state];
            match moment {
                Moment::Entry => state.entry.push(action),
                Moment::Exit => state.exit.push(action),
                Moment::During => state.during.push(action),
            }
        }
        self.states.finish(&mut self.draft);
        self.draft.finish(Vec::new())
    }
}
