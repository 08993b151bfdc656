//! `arch sync` never loses or changes what the user wrote.

use super::{DISPENSER, holds};
use crate::support::Folder;
use fastrand::Rng;
use std::collections::BTreeMap;

type Files = BTreeMap<String, Vec<u8>>;

fn files(folder: &Folder) -> Files {
    let entries = std::fs::read_dir(folder.0.path().join("arch")).unwrap().map(Result::unwrap);
    let file =
        |entry: std::fs::DirEntry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap());
    entries.map(file).filter(|(name, _)| !name.starts_with('.')).collect()
}

fn restore(folder: &Folder, state: &Files) {
    std::fs::remove_dir_all(folder.0.path().join("arch")).unwrap();
    state.iter().for_each(|(name, bytes)| folder.write(&format!("arch/{name}"), bytes));
}

const PAUSE: &str = "METHOD Pause VAR_INPUT ms : INT; END_VAR END_METHOD\nEND_FUNCTION_BLOCK";

#[test]
fn an_architecture_that_is_out_of_date_says_so() {
    let folder = Folder::surrounded("dispenser.st", DISPENSER, "Dispenser");
    folder.expect("arch sync arch --check", 0);
    folder.edit("dispenser.st", "END_FUNCTION_BLOCK", PAUSE);
    let before = files(&folder);
    holds(&folder.expect("arch sync arch --check", 1).out, &["TC_Dispenser.st"]);
    assert_eq!(files(&folder), before);
    for command in
        ["test arch", "gen arch --unit Dispenser --criteria branch --out t.csv", "export scenario arch --out out"]
    {
        holds(&folder.expect(command, 0).err, &["is out of date", "run `tickrig arch sync arch`"]);
    }
    folder.expect("arch sync arch", 0);
    assert!(folder.expect("test arch", 0).err.is_empty());
    folder.extend("TC_valve", "METHOD Twice itsSUT.Cancel(); itsSUT.Cancel(); END_METHOD");
    holds(&folder.expect("test arch", 0).err, &["is out of date"]);
    folder.expect("arch sync arch", 0);
    folder.expect("arch sync arch --check", 0);
}

#[test]
fn what_is_broken_or_no_longer_fits_is_reported_and_left() {
    let folder = Folder::surrounded("dispenser.st", DISPENSER, "Dispenser");
    let first = files(&folder);
    let is_left = |status, words: &[&str]| {
        let before = files(&folder);
        holds(&folder.expect("arch sync arch", status).err, words);
        assert_eq!(files(&folder), before);
        restore(&folder, &first);
        folder.write("dispenser.st", DISPENSER.as_bytes());
    };
    folder.edit("dispenser.st", "urgent : BOOL;", "urgent, cold : BOOL;");
    is_left(1, &["`Submit` has changed", "job.cold : BOOL", "TC_I_Panel.st"]);
    folder.edit("arch/TC_I_Panel.st", "itsSUT.Cancel()", "itsSUT.Cancle()");
    is_left(2, &["TC_I_Panel.st", "did you mean `Cancel`?"]);
    folder.edit("arch/TC_valve.st", "END_VAR", "");
    folder.edit("dispenser.st", "INTERFACE I_Valve", "INTERFACE I_Valve METHOD Purge END_METHOD");
    holds(&folder.expect("test arch", 2).err, &["TC_valve.st"]);
    is_left(2, &["TC_valve.st"]);
    folder.edit("arch/Dispenser_Context.st", "SUPER^();", "SUPER^(); // mine");
    folder.extend("TC_valve", "METHOD Shut itsSUT.Cancel(); END_METHOD");
    is_left(2, &["have been edited"]);
}

/// The ways in which editors save a text.
fn saved(text: &str, form: usize) -> Vec<u8> {
    let text = if form % 2 == 1 { text.replace('\n', "\r\n") } else { text.to_owned() };
    let units = || [0xFEFF].into_iter().chain(text.encode_utf16());
    match form / 2 {
        0 => text.into_bytes(),
        1 => format!("\u{FEFF}{text}").into_bytes(),
        2 => units().flat_map(u16::to_le_bytes).collect(),
        3 => units().flat_map(u16::to_be_bytes).collect(),
        _ => text.chars().map(|sign| sign as u8).collect(),
    }
}

/// A unit that grows and shrinks.
#[derive(Default)]
struct Unit {
    provided: Vec<String>,
    required: Vec<String>,
    ends: Vec<String>,
}

impl Unit {
    fn text(&self) -> String {
        let [provided, required, ends] = [&self.provided, &self.required, &self.ends].map(|parts| parts.concat());
        format!(
            "TYPE S : STRUCT a : INT; b : BOOL; END_STRUCT END_TYPE
            INTERFACE I_In METHOD First END_METHOD {provided} END_INTERFACE
            INTERFACE I_Out METHOD Tell END_METHOD {required} END_INTERFACE
            FUNCTION_BLOCK U IMPLEMENTS I_In VAR_INPUT out : I_Out; {ends} END_VAR METHOD First END_METHOD {provided} END_FUNCTION_BLOCK"
        )
    }

