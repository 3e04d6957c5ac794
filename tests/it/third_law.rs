//! Checks the third law on the real binary: no sequence of commands loses a mark, or anything that
//! the teacher wrote. `tests/law/` makes the sequences and checks their results.
//!
//! Set `FLEETGRADE_LAW_BINARY` to check another binary, such as an earlier release.

use std::fs;
use std::path::Path;
use std::process::{Output, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{BINARY, lacks_tools, wait_until};
use crate::law::{self, Command, Mishap, Platform, Source, Tool};

/// How many random sequences each test plays. They are few because real programs run in each.
const SEQUENCE_COUNT: u32 = 4;
const EXIT_CODE_INTERRUPTED: i32 = 130;
const EXIT_CODE_ERROR_OR_MISSING_MARK: i32 = 2;

#[test]
fn no_sequence_of_commands_on_folders_loses_anything() {
    law::assert_holds(&RealBinary, Platform::Folders, SEQUENCE_COUNT);
}

#[test]
fn no_sequence_of_commands_confuses_ids_that_differ_in_case() {
    law::assert_holds(
        &RealBinary,
        Platform::FoldersThatDifferInCase,
        SEQUENCE_COUNT,
    );
}

#[test]
fn no_sequence_of_commands_on_canvas_downloads_loses_anything() {
    law::assert_holds(&RealBinary, Platform::Canvas, SEQUENCE_COUNT);
}

#[test]
fn no_sequence_of_commands_on_moodle_downloads_loses_anything() {
    law::assert_holds(&RealBinary, Platform::Moodle, SEQUENCE_COUNT);
}

/// Carries out each command by starting fleetgrade as a process.
struct RealBinary;

impl Tool for RealBinary {
    const CAN_CHOOSE_UNFINISHED: bool = false;
    const CAN_HAVE_MISHAPS: bool = true;

    fn grade(&self, root: &Path, command: &Command) -> Result<(), String> {
        let arguments = match &command.source {
            Source::Download => "grade download --cases course --out out".to_owned(),
            Source::Kept => "grade out".to_owned(),
            Source::Added(id) => format!("grade mail --as {id} --out out"),
        };
        run_fleetgrade(root, &arguments, command)
    }

    fn report(&self, root: &Path, command: &Command) -> Result<(), String> {
        run_fleetgrade(root, "report out", command)
    }
}

/// Runs fleetgrade in `root`, and interrupts it if the command asks for that. The error is what
/// fleetgrade printed on stderr.
fn run_fleetgrade(root: &Path, arguments: &str, command: &Command) -> Result<(), String> {
    // fleetgrade writes `run` to the trace file whenever it starts a program.
    let trace_path = root.join("trace");
    fs::write(&trace_path, "").unwrap();

    let binary = std::env::var_os("FLEETGRADE_LAW_BINARY").unwrap_or(BINARY.into());
    let mut process = match command.mishap {
        Some(_) if lacks_tools(&["strace"]) => return Ok(()),
        Some(mishap) => {
            let mut tracer = std::process::Command::new("strace");
            tracer.args(strace_arguments(mishap)).arg(binary);
            tracer
        }
        None => std::process::Command::new(binary),
    };
    let child = process
        .args(arguments.split(' '))
        .args(flags_for(command))
        .current_dir(root)
        .env("XDG_CACHE_HOME", root.join("cache"))
        .env("FLEETGRADE_TRACE", &trace_path)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    let must_interrupt = command.unfinished_ids.is_some();
    if must_interrupt {
        wait_until("a program runs", || {
            fs::read_to_string(&trace_path).unwrap().contains("run")
        });
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    }
    let output = child.wait_with_output().unwrap();
    match command.mishap {
        Some(_) => Ok(()),
        None => check_ending(&output, must_interrupt),
    }
}

/// Makes strace bring the mishap about. It follows only the main thread, which alone writes results.
pub fn strace_arguments(mishap: Mishap) -> Vec<String> {
    let (calls, effect) = match mishap {
        Mishap::KillAtRename(count) => ("/^rename", format!("signal=KILL:when={count}")),
        Mishap::FullDiskAtWrite(count) => ("write", format!("error=ENOSPC:when={count}+")),
    };
    vec![
        "--output=/dev/null".to_owned(),
        format!("--trace={calls}"),
        format!("--inject={calls}:{effect}"),
    ]
}

/// Checks that fleetgrade did its job. Leaving a student without a mark counts as doing its job,
/// because the model expects that after a problem is added.
fn check_ending(output: &Output, was_interrupted: bool) -> Result<(), String> {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let did_its_job = match output.status.code() {
        Some(0) => true,
        Some(EXIT_CODE_INTERRUPTED) => was_interrupted,
        Some(EXIT_CODE_ERROR_OR_MISSING_MARK) => {
            stderr.contains("no mark for") && !stderr.contains("error: ")
        }
        _ => false,
    };
    if did_its_job {
        Ok(())
    } else {
        Err(stderr.into_owned())
    }
}

fn flags_for(command: &Command) -> Vec<&str> {
    let mut flags = Vec::new();
    if command.has_roster {
        flags.extend(["--roster", "roster.csv"]);
    }
    if command.has_overrides {
        flags.extend(["--overrides", "overrides.csv"]);
    }
    if command.reveals {
        flags.push("--reveal");
    }
    if command.forces {
        flags.push("--force");
    }
    if let Some(id) = &command.only {
        flags.extend(["--only", id]);
    }
    flags
}
