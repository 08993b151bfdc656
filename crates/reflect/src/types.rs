//! Types and signatures, as the compiler sees them.

use crate::{Notes, ParameterNotes};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Type {
    #[default]
    Void,
    Scalar(Scalar),
    Enum(Enum),
    /// A key of [`crate::Program::records`], and how source text names it unless it starts with `<`.
    Record(String),
    Pointer(Box<Type>),
    Reference(Box<Type>),
    RvalueReference(Box<Type>),
    Const(Box<Type>),
    Volatile(Box<Type>),
    Typedef(String, Box<Type>),
    Array(Box<Type>, Option<u64>),
    Function(Box<Signature>),
    /// A pointer to a member, a complex number, and the like.
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scalar {
    pub name: String,
    pub kind: Kind,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Bool,
    Signed,
    Unsigned,
    Real,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enum {
    /// Empty if it has none.
    pub name: String,
    pub base: Scalar,
    pub members: Vec<(String, i128)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub result: Type,
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub ty: Type,
    pub notes: ParameterNotes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    #[default]
    Public,
    Protected,
    Private,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Function {
    /// Its namespaces and classes, with `::` after each.
    pub scope: String,
    pub name: String,
    pub symbol: Option<String>,
    pub signature: Signature,
    pub notes: Notes,
    pub file: PathBuf,
    pub access: Access,
    /// A method without `this`, or a function that other files cannot call.
    pub is_static: bool,
    pub is_virtual: bool,
    /// What follows a method's parameters, such as ` const &`.
    pub qualifiers: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    /// Empty for an anonymous struct or union.
    pub name: String,
    pub ty: Type,
    pub access: Access,
    pub bits: Option<u64>,
}

/// A struct, union or class. One of the system's has only its name and arguments.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub file: PathBuf,
    pub is_complete: bool,
    pub is_system: bool,
    pub is_union: bool,
    /// Those of a template's arguments that are types, and those that are numbers.
    pub arguments: Vec<Type>,
    pub numbers: Vec<u64>,
    pub bases: Vec<(String, Access)>,
    pub members: Vec<Member>,
    pub constructors: Vec<Function>,
    /// The destructor too.
    pub methods: Vec<Function>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    /// With its namespaces.
    pub name: String,
    pub ty: Type,
    pub file: PathBuf,
    /// Other files cannot name it.
    pub is_local: bool,
}

impl Type {
    fn wrapped(&self) -> Option<&Self> {
        match self {
            Self::Const(inner) | Self::Volatile(inner) | Self::Typedef(_, inner) => Some(inner),
            _ => None,
        }
    }

    /// The type itself, and what each of its typedefs and qualifiers wraps.
    pub fn layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |ty| ty.wrapped())
    }

    /// Without typedefs and qualifiers.
    pub fn bare(&self) -> &Self {
        self.layers().last().unwrap_or(self)
    }

    /// Without qualifiers, and with the typedefs that bring none.
    pub fn plain(&self) -> &Self {
        self.layers().find(|ty| !ty.is_const() && !ty.is_volatile()).unwrap_or(self.bare())
    }

    pub fn is_const(&self) -> bool {
        self.layers().any(|ty| matches!(ty, Self::Const(_)) || matches!(ty, Self::Array(of, _) if of.is_const()))
    }

    pub fn is_volatile(&self) -> bool {
        self.layers().any(|ty| matches!(ty, Self::Volatile(_)))
    }

    pub fn pointee(&self) -> Option<&Self> {
        if let Self::Pointer(to) = self.bare() { Some(to) } else { None }
    }

    pub fn referent(&self) -> Option<&Self> {
        if let Self::Reference(to) | Self::RvalueReference(to) = self.bare() { Some(to) } else { None }
    }

    /// What it points or refers to.
    pub fn target(&self) -> Option<&Self> {
        self.pointee().or(self.referent())
    }

    /// What it refers to, or else itself.
    pub fn value(&self) -> &Self {
        self.referent().unwrap_or(self)
    }

    pub fn record(&self) -> Option<&str> {
        if let Self::Record(name) = self.bare() { Some(name) } else { None }
    }

    pub fn scalar(&self) -> Option<&Scalar> {
        if let Self::Scalar(scalar) = self.bare() { Some(scalar) } else { None }
    }

    pub fn is_void(&self) -> bool {
        *self.bare() == Self::Void
    }

    pub fn pointer(&self) -> Self {
        Self::Pointer(Box::new(self.clone()))
    }

    pub fn constant(&self) -> Self {
        Self::Const(Box::new(self.plain().clone()))
    }

    /// The declaration of `name` with this type, or the type alone if `name` is empty.
    pub fn declare(&self, name: &str) -> String {
        let simple = |ty: &str| format!("{ty} {name}").trim_end().to_owned();
        let indirect = |to: &Self, sign: &str| match to {
            Self::Array(..) | Self::Function(_) => to.declare(&format!("({sign}{name})")),
            _ => to.declare(&format!("{sign}{name}")),
        };
        let qualified = |inner: &Self, word: &str| match inner {
            Self::Pointer(_) => inner.declare(format!("{word} {name}").trim_end()),
            // gcc qualifies both an array and its elements.
            Self::Array(..) if inner.is_const() && word == "const" => inner.declare(name),
            _ => format!("{word} {}", inner.declare(name)),
        };
        match self {
            Self::Void => simple("void"),
            Self::Enum(Enum { name, base, .. }) if name.is_empty() => simple(&base.name),
            Self::Scalar(Scalar { name, .. }) | Self::Enum(Enum { name, .. }) => simple(name),
            Self::Record(name) | Self::Typedef(name, _) | Self::Other(name) => simple(name),
            Self::Pointer(to) => indirect(to, "*"),
            Self::Reference(to) => indirect(to, "&"),
            Self::RvalueReference(to) => indirect(to, "&&"),
            Self::Const(inner) => qualified(inner, "const"),
            Self::Volatile(inner) => qualified(inner, "volatile"),
            Self::Array(of, Some(length)) => of.declare(&format!("{name}[{length}]")),
            Self::Array(of, None) => of.declare(&format!("{name}[]")),
            Self::Function(signature) => signature.result.declare(&format!("{name}({})", signature.list(&[]))),
        }
    }

    /// The same text for all spellings of a type.
    pub fn canonical(&self) -> String {
        let inner = |to: &Self| format!("{}{}", to.canonical(), if to.is_const() { " const" } else { "" });
        match self.bare() {
            Self::Pointer(to) => format!("{}*", inner(to)),
            Self::Reference(to) => format!("{}&", inner(to)),
            Self::RvalueReference(to) => format!("{}&&", inner(to)),
            other => other.to_string(),
        }
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.declare(""))
    }
}

