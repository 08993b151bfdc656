use crate::support::Unit;
use ir::GoalKind;
use std::process::Command;

const SOURCE: &str = include_str!("gate.cpp");
const CALLS: [i32; 3] = [-3, 2, 8];

fn goals(unit: &Unit) -> Vec<(u32, &'static str, bool)> {
    let table: String = CALLS.map(|number| format!("run({number}),<> 0\n")).concat();
    let ran =
        unit.try_run(&format!("Call,Result\n{table}"), &[GoalKind::Statement, GoalKind::Branch], engine::Mode::Auto);
    ran.unwrap().goals
}

#[test]
fn branches_are_the_sources_own_and_not_those_of_sanitizers_or_exceptions() {
    let goals = goals(&Unit::new("unit.cpp", SOURCE));
    let branches = |line| {
        let own = goals.iter().filter(|(own, way, _)| *own == line && !way.is_empty());
        (line, own.clone().filter(|(.., is_reached)| *is_reached).count(), own.count())
    };
    let lines = [4, 5, 7, 11, 14, 15, 16, 20, 21, 22, 23].map(branches);
    let with_branches: Vec<_> = lines.into_iter().filter(|&(.., count)| count > 0).collect();
    assert_eq!(with_branches, [(5, 2, 2), (16, 1, 2), (20, 2, 2), (21, 3, 4), (23, 2, 3)]);
    let missed = goals.iter().filter(|(_, way, is_reached)| way.is_empty() && !is_reached).map(|(line, ..)| *line);
    // Only gcc gives a label a line of its own.
    assert_eq!(missed.filter(|&line| line != 24).collect::<Vec<_>>(), [17, 22, 25]);
}

#[test]
#[ignore = "needs g++ and gcov"]
fn goals_are_those_of_gcov() {
    let mut unit = Unit::new("unit.cpp", SOURCE);
    unit.binding.build.compiler = Some("g++".to_owned());
    unit.write(
        "main.cpp",
        &format!("int run(int); int main() {{ {} }}", CALLS.map(|own| format!("run({own});")).concat()),
    );
    let script = "g++ --coverage -c unit.cpp && g++ --coverage unit.o main.cpp && ./a.out && gcov -b -c -r -t unit.cpp";
    let report = Command::new("sh").args(["-c", script]).current_dir(unit.folder.path()).output().unwrap().stdout;
    let (mut line, mut lines, mut branches) = (0, Vec::new(), Vec::<(u32, bool)>::new());
    let report = String::from_utf8(report).unwrap();
    let rows: Vec<_> = report.lines().map(str::trim).collect();
    for (index, row) in rows.iter().enumerate() {
        if let [count, number, _] = row.splitn(3, ':').collect::<Vec<_>>()[..] {
            line = number.trim().parse().unwrap();
            // The brace that ends a handler has only the compiler's code.
            lines.extend((count != "-" && line != 19).then_some((line, !count.starts_with(['#', '=']))));
        }
        // A call that may throw has two, and a `catch` has the choice of its handler.
        let is_of_call = rows[index..].iter().take(2).any(|row| row.ends_with("(throw)"));
        if row.starts_with("branch") && !is_of_call && line != 15 {
            branches.push((line, !row.contains("never") && !row.contains("taken 0")));
        }
    }
    let own = |is_line: bool| {
        let goals = goals(&unit).into_iter().filter(|(_, way, _)| way.is_empty() == is_line);
        goals.map(|(line, _, is_reached)| (line, is_reached)).collect::<Vec<_>>()
    };
    assert_eq!((own(true), own(false)), (lines, branches));
}
