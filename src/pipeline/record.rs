//! Puts what a submission did on one problem into words, as the results store it.
//!
//! A portion is the part of a submission that is graded for one problem. Its record holds only
//! facts; the mark is worked out from them later. A doubt is a reason for the teacher to look at a
//! mark, and a finding is a line of source at which a program goes wrong.
//!
//! Some problems are published in several editions, which differ in the format of the input or the
//! output. A student may have solved another edition than the one that the teacher set.

use std::sync::Arc;

use anyhow::Result;

use super::failure::{Replay, describe_counterexample, describe_failure, describe_public_failures};
use super::grader::{GradedPortion, Grader};
use super::loaded_problem::LoadedProblem;
use super::portion::Portion;
use crate::assess::{self, Assessment, DoubtReason};
use crate::cache::Key;
use crate::compare::{Difference, ShapeKind};
use crate::explain::Diagnosis;
use crate::grade::{Cause, OtherText, Outcome, ProgramStatus, Runs, Suite};
use crate::languages::RenamingKind;
use crate::marks::CaseResult;
use crate::problem::{Case, Problem};
use crate::program::Program;
use crate::report::{
    cause_text, choice_text, concession_text, describe_finding, note_text, replacement_text,
    shape_text, status_text,
};
use crate::results::{Doubt, DoubtKind, Explanation, FailsWhen, Notes, ProblemResult, SourceText};
use crate::submission::Note;
use crate::tree::NamedFile;
use crate::verdict::Verdict;
use crate::{files, text};

// How much of a program's source is kept for the report, counting all its files together.
const MAX_SOURCE_BYTES: usize = 24 * 1024;
const MAX_SOURCE_FILES: usize = 40;

const MAX_NOTE_WIDTH: usize = 400;
const MAX_NOTES_ON_MISSING: usize = 8;
const BEHAVIOUR_HASH_DIGITS: usize = 12;

const OWN_BUILD_NOTE: &str = "found no line to blame. A program with a build of its own is checked \
    only by valgrind, which can name a line only if the compiler is given `-g`";

/// What one submission did on one problem.
pub struct PortionRecord {
    pub submission_index: usize,
    pub result: ProblemResult,
    /// The files that were graded. With several problems, each file's name starts with the
    /// problem's, as in `ex1/main.c`.
    pub files: Vec<NamedFile>,
}

/// Makes the record of a graded portion. If the problem is a game, `replay` says how many rounds of
/// a failed game are kept.
pub fn record_portion<T>(
    grader: &Grader,
    portion: &Portion,
    graded_portion: &GradedPortion<T>,
    diagnosis: Option<&Result<Diagnosis>>,
    replay: Replay,
) -> PortionRecord {
    let problem = grader.problem;
    let mut result = ProblemResult {
        label: problem.label().clone(),
        verdict: graded_portion.status.verdict(),
        message: status_text(&graded_portion.status),
        case_count: problem.case_count(),
        notes: render_notes(&portion.notes),
        ..ProblemResult::default()
    };
    match &*graded_portion.status {
        ProgramStatus::CompileError(message) => result.program.compiler_message = message.clone(),
        ProgramStatus::Ran(runs) => add_runs(&mut result, runs, replay),
        ProgramStatus::NoProgramSelected(_) | ProgramStatus::Fault(_) => {}
    }
    let accepts_any_edition = problem.settings().any_edition;
    if accepts_any_edition {
        result.program.edition = judged_edition(problem, &graded_portion.status).name.clone();
    }

    let mut files = Vec::new();
    if let Some(program) = &graded_portion.program {
        add_doubts(&mut result, grader, graded_portion, diagnosis, program);
        add_command_error(&mut result, &graded_portion.status, program);
        if let Some(search_result) = diagnosis {
            add_diagnosis(
                &mut result,
                problem,
                &graded_portion.status,
                search_result,
                program,
                replay,
            );
        }
        add_source(&mut result, problem, program);
        restore_file_names(&mut result, program);
        add_build_notes(&mut result.notes, graded_portion, program);
        add_loading_notes(&mut result.notes, graded_portion.status.outcomes(), program);
        add_assessment(&mut result, &graded_portion.assessment, program);

        files = program.graded_files();
        for file in &mut files {
            file.name = problem.label().qualify(&file.name);
        }
    }

    PortionRecord {
        // There is one portion for each submission, in the same order.
        submission_index: graded_portion.portion_index,
        result,
        files,
    }
}

