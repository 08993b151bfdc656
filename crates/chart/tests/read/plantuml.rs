//! PlantUML.

use crate::{at, chart};
use chart::TriggerKind;
use chart::code::{ExprKind, StmtKind};

/// The first line of `body` is line 2.
#[track_caller]
fn check(body: &str, expected: &str) {
    crate::check("m.puml", &format!("@startuml\n{body}\n@enduml"), &format!("chart m\n{expected}"));
}

#[test]
fn declarations_actions_and_transitions() {
    check(
        "'@ input bool Jammed
         '@author nobody
         [*] --> Locked
         Locked : coin(uint8_t cents) [cents < 200] / credit += cents;
         Locked --> Open : coin(cents) [cents >= 200] / unlock();
         Open --> [*] : push() [!Jammed]
         Open : Entry: a()
         Open : on exit / b()
         Open : during [hot] / c();
         Open:Internal: tick/d
         Open : lets one person through",
        "Input Jammed Basic(Bool)
         event coin(Basic(Usint) cents)
         <Initial> Locked Open <Final>
         Open entry / a()
         Open exit / b()
         Open do / if (hot) { c(); }
         Open remark lets one person through
         <Initial> -> Locked
         Locked -> : coin [cents < 200] / credit += cents;
         Locked -> Open : coin [cents >= 200] / unlock();
         Open -> <Final> : push [!Jammed]
         Open -> : tick / d",
    );
}

#[test]
fn every_form_of_arrow() {
    for arrow in [
        "A->B",
        "A ---> B",
        "A -up-> B",
        "A -l> B",
        "A -[#red,dashed]-> B",
        "A -d[#00f]->B",
        "B <-- A",
        "B <-right- A",
        "A x-->o B",
    ] {
        check(&format!("state A\n{arrow}:go"), "A B\nA -> B : go");
    }
    check("state A\nstate B\nA -[hidden]-> B", "A B");
}

#[test]
fn styling_is_passed_over() {
    check(
        "!theme plain
         skinparam state {
           FontColor<<hot>> red
         }
         <style>
           state { FontSize 9 }
         </style>
         title Pump: overview
         left to right direction
         /' A --> X
         '/
         state \"At\\nrest\" as A <<hot>> #pink;line:red;line.dashed ##[bold]blue : waits
         state B as \"Busy\" #red-green {
         }
         [*] -> A /' why '/
         note left of A : A --> Y
         note \"free\" as N
         N --> B
         skinparam arrow
         {
           Color red
         }
         note on link #line:red
           A --> Z
         end note
         legend right
           A --> W
         endlegend",
        "A B <Initial>
         A remark At
         A remark rest
         A remark waits
         B remark Busy
         <Initial> -> A",
    );
}

#[test]
fn states_stand_where_they_are_declared_or_first_named() {
    check(
        "Off --> Fast
         state On {
           [*] --> Slow
           state Fast
           Slow --> [H*]
           --
           [*] --> Dark
         }
         state Slow {
           state in <<entryPoint>>
         }
         Off --> On[H]
         state Off.Fast
         Off.Fast --> On.Fast",
        "Off{Fast} On{Fast <Initial> Slow{in<EntryPoint>} <H*> <H> | <Initial> Dark}
         Off -> Fast
         <Initial> -> Slow
         Slow -> <H*>
         <Initial> -> Dark
         Off -> <H>
         Fast -> Fast",
    );
}

#[test]
fn bars_are_forks_or_joins() {
    check(
        "state A\n==f== --> A\n==f== --> B\nA --> ==j==",
        "A f<Fork> B j<Join>\nf<Fork> -> A\nf<Fork> -> B\nA -> j<Join>",
    );
}

#[test]
fn numbers_order_the_transitions_of_one_state() {
    check(
        "state A\nA --> B : a\nB --> A : b\nA --> B : 2. (c, d)\nA --> B : 1. New Data\nA --> B : else",
        "A B\nA -> B : New_Data\nB -> A : b\nA -> B : c, d\nA -> B : a\nA -> B : [else]",
    );
}

#[test]
fn triggers_of_time_and_change() {
    let chart =
        chart("m.puml", "[*] --> A\nA --> A : after(2s), after 2 seconds, tm(2s), when(x > 1), do, after lunch");
    let kinds: Vec<_> = chart.transitions.iter().flat_map(|(_, each)| &each.triggers).map(|each| &each.kind).collect();
    for kind in &kinds[..3] {
        assert!(matches!(kind, TriggerKind::After(time) if matches!(time.kind, ExprKind::Time(2000))));
    }
    assert!(
        matches!(kinds[3..], [TriggerKind::When(_), TriggerKind::When(_), TriggerKind::Event(name)] if name == "after_lunch")
    );
}

