//! The types of the C++ standard library that tests can make and read.

use crate::{Program, Signature, Type, without_arguments};

/// Those whose arguments matter.
pub(crate) const TEMPLATES: &str =
    "vector span array optional unique_ptr shared_ptr weak_ptr chrono::duration function";

pub enum Standard<'p> {
    String,
    StringView,
    Vector(&'p Type),
    Span(&'p Type),
    Array(&'p Type, u64),
    Optional(&'p Type),
    UniquePointer(&'p Type),
    SharedPointer(&'p Type),
    WeakPointer(&'p Type),
    Function(&'p Signature),
    /// `std::chrono::duration`, with the type of its count.
    Duration(&'p Type),
}

/// A name without the template arguments that nobody writes.
pub(crate) fn shorten(name: &str) -> String {
    let mut name = name.to_owned();
    for default in [", std::allocator<", ", std::default_delete<", ", std::char_traits<"] {
        while let Some(start) = name.find(default) {
            let mut depth = 0;
            let end = name[start..].find(|letter| {
                depth += i32::from(letter == '<') - i32::from(letter == '>');
                letter == '>' && depth == 0
            });
            name.replace_range(start..end.map_or(name.len(), |end| start + end + 1), "");
        }
    }
    let name = name.replace(" >", ">").replace("std::basic_string<char>", "std::string");
    name.replace("std::basic_string_view<char>", "std::string_view")
}

impl Program {
    pub fn standard(&self, ty: &Type) -> Option<Standard<'_>> {
        let record = self.records.get(ty.record()?)?;
        let first = record.arguments.first();
        Some(match without_arguments(record.name.strip_prefix("std::")?).as_str() {
            "string" => Standard::String,
            "string_view" => Standard::StringView,
            "vector" => Standard::Vector(first?),
            "span" if record.numbers.first().is_none_or(|&extent| extent >= u32::MAX.into()) => Standard::Span(first?),
            "array" => Standard::Array(first?, *record.numbers.first()?),
            "optional" => Standard::Optional(first?),
            "unique_ptr" => Standard::UniquePointer(first?),
            "shared_ptr" => Standard::SharedPointer(first?),
            "weak_ptr" => Standard::WeakPointer(first?),
            "chrono::duration" => Standard::Duration(first?),
            "function" => match first?.bare() {
                Type::Function(signature) => Standard::Function(signature),
                _ => return None,
            },
            _ => return None,
        })
    }
}
