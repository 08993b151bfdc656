//! Prints a chart as PlantUML that reads back as the same chart.

mod code;
mod label;
pub(crate) mod markup;
mod names;

use crate::caption::actions;
use crate::overlay::{Look, Looks, Overlay};
use crate::text::visible;
use chart::{Chart, Checked, Kind, RegionId, Rules, TransitionId, TriggerKind, VertexId};
use label::Wording;
use names::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use source::{Diagnostic, Sources, Span};

const PICTURE_ONLY: &str = "'@ picture only: this chart follows the rules of SCXML, which PlantUML cannot state";

struct Printer<'p> {
    chart: &'p Chart,
    looks: Looks<'p>,
    wording: Wording,
    names: Vec<Name>,
    /// The transitions that stand in each region's text.
    homes: FxHashMap<Option<RegionId>, Vec<TransitionId>>,
    /// For each transition of a state whose transitions cannot stand in their order.
    priorities: FxHashMap<TransitionId, usize>,
    /// The events that the reader knows for events.
    known: FxHashSet<&'p str>,
    /// Each with the place of what it says, unless it only shows something.
    lines: Vec<(Option<Span>, String)>,
    depth: usize,
}

/// The result is read back, and whatever would come out different is an error. A name that PlantUML does not allow is
/// shown as it is, under an identifier made from it. A chart with SCXML's rules is marked so that it is not read back.
pub fn plantuml(chart: &Chart, overlay: &Overlay) -> Checked<String> {
    let is_picture = chart.rules == Rules::Scxml;
    let lines = Printer::print(chart, overlay, if is_picture { Wording::Shown } else { Wording::Faithful });
    let text = lines.iter().flat_map(|(_, line)| [line, "\n"]).collect::<String>();
    if !is_picture {
        check_elements(chart)?;
        check_reading(chart, &text, &lines)?;
    }
    Ok(text)
}

fn unsayable(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(span, format!("PlantUML cannot say {what}"))
}

fn check_elements(chart: &Chart) -> Checked<()> {
    if let Some(variable) = chart.variables.iter().find(|variable| variable.ty.is_none()) {
        let what = format!("that `{}` has no declared type", variable.name);
        return Err(unsayable(variable.span, &what).hint("give it a type, or export SVG"));
    }
    for (_, transition) in chart.transitions.iter().filter(|(_, transition)| transition.is_local) {
        let source = transition.source;
        if let Some(&target) = transition.targets.iter().find(|&&it| chart.holds(source, it) || chart.holds(it, source))
        {
            let [source, target] = [source, target].map(|end| crate::caption::described(chart, end));
            let what = format!("that the transition from `{source}` to `{target}` is local");
            return Err(unsayable(transition.span, &what).hint("make it external, or export SVG"));
        }
    }
    Ok(())
}

fn check_reading(chart: &Chart, text: &str, lines: &[(Option<Span>, String)]) -> Checked<()> {
    let refusal = |(span, line): &(Option<Span>, String), why: &str| {
        unsayable(span.unwrap_or(chart.span), &format!("`{}`: {why}", line.trim())).hint("reword it, or export SVG")
    };
    let found = chart::read::file("chart.puml", text.as_bytes(), &Sources::default());
    let again = match found.into_iter().next().map(|found| found.chart) {
        Some(Ok(again)) => again,
        Some(Err(errors)) => {
            let line = text.bytes().take(errors[0].span.start as usize).filter(|&byte| byte == b'\n').count();
            return Err(refusal(&lines[line.min(lines.len() - 1)], &errors[0].message));
        }
        None => return Err(unsayable(chart.span, "a chart without states").hint("add a state")),
    };
    let [meant, read] = [chart, &again].map(|chart| Printer::print(chart, &Overlay::None, Wording::Canonical));
    let read: FxHashSet<_> = read.iter().map(|(_, line)| line).collect();
    match meant.iter().find(|(span, line)| span.is_some() && !read.contains(line)) {
        Some(line) => Err(refusal(line, "it would be read as something else")),
        None => Ok(()),
    }
}

