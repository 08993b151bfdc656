//! Compiles what is hot: the loop of cycles with all that can be inlined into it, and other functions one by one.

mod backend;
mod lower;
mod plan;
mod profile;
mod runtime;
mod site;
mod sprint;
mod state;
mod unused;
mod value;

pub(crate) use sprint::Sprinter;

use crate::fault::Unwinding;
use crate::journal::Journal;
use crate::walker::{Call, with_stack};
use crate::{Engine, Fault, Mode, Stop};
use backend::Code;
use ir::walk::{self, Node};
use ir::{Expr, ExprKind, FunctionId, Machine};
use profile::Profile;
use runtime::{Context, Entry};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

/// What compiling costs, in the walker's units of work: for any function, and for each node of the IR.
const FIXED_PRICE: u64 = 40_000;
const NODE_PRICE: u64 = 600;
/// How many times faster than the interpreter compiled code is, at best.
pub(crate) const COMPILED_SPEEDUP: u64 = 128;
/// The most nodes that are inlined into one function.
const INLINING_BUDGET: u32 = 20_000;

/// What is compiled as one piece.
#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Cycles,
    Function(FunctionId),
}

struct Unit {
    /// The address of an `Entry`. Compiled callers read it at each call.
    entry: AtomicUsize,
    /// The work spent on interpreting it.
    heat: AtomicU64,
    /// Over how many calls.
    calls: AtomicU64,
    price: OnceLock<u64>,
    outline: OnceLock<Outline>,
    /// `None` if it cannot be compiled.
    code: OnceLock<Option<Box<Code>>>,
}

struct Outline {
    nodes: u32,
    /// One for each call.
    callees: Vec<FunctionId>,
}

pub(crate) struct Jit {
    cycles: Unit,
    functions: Box<[Unit]>,
    verified: OnceLock<Result<(), String>>,
    profile: OnceLock<Profile>,
}

impl Jit {
    pub fn new(machine: &Machine) -> Self {
        let unit = || {
            let (heat, calls, price, outline, code) = Default::default();
            Unit { entry: (runtime::uncompiled as Entry as usize).into(), heat, calls, price, outline, code }
        };
        let functions = machine.functions.iter().map(|_| unit()).collect();
        Self { cycles: unit(), functions, verified: OnceLock::new(), profile: OnceLock::new() }
    }
}

/// A piece's code, which only `Engine::compiled` gives out.
#[derive(Clone, Copy)]
pub(crate) struct Compiled<'e> {
    engine: &'e Engine,
    entry: Entry,
}

impl Compiled<'_> {
    /// Calls the function that was compiled, and gives its result and the fuel left.
    pub fn call(self, call: Call<'_>, memory: &mut [u8], journal: &mut Journal) -> Result<(u64, u64), Unwinding> {
        let mut context = Context::new(self.engine, memory, journal, call);
        // SAFETY: The machine is verified and the memory has its size. A `Call` is the host's, with no arguments and
        // the stack's first frame, or else comes from compiled code, which has checked its places and its frame.
        let result = unsafe { (self.entry)(&mut context, call.arguments.as_ptr(), call.offset.into(), 0) };
        context.unwinding.map_or(Ok((result, context.fuel)), Err)
    }

    /// Runs the loop of cycles, of which `most` is not 0, and gives how many were completed.
    fn run(self, most: u64, memory: &mut [u8], journal: &mut Journal) -> (u64, Result<Stop, Fault>) {
        let call = self.engine.cycle_call();
        let mut context = Context::new(self.engine, memory, journal, call);
        // SAFETY: The machine is verified and the memory has its size; the loop reads no arguments.
        let left = unsafe { (self.entry)(&mut context, std::ptr::null(), 0, most) };
        let stop = if context.yielded { Stop::Yielded } else { Stop::Exhausted };
        (most - left, context.unwinding.map_or(Ok(stop), |unwinding| Err(unwinding.fault)))
    }
}

impl Engine {
    fn unit(&self, piece: Piece) -> &Unit {
        match piece {
            Piece::Cycles => &self.jit.cycles,
            Piece::Function(id) => &self.jit.functions[id.index()],
        }
    }

    fn root(&self, piece: Piece) -> FunctionId {
        if let Piece::Function(id) = piece { id } else { self.cycle }
    }

