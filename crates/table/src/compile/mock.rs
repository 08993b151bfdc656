//! The `Replace` rows: which declaration gives way to which.

use super::stub;
use crate::cell::{scan, spelling};
use crate::heading::{all_variables, is_plain_path, path};
use crate::settings::Setting;
use crate::sheet::Cell;
use crate::{Checked, Table};
use source::{Diagnostic, Span};
use st::ast::{Pou, PouKind, TypeExpr, TypeKind, Variable, Variables, lineage};
use st::{Ident, Library, Mocks};
use std::sync::Arc;

#[derive(Default)]
pub struct Replacements {
    pub substitutes: Mocks,
    /// The units that stand in with no code of their own.
    pub stubbed: Vec<stub::Stubbed>,
    /// Replaced names that the project does not declare, as those of a missing library.
    pub unknown: Vec<Ident>,
    /// Those of the `Var` rows, with their stand-ins.
    pub variables: Variables,
    /// Each declaration that a mock gets arguments or first values from, and the cell that names the mock.
    pub declarations: Vec<(Span, Span)>,
    /// The user's units that stand in for others.
    pub stand_ins: Vec<Ident>,
}

struct Replacer<'a> {
    table: &'a Table,
    library: &'a Library,
    found: Replacements,
}

/// Points from an error in one of the `declarations`, which is right as it stands, to its `Replace` row.
pub fn blame(errors: Vec<Diagnostic>, declarations: &[(Span, Span)]) -> Vec<Diagnostic> {
    let blame = |error: Diagnostic| {
        let at = error.span;
        let holds_it =
            |(whole, _): &&(Span, Span)| whole.file == at.file && (whole.start..whole.end).contains(&at.start);
        let Some(&(_, mock)) = declarations.iter().find(holds_it) else { return error };
        let error = Diagnostic::error(
            mock,
            format!("this mock does not fit a declaration that it stands in: {}", error.message),
        );
        error.hint("give it the same FB_init parameters and inputs as the original").note(at, "this is the declaration")
    };
    errors.into_iter().map(blame).collect()
}

pub fn read(table: &Table, library: &Library, variables: Variables) -> Checked<Replacements> {
    let found = Replacements {
        substitutes: Mocks::default(),
        stubbed: Vec::new(),
        unknown: Vec::new(),
        variables,
        declarations: Vec::new(),
        stand_ins: Vec::new(),
    };
    let (mut replacer, mut seen) = (Replacer { table, library, found }, st::NameMap::default());
    for spans in table.settings.all(Setting::Replace) {
        let cells: Vec<Cell<'_>> = spans.iter().map(|&span| table.sheet.cell(span)).collect();
        cells.iter().copied().try_for_each(spelling::intact)?;
        // Both names may stand in one cell.
        let names = cells
            .iter()
            .flat_map(|&cell| scan::split_all(cell.text, ',').into_iter().map(move |text| Cell { text, ..cell }));
        let (original, mock) = match names.collect::<Vec<_>>()[..] {
            [original] => (original, None),
            [original, mock] => (original, Some(replacer.mock(mock)?)),
            _ => return Err(cells[0].error("`Replace` takes one name or two", "write a row for each thing to replace")),
        };
        if seen.insert(original.text, ()).is_some() {
            return Err(original.error(format!("`{}` is replaced twice", original.text), "keep one row"));
        }
        replacer.found.stand_ins.extend(mock.clone());
        replacer.replace(original, mock)?;
    }
    Ok(replacer.found)
}

