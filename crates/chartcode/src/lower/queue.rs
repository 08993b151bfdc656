//! The events that a chart raises, and those that it sends itself with a delay.

use super::{Fault, Lowerer, enter};
use crate::build::{
    self, answer, assign, binary, boolean, call, compare, count, either, equal, repeat, step_by_one, when,
};
use crate::program::{BOOL, Block, COUNT, Expr, FunctionId, Purpose, Role, Stmt, TIME, Type, VariableId};
use chart::code::Binary::{Add, And, Or, Subtract};
use ir::arithmetic::Comparison::{Greater, GreaterOrEqual, Less};

/// A queue holds this many events, and one more for each statement that may add one.
const SPARE_PLACES: u32 = 32;

/// Arrays that are filled from their start, side by side.
struct Queue {
    columns: Vec<VariableId>,
    length: Expr,
    remove: FunctionId,
}

impl Lowerer<'_, '_> {
    /// Gives the functions that each handle one queued event, if there is one, in the order of their priority.
    pub(super) fn write_queues(&mut self, react: Option<FunctionId>) -> Vec<FunctionId> {
        let (event, mut takers) = (Type::Enum(self.typer.event_type), Vec::new());
        if let Some(raise) = self.typer.queues.raise {
            let queue = self.queue("raised", raise, &[("event", event, Role::Scratch)]);
            let take = self.typer.add_function("take_raised", Purpose::Private, Some(BOOL));
            let mut body = vec![when(equal(queue.length.clone(), count(0)), vec![answer(boolean(false))])];
            body.extend(self.handle(take, &queue, count(0), react));
            self.define(take, body);
            takers.push(take);
        }
        if let Some(send) = self.typer.queues.send {
            let columns = [
                ("event", event, Role::Memory),
                ("delay", TIME, Role::Memory),
                ("id", COUNT, Role::Memory),
                ("time", TIME, Role::Scratch),
            ];
            let queue = self.queue("sent", send, &columns);
            takers.push(self.take_due(&queue, react));
            self.typer.queues.cancel.into_iter().for_each(|cancel| self.cancel(cancel, &queue));
        } else if let Some(cancel) = self.typer.queues.cancel {
            self.typer.add_parameter(cancel, "id", COUNT);
        }
        takers
    }

    /// Writes `add`, whose parameters are the columns; one called `time` gets the clock.
    fn queue(&mut self, name: &str, add: FunctionId, columns: &[(&str, Type, Role)]) -> Queue {
        let (capacity, length) =
            (SPARE_PLACES + self.typer.queues.uses, self.typer.keep(&format!("{name}_count"), COUNT, Role::Memory, ""));
        let remove = self.typer.add_function(&format!("remove_{name}"), Purpose::Private, None);
        let (place, index) =
            (self.typer.add_parameter(remove, "place", COUNT), self.typer.add_local(remove, "index", COUNT));
        let (mut arrays, mut stores, mut shifts, mut clears) = (Vec::new(), Block::new(), Block::new(), Block::new());
        for &(column, ty, role) in columns {
            let array = self.typer.add_variable(&format!("{name}_{column}"), ty, role, "");
            self.typer.program.variables[array].length = Some(capacity);
            let value = if column == "time" { enter::clock() } else { self.typer.add_parameter(add, column, ty) };
            let at = |index: &Expr| self.typer.program.element(array, index.clone());
            stores.push(assign(at(&length), value));
            shifts.push(assign(at(&index), at(&binary(Add, index.clone(), count(1)))));
            clears.push(assign(at(&length), build::constant(ty, 0)));
            arrays.push(array);
        }
        stores.push(step_by_one(length.clone(), Add));
        let overflow = vec![self.fault(Fault::Overflow, self.shape.chart.span)];
        self.define(add, vec![either(compare(length.clone(), Less, count(capacity)), stores, overflow)]);
        shifts.push(step_by_one(index.clone(), Add));
        let closing = [
            step_by_one(length.clone(), Subtract),
            assign(index.clone(), place),
            repeat(compare(index, Less, length.clone()), shifts),
        ];
        self.define(remove, closing.into_iter().chain(clears).collect());
        Queue { columns: arrays, length, remove }
    }

    fn handle(&mut self, within: FunctionId, queue: &Queue, place: Expr, react: Option<FunctionId>) -> Block {
        let Some(react) = react else { return vec![call(queue.remove, [place]), answer(boolean(true))] };
        let event = self.typer.add_local(within, "event", Type::Enum(self.typer.event_type));
        let first = self.typer.program.element(queue.columns[0], place.clone());
        vec![assign(event.clone(), first), call(queue.remove, [place]), call(react, [event]), answer(boolean(true))]
    }

    fn for_each(index: &Expr, queue: &Queue, body: Block) -> Stmt {
        repeat(compare(index.clone(), Less, queue.length.clone()), body)
    }

    /// Of the events that are due, it handles the one that has been so for longest, and of those the first.
    fn take_due(&mut self, queue: &Queue, react: Option<FunctionId>) -> FunctionId {
        let take = self.typer.add_function("take_sent", Purpose::Private, Some(BOOL));
        let [index, place, found, passed, longest] =
            [("index", COUNT), ("place", COUNT), ("found", BOOL), ("passed", TIME), ("longest", TIME)]
                .map(|(name, ty)| self.typer.add_local(take, name, ty));
        let [delay, time] = [1, 3].map(|column| self.typer.program.element(queue.columns[column], index.clone()));
        let overdue = binary(Subtract, passed.clone(), delay.clone());
        let is_best = binary(Or, build::not(found.clone()), compare(overdue.clone(), Greater, longest.clone()));
        let keep =
            vec![assign(found.clone(), boolean(true)), assign(place.clone(), index.clone()), assign(longest, overdue)];
        let pass = vec![
            assign(passed.clone(), binary(Subtract, enter::clock(), time)),
            when(binary(And, compare(passed, GreaterOrEqual, delay), is_best), keep),
            step_by_one(index.clone(), Add),
        ];
        let mut body = vec![Self::for_each(&index, queue, pass), when(build::not(found), vec![answer(boolean(false))])];
        body.extend(self.handle(take, queue, place, react));
        self.define(take, body);
        take
    }

    fn cancel(&mut self, cancel: FunctionId, queue: &Queue) {
        let (id, index) = (self.typer.add_parameter(cancel, "id", COUNT), self.typer.add_local(cancel, "index", COUNT));
        let is_meant = equal(self.typer.program.element(queue.columns[2], index.clone()), id);
        let pass = either(is_meant, vec![call(queue.remove, [index.clone()])], vec![step_by_one(index.clone(), Add)]);
        self.define(cancel, vec![Self::for_each(&index, queue, vec![pass])]);
    }
}
