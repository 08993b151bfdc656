//! The components that a unit needs, piece by piece.

use super::arguments::{Builder, ROOM};
use super::class::{self, Collaborator};
use super::handlers::Handlers;
use super::passing::{self, Slot};
use super::relay::{self, Relay, distinct_name};
use super::required::{Need, Required};
use super::stub::{Stub, block};
use super::unit::{Operation, Unit};
use crate::Stimulation;
use reflect::{Access, Function, RELAY_MARK, Record, Signature, Type, short_name};
use std::collections::BTreeMap;

/// In C, a relay's name is that of its function after this.
pub const RELAY_PREFIX: &str = "relay_";
/// The class, or in C the prefix, of the relays that only the glue has, for `stimulation = "direct"`.
pub const DIRECT: &str = "tickrig_direct_";
pub const CALLBACKS: &str = "TC_callbacks.h";
/// The cause in the skeleton of an operation whose relay did not compile.
pub const REFUSED: &str = "the compiler refuses the relay that tickrig would write";

/// A relay, a stub or a variable.
#[derive(Clone, Default)]
pub struct Piece {
    /// The function's or variable's, with its class.
    pub scope: String,
    pub name: String,
    pub what: String,
    pub text: String,
    pub includes: Vec<String>,
    /// A stub's name in tables, and how many functions share its own.
    pub overload: Option<(String, usize)>,
    /// For a skeleton: the operation, and the function that a helper would call.
    pub lacks: Option<(String, String)>,
    /// What to write if the compiler refuses the text.
    pub fallback: Option<Box<Piece>>,
}

#[derive(Default)]
pub struct Component {
    pub file: String,
    pub comment: String,
    pub includes: Vec<String>,
    /// Its class's name, and the lines before and after the pieces.
    pub class: Option<(String, String, String)>,
    pub pieces: Vec<Piece>,
}

pub struct Plan<'u> {
    unit: &'u Unit<'u>,
    pub components: Vec<Component>,
    /// The unit's own operations, where they have no relays in components.
    pub direct: Vec<Piece>,
    callbacks: BTreeMap<String, Signature>,
}

impl<'u> Plan<'u> {
    pub fn of(unit: &'u Unit<'u>, callbacks: &[(String, Signature)]) -> Self {
        let mut plan =
            Self { unit, components: Vec::new(), direct: Vec::new(), callbacks: callbacks.iter().cloned().collect() };
        for collaborator in unit.class.iter().flat_map(|class| &class.collaborators) {
            plan.stand_in(collaborator);
        }
        if let Some(record) = unit.record().filter(|record| unit.program.is_abstract(record)) {
            plan.complete(record);
        }
        for required in &unit.required {
            plan.define(required);
        }
        for operation in &unit.operations {
            plan.relay(operation);
        }
        // Helpers need a home, even where nothing else does.
        if unit.class.as_ref().is_none_or(|class| class.ports.is_empty()) {
            plan.provider(None);
        }
        for (name, signature) in std::mem::take(&mut plan.callbacks) {
            let (stub, function) = (Stub::new(unit, &name, &signature), format!("stub_{name}"));
            let piece = stub_piece("", &function, &name, &format!("static inline {}", stub.head(&function, "")), &stub);
            plan.component(CALLBACKS, "The stubs that the unit is given to call back.").pieces.push(piece);
        }
        plan
    }

    fn component(&mut self, file: &str, comment: &str) -> &mut Component {
        let at = self.components.iter().position(|own| own.file == file).unwrap_or(self.components.len());
        if at == self.components.len() {
            let unit = self.unit;
            let includes = match unit.is_cpp() {
                true => ["#include \"tickrig.h\"\n".to_owned()]
                    .into_iter()
                    .chain(unit.headers.iter().map(|own| unit.include(own)))
                    .collect(),
                false => vec![format!("#include \"{}\"\n", super::context::HEADER)],
            };
            self.components.push(Component {
                file: file.to_owned(),
                comment: comment.to_owned(),
                includes,
                ..Component::default()
            });
        }
        &mut self.components[at]
    }

    fn link(&self) -> String {
        format!("    {} *itsSUT = nullptr;\n", self.unit.record().map_or("void", |own| &own.name))
    }

