//! An object file's symbols, and its debug information as a tree.

use gimli::{AttributeValue, DwAt, DwTag, EndianSlice, RelocateReader, RunTimeEndian};
use object::{Object, ObjectSection, ObjectSymbol};
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::path::PathBuf;

pub(crate) enum Value {
    Text(String),
    Number(i128),
    Entry(usize),
}

pub(crate) struct Entry {
    pub tag: DwTag,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    attributes: Vec<(DwAt, Value)>,
}

#[derive(Default)]
pub(crate) struct Entries {
    pub all: Vec<Entry>,
    files: HashMap<i128, PathBuf>,
    pub defined: BTreeSet<String>,
    pub undefined: BTreeSet<String>,
}

/// In an object file, references between sections are still relocations.
#[derive(Debug, Default)]
struct Relocations(object::read::RelocationMap);

impl gimli::Relocate for &Relocations {
    fn relocate_address(&self, offset: usize, value: u64) -> gimli::Result<u64> {
        Ok(self.0.relocate(offset as u64, value))
    }

    fn relocate_offset(&self, offset: usize, value: usize) -> gimli::Result<usize> {
        Ok(self.0.relocate(offset as u64, value as u64) as usize)
    }
}

type Reader<'a> = RelocateReader<EndianSlice<'a, RunTimeEndian>, &'a Relocations>;

impl Entries {
    pub fn read(bytes: &[u8]) -> Result<Self, Box<dyn Error>> {
        let file = object::File::parse(bytes)?;
        let mut entries = Self::default();
        let prefix = if file.format() == object::BinaryFormat::MachO { "_" } else { "" };
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let name = symbol.name()?;
            let set = if symbol.is_undefined() { &mut entries.undefined } else { &mut entries.defined };
            set.insert(name.strip_prefix(prefix).unwrap_or(name).to_owned());
        }
        let sections = gimli::DwarfSections::load(|id| match file.section_by_name(id.name()) {
            Some(section) => {
                Ok::<_, object::Error>((section.uncompressed_data()?, Relocations(section.relocation_map()?)))
            }
            None => Ok((Cow::default(), Relocations::default())),
        })?;
        let endian = if file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
        let dwarf =
            sections.borrow(|(data, relocations)| RelocateReader::new(EndianSlice::new(data, endian), relocations));
        if let Some(header) = dwarf.units().next()? {
            entries.read_unit(dwarf.unit(header)?.unit_ref(&dwarf))?;
        }
        Ok(entries)
    }

    fn read_unit(&mut self, unit: gimli::UnitRef<'_, Reader<'_>>) -> gimli::Result<()> {
        let text = |value| unit.attr_string(value).map(|text: Reader<'_>| source::decode(text.inner().slice()));
        if let Some(header) = unit.line_program.as_ref().map(|program| program.header()) {
            let start = PathBuf::from(
                unit.comp_dir.as_ref().map(|dir| source::decode(dir.inner().slice())).unwrap_or_default(),
            );
            for index in 0..=header.file_names().len() as u64 {
                let Some(file) = header.file(index) else { continue };
                let folder = file.directory(header).map(text).transpose()?.unwrap_or_default();
                self.files.insert(index.into(), crate::normal(&start.join(folder).join(text(file.path_name())?)));
            }
        }
        let (mut cursor, mut path, mut indices) = (unit.entries(), Vec::new(), HashMap::new());
        while let Some(entry) = cursor.next_dfs()? {
            let attributes = entry.attrs().iter().filter_map(|attribute| {
                let value = match attribute.raw_value() {
                    AttributeValue::UnitRef(offset) => Value::Entry(offset.0),
                    AttributeValue::Flag(flag) => Value::Number(flag.into()),
                    AttributeValue::Sdata(number) => Value::Number(number.into()),
                    other => match other.udata_value() {
                        Some(number) => Value::Number(number.into()),
                        None => Value::Text(text(other).ok()?),
                    },
                };
                Some((attribute.name(), value))
            });
            let index = self.all.len();
            path.truncate(entry.depth().max(0) as usize);
            let parent = path.last().copied();
            self.all.push(Entry { tag: entry.tag(), parent, children: Vec::new(), attributes: attributes.collect() });
            if let Some(parent) = parent {
                self.all[parent].children.push(index);
            }
            path.push(index);
            indices.insert(entry.offset().0, index);
        }
        for entry in &mut self.all {
            entry.attributes.retain_mut(|(_, value)| match value {
                Value::Entry(target) => indices.get(target).map(|&index| *target = index).is_some(),
                _ => true,
            });
        }
        Ok(())
    }

    pub fn own(&self, entry: usize, name: DwAt) -> Option<&Value> {
        self.all[entry].attributes.iter().find(|(its, _)| *its == name).map(|(_, value)| value)
    }

    /// The entry that declares what this one defines; else itself.
    pub fn declaration(&self, entry: usize) -> usize {
        match self.own(entry, gimli::DW_AT_specification).or(self.own(entry, gimli::DW_AT_abstract_origin)) {
            Some(&Value::Entry(other)) => self.declaration(other),
            _ => entry,
        }
    }

    fn value(&self, entry: usize, name: DwAt) -> Option<&Value> {
        self.own(entry, name).or_else(|| self.own(self.declaration(entry), name))
    }

    pub fn text(&self, entry: usize, name: DwAt) -> Option<&str> {
        if let Value::Text(text) = self.value(entry, name)? { Some(text) } else { None }
    }

    pub fn number(&self, entry: usize, name: DwAt) -> Option<i128> {
        if let Value::Number(number) = self.value(entry, name)? { Some(*number) } else { None }
    }

    pub fn flag(&self, entry: usize, name: DwAt) -> bool {
        self.number(entry, name).is_some_and(|number| number != 0)
    }

    pub fn name(&self, entry: usize) -> Option<&str> {
        self.text(entry, gimli::DW_AT_name)
    }

    pub fn type_of(&self, entry: usize) -> Option<usize> {
        if let Value::Entry(ty) = self.value(entry, gimli::DW_AT_type)? { Some(*ty) } else { None }
    }

    pub fn file(&self, entry: usize) -> Option<&PathBuf> {
        self.files.get(&self.number(entry, gimli::DW_AT_decl_file)?)
    }

    pub fn children(&self, entry: usize, tag: DwTag) -> impl Iterator<Item = usize> {
        self.all[entry].children.iter().copied().filter(move |&child| self.all[child].tag == tag)
    }
}
