//! Flags, shadowing headers, registers, and projects that move.

use super::*;

const SOURCE: &str = "#include \"led.h\"\n#include \"chip.h\"\n#include <board.h>\n\
    int led_on(void) { *(volatile unsigned *)PORT |= 1u << PIN; wait(); return *(volatile unsigned *)PORT * SCALE; }\n";

#[test]
fn firmware_builds_with_a_cross_compilers_commands_a_shadow_and_registers_wherever_it_is() {
    let commands = r#"[{"directory": "/elsewhere/fw/build", "file": "../src/led.c",
        "command": "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb --specs=nano.specs -Werror -D SCALE=3 -isystem /elsewhere/fw/boards/a -std=gnu11 -o led.o -c ../src/led.c"}]"#;
    let folder = Folder::with(&[
        ("fw/src/led.h", "int led_on(void);\n"),
        ("fw/src/led.c", SOURCE),
        (
            "fw/src/chip.h",
            "#pragma once\n#define PORT 0x40020000\nstatic inline void wait(void) { __asm__(\"wfi r9, r9\"); }\n",
        ),
        ("fw/boards/a/board.h", "#define PIN 2\n"),
        ("fw/build/compile_commands.json", commands),
    ]);
    holds(&folder.expect("arch new fw/src --unit led --out fw/arch", 2).err, &["wfi", "shadow"]);
    folder.write("fw/arch/host/chip.h", b"#define PORT 0x40020000\nvoid wait(void);\n");
    folder.edit("fw/arch/arch.toml", "shadow = []", "shadow = [\"host\"]");
    folder.edit("fw/arch/arch.toml", "registers = []", "registers = [[0x40020000, 0x40020400]]");
    folder.expect("arch sync fw/arch", 0);
    folder.write("fw/arch/t.csv", b"Testee,led\nCall,Result,Calls out\nled_on(),12,wait()\n");
    folder.expect("test fw/arch", 0);
    std::fs::rename(folder.0.path().join("fw"), folder.0.path().join("moved")).unwrap();
    folder.expect("arch sync moved/arch --check", 0);
    folder.expect("test moved/arch", 0);
}

#[test]
fn a_missing_compiler_and_a_misspelt_unit_are_named() {
    let folder = Folder::built(&[("pump.c", "int pump_run(int speed) { return speed + 1; }\n")], "pump");
    folder.passes("pump", "Call,Result\npump_run(1),2");
    holds(&folder.expect("arch new src --unit pumpe --out other", 2).err, &["`pumpe`", "`pump`"]);
    folder.append("arch/arch.toml", "\n[build]\ncompiler = \"no-such-cc\"\n");
    holds(&folder.expect("test arch", 2).err, &["the compiler `no-such-cc` was not found"]);
}

#[test]
fn the_files_that_are_named_make_the_unit() {
    let folder = Folder::with(&[
        ("sum.h", "int sum_of(int a);\n"),
        ("sum.c", "#include \"sum.h\"\nint twice(int a);\nint sum_of(int a) { return twice(a) + 1; }\n"),
        ("lib/twice.c", "int twice(int a) { return 2 * a; }\n"),
    ]);
    folder.expect("arch new sum.c lib/twice.c --unit sum --out arch", 0);
    folder.passes("sum", "Call,Result\nsum_of(4),9");
}