    /// The stubs of those of a class's virtual methods that `is_wanted` picks.
    fn overrides(&self, record: &Record, class: &str, port: &str, is_wanted: fn(&Function) -> bool) -> Vec<Piece> {
        let mut methods = self.unit.program.methods(record, false);
        methods.retain(|own| own.is_virtual && !own.notes.is_final && !own.notes.is_deleted && is_wanted(own));
        let piece = |method: &&Function| {
            let name = format!("{port}.{}", distinct_name(method, methods.iter().copied()));
            let mut stub = Stub::new(self.unit, &name, &method.signature);
            let Handlers { statements, pieces } =
                Handlers::of(self.unit, &format!("{class}::"), &name, &method.signature);
            stub.statements = statements;
            let head = stub.head(&method.name, &format!("{} override", tail(method)));
            let count = methods.iter().filter(|own| own.name == method.name).count();
            let own = Piece {
                overload: Some((name.clone(), count)),
                ..stub_piece(&format!("{class}::"), &method.name, &name, &head, &stub)
            };
            pieces.into_iter().chain([own])
        };
        methods.iter().flat_map(piece).collect()
    }

    fn stand_in(&mut self, Collaborator { name, class: base, .. }: &Collaborator) {
        let (unit, class) = (self.unit, format!("TC_{name}"));
        let record = &unit.program.records[base];
        let mut opening = format!("class {class} : public {base} {{\npublic:\n{}", self.link());
        opening.extend(base_initialiser(unit, record).map(|own| format!("\n    {class}() : {own} {{}}\n")));
        let pieces = self.overrides(record, &class, name, |own| own.notes.is_pure || own.access == Access::Public);
        let component = self.component(&format!("{class}.h"), &format!("Stands in for the unit's `{name}`."));
        (component.class, component.pieces) = (Some((class, opening, "};\n".to_owned())), pieces);
    }

    /// A class that supplies what an abstract unit leaves open.
    fn complete(&mut self, record: &Record) {
        let (class, base) = (self.unit.concrete_class(), &record.name);
        let opening = format!(
            "class {class} : public {base} {{\npublic:\n    template <class... Arguments>\n    \
             {class}(Arguments &&...arguments) : {base}(static_cast<Arguments &&>(arguments)...) {{}}\n"
        );
        let pieces = self.overrides(record, &class, &self.unit.name(), |own| own.notes.is_pure);
        let component = self.component(&format!("TC_{class}.h"), "The unit, with a stub for each pure virtual method.");
        (component.class, component.pieces) = (Some((class, opening, "};\n".to_owned())), pieces);
    }

    /// What the linker would miss.
    fn define(&mut self, Required { need, component, headers, is_plain }: &Required) {
        let unit = self.unit;
        let linkage = if *is_plain { "extern \"C\" " } else { "" };
        let mut before = Vec::new();
        let mut piece = match need {
            Need::Variable(name, ty) => {
                let sized =
                    if let Type::Array(of, None) = ty.bare() { &Type::Array(of.clone(), Some(ROOM)) } else { ty };
                let value = if unit.is_cpp() {
                    "{}"
                } else if passing::is_value(ty) {
                    " = 0"
                } else {
                    " = {0}"
                };
                let storage = if unit.is_cpp() && ty.is_const() { "extern " } else { "" };
                let text = format!("{storage}{}{value};\n", sized.declare(name));
                Piece { name: short_name(name), what: format!("the variable `{name}`"), text, ..Piece::default() }
            }
            Need::Function(function) => {
                let functions = unit
                    .required
                    .iter()
                    .filter_map(|own| if let Need::Function(own) = &own.need { Some(own) } else { None });
                let siblings: Vec<_> = functions.filter(|own| own.scope == function.scope).collect();
                let class = function.scope.strip_suffix("::").filter(|class| unit.program.records.contains_key(*class));
                let own = distinct_name(function, siblings.iter().copied());
                let name = if class.is_some() { format!("{component}.{own}") } else { own };
                let (mut stub, path) =
                    (Stub::new(unit, &name, &function.signature), format!("{}{}", function.scope, function.name));
                let count = siblings.iter().filter(|own| own.name == function.name).count();
                let mut piece = if function.is_destructor()
                    || class.is_some_and(|class| short_name(class) == function.name)
                {
                    let record = class.filter(|_| !function.is_destructor()).map(|class| &unit.program.records[class]);
                    let first = record.map(|record| initialisers(unit, record)).unwrap_or_default();
                    let text = format!("{}{first} {{}}\n", stub.bare_head(&path, &tail(function)));
                    Piece {
                        scope: function.scope.clone(),
                        name: function.name.clone(),
                        what: format!("an empty `{path}`"),
                        text,
                        ..Piece::default()
                    }
                } else {
                    let Handlers { statements, pieces } = Handlers::of(unit, "", &name, &function.signature);
                    (stub.statements, before) = (statements, pieces);
                    stub_piece(
                        &function.scope,
                        &function.name,
                        &name,
                        &format!("{linkage}{}", stub.head(&path, &tail(function))),
                        &stub,
                    )
                };
                if function.notes.never_returns {
                    piece.text.insert_str(piece.text.len() - "}\n".len(), "    __builtin_trap();\n");
                }
                piece.overload = Some((name, count));
                piece
            }
        };
        let include = |header: &std::path::PathBuf| {
            let is_unaware =
                *is_plain && !source::decode(&std::fs::read(header).unwrap_or_default()).contains("extern \"C\"");
            if is_unaware { format!("extern \"C\" {{\n{}}}\n", unit.include(header)) } else { unit.include(header) }
        };
        piece.includes = headers.iter().filter(|own| !unit.headers.contains(own)).map(include).collect();
        for other in before.iter_mut().chain(piece.fallback.as_deref_mut()) {
            other.includes.clone_from(&piece.includes);
        }
        let file = format!("TC_{component}.{}", if unit.is_cpp() { "cpp" } else { "c" });
        self.component(&file, "Defines what the unit uses and does not define.")
            .pieces
            .extend(before.into_iter().chain([piece]));
    }

