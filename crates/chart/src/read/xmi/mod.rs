//! UML state machines in XMI 2, as MagicDraw, Cameo, Papyrus and Enterprise Architect write them.

mod behaviour;
mod element;
mod features;
mod transition;
mod usage;

use super::Found;
use super::draft::{Draft, too_deep};
use super::label;
use super::xml::{self, Xml};
use crate::{Checked, DEEPEST, Kind, RegionId, Rules, VertexId};
use element::{Element, Model};
use rustc_hash::{FxHashMap, FxHashSet};
use source::{Diagnostic, FileId};
use std::sync::Arc;

/// How many bytes of submachines one file may have inlined, since each level can double them.
const MOST_INLINED: usize = 128 << 20;

struct Reader<'m, 'x> {
    draft: Draft,
    model: &'m Model<'x>,
    /// Bytes, of `MOST_INLINED`.
    inlined: &'m mut usize,
    /// The machine, and the submachines that are being read.
    open: Vec<Element<'x>>,
    /// The machine and its submachines, each as often as it is used.
    used: Vec<Element<'x>>,
    /// The lines of comments that are declared already.
    declared: FxHashSet<String>,
    /// Attributes and parameters of a type that a chart has not. They are errors once code uses them.
    unusable: Vec<Element<'x>>,
    /// For each event, the ports that its triggers name.
    ports: FxHashMap<String, Vec<&'x str>>,
}

/// One use of a state machine.
#[derive(Default)]
struct Instance<'x> {
    vertices: FxHashMap<Element<'x>, VertexId>,
    transitions: Vec<Element<'x>>,
}

/// The parts are those of one model.
pub fn read(stem: &str, parts: &[(FileId, Arc<str>)]) -> Checked<Vec<Found>> {
    if !parts.iter().any(|(_, text)| text.contains("StateMachine")) {
        return Ok(Vec::new());
    }
    let trees = parts.iter().map(|(file, text)| xml::parse(text, *file)).collect::<Checked<Vec<_>>>()?;
    let (mut model, mut inlined) = (Model::default(), 0);
    for (tree, (file, text)) in trees.iter().zip(parts) {
        let root = Element::root(tree, Xml { text, file: *file });
        if let Some(version) = root.value("xmi.version") {
            let error = Diagnostic::error(root.span(), format!("XMI {version} is not supported"));
            return Err(error.hint("export the model as XMI 2.1 or later"));
        }
        model.add(root);
    }
    Ok(model.machines.iter().map(|&machine| found(stem, &model, machine, &mut inlined)).collect())
}

fn found<'x>(stem: &str, model: &Model<'x>, machine: Element<'x>, inlined: &mut usize) -> Found {
    let mut within: Vec<_> = machine.owners().take(DEEPEST).filter_map(Element::name).map(str::to_owned).collect();
    within.reverse();
    let draft = Draft::new(machine.name().unwrap_or(stem), machine.span(), Rules::InnerFirst);
    let (open, used, declared, unusable, ports) = Default::default();
    let mut reader = Reader { draft, model, inlined, open, used, declared, unusable, ports };
    reader.machine(machine, None, 0);
    reader.add_features();
    reader.draft.finish(within)
}

fn kind(vertex: Element<'_>) -> Checked<Kind> {
    let class = if vertex.tag() == "connectionPoint" { "Pseudostate" } else { vertex.class() };
    Ok(match (class, vertex.value("kind").unwrap_or("initial")) {
        ("State" | "StateMachine", _) => Kind::State,
        ("FinalState", _) => Kind::Final,
        ("Pseudostate", "initial") => Kind::Initial,
        ("Pseudostate", "shallowHistory") => Kind::History { deep: false },
        ("Pseudostate", "deepHistory") => Kind::History { deep: true },
        ("Pseudostate", "choice") => Kind::Choice,
        ("Pseudostate", "junction") => Kind::Junction,
        ("Pseudostate", "fork") => Kind::Fork,
        ("Pseudostate", "join") => Kind::Join,
        ("Pseudostate", "entryPoint") => Kind::EntryPoint,
        ("Pseudostate", "exitPoint") => Kind::ExitPoint,
        ("Pseudostate", other) => {
            let hint =
                if other == "terminate" { "use a final state of the outermost region" } else { "use one of UML's" };
            return Err(vertex.error(&format!("is of the kind `{other}`, which is not supported"), hint));
        }
        _ => return Err(vertex.error("is no state or pseudostate", "take it out of the region")),
    })
}

