use crate::support::Unit;

#[test]
fn each_case_has_a_fresh_process_unless_it_keeps_the_state() {
    let source = "#include <cstdlib>\n#include <vector>\nstd::vector<int> all{1, 2};
        int run(int number) {
            static int calls;
            all.push_back(number);
            int had = getenv(\"TICKRIG_SEEN\") != nullptr;
            setenv(\"TICKRIG_SEEN\", \"1\", 1);
            return 100 * ++calls + 10 * all.size() + had;
        }";
    Unit::new("unit.cpp", source).check(
        "Case,Keep state,Call,Result
        a,,run(1),130
        ,,run(2),241
        b,,run(1),130
        ,,run(3),0
        c,,port.run(3),130
        d,TRUE,run(3),241
        ,,restart cold,
        ,,run(3),130",
        &["a", "b: Result is 241, expected 0", "c", "d"],
    );
}

#[test]
fn a_cyclic_function_has_the_virtual_clock() {
    let source = "#include \"tickrig.h\"\nextern int shown;
        int run(int delay) { return shown = tickrig_now_ms() >= delay ? shown + 1 : 0; }";
    Unit::new("unit.c", source).check(
        "Cyclic,port.run(60000)
        Case,Duration,set shown,shown
        waits,until shown > 0 min T#1m max T#1m,,
        ,999 cycles,,end 1000
        ,,5,6
        leaves a run early,T#1m + 50 cycles,,end 50
        ,T#1s,0,end 100
        is one cycle short,T#1m,,end 1",
        &["waits", "leaves a run early", "is one cycle short: shown is 0, expected 1 … one cycle more)"],
    );
}

#[test]
fn a_wait_between_calls_is_skipped() {
    Unit::new("unit.c", "#include \"tickrig.h\"\nint run(int unit) { return tickrig_now_us() / 1000000 / unit; }")
        .check("Case,Duration,Call,Result\nyears,LTIME#3000d,run(1),0\n,,run(86400),3000", &["years"]);
}

#[test]
fn stubs_give_answers_and_record_their_calls() {
    let source = "#include <stdint.h>\nint sensor(int); uint32_t receive(uint8_t *); extern int shown;
        void begin(void) { shown = sensor(0); }
        int run(int channel) { return 10 * sensor(channel) + sensor(channel + 1); }
        int frame(const uint8_t *bytes, uint32_t length) {
            uint8_t got[4] = {0};
            return 1000 * receive(got) + got[1] + bytes[length - 1];
        }";
    Unit::new("unit.c", source).check(
        "Var,level : DINT
        Each cycle,level := level + 1;
        Case,set hal.sensor,set hal.receive,Call,Result,Calls out,shown
        a sequence,7; 1; 2; 3,,run(4),12,hal.sensor(4); hal.sensor(5),7
        ,,,run(4),33,,
        ,1; 2,,run(4),12,,
        ,1; 2,,run(4),12,,
        an expression,level,,run(0),0,,
        ,,,run(0),11,,
        lists,,\"[0, 5, 0]; []\",\"frame([1, 2])\",3007,none,
        ,,,frame('ab'),98,,
        a wrong call,,,run(1),,hal.sensor(1); hal.sensor(3),",
        &["a sequence", "an expression", "lists", "a wrong call: …"],
    );
}

#[test]
fn registers_are_ram_that_starts_as_zero() {
    let mut unit = Unit::new("unit.c", "int run(int at) { return ++*(volatile int *)(unsigned long)(unsigned)at; }");
    unit.binding.build.registers = vec![0x4002_0000..0x4002_0400, 0x4002_0400..0x4002_0800, 0xE000_E000..0xE000_F000];
    unit.check(
        "Case,Call,Result
        a,run(16#40020404),1
        ,run(16#40020404),2
        ,run(-536813568),1
        b,run(-536813568),1
        ,run(16#40020404),1
        unmapped,run(16#50000000),1",
        &["a", "b", "unmapped: bad pointer: 0x50000000 cannot be accessed in run:1"],
    );
}
