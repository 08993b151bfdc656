//! What tells two nodes apart: the variables that decide what a chart does later. Elapsed time is not among them.

use chart::VertexId;
use chart::code::Binary;
use chartcode::Lowered;
use chartcode::program::{self, Expr, ExprKind, Program, Purpose, Role, StmtKind, VariableId};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use subject::Subject;

pub const WORD: usize = 8;

/// The cells that are not 0, each by its number.
pub type Key = Rc<[(u32, u64)]>;

/// The words of memory that are not 0, each by its number. In a large chart, most regions are inactive and 0.
pub type Words = Box<[(u32, u64)]>;

/// A variable, or as much of one as lies in one word.
struct Cell {
    shift: u32,
    mask: u64,
    is_region: bool,
    /// It is part of the queue of delayed events.
    is_queued: bool,
}

pub struct Keys {
    cells: Vec<Cell>,
    by_word: FxHashMap<u32, Vec<u32>>,
    /// By their numbers in the enum of the states.
    states: FxHashMap<u64, VertexId>,
}

pub fn variables_in(expr: &Expr, found: &mut Vec<VariableId>) {
    expr.each(&mut |part| {
        if let ExprKind::Variable(id) | ExprKind::Element(id, _) = part.kind {
            found.push(id);
        }
    });
}

/// For each variable, whether its value can reach a condition, a divisor or the chart's own bookkeeping.
pub fn deciding(program: &Program) -> Vec<bool> {
    let is_kept = |role| matches!(role, Role::Region(_) | Role::Memory | Role::Started);
    let mut pending: Vec<_> = program.variables.iter().filter(|(_, own)| is_kept(own.role)).map(|(id, _)| id).collect();
    let mut sources = vec![Vec::new(); program.variables.len()];
    for (_, function) in program.functions.iter() {
        program::each(&function.body, &mut |statement| {
            for expr in statement.expressions() {
                expr.each(&mut |part| {
                    if let ExprKind::Binary(Binary::Divide | Binary::Remainder, operands) = &part.kind {
                        variables_in(&operands[1], &mut pending);
                    }
                });
            }
            match &statement.kind {
                StmtKind::Assign(Expr { kind: ExprKind::Variable(id) | ExprKind::Element(id, _), .. }, value) => {
                    variables_in(value, &mut sources[id.index()])
                }
                StmtKind::Call(callee, _) if matches!(program.functions[*callee].purpose, Purpose::CallOut(_)) => {}
                _ => statement.expressions().into_iter().for_each(|expr| variables_in(expr, &mut pending)),
            }
        });
    }
    let mut decides = vec![false; sources.len()];
    while let Some(variable) = pending.pop() {
        decides[variable.index()] = true;
        pending.append(&mut sources[variable.index()]);
    }
    decides
}

impl Keys {
    pub fn of(subject: &Subject, lowered: &Lowered, decides: &[bool]) -> Self {
        let (machine, Lowered { program, shape, .. }) = (&subject.machine, lowered);
        let within = subject.states[0].as_ref().expect("a chart has states").regions[0].offset;
        let holds =
            |global: &&ir::Global| (global.offset..global.offset + machine.types.size(global.ty)).contains(&within);
        let testee = machine.globals.iter().map(|(_, global)| global).find(holds).expect("the testee is a global");
        let fields = &machine.types.record(testee.ty).expect("the testee is a block").fields;
        let fields: FxHashMap<&str, _> = fields.iter().map(|field| (&*field.name, field)).collect();
        let (mut cells, mut by_word) = (Vec::new(), FxHashMap::<u32, Vec<u32>>::default());
        for (id, variable) in program.variables.iter() {
            let lasts =
                matches!(variable.role, Role::Region(_) | Role::Memory | Role::Started | Role::Output | Role::Internal);
            let Some(field) = fields.get(&*variable.ident).filter(|_| lasts && decides[id.index()]) else { continue };
            let mut start = (testee.offset + field.offset) as usize;
            let end = start + machine.types.size(field.ty) as usize;
            while start < end {
                let bytes = (end - start).min(WORD - start % WORD);
                by_word.entry((start / WORD) as u32).or_default().push(cells.len() as u32);
                cells.push(Cell {
                    shift: (start % WORD * 8) as u32,
                    mask: u64::MAX >> (64 - 8 * bytes),
                    is_region: matches!(variable.role, Role::Region(_)),
                    is_queued: variable.role == Role::Memory && variable.length.is_some(),
                });
                start += bytes;
            }
        }
        let states = shape.regions.iter().flat_map(|&region| shape.states(region));
        let members = program.enums[program::STATES].members.iter().skip(1);
        Self { cells, by_word, states: members.map(|member| member.value as u64).zip(states).collect() }
    }

    pub fn key(&self, words: &[(u32, u64)]) -> Key {
        let cells = words.iter().flat_map(|(word, bits)| {
            self.by_word.get(word).into_iter().flatten().map(move |&number| {
                let cell = &self.cells[number as usize];
                (number, bits >> cell.shift & cell.mask)
            })
        });
        cells.filter(|&(_, value)| value != 0).collect()
    }

    pub fn active(&self, key: &Key) -> Vec<VertexId> {
        let regions = key.iter().filter(|(cell, _)| self.cells[*cell as usize].is_region);
        regions.filter_map(|(_, number)| self.states.get(number).copied()).collect()
    }

    /// Whether an event that was sent with a delay is yet to come.
    pub fn awaits_event(&self, key: &Key) -> bool {
        key.iter().any(|(cell, _)| self.cells[*cell as usize].is_queued)
    }
}
