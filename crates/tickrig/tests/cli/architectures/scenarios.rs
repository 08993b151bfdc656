//! `export scenario`.

use super::{DISPENSER, DOOR, holds};
use crate::support::{Folder, unindented};

fn doses() -> Folder {
    let folder = Folder::surrounded("dispenser.st", DISPENSER, "Dispenser");
    folder.tests(
        "Dispenser",
        "Case,Step,Duration,set scale.Read,set scale.Read.grams,Call,Busy
        doses,,,TRUE,,Unlock(4711),FALSE
        ,order,4 cycles,,0; 5; 5; 9,\"Submit(9, 7, TRUE)\",TRUE then FALSE
        ,,T#1m,,,,TRUE",
    );
    folder
}

/// The lines after the title.
fn body(folder: &Folder, file: &str) -> String {
    folder
        .read(file)
        .lines()
        .skip(3)
        .filter(|line| !line.contains("activate"))
        .map(|line| format!("{line}\n"))
        .collect()
}

#[test]
fn a_case_is_drawn_as_it_ran() {
    let folder = doses();
    folder.expect("export scenario arch --out out", 0);
    let expected = r#"participant "TC_I_Panel" as p0
        participant "Dispenser" as p1
        participant "TC_scale" as p2
        participant "TC_valve" as p3
        p1 -> p3 : Close()
        p0 -> p1 : Unlock(4711)
        p1 --> p0 : TRUE
        note over p1 : Busy = FALSE
        == order ==
        p0 -> p1 : Submit((grams := 9, recipe := 7, urgent := TRUE))
        p1 -> p3 : Open(100)
        p1 --> p0 : TRUE
        p1 -> p2 : Read()
        p2 --> p1 : TRUE, grams => 0
        note over p1 : Busy = TRUE
        ... T#10ms later ...
        loop 2 cycles
        p1 -> p2 : Read()
        p2 --> p1 : TRUE, grams => 5
        end
        ... T#10ms later ...
        p1 -> p2 : Read()
        p2 --> p1 : TRUE, grams => 9
        p1 -> p3 : Close()
        note over p1 : Busy = FALSE
        note over p1 #FFD7D7 : FAILED: Busy is FALSE, expected TRUE
        @enduml"#;
    assert_eq!(body(&folder, "out/Dispenser/doses.puml"), unindented(expected));
    holds(&folder.read("out/Dispenser/doses.mmd"), &["sequenceDiagram", "p0->>+p1: Unlock(4711)", "p1-->>-p0: TRUE"]);
    holds(&folder.read("out/Dispenser/doses.svg"), &[">TC_valve</text>", ">TRUE, grams =&gt; 9</text>"]);
    // An export is no chart of the project's.
    folder.expect("test", 1);
}

#[test]
fn calls_of_relays_are_shown_by_the_flag_or_the_setting() {
    let folder = doses();
    folder.expect("export scenario arch --out flag --format plantuml --show-relay-calls", 0);
    holds(
        &body(&folder, "flag/Dispenser/doses.puml"),
        &["\"Test context\" as p0", "p0 -> p1 : Submit(9, 7, TRUE)\np1 -> p2 : Submit("],
    );
    folder.edit("arch/arch.toml", "show-relay-calls = false", "show-relay-calls = true");
    folder.expect("export scenario arch --out setting --format plantuml", 0);
    assert_eq!(folder.read("flag/Dispenser/doses.puml"), folder.read("setting/Dispenser/doses.puml"));
    folder.write("setting/Dispenser/doses.puml", b"mine");
    holds(&folder.expect("export scenario arch --out setting", 2).err, &["exists, and is no export"]);
}

#[test]
fn plain_charts_and_blocks_have_scenarios_too() {
    let units = "FUNCTION_BLOCK Horn METHOD Sound VAR_INPUT n : INT; END_VAR END_METHOD END_FUNCTION_BLOCK
        FUNCTION_BLOCK Alarm VAR_INPUT x : INT; END_VAR VAR_OUTPUT q : INT; END_VAR VAR horn : Horn; END_VAR
        q := q + 1; IF x > 0 THEN horn.Sound(x); END_IF END_FUNCTION_BLOCK";
    let folder = Folder::with(&[
        ("door.puml", DOOR),
        ("alarm.st", units),
        ("a.csv", "Testee,Alarm\nReplace,horn\nCase,Repeat,x,q\n<b>/../c,1000,3,> 0\n"),
        ("d.csv", "Testee,Door\nCase,Call,State\nopens,enter(42),Open\n"),
    ]);
    folder.expect("export scenario --out out", 0);
    holds(&body(&folder, "out/d/opens.puml"), &["p0 -> p1 : enter(42)\np1 -> p2 : lamp(TRUE)", "State = Open"]);
    holds(
        &body(&folder, "out/a/b_c.puml"),
        &["\"horn\" as p2", "p0 ->> p1 : x := 3\np1 -> p2 : Sound(3)", "998 steps more"],
    );
    holds(&folder.read("out/a/b_c.svg"), &["&lt;b&gt;"]);
}

#[test]
fn a_c_module_has_scenarios_with_its_answers_and_faults() {
    let header = "int m_scale(int a);\nint hal_read(int channel);\n";
    let source = "#include \"m.h\"\nint m_scale(int a) { return hal_read(2) / a; }\n";
    let folder = Folder::with(&[("m.h", header), ("m.c", source)]);
    folder.expect("arch new m.c m.h --unit m --out arch", 0);
    folder.tests("m", "Case,set hal_read,Call,Result\nc,9,m_scale(3),3\n,,m_scale(0),1");
    folder.expect("export scenario arch --out out", 0);
    holds(&body(&folder, "out/m/c.puml"), &["hal_read gives 9", ": m_scale(3)", ": hal_read(2)", ": 3\n", "FAILED: "]);
}