/// Turns notes into text. The teacher gets every note, and the student only the relevant ones.
pub fn render_notes(notes: &[Note]) -> Notes {
    Notes {
        for_teacher: notes.iter().map(note_text).collect(),
        for_student: notes
            .iter()
            .filter(|note| note.concerns_student())
            .map(note_text)
            .collect(),
    }
}

/// Turns the outcome of each case into the form that the results store.
pub fn case_results(outcomes: &[Outcome], suite: &Suite) -> Vec<CaseResult> {
    outcomes
        .iter()
        .zip(suite.cases())
        .map(|(outcome, case)| case_result(outcome, case, suite))
        .collect()
}

fn case_result(outcome: &Outcome, case: &Case, suite: &Suite) -> CaseResult {
    // If many students give the same wrong answer, the teacher's answer may be the wrong one. A
    // hash of the output is kept so that this can be noticed.
    let needs_output_hash = outcome.verdict == Verdict::Wa && suite.may_have_wrong_answer(case);
    let output_hash = if needs_output_hash {
        Some(format!("{:x}", outcome.fingerprint))
    } else {
        None
    };
    CaseResult {
        name: case.name.clone(),
        verdict: outcome.verdict,
        cpu_ms: outcome.cpu_ms,
        memory_kib: outcome.memory_kib,
        game: outcome.game.clone(),
        score: outcome.score,
        message: outcome.cause.as_deref().map(cause_text).unwrap_or_default(),
        shape: shape_kind(outcome),
        shape_message: outcome.shape().map(shape_text).unwrap_or_default(),
        difference: outcome.difference().map(Difference::differing_line),
        output: outcome.output.clone(),
        stderr: outcome.stderr.clone(),
        test_message: outcome.test_message.clone(),
        output_hash,
    }
}

/// Every `WA` and `PE` has a shape, even if a checker or a test decided it.
fn shape_kind(outcome: &Outcome) -> Option<ShapeKind> {
    match (outcome.verdict, outcome.shape()) {
        (Verdict::Wa | Verdict::Pe, Some(shape)) => Some(shape.kind()),
        (Verdict::Wa, None) => Some(ShapeKind::Text),
        (Verdict::Pe, None) => Some(ShapeKind::Spacing),
        _ => None,
    }
}

/// The edition of the problem that the program was judged in.
fn judged_edition<'a>(problem: &'a LoadedProblem, status: &ProgramStatus<'a>) -> &'a Problem {
    match status {
        ProgramStatus::Ran(runs) => &runs.suite.problem,
        _ => problem.definition(),
    }
}

/// Adds the result of each case, and describes the failure that decides the verdict.
fn add_runs(result: &mut ProblemResult, runs: &Runs, replay: Replay) {
    let suite = runs.suite;
    let outcomes = &runs.outcomes;
    result.cases = Arc::new(case_results(outcomes, suite));
    result
        .notes
        .for_student
        .extend(notes_on_what_is_missing(outcomes));

    let explanation = &mut result.explanation;
    // If the program was written for another edition, the explanation names that edition. An
    // unpublished edition is not named, since it is only fleetgrade's own mixture of two real ones.
    if let Some((runs_in_other_edition, other_edition)) = &runs.intended_edition
        && other_edition.is_published
    {
        explanation.other_edition = runs_in_other_edition.suite.problem.name.clone();
    }

    // If the problem is a game, the report shows the last round of one case. That is the failed
    // case if there is one, and otherwise the first case.
    let failed_case_index = runs.deciding_case_index();
    let shown_outcome = &outcomes[failed_case_index.unwrap_or(0)];
    explanation.final_boards = shown_outcome.replay.last().cloned();

    if let Some(case_index) = failed_case_index {
        let case = &suite.judged_cases[case_index].case;
        let failure = describe_failure(&suite.problem, case, &outcomes[case_index], replay);
        explanation.public_failures = describe_public_failures(runs, &failure);
        explanation.failure = Some(failure);
        explanation.behaviour_hash = Some(behaviour_hash(outcomes));
    }
}

