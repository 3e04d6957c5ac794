//! The manual says what the program does.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use crate::coursework::settings_from_manual;
use crate::harness::*;

/// The code blocks of a page whose fence names the language `kind`, such as `sh` or `toml`.
pub fn code_blocks(page: &str, kind: &str) -> Vec<String> {
    let text = read_repository_file(page);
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
pub fn run_commands_in_page(page: &str) -> String {
    let mut folder = TestFolder::new();
    folder.environment.push(("BINARY", BINARY.to_owned()));
    let script = code_blocks(page, "sh")
        .concat()
        .replace("scripts/package.sh", ":");
    if script.contains("demo/") {
        folder.shell(&format!(
            "cp -r {:?} {:?} .",
            repository_path("demo"),
            repository_path("cases")
        ));
    }
    let printed = folder.shell(&format!("{PRELUDE}{script}")).stdout;
    let shown_output = code_blocks(page, "text").concat();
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
    if !lacks_tools(&["python3"]) {
        assert!(run_commands_in_page("README.md").contains("50 of 50 cases passed"));
    }
}

#[test]
fn the_first_assignment_can_be_followed() {
    if !lacks_tools(&["python3"]) {
        assert!(run_commands_in_page("docs/first-assignment.md").contains("s02,102,,s02,A,8\n"));
    }
}

/// `--out` is no setting. It says which folder is to take the mailed hand-in.
#[test]
fn no_flag_is_typed_twice_in_the_first_assignment() {
    let script = code_blocks("docs/first-assignment.md", "sh").concat();
    let words = script.split_whitespace();
    let flags: Vec<&str> = words
        .filter(|word| word.starts_with("--") && *word != "--out")
        .collect();
    assert!(flags.contains(&"--as"));
    assert_eq!(BTreeSet::from_iter(&flags).len(), flags.len(), "{flags:?}");
}

/// The recipes that are not tried in this file are tried in `coursework.rs`.
#[test]
fn the_commands_of_the_recipes_can_be_followed() {
    if lacks_tools(&["python3"]) {
        return;
    }
    assert!(run_commands_in_page("docs/recipes.md").contains("50 of 50 cases passed"));
}

#[test]
fn the_recipes_for_comparing_tell_right_from_wrong() {
    if lacks_tools(&["python3"]) {
        return;
    }
    for (name, answer, right, wrong) in [
        ("prompts", "5", "The sum is 5.", "The sum is 55."),
        ("decimals", "0.3333333", "0.333333", "0.33"),
        ("checker", "a b", "b a", "a a"),
    ] {
        let folder = TestFolder::new();
        folder.write_case("1", "", answer);
        folder.write(
            "cases/fleetgrade.toml",
            settings_from_manual("docs/recipes.md", name),
        );
        folder.write(
            "cases/check.py",
            &code_blocks("docs/own-problems.md", "python")[0],
        );
        folder.write("class/s01.sh", format!("echo {right}"));
        folder.write("class/s02.sh", format!("echo {wrong}"));
        folder.grade("").has_verdicts("s01=AC s02=WA");
    }
}

#[test]
fn the_recipe_for_a_described_input_generates_cases() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write(
        "sums/fleetgrade.toml",
        settings_from_manual("docs/recipes.md", "described"),
    );
    folder.write(
        "sums/solution.py",
        "input()\nprint(sum(map(int, input().split())))\n",
    );
    folder
        .run("gen --problem sums --count 5 --out cases")
        .exits(0);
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
    let mut pages = vec![
        repository_path("README.md"),
        repository_path("CHANGELOG.md"),
    ];
    for entry in fs::read_dir(repository_path("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() == "md" {
            pages.push(path);
        }
    }
    pages
}

#[test]
fn exact_compares_with_the_answer_as_it_was_read() {
    let folder = TestFolder::new();
    folder.write_case("1", "", "\u{feff}ok\r\n");
    folder.write("class/s01.sh", PRINTS_OK);
    folder.write("class/s02.sh", "printf 'ok\\r\\n'");
    folder
        .grade("--compare exact")
        .has_verdicts("s01=AC s02=PE");
}

#[test]
fn the_page_on_own_problems_can_be_followed() {
    assert!(run_commands_in_page("docs/own-problems.md").contains("Mistake: starts-from-zero"));
}

#[test]
fn the_settings_in_the_manual_parse() {
    let folder = TestFolder::new();
    for page in ["docs/settings.md", "docs/marks.md", "docs/built-in.md"] {
        for settings in code_blocks(page, "toml") {
            folder.write("lib/library.jar", "");
            folder.write("settings.toml", settings);
            folder.run("gen --seed 1 --config settings.toml").exits(0);
        }
    }
}

#[test]
fn every_commands_help_has_an_example() {
    let folder = TestFolder::new();
    for command in command_names(&folder) {
        folder
            .run(&format!("{command} --help"))
            .exits(0)
            .says(&["Example", &format!("fleetgrade {command}")]);
    }
}

#[test]
fn every_command_is_in_the_man_page_and_the_completions() {
    let folder = TestFolder::new();
    let man_page = folder.run("man").exits(0).stdout;
    let completions = folder.run("completions bash").exits(0).stdout;
    for command in command_names(&folder) {
        assert!(man_page.contains(&format!("FLEETGRADE {}", command.to_uppercase())));
        assert!(completions.contains(&command));
    }
}

#[test]
fn a_problems_description_has_its_rules_its_flags_and_a_sample() {
    TestFolder::new().run("problems ships-ca").exits(0).says(&[
        "`V` is a cell",
        "--ship-len",
        ".VV.",
    ]);
}

/// The commands that `--help` lists, without `help` itself.
fn command_names(folder: &TestFolder) -> Vec<String> {
    let help = folder.run("--help").exits(0).stdout;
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
    assert_eq!(names.len(), 17);
    names
}
