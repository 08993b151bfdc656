//! The one lowering: a switch for each region, and a function to enter and to leave each state.

mod conflict;
mod cycle;
mod depth;
mod enter;
mod fire;
mod loops;
mod queue;
mod select;
mod typed;

use crate::build;
use crate::names::Names;
use crate::program::{
    self, Block, EnumId, Expr, FunctionId, Goal, Member, Program, Purpose, Role, Stmt, StmtKind, Type,
};
use crate::shape::Shape;
use crate::typing::Typer;
use chart::{RegionId, TransitionId, VertexId};
use rustc_hash::{FxHashMap, FxHashSet};
use source::{Diagnostic, Span};
pub use typed::Typed;

/// A function that is written once, when it is first called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    Enter(VertexId),
    Exit(VertexId),
    ExitRegion(RegionId),
    Start(RegionId),
    /// For a deep history, which in SCXML has a memory of its own.
    Restore(RegionId, Option<VertexId>),
    /// Goes on from a pseudostate.
    Pass(VertexId),
    /// Finds a way on from a junction.
    FindWay(VertexId),
    Take(TransitionId),
    HasLasted,
    Fault(Fault),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fault {
    Unsettled,
    NoWay,
    Overflow,
}

/// A variable that is added when it is first needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kept {
    Since(RegionId),
    Last(RegionId, Option<VertexId>),
    Chosen(RegionId),
    Way(VertexId),
    /// A state's `do` actions have run since it was entered.
    Worked(VertexId),
    /// An internal transition's time has come since its state was entered.
    Expired(TransitionId),
    Faulted,
}

struct Lowerer<'s, 't> {
    shape: &'s Shape,
    typer: Typer<'s>,
    typed: &'t Typed,
    functions: FxHashMap<Job, FunctionId>,
    pending: Vec<(Job, FunctionId)>,
    kept: FxHashMap<Kept, Expr>,
    /// The enum of the transitions that are chosen before they are taken.
    numbered: Option<(EnumId, Names)>,
    numbers: FxHashMap<TransitionId, usize>,
    /// It has no events, and takes one step in each cycle.
    is_cyclic: bool,
    /// SCXML with parallel states: all exits come first, then all actions, then all entries.
    in_lockstep: bool,
    /// The deep histories that remember each region, and the shallow ones in it.
    histories: Vec<Vec<VertexId>>,
    /// Takes up the loops of pseudostates.
    go_on: FunctionId,
}

pub fn lower(shape: &Shape, name: &str) -> Result<(Program, Typed), Vec<Diagnostic>> {
    let mut typer = Typer::new(shape, name);
    let mut typed = Typed::of(&mut typer);
    if !typer.errors.is_empty() {
        return Err(typer.errors);
    }
    let api = cycle::Api::declare(&mut typer);
    let mut lowerer = Lowerer {
        is_cyclic: typer.events.is_empty() && !typer.is_script(),
        in_lockstep: typer.is_script() && shape.regions.iter().any(|&region| shape.is_fixed(region)),
        go_on: typer.add_function("go_on", Purpose::Private, None),
        histories: enter::histories(shape),
        shape,
        typer,
        typed: &typed,
        functions: FxHashMap::default(),
        pending: Vec::new(),
        kept: FxHashMap::default(),
        numbered: None,
        numbers: FxHashMap::default(),
    };
    lowerer.write_api(&api);
    lowerer.write_pending();
    lowerer.break_loops();
    lowerer.write_pending();
    lowerer.note_dead_goals();
    let Lowerer { mut typer, is_cyclic, .. } = lowerer;
    typer.finish_calls();
    typed.is_cyclic = is_cyclic;
    if typer.errors.is_empty() { Ok((typer.program, typed)) } else { Err(typer.errors) }
}

impl Lowerer<'_, '_> {
    /// What a region is called in the names of functions and variables.
    fn region_name(&self, region: RegionId) -> String {
        let variable = self.typer.active[region.index()].expect("it holds something");
        let ident = &self.typer.program.variables[variable].ident;
        ident.rsplit_once("_State").map_or("top", |(name, _)| name).to_owned()
    }

    fn transition_name(&self, id: TransitionId) -> String {
        let (shape, transition) = (self.shape, &self.shape.chart.transitions[id]);
        let target =
            transition.targets.first().map_or("stays".to_owned(), |&target| format!("to_{}", shape.name(target)));
        format!("{}_{target}", shape.name(transition.source))
    }

    fn function(&mut self, job: Job) -> FunctionId {
        if let Some(&known) = self.functions.get(&job) {
            return known;
        }
        let shape = self.shape;
        let name = match job {
            Job::Enter(state) => format!("enter_{}", shape.name(state)),
            Job::Exit(state) => format!("exit_{}", shape.name(state)),
            Job::ExitRegion(region) => format!("exit_in_{}", self.region_name(region)),
            Job::Start(region) => format!("start_in_{}", self.region_name(region)),
            Job::Restore(region, _) => format!("restore_in_{}", self.region_name(region)),
            Job::Pass(vertex) => format!("pass_{}", shape.name(vertex)),
            Job::FindWay(vertex) => format!("find_way_from_{}", shape.name(vertex)),
            Job::Take(id) => format!("take_{}", self.transition_name(id)),
            Job::HasLasted => "has_lasted".to_owned(),
            Job::Fault(Fault::Unsettled) => "fault_unsettled".to_owned(),
            Job::Fault(Fault::NoWay) => "fault_no_way".to_owned(),
            Job::Fault(Fault::Overflow) => "fault_queue_full".to_owned(),
        };
        let purpose = match job {
            Job::Fault(Fault::Unsettled) => Purpose::Fault(st::chart::UNSETTLED),
            Job::Fault(Fault::NoWay) => Purpose::Fault(st::chart::NO_WAY),
            Job::Fault(Fault::Overflow) => Purpose::Fault(st::chart::QUEUE_FULL),
            _ => Purpose::Private,
        };
        let returns = matches!(job, Job::FindWay(_) | Job::HasLasted).then_some(program::BOOL);
        let function = self.typer.add_function(&name, purpose, returns);
        self.functions.insert(job, function);
        self.pending.push((job, function));
        function
    }

