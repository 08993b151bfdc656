//! Which state a name means, and where each state stands. A later line may move one, so regions are made last.

use super::lines::strip_word;
use crate::read::draft::{Draft, too_deep};
use crate::{Checked, DEEPEST, Kind, RegionId, Vertex, VertexId};
use rustc_hash::FxHashMap;
use source::{Diagnostic, Span};

/// A region that is yet to be made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub owner: Option<VertexId>,
    pub index: usize,
}

struct Entry {
    place: Place,
    /// By a declaration in a composite state, or by a dotted name.
    is_fixed: bool,
    is_declared: bool,
}

#[derive(Default)]
pub struct States<'t> {
    pub has_plain_dots: bool,
    /// By vertex.
    entries: Vec<Entry>,
    /// `None` if several have the name.
    by_name: FxHashMap<&'t str, Option<VertexId>>,
    children: FxHashMap<(Option<VertexId>, &'t str), VertexId>,
    /// `[*]`, `[H]` and `[H*]`.
    unnamed: FxHashMap<(Place, Kind), VertexId>,
    bars: Vec<VertexId>,
}

impl<'t> States<'t> {
    fn add(&mut self, draft: &mut Draft, place: Place, kind: Kind, name: &'t str, span: Span) -> VertexId {
        let vertex = draft.chart.vertices.add(Vertex::new(RegionId::new(0), kind, name, span));
        self.entries.push(Entry { place, is_fixed: false, is_declared: false });
        self.by_name.entry(name).and_modify(|only| *only = None).or_insert(Some(vertex));
        self.children.insert((place.owner, name), vertex);
        vertex
    }

    /// It stops once that is too deep.
    fn lineage(&self, vertex: Option<VertexId>) -> impl Iterator<Item = VertexId> {
        std::iter::successors(vertex, |vertex| self.entries[vertex.index()].place.owner).take(DEEPEST + 1)
    }

    /// The state of this name, which is added `here` if it is new.
    pub fn named(&mut self, draft: &mut Draft, here: Place, name: &'t str, span: Span) -> Checked<VertexId> {
        let mut parts = name
            .split(|sign| sign == '.' && !self.has_plain_dots && !name.contains(' '))
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .into_iter();
        let first = parts.next().unwrap_or(name);
        let mut vertex = match self.by_name.get(first) {
            None => self.add(draft, here, Kind::State, first, span),
            Some(&Some(only)) => only,
            Some(None) => {
                let mut owners = self.lineage(here.owner).map(Some).chain([None]);
                owners.find_map(|owner| self.children.get(&(owner, first)).copied()).ok_or_else(|| {
                    let error = Diagnostic::error(span, format!("several states are named `{first}`"));
                    error.hint(format!("say which, as in `Parent.{first}`"))
                })?
            }
        };
        for part in parts {
            let place = if here.owner == Some(vertex) { here } else { Place { owner: Some(vertex), index: 0 } };
            let known = self.children.get(&(place.owner, part)).copied();
            vertex = known.unwrap_or_else(|| self.add(draft, place, Kind::State, part, span));
            self.entries[vertex.index()].is_fixed = true;
        }
        Ok(vertex)
    }

    /// What an end of an arrow means; `[*]` is a vertex of the kind `star`.
    pub fn end(&mut self, draft: &mut Draft, here: Place, text: &'t str, span: Span, star: Kind) -> Checked<VertexId> {
        let (name, mark) = text.split_at(text.rfind('[').unwrap_or(text.len()));
        let kind = match mark {
            "[*]" => star,
            _ if strip_word(mark, "[H]") == Some("") => Kind::History { deep: false },
            _ if strip_word(mark, "[H*]") == Some("") => Kind::History { deep: true },
            _ if text.starts_with("==") => {
                let bar = self.named(draft, here, text.trim_matches('='), span)?;
                self.bars.push(bar);
                return Ok(bar);
            }
            _ => return self.named(draft, here, text, span),
        };
        let owner = if name.is_empty() { here.owner } else { Some(self.named(draft, here, name, span)?) };
        let place = if owner == here.owner { here } else { Place { owner, index: 0 } };
        let known = self.unnamed.get(&(place, kind)).copied();
        let vertex = known.unwrap_or_else(|| self.add(draft, place, kind, "", span));
        self.unnamed.insert((place, kind), vertex);
        Ok(vertex)
    }

    /// `state name`, which in a composite state also places it.
    pub fn declare(&mut self, draft: &mut Draft, here: Place, name: &'t str, span: Span) -> Checked<VertexId> {
        let vertex = self.named(draft, here, name, span)?;
        let Entry { place, is_fixed, is_declared } = self.entries[vertex.index()];
        let is_dotted = draft.chart.vertices[vertex].name != name;
        if here.owner.is_some_and(|owner| owner != vertex) && !is_dotted {
            let error = |message: String| {
                Diagnostic::error(span, message).note(draft.chart.vertices[vertex].span, "it is first declared here")
            };
            if is_fixed && place != here {
                let hint =
                    format!("PlantUML draws one state for a name; for a second, write `state \"{name}\" as {name}2`");
                return Err(error(format!("the state `{name}` is declared in two places")).hint(hint));
            }
            if self.lineage(here.owner).any(|above| above == vertex) {
                return Err(
                    error(format!("the state `{name}` is declared within itself")).hint("rename one of the two")
                );
            }
            if self.lineage(here.owner).count() >= DEEPEST {
                return Err(too_deep(span));
            }
            self.children.remove(&(place.owner, name));
            self.children.insert((here.owner, name), vertex);
            self.entries[vertex.index()] = Entry { place: here, is_fixed: true, is_declared };
        }
        if !std::mem::replace(&mut self.entries[vertex.index()].is_declared, true) {
            draft.chart.vertices[vertex].span = span;
        }
        Ok(vertex)
    }

    /// Makes the regions that hold something, and tells forks from joins among the bars.
    pub fn finish(self, draft: &mut Draft) {
        let mut vertices: Vec<_> = (0..self.entries.len()).map(VertexId::new).collect();
        if let Some(&deep) = vertices.iter().find(|&&vertex| self.lineage(Some(vertex)).count() > DEEPEST) {
            return draft.report(too_deep(draft.chart.vertices[deep].span));
        }
        let (chart, mut regions) = (&mut draft.chart, FxHashMap::default());
        vertices.sort_by_key(|vertex| self.entries[vertex.index()].place.index);
        for vertex in vertices {
            let place = self.entries[vertex.index()].place;
            let region = *regions.entry(place).or_insert_with(|| chart.add_region(place.owner));
            chart.vertices[vertex].region = region;
            chart.regions[region].vertices.push(vertex);
        }
        let mut leaving = vec![0_usize; chart.vertices.len()];
        chart.transitions.iter().for_each(|(_, transition)| leaving[transition.source.index()] += 1);
        for bar in self.bars {
            chart.vertices[bar].kind = if leaving[bar.index()] > 1 { Kind::Fork } else { Kind::Join };
        }
    }
}
