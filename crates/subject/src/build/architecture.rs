//! What a test architecture adds to a unit's inputs: its stubs' answers and its components' data, within their ranges.

use super::{Builder, Checked, Unlinked};
use crate::{OutputKind, Sequence, outside};
use ir::{Elementary, Type, TypeId};
use st::architecture::{Answer, Architecture, DATA, INPUT, LIST, OPERATION, RANGE};
use st::ast::{Attributes, Pou, Section, TypeKind, Variable};

/// A larger answer is generated as one value, and as no sequence.
const MOST_PARTS_IN_SEQUENCE: usize = 8;

fn range(attributes: &Attributes) -> Option<(f64, f64)> {
    let text = attributes.values(RANGE).next()?;
    let (low, high) = text.split_once("..")?;
    low.trim().parse().ok().zip(high.trim().parse().ok())
}

impl Builder<'_> {
    /// An integer keeps to its range by its type. For a real, the condition is given that `name` does.
    fn within(&mut self, ty: TypeId, name: &str, range: Option<(f64, f64)>) -> (TypeId, Option<String>) {
        let (Some((low, high)), Some(base)) = (range, self.compiler.types().base(ty)) else { return (ty, None) };
        let (least, greatest) = match self.compiler.types()[ty] {
            Type::Subrange { low, high, .. } => (low, high),
            Type::Elementary(_) if base.is_integer() => base.scalar().range(),
            Type::Elementary(_) if base.scalar().is_real() => {
                return (
                    ty,
                    Some(format!("({name} >= {base}#{low:?} AND {name} <= {base}#{high:?})", base = base.name())),
                );
            }
            _ => return (ty, None),
        };
        let low = (low.ceil() as i128).clamp(least, greatest);
        (self.compiler.add_type(Type::Subrange { base, low, high: (high.floor() as i128).clamp(low, greatest) }), None)
    }

    /// The type of the harness's variable for an argument of the method with this number.
    pub(super) fn argument_type(
        &mut self,
        member: &Pou,
        number: usize,
        name: &str,
        variable: &str,
        ty: TypeId,
    ) -> TypeId {
        let list = member
            .variables
            .iter()
            .find(|own| own.attributes.values(LIST).any(|count| count.eq_ignore_ascii_case(name)));
        let signature = list.and_then(|_| self.compiler.member_signature(member).ok());
        let array = signature
            .iter()
            .flat_map(|own| &own.inputs)
            .find(|(own, ..)| list.is_some_and(|list| list.name.is(&own.text)));
        let longest = array.and_then(|(.., ty)| match self.compiler.types()[*ty] {
            Type::Array(array) => Some(f64::from(array.length.min(outside::MOST_PARTS as u32))),
            _ => None,
        });
        let given = member.variables.get(name).and_then(|own| range(&own.attributes));
        let bounded = longest
            .map(|longest| given.map_or((0.0, longest), |(low, high)| (low.clamp(0.0, longest), high.min(longest))));
        let (ty, condition) = self.within(ty, variable, bounded.or(given));
        self.harness.assumption.extend(condition.map(|condition| format!(" AND (Call <> {number} OR {condition})")));
        ty
    }

    /// Proofs let the outside call the unit's own members, whatever the input interface leaves out. One that takes an
    /// address is left to its relay, since an address that may point anywhere would let little be proved.
    pub(super) fn is_open_to_proofs(&mut self, member: &Pou, architecture: &Architecture) -> bool {
        let takes_address = |own: &std::sync::Arc<Variable>| {
            own.section == Section::InOut
                || (own.section == Section::Input
                    && matches!(own.ty.kind, TypeKind::Pointer(_) | TypeKind::Reference(_)))
        };
        let relays =
            architecture.operations.find(&member.name.text).iter().map(|&index| &architecture.operations.all[index].1);
        let relay =
            relays.into_iter().find(|own| own.attributes.has(INPUT) && member.variables.iter().any(takes_address));
        if let Some(relay) = relay {
            let is_ranged = relay.variables.iter().any(|own| own.attributes.has(RANGE));
            let givens =
                ["that addresses come from relays"].into_iter().chain(is_ranged.then_some("the arguments' ranges"));
            let givens: Vec<_> = givens.map(str::to_owned).filter(|given| !self.givens.contains(given)).collect();
            self.givens.extend(givens);
        }
        relay.is_none() && !member.attributes.has(OPERATION)
    }

    pub(super) fn surround(&mut self, architecture: &Architecture) -> Checked<()> {
        for path in architecture.lineage[0].attributes.values(DATA) {
            let Some(whole) = self.find(&path)? else { continue };
            self.add_output(&whole, OutputKind::InOut);
            self.free.push(whole.clone());
            self.referents.push(whole);
        }
        for path in architecture.lineage[0].attributes.values(st::architecture::WATCHED) {
            self.find(&path)?.inspect(|whole| self.add_output(whole, OutputKind::InOut));
        }
        let values = architecture.lineage[0].attributes.values(st::architecture::ARGUMENT);
        self.givens.extend(values.filter(|argument| !argument.contains("Testee.")));
        let mut later = Vec::new();
        for (heading, answer) in &architecture.answers.all {
            if answer.variable.attributes.values(st::architecture::ANSWER).next().as_ref() == Some(heading) {
                self.answer(heading, answer, &mut later)?;
            }
        }
        self.later.extend(later);
        self.givens.push(match self.sequences.is_empty() {
            true => "its test components".to_owned(),
            false => {
                format!("its test components (a stub giving up to {} different answers in a cycle)", Answer::GENERATED)
            }
        });
        let is_ranged = architecture.answers.all.iter().any(|(_, answer)| answer.variable.attributes.has(RANGE));
        self.givens.extend(is_ranged.then(|| "the answers' ranges".to_owned()));
        Ok(())
    }

    /// The first value's parts are inputs like any other. Those of the later ones go to `later`.
    fn answer(&mut self, heading: &str, answer: &Answer, later: &mut Vec<(Unlinked, String, String)>) -> Checked<()> {
        let (path, number) = (format!("Testee.{}", answer.path), self.sequences.len());
        let mut find =
            |suffix: &str| Ok(self.find(&format!("{path}{suffix}"))?.expect("a block's variable has a place"));
        let (whole, last, given) = (find("")?, find(Answer::LAST)?, find(Answer::GIVEN)?);
        let values = (0..Answer::GENERATED).map(|index| find(&format!("[{index}]"))).collect::<Checked<Vec<_>>>()?;
        let [is_set, restarts] = ["Answered", "Restarts"].map(|purpose| {
            self.harness.variable(&mut self.compiler, format!("{purpose}{number}"), Elementary::Bool.id())
        });
        let start = format!("{path}{} := 0; {} := TRUE;", Answer::NEXT, given.name);
        let start = self.harness.named(&start, self.origin);
        self.harness.inputs += &format!("IF {is_set} OR {restarts} THEN {is_set} := FALSE; {start} END_IF ");
        self.harness.unproved.push(restarts);
        self.free.extend([whole, last.clone()]);
        let mut sequence = Sequence { heading: heading.to_owned(), ty: values[0].ty, values: Vec::new(), last: None };
        for (index, value) in values.iter().enumerate() {
            let mut parts = Vec::new();
            for mut leaf in self.leaves(value) {
                let name = self.harness.named(&leaf.name, self.origin);
                let (ty, condition) = self.within(leaf.ty, &name, range(&answer.variable.attributes));
                self.harness
                    .assumption
                    .extend(condition.map(|condition| format!(" AND ({name} = 0.0 OR {condition})")));
                let held = format!("Answer{number}_{index}_{}", parts.len());
                let held = self.harness.variable(&mut self.compiler, held, leaf.ty);
                parts.push(leaf.name.clone());
                leaf.ty = ty;
                if index == 0 { &mut self.held } else { &mut *later }.push((leaf, held, is_set.clone()));
            }
            let is_long = parts.len() > MOST_PARTS_IN_SEQUENCE;
            sequence.values.push(parts);
            if is_long {
                self.sequences.push(sequence);
                return Ok(());
            }
        }
        let (ty, _) = self.within(last.ty, "", Some((0.0, (Answer::GENERATED - 1) as f64)));
        let held = self.harness.variable(&mut self.compiler, format!("Answers{number}"), last.ty);
        self.sequences.push(Sequence { last: Some(last.name.clone()), ..sequence });
        later.push((Unlinked { ty, ..last }, held, is_set));
        Ok(())
    }
}
