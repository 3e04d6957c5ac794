//! Tests that fleetgrade does no needless work, and can be interrupted in whatever it does.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::choosing::{SUM_C, with_sum_cases};
use crate::harness::*;

/// Returns a test folder with a problem in `p/` that has this description.
fn with_description(description: &str) -> TestFolder {
    let folder = TestFolder::new();
    let settings = format!("solution = 'solution.sh'\ninput = '''\n{description}\n'''\n");
    folder.write("p/fleetgrade.toml", settings);
    folder.write("p/solution.sh", "#!/bin/sh\ncksum\n");
    folder
}

/// Starts a command that would take many minutes, and checks that SIGTERM ends it.
fn assert_can_be_interrupted(folder: &TestFolder, arguments: &str) {
    let mut command = folder.command(arguments);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.spawn().unwrap();
    // The pause lets the command get into its long stage.
    std::thread::sleep(Duration::from_secs(1));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();

    let waiter = std::thread::spawn(|| child.wait_with_output().unwrap());
    wait_until("the command ends", || waiter.is_finished());
    Run::from(waiter.join().unwrap()).exits(130);
}

#[test]
fn a_program_beside_books_is_graded() {
    let folder = with_sum_cases(&[("s01/main.c", SUM_C)]);
    let book = "What remains (of the main question) is { this.\n".repeat(20_000);
    for number in 1..=20 {
        folder.write(&format!("class/s01/book-{number}.txt"), &book);
    }
    folder.grade("").has_marks("s01=100.0");
}

#[test]
fn the_parsing_of_huge_sources_can_be_interrupted() {
    let folder = with_sum_cases(&[]);
    let prose = "What remains (of the question) is { this.\n".repeat(50_000);
    for number in 1..=20 {
        folder.write(&format!("class/s01/part-{number}.cpp"), &prose);
    }
    assert_can_be_interrupted(&folder, "grade class --cases cases");
}

#[test]
fn a_list_that_runs_out_of_texts_is_generated_with_a_warning() {
    with_description("{n: int 1..100}\n{list n text /[ab]/ distinct}")
        .run("gen --problem p --out cases --seed 1")
        .exits(0)
        .says(&["wrote 4 cases", "`n` never passes 2"]);
}

#[test]
fn a_list_that_runs_out_of_texts_keeps_its_earlier_generator() {
    let folder = with_description("{n: int 1..100}\n{list n text /[a-f]/ distinct}");
    let run = folder.run("gen --problem p --seed 1 --generator-version 1");
    // Generator version 1 has always given this input.
    assert_eq!(run.stdout, "6\na f d e c b\n");
}

#[test]
fn a_description_of_a_huge_input_is_refused() {
    let nested_pattern = "{text /((((a{1000}){1000}){1000}){1000})/}".to_owned();
    let nested_repeats = format!("{}x\n{}", "@repeat 1..4\n".repeat(16), "@end\n".repeat(16));
    for description in [nested_pattern, nested_repeats] {
        with_description(&description)
            .run("gen --problem p --out cases")
            .exits(2)
            .says(&["fleetgrade.toml:", "could pass 64 MiB"]);
    }
}

#[test]
fn diff_of_one_case_runs_only_that_case() {
    let folder = TestFolder::new().with_ok_cases(6);
    let log = folder.path("runs.log");
    let logs_its_input = format!("#!/bin/sh\ncat >> '{}'\necho ok\n", log.display());
    folder.write("s01.sh", logs_its_input);

    folder
        .run("diff s01.sh --cases cases --case 4 --sandbox off")
        .exits(0);
    assert_eq!(folder.read("runs.log"), "4\n");
}
