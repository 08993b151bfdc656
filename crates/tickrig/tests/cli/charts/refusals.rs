//! Charts and cells that are refused, each at its place.

use super::folder;

#[track_caller]
fn refuse(lines: &str, place: &str, words: &str) {
    folder(lines, "State\nA").refuses(&format!("c.puml:{place}"), words);
}

#[test]
fn code_must_be_typed() {
    let with = |line: &str| format!("'@ input bool on\n'@ var uint8_t count\n'@ event set(int to)\n[*] --> A\n{line}");
    refuse(&with("A : go [cuont > 1] / f();"), "6:9", "did you mean `count`?");
    refuse(&with("A : go [ready()] / f();"), "6:9", "`ready` is no function that gives a value");
    refuse(&with("A : go [on > 3] / f();"), "6:9", "`>` does not apply to a Boolean and an integer");
    refuse(&with("A : go [count == \"x\"] / f();"), "6:9", "does not apply to an integer and a string");
    refuse(&with("A : go [2.5] / f();"), "6:9", "a real number, and no condition");
    refuse(&with("A : go [to > 1] / f();"), "6:9", "not every event that leads here has it");
    refuse(&with("A : go / on = true;"), "6:10", "`on` is an input, and cannot be assigned");
    refuse(&with("A : go / count = 300;"), "6:18", "300 does not fit");
    refuse(&with("A : go / count = count / 0;"), "6:18", "divides by zero");
    refuse(&with("A : go / f(cuont);"), "6:12", "`cuont` is not declared");
    refuse(&with(&format!("A : go / count = 7{};", " % count".repeat(60))), "6:18", "too large");
    refuse(&with("A : go [In(Z)] / f();"), "6:12", "there is no state `Z`");
    refuse("'@ var uint9_t n\n[*] --> A", "2:16", "there is no type `uint9_t`");
    refuse("'@ var int n, n\n[*] --> A", "2:15", "`n` is declared twice");
}

#[test]
fn the_structure_must_have_a_meaning() {
    refuse("state A {\nX --> Y : go\n}\n[*] --> A", "2:7", "nothing says in which of its states it starts");
    refuse("state c <<choice>>\n[*] --> A\nA --> c : go", "2:7", "the choice `c` leads nowhere");
    refuse("state c <<choice>>\n[*] --> A\nA --> c : go\nc --> A : stop", "5:1", "has the trigger `stop`");
    refuse("state j <<junction>>\n[*] --> A\nA --> j : go\nj --> j : [x]", "2:7", "leads back to itself");
    refuse("state j <<join>>\n[*] --> A\nA --> B : go\nA --> j\nB --> j\nj --> A", "2:7", "cannot be active together");
}

#[test]
fn cells_must_name_what_the_chart_has() {
    let lines = "[*] --> Locked\nLocked --> Open : coin / unlock();\nstate Open {\n[*] --> In1\nIn1 --> [*] : coin\n}\nOpen --> [*]";
    folder(lines, "Call,State\ncion,Open").refuses("cell A3", "did you mean `coin`?");
    folder(lines, "Call,State\nstart_up(),Open").refuses("cell A3", "`C` has no event `start_up`");
    folder(lines, "Call,State\ncoin,Opne").refuses("cell B3", "did you mean `Open`?");
    folder(lines, "Call,State\ncoin,none").refuses("cell B3", "has no state `none`");
    folder(lines, "Call,Calls out\ncoin,unlokc()").refuses("cell B3", "did you mean `unlock`?");
    folder(lines, "Call,Calls out\ncoin,unlock(1)").refuses("cell B3", "`unlock` has 0 arguments");
}

#[test]
fn a_broken_chart_or_another_diagram_stops_only_what_needs_it() {
    let folder = folder("[*] --> A", "State\nA");
    folder.write("broken.puml", b"@startuml\n[*] --> A\nA --> B : go [\n@enduml\n");
    folder.write("classes.puml", b"@startuml\nclass A\nA <|-- B\n@enduml\n");
    folder.write("data.xml", b"<data/>");
    assert_eq!([folder.run("test").status, folder.run("check").status], [0, 2]);
    assert!(folder.run("check classes.puml").err.contains("holds no statechart"));
}

#[test]
fn a_name_that_two_units_share_is_ambiguous_and_a_file_name_is_not() {
    let folder = folder("[*] --> A", "State\nA");
    folder.write("block.st", b"FUNCTION_BLOCK C END_FUNCTION_BLOCK");
    folder.refuses("c.puml:1:1", "name a chart by its file");
    folder.write("t.csv", b"Testee,c.puml\nState\nA");
    assert_eq!(folder.run("test").status, 0);
}
