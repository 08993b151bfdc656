//! Reads and writes `arch.toml`.

use crate::Checked;
use serde::{Deserialize, Serialize};
use source::{Diagnostic, FileId, Sources, Span};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FORMAT: i64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// A function block.
    St,
    Chart,
    C,
    #[serde(rename = "c++", alias = "cpp")]
    Cpp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stimulation {
    /// Through what is marked as a relay operation.
    Ports,
    /// Through the unit's public operations, and every helper.
    Direct,
}

/// Paths are from the architecture's folder.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    format: i64,
    pub unit: String,
    pub language: Language,
    /// The unit's files, or folders of them.
    pub sources: Vec<PathBuf>,
    pub stimulation: Stimulation,
    /// Operations that join the input interface, and those that leave it. `*` stands for any text.
    #[serde(default)]
    pub include: Vec<String>,
    #[serde(default)]
    pub exclude: Vec<String>,
    #[serde(default)]
    pub show_relay_calls: bool,
    /// For `operation.parameter` or an answer: the least and greatest value that generation may choose.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ranges: BTreeMap<String, (f64, f64)>,
    /// The values of those arguments of FB_init or the constructor that no component stands for, in the unit's language.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub arguments: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Build::is_empty")]
    pub build: Build,
}

/// For C and C++.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub struct Build {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler: Option<String>,
    pub flags: Vec<String>,
    pub link_flags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compile_commands: Option<PathBuf>,
    /// Further sources that the unit needs, and that coverage leaves out.
    pub others: Vec<PathBuf>,
    /// Folders whose headers hide those of the same name.
    pub shadow: Vec<PathBuf>,
    /// The first address of each range that is mapped to RAM, and the one after its last.
    pub registers: Vec<(u64, u64)>,
}

impl Build {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Language {
    pub fn is_native(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }
}

/// The sources to read along with an architecture of a block or chart, by the text of its settings.
pub fn plc_sources(text: &str) -> Vec<PathBuf> {
    let config = toml::from_str::<Config>(text).ok().filter(|config| !config.language.is_native());
    config.map(|config| config.sources).unwrap_or_default()
}

impl Config {
    pub fn new(unit: &str, language: Language, sources: Vec<PathBuf>, stimulation: Stimulation) -> Self {
        let (include, exclude, show_relay_calls, ranges, arguments, build) = Default::default();
        let unit = unit.to_owned();
        Self {
            format: FORMAT,
            unit,
            language,
            sources,
            stimulation,
            include,
            exclude,
            show_relay_calls,
            ranges,
            arguments,
            build,
        }
    }

    /// The file's first text, with a comment on each key.
    pub fn text(&self) -> Checked<String> {
        const COMMENTS: [(&str, &str); 7] = [
            ("sources", "The unit's files and folders, from this folder."),
            (
                "stimulation",
                "What generation calls: \"ports\" (what has the relay mark) or \"direct\" (the unit's operations and every helper).",
            ),
            ("include", "Operations to add to that, and to take from it, such as \"panel.start\" or \"panel.*\"."),
            ("show-relay-calls", "Whether scenarios show the test context's calls of relays and helpers."),
            ("[arguments]", "The arguments that the unit is made with."),
            ("[build]", "How the unit is compiled."),
            ("[ranges]", "What generation may choose for an argument or an answer."),
        ];
        let plain = toml::to_string(self).map_err(|cause| {
            Diagnostic::error(Span::NONE, format!("cannot write the settings: {cause}"))
                .hint("use paths that are valid Unicode")
        })?;
        let mut text =
            "# A test architecture. After a change to it, its components or its unit, run `tickrig arch sync`.\n"
                .to_owned();
        for line in plain.lines() {
            let comment = COMMENTS.iter().find(|(key, _)| line.split(' ').next() == Some(key));
            text.extend(comment.map(|(_, comment)| format!("# {comment}\n")));
            text.extend([line, "\n"]);
        }
        if self.ranges.is_empty() {
            text += "\n# What generation may choose for an argument or an answer:\n# [ranges]\n# \"panel.set.level\" = [0, 100]\n";
        }
        Ok(text)
    }

