//! The cells of a generated table that only a test architecture has: lists, answers, and the calls of its stubs.

use super::cells::Speller;
use super::destination::no_room;
use crate::Workspace;
use ir::{Type, TypeId};
use source::Diagnostic;
use st::Family;
use st::architecture::LIST;
use st::ast::Pou;
use subject::{Sequence, Subject, Value};
use table::{Column, Draft, Own, Purpose};

/// A step that makes more calls than this gets no cell for them.
pub const MOST_CALLS: usize = 24;
/// An argument with more parts than this is not checked.
const MOST_PARTS: usize = 16;

/// The arguments of an operation, by name. A list is as long as its count, which is left out.
pub fn arguments(speller: &Speller<'_>, operation: &Pou, method: &subject::Method, values: &[Value]) -> String {
    let first = method.arguments.first().map_or(0, |(.., parts)| parts.start);
    let count_of = |name: &str| operation.variables.get(name)?.attributes.values(LIST).next();
    let is_count = |name: &str| {
        method.arguments.iter().any(|(own, ..)| count_of(own).is_some_and(|count| count.eq_ignore_ascii_case(name)))
    };
    let argument = |(name, ty, parts): &(ir::Name, TypeId, std::ops::Range<usize>)| {
        let count =
            count_of(name).and_then(|count| method.arguments.iter().find(|(own, ..)| own.eq_ignore_ascii_case(&count)));
        let mut parts = values[parts.start - first..parts.end - first].iter();
        let text = match (count.map(|(.., parts)| &values[parts.start - first]), &speller.types[*ty]) {
            (Some(&Value::Bits(count)), Type::Array(array)) => {
                let elements = (0..count).map_while(|_| speller.argument(array.element, &mut parts));
                format!("[{}]", elements.collect::<Vec<_>>().join(", "))
            }
            _ => speller.argument(*ty, &mut parts)?,
        };
        Some(format!("{name} := {text}"))
    };
    method.arguments.iter().filter(|(name, ..)| !is_count(name)).filter_map(argument).collect::<Vec<_>>().join(", ")
}

/// The inputs that make up a sequence.
pub fn inputs_of(subject: &Subject, sequence: &Sequence) -> Vec<usize> {
    sequence.values.iter().flatten().chain(&sequence.last).map(|name| subject.input_named(name)).collect()
}

/// The cell of an answer, from the values of all inputs.
pub fn answer(subject: &Subject, speller: &Speller<'_>, sequence: &Sequence, inputs: &[Value]) -> String {
    let value = |name: &String| &inputs[subject.input_named(name)];
    let last =
        sequence.last.as_ref().map_or(0, |last| if let Value::Bits(last) = value(last) { *last as usize } else { 0 });
    let mut values: Vec<Vec<_>> =
        sequence.values.iter().take(last + 1).map(|parts| parts.iter().map(value).collect()).collect();
    while values.len() > 1 && values[values.len() - 1] == values[values.len() - 2] {
        values.pop();
    }
    let text = |parts: &Vec<&Value>| match Family::of(speller.types, sequence.ty) {
        Family::Aggregate => {
            // An array's zeros at the end go without saying.
            let is_list =
                matches!(speller.types[sequence.ty], Type::Array(own) if speller.types.base(own.element).is_some());
            let end = parts.iter().rposition(|part| !is_list || **part != Value::Bits(0)).unwrap_or(0);
            speller.argument(sequence.ty, &mut parts[..=end].iter().copied()).unwrap_or_default()
        }
        _ if values.len() == 1 => speller.cell(sequence.ty, &speller.bytes(sequence.ty, parts[0])),
        _ => speller.part(sequence.ty, &speller.bytes(sequence.ty, parts[0])),
    };
    self::sequence(values.iter().map(text).collect())
}

/// The cell of an answer that has these values.
pub fn sequence(mut cells: Vec<String>) -> String {
    // With a sign first, it would be a formula.
    if cells.len() > 1 && cells[0].starts_with('-') {
        cells[0] = format!("({})", cells[0]);
    }
    cells.join("; ")
}

impl Speller<'_> {
    /// A value that a cell can expect as an argument. `None` for an address, a NaN and what is large.
    pub(crate) fn comparable(&self, ty: TypeId, bytes: &[u8]) -> Option<String> {
        let (mut parts, mut is_plain) = (Vec::new(), true);
        ir::leaves(self.types, ty, &mut |_, ty, offset, bit| {
            let (variable, scalar) =
                (subject::Variable { name: String::new(), ty, offset, bit }, self.types.scalar(ty));
            let value = variable.read(self.types, bytes);
            let is_finite = !matches!((scalar, &value), (Some(scalar), &Value::Bits(bits)) if scalar.is_real() && !scalar.real(bits).is_finite());
            is_plain = is_finite
                && parts.len() < MOST_PARTS
                && !matches!(Family::of(self.types, ty), Family::Pointer | Family::Interface);
            parts.push(value);
            is_plain
        });
        self.argument(ty, &mut parts.iter()).filter(|_| is_plain)
    }
}

