//! The third law on the real binary. `FLEETGRADE_LAW_BINARY` names another one, such as an earlier release.

use std::path::Path;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::lab::{BINARY, wait_until};
use crate::law::{self, Command, Platform, Tool};

struct Binary;

impl Binary {
    fn run(root: &Path, arguments: &str, command: &Command) -> Result<(), String> {
        let mut process = std::process::Command::new(
            std::env::var_os("FLEETGRADE_LAW_BINARY").unwrap_or(BINARY.into()),
        );
        process
            .args(arguments.split(' '))
            .args(flags(command))
            .current_dir(root);
        let trace = root.join("trace");
        process
            .env("XDG_CACHE_HOME", root.join("cache"))
            .env("FLEETGRADE_TRACE", &trace);
        std::fs::write(&trace, "").unwrap();
        let child = process
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        if command.unfinished.is_some() {
            wait_until("a program runs", || {
                std::fs::read_to_string(&trace).unwrap().contains("run")
            });
            kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        }
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        let has_worked = match output.status.code() {
            Some(130) => command.unfinished.is_some(),
            Some(2) => said.contains("no mark for") && !said.contains("error: "),
            code => code == Some(0),
        };
        if has_worked {
            Ok(())
        } else {
            Err(said.into_owned())
        }
    }
}

fn flags(command: &Command) -> Vec<&str> {
    let mut flags = Vec::new();
    for (is_given, words) in [
        (command.has_roster, "--roster roster.csv"),
        (command.has_overrides, "--overrides overrides.csv"),
        (command.reveals, "--reveal"),
        (command.forces, "--force"),
    ] {
        flags.extend(words.split(' ').filter(|_| is_given));
    }
    flags.extend(command.only.iter().flat_map(|id| ["--only", id]));
    flags
}

impl Tool for Binary {
    const STOPS_AT_WILL: bool = false;

    fn grade(&self, root: &Path, command: &Command) -> Result<(), String> {
        Self::run(root, "grade download --cases course --out out", command)
    }

    fn report(&self, root: &Path, command: &Command) -> Result<(), String> {
        Self::run(root, "report out", command)
    }
}

#[test]
fn no_sequence_of_commands_on_folders_loses_anything() {
    law::holds(&Binary, Platform::Folders, 4);
}

#[test]
fn no_sequence_of_commands_confuses_ids_that_differ_in_case() {
    law::holds(&Binary, Platform::FoldersThatDifferInCase, 4);
}

#[test]
fn no_sequence_of_commands_on_canvas_downloads_loses_anything() {
    law::holds(&Binary, Platform::Canvas, 4);
}

#[test]
fn no_sequence_of_commands_on_moodle_downloads_loses_anything() {
    law::holds(&Binary, Platform::Moodle, 4);
}