/// Tells the student what the teacher's code needs and their code lacks, even for a hidden case.
fn notes_on_what_is_missing(outcomes: &[Outcome]) -> Vec<String> {
    let mut notes = Vec::new();
    for outcome in outcomes {
        let note = match outcome.cause.as_deref() {
            Some(Cause::Undefined(name)) => {
                format!("found no `{name}` in your file; check its spelling")
            }
            Some(Cause::Unfit(Some(name))) => format!(
                "could not use your `{name}` as the tests do; check its parameters, its result, \
                 its modifiers and what it throws"
            ),
            Some(Cause::NotInReport) if !outcome.test_message.is_empty() => {
                format!(
                    "could not build the tests with your code:\n{}",
                    outcome.test_message
                )
            }
            _ => continue,
        };
        if !notes.contains(&note) && notes.len() < MAX_NOTES_ON_MISSING {
            notes.push(note);
        }
    }
    notes
}

/// A hash that is equal for programs which fail the same cases in the same way.
fn behaviour_hash(outcomes: &[Outcome]) -> String {
    let case_hashes = outcomes.iter().map(|outcome| {
        let key = Key::new("behaviour", &(outcome.failure_kind(), outcome.fingerprint));
        String::from(key)
    });
    files::hash(case_hashes)[..BEHAVIOUR_HASH_DIGITS].to_owned()
}

/// Adds the doubts about the mark, and any missing dependency of the program.
fn add_doubts<T>(
    result: &mut ProblemResult,
    grader: &Grader,
    graded_portion: &GradedPortion<T>,
    diagnosis: Option<&Result<Diagnosis>>,
    program: &Program,
) {
    let confinement = grader.executor.confinement();
    let mut reasons = assess::find_doubt_reasons(
        program,
        &graded_portion.status,
        &graded_portion.choice,
        confinement,
    );
    if let Some(Ok(diagnosis)) = diagnosis
        && let Some(dependence) = diagnosis.findings.dependence
    {
        // The program's verdicts depend on undefined behaviour, so another machine could give
        // other verdicts.
        reasons.push(DoubtReason::UndefinedBehaviour(dependence));
    }
    result.doubts = reasons
        .iter()
        .map(|reason| assess::describe_doubt(reason, program))
        .collect();
    note_case_with_other_text(result, graded_portion.status.outcomes());

    if let Some(dependency) = assess::find_missing_dependency(program, &graded_portion.status) {
        result.missing_dependency = Some(assess::describe_missing_dependency(&dependency));
    }
}

/// A doubt is worded alike for all its students, so the case that raised it goes in a note.
fn note_case_with_other_text(result: &mut ProblemResult, outcomes: &[Outcome]) {
    let doubtful_index = outcomes
        .iter()
        .position(|outcome| outcome.other_text == Some(OtherText::Excused));
    if let Some(case) = doubtful_index.and_then(|index| result.cases.get(index)) {
        let note = format!(
            "the output for {} has other text that reads as an answer",
            case.name
        );
        result.notes.for_teacher.push(note);
    }
}

/// Quotes the error of a program in a language that the teacher added. Fleetgrade cannot read such
/// a language's messages, so an exit code is all that the result would otherwise say of a crash.
fn add_command_error(result: &mut ProblemResult, status: &ProgramStatus, program: &Program) {
    let Some(command_error) = assess::find_command_error(program, status) else {
        return;
    };
    if result.verdict == Verdict::Re && !command_error.is_empty() {
        result.message += &format!(": {}", program.restore_file_name(&command_error));
    }
    result.command_error = Some(command_error);

    // The feedback shows a public case with its standard error anyway.
    if let ProgramStatus::Ran(runs) = status
        && !runs.suite.cases().any(Case::is_public)
        && let Some(stderr) = runs.error_before_any_input()
    {
        let stderr = program.restore_file_name(stderr.trim_end());
        let note = format!("got this on standard error in every case:\n{stderr}");
        result.notes.for_student.push(note);
    }
}

