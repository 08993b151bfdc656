//! The other commands on charts: coverage, waveforms, `new`, `gen`, `mutate` and `export`.

use crate::support::Folder;
use serde_json::Value;

const TURNSTILE: &str = include_str!("../../../../../examples/turnstile/turnstile.puml");
const EQUIVALENT: &str = include_str!("../../../../../examples/sf_equivalent_chart/equivalent.puml");
const BLOCK: &str = include_str!("../../../../../examples/sf_equivalent/sf_equivalent.st");

fn goals(folder: &Folder, kind: &str) -> Vec<String> {
    let json: Value = serde_json::from_str(&folder.read("g.json")).unwrap();
    let goals =
        json.get("coverage").unwrap_or(&json)["goals"].as_array().unwrap().iter().filter(|goal| goal["kind"] == kind);
    goals
        .map(|goal| {
            format!("{} {} {}", goal["line"], goal["description"].as_str().unwrap(), goal["status"].as_str().unwrap())
        })
        .collect()
}

#[test]
fn coverage_counts_states_and_transitions() {
    let folder = Folder::with(&[("t.puml", TURNSTILE), ("t.csv", "Testee,Turnstile\nCall,State\ncoin(5),Locked")]);
    let output = folder.run("test --json g.json --fail-under transition=50");
    assert_eq!(output.status, 1);
    assert!(
        output.out.contains("t.puml:11: the transition `Open -> Locked after(10s)` is never taken"),
        "{}",
        output.out
    );
    assert_eq!(goals(&folder, "state"), ["6 Locked covered", "8 Open uncovered"]);
    assert_eq!(goals(&folder, "transition")[0], "7 Locked stays on coin [credit + cents < 200] covered");
}

#[test]
fn new_writes_the_columns_of_a_chart() {
    let folder = Folder::with(&[("t.puml", TURNSTILE)]);
    assert_eq!(folder.run("new --unit Turnstile --out t.csv").status, 0);
    assert_eq!(folder.read("t.csv").lines().last(), Some("Case,Step,Duration,Jammed,Call,State,Passed,Calls out"));
}

#[test]
fn gen_takes_each_transition_or_proves_that_it_cannot() {
    let chart = TURNSTILE.replace("@enduml", "Locked --> Rich : push [credit >= 200]\n@enduml");
    let folder = Folder::with(&[("t.puml", &chart)]);
    let output = folder.run("gen --unit Turnstile --out g.csv --json g.json --budget 2m --prove State<>Rich");
    assert_eq!(output.status, 0, "{}{}", output.out, output.err);
    let statuses: Vec<_> =
        goals(&folder, "transition").iter().map(|goal| goal.rsplit(' ').next().unwrap().to_owned()).collect();
    assert_eq!(statuses.iter().filter(|status| *status == "covered").count(), 4);
    assert!(goals(&folder, "transition").contains(&"12 Locked -> Rich on push [credit >= 200] unreachable".to_owned()));
    assert!(folder.read("g.csv").contains(",Open,0,unlock()"));
    assert_eq!(folder.run("test").status, 0);
}

#[test]
fn gen_finds_a_chart_that_never_settles() {
    let chart = "@startuml C\n'@ event set(int n)\n[*] --> A\nA --> B : set [n == 4711]\nB --> D\nD --> B\n@enduml";
    let output = Folder::with(&[("c.puml", chart)]).run("gen --unit C --out g.csv --budget 2m");
    assert!(output.status == 1 && output.out.contains("the chart never settles"), "{}{}", output.out, output.err);
}

#[test]
fn a_chart_is_proved_equal_to_its_block_until_one_token_changes() {
    let against = |chart: &str| {
        let folder = Folder::with(&[("e.puml", chart), ("e.st", BLOCK)]);
        let output =
            folder.run("gen --unit Equivalent --against SF_Equivalent --out g.csv --criteria state --budget 5m");
        (output.status, output.out.contains("behaves as SF_Equivalent does"), folder.run("test").status)
    };
    assert_eq!(against(&EQUIVALENT.replace("WORD", "uint16_t")), (0, true, 0));
    let changed =
        EQUIVALENT.replace("FromActiveWait --> Init : [!S_ChannelA &&", "FromActiveWait --> Init : [!S_ChannelA ||");
    assert_eq!(against(&changed), (1, false, 1));
}

