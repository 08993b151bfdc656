//! What the chart's text says about how to fire each transition. It only guides: the engine decides what fires.

use crate::key::variables_in;
use chart::code::Binary;
use chart::{Kind, TransitionId, VertexId};
use chartcode::Lowered;
use chartcode::program::{self, Expr, ExprKind, Purpose, Role, Stmt, StmtKind, VariableId};
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;
use subject::Subject;

/// No more transitions than this are followed from one, in search of what it may take along.
const MOST_ONWARD: usize = 64;
const MOST_CONSTANTS: usize = 8;

/// Inputs and arguments, each with the constants that it meets.
pub type Reads<'a> = FxHashMap<VariableId, Vec<&'a Expr>>;

#[derive(Default)]
pub struct Need<'a> {
    pub reads: Reads<'a>,
    /// Itself, and what may be taken in the same step after it.
    pub onward: Vec<TransitionId>,
}

pub struct Needs<'a> {
    pub lowered: &'a Lowered,
    decides: &'a [bool],
    /// For each event, its method.
    pub methods: Vec<Option<usize>>,
    /// For each event, whether the chart sends it to itself with a delay.
    pub is_delayed: Vec<bool>,
    /// The subject's input for a variable: with no method for one of the chart's inputs, else for an argument.
    inputs: FxHashMap<(Option<usize>, VariableId), usize>,
    /// The constants that each variable is compared with anywhere.
    compared: Reads<'a>,
    pub of: Vec<Need<'a>>,
}

fn constants_in<'e>(expr: &'e Expr, found: &mut Vec<&'e Expr>) {
    expr.each(&mut |part| {
        if matches!(part.kind, ExprKind::Constant { .. } | ExprKind::Text(_)) && found.len() < MOST_CONSTANTS {
            found.push(part);
        }
    });
}

/// Each variable of a condition, with the constants of the comparisons that it is in.
fn note_condition<'e>(condition: &'e Expr, reads: &mut Reads<'e>) {
    condition.each(&mut |part| match part.kind {
        ExprKind::Variable(id) => _ = reads.entry(id).or_default(),
        ExprKind::Binary(Binary::Compare(_), _) => {
            let mut variables = Vec::new();
            variables_in(part, &mut variables);
            variables.into_iter().for_each(|id| constants_in(part, reads.entry(id).or_default()));
        }
        _ => {}
    });
}

fn delayed(Lowered { program, typed, .. }: &Lowered) -> Vec<bool> {
    let mut is_delayed = vec![false; typed.events.len()];
    let of_states = typed.states.iter().flat_map(|code| [&code.entry, &code.during, &code.exit]);
    for action in of_states.chain(typed.transitions.iter().map(|code| &code.effect)) {
        program::each(action, &mut |statement| {
            // A send takes the event, whose enum begins with none, then the delay and an id.
            if let StmtKind::Call(callee, arguments) = &statement.kind
                && program.functions[*callee].purpose == Purpose::Private
                && let [Expr { kind: ExprKind::Constant { bits, .. }, .. }, Expr { ty: program::TIME, .. }, _] =
                    &arguments[..]
                && let Some(event) = is_delayed.get_mut((*bits as usize).wrapping_sub(1))
            {
                *event = true;
            }
        });
    }
    is_delayed
}

impl<'a> Needs<'a> {
    pub fn new(subject: &Subject, lowered: &'a Lowered, decides: &'a [bool]) -> Self {
        let Lowered { program, typed, shape, .. } = lowered;
        let is_argument = |input: &subject::Input| matches!(input.kind, subject::InputKind::Argument(_));
        let held = subject.inputs.iter().zip(0..).filter(|(input, _)| !is_argument(input));
        let held: FxHashMap<&str, usize> = held.map(|(input, index)| (&*input.variable.name, index)).collect();
        let declared = program.variables.iter().filter(|(_, variable)| variable.role == Role::Input);
        let mut inputs: FxHashMap<_, _> =
            declared.filter_map(|(id, variable)| Some(((None, id), *held.get(&*variable.ident)?))).collect();

        let named: FxHashMap<&str, usize> =
            subject.methods.iter().zip(0..).map(|(method, index)| (&*method.name, index)).collect();
        let mut methods = FxHashMap::default();
        for (_, function) in program.functions.iter() {
            let Purpose::Event(names) = &function.purpose else { continue };
            let Some(&method) = named.get(&*names[0]).or(named.get(&*function.ident)) else { continue };
            methods.insert(&*names[0], method);
            // The method stores each argument in the variable that guards read.
            for statement in &function.body {
                if let StmtKind::Assign(held, given) = &statement.kind
                    && let (ExprKind::Variable(held), ExprKind::Variable(given)) = (&held.kind, &given.kind)
                    && let Some(position) = function.parameters.iter().position(|own| own == given)
                {
                    inputs.insert((Some(method), *held), subject.methods[method].arguments[position].2.start);
                }
            }
        }
        let methods = typed.events.iter().map(|name| methods.get(&**name).copied()).collect();
        let mut compared = Reads::default();
        for code in &typed.transitions {
            code.guard.iter().chain(&code.changes).for_each(|condition| note_condition(condition, &mut compared));
        }
        let mut needs =
            Self { lowered, decides, methods, is_delayed: delayed(lowered), inputs, compared, of: Vec::new() };
        needs.of = shape.chart.transitions.iter().map(|(id, _)| needs.need(id)).collect();
        needs
    }

