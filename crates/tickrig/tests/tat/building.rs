//! make, alone and beside other runs.

use crate::support::{Module, eventually, finish};

/// Rebuilds every time, and leaves a moment in which the program is missing.
const MAKEFILE: &str =
    "all:\n\t@echo all $(X) >>$$OUT/make\n\trm -f ../bin/t; sleep 0.1; cp t.in ../bin/t; chmod +x ../bin/t
clean:\n\t@echo clean >>$$OUT/make\n\trm -f ../bin/t\n";

fn module(list: &str, program: &str) -> Module {
    Module::with(&[("TestList", list), ("Makefile", MAKEFILE), ("t.in", program), ("ref/t.ref", "")])
}

#[test]
#[ignore = "needs make"]
fn a_run_builds_and_cleans() {
    let module = module("t", "");
    module.passes("TAT_MAKE_ARGS=X=1");
    assert!(!module.path("../bin").exists());
    module.passes("-nc");
    for line in ["makeEnv", "t", "cleanEnv"] {
        module.passes(line);
    }
    assert_eq!(module.read("../out/make").replace('\n', ","), "clean,all 1,clean,all,clean,all,all,clean,");
    module.assert_clean();
}

#[test]
fn a_faulty_list_is_reported_before_anything_is_built() {
    let module = module("t\nENVIRONMENT ws\n\n1 u \"open", "");
    module.write("Makefile", format!("{MAKEFILE}dist: TestList\n\tcp TestList out; tat -f TestList\n"));
    let output = module.ends("", 2, "TestList:2:1");
    assert!(output.err.contains("TestList:4:5") && !module.path("../out/make").exists());
}

#[test]
#[ignore = "needs make"]
fn a_failed_build_shows_its_log() {
    let module = module("PROLOGUE touch started\nt", "");
    module.write("Makefile", "all:\n\t@echo the cause; false\nclean:\n\trm -rf tatlogs");
    module.ends("", 2, "| the cause");
    assert!(!module.path("started").exists());
    module.assert_clean();
}

#[test]
#[ignore = "needs make"]
fn make_may_write_the_list() {
    let makefile = "all:\n\tcp list TestList.lite\nclean:\n\trm -f TestList.lite";
    let module = Module::with(&[("Makefile", makefile), ("list", "1 t {echo made}")]);
    assert_eq!(module.generates(""), "1 - made\n");
    module.write("TestList", "1 t {stale");
    module.passes("");
}

#[test]
#[ignore = "needs make"]
fn runs_share_a_build_while_it_is_current() {
    let waits = "touch $OUT/$NAME; until [ -e $OUT/go ]; do sleep 0.05; done";
    let module = module("t", waits);
    let runs = ["a", "b"].map(|name| module.start(&format!("NAME={name}")));
    ["a", "b"].iter().for_each(|name| module.await_file(name));
    assert_eq!(module.read("../out/make"), "clean\nall\n");

    module.write("t.in", "echo changed");
    let mut late = module.command("");
    let late = late.stderr(std::fs::File::create(module.path("../out/late")).unwrap()).spawn().unwrap();
    eventually(|| module.read("../out/late").contains("whose build is out of date"));
    module.write("../out/go", "");
    assert_eq!(runs.map(|run| finish(run).status), [0, 0]);
    assert!(finish(late).out.contains("> changed"));
    assert!(!module.path("../bin/t").exists());
}

#[test]
#[ignore = "needs make"]
fn twenty_runs_share_a_pool_of_three() {
    let module = module("ENVIRONMENT ws WS\nt\n", "sleep 0.05; [ $(cat $OUT/$ws/port) = $ws_PORT ]");
    module.pools("WS.members = ['m1', 'm2', 'm3']");
    module.write("ENVIRONMENTS/ws/start", "mkdir $OUT/$ws && echo $ws_PORT >$OUT/$ws/port && echo $ws >>$OUT/used");
    module.write("ENVIRONMENTS/ws/stop", "rm -r $OUT/$ws");
    let runs: Vec<_> = (0..20).map(|_| module.start("")).collect();
    for output in runs.into_iter().map(finish) {
        assert_eq!(output.status, 0, "{output:?}");
    }
    assert_eq!(module.read("../out/used").lines().filter(|name| ["m1", "m2", "m3"].contains(name)).count(), 20);
    assert!(!module.path("../bin/t").exists() && !module.path("tatlogs").exists());
    module.assert_clean();
}

#[test]
#[ignore = "needs make"]
fn the_example_passes() {
    let module = Module::with(&[]);
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/tag_server/.");
    assert!(std::process::Command::new("cp").args(["-R", example]).arg(module.path("..")).status().unwrap().success());
    assert_eq!(module.passes("-j 2").out.lines().count(), 4);
    module.assert_clean();
}
