use ir::{Elementary, GoalKind};
use native::*;
use source::{Sources, Span};
use std::path::Path;

/// Every operation takes an `int` or bytes, and returns an `int`. `sensor` is a stub, and `shown` a variable.
const GLUE: &str = r#"
#include "tickrig.h"
#include <stdlib.h>
int shown;
int sensor(int channel) {
    int value;
    tickrig_record(0), tickrig_give(&channel, sizeof channel);
    tickrig_answer(0), tickrig_take(&value, sizeof value);
    return value;
}
uint32_t receive(uint8_t *bytes) {
    uint32_t count;
    tickrig_answer(1), tickrig_take(&count, sizeof count), tickrig_take(bytes, count < 4 ? count : 4);
    return count;
}
void begin(void) __attribute__((weak)), finish(void) __attribute__((weak));
void tickrig_create(void) { if (begin) begin(); }
void tickrig_destroy(void) { if (finish) finish(); }
void tickrig_set(unsigned variable) { tickrig_take(&shown, sizeof shown); }
void tickrig_get(unsigned variable) { tickrig_give(&shown, sizeof shown); }
int run(int number), frame(const uint8_t *bytes, uint32_t length) __attribute__((weak));
static int call(unsigned operation, int number) {
    if (operation == 0) return run(number);
    uint8_t *bytes = (uint8_t *)malloc(number);
    tickrig_take(bytes, number);
    int result = frame(bytes, number);
    return free(bytes), result;
}
void tickrig_call(unsigned operation) {
    int number;
    tickrig_take(&number, sizeof number);
#ifdef __cplusplus
    try { number = call(operation, number); } catch (int) { return tickrig_threw("int"); }
#else
    number = call(operation, number);
#endif
    tickrig_returned(), tickrig_give(&number, sizeof number);
}
"#;

pub struct Unit {
    pub folder: tempfile::TempDir,
    pub binding: Binding,
}

pub struct Ran {
    /// For each case, its name and what went wrong in it.
    pub verdicts: Vec<String>,
    /// The line and way of each goal, and whether it was reached.
    pub goals: Vec<(u32, &'static str, bool)>,
}

pub fn cache() -> Cache {
    Cache::at(Path::new(env!("CARGO_TARGET_TMPDIR"))).unwrap()
}

impl Unit {
    pub fn new(file: &str, text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (int, bytes) = (Type::Scalar(Elementary::Dint), Type::List(Elementary::Usint));
        let field = |name: &str, ty: &Type| Field { name: name.to_owned(), ty: ty.clone(), range: None };
        let operation = |name: &str, parameter| Operation {
            names: vec![format!("port.{name}"), name.to_owned()],
            parameters: vec![parameter],
            result: Some(int.clone()),
            is_input: text.contains(&format!("int {name}(")),
            component: None,
            relays: None,
        };
        let (compiler, others, flags, link_flags, registers) = Default::default();
        let (language, unit) =
            (if file.ends_with(".c") { Language::C } else { Language::Cpp }, vec![folder.path().join(file)]);
        let binding = Binding {
            name: "unit".to_owned(),
            span: Span::NONE,
            build: Build {
                language,
                compiler,
                folder: folder.path().into(),
                unit,
                others,
                flags,
                link_flags,
                registers,
            },
            glue: GLUE.to_owned(),
            operations: vec![operation("run", field("number", &int)), operation("frame", field("bytes", &bytes))],
            stubs: vec![Stub {
                name: "hal.sensor".to_owned(),
                component: "TC_hal".to_owned(),
                parameters: vec![Some(field("channel", &int))],
            }],
            answers: vec![field("hal.sensor", &int), field("hal.receive", &bytes)],
            variables: vec![Variable { field: field("shown", &int), is_input: false }],
        };
        let unit = Self { folder, binding };
        unit.write(file, text);
        unit
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn testee(&self) -> Testee {
        Testee::new(self.binding.clone(), cache(), self.folder.path())
    }

    /// Runs a table, which lacks its `Testee` row. Gives the first error if it cannot.
    pub fn try_run(&self, table: &str, criteria: &[GoalKind], mode: engine::Mode) -> Result<Ran, String> {
        let lines: String = table.lines().map(|line| format!("{}\n", line.trim())).collect();
        self.write("t.csv", &format!("Testee,unit\n{lines}"));
        let run = || {
            let sources = Sources::default();
            let mut library = st::Library::parse(&[], st::Settings::default(), &sources);
            Proxy::add(self.testee(), &mut library, &sources);
            let sheet = table::read(&self.folder.path().join("t.csv"), "t.csv", true, &library, &sources).remove(0);
            let table = table::Table::read(sheet.unwrap(), &library).unwrap();
            let plan = table::Plan::noting(criteria, &table, &library, &sources, table::Options::default());
            let plan = plan.map_err(|errors| errors[0].message.clone())?;
            let options = runner::Options { engine: engine::Options { mode, skip: true }, trace: false };
            let chains = runner::select(&table, &[], &sources);
            let finished = runner::run(&plan, &chains, options, runner::Turn::default(), &sources, &|_| {});
            let raised = finished.noted.by_any();
            let goal = |goal: &ir::Goal| (sources.locate(goal.span).unwrap().line, goal.way, raised.reaches(goal));
            let (verdicts, goals) = (finished.suite.cases.iter().map(verdict), finished.noted.goals.iter().map(goal));
            Ok(Ran { verdicts: verdicts.collect(), goals: goals.collect() })
        };
        rayon::ThreadPoolBuilder::new().num_threads(3).stack_size(st::STACK_SIZE).build().unwrap().install(run)
    }

    /// Both engines give these verdicts, in which `…` stands for any text.
    #[track_caller]
    pub fn check(&self, table: &str, expected: &[&str]) {
        for mode in [engine::Mode::Interpreter, engine::Mode::Jit] {
            self.check_on(mode, table, expected);
        }
    }

    #[track_caller]
    pub fn check_on(&self, mode: engine::Mode, table: &str, expected: &[&str]) {
        let verdicts = self.try_run(table, &[], mode).unwrap_or_else(|error| panic!("{error}")).verdicts;
        let fits = |(verdict, expected): (&String, &&str)| match expected.split_once('…') {
            Some((start, end)) => verdict.starts_with(start) && verdict.ends_with(end),
            None => verdict == expected,
        };
        assert!(verdicts.len() == expected.len() && verdicts.iter().zip(expected).all(fits), "{verdicts:#?}");
    }
}

fn verdict(case: &result::Case) -> String {
    let finding = |finding: &result::Finding| {
        let calls = finding.call_chain.iter().map(|frame| format!(" in {}:{}", frame.name, frame.location.line));
        let hint = finding.hint.iter().map(|hint| format!(" ({hint})"));
        format!(": {}{}", finding.message, calls.chain(hint).collect::<String>())
    };
    format!("{}{}", case.name, case.findings.iter().map(finding).collect::<String>())
}