fn stereotype(kind: Kind) -> &'static str {
    match kind {
        Kind::State | Kind::Parallel => "",
        Kind::Final => " <<end>>",
        Kind::Initial => " <<start>>",
        Kind::History { deep: false } => " <<history>>",
        Kind::History { deep: true } => " <<history*>>",
        Kind::Choice => " <<choice>>",
        Kind::Junction => " <<junction>>",
        Kind::Fork => " <<fork>>",
        Kind::Join => " <<join>>",
        Kind::EntryPoint => " <<entryPoint>>",
        Kind::ExitPoint => " <<exitPoint>>",
    }
}

impl<'p> Printer<'p> {
    fn print(chart: &'p Chart, overlay: &'p Overlay, wording: Wording) -> Vec<(Option<Span>, String)> {
        let (homes, priorities, mut known, lines): (_, _, FxHashSet<_>, _) = Default::default();
        let arrows = chart.transitions.iter().filter(|(_, transition)| !transition.targets.is_empty());
        known.extend(arrows.flat_map(|(_, arrow)| &arrow.triggers).map(|trigger| trigger.text.as_str()));
        known.extend(chart.events.iter().map(|event| event.name.as_str()));
        let (looks, names) = (Looks::new(chart, overlay), names::names(chart));
        let mut printer = Self { chart, looks, wording, names, homes, priorities, known, lines, depth: 0 };
        printer.find_homes();

        // The name is also that of the picture's file.
        let is_safe = |sign: char| sign.is_alphanumeric() || " _-".contains(sign);
        printer.show(format!("@startuml {}", chart.name.replace(|sign| !is_safe(sign), "_")));
        if wording == Wording::Shown {
            printer.show(PICTURE_ONLY.into());
        }
        for (span, declaration) in code::declarations(chart) {
            printer.say(
                span,
                if wording == Wording::Shown {
                    format!("' {}", visible(&declaration))
                } else {
                    format!("'@ {declaration}")
                },
            );
        }
        printer.show("hide empty description".into());
        if let Some(summary) = printer.looks.summary() {
            printer.show(format!("title {}", markup::prose(&format!("{}: {summary}", chart.name))));
        }
        printer.regions(&chart.top);
        printer.transitions(None);
        printer.legend();
        printer.show("@enduml".into());
        printer.lines
    }

    /// The text of an inner region comes before the transitions of an outer one.
    fn find_homes(&mut self) {
        let (chart, mut sources) = (self.chart, FxHashMap::<_, Vec<_>>::default());
        for (id, transition) in chart.transitions.iter() {
            let home = names::home(chart, transition);
            self.homes.entry(home).or_default().push(id);
            let depth = home.map(|home| chart.regions[home].owner.map_or(0, |owner| chart.lineage(owner).count()));
            sources.entry(transition.source).or_default().push((id, depth));
        }
        for own in sources.values().filter(|own| !own.is_sorted_by(|a, b| a.1 >= b.1)) {
            self.priorities.extend(own.iter().map(|&(id, _)| id).zip(1..));
        }
    }

    fn say(&mut self, span: Span, line: String) {
        self.lines.push((Some(span), "  ".repeat(self.depth) + &line));
    }

    fn show(&mut self, line: String) {
        self.lines.push((None, "  ".repeat(self.depth) + line.trim_end()));
    }

    fn code(&self, text: &str) -> String {
        if self.wording == Wording::Canonical { text.to_owned() } else { markup::escaped(text, &[]) }
    }

    fn regions(&mut self, regions: &[RegionId]) {
        let chart = self.chart;
        for (at, &region) in regions.iter().filter(|&&region| !chart.regions[region].vertices.is_empty()).enumerate() {
            if at > 0 {
                self.show("--".into());
            }
            if !chart.regions[region].name.is_empty() {
                self.show(format!("' Region {}", markup::prose(&chart.regions[region].name)));
            }
            // A state must be known before an inner one takes the same name.
            let vertices = &chart.regions[region].vertices;
            let mut vertices: Vec<_> = vertices.iter().filter(|id| self.names[id.index()].is_declared).collect();
            vertices.sort_by_key(|&&id| !chart.vertices[id].regions.is_empty());
            vertices.into_iter().for_each(|&vertex| self.vertex(vertex));
            self.transitions(Some(region));
        }
    }

