//! Transitions and their triggers.

use super::Reader;
use super::element::Element;
use crate::code::{self, ExprKind, Snippet};
use crate::read::label::{self, Label};
use crate::{Checked, Rules, Transition, Trigger, TriggerKind, VertexId};
use rustc_hash::FxHashMap;
use source::{Diagnostic, Span};

impl<'x> Reader<'_, 'x> {
    pub(super) fn transition(
        &mut self,
        element: Element<'x>,
        vertices: &FxHashMap<Element<'x>, VertexId>,
    ) -> Checked<()> {
        self.refuse_redefinition(element);
        let end = |end: &str| {
            let missing = || element.error(&format!("has no {end}"), "connect it, or delete it from the model");
            let vertex = self.model.one(element, end)?.ok_or_else(missing)?;
            vertices.get(&vertex).copied().ok_or_else(|| {
                let says = format!("has as its {end} {}, which is no state of this machine", vertex.mention());
                element.error(&says, "move it into this machine; reach a submachine by its entry and exit points")
            })
        };
        let (source, kind) = (end("source")?, self.kind(element));
        let targets = match kind {
            "internal" if !element.has("target") || end("target")? == source => Vec::new(),
            "internal" => return Err(element.error("is internal, but leads to another state", "make it external")),
            "local" | "external" => vec![end("target")?],
            _ => return Err(element.error(&format!("is of the kind `{kind}`"), "make it external, local or internal")),
        };
        let mut transition = Transition::new(source, targets, element.span());
        transition.is_local = kind == "local";
        transition.effect = self.actions(element, "effect").into_iter().reduce(|mut all, next| {
            all.statements.extend(next.statements);
            all.text = format!("{}; {}", all.text.trim_end_matches(';'), next.text);
            all
        });
        let leaves_state = self.draft.chart.vertices[source].kind.is_state();
        let triggers = self.model.many(element, "trigger")?;
        // Enterprise Architect keeps what its diagram shows for the triggers.
        let shown = self.model.about(element).flat_map(Element::children).find_map(|note| note.text("privatedata1"));
        for &trigger in &triggers {
            let read = self.trigger(trigger, shown.clone().filter(|_| triggers.len() == 1), leaves_state);
            transition.triggers.extend(self.draft.keep(read).flatten());
        }
        // MagicDraw can lose the pointer to the constraint that it shows as the guard.
        let rules: Vec<_> =
            self.model.one(element, "guard")?.map_or_else(|| element.all("ownedRule").collect(), |guard| vec![guard]);
        if let Some(second) = rules.get(1) {
            return Err(
                second.error("belongs to a transition, but is not its guard", "make it the guard, or delete it")
            );
        }
        if let Some(code) = rules.first().map(|&rule| self.condition(rule)).transpose()?.flatten() {
            transition.guard = label::guard(&code).map_err(|error| element.in_part("guard", error))?;
        }
        if let Some(name) = shown.or_else(|| element.text("name")).filter(|_| triggers.is_empty()) {
            self.read_name(&name, &mut transition, leaves_state)?;
        }
        self.draft.chart.transitions.add(transition);
        Ok(())
    }

    /// Enterprise Architect calls a transition local even where none of the kinds is chosen.
    fn kind(&self, transition: Element<'x>) -> &'x str {
        let kind = transition.value("kind").unwrap_or("external");
        if kind != "local" || !self.model.is_enterprise_architect {
            return kind;
        }
        let mut settings = self.model.about(transition).flat_map(|connector| connector.all("xrefs"));
        let chosen = settings
            .find_map(|each| each.value("value")?.split_once("TransitionKind@ENDTYPE;@VALU=")?.1.split_once('@'));
        chosen.map(|(kind, _)| kind).filter(|kind| !kind.is_empty()).unwrap_or("external")
    }

    /// People type the label into the name; in Enterprise Architect, that is the usual place for the event.
    fn read_name(&mut self, name: &Snippet, transition: &mut Transition, leaves_state: bool) -> Checked<()> {
        let is_bare = transition.guard.is_none() && transition.effect.is_none();
        let is_label = name.text().contains(['[', '/']) || name.text() == "else";
        if (is_bare && is_label) || (self.model.is_enterprise_architect && leaves_state) {
            let Label { triggers, guard, effect, parameters, .. } = label::label(&mut self.draft, name)?;
            parameters.iter().try_for_each(|parameters| parameters.check(&self.draft))?;
            transition.triggers = triggers;
            transition.guard = transition.guard.take().or(guard);
            transition.effect = transition.effect.take().or(effect);
        }
        Ok(())
    }

    /// `None` for the blank one that some tools give to the branch of a choice.
    fn trigger(
        &mut self,
        trigger: Element<'x>,
        shown: Option<Snippet>,
        leaves_state: bool,
    ) -> Checked<Option<Trigger>> {
        let (event, span) = (self.model.one(trigger, "event")?.unwrap_or(trigger), trigger.span());
        let (kind, text) = match event.class() {
            "TimeEvent" => return self.time(trigger, event, span).map(Some),
            "ChangeEvent" => {
                let code = self.value(event, "changeExpression")?;
                let code = code.ok_or_else(|| event.error("has no condition", "give it a change expression"))?;
                (TriggerKind::When(code::expression(&code, Rules::InnerFirst)?), format!("when({})", code.one_line()))
            }
            "AnyReceiveEvent" => (TriggerKind::AnyEvent, "*".to_owned()),
            _ => return self.message(trigger, event, shown, leaves_state),
        };
        Ok(Some(Trigger { kind, span, text }))
    }

    fn time(&self, trigger: Element<'x>, event: Element<'x>, span: Span) -> Checked<Trigger> {
        let code =
            self.value(event, "when")?.or_else(|| trigger.text("name").filter(|_| self.model.is_enterprise_architect));
        let code = code.ok_or_else(|| event.error("has no time", "give it one, such as `500ms`"))?;
        let (word, rest) = label::first_word(code.text());
        let is_relative = event.is("isRelative") || word == "after" || self.model.is_enterprise_architect;
        let code = if word == "after" { code.slice(rest) } else { code.clone() };
        let time = code::expression(&code, Rules::InnerFirst);
        // Absolute is the tools' default, and code generators take a bare number for a timeout all the same.
        if !is_relative
            && !time.as_ref().is_ok_and(|time| matches!(time.kind, ExprKind::Whole { .. } | ExprKind::Name(_)))
        {
            let says = format!("is at the absolute time `{}`, which is not supported", code.one_line());
            return Err(event.error(&says, "make it relative (`isRelative`), so that it counts from the state's entry"));
        }
        let text = code.one_line();
        let text = format!("after({})", label::bracketed(&text).unwrap_or(&text));
        Ok(Trigger { kind: TriggerKind::After(time?), span, text })
    }

    /// A signal or a call.
    fn message(
        &mut self,
        trigger: Element<'x>,
        event: Element<'x>,
        shown: Option<Snippet>,
        leaves_state: bool,
    ) -> Checked<Option<Trigger>> {
        let property = if event.has("signal") { "signal" } else { "operation" };
        let carried = self.model.one(event, property);
        let (carried, name) = if self.model.is_enterprise_architect {
            // Its diagrams show the trigger's name. Several may share a signal, which an export need not hold.
            let carried = carried.unwrap_or_default();
            let signal = carried.or_else(|| event.all(property).next()).filter(|_| leaves_state);
            (carried, trigger.text("name").or(shown).or_else(|| signal?.text("name")))
        } else {
            let carried = carried?;
            (carried, [carried, Some(event), Some(trigger)].into_iter().find_map(|each| each?.text("name")))
        };
        let Some(name) = name else {
            let error = || trigger.error("has no event", "choose a signal or an operation for it, or delete it");
            return if leaves_state { Err(error()) } else { Ok(None) };
        };
        let Label { triggers, guard, effect, parameters, .. } =
            label::label(&mut self.draft, &name).unwrap_or_default();
        let (Ok([read]), None, None) = (<[Trigger; 1]>::try_from(triggers), guard, effect) else {
            let error = Diagnostic::error(name.span(), format!("`{}` cannot be the name of an event", name.one_line()));
            return Err(error.hint("use letters, digits, spaces and `_`"));
        };
        parameters.iter().try_for_each(|parameters| parameters.check(&self.draft))?;
        if let TriggerKind::Event(name) = &read.kind {
            carried.map(|carried| self.declare_event(name, carried)).transpose()?;
            self.check_ports(name, trigger)?;
        }
        Ok(Some(Trigger { span: trigger.span(), ..read }))
    }

    /// An event is known by its name alone.
    fn check_ports(&mut self, event: &str, trigger: Element<'x>) -> Checked<()> {
        let ports: Vec<_> = trigger.pointers("port").collect();
        if ports.is_empty() || *self.ports.entry(event.to_owned()).or_insert_with(|| ports.clone()) == ports {
            return Ok(());
        }
        Err(trigger.error(
            &format!("takes `{event}` from another port than an earlier one"),
            "use a signal of its own for each port",
        ))
    }
}
