//! Does what the tutorial says, and compares what it shows.

use super::*;

const TUTORIAL: &str = include_str!("../../../../../docs/tutorial-architectures.md");
const HEADER: &str = include_str!("../../../../../examples/architectures/mixer/src/Mixer.h");
const SOURCE: &str = include_str!("../../../../../examples/architectures/mixer/src/Mixer.cpp");

#[test]
fn the_tutorial_works_as_written() {
    let folder = Folder::with(&[("src/Mixer.h", HEADER), ("src/Mixer.cpp", SOURCE)]);
    let parts: Vec<_> = TUTORIAL.split("```").collect();
    let mut commands = 0;
    for pair in parts.chunks_exact(2) {
        let (prose, (language, block)) = (pair[0].trim_end(), pair[1].split_once('\n').unwrap());
        if language == "console" {
            for (command, shown) in block.split("$ tickrig ").skip(1).map(|part| part.split_once('\n').unwrap()) {
                holds(&folder.expect(command, 0).out, &shown.lines().filter(|line| *line != "…").collect::<Vec<_>>());
                commands += 1;
            }
            continue;
        }
        // The sentence before a block ends with its file, and says what becomes of it.
        let sentence = prose.rsplit(". ").next().unwrap().rsplit("\n\n").next().unwrap();
        let file = sentence.rsplit('`').nth(1).unwrap();
        match sentence.split(' ').next() {
            Some("Save") => folder.write(file, block.as_bytes()),
            Some("Add") => folder.edit(file, "\n};", &format!("\n{block}}};")),
            _ => holds(&folder.read(file), &block.lines().map(str::trim).collect::<Vec<_>>()),
        }
    }
    assert!(commands >= 6, "{commands}");
}
