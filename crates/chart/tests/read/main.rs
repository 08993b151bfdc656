//! Each reader, from a file's bytes to its charts or errors.

mod damage;
mod outline;
mod plantuml;
mod scxml;
mod xmi;

/// Compares line by line, without the indentation.
#[track_caller]
fn check(name: &str, text: &str, expected: &str) {
    let expected: Vec<_> = expected.trim().lines().map(str::trim).collect();
    let found = outline::outline(name, text.as_bytes());
    assert!(found == expected.join("\n"), "expected:\n{}\n\nfound:\n{found}", expected.join("\n"));
}

fn chart(name: &str, text: &str) -> chart::Chart {
    chart::read::file(name, text.as_bytes(), &source::Sources::default()).remove(0).chart.unwrap()
}

fn at(text: &str, span: source::Span) -> &str {
    &text[span.start as usize..span.end as usize]
}
