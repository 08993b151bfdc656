//! A library that differs from another in one POU.

use super::{Index, Library};
use crate::ast::{File, Pou};
use std::sync::Arc;

impl Library {
    /// Has `new` in place of `old`, which is one of `pous`. All else is shared, and spans keep their meaning.
    #[must_use]
    pub fn replacing(&self, old: &Arc<Pou>, new: &Arc<Pou>) -> Self {
        let copy = |file: &File| File {
            pous: file.pous.iter().map(|pou| if Arc::ptr_eq(pou, old) { new } else { pou }).cloned().collect(),
            types: file.types.clone(),
            lists: file.lists.clone(),
            tasks: file.tasks.clone(),
            errors: file.errors.clone(),
            strays: Vec::new(),
            origin: file.origin,
        };
        let files: Vec<File> = self.files.iter().map(copy).collect();
        let Index { items, lists, globals, enum_members } = &self.standard;
        let standard = Index {
            items: items.clone(),
            lists: lists.clone(),
            globals: globals.clone(),
            enum_members: enum_members.clone(),
        };
        let (settings, short_pointers) = (self.settings.clone(), self.short_pointers);
        let (aliases, architectures, test_files) =
            (self.aliases.clone(), self.architectures.clone(), self.test_files.clone());
        Self { settings, short_pointers, own: Index::of(&files), standard, files, aliases, architectures, test_files }
    }
}
