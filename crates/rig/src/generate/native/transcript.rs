//! The search's scripts as a table, with what the testee gave.

use crate::generate::architecture::{MOST_CALLS, sequence};
use crate::generate::cells::{Speller, duration};
use crate::generate::grid::Grid;
use crate::generate::transcript::{names_variable, title};
use ir::{Scalar, TypeId, Types};
use native::search::{Case, Interface, Observed, Place, Step};
use native::{LONGEST, Proxy, Type, Value};
use st::Library;
use table::{Column, Draft, Own};

/// A longer list is not checked in `Calls out`.
const LONGEST_CHECKED: usize = 32;

/// Spells the values of a binding's types.
struct Cells<'a> {
    speller: Speller<'a>,
    proxy: &'a Proxy,
    /// That of strings, and then those of the proxy's enums.
    ids: Vec<TypeId>,
}

impl Cells<'_> {
    /// A scalar or string as the machine holds it.
    fn stored(&self, ty: &Type, value: &[u8]) -> (TypeId, Vec<u8>) {
        let id = match ty {
            Type::Text => self.ids[0],
            Type::Scalar(base) | Type::List(base) => base.id(),
            Type::Enum { base, .. } => self
                .proxy
                .names
                .enums
                .iter()
                .position(|(own, _)| own == ty)
                .map_or(base.id(), |index| self.ids[index + 1]),
        };
        let mut bytes = value.to_vec();
        bytes.resize(self.speller.types.size(id) as usize, 0);
        (id, bytes)
    }

    fn list(&self, ty: &Type, value: &[u8]) -> String {
        let element = |bytes| self.speller.literal(self.stored(ty, bytes).0, bytes);
        format!("[{}]", value.chunks(ty.element().size() as usize).map(element).collect::<Vec<_>>().join(", "))
    }

    fn argument(&self, ty: &Type, value: &[u8]) -> String {
        let is_plain = |byte: &u8| (b' '..=b'~').contains(byte);
        let is_text =
            ty.element().size() == 1 && ty.element() != Scalar::Bool && value.len() > 3 && value.iter().all(is_plain);
        match ty {
            Type::List(_) if !is_text => self.list(ty, value),
            Type::List(_) | Type::Text => {
                let character = |byte: &u8| match byte {
                    b'$' | b'\'' => format!("${}", char::from(*byte)),
                    _ if is_plain(byte) => char::from(*byte).to_string(),
                    _ => format!("${byte:02X}"),
                };
                format!("'{}'", value.iter().map(character).collect::<String>())
            }
            _ => {
                let (id, bytes) = self.stored(ty, value);
                self.speller.literal(id, &bytes)
            }
        }
    }

    /// The cell of an input, or of an answer with its sequence.
    fn input(&self, ty: &Type, values: &[Value]) -> String {
        let text = |value: &Value| match (ty, self.stored(ty, value)) {
            (Type::List(_), _) => self.list(ty, value),
            (_, (id, bytes)) if values.len() == 1 => self.speller.cell(id, &bytes),
            (_, (id, bytes)) => self.speller.part(id, &bytes),
        };
        sequence(values.iter().map(text).collect())
    }

    /// Empty for what no cell can check.
    fn expected(&self, ty: &Type, value: &Value) -> String {
        let fits = !matches!(ty, Type::List(_)) && value.len() <= LONGEST;
        if fits { self.input(ty, std::slice::from_ref(value)) } else { String::new() }
    }

    fn call(&self, step: &Step) -> String {
        let Some(index) = step.operation else { return String::new() };
        let (operation, names) = (&self.proxy.testee.binding.operations[index], &self.proxy.names.parameters[index]);
        let arguments = operation.parameters.iter().zip(names).zip(&step.arguments);
        let arguments =
            arguments.map(|((field, name), value)| format!("{name} := {}", self.argument(&field.ty, value)));
        format!("{}({})", operation.names[0], arguments.collect::<Vec<_>>().join(", "))
    }

    fn calls_out(&self, observed: &Observed) -> String {
        let call = |(index, values): &(usize, Vec<Value>)| {
            let (stub, mut values) = (&self.proxy.testee.binding.stubs[*index], values.iter());
            let argument = |field: &Option<native::Field>| {
                let (ty, value) = (&field.as_ref()?.ty, values.next()?);
                let (scalar, most) = (ty.element(), if *ty == Type::Text { LONGEST } else { LONGEST_CHECKED });
                let mut elements = value.chunks(scalar.size() as usize);
                let is_plain = elements.len() <= most
                    && elements.all(|own| !scalar.is_real() || scalar.real(scalar.load(own)).is_finite());
                is_plain.then(|| self.argument(ty, value))
            };
            let arguments: Vec<_> =
                stub.parameters.iter().map(argument).map(|text| text.unwrap_or("_".to_owned())).collect();
            format!("{}({})", stub.name, arguments.join(", "))
        };
        match observed.calls.len() {
            0 => "none".to_owned(),
            1..=MOST_CALLS => observed.calls.iter().map(call).collect::<Vec<_>>().join("; "),
            _ => String::new(),
        }
    }
}

