//! C++ classes.

use super::*;

#[test]
fn a_header_only_class_gets_its_collaborators_and_any_arguments() {
    let folder = Folder::built(&[("oven.hpp", include_str!("oven.hpp"))], "Oven");
    holds(&folder.read("arch/TC_Oven.h"), &["`unlock` needs a helper"]);
    holds(&folder.read("arch/TC_probe.h"), &["bool read(int channel, double &value) const noexcept override"]);
    folder.passes(
        "Oven",
        r#"Call,Result,Calls out,set probe.read,set probe.read.value,set probe.status.is_hot,set fan.speed,set millis,status_result_is_hot,measure_result
           set_int(100),100
           set_int(101),throws std::out_of_range
           set_plant_bake_Mode(Mode.Grill),1,lamp.show(Mode.Grill)
           level(),1
           level_const(),2
           level_rvalue(),3
           name('my '),my oven
           "sum([1, 2, 3], [4, 5])",8
           "plan(20, Mode.Grill, 'rye')",TRUE,log.write_string('rye'); log.write_int(20)
           "count(2, 1, FALSE, 7, FALSE, 0, FALSE)",7
           status(),,,,,TRUE,,,TRUE
           measure(),FALSE,"probe.read(2, _)",FALSE
           measure(),TRUE,"probe.read(2, _); fan.speed(); fan.spin(4)",TRUE,1.5,,3,,,1.5
           each(),,millis(); visit(12),,,,,12"#,
    );
}

#[test]
fn a_template_an_abstract_unit_and_a_used_class_need_no_edit() {
    let header = "#pragma once\nclass Sum { int sum = 0; public: int add(int part); };\nclass Clock;\n\
        template <class T, int N> class Stack { T items[N]; int used = 0; public: bool push(const T &item) { return used < N && (items[used++] = item, true); } };\n\
        class Task { Sum sum; Clock *clock; protected: explicit Task(Clock *clock); virtual int work() = 0; public: virtual ~Task() {} int run(); };\n";
    let files = [
        ("Sum.h", header),
        ("Clock.h", "#pragma once\nclass Clock { public: virtual int now() = 0; };\n"),
        ("Sum.cpp", "#include \"Sum.h\"\nint Sum::add(int part) { return sum += part; }\n"),
        (
            "Task.cpp",
            "#include \"Sum.h\"\n#include \"Clock.h\"\nTask::Task(Clock *clock) : clock(clock) {}\nint Task::run() { return sum.add(work() + clock->now()); }\n",
        ),
    ];
    Folder::built(&files, "Task").passes("Task", "Call,set Task.work,set clock.now,Result\nrun(),2,10,12\nrun(),,,24");
    let folder = Folder::built(&files, "Stack<short,1>");
    folder.write("arch/t.csv", b"Testee,\"Stack<short,1>\"\nCall,Result\npush(4),TRUE\npush(5),FALSE\n");
    folder.expect("test arch", 0);
}

#[test]
fn collaborators_in_a_struct_unguarded_headers_and_classes_for_the_target_need_no_edit() {
    let files = [
        (
            "Belt.h",
            "#pragma once\n#include \"Out.h\"\nstruct Parts;\nclass Belt { Parts &parts; Out out; public: Belt(Parts &parts); int step(); };\n",
        ),
        ("Parts.h", "class Eye;\nclass Unused;\nstruct Parts { Eye *left, *right; Unused *unused; };\n"),
        (
            "Eye.h",
            "struct Lens { int f; };\nclass Eye { Lens &lens; public: Eye(Lens &lens) : lens(lens) {} virtual int see() = 0; };\n",
        ),
        (
            "Out.h",
            "#pragma once\nclass Pin { public: Pin(int mask); };\nclass Out : public Pin { const int own; public: Out(int mask); void set(); };\n",
        ),
        ("Out.cpp", "#include <only_on_the_target.h>\nvoid Out::set() {}\n"),
        (
            "Belt.cpp",
            "#include \"Belt.h\"\n#include \"Parts.h\"\n#include \"Eye.h\"\nBelt::Belt(Parts &parts) : parts(parts), out(1) {}\n\
            int Belt::step() { out.set(); return parts.left->see() - parts.right->see(); }\n",
        ),
    ];
    Folder::built(&files, "Belt").passes("Belt", "Call,set left.see,set right.see,Result\nstep(),7,2,5");
}

#[test]
#[ignore = "needs clang"]
fn clang_shows_what_gcc_shows() {
    let files = [
        ("a/oven.hpp", include_str!("oven.hpp")),
        ("b/link.h", include_str!("link.h")),
        ("b/link.c", include_str!("link.c")),
        ("b/port.h", include_str!("port.h")),
    ];
    let folder = Folder::with(&files);
    for (path, unit, file) in [("a", "Oven", "TC_probe.h"), ("b", "link", "TC_link.c")] {
        folder.expect(&format!("arch new {path} --unit {unit} --out gcc-{unit}"), 0);
        let with_clang =
            |command: String| folder.command(&command).env("CC", "clang").env("CXX", "clang++").output().unwrap();
        let built = with_clang(format!("arch new {path} --unit {unit} --out {unit}"));
        assert!(built.status.success(), "{built:?}");
        // A search may meet a real fault, such as the overflow in `measure`. Its case then fails, and no other.
        let generated = with_clang(format!("gen {unit} --unit {unit} --budget 1s"));
        assert!(matches!(generated.status.code(), Some(0 | 1)), "{generated:?}");
        assert_eq!(with_clang(format!("test {unit}")).status, generated.status);
        let _ = std::fs::remove_file(folder.0.path().join(format!("{unit}/{unit}.gen.faults.csv")));
        let tested = with_clang(format!("test {unit}"));
        assert!(tested.status.success(), "{tested:?}");
        assert_eq!(folder.read(&format!("{unit}/{file}")), folder.read(&format!("gcc-{unit}/{file}")));
    }
}

#[test]
fn a_test_can_call_what_the_unit_has_subscribed() {
    let header = "#pragma once\n#include <functional>\nstruct Event { int level; };\n\
        struct Bus { virtual void subscribe(int topic, std::function<void(const Event &)> handler) = 0; };\n\
        class Alarm { int16_t peak = 0; public: Alarm(Bus &bus) { bus.subscribe(1, [this](const Event &event) { peak = event.level; }); }\n\
        int highest() const { return peak; } };\n";
    let folder = Folder::built(&[("Alarm.h", header)], "Alarm");
    folder.passes(
        "Alarm",
        "Call,Result\n\"call_bus_subscribe_handler(0, 9)\"\n\"call_bus_subscribe_handler(1, 4)\"\nhighest(),9",
    );
}
