//! SF_Equivalent, from the chart to its routes, its code and its pictures.

use crate::support::Folder;

const PLANTUML: &str = include_str!("../../../../../examples/sf_equivalent_chart/equivalent.puml");
const XMI: &str = include_str!("../../../../../examples/sf_equivalent_chart/equivalent.uml");

fn in_c(cell: &str) -> String {
    let time = cell.strip_prefix("T#").map(|time| (rig::generate::parse_time(time).unwrap().as_millis()).to_string());
    time.unwrap_or_else(|| cell.replace("TRUE", "true").replace("FALSE", "false").replace("16#", "0x"))
}

/// A program that plays a table of one case, and prints the number of cycles in which all its checks held.
fn player(table: &str) -> String {
    let mut rows =
        table.lines().skip_while(|row| !row.starts_with("Case,")).map(|row| row.split(',').collect::<Vec<_>>());
    let (header, mut steps) = (rows.next().unwrap(), String::new());
    for row in rows {
        let (mut checks, mut length) = (String::new(), "10".to_owned());
        for (&name, &cell) in header.iter().zip(&row).skip(2).filter(|(_, cell)| !cell.is_empty()) {
            let (before, last) = cell.split_once(" then ").unwrap_or((cell, cell));
            let holds = |value: &str| match name {
                "State" => format!("Equivalent_is_in(&chart, Equivalent_State_{value})"),
                _ => format!("chart.{name} == {}", in_c(value)),
            };
            match name {
                "Duration" => length = in_c(cell),
                "Activate" | "S_ChannelA" | "S_ChannelB" | "DiscrepancyTime" => {
                    steps += &format!("chart.{name} = {};", in_c(cell))
                }
                _ => checks += &format!("assert(now == end ? {} : {});", holds(last), holds(before)),
            }
        }
        steps += &format!(
            "for (end = now + {length}; now < end;) {{ Equivalent_step(&chart, now); now += 10; {checks} }}\n"
        );
    }
    format!(
        "#include \"Equivalent.h\"\n#include <assert.h>\n#include <stdio.h>
        int main(void) {{ Equivalent chart; unsigned now = 0, end; Equivalent_init(&chart); {steps} printf(\"%u\", now / 10); }}"
    )
}

#[test]
fn its_routes_pass_on_the_chart_and_on_the_exported_code() {
    let folder = Folder::with(&[("e.puml", PLANTUML), ("xmi/e.uml", XMI)]);
    let routes = folder.run("routes e.puml --out r.csv").out;
    assert!(
        routes.contains("18 of 18 transitions taken") && routes.matches("after(DiscrepancyTime)").count() == 3,
        "{routes}"
    );
    assert_eq!(["c", "st"].map(|language| folder.run(&format!("export {language} e.puml --out out")).status), [0, 0]);
    let cycles = super::run_c(&folder, "out/Equivalent.c", &player(&folder.read("r.csv")));
    folder
        .write("xmi/r.csv", folder.read("r.csv").replace("Testee,Equivalent", "Testee,Model:EquivalentUml").as_bytes());
    for paths in ["e.puml r.csv", "out r.csv", "xmi"] {
        assert_eq!(folder.verdicts(paths), format!("route 1 passed in {cycles}"));
    }
}

#[test]
fn its_pictures_show_a_route_or_the_coverage() {
    let folder = Folder::with(&[("e.puml", PLANTUML), ("t.csv", "Testee,Equivalent\nActivate,State\nTRUE,Init")]);
    for flags in ["--route 1", "--coverage", "--format plantuml,mermaid"] {
        assert_eq!(folder.run(&format!("export diagram --out . {flags}")).status, 0);
    }
    assert!(folder.read("Equivalent.route1.svg").contains("23 steps"));
    assert!(folder.read("Equivalent.coverage.svg").contains("1 of 18"));
    assert!(folder.read("Equivalent.mmd").contains("stateDiagram-v2"));
    assert!(folder.run("export diagram --out . --route 2").err.contains("there is no route 2"));
    // The exported PlantUML gives way to the chart, and alone it is the same chart.
    assert_eq!(["test", "test Equivalent.puml t.csv"].map(|command| folder.run(command).status), [0, 0]);
}
