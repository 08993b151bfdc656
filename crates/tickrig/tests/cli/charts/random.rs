//! Seeded random charts, with nested and parallel states and histories, as PlantUML or as SCXML.

use fastrand::Rng;
use std::fmt::Write;

pub const EVENTS: [&str; 4] = ["e0", "e1", "e2", "e3"];
/// With their types in C.
pub const OUTPUTS: [(&str, &str); 7] = [
    ("a", "uint8_t"),
    ("b", "int16_t"),
    ("c", "int32_t"),
    ("d", "uint32_t"),
    ("e", "int64_t"),
    ("f", "bool"),
    ("g", "uint64_t"),
];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Style {
    Events,
    Cyclic,
    Scxml,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    State,
    Final,
    History(bool),
    Choice,
    Junction,
}

struct Node {
    kind: Kind,
    parent: usize,
    regions: Vec<Vec<usize>>,
}

pub struct Generator {
    rng: Rng,
    style: Style,
    /// The first is the chart itself.
    nodes: Vec<Node>,
    text: String,
}

/// With the vertices of each region, and the state that owns it; 0 for the top.
pub fn chart(seed: u64, style: Style) -> (String, Vec<(usize, Vec<usize>)>) {
    let mut generator = Generator { rng: Rng::with_seed(seed), style, nodes: Vec::new(), text: String::new() };
    generator.grow(Kind::State, 0, 0);
    if style == Style::Scxml {
        generator.scxml()
    } else {
        generator.plantuml()
    }
    let regions = generator
        .nodes
        .into_iter()
        .enumerate()
        .flat_map(|(id, node)| node.regions.into_iter().map(move |region| (id, region)));
    (generator.text, regions.collect())
}

impl Generator {
    fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn grow(&mut self, kind: Kind, parent: usize, depth: u32) -> usize {
        let id = self.nodes.len();
        self.nodes.push(Node { kind, parent, regions: Vec::new() });
        let count = match depth {
            0 => 1,
            1 | 2 if kind == Kind::State && id < 24 => self.pick(&[0, 0, 1, 1, 2, 3]),
            _ => 0,
        };
        for _ in 0..count {
            let mut kinds = vec![Kind::State; self.rng.usize(2..=3)];
            let deep = self.rng.bool();
            let others = [Kind::Final, Kind::History(deep), Kind::Choice, Kind::Junction];
            let others = others.into_iter().take(if self.style == Style::Scxml { 2 } else { 4 });
            kinds.extend(
                others
                    .filter(|_| self.rng.u8(..3) == 0)
                    .filter(|&kind| depth > 0 || matches!(kind, Kind::Choice | Kind::Junction)),
            );
            let region = kinds.into_iter().map(|kind| self.grow(kind, id, depth + 1)).collect();
            self.nodes[id].regions.push(region);
        }
        id
    }