    fn change(&mut self, rng: &mut Rng, number: usize) {
        let ty = rng.choice(["INT", "S", "POINTER TO S", "I_Out", "STRING"]).unwrap();
        let method = format!("METHOD Zähl{number} : INT VAR_INPUT p : {ty}; END_VAR END_METHOD\n");
        match rng.u8(..8) {
            0..3 => self.provided.push(method),
            3..5 => self.required.push(method),
            5 => self.ends.push(format!("end{number} : {};", rng.choice(["I_Out", "REFERENCE TO S"]).unwrap())),
            _ => drop(rng.choice([&mut self.provided, &mut self.required, &mut self.ends]).unwrap().pop()),
        }
    }
}

/// Edits a component or the context's file as a person might, and saves it in some way.
fn scribble(folder: &Folder, rng: &mut Rng, number: usize) {
    let (name, bytes) =
        rng.choice(files(folder).into_iter().filter(|(name, _)| name.ends_with(".st")).collect::<Vec<_>>()).unwrap();
    let mut text = source::decode(&bytes).replace("\r\n", "\n");
    let end = text.rfind("\nEND_FUNCTION_BLOCK").filter(|_| name.starts_with("TC_"));
    match (rng.u8(..8), end) {
        (0..2, Some(end)) => {
            text.insert_str(end, &format!("\nMETHOD Help{number} itsSUT.First(); (* Größe ± *) END_METHOD"))
        }
        (2, Some(end)) => text.replace_range(end..=end, "\n(* END_FUNCTION_BLOCK *) ; "),
        (3, Some(end)) if rng.u8(..3) == 0 => text.insert_str(end, "\nMETHOD Broken IF"),
        (4, _) => text = text.trim_end().to_owned(),
        (5, _) => text.insert_str(0, &format!("// Kühler {number}\n\n")),
        _ => text += &format!("\n\t// für später {number}  "),
    }
    folder.write(&format!("arch/{name}"), &saved(&text, rng.usize(..10)));
}

/// All that is outside tickrig's own lines.
fn users_part(bytes: &[u8]) -> Vec<u8> {
    let find = |form: usize, words: &str| {
        let words = saved(words, form).split_off(if form == 0 { 0 } else { 2 });
        bytes.windows(words.len()).position(|own| own == words)
    };
    let marks = |form| find(form, "// tickrig: `arch sync` writes").zip(find(form, "// tickrig: end"));
    let form = [([0xFF, 0xFE], 4), ([0xFE, 0xFF], 6)].into_iter().find(|(mark, _)| bytes.starts_with(mark));
    marks(form.map_or(0, |(_, form)| form))
        .map_or(bytes.to_vec(), |(start, end)| [&bytes[..start], &bytes[end..]].concat())
}

/// Each file is still there, and has at most one run of bytes more.
#[track_caller]
fn assert_kept(before: &Files, after: &Files) {
    for (name, old) in before {
        let (old, new) = (users_part(old), users_part(&after[name]));
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        assert!(new.len() >= old.len() && new.ends_with(&old[start..]), "{name}:\n{}", source::decode(&after[name]));
    }
}

#[test]
fn no_byte_is_lost_to_edits_syncs_and_kills() {
    let (mut grown, mut refused) = (0, 0);
    for seed in 0..6 {
        let (mut rng, mut unit) = (Rng::with_seed(seed), Unit::default());
        let folder = Folder::surrounded("u.st", &unit.text(), "U");
        for round in 0..10 {
            for edit in 0..rng.usize(1..5) {
                if rng.bool() {
                    unit.change(&mut rng, round * 5 + edit)
                } else {
                    scribble(&folder, &mut rng, round * 5 + edit)
                }
            }
            folder.write("u.st", unit.text().as_bytes());
            let before = files(&folder);
            let output = folder.run("arch sync arch");
            let after = files(&folder);
            assert_kept(&before, &after);
            assert!(
                !output.err.contains("bug in tickrig") && !output.err.contains("encoding"),
                "seed {seed}\n{}",
                output.err
            );
            let is_broken = |bytes: &[u8]| source::decode(bytes).contains("Broken");
            assert!(before.iter().all(|(name, bytes)| !is_broken(bytes) || after[name] == *bytes));
            assert!(output.status == 2 || !after.values().any(|bytes| is_broken(bytes)));
            assert_eq!((folder.run("arch sync arch").status, &files(&folder)), (output.status, &after), "seed {seed}");
            (grown, refused) = (grown + usize::from(before != after), refused + usize::from(output.status == 2));

            // Killed at any moment, it has lost nothing, and the next run ends where a whole one does.
            restore(&folder, &before);
            let mut child = folder
                .command("arch sync arch")
                .stdout(std::process::Stdio::null())
                .stderr(std::process::Stdio::null())
                .spawn()
                .unwrap();
            let waits_for_a_write = rng.bool();
            let has_written = || {
                before
                    .iter()
                    .any(|(name, bytes)| std::fs::read(folder.0.path().join("arch").join(name)).unwrap() != *bytes)
            };
            while waits_for_a_write && !has_written() && child.try_wait().unwrap().is_none() {}
            child.kill().and_then(|()| child.wait()).unwrap();
            assert_kept(&before, &files(&folder));
            folder.run("arch sync arch");
            assert_eq!(files(&folder), after, "seed {seed}");
        }
    }
    assert!(grown > 25 && refused > 3, "{grown} {refused}");
}
