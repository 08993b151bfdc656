//! Where SCXML has rules of its own.

use super::assert_passes;
use crate::support::{Folder, unindented};

#[track_caller]
fn passes(content: &str, rows: &str) {
    let chart = format!("<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'>{content}</scxml>");
    assert_passes(&Folder::with(&[("c.scxml", &chart), ("t.csv", &format!("Testee,c\n{}", unindented(rows)))]));
}

/// Appends a digit to `trace`.
fn digit(digit: u8) -> String {
    format!("<assign location='trace' expr='trace * 10 + {digit}'/>")
}

const TRACE: &str = "<datamodel><data id='trace' expr='0'/></datamodel>";

#[test]
fn all_exits_come_first_then_all_actions_then_all_entries() {
    let region = |name: &str, [exit, action, entry]: [String; 3]| {
        format!(
            "<state id='{name}'><state id='{name}1'><onexit>{exit}</onexit><transition event='go' target='{name}2'>{action}</transition></state>
            <state id='{name}2'><onentry>{entry}</onentry></state></state>"
        )
    };
    let (a, b) = (region("a", [2, 3, 5].map(digit)), region("b", [1, 4, 6].map(digit)));
    passes(&format!("{TRACE}<parallel id='p'>{a}{b}</parallel>"), "Call,State,trace\ngo,a2 b2,123456");
}

#[test]
fn a_parallel_state_is_asked_if_any_of_its_regions_has_no_transition() {
    let [outer, inner] = [1, 2].map(digit);
    let content = format!(
        "{TRACE}<parallel id='p'><transition event='go'>{outer}</transition><transition event='leave' target='out'/><state id='a'/>
        <state id='b'><state id='b1'><transition event='go'>{inner}</transition><transition event='leave' target='b2'/></state><state id='b2'/></state>
        </parallel><state id='out'/>"
    );
    passes(&content, "Call,State,trace\ngo,a b1,12\nleave,a b2,12\nleave,out,12");
}

#[test]
fn triggers_take_longer_names_and_a_star_takes_all() {
    let content = "<state id='a'><transition event='door.open' target='b'/></state>
        <state id='b'><transition event='door' target='c'/></state><state id='c'><transition event='*' target='a'/></state>";
    passes(content, "Call,State\ndoor,a\ndoor.open.wide,b\ndoor.open,c\nany-thing,a");
}

#[test]
fn raised_events_come_before_sent_ones_and_delays_can_be_cancelled() {
    let content = "<state id='a'><onentry><send event='sent'/><raise event='raised'/></onentry><transition event='raised' target='b'/></state>
        <state id='b'><transition event='sent' target='c'/></state>
        <state id='c'><onentry><send event='late' delay='2s'/><send id='early' event='soon' delay='1s'/></onentry>
          <transition event='keep'><cancel sendid='early'/></transition><transition event='soon' target='d'/><transition event='late' target='e'/></state>
        <state id='d'/><state id='e'/>";
    passes(content, "Case,Duration,Call,State\nsoon,1 s,,c\n,,,d\ncancelled,2 s,keep,c\n,,,e");
}

#[test]
fn done_events_and_tests_of_states() {
    let content = "<parallel id='p'><transition event='done.state.p' target='out'/>
        <state id='a'><state id='a1'><transition event='go' target='a2'/></state><final id='a2'/></state>
        <state id='b'><state id='b1'><transition event='go' cond=\"In('a2')\" target='b2'/></state><final id='b2'/></state>
        </parallel><final id='out'/>";
    passes(content, "Call,State\ngo,a2 b1\ngo,out");
}

#[test]
fn data_takes_the_type_of_what_is_assigned() {
    let content = "<datamodel><data id='half' expr='1'/><data id='mode' expr=\"'off'\"/><data id='seen'/></datamodel>
        <state id='a'><transition event='go' cond=\"mode === 'off'\">
        <assign location='half' expr='half / 2'/><assign location='mode' expr=\"'on'\"/><assign location='seen' expr='half &lt; 1'/>
        </transition></state>";
    passes(content, "Call,half,mode,seen\ngo,0.5,on,TRUE\ngo,0.5,on,TRUE");
}