/// Adds what is known of why the program fails.
fn add_diagnosis(
    result: &mut ProblemResult,
    problem: &LoadedProblem,
    status: &ProgramStatus,
    search_result: &Result<Diagnosis>,
    program: &Program,
    replay: Replay,
) {
    let diagnosis = match search_result {
        Ok(diagnosis) => diagnosis,
        // The mark stands even if the diagnosis failed.
        Err(error) => {
            let note = text::one_line(format!("no diagnosis, since {error:#}"), MAX_NOTE_WIDTH);
            result.notes.for_teacher.push(note);
            return;
        }
    };

    if diagnosis.findings.is_hindered_by_own_build {
        result.notes.add_for_both(OWN_BUILD_NOTE.to_owned());
    }
    let explanation = &mut result.explanation;
    explanation.fails_when = diagnosis.common_property.as_ref().map(|common| FailsWhen {
        property: common.text.clone(),
        public: common.is_public,
    });
    add_mistakes(explanation, diagnosis, problem.definition());
    explanation.is_nondeterministic = diagnosis.is_nondeterministic;
    if let Some(counterexample) = &diagnosis.smallest_failure {
        let edition = judged_edition(problem, status);
        let mut smallest = describe_counterexample(counterexample, edition, replay);
        smallest.failure.dialogue = diagnosis.dialogues.on_smallest_failure.clone();
        explanation.smallest_failure = Some(smallest);
    }
    if let Some(failure) = &mut explanation.failure {
        failure.dialogue = diagnosis.dialogues.on_first_failure.clone();
    }
    explanation.findings = diagnosis
        .findings
        .list
        .iter()
        .filter_map(|finding| describe_finding(finding, program))
        .collect();
}

/// Names the problem's known mistakes that the program makes, with the advice for each.
fn add_mistakes(explanation: &mut Explanation, diagnosis: &Diagnosis, problem: &Problem) {
    // Several sets of mistakes may fit the output equally well, such as [A] and [B, C]. Every
    // mistake is named once, and the sets are kept as alternatives.
    let mistake_sets = &diagnosis.mistake_sets;
    for name in mistake_sets.iter().flatten() {
        if !explanation.mistakes.contains(name) {
            explanation.mistakes.push(name.clone());
        }
    }
    if mistake_sets.len() > 1 {
        explanation.alternative_mistakes = mistake_sets.clone();
    }

    for mistake in &problem.mistakes {
        if explanation.mistakes.contains(&mistake.name) {
            explanation
                .advice
                .insert(mistake.name.clone(), mistake.advice.clone());
        }
    }
}

fn add_source(result: &mut ProblemResult, problem: &LoadedProblem, program: &Program) {
    result.program.language = Some(program.language.name.clone());
    result.program.main_file = Some(program.submitted_main_name().to_owned());
    result.program.code_hash = Some(program.code_hash());

    let no_line_limit = usize::MAX;
    let mut bytes_left = MAX_SOURCE_BYTES;
    // In a lab, the files that this program does not use are those of other problems.
    let used_files = program.graded_files();
    let has_every_file = problem.assigned.claims_every_file;
    let sources = program
        .student_sources()
        .filter(|(name, _)| has_every_file || used_files.iter().any(|file| file.name == *name));
    for (name, content) in sources.take(MAX_SOURCE_FILES) {
        result.program.sources.push(SourceText {
            name,
            text: text::excerpt(&content, no_line_limit, bytes_left),
        });
        bytes_left = bytes_left.saturating_sub(content.len());
    }
}

