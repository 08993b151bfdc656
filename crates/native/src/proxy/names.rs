//! The identifiers that stand for a binding's names in Structured Text, which ignores case and has other keywords.

use crate::{Binding, Field, Operation, Type};
use ir::Elementary;
use std::collections::HashSet;

#[derive(Default)]
struct Taken(HashSet<String>);

impl Taken {
    fn fresh(&mut self, name: &str) -> String {
        let name: String = name.chars().map(|own| if own.is_ascii_alphanumeric() { own } else { '_' }).collect();
        // Two underscores start the proxy's own names.
        let mut name =
            name.strip_prefix("__").map_or(name.clone(), |rest| format!("_{}", rest.trim_start_matches('_')));
        if !name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            name.insert(0, 'n');
        }
        let is_type = |name: &str| {
            let others = ["STRING", "WSTRING", "BIT", "ANY", "FB_init", "FB_exit", "Testee"];
            Elementary::ALL.iter().map(|ty| ty.name()).chain(others).any(|own| own.eq_ignore_ascii_case(name))
        };
        while st::syntax::is_keyword(&name) || is_type(&name) || !self.0.insert(name.to_lowercase()) {
            name.push('_');
        }
        name
    }
}

pub struct Names {
    pub block: String,
    pub variables: Vec<String>,
    pub operations: Vec<String>,
    /// Those of each operation.
    pub parameters: Vec<Vec<String>>,
    pub stubs: Vec<String>,
    /// Each enum of the binding, and the same under its identifiers.
    pub enums: Vec<(Type, ir::Enum)>,
}

/// `open`, for `valve.open` or `Valve::open`.
fn last_part(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

/// The identifiers of a method's parameters. One that is not recorded has no field.
pub fn parameters<'f>(method: &str, fields: impl Iterator<Item = Option<&'f Field>>) -> Vec<String> {
    let mut taken = Taken::default();
    taken.fresh(method);
    fields.map(|field| taken.fresh(field.map_or("unrecorded", |field| &field.name))).collect()
}

impl Names {
    pub fn of(binding: &Binding, library: &st::Library) -> Self {
        let (mut global, mut members) = (Taken::default(), Taken::default());
        let types = library.files.iter().flat_map(|file| &file.types).map(|declaration| &declaration.name);
        global.0.extend(library.pous().map(|pou| &pou.name).chain(types).map(|name| name.text.to_lowercase()));
        let block = global.fresh(&format!("{}_Native", binding.name));
        let operations = binding.operations.iter();
        let fields = operations.clone().flat_map(|operation| &operation.parameters).chain(&binding.answers);
        let fields = fields.chain(binding.variables.iter().map(|variable| &variable.field));
        let fields = fields.chain(binding.stubs.iter().flat_map(|stub| stub.parameters.iter().flatten()));
        let mut enums = Vec::<(Type, ir::Enum)>::new();
        for ty in fields.map(|field| &field.ty).chain(operations.clone().flat_map(|operation| &operation.result)) {
            if let Type::Enum { name, base, members } = ty
                && !members.is_empty()
                && !enums.iter().any(|(known, _)| known == ty)
            {
                let mut taken = Taken::default();
                let members = members.iter().map(|(name, value)| (taken.fresh(last_part(name)).into(), *value));
                let (name, members) = (global.fresh(last_part(name)).into(), members.collect());
                enums.push((ty.clone(), ir::Enum { name, base: *base, members }));
            }
        }
        let variables = binding.variables.iter().map(|variable| members.fresh(&variable.field.name)).collect();
        let method = |operation: &Operation| members.fresh(operation.names.first().map_or("", |name| last_part(name)));
        let methods: Vec<_> = operations.clone().map(method).collect();
        let parameters =
            operations.zip(&methods).map(|(own, method)| parameters(method, own.parameters.iter().map(Some)));
        let stubs = binding.stubs.iter().map(|stub| members.fresh(&stub.name)).collect();
        Self { block, variables, parameters: parameters.collect(), operations: methods, stubs, enums }
    }

    pub fn enumeration(&self, ty: &Type) -> Option<&ir::Enum> {
        self.enums.iter().find(|(known, _)| known == ty).map(|(_, own)| own)
    }
}
