//! `tickrig routes`.

mod optimum;

use crate::support::{Folder, unindented};
use serde_json::Value;

const TURNSTILE: &str = include_str!("../../../../examples/turnstile/turnstile.puml");
const EQUIVALENT: &str = include_str!("../../../../examples/sf_equivalent_chart/equivalent.puml");

fn chart(body: &str) -> Folder {
    Folder::with(&[("c.puml", &format!("@startuml Chart\n{}@enduml\n", unindented(body)))])
}

#[track_caller]
fn json(folder: &Folder, flags: &str, status: i32) -> Value {
    let output = folder.run(&format!("routes --json r.json {flags}"));
    assert_eq!((output.status, &*output.err), (status, ""), "{}", output.out);
    serde_json::from_str(&folder.read("r.json")).unwrap()
}

fn items<'v>(value: &'v Value, key: &str) -> impl Iterator<Item = &'v Value> {
    value[key].as_array().unwrap().iter()
}

/// The actions of each route, whose table passes and takes every transition.
#[track_caller]
fn routes(folder: &Folder, flags: &str) -> Vec<Vec<String>> {
    let json = json(folder, &format!("--out t.csv --force {flags}"), 0);
    assert!(items(&json, "goals").all(|goal| goal["status"] == "covered" && goal["case"].is_string()), "{json:#}");
    let tested = folder.run("test --fail-under transition=100");
    assert_eq!(tested.status, 0, "{}{}", tested.out, tested.err);
    let action = |step: &Value| step["action"].as_str().unwrap().to_owned();
    items(&json, "routes").map(|route| items(route, "steps").map(action).collect()).collect()
}

fn lengths(routes: Vec<Vec<String>>) -> Vec<usize> {
    routes.iter().map(Vec::len).collect()
}

#[test]
fn routes_are_printed_and_written_with_a_row_for_each_step() {
    let folder = Folder::with(&[("c.puml", TURNSTILE)]);
    assert_eq!(
        folder.run("routes c.puml --out t.csv").out,
        "Route 1
  1  coin(1)     Locked stays on coin [credit + cents < 200]
  2  coin(200)   Locked -> Open on coin [credit + cents >= 200]
  3  push        Open -> Locked on push [!Jammed]
  4  coin(200)   Locked -> Open on coin [credit + cents >= 200]
  5  wait T#10s  Open -> Locked after(10s)

Turnstile: 4 of 4 transitions taken, in 1 route of 5 steps
Wrote 1 case in 5 rows to t.csv
"
    );
    assert_eq!(
        folder.read("t.csv").lines().skip(4).collect::<Vec<_>>(),
        [
            "Case,Step,Duration,Call,State,Passed,Calls out",
            "route 1,1: Locked stays,,coin(1),Locked,0,none",
            ",2: Locked -> Open,,coin(200),Open,0,unlock()",
            ",3: Open -> Locked,,push,Locked,1,lock()",
            ",4: Locked -> Open,,coin(200),Open,1,unlock()",
            ",5: Open -> Locked,T#10s,,Open then Locked,1,lock()",
        ]
    );
}

#[test]
fn files_are_written_only_when_asked_for_and_never_over_a_table() {
    let folder = Folder::with(&[("c.puml", TURNSTILE), ("t.csv", "mine")]);
    assert_eq!(folder.run("routes c.puml").status, 0);
    let refused = folder.run("routes c.puml --out t.csv");
    assert!(refused.status == 2 && refused.err.contains("`--force`"), "{}", refused.err);
    assert_eq!(folder.run("routes c.puml --json c.puml").status, 2);
    assert_eq!((std::fs::read_dir(folder.0.path()).unwrap().count(), &*folder.read("t.csv")), (2, "mine"));
}

#[test]
fn the_equivalent_is_one_route_with_its_three_timeouts() {
    let folder = Folder::with(&[("c.puml", EQUIVALENT)]);
    for (flags, wait) in [("", "wait T#1s"), ("--fix DiscrepancyTime:=T#3m", "wait T#3m")] {
        let found = routes(&folder, flags);
        assert_eq!(found[0].iter().filter(|action| *action == wait).count(), 3, "{found:?}");
        assert_eq!(found, routes(&folder, flags));
        assert_eq!(lengths(found), [23]);
    }
}

#[test]
fn short_routes_are_one_for_each_transition() {
    let found = routes(&Folder::with(&[("c.puml", TURNSTILE)]), "--short");
    assert_eq!(found, [&["coin(1)"][..], &["coin(200)"], &["coin(200)", "push"], &["coin(200)", "wait T#10s"]]);
}

#[test]
fn what_no_guess_finds_is_solved_and_rounded() {
    let folder = chart(
        "'@ event enter(uint32_t code)
        '@ var uint32_t secret = 7
        [*] --> Shut
        Shut --> Open : enter [code * 3 + secret == 370375]
        Open --> Shut : enter [code / 7 > secret * 20 && code / 7 < secret * 21]",
    );
    assert_eq!(routes(&folder, ""), [["enter(123456)", "enter(1000)"]]);
}

#[test]
fn a_count_is_one_repeated_step() {
    let folder = chart("'@ var int32_t n\n[*] --> A\nA : tick / n++;\nA --> B : go [n >= 3000]");
    assert_eq!(routes(&folder, ""), [["tick, 3000 times", "go"]]);
}

