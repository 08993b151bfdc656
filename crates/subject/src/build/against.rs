//! A second unit, run back to back with the first.

use super::{Builder, Checked, OTHER, flag_text};
use ir::{Type, TypeId};
use source::Diagnostic;
use st::ast::{self, Section};
use st::{Family, Ident};
use std::sync::Arc;

impl Builder<'_> {
    /// The other unit gets the same inputs in each cycle, and must give the same outputs.
    pub(super) fn against(&mut self, other: &str, variables: &[Arc<ast::Variable>]) -> Checked<()> {
        let span = flag_text("--against", other, self.sources);
        let (_, unit) = self.library.bare_testee(other, span)?;
        let ty = self.compiler.instance_type(&Ident::new(unit.name.text.clone(), span))?;
        self.compiler.add_variable(&Ident::new(OTHER, span), ty);
        let signature = self.compiler.callee(&self.parse(OTHER, span)?)?;
        self.sights[1] = self.sight(OTHER, &unit, true)?;
        let (mut copies, mut differences) = (String::new(), self.chart_differences(other, span)?);
        let is_port = |side: usize, name: &Ident| {
            !self.sights[side]
                .regions
                .iter()
                .any(|region| region.name.split_once('.').is_some_and(|(_, own)| name.is(own)))
        };
        let ports: Vec<_> = variables
            .iter()
            .filter(|variable| variable.is_parameter() && !variable.implicit && is_port(0, &variable.name))
            .collect();
        let their_outputs = signature.outputs.iter().filter(|(name, _)| is_port(1, name)).count();
        // A chart's `uint16_t` is a block's WORD.
        let has_chart = self.sights.iter().any(|sight| sight.chart.is_some());
        let refusal = |message: String| {
            Diagnostic::error(span, message)
                .hint("two units can be compared if they have the same inputs and outputs, and no in-outs")
        };
        if ports.len() != signature.inputs.len() + their_outputs {
            return Err(refusal(format!("`{other}` has other inputs or outputs")));
        }
        for port in ports {
            // A function's result is named after it.
            let is_result = port.name.is(&self.unit);
            let theirs = format!("{OTHER}.{}", if is_result { other } else { &port.name.text });
            let (ours, theirs) = (self.find(&port.name.text)?, self.find(&theirs).ok().flatten());
            let types = self.compiler.types();
            let are_alike = |a: TypeId, b: TypeId| match (&types[a], &types[b]) {
                (Type::Elementary(a), Type::Elementary(b)) if has_chart => a.scalar() == b.scalar(),
                (Type::Enum(a), Type::Enum(b)) if has_chart => a.members == b.members && a.base == b.base,
                _ => a == b,
            };
            let pair = ours
                .zip(theirs)
                .filter(|(ours, theirs)| are_alike(ours.ty, theirs.ty) && port.section != Section::InOut);
            let (ours, theirs) =
                pair.ok_or_else(|| refusal(format!("`{other}` has no `{}` of the same kind and type", port.name)))?;
            let [mut own, other] = [&ours, &theirs].map(|each| self.harness.named(&each.name, span));
            if let Some(base) = self.compiler.types().base(theirs.ty).filter(|_| ours.ty != theirs.ty) {
                own = format!("TO_{}({own})", base.name());
            }
            if port.section == Section::Input {
                copies += &format!("{other} := {own};");
                continue;
            }
            self.outputs
                .iter_mut()
                .filter(|(output, ..)| output.position == ours.position)
                .for_each(|output| output.3 = Some(theirs.position));
            differences.extend(
                self.differences(&own, &other, ours.ty)
                    .ok_or_else(|| refusal(format!("`{}` is too large to compare", port.name)))?,
            );
        }
        // The copies come before the unit's body, which may write to its inputs.
        self.harness.inputs += &copies;
        let call = self.harness.named(OTHER, span);
        self.harness.body += &format!("{call}();");
        for difference in differences.iter().map(String::as_str).chain(["FALSE"]) {
            self.property(span, "differs", difference, false);
        }
        Ok(())
    }

    /// For each part of two values, the condition that they differ in it. NaN is the same as NaN.
    pub(super) fn differences(&self, own: &str, other: &str, ty: TypeId) -> Option<Vec<String>> {
        const MOST_COMPARED: usize = 4_096;
        let mut differences = Vec::new();
        ir::leaves(self.compiler.types(), ty, &mut |suffix, ty, _, _| {
            let (a, b) = (format!("{own}{suffix}"), format!("{other}{suffix}"));
            let is_real = Family::of(self.compiler.types(), ty) == Family::Real;
            differences.push(if is_real {
                format!("{a} <> {b} AND ({a} = {a} OR {b} = {b})")
            } else {
                format!("{a} <> {b}")
            });
            differences.len() <= MOST_COMPARED
        });
        Some(differences).filter(|differences| differences.len() <= MOST_COMPARED)
    }
}