    fn call(&mut self, job: Job) -> Stmt {
        build::call(self.function(job), [])
    }

    fn write_pending(&mut self) {
        while let Some((job, function)) = self.pending.pop() {
            let body = match job {
                Job::Enter(state) => self.entry(state),
                Job::Exit(state) => self.exit(state),
                Job::ExitRegion(region) => self.region_exit(region),
                Job::Start(region) => self.default_entry(region),
                Job::Restore(region, history) => self.restoration(region, history, true, None),
                Job::Pass(vertex) => self.passage(vertex),
                Job::FindWay(vertex) => self.way_search(vertex),
                Job::Take(id) => self.firing(id).concat(),
                Job::HasLasted => self.time_test(function),
                Job::Fault(_) => vec![build::assign(self.kept(Kept::Faulted), build::boolean(true))],
            };
            self.define(function, body);
        }
    }

    fn define(&mut self, function: FunctionId, body: Block) {
        self.typer.program.functions[function].body = body;
    }

    /// A report shows `span` as its place.
    fn fault(&mut self, fault: Fault, span: Span) -> Stmt {
        Stmt { span, ..self.call(Job::Fault(fault)) }
    }

    fn kept(&mut self, kept: Kept) -> Expr {
        if let Some(known) = self.kept.get(&kept) {
            return known.clone();
        }
        let (shape, state) = (self.shape, Type::Enum(crate::program::STATES));
        let (name, ty, role, remark) = match kept {
            Kept::Since(region) => (
                format!("since_{}", self.region_name(region)),
                program::TIME,
                Role::Scratch,
                "When the active state was entered",
            ),
            Kept::Last(region, _) => {
                (format!("history_{}", self.region_name(region)), state, Role::Memory, "Where a history leads")
            }
            Kept::Chosen(region) => {
                (format!("chosen_in_{}", self.region_name(region)), self.transition_type(), Role::Scratch, "")
            }
            Kept::Way(vertex) => {
                (format!("way_from_{}", shape.name(vertex)), self.transition_type(), Role::Scratch, "")
            }
            Kept::Worked(state) => {
                (format!("worked_in_{}", shape.name(state)), program::BOOL, Role::Memory, "Its do action has run")
            }
            Kept::Expired(id) => (format!("expired_{}", self.transition_name(id)), program::BOOL, Role::Memory, ""),
            Kept::Faulted => {
                ("faulted".to_owned(), program::BOOL, Role::Faulted, "It has met what a test reports as a fault")
            }
        };
        let variable = self.typer.keep(&name, ty, role, remark);
        self.kept.entry(kept).or_insert(variable).clone()
    }

    fn transition_type(&mut self) -> Type {
        let typer = &mut self.typer;
        let (id, _) = self.numbered.get_or_insert_with(|| {
            let mut idents = Names::default();
            (typer.add_enum("Transition", [idents.other("none")]), idents)
        });
        Type::Enum(*id)
    }

    /// Its index in the enum of transitions.
    fn number(&mut self, id: TransitionId) -> usize {
        if let Some(&known) = self.numbers.get(&id) {
            return known;
        }
        let (_, name) = (self.transition_type(), self.transition_name(id));
        let (ty, idents) = self.numbered.as_mut().expect("the enum has just been asked for");
        let members = &mut self.typer.program.enums[*ty].members;
        members.push(Member { ident: idents.other(&name), name, value: members.len() as i64 });
        *self.numbers.entry(id).or_insert(members.len() - 1)
    }

    fn transition(&mut self, id: Option<TransitionId>) -> Expr {
        build::constant(self.transition_type(), id.map_or(0, |id| self.number(id) as u64))
    }

    fn reach(&self, goal: Goal) -> Option<Stmt> {
        let (shape, chart) = (self.shape, &self.shape.chart);
        let (description, span) = match goal {
            Goal::State(state) if shape.is_drawn(state) => (shape.name(state).to_owned(), chart.vertices[state].span),
            Goal::Transition(id) if shape.is_goal(id) => (shape.describe(id), chart.transitions[id].span),
            _ => return None,
        };
        Some(Stmt { kind: StmtKind::Reach(goal, description), span })
    }

    fn note_dead_goals(&mut self) {
        let (program, chart, mut reached) = (&self.typer.program, &self.shape.chart, FxHashSet::default());
        for function in program.callees_first() {
            program::each(&program.functions[function].body, &mut |statement| {
                if let StmtKind::Reach(goal, _) = statement.kind {
                    reached.insert(goal);
                }
            });
        }
        let states = chart.vertices.iter().filter(|(_, vertex)| vertex.kind.is_state()).map(|(id, _)| Goal::State(id));
        let goals = states.chain(chart.transitions.iter().map(|(id, _)| Goal::Transition(id)));
        self.typer.program.dead =
            goals.filter(|goal| !reached.contains(goal)).filter_map(|goal| self.reach(goal)).collect();
    }
}
