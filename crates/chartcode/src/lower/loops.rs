//! Pseudostates that lead back to themselves. The call that would close the loop sets a flag, so that nothing recurses.

use super::Lowerer;
use crate::build::{self, assign, boolean, when};
use crate::program::{self, BOOL, Block, Expr, FunctionId, Role, StmtKind};

impl Lowerer<'_, '_> {
    /// With no loop, each pseudostate leads straight to states of its own region.
    pub(super) fn may_loop(&self) -> bool {
        let shape = self.shape;
        let mut onward =
            shape.chart.transitions.iter().filter(|(_, transition)| !shape.kind(transition.source).is_state());
        onward.any(|(_, own)| {
            own.targets
                .iter()
                .any(|&target| !shape.kind(target).is_state() || !shape.contains(shape.region_of(own.source), target))
        })
    }

    pub(super) fn break_loops(&mut self) {
        let order = self.typer.program.callees_first();
        let mut places = vec![0; self.typer.program.functions.len()];
        order.iter().enumerate().for_each(|(place, function)| places[function.index()] = place);
        let mut flags: Vec<(FunctionId, Expr)> = Vec::new();
        for &function in &order {
            let mut body = std::mem::take(&mut self.typer.program.functions[function].body);
            program::each_mut(&mut body, &mut |statement| {
                let StmtKind::Call(callee, _) = statement.kind else { return };
                if places[callee.index()] >= places[function.index()] {
                    let known = flags.iter().find(|(own, _)| *own == callee).map(|(_, flag)| flag.clone());
                    let name = format!("again_{}", self.typer.program.functions[callee].ident);
                    let flag = known.clone().unwrap_or_else(|| self.typer.keep(&name, BOOL, Role::Scratch, ""));
                    flags.extend(known.is_none().then(|| (callee, flag.clone())));
                    *statement = assign(flag, boolean(true));
                }
            });
            self.define(function, body);
        }
        let go_on = self.go_on;
        let Some(any) = build::any(flags.iter().map(|(_, flag)| flag.clone())) else {
            return self
                .typer
                .program
                .functions
                .iter_mut()
                .for_each(|(_, function)| remove_calls(&mut function.body, go_on));
        };
        let again =
            |(callee, flag): (_, Expr)| when(flag.clone(), vec![assign(flag, boolean(false)), build::call(callee, [])]);
        let body = self.bounded(go_on, any, flags.into_iter().map(again).collect());
        self.define(go_on, vec![body]);
    }
}

fn remove_calls(block: &mut Block, function: FunctionId) {
    block.retain(|statement| !matches!(statement.kind, StmtKind::Call(callee, _) if callee == function));
    for statement in block {
        if let StmtKind::If(arms, _) = &mut statement.kind {
            arms.iter_mut().for_each(|(_, body)| remove_calls(body, function));
        }
    }
}
