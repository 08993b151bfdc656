//! Local environments, pools and sessions.

use crate::support::{Module, STRAY, eventually, finish};
use insta::assert_snapshot;

const WAITS: &str = "touch $OUT/$ws; until [ -e $OUT/go ]; do sleep 0.02; done";

#[test]
fn every_type_runs_without_set_up() {
    let list =
        "ENVIRONMENT l LCU\nENVIRONMENT r RWS\nENVIRONMENT q QS\nENVIRONMENT w WS\nENVIRONMENT s RQS\nt\nboot.vw";
    let script = "echo $RTAPENV $LCU $r $s $w $l_HOST ${q_DIR##*/}; ls $w_DIR; printf '%s\\n' $l_PORT $r_PORT $q_PORT | sort -u | grep -c .";
    let module = Module::with(&[("TestList", list), ("t", script), ("boot.vw", "echo on $LCU; echo 'value = 0'")]);
    module.ends("-g", 0, "simulated here: l (LCU), r (RWS), s (RQS)");
    assert_eq!(module.read("ref/t.ref") + &module.read("ref/boot.vw.ref"), "q l r s w localhost q\n3\non l\n");
    module.passes("");
    module.assert_clean();
}

#[test]
fn a_modules_files_lie_over_the_template() {
    let module = Module::with(&[
        ("TestList", "ENVIRONMENT ws WS\nENVIRONMENT other WS\nt"),
        ("t", "cd $ws_DIR; cat a sub/b sub/c started dbl/USER.db; mkdir locked; touch locked/file; chmod 500 locked"),
        ("../template/a", "template\n"),
        ("../template/sub/b", "template\n"),
        ("../template/sub/c", "template\n"),
        ("../template/start", "echo $TAT_ENV_VAR $TAT_ENV ${TAT_TEST_DIR##*/} >started"),
        ("ENVIRONMENTS/ws/sub/b", "own\n"),
        ("ENVIRONMENTS/ws/dbl/USER.db.scan", "scan other others\n"),
        ("t.grep", "^never"),
        ("tickrig.toml", "[pools.WS]\nmembers = ['w1', 'w10']"),
    ]);
    module.pools("WS = { template = 'template', members = ['unused'] }");
    assert_eq!(module.generates(""), "template\nown\ntemplate\nws ws test\nscan other others\n");
    module.passes("-nc");
    assert!(module.read(&format!("{}/t.out.orig", module.logs())).ends_with("ws w1 test\nscan w10 others\n"));
    module.assert_clean();
}

#[test]
fn an_lcu_is_reset_and_runs_scripts() {
    let script = "a b;$(touch hacked).vw";
    let module = Module::with(&[("TestList", &format!("ENVIRONMENT lcu LCU\n{{{script}}}")), (script, "go\n")]);
    module.pools("LCU.members = [{ name = 'rack1', host = 'rack1.invalid' }]");
    module.ends("-g", 1, "the LCU `rack1` has no command to run a script");
    module.pools(
        r#"[pools.LCU]
        reset = 'echo reset $TAT_ENV_HOST >out/reset'
        run = 'cat out/reset "$1" -; echo "$TAT_ENV-> "; echo value = 0'
        members = [{ name = 'rack1', host = 'rack1.invalid' }]"#,
    );
    assert_eq!(module.passes("-g").err, "");
    assert_eq!(module.read(&format!("ref/{script}.ref")), "reset lcu.invalid\ngo\ngo\n");
    Module::with(&[("TestList", "boot.vw")]).ends("", 2, "runs on an LCU, and the list has none");
}

#[test]
fn faulty_pools_are_refused_with_their_place() {
    for (pools, words) in [
        ("VM.members = []", "unknown field `VM`"),
        ("WS.member = []", "unknown field `member`"),
        ("WS.members = ['../up']", "a member needs a name"),
        ("WS.members = ['a']\nQS.members = ['a']", "two members are named `a`"),
        ("WS.members = [{ name = 'a', host = 'h' }]", "have no `host`"),
        ("WS.members = [{ name = 'a', port = 70000 }]", "site.toml:3:15"),
        ("RWS.members = [{ name = 'a', host = '-oProxyCommand=x' }]", "is no name of a host"),
        ("RWS.root = 'relative'", "`root` must start with `/`"),
        ("WS.reset = 'x'", "are for an LCU"),
        ("WS.template = 'absent'", "is no folder"),
        ("WS.members = ['only']", "2 of type WS are needed, and the pool has 1"),
    ] {
        let module = Module::with(&[("TestList", "ENVIRONMENT a WS\nENVIRONMENT b WS\n1 t true")]);
        module.pools(pools);
        module.ends("", 2, words);
        module.assert_clean();
    }
    let module = Module::with(&[("TestList", "ENVIRONMENT r RWS\n1 t true")]);
    module.ends("TICKRIG_POOLS=absent", 2, "there is no file `absent`");
    module.ends("RHOST=a;b", 2, "no name of a host");
}

