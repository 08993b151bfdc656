//! Every declaration of a project, by name.

mod variant;

use crate::ast::{File, GlobalList, Pou, PouKind, Section, TypeDeclaration, TypeKind, Variable};
use crate::{Ident, NameMap, Settings, syntax};
use rayon::prelude::*;
use source::{Diagnostic, Sources, Span};
use std::sync::Arc;

pub struct SourceText {
    /// The path, as messages show it.
    pub name: String,
    pub text: Arc<str>,
}

/// What a name stands for outside any POU.
#[derive(Clone)]
pub(crate) enum Item {
    Pou(Arc<Pou>),
    Type(Arc<TypeDeclaration>),
}

pub(crate) type Global = (Arc<GlobalList>, Arc<Variable>);

#[derive(Default)]
pub(crate) struct Index {
    pub items: NameMap<Vec<Item>>,
    /// Several files may add to a list of one name.
    pub lists: NameMap<Vec<Arc<GlobalList>>>,
    pub globals: NameMap<Vec<Global>>,
    /// The enums that have a member of this name.
    pub enum_members: NameMap<Vec<Arc<TypeDeclaration>>>,
}

pub struct Library {
    pub settings: Settings,
    pub files: Vec<File>,
    /// Pointers take 4 bytes, and not 8.
    pub(crate) short_pointers: bool,
    /// The user's names, which hide those of the standard library.
    pub(crate) own: Index,
    pub(crate) standard: Index,
    /// Other names for blocks, such as `Model:Equivalent`.
    aliases: NameMap<Vec<Ident>>,
    /// The blocks that stand for each unit in a test architecture.
    pub(crate) architectures: NameMap<Vec<Ident>>,
    /// The files of architectures, each with the first of its own.
    pub(crate) test_files: rustc_hash::FxHashMap<source::FileId, source::FileId>,
}

impl Library {
    pub fn parse(texts: &[SourceText], settings: Settings, sources: &Sources) -> Self {
        let ids: Vec<_> = texts.iter().map(|source| sources.add_text(&source.name, source.text.clone())).collect();
        let parse = |(source, id): (&SourceText, _)| {
            let stem = std::path::Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy();
            syntax::file(&source.text, id, stem.split('.').next().unwrap_or_default(), &settings)
        };
        let mut files: Vec<File> = texts.par_iter().zip(ids.clone()).map(parse).collect();
        files.iter_mut().zip(ids.into_iter().enumerate()).for_each(|(file, origin)| file.origin = Some(origin));
        crate::strays::adopt(&mut files, texts);
        let standard = crate::standard::files(&settings, sources);
        let is_old = |pou: &Arc<Pou>| pou.dialect.rules().short_pointers;
        let short_pointers =
            settings.short_pointers.unwrap_or_else(|| files.iter().flat_map(|file| &file.pous).any(is_old));
        Self {
            settings,
            short_pointers,
            own: Index::of(&files),
            standard: Index::of(&standard),
            files,
            aliases: NameMap::default(),
            architectures: NameMap::default(),
            test_files: Default::default(),
        }
    }

    /// Adds the blocks of charts, each with its other names. A block that was exported from one of them gives way to it.
    pub fn add_charts(&mut self, charts: Vec<(File, Vec<String>)>) {
        for (file, aliases) in &charts {
            for (block, alias) in file.pous.iter().flat_map(|block| aliases.iter().map(move |alias| (block, alias))) {
                self.aliases.or_default(alias).push(block.name.clone());
            }
        }
        self.files.retain(|file| !matches!(&file.pous[..], [block] if block.is_chart() && self.aliases.get(&block.name.text).is_some()));
        self.files.extend(charts.into_iter().map(|(file, _)| file));
        self.reindex();
    }

    /// To be called when `files` have changed.
    pub fn reindex(&mut self) {
        self.own = Index::of(&self.files);
    }

