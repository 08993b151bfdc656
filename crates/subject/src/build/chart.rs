//! The states and outgoing calls of a chart, and how they are compared with another unit's.

use super::{Builder, Checked, OTHER, Unlinked};
use ir::Type;
use source::{Diagnostic, Span};
use st::ast::Pou;
use st::chart::{Chart, IS_IN, LOG, LOGGED, LOGGING, PARTIAL, STATE};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Of the unit, or of the one that it is held against.
#[derive(Default)]
pub struct Sight {
    pub chart: Option<Arc<Chart>>,
    pub regions: Vec<Unlinked>,
    /// The count, and the words.
    pub log: Option<[Unlinked; 2]>,
}

impl Builder<'_> {
    /// Has the harness keep an instance's log. Calls are logged while they are recorded, or always if they are `compared`.
    pub(super) fn sight(&mut self, instance: &str, unit: &Arc<Pou>, compared: bool) -> Checked<Sight> {
        let Some(chart) = self.library.chart(unit) else { return Ok(Sight::default()) };
        let mut find =
            |name: &str| Ok(self.find(&format!("{instance}.{name}"))?.expect("a block's variable has a place"));
        let regions = chart.regions.iter().map(|(name, _)| find(name)).collect::<Checked<_>>()?;
        let log = chart.block.variables.get(LOG).map(|_| Ok([find(LOGGED)?, find(LOG)?])).transpose()?;
        if let Some([count, words]) = &log {
            let blank = self.harness.variable(&mut self.compiler, format!("Blank{instance}"), words.ty);
            let [logging, count, words] = [&format!("{instance}.{LOGGING}"), &count.name, &words.name]
                .map(|name| self.harness.named(name, self.origin));
            self.harness.inputs += &match compared {
                true => format!("{logging} := TRUE; IF NOT Recording THEN {count} := 0; {words} := {blank}; END_IF "),
                false => format!("{logging} := Recording;"),
            };
        }
        Ok(Sight { chart: Some(Arc::new(chart)), regions, log })
    }

    /// Whether a log may miss something.
    pub(super) fn has_partial_log(&self) -> bool {
        let logs = self.sights.iter().filter_map(|sight| sight.chart.as_ref()?.block.variables.get(LOG));
        logs.into_iter().any(|log| log.attributes.has(PARTIAL))
    }

    /// For each state of an instance, by its name in lower case: the condition that it is active.
    fn state_conditions(&mut self, side: usize, instance: &str) -> BTreeMap<String, String> {
        let named = |name: &str, condition: String| (name.to_lowercase(), condition);
        let conditions: Vec<_> = match self.sights[side].chart.clone() {
            Some(chart) => {
                let test = |(name, ident): &(String, ir::Name)| {
                    named(name, format!("{instance}.{IS_IN}({}.{ident})", chart.state_type))
                };
                chart.states.all.iter().skip(1).map(test).collect()
            }
            None => {
                let output = self.find_output(&format!("{instance}.{STATE}"));
                let Some((output, Type::Enum(states))) =
                    output.map(|output| (output.clone(), self.compiler.types()[output.ty].clone()))
                else {
                    return BTreeMap::new();
                };
                self.sights[side].regions = vec![output];
                states
                    .members
                    .iter()
                    .map(|(name, value)| named(name, format!("(TO_LINT({instance}.{STATE}) = {value})")))
                    .collect()
            }
        };
        let mut merged = BTreeMap::<String, String>::new();
        for (name, condition) in conditions {
            // States that differ in case alone keep their order.
            let name =
                (0..).map(|number| format!("{name} {number}")).find(|name| !merged.contains_key(name)).unwrap_or(name);
            merged.insert(name, self.harness.named(&condition, self.origin));
        }
        merged
    }

    fn find_output(&mut self, name: &str) -> Option<Unlinked> {
        let probe = self.compiler.probe(&self.parse(name, self.origin).ok()?).ok()?;
        Some(Unlinked { name: name.to_owned(), ty: probe.ty, position: probe.position? })
            .filter(|_| probe.role == ir::Role::Output)
    }

    /// The conditions under which the two units differ in what only charts show.
    pub(super) fn chart_differences(&mut self, other: &str, span: Span) -> Checked<Vec<String>> {
        let [own, theirs] = [0, 1].map(|side| self.sights[side].chart.clone());
        if own.is_none() && theirs.is_none() {
            return Ok(Vec::new());
        }
        let callable: Vec<_> =
            self.compiler.public_members().into_iter().map(|(_, member)| member.name.clone()).collect();
        let events = theirs.iter().flat_map(|chart| &chart.events.all);
        if let Some((name, _)) =
            events.into_iter().find(|(_, method)| !callable.iter().any(|own| own.is(&method.name.text)))
        {
            let error =
                Diagnostic::error(span, format!("`{other}` has the event `{name}`, and `{}` has not", self.unit));
            return Err(error.hint("two units can be compared if they take the same events"));
        }
        let states = [self.state_conditions(0, "Testee"), self.state_conditions(1, OTHER)];
        let mut differences = Vec::new();
        for (side, counterpart) in [(0, &theirs), (1, &own)] {
            for (name, active) in &states[side] {
                match states[1 - side].get(name) {
                    Some(alike) if side == 0 => differences.push(format!("{active} <> {alike}")),
                    // A block's enum has no members for the chart's composite states.
                    None if counterpart.is_some() => differences.push(active.clone()),
                    _ => {}
                }
            }
        }
        let [a, b] = [0, 1].map(|side| self.sights[side].log.clone());
        let is_watched = |chart: &Option<Arc<Chart>>| {
            chart
                .as_ref()
                .is_some_and(|chart| chart.calls_out.all.is_empty() || chart.block.variables.get(LOG).is_some())
        };
        let makes_calls =
            |chart: &Option<Arc<Chart>>| chart.as_ref().is_some_and(|chart| !chart.calls_out.all.is_empty());
        if !(is_watched(&own) && is_watched(&theirs)) {
            self.givens.extend(
                (makes_calls(&own) || makes_calls(&theirs)).then(|| "that outgoing calls are left aside".to_owned()),
            );
            return Ok(differences);
        }
        let length = |[_, words]: &[Unlinked; 2]| self.compiler.types().size(words.ty) / 8;
        let shorter = a.iter().chain(&b).map(length).min().unwrap_or(0);
        self.givens.extend(self.has_partial_log().then(|| {
            format!("that no cycle has over {shorter} outgoing calls and arguments, or passes on a string from outside")
        }));
        let mut part = |log: &Option<[Unlinked; 2]>, word: Option<u32>| match (log, word) {
            (None, _) => "0".to_owned(),
            (Some([count, _]), None) => self.harness.named(&count.name, span),
            (Some([_, words]), Some(index)) => self.harness.named(&format!("{}[{index}]", words.name), span),
        };
        let parts = [None].into_iter().chain((0..shorter).map(Some));
        differences.extend(parts.map(|word| format!("{} <> {}", part(&a, word), part(&b, word))));
        Ok(differences)
    }
}