impl Replacer<'_> {
    fn unit(&self, name: &Ident) -> Checked<Arc<Pou>> {
        self.found.substitutes.rewritten.get(&name.text).cloned().map_or_else(|| self.library.unit(name), Ok)
    }

    fn mock(&self, cell: Cell<'_>) -> Checked<Ident> {
        let name = Ident::new(cell.text, cell.span);
        self.library.unit(&name).map(|_| name)
    }

    fn variable(&self, unit: Arc<Pou>, name: &Ident) -> Option<Arc<Variable>> {
        lineage(unit, |base| self.unit(base).ok()).iter().find_map(|pou| pou.variables.get(&name.text).cloned())
    }

    fn note_declaration(&mut self, variable: &Variable, mock: &Ident) {
        let arguments = variable.arguments.iter().flatten().filter_map(|argument| argument.value.as_ref());
        let last = arguments.chain(&variable.initial).last().filter(|_| variable.name.span.file != mock.span.file);
        self.found.declarations.extend(last.map(|last| (variable.name.span.to(last.span), mock.span)));
    }

    /// The variable that a path starts with, and the rest of the path.
    fn root<'p>(&self, path: &'p [Ident]) -> Option<(Arc<Variable>, &'p [Ident])> {
        let path = if path[0].is("Testee") && path.len() > 1 { &path[1..] } else { path };
        let testee = self.table.block(self.library).ok()?;
        let in_program = || {
            let program = self.library.unit(&path[0]).ok().filter(|pou| pou.kind == PouKind::Program)?;
            Some((self.variable(program, path.get(1)?)?, &path[2..]))
        };
        self.variable(testee, &path[0])
            .map(|variable| (variable, &path[1..]))
            .or_else(|| self.library.global_at(path))
            .or_else(in_program)
    }

    fn replace(&mut self, cell: Cell<'_>, mock: Option<Ident>) -> Checked<()> {
        let expr = st::syntax::expression(cell.text, cell.span, &self.library.settings).ok().filter(is_plain_path);
        let path = path(&expr.ok_or_else(|| {
            cell.error(
                format!("`{}` cannot be replaced", cell.text),
                "name a type, a function or an instance; an array is replaced whole",
            )
        })?);
        let name = Ident::new(cell.text, cell.span);
        if let Some(variable) = self.found.variables.get(&path[0].text).cloned() {
            let ty = self.retyped(&variable.ty, &path[1..], mock.as_ref(), cell)?;
            self.found.variables.add(Variable { ty, ..Variable::clone(&variable) });
            return Ok(());
        }
        if let Some((variable, rest)) = self.root(&path) {
            if let (Some(mock), []) = (&mock, rest) {
                self.note_declaration(&variable, mock);
            }
            let ty = self.retyped(&self.found.substitutes.type_of(&variable), rest, mock.as_ref(), cell)?;
            self.found.substitutes.retyped.insert(variable.name.span, ty);
            return Ok(());
        }
        if name.is(&self.table.testee) {
            return Err(cell.error("the testee itself cannot be replaced", "name a block or function that it uses"));
        }
        let mock = match (mock, self.library.unit(&name)) {
            (Some(mock), original) => {
                match original {
                    Ok(original) => self.require_kind(&mock, original.kind)?,
                    Err(_) => self.found.unknown.push(name.clone()),
                }
                for variable in all_variables(self.library) {
                    if matches!(&variable.ty.innermost().kind, TypeKind::Named(ty) if ty.is(&name.text)) {
                        self.note_declaration(variable, &mock);
                    }
                }
                mock
            }
            (None, original) => self.stub(&original?, cell)?,
        };
        self.found.substitutes.renamed.insert(&name.text, mock);
        Ok(())
    }

    /// A block needs an instance, and a function or program has none, so neither stands in for the other.
    fn require_kind(&self, mock: &Ident, original: PouKind) -> Checked<()> {
        let kind = self.library.unit(mock)?.kind;
        if (kind == PouKind::Block) == (original == PouKind::Block) {
            return Ok(());
        }
        let message = format!("`{mock}` is a {}, and cannot stand in for a {}", kind.noun(), original.noun());
        Err(Diagnostic::error(mock.span, message).hint(format!("name a {}, or none for a stub", original.noun())))
    }

    /// The type for a variable, within which the instance at `rest` is the mock.
    fn retyped(
        &mut self,
        ty: &Arc<TypeExpr>,
        rest: &[Ident],
        mock: Option<&Ident>,
        cell: Cell<'_>,
    ) -> Checked<Arc<TypeExpr>> {
        let is_interface =
            |name: &Ident| self.library.pous().any(|pou| pou.kind == PouKind::Interface && pou.name.is(&name.text));
        let name = match &ty.kind {
            TypeKind::Array { bounds, element } if rest.is_empty() => {
                let kind =
                    TypeKind::Array { bounds: bounds.clone(), element: self.retyped(element, rest, mock, cell)? };
                return Ok(Arc::new(TypeExpr { kind, span: ty.span }));
            }
            TypeKind::Named(name) if st::syntax::elementary(&name.text).is_none() && !is_interface(name) => name,
            _ => {
                let hint =
                    "to stand in for a reference or an interface, declare a mock with `Var` and set the input to it";
                return Err(cell.error(format!("`{}` is no instance of a function block", cell.text), hint));
            }
        };
        // What is amiss with the type is the row's fault, and not the declaration's.
        let name = &Ident::new(name.text.clone(), cell.span);
        Ok(TypeExpr::named(match (rest, mock) {
            ([], Some(mock)) => self.require_kind(mock, PouKind::Block).map(|()| mock.clone())?,
            ([], None) => self.stub(&self.unit(name)?, cell)?,
            _ => self.copy_with(&*self.unit(name)?, rest, mock, cell)?,
        }))
    }

    /// Other instances of the block that holds the mocked one must stay as they are, so it gets a type of its own.
    fn copy_with(&mut self, holder: &Pou, path: &[Ident], mock: Option<&Ident>, cell: Cell<'_>) -> Checked<Ident> {
        let mut copy = Pou {
            name: Ident::new(format!("{} (for {})", holder.name, cell.text.replace('.', " ")), holder.name.span),
            ..holder.clone()
        };
        match (holder.variables.get(&path[0].text), holder.extends.first()) {
            (Some(variable), _) => {
                if let (Some(mock), [_]) = (mock, path) {
                    self.note_declaration(variable, mock);
                }
                copy.variables.add(Variable {
                    ty: self.retyped(&variable.ty, &path[1..], mock, cell)?,
                    ..Variable::clone(variable)
                });
            }
            (None, Some(base)) if self.variable(self.unit(base)?, &path[0]).is_some() => {
                copy.extends = vec![self.copy_with(&*self.unit(base)?, path, mock, cell)?]
            }
            _ => return Err(cell.error(format!("`{}` has no variable `{}`", holder.name, path[0]), "check the path")),
        }
        let name = copy.name.clone();
        self.found.substitutes.rewritten.insert(&name.text, Arc::new(copy));
        Ok(name)
    }

    /// The name of the unit that stands in for this one.
    fn stub(&mut self, original: &Arc<Pou>, cell: Cell<'_>) -> Checked<Ident> {
        let name = Ident::new(format!("{} (replaced)", original.name), cell.span);
        if self.found.substitutes.rewritten.get(&name.text).is_none() {
            let lineage = lineage(original.clone(), |base| self.unit(base).ok());
            for pou in &lineage {
                self.found.substitutes.unused_insides.insert(&pou.name.text, ());
            }
            let unit = stub::write(&lineage, &name, &mut self.found.stubbed, &self.library.settings)?;
            self.found.substitutes.rewritten.insert(&name.text, unit);
        }
        Ok(name)
    }
}