impl Workspace<'_> {
    /// Runs a draft, and gives it a column with the calls of stubs in each step, and `throws` where a call did. With
    /// `outputs`, each step lasts one cycle, and gets the values of its outputs too.
    pub(crate) fn complete_draft(&self, draft: &mut Draft, outputs: bool) -> Result<(), Vec<Diagnostic>> {
        let folder = tempfile::tempdir().map_err(no_room)?;
        let trial = folder.path().join("draft.csv");
        let bytes = draft.write(&self.library, table::Format::Csv).map_err(|error| vec![error])?;
        std::fs::write(&trial, bytes).map_err(no_room)?;
        let table = &self.read_table(&trial, "the new table")?;
        let options = table::Options { cycle: self.cycle, messages: true, ..table::Options::default() };
        let plan = table::compile(table, &self.library, self.sources, options)?;
        let speller = Speller {
            types: &plan.machine.types,
            is_variable: &|name| super::transcript::names_variable(&self.library, &draft.unit, name),
        };
        // For each row, `Some(None)` once its passes have differed.
        let (mut cells, mut thrown) = (vec![None; draft.rows.len()], vec![None; draft.rows.len()]);
        let mut observed = vec![Vec::new(); draft.rows.len()];
        let chains = runner::select(table, &[], self.sources);
        runner::follow(&plan, &chains, &|ty, bytes| speller.comparable(ty, bytes), |followed| {
            let call = |message: &table::Message| match &message.purpose {
                Purpose::Stub(name) => Some(format!("{name}({})", message.arguments.join(", "))),
                _ => None,
            };
            let calls: Vec<_> = followed.messages.iter().filter_map(call).collect();
            let Some(row) = followed.step else { return };
            observed[row] = if outputs && followed.failures.is_empty() { followed.observed } else { Vec::new() };
            let has_call = plan.own_cell(row, Own::Call).is_some();
            thrown[row] = followed.thrown.filter(|_| has_call);
            let is_whole = !followed.is_cut && calls.len() <= MOST_CALLS && followed.failures.is_empty();
            let cell = is_whole.then(|| if calls.is_empty() { "none".to_owned() } else { calls.join("; ") });
            cells[row] = Some(if cells[row].as_ref().is_none_or(|known| *known == cell) { cell } else { None });
        });
        for column in draft.columns.clone() {
            let Column::Expect { name, .. } = &column else { continue };
            // A spreadsheet would drop a leading apostrophe.
            let is_it = |(own, value): &&(String, String)| own == name && !value.starts_with('\'');
            fill(draft, column.clone(), observed.iter().map(|own| Some(own.iter().find(is_it)?.1.clone())));
        }
        if draft.columns.contains(&Column::Own(Own::CallsOut))
            || cells.iter().flatten().flatten().any(|cell| cell != "none")
        {
            fill(draft, Column::Own(Own::CallsOut), cells.into_iter().map(Option::flatten));
        }
        if thrown.iter().any(Option::is_some) {
            fill(draft, Column::Own(Own::Result), thrown.into_iter().map(|ty| Some(format!("throws {}", ty?))));
        }
        Ok(())
    }
}

/// Puts cells in a column, which is added if there is none.
fn fill(draft: &mut Draft, own: Column, cells: impl Iterator<Item = Option<String>>) {
    let known = draft.columns.iter().position(|column| *column == own);
    let index = known.unwrap_or_else(|| {
        draft.columns.push(own);
        draft.rows.iter_mut().for_each(|row| row.push(String::new()));
        draft.columns.len() - 1
    });
    let check = draft.columns.iter().position(|column| *column == Column::Own(Own::Check));
    for (row, cell) in draft.rows.iter_mut().zip(cells).filter_map(|(row, cell)| Some((row, cell?))) {
        row[index] = cell;
        // A case that had nothing to compare now has.
        if let Some(check) = check.filter(|&check| row[check] == "TRUE") {
            row[check].clear();
        }
    }
    if let Some(check) = check.filter(|&check| draft.rows.iter().all(|row| row[check].is_empty())) {
        draft.columns.remove(check);
        draft.rows.iter_mut().for_each(|row| drop(row.remove(check)));
    }
}
