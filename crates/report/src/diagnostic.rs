//! Draws a diagnostic with its source lines.

use crate::excerpt::Excerpt;
use crate::text::{LINE_WIDTH, printable, shorten};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use source::{Diagnostic, Location, Severity, Sources};
use std::io::{self, Write};

/// Writes the message, its place, its notes and its hint, and then an empty line.
pub fn diagnostic(out: &mut dyn Write, diagnostic: &Diagnostic, sources: &Sources) -> io::Result<()> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    // The lines after a colon are another program's output, such as a compiler's.
    let (message, output) = diagnostic.message.split_once(":\n").unwrap_or((&diagnostic.message, ""));
    let title = Group::with_title(level.clone().primary_title(shorten(message)));
    let mut groups = with_place(title, level, sources.locate(diagnostic.span));
    if let Some(hint) = &diagnostic.hint
        && let Some(last) = groups.pop()
    {
        groups.push(last.element(Level::HELP.with_name("hint").message(shorten(hint))));
    }
    for (span, note) in &diagnostic.notes {
        let title = Group::with_title(Level::NOTE.secondary_title(shorten(note)));
        groups.extend(with_place(title, Level::NOTE, sources.locate(*span)));
    }
    // Wide enough that the renderer never cuts an excerpt again.
    let renderer = Renderer::styled().term_width(2 * LINE_WIDTH);
    // Drawn together, a place and its snippet would have two empty lines between them.
    for group in groups {
        writeln!(out, "{}", renderer.render(&[group]))?;
    }
    output.lines().try_for_each(|line| writeln!(out, "{}", shorten(line)))?;
    writeln!(out)
}

fn with_place<'a>(title: Group<'a>, level: Level<'a>, location: Option<Location>) -> Vec<Group<'a>> {
    let Some(location) = location else { return vec![title] };
    // The place stands apart from the snippet, which would count its column in the cut line.
    let place = title.element(Origin::path(printable(&location.to_string()).into_owned()));
    let Some(Excerpt { text, marked }) = Excerpt::of(&location) else { return vec![place] };
    let snippet = Snippet::source(text).line_start(location.line as usize);
    vec![place, Group::with_level(level).element(snippet.annotation(AnnotationKind::Primary.span(marked)))]
}
