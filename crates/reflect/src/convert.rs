//! From debug information to types and signatures.

#![allow(non_upper_case_globals, reason = "DWARF's constants keep the standard's spelling")]

use crate::entries::Entries;
use crate::*;
use gimli::constants::*;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

struct Converter<'a> {
    entries: &'a Entries,
    program: &'a mut Program,
    is_cpp: bool,
    users_files: HashSet<PathBuf>,
    /// The typedef that names each type without a name of its own.
    aliases: HashMap<usize, usize>,
    names: HashMap<usize, String>,
    pending: Vec<(usize, String)>,
}

fn is_record(tag: DwTag) -> bool {
    matches!(tag, DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type)
}

/// As people write it.
fn tidy(name: &str) -> String {
    const SPELLINGS: [(&str, &str); 8] = [
        ("__cxx11::", ""),
        ("__1::", ""),
        ("long long unsigned int", "unsigned long long"),
        ("long unsigned int", "unsigned long"),
        ("short unsigned int", "unsigned short"),
        ("long int", "long"),
        ("short int", "short"),
        ("_Bool", "bool"),
    ];
    SPELLINGS.iter().fold(name.to_owned(), |name, (from, to)| name.replace(from, to))
}

/// Adds what the user's files declare, and the types that it reaches.
pub(crate) fn convert(entries: &Entries, is_cpp: bool, program: &mut Program) {
    let users_files = program.files.iter().filter(|file| !file.is_system).map(|file| file.path.clone()).collect();
    let mut aliases = HashMap::new();
    for typedef in (0..entries.all.len()).filter(|&entry| entries.all[entry].tag == DW_TAG_typedef) {
        if let Some(ty) = entries.type_of(typedef).filter(|&ty| entries.name(ty).is_none()) {
            aliases.entry(ty).or_insert(typedef);
        }
    }
    let mut converter =
        Converter { entries, program, is_cpp, users_files, aliases, names: HashMap::new(), pending: Vec::new() };
    for entry in 0..entries.all.len() {
        converter.root(entry);
    }
    while let Some((entry, name)) = converter.pending.pop() {
        let record = converter.record(entry, name.clone());
        if record.is_complete || !converter.program.records.contains_key(&name) {
            converter.program.records.insert(name, record);
        }
    }
}

