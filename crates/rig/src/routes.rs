//! `routes`: routes that take every transition of a chart, in words and as a table.

pub use route::Aim;

use crate::coverage::Reached;
use crate::generate::destination::faults_path;
use crate::generate::transcript::{self, Case, Expects};
use crate::generate::{Existing, Generation, GoalKind, Request, refused, searching};
use crate::{Progress, Workspace};
use chart::TransitionId;
use chartcode::program::ExprKind;
use chartcode::{Goal, Lowered, Shape};
use route::{Planned, Refused};
use source::{Diagnostic, Span};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

pub struct Order<'a> {
    /// May be left out where there is one chart.
    pub unit: Option<String>,
    pub aim: Aim,
    /// With none, nothing is written.
    pub out: Option<PathBuf>,
    pub existing: Existing,
    pub assume: Vec<String>,
    pub fix: Vec<String>,
    pub seed: u64,
    pub budget: Duration,
    /// Ends the search early; what it has found is routed.
    pub stop: &'a AtomicBool,
}

impl Default for Order<'_> {
    /// What `tickrig routes` does with no flags.
    fn default() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let (unit, out, assume, fix, seed) = Default::default();
        let budget = Duration::from_secs(20);
        Self { unit, aim: Aim::Tour, out, existing: Existing::Refuse, assume, fix, seed, budget, stop: &NEVER }
    }
}

pub struct Step {
    /// `Jammed := FALSE, push`, `wait T#10s`.
    pub action: String,
    /// In the order in which they are taken.
    pub transitions: Vec<TransitionId>,
    /// The same, in words.
    pub descriptions: Vec<String>,
}

pub struct Route {
    /// That of its case.
    pub name: String,
    pub steps: Vec<Step>,
}

pub struct Routing {
    pub unit: String,
    /// Each has passed as a case of a table.
    pub routes: Vec<Route>,
    /// What became of each transition, the faults that were met, and the files that were written.
    pub generation: Generation,
}

/// `3: Locked -> Open`, for the column `Step`.
fn step_name(number: usize, taken: &[TransitionId], shape: &Shape) -> String {
    const MOST_NAMED: usize = 3;
    let more = (taken.len() > MOST_NAMED).then(|| format!("{} more", taken.len() - MOST_NAMED));
    let named: Vec<_> = taken.iter().take(MOST_NAMED).map(|&id| shape.arrow(id)).chain(more).collect();
    if named.is_empty() { number.to_string() } else { format!("{number}: {}", named.join(" and ")) }
}

/// In nanoseconds. Times that end within one cycle would all end together, and the first written would hide the others.
fn fitting_cycle(lowered: &Lowered, usual: u64) -> u64 {
    const MILLISECOND: u64 = 1_000_000;
    let mut times = lowered.typed.transitions.iter().flat_map(|code| &code.times).map(|(time, _)| &time.kind);
    let is_uneven = |time: &ExprKind| matches!(time, ExprKind::Constant { bits, .. } if !(bits * MILLISECOND).is_multiple_of(usual));
    if times.any(is_uneven) { usual.min(MILLISECOND) } else { usual }
}

impl Workspace<'_> {
    pub fn routes(&self, order: &Order<'_>, progress: &dyn Progress) -> Result<Routing, Vec<Diagnostic>> {
        let (chart, _) = self.chosen_chart(order.unit.as_deref())?;
        // Routes are those of the chart alone.
        if self.architecture_of(&chart.unit).is_some() {
            return self.reopened(chart.file.as_ref())?.routes(order, progress);
        }
        self.threads.install(|| self.route(order, progress))
    }

    fn route(&self, order: &Order<'_>, progress: &dyn Progress) -> Result<Routing, Vec<Diagnostic>> {
        let (started, (chart, lowered)) = (Instant::now(), self.chosen_chart(order.unit.as_deref())?);
        // Routes that are not written are still replayed from a table's bytes.
        let (out, existing) =
            order.out.clone().map_or(("routes.csv".into(), Existing::Overwrite), |out| (out, order.existing));
        let files = [
            self.destination(out.clone(), &chart.unit, existing, false)?,
            self.destination(faults_path(&out), &chart.unit, existing, true)?,
        ];
        let request = Request {
            unit: chart.unit.clone(),
            criteria: vec![GoalKind::Transition],
            cycle: self
                .cycle
                .unwrap_or_else(|| fitting_cycle(lowered, table::default_cycle(&chart.unit, &self.library, None))),
            assume: order.assume.clone(),
            fix: order.fix.clone(),
            ..Request::default()
        };
        let subject = self.subject(&request)?;
        let transition =
            |&(goal, span): &(Goal, Span)| if let Goal::Transition(id) = goal { Some((span, id)) } else { None };
        let ids: HashMap<Span, TransitionId> = chart.goals.iter().filter_map(transition).collect();
        let transitions: Vec<_> = subject.goals.iter().map(|goal| ids[&goal.span]).collect();
        let limits = (order.seed, order.budget.saturating_sub(started.elapsed()), order.stop);
        let planned = searching(&subject, limits, &[], self.sources, progress, |options| {
            route::plan(&subject, lowered, &transitions, order.aim, options)
        });
        let Planned { routes, generated } = planned.map_err(|cause| match cause {
            Refused::Subject(refusal) => refused(refusal, &request),
            Refused::TooManySteps => {
                let message = format!("the short routes have more than {} steps in all", route::MOST_STEPS);
                vec![Diagnostic::error(Span::NONE, message).hint("leave out `--short`")]
            }
        })?;

        let shape = &lowered.shape;
        let case = |index: usize, script| {
            let steps = routes.get(index)?.iter().zip(1..).map(|(leg, number)| step_name(number, &leg.taken, shape));
            Some(Case {
                name: format!("route {}", index + 1),
                script,
                expects: Expects::Recorded,
                steps: steps.collect(),
            })
        };
        let (mut generation, replays) =
            self.settle(&subject, &generated, &files, &request.criteria, Reached::default(), &case)?;
        let step = |leg: &route::Leg| Step {
            action: transcript::in_words(&subject, &leg.step, leg.passes),
            transitions: leg.taken.clone(),
            descriptions: leg.taken.iter().map(|&id| shape.describe(id)).collect(),
        };
        let route = |&index: &usize| Route {
            name: format!("route {}", index + 1),
            steps: routes[index].iter().map(step).collect(),
        };
        let routes = replays[0].kept.iter().map(route).collect();
        if order.out.is_some() {
            generation.write(&replays, &files)?;
        }
        Ok(Routing { unit: chart.unit.clone(), routes, generation })
    }
}