    /// The component for a port, or for the operations that belong to none.
    fn provider(&mut self, port: Option<&str>) -> &mut Component {
        let name = format!("TC_{}", port.map_or_else(|| self.unit.name(), short_name));
        let what = port.map_or("the unit".to_owned(), |port| format!("the unit through its port {port}"));
        let comment = format!(
            "Drives {what}. Edit the relays, and add helpers; generation calls what has the mark {RELAY_MARK}."
        );
        if !self.unit.is_cpp() {
            return self.component(&format!("{name}.c"), &comment);
        }
        let mut opening = format!("class {name} {{\n");
        opening.extend(port.map(|port| format!("    {port} &port() {{ return *itsSUT; }}\n\n")));
        opening += &format!("public:\n{}", self.link());
        let component = self.component(&format!("{name}.h"), &comment);
        component.class = Some((name, opening, "};\n".to_owned()));
        component
    }

    fn relay(&mut self, Operation { function, port }: &Operation) {
        let unit = self.unit;
        if unit.handle.as_ref().is_some_and(|handle| handle.destroy.as_ref() == Some(&function.name)) {
            return;
        }
        let is_direct = unit.architecture.config.stimulation == Stimulation::Direct;
        let siblings = || unit.operations.iter().filter(|own| is_direct || own.port == *port).map(|own| &own.function);
        let operation = distinct_name(function, siblings());
        let class = port.as_deref().or(unit.record().map(|own| own.name.as_str()));
        let has_twin = siblings().any(|own| own.name == function.name && own.qualifiers != function.qualifiers);
        // A derived class's method hides those of its bases that have the same name.
        let is_hidden =
            port.is_none() && siblings().any(|own| own.name == function.name && own.scope != function.scope);
        let owner = if is_hidden { Some(function.scope.trim_end_matches(':')) } else { class };
        let object = match (owner, function.qualifiers.trim()) {
            (None, _) => String::new(),
            (Some(class), own) if own.ends_with("&&") => format!("static_cast<{class} {own}>(*itsSUT)."),
            (Some(class), own) if own.contains("const") && has_twin => {
                format!("static_cast<const {class} &>(*itsSUT).")
            }
            (Some(_), _) if port.is_some() && !is_direct => "port().".to_owned(),
            (Some(class), _) if port.is_some() || is_hidden => format!("static_cast<{class} &>(*itsSUT)."),
            _ => "itsSUT->".to_owned(),
        };
        let callee = format!("{object}{}", function.name);
        let prefixed = |prefix: &str| if unit.is_cpp() { operation.clone() } else { format!("{prefix}{operation}") };
        let scope =
            self.provider(port.as_deref()).class.as_ref().map_or(String::new(), |(name, ..)| format!("{name}::"));
        let skeleton = |cause: &str| Piece {
            scope: scope.clone(),
            name: prefixed(RELAY_PREFIX),
            what: format!("a helper's skeleton for `{operation}`, since {cause}"),
            text: relay::skeleton(&operation, &prefixed(RELAY_PREFIX), function, &callee, cause),
            lacks: Some((operation.clone(), function.name.clone())),
            ..Piece::default()
        };
        let name = prefixed(if is_direct { DIRECT } else { RELAY_PREFIX });
        let piece = match Relay::new(unit, &operation, function, &callee) {
            Err(cause) => skeleton(&cause),
            Ok(relay) => {
                self.callbacks.extend(relay.builder.callbacks.iter().cloned());
                let text = relay.text(&name, &format!("{RELAY_MARK} "));
                let (what, fallback) = (format!("the relay `{operation}`"), Some(skeleton(REFUSED).into()));
                Piece {
                    scope: scope.clone(),
                    name,
                    what,
                    text,
                    includes: relay.builder.includes,
                    fallback,
                    ..Piece::default()
                }
            }
        };
        if is_direct && piece.lacks.is_none() {
            if self.direct.iter().any(|own| own.name == piece.name) {
                return;
            }
            self.direct.push(piece);
        } else {
            self.provider(port.as_deref()).pieces.push(piece);
        }
    }
}

