//! The names by which tables and reports know the vertices.

use chart::{Chart, Kind, VertexId};
use rustc_hash::FxHashMap;

/// A `State` cell lists names with spaces between, so none has a space. States that share a name get their parents' in
/// front, as far as that helps, and else a number.
pub fn unique(chart: &Chart) -> Vec<String> {
    let own = |vertex: VertexId| match (&chart.vertices[vertex], chart.vertices[vertex].name.trim()) {
        (vertex, "" | "[*]") if vertex.kind == Kind::Final => "Final".to_owned(),
        (vertex, "") => vertex.kind.noun().split(' ').next().unwrap_or_default().to_owned(),
        (_, name) => name
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("_"),
    };
    let mut names: Vec<String> = chart.vertices.iter().map(|(id, _)| own(id)).collect();
    let mut unsettled: Vec<_> =
        chart.vertices.iter().filter(|(_, vertex)| vertex.kind.is_state()).map(|(id, _)| id).collect();
    let states = unsettled.clone();
    for level in 1.. {
        let mut counts = FxHashMap::<&str, usize>::default();
        unsettled.iter().for_each(|state| *counts.entry(&names[state.index()]).or_default() += 1);
        unsettled.retain(|&state| counts[&*names[state.index()]] > 1 && chart.lineage(state).nth(level).is_some());
        if unsettled.is_empty() {
            break;
        }
        for &state in &unsettled {
            let above = chart.lineage(state).nth(level).map(own).unwrap_or_default();
            names[state.index()].insert_str(0, &format!("{above}."));
        }
    }
    let mut counts = FxHashMap::<String, usize>::default();
    for state in states {
        let name = &mut names[state.index()];
        while let count @ 2.. = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            *name += &format!("_{count}");
        }
    }
    names
}