impl<'x> Reader<'_, 'x> {
    /// Reads a machine as the whole chart, or into a submachine state, and gives its vertices.
    fn machine(
        &mut self,
        machine: Element<'x>,
        owner: Option<VertexId>,
        depth: usize,
    ) -> FxHashMap<Element<'x>, VertexId> {
        if machine.class() == "ProtocolStateMachine" {
            self.draft.report(machine.error("is not supported", "draw it as a behavioural state machine"));
        }
        self.used.push(machine);
        self.open.push(machine);
        self.declare_comments(machine);
        let mut instance = Instance::default();
        self.contents(machine, owner, depth, &mut instance);
        for &transition in &instance.transitions {
            if self.draft.is_full() {
                break;
            }
            let read = self.transition(transition, &instance.vertices);
            self.draft.keep(read);
        }
        self.open.pop();
        instance.vertices
    }

    fn refuse_redefinition(&mut self, element: Element<'x>) {
        const PROPERTIES: [&str; 6] = [
            "generalization",
            "extendedStateMachine",
            "extendedRegion",
            "redefinedState",
            "redefinedVertex",
            "redefinedTransition",
        ];
        if PROPERTIES.iter().any(|property| element.has(property)) {
            self.draft.report(
                element.error("redefines another, which is not supported", "draw all that it inherits in this machine"),
            );
        }
    }

    /// The regions and connection points of a machine or a state.
    fn contents(&mut self, holder: Element<'x>, owner: Option<VertexId>, depth: usize, instance: &mut Instance<'x>) {
        self.refuse_redefinition(holder);
        for element in holder.all("region") {
            self.refuse_redefinition(element);
            // Tools leave empty regions in simple states.
            let mut region = None;
            for child in element.children() {
                match child.tag() {
                    "transition" => instance.transitions.push(child),
                    "subvertex" => {
                        let region = *region.get_or_insert_with(|| self.draft.chart.add_region(owner));
                        self.vertex(child, region, depth, instance);
                    }
                    _ => {}
                }
            }
            if let (Some(region), Some(name)) = (region, element.name()) {
                self.draft.chart.regions[region].name = name.to_owned();
            }
        }
        for point in holder.all("connectionPoint") {
            let region = self.draft.first_region(owner);
            self.vertex(point, region, depth, instance);
        }
    }

    fn vertex(&mut self, element: Element<'x>, region: RegionId, depth: usize, instance: &mut Instance<'x>) {
        if depth == DEEPEST {
            self.draft.report(too_deep(element.span()));
        }
        if depth == DEEPEST || self.draft.is_full() {
            return;
        }
        let kind = self.draft.keep(kind(element)).unwrap_or(Kind::State);
        let vertex = self.draft.chart.add_vertex(region, kind, element.name().unwrap_or_default(), element.span());
        instance.vertices.insert(element, vertex);
        for trigger in element.all("deferrableTrigger") {
            self.draft.report(element.in_part("`deferrableTrigger`", label::deferred(trigger.span())));
        }
        let [entry, exit, during] = ["entry", "exit", "doActivity"].map(|moment| self.actions(element, moment));
        let invariants = self.model.known(element, "stateInvariant").filter_map(|rule| self.condition(rule).ok()?);
        let remarks = invariants.map(|invariant| format!("[{}]", invariant.one_line())).collect();
        let own = &mut self.draft.chart.vertices[vertex];
        (own.entry, own.exit, own.during, own.remarks) = (entry, exit, during, remarks);
        let inlined = self.inline(element, vertex, depth, instance);
        self.draft.keep(inlined);
        if element.class() != "StateMachine" {
            self.contents(element, Some(vertex), depth + 1, instance);
        }
    }

    /// Fills a submachine state, whose connection point references then stand for the submachine's points.
    fn inline(
        &mut self,
        state: Element<'x>,
        vertex: VertexId,
        depth: usize,
        instance: &mut Instance<'x>,
    ) -> Checked<()> {
        // Until it is known better, so that one fault is reported once.
        instance.vertices.extend(state.all("connection").map(|reference| (reference, vertex)));
        let itself = (state.class() == "StateMachine").then_some(state);
        let mut points = FxHashMap::default();
        if let Some(machine) = self.model.one(state, "submachine")?.or(itself) {
            if self.open.contains(&machine) {
                let says = format!("has {} as its submachine, and is itself part of that", machine.mention());
                return Err(state.error(&says, "a machine cannot hold itself; use a transition to begin again"));
            }
            if state.all("region").any(|region| region.has("subvertex")) && itself.is_none() {
                return Err(state.error("has both a submachine and states of its own", "keep one of the two"));
            }
            *self.inlined += machine.size();
            if *self.inlined > MOST_INLINED {
                let says = format!("makes the file's submachines unfold to more than {} MiB", MOST_INLINED >> 20);
                return Err(state.error(&says, "use fewer levels of submachines"));
            }
            points = self.machine(machine, Some(vertex), depth + 1);
        }
        for reference in state.all("connection") {
            let meant = [self.model.many(reference, "entry")?, self.model.many(reference, "exit")?].concat();
            let Some(&point) = meant.first().and_then(|point| points.get(point)).filter(|_| meant.len() == 1) else {
                let says = format!("of {} does not stand for one point of its submachine", state.mention());
                return Err(reference.error(&says, "choose one entry or exit point for it"));
            };
            instance.vertices.insert(reference, point);
        }
        Ok(())
    }
}
