//! `SOURCE`, prologues and epilogues.

use crate::support::{Module, STRAY};

#[test]
fn steps_run_in_order() {
    let note = |word: &str| format!("echo {word} $X $(ls $ws_DIR 2>/dev/null) >>$OUT/order");
    let module = Module::with(&[
        (
            "TestList",
            "EPILOGUE note epilogue\nENVIRONMENT ws WS\nPROLOGUE note prologue\nSOURCE x.sh\n1 PROLOGUE {note before} t {note test} EPILOGUE {note after}",
        ),
        ("x.sh", "X=${ws:+allocated}"),
        ("note", &(note("$1") + "; echo noise >&2")),
        ("ENVIRONMENTS/ws/start", "echo start >>$OUT/order"),
        ("ENVIRONMENTS/ws/stop", "echo stop >>$OUT/order"),
    ]);
    assert_eq!(module.generates(""), "1 - noise\n");
    insta::assert_snapshot!(module.read("../out/order"), @r"
    prologue allocated
    start
    before allocated start stop
    test allocated start stop
    after allocated start stop
    stop
    epilogue allocated
    ");
}

#[test]
fn a_failed_step_shows_its_log_and_frees_what_was_taken() {
    let fails = format!("{STRAY}echo the cause; exit 3");
    for (line, file, message) in [
        ("PROLOGUE fails", "fails", "the prologue failed: it ended with status 3"),
        ("ENVIRONMENT b WS", "ENVIRONMENTS/b/start", "the start of `b` failed"),
        ("ENVIRONMENT b WS", "ENVIRONMENTS/b/stop", "the stop of `b` failed"),
        ("EPILOGUE fails", "fails", "the epilogue failed"),
        ("2 PROLOGUE fails u true", "fails", "the prologue of `u` failed"),
        ("2 SOURCE fails.sh u true", "fails.sh", "`SOURCE fails.sh` failed"),
    ] {
        let list = format!("ENVIRONMENT a WS\n{line}\nEPILOGUE touch ../out/ended\n1 t true");
        let module = Module::with(&[("TestList", &list), (file, &fails), ("ref/t.ref", ""), ("ref/u.ref", "")]);
        let output = module.ends("", 2, message);
        assert!((output.out + &output.err).contains("| the cause") && module.path("../out/ended").exists(), "{line}");
        module.assert_clean();
    }
}

#[test]
fn steps_have_limits() {
    let list = "ENVIRONMENT a WS\n1 t true";
    let module = Module::with(&[("TestList", list), ("ENVIRONMENTS/a/start", &format!("{STRAY}wait"))]);
    module.ends("RTAP_WAIT=0.3", 2, "the start of `a` timed out");
    module.assert_clean();
    Module::with(&[("TestList", "PROLOGUE yes\n1 t true")]).ends("--max-output 1", 2, "the prologue printed more");
}

#[test]
fn a_tests_epilogue_only_warns_and_runs_after_a_timeout() {
    Module::with(&[("TestList", "1 t true EPILOGUE false"), ("ref/t.ref", "")]).ends(
        "",
        0,
        "WARN  TestList:1:19: the epilogue of `t` failed",
    );
    let module = Module::with(&[("TestList", "1 t {sleep 600} EPILOGUE {touch ended}")]);
    module.ends("TEST_WAIT=0.5", 1, "timed out");
    assert!(module.path("ended").exists());
}

#[test]
fn a_prologue_may_run_in_the_background() {
    let module =
        Module::with(&[("TestList", "PROLOGUE server &\n1 t true"), ("server", "echo $$ >>$OUT/pids; sleep 600")]);
    module.passes("-g");
    module.assert_clean();
}

#[test]
fn a_tests_source_holds_for_later_tests_on_every_worker() {
    let module = Module::with(&[
        ("TestList", "SOURCE a.sh\n1 first show\n2 SOURCE b.sh second show\n3 third show\n4 t show"),
        ("a.sh", "export X='a\nb' Y=y"),
        ("b.sh", "X=$X+; unset Y"),
        ("show", "echo $X $Y"),
    ]);
    assert_eq!(module.generates(""), "1 - a b+\n");
    assert_eq!(module.read("ref/first.ref"), "1 - a b y\n");
    module.passes("-j 4");
}

#[test]
fn a_source_that_is_missing_or_exits_is_an_error() {
    let module = Module::with(&[("TestList", "SOURCE a.sh\n1 t true")]);
    module.ends("", 2, "there is no file `a.sh`");
    module.write("a.sh", "X=1; exit 0");
    module.ends("", 2, "the script called `exit`");
}

#[test]
#[ignore = "needs tclsh"]
fn tcl_sources_set_variables_and_keep_their_own() {
    let first = "set env(A) $env(PWD)\nset env(G) $gv(generate)\nunset env(GONE)\nset n(1) 2\nproc twice {x {by 2}} {expr {$x * $by}}\nputs hello";
    let module = Module::with(&[
        (
            "TestList",
            "SOURCE first\n1 SOURCE second t {echo $env(B) $env(G) [twice 4] $word {*}$word | cat}\n2 u {sh -c {echo $GONE}}",
        ),
        ("first", first),
        ("second", "set word {é b}\nset env(B) [file tail $env(A)][twice $n(1)]\nreturn"),
    ]);
    module.ends("-g GONE=here", 0, "hello");
    assert_eq!(["ref/t.ref", "ref/u.ref"].map(|name| module.read(name)), ["1 - test4 1 8 é b é b\n", "1 - \n"]);
}

#[test]
#[ignore = "needs tclsh"]
fn tcl_errors_have_their_place() {
    let module = Module::with(&[("TestList", "SOURCE env.tcl\n1 t {echo $HOME}"), ("env.tcl", "\nsett x 1")]);
    module.ends("", 2, r#"(file "env.tcl" line 2)"#);
    module.write("env.tcl", "");
    module.ends("", 1, "write `$env(NAME)`");
}
