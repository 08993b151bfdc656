//! Function blocks: their ports and ends, and the input interface.

use super::{DISPENSER, STATION, holds};
use crate::support::Folder;

fn dispenser() -> Folder {
    Folder::surrounded("dispenser.st", DISPENSER, "Dispenser")
}

#[test]
fn new_gen_and_test_need_no_edit() {
    let folder = dispenser();
    folder.expect("test arch", 0);
    assert!(folder.expect("gen arch --unit Dispenser --budget 60s", 0).err.is_empty());
    holds(
        &folder.read("arch/Dispenser.gen.csv"),
        &["set scale.Read,", "recipe := 7, urgent := TRUE", "valve.Open(100)"],
    );
    let tested = folder.expect("test arch --coverage --fail-under 100", 0);
    assert!(
        tested.out.contains("dispenser.st") && !tested.out.contains("TC_") && tested.err.is_empty(),
        "{}",
        tested.out
    );
    assert_eq!(folder.read("dispenser.st"), DISPENSER);
    folder.expect("test arch/Dispenser.gen.csv", 0);
    folder.expect("check", 0);
    folder.edit("dispenser.st", "Open(100)", "Open(99)");
    holds(&folder.expect("test arch", 1).out, &["valve.Open(99)"]);
}

#[test]
fn an_answer_stays_and_a_sequence_is_taken_call_by_call() {
    dispenser()
        .tests(
            "Dispenser",
            "Case,Duration,set scale.Read,set scale.Read.grams,Call,Result,Busy,Fault,Calls out
        weighs,,TRUE,,Unlock(4711),TRUE,FALSE,,none
        ,,,1; 2; 3; 4; 5; 50,\"I_Panel.Submit(50, 7, TRUE)\",TRUE,TRUE,,valve.Open(100); scale.Read
        ,5 cycles,,,,,TRUE then FALSE,FALSE,
        forgives,,FALSE; TRUE,,TC_I_Panel.Unlock(code := 4711),,,,
        ,3 cycles,,,\"Submit(9, 0, FALSE)\",,TRUE,FALSE,
        ,,FALSE; FALSE; TRUE,,,,FALSE,TRUE,TC_scale.Read(); scale.Read(); valve.Close()
        wrong,,,,Cancel,,,,valve.Open(_)",
        )
        .gives(
            "weighs passed in 7
        forgives passed in 5
        wrong failed in 1
        I9 at 0: call 1 of this step is valve.Close(), expected valve.Open(_)",
        );
}

