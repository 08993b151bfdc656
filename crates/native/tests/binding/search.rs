use crate::support::Unit;
use native::Testee;
use native::search::{self, Generated, Interface, Purpose};
use source::Sources;
use std::time::Duration;

fn generate(testee: &Testee, wanted: &[bool], threads: usize) -> Generated {
    let (budget, stop) = (Duration::from_secs(120), &false.into());
    let options = search::Options { seed: 1, budget, stop, wanted, faults: true, progress: &|_| {} };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| search::generate(testee, &Interface::of(&testee.binding, 10_000_000), &options)).unwrap()
}

#[test]
fn search_opens_codes_counters_waits_and_checksums_whatever_the_threads() {
    let unit = Unit::new("lock.c", include_str!("lock.c"));
    let (testee, sources) = (unit.testee(), Sources::default());
    let goals = testee.goals(&sources).unwrap();
    assert_eq!(goals.iter().filter(|goal| goal.kind == ir::GoalKind::Branch).count(), 31);
    let [alone, together] = [1, 3].map(|threads| generate(&testee, &vec![true; goals.len()], threads));
    let (mut reached, mut faults) = (std::collections::BTreeSet::<u32>::new(), Vec::new());
    for case in &alone.cases {
        match &case.purpose {
            Purpose::Goal(_, goals) => reached.extend(goals),
            Purpose::Fault(fault) => faults.push(format!("{} in {}", fault.calls[0].1, fault.calls[0].0)),
        }
        assert!(case.script.len() <= 6, "{:?}", case.script);
    }
    assert_eq!(
        (reached.len(), faults),
        (goals.len(), ["lock.c:13:5 in run", "lock.c:22:9 in run"].map(String::from).into())
    );
    let scripts = |generated: Generated| generated.cases.into_iter().map(|case| case.script).collect::<Vec<_>>();
    assert_eq!(scripts(alone), scripts(together));
}

#[test]
fn search_starts_each_sequence_afresh_and_outlives_hangs_and_crashes() {
    let source = "#include <vector>\n#include <cstdlib>\nstd::vector<int> all{1};
        int run(int number) {
            all.push_back(number);
            if (number == 77) abort();
            while (number == 12345) all[0]++;
            if (all.size() == 4 && all[1] == 5) return 1;
            return 0;
        }";
    let unit = Unit::new("unit.cpp", source);
    let (testee, sources) = (unit.testee(), Sources::default());
    let is_last = |goal: &ir::Goal| sources.locate(goal.span).unwrap().line == 8;
    let wanted: Vec<_> = testee.goals(&sources).unwrap().iter().map(is_last).collect();
    let (mut faults, mut longest) = (Vec::new(), 0);
    for case in generate(&testee, &wanted, 2).cases {
        match case.purpose {
            Purpose::Goal(..) => longest = longest.max(case.script.iter().map(|step| step.passes).sum()),
            Purpose::Fault(fault) => {
                faults.push((fault.calls[0].1.line, fault.message[..4].to_owned(), case.script.len()))
            }
        }
    }
    faults.sort();
    assert_eq!((longest, faults), (3, vec![(6, "abor".to_owned(), 1), (7, "hang".to_owned(), 1)]));
}
