//! Tests a promise that the project calls its third law: no sequence of commands loses a mark, or
//! anything that the teacher wrote, such as a comment.
//!
//! `tests/law` plays random sequences of commands, and compares the results folder with a model.
//! Here each command takes all its real steps except running programs, so that thousands of
//! sequences are quick.

#[expect(dead_code, reason = "Only a real process can have a mishap.")]
#[path = "../../tests/law/mod.rs"]
mod law;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::failure::{Replay, describe_failure};
use super::grading::Grading;
use super::loaded_problem::LoadedProblem;
use super::options::{CommandFlags, GradingOptions, HandInOrigin};
use super::record::case_results;
use super::reopened::ReopenedResults;
use super::rows::GradedRow;
use crate::assess;
use crate::cache::Cache;
use crate::execute::Machine;
use crate::grade::Outcome;
use crate::log::SilentLog;
use crate::marks::LateTerms;
use crate::report::News;
use crate::resolve::read_overrides;
use crate::results::{GradingFlags, MarkedResults, ProblemResult};
use crate::store::{Amendment, EditPolicy};
use crate::submission::Submission;
use crate::verdict::Verdict;
use law::{Command, Platform, Tool};

/// How many random sequences each test plays by default.
const SEQUENCES: u32 = 60;

#[test]
fn no_sequence_of_commands_on_folders_loses_anything() {
    law::assert_holds(&WithoutProcesses, Platform::Folders, SEQUENCES);
}

#[test]
fn no_sequence_of_commands_confuses_ids_that_differ_in_case() {
    law::assert_holds(
        &WithoutProcesses,
        Platform::FoldersThatDifferInCase,
        SEQUENCES,
    );
}

#[test]
fn no_sequence_of_commands_on_canvas_downloads_loses_anything() {
    law::assert_holds(&WithoutProcesses, Platform::Canvas, SEQUENCES);
}

#[test]
fn no_sequence_of_commands_on_moodle_downloads_loses_anything() {
    law::assert_holds(&WithoutProcesses, Platform::Moodle, SEQUENCES);
}

/// Carries out the law's commands in this process, on the files under the folder `root`.
struct WithoutProcesses;

impl Tool for WithoutProcesses {
    /// A test may say exactly which students an interrupt leaves ungraded. With real processes,
    /// that would depend on timing.
    const CAN_CHOOSE_UNFINISHED: bool = true;
    const CAN_HAVE_MISHAPS: bool = false;

    fn grade(&self, root: &Path, command: &Command) -> Result<(), String> {
        grade(root, command).map_err(|error| format!("{error:#}"))
    }

    fn report(&self, root: &Path, command: &Command) -> Result<(), String> {
        report(root, command).map_err(|error| format!("{error:#}"))
    }
}

/// Does what `fleetgrade grade` does, with `pretend_to_run` in place of running the programs.
fn grade(root: &Path, command: &Command) -> Result<()> {
    let uses_cache = false;
    let machine = Machine::new(Cache::open(uses_cache));
    let download = root.join("download");
    let mail = root.join("mail");
    let options = GradingOptions {
        machine: &machine,
        source: match &command.source {
            law::Source::Download => HandInOrigin::Download(&download),
            law::Source::Kept => HandInOrigin::Kept,
            law::Source::Added(owner) => HandInOrigin::Added { path: &mail, owner },
        },
        flags: flags_of(root, command)?,
        results_folder: Some(&root.join("out")),
        overrides_files: &overrides_files(root, command),
        sources_folder: None,
        only_id: command.only.as_deref(),
        reveals_hidden_cases: command.reveals,
        edit_policy: edit_policy(command),
        prints_only_news: true,
    };
    let assignment = options.load_assignment(&SilentLog)?;
    let (mut grading, regrade_options) = Grading::open(&options, &assignment, &SilentLog)?;
    // The plan says what is taken over from the last grading.
    let regrade = grading.plan(&assignment, regrade_options)?;

    let mut rows = Vec::new();
    for submission in &grading.intake.class.submissions {
        if is_left_unfinished(submission, command) {
            continue;
        }
        let mut graded_row = GradedRow::without_results(submission);
        for problem in &assignment.problems {
            let result = pretend_to_run(submission, problem);
            graded_row.row.problems.push(result);
        }
        rows.push(graded_row);
    }

    let is_interrupted = command.unfinished_ids.is_some();
    let show_nothing = |_: &MarkedResults, _: Option<&News>| Ok(());
    grading.finish(regrade, rows, is_interrupted, &show_nothing)?;
    Ok(())
}

