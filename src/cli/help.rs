//! Arranges the help: `-h` shows the flags of an ordinary week, and `--help` the rest in groups.

use clap::{Arg, Command};

/// The flags that `-h` shows for each command. A command that is not here shows all of its few flags.
const EVERYDAY_FLAGS: &[(&str, &str)] = &[
    ("grade", "cases tests out roster due only as"),
    ("diff", "cases tests only case"),
    ("report", "gradebook column feedback-zip overrides"),
    ("gen", "problem out count"),
    ("kit", "cases tests out share-code"),
    ("audit", "mutants"),
    ("hunt", "cases add"),
    ("solve", "problem check force"),
    ("validate", "problem"),
];

/// The headings of `--help` in their order, each with its flags.
const GROUPS: &[(&str, &str)] = &[
    ("What to test on", "cases tests problem config"),
    ("The class", "plain overrides"),
    ("Lateness", "due zone grace late-penalty late-per-day"),
    ("Marks", "compare tolerance pe-credit max-score"),
    (
        "Running",
        "time-limit memory-limit output-limit run-all sandbox",
    ),
    ("Explaining", "reveal save no-shrink no-findings"),
    ("Comparing two outputs", "expected actual"),
    (
        "Making cases",
        "count seed mutants layout generator-version",
    ),
    ("Output", "format strict gradescope sources force"),
];

/// The flags that are in no group belong to one built-in problem or another, as `--rows` does.
const LAST_HEADING: &str = "Only for the built-in problems";

pub fn arrange(mut root: Command) -> Command {
    for (name, everyday_flags) in EVERYDAY_FLAGS {
        root = root.mut_subcommand(name, |command| group_flags(command, everyday_flags));
    }
    root
}

fn group_flags(mut command: Command, everyday_flags: &str) -> Command {
    let mut other_flags: Vec<Arg> = command.get_arguments().cloned().collect();
    other_flags.retain(|flag| !flag.is_positional() && !is_among(flag, everyday_flags));
    other_flags.sort_by_key(group_index);

    // Changing a flag moves it to the end, and clap shows the headings in the order of their flags.
    for flag in other_flags {
        let group = GROUPS.get(group_index(&flag));
        let heading = group.map_or(LAST_HEADING, |(title, _)| title);
        command = command.mut_arg(flag.get_id(), |changed_flag| {
            changed_flag.hide_short_help(true).help_heading(heading)
        });
    }
    command
}

fn group_index(flag: &Arg) -> usize {
    let index = GROUPS.iter().position(|(_, names)| is_among(flag, names));
    index.unwrap_or(GROUPS.len())
}

fn is_among(flag: &Arg, names: &str) -> bool {
    names.split(' ').any(|name| flag.get_long() == Some(name))
}
