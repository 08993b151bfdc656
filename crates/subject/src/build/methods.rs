//! Calls of the unit's public members.

use super::{Builder, Checked, OTHER};
use crate::{CallForm, Method};
use ir::Type;
use source::Diagnostic;
use st::Family;
use st::ast::{self, PouKind, Section, TypeKind};

impl Builder<'_> {
    pub(super) fn method(&mut self, member: &ast::Pou, against: bool, in_tables: bool) -> Checked<()> {
        let index = self.methods.len();
        let signature = self.compiler.member_signature(member)?;
        self.lends |= member.returns.as_ref().is_some_and(|ty| matches!(ty.kind, TypeKind::Reference(_)));
        let form = match member.kind {
            PouKind::Getter => CallForm::Getter,
            PouKind::Setter => CallForm::Setter,
            _ if member.attributes.has(st::chart::EVENT) => CallForm::Event,
            _ => CallForm::Method,
        };
        let mut method = Method {
            name: member
                .attributes
                .values(st::architecture::OPERATION)
                .next()
                .or(member.event_name())
                .map_or(member.name.text.clone(), Into::into),
            form,
            arguments: Vec::new(),
            in_tables,
            result: None,
        };
        let (mut held, mut written) = (Vec::new(), Vec::new());
        for (position, (name, section, ty)) in signature.inputs.iter().enumerate() {
            let is_any = member.variables.get(&name.text).is_some_and(|input| matches!(&input.ty.kind, TypeKind::Named(ty) if ty.text.to_ascii_uppercase().starts_with("ANY")));
            let by_value = *section == Section::Input && !is_any && !self.compiler.is_open_array(*ty);
            let family = Family::of(self.compiler.types(), *ty);
            method.in_tables &= by_value
                && !matches!(family, Family::Pointer | Family::Interface)
                && self.compiler.types().size(*ty) <= 1_024;
            // What is passed by reference may be anywhere, so it is passed through a pointer that is free.
            let (stored, suffix) = match self.compiler.types()[*ty] {
                Type::Reference(target) => (self.compiler.add_type(Type::Pointer(target)), "^"),
                _ if *section == Section::InOut && !self.compiler.is_open_array(*ty) => {
                    (self.compiler.add_type(Type::Pointer(*ty)), "^")
                }
                _ => (*ty, ""),
            };
            let variable = format!("Argument{index}_{position}");
            let stored = self.argument_type(member, index + 1, &name.text, &variable, stored);
            let variable = self.harness.variable(&mut self.compiler, variable, stored);
            written.push(format!("{variable}{suffix}"));
            held.push(variable);
            method.arguments.push((name.text.clone(), stored, 0..0));
        }
        let mut results = Vec::new();
        let mut code = String::new();
        for (instance, purpose) in
            [("Testee", "Result"), (OTHER, "OtherResult")].into_iter().take(1 + usize::from(against))
        {
            let callee = self.harness.named(&format!("{instance}.{}", member.name), self.origin);
            let result =
                signature.result.map(|ty| self.harness.variable(&mut self.compiler, format!("{purpose}{index}"), ty));
            let call = match form {
                CallForm::Method | CallForm::Event => format!("{callee}({})", written.join(", ")),
                CallForm::Getter => callee,
                CallForm::Setter => {
                    format!("{callee} {} {}", if written[0].ends_with('^') { "REF=" } else { ":=" }, written[0])
                }
            };
            code += &format!("{}{call};", result.as_ref().map_or(String::new(), |result| format!("{result} := ")));
            results.extend(result);
        }
        if let ([own, other], Some(ty), Some(&(span, ..))) = (&results[..], signature.result, self.properties.first()) {
            let too_large = || {
                Diagnostic::error(member.name.span, "this result is too large to compare").hint("compare smaller units")
            };
            for difference in self.differences(own, other, ty).ok_or_else(too_large)? {
                code += &self.property(span, "differs", &difference, true);
            }
        }
        self.harness.calls += &format!("{}: {code}\n", index + 1);
        self.methods.push((method, held, results.into_iter().next()));
        Ok(())
    }
}
