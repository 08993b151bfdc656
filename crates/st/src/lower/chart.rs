//! What only a chart's block has: its goals, its faults, and the meaning of `State = Open`.

use super::{Body, Value, build};
use crate::Ident;
use crate::ast::{self, Argument, ExprKind, Operator};
use crate::chart::{FAULT, IS_IN, STATE, STATE_GOAL, STATES, TRANSITION_GOAL, unescaped};
use crate::compile::Checked;
use ir::arithmetic::Comparison;
use ir::{Block, GoalKind};
use source::Span;

impl Body<'_, '_> {
    /// The chart that this code is part of.
    pub(super) fn chart(&self) -> Option<&ast::Pou> {
        self.compiler.classes[&self.context.scope.owner?].pou().map(|pou| &**pou).filter(|pou| pou.is_chart())
    }

    /// `None` for any other call.
    pub(super) fn chart_statement(&mut self, callee: &ast::Expr, arguments: &[Argument]) -> Option<Block> {
        let (chart, ExprKind::Name(name)) = (self.chart()?, &callee.kind) else { return None };
        let kind = match &*name.text {
            STATE_GOAL => GoalKind::State,
            TRANSITION_GOAL => GoalKind::Transition,
            method => {
                let message = chart.members.get(method)?[0].attributes.get(FAULT)?.value.as_deref()?;
                return Some(vec![build::statement(ir::StmtKind::Fault(unescaped(message).into()), name.span)]);
            }
        };
        // The description stands between backticks.
        let quoted = arguments.first()?.value.as_ref()?.span;
        Some(self.reaching(kind, Span { start: quoted.start + 1, end: quoted.end - 1, ..quoted }, "", Block::new()))
    }

    /// Outside the chart, `State = Open` holds when that state is active at any level, as a `State` cell does.
    pub(super) fn state_test(
        &mut self,
        operator: Operator,
        operands: [&ast::Expr; 2],
        span: Span,
    ) -> Option<Checked<Value>> {
        let Operator::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)) = operator else { return None };
        let is_state =
            |expr: &ast::Expr| matches!(&expr.kind, ExprKind::Name(name) | ExprKind::Member(_, name) if name.is(STATE));
        let [state, wanted] = if is_state(operands[0]) { operands } else { [operands[1], operands[0]] };
        if !is_state(state)
            || is_state(wanted)
            || self.chart().is_some()
            || !self.value(state, None).is_ok_and(|value| self.enum_has(value.ty, STATES))
        {
            return None;
        }
        let method = Ident::new(IS_IN, state.span);
        let callee = match &state.kind {
            ExprKind::Member(instance, _) => ExprKind::Member(instance.clone(), method),
            _ => ExprKind::Name(method),
        };
        let argument = Argument { name: None, output: false, negated: false, value: Some(wanted.clone()) };
        let test = ast::Expr { kind: ExprKind::Call(Box::new(ast::Expr { kind: callee, span }), vec![argument]), span };
        Some(self.value(
            &if comparison == Comparison::Equal {
                test
            } else {
                ast::Expr { kind: ExprKind::Not(Box::new(test)), span }
            },
            None,
        ))
    }
}