/// Each case has its name.
pub fn transcribe(
    proxy: &Proxy,
    interface: &Interface<'_>,
    library: &Library,
    cases: &[(&str, &Case)],
    fail: bool,
) -> Draft {
    let (binding, mut types) = (&proxy.testee.binding, Types::new(Scalar::U64));
    let text = ir::Type::Text { capacity: LONGEST as u32, wide: false };
    let enums = proxy.names.enums.iter().map(|(_, own)| ir::Type::Enum(own.clone()));
    let ids = [text].into_iter().chain(enums).map(|ty| types.add(ty)).collect();
    let is_variable = &|name: &str| names_variable(library, &binding.name, name);
    let cells = Cells { speller: Speller { types: &types, is_variable }, proxy, ids };

    let mut grid = Grid::default();
    let [name, length, repeat] = [Own::Case, Own::Duration, Own::Repeat].map(|own| grid.column(Column::Own(own)));
    let heading = |input: &native::search::Input<'_>| match input.place {
        Place::Answer(_) => Column::Set { name: input.field.name.clone(), is_input: false },
        Place::Variable(index) => Column::Set { name: proxy.names.variables[index].clone(), is_input: true },
    };
    let inputs: Vec<_> = interface.inputs.iter().map(|input| grid.column(heading(input))).collect();
    let [call, result] = [Own::Call, Own::Result].map(|own| grid.column(Column::Own(own)));
    let outputs =
        binding.variables.iter().zip(&proxy.names.variables).enumerate().filter(|(_, (own, _))| !own.is_input);
    let outputs: Vec<_> = outputs
        .map(|(index, (_, name))| (index, grid.column(Column::Expect { name: name.clone(), is_output: true })))
        .collect();
    let [calls_out, check] = [Own::CallsOut, Own::Check].map(|own| grid.column(Column::Own(own)));
    let mut observations = cases.iter().flat_map(|(_, case)| &case.rows).flat_map(|row| &row.observed);
    let lists_calls = observations.any(|observed| !observed.calls.is_empty());

    for (case_name, case) in cases {
        let first = grid.rows.len();
        for (index, row) in case.rows.iter().enumerate() {
            let step = &case.script[row.step];
            grid.rows.push(Vec::new());
            grid.put(name, if index == 0 { (*case_name).to_owned() } else { String::new() });
            let is_bare = step.operation.is_none() && step.cycles == 1;
            grid.put(
                length,
                if is_bare { "1 cycle".to_owned() } else { duration(step.cycles.into(), interface.cycle) },
            );
            grid.put(repeat, if row.passes > 1 { row.passes.to_string() } else { String::new() });
            for (input, values) in step.sets.iter().filter(|_| row.is_first) {
                grid.put(inputs[*input], cells.input(&interface.inputs[*input].field.ty, values));
            }
            grid.put(call, cells.call(step));
            let Some((observed, operation)) = row.observed.as_ref().zip(step.operation) else { continue };
            let returned = binding.operations[operation].result.as_ref().zip(observed.result.as_ref());
            let returned = returned.map(|(ty, value)| cells.expected(ty, value));
            grid.put(
                result,
                observed.thrown.as_ref().map(|ty| format!("throws {ty}")).or(returned).unwrap_or_default(),
            );
            for (&(index, column), value) in
                outputs.iter().filter_map(|own| Some((own, observed.variables.get(own.0)?)))
            {
                grid.put(column, cells.expected(&binding.variables[index].field.ty, value));
            }
            grid.put(calls_out, if lists_calls { cells.calls_out(observed) } else { String::new() });
        }
        grid.ensure_check(first, result, check);
    }
    let (columns, rows) = grid.finish([name]);
    Draft {
        title: Some(title(fail).to_owned()),
        unit: binding.name.clone(),
        cycle: interface.cycle,
        columns,
        rows,
        ..Draft::default()
    }
}
