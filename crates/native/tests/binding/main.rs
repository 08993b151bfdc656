//! The runtime and the search, through a binding that is written by hand.

use ir::Elementary;
use native::search::{self, Generated, Interface, Purpose};
use native::*;
use source::{Sources, Span};
use std::path::Path;
use std::time::Duration;

fn testee() -> Testee {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/binding");
    let (int, bytes) = (Type::Scalar(Elementary::Dint), Type::List(Elementary::Usint));
    let field = |name: &str, ty: &Type| Field { name: name.to_owned(), ty: ty.clone(), range: None };
    let operation = |name: &str, parameter| Operation {
        names: vec![name.to_owned()],
        parameters: vec![parameter],
        result: Some(int.clone()),
        is_input: true,
        component: None,
        relays: None,
    };
    let (compiler, others, flags, link_flags, registers) = Default::default();
    let (language, unit) = (Language::C, vec![folder.join("lock.c")]);
    let binding = Binding {
        name: "lock".to_owned(),
        span: Span::NONE,
        build: Build { language, compiler, folder: folder.clone(), unit, others, flags, link_flags, registers },
        glue: include_str!("glue.c").to_owned(),
        operations: vec![operation("press", field("key", &int)), operation("frame", field("bytes", &bytes))],
        stubs: vec![Stub { name: "sensor".to_owned(), component: "TC_sensor".to_owned(), parameters: Vec::new() }],
        answers: vec![field("sensor", &int)],
        variables: Vec::new(),
    };
    Testee::new(binding, Cache::at(Path::new(env!("CARGO_TARGET_TMPDIR"))).unwrap(), &folder)
}

fn generate(testee: &Testee, wanted: &[bool], threads: usize) -> Generated {
    let (budget, stop) = (Duration::from_secs(120), &false.into());
    let options = search::Options { seed: 1, budget, stop, wanted, faults: true, progress: &|_| {} };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| search::generate(testee, &Interface::of(&testee.binding, 10_000_000), &options)).unwrap()
}

#[test]
fn search_opens_codes_counters_waits_and_checksums_whatever_the_threads() {
    let (testee, sources) = (testee(), Sources::default());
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
        (goals.len(), ["lock.c:13:5 in press", "lock.c:22:9 in press"].map(String::from).into())
    );
    let scripts = |generated: Generated| generated.cases.into_iter().map(|case| case.script).collect::<Vec<_>>();
    assert_eq!(scripts(alone), scripts(together));
}
