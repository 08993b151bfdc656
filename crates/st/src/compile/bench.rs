//! What a table sets round a testee: the instance, variables of its own, and the driver.

use super::{Checked, Compiler, Scope};
use crate::ast::{
    Argument, Expr, ExprKind, Pou, PouKind, Section, Stmt, StmtKind, TypeExpr, TypeKind, Variable, Variables,
};
use crate::lower::{Body, Operand, Probe, Signature};
use crate::{Ident, NameMap};
use ir::{FunctionId, Global, GlobalId, Place, Region, Type, TypeId};
use source::{Diagnostic, Span};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Default)]
pub struct State {
    testee: Option<Arc<Variable>>,
    pub testee_class: Option<TypeId>,
    pub variables: Rc<Variables>,
    pub supplied_types: NameMap<TypeId>,
    pub supplied_constants: NameMap<GlobalId>,
}

fn scope() -> Scope {
    Scope { bench: true, ..Scope::default() }
}

impl Compiler<'_> {
    /// `declared` is the variable `Testee`. In cells, its members need no `Testee.` in front. A function gets
    /// a block that calls it, with an output of the function's name. Gives the testee's variables.
    pub fn set_testee(&mut self, declared: &Variable, variables: Variables) -> Checked<Vec<Arc<Variable>>> {
        let TypeKind::Named(name) = &declared.ty.kind else {
            return Err(Diagnostic::error(declared.ty.span, "this is no testee")
                .hint("name a function block, program or function"));
        };
        let unit = self.mocks.rewritten.get(&name.text).cloned().map_or_else(|| self.library.unit(name), Ok)?;
        let class = self.unit_class(&unit, name.span)?;
        (self.bench.testee_class, self.bench.variables) = (Some(class), Rc::new(variables));
        let mut lineage: Vec<_> = self.lineage(class).map(|(id, class)| (id, class.definition.clone())).collect();
        lineage.reverse();
        let mut fields = match &declared.initial {
            Some(Expr { kind: ExprKind::Struct(fields), .. }) => fields.clone(),
            Some(other) => {
                return Err(
                    Diagnostic::error(other.span, "these are no values for a testee").hint("write `:= (Gain := 2)`")
                );
            }
            None => Vec::new(),
        };
        for (id, definition) in &lineage {
            let is_linked = |name: &Ident| unit.attributes.values(crate::architecture::END).any(|end| name.is(&end));
            for variable in definition.variables().iter().filter(|variable| !is_linked(&variable.name)) {
                let bound = self.bind_to_storage(variable, *id, name.span)?;
                fields.splice(..0, bound.map(|name| (name.clone(), Expr::name(&name))));
            }
        }
        let initial = Some(Expr { kind: ExprKind::Struct(fields), span: name.span });
        let testee = Arc::new(Variable { ty: self.text_for(class, name), initial, ..declared.clone() });
        if unit.kind == PouKind::Program {
            self.set_program_instance(class, testee.clone());
        }
        self.bench.testee = Some(testee);
        self.testee_place()?;
        for variable in self.bench.variables.clone().iter() {
            Body::declaring(self, scope()).variable(variable, &scope(), None, variable.name.span)?;
        }
        let variables = lineage.iter().flat_map(|(_, definition)| definition.variables().iter().cloned()).collect();
        Ok(variables)
    }

    fn unit_class(&mut self, unit: &Arc<Pou>, span: Span) -> Checked<TypeId> {
        let class = self.class_of(&if unit.kind == PouKind::Function {
            Arc::new(calling_block(unit, span))
        } else {
            unit.clone()
        })?;
        self.complete(class, span).map(|()| class)
    }

    /// The type of a further instance of a block, program or function, which is called as the testee is.
    pub fn instance_type(&mut self, name: &Ident) -> Checked<TypeId> {
        let unit = self.library.unit(name)?;
        if unit.kind == PouKind::Program { self.program_as_block(&unit) } else { self.unit_class(&unit, name.span) }
    }

    /// The parameters of one of `public_members`.
    pub fn member_signature(&mut self, member: &Pou) -> Checked<Signature> {
        let class = self.bench.testee_class.expect("members are asked for after `set_testee`");
        let (declarer, member) = self.find_member(class, &member.name.text, Some(member.kind)).expect("it is a member");
        Body::declaring(self, scope()).routine_signature(Some(class), Some(declarer), &member)
    }

    /// An in-out or reference input refers to the table's variable of its name, which is made if there is none.
    fn bind_to_storage(&mut self, variable: &Arc<Variable>, class: TypeId, span: Span) -> Checked<Option<Ident>> {
        let name = Ident::new(variable.name.text.clone(), span);
        let ty = matches!(variable.section, Section::Input | Section::InOut)
            .then(|| self.variable_type(variable, &self.scope_of(class)));
        let ty = ty.transpose()?;
        let is_open = ty.is_some_and(|ty| self.facts.open_arrays.contains_key(&ty));
        let target =
            ty.and_then(|ty| if let Type::Reference(target) = self.machine.types[ty] { Some(target) } else { None });
        match (self.bench.variables.get(&name.text), target) {
            (Some(_), _) if is_open || target.is_some() => {}
            (Some(own), _) => {
                let error = Diagnostic::error(own.name.span, format!("the testee has a variable `{name}` too"));
                return Err(error.hint("give the table's variable another name"));
            }
            // Only the table knows which block is to stand for an abstract one.
            (None, Some(target))
                if self.classes.get(&target).and_then(|class| class.pou()).is_some_and(|pou| pou.is_abstract) =>
            {
                return Ok(None);
            }
            (None, Some(target)) => self.add_variable(&name, target),
            (None, None) if is_open => {
                let error =
                    Diagnostic::error(span, format!("`{name}` is an array of any length, and the table gives it none"));
                return Err(
                    error.hint(format!("add a `Var` row of the same name, such as `{name} : ARRAY[1..10] OF INT`"))
                );
            }
            (None, None) => return Ok(None),
        }
        Ok(Some(name))
    }

    /// Adds a variable to the table's own.
    pub fn add_variable(&mut self, name: &Ident, ty: TypeId) {
        let variable = Variable::new(name.clone(), Section::Global, self.text_for(ty, name));
        Rc::make_mut(&mut self.bench.variables).add(variable);
    }

    pub(crate) fn is_testee(&self, variable: &Arc<Variable>) -> bool {
        self.bench.testee.as_ref().is_some_and(|testee| Arc::ptr_eq(testee, variable))
    }

    pub(crate) fn testee_place(&mut self) -> Checked<Place> {
        let testee = self.bench.testee.clone().expect("cells are read only after `set_testee`");
        self.storage(&testee, &scope())
    }

    /// The methods, actions and accessors that the outside can call of the testee.
    pub fn public_members(&self) -> Vec<(TypeId, Arc<Pou>)> {
        let Some(class) = self.bench.testee_class else { return Vec::new() };
        let members = self.lineage(class).filter_map(|(id, class)| Some((id, class.pou()?)));
        let members = members.flat_map(|(id, pou)| pou.all_members().map(move |member| (id, member.clone())));
        let is_chart = self.lineage(class).any(|(_, class)| class.pou().is_some_and(|pou| pou.is_chart()));
        let is_system = |member: &Pou| {
            ["FB_init", "FB_reinit", "FB_exit"].iter().any(|name| member.name.is(name))
                || (is_chart && member.name.is(crate::chart::IS_IN))
        };
        let is_in_force = |id, member: &Pou| {
            self.find_member(class, &member.name.text, Some(member.kind)).is_some_and(|(declarer, _)| declarer == id)
        };
        members
            .filter(|(id, member)| {
                member.access == crate::ast::Access::Public && !is_system(member) && is_in_force(*id, member)
            })
            .collect()
    }

    /// What a column's heading names.
    pub fn probe(&mut self, heading: &Expr) -> Checked<Probe> {
        Body::declaring(self, scope()).probe(heading)
    }

    /// A cell as a value of this type. One that does not fit is an error.
    pub fn operand(&mut self, cell: &Expr, ty: TypeId) -> Checked<Operand> {
        Body::declaring(self, scope()).operand(cell, ty)
    }

    /// The parameters of a function, method, action or block that a cell names.
    pub fn callee(&mut self, callee: &Expr) -> Checked<Signature> {
        Body::declaring(self, scope()).signature(callee)
    }

    /// The type of a unit, and the parameters of one of its members or else its own.
    pub fn unit_signature(&mut self, unit: &Arc<Pou>, member: Option<&Ident>) -> Checked<Signature> {
        Body::declaring(self, scope()).unit_signature(unit, member)
    }

    /// As `unit_signature`, for a member itself, since accessors share their name.
    pub fn code_signature(&mut self, unit: &Arc<Pou>, member: Option<&Arc<Pou>>) -> Checked<Signature> {
        let Some(member) = member else { return self.unit_signature(unit, None) };
        let class = self.class_of(unit)?;
        Body::declaring(self, scope()).routine_signature(Some(class), Some(class), member)
    }

    /// Gives the records in a value of this type their fields.
    pub fn lay_out_type(&mut self, ty: TypeId) -> Checked<()> {
        self.complete(ty, Span::NONE)
    }

    pub fn can_be(&self, ty: TypeId, wanted: TypeId) -> bool {
        self.conforms(ty, wanted)
    }

    pub fn is_open_array(&self, ty: TypeId) -> bool {
        self.facts.open_arrays.contains_key(&ty)
    }

    pub fn add_type(&mut self, ty: Type) -> TypeId {
        self.machine.types.add(ty)
    }

    /// Gives the driver a name for a type.
    pub fn supply_type(&mut self, name: &str, ty: TypeId) {
        self.bench.supplied_types.insert(name, ty);
    }

    /// Gives the driver data, out of the testee's reach.
    pub fn supply_constant(&mut self, name: &str, ty: TypeId, bytes: Vec<u8>) {
        let global = Global { initial: bytes, ..Global::new(name, ty, Region::Constant, Span::NONE) };
        self.bench.supplied_constants.insert(name, self.machine.globals.add(global));
    }

    /// Adds the driver, a program. Gives its instance, and the functions of these methods.
    pub fn set_driver<const N: usize>(
        &mut self,
        driver: &Arc<Pou>,
        methods: [&str; N],
    ) -> Checked<(GlobalId, [FunctionId; N])> {
        self.mocks.rewritten.insert(&driver.name.text, driver.clone());
        let class = self.class_of(driver)?;
        let ir::Root::Global(instance) = self.program_instance(class)?.root else {
            unreachable!("a program is a global")
        };
        let mut functions = [FunctionId::new(0); N];
        for (function, name) in functions.iter_mut().zip(methods) {
            *function =
                self.routine(Some(class), &driver.members.get(name).expect("the driver has this method")[0])?.function;
        }
        Ok((instance, functions))
    }
}

