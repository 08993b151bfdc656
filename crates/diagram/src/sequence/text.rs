//! A sequence diagram as PlantUML and as Mermaid.

use super::{Item, Sequence};
use crate::mermaid::{escaped, in_yaml};
use crate::plantuml::markup::{self, prose};

impl Sequence {
    /// `remark` becomes a comment.
    pub fn plantuml(&self, remark: &str) -> String {
        let code = |text: &str| markup::escaped(text, &['\\']);
        let mut lines = vec!["@startuml".to_owned(), format!("' {remark}"), format!("title {}", prose(&self.title))];
        lines.extend(
            self.lifelines
                .iter()
                .enumerate()
                .map(|(index, name)| format!("participant \"{}\" as p{index}", prose(name))),
        );
        lines.extend(self.items.iter().map(|item| match item {
            Item::Call { from, to, text } => format!("p{from} -> p{to} : {}\nactivate p{to}", code(text)),
            Item::Reply { from, text, .. } if text.is_empty() => format!("deactivate p{from}"),
            Item::Reply { from, to, text } => format!("p{from} --> p{to} : {}\ndeactivate p{from}", code(text)),
            Item::Signal { from, to, text } => format!("p{from} ->> p{to} : {}", code(text)),
            Item::Note { over, text, is_failure } => {
                format!("note over p{over}{} : {}", if *is_failure { " #FFD7D7" } else { "" }, code(text))
            }
            Item::Heading(text) => format!("== {} ==", markup::escaped(text, &['\\', '='])),
            Item::Gap(text) => format!("... {} ...", prose(text)),
            Item::Loop(text) => format!("loop {}", prose(text)),
            Item::End => "end".to_owned(),
        }));
        lines.join("\n") + "\n@enduml\n"
    }

    pub fn mermaid(&self, remark: &str) -> String {
        let (last, mut lines) = (self.lifelines.len() - 1, Vec::new());
        lines.extend(
            self.lifelines.iter().enumerate().map(|(index, name)| format!("participant p{index} as {}", escaped(name))),
        );
        lines.extend(self.items.iter().map(|item| match item {
            Item::Call { from, to, text } => format!("p{from}->>+p{to}: {}", escaped(text)),
            Item::Reply { from, text, .. } if text.is_empty() => format!("deactivate p{from}"),
            Item::Reply { from, to, text } => format!("p{from}-->>-p{to}: {}", escaped(text)),
            Item::Signal { from, to, text } => format!("p{from}-)p{to}: {}", escaped(text)),
            Item::Note { over, text, .. } => format!("Note over p{over}: {}", escaped(text)),
            Item::Heading(text) => format!("Note over p0,p{last}: {}", escaped(text)),
            Item::Gap(text) => format!("Note over p0,p{last}: … {} …", escaped(text)),
            Item::Loop(text) => format!("loop {}", escaped(text)),
            Item::End => "end".to_owned(),
        }));
        let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
        format!("---\ntitle: \"{}\"\n---\nsequenceDiagram\n  %% {remark}\n{body}", in_yaml(&self.title))
    }
}
