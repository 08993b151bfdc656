//! All that one probe has shown.

use crate::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub files: Vec<File>,
    /// Preprocessed, and without those of system headers.
    pub tokens: Vec<Token>,
    pub outline: Outline,
    pub records: BTreeMap<String, Record>,
    /// Those that it defines, but for methods.
    pub functions: Vec<Function>,
    /// The globals that it defines, and the locals whose names start with `tickrig_`.
    pub variables: Vec<Variable>,
    pub defined: BTreeSet<String>,
    pub undefined: BTreeSet<String>,
}

/// A linker's name, in the language's terms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    /// Its namespaces and classes, with `::` after each.
    pub scope: String,
    pub name: String,
    /// A C++ function's types, without the parentheses.
    pub parameters: Option<String>,
}

impl Symbol {
    pub fn of(symbol: &str) -> Self {
        let parsed = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol).ok()).flatten();
        let text = parsed.and_then(|parsed| parsed.demangle(&Default::default()).ok());
        let text = text.as_deref().unwrap_or(symbol).replace("[abi:cxx11]", "");
        // Whoever defines a class's virtual methods defines its tables.
        let table = text.strip_prefix("{vtable(").and_then(|class| class.strip_suffix(")}"));
        if let Some(class) = table.or(text.strip_prefix("typeinfo for ")) {
            return Self { scope: format!("{class}::"), name: String::new(), parameters: None };
        }
        let (path, rest) = text.split_once('(').unzip();
        let path = path.unwrap_or(&text);
        let (scope, name) = path.split_at(path.rfind("::").map_or(0, |at| at + 2));
        let parameters = rest.and_then(|rest| rest.rsplit_once(')')).map(|(types, _)| types.to_owned());
        Self { scope: scope.to_owned(), name: name.to_owned(), parameters }
    }
}

impl Program {
    /// Adds what the text says of a function. `earlier` counts the overloads before it with as many parameters.
    pub fn annotate(&self, function: &mut Function, earlier: usize) {
        let scope = without_arguments(&function.scope);
        let count = function.signature.parameters.len();
        let fits = |found: &&Declaration| found.parameters.len() == count && !found.is_template;
        let found: Vec<_> = self.outline.named(&scope, &function.name).filter(fits).collect();
        let class = self.outline.classes.iter().find(|class| scope.strip_suffix("::") == Some(&class.name));
        let is_inside = |found: &&&Declaration| class.is_some_and(|class| found.tokens.start < class.close);
        // A definition can be told to belong to a declaration only where there is one overload.
        let own = match found.iter().filter(is_inside).count() {
            0 | 1 => &found[..],
            _ => found.get(earlier..=earlier).unwrap_or_default(),
        };
        if let Some(first) = own.first() {
            function.notes = Notes { is_relay: own.iter().any(|own| own.notes.is_relay), ..first.notes };
        }
        for (at, parameter) in function.signature.parameters.iter_mut().enumerate() {
            let notes = || own.iter().map(|own| &own.parameters[at]);
            parameter.notes = ParameterNotes {
                name: parameter.notes.name.take().or_else(|| notes().find_map(|notes| notes.name.clone())),
                has_default: notes().any(|notes| notes.has_default),
                array: notes().find_map(|notes| notes.array),
            };
        }
    }

    /// A callback's signature, with the names that the declaration of this pointer or typedef gives its parameters.
    pub fn named_by(&self, name: &str, signature: &Signature) -> Signature {
        let open = |at: usize| {
            (at + 1..at + 3).take_while(|&at| at < self.tokens.len()).find(|&at| self.tokens[at].text != ")")
        };
        let opens = (0..self.tokens.len()).filter(|&at| self.tokens[at].text == name).filter_map(open);
        let mut lists = opens.filter(|&open| self.tokens[open].text == "(").map(|open| parameters(&self.tokens, open));
        let mut named = signature.clone();
        let notes = lists.find(|list| list.len() == signature.parameters.len()).unwrap_or_default();
        named.parameters.iter_mut().zip(notes).for_each(|(parameter, notes)| parameter.notes = notes);
        named
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    pub fn record(&self, ty: &Type) -> Option<&Record> {
        self.records.get(ty.record()?)
    }

    /// A class and then its bases, each once. With `public`, only those that anybody may convert it to.
    pub fn lineage<'p>(&'p self, record: &'p Record, public: bool) -> Vec<&'p Record> {
        let mut found = vec![record];
        let mut next = 0;
        while let Some(&record) = found.get(next) {
            for (base, access) in &record.bases {
                let is_new = (!public || *access == Access::Public) && found.iter().all(|known| known.name != *base);
                found.extend(self.records.get(base).filter(|_| is_new));
            }
            next += 1;
        }
        found
    }

    /// A class's methods with those that it inherits, each as its last override. No destructors.
    pub fn methods<'p>(&'p self, record: &'p Record, public: bool) -> Vec<&'p Function> {
        let mut lineage = self.lineage(record, public);
        // In a diamond, the shared base comes after both that derive from it.
        lineage.sort_by_cached_key(|record| std::cmp::Reverse(self.lineage(record, false).len()));
        let mut seen = BTreeSet::new();
        let all = lineage.into_iter().flat_map(|record| &record.methods);
        all.filter(|method| !method.is_destructor() && seen.insert(method.identity())).collect()
    }

    pub fn is_abstract(&self, record: &Record) -> bool {
        self.methods(record, false).iter().any(|method| method.notes.is_pure)
    }

    pub fn file_of(&self, token: usize) -> &File {
        &self.files[self.tokens[token].file]
    }

    /// Instances of templates that the user's signatures name, and whose parts nothing has made the compiler look at.
    pub(crate) fn unexpanded(&self) -> BTreeSet<&str> {
        let mut found = BTreeSet::new();
        let records = self.records.values().filter(|record| !record.is_system);
        let functions = records.flat_map(|record| record.methods.iter().chain(&record.constructors));
        let signatures = functions.chain(&self.functions).map(|function| &function.signature);
        for signature in signatures {
            for ty in signature.parameters.iter().map(|parameter| &parameter.ty).chain([&signature.result]) {
                let record = self.record(ty.target().unwrap_or(ty)).filter(|record| !record.is_complete);
                let is_known = |name: &&str| {
                    let template = without_arguments(name);
                    library::TEMPLATES.split(' ').any(|known| template.strip_prefix("std::") == Some(known))
                        || self.outline.classes.iter().any(|class| class.is_template && class.name == template)
                };
                found.extend(record.map(|record| record.name.as_str()).filter(is_known));
            }
        }
        found
    }
}
