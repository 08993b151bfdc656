//! Remote environments, through the sshd that `.ci/with-sshd` starts.

use crate::support::{Module, eventually, finish};

/// The remote folder has a name that no shell would leave alone.
const ROOT: &str = "../far 'a' $(touch x);\\n!";

fn module(members: &str) -> Module {
    let config = std::env::var("TICKRIG_TEST_SSH_CONFIG").expect("run this under .ci/with-sshd");
    let module = Module::with(&[
        ("TestList", "ENVIRONMENT far RWS\nENVIRONMENT near WS\nt"),
        ("../template/data", "template\n"),
        ("t", r#"echo $far $far_HOST; $far_SSH 'echo ${SSH_CONNECTION:+remote}'; cd "$far_DIR"; cat data started"#),
    ]);
    let out = module.path("../out");
    let start = "echo ${SSH_CONNECTION:+remote} $TAT_ENV $near >started; sleep 600 & echo $! >>OUT/pids
        env -i setsid sleep 600 & echo $! >>OUT/pids; if [ -e OUT/hang ]; then touch OUT/hangs; wait; fi";
    for (name, script) in [("start", start), ("stop", "echo stop $TAT_ENV_VAR >>OUT/stopped")] {
        module.write(&format!("ENVIRONMENTS/far/{name}"), script.replace("OUT", out.to_str().unwrap()));
    }
    let root = module.path(ROOT);
    module.pools(&format!(
        "[pools.RWS]\ntemplate = 'template'\nssh = ['ssh', '-F', {config:?}]\nroot = {root:?}\n{members}"
    ));
    module.write("ref/t.ref", "far workstation\nremote\ntemplate\nremote far near\n");
    module
}

const MEMBER: &str = "members = [{ name = 'bench1', host = 'workstation' }]";

#[track_caller]
fn assert_gone(module: &Module) {
    assert_eq!(module.names_in(ROOT), [""; 0]);
    module.assert_clean();
}

#[test]
#[ignore = "needs an sshd"]
fn a_remote_environment_is_created_used_and_removed() {
    for (members, line) in [(MEMBER, ""), ("", "RHOST=workstation")] {
        let module = module(members);
        assert_eq!(module.passes(line).err, "");
        assert_eq!(module.read("../out/stopped"), "stop far\n");
        assert_gone(&module);
    }
}

#[test]
#[ignore = "needs an sshd"]
fn a_failed_remote_start_shows_its_log() {
    let module = module(MEMBER);
    module.write("ENVIRONMENTS/far/start", "echo the cause; exit 1");
    module.ends("", 2, "| the cause");
    assert_gone(&module);
}

#[test]
#[ignore = "needs an sshd"]
fn a_folder_that_is_no_environment_is_left_alone() {
    let module = module(MEMBER);
    module.write(&format!("{ROOT}/bench1/precious"), "data");
    module.ends("", 2, "is no environment");
    assert_eq!(module.names_in(&format!("{ROOT}/bench1")), ["precious"]);
}

#[test]
#[ignore = "needs an sshd"]
fn a_killed_runs_remote_environment_is_removed() {
    let module = module(MEMBER);
    module.write("../out/hang", "");
    let mut run = module.start("");
    module.await_file("hangs");
    run.kill().unwrap();
    finish(run);
    eventually(|| module.names_in(ROOT).is_empty());
    std::fs::remove_file(module.path("../out/hang")).unwrap();
    module.passes("");
    assert_gone(&module);
}

#[test]
fn a_host_that_cannot_be_reached_is_an_error() {
    let module = Module::with(&[("TestList", "ENVIRONMENT far RQS\n1 t true")]);
    module.pools("RQS = { ssh = ['sh', '-c', 'echo no route; exit 255'], members = ['bench1'] }");
    let output = module.ends("", 2, "the start of `far` on bench1 failed");
    assert!(output.err.contains("| no route") && output.err.matches("error").count() == 1);
    module.assert_clean();
}