    fn parse(text: &str, file: FileId) -> Checked<Self> {
        let table = text.parse::<toml::Table>();
        if let Some(format) =
            table.ok().and_then(|table| table.get("format")?.as_integer()).filter(|&own| own != FORMAT)
        {
            let message = format!("this architecture has the format {format}, and this tickrig reads {FORMAT}");
            return Err(Diagnostic::error(find(text, file, "format"), message).hint("use the tickrig that wrote it"));
        }
        let config: Self = toml::from_str(text).map_err(|error| {
            let place = error.span().filter(|_| !error.message().starts_with("missing"));
            let span = place.map_or(Span::whole(file), |at| Span { file, start: at.start as u32, end: at.end as u32 });
            let mut names = error.message().split('`').skip(1).step_by(2);
            let found = Diagnostic::error(span, error.message().replace("field", "key"))
                .hint("each line is `key = value`, with text in \"quotes\" and lists in [brackets]");
            match names.next().filter(|_| error.message().starts_with("unknown")) {
                Some(unknown) => found.suggest(unknown, names),
                None => found,
            }
        })?;
        match config.ranges.iter().find(|(_, (low, high))| !(low <= high && low.is_finite() && high.is_finite())) {
            Some((name, _)) => {
                Err(Diagnostic::error(find(text, file, name), format!("the range of `{name}` holds no value"))
                    .hint("write the least value and then the greatest, as in `[0, 100]`"))
            }
            None => Ok(config),
        }
    }
}

/// The first place outside a comment at which these words stand.
fn find(text: &str, file: FileId, words: &str) -> Span {
    let is_setting = |at: usize| !text[..at].rsplit('\n').next().is_some_and(|line| line.contains('#'));
    let start = text.match_indices(words).map(|(at, _)| at).find(|&at| is_setting(at));
    start.map_or(Span::whole(file), |start| Span { file, start: start as u32, end: (start + words.len()) as u32 })
}

/// A folder with an `arch.toml`.
#[derive(Clone, Debug)]
pub struct Architecture {
    /// Absolute.
    pub folder: PathBuf,
    /// The folder as messages show it.
    pub name: String,
    pub config: Config,
    text: std::sync::Arc<str>,
    file: FileId,
}

impl Architecture {
    pub fn read(settings: &project::SourceFile, sources: &Sources) -> Checked<Self> {
        let (text, file) = (settings.text.clone(), sources.add_text(&settings.name, settings.text.clone()));
        let name = settings.name.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned();
        let folder = settings.path.parent().unwrap_or(&settings.path).to_owned();
        Ok(Self { folder, name, config: Config::parse(&text, file)?, text, file })
    }

    /// One that is not written yet. `folder` is absolute, and `name` is how the user gave it.
    pub fn planned(folder: &Path, name: &str, config: &Config, sources: &Sources) -> Checked<Self> {
        let name = format!("{}/{}", name.trim_end_matches(['/', '\\']), project::ARCHITECTURE_FILE);
        let path = folder.join(project::ARCHITECTURE_FILE);
        Self::read(&project::SourceFile { path, name, named: false, text: config.text()?.into() }, sources)
    }

    /// The text of its settings.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the settings have these words.
    pub fn span(&self, words: &str) -> Span {
        find(&self.text, self.file, words)
    }

    /// A path of the settings as an absolute one.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        project::absolute(&self.folder, path)
    }

    /// An absolute path as the settings of an architecture in `folder` hold it.
    pub fn relative(folder: &Path, path: &Path) -> PathBuf {
        let relative = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.to_owned());
        let text = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if text.is_empty() { ".".into() } else { text.into() }
    }
}
