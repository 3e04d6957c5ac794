//! Notices a program that reads its input from a file, or writes its answer to one, where the
//! problem uses standard input and output. Some courses and contests teach that, as with `freopen`.
//!
//! The runs show which of the two streams the program ignores. Its source only words the remedy,
//! with the names of the files.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::{Outcome, Runs};
use crate::program::{Program, Streams};
use crate::text;
use crate::verdict::Verdict;

/// Captures a quoted name of a data file, such as `"sum.in"` or `'input.txt'`.
static DATA_FILE: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(r#"(?i)["'](?:\./)?([\w-]{1,40}\.(?:in|inp|out|txt|dat|ans|sol|res|csv))["']"#)
});
/// Matches a name that is meant for the answer.
static OUTPUT_NAME: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(r"(?i)\.(?:out|ans|sol|res)$|^(?:out|ans|res).*\.(?:txt|dat|csv)$")
});

/// The files that a failing program seems to use in place of standard input and output.
pub fn find_files_for_streams(program: &Program, runs: &Runs) -> Option<Streams> {
    if program.driver.is_some() || runs.count_verdict(Verdict::Ac) == runs.outcomes.len() {
        return None;
    }
    let ignores_input = ignores_input(runs);
    let prints_nothing = program.streams.output_file.is_none() && prints_nothing(runs);
    if !ignores_input && !prints_nothing {
        return None;
    }

    let (mut output_names, mut other_names): (Vec<String>, Vec<String>) =
        data_file_names(program, runs)
            .into_iter()
            .partition(|name| OUTPUT_NAME.is_match(name));
    let mut streams = Streams::default();
    if ignores_input && !other_names.is_empty() {
        streams.input_file = Some(other_names.remove(0));
    }
    if prints_nothing {
        // A program that ran to its end must have put its answer somewhere, under whatever name.
        if runs.count_verdict(Verdict::Wa) > 0 {
            output_names.append(&mut other_names);
        }
        streams.output_file = output_names.into_iter().next();
    }
    (streams.input_file.is_some() || streams.output_file.is_some()).then_some(streams)
}

fn ignores_input(runs: &Runs) -> bool {
    let has_input = runs.suite.cases().any(|case| !case.input.stdin.is_empty());
    has_input && !runs.outcomes.iter().any(|outcome| outcome.read_input)
}

/// Whether the program printed nothing, on any case that it failed. A crash after reading the input
/// explains that by itself.
fn prints_nothing(runs: &Runs) -> bool {
    let is_silent = |outcome: &Outcome| {
        let has_crashed = outcome.verdict != Verdict::Wa && outcome.read_input;
        outcome.output.is_empty() && !has_crashed
    };
    let expects_output = runs
        .suite
        .cases()
        .any(|case| !case.expected.stdout.is_empty());
    let mut failures = runs.outcomes.iter().filter(|outcome| outcome.has_failed());
    expects_output && failures.all(is_silent)
}

/// The data files that the source names, in order, without those that the problem knows of.
fn data_file_names(program: &Program, runs: &Runs) -> Vec<String> {
    let mut known_names: Vec<&String> = program.streams.input_file.iter().collect();
    known_names.extend(&program.streams.output_file);
    for case in runs.suite.cases() {
        let files = case.input.files.iter().chain(&case.expected.files);
        known_names.extend(files.map(|file| &file.name));
    }

    let mut names = Vec::new();
    for (_file, source) in program.student_sources() {
        for captures in DATA_FILE.captures_iter(&String::from_utf8_lossy(&source)) {
            let name = captures[1].to_owned();
            if !known_names.contains(&&name) && !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names
}
