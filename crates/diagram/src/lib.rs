//! Draws a statechart or a sequence diagram as SVG, and prints it as PlantUML and as Mermaid. No I/O.

mod caption;
mod drawing;
mod layout;
mod mermaid;
mod overlay;
mod plantuml;
mod sequence;
mod svg;
#[cfg(test)]
mod tests;
mod text;

pub use layout::MOST_DRAWN;
pub use mermaid::mermaid;
pub use overlay::Overlay;
pub use plantuml::plantuml;
pub use sequence::{Item, Sequence};
pub use svg::svg;
