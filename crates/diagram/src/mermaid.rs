//! Prints a chart as a Mermaid state diagram. That is a picture, and is not read back.

use crate::caption::{actions, label};
use crate::overlay::{Look, Looks, Overlay};
use crate::text::visible;
use chart::{Chart, Checked, Kind, RegionId, TransitionId, VertexId};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

struct Printer<'p> {
    chart: &'p Chart,
    looks: Looks<'p>,
    /// By vertex: whether it is written `[*]`, which Mermaid knows only within its own region.
    is_star: Vec<bool>,
    /// The arrows with a `[*]`, by its region. The others come last, since Mermaid moves a state into the last
    /// composite state that mentions it.
    arrows: FxHashMap<Option<RegionId>, Vec<(TransitionId, VertexId)>>,
    internal: FxHashMap<VertexId, Vec<TransitionId>>,
    classes: BTreeMap<Look, Vec<String>>,
    text: String,
}

/// Mermaid has no histories, junctions or points, which become small labelled states, and no styles for arrows, whose
/// labels therefore say the steps or the verdict.
pub fn mermaid(chart: &Chart, overlay: &Overlay) -> Checked<String> {
    let (arrows, internal, classes, text) = Default::default();
    let looks = Looks::new(chart, overlay);
    let mut printer = Printer { chart, looks, is_star: stars(chart), arrows, internal, classes, text };
    for (id, transition) in chart.transitions.iter() {
        if transition.targets.is_empty() {
            printer.internal.entry(transition.source).or_default().push(id);
        }
        for &target in &transition.targets {
            let star = [transition.source, target].into_iter().find(|end| printer.is_star[end.index()]);
            printer.arrows.entry(star.map(|star| chart.vertices[star].region)).or_default().push((id, target));
        }
    }
    let title = printer.looks.summary().map_or(chart.name.clone(), |summary| format!("{}: {summary}", chart.name));
    printer.text = format!("---\ntitle: \"{}\"\n---\nstateDiagram-v2\n", in_yaml(&title));
    if chart.top.len() > 1 {
        printer.line(1, format!("state \"{}\" as chart {{", escaped(&chart.name)));
        printer.regions(&chart.top, 2);
        printer.line(1, "}".into());
    } else {
        printer.regions(&chart.top, 1);
    }
    printer.arrows(None, 1);
    for (look, states) in std::mem::take(&mut printer.classes) {
        let ((line, fill), name) = (look.colours(), look.name());
        let more = match look {
            Look::Missed => ",stroke-width:2px,stroke-dasharray:6 4",
            Look::Taken => ",stroke-width:2px",
            _ => "",
        };
        printer.line(1, format!("classDef {name} fill:{fill},stroke:{line}{more}"));
        printer.line(1, format!("class {} {name}", states.join(",")));
    }
    Ok(printer.text)
}

fn stars(chart: &Chart) -> Vec<bool> {
    let mut is_star = vec![None; chart.vertices.len()];
    for (_, transition) in chart.transitions.iter() {
        for &target in &transition.targets {
            let [from, to] = [transition.source, target].map(|end| &chart.vertices[end]);
            let is_within = |vertex, region| chart.lineage(vertex).any(|above| chart.vertices[above].region == region);
            *is_star[transition.source.index()].get_or_insert(true) &=
                from.kind == Kind::Initial && is_within(target, from.region);
            *is_star[target.index()].get_or_insert(true) &= to.kind == Kind::Final
                && to.name.is_empty()
                && actions(to).next().is_none()
                && is_within(transition.source, to.region);
        }
    }
    is_star.into_iter().map(|is_star| is_star == Some(true)).collect()
}

/// With an entity code for each sign that is syntax, HTML or Markdown.
pub(crate) fn escaped(text: &str) -> String {
    let (text, mut plain) = (visible(text), String::new());
    for (at, sign) in text.char_indices() {
        let is_in_word = |around: Option<char>| around.is_some_and(char::is_alphanumeric);
        let is_safe = match sign {
            '_' => is_in_word(text[..at].chars().next_back()) && is_in_word(text[at + 1..].chars().next()),
            // Any line with this word and then `TB`, `LR` or the like is taken for a setting.
            ' ' => !text.as_bytes()[..at].last_chunk::<9>().is_some_and(|word| word.eq_ignore_ascii_case(b"direction")),
            '[' => !text[at + 1..].starts_with('['),
            '(' => !text[..at].ends_with(']'),
            '-' | '+' => at > 0,
            '.' | ')' => !text[..at].bytes().all(|byte| byte.is_ascii_digit()),
            _ => !sign.is_ascii() || sign.is_ascii_alphanumeric() || "],/!=|?'".contains(sign),
        };
        if is_safe { plain.push(sign) } else { plain += &format!("#{};", u32::from(sign)) }
    }
    plain
}

