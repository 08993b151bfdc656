//! The unit's inputs and outputs.

use super::{Builder, Checked, Unlinked, flag_text};
use crate::{OutputKind, outside};
use ir::{Elementary, Role, Type, TypeId};
use source::Diagnostic;
use st::ast::{self, Assignment, ExprKind};
use st::{Family, Ident, Position};

impl Builder<'_> {
    pub(super) fn fix(&mut self, text: &str) -> Checked<()> {
        let span = flag_text("--fix", text, self.sources);
        let refusal = |message: &str| {
            Diagnostic::error(span, message).hint("write an input and a constant, as in `Delay := T#5s`")
        };
        let (ExprKind::Assign(Assignment::Plain, operands), Some((name, value))) =
            (self.parse(text, span)?.kind, text.split_once(":="))
        else {
            return Err(refusal("this fixes nothing"));
        };
        let probe = self.compiler.probe(&operands[0])?;
        probe.writable?;
        if probe.role != Role::Input
            || !matches!(self.compiler.operand(&operands[1], probe.ty)?, st::Operand::Constant(_))
        {
            return Err(refusal("only an input can be fixed, and only to a constant"));
        }
        let statement = self.harness.named(text, span);
        self.harness.inputs += &format!("{statement};");
        self.fixed.push(name.trim().to_ascii_uppercase().trim_start_matches("TESTEE.").to_owned());
        self.constants.push((name.trim().to_owned(), value.trim().to_owned()));
        Ok(())
    }

    pub(super) fn port(&mut self, variable: &ast::Variable) -> Checked<()> {
        let role = variable.role();
        let Some(whole) = (role != Role::Internal).then(|| self.find(&variable.name.text)).transpose()?.flatten()
        else {
            return Ok(());
        };
        if role != Role::Input {
            let kind = match role {
                Role::InOut => OutputKind::InOut,
                _ if variable.attributes.has(st::chart::REGION) => OutputKind::Region,
                _ => OutputKind::Output,
            };
            self.add_output(&whole, kind);
        }
        if role == Role::Output {
            return Ok(());
        }
        self.free.push(whole.clone());
        if role == Role::InOut {
            self.referents.push(whole);
            return Ok(());
        }
        if let Type::Pointer(target) = self.compiler.types()[whole.ty] {
            return self.point(&whole, target);
        }
        for leaf in self.leaves(&whole) {
            let upper = leaf.name.to_ascii_uppercase();
            let is_fixed = self.fixed.iter().any(|fixed| {
                upper.strip_prefix(fixed).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            });
            if !is_fixed {
                let value = self.harness.variable(&mut self.compiler, format!("Held{}", self.held.len()), leaf.ty);
                let applies = self.harness.variable(
                    &mut self.compiler,
                    format!("Applies{}", self.held.len()),
                    Elementary::Bool.id(),
                );
                let name = self.harness.named(&leaf.name, self.origin);
                self.harness.inputs += &format!("IF {applies} THEN {name} := {value}; END_IF ");
                self.held.push((leaf, value, applies));
            }
        }
        Ok(())
    }

    /// The parts of a variable that a table can set.
    pub(super) fn leaves(&self, whole: &Unlinked) -> Vec<Unlinked> {
        let mut leaves = Vec::new();
        ir::leaves(self.compiler.types(), whole.ty, &mut |suffix, ty, offset, bit| {
            let position =
                Position { offset: whole.position.offset + offset, bit: bit.or(whole.position.bit), ..whole.position };
            leaves.push(Unlinked { name: format!("{}{suffix}", whole.name), ty, position });
            leaves.len() < outside::MOST_PARTS
        });
        leaves
            .retain(|leaf| !matches!(Family::of(self.compiler.types(), leaf.ty), Family::Pointer | Family::Interface));
        leaves
    }

    pub(super) fn add_output(&mut self, whole: &Unlinked, kind: OutputKind) {
        let is_simple = matches!(Family::of(self.compiler.types(), whole.ty), Family::Text { .. })
            || self.compiler.types().scalar(whole.ty).is_some();
        let varied = is_simple.then(|| self.watch(whole));
        self.outputs.push((whole.clone(), kind, varied, None));
    }

    fn watch(&mut self, output: &Unlinked) -> String {
        let last = self.harness.variable(&mut self.compiler, format!("Last{}", self.outputs.len()), output.ty);
        let varied =
            self.harness.variable(&mut self.compiler, format!("Varied{}", self.outputs.len()), Elementary::Bool.id());
        let name = self.harness.named(&output.name, self.origin);
        self.harness.recording += &format!("{varied} := {varied} OR {name} <> {last}; {last} := {name};");
        varied
    }

    /// Gives a pointer input something to point at. A pointer to a number is usually the start of a buffer.
    fn point(&mut self, pointer: &Unlinked, target: TypeId) -> Checked<()> {
        const BUFFER_LENGTH: u32 = 256;
        let (name, pasted) = (format!("{}_Target", pointer.name), self.harness.named(&pointer.name, self.origin));
        self.compiler.probe(&self.parse(&format!("{}^", pointer.name), self.origin)?)?;
        let buffer = Type::Array(ir::Array { element: target, low: 0, length: BUFFER_LENGTH, continues: false });
        let ty = if self.compiler.types().scalar(target).is_some() { self.compiler.add_type(buffer) } else { target };
        self.compiler.add_variable(&Ident::new(name.as_str(), self.origin), ty);
        let storage = self.find(&name)?.expect("a variable has a place");
        self.free.push(storage.clone());
        self.referents.push(storage);
        self.variables.push(format!("{name} : {}", self.compiler.types().name(ty)));
        self.constants.push((pointer.name.clone(), format!("ADR({name})")));
        // A proof must not count on where it points.
        let is_set = self.harness.variable(
            &mut self.compiler,
            format!("PointsElsewhere{}", self.variables.len()),
            Elementary::Bool.id(),
        );
        let address = self.harness.named(&format!("ADR({name})"), self.origin);
        self.harness.inputs += &format!("IF NOT {is_set} THEN {pasted} := {address}; END_IF ");
        self.harness.unproved.push(is_set);
        Ok(())
    }
}
