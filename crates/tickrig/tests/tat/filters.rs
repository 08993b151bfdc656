//! `.grep` and `.sed` files.

use crate::support::Module;

fn module(filters: &[(&str, &str)]) -> Module {
    Module::with(&[&[("TestList", "t"), ("t", "printf 'a 1\\nb 2\\nc 33\\nd 4'")], filters].concat())
}

#[test]
fn lines_are_dropped_before_they_are_edited() {
    let module = module(&[
        ("TestList.grep", "\n^a [[:digit:]]+$\n\nzzz"),
        ("t.grep", r"(3)\1"),
        ("TestList.sed", "s/b/a/"),
        ("t.sed", "/^a/{N\ns/\\n/+/\n}"),
    ]);
    assert_eq!(module.generates(""), "a 2+d 4\n");
    module.passes("");
}

#[test]
fn references_are_not_filtered() {
    module(&[("TestList.grep", "."), ("ref/t.ref", "a 1\n")]).ends("", 1, "< a 1");
}

#[test]
fn filters_saved_on_windows_work() {
    let module =
        module(&[("TestList.grep", "\u{feff}1$\r\n\r\n2$\r\n"), ("TestList.sed", "\u{feff}s/3/x/\r\n/4/d\r\n")]);
    assert_eq!(module.generates(""), "c x3\n");
}

#[test]
fn output_need_not_be_text() {
    let module = Module::with(&[("TestList", "t"), ("t", r"printf 'a\0\377\nb\351\n'")]);
    module.write("t.grep", b"b\xe9");
    module.passes("-g");
    assert_eq!(std::fs::read(module.path("ref/t.ref")).unwrap(), b"a\0\xff\n");
}

#[test]
fn a_named_list_brings_its_own_filters() {
    let module = module(&[
        ("other", "t"),
        ("other.grep", "a"),
        ("TestList.grep", "b"),
        ("t.grep", "c"),
        ("TestList.sed", "/d/d"),
    ]);
    module.ends("-g -f other", 0, "`t.grep` is not used");
    assert_eq!(module.read("ref/t.ref"), "b 2\nc 33\n");
}

#[test]
fn a_faulty_filter_stops_the_run_before_it_starts() {
    for (name, text, words) in [
        ("t.grep", "fine\n(open", "t.grep:2:1"),
        ("t.grep", r"\1", "grep ended with status 2"),
        ("TestList.sed", "s/open", "sed with `TestList.sed` ended with status 1"),
        ("TestList.sed/file", "", "it is not a file"),
    ] {
        let module = module(&[(name, text), ("TestList", "PROLOGUE touch started\nt")]);
        module.ends("-g", 2, words);
        assert!(!module.path("started").exists());
    }
}

#[test]
fn a_filter_that_drops_everything_is_pointed_out() {
    module(&[("t.grep", "x\ny|")]).ends("-g", 0, "t.grep:2:1");
}

#[test]
fn an_endless_script_meets_a_limit() {
    module(&[("t.sed", ":a\np\nba")]).ends("-g --max-output 1", 1, "printed more than");
    module(&[("t.sed", ":a\nba")]).ends("-g TEST_WAIT=1", 1, "sed with `t.sed` timed out");
}
