//! Sequences of modules.

use crate::support::Module;

fn modules() -> Module {
    let module = Module::with(&[("../template/start", "echo start >>$OUT/order"), ("notes/README", "")]);
    module.pools("WS.template = 'template'\nLCU.reset = 'echo reset >>$OUT/order'");
    for (name, folder) in [("a", "a/test"), ("b", "b/ws/test")] {
        let list =
            format!("ENVIRONMENT ws WS\nENVIRONMENT lcu LCU\nEPILOGUE sh -c {{echo end {name} >>$OUT/order}}\nt");
        module.write(&format!("{folder}/TestList"), list);
        module.write(&format!("{folder}/t"), "echo $ws; ls $ws_DIR");
        module.write(&format!("{folder}/ENVIRONMENTS/ws/{name}"), "");
    }
    module
}

#[test]
fn each_module_has_its_own_environments() {
    let module = modules();
    module.passes("-g a b");
    assert_eq!(module.read("b/ws/test/ref/t.ref"), "ws\nb\nstart\n");
    assert_eq!(module.read("../out/order"), "start\nreset\nend a\nstart\nreset\nend b\n");
    module.write("b/ws/test/t", "false");
    let output = module.ends("b a/test --junit r.xml", 1, "In b/ws/test:\n");
    assert!(output.out.ends_with("TEST t PASSED.\nMODULE b/ws/test FAILED.\nMODULE a/test PASSED.\nFAILED.\n"));
    assert!(module.read("r.xml").contains(r#"<testsuite name="a/test/TestList" tests="1" failures="0""#));
    module.ends("a notes", 2, "there is no list in `notes`");
    module.assert_clean();
}

#[test]
fn a_loop_shares_them() {
    let module = modules();
    module.passes("-g -l");
    assert_eq!(module.read("b/ws/test/ref/t.ref"), "ws\na\nb\nstart\n");
    assert_eq!(module.read("../out/order"), "start\nreset\nend a\nreset\nend b\n");
    module.write("b/ws/test/TestList", "ENVIRONMENT ws QS\nt");
    module.ends("-l", 2, "`ws` is of type WS in an earlier module");
    module.assert_clean();
}

#[test]
fn a_broken_module_does_not_stop_the_others() {
    let module = modules();
    module.passes("-g b");
    for list in ["\"faulty", "PROLOGUE false\nt"] {
        module.write("a/test/TestList", list);
        for line in ["a b", "-l"] {
            module.ends(line, 2, "MODULE a/test FAILED.\nMODULE b/ws/test PASSED.\nFAILED.\n");
        }
    }
    module.assert_clean();
}
