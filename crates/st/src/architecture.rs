//! A function block that stands for a unit within its test architecture, and the attributes that say what its parts are.
//!
//! Tables and generation know architectures only in this form, whatever the unit's language. The parts are the members
//! of the block, of its bases, and of the instances that it marks as components.

use crate::ast::{Attributes, File, Pou, TypeKind, Variable, lineage};
use crate::chart::{CALL_OUT, Named, values};
use crate::{Ident, Library};
use source::FileId;
use std::sync::Arc;

/// On the block, with the unit that it stands for. The block itself has some other name.
pub const ARCHITECTURE: &str = "tickrig_architecture";
/// On the block, each with an argument for FB_init that a `Testee` row need not give: `sensor := Testee.TC_sensor`.
pub const ARGUMENT: &str = "tickrig_argument";
/// On the block, each with an input that a component is linked to, and that generation therefore leaves alone.
pub const END: &str = "tickrig_end";
/// On the block, each with the path of a variable that generation sets as it does an in-out.
pub const DATA: &str = "tickrig_data";
/// On the block, each with the path of a variable that generation records as it does an output.
pub const WATCHED: &str = "tickrig_watched";
/// On the block, each with the name of one of its variables that is a component.
pub const COMPONENT: &str = "tickrig_component";
/// On the base that holds the components. They start before the unit does, so that its FB_init can call them.
pub const CONTEXT: &str = "tickrig_context";

/// On a public method of the block, once for each name that `Call` takes for it. Generated tables use the first.
pub const OPERATION: &str = "tickrig_operation";
/// On an operation that generation may call.
pub const INPUT: &str = "tickrig_input";
/// On an operation's parameter or on an answer, with what generation may choose: `0..10`, `-0.5..0.5`.
pub const RANGE: &str = "tickrig_range";
/// On an array that is an operation's parameter, with the name of the parameter that counts its elements. A cell gives
/// a list or, for bytes, a string in their place.
pub const LIST: &str = "tickrig_list";
/// On a STRING of the block. Each operation sets it to the type that it threw, or empties it.
pub const THROWN: &str = "tickrig_thrown";

/// On a method that is recorded as it is entered, once for each name that `Calls out` takes for it. It is
/// `chart::CALL_OUT`.
pub const STUB: &str = CALL_OUT;
/// On an array that holds a stub's answers, with its heading: `sensor.read`. `Answer::declaration` writes it.
pub const ANSWER: &str = "tickrig_answer";

/// For scenarios of code that runs elsewhere, on an operation or stub of the block itself: the component that holds it,
/// and the unit's operation that it passes on.
pub const LIFELINE: &str = "tickrig_lifeline";
pub const RELAYS: &str = "tickrig_relays";

/// A test context starts before the unit that it extends.
pub fn is_context(block: &Pou) -> bool {
    block.attributes.has(CONTEXT)
}

/// `{attribute 'name' := 'value'}`.
pub fn attribute(name: &str, value: &str) -> String {
    format!("{{attribute '{name}' := '{}'}}", crate::chart::escaped(value))
}

impl Attributes {
    /// The value of each attribute of this name.
    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = String> + 'a {
        values(self, name)
    }
}

/// What a stub gives: each call takes the next value of a sequence, and the last one stays.
///
/// It is an array from 0, which a table lengthens if it must, and three variables named after that.
#[derive(Clone)]
pub struct Answer {
    /// The array, as a cell would name it.
    pub path: String,
    pub variable: Arc<Variable>,
    /// The block that declares it.
    pub owner: Arc<Pou>,
}

impl Answer {
    /// The length of a sequence that generation chooses.
    pub const GENERATED: usize = 3;
    /// DINTs: the index of the sequence's last value, and that of the value which the next call takes.
    pub const LAST: &str = "_last";
    pub const NEXT: &str = "_next";
    /// A BOOL: the test has set it.
    pub const GIVEN: &str = "_given";
    /// Where the array has the attribute `LIST`, each value is a struct of these two, which a cell gives as a list.
    pub const ITEMS: &str = "Items";
    pub const COUNT: &str = "Count";

    /// A whole `VAR` section. `attributes` go on the array.
    pub fn declaration(variable: &str, heading: &str, ty: &str, attributes: &str) -> String {
        let (mark, high) = (attribute(ANSWER, heading), Self::GENERATED - 1);
        let [last, next, given] = [Self::LAST, Self::NEXT, Self::GIVEN].map(|suffix| format!("{variable}{suffix}"));
        format!(
            "VAR PERSISTENT {mark} {attributes} {variable} : ARRAY[0..{high}] OF {ty}; \
             {last}, {next} : DINT; {given} : BOOL; END_VAR\n"
        )
    }

    /// The statements that assign the next value to `target`.
    pub fn take(variable: &str, target: &str) -> String {
        let [last, next] = [Self::LAST, Self::NEXT].map(|suffix| format!("{variable}{suffix}"));
        format!("{target} := {variable}[{next}]; IF {next} < {last} THEN {next} := {next} + 1; END_IF ")
    }
}

