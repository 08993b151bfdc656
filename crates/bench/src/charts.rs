//! Generated statecharts of any size, in which every transition can be taken.

use std::fmt::Write;

const PER_STATE: usize = 3;
/// The states within each composite state of a nested chart.
const PER_GROUP: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Flat,
    /// Groups of states, each of which is also left as a whole.
    Nested,
    /// Guards on an input and on an argument, outgoing calls, and timeouts.
    Guarded,
}

/// PlantUML with so many transitions. A ring joins all states, and the other arrows go anywhere.
pub fn source(form: Form, transitions: usize) -> String {
    let (states, mut rng) = (transitions / PER_STATE, fastrand::Rng::with_seed(1));
    let mut text = "@startuml Large\n".to_owned();
    if form == Form::Guarded {
        text += "'@ input bool Enabled\n'@ output uint32_t Count\n'@ event set(uint16_t level)\n";
    }
    for group in (0..states / PER_GROUP).filter(|_| form == Form::Nested) {
        let within: String = (0..PER_GROUP).map(|own| format!("state S{}\n", group * PER_GROUP + own)).collect();
        let _ = writeln!(text, "state G{group} {{\n{within}[*] --> S{}\n}}", group * PER_GROUP);
    }
    text += if form == Form::Nested { "[*] --> G0\n" } else { "[*] --> S0\n" };
    for state in 0..states {
        let (next, [second, third], limit) =
            ((state + 1) % states, [(); 2].map(|()| rng.usize(..states)), rng.u32(1..1_000));
        let _ = match form {
            Form::Guarded => writeln!(
                text,
                "S{state} --> S{next} : set [Enabled && level > {limit}] / Count++; show(level);\n\
                 S{state} --> S{second} : set [level <= {limit}]\nS{state} --> S{third} : after({}s)",
                1 + limit % 60
            ),
            Form::Nested if state % PER_GROUP == 0 => writeln!(
                text,
                "S{state} --> S{next} : a\nS{state} --> S{second} : b\nG{} --> G{} : leave",
                state / PER_GROUP,
                third / PER_GROUP
            ),
            _ => writeln!(text, "S{state} --> S{next} : a\nS{state} --> S{second} : b\nS{state} --> S{third} : c"),
        };
    }
    text + "@enduml\n"
}
