//! Reports, generation and the child's end, for a testee in C.

use crate::architectures::holds;
use crate::support::Folder;
use std::time::Duration;

const HEADER: &str = "extern int level;\nunsigned now(void);\nvoid step(void);\nint pick(int index);\n";
const SOURCE: &str = "#include \"tank.h\"
int level;
static int table[4];
void step(void) {
    if (now() >= 50)
        level++;
}
int pick(int index) {
    if (index == 4711)
        return table[index - 4707];
    return index > 100;
}
";

fn surrounded(source: &str) -> Folder {
    let folder = Folder::with(&[("tank.h", HEADER), ("tank.c", source)]);
    folder.expect("arch new tank.c --unit tank --out arch", 0);
    folder
}

#[test]
fn a_cyclic_function_has_coverage_and_a_waveform() {
    let folder = surrounded(SOURCE);
    folder.tests("tank", "Cyclic,step()\nCase,Duration,set now,level\nfills,5 cycles,0,0\n,3 cycles,50,end 3");
    let output = folder.expect("test arch --lcov tank.info --vcd waves", 0);
    holds(&output.out, &["tank.c:8-11: never run", "2/4  50.0%"]);
    holds(&folder.read("tank.info"), &["SF:tank.c", "FNDA:1,step", "FNDA:0,pick", "BRDA:5,0,1,1", "DA:10,0"]);
    let waves = walk(&folder.0.path().join("waves"));
    holds(&waves, &[" level", "\nb11 "]);
}

/// The text of all the files in a folder.
fn walk(path: &std::path::Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| walk(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn gen_claims_what_its_table_reaches_and_sets_faults_apart() {
    let folder = surrounded(SOURCE);
    let output = folder.expect("gen arch --unit tank --out arch/more.csv --budget 3s", 1);
    holds(&output.out, &["tank.c:10: undefined behaviour: index 4 out of bounds", "Wrote 1 failing case in 1 row"]);
    holds(&folder.read("arch/more.faults.csv"), &["pick line 10: undefined behaviour,", "pick(index := 4711)"]);
    holds(&folder.read("arch/more.csv"), &["takes branch 0,100,step(),,1,now()"]);
    holds(&output.out, &["branch                3            0            1"]);
    holds(&folder.expect("test arch --coverage", 1).out, &["3/4  75.0%", "in pick, tank.c:10"]);
    holds(&folder.expect("gen arch --unit tank --out other.csv --prove TRUE", 2).err, &["`--prove` does not apply"]);
    for command in ["mutate arch", "mutate arch --unit tank", "mutate arch --unit tank --out killers.csv"] {
        holds(&folder.expect(command, 2).err, &["`mutate` does not change C or C++"]);
    }
}

#[test]
fn no_child_outlives_a_run_that_is_killed() {
    let folder = surrounded(SOURCE);
    let mark = folder.0.path().join("pid");
    let spins = format!(
        "#include <stdio.h>\n#include <unistd.h>\n#include \"tank.h\"\nint level;\nvoid step(void) {{ now(); }}
        int pick(int index) {{
            int other = fork();
            FILE *file = other ? fopen({mark:?}, \"w\") : NULL;
            if (file) fprintf(file, \"%d %d %d\\n\", getppid(), getpid(), other), fclose(file);
            for (;;) pause();
        }}"
    );
    folder.write("tank.c", spins.as_bytes());
    folder.tests("tank", "Call,Result\npick(1),0");
    let mut run = folder.command("test arch").stdout(std::process::Stdio::null()).spawn().unwrap();
    let eventually = |holds: &dyn Fn() -> bool| {
        (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            holds()
        })
    };
    assert!(eventually(&|| std::fs::read_to_string(&mark).is_ok_and(|text| text.ends_with('\n'))));
    run.kill().unwrap();
    run.wait().unwrap();
    let has_ended = |process: &str| {
        std::fs::read_to_string(format!("/proc/{process}/stat")).ok().is_none_or(|stat| stat.contains(") Z "))
    };
    assert!(eventually(&|| folder.read("pid").split_whitespace().all(has_ended)));
}
