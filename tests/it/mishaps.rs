//! Stops the commands of a week at every moment at which they change the results folder, by a kill
//! or by a full disk. `third_law.rs` mixes such mishaps into random sequences of commands.

use crate::downloads::{HALF_RIGHT_SCRIPT, RIGHT_SCRIPT};
use crate::harness::*;
use crate::law::Mishap;
use crate::third_law::strace_arguments;

const FIRST_MARKS: &str = "s01=100.0 s02=50.0";

/// Each command, with the marks that it gives. The last drops a row, and so writes to the history.
const COMMANDS: &[(&str, &str)] = &[
    ("grade mail.sh --as s02 --out out", "s01=100.0 s02=100.0"),
    ("grade out --max-score 10", "s01=10.0 s02=5.0"),
    ("grade later --out out", "s01=50.0"),
];

fn with_graded_class() -> TestFolder {
    let folder = TestFolder::new().with_ok_cases(2);
    folder.write("class/s01.sh", RIGHT_SCRIPT);
    folder.write("class/s02.sh", HALF_RIGHT_SCRIPT);
    folder.write("mail.sh", RIGHT_SCRIPT);
    folder.write("later/s01.sh", HALF_RIGHT_SCRIPT);
    folder
        .grade("--out first --no-findings")
        .has_marks(FIRST_MARKS);
    folder.shell("rm -r class");
    folder
}

/// Brings the mishap about at its first moment, then at its second, and so on, until the command
/// gets through.
fn assert_survives_each_moment(mishap_at: fn(u32) -> Mishap) {
    let folder = with_graded_class();
    for (command, later_marks) in COMMANDS {
        let mut stop_count = 0;
        loop {
            folder.shell("rm -rf out stopped; cp -r first out");
            let mut stopped = folder.external_command("strace");
            stopped.args(strace_arguments(mishap_at(stop_count + 1)));
            stopped.arg(BINARY).args(command.split(' '));
            if stopped.output().unwrap().status.success() {
                break;
            }
            stop_count += 1;

            // The marks are wholly the old or the new ones, and the kept hand-ins give the same.
            folder.shell("cp -r out stopped");
            let marks = folder
                .run("report stopped --format json")
                .exits(0)
                .column("score");
            assert!([FIRST_MARKS, later_marks].contains(&&*marks), "{marks}");
            folder.run("grade stopped --format json").has_marks(&marks);

            let repeated = folder.run(&format!("{command} --format json"));
            repeated.exits(0).has_marks(later_marks);
            for (name, _content) in folder.read_files("out") {
                assert_omits(&name, "draft");
            }
        }
        assert!(
            stop_count >= 5,
            "`{command}` was stopped {stop_count} times"
        );
    }
}

#[test]
fn a_kill_at_any_moment_loses_nothing() {
    if !lacks_tools(&["strace"]) {
        assert_survives_each_moment(Mishap::KillAtRename);
    }
}

#[test]
fn a_full_disk_at_any_moment_loses_nothing() {
    if !lacks_tools(&["strace"]) {
        assert_survives_each_moment(Mishap::FullDiskAtWrite);
    }
}
