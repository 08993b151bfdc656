//! `arch sync` adds, and never takes away.

use super::*;
use fastrand::Rng;
use std::collections::BTreeMap;

/// A unit with these operations, which calls these functions of a collaborator.
fn write_unit(folder: &Folder, is_cpp: bool, operations: usize, needs: usize) {
    let each = |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    if is_cpp {
        let text = format!(
            "#pragma once\nstruct Port {{ virtual ~Port() {{}}\n{}}};\nstruct Hal {{\n{}}};\nstruct unit : Port {{ unit(Hal &hal) {{}}\n{}}};\n",
            each(operations, &|at| format!("virtual int op{at}(int a) = 0;\n")),
            each(needs, &|at| format!("virtual int need{at}() = 0;\n")),
            each(operations, &|at| format!("int op{at}(int a) override {{ return a; }}\n")),
        );
        return folder.write("src/unit.h", text.as_bytes());
    }
    folder.write("src/Hal.h", each(needs, &|at| format!("int need{at}(void);\n")).as_bytes());
    folder.write("src/unit.h", each(operations, &|at| format!("int op{at}(int a);\n")).as_bytes());
    let sum = each(needs, &|at| format!(" + need{at}()"));
    let functions = each(operations, &|at| format!("int op{at}(int a) {{ return a{sum}; }}\n"));
    folder.write("src/unit.c", format!("#include \"Hal.h\"\n{functions}").as_bytes());
}

fn components(folder: &Folder) -> BTreeMap<String, String> {
    let names = std::fs::read_dir(folder.0.path().join("arch")).unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| format!("arch/{}", name.to_string_lossy())).filter(|path| path.contains("/TC_"));
    paths.map(|path| (path.clone(), folder.read(&path))).collect()
}

/// Adds a member to a C++ component, or a function to a C one.
fn add(folder: &Folder, file: &str, code: &str) {
    let mut text = folder.read(file);
    text.insert_str(if file.ends_with(".h") { text.rfind("};").unwrap() } else { text.len() }, code);
    folder.write(file, text.as_bytes());
}

#[test]
fn no_edit_is_lost_and_a_broken_component_stays_as_it_is() {
    for seed in 0..4 {
        let (mut rng, folder, is_cpp) = (Rng::with_seed(seed), Folder::with(&[]), seed % 2 == 1);
        let (mut operations, mut needs) = (1, 1);
        write_unit(&folder, is_cpp, operations, needs);
        folder.expect("arch new src --unit unit --out arch", 0);
        let mut calls = String::new();
        for round in 0..5 {
            let file = rng.choice(components(&folder).into_keys().collect::<Vec<_>>()).unwrap();
            match rng.u8(0..5) {
                0 => add(&folder, &file, "/* Größe }; op9( */ // \"{\n"),
                1 => folder
                    .write(&file, folder.read(&file).replace("\r\n", "\n").replace('\n', "\r\n").trim_end().as_bytes()),
                2 if is_cpp => add(&folder, &file, &format!("private: int own{round} = '}}';\n")),
                3 if is_cpp => {
                    let text = format!(
                        "#include \"../src/unit.h\"\nstruct TC_{round} {{ unit *itsSUT; int added{round}() {{ return itsSUT->op0(7); }} }};"
                    );
                    folder.write(&format!("arch/TC_{round}.h"), text.as_bytes());
                    calls += &format!("added{round}(),7\n");
                }
                _ => {
                    add(
                        &folder,
                        &file,
                        &format!("\n{} int helper{round}(void) {{ return 7; }}\n", if is_cpp { "public:" } else { "" }),
                    );
                    calls += &format!("helper{round}(),7\n");
                }
            }
            (operations, needs) = (operations + rng.usize(0..2), needs + rng.usize(0..2));
            write_unit(&folder, is_cpp, operations, needs);
            if rng.u8(0..3) == 0 {
                let whole = folder.read(&file);
                add(&folder, &file, "\nint broken(void) { return no_such_name; }\n");
                let broken = folder.read(&file);
                holds(&folder.expect("arch sync arch", 2).err, &["no_such_name", "error", &file]);
                assert_eq!(folder.read(&file), broken, "seed {seed}");
                folder.write(&file, whole.as_bytes());
            }
            let before = components(&folder);
            folder.expect("arch sync arch", 0);
            let after = components(&folder);
            for (name, old) in &before {
                let mut new = after[name].bytes();
                assert!(old.bytes().all(|byte| new.any(|own| own == byte)), "seed {seed}: {old}\n{}", after[name]);
                assert!(
                    old.lines().all(|line| after[name].contains(line) || line.contains("};")),
                    "seed {seed}: {name}"
                );
            }
            folder.expect("arch sync arch --check", 0);
        }
        folder.passes("unit", &format!("Call,Result\n{calls}op{}(5),5", operations - 1));
    }
}

#[test]
fn a_relay_that_no_longer_fits_is_reported_while_new_ones_are_added() {
    let folder =
        Folder::built(&[("unit.h", "int old(int a);\n"), ("unit.c", "int old(int a) { return a; }\n")], "unit");
    folder.write("src/unit.h", b"int fresh(int a);\n");
    folder.write("src/unit.c", b"int fresh(int a) { return a; }\n");
    holds(&folder.expect("test arch", 2).err, &["out of date"]);
    holds(&folder.expect("arch sync arch", 2).err, &["TC_unit.c", "old"]);
    holds(&folder.read("arch/TC_unit.c"), &["relay_old", "relay_fresh"]);
}
