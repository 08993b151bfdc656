//! SCXML.

use crate::outline::outline;
use crate::{at, chart};
use chart::code::{ExprKind, StmtKind};

fn document(attributes: &str, body: &str) -> String {
    format!("<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:x='urn:x' {attributes}>\n{body}\n</scxml>")
}

/// The first line of `body` is line 2.
#[track_caller]
fn check(attributes: &str, body: &str, expected: &str) {
    crate::check("m.scxml", &document(attributes, body), &format!("chart m\n{expected}"));
}

#[test]
fn each_compound_state_gets_an_initial() {
    check(
        "initial='a2 b'",
        "<parallel id='p'>
           <history id='h' type='deep'><transition target='a1'/></history>
           <state id='a'><history id='g'/><state id='a1'/><final id='a2'/></state>
           <state id='b'>
             <transition event='x.* y. *' cond='In(\"a1\")' target='b1' type='internal'/>
             <initial><transition target='b1'><raise event='r'/></transition></initial>
             <state id='b1' x:colour='red'><x:box/><transition event='z'><x:editorinfo/></transition></state>
           </state>
         </parallel>",
        "<Initial> p<Parallel>{h<H*> a{<Initial> g<H> a1 a2<Final>} | b{<Initial> b1}}
         <Initial> -> a2<Final> b
         h<H*> -> a1
         <Initial> -> a1
         b ~> b1 : x, y, * [In(\"a1\")]
         <Initial> -> b1 : / raise(r);
         b1 -> : z",
    );
}

#[test]
fn executable_content() {
    check(
        "",
        "<datamodel><data id='n' expr='1'/><data id='m'>2</data><data id='k'/></datamodel>
         <state id='s'>
           <onentry><log expr='{any[thing'/></onentry>
           <onentry><send event='t' delay='1.5s' id='i'/><send eventexpr=\"'u'\" target='#_internal'/></onentry>
           <onexit><cancel sendid='i'/><send event='lamp' target='io' namelist='n'><param name='p' expr='m+1'/></send></onexit>
           <onexit><if cond='n'><assign location='n' expr='0'/><elseif cond='m'/><else/><raise event='e'/></if></onexit>
         </state>",
        "Output n = …
         Output m = …
         Output k
         <Initial> s
         s entry / send(t, 1.5s, i); raise(u);
         s exit / cancel(i); lamp(n, m+1);
         s exit / if (n) { n = 0; } else if (m) {  } else { raise(e); }
         <Initial> -> s",
    );
}

#[test]
fn delays_count_milliseconds() {
    let delay = |attribute: &str| {
        let chart = chart(
            "m.scxml",
            &document("", &format!("<state><onentry><send event='e' {attribute}/></onentry></state>")),
        );
        let (_, state) = chart.vertices.iter().next_back().unwrap();
        let StmtKind::Send { delay: Some(delay), .. } = &state.entry[0].statements[0].kind else { panic!() };
        delay.clone()
    };
    assert!(matches!(delay("delay='.5s'").kind, ExprKind::Time(500)));
    assert!(matches!(delay("delayexpr='\"2s\"'").kind, ExprKind::Time(2000)));
    assert!(matches!(delay("delayexpr='n + \"ms\"'").kind, ExprKind::Name(_)));
    assert!(matches!(delay("delayexpr='n + \"s\"'").operands()[1].kind, ExprKind::Whole { value: 1000, .. }));
}

#[test]
fn escapes_keep_their_places() {
    let tag = "<transition cond='a > 1 &amp;&amp; b &#60; 2'>";
    let text = document(
        "",
        &format!("<state>{tag}<assign location='a'> <![CDATA[b<3]]><!-- c --></assign></transition></state>"),
    );
    let chart = chart("m.xml", &text);
    let (_, transition) = chart.transitions.iter().next_back().unwrap();
    assert_eq!(at(&text, transition.span), tag);
    let condition = transition.guard.as_ref().unwrap().condition.as_ref().unwrap();
    assert_eq!(at(&text, condition.operands()[1].span), "b &#60; 2");
    let StmtKind::Assign { value, .. } = &transition.effect.as_ref().unwrap().statements[0].kind else { panic!() };
    assert_eq!(at(&text, value.span), "b<3");
}

#[test]
fn what_cannot_be_honoured_is_named() {
    check(
        "binding='late'",
        "<script>f()</script>
         <datamodel><data id='a' expr='[1]'/><data id='b' src='b.json'/></datamodel>
         <state id='s'><invoke/><datamodel><data id='c' expr='1'/></datamodel>
           <transition targt='s'><foreach/><x:beep/></transition>
           <transition target='s t'><send event='e' namelist='a'/><send eventexpr='a'/></transition>
         </state>
         <final id='s'><donedata><param/></donedata></final>",
        "error 2 «<script>» `<script>` is not supported
         error 3 «[1]» objects and arrays are not supported
         error 3 «src='b.json'» `src` of `<data>` is not supported
         error 4 «<invoke/>» `<invoke>` is not supported
         error 4 «<data id='c' expr='1'/>» late binding of `<data>` `c` is not supported
         error 5 «targt='s'» `<transition>` has no attribute `targt`
         error 5 «<foreach/>» `<foreach>` is not supported
         error 5 «<x:beep/>» the custom element `<beep>` is not supported
         error 6 «t» there is no state `t`
         error 6 «<send event='e' namelist='a'/>» `<send>` of data to the chart itself is not supported
         error 6 «a» a computed `eventexpr` of `<send>` is not supported
         error 8 «<final id='s'>» two states have the id `s`
         error 8 «<param/>» `<param>` in `<donedata>` is not supported",
    );
    check("datamodel='xpath'", "", "error 1 «xpath» `datamodel=\"xpath\"` of `<scxml>` is not supported");
}

#[test]
fn faulty_xml_has_a_place() {
    check(
        "",
        "<state id='é'><transition cond='a < b'/></state>",
        "error 2 «» the XML is not well-formed: expected ''' not '<'",
    );
    let entity = "<!DOCTYPE scxml [\n<!ENTITY a 'aa'>]><scxml/>";
    crate::check("m.scxml", entity, "chart m\nerror 2 «<!ENTITY» XML entities cannot be declared");
    crate::check(
        "m.scxml",
        "<!DOCTYPE scxml><scxml name='N'><final/></scxml>",
        "chart N\n<Initial> <Final>\n<Initial> -> <Final>",
    );
}

#[test]
fn nesting_has_a_limit() {
    let nested = |open: &str, close: &str| open.repeat(20_000) + &close.repeat(20_000);
    let conditions = format!("<state><onentry>{}</onentry></state>", nested("<if cond='a'>", "</if>"));
    for body in [nested("<state>", "</state>"), conditions] {
        assert!(outline("m.scxml", document("", &body).as_bytes()).contains("nested more than"));
    }
}