#[test]
fn escapes_keep_their_places() {
    let text = "[*] --> A\r\n  A --> B : go\\n[x >\\\r\n 1] / {\\l say(\"a\\n\");\\n y = 2;}\r\n";
    let chart = chart("m.puml", text);
    let (_, transition) = chart.transitions.iter().next_back().unwrap();
    assert_eq!(at(text, transition.span), text.split_once("  ").unwrap().1.trim());
    assert_eq!(at(text, transition.guard.as_ref().unwrap().span), "x >\\\r\n 1");
    let [say, assign] = &transition.effect.as_ref().unwrap().statements[..] else { panic!() };
    assert!(
        matches!(&say.kind, StmtKind::Call(_, words) if matches!(&words[0].kind, ExprKind::Text(text) if text == "a\n"))
    );
    assert_eq!(at(text, assign.span), "y = 2");
}

#[test]
fn one_description_may_hold_several_parts() {
    check(
        "state A : heats\\nentry / a = 1\\nb = 2\\nexit / c()\\ntick [d] / e()",
        "A\nA entry / a = 1 b = 2\nA exit / c()\nA remark heats\nA -> : tick [d] / e()",
    );
}

#[test]
fn slips_in_a_description_are_errors() {
    check(
        "state A\nA : entry foo();\nA : entyr / x();\nA : on/off\nA : x = 1;\nA : e / defer\nA : \"on/off\"\nA : do nothing",
        "error 3 «entry foo();» `entry foo();` looks like an action, but would never run
         error 4 «entyr» `entyr` is close to `entry`, and no arrow has such an event
         error 5 «on/off» `on/off` may be prose, or a reaction to `on`
         error 6 «x = 1;» `x = 1;` looks like an action, but would never run
         error 7 «defer» deferred events are not supported",
    );
    check("'@ event edit\nA : edit / x()", "event edit()\nA\nA -> : edit / x()");
}

#[test]
fn faulty_lines_are_each_reported() {
    check(
        "!include x.puml\n[*] --> A : x > 1\nA --> B : e(n) [n > 1]\nA --> B : e [x\nA - B\nstate P {\nstate X\n}\nstate Q {\nstate X\nstate Q2 {\nstate Q\n}",
        "error 2 «!include x.puml» the preprocessor's `!include` is not supported
         error 3 «x > 1» `x > 1` is no event
         error 4 «e(n)» the parameters of `e` have no types
         error 5 «[x» this guard is never closed
         error 6 «A - B» `A - B` is no line of a state diagram
         error 10 «state Q {» this state is never closed
         error 11 «X» the state `X` is declared in two places
         error 13 «Q» the state `Q` is declared within itself",
    );
}

#[test]
fn a_file_holds_any_number_of_diagrams() {
    crate::check(
        "m.puml",
        "@startuml(id=One)\nstate A\n@enduml\nprose\n@startuml\nAlice -> Bob : hi\n@enduml\n@startuml\nclass C {\nstate s\n}\n@enduml
         @startuml \"Two b\"\nstate B\n@enduml\n@startuml\nstate C",
        "chart One\nA\nchart Two b\nB\nchart m_004\nerror 16 «@startuml» this diagram never ends",
    );
}

#[test]
fn nesting_has_a_limit() {
    let names: Vec<_> = (0..20_000).map(|level| format!("s{level}")).collect();
    for text in [format!("state {}", names.join(".")), format!("state {} {{", names.join(" {\nstate "))] {
        assert!(crate::outline::outline("m.puml", text.as_bytes()).contains("nested more than 100 deep"));
    }
}

#[test]
fn labels_as_people_draw_them() {
    check(
        "state A
         A --> B : <b>Key pressed</b> [door closed] / turn on
         B --> A : <color:red>stop</color> [a<b && c>d]\\n--\\nhalt()
         A : **entry** / light lamp
         A : on tick / count()
         A : comment / so it goes
         header : exit / x()",
        "A B header
         A entry / light_lamp
         A remark so it goes
         header exit / x()
         A -> B : Key_pressed [door_closed] / turn_on
         B -> A : stop [a<b && c>d] / halt()
         A -> : tick / count()",
    );
    check("[*] --> B : [a ** b]", "error 2 «b» expected the end, and found `b`");
    check(
        "'@ var int n\nA --> B : e / increment n\nA --> B : [not door closed]",
        "error 3 «n» expected `;`, and found `n`\nerror 4 «closed» expected the end, and found `closed`",
    );
}