/// `Base(10, 1)`, for a base whose constructors all take arguments.
fn base_initialiser(unit: &Unit<'_>, base: &Record) -> Option<String> {
    let mut ways: Vec<_> = class::constructors(base).collect();
    ways.sort_by_key(|own| own.signature.parameters.len());
    let arguments = |constructor: &&Function| {
        let mut builder = Builder::new(unit, "", true);
        let slots = Slot::all(&constructor.signature.parameters);
        // Only the base's own methods would use these objects, and stubs replace those.
        let blank = |at: usize| {
            let (ty, to) = (&slots[at].ty, slots[at].ty.target().filter(|to| to.record().is_some())?);
            let is_known = unit.program.record(to).is_some_and(|own| own.is_complete && !own.is_system);
            let block = format!("*TICKRIG_ARRAY({}, 1)", passing::in_macro(to));
            if ty.pointee().is_some() { Some(format!("static_cast<{ty}>(nullptr)")) } else { is_known.then_some(block) }
        };
        let built = builder.arguments(&slots, &blank).ok()?;
        let constant =
            |own: &String| builder.constants.iter().find(|(name, _)| name == own).map(|(_, value)| value.clone());
        let value = |own: String| constant(&own).unwrap_or(own);
        (builder.before.len() == builder.constants.len()).then(|| built.into_iter().map(value).collect::<Vec<_>>())
    };
    let arguments = ways.iter().find_map(arguments).filter(|arguments| !arguments.is_empty())?;
    Some(format!("{}({})", base.name, arguments.join(", ")))
}

/// What a constructor that does nothing must initialise all the same.
fn initialisers(unit: &Unit<'_>, record: &Record) -> String {
    let program = &unit.program;
    let bases = record.bases.iter().filter_map(|(base, _)| base_initialiser(unit, program.records.get(base)?));
    let member = |own: &reflect::Member| match (own.ty.referent(), program.record(&own.ty)) {
        (Some(to), _) => Some(format!("{}(*TICKRIG_ARRAY({}, 1))", own.name, passing::in_macro(to))),
        (_, Some(class)) => Some(format!("{}({})", own.name, base_initialiser(unit, class)?)),
        _ => own.ty.is_const().then(|| format!("{}()", own.name)),
    };
    let all: Vec<_> = bases.chain(record.members.iter().filter_map(member)).collect();
    if all.is_empty() { String::new() } else { format!(" : {}", all.join(", ")) }
}

/// What follows a method's parameters.
fn tail(function: &Function) -> String {
    format!("{}{}", function.qualifiers, if function.notes.is_noexcept { " noexcept" } else { "" })
}

fn stub_piece(scope: &str, function: &str, name: &str, head: &str, stub: &Stub<'_>) -> Piece {
    let piece = |what: String, body: Vec<String>| Piece {
        scope: scope.to_owned(),
        name: function.to_owned(),
        what,
        text: block(head, &body) + "\n",
        ..Piece::default()
    };
    let fallback = piece(format!("a stub `{name}` to fill in"), stub.least_body());
    Piece { fallback: Some(fallback.into()), ..piece(format!("the stub `{name}`"), stub.body()) }
}