#[test]
fn every_kind_of_end_and_argument_is_served() {
    let folder = Folder::surrounded("station.st", STATION, "Station(id:=7)");
    holds(&folder.read("arch/TC_Station.st"), &["METHOD drive_Attach\n// itsSUT.Attach(lamp := <I_Lamp>);"]);
    folder.tests("Station", "Case,set bus.Poll.code,set bus.Poll.ready,set bus.Fetch.value,set bus.Receive.buffer,set drive.Home,set drive.Running,set limits^.most,Call,Result,Seen,Calls out
        struct result,17,TRUE,,,,,,Stop,,13,\"bus.Poll(); bus.Fetch(5); bus.Receive(_, 4)\"
        in-out,,,6,,,,,Stop,,0,
        buffer,,,,\"[1, 2, 9]\",,,,Stop,,4,
        list,,,,,,,,\"Feed([65, 66])\",2,,lamps_2.Blink()
        ,,,,,,,,Feed('AB'),2,,lamps_2.Blink()
        ,,,,,,,,Feed([]),0,,none
        struct,,,,,TRUE,,,\"Go(1, 3, Slow, 'a')\",TRUE,,\"bus.Say('a', (x := 1, y := 3)); drive.Home()\"
        property,,,,,,,,set_Speed(4),,,bus.Level(7)
        ,,,,,,TRUE,,get_Speed,4,1,none
        ,,,,,,,300,Clamp(70),50,2,");
    folder.gives("struct result passed in 1\nin-out passed in 1\nbuffer passed in 1\nlist passed in 3\nstruct passed in 1\nproperty passed in 3");
    std::fs::remove_file(folder.0.path().join("arch/Station.csv")).unwrap();
    folder.generated("Station");
    folder.expect("test arch --fail-under branch=100", 0);
}

const START: &str = "METHOD Start : BOOL VAR_INPUT grams : INT; share : REAL; END_VAR
    itsSUT.Unlock(4711); Start := Submit(grams, 7, share > 0.5); END_METHOD";

#[test]
fn a_helper_joins_the_input_interface_by_its_mark_or_by_the_settings() {
    let folder = dispenser();
    folder.extend("TC_I_Panel", START);
    folder.expect("arch sync arch", 0);
    assert!(!folder.generated("Dispenser").contains("Start"));
    folder.edit("arch/arch.toml", "exclude = []", "exclude = ['Unlock', '*.Submit']");
    folder.edit("arch/arch.toml", "include = []", "include = ['start']");
    folder.edit(
        "arch/arch.toml",
        "# [ranges]",
        "[ranges]\n'Start.grams' = [500, 510]\n'Start.share' = [0.25, 0.75]\n'scale.Read.grams' = [0, 600]",
    );
    folder.expect("arch sync arch", 0);
    let table = folder.generated("Dispenser");
    let arguments: Vec<_> =
        table.split("Start(grams := ").skip(1).map(|rest| rest.split(')').next().unwrap()).collect();
    assert!(!arguments.is_empty() && !table.contains("Unlock(code") && !table.contains("Submit(grams"), "{table}");
    for (grams, share) in arguments.iter().map(|own| own.split_once(", share := ").unwrap()) {
        assert!(
            (500..=510).contains(&grams.parse().unwrap()) && (0.25..=0.75).contains(&share.parse::<f64>().unwrap()),
            "{table}"
        );
    }
    folder.edit("arch/arch.toml", "include = ['start']", "");
    folder.edit("arch/TC_I_Panel.st", "METHOD Start", "{attribute 'relay'} METHOD Start");
    folder.expect("arch sync arch", 0);
    holds(&folder.generated("Dispenser"), &["I_Panel.Start("]);
    folder.edit("arch/arch.toml", "'Unlock'", "'Unlok'");
    holds(
        &folder.expect("gen arch --unit Dispenser --force", 2).err,
        &["`Unlok` names no operation", "did you mean `Unlock`?"],
    );
}

#[test]
fn a_users_own_component_is_linked_and_called_in_each_cycle() {
    let folder = dispenser();
    folder.write(
        "arch/plant.st",
        b"FUNCTION_BLOCK TC_operator
        VAR_INPUT itsSUT : REFERENCE TO Dispenser; panel : REFERENCE TO TC_I_Panel; END_VAR
        VAR_OUTPUT cycles : INT; END_VAR
        cycles := cycles + 1;
        METHOD Order : BOOL itsSUT.Unlock(4711); Order := panel.Submit(5, 0, FALSE); END_METHOD
        END_FUNCTION_BLOCK",
    );
    folder.edit("arch/TC_scale.st", "END_METHOD", "Read := TRUE; grams := grams + 1;\nEND_METHOD");
    folder.expect("arch sync arch", 0);
    folder
        .tests(
            "Dispenser",
            "Duration,set scale.Read.grams,Call,Result,Busy,expect TC_operator.cycles
        2 cycles,3; 4,operator.Order,TRUE,TRUE then FALSE,end 2",
        )
        .gives("Dispenser passed in 2");
}

const METER: &str = "INTERFACE I_Sensor METHOD Read : INT END_METHOD END_INTERFACE
    TYPE Pair : STRUCT a, b : INT; END_STRUCT END_TYPE
    FUNCTION_BLOCK Meter
    VAR_INPUT sensor : I_Sensor; END_VAR VAR_OUTPUT n : INT; END_VAR VAR armed : BOOL; END_VAR
    IF sensor.Read() = sensor.Read() + 1 THEN n := 1; END_IF
    IF armed THEN n := 2; END_IF
    IF n = 9 THEN n := 0; END_IF
    METHOD Arm VAR_INPUT pair : Pair; END_VAR armed := pair.b = 3; END_METHOD
    END_FUNCTION_BLOCK";

#[test]
fn with_no_port_the_operations_are_called_directly() {
    let folder = Folder::surrounded("meter.st", METER, "Meter");
    holds(&folder.read("arch/arch.toml"), &["stimulation = \"direct\""]);
    holds(&folder.generated("Meter"), &["Arm(a := 0, b := 3)", "; "]);
}

#[test]
fn proofs_say_what_they_are_given_and_ignore_the_input_interface() {
    let folder = Folder::surrounded("meter.st", METER, "Meter");
    folder.edit("arch/arch.toml", "exclude = []", "exclude = ['Arm']");
    let output = folder.expect("gen arch --unit Meter --criteria branch --budget 5s --json goals.json", 0);
    let goals: serde_json::Value = serde_json::from_str(&folder.read("goals.json")).unwrap();
    let proved = goals["goals"].as_array().unwrap().iter().filter(|goal| goal["status"] == "unreachable");
    assert!(proved.map(|goal| &goal["line"]).eq([7].iter()), "{}", output.out);
    holds(&output.out, &["its test components (a stub giving up to 3 different answers in a cycle)"]);
}

#[test]
fn a_mutant_that_differs_only_in_its_calls_is_not_called_equivalent() {
    let unit = "INTERFACE I_Horn METHOD Sound VAR_INPUT n : INT; END_VAR END_METHOD END_INTERFACE
        FUNCTION_BLOCK Alarm VAR_INPUT horn : I_Horn; END_VAR VAR_OUTPUT q : BOOL; END_VAR horn.Sound(3); END_FUNCTION_BLOCK";
    let folder = Folder::surrounded("alarm.st", unit, "Alarm");
    let output = folder.tests("Alarm", "q\nFALSE").run("mutate arch --unit Alarm --out more.csv --budget 2s");
    assert!(output.out.contains("SURVIVED") && !output.out.contains("quivalent"), "{}{}", output.out, output.err);
}

#[test]
fn answers_and_links_outlast_a_restart_in_the_units_own_folder() {
    let folder = Folder::with(&[("arch/meter.st", METER)]);
    folder.expect("arch new arch --unit Meter --out arch", 0);
    folder.tests("Meter", "set sensor.Read,Call,n\n0; 0; 5; 4,,0\n,restart cold,1").gives("Meter passed in 2");
    holds(&folder.expect("test arch --coverage", 0).out, &["arch/meter.st"]);
}

#[test]
fn two_architectures_may_have_components_of_one_name() {
    let folder = Folder::surrounded("meter.st", METER, "Meter");
    folder.write("other.st", b"INTERFACE I_Other METHOD Get : BOOL END_METHOD END_INTERFACE
        FUNCTION_BLOCK Other VAR_INPUT sensor : I_Other; END_VAR VAR_OUTPUT q : BOOL; END_VAR q := sensor.Get(); END_FUNCTION_BLOCK");
    folder.expect("arch new other.st --unit Other --out second", 0);
    holds(&folder.expect("test", 0).out, &["2 passed"]);
    folder.expect("arch sync --check", 0);
    folder.expect("check", 0);
    folder.expect("arch new meter.st --unit Meter --out third", 0);
    holds(&folder.expect("test", 2).err, &["`Meter` has several test architectures"]);
}

#[test]
fn mistakes_are_explained() {
    let folder = dispenser();
    for (table, place, words) in [
        ("Call,Busy\nUnlok(1),TRUE", "cell A3", "did you mean `Unlock`?"),
        ("set scale.Raed,Busy\nTRUE,TRUE", "cell A2", "did you mean `scale.Read`?"),
        ("set scale.Read.grams,Busy\n1;;2,TRUE", "cell A3", "a value of this sequence is missing"),
        ("set scale.Read.grams,Busy\n1; 70000,TRUE", "cell A3", "does not fit"),
        ("Busy,Calls out\nTRUE,valve.Opn(1)", "cell B3", "did you mean `valve.Open`?"),
    ] {
        folder.tests("Dispenser", table).refuses(place, words);
    }
    holds(
        &folder.expect("arch new dispenser.st --unit Dispenser --out arch", 2).err,
        &["holds a test architecture already"],
    );
    holds(&folder.expect("arch new dispenser.st --unit Dispnser --out new", 2).err, &["did you mean `Dispenser`?"]);
    assert!(!folder.0.path().join("new").exists());
    holds(&folder.expect("gen dispenser.st --unit Dispenser", 2).err, &["name the table with `--out`"]);
    folder.edit("arch/arch.toml", "exclude", "exlude");
    folder.refuses("arch.toml:11:1", "did you mean `exclude`?");
    folder.edit("arch/arch.toml", "format = 1", "format = 2");
    folder.refuses("arch.toml:2:1", "the format 2");
}
