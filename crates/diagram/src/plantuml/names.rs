//! Gives each vertex the name by which PlantUML knows it.

use chart::{Chart, Kind, RegionId, VertexId};
use rustc_hash::{FxHashMap, FxHashSet};

/// A line that begins with one of these is not about a state.
const RESERVED: [&str; 6] = ["title", "caption", "header", "footer", "legend", "mainframe"];

pub struct Name {
    /// `Idle`, `Pump.Idle`, `[*]` or `Pump[H]`.
    pub id: String,
    /// Whether it has a `state` line.
    pub is_declared: bool,
}

/// The region in whose text a transition stands: the innermost that holds all its ends, if there is one.
pub fn home(chart: &Chart, transition: &chart::Transition) -> Option<RegionId> {
    let regions = |vertex| chart.lineage(vertex).map(|above| chart.vertices[above].region);
    let targets: Vec<Vec<_>> = transition.targets.iter().map(|&target| regions(target).collect()).collect();
    regions(transition.source).find(|region| targets.iter().all(|around| around.contains(region)))
}

fn is_word(sign: char) -> bool {
    sign.is_alphabetic() || sign.is_ascii_digit() || sign == '_'
}

fn identifier(chart: &Chart, vertex: VertexId) -> String {
    let vertex = &chart.vertices[vertex];
    let text = if vertex.name.contains(is_word) { &vertex.name } else { vertex.kind.noun() };
    let words: Vec<_> = text.split(|sign| !is_word(sign)).filter(|word| !word.is_empty()).collect();
    let id = words.join("_");
    if RESERVED.iter().any(|word| word.eq_ignore_ascii_case(&id)) { id + "_" } else { id }
}

/// By vertex. A state keeps its name wherever PlantUML allows.
pub fn names(chart: &Chart) -> Vec<Name> {
    let words: Vec<_> = chart.vertices.iter().map(|(id, _)| identifier(chart, id)).collect();
    let (mut uses, mut kin) = (FxHashMap::<_, usize>::default(), FxHashMap::<_, usize>::default());
    for (_, vertex) in chart.vertices.iter() {
        *uses.entry(&vertex.name).or_default() += 1;
        *kin.entry((vertex.region, vertex.kind)).or_default() += 1;
    }
    // Whether it has arrows, and whether they all stand in its own region.
    let mut stays = vec![None; words.len()];
    for (_, transition) in chart.transitions.iter() {
        let home = home(chart, transition);
        for &end in transition.targets.iter().chain([&transition.source]) {
            let is_right_way = (chart.vertices[end].kind == Kind::Initial) != transition.targets.contains(&end);
            let is_home = home == Some(chart.vertices[end].region) && is_right_way && !transition.targets.is_empty();
            *stays[end.index()].get_or_insert(true) &= is_home;
        }
    }

    let mut names: Vec<_> = words.iter().map(|_| Name { id: String::new(), is_declared: true }).collect();
    let (mut taken, mut numbers) = (FxHashSet::default(), FxHashMap::<_, usize>::default());
    let mut regions: std::collections::VecDeque<_> = chart.top.iter().copied().collect();
    while let Some(region) = regions.pop_front() {
        let owner = chart.regions[region].owner;
        for &id in &chart.regions[region].vertices {
            let (vertex, word) = (&chart.vertices[id], &words[id.index()]);
            regions.extend(&vertex.regions);
            let is_bare =
                vertex.name.is_empty() && vertex.remarks.is_empty() && crate::caption::actions(vertex).count() == 0;
            let short = match (vertex.kind, stays[id.index()], owner) {
                _ if !is_bare || kin[&(region, vertex.kind)] > 1 => None,
                (Kind::Initial | Kind::Final, Some(true), _) => Some("[*]".to_owned()),
                (Kind::History { deep }, Some(_), Some(owner)) if chart.vertices[owner].regions.len() == 1 => {
                    Some(format!("{}[H{}]", names[owner.index()].id, if deep { "*" } else { "" }))
                }
                _ => None,
            };
            if let Some(short) = short {
                names[id.index()] = Name { id: short, is_declared: false };
                continue;
            }
            // A path is looked up from its first part, which no state on the way may hide.
            let path = owner.map(|owner| &names[owner.index()].id).filter(|path| {
                let first = path.split('.').next().unwrap_or_default().to_owned();
                uses.get(&first).is_none_or(|&count| count == 1)
            });
            let own = match path {
                _ if vertex.name != *word => None,
                Some(path) if uses[word] > 1 => Some(format!("{path}.{word}")),
                _ if uses[word] > 1 && owner.is_some() => None,
                _ => Some(word.clone()),
            };
            let mut own = own.filter(|own| !taken.contains(own));
            while own.is_none() {
                let number = numbers.entry(word).or_default();
                *number += 1;
                let is_first = *number == 1 && !vertex.name.is_empty();
                let made = if is_first { word.clone() } else { format!("{word}{number}") };
                own = Some(made).filter(|made| !uses.contains_key(made) && !taken.contains(made));
            }
            names[id.index()].id = own.unwrap_or_default();
            taken.insert(names[id.index()].id.clone());
        }
    }
    names
}
