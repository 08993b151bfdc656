//! The program as source text.

pub mod c;
pub mod st;

use crate::program::{Expr, ExprKind, Program};

/// A real as both languages read it.
fn real(value: f64, is_single: bool) -> String {
    let text = if is_single { format!("{:?}", value as f32) } else { format!("{value:?}") };
    if text.contains('.') { text } else { text.replace('e', ".0e") }
}

/// Users' text on one line of a comment, in either language.
fn remark(text: &str) -> String {
    let line: String = text
        .chars()
        .map(|character| if character.is_control() || character == '`' { ' ' } else { character })
        .collect();
    line.replace("*/", "* /").replace("/*", "/ *").replace("??", "? ?").replace('\\', "/")
}

impl Program {
    fn uses(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        for function in self.callees_first() {
            crate::program::each(&self.functions[function].body, &mut |statement| {
                found = found || statement.expressions().iter().any(|expr| expr.any(&test));
            });
        }
        found
    }

    pub fn uses_clock(&self) -> bool {
        self.uses(|expr| matches!(expr.kind, ExprKind::Clock))
    }
}