    fn number(&mut self, depth: u32) -> String {
        if self.style == Style::Scxml {
            return format!("(a * {} + c + {}) % 97", self.rng.u8(2..9), self.rng.u8(..50));
        }
        if depth == 0 {
            return self
                .pick(&["a", "b", "c", "d", "e", "g", "level", "1", "7", "200", "-3", "0xF0", "100000", "3000000000u"])
                .to_owned();
        }
        let [left, right] = [(); 2].map(|()| {
            let depth = self.rng.u32(..depth);
            self.number(depth)
        });
        match self.rng.u8(..14) {
            0..7 => format!("({left} {} {right})", self.pick(&["+", "-", "*", "&", "|", "^"])),
            7 => format!(
                "({left} {} {})",
                self.pick(&["/", "%"]),
                self.pick(&["7", "-3", "(a + 1)", "(b | 1)", "(level + 40)"])
            ),
            8 => format!("({left} << {})", self.pick(&["3", "31", "a"])),
            9 => format!("((uint32_t){left} >> {})", self.pick(&["3", "a"])),
            10 => format!("({}){left}", self.pick(&["int8_t", "uint16_t", "int32_t", "uint64_t", "int64_t"])),
            11 => format!("{}({left})", self.pick(&["-", "~"])),
            12 => format!("(int32_t)({left} * {})", self.pick(&["0.37", "2.5f"])),
            _ => format!("({} ? {left} : {right})", self.condition(0)),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let state = self.target(|kind| kind == Kind::State);
        match self.rng.u8(..if depth == 0 { 5 } else { 8 }) {
            0 if self.style == Style::Scxml => format!("In('s{state}')"),
            _ if self.style == Style::Scxml => format!("a % {} == 0", self.rng.u8(2..4)),
            0 => format!("In(s{state})"),
            1 | 2 => self.pick(&["x", "!x", "y", "f", "x != y"]).to_owned(),
            3 | 4 => format!(
                "{} {} {}",
                self.pick(&["a", "b", "d", "level"]),
                self.pick(&["<", ">=", "!="]),
                self.number(depth)
            ),
            5 => format!("!({})", self.condition(depth - 1)),
            _ => format!("({} {} {})", self.condition(depth - 1), self.pick(&["&&", "||"]), self.condition(depth - 1)),
        }
    }

    fn target(&mut self, is_wanted: impl Fn(Kind) -> bool) -> usize {
        let wanted: Vec<_> = (1..self.nodes.len()).filter(|&id| is_wanted(self.nodes[id].kind)).collect();
        self.pick(&wanted)
    }

    /// Most transitions stay in their region.
    fn near(&mut self, source: usize) -> usize {
        let regions = &self.nodes[self.nodes[source].parent].regions;
        let own = regions.iter().find(|region| region.contains(&source)).unwrap().clone();
        if self.one_in(4) { self.target(|_| true) } else { self.pick(&own) }
    }

    fn action(&mut self) -> String {
        let mark = self.rng.u16(..1000);
        if self.style == Style::Scxml {
            let (event, value) = (self.pick(&EVENTS), self.number(0));
            let more = match self.rng.u8(..16) {
                0 => format!("<raise event='{event}'/>"),
                1 => format!("<send event='{event}' id='i{}' delay='{}0ms'/>", mark % 2, mark % 5),
                2 => format!("<cancel sendid='i{}'/>", mark % 2),
                3 => format!(
                    "<if cond=\"{}\"><assign location='c' expr='c + 1'/><else/><assign location='c' expr='0'/></if>",
                    self.condition(0)
                ),
                _ => String::new(),
            };
            return format!(
                "<send target='#_parent' event='note'><param name='n' expr='{mark}'/></send><assign location='a' expr='{value}'/>{more}"
            );
        }
        let (name, ty) = self.pick(&OUTPUTS);
        let value = if ty == "bool" { self.condition(1) } else { format!("({ty}){}", self.number(2)) };
        let more = if self.one_in(5) {
            format!(" if ({}) {{ c++; }} else {{ b -= a; }}", self.condition(1))
        } else {
            String::new()
        };
        format!("note({mark}); {name} = {value};{more}")
    }

    fn plantuml(&mut self) {
        self.text += "@startuml C\n'@ input bool x, y\n'@ input int8_t level\n";
        OUTPUTS.iter().for_each(|(name, ty)| writeln!(self.text, "'@ output {ty} {name}").unwrap());
        self.text += if self.style == Style::Events { "'@ event e0, e1, e2, e3\n" } else { "" };
        if self.one_in(3) {
            self.text += "'@ priority outer\n";
        }
        self.regions(0);
        for source in 1..self.nodes.len() {
            match self.nodes[source].kind {
                Kind::State => self.behaviour(source),
                Kind::Choice | Kind::Junction => {
                    let (guard, action) = (self.condition(1), self.action());
                    let [first, second] =
                        [self.target(|kind| kind != Kind::Junction), self.target(|kind| kind == Kind::State)];
                    writeln!(
                        self.text,
                        "s{source} --> s{first} : [{guard}] / {action}\ns{source} --> s{second} : [else]"
                    )
                    .unwrap();
                }
                _ => {}
            }
        }
        self.text += "@enduml\n";
    }

    fn regions(&mut self, owner: usize) {
        for (index, region) in self.nodes[owner].regions.clone().into_iter().enumerate() {
            self.text += if index > 0 { "--\n" } else { "" };
            for &id in &region {
                let stereotype = match self.nodes[id].kind {
                    Kind::State if self.nodes[id].regions.is_empty() => "",
                    Kind::State => "{",
                    Kind::Final => "<<end>>",
                    Kind::History(deep) => ["<<history>>", "<<history*>>"][usize::from(deep)],
                    Kind::Choice => "<<choice>>",
                    Kind::Junction => "<<junction>>",
                };
                writeln!(self.text, "state s{id} {stereotype}").unwrap();
                if stereotype == "{" {
                    self.regions(id);
                    self.text += "}\n";
                }
            }
            writeln!(self.text, "[*] --> s{}", region[0]).unwrap();
        }
    }

    fn behaviour(&mut self, state: usize) {
        for (keyword, times) in [("entry", 2), ("exit", 2), ("do", 8)] {
            if self.one_in(times) {
                let action = self.action();
                writeln!(self.text, "s{state} : {keyword} / {action}").unwrap();
            }
        }
        for _ in 0..self.rng.u8(1..4) {
            let event = self.pick(&EVENTS);
            let label = match self.rng.u8(..12) {
                0 => format!("after({}0ms)", self.rng.u8(1..6)),
                1 if self.one_in(2) => format!("[x && y && {}]", self.condition(1)),
                _ if self.style == Style::Cyclic => format!("[{}]", self.condition(1)),
                2..5 => format!("{event} [{}]", self.condition(2)),
                _ => event.to_owned(),
            };
            let (action, target) = (self.action(), self.near(state));
            let arrow = if self.one_in(8) { String::new() } else { format!(" --> s{target}") };
            writeln!(self.text, "s{state}{arrow} : {label} / {action}").unwrap();
        }
    }

    fn scxml(&mut self) {
        self.text += "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0' name='C'>\n";
        self.text += "<datamodel><data id='a' expr='1'/><data id='c' expr='0'/></datamodel>\n";
        self.nodes[0].regions[0].clone().into_iter().for_each(|id| self.element(id));
        self.text += "</scxml>\n";
    }

    fn element(&mut self, id: usize) {
        let (kind, regions) = (self.nodes[id].kind, self.nodes[id].regions.clone());
        if let Kind::History(deep) = kind {
            let first =
                self.nodes[self.nodes[id].parent].regions.iter().find(|region| region.contains(&id)).unwrap()[0];
            let depth = if deep { "deep" } else { "shallow" };
            return writeln!(self.text, "<history id='s{id}' type='{depth}'><transition target='s{first}'/></history>")
                .unwrap();
        }
        let tag = if kind == Kind::Final {
            "final"
        } else if regions.len() > 1 {
            "parallel"
        } else {
            "state"
        };
        let (entry, exit) = (self.action(), self.action());
        writeln!(self.text, "<{tag} id='s{id}'><onentry>{entry}</onentry><onexit>{exit}</onexit>").unwrap();
        for _ in 0..if kind == Kind::State { self.rng.u8(1..4) } else { 0 } {
            let event = if self.one_in(8) { format!("done.state.s{id}") } else { self.pick(&EVENTS).to_owned() };
            let guard = if self.one_in(3) { format!(" cond=\"{}\"", self.condition(0)) } else { String::new() };
            let target = if self.one_in(5) { String::new() } else { format!(" target='s{}'", self.near(id)) };
            let (kind, action) = (self.pick(&["internal", "external"]), self.action());
            writeln!(self.text, "<transition event='{event}' type='{kind}'{guard}{target}>{action}</transition>")
                .unwrap();
        }
        for (index, region) in regions.iter().enumerate() {
            self.text += &if tag == "parallel" { format!("<state id='s{id}r{index}'>\n") } else { String::new() };
            region.iter().for_each(|&inner| self.element(inner));
            self.text += if tag == "parallel" { "</state>\n" } else { "" };
        }
        writeln!(self.text, "</{tag}>").unwrap();
    }
}