#[test]
fn a_run_waits_for_a_member_and_says_for_whom() {
    let module = Module::with(&[("TestList", "ENVIRONMENT ws WS\nt"), ("t", WAITS), ("ref/t.ref", "")]);
    module.pools("WS.members = ['m1']\nLCU.members = ['rack']");
    let first = module.start("USER=ann");
    module.await_file("m1");
    let mut second = module.command("USER=bob");
    let second = second.stderr(std::fs::File::create(module.path("../out/said")).unwrap()).spawn().unwrap();
    eventually(|| module.read("../out/said").contains("Waiting for a free WS: m1 is held by ann@"));
    let status = module.passes("status").out;
    assert!(status.contains(&format!(", process {} in ", first.id())));
    assert_snapshot!(Vec::from_iter(status.lines().map(|line| line.split('@').next().unwrap())).join("\n"), @r"
    WS  m1: held by ann
    WS  awaited by bob
    QS  no members: made as needed
    RWS no members: simulated
    RQS no members: simulated
    LCU rack on rack: free
    ");
    module.write("../out/go", "");
    assert_eq!([first, second].map(|run| finish(run).status), [0, 0]);
    module.ends("status", 0, "m1: free");
}

#[test]
fn runs_that_need_the_same_members_in_another_order_do_not_deadlock() {
    let module = Module::with(&[
        ("ab", "ENVIRONMENT a WS\nENVIRONMENT b QS\nt"),
        ("ba", "ENVIRONMENT b QS\nENVIRONMENT a WS\nt"),
        ("t", "mkdir $OUT/alone && sleep 0.02 && rmdir $OUT/alone"),
        ("ref/t.ref", ""),
    ]);
    module.pools("WS.members = ['m1']\nQS.members = ['m2']");
    let runs: Vec<_> = ["-f ab", "-f ba"].repeat(5).into_iter().map(|line| module.start(line)).collect();
    assert_eq!(Vec::from_iter(runs.into_iter().map(|run| finish(run).status)), [0; 10]);
}

#[test]
fn workers_run_at_once_in_environments_of_their_own() {
    let meets = "touch $OUT/$ws; until [ -e $OUT/m1 -a -e $OUT/m2 ]; do sleep 0.02; done; echo $ws";
    let list = "ENVIRONMENT ws WS\nPROLOGUE mkdir once\n1 t meets\n2 t meets\n3 t meets";
    let module = Module::with(&[("TestList", list), ("meets", meets), ("ref/t.ref", "1 - ws\n")]);
    module.pools("WS.members = ['m1', 'm2']");
    let output = module.ends("TEST_WAIT=60 -j 3", 0, "environments for 2 of 3 workers");
    assert_eq!(output.out, "TEST1 t PASSED.\nTEST2 t PASSED.\nTEST3 t PASSED.\nPASSED.\n");
    module.assert_clean();
}

fn session() -> Module {
    let module = Module::with(&[
        ("TestList", "ENVIRONMENT ws WS\nSOURCE x.sh\nPROLOGUE note prologue\nEPILOGUE note epilogue\nt"),
        ("x.sh", "X=x"),
        ("note", "echo $1 $X >>$OUT/order"),
        ("t", "echo $X $ws; echo . >>$ws_DIR/state; grep -c . $ws_DIR/state"),
        ("ENVIRONMENTS/ws/start", &format!("{STRAY}echo start >>$OUT/order")),
        ("ENVIRONMENTS/ws/stop", "echo stop >>$OUT/order"),
    ]);
    module.pools("WS.members = ['m1']");
    module
}

#[test]
fn a_session_keeps_its_environments() {
    let module = session();
    module.passes("makeEnv");
    assert!(module.read(".testSession").starts_with("WS ws m1\n"));
    module.ends("makeEnv", 0, "already active");
    module.ends("status", 0, "a makeEnv session in");
    assert_eq!([module.generates("t"), module.generates("-j 2")], ["x ws\n1\n", "x ws\n2\n"]);
    assert_eq!(module.survivors().len(), 1);

    module.write("TestList", "ENVIRONMENT other WS\nt");
    module.ends("", 2, "other environments than it did at `makeEnv`");
    module.write("TestList", "a \"faulty list");
    module.passes("cleanEnv");
    assert_eq!(module.read("../out/order"), "prologue x\nstart\nstop\nepilogue x\n");
    assert!(!module.path(".testSession").exists());
    module.assert_clean();
    module.ends("cleanEnv", 0, "No test session active");
}

#[test]
fn a_session_ends_with_its_file() {
    let module = session();
    module.passes("makeEnv");
    let file = module.read(".testSession");
    std::fs::remove_file(module.path(".testSession")).unwrap();
    assert_eq!(module.generates(""), "x ws\n1\n");
    module.assert_clean();
    for stale in [&file, "QS ws wte13a\n"] {
        module.write(".testSession", stale);
        module.ends("", 0, "Removing .testSession");
    }
}

#[test]
fn a_failed_make_env_leaves_no_session() {
    let module = session();
    module.write("ENVIRONMENTS/ws/start", "false");
    module.ends("makeEnv", 2, "the start of `ws` failed");
    assert!(!module.path(".testSession").exists());
    module.assert_clean();
}
