//! Imports GitHub Classroom's `autograding.json`.
//!
//! Each of its tests has shell commands of its own. `commands.rs` says what a command is for, and
//! `running.rs` finds the settings that run all the tests.

mod commands;
mod running;

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::exercise::{
    Answer, Exercise, ImportedCase, MAX_CASES, Mode, parse_points, with_lf_line_ends,
};
use super::imported::Import;
use super::names::UniqueNames;
use super::notes::{Notes, quote};
use crate::text::format_number;
use running::TestCommands;

#[derive(Deserialize)]
#[serde(expecting = "an object with a list of `tests`")]
struct Autograding {
    tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(expecting = "a test with a `name` and a `run`")]
struct Test {
    name: Option<String>,
    setup: Option<String>,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    points: Option<Points>,
    #[serde(flatten)]
    other_keys: BTreeMap<String, Value>,
}

/// Some files have their points in quotes.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
struct Points(f64);

impl TryFrom<Value> for Points {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let points = match value {
            Value::String(text) if text.is_empty() => Some(0.0),
            Value::String(text) => parse_points(&text),
            other => parse_points(&other.to_string()),
        };
        points.map(Self).ok_or("`points` is no number from 0 up")
    }
}

pub fn read(document: &str) -> Result<Import> {
    let Autograding { tests } = serde_json::from_str(document).map_err(|error| {
        anyhow!("{error}; correct it, or give the autograding.json that GitHub Classroom wrote")
    })?;
    ensure!(
        tests.len() <= MAX_CASES,
        "it has more than {MAX_CASES} tests; split it"
    );
    let mut exercise = Exercise::new("GitHub Classroom", "");
    let commands = add_cases(&mut exercise, &tests);

    if tests.iter().any(|test| test.points() > 0.0) {
        exercise.set_max_score(exercise.total_weight());
    } else {
        for case in &mut exercise.cases {
            case.weight = 1.0;
        }
        exercise
            .notes
            .add("No test has points, so every case counts alike.");
    }
    running::add_commands(&mut exercise, &commands);
    note_differences(&mut exercise);
    Ok(Import {
        exercises: vec![exercise],
        ..Import::default()
    })
}

/// Returns the commands of each case that was added.
fn add_cases(exercise: &mut Exercise, tests: &[Test]) -> Vec<TestCommands> {
    let mut case_names = UniqueNames::default();
    let mut all_commands = Vec::new();
    // Classroom runs all tests in one folder, so a test may use what an earlier one has built.
    let mut latest_build = String::new();
    for (index, test) in tests.iter().enumerate() {
        let title = test.name.as_deref().unwrap_or_default().trim();
        let name = case_names.name_for(title, &format!("test-{}", index + 1));
        let answer = test.answer(&name, &mut exercise.notes);
        let mut commands = test.commands(&mut exercise.notes);

        if answer.is_none() && commands::only_builds(&commands.run) {
            let reason = "it only builds the program, which earns nothing here";
            exercise.notes.leave_out(&test.label(&name), reason);
            latest_build = commands::in_sequence(&commands.build, &commands.run);
            continue;
        }
        if answer.is_none() && commands::runs_unit_tests(&commands.run) {
            let reason = format!(
                "{} runs unit tests, which are not in this file; name yours under `tests`",
                quote(&commands.run)
            );
            exercise.notes.leave_out(&test.label(&name), &reason);
            continue;
        }
        if commands.build.is_empty() {
            commands.build.clone_from(&latest_build);
        }
        latest_build.clone_from(&commands.build);

        for key in test.other_keys.keys().filter(|key| *key != "timeout") {
            let message = format!("The key {} is unknown, and has no effect.", quote(key));
            exercise.notes.add_about(&name, message);
        }
        exercise.cases.push(ImportedCase {
            name,
            title: title.to_owned(),
            input: clean_text(&test.input),
            exit_code: answer.is_none().then_some(0),
            answer,
            weight: test.points(),
            // The file is in each student's repository.
            is_public: true,
            ..ImportedCase::default()
        });
        all_commands.push(commands);
    }
    all_commands
}

impl Test {
    fn points(&self) -> f64 {
        self.points.map_or(0.0, |points| points.0)
    }

    /// Names a test that is left out, with the points that the mark loses.
    fn label(&self, name: &str) -> String {
        format!("{name} (points: {})", format_number(self.points()))
    }

    fn commands(&self, notes: &mut Notes) -> TestCommands {
        let setup = clean_text(&self.setup);
        let mut build_steps = Vec::new();
        for step in setup.split("&&").map(str::trim) {
            if commands::installs_software(step) {
                notes.add(format!(
                    "{} is not run, since there is no network. Install what it names beforehand.",
                    quote(step)
                ));
            } else {
                build_steps.push(step);
            }
        }
        let run = with_lf_line_ends(&self.run);
        let (leading_build, program) = commands::split_off_build(run.trim());
        TestCommands {
            build: commands::in_sequence(&build_steps.join(" && "), leading_build),
            run: program.to_owned(),
        }
    }

    /// Returns `None` if only the exit code counts.
    fn answer(&self, name: &str, notes: &mut Notes) -> Option<Answer> {
        let output = clean_text(&self.output);
        let comparison = self.comparison.as_deref().unwrap_or_default();
        // With an input, `exact` asks for an empty output. The others find it in any output.
        let has_input = !clean_text(&self.input).is_empty();
        if output.is_empty() && !(has_input && comparison == "exact") {
            return None;
        }
        match comparison {
            "exact" => {
                if output.starts_with(char::is_whitespace) {
                    notes.add_about(name, "The space at the start of the `output` now counts.");
                }
                return Some(Answer::new(output, Mode::Lines));
            }
            "regex" => return Some(Answer::new(format!("/{output}/"), Mode::Checker)),
            "included" | "" => {}
            _ => notes.add_about(
                name,
                format!("{} is taken as `included`.", quote(comparison)),
            ),
        }
        if output.contains("...") {
            notes.add_about(name, "`...` in the output now stands for any text.");
        }
        let wanted = output.trim();
        (!wanted.is_empty()).then(|| Answer::new(wanted, Mode::Contains))
    }
}

fn clean_text(text: &Option<String>) -> String {
    with_lf_line_ends(text.as_deref().unwrap_or_default())
}

fn note_differences(exercise: &mut Exercise) {
    if exercise.uses(Mode::Lines) {
        exercise.notes.add(
            "`lines` stands for `exact`. It forgives spaces at the end of a line, and not at the \
             start of the output.",
        );
    }
    if exercise.uses(Mode::Contains) {
        exercise.notes.add(
            "`contains` stands for `included`. It finds only whole words and numbers, ignores \
             spacing, allows text between the lines, and fails an output that also holds another case's answer.",
        );
    }
    if exercise.uses(Mode::Checker) {
        exercise.notes.add(
            "check.py judges the patterns. It needs Python, whose patterns differ from \
             JavaScript's in rare forms.",
        );
    }
    exercise
        .notes
        .add("Classroom's timeouts of minutes are not kept; `time-limit` gives a case's seconds.");
}