impl Converter<'_> {
    fn is_users(&self, entry: usize) -> bool {
        self.entries.file(entry).is_some_and(|file| self.users_files.contains(file))
    }

    fn parent_tag(&self, entry: usize) -> DwTag {
        let parent = self.entries.all[self.entries.declaration(entry)].parent;
        parent.map_or(DW_TAG_null, |parent| self.entries.all[parent].tag)
    }

    fn root(&mut self, entry: usize) {
        let entries = self.entries;
        let tag = entries.all[entry].tag;
        if !(is_record(tag) || matches!(tag, DW_TAG_subprogram | DW_TAG_variable)) || !self.is_users(entry) {
            return;
        }
        let is_global = matches!(self.parent_tag(entry), DW_TAG_compile_unit | DW_TAG_namespace);
        let is_definition = entries.own(entry, DW_AT_declaration).is_none();
        let name = entries.name(entry).unwrap_or_default();
        match tag {
            DW_TAG_subprogram if is_global && is_definition => {
                let function = self.function(entry, 0);
                self.program.functions.push(function);
            }
            DW_TAG_variable if is_global && is_definition || name.starts_with("tickrig_") => {
                let name = if is_global { format!("{}{name}", self.scope(entry)) } else { name.to_owned() };
                let (ty, file) = (self.type_of(entry), self.file(entry));
                self.program.variables.push(Variable {
                    name,
                    ty,
                    file,
                    is_local: !entries.flag(entry, DW_AT_external),
                });
            }
            _ if is_record(tag) && (is_global || is_record(self.parent_tag(entry))) => drop(self.ty(entry)),
            _ => {}
        }
    }

    fn file(&self, entry: usize) -> PathBuf {
        self.entries.file(entry).cloned().unwrap_or_default()
    }

    fn scope(&mut self, entry: usize) -> String {
        let Some(parent) = self.entries.all[self.entries.declaration(entry)].parent.filter(|_| self.is_cpp) else {
            return String::new();
        };
        match (self.entries.all[parent].tag, self.entries.name(parent)) {
            (DW_TAG_namespace, Some(name)) => tidy(&format!("{}{name}::", self.scope(parent))),
            (tag, _) if is_record(tag) => format!("{}::", self.name(parent).unwrap_or_default()),
            (DW_TAG_namespace, None) => self.scope(parent),
            _ => String::new(),
        }
    }

    /// How source text names a record, an enum or a typedef.
    fn name(&mut self, entry: usize) -> Option<String> {
        let Some(own) = self.entries.name(entry) else { return self.name(*self.aliases.get(&entry)?) };
        let keyword = match self.entries.all[entry].tag {
            _ if self.is_cpp => "",
            DW_TAG_structure_type => "struct ",
            DW_TAG_union_type => "union ",
            DW_TAG_enumeration_type => "enum ",
            _ => "",
        };
        let name = tidy(&format!("{keyword}{}{own}", self.scope(entry)));
        Some(library::shorten(&name))
    }

    fn access(&self, entry: usize) -> Access {
        match self.entries.number(entry, DW_AT_accessibility) {
            Some(1) => Access::Public,
            Some(2) => Access::Protected,
            None if self.parent_tag(entry) != DW_TAG_class_type => Access::Public,
            _ => Access::Private,
        }
    }

    fn type_of(&mut self, entry: usize) -> Type {
        self.entries.type_of(entry).map_or(Type::Void, |ty| self.ty(ty))
    }

    fn ty(&mut self, entry: usize) -> Type {
        let entries = self.entries;
        match entries.all[entry].tag {
            DW_TAG_base_type => self.scalar(entry),
            DW_TAG_enumeration_type => self.enumeration(entry),
            DW_TAG_pointer_type => Type::Pointer(self.type_of(entry).into()),
            DW_TAG_reference_type => Type::Reference(self.type_of(entry).into()),
            DW_TAG_rvalue_reference_type => Type::RvalueReference(self.type_of(entry).into()),
            DW_TAG_const_type => Type::Const(self.type_of(entry).into()),
            DW_TAG_volatile_type => Type::Volatile(self.type_of(entry).into()),
            DW_TAG_restrict_type => self.type_of(entry),
            DW_TAG_typedef => {
                let name = self.name(entry).unwrap_or_default();
                let is_hidden = self.access(entry) != Access::Public || name.contains('<') || name.starts_with("__");
                let inner = self.type_of(entry);
                if is_hidden { inner } else { Type::Typedef(name, inner.into()) }
            }
            DW_TAG_array_type => {
                let length = |range| {
                    let bound = entries.number(range, DW_AT_upper_bound).map(|last| last + 1);
                    entries.number(range, DW_AT_count).or(bound).and_then(|length| u64::try_from(length).ok())
                };
                let lengths: Vec<_> = entries.children(entry, DW_TAG_subrange_type).map(length).collect();
                lengths.into_iter().rev().fold(self.type_of(entry), |of, length| Type::Array(of.into(), length))
            }
            DW_TAG_subroutine_type => Type::Function(self.signature(entry).into()),
            tag if is_record(tag) => {
                if !self.names.contains_key(&entry) {
                    let name = self
                        .name(entry)
                        .unwrap_or_else(|| format!("<unnamed {entry} of {}>", self.file(entry).display()));
                    self.pending.push((entry, name.clone()));
                    self.names.insert(entry, name);
                }
                Type::Record(self.names[&entry].clone())
            }
            DW_TAG_atomic_type => Type::Other(format!("_Atomic({})", self.type_of(entry))),
            _ => Type::Other(entries.name(entry).unwrap_or("<pointer to member>").to_owned()),
        }
    }

    fn scalar(&self, entry: usize) -> Type {
        let name = tidy(self.entries.name(entry).unwrap_or_default());
        let size = self.entries.number(entry, DW_AT_byte_size).unwrap_or(0) as u64;
        let kind = match (DwAte(self.entries.number(entry, DW_AT_encoding).unwrap_or(0) as u8), size) {
            (DW_ATE_boolean, 1) => Kind::Bool,
            (DW_ATE_signed | DW_ATE_signed_char, 1 | 2 | 4 | 8) => Kind::Signed,
            (DW_ATE_unsigned | DW_ATE_unsigned_char | DW_ATE_UTF, 1 | 2 | 4 | 8) => Kind::Unsigned,
            (DW_ATE_float, 4 | 8) => Kind::Real,
            _ => return Type::Other(name),
        };
        Type::Scalar(Scalar { name, kind, size })
    }

    fn enumeration(&mut self, entry: usize) -> Type {
        let entries = self.entries;
        let name = self.name(entry).unwrap_or_default();
        let int = || Scalar { name: "int".to_owned(), kind: Kind::Signed, size: 4 };
        let base = self.type_of(entry).scalar().cloned().unwrap_or_else(int);
        let member = |member| Some((entries.name(member)?.to_owned(), entries.number(member, DW_AT_const_value)?));
        Type::Enum(Enum {
            name,
            base,
            members: entries.children(entry, DW_TAG_enumerator).filter_map(member).collect(),
        })
    }

    fn signature(&mut self, entry: usize) -> Signature {
        let entries = self.entries;
        let mut signature = Signature { result: self.type_of(entry), ..Signature::default() };
        for parameter in entries.children(entry, DW_TAG_formal_parameter) {
            if !entries.flag(parameter, DW_AT_artificial) {
                let notes = ParameterNotes { name: entries.name(parameter).map(str::to_owned), ..Default::default() };
                signature.parameters.push(Parameter { ty: self.type_of(parameter), notes });
            }
        }
        signature.is_variadic = entries.children(entry, DW_TAG_unspecified_parameters).next().is_some();
        signature
    }

    /// `earlier` counts the overloads before it that have as many parameters.
    fn function(&mut self, entry: usize, earlier: usize) -> Function {
        let entries = self.entries;
        let this =
            entries.children(entry, DW_TAG_formal_parameter).find(|&first| entries.flag(first, DW_AT_artificial));
        let object = this.map(|this| self.type_of(this)).and_then(|this| this.pointee().cloned());
        let qualifiers = [
            (object.as_ref().is_some_and(Type::is_const), " const"),
            (object.as_ref().is_some_and(Type::is_volatile), " volatile"),
            (entries.flag(entry, DW_AT_reference), " &"),
            (entries.flag(entry, DW_AT_rvalue_reference), " &&"),
        ];
        let is_method = is_record(self.parent_tag(entry));
        let mut function = Function {
            scope: self.scope(entry),
            name: entries.name(entry).unwrap_or_default().to_owned(),
            symbol: entries.text(entry, DW_AT_linkage_name).map(str::to_owned),
            signature: self.signature(entry),
            notes: Notes::default(),
            file: self.file(entry),
            access: self.access(entry),
            is_static: if is_method { this.is_none() } else { !entries.flag(entry, DW_AT_external) },
            is_virtual: entries.flag(entry, DW_AT_virtuality),
            qualifiers: qualifiers.iter().filter(|(has, _)| *has).map(|(_, text)| *text).collect(),
        };
        self.program.annotate(&mut function, earlier);
        function
    }

    fn record(&mut self, entry: usize, name: String) -> Record {
        let entries = self.entries;
        let is_complete = entries.own(entry, DW_AT_declaration).is_none();
        let mut record = Record {
            file: self.file(entry),
            is_complete,
            is_system: name.starts_with("std::") || is_complete && !self.is_users(entry),
            is_union: entries.all[entry].tag == DW_TAG_union_type,
            name,
            ..Record::default()
        };
        // The C library's structs, such as `tm`, are data like any other.
        let has_parts = !record.is_system || !record.name.contains("::") && !short_name(&record.name).starts_with('_');
        let mut overloads = HashMap::<_, usize>::new();
        for &child in &entries.all[entry].children {
            let name = entries.name(child).unwrap_or_default();
            match entries.all[child].tag {
                DW_TAG_template_type_parameter => record.arguments.push(self.type_of(child)),
                DW_TAG_template_value_parameter => {
                    record.numbers.extend(entries.number(child, DW_AT_const_value).map(|number| number as u64));
                }
                _ if !has_parts || entries.flag(child, DW_AT_artificial) => {}
                DW_TAG_inheritance => {
                    let base = self.type_of(child);
                    record.bases.extend(base.record().map(|base| (base.to_owned(), self.access(child))));
                }
                DW_TAG_member if !entries.flag(child, DW_AT_declaration) => record.members.push(Member {
                    name: name.to_owned(),
                    ty: self.type_of(child),
                    access: self.access(child),
                    bits: entries.number(child, DW_AT_bit_size).map(|bits| bits as u64),
                }),
                DW_TAG_subprogram if !name.ends_with('>') || name.starts_with("operator") => {
                    let earlier = overloads.entry((name, self.signature(child).parameters.len())).or_default();
                    let function = self.function(child, *earlier);
                    *earlier += 1;
                    let is_constructor = name == short_name(&record.name);
                    if is_constructor { &mut record.constructors } else { &mut record.methods }.push(function);
                }
                _ => {}
            }
        }
        record
    }
}
