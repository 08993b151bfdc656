//! A function block that was made from a statechart, and the attributes that say what its parts are.
//!
//! Tables know charts only in this form, so they run on an exported block as they do on the chart.

use crate::Library;
use crate::ast::{Attributes, Pou, TypeKind, lineage};
use ir::Name;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// On the block. Its value is `PREFIXES` where a trigger also takes the events whose names go on after a dot.
pub const CHART: &str = "tickrig_chart";
pub const PREFIXES: &str = "prefixes";
/// On the enum of the states.
pub const STATES: &str = "tickrig_states";
/// On an enum, with a member's identifier after it: the chart's name for that member.
pub const NAME_OF: &str = "tickrig_name_of_";
/// On a variable that holds a region's active state. Its value is the member for the state that owns the region.
pub const REGION: &str = "tickrig_region";
/// On the BOOL that says that start-up has ended.
pub const STARTED: &str = "tickrig_started";
/// On methods, each with the chart's name for it.
pub const EVENT: &str = "tickrig_event";
pub const CALL_OUT: &str = "tickrig_call_out";
/// On an outgoing call that has a result, with the input that holds it unless the method is overridden.
pub const RESULT: &str = "tickrig_result";
/// On a method whose call is a fault, with its message.
pub const FAULT: &str = "tickrig_fault";
/// The output with the active top-level state, and the method that says whether a state is active.
pub const STATE: &str = "State";
pub const IS_IN: &str = "is_in";

/// What is tested has more than what is exported: calls that note goals, and a log of the outgoing calls.
pub const STATE_GOAL: &str = "__STATE";
pub const TRANSITION_GOAL: &str = "__TRANSITION";
pub const LOGGING: &str = "__Logging";
pub const LOGGED: &str = "__Logged";
pub const LOG: &str = "__Log";
/// On a log that may be too short for one cycle, or unable to tell two strings apart.
pub const PARTIAL: &str = "tickrig_partial";

/// The messages of a chart's faults. Each begins with its name, up to the colon.
pub const UNSETTLED: &str = "the chart never settles: it has taken 100000 transitions in a row";
pub const NO_WAY: &str = "no guard holds: the chart cannot stay at a choice, which needs an `[else]`";
pub const QUEUE_FULL: &str = "the queue is full: the chart raises or sends more events than it handles";

/// A text as the value of an attribute.
pub fn escaped(text: &str) -> String {
    let is_plain = |own: char| !own.is_control() && !"$'{}".contains(own);
    text.chars().map(|own| if is_plain(own) { own.to_string() } else { format!("${:02X}", u32::from(own)) }).collect()
}

pub(crate) fn unescaped(value: &str) -> String {
    let mut pieces = value.split('$');
    let piece = |piece: &str| {
        let code = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        code.map_or(piece.to_owned(), |code| format!("{}{}", char::from(code), &piece[2..]))
    };
    pieces.next().unwrap_or_default().to_owned() + &pieces.map(piece).collect::<String>()
}

pub(crate) fn values<'a>(attributes: &'a Attributes, name: &'a str) -> impl Iterator<Item = String> + 'a {
    attributes.0.iter().filter(move |own| own.name.is(name)).filter_map(|own| own.value.as_deref().map(unescaped))
}

/// Things by the chart's names for them. A cell may also use the identifier, or another case where that is unambiguous.
pub struct Named<T> {
    pub all: Vec<(String, T)>,
    exact: FxHashMap<String, Vec<usize>>,
    loose: FxHashMap<String, Vec<usize>>,
}

impl<T> Named<T> {
    pub(crate) fn new(all: Vec<(String, T)>, ident: impl Fn(&T) -> &str) -> Self {
        let (mut exact, mut loose) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (index, (name, item)) in all.iter().enumerate() {
            exact.entry(name.clone()).or_default().push(index);
            loose.entry(name.to_lowercase()).or_default().push(index);
            if !ident(item).eq_ignore_ascii_case(name) {
                loose.entry(ident(item).to_lowercase()).or_default().push(index);
            }
        }
        Self { all, exact, loose }
    }