    /// The variable `Testee` and its unit, for a text such as `Axis(Id := 2)` or `Model:Equivalent`.
    /// Where the unit has a test architecture, they are that one's.
    pub fn testee(&self, text: &str, span: Span) -> Result<(Arc<Variable>, Arc<Pou>), Diagnostic> {
        let (name, rest) = text.split_at(text.find('(').or(text.find(":=")).unwrap_or(text.len()));
        let bare = self.bare_testee(text, span);
        let stood_for = bare.as_ref().map_or(name.trim(), |(_, unit)| &unit.name.text);
        let asked = Ident::new(stood_for, span);
        let several = |error: Diagnostic| Diagnostic {
            message: format!("`{asked}` has several test architectures under the paths"),
            ..error.hint("give the folder of one as the path")
        };
        let found = self.architectures.get(stood_for).into_iter().flatten();
        let Some(block) = only(&asked, found, |block| block.span).map_err(several)? else { return bare };
        let block = self.unit(block)?;
        // Of an architecture that could not be put together, nothing is known but its errors.
        block.errors.first().map_or(Ok(()), |error| Err(error.clone()))?;
        let declared = syntax::variables(&format!("Testee : Block {rest}"), Section::Global, span, &self.settings);
        let Some(declared) = declared.ok().and_then(|declared| declared.get("Testee").cloned()) else { return bare };
        let mut arguments = declared.arguments.concat();
        for text in block.attributes.values(crate::architecture::ARGUMENT) {
            let own = syntax::variables(&format!("Testee : Block({text})"), Section::Global, span, &self.settings)?;
            let own: Vec<_> = own.iter().flat_map(|variable| variable.arguments.concat()).collect();
            let is_given =
                |name: &Ident| arguments.iter().any(|given| given.name.as_ref().is_none_or(|own| own.is(&name.text)));
            let own: Vec<_> = own.into_iter().filter(|own| !own.name.as_ref().is_some_and(is_given)).collect();
            arguments.extend(own);
        }
        let (ty, arguments) = (
            crate::ast::TypeExpr::named(Ident::new(block.name.text.clone(), span)),
            Vec::from_iter((!arguments.is_empty()).then_some(arguments)),
        );
        Ok((Arc::new(Variable { ty, arguments, ..Variable::clone(&declared) }), block))
    }

    /// As `testee`, whether or not the unit has an architecture.
    pub fn bare_testee(&self, text: &str, span: Span) -> Result<(Arc<Variable>, Arc<Pou>), Diagnostic> {
        let unreadable = || {
            Diagnostic::error(span, format!("`{text}` is no name of a unit"))
                .hint("name one function block, program, function or chart")
        };
        let asked = Ident::new(text.trim().replace("::", ":"), span);
        let charts = self.aliases.get(&asked.text).into_iter().flatten();
        let own = self.own.items.get(&asked.text).into_iter().flatten().map(Item::name);
        let others =
            own.filter(|name| charts.clone().next().is_some() && !charts.clone().any(|chart| chart.span == name.span));
        let hint =
            "rename one, leave one of the files out of the paths, or name a chart by its file, as in `door.puml`";
        let chart = only(&asked, others.chain(charts.clone()), |unit| unit.span).map_err(|error| error.hint(hint))?;
        let text = chart.map_or(text, |block| &block.text);
        let declared = syntax::variables(&format!("Testee : {text}"), Section::Global, span, &self.settings)
            .map_err(|_| unreadable())?;
        let variable = declared.get("Testee").filter(|_| declared.iter().count() == 1).ok_or_else(unreadable)?;
        let TypeKind::Named(name) = &variable.ty.kind else { return Err(unreadable()) };
        let unit = self.unit(name)?;
        // Of a chart that could not be read, nothing is known but its errors.
        unit.errors.first().filter(|_| unit.is_chart()).map_or(Ok(()), |error| Err(error.clone()))?;
        Ok((variable.clone(), unit))
    }

    /// The user's functions, blocks, programs and interfaces.
    pub fn pous(&self) -> impl Iterator<Item = &Arc<Pou>> {
        self.files.iter().flat_map(|file| &file.pous)
    }

    /// Where the variables and members of structs are named that lie `AT` one of these areas.
    pub fn located(&self, is_wanted: impl Fn(char) -> bool) -> impl Iterator<Item = Span> {
        let structs = self.files.iter().flat_map(|file| &file.types).filter_map(|ty| match &ty.ty.kind {
            crate::ast::TypeKind::Struct { fields, .. } => Some(fields),
            _ => None,
        });
        let lists = self.files.iter().flat_map(|file| &file.lists).map(|list| &list.variables);
        let variables = self.pous().map(|pou| &pou.variables).chain(lists).chain(structs).flat_map(|list| list.iter());
        let located = variables.filter(move |variable| variable.at.as_ref().is_some_and(|at| is_wanted(at.area)));
        located.map(|variable| variable.name.span)
    }