/// A block with a function's parameters, which calls it.
fn calling_block(function: &Pou, span: Span) -> Pou {
    let here = |name: &Ident| Ident::new(name.text.clone(), span);
    let mut block = Pou { trusted: true, ..Pou::new(PouKind::Block, function.name.clone()) };
    let mut arguments = Vec::new();
    for variable in function.variables.iter().filter(|variable| variable.is_parameter() || variable.constant) {
        block.variables.add(Variable::clone(variable));
        let (name, output) = (here(&variable.name), variable.section == Section::Output);
        arguments.extend(variable.is_parameter().then(|| Argument {
            value: Some(Expr::name(&name)),
            name: Some(name),
            output,
            negated: false,
        }));
    }
    let callee = Expr { kind: ExprKind::Global(here(&function.name)), span };
    let mut statement = Expr { kind: ExprKind::Call(Box::new(callee), arguments), span };
    if let Some(returns) = &function.returns {
        let ty: &Arc<TypeExpr> = if let TypeKind::Reference(target) = &returns.kind { target } else { returns };
        block.variables.add(Variable::new(function.name.clone(), Section::Output, ty.clone()));
        statement.kind = ExprKind::Assign(
            crate::ast::Assignment::Plain,
            Box::new([Expr::name(&here(&function.name)), statement.clone()]),
        );
    }
    Pou { body: vec![Stmt { kind: StmtKind::Expr(statement), span }], ..block }
}
