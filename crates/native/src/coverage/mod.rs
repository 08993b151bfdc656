//! The goals in a unit's own files: the lines and branches that gcov counts, but for those of exceptions.

mod flow;
mod notes;

use crate::build::Program;
use crate::child::wire::{self, ITEM_COUNTERS, ITEM_FUNCTION};
use crate::files::{File, Files, canonical, function_name};
use crate::{Build, BuildError};
use flow::Flow;
use ir::{GoalKind, Name};
use notes::{ENTRY, Function};
use rustc_hash::{FxHashMap, FxHashSet};
use source::Sources;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

struct Goal {
    /// Among the unit's files.
    file: usize,
    line: u32,
    /// Its number among the branches of its line; `None` for the line itself.
    branch: Option<usize>,
    function: Name,
}

/// A function with goals.
struct Counted {
    flow: Flow,
    /// The goals that each arc reaches.
    goals: Vec<Vec<u32>>,
}

#[derive(Default)]
pub struct Coverage {
    files: Vec<Arc<File>>,
    goals: Vec<Goal>,
    /// As the runtime numbers them.
    functions: Vec<Option<Counted>>,
}

/// A line of one of the unit's files.
type Line = (usize, u32);

/// Numbers the goals. Each copy of an inline function has the same ones, and each instance of a template its own.
#[derive(Default)]
struct Numbering {
    goals: Vec<Goal>,
    known: FxHashMap<(Line, Option<(String, usize)>), u32>,
    branches: FxHashMap<Line, usize>,
}

impl Numbering {
    /// A branch is known by its number among the function's on that line.
    fn goal(&mut self, function: &Function, (file, line): Line, branch: Option<usize>) -> u32 {
        let key = ((file, line), branch.map(|branch| (function.symbol.clone(), branch)));
        *self.known.entry(key).or_insert_with(|| {
            let count = self.branches.entry((file, line)).or_default();
            let branch = branch.map(|_| std::mem::replace(count, *count + 1));
            self.goals.push(Goal { file, line, branch, function: function_name(&function.symbol).into() });
            self.goals.len() as u32 - 1
        })
    }

    /// `lines` has those of each block.
    fn function(&mut self, function: &Function, lines: &[Vec<Line>], files: &[Arc<File>]) -> Option<Counted> {
        let mut ways = vec![Vec::new(); lines.len()];
        for (index, arc) in function.arcs.iter().enumerate().filter(|(_, arc)| !arc.is_fake && !arc.is_throw) {
            ways[arc.from].push((arc.to, index));
        }
        let (mut is_usual, mut pending) = (vec![false; lines.len()], vec![ENTRY]);
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_usual[block], true) {
                pending.extend(ways[block].iter().map(|&(to, _)| to));
            }
        }
        let usual: FxHashSet<Line> = lines
            .iter()
            .zip(&is_usual)
            .filter(|(_, is_usual)| **is_usual)
            .flat_map(|(lines, _)| lines.clone())
            .collect();
        // Of the code that only an exception reaches, the user wrote the handlers, and the compiler the cleaning up.
        let text = |(file, line): Line| files[file].line(line).unwrap_or_default();
        let is_handlers = |line: Line| !usual.contains(&line) && text(line).contains(char::is_alphanumeric);
        let mut goals = vec![Vec::new(); function.arcs.len()];
        for (arc, goals) in function.arcs.iter().zip(&mut goals) {
            let counted = lines[arc.to].iter().filter(|&&line| is_usual[arc.to] || is_handlers(line));
            goals.extend(counted.map(|&line| self.goal(function, line, None)));
        }
        let mut branches = FxHashMap::<Line, usize>::default();
        for (block, ways) in ways.iter_mut().enumerate().filter(|(_, ways)| ways.len() > 1) {
            let is_users = |&&line: &&Line| is_usual[block] || (is_handlers(line) && !text(line).contains("catch"));
            let Some(&line) = lines[block].iter().max().filter(is_users) else { continue };
            ways.sort_unstable();
            for &(_, arc) in &*ways {
                let count = branches.entry(line).or_default();
                goals[arc].push(self.goal(function, line, Some(*count)));
                *count += 1;
            }
        }
        goals.iter().any(|goals| !goals.is_empty()).then(|| Counted { flow: Flow::of(function), goals })
    }
}

