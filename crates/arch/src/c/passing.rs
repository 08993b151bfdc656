//! The values that pass between a test and C or C++ as they are, and where they lie in larger ones.

use super::names::{self, Names, says};
use ir::Elementary;
use reflect::{Access, Kind, Member, Parameter, Program, Record, Scalar, Standard, Type};

/// A parameter or a member.
#[derive(Clone)]
pub struct Slot {
    pub name: String,
    pub ty: Type,
    pub is_named: bool,
    pub has_default: bool,
    /// It is a parameter that is written as an array, with this length or none.
    pub array: Option<Option<u64>>,
}

impl Slot {
    pub fn new(name: &str, ty: &Type) -> Self {
        Self { name: name.to_owned(), ty: ty.clone(), is_named: true, has_default: false, array: None }
    }

    pub fn all(parameters: &[Parameter]) -> Vec<Self> {
        let mut names = Names::default();
        let slot = |(at, Parameter { ty, notes }): (usize, &Parameter)| Self {
            name: names.fresh(&notes.name.clone().unwrap_or_else(|| format!("arg{}", at + 1))),
            ty: ty.clone(),
            // A relay passes on the name that it made up.
            is_named: notes
                .name
                .as_ref()
                .is_some_and(|name| name.strip_prefix("arg").is_none_or(|rest| rest.parse::<u8>().is_err())),
            has_default: notes.has_default,
            array: notes.array,
        };
        parameters.iter().enumerate().map(slot).collect()
    }
}

fn scalar(name: &str, kind: Kind, size: u64) -> Type {
    Type::Scalar(Scalar { name: name.to_owned(), kind, size })
}

pub fn byte() -> Type {
    scalar("uint8_t", Kind::Unsigned, 1)
}

pub fn boolean() -> Type {
    scalar("bool", Kind::Bool, 1)
}

pub fn size() -> Type {
    Type::Typedef("size_t".to_owned(), scalar("size_t", Kind::Unsigned, size_of::<usize>() as u64).into())
}

/// A type as one argument of a macro, whatever commas it has.
pub fn in_macro(ty: &Type) -> String {
    let text = ty.to_string();
    if text.contains(',') { format!("__typeof__({text})") } else { text }
}

pub fn is_char(ty: &Type) -> bool {
    ty.scalar().is_some_and(|scalar| scalar.name == "char")
}

pub fn is_integer(ty: &Type) -> bool {
    ty.scalar().is_some_and(|scalar| matches!(scalar.kind, Kind::Signed | Kind::Unsigned)) && !is_char(ty)
}

/// A scalar's or an enum's.
pub fn elementary(ty: &Type) -> Option<Elementary> {
    use Elementary::*;
    let scalar = if let Type::Enum(own) = ty.bare() { &own.base } else { ty.scalar()? };
    let by_size = |sizes: [Elementary; 4]| sizes[scalar.size.ilog2() as usize];
    Some(match scalar.kind {
        Kind::Bool => Bool,
        Kind::Signed => by_size([Sint, Int, Dint, Lint]),
        Kind::Unsigned => by_size([Usint, Uint, Udint, Ulint]),
        Kind::Real => by_size([Real, Real, Real, Lreal]),
    })
}

pub fn is_value(ty: &Type) -> bool {
    elementary(ty).is_some()
}

/// The type of a buffer's elements; those of `void *` are bytes.
pub fn element(pointer: &Type) -> Option<Type> {
    let to = pointer.pointee()?;
    if to.is_void() { Some(byte()) } else { is_value(to).then(|| to.plain().clone()) }
}

/// Whether a callee may write through a pointer or a reference.
pub fn is_writable(ty: &Type) -> bool {
    ty.target().is_some_and(|to| !to.is_const()) && !matches!(ty.bare(), Type::RvalueReference(_))
}

