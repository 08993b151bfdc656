//! Charts with ports.

use super::{DOOR, holds};
use crate::support::Folder;

#[test]
fn new_gen_and_test_reach_every_state_and_transition() {
    let folder = Folder::surrounded("door.puml", DOOR, "Door");
    folder.expect("gen arch --unit Door --budget 60s", 0);
    holds(
        &folder.read("arch/Door.gen.csv"),
        &["panel.enter(code := 42),Jammed", "Blocked", "lamp(TRUE); load(); motor.start()"],
    );
    assert!(!folder.expect("test arch --fail-under state=100,transition=100,statement=100", 0).out.contains("TC_"));
    folder.expect("routes --out routes.csv", 0);
    folder.expect("test door.puml routes.csv --fail-under transition=100", 0);
}

#[test]
fn a_helper_sends_a_sequence_of_events() {
    let folder = Folder::surrounded("door.puml", DOOR, "Door");
    folder
        .extend("TC_panel", "METHOD guess VAR i : INT; END_VAR FOR i := 1 TO 3 DO itsSUT.enter(i); END_FOR END_METHOD");
    folder.expect("arch sync arch", 0);
    folder
        .tests(
            "Door",
            "Case,set drive.load,Call,State,Calls out
        blocks,,guess,Blocked,none
        jams,900; 100,panel.enter(42),Jammed,panel.lamp(TRUE); drive.load()
        ,,close; enter(42),Open,lamp(FALSE); lamp(TRUE); load; motor.start",
        )
        .gives("blocks passed in 1\njams passed in 2");
}

#[test]
fn without_an_architecture_an_input_gives_a_calls_result() {
    let table = "Testee,Door\nload_result,Call,State,Calls out\n900,enter(42),Jammed,lamp(TRUE); load()\n";
    Folder::with(&[("door.puml", DOOR), ("t.csv", table)]).gives("t passed in 1");
}

const PUMP: &str = "<xmi:XMI xmlns:xmi='http://www.omg.org/spec/XMI/20131001' xmlns:uml='http://www.omg.org/spec/UML/20131001'>
<uml:Model name='Model'><e xmi:type='uml:Class' name='Plant'>
  <ownedAttribute name='starts' type='EAC_int'/>
  <ownedAttribute xmi:type='uml:Port' name='io' type='panel'/>
  <ownedBehavior xmi:type='uml:StateMachine' xmi:id='m' name='Pump'><region>
    <subvertex xmi:type='uml:Pseudostate' xmi:id='i'/>
    <subvertex xmi:type='uml:State' xmi:id='a' name='Off'/><subvertex xmi:type='uml:State' xmi:id='b' name='On'/>
    <transition source='i' target='a'/>
    <transition name='start [speed > 3 &amp;&amp; level() > 20] / show(true); starts = 1' source='a' target='b'/>
  </region></ownedBehavior></e>
<e xmi:type='uml:Class' xmi:id='panel'><interfaceRealization contract='keys'/></e>
<e xmi:type='uml:Usage' client='panel' supplier='lamps'/>
<e xmi:type='uml:Interface' xmi:id='keys'><ownedOperation name='start'><ownedParameter name='speed' type='EAC_int'/></ownedOperation></e>
<e xmi:type='uml:Interface' xmi:id='lamps'>
  <ownedOperation name='show'><ownedParameter name='on' type='EAC_bool'/></ownedOperation>
  <ownedOperation name='level'><ownedParameter direction='return' type='EAC_int'/></ownedOperation></e>
</uml:Model></xmi:XMI>";

#[test]
fn a_uml_port_has_its_contracts() {
    let folder = Folder::surrounded("pump.xmi", PUMP, "Pump");
    holds(&folder.read("arch/TC_io.st"), &["METHOD start", "METHOD show", "METHOD level : DINT"]);
    holds(&folder.generated("Pump"), &["set level", "io.start(speed := ", "level(); show(TRUE)"]);
    folder.expect("test arch --fail-under transition=100", 0);
}