impl Coverage {
    /// `listed` is the program's first reply.
    pub fn of(program: &Program, listed: &[u8], build: &Build, files: &Files) -> Result<Self, BuildError> {
        let (paths, files): (Vec<_>, Vec<_>) =
            build.unit.iter().filter_map(|path| Some((canonical(path), files.get(path)?))).unzip();
        let (mut numbering, mut counted, mut indices) =
            (Numbering::default(), FxHashMap::default(), FxHashMap::default());
        for object in &program.objects {
            let unreadable =
                || BuildError::new("the compiler's coverage notes cannot be read", "use gcc 8 or clang 12, or later");
            let functions =
                std::fs::read(object.path.with_extension("gcno")).ok().and_then(|bytes| notes::read(&bytes));
            let mut functions = functions.ok_or_else(unreadable)?;
            if let Some(listing) = object.listing.as_ref().and_then(|path| std::fs::read(path).ok()) {
                notes::mark_throws(&mut functions, &source::decode(&listing));
            }
            for function in functions.iter().filter(|function| !function.is_artificial) {
                let mut line = |(name, line): &(String, u32)| {
                    let find = || {
                        let path = canonical(&build.folder.join(name));
                        paths.iter().position(|own| *own == path)
                    };
                    let file = (*indices.entry(name.clone()).or_insert_with(find))?;
                    files[file].line(*line).map(|_| (file, *line))
                };
                let lines: Vec<Vec<Line>> =
                    function.blocks.iter().map(|block| block.iter().filter_map(&mut line).collect()).collect();
                let key = (object.path.file_stem().map(ToOwned::to_owned), function.ident);
                counted.extend(numbering.function(function, &lines, &files).map(|own| (key, own)));
            }
        }
        let function = |item: wire::Item<'_>| {
            counted.remove(&(Path::new(&source::decode(item.bytes)).file_stem().map(ToOwned::to_owned), item.number))
        };
        let functions = wire::items(listed).filter(|item| item.tag == ITEM_FUNCTION).map(function).collect();
        Ok(Self { files, goals: numbering.goals, functions })
    }

    /// The goals that a reply's counters show, in order.
    pub fn reached(&self, reply: &[u8]) -> Vec<u32> {
        let mut reached = Vec::new();
        for item in wire::items(reply).filter(|item| item.tag == ITEM_COUNTERS) {
            if let Some(Some(Counted { flow, goals })) = self.functions.get(item.number as usize) {
                reached.extend(flow.taken(item.bytes).filter_map(|arc| goals.get(arc)).flatten());
            }
        }
        reached.sort_unstable();
        reached.dedup();
        reached
    }

    /// Adds the unit's files to the sources. The goals have no flags.
    pub fn goals(&self, sources: &Sources) -> Vec<ir::Goal> {
        let ids: Vec<_> = self.files.iter().map(|file| sources.add_text(&file.name, file.text.clone())).collect();
        let goal = |goal: &Goal| ir::Goal {
            kind: if goal.branch.is_some() { GoalKind::Branch } else { GoalKind::Statement },
            span: self.files[goal.file].span(ids[goal.file], goal.line).expect("only lines that exist have goals"),
            way: goal.branch.map_or("", way),
            unit: goal.function.clone(),
            flags: Vec::new(),
        };
        self.goals.iter().map(goal).collect()
    }
}

/// `branch 2`. Each is made once, and kept.
fn way(number: usize) -> &'static str {
    static WAYS: Mutex<Vec<&'static str>> = Mutex::new(Vec::new());
    let mut ways = WAYS.lock().unwrap_or_else(PoisonError::into_inner);
    for next in ways.len()..=number {
        ways.push(format!("branch {next}").leak());
    }
    ways[number]
}