    fn vertex(&mut self, id: VertexId) {
        let (vertex, name) = (&self.chart.vertices[id], self.names[id.index()].id.clone());
        let shown = if vertex.name.trim().is_empty() || vertex.name == name || self.wording == Wording::Canonical {
            String::new()
        } else {
            format!("\"{}\" as ", markup::prose(&vertex.name))
        };
        let colours = match self.looks.vertex(id) {
            Look::Plain => String::new(),
            _ if !vertex.kind.is_state() => String::new(),
            look => {
                let (line, fill) = look.colours();
                format!(" {fill} ##{}{}", if look == Look::Missed { "[dashed]" } else { "" }, &line[1..])
            }
        };
        let opens = vertex.regions.iter().any(|&region| !self.chart.regions[region].vertices.is_empty());
        self.say(
            vertex.span,
            format!("state {shown}{name}{}{colours}{}", stereotype(vertex.kind), if opens { " {" } else { "" }),
        );
        if opens {
            self.depth += 1;
            self.regions(&vertex.regions);
            self.depth -= 1;
            self.show("}".into());
        }
        for (keyword, action) in actions(vertex).filter(|(_, action)| !action.statements.is_empty()) {
            self.say(vertex.span, format!("{name} : {keyword} / {}", self.code(&self.wording.action(action))));
        }
        for remark in vertex.remarks.iter().filter(|remark| !remark.trim().is_empty()) {
            // Quotes keep it from being taken for an action.
            let may_be_action =
                ["en", "ex", "on", "do", "du"].iter().any(|start| remark.to_lowercase().starts_with(start));
            let is_words = remark.starts_with(char::is_alphabetic)
                && remark.chars().all(|sign| sign.is_alphanumeric() || sign == ' ');
            let quote = if is_words && !may_be_action { "" } else { "\"" };
            self.show(format!("{name} : {quote}{}{quote}", markup::prose(remark)));
        }
    }

    fn transitions(&mut self, home: Option<RegionId>) {
        for id in self.homes.remove(&home).unwrap_or_default() {
            let transition = &self.chart.transitions[id];
            let priority = self.priorities.get(&id).map_or(String::new(), |number| format!("{number}. "));
            let label = self.code(format!("{priority}{}", self.wording.label(transition)).trim_end());
            let source = self.names[transition.source.index()].id.clone();
            if transition.targets.is_empty() {
                let is_doubtful = |trigger: &chart::Trigger| match &trigger.kind {
                    TriggerKind::Event(name) => !self.known.contains(name.as_str()),
                    _ => false,
                };
                let is_clear = !transition.triggers.iter().any(is_doubtful) && !transition.triggers.is_empty();
                self.say(transition.span, format!("{source} : {}{label}", if is_clear { "" } else { "internal: " }));
            }
            let shaft = match self.looks.transition(id) {
                Look::Plain => "-->".to_owned(),
                look @ Look::Taken => format!("-[{},bold]->", look.colours().0),
                look @ Look::Missed => format!("-[{},dashed]->", look.colours().0),
                look => format!("-[{}]->", look.colours().0),
            };
            for target in &transition.targets {
                let (target, colon) = (&self.names[target.index()].id, if label.is_empty() { "" } else { " : " });
                self.say(transition.span, format!("{source} {shaft} {target}{colon}{label}"));
                if !self.looks.steps(id).is_empty() {
                    self.show(format!("note on link : {}", self.looks.remark(id)));
                }
            }
        }
    }

    /// With the internal transitions, which take no style.
    fn legend(&mut self) {
        let key = match self.looks.overlay {
            Overlay::None => return,
            Overlay::Route { .. } => "Bold: on the route. Grey: not on the route.",
            Overlay::Coverage { .. } => "Solid green: covered. Dashed red: missed.",
        };
        self.show("legend".into());
        self.show(key.into());
        for (id, transition) in self.chart.transitions.iter().filter(|(_, transition)| transition.targets.is_empty()) {
            let (remark, state) = (self.looks.remark(id), crate::caption::described(self.chart, transition.source));
            if !remark.is_empty() {
                self.show(markup::prose(&format!("In {state}, {}: {remark}", transition.condition())));
            }
        }
        self.show("end legend".into());
    }
}
