//! Runs that are interrupted or killed.

use crate::support::{Module, STRAY, eventually, finish, signal};

/// Hangs in the step that `$HANG` names.
fn module() -> Module {
    let script = |name: &str, work: &str| {
        format!("{STRAY}{work} || exit\n[ \"$HANG\" != {name} ] || {{ touch $OUT/hangs; wait; }}")
    };
    let module = Module::with(&[
        ("TestList", "ENVIRONMENT ws WS\nPROLOGUE prologue\nEPILOGUE rm -rf ../out/prepared\nt\n1 u true"),
        ("prologue", &script("prologue", "mkdir $OUT/prepared")),
        ("ENVIRONMENTS/ws/start", &script("start", "mkdir $OUT/$ws")),
        ("ENVIRONMENTS/ws/stop", "rm -rf $OUT/$ws"),
        ("t", &script("test", "true")),
        ("ref/t.ref", ""),
        ("ref/u.ref", ""),
    ]);
    module.pools("WS.members = ['m1']");
    module
}

#[test]
fn an_interrupted_run_cleans_up() {
    for (name, step) in [("INT", "prologue"), ("TERM", "start"), ("INT", "test"), ("QUIT", "test")] {
        let module = module();
        module.write("ref/t.ref", "kept");
        let run = module.start(&format!("HANG={step} -g"));
        module.await_file("hangs");
        assert!(signal(name, run.id()));
        let output = finish(run);
        assert!(output.status == 2 && output.out == "FAILED.\n" && output.err.contains("interrupted"), "{output:?}");
        assert_eq!(module.names_in("../out"), ["hangs", "pids"]);
        assert_eq!(module.read("ref/t.ref"), "kept");
        module.assert_clean();
    }
}

#[test]
fn a_killed_run_is_cleaned_up_at_once() {
    for line in ["HANG=prologue", "HANG=start makeEnv", "HANG=test"] {
        let module = module();
        let mut run = module.start(line);
        module.await_file("hangs");
        run.kill().unwrap();
        finish(run);
        eventually(|| module.names_in("../out") == ["hangs", "pids"] && module.survivors().is_empty());
        module.passes("");
        module.assert_clean();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_next_run_cleans_up_if_the_warden_is_killed_too() {
    let module = module();
    let mut run = module.start("HANG=test");
    module.await_file("hangs");
    let is_warden = |id: &String| {
        let line = std::fs::read_to_string(format!("/proc/{id}/cmdline")).unwrap_or_default();
        line.contains("--warden") && line.contains(module.path("").parent().unwrap().to_str().unwrap())
    };
    assert!(signal("KILL", module.names_in("/proc").into_iter().find(is_warden).unwrap()));
    run.kill().unwrap();
    finish(run);
    assert_eq!(module.survivors().len(), 3);
    module.ends("", 0, "Cleaning up after a run that ended in");
    module.assert_clean();
}

#[test]
fn a_session_outlives_a_killed_run() {
    let module = module();
    module.passes("makeEnv");
    let mut run = module.start("HANG=test");
    module.await_file("hangs");
    run.kill().unwrap();
    finish(run);
    module.passes("");
    assert_eq!(module.survivors().len(), 2);
    module.passes("cleanEnv");
    module.assert_clean();
}

#[test]
fn any_moment_will_do() {
    let module = module();
    for (milliseconds, name) in (0..45).zip(["KILL", "INT", "KILL", "TERM"].into_iter().cycle()) {
        let run = module.start("");
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        signal(name, run.id());
        finish(run);
        module.passes("");
        assert_eq!((module.survivors(), module.names_in("../out")), (vec![], vec!["pids".to_owned()]));
        // In time, other processes get these ids.
        module.write("../out/pids", "");
    }
}
