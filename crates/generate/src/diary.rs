//! Has a machine list the flags that it raises, in order, and pause at each. The host then need not look at them all.

use crate::Refusal;
use crate::probes::{assign, expr, load, pause_flag, statement, whole};
use ir::arithmetic::BinaryOp;
use ir::edit::{Editor, edit};
use ir::{Block, Elementary, ExprKind, Global, GlobalId, Machine, Place, Region, Root, Scalar, Step, StmtKind, Type};
use rustc_hash::FxHashMap;
use source::Span;
use subject::Subject;

/// Each field is an offset, or has them.
pub struct Diary {
    flags: Vec<u32>,
    count: usize,
    entries: usize,
    pause: usize,
}

struct Diarist {
    /// Each with its index among the flags.
    flags: FxHashMap<GlobalId, usize>,
    count: Place,
    /// The one that is written next.
    entry: Place,
    pause: Place,
}

impl Editor for Diarist {
    fn block(&mut self, block: &mut Block) {
        let number = |number: usize| expr(ExprKind::Const(number as u64), Scalar::U32);
        for raising in block {
            if let StmtKind::Assign { to: flag @ Place { root: Root::Global(global), .. }, value } = &raising.kind
                && let Some(&index) = self.flags.get(global)
            {
                let next = ExprKind::Binary(BinaryOp::Add, Box::new([load(&self.count, Scalar::U32), number(1)]));
                let otherwise = vec![
                    raising.clone(),
                    assign(&self.entry, number(index)),
                    assign(&self.count, expr(next, Scalar::U32)),
                    assign(&self.pause, value.clone()),
                ];
                *raising = statement(StmtKind::If { arms: vec![(load(flag, Scalar::Bool), Vec::new())], otherwise });
            }
        }
    }
}

impl Diary {
    /// All that the subject has keeps its offset in the machine that this gives.
    pub fn add(subject: &Subject, flags: Vec<u32>) -> Result<(Machine, Self), Refusal> {
        let (mut machine, word, length) =
            (Machine::clone(&subject.machine), Elementary::Udint.id(), flags.len().max(1) as u32);
        let indices: FxHashMap<u32, usize> = flags.iter().copied().zip(0..).collect();
        let raised = machine.goals.iter().flat_map(|goal| &goal.flags);
        let raised = raised.filter_map(|&flag| Some((flag, *indices.get(&machine.globals[flag].offset)?))).collect();
        let (pause, list) = (
            pause_flag(subject),
            machine.types.add(Type::Array(ir::Array { element: word, low: 0, length, continues: false })),
        );
        let [count, entries] =
            [word, list].map(|ty| machine.globals.add(Global::new("diary", ty, Region::Driver, Span::NONE)));
        let counter = whole(Root::Global(count), word);
        let element = Step::Element { index: load(&counter, Scalar::U32), low: 0, length, stride: 4 };
        let entry = Place { root: Root::Global(entries), path: vec![element], ty: word };
        let mut diarist = Diarist { flags: raised, count: counter, entry, pause };
        machine.functions.iter_mut().for_each(|(_, function)| edit(&mut function.body, &mut diarist));
        machine.make_room().map_err(Refusal::TooLarge)?;
        let [count, entries] = [count, entries].map(|global| machine.globals[global].offset as usize);
        Ok((machine, Self { flags, count, entries, pause: subject.controls.pause as usize }))
    }

    /// The indices of the flags that have been raised.
    pub fn entries<'m>(&self, memory: &'m [u8]) -> impl Iterator<Item = usize> + use<'m> {
        let count = Scalar::U32.load(&memory[self.count..]) as usize;
        memory[self.entries..].chunks(4).take(count).map(|entry| Scalar::U32.load(entry) as usize)
    }

    /// Lowers them again.
    pub fn clear(&self, memory: &mut [u8]) {
        self.entries(memory).collect::<Vec<_>>().into_iter().for_each(|index| memory[self.flags[index] as usize] = 0);
        Scalar::U32.store(&mut memory[self.count..], 0);
        memory[self.pause] = 0;
    }
}
