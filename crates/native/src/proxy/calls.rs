//! What the proxy's `__FOREIGN` does: it carries values between the machine's memory and the child.

use super::*;
use crate::child::history::{History, Position, Step};
use crate::child::wire::{self, *};
use crate::value::Value;
use crate::{Field, Type};
use ir::{FaultKind, Foreign, Goal, GoalKind, Window};
use source::Diagnostic;
use xxhash_rust::xxh3::xxh3_64;

type Done<T = ()> = Result<T, FaultKind>;

/// The counted program has faulted where the checked one did not, so the rest of the case is not measured.
const LOST: u64 = u64::MAX;

/// One instance of the proxy.
struct Instance<'a, 'w> {
    testee: &'a Testee,
    binding: &'a Binding,
    checked: &'a History,
    window: &'a mut Window<'w>,
    link: u64,
}

impl Foreign for Proxy {
    fn prepare(&self, criteria: &[GoalKind], sources: &Sources) -> Result<Vec<(usize, Goal)>, Diagnostic> {
        self.testee.checked()?;
        let counts = criteria.iter().any(|kind| matches!(kind, GoalKind::Statement | GoalKind::Branch));
        let goals = if counts { self.testee.goals(sources)? } else { &[] };
        Ok(goals.iter().cloned().enumerate().filter(|(_, goal)| criteria.contains(&goal.kind)).collect())
    }

    fn run(&self, window: &mut Window<'_>, [link, command, clock]: [u64; 3]) -> Done<u64> {
        let mut instance = Instance::new(&self.testee, window, link)?;
        match command {
            PEEK => instance.peek(clock).map(|()| 0),
            NEXT_STUB => instance.next_stub(false),
            FETCH => instance.next_stub(true).map(|_| 0),
            _ => instance.call((command - CALL) as usize, clock),
        }
    }

    fn end(&self, window: &mut Window<'_>, link: u64) -> Done {
        let mut instance = Instance::new(&self.testee, window, link)?;
        let clock = instance.checked.clock_at(instance.word(POSITION)?.into());
        instance.create(clock)?;
        let mut step = Step::default();
        put(&mut step.actions, ACTION_DESTROY, 0, &[]);
        instance.perform(&step, clock).map(drop)
    }
}

impl<'a, 'w> Instance<'a, 'w> {
    fn new(testee: &'a Testee, window: &'a mut Window<'w>, link: u64) -> Done<Self> {
        let checked = testee.checked().map_err(|error| FaultKind::Raised(error.message.into()))?;
        Ok(Self { testee, binding: &testee.binding, checked, window, link })
    }

    fn number(&self, address: u64, size: usize) -> Done<u64> {
        self.window.read(address, size).map(wire::number)
    }

    fn word(&self, word: usize) -> Done<u64> {
        self.number(self.link.wrapping_add(8 * word as u64), 8)
    }

    fn set_word(&mut self, word: usize, value: u64) -> Done {
        self.window.write(self.link.wrapping_add(8 * word as u64), &value.to_le_bytes())
    }

    fn value_at(&self, ty: &Type, address: u64, count: usize) -> Done<&[u8]> {
        Ok(match ty {
            Type::Text => self.window.read(address, LONGEST)?.split(|&byte| byte == 0).next().unwrap_or_default(),
            Type::List(_) => self.window.read(address, count.min(LONGEST) * ty.element_size())?,
            _ => self.window.read(address, ty.element_size())?,
        })
    }

    /// The value whose addresses start at this word.
    fn load(&self, ty: &Type, word: usize) -> Done<&[u8]> {
        let count = if let Type::List(_) = ty { self.number(self.word(word + 1)?, 4)? } else { 0 };
        self.value_at(ty, self.word(word)?, count as usize)
    }

    fn store(&mut self, ty: &Type, word: usize, mut value: Value) -> Done {
        value.truncate(LONGEST * ty.element_size());
        if let (Type::List(_), count @ 1..) = (ty, self.word(word + 1)?) {
            self.window.write(count, &((value.len() / ty.element_size()) as u32).to_le_bytes())?;
        }
        match ty {
            Type::Text => value.push(0),
            Type::List(_) => value.resize(LONGEST * ty.element_size(), 0),
            _ => {}
        }
        self.window.write(self.word(word)?, &value)
    }