#[test]
fn a_wait_goes_on_past_timers_that_keep_coming_first() {
    let folder = chart(
        "[*] --> On
        state On {
        [*] --> Lit
        Lit --> Dark : after(500ms)
        Dark --> Lit : after(500ms)
        }
        On --> Off : after(1min)",
    );
    assert_eq!(routes(&folder, "").len(), 1);
}

#[test]
fn a_timer_that_cuts_a_route_short_costs_no_second_route() {
    let inner: String = (0..6).map(|own| format!("A --> B{own} : e{own}\nB{own} --> A : after(400ms)\n")).collect();
    let folder =
        chart(&format!("[*] --> On\nstate On {{\n[*] --> A\n{inner}}}\nOn --> Off : after(1s)\nOff --> On : press"));
    assert_eq!(routes(&folder, "").len(), 1);
}

#[test]
fn times_shorter_than_the_usual_cycle_get_a_shorter_one() {
    let folder = chart("[*] --> A\nA --> B : after(5ms)\nA --> C : after(3ms) [X]");
    assert_eq!(lengths(routes(&folder, "")), [1, 1]);
    assert!(folder.read("t.csv").contains("Cycle,T#1ms"));
}

#[test]
fn a_large_product_of_regions_is_one_route_that_ends_last() {
    let region = |region| {
        let arrow = |own| format!("R{region}_{own} --> R{region}_{} : e{region}_{own}\n", (own + 1) % 5);
        format!("[*] --> R{region}_0\n{}", (0..5).map(arrow).collect::<String>())
    };
    let regions = (0..10).map(region).collect::<Vec<_>>().join("--\n");
    assert_eq!(lengths(routes(&chart(&format!("[*] --> P\nP --> [*] : quit\nstate P {{\n{regions}}}")), "")), [51]);
}

#[test]
fn delayed_events_and_start_up_are_routed_in_scxml() {
    let text = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" initial="boot">
        <state id="boot"><transition target="a"/></state>
        <state id="a"><onentry><send event="ring" delay="2s"/></onentry><transition event="ring" target="b"/></state>
        <state id="b"><transition event="*" target="a"/></state></scxml>"#;
    assert_eq!(routes(&Folder::with(&[("c.scxml", text)]), ""), [["wait 1 cycle", "wait T#2s", "ring"]]);
}

#[test]
fn what_can_never_fire_is_proved_and_says_what_the_proof_rests_on() {
    let folder =
        chart("'@ input uint8_t Level\n[*] --> A\nA --> B : go [Level > 10]\nB --> C : go [Level > 200]\nC --> A : go");
    let json = json(&folder, "--assume Level>3 --assume Level<100", 0);
    let statuses: Vec<_> = items(&json, "goals").map(|goal| goal["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, ["covered", "unreachable", "unreachable"]);
    assert!(json["goals"][1]["reason"].as_str().unwrap().contains("given Level>3 and Level<100"), "{json:#}");
    assert!(folder.run("routes --assume Level>3 --assume Level<2").err.contains("no inputs satisfy"));
}

#[test]
fn a_state_that_no_arrow_leads_to_is_the_reason_for_its_transitions() {
    let json = json(&chart("[*] --> A\nA --> A : poke\nLost --> A : go"), "", 0);
    let lost = items(&json, "goals").find(|goal| goal["status"] == "unreachable").unwrap();
    assert_eq!(lost["reason"], "no transition leads to Lost from the initial state");
}

#[test]
fn a_fault_gets_a_failing_case_and_the_routes_keep_clear_of_it() {
    let folder = chart("'@ input bool X, Y\n[*] --> A\nA --> B : [X]\nB --> A : [Y]\nA --> A : poke");
    let json = json(&folder, "--out t.csv", 1);
    let kinds: Vec<_> =
        items(&json, "goals").filter(|goal| goal["status"] == "covered").map(|goal| &goal["kind"]).collect();
    assert_eq!(kinds, ["transition", "transition", "transition", "fault"]);
    assert_eq!(folder.run("test c.puml t.csv").status, 0);
    assert!(folder.run("test c.puml t.faults.csv").out.contains("never settles"));
}

#[test]
fn a_transition_that_always_faults_is_in_no_route() {
    let folder = chart("'@ output int32_t Q\n[*] --> A\nA --> A : poke\nA --> B : go / Q = 1 / Q;");
    let output = folder.run("routes");
    let summary = "1 of 2 transitions taken, in 1 route of 1 step; 1 taken only on the way to a fault";
    assert!(output.status == 1 && output.out.contains(summary), "{}", output.out);
}

#[test]
fn a_chart_that_only_events_move_is_explored_to_its_end() {
    let lines = "'@ var int n\n'@ event go, on\n[*] --> A
        A --> B : go / n = (n + 3) % 12; on();\nB --> A : on [n != 4]\nB --> Odd : on [n == 4]\nA --> Nine : on [n == 9]";
    let json = json(&chart(lines), "", 0);
    let statuses: Vec<_> = items(&json, "goals").map(|goal| goal["status"].as_str().unwrap()).collect();
    assert_eq!(statuses.iter().filter(|status| **status == "covered").count(), 3);
    let dead = items(&json, "goals").find(|goal| goal["status"] == "unreachable").unwrap();
    assert!(dead["line"] == 7 && dead["reason"].as_str().unwrap().starts_with("no event takes it"), "{dead}");
}