fn flags_of(root: &Path, command: &Command) -> Result<CommandFlags> {
    if !matches!(command.source, law::Source::Download) {
        let no_flags = GradingFlags::default();
        return CommandFlags::with_remembered(no_flags, &root.join("out"), &SilentLog);
    }
    Ok(CommandFlags::as_typed(GradingFlags {
        cases: Some(root.join("course")),
        roster: command.has_roster.then(|| root.join("roster.csv")),
        ..GradingFlags::default()
    }))
}

/// Whether the command is interrupted before this submission is graded.
fn is_left_unfinished(submission: &Submission, command: &Command) -> bool {
    match &command.unfinished_ids {
        Some(ids) => ids.contains(&submission.owner.id),
        None => false,
    }
}

/// Does what `fleetgrade report` does: applies new overrides to the stored results, and writes the
/// reports again.
fn report(root: &Path, command: &Command) -> Result<()> {
    let mut reopened_results =
        ReopenedResults::open(&root.join("out"), edit_policy(command), &SilentLog)?;
    let overrides = read_overrides(&overrides_files(root, command), &[], &SilentLog)?;
    let amendment = Amendment {
        late_terms: LateTerms::default(),
        lateness_flags: toml::Table::new(),
        reveals_hidden_cases: false,
        gradebook_students: None,
        overrides: overrides.as_deref(),
    };
    let results = reopened_results.amend(&amendment)?;
    let marked_results = assess::mark_with_doubts(&results);
    reopened_results.write(&marked_results)
}

fn overrides_files(root: &Path, command: &Command) -> Vec<PathBuf> {
    if command.has_overrides {
        vec![root.join("overrides.csv")]
    } else {
        Vec::new()
    }
}

/// Says what happens to a report that the teacher has edited. Only `--force` overwrites it.
fn edit_policy(command: &Command) -> EditPolicy {
    if command.forces {
        EditPolicy::Overwrite
    } else {
        EditPolicy::Refuse
    }
}

/// Judges a program by reading it. Each of the law's programs has a line such as `outputs=aab`,
/// which means that it would print `a` on the first two cases and `b` on the third.
fn pretend_to_run(submission: &Submission, problem: &LoadedProblem) -> ProblemResult {
    let mut result = ProblemResult {
        label: problem.label().clone(),
        // The verdict stays "no submission" unless a file is found below.
        verdict: Verdict::Ns,
        case_count: problem.case_count(),
        ..ProblemResult::default()
    };
    let mut files = submission.files.iter();
    let Some(file) = files.find(|file| problem.claims_file(&file.name)) else {
        return result;
    };
    let source = std::fs::read_to_string(&file.path).unwrap();
    let printed_letters = source
        .lines()
        .find_map(|line| line.strip_prefix("outputs="))
        .unwrap();

    result.verdict = Verdict::Ac;
    let mut outcomes = Vec::new();
    for (case, letter) in problem.suite.cases().zip(printed_letters.bytes()) {
        let is_right = case.expected.stdout[0] == letter;
        let outcome = Outcome {
            verdict: if is_right { Verdict::Ac } else { Verdict::Wa },
            ..Outcome::default()
        };
        if !is_right {
            // The kind of replay matters only for a game, and these problems are not games.
            let any_replay = Replay::LastRound;
            let failure = describe_failure(problem.definition(), case, &outcome, any_replay);
            result.verdict = Verdict::Wa;
            result.explanation.failure = Some(failure);
        }
        outcomes.push(outcome);
    }

    result.cases = case_results(&outcomes, &problem.suite).into();
    // The letters are all there is to such a program, so they can stand for the hash of its code.
    result.program.code_hash = Some(printed_letters.to_owned());
    result
}
