//! The manual says what the program does.

use crate::lab::*;

/// The blocks of a page that are fenced as `kind`.
pub fn blocks(page: &str, kind: &str) -> Vec<String> {
    let (text, fence) = (source(page), format!("```{kind}\n"));
    text.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

/// Runs a page's `fleetgrade` and `cargo run` commands in a copy of what a checkout has.
pub fn follow(page: &str) -> String {
    let lab = Lab::new();
    lab.shell(&format!("cp -r {:?} {:?} .", in_repository("demo"), in_repository("cases")));
    let script = blocks(page, "sh").concat();
    let commands = script
        .lines()
        .filter_map(|line| line.strip_prefix("fleetgrade ").or(line.strip_prefix("cargo run --release -- ")));
    let run = |command: &str| {
        let is_negative = command.starts_with("diff");
        lab.run(command).exits(i32::from(is_negative)).stdout
    };
    commands.map(run).collect()
}

#[test]
fn the_readmes_commands_work_and_print_what_it_shows() {
    let printed = follow("README.md");
    let shown = blocks("README.md", "text");
    assert!(shown.len() >= 2);
    for line in shown.iter().flat_map(|block| block.lines()).filter(|line| *line != "...") {
        assert!(
            printed.lines().any(|own| own == line),
            "the README shows `{line}`, which is not in:\n{printed}"
        );
    }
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
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert_eq!(commands.len(), 15);
    let (man, completions) = (lab.run("man").exits(0).stdout, lab.run("completions bash").exits(0).stdout);
    for command in commands {
        lab.run(&format!("{command} --help")).exits(0).says(&["Example", &format!("fleetgrade {command}")]);
        assert!(
            man.contains(&format!("FLEETGRADE {}", command.to_uppercase())) && completions.contains(command)
        );
    }
    lab.run("problems ships-ca").exits(0).says(&["`V` is a cell", "--ship-len", ".VV."]);
}
