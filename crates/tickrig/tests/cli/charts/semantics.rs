//! What a chart does, by UML's rules.

use super::{folder, passes};

#[test]
fn exits_go_outward_then_the_action_then_entries_inward() {
    let lines = "[*] --> A : / init();
        state A {
          [*] --> A1
          A : entry / inA();
          A : exit / outA();
          A1 : exit / outA1();
          A : poke / poked();
        }
        state B {
          [*] --> B1
          B : entry / inB();
          B2 : entry / inB2();
        }
        A1 --> B2 : go / act(1, \"x\");
        A --> A : again";
    let rows = "Call,State,Calls out
        ,A A1,init(); inA()
        poke,A1,poked()
        again,A1,outA1(); outA(); inA()
        go,B B2,\"outA1(); outA(); act(1, \"\"x\"\"); inB(); inB2()\"";
    passes(lines, rows);
}

#[test]
fn the_first_step_lists_all_calls_of_start_up_or_none() {
    let lines = "[*] --> A : / one(); two();\nA --> A : go / three();";
    folder(lines, "Case,Call,Calls out\nall,go,one; two; three\nnone,go,three\nsome,go,one; three\nlater,,none\n,go,one; two; three").gives(
        "all passed in 1
        none passed in 1
        some failed in 1
        C5 at 0: call 1 of this step is three(), expected one
        later failed in 2
        C7 at 1: call 1 of this step is three(), expected one",
    );
}

#[test]
fn inner_transitions_come_first_unless_the_chart_says_outer() {
    let lines = "[*] --> P\nstate P {\n[*] --> A\nA --> B : go\nA --> C2 : go\n}\nP --> Q : go";
    passes(lines, "Call,State\ngo,B\ngo,Q");
    passes(&format!("'@ priority outer\n{lines}"), "Call,State\ngo,Q");
}

#[test]
fn a_chart_with_events_runs_to_completion_and_one_without_takes_a_step_in_each_cycle() {
    let lines = "'@ input bool on\n[*] --> A\nA --> B : [on]\nB --> D : [on]\nD --> E : [on]";
    passes(lines, "on,State\n0,A\n1,B\n1,D\n1,E");
    passes(&format!("{lines}\nE --> A : reset"), "on,Call,State\n0,,A\n1,,E\n0,reset,A");
}

#[test]
fn parallel_regions_test_their_guards_before_any_acts() {
    let lines = "'@ output int n
        [*] --> P
        state P {
          [*] --> A
          A --> B : go [n == 0] / n += 1;
          --
          [*] --> X
          X --> Y : go [n == 0] / n *= 10;
        }";
    passes(lines, "Call,State,n\n,A X,0\ngo,B Y,10");
}

#[test]
fn of_two_transitions_that_conflict_the_first_written_is_taken() {
    let regions = |inner: &str| format!("[*] --> P\nstate P {{\n[*] --> A\n--\n[*] --> X\nstate Y\n{inner}\n}}\n");
    passes(&(regions("X --> Y : go") + "A --> Out : go"), "Call,State\ngo,A Y\ngo,Out");
    passes(&(regions("") + "A --> Out : go\nX --> Y : go / wrong();"), "Call,State,Calls out\ngo,Out,none");
}

#[test]
fn a_composite_completes_when_each_region_is_final() {
    let lines = "[*] --> P
        state P {
          [*] --> A
          A --> [*] : a
          --
          [*] --> X
          X --> [*] : x
        }
        P --> Done
        Done --> [*] : x";
    passes(lines, "Call,State\na,P X\nx,Done\nx,Final");
}

#[test]
fn shallow_and_deep_histories() {
    let lines = "[*] --> Off
        state On {
          [*] --> A
          A --> B : next
          state B {
            [*] --> B1
            B1 --> B2 : next
          }
        }
        On --> Off : off
        Off --> On[H] : shallow
        Off --> On[H*] : deep";
    passes(lines, "Call,State\ndeep,A\nnext,B1\nnext,B2\noff,Off\ndeep,B2\noff,Off\nshallow,B1");
}

#[test]
fn a_choice_sees_the_action_before_it_and_a_junction_does_not() {
    let lines = |kind: &str| {
        format!(
            "'@ output int n\nstate c <<{kind}>>\n[*] --> A\nA --> c : go / n = 1;\nc --> Zero : [n == 0]\nc --> One : [n == 1]"
        )
    };
    passes(&lines("choice"), "Call,State\ngo,One");
    passes(&lines("junction"), "Call,State\ngo,Zero");
    passes(
        "'@ input bool on\nstate j <<junction>>\n[*] --> A\nA --> j : go / f();\nj --> B : [on]",
        "on,Call,State,Calls out\n0,go,A,none\n1,go,B,f",
    );
}

#[test]
fn choices_may_loop() {
    let lines =
        "'@ output int n\nstate c <<choice>>\n[*] --> A\nA --> c : go\nc --> c : [n < 5] / n++;\nc --> B : [else]";
    passes(lines, "Call,State,n\ngo,B,5");
}

#[test]
fn a_fork_starts_its_branches_and_a_join_waits_for_them() {
    let ends = "state f <<fork>>\nstate j <<join>>\n[*] --> Idle\nIdle --> f : go\nf --> A\nf --> X\nj --> Done\n";
    let regions = "state P {\nA --> B : a\n--\nX --> Y : x\n}\nB --> j\nY --> j\n";
    passes(&format!("{regions}{ends}"), "Call,State\ngo,A X\nx,A Y\na,Done");
    passes(&format!("{ends}A --> j : a\nX --> j : x"), "Call,State\ngo,A X\nx,A\na,Done");
}

#[test]
fn times_count_from_the_entry_of_their_own_state() {
    let lines = "'@ input time Wait = 30ms
        '@ output int ticks, once
        [*] --> P
        state P {
          [*] --> A
          A --> B : after(Wait)
          B : do / ticks++;
          B : after(20ms) / once++;
        }
        P --> Q : after(1s)";
    passes(lines, "Duration,State,ticks,once\n3 cycles,A,0,0\n97 cycles,B,end 97,end 1\n,Q,97,1");
}

#[test]
fn a_declared_event_that_an_action_calls_is_handled_after_the_transition() {
    let lines = "'@ event go, on\n[*] --> A\nA --> B : go / on(); first();\nB : entry / second();\nB --> D : on";
    passes(lines, "Call,State,Calls out\ngo,D,first; second");
}

#[test]
fn arithmetic_is_that_of_c() {
    let lines = "'@ enum Mode { Off = 3, Auto = 0 }
        '@ const int Limit = 2 * 100
        '@ input Mode mode
        '@ output uint8_t small = 250
        '@ output int32_t big = 2147483647, rest
        '@ output float share
        '@ output bool less
        '@ event add(uint8_t n)
        [*] --> A
        A : add [mode == Auto && small + n > Limit] / small += n; big++; rest = -7 % n; share = n / 4 + 0.5f; less = rest < 1u;";
    passes(
        lines,
        "mode,Call,small,big,rest,share,less\n,add(10),250,2147483647,0,0,0\nAuto,add(10),4,-2147483648,-7,2.5,0",
    );
}

#[test]
fn a_chart_that_declares_nothing_gets_its_inputs_and_outputs_from_their_use() {
    let lines = "[*] --> A
        A --> B : go [is_ready() && level > 2] / count++; emit(press); emit(\"text\");
        B --> A : go [key('+') && !key('-')]";
    let rows = "is_ready,level,key,Call,State,count,Calls out
        1,2,,go,A,0,none
        1,3,,go,B,1,emit(press); emit('text')
        ,,1,go,A,1,none";
    passes(lines, rows);
}

#[test]
fn names_need_not_be_identifiers() {
    let lines = "'@ output int type\n[*] --> on\non --> ON : exit\nON --> End : Step / type = 1; step();";
    passes(lines, "Call,State,type_,Calls out\n,on,0,\nexit,ON,0,\nStep,End,1,step");
}

#[test]
fn state_cells_and_conditions_see_every_level() {
    let lines = "[*] --> P\nstate P {\n[*] --> A\nA --> B : after(50ms)\n}\nB --> Q : go";
    passes(lines, "Duration,State,Check\n,<> B,State = A AND State <> Q\nuntil State = B,P.A then B,");
    folder(lines, "Case,Duration,State\nwrong,,P B\nlate,6 cycles,B").gives(
        "wrong failed in 1
        C3 at 0: State is A, expected P B
        late failed in 1
        C4 at 0: State is A, expected B
        hint: State is B at the end of the step; write `end B` to check only there",
    );
}

#[test]
fn a_chart_that_never_settles_is_a_fault_of_that_case() {
    let lines = "'@ input int n\nstate c <<choice>>\n[*] --> A\nA --> B : spin\nB --> D\nD --> B\nA --> c : pick\nc --> A : [10 / n > 1]";
    let verdicts =
        folder(lines, "Case,n,Call,State\nspins,,spin,B\nno way,20,pick,A\nzero,0,pick,A\nfine,1,pick,A").verdicts("");
    let verdicts: Vec<_> = verdicts.lines().map(|line| line.split(": ").nth(1).unwrap_or(line)).collect();
    let expected = [
        "spins fault in 0",
        "the chart never settles",
        "no way fault in 0",
        "no guard holds",
        "zero fault in 0",
        "division by zero",
        "fine passed in 1",
    ];
    assert_eq!(verdicts, expected);
}