/// A method whose calls `Calls out` lists.
#[derive(Clone)]
pub struct Stub {
    pub owner: Arc<Pou>,
    pub method: Arc<Pou>,
}

pub struct Architecture {
    /// The unit that it stands for.
    pub unit: String,
    /// The block, and then its bases.
    pub lineage: Vec<Arc<Pou>>,
    /// Each instance's name, and its block and that one's bases.
    pub components: Vec<(Ident, Vec<Arc<Pou>>)>,
    pub operations: Named<Arc<Pou>>,
    pub answers: Named<Answer>,
    /// The variable that says what the last operation threw.
    pub thrown: Option<Ident>,
}

impl Pou {
    /// The unit that this block stands for, if it is an architecture's.
    pub fn stands_for(&self) -> Option<String> {
        self.attributes.values(ARCHITECTURE).next()
    }

    /// What a table calls it.
    pub fn unit_name(&self) -> String {
        self.stands_for().unwrap_or_else(|| self.name.to_string())
    }
}

impl Library {
    /// Adds an architecture's block, for which `Testee,U` then stands.
    pub fn add_architecture(&mut self, file: File) {
        for block in &file.pous {
            if let Some(unit) = block.stands_for() {
                self.architectures.or_default(&unit).push(block.name.clone());
            }
        }
        self.files.push(file);
        self.reindex();
    }

    /// Has every use of a unit's architecture report why it could not be put together.
    pub fn add_broken_architecture(&mut self, unit: &str, span: source::Span, error: source::Diagnostic) {
        let name = Ident::new(format!("{unit}__Architecture"), span);
        let mut block = Pou { errors: vec![error], ..Pou::new(crate::ast::PouKind::Block, name) };
        let value = Some(crate::chart::escaped(unit).into());
        block.attributes.0.push(crate::ast::Attribute { name: Ident::new(ARCHITECTURE, span), value });
        self.add_architecture(File { pous: vec![Arc::new(block)], ..File::default() });
    }

    /// Says that these files are one architecture's. Coverage leaves their code out, and a name in them means their own
    /// block where several have it.
    pub fn add_test_files(&mut self, files: &[FileId]) {
        self.test_files.extend(files.iter().map(|&file| (file, files[0])));
    }

    pub fn is_test_file(&self, file: FileId) -> bool {
        self.test_files.contains_key(&file)
    }

    /// A block and then its bases.
    pub fn lineage(&self, block: &Arc<Pou>) -> Vec<Arc<Pou>> {
        lineage(block.clone(), |base| self.unit(base).ok())
    }

    pub fn architecture(&self, block: &Arc<Pou>) -> Option<Architecture> {
        let (unit, lineage) = (block.stands_for()?, self.lineage(block));
        let component = |name: String| {
            let variable = lineage.iter().find_map(|pou| pou.variables.get(&name))?;
            let TypeKind::Named(ty) = &variable.ty.kind else { return None };
            Some((variable.name.clone(), self.lineage(&self.unit(ty).ok()?)))
        };
        let components: Vec<_> = block.attributes.values(COMPONENT).filter_map(component).collect();
        let operations = block
            .all_members()
            .flat_map(|method| method.attributes.values(OPERATION).map(move |name| (name, method.clone())));
        let holders = components.iter().map(|(name, own)| (format!("{name}."), &own[0]));
        let mut answers = Vec::new();
        for (prefix, owner) in [(String::new(), block)].into_iter().chain(holders) {
            for variable in owner.variables.iter() {
                let (path, owner) = (format!("{prefix}{}", variable.name), owner.clone());
                let answer = Answer { path, variable: variable.clone(), owner };
                answers.extend(variable.attributes.values(ANSWER).map(|heading| (heading, answer.clone())));
            }
        }
        Some(Architecture {
            unit,
            operations: Named::new(operations.collect(), |method: &Arc<Pou>| &method.name.text),
            answers: Named::new(answers, |answer| &answer.path),
            thrown: block.variables.iter().find(|own| own.attributes.has(THROWN)).map(|own| own.name.clone()),
            components,
            lineage,
        })
    }

    /// The methods whose calls a chart or an architecture records, by each of their names. `None` for any other unit.
    pub fn stubs(&self, unit: &Arc<Pou>) -> Option<Named<Stub>> {
        let architecture = self.architecture(unit);
        let (lineage, components) = match &architecture {
            Some(architecture) => (&architecture.lineage[..], &architecture.components[..]),
            None if unit.is_chart() => (std::slice::from_ref(unit), &[][..]),
            None => return None,
        };
        let is_overridden = |index: usize, method: &Pou| {
            lineage.iter().take(index).any(|derived| derived.members.get(&method.name.text).is_some())
        };
        let own = lineage.iter().enumerate();
        let mut stubs = Vec::new();
        for (index, owner) in own.chain(components.iter().map(|(_, own)| (0, &own[0]))) {
            for method in owner.all_members().filter(|method| !is_overridden(index, method)) {
                let stub = Stub { owner: owner.clone(), method: method.clone() };
                stubs.extend(method.attributes.values(STUB).map(|name| (name, stub.clone())));
            }
        }
        Some(Named::new(stubs, |stub| &stub.method.name.text))
    }
}
