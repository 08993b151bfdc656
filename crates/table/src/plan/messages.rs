//! Reads from memory the calls that have passed between the test context, the unit and its components.

use super::Plan;
use crate::heading::Own;
use ir::{Type, TypeId};

/// The most messages that are noted of one step.
pub const MOST_MESSAGES: usize = 200;
/// After the name of the array for a value: that of the one which says whether there was a value.
pub const IS_THERE: &str = "_there";
/// The first two lifelines.
pub const CONTEXT: usize = 0;
pub const UNIT: usize = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Of the unit.
    Operation,
    /// A relay or a helper. Where its own calls cannot be seen, the operation that it passes on.
    Relay(Option<String>),
    /// With its name in `Calls out`.
    Stub(String),
    /// What a `Replace` row has left empty.
    Replaced,
}

/// Code whose calls are noted.
pub(crate) struct Probe {
    pub name: String,
    pub lifeline: usize,
    pub purpose: Purpose,
    pub is_property: bool,
    /// Each with the driver's array for it, if it is shown. A method's own result has no name.
    pub arguments: Vec<(String, Option<String>)>,
    pub results: Vec<(String, Option<String>)>,
    /// The names of each list and of its length.
    pub lists: Vec<(String, String)>,
}

#[derive(Default)]
pub(crate) struct Probes {
    pub lifelines: Vec<String>,
    pub all: Vec<Probe>,
    pub is_proxy: bool,
}

impl Probe {
    pub fn new(name: String, lifeline: usize, purpose: Purpose) -> Self {
        let (is_property, arguments, results, lists) = Default::default();
        Self { name, lifeline, purpose, is_property, arguments, results, lists }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Among `Plan::lifelines`.
    pub from: usize,
    pub to: usize,
    /// The instance that got it, where a lifeline stands for a type.
    pub instance: Option<String>,
    pub name: String,
    pub purpose: Purpose,
    pub is_property: bool,
    /// `_` for one that is not shown.
    pub arguments: Vec<String>,
    /// What it gave back, each with its name unless it is the result. `None` if a fault came first.
    pub results: Option<Vec<(String, String)>>,
    /// How many of those that follow it were sent before it returned.
    pub nested: usize,
    /// From the step's first.
    pub cycle: u64,
}

/// Puts a value into words, if it can.
pub type Spell<'a> = &'a dyn Fn(TypeId, &[u8]) -> Option<String>;

impl Plan<'_> {
    /// The test context, the unit, and then the components. The plan was compiled for `messages`.
    pub fn lifelines(&self) -> &[String] {
        &self.parts.probes.lifelines
    }

    /// Whether the unit and its components run in another process, where their calls of one another are not seen.
    pub fn runs_elsewhere(&self) -> bool {
        self.parts.probes.is_proxy
    }