    /// The variables that a reply has, each with its index and type.
    fn variables<'r>(&self, reply: &'r [u8]) -> impl Iterator<Item = (usize, &'a Type, Value)> + use<'a, 'r> {
        let binding = self.binding;
        items(reply).filter(|item| item.tag == ITEM_VARIABLE).filter_map(move |mut item| {
            let ty = &binding.variables.get(item.number as usize)?.field.ty;
            Some((item.number as usize, ty, ty.read(&mut item.bytes)))
        })
    }

    fn show_variables(&mut self, reply: &[u8]) -> Done {
        self.variables(reply).try_for_each(|(index, ty, value)| self.store(ty, VARIABLES + 2 * index, value))
    }

    /// The actions for the variables that the table has changed since they were as in this reply.
    fn changes(&self, shown: &[u8]) -> Done<Vec<u8>> {
        let mut actions = Vec::new();
        for (index, ty, before) in self.variables(shown) {
            let now = self.load(ty, VARIABLES + 2 * index)?;
            if now != &before[..before.len().min(LONGEST * ty.element_size())] {
                put_with(&mut actions, ACTION_SET, index as u32, |to| ty.write(now, to));
            }
        }
        Ok(actions)
    }

    /// Adds the answers that the child lacks. A single value may follow an expression, and a sequence starts again
    /// whenever it is set.
    fn add_answers(&mut self, is_fresh: bool, actions: &mut Vec<u8>) -> Done {
        for (index, Field { ty, .. }) in self.binding.answers.iter().enumerate() {
            let word = answer_word(self.binding, index);
            let (first, last, given) = (self.word(word)?, self.number(self.word(word + 1)?, 4)?, self.word(word + 2)?);
            let is_given = self.number(given, 1)? != 0;
            if last > 0 && !is_given && !is_fresh {
                continue;
            }
            let items = (LONGEST * ty.element_size()) as u64;
            let value = |place: u64| match ty {
                Type::Text => self.value_at(ty, first.wrapping_add(place * (items + 1)), 0),
                Type::List(_) => {
                    let list = first.wrapping_add(place * (items + 8));
                    self.value_at(ty, list, self.number(list.wrapping_add(items), 8)? as usize)
                }
                _ => self.value_at(ty, first.wrapping_add(place * ty.element_size() as u64), 0),
            };
            let values = (0..=last).map(value).collect::<Done<Vec<_>>>()?;
            let digest = if last == 0 { xxh3_64(values[0]) } else { 0 };
            let known = if is_fresh { xxh3_64(&ty.zero()) } else { self.word(word + 3)? };
            if last > 0 || digest != known {
                ty.put_answer(actions, index, values);
            }
            self.set_word(word + 3, digest)?;
            self.window.write(given, &[0])?;
        }
        Ok(())
    }

    /// The testee is really created at the first call, so that its constructor gets the answers of the first step.
    fn first_look(&self, clock: u64) -> Option<Arc<[u8]>> {
        self.checked.perform(Position::default(), &Step::creating(Vec::new()), clock).1.ok()
    }

    fn peek(&mut self, clock: u64) -> Done {
        // Until the testee is created, this word has the time of the look.
        self.set_word(DELIVERED, clock)?;
        self.first_look(clock).map_or(Ok(()), |reply| self.show_variables(&reply))
    }

    /// Creates the testee unless that has been done. Gives the actions for the variables that the table has set.
    fn create(&mut self, clock: u64) -> Done<Vec<u8>> {
        if let Some(Ok(shown)) = self.checked.reply_at(self.word(POSITION)?.into()) {
            return self.changes(&shown);
        }
        let mut unseen = Vec::new();
        (0..self.binding.variables.len()).for_each(|index| put(&mut unseen, ITEM_VARIABLE, index as u32, &[]));
        let changes = self.changes(self.first_look(self.word(DELIVERED)?).as_deref().unwrap_or(&unseen))?;
        let mut answers = Vec::new();
        self.add_answers(true, &mut answers)?;
        self.perform(&Step::creating(answers), clock).map(|_| changes)
    }

    fn perform(&mut self, step: &Step, clock: u64) -> Done<Arc<[u8]>> {
        let (position, reply) = self.checked.perform(self.word(POSITION)?.into(), step, clock);
        let reply = reply.map_err(|fault| FaultKind::Foreign(self.testee.explain(&fault, self.checked).into()))?;
        self.set_word(POSITION, position.into())?;
        let from = self.word(COUNTED_POSITION)?;
        if let Some((counted, coverage)) =
            (self.window.notes_goals() && from != LOST).then(|| self.testee.counted().ok()).flatten()
        {
            let (position, counters) = counted.perform(from.into(), step, clock);
            let reached = counters.iter().flat_map(|counters| coverage.reached(counters));
            reached.for_each(|goal| self.window.reach(goal as usize));
            self.set_word(COUNTED_POSITION, if counters.is_ok() { position.into() } else { LOST })?;
        }
        Ok(reply)
    }

    /// Gives 1 if it has called a stub.
    fn call(&mut self, index: usize, clock: u64) -> Done<u64> {
        let operation =
            self.binding.operations.get(index).ok_or_else(|| FaultKind::Raised("no such operation".into()))?;
        let (mut actions, mut arguments) = (self.create(clock)?, Vec::new());
        self.add_answers(false, &mut actions)?;
        for (place, parameter) in operation.parameters.iter().enumerate() {
            parameter.ty.write(self.load(&parameter.ty, argument_word(self.binding, place))?, &mut arguments);
        }
        let reply = self.perform(&Step { actions, call: Some((index as u32, arguments)) }, clock)?;
        let bytes = |tag| items(&reply).filter(|item| item.tag == tag).last().map(|item| item.bytes);
        if let Some(ty) = &operation.result {
            self.store(ty, RESULT, ty.read(&mut bytes(ITEM_RETURNED).unwrap_or_default()))?;
        }
        self.store(&Type::Text, THROWN, bytes(ITEM_THREW).unwrap_or_default().to_vec())?;
        self.show_variables(&reply)?;
        self.set_word(DELIVERED, 0)?;
        Ok(bytes(ITEM_RECORDED).is_some().into())
    }

    fn next_stub(&mut self, fetches: bool) -> Done<u64> {
        let Some(Ok(reply)) = self.checked.reply_at(self.word(POSITION)?.into()) else { return Ok(0) };
        let mut end = self.word(DELIVERED)? as usize;
        for mut item in items(reply.get(end..).unwrap_or_default()) {
            end += item.size();
            let Some(stub) = self.binding.stubs.get(item.number as usize).filter(|_| item.tag == ITEM_RECORDED) else {
                continue;
            };
            if fetches {
                for (place, field) in stub.parameters.iter().flatten().enumerate() {
                    self.store(&field.ty, argument_word(self.binding, place), field.ty.read(&mut item.bytes))?;
                }
                self.set_word(DELIVERED, end as u64)?;
            }
            return Ok(u64::from(item.number) + 1);
        }
        Ok(0)
    }
}