    /// The indices of those of this name; only outgoing calls have several.
    pub fn find(&self, name: &str) -> &[usize] {
        let is_one = |found: &&Vec<usize>| found.iter().all(|&index| self.all[index].0 == self.all[found[0]].0);
        self.exact.get(name).or_else(|| self.loose.get(&name.to_lowercase()).filter(is_one)).map_or(&[], Vec::as_slice)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|(name, _)| name.as_str())
    }
}

pub struct Chart {
    pub block: Arc<Pou>,
    pub state_type: Name,
    /// With their identifiers, by their numbers. The first stands for no state.
    pub states: Named<Name>,
    /// The variables with the active states, each with the number of the state that owns its region.
    pub regions: Vec<(Name, usize)>,
    pub started: Name,
    pub events: Named<Arc<Pou>>,
    pub calls_out: Named<Arc<Pou>>,
}

impl Chart {
    /// The method that takes an event.
    pub fn event(&self, name: &str) -> Option<&Arc<Pou>> {
        let takes_prefixes = values(&self.block.attributes, CHART).any(|value| value == PREFIXES);
        let prefixes = name.rmatch_indices('.').map(|(end, _)| &name[..end]).chain(["*"]).filter(|_| takes_prefixes);
        [name]
            .into_iter()
            .chain(prefixes)
            .find_map(|name| self.events.find(name).first())
            .map(|&index| &self.events.all[index].1)
    }

    /// The innermost of the active states, given the number in each of `regions`, as a `State` cell lists them.
    pub fn innermost(&self, active: &[usize]) -> String {
        let owners: rustc_hash::FxHashSet<_> =
            self.regions.iter().zip(active).filter(|(_, state)| **state != 0).map(|((_, owner), _)| *owner).collect();
        let innermost = active.iter().filter(|&state| *state != 0 && !owners.contains(state));
        innermost.filter_map(|&state| Some(self.states.all.get(state)?.0.as_str())).collect::<Vec<_>>().join(" ")
    }
}

impl Pou {
    pub fn is_chart(&self) -> bool {
        self.attributes.has(CHART)
    }

    /// What a table calls an event's method.
    pub fn event_name(&self) -> Option<String> {
        values(&self.attributes, EVENT).next().filter(|name| name != "*")
    }
}

impl Library {
    /// The chart that a unit is, or extends.
    pub fn chart(&self, unit: &Arc<Pou>) -> Option<Chart> {
        let block = lineage(unit.clone(), |base| self.unit(base).ok()).into_iter().find(|pou| pou.is_chart())?;
        let TypeKind::Named(state_type) = &block.variables.get(STATE)?.ty.kind else { return None };
        let crate::library::Item::Type(declaration) = self.item(state_type).ok()?? else { return None };
        let TypeKind::Enum { members, .. } = &declaration.ty.kind else { return None };
        let renamed = declaration
            .attributes
            .0
            .iter()
            .filter_map(|own| Some((own.name.text.strip_prefix(NAME_OF)?, own.value.as_deref()?)));
        let renamed: FxHashMap<_, _> = renamed.collect();
        let name = |ident: &Name| renamed.get(&**ident).map_or(ident.to_string(), |name| unescaped(name));
        let mut states: Vec<_> = members.iter().map(|(member, _)| (name(&member.text), member.text.clone())).collect();
        *states.first_mut()? = ("(none)".to_owned(), "".into());
        let numbers: FxHashMap<_, _> =
            states.iter().enumerate().map(|(number, (_, ident))| (ident.clone(), number)).collect();
        let region = |variable: &Arc<crate::ast::Variable>| {
            let owner = variable.attributes.get(REGION)?.value.as_ref().and_then(|owner| numbers.get(owner));
            Some((variable.name.text.clone(), owner.copied().unwrap_or(0)))
        };
        let methods = |attribute| {
            let named = block
                .all_members()
                .flat_map(|method| values(&method.attributes, attribute).map(move |name| (name, method.clone())));
            Named::new(named.collect(), |method: &Arc<Pou>| &method.name.text)
        };
        Some(Chart {
            state_type: state_type.text.clone(),
            states: Named::new(states, |ident| ident),
            regions: block.variables.iter().filter_map(region).collect(),
            started: block.variables.iter().find(|variable| variable.attributes.has(STARTED))?.name.text.clone(),
            events: methods(EVENT),
            calls_out: methods(CALL_OUT),
            block: block.clone(),
        })
    }
}
