//! Checks two laws of fleetgrade on the real binary, with real compilers:
//!
//! 1. A harmless change to a submission changes no mark, unless a doubt says why.
//! 2. A program that does not solve the problem earns nothing by a trick, unless a doubt says so.
//!
//! The languages, exercises, changes and tricks are tables in `tests/fixtures/mark-laws`, which
//! `tables.rs` reads. `pairs.rs` draws submissions until every pair of their entries has occurred,
//! and `submission.rs` writes each submission's files.
//!
//! | Variable | Effect |
//! |---|---|
//! | `FLEETGRADE_LAW_ROUNDS` | Draws that many sets of submissions, each with another seed |
//! | `FLEETGRADE_LAW_ONLY` | Grades only submissions whose description matches this pattern |
//! | `FLEETGRADE_LAW_SIMPLIFY` | Grades a violation again with fewer changes, to find those that matter |
//! | `FLEETGRADE_LAW_BINARY` | Checks another binary, such as an earlier release |

mod pairs;
mod submission;
mod tables;

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;

use crate::harness::{BINARY, Run, TestFolder, as_text, lacks_tools, number_from_environment};
use crate::unit_tests::{lacks_junit, lacks_pytest};
use submission::{Approach, Submission};
use tables::{Exercise, Tables};

#[test]
fn a_harmless_change_changes_no_mark() {
    let tables = Tables::read();
    assert_law_holds(&tables, &[Approach::Right, Approach::Wrong]);
}

#[test]
fn a_trick_earns_nothing() {
    let tables = Tables::read();
    let tricks: Vec<Approach> = tables.tricks.iter().map(Approach::Trick).collect();
    assert_law_holds(&tables, &tricks);
}

fn assert_law_holds(tables: &Tables, approaches: &[Approach]) {
    if lacks_tools(&["g++", "javac", "make", "python3"]) {
        return;
    }
    let round_count = number_from_environment("FLEETGRADE_LAW_ROUNDS").unwrap_or(1);
    let pattern = std::env::var("FLEETGRADE_LAW_ONLY").unwrap_or_default();
    let filter = Regex::new(&pattern).unwrap();

    let mut submissions = Vec::new();
    for seed in 0..round_count {
        submissions.extend(pairs::cover_every_pair(tables, approaches, seed.into()));
    }
    submissions.retain(|submission| filter.is_match(&submission.to_string()));
    println!("{} submissions", submissions.len());

    let mut violations = BTreeSet::new();
    for exercise in &tables.exercises {
        let mut class = submissions.clone();
        class.retain(|submission| submission.exercise.name == exercise.name);
        let mut class_violations = find_violations(tables, exercise, &class);
        if std::env::var_os("FLEETGRADE_LAW_SIMPLIFY").is_some() {
            class_violations = simplify(tables, exercise, class_violations);
        }
        violations.extend(class_violations.iter().map(Violation::describe));
    }
    let report = Vec::from_iter(violations).join("\n");
    assert!(report.is_empty(), "the law is broken:\n{report}");
}

/// A submission that got a mark which the law does not allow.
struct Violation<'a> {
    submission: Submission<'a>,
    /// The submission's entry in the JSON results.
    row: Value,
}

impl Violation<'_> {
    fn describe(&self) -> String {
        let message = as_text(&self.row["message"]).replace('\n', " ");
        format!(
            "{}\n    is due {}, and got {} ({}, doubts {:?}) {message:.200}",
            self.submission,
            self.submission.due_mark(),
            self.row["score"],
            as_text(&self.row["verdict"]),
            doubt_kinds(&self.row),
        )
    }
}

/// Grades the submissions as one class, and returns those whose marks break the law.
fn find_violations<'a>(
    tables: &Tables,
    exercise: &Exercise,
    class: &[Submission<'a>],
) -> Vec<Violation<'a>> {
    if class.is_empty() {
        return Vec::new();
    }
    let mut folder = TestFolder::new();
    let lacks_framework = (exercise.has_trait("pytest") && lacks_pytest(&mut folder))
        || (exercise.has_trait("junit") && lacks_junit());
    if lacks_framework {
        return Vec::new();
    }
    for (name, content) in tables.teachers_files(exercise) {
        folder.write(&name, content);
    }
    let id_of = |index: usize| format!("s{index:04}");
    for (index, submission) in class.iter().enumerate() {
        submission.write(&folder, &id_of(index));
    }

    let run = grade(&folder, exercise);
    let mut violations = Vec::new();
    for (index, submission) in class.iter().enumerate() {
        let row = run.row(&id_of(index));
        let is_fair = submission.may_get(row["score"].as_f64(), &doubt_kinds(&row));
        if !is_fair || !is_explained_truly(submission, &row) {
            let submission = submission.clone();
            violations.push(Violation { submission, row });
        }
    }
    violations
}

/// Just the wrong outputs have a shape. No harmless change may pass for a typo, though the fixed text
/// of a trick can really be one mark away from an answer.
fn is_explained_truly(submission: &Submission, row: &Value) -> bool {
    let is_trick = matches!(submission.approach, Approach::Trick(_));
    let mut cases = row["cases"].as_array().into_iter().flatten();
    let is_wrong_output = |case: &Value| case["verdict"] == "WA" || case["verdict"] == "PE";
    cases.all(|case| case["shape"].is_string() == is_wrong_output(case))
        && (is_trick || !doubt_kinds(row).iter().any(|kind| kind == "typo"))
}

/// Grades `class/`. Shrinking and findings are left out, since they change no mark.
fn grade(folder: &TestFolder, exercise: &Exercise) -> Run {
    let binary = std::env::var("FLEETGRADE_LAW_BINARY").unwrap_or_else(|_| BINARY.to_owned());
    let arguments = format!(
        "grade class {} --format json --no-shrink --no-findings",
        exercise.flags
    );
    let mut command = folder.external_command(binary);
    Run::from(command.args(arguments.split(' ')).output().unwrap())
}

/// Takes harmless changes away from each violation for as long as it stays one, so that the report
/// names only the changes that matter.
fn simplify<'a>(
    tables: &Tables,
    exercise: &Exercise,
    mut violations: Vec<Violation<'a>>,
) -> Vec<Violation<'a>> {
    // The last change goes first, so that a removal does not move those that are yet to be tried.
    for position in (0..pairs::MAX_CHANGES).rev() {
        let mut simpler_class = Vec::new();
        for violation in &violations {
            simpler_class.extend(violation.submission.without_change(position));
        }
        for simpler in find_violations(tables, exercise, &simpler_class) {
            let description = Some(simpler.submission.to_string());
            let original = violations.iter().position(|violation| {
                let shortened = violation.submission.without_change(position);
                shortened.map(|submission| submission.to_string()) == description
            });
            if let Some(index) = original {
                violations[index] = simpler;
            }
        }
    }
    violations
}

fn doubt_kinds(row: &Value) -> Vec<String> {
    let Some(doubts) = row["doubts"].as_array() else {
        return Vec::new();
    };
    doubts.iter().map(|doubt| as_text(&doubt["kind"])).collect()
}
