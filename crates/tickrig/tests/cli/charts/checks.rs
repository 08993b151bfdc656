//! What `check` says of a chart that can be run.

use super::folder;

#[track_caller]
fn warnings(lines: &str) -> Vec<String> {
    let output = folder(lines, "").run("check c.puml");
    assert_eq!(output.status, 0, "{}", output.err);
    output.err.lines().filter_map(|line| Some(line.strip_prefix("warning: ")?.to_owned())).collect()
}

#[test]
fn states_that_nothing_enters_or_leaves_are_named() {
    let lines = "'@ input int n
        [*] --> A
        A --> Stuck : go
        Stuck : go / f();
        A --> Never : go2 [n > 5 && n < 3]
        Never --> A : go
        Island --> Isle : go
        Isle --> Island : go
        A --> [*] : stop";
    let expected =
        ["`Stuck` is a dead end", "`Never` is unreachable", "`Island` is unreachable", "`Isle` is unreachable"];
    assert_eq!(warnings(lines), expected.map(|words| format!("the state {words}")));
}

#[test]
fn a_state_that_an_outer_or_parallel_transition_leaves_is_no_dead_end() {
    let lines = "[*] --> P
        state P {
          [*] --> A
          A --> B : go
          --
          [*] --> X
          X --> Y : go
        }
        Y --> Q : stop
        Q --> P : go";
    assert_eq!(warnings(lines), [""; 0]);
}

#[test]
fn guards_that_overlap_come_with_values() {
    let lines = "'@ input bool on
        '@ event coin(uint8_t cents)
        [*] --> A
        A --> B : coin [cents >= 100]
        A --> A : coin [cents <= 100 && on]
        A --> B : coin [cents < 100 && !on]
        A --> A : coin
        B --> A : push
        B --> B : push";
    let expected = [
        "the guards of `A -> B on coin [cents >= 100]` and `A -> A on coin [cents <= 100 && on]` overlap: both hold when cents = 100, on = TRUE",
        "the guards of `B -> A on push` and `B -> B on push` overlap: both hold always",
    ];
    assert_eq!(warnings(lines), expected);
}

#[test]
fn a_state_that_only_a_deep_history_starts_is_reachable() {
    let lines = "[*] --> Off
        state P {
          [*] --> A
          state Q {
            [*] --> B
            state R {
              [*] --> Again
              Again --> Last : go
              Last --> [*] : go
            }
          }
        }
        Off --> Last : go
        P --> Off : off
        Off --> P[H*] : resume";
    super::passes(lines, "Call,State\ngo,Last\ngo,R\noff,Off\nresume,Again");
    assert!(!warnings(lines).iter().any(|warning| warning.contains("`Again`")));
}