    pub fn input(&self, call: Option<usize>, variable: VariableId) -> Option<usize> {
        self.inputs.get(&(None, variable)).or_else(|| self.inputs.get(&(call, variable))).copied()
    }

    /// What decides anything in an action.
    pub fn note_action(&self, action: &'a [Stmt], reads: &mut Reads<'a>) {
        let program = &self.lowered.program;
        program::each(action, &mut |statement| match &statement.kind {
            StmtKind::Assign(Expr { kind: ExprKind::Variable(target), .. }, value) => {
                let mut variables = Vec::new();
                variables_in(value, &mut variables);
                for variable in variables.into_iter().filter(|variable| self.decides[variable.index()]) {
                    reads.entry(variable).or_default().extend(self.compared.get(target).into_iter().flatten());
                }
            }
            StmtKind::Call(callee, _) if matches!(program.functions[*callee].purpose, Purpose::CallOut(_)) => {}
            _ => statement.expressions().into_iter().for_each(|expr| note_condition(expr, reads)),
        });
    }

    /// The pseudostates that say where a state's regions start.
    fn starts(&self, regions: &'a [chart::RegionId]) -> impl Iterator<Item = VertexId> {
        let shape = &self.lowered.shape;
        regions.iter().filter_map(move |&region| {
            let vertices = &shape.chart.regions[region].vertices;
            vertices.iter().copied().find(|&vertex| shape.kind(vertex) == Kind::Initial).or(shape.states(region).next())
        })
    }

    /// What start-up may take.
    pub fn at_start(&self) -> Need<'a> {
        self.entering(self.starts(&self.lowered.shape.chart.top).collect(), Need::default())
    }

    fn need(&self, id: TransitionId) -> Need<'a> {
        let (transition, mut need) = (&self.lowered.shape.chart.transitions[id], Need::default());
        self.note_transition(id, &mut need);
        self.note_action(&self.lowered.typed.states[transition.source.index()].exit, &mut need.reads);
        self.entering(transition.targets.clone(), need)
    }

    fn note_transition(&self, id: TransitionId, need: &mut Need<'a>) {
        let code = &self.lowered.typed.transitions[id.index()];
        need.onward.push(id);
        code.guard.iter().chain(&code.changes).for_each(|condition| note_condition(condition, &mut need.reads));
        self.note_action(&code.effect, &mut need.reads);
    }

    fn entering(&self, mut entered: Vec<VertexId>, mut need: Need<'a>) -> Need<'a> {
        let (Lowered { shape, typed, program, .. }, mut next) = (self.lowered, 0);
        while let Some(&vertex) = entered.get(next).filter(|_| need.onward.len() < MOST_ONWARD) {
            next += 1;
            self.note_action(&typed.states[vertex.index()].entry, &mut need.reads);
            entered.extend(self.starts(&shape.chart.vertices[vertex].regions));
            for &id in shape.outgoing(vertex) {
                let code = &typed.transitions[id.index()];
                let is_at_once = !typed.is_cyclic && (code.completes || !code.changes.is_empty());
                if (is_at_once || !shape.kind(vertex).is_state()) && !need.onward.contains(&id) {
                    self.note_transition(id, &mut need);
                    entered.extend(&shape.chart.transitions[id].targets);
                }
            }
        }
        need.reads.retain(|&id, _| matches!(program.variables[id].role, Role::Input | Role::Scratch));
        need
    }

    /// The inputs that say how long something takes.
    pub fn durations(&self) -> Vec<usize> {
        let mut variables = Vec::new();
        let times = self.lowered.typed.transitions.iter().flat_map(|code| &code.times);
        times.for_each(|(time, _)| variables_in(time, &mut variables));
        variables.into_iter().filter_map(|variable| self.input(None, variable)).collect()
    }

    /// As far as the arrows go, whatever their guards.
    pub fn circles(&self) -> Circles {
        let chart = &self.lowered.shape.chart;
        let [entered, left] = [0, 1].map(|side| move |vertex: VertexId| 2 * vertex.index() as u32 + side);
        let mut arrows = Vec::new();
        for (id, vertex) in chart.vertices.iter() {
            arrows.push((entered(id), left(id)));
            arrows.extend(chart.parent(id).map(|parent| (left(id), left(parent))));
            arrows.extend(self.starts(&vertex.regions).map(|start| (entered(id), entered(start))));
        }
        for (_, transition) in chart.transitions.iter() {
            arrows.extend(transition.targets.iter().map(|&target| (left(transition.source), entered(target))));
        }
        let mut circle = vec![0; 2 * chart.vertices.len()];
        for (number, nodes) in petgraph::algo::kosaraju_scc(&DiGraph::<(), ()>::from_edges(arrows)).iter().enumerate() {
            nodes.iter().for_each(|node| circle[node.index()] = number);
        }
        let of_transition = |(_, transition): (_, &chart::Transition)| {
            let own = circle[left(transition.source) as usize];
            transition.targets.iter().all(|&target| circle[entered(target) as usize] == own).then_some(own)
        };
        Circles {
            of_transition: chart.transitions.iter().map(of_transition).collect(),
            of_vertex: circle.iter().skip(1).step_by(2).copied().collect(),
        }
    }
}

/// The parts of a chart within which every state leads to every other.
pub struct Circles {
    pub of_vertex: Vec<usize>,
    /// `None` where there is no way back.
    pub of_transition: Vec<Option<usize>>,
}
