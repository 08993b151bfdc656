//! The `Calls out` column. Each call of a stub is matched, as it is made, against the next that the cell lists.

use super::Builder;
use super::architecture::arguments_for;
use super::call::{Written, input_index, listed};
use super::chart;
use super::code::{Mark, fail};
use super::column::Column;
use super::data::{Change, pooled};
use super::fetch::Fetched;
use super::operand::{FormKey, Source};
use super::step::Draft;
use crate::Checked;
use crate::cell::scan;
use crate::heading::Own;
use crate::plan::FAILED;
use crate::sheet::Cell;
use ir::Elementary;
use st::{Family, Signature};
use std::rc::Rc;

impl Builder<'_> {
    /// The slot's A is a list of the expected calls, and B their number. Each call is a list of its form and its
    /// constant arguments.
    pub(super) fn calls_out_cell(&mut self, slot: usize, cell: Cell<'_>, draft: &mut Draft) -> Checked<()> {
        if self.stubs.is_empty() && self.recorded.is_none() {
            return Err(cell.error(
                "no calls are recorded in this table",
                "add a `Replace` row with one name, such as `Replace,valve`",
            ));
        }
        let listed = scan::split_all(cell.text, ';')
            .into_iter()
            .filter(|text| !text.is_empty() && !cell.text.eq_ignore_ascii_case("none"));
        let calls = listed.map(|text| self.expected_call(slot, text, cell)).collect::<Checked<Vec<_>>>()?;
        draft.opening.push(Change {
            slot: slot as i32,
            form: 1,
            a: self.data.list(&calls),
            b: calls.len() as i32,
            ..Change::default()
        });
        Ok(())
    }

    fn expected_call(&mut self, slot: usize, text: &str, cell: Cell<'_>) -> Checked<i32> {
        let (name, rest) = chart::split_call(text);
        let of_testee = self.outgoing_calls(name, cell)?;
        let method = self.recorded.as_ref().and_then(|calls| Some(&calls.all[*calls.find(name).first()?].1.method));
        let rest = method.map(|method| arguments_for(method, rest, cell, &self.library.settings)).transpose()?;
        let respelt = format!("call{}", rest.unwrap_or_default());
        let call = Written::read(if of_testee.is_empty() { text } else { &respelt }).ok_or_else(|| {
            cell.error(format!("`{text}` is no call"), "write such as `valve.Open(3); log.Write(_)`, or `none`")
        })?;
        let (instance, candidates) = if of_testee.is_empty() {
            let signature = self.signature(call.callee, cell)?;
            let (instance, stubs) = self.stubs_for(call.callee, signature.owner, cell)?;
            (instance, stubs.into_iter().map(|stub| (stub, signature.clone())).collect())
        } else {
            (None, of_testee)
        };
        // A chart may make calls of one name with different kinds of argument.
        let (mut list, call) = (vec![0], Written { callee: name, ..call });
        let wanted: Vec<_> = candidates
            .iter()
            .map(|(stub, signature)| self.wanted_arguments(&call, *stub, signature, &mut list, cell))
            .collect();
        wanted.iter().find(|own| own.is_ok()).unwrap_or(&wanted[0]).as_ref().map_err(Clone::clone)?;
        let wanted: Vec<_> =
            candidates.iter().zip(wanted).filter_map(|((stub, _), wanted)| Some((*stub, wanted.ok()?))).collect();
        let shapes = wanted.iter().flat_map(|(stub, own)| {
            own.iter().map(move |(index, _, source, place)| format!("\n{stub} {index} {place} {:?}", source.varying()))
        });
        let key = format!(
            "{name} {:?}{}",
            wanted.iter().map(|(stub, _)| stub).collect::<Vec<_>>(),
            shapes.collect::<String>()
        );
        list[0] = self.form(slot, FormKey::Text(key), |builder| {
            let caller = instance.map_or(String::new(), |instance| format!(" AND Caller = {instance}"));
            let mut fetched = Fetched::new(slot);
            for (stub, wanted) in wanted {
                fetched.statements += &format!("IF Callee = {stub}{caller} THEN Matches := TRUE;");
                for (index, ty, source, place) in wanted {
                    let Some(Some(actual)) = builder.stubs[stub].callee.arguments.get(index).cloned() else { continue };
                    let expected = builder.fetch(source, ty, &listed("Expected", place), &mut fetched);
                    let tolerance = builder.default_tolerance(ty);
                    let same = builder.equality(&actual, &expected, ty, tolerance.as_deref(), &mut fetched.statements);
                    fetched.statements += &format!("Matches := Matches AND ({same});");
                }
                fetched.statements += "END_IF ";
            }
            Ok(builder.code.form(slot, fetched.form, &[(Mark::Called, &fetched.statements)]))
        })?;
        Ok(self.data.list(&list))
    }

    /// The stubs of the testee's outgoing calls of this name. None if the name is for a `Replace` row to explain.
    fn outgoing_calls(&self, name: &str, cell: Cell<'_>) -> Checked<Vec<(usize, Rc<Signature>)>> {
        let Some(calls) = &self.recorded else { return Ok(Vec::new()) };
        let first = self.stubs.len() - calls.all.len();
        let found: Vec<_> = calls
            .find(name)
            .iter()
            .map(|&index| super::stub::first_of(calls, index))
            .filter_map(|index| Some((first + index, self.stubs[first + index].of_testee.clone()?)))
            .collect();
        if found.is_empty() && first == 0 {
            let hint = if calls.all.is_empty() {
                "it makes none: write `none`".to_owned()
            } else {
                chart::listing("it calls", calls.names())
            };
            return Err(cell
                .error(format!("`{}` never calls `{name}`", self.table.testee), hint)
                .suggest(name, calls.names()));
        }
        Ok(found)
    }

    /// Each argument that the cell gives: its index, type and value, and its place in `list`, to which it is added.
    fn wanted_arguments(
        &mut self,
        call: &Written<'_>,
        stub: usize,
        signature: &Signature,
        list: &mut Vec<i32>,
        cell: Cell<'_>,
    ) -> Checked<Vec<(usize, ir::TypeId, Source, usize)>> {
        let arguments = call.arguments.as_deref().unwrap_or_default();
        let is_positional = call.arguments.is_some() && arguments.iter().all(|(name, _)| name.is_none());
        if is_positional && arguments.len() != signature.inputs.len() {
            let hint = "give each, with `_` for any value; name those that matter; or leave out the brackets";
            return Err(cell.error(
                format!("`{}` has {} arguments, and not {}", call.callee, signature.inputs.len(), arguments.len()),
                hint,
            ));
        }
        let mut wanted = Vec::new();
        for (position, &(name, text)) in arguments.iter().enumerate() {
            let unknown =
                || cell.error(format!("`{}` has no input `{}`", call.callee, name.unwrap_or(text)), "check the name");
            let index = input_index(signature, position, name).ok_or_else(unknown)?;
            let ty = signature.inputs[index].2;
            if text == "_" {
                continue;
            }
            if self.stubs[stub].callee.arguments.get(index).is_some_and(Option::is_none) {
                return Err(cell.error(
                    format!("`{}` is a reference or an open array, and is not recorded", signature.inputs[index].0),
                    "write `_` for it",
                ));
            }
            self.require_comparable(ty, cell)?;
            let source = self.argument(text, cell, ty)?;
            wanted.push((index, ty, source, list.len()));
            list.push(source.index());
        }
        Ok(wanted)
    }

    /// The driver's expression for the address of the instance that is called, and the stubs that it may run.
    fn stubs_for(
        &mut self,
        callee: &str,
        owner: Option<ir::TypeId>,
        cell: Cell<'_>,
    ) -> Checked<(Option<String>, Vec<usize>)> {
        let probe = |builder: &mut Self, text: &str| builder.compiler.probe(&builder.parse(text, cell).ok()?).ok();
        let is_body = owner.is_some_and(|owner| probe(self, callee).is_some_and(|probe| probe.ty == owner));
        let (instance, member) = match callee.rsplit_once('.').filter(|_| owner.is_some() && !is_body) {
            Some((instance, member)) => (instance, Some(member)),
            None => (callee, None),
        };
        // Only what is reached through a pointer, reference or interface may be of another type than it is declared.
        let is_exact = probe(self, instance)
            .is_some_and(|probe| probe.position.is_some() && self.family(probe.ty) != Family::Interface);
        let runs = |stub: &super::stub::Stub| {
            let is_named = |own: Option<&str>, name: Option<&str>| {
                own.map(str::to_ascii_uppercase) == name.map(str::to_ascii_uppercase)
            };
            let fits = owner.map_or(stub.callee.unit.eq_ignore_ascii_case(callee), |owner| {
                stub.owner.is_some_and(|own| own == owner || (!is_exact && self.compiler.can_be(own, owner)))
            });
            fits && is_named(stub.callee.member.as_deref(), member)
        };
        let candidates: Vec<usize> = (0..self.stubs.len()).filter(|&index| runs(&self.stubs[index])).collect();
        if candidates.is_empty() {
            return Err(cell.error(
                format!("the calls of `{callee}` are not recorded"),
                format!("add a row `Replace,{instance}`, with no second name"),
            ));
        }
        let pasted = self.code.paste(instance, cell.span);
        let address = owner.map(|owner| {
            if self.family(owner) == Family::Interface {
                format!("TO_ULINT({pasted})")
            } else {
                format!("ADR({pasted})")
            }
        });
        Ok((address, candidates))
    }

    /// Puts the matching of calls together, once every cell has added its forms.
    pub(super) fn finish_calls_out(&mut self) {
        let slot = |column: &Column| if let Column::Own(Own::CallsOut, slot) = column { Some(*slot) } else { None };
        let Some(slot) = self.columns.iter().find_map(slot) else { return };
        let (branches, failure) = (self.code.take_branches(Mark::Called, slot), fail(slot, FAILED));
        self.data.list(&[0]);
        self.code.variables.insert("Matches".to_owned(), Elementary::Bool.id());
        let (next, form) = (pooled(Elementary::Dint.id(), &format!("Slots[{slot}].A + Heard")), listed("Expected", 0));
        // The first step may leave out the calls that a chart makes as it starts, all of them.
        let started = self.chart.clone().map_or("TRUE".to_owned(), |chart| {
            self.code.paste(&format!("Testee.{}", chart.started), self.table.declaration.name.span)
        });
        self.code.variables.insert("LeavesOut".to_owned(), Elementary::Bool.id());
        self.code.add(
            Mark::Arm,
            &format!("Listening := Slots[{slot}].Form <> 0; Heard := 0; Callee := -1; LeavesOut := FALSE;"),
        );
        self.code.add(
            Mark::Called,
            &format!(
                "Matches := FALSE;
                IF Heard < Slots[{slot}].B AND ({started} OR NOT LeavesOut) THEN Expected := {next}; CASE {form} OF {branches} END_CASE END_IF
                IF Matches THEN Heard := Heard + 1; Callee := -1;
                ELSIF NOT {started} THEN Heard := 0; Callee := -1; LeavesOut := TRUE;
                ELSE Listening := FALSE; {failure} END_IF"
            ),
        );
        self.code.add(
            Mark::Unheard,
            &format!("IF Listening AND Heard < Slots[{slot}].B THEN {failure} END_IF Listening := FALSE;"),
        );
    }
}