pub(crate) fn in_yaml(text: &str) -> String {
    let escape = |sign: char| match sign {
        '"' | '\\' | '%' | '<' | '>' => format!("\\x{:02X}", u32::from(sign)),
        _ => sign.into(),
    };
    visible(text).chars().map(escape).collect()
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, line: String) {
        self.text += &format!("{}{line}\n", "  ".repeat(depth));
    }

    fn regions(&mut self, regions: &[RegionId], depth: usize) {
        let chart = self.chart;
        for (at, &region) in regions.iter().filter(|&&region| !chart.regions[region].vertices.is_empty()).enumerate() {
            if at > 0 {
                self.line(depth, "--".into());
            }
            // The shape of a choice or a bar is settled where it is first mentioned.
            let own = chart.regions[region].vertices.iter().filter(|vertex| !self.is_star[vertex.index()]);
            let (composite, simple): (Vec<_>, Vec<_>) = own.partition(|&&vertex| self.is_composite(vertex));
            simple.into_iter().for_each(|vertex| self.vertex(vertex, depth));
            self.arrows(Some(region), depth);
            composite.into_iter().for_each(|vertex| self.vertex(vertex, depth));
        }
    }

    fn is_composite(&self, vertex: VertexId) -> bool {
        self.chart.vertices[vertex].regions.iter().any(|&region| !self.chart.regions[region].vertices.is_empty())
    }

    fn label(&self, id: TransitionId) -> String {
        let (label, remark) = (label(&self.chart.transitions[id]), self.looks.remark(id));
        escaped(&if remark.is_empty() { label } else { format!("({remark}) {label}") })
    }

    fn vertex(&mut self, id: VertexId, depth: usize) {
        let (vertex, name) = (&self.chart.vertices[id], format!("s{}", id.index()));
        let sign = match vertex.kind {
            Kind::Choice | Kind::Fork | Kind::Join => {
                return self.line(depth, format!("state {name} <<{}>>", vertex.kind.noun()));
            }
            Kind::State | Kind::Parallel if vertex.name.trim().is_empty() => "(unnamed)",
            Kind::State | Kind::Parallel => "",
            Kind::Final => "◉",
            Kind::Initial | Kind::Junction => "●",
            Kind::History { deep } => ["H", "H*"][usize::from(deep)],
            Kind::EntryPoint => "○",
            Kind::ExitPoint => "⊗",
        };
        let actions = actions(vertex).map(|(keyword, action)| escaped(&format!("{keyword} / {}", action.text)));
        let internal = self.internal.get(&id).into_iter().flatten().map(|&transition| self.label(transition));
        let details = actions.chain(internal).chain(vertex.remarks.iter().map(|remark| escaped(remark)));
        let details: Vec<_> = details.filter(|line| !line.is_empty()).collect();
        let declaration = format!("state \"{}\" as {name}", escaped(&format!("{sign} {}", vertex.name)));
        if self.is_composite(id) {
            self.line(depth, declaration + " {");
            self.regions(&vertex.regions, depth + 1);
            self.line(depth, "}".into());
            // A composite state takes no description.
            if !details.is_empty() {
                self.line(depth, format!("note right of {name} : {}", details.join("<br>")));
            }
        } else {
            self.line(depth, declaration);
            details.iter().for_each(|detail| self.line(depth, format!("{name} : {detail}")));
        }
        let look = self.looks.vertex(id);
        if look != Look::Plain {
            self.classes.entry(look).or_default().push(name);
        }
    }

    fn arrows(&mut self, region: Option<RegionId>, depth: usize) {
        for (id, target) in self.arrows.remove(&region).unwrap_or_default() {
            let name =
                |end: VertexId| if self.is_star[end.index()] { "[*]".into() } else { format!("s{}", end.index()) };
            let (source, target, label) = (name(self.chart.transitions[id].source), name(target), self.label(id));
            self.line(depth, format!("{source} --> {target}{}{label}", if label.is_empty() { "" } else { " : " }));
        }
    }
}