#[test]
fn two_charts_differ_in_their_states_and_in_their_calls() {
    let against = |old: &str, new: &str| {
        let folder = Folder::with(&[
            ("a.puml", TURNSTILE),
            ("b.puml", &TURNSTILE.replace("Turnstile", "Other").replace(old, new)),
        ]);
        folder.run("gen --unit Turnstile --against Other --out g.csv --criteria state --budget 5m").status
    };
    assert_eq!(
        [
            against("< 200", "<= 199"),
            against("unlock();", ""),
            against("exit / lock", "exit / shut"),
            against("10s", "11s")
        ],
        [0, 1, 1, 1]
    );
}

#[test]
fn mutants_of_guards_times_and_calls_are_killed_by_generated_cases() {
    let folder = Folder::with(&[("t.puml", TURNSTILE), ("t.csv", "Testee,Turnstile\nCall,State\ncoin(200),Open")]);
    let survivors = folder.run("mutate --unit Turnstile").out;
    for words in ["`10s` to `T#11s`", "`!` dropped", "statement dropped"] {
        assert!(survivors.contains(words), "{words}\n{survivors}");
    }
    let output = folder.run("mutate --unit Turnstile --out m.csv --budget 5m");
    assert!(output.out.contains("17 killed, 0 survived"), "{}{}", output.out, output.err);
}

#[test]
fn a_waveform_has_the_active_states_by_name() {
    let folder = Folder::with(&[
        ("e.puml", EQUIVALENT),
        ("t.csv", "Testee,Equivalent\nActivate,S_ChannelA,Ready\n0,0,0\n1,0,1\n1,1,1"),
    ]);
    assert_eq!(folder.run("test --vcd waves").status, 0);
    let first_in = |path: &std::path::PathBuf| Some(path.read_dir().ok()?.next()?.unwrap().path());
    let mut waves =
        wellen::simple::read(std::iter::successors(Some(folder.0.path().join("waves")), first_in).last().unwrap())
            .unwrap();
    let mut values = |name: &str| {
        let hierarchy = waves.hierarchy();
        let signal = hierarchy
            .all_vars()
            .map(|variable| &hierarchy[variable])
            .find(|variable| variable.name(hierarchy) == name)
            .unwrap()
            .signal_ref();
        waves.load_signals(&[signal]);
        waves.get_signal(signal).unwrap().iter_changes().map(|(_, value)| value.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(values("State"), ["Idle", "Active"]);
    assert_eq!(values("Active_State"), ["(none)", "Init", "WaitChannelB"]);
}

#[test]
fn an_export_replaces_only_an_earlier_export() {
    let folder = Folder::with(&[("t.puml", TURNSTILE), ("out/Turnstile.c", "mine")]);
    assert!(folder.run("export c t.puml --out out").err.contains("is no export"));
    assert!(folder.read("out/Turnstile.c") == "mine" && !folder.0.path().join("out/Turnstile.h").exists());
    assert_eq!(["--force", ""].map(|flag| folder.run(&format!("export c t.puml --out out {flag}")).status), [0, 0]);
}

#[test]
fn two_units_may_keep_a_time_alike_in_some_states_only() {
    let chart = "@startuml C\n'@ input bool on\n'@ input time delay\n'@ output bool lit\n[*] --> Off
        Off --> Waiting : [on]\nWaiting --> Lit : after(delay) / lit = true;\nLit --> Off : [!on] / lit = false;\n@enduml";
    let block = "FUNCTION_BLOCK B VAR_INPUT on : BOOL; delay : TIME; END_VAR VAR_OUTPUT lit : BOOL; END_VAR
        VAR mode, old : INT; changed : TIME; END_VAR old := mode;
        CASE mode OF 0: IF on THEN mode := 1; END_IF 1: IF TIME() - changed >= delay THEN mode := 2; END_IF ELSE IF NOT on THEN mode := 0; END_IF END_CASE
        IF mode <> old THEN changed := TIME(); END_IF lit := mode = 2; END_FUNCTION_BLOCK";
    let output = Folder::with(&[("c.puml", chart), ("b.st", block)])
        .run("gen --unit C --against B --out g.csv --criteria state --budget 5m");
    assert!(output.status == 0 && output.out.contains("behaves as B does"), "{}{}", output.out, output.err);
}
