use crate::support::{Unit, cache};
use native::{Compiler, Language};

#[test]
fn the_cache_follows_headers_flags_and_headers_that_appear() {
    let unit = Unit::new("unit.c", "#include \"deep/a.h\"\nint value = VALUE;");
    let (compiler, folder) = (Compiler::find(Language::C, None).unwrap(), unit.folder.path());
    let preprocess = |define: &str| {
        let flags = ["-E", "-P", "-Ifirst", "-I", "second", define].map(String::from);
        let path = cache().compile(&compiler, folder, &folder.join("unit.c"), &flags).unwrap();
        (
            std::fs::read_to_string(&path).unwrap().trim().to_owned(),
            std::fs::metadata(path).unwrap().modified().unwrap(),
        )
    };
    unit.write("second/deep/a.h", "#define VALUE 1 + MORE");
    let first = preprocess("-DMORE=2");
    assert_eq!(first.0, "int value = 1 + 2;");
    assert_eq!(preprocess("-DMORE=3").0, "int value = 1 + 3;");
    unit.write("table.csv", "");
    assert_eq!(preprocess("-DMORE=2"), first);
    unit.write("second/deep/a.h", "#define VALUE 4 + MORE");
    assert_eq!(preprocess("-DMORE=2").0, "int value = 4 + 2;");
    unit.write("first/deep/a.h", "#define VALUE 5");
    assert_eq!(preprocess("-DMORE=2").0, "int value = 5;");
}

#[test]
fn what_cannot_be_built_is_an_error_in_the_compilers_words() {
    let error = |unit: &Unit| unit.try_run("Call,Result\nrun(1),1", &[], engine::Mode::Auto).err().unwrap();
    let mut unit = Unit::new("unit.c", "int run(int number) { return nmuber; }");
    assert!(error(&unit).starts_with("unit.c does not compile:\n") && error(&unit).contains("unit.c:1:30: error"));
    unit.write("unit.c", "int absent(void); int run(int number) { return absent(); }");
    assert!(error(&unit).starts_with("`unit` does not link:\n") && error(&unit).contains("absent"));
    unit.binding.build.compiler = Some("no-such-cc".to_owned());
    assert_eq!(error(&unit), "the compiler `no-such-cc` was not found");
}