    fn element<'m>(&self, memory: &'m [u8], array: &str, index: usize) -> (TypeId, &'m [u8]) {
        let ((bytes, ty), types) = (self.variable(memory, array), &self.machine.types);
        let Type::Array(array) = types[ty] else { unreachable!("messages are kept in arrays") };
        let size = types.size(array.element) as usize;
        (array.element, &bytes[index * size..][..size])
    }

    fn number(&self, memory: &[u8], array: &str, index: usize) -> u64 {
        let (ty, bytes) = self.element(memory, array, index);
        self.machine.types.scalar(ty).map_or(0, |scalar| scalar.load(bytes))
    }

    fn noted<'m>(&self, memory: &'m [u8], array: &str, index: usize) -> Option<(TypeId, &'m [u8])> {
        (self.number(memory, &format!("{array}{IS_THERE}"), index) != 0).then(|| self.element(memory, array, index))
    }

    fn arguments(&self, memory: &[u8], probe: &Probe, index: usize, spell: Spell<'_>) -> Vec<String> {
        let types = &self.machine.types;
        let argument = |(name, array): &(String, Option<String>)| {
            let (ty, bytes) = self.noted(memory, array.as_ref()?, index)?;
            let (Some((_, count)), Type::Array(list)) = (probe.lists.iter().find(|(own, _)| own == name), &types[ty])
            else {
                return spell(ty, bytes);
            };
            let count = probe.arguments.iter().find(|(own, _)| own.eq_ignore_ascii_case(count))?.1.as_ref()?;
            let count = Some(self.number(memory, count, index)).filter(|&count| count <= list.length.into())?;
            let elements = bytes.chunks(types.size(list.element) as usize).take(count as usize);
            Some(format!(
                "[{}]",
                elements.map(|bytes| spell(list.element, bytes)).collect::<Option<Vec<_>>>()?.join(", ")
            ))
        };
        let is_count = |name: &str| probe.lists.iter().any(|(_, count)| count.eq_ignore_ascii_case(name));
        let shown = probe.arguments.iter().filter(|(name, _)| !is_count(name));
        shown.map(|own| argument(own).unwrap_or("_".to_owned())).collect()
    }

    /// The messages since the last time, and whether there were more than are noted.
    pub fn take_messages(&self, memory: &mut [u8], spell: Spell<'_>) -> (Vec<Message>, bool) {
        let sent = self.register("Sent").get(memory) as usize;
        ["Sent", "Noticed"].into_iter().for_each(|count| self.register(count).set(memory, 0));
        let memory = &*memory;
        let message = |index: usize| {
            let number = |array| self.number(memory, array, index);
            let probe = &self.parts.probes.all[number("Probes") as usize];
            let result = |(name, array): &(String, Option<String>)| {
                let (ty, bytes) = self.noted(memory, array.as_ref()?, index)?;
                Some((name.clone(), spell(ty, bytes)?))
            };
            Message {
                from: number("Senders") as usize,
                to: probe.lifeline,
                instance: (probe.purpose == Purpose::Replaced)
                    .then(|| self.instance_name(number("Receivers")))
                    .flatten(),
                name: probe.name.clone(),
                purpose: probe.purpose.clone(),
                is_property: probe.is_property,
                arguments: self.arguments(memory, probe, index, spell),
                results: (number("Returned") != 0).then(|| probe.results.iter().filter_map(result).collect()),
                nested: (number("Ends") as usize).saturating_sub(index + 1),
                cycle: number("Cycles"),
            }
        };
        ((0..sent.min(MOST_MESSAGES)).map(message).collect(), sent > MOST_MESSAGES)
    }

    /// What the last operation threw.
    pub fn thrown(&self, memory: &[u8]) -> Option<String> {
        let position = self.parts.thrown?;
        let bytes = &memory[(self.machine.globals[position.global].offset + position.offset) as usize..];
        Some(ir::literal::decode(bytes, false)).filter(|thrown| !thrown.is_empty())
    }

    /// The value of each variable that a column checks, and a chart's active states.
    pub fn observed(&self, memory: &[u8], spell: Spell<'_>) -> Vec<(String, String)> {
        let regions = self.parts.states.iter().flat_map(|states| &states.regions).collect::<Vec<_>>();
        let value = |signal: &super::Signal| {
            let bytes =
                &memory[(self.machine.globals[signal.position.global].offset + signal.position.offset) as usize..];
            let bit = signal.position.bit.map(|bit| [bytes[0] >> bit & 1]);
            Some((signal.shown.clone(), spell(signal.ty, bit.as_ref().map_or(bytes, |bit| bit))?))
        };
        let signals = self.parts.signals.iter().filter(|own| !own.written && !regions.contains(&&own.position));
        let states = self.parts.states.as_ref().map(|_| (st::chart::STATE.to_owned(), self.active_states(memory)));
        states.into_iter().chain(signals.filter_map(value)).collect()
    }

    /// The heading and the cell of each variable that a step sets; for an answer, also its stub's lifeline.
    pub fn written(&self, step: usize) -> Vec<(&str, &str, Option<usize>)> {
        let is_writing = |slot: &&super::Slot| matches!(slot.kind, super::SlotKind::Input | super::SlotKind::Force);
        let slots: Vec<_> = self.parts.slots.iter().filter(is_writing).collect();
        let lifeline = |heading: &str| {
            let heading = format!("{}.", heading.to_lowercase());
            let answers = |own: &&Probe| matches!(&own.purpose, Purpose::Stub(name) if heading.starts_with(&format!("{}.", name.to_lowercase())));
            self.parts.probes.all.iter().find(answers).map_or(UNIT, |own| own.lifeline)
        };
        // An answer's column has two slots.
        let columns = slots.chunk_by(|a, b| a.column == b.column).map(|own| (own[0], own.len() > 1));
        let cell = |slot: &super::Slot| self.table.step(step).at(slot.column).map(|cell| cell.text);
        columns
            .filter_map(|(slot, is_answer)| {
                Some((slot.subject.as_str(), cell(slot)?, is_answer.then(|| lifeline(&slot.subject))))
            })
            .collect()
    }

    /// The text of a step's cell in one of the table's own columns.
    pub fn own_cell(&self, step: usize, own: Own) -> Option<&str> {
        self.table.step(step).at(self.table.header.own(own)).map(|cell| cell.text)
    }
}
