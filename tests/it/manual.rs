//! The manual says what the program does.

use crate::coursework::recipe;
use crate::lab::*;

/// The blocks of a page that are fenced as `kind`.
pub fn blocks(page: &str, kind: &str) -> Vec<String> {
    let (text, fence) = (source(page), format!("```{kind}\n"));
    text.split(&fence)
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect()
}

/// `diff` answers a failing program with 1. What would install or build fleetgrade is left out.
const PRELUDE: &str = r#"
fleetgrade() { "$BINARY" "$@" || [ "$? $1" = "1 diff" ]; }
cargo() { if [ "$1" = run ]; then shift 3; fleetgrade "$@"; fi; }
pip() { :; }
"#;

/// Runs a page's shell blocks in a folder with a checkout's demo, and checks the output that the page shows.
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
    for line in blocks(page, "text")
        .iter()
        .flat_map(|block| block.lines())
        .filter(|line| *line != "...")
    {
        assert!(
            printed.lines().any(|own| own == line),
            "{page} shows `{line}`, which is not in:\n{printed}"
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

/// The tests of coursework try the other recipes.
#[test]
fn the_recipes_can_be_followed() {
    if lacks(&["python3"]) {
        return;
    }
    assert!(follow("docs/recipes.md").contains("50 of 50 cases passed"));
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
    let link = regex::Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let pages = std::fs::read_dir(in_repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for page in pages
        .chain([in_repository("README.md")])
        .filter(|path| path.extension().unwrap() == "md")
    {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() {
                page.clone()
            } else {
                page.with_file_name(&found[1])
            };
            let text =
                String::from_utf8_lossy(&std::fs::read(&target).expect(&found[0])).to_lowercase();
            let has_heading = |anchor: regex::Match| {
                text.contains(&format!("# {}\n", anchor.as_str().replace('-', " ")))
            };
            assert!(
                found.get(2).is_none_or(has_heading),
                "{} in {}",
                &found[0],
                page.display()
            );
        }
    }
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
fn every_help_has_an_example_and_every_command_is_in_the_man_page_and_completions() {
    let lab = Lab::new();
    let help = lab.run("--help").exits(0).stdout;
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert_eq!(commands.len(), 15);
    let (man, completions) = (
        lab.run("man").exits(0).stdout,
        lab.run("completions bash").exits(0).stdout,
    );
    for command in commands {
        lab.run(&format!("{command} --help"))
            .exits(0)
            .says(&["Example", &format!("fleetgrade {command}")]);
        assert!(
            man.contains(&format!("FLEETGRADE {}", command.to_uppercase()))
                && completions.contains(command)
        );
    }
    lab.run("problems ships-ca")
        .exits(0)
        .says(&["`V` is a cell", "--ship-len", ".VV."]);
}
