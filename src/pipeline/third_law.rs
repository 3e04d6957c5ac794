//! The third law on every step of a command but the running of programs, so that thousands of sequences are quick.

#[path = "../../tests/law/mod.rs"]
mod law;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::record::{self, GradedRow, Replay};
use super::reopened::Reopened;
use super::sitting::{Order, Sitting};
use super::task::Task;
use crate::cache::Cache;
use crate::execute::Machine;
use crate::grade::Outcome;
use crate::log::Silence;
use crate::resolve::{Cases, Request, read_overrides};
use crate::results::ProblemResult;
use crate::store::{Amendment, Edits};
use crate::submission::Submission;
use crate::tools::Reuse;
use crate::verdict::Verdict;
use law::{Command, Platform, Tool};

struct WithoutProcesses;

impl Tool for WithoutProcesses {
    const STOPS_AT_WILL: bool = true;

    fn grade(&self, root: &Path, command: &Command) -> Result<(), String> {
        grade(root, command).map_err(|error| format!("{error:#}"))
    }

    fn report(&self, root: &Path, command: &Command) -> Result<(), String> {
        report(root, command).map_err(|error| format!("{error:#}"))
    }
}

/// The steps of `sitting::grade`, with `pretend_to_run` in the place of the pipeline.
fn grade(root: &Path, command: &Command) -> Result<()> {
    let machine = Machine::new(Cache::open(false));
    let [download, course, out, roster] =
        ["download", "course", "out", "roster.csv"].map(|name| root.join(name));
    let order = Order {
        request: Request {
            machine: &machine,
            problem: None,
            config: None,
            flags: toml::Table::new(),
            reuse: Reuse::Builds,
            inherited: Vec::new(),
        },
        submissions: &download,
        cases: Cases::Folder(&course),
        out: Some(&out),
        roster: command.has_roster.then_some(&roster),
        overrides: &overrides_files(root, command),
        sources: None,
        only: command.only.as_deref(),
        is_plain: false,
        reveal: command.reveals,
        edits: edits(command),
        graded_from: Vec::new(),
    };
    let coursework = order.open_coursework(&Silence)?;
    let (mut sitting, scope) = Sitting::open(&order, &coursework, &Silence)?;
    let regrade = sitting.plan(&coursework, scope)?;
    let mut graded = Vec::new();
    for submission in &sitting.class.submissions {
        if !command
            .unfinished
            .iter()
            .flatten()
            .any(|id| *id == submission.owner.id)
        {
            let mut row = record::row_without_results(submission);
            row.problems = coursework
                .tasks
                .iter()
                .map(|task| pretend_to_run(submission, task))
                .collect();
            graded.push(GradedRow {
                row,
                files: Vec::new(),
            });
        }
    }
    sitting.finish(regrade, graded, command.unfinished.is_some(), &|_| Ok(()))?;
    Ok(())
}

fn report(root: &Path, command: &Command) -> Result<()> {
    let mut reopened = Reopened::open(&root.join("out"), edits(command), &Silence)?;
    let overrides = read_overrides(&overrides_files(root, command))?;
    let amendment = Amendment {
        lateness: Default::default(),
        reveal: false,
        sheet: None,
        overrides: overrides.as_deref(),
    };
    let results = reopened.amended_by(&amendment)?;
    reopened.write(&crate::assess::review(&results))
}

fn overrides_files(root: &Path, command: &Command) -> Vec<PathBuf> {
    command
        .has_overrides
        .then(|| root.join("overrides.csv"))
        .into_iter()
        .collect()
}

fn edits(command: &Command) -> Edits {
    if command.forces {
        Edits::Overwrite
    } else {
        Edits::Refuse
    }
}

/// The law's programs spell out what they print, with a letter for each case.
fn pretend_to_run(submission: &Submission, task: &Task) -> ProblemResult {
    let label = task.assigned.label.clone();
    let mut result = ProblemResult {
        label,
        verdict: Verdict::Ns,
        total: task.suite.judged.len(),
        ..ProblemResult::default()
    };
    let is_its_file =
        |name: &str| task.assigned.claims_every_file || task.recipe().submit.matches(name);
    let Some(file) = submission.files.iter().find(|file| is_its_file(&file.name)) else {
        return result;
    };
    let program = std::fs::read_to_string(&file.path).unwrap();
    let outputs = program
        .lines()
        .find_map(|line| line.strip_prefix("outputs="))
        .unwrap();

    result.verdict = Verdict::Ac;
    let mut outcomes = Vec::new();
    for (case, output) in task.suite.cases().zip(outputs.bytes()) {
        let verdict = if case.expected.stdout[0] == output {
            Verdict::Ac
        } else {
            Verdict::Wa
        };
        let outcome = Outcome {
            verdict,
            ..Outcome::default()
        };
        if verdict == Verdict::Wa {
            result.verdict = verdict;
            result.explanation.failure = Some(record::failure(
                &task.suite.problem,
                case,
                &outcome,
                Replay::LastRound,
            ));
        }
        outcomes.push(outcome);
    }
    result.cases = record::case_results(&outcomes, &task.suite);
    result.program.code_hash = Some(outputs.to_owned());
    result
}

#[test]
fn no_sequence_of_commands_on_folders_loses_anything() {
    law::holds(&WithoutProcesses, Platform::Folders, 60);
}

#[test]
fn no_sequence_of_commands_confuses_ids_that_differ_in_case() {
    law::holds(&WithoutProcesses, Platform::FoldersThatDifferInCase, 60);
}

#[test]
fn no_sequence_of_commands_on_canvas_downloads_loses_anything() {
    law::holds(&WithoutProcesses, Platform::Canvas, 60);
}

#[test]
fn no_sequence_of_commands_on_moodle_downloads_loses_anything() {
    law::holds(&WithoutProcesses, Platform::Moodle, 60);
}