impl Signature {
    /// The parameters as source text, under as many names as there are.
    pub fn list(&self, names: &[String]) -> String {
        let declare =
            |(at, parameter): (usize, &Parameter)| parameter.ty.declare(names.get(at).map_or("", |name| name));
        let rest = (self.is_variadic && !self.parameters.is_empty()).then(|| "...".to_owned());
        self.parameters.iter().enumerate().map(declare).chain(rest).collect::<Vec<_>>().join(", ")
    }
}

impl Function {
    /// The same for a method and those that override it.
    pub fn identity(&self) -> String {
        let types: Vec<_> = self.signature.parameters.iter().map(|parameter| parameter.ty.canonical()).collect();
        format!("{}({}){}", self.name, types.join(", "), self.qualifiers)
    }

    pub fn is_destructor(&self) -> bool {
        self.name.starts_with('~')
    }
}

/// `a::B<c::D>::E` without any template's arguments.
pub fn without_arguments(name: &str) -> String {
    let mut depth = 0;
    let outside = |letter: &char| {
        depth += i32::from(*letter == '<') - i32::from(*letter == '>');
        depth == 0 && *letter != '>'
    };
    name.chars().filter(outside).collect()
}

/// `B` of `a::B<c::D>` and of `struct B`.
pub fn short_name(name: &str) -> String {
    without_arguments(name).rsplit([':', ' ']).next().unwrap_or_default().to_owned()
}
