//! Which names a chart's code reads and assigns.

use crate::code::{Expr, ExprKind, Stmt, StmtKind};
use crate::{Chart, TriggerKind};
use rustc_hash::{FxHashMap, FxHashSet};
use source::Span;

/// Of a name with dots, the first part counts.
#[derive(Default)]
pub struct Usage {
    /// With the first place of each.
    pub named: FxHashMap<String, Span>,
    pub assigned: FxHashSet<String>,
}

impl Usage {
    pub fn of(chart: &Chart) -> Self {
        let mut usage = Self::default();
        for (_, vertex) in chart.vertices.iter() {
            let actions = vertex.entry.iter().chain(&vertex.exit).chain(&vertex.during);
            actions.for_each(|action| usage.statements(&action.statements));
        }
        for (_, transition) in chart.transitions.iter() {
            transition.effect.iter().for_each(|effect| usage.statements(&effect.statements));
            transition.guard.iter().flat_map(|guard| &guard.condition).for_each(|guard| usage.expression(guard));
            for trigger in &transition.triggers {
                if let TriggerKind::After(value) | TriggerKind::When(value) = &trigger.kind {
                    usage.expression(value);
                }
            }
        }
        usage
    }

    fn name(&mut self, name: &str, span: Span) -> String {
        let first = name.split('.').next().unwrap_or(name).to_owned();
        self.named.entry(first.clone()).or_insert(span);
        first
    }

    fn expression(&mut self, expression: &Expr) {
        if let ExprKind::Name(name) = &expression.kind {
            self.name(name, expression.span);
        }
        expression.operands().iter().for_each(|operand| self.expression(operand));
    }

    fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match &statement.kind {
                StmtKind::Assign { target, target_span, value } => {
                    let target = self.name(target, *target_span);
                    self.assigned.insert(target);
                    self.expression(value);
                }
                StmtKind::Call(_, arguments) => arguments.iter().for_each(|argument| self.expression(argument)),
                StmtKind::If { arms, otherwise } => {
                    for (condition, body) in arms {
                        self.expression(condition);
                        self.statements(body);
                    }
                    self.statements(otherwise);
                }
                _ => {}
            }
        }
    }
}
