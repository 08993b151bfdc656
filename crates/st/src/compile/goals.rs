//! Which goals count: those in the code that the testee reaches, and not those of a plant model.

use super::Compiler;
use ir::walk::{self, Node, Use};
use ir::{FunctionId, Place, Root};
use rustc_hash::FxHashSet;

impl Compiler<'_> {
    /// The testee's body and public members, whether or not a table calls them.
    pub(super) fn reach_testee(&mut self) -> Vec<FunctionId> {
        let body = self.bench.testee_class.and_then(|class| Some((class, self.classes[&class].pou()?.clone())));
        let mut entries = Vec::new();
        for (owner, code) in body.into_iter().chain(self.public_members()) {
            let routine = self.routine(Some(owner), &code);
            entries.extend(self.report(routine).map(|routine| routine.function));
        }
        entries
    }

    pub(super) fn keep_goals_of(&mut self, entries: &[FunctionId]) {
        let foreign = self.machine.foreign.iter().flat_map(|connection| &connection.flags);
        let mut raised: FxHashSet<_> = foreign.flatten().copied().collect();
        for function in walk::reached(&self.machine, entries.iter().copied()) {
            walk::each(&self.machine.functions[function].body, &mut |node| {
                if let Node::Place(Place { root: Root::Global(global), .. }, Use::Assign) = node {
                    raised.insert(*global);
                }
            });
        }
        self.machine.goals.retain(|goal| raised.contains(&goal.flags[0]));
        self.machine.goals.sort_by_key(ir::Goal::key);
    }
}
