//! The manual says what the program does.

use std::fs;
use std::path::PathBuf;

use crate::coursework::recipe;
use crate::lab::*;

/// The code blocks of a page whose fence names the language `kind`, such as `sh` or `toml`.
pub fn blocks(page: &str, kind: &str) -> Vec<String> {
    let text = source(page);
    let opening_fence = format!("```{kind}\n");
    let mut blocks = Vec::new();
    for after_fence in text.split(&opening_fence).skip(1) {
        let (block, _) = after_fence.split_once("```").unwrap();
        blocks.push(block.to_owned());
    }
    blocks
}

/// Shell functions that let a page's commands run as they stand. `fleetgrade` and `cargo run` call
/// the binary under test, and installing does nothing. Exit code 1 from `diff` is no error, since it
/// only says that the student's program fails.
const PRELUDE: &str = r#"
fleetgrade() { "$BINARY" "$@" || [ "$? $1" = "1 diff" ]; }
cargo() { if [ "$1" = run ]; then shift 3; fleetgrade "$@"; fi; }
pip() { :; }
"#;

/// Runs a page's shell blocks, and checks that they print each line that its `text` blocks show.
/// Returns all that they printed.
pub fn follow(page: &str) -> String {
    let mut lab = Lab::new();
    lab.environment.push(("BINARY", BINARY.to_owned()));
    let script = blocks(page, "sh")
        .concat()
        .replace("scripts/package.sh", ":");
    if script.contains("demo/") {
        lab.shell(&format!(
            "cp -r {:?} {:?} .",
            in_repository("demo"),
            in_repository("cases")
        ));
    }
    let printed = lab.shell(&format!("{PRELUDE}{script}")).stdout;
    let shown_output = blocks(page, "text").concat();
    for shown_line in shown_output.lines().filter(|line| *line != "...") {
        assert!(
            printed.lines().any(|line| line == shown_line),
            "{page} shows `{shown_line}`, which is not in:\n{printed}"
        );
    }
    printed
}

#[test]
fn the_readme_can_be_followed() {
    if !lacks(&["python3"]) {
        assert!(follow("README.md").contains("starts-from-zero"));
    }
}

#[test]
fn the_first_assignment_can_be_followed() {
    if !lacks(&["python3"]) {
        assert!(follow("docs/first-assignment.md").contains("s02,102,,s02,A,8\n"));
    }
}

/// The recipes that are not tried in this file are tried in `coursework.rs`.
#[test]
fn the_commands_of_the_recipes_can_be_followed() {
    if lacks(&["python3"]) {
        return;
    }
    assert!(follow("docs/recipes.md").contains("50 of 50 cases passed"));
}

#[test]
fn the_recipes_for_comparing_tell_right_from_wrong() {
    if lacks(&["python3"]) {
        return;
    }
    for (name, answer, right, wrong) in [
        ("decimals", "0.3333333", "0.333333", "0.33"),
        ("checker", "a b", "b a", "a a"),
    ] {
        let lab = Lab::new();
        lab.case("1", "", answer);
        lab.write("cases/fleetgrade.toml", recipe("docs/recipes.md", name));
        lab.write(
            "cases/check.py",
            &blocks("docs/own-problems.md", "python")[0],
        );
        lab.write("class/s01.sh", format!("echo {right}"));
        lab.write("class/s02.sh", format!("echo {wrong}"));
        lab.grade("").has_verdicts("s01=AC s02=WA");
    }
}

#[test]
fn the_recipe_for_a_described_input_generates_cases() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    lab.write(
        "sums/fleetgrade.toml",
        recipe("docs/recipes.md", "described"),
    );
    lab.write(
        "sums/solution.py",
        "input()\nprint(sum(map(int, input().split())))\n",
    );
    lab.run("gen --problem sums --count 5 --out cases").exits(0);
}

#[test]
fn every_link_in_the_manual_leads_to_a_page_and_a_heading() {
    // It matches the end of a link such as `[Marks](marks.md#late-work)`.
    let link_pattern =
        regex::Regex::new(r"\]\((?<file>[\w./-]*)(?:#(?<anchor>[\w-]+))?\)").unwrap();
    for page in pages_of_the_manual() {
        let text = fs::read_to_string(&page).unwrap();
        for link in link_pattern.captures_iter(&text) {
            let target = match &link["file"] {
                "" => page.clone(),
                file => page.with_file_name(file),
            };
            let target_bytes = fs::read(&target).expect(&link[0]);
            let Some(anchor) = link.name("anchor") else {
                continue;
            };
            let heading = format!("# {}\n", anchor.as_str().replace('-', " "));
            let target_text = String::from_utf8_lossy(&target_bytes).to_lowercase();
            assert!(
                target_text.contains(&heading),
                "{} in {}",
                &link[0],
                page.display()
            );
        }
    }
}

fn pages_of_the_manual() -> Vec<PathBuf> {
    let mut pages = vec![in_repository("README.md")];
    for entry in fs::read_dir(in_repository("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() == "md" {
            pages.push(path);
        }
    }
    pages
}

#[test]
fn exact_compares_with_the_answer_as_it_was_read() {
    let lab = Lab::new();
    lab.case("1", "", "\u{feff}ok\r\n");
    lab.write("class/s01.sh", SAYS_OK);
    lab.write("class/s02.sh", "printf 'ok\\r\\n'");
    lab.grade("--compare exact").has_verdicts("s01=AC s02=PE");
}

#[test]
fn the_page_on_own_problems_can_be_followed() {
    assert!(follow("docs/own-problems.md").contains("Mistake: starts-from-zero"));
}

#[test]
fn the_settings_in_the_manual_parse() {
    let lab = Lab::new();
    for page in ["docs/settings.md", "docs/marks.md", "docs/games.md"] {
        for settings in blocks(page, "toml") {
            lab.write("lib/library.jar", "");
            lab.write("settings.toml", settings);
            lab.run("gen --seed 1 --config settings.toml").exits(0);
        }
    }
}

#[test]
fn every_commands_help_has_an_example() {
    let lab = Lab::new();
    for command in command_names(&lab) {
        lab.run(&format!("{command} --help"))
            .exits(0)
            .says(&["Example", &format!("fleetgrade {command}")]);
    }
}

#[test]
fn every_command_is_in_the_man_page_and_the_completions() {
    let lab = Lab::new();
    let man_page = lab.run("man").exits(0).stdout;
    let completions = lab.run("completions bash").exits(0).stdout;
    for command in command_names(&lab) {
        assert!(man_page.contains(&format!("FLEETGRADE {}", command.to_uppercase())));
        assert!(completions.contains(&command));
    }
}

#[test]
fn a_problems_description_has_its_rules_its_flags_and_a_sample() {
    Lab::new()
        .run("problems ships-ca")
        .exits(0)
        .says(&["`V` is a cell", "--ship-len", ".VV."]);
}

/// The commands that `--help` lists, without `help` itself.
fn command_names(lab: &Lab) -> Vec<String> {
    let help = lab.run("--help").exits(0).stdout;
    let (_, after_heading) = help.split_once("Commands:\n").unwrap();
    let mut names = Vec::new();
    for line in after_heading.lines().take_while(|line| !line.is_empty()) {
        // A description that is too long goes on in a line with a deeper indent.
        let is_continuation = line.starts_with("   ");
        let first_word = line.split_whitespace().next().unwrap();
        if !is_continuation && first_word != "help" {
            names.push(first_word.to_owned());
        }
    }
    assert_eq!(names.len(), 15);
    names
}