/// For each pointer, the slot that has its length. Several may share one.
pub fn lengths(slots: &[Slot]) -> Vec<Option<usize>> {
    let counts = |at: usize, is_beside: bool| {
        let slot: &Slot = slots.get(at)?;
        let is_size = slot.ty.layers().any(|ty| matches!(ty, Type::Typedef(name, _) if name.ends_with("size_t")));
        let is_named = names::is_length(&slot.name) && is_integer(slot.ty.target().unwrap_or(&slot.ty));
        let is_typed =
            is_beside && (is_size || !slot.is_named && is_integer(&slot.ty)) && !says(&slot.name, names::POSITION);
        (is_named || is_typed).then_some(at)
    };
    let is_buffer = |at: usize| {
        element(&slots[at].ty).is_some()
            && counts(at, false).is_none()
            && !(slots[at].is_named
                && says(&slots[at].name, names::CONTEXT)
                && slots[at].ty.pointee().is_some_and(Type::is_void))
    };
    let beside = |at: usize| {
        let is_its =
            slots.get(at + 1)?.name.starts_with(&format!("{}_count", slots[at].name)) && is_integer(&slots[at + 1].ty);
        if is_its && element(&slots[at].ty).is_some() {
            Some(at + 1)
        } else {
            counts(at + 1, true).filter(|_| is_buffer(at))
        }
    };
    let mut found: Vec<_> = (0..slots.len()).map(beside).collect();
    for at in (0..slots.len()).rev().filter(|&at| is_buffer(at)) {
        let is_likely = says(&slots[at].name, names::BUFFER) || slots[at].array == Some(None);
        let is_free = |other: &usize| !found.contains(&Some(*other)) && is_integer(&slots[*other].ty);
        let shared = found
            .get(at + 1)
            .copied()
            .flatten()
            .filter(|_| slots[at + 1].ty.pointee().map(Type::bare) == slots[at].ty.pointee().map(Type::bare));
        let elsewhere =
            (at + 1..slots.len()).chain((0..at).rev()).filter_map(|other| counts(other, false)).find(is_free);
        let is_text = slots[at].ty.pointee().is_some_and(|to| is_char(to) && to.is_const());
        let is_before = elsewhere.is_some_and(|other| other + 1 == at) && !is_writable(&slots[at].ty);
        found[at] = found[at].or(shared.or(elsewhere).filter(|_| (is_likely || is_before) && !is_text));
    }
    found
}

/// What passes whole.
#[derive(Clone, PartialEq)]
pub enum Whole {
    Value,
    /// `const char *`.
    Text,
    String,
    StringView,
    /// With its elements' type.
    Vector(Type),
    Array(Type, u64),
}

pub fn whole(program: &Program, ty: &Type) -> Option<Whole> {
    match (ty.bare(), program.standard(ty)) {
        _ if is_value(ty) => Some(Whole::Value),
        (Type::Pointer(to), _) if is_char(to) && to.is_const() => Some(Whole::Text),
        (Type::Array(of, Some(length @ 1..)), _) if is_value(of) => Some(Whole::Array(of.plain().clone(), *length)),
        (_, Some(Standard::Array(of, length @ 1..))) if is_value(of) => Some(Whole::Array(of.plain().clone(), length)),
        (_, Some(Standard::String)) => Some(Whole::String),
        (_, Some(Standard::StringView)) => Some(Whole::StringView),
        (_, Some(Standard::Vector(of))) if is_value(of) => Some(Whole::Vector(of.clone())),
        _ => None,
    }
}

/// The members that anybody may name, with those of bases and of anonymous members. Of a union, one.
pub fn members<'p>(program: &'p Program, record: &'p Record) -> Vec<&'p Member> {
    let public = program.lineage(record, true).into_iter().rev().flat_map(|own| &own.members);
    let mut public: Vec<_> = public.filter(|member| member.access == Access::Public).collect();
    if record.is_union {
        // Bytes and whole words set every bit.
        public.sort_by_key(|member| match whole(program, &member.ty) {
            Some(Whole::Array(..)) => 0,
            _ => 9 - member.ty.scalar().map_or(0, |scalar| scalar.size),
        });
        public.truncate(1);
    }
    let spread = |member: &'p Member| match program.record(&member.ty) {
        _ if !member.name.is_empty() => vec![member],
        Some(inner) => members(program, inner),
        None => Vec::new(),
    };
    public.into_iter().flat_map(spread).collect()
}

/// The parts of a value that pass whole, each with its path, such as `.limits.low`. Pointers are not followed.
pub fn leaves(program: &Program, ty: &Type) -> Vec<(String, Type)> {
    const MOST: usize = 32;
    let mut found = Vec::new();
    match program.record(ty).filter(|_| program.standard(ty).is_none()) {
        Some(record) => {
            for member in members(program, record) {
                let inner = leaves(program, &member.ty).into_iter();
                found.extend(inner.map(|(path, ty)| (format!(".{}{path}", member.name), ty)));
            }
        }
        None if whole(program, ty).is_some() => found.push((String::new(), ty.clone())),
        None => {}
    }
    found.truncate(MOST);
    found
}

/// Whether `T()` makes one.
pub fn is_default_made(program: &Program, record: &Record) -> bool {
    let is_default = |own: &reflect::Function| {
        own.access == Access::Public && own.signature.parameters.iter().all(|own| own.notes.has_default)
    };
    let is_made = record.constructors.is_empty() && record.members.iter().all(|own| own.ty.referent().is_none())
        || super::class::constructors(record).any(is_default);
    record.is_complete && is_made && !program.is_abstract(record) && !record.name.starts_with("std::")
}