    fn outline(&self, id: FunctionId) -> &Outline {
        self.unit(Piece::Function(id)).outline.get_or_init(|| {
            let mut outline = Outline { nodes: 1, callees: Vec::new() };
            walk::each(&self.machine.functions[id].body, &mut |node| match node {
                Node::Place(..) => {}
                Node::Expr(Expr { kind: ExprKind::Call(callee, _), .. }) => outline.callees.push(*callee),
                _ => outline.nodes += 1,
            });
            outline.nodes += outline.callees.len() as u32;
            outline
        })
    }

    /// Whether a call is inlined, in which case its size is taken from the budget.
    fn inlines(&self, callee: FunctionId, budget: &mut u32) -> bool {
        /// No larger than a call.
        const TINY: u32 = 16;
        let function = &self.machine.functions[callee];
        if function.cold || function.recursive {
            return false;
        }
        let Outline { nodes, callees } = self.outline(callee);
        let left = budget.checked_sub(*nodes);
        *budget = left.unwrap_or(*budget);
        left.is_some() || *nodes <= TINY && callees.is_empty()
    }

    /// What compiling a piece costs, in the walker's units of work.
    fn price(&self, piece: Piece) -> u64 {
        *self.unit(piece).price.get_or_init(|| {
            let (mut pending, mut budget, mut nodes) = (vec![self.root(piece)], INLINING_BUDGET, 0);
            while let Some(id) = pending.pop() {
                let outline = self.outline(id);
                nodes += u64::from(outline.nodes);
                pending.extend(outline.callees.iter().filter(|&&callee| self.inlines(callee, &mut budget)));
            }
            FIXED_PRICE + nodes * NODE_PRICE
        })
    }

    pub(crate) fn warm(&self, piece: Piece, work: u64) {
        self.unit(piece).heat.fetch_add(work, Ordering::Relaxed);
        self.unit(piece).calls.fetch_add(1, Ordering::Relaxed);
    }

    /// A huge function is compiled with a stack slot for each value, and each call probes every page of that frame.
    /// One that runs only one of its thousands of cases is sooner interpreted.
    fn outweighs_frame(&self, piece: Piece, heat: u64) -> bool {
        /// The frame for so many nodes takes a unit of work to probe.
        const NODES_FOR_A_UNIT: u32 = 40;
        let (nodes, calls) = (self.outline(self.root(piece)).nodes, self.unit(piece).calls.load(Ordering::Relaxed));
        nodes <= INLINING_BUDGET || heat / calls.max(1) >= u64::from(nodes / NODES_FOR_A_UNIT)
    }

    /// Whether the piece is interpreted for good.
    pub(crate) fn stays_interpreted(&self, piece: Piece) -> bool {
        self.options.mode == Mode::Interpreter || matches!(self.unit(piece).code.get(), Some(None))
    }

    /// How much fuel one call may burn in the interpreter before it is worth asking whether to compile.
    pub(crate) fn patience(&self, piece: Piece) -> u64 {
        self.unit(piece).price.get().map_or(FIXED_PRICE, |&price| price)
    }

    /// The piece's code. It is compiled now if interpreting it has cost as much as that does, or if `at_once`.
    pub(crate) fn compiled(&self, piece: Piece, at_once: bool, memory: &mut [u8]) -> Option<Compiled<'_>> {
        let unit = self.unit(piece);
        let code = unit.code.get().or_else(|| {
            let heat = unit.heat.load(Ordering::Relaxed);
            let due = at_once || heat >= FIXED_PRICE && heat >= self.price(piece) && self.outweighs_frame(piece, heat);
            (due && self.options.mode != Mode::Interpreter)
                .then(|| unit.code.get_or_init(|| self.try_compile(piece, memory)))
        });
        code?.as_ref().map(|code| Compiled { engine: self, entry: code.entry })
    }

    /// The interpreter gives the same results, so a failure is only reported to those who asked for the JIT.
    fn try_compile(&self, piece: Piece, memory: &mut [u8]) -> Option<Box<Code>> {
        match with_stack(|| self.compile(piece, memory)) {
            Ok(code) => {
                self.unit(piece).entry.store(code.entry as usize, Ordering::Release);
                Some(Box::new(code))
            }
            Err(why) if self.options.mode == Mode::Jit => panic!("cannot compile the machine: {why}"),
            Err(_) => None,
        }
    }

    fn compile(&self, piece: Piece, memory: &mut [u8]) -> Result<Code, String> {
        self.jit.verified.get_or_init(|| self.machine.verify()).clone()?;
        if let Piece::Cycles = piece {
            self.jit.profile.get_or_init(|| Profile::record(self, memory, self.price(piece) / 4));
        }
        let lowered = lower::lower(self, piece, memory, self.jit.profile.get(), None);
        Code::new(lowered.function, lowered.sites)
    }
}
