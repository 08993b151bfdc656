//! How a test's programs are found, run and ended.

use crate::support::{Module, STRAY};
use std::os::unix::fs::PermissionsExt;

#[test]
fn programs_are_exec_lines() {
    for (program, expected) in [
        (r#""printf %s| $env(X) \"a $::env(X)\" {$env(X) b}""#, "1 - x|a x|$env(X) b|\n"),
        (r#""cat < input | tr a-z A-Z""#, "1 - TEXT\n"),
        ("{cat << {a b}}", "1 - a b\n"),
        ("{both | tr a-z A-Z 2> /dev/null}", "1 - OUT\n"),
        ("{both |& tr a-z A-Z}", "1 - OUT\n1 - ERR\n"),
        ("{both > /dev/null}", "1 - err\n"),
        ("{both >& /dev/null}", ""),
        ("{both 2>@1}", "1 - out\n1 - err\n"),
        ("{yes | head -1}", "1 - y\n"),
        ("{echo * a&b `c` '}", "1 - * a&b `c` '\n"),
        ("{sh -c {echo a; echo b > /dev/stderr}}", "1 - a\n1 - b\n"),
        ("cat", ""),
    ] {
        let list = format!("1 t {program}");
        let module = Module::with(&[("TestList", &list), ("input", "text"), ("both", "echo out; echo err >&2")]);
        assert_eq!(module.generates("X=x"), expected, "{program}");
        assert_eq!(module.names_in("ref"), ["t.ref"], "{program}");
    }
}

#[test]
fn any_stage_of_a_pipeline_can_fail() {
    Module::with(&[("TestList", "1 t {false | cat}"), ("ref/t.ref", "")]).ends("", 1, "ended with status 1");
}

#[test]
fn what_the_module_builds_comes_first() {
    let script = "#!/bin/sh\necho $0 ${LD_LIBRARY_PATH##*/}${DYLD_LIBRARY_PATH##*/} $NO_ERR_DISPLAY";
    let module = Module::with(&[("TestList", "1 t sort\n2 u {sh -c sort}"), ("../bin/sort", script)]);
    std::fs::set_permissions(module.path("../bin/sort"), PermissionsExt::from_mode(0o755)).unwrap();
    assert!(module.generates("").starts_with("1 - ../bin/sort "));
    assert!(module.read("ref/u.ref").ends_with("TRUE\n"));
    assert_eq!(module.read("ref/t.ref").contains(" lib "), cfg!(not(target_vendor = "apple")));
}

#[test]
fn background_programs_get_a_head_start_and_are_ended_with_their_children() {
    let child = "(trap 'echo ended >$OUT/child; exit' TERM; sleep 600 & wait) &";
    let server = format!("trap 'echo too late' TERM; {STRAY}{child} sleep 0.2; echo up | tee $OUT/up; wait");
    let list = "1 t server {cat ../out/up}\n2 next {cat ../out/child}";
    let module = Module::with(&[("TestList", list), ("server", &server)]);
    assert_eq!(module.generates(""), "1 - up\n2 - up\n");
    assert_eq!(module.read("ref/next.ref"), "1 - ended\n");
    module.assert_clean();
}

#[test]
fn ready_takes_each_line_once() {
    let server = "echo up; sleep 0.3; echo 1 >$OUT/state; echo up; sleep 600";
    let list = "1 t server {@READY ^up$} {@READY u[p]} {cat ../out/state}";
    assert_eq!(Module::with(&[("TestList", list), ("server", server)]).generates("-order"), "1 - up\n1 - up\n2 - 1\n");
}

#[test]
fn a_program_that_ignores_sigterm_is_killed() {
    let server = "trap '' TERM; echo $$ >>$OUT/pids; echo up; while :; do sleep 1; done";
    let module = Module::with(&[("TestList", "1 t server {@READY up}"), ("server", server)]);
    assert_eq!(module.generates(""), "1 - up\n");
    module.assert_clean();
}

#[test]
fn waiting_lets_background_programs_finish() {
    let list = "1 t {sh -c {echo up; sleep 0.2; echo done}} {@READY up} true";
    assert_eq!(Module::with(&[("TestList", list)]).generates("-w 2"), "1 - up\n1 - done\n");
}

#[test]
fn a_background_programs_status_counts() {
    let module = Module::with(&[
        ("TestList", "1 t {sh -c {exit 4}} {@SLEEP 1} {echo up} {@READY up}"),
        ("ref/t.ref", "2 - up\n"),
    ]);
    module.ends("", 1, "program 1 ended with status 4, expected 0");
    module.passes("-g");
    assert_eq!(module.read("ref/t.status"), "1 - 4\n");
    module.passes("");
    Module::with(&[("TestList", "1 t {sh -c {kill $$}} {@SLEEP 0.3}"), ("ref/t.ref", "")]).passes("");
}

#[test]
fn a_service_that_a_test_starts_lasts_until_the_run_ends() {
    let starts = "(sleep 0.2; echo unheard; exec sleep 600) & echo $! >>$OUT/pids";
    let module =
        Module::with(&[("TestList", "starts\nt"), ("starts", starts), ("t", "sleep 0.5; kill -0 $(cat $OUT/pids)")]);
    assert_eq!(module.generates(""), "");
    assert_eq!(module.names_in("ref"), ["starts.ref", "t.ref"]);
    module.assert_clean();
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_without_variables_is_found_too() {
    let module = Module::with(&[("TestList", "t"), ("t", "env -i setsid sleep 600 & echo $! >>$OUT/pids; sleep 0.2")]);
    module.passes("-g");
    module.assert_clean();
}
