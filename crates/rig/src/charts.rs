//! A project's statecharts, each lowered to a block of the library.

use crate::Workspace;
use chartcode::{Goal, Lowered};
use project::ChartFile;
use rayon::prelude::*;
use source::{Diagnostic, Sources, Span};
use st::ast::{Attribute, File, Pou, PouKind};
use st::{Ident, Library};
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

pub(crate) struct Chart {
    /// That of its block.
    pub name: Ident,
    /// The shortest name that no other unit has.
    pub unit: String,
    pub file: String,
    /// Its file was given on the command line.
    pub named: bool,
    pub lowered: Result<Lowered, Vec<Diagnostic>>,
    /// Each with the span of its `ir::Goal`.
    pub goals: Vec<(Goal, Span)>,
}

/// `Equivalent`, `Model:Equivalent`, `Model:Safety:Equivalent`, and each of these after the file's name.
fn aliases(found: &chart::read::Found, file: &str) -> Vec<String> {
    let path = |parts: &[String]| parts.iter().chain([&found.name]).map(String::as_str).collect::<Vec<_>>().join(":");
    let mut names: Vec<String> = (0..=found.within.len()).rev().map(|first| path(&found.within[first..])).collect();
    names.extend(found.within.get(..1).map(path));
    let file = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
    let in_file: Vec<_> = names.iter().map(|name| format!("{file}:{name}")).collect();
    let mut seen = HashSet::new();
    names
        .into_iter()
        .chain([file.into_owned()])
        .chain(in_file)
        .filter(|name| seen.insert(name.to_lowercase()))
        .collect()
}

/// It has only its errors, which every use of it reports.
fn broken_block(name: &Ident, errors: &[Diagnostic]) -> File {
    let mut block = Pou { errors: errors.to_vec(), ..Pou::new(PouKind::Block, name.clone()) };
    block.attributes.0.push(Attribute { name: Ident::new(st::chart::CHART, name.span), value: None });
    File { pous: vec![Arc::new(block)], errors: errors.to_vec(), ..File::default() }
}

/// Adds each chart's block to the library. Charts that share a name get blocks of other names, and the shared one is
/// ambiguous.
pub(crate) fn load<'f>(files: &'f [ChartFile], library: &mut Library, sources: &Sources) -> Vec<Chart> {
    let read = |file: &'f ChartFile| {
        chart::read::file(&file.name, &file.bytes, sources).into_iter().map(move |found| (file, found))
    };
    let mut found: Vec<_> =
        files.iter().flat_map(read).map(|(file, found)| (aliases(&found, &file.name), file, found)).collect();
    // An exported picture gives way to its chart.
    let is_picture = |file: &ChartFile| file.name.ends_with(".puml") && crate::export::is_export(&file.bytes);
    let drawn: HashSet<_> = found
        .iter()
        .filter(|(_, file, _)| !is_picture(file))
        .map(|(.., found)| chartcode::block_name(&found.name))
        .collect();
    found.retain(|(_, file, found)| !is_picture(file) || !drawn.contains(&chartcode::block_name(&found.name)));
    let mut uses = st::NameMap::<usize>::default();
    let own = library.pous().filter(|pou| !pou.is_chart()).map(|pou| pou.name.to_string());
    for name in own.chain(found.iter().flat_map(|(aliases, _, found)| {
        let ident = Some(chartcode::block_name(&found.name)).filter(|ident| !ident.eq_ignore_ascii_case(&found.name));
        aliases.iter().cloned().chain(ident)
    })) {
        *uses.or_default(&name) += 1;
    }
    let lower = |(index, (mut aliases, file, found)): (usize, (Vec<String>, &ChartFile, chart::read::Found))| {
        let is_unique = |name: &&String| uses.get(name) == Some(&1);
        let ident = chartcode::block_name(&found.name);
        let name = if is_unique(&&ident) {
            ident.clone()
        } else {
            chartcode::block_name(&format!("{ident}_chart{}", index + 1))
        };
        let unit = [&ident].into_iter().chain(&aliases).find(is_unique).unwrap_or(&name).clone();
        aliases.extend((!aliases.iter().any(|alias| alias.eq_ignore_ascii_case(&ident))).then_some(ident));
        let lowered = found.chart.and_then(|chart| Lowered::of(chart, &name, &file.name));
        (
            Chart {
                name: Ident::new(name, found.span),
                unit,
                file: file.name.clone(),
                named: file.named,
                lowered,
                goals: Vec::new(),
            },
            aliases,
        )
    };
    let (mut charts, aliases): (Vec<_>, Vec<_>) = found.into_par_iter().enumerate().map(lower).unzip();
    let block = |chart: &mut Chart| match &chart.lowered {
        Ok(lowered) => {
            let block = lowered.block(&library.settings, sources);
            chart.goals = block.goals;
            block.file
        }
        Err(errors) => broken_block(&chart.name, errors),
    };
    let blocks: Vec<_> = charts.iter_mut().map(block).zip(aliases).collect();
    library.add_charts(blocks);
    charts
}

impl Workspace<'_> {
    pub(crate) fn chart_of(&self, block: &str) -> Option<&Chart> {
        self.charts.iter().find(|chart| chart.name.is(block))
    }

    /// The chart that a command is to work on: the one named, else the only one.
    pub(crate) fn chosen_chart(&self, unit: Option<&str>) -> Result<(&Chart, &Lowered), Vec<Diagnostic>> {
        let error = |message: String, hint: String| vec![Diagnostic::error(Span::NONE, message).hint(hint)];
        let has_named = self.charts.iter().any(|chart| chart.named);
        let chart = match (unit, &self.charts.iter().filter(|chart| chart.named || !has_named).collect::<Vec<_>>()[..])
        {
            (_, []) => {
                return Err(error(
                    "no statechart was found".to_owned(),
                    "give a state diagram in PlantUML, SCXML or XMI as a path".to_owned(),
                ));
            }
            (Some(unit), _) => {
                let (_, block) = self.library.bare_testee(unit, Span::NONE).map_err(|error| vec![error])?;
                let none = || error(format!("`{unit}` is no statechart"), "name a chart".to_owned());
                self.chart_of(&block.name.text).ok_or_else(none)?
            }
            (None, [only]) => *only,
            (None, several) => {
                let names: Vec<_> = several.iter().take(8).map(|chart| format!("`{}`", chart.unit)).collect();
                return Err(error(
                    format!("there are {} charts", several.len()),
                    format!("pick one with `--unit`, such as {}", names.join(", ")),
                ));
            }
        };
        chart.lowered.as_ref().map(|lowered| (chart, lowered)).map_err(Clone::clone)
    }
}