/// Puts the student's file names back into the messages of compilers and crashes. Those messages
/// come from a scratch copy of the program, in which a file may have another name.
fn restore_file_names(result: &mut ProblemResult, program: &Program) {
    let mut messages = vec![&mut result.message, &mut result.program.compiler_message];
    for case in Arc::make_mut(&mut result.cases) {
        messages.extend([&mut case.stderr, &mut case.test_message]);
    }
    let explanation = &mut result.explanation;
    for failure in explanation
        .failure
        .iter_mut()
        .chain(&mut explanation.public_failures)
    {
        messages.extend([&mut failure.stderr, &mut failure.test_message]);
    }
    if let Some(smallest) = &mut explanation.smallest_failure {
        messages.push(&mut smallest.failure.stderr);
    }

    for message in messages {
        *message = program.restore_file_name(message);
    }
}

/// Notes which program was chosen if there were several, and any unusual way of building it.
fn add_build_notes<T>(notes: &mut Notes, graded_portion: &GradedPortion<T>, program: &Program) {
    if let Some(note) = choice_text(&graded_portion.choice, program.submitted_main_name()) {
        notes.add_for_both(note);
    }
    if !program.replaced_files.is_empty() {
        notes.add_for_both(replacement_text(&program.replaced_files));
    }
    // A concession is a change to the usual build command, such as another C++ standard.
    if let ProgramStatus::Ran(runs) = &*graded_portion.status
        && let Some(concession) = runs.concession
    {
        notes.add_for_both(concession_text(concession));
    }
    if let ProgramStatus::Ran(runs) = &*graded_portion.status {
        for renaming in runs.doubtful_renamings() {
            if renaming.kind == RenamingKind::SharedVariable {
                let place = program.describe_line(&renaming.file, renaming.line);
                notes.add_for_both(format!(
                    "kept the variable `{}` at {place} apart from the teacher's of that name; \
                     that may be why a case fails",
                    renaming.name
                ));
            }
        }
    }
}

/// Names the statements at the top level of the student's files that may be why a case failed.
fn add_loading_notes(notes: &mut Notes, outcomes: &[Outcome], program: &Program) {
    if outcomes.iter().any(Outcome::has_failed) {
        for (file, number) in program.broken_cells() {
            let name = text::one_line(file, MAX_NOTE_WIDTH);
            notes.add_for_both(format!(
                "left out cell {number} of {name}, which is not valid Python"
            ));
        }
    }
    // One case is enough, since the file loads in much the same way for all of them.
    let Some(outcome) = outcomes
        .iter()
        .find(|outcome| !outcome.loading_remarks.is_empty())
    else {
        return;
    };
    for remark in &outcome.loading_remarks {
        let what_happened = remark.fate.describe(&program.describe_place(&remark.place));
        notes.add_for_both(format!("{what_happened}; that may be why a case fails"));
    }
}

/// Adds the results of checking the source against the teacher's rules, such as a ban on an import.
fn add_assessment(result: &mut ProblemResult, assessment: &Assessment, program: &Program) {
    result.breaches.clone_from(&assessment.breaches);

    // A finding is left out if the list already has a finding of the same kind.
    let findings = &mut result.explanation.findings;
    for finding in &assessment.findings {
        if let Some(described_finding) = describe_finding(finding, program)
            && findings
                .iter()
                .all(|earlier| earlier.kind != described_finding.kind)
        {
            findings.push(described_finding);
        }
    }

    for suspicion in &assessment.suspicions {
        let message = format!(
            "{suspicion}. No penalty was taken. If the rule is broken, give a `score` with \
             --overrides."
        );
        result.doubts.push(Doubt {
            kind: DoubtKind::Rule,
            message,
        });
    }

    for rule in &assessment.unchecked_rules {
        let message = format!(
            "rule {} cannot be checked, since {}",
            rule.number, rule.cause
        );
        // If the rule's penalty could change the mark, the problem gets a judge error and no mark.
        if rule.withholds_the_mark {
            result.verdict = Verdict::Je;
            result.message = format!("{message}, or give this mark with --overrides");
        } else {
            result.notes.for_teacher.push(message);
        }
    }
}