    pub fn syntax_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.files.iter().flat_map(|file| &file.errors)
    }

    /// The function, block or program of this name.
    pub fn unit(&self, name: &Ident) -> Result<Arc<Pou>, Diagnostic> {
        match self.item(name)? {
            Some(Item::Pou(pou)) if pou.kind != PouKind::Interface => Ok(pou),
            Some(_) => Err(Diagnostic::error(name.span, format!("`{name}` is a type, and has no code to run"))
                .hint("name a function block, program or function")),
            None => Err(Diagnostic::error(
                name.span,
                format!("there is no function block, program, function or chart `{name}`"),
            )
            .hint("give the folder or file that declares it as a path too")
            .suggest(&name.text, self.pous().map(|pou| &*pou.name.text))),
        }
    }

    pub fn interface(&self, name: &Ident) -> Result<Arc<Pou>, Diagnostic> {
        match self.item(name)? {
            Some(Item::Pou(pou)) if pou.kind == PouKind::Interface => Ok(pou),
            _ => Err(Diagnostic::error(name.span, format!("there is no interface `{name}`"))
                .hint("give the folder or file that declares it as a path too")),
        }
    }

    /// The interval in nanoseconds of the task that runs this program; else that of the fastest task.
    pub fn task_cycle(&self, program: &str) -> Option<u64> {
        let tasks = self.files.iter().flat_map(|file| &file.tasks);
        tasks
            .map(|task| (!task.programs.iter().any(|name| name.is(program)), task.interval))
            .min()
            .map(|(_, interval)| interval)
    }

    /// A global that a path starts with, as `name` or `List.name`, and the rest of the path.
    pub fn global_at<'p>(&self, path: &'p [Ident]) -> Option<(Arc<Variable>, &'p [Ident])> {
        let listed =
            || self.own.lists.get(&path[0].text)?.iter().find_map(|list| list.variables.get(&path.get(1)?.text));
        match self.global(&path[0]).ok()? {
            Some((_, variable)) => Some((variable, &path[1..])),
            None => Some((listed()?.clone(), &path[2..])),
        }
    }

    pub(crate) fn item(&self, name: &Ident) -> Result<Option<Item>, Diagnostic> {
        let found = match name.text.split_once('.') {
            Some((namespace, rest)) => self.standard.items.get(rest).filter(|_| is_namespace(namespace)),
            None => self.own.items.get(&name.text).or_else(|| self.standard.items.get(&name.text)),
        };
        let architecture = |span: Span| self.test_files.get(&span.file);
        let is_near = |item: &&Item| architecture(item.name().span) == architecture(name.span);
        let has_near = found.into_iter().flatten().any(|item| is_near(&item));
        only(name, found.into_iter().flatten().filter(|item| !has_near || is_near(item)), |item| item.name().span)
            .map(Option::<&_>::cloned)
    }

    /// The global that this name stands for without its list's name in front.
    pub(crate) fn global(&self, name: &Ident) -> Result<Option<Global>, Diagnostic> {
        let found = self.own.globals.get(&name.text).or_else(|| self.standard.globals.get(&name.text));
        let found = found.into_iter().flatten().filter(|(list, _)| !list.attributes.has("qualified_only"));
        only(name, found, |(_, variable)| variable.name.span).map(Option::<&_>::cloned)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let indices = [&self.own, &self.standard].into_iter();
        indices.flat_map(|index| index.items.names().chain(index.globals.names()).chain(index.enum_members.names()))
    }
}

/// Whether this names a vendor's library whose part the standard library plays.
pub(crate) fn is_namespace(name: &str) -> bool {
    ["Standard", "Standard64", "Tc2_Standard", "Tc2_System", "__SYSTEM"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}

/// The one declaration of a name, if it has any.
pub(crate) fn only<T>(
    name: &Ident,
    mut found: impl Iterator<Item = T>,
    span: impl Fn(&T) -> Span,
) -> Result<Option<T>, Diagnostic> {
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => Err(Diagnostic::error(span(&second), format!("`{name}` is declared twice"))
            .note(span(&first), "it is also declared here")
            .hint("rename one, or leave one of the files out of the paths")),
        (first, _) => Ok(first),
    }
}

impl Item {
    pub fn name(&self) -> &Ident {
        match self {
            Self::Pou(pou) => &pou.name,
            Self::Type(declaration) => &declaration.name,
        }
    }
}

impl Index {
    fn of(files: &[File]) -> Self {
        let mut index = Self::default();
        for file in files {
            for item in file.pous.iter().cloned().map(Item::Pou).chain(file.types.iter().cloned().map(Item::Type)) {
                index.items.or_default(&item.name().text.clone()).push(item);
            }
            for declaration in &file.types {
                if let TypeKind::Enum { members, .. } = &declaration.ty.kind {
                    members
                        .iter()
                        .for_each(|(name, _)| index.enum_members.or_default(&name.text).push(declaration.clone()));
                }
            }
            for list in &file.lists {
                index.lists.or_default(&list.name.text).push(list.clone());
                for variable in list.variables.iter() {
                    index.globals.or_default(&variable.name.text).push((list.clone(), variable.clone()));
                }
            }
        }
        index
    }
}
