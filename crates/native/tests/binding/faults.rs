use crate::support::Unit;

#[test]
fn each_way_to_go_wrong_is_the_fault_of_one_case() {
    let rows: String = (1..=18).map(|what| format!("{what},run(0),1\n,run({what}),2\n")).collect();
    Unit::new("unit.c", include_str!("faults.c")).check_on(
        engine::Mode::Jit,
        &format!("Case,Call,Result\n{rows}"),
        &[
            "1: undefined behaviour: load of null pointer of type 'int' in inner:15 in run:36",
            "2: address sanitizer: heap-buffer-overflow: read of 1 byte in inner:16 in run:36",
            "3: address sanitizer: heap-use-after-free: read of 1 byte in inner:17 in run:36",
            "4: abort was called in inner:18 in run:36",
            "5: exit(3) was called in inner:19 in run:36",
            "6: _exit(0) was called in inner:20 in run:36",
            "7: hang: endless loop… in inner:21 in run:36",
            "8: hang: endless loop… in inner:22 in run:36",
            "9: hang: this call waits for something that does not come in inner:23 in run:36",
            "10: assertion failed: what < 0 in inner:24 in run:36",
            "11: stack overflow in deep:10 in inner:25 in run:36",
            "12: null pointer in inner:26 in run:36",
            "13: undefined behaviour: division by zero in inner:27 in run:36",
            "14: signal 15… in inner:28 in run:36",
            "15: the testee's process ended with signal: 9…",
            "16",
            "17: assertion failed: !is_doomed in finish:38",
            "18",
        ],
    );
}

#[test]
fn an_exception_and_a_static_constructor_that_faults_are_reported() {
    let unit = Unit::new("unit.cpp", "int run(int number) { if (number) throw 1; return 0; }");
    unit.check("Case,Call,Result\nsaid,run(1),throws int\n,run(0),0\nunsaid,run(1),0", &["said", "unsaid: …"]);
    let unit =
        Unit::new("unit.cpp", "int zero;\nstruct A { int a; A() : a(1 / zero) {} } a;\nint run(int) { return 0; }");
    unit.check("Case,Call,Result\nany,run(1),0", &["any: undefined behaviour: division by zero in A::A:2…"]);
}
