//! What the outside calls: a cycle, each event, and the question whether a state is active.

use super::{Fault, Job, Kept, Lowerer};
use crate::build::{self, answer, ask, assign, boolean, call, when};
use crate::program::{self, BOOL, Block, Expr, FunctionId, Purpose, Role, StmtKind, Type};
use crate::typing::Typer;
use chart::RegionId;
use chart::code::Binary;
use ir::arithmetic::Comparison;

/// A chart that takes more steps than this for one event, or in one cycle, never settles.
const MOST_STEPS: u32 = 100_000;

/// These are named before anything that is private.
pub struct Api {
    events: Vec<(usize, FunctionId)>,
    step: FunctionId,
}

impl Api {
    pub fn declare(typer: &mut Typer<'_>) -> Self {
        let mut events = Vec::new();
        for number in 0..typer.events.len() {
            let name = typer.events[number].name.clone();
            // Only the chart itself says that a state is done.
            if typer.is_script() && name.starts_with("done.state.") {
                continue;
            }
            let ports = typer.shape.chart.ports.iter().filter(|port| port.provides.contains(&name));
            let names = [name.clone()].into_iter().chain(ports.map(|port| format!("{}.{name}", port.name))).collect();
            events.push((
                number,
                typer.add_function(if name == "*" { "other_event" } else { &name }, Purpose::Event(names), None),
            ));
        }
        Self { events, step: typer.add_function("step", Purpose::Step, None) }
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn write_api(&mut self, api: &Api) {
        let (shape, [react, poll]) = (self.shape, self.steppers());
        let starts: Block = shape.chart.top.iter().map(|&region| self.call(Job::Start(region))).collect();
        let work: Block = shape.chart.top.iter().flat_map(|&region| self.work(region)).collect();
        // Entering a final state may raise an event, so the queues are known only now.
        self.write_pending();
        let takers = self.write_queues(react);
        let settle = self.settle(poll.filter(|_| !self.is_cyclic), takers);

        let (start, started) = (
            self.typer.add_function("start_up", Purpose::Private, None),
            self.typer.keep("started", BOOL, Role::Started, ""),
        );
        let first =
            [starts, vec![call(self.go_on, [])], settle.clone(), vec![assign(started.clone(), boolean(true))]].concat();
        self.define(start, vec![when(build::not(started), first)]);

        let mut step = vec![call(start, [])];
        step.extend(if self.is_cyclic { Vec::from_iter(poll.map(|poll| call(poll, []))) } else { settle.clone() });
        let raises = !work.is_empty() && self.typer.queues.raise.is_some();
        step.extend(work.into_iter().chain(settle.iter().filter(|_| raises).cloned()));
        self.define(api.step, step);

        for &(number, function) in &api.events {
            // What was sent with a delay that has passed comes first.
            let mut body: Block = [call(start, [])]
                .into_iter()
                .chain(settle.iter().filter(|_| self.typer.queues.send.is_some()).cloned())
                .collect();
            for (name, held) in self.typer.events[number].parameters.clone() {
                let held = self.typer.program.load(held);
                body.push(assign(held.clone(), self.typer.add_parameter(function, &name, held.ty)));
            }
            body.extend(react.map(|react| call(react, [self.typer.event(number)])).into_iter().chain(settle.clone()));
            self.define(function, body);
        }

        let state = self.typer.add_parameter(program::IS_IN, "wanted", Type::Enum(crate::program::STATES));
        let case = |&region: &RegionId| {
            let members: Vec<_> = shape.states(region).map(|state| self.typer.state_members[state.index()]).collect();
            (!members.is_empty())
                .then(|| (members, vec![answer(build::equal(self.typer.active(region), state.clone()))]))
        };
        let cases = shape.regions.iter().filter_map(case).collect();
        self.define(
            program::IS_IN,
            vec![build::statement(StmtKind::Switch(state.clone(), cases)), answer(boolean(false))],
        );
    }

    /// The call that takes steps until there is none to take, and no queued event.
    fn settle(&mut self, poll: Option<FunctionId>, takers: Vec<FunctionId>) -> Block {
        let few = poll.filter(|_| takers.is_empty()).and_then(|poll| Some((poll, self.most_steps()?)));
        let Some(goes_on) = build::any(poll.into_iter().chain(takers).map(|stepper| ask(stepper, []))) else {
            return Block::new();
        };
        let function = self.typer.add_function("settle", Purpose::Private, None);
        let body = match few {
            Some((poll, steps)) => (1..steps).fold(call(poll, []), |rest, _| when(goes_on.clone(), vec![rest])),
            None => self.bounded(function, goes_on, Block::new()),
        };
        self.define(function, vec![body]);
        vec![call(function, [])]
    }

    /// A loop that ends in a fault if it goes on for too long.
    pub(super) fn bounded(&mut self, within: FunctionId, goes_on: Expr, mut body: Block) -> program::Stmt {
        let steps = self.typer.add_local(within, "steps", program::COUNT);
        let give_up =
            vec![self.fault(Fault::Unsettled, self.shape.chart.span), build::statement(StmtKind::Return(None))];
        body.push(build::step_by_one(steps.clone(), Binary::Add));
        body.push(when(build::compare(steps, Comparison::GreaterOrEqual, build::count(MOST_STEPS)), give_up));
        build::repeat(goes_on, body)
    }

    /// The `do` actions of a region's active states, outer ones first.
    fn work(&mut self, region: RegionId) -> Block {
        let (shape, typed, mut cases) = (self.shape, self.typed, Vec::new());
        for state in shape.states(region) {
            let mut body = typed.states[state.index()].during.clone();
            if self.waits_for_work(state) {
                body.push(assign(self.kept(Kept::Worked(state)), boolean(true)));
            }
            for &id in shape.outgoing(state).iter().filter(|&&id| self.is_work(id)).collect::<Vec<_>>() {
                let code = &typed.transitions[id.index()];
                let mut then =
                    if code.events.is_empty() { self.firing(id).concat() } else { vec![self.call(Job::Take(id))] };
                let expired = (!code.times.is_empty()).then(|| self.kept(Kept::Expired(id)));
                then.extend(expired.clone().map(|expired| assign(expired, boolean(true))));
                let then = self.guarded(id, then);
                body.extend(build::provided(expired.map(build::not), build::provided(self.is_due(id), then)));
            }
            body.extend(shape.chart.vertices[state].regions.iter().flat_map(|&inner| self.work(inner)));
            cases.push((self.typer.state_members[state.index()], body));
        }
        let body = build::switch(self.typer.active(region), cases);
        if body.is_empty() {
            return body;
        }
        let function = self.typer.add_function(&format!("do_in_{}", self.region_name(region)), Purpose::Private, None);
        self.define(function, body);
        vec![call(function, [])]
    }
}
