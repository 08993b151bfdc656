//! Damaged files give a chart or errors with their places, and never a panic.

use crate::outline::outline;

const PLANTUML: &str = r#"@startuml(id=M)
'@ event e(int n)
state "Ä\nb" as A <<fork>> #line:red {
  [*] -[#red]up-> B.C[H*] : 1. e(n), after 2s [n > '"'] / f("é\"", 2); \
 x++
  --
  ==s== <-- "Q" : <b>a b</b>\n--\ng() /' c '/
}
A : Entry: x\nexit [y] / z
note as N
end note
@enduml"#;

const SCXML: &str = "<scxml initial='a'><datamodel><data id='é'><![CDATA[1]]> <!--c--></data></datamodel>
<parallel id='a'><history id='h'/><state><transition event='a.* b' cond='é &lt; &#50;' target='h'><if cond='é'>
<send event='e' delayexpr='\"1s\"'/><else/><assign location='é'>2</assign></if></transition></state></parallel></scxml>";

const XMI: &str = "<uml:Model xmlns:uml='UML' xmlns:x='XMI'><e x:type='uml:StateMachine' x:id='m'>
<ownedComment body='@ var int é'/><ownedAttribute name='v' type='EAC_int'><defaultValue value='1'/></ownedAttribute>
<region><subvertex x:type='uml:State' x:id='a' submachine='s'><entry name='v = &#50;'/><connection x:id='r' entry='p'/>
</subvertex><transition source='a' target='r'><trigger event='t'/><guard><specification><body>[é]</body></specification>
</guard></transition></region></e><e x:type='uml:TimeEvent' x:id='t'><when body='after 1s'/></e>
<e x:type='uml:StateMachine' x:id='s'><connectionPoint x:id='p' kind='entryPoint'/></e></uml:Model>";

#[test]
fn no_edit_of_one_character_does_harm() {
    for (name, text) in [("m.puml", PLANTUML), ("m.scxml", SCXML), ("m.xmi", XMI)] {
        let intact = outline(name, text.as_bytes());
        assert!(intact.contains("->") && !intact.contains("error"), "{intact}");
        for (at, old) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + old.len_utf8()..]);
            let edits =
                ["", " ", "\n", "é", "\\", "\"", "'", "[", "(", "/", "."].map(|new| format!("{before}{new}{after}"));
            for edited in edits.iter().map(String::as_str).chain([before]) {
                // It checks that each error has a place and a remedy.
                outline(name, edited.as_bytes());
            }
        }
    }
}
