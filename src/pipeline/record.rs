//! Puts the facts about each submission into words, as the results keep them. The marks come later.

use super::grader::{Graded, Grader};
use super::portion::Portion;
use crate::assess::{self, Assessment, DoubtReason};
use crate::cache::Key;
use crate::compare::Difference;
use crate::explain::{Counterexample, Diagnosis};
use crate::grade::{Cause, Outcome, ProgramStatus, Runs, Suite};
use crate::marks::CaseResult;
use crate::problem::{Case, NamedBytes, Problem};
use crate::program::Program;
use crate::report::{
    cause_text, choice_text, concession_text, finding_in_words, note_text, status_text,
};
use crate::results::{
    CaseExcerpt, Doubt, DoubtKind, Explanation, Failure, Notes, ProblemResult, Row, Smallest,
    SourceText,
};
use crate::submission::{Note, Submission};
use crate::tree::NamedFile;
use crate::verdict::Verdict;
use crate::{files, text};

/// How much of a submission's source is kept for the report.
const SOURCE_BYTES: usize = 24 * 1024;
const MOST_SOURCES: usize = 40;
const MOST_SHOWN_FILES: usize = 4;
const MOST_SHOWN_BYTES: usize = 32 * 1024;

/// How much of a game that failed is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Replay {
    LastRound,
    Whole,
}

pub struct GradedRow {
    pub row: Row,
    /// The student's files that were graded, each under its problem. They last as long as the class is open.
    pub files: Vec<NamedFile>,
}

/// What one submission did on one problem.
pub struct Recorded {
    /// The submission's place in the class.
    position: usize,
    result: ProblemResult,
    files: Vec<NamedFile>,
}

/// A row for each submission that has a result for every problem.
pub fn rows(submissions: &[Submission], by_problem: Vec<Vec<Recorded>>) -> Vec<GradedRow> {
    let problems = by_problem.len();
    let blank = |submission| GradedRow {
        row: row_without_results(submission),
        files: Vec::new(),
    };
    let mut rows: Vec<GradedRow> = submissions.iter().map(blank).collect();
    for Recorded {
        position,
        result,
        files,
    } in by_problem.into_iter().flatten()
    {
        rows[position].row.problems.push(result);
        rows[position].files.extend(files);
    }
    rows.retain(|graded| graded.row.problems.len() == problems);
    rows
}

pub fn row_without_results(submission: &Submission) -> Row {
    Row {
        owner: submission.owner.clone(),
        arrival: submission.arrival,
        notes: notes_of(&submission.notes),
        is_empty: submission.files.is_empty() && submission.refusal.is_none(),
        ..Row::default()
    }
}

fn notes_of(notes: &[Note]) -> Notes {
    Notes {
        for_teacher: notes.iter().map(note_text).collect(),
        for_student: notes
            .iter()
            .filter(|note| note.concerns_student())
            .map(note_text)
            .collect(),
    }
}

pub fn of_problem(
    grader: &Grader,
    portion: &Portion,
    graded: &Graded<Diagnosis>,
    replay: Replay,
) -> Recorded {
    let task = grader.task;
    let mut result = ProblemResult {
        label: task.assigned.label.clone(),
        verdict: graded.status.verdict(),
        message: status_text(&graded.status),
        total: task.suite.judged.len(),
        notes: notes_of(&portion.notes),
        ..ProblemResult::default()
    };
    let mut edition = &task.suite.problem;
    match &*graded.status {
        ProgramStatus::Rejected(message) => result.program.compiler_message = message.clone(),
        ProgramStatus::Ran(runs) => {
            edition = &runs.suite.problem;
            add_runs(&mut result, runs, replay);
        }
        ProgramStatus::Unselected(_) | ProgramStatus::Fault(_) => {}
    }
    if task.assigned.exercise.settings.any_edition {
        result.program.edition.clone_from(&edition.name);
    }
    let Some(program) = &graded.program else {
        return Recorded {
            position: graded.position,
            result,
            files: Vec::new(),
        };
    };

    let mut doubt_reasons = assess::doubt_reasons(
        program,
        &graded.status,
        &graded.choice,
        grader.executor.confinement(),
    );
    match graded.explanation.as_deref() {
        Some(Ok(diagnosis)) => {
            add_diagnosis(&mut result.explanation, diagnosis, program, edition, replay);
            add_advice(&mut result.explanation, &task.suite.problem);
            doubt_reasons.extend(
                diagnosis
                    .findings
                    .dependence
                    .map(DoubtReason::UndefinedBehaviour),
            );
        }
        // The mark stands without its explanation.
        Some(Err(error)) => result.notes.for_teacher.push(text::one_line(
            format!("no diagnosis, since {error:#}"),
            400,
        )),
        None => {}
    }
    result.doubts = doubt_reasons
        .iter()
        .map(|doubt_reason| assess::doubt_of(doubt_reason, program.entry()))
        .collect();
    result.lacks = assess::lack(program, &graded.status)
        .as_ref()
        .map(assess::lack_text);
    add_program(&mut result, program);
    add_notes_on_the_build(&mut result.notes, graded, program);
    add_assessment(&mut result, &graded.assessment, program);

    let under_problem = |file: NamedFile| NamedFile {
        name: result.label.qualify(&file.name),
        ..file
    };
    let files = program
        .graded_files()
        .into_iter()
        .map(under_problem)
        .collect();
    Recorded {
        position: graded.position,
        result,
        files,
    }
}

pub(super) fn case_results(outcomes: &[Outcome], suite: &Suite) -> Vec<CaseResult> {
    let result = |(outcome, case): (&Outcome, &Case)| CaseResult {
        name: case.name.clone(),
        verdict: outcome.verdict,
        cpu_ms: outcome.cpu_ms,
        memory_kib: outcome.memory_kib,
        game: outcome.game.clone(),
        score: outcome.score,
        message: outcome.cause.as_deref().map(cause_text).unwrap_or_default(),
        difference: outcome.difference().map(Difference::differing_line),
        output: outcome.output.clone(),
        stderr: outcome.stderr.clone(),
        output_hash: (outcome.verdict == Verdict::Wa && suite.is_open_to_doubt(case))
            .then(|| format!("{:x}", outcome.fingerprint)),
    };
    outcomes.iter().zip(suite.cases()).map(result).collect()
}

fn add_runs(result: &mut ProblemResult, runs: &Runs, replay: Replay) {
    let Runs {
        suite,
        outcomes,
        elsewhere,
        ..
    } = runs;
    result.cases = case_results(outcomes, suite);
    let mut causes = outcomes
        .iter()
        .filter_map(|outcome| outcome.cause.as_deref());
    if let Some(Cause::Undefined(name)) = causes.find(|cause| matches!(cause, Cause::Undefined(_)))
    {
        result.notes.for_student.push(format!(
            "found no `{name}` in your file; check its spelling"
        ));
    }

    let explanation = &mut result.explanation;
    if let Some((runs_there, edition)) = elsewhere
        && edition.is_published
    {
        explanation
            .written_for
            .clone_from(&runs_there.suite.problem.name);
    }
    let deciding = runs.deciding_case();
    explanation.final_boards = outcomes[deciding.unwrap_or(0)].replay.last().cloned();
    if let Some(position) = deciding {
        explanation.failure = Some(failure(
            &suite.problem,
            &suite.judged[position].case,
            &outcomes[position],
            replay,
        ));
        let behaviour_on = |outcome: &Outcome| {
            String::from(Key::of("behaviour", &(outcome.way(), outcome.fingerprint)))
        };
        explanation.behaviour =
            Some(files::hash(outcomes.iter().map(behaviour_on))[..12].to_owned());
    }
}

fn add_diagnosis(
    explanation: &mut Explanation,
    diagnosis: &Diagnosis,
    program: &Program,
    problem: &Problem,
    replay: Replay,
) {
    for name in diagnosis.explanations.iter().flatten() {
        if !explanation.mistakes.contains(name) {
            explanation.mistakes.push(name.clone());
        }
    }
    if diagnosis.explanations.len() > 1 {
        explanation.alternatives = diagnosis.explanations.clone();
    }
    explanation.is_nondeterministic = diagnosis.nondeterministic;
    explanation.smallest = diagnosis
        .smallest
        .as_ref()
        .map(|found| smallest(found, problem, replay));
    explanation.findings = diagnosis
        .findings
        .list
        .iter()
        .filter_map(|found| finding_in_words(found, program))
        .collect();
}

fn add_advice(explanation: &mut Explanation, problem: &Problem) {
    for mistake in &problem.mistakes {
        if explanation.mistakes.contains(&mistake.name) {
            explanation
                .advice
                .insert(mistake.name.clone(), mistake.advice.clone());
        }
    }
}

fn add_program(result: &mut ProblemResult, program: &Program) {
    result.program.language = Some(program.language.name.clone());
    result.program.entry = Some(program.entry().to_owned());
    result.program.code_hash = Some(program.code_hash());
    let mut room = SOURCE_BYTES;
    for (name, content) in program.sources().take(MOST_SOURCES) {
        result.program.sources.push(SourceText {
            name,
            text: text::excerpt(&content, usize::MAX, room),
        });
        room = room.saturating_sub(content.len());
    }

    // The tools' messages name the files as the scratch copy does.
    let mut messages = vec![&mut result.message, &mut result.program.compiler_message];
    messages.extend(result.cases.iter_mut().map(|case| &mut case.stderr));
    messages.extend(
        result
            .explanation
            .failure
            .iter_mut()
            .map(|failure| &mut failure.stderr),
    );
    messages.extend(
        result
            .explanation
            .smallest
            .iter_mut()
            .map(|smallest| &mut smallest.failure.stderr),
    );
    for message in messages {
        *message = program.with_own_names(message);
    }
}

fn add_notes_on_the_build(notes: &mut Notes, graded: &Graded<Diagnosis>, program: &Program) {
    if let Some(note) = choice_text(&graded.choice, program.entry()) {
        notes.add_for_both(note);
    }
    if let ProgramStatus::Ran(Runs {
        concession: Some(concession),
        ..
    }) = &*graded.status
    {
        notes.add_for_both(concession_text(*concession));
    }
}

/// A rule with a penalty that cannot be checked leaves the problem with no mark.
fn add_assessment(result: &mut ProblemResult, assessment: &Assessment, program: &Program) {
    result.breaches.clone_from(&assessment.breaches);
    let findings = &mut result.explanation.findings;
    for finding in assessment
        .findings
        .iter()
        .filter_map(|found| finding_in_words(found, program))
    {
        if findings.iter().all(|known| known.kind != finding.kind) {
            findings.push(finding);
        }
    }
    for subject in &assessment.forgiven {
        let message = format!(
            "got no penalty for `{subject}`, which is imported by a file that another problem uses too. If this problem's code needs it, take the points with --overrides."
        );
        result.doubts.push(Doubt {
            kind: DoubtKind::Rule,
            message,
        });
    }
    for rule in &assessment.unchecked {
        let cause = format!(
            "rule {} cannot be checked, since {}",
            rule.number, rule.cause
        );
        if rule.withholds_the_mark {
            result.verdict = Verdict::Je;
            result.message = format!("{cause}, or give this mark with --overrides");
        } else {
            result.notes.for_teacher.push(cause);
        }
    }
}

pub fn smallest(found: &Counterexample, problem: &Problem, replay: Replay) -> Smallest {
    let Counterexample {
        case,
        outcome,
        output,
        ..
    } = found;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Smallest {
        input: text(&case.input.stdin),
        expected: text(&case.expected.stdout),
        actual: text(&output[..output.len().min(MOST_SHOWN_BYTES)]),
        shareable: found.shareable,
        runs: found.runs,
        failure: failure(problem, case, outcome, replay),
    }
}

pub(super) fn failure(
    problem: &Problem,
    case: &Case,
    outcome: &Outcome,
    replay: Replay,
) -> Failure {
    let hidden_rounds = if replay == Replay::Whole {
        0
    } else {
        outcome.replay.len().saturating_sub(1)
    };
    let mut pictures = outcome.replay[hidden_rounds..].to_vec();
    if let Some(illustrator) = &problem.illustrator {
        let spot = outcome
            .difference()
            .map(|difference| (difference.expected_line, difference.column));
        pictures.extend(illustrator.draw(&case.input.stdin, spot));
    }
    let is_ruled = matches!(outcome.cause.as_deref(), Some(Cause::Ruled { .. }))
        && problem.referee().is_none();
    let (cause, excerpt) = (outcome.cause.as_deref(), CaseExcerpt::of(case));
    Failure {
        case: case.name.clone(),
        public: case.is_public(),
        verdict: outcome.verdict,
        message: cause.map(cause_text).unwrap_or_default(),
        for_student: if let Some(Cause::Ruled { for_student, .. }) = cause {
            for_student.clone()
        } else {
            None
        },
        input: excerpt.input,
        arguments: excerpt.arguments,
        files: case
            .input
            .files
            .iter()
            .take(MOST_SHOWN_FILES)
            .map(shown_file)
            .collect(),
        file: if let Some(Cause::FileDiffers(name, _)) = cause {
            Some(text::one_line(name, 80))
        } else {
            None
        },
        difference: outcome.difference().cloned(),
        stderr: outcome.stderr.clone(),
        output: if is_ruled || outcome.verdict == Verdict::Ole {
            outcome.output.clone()
        } else {
            String::new()
        },
        expected: if is_ruled {
            excerpt.expected
        } else {
            String::new()
        },
        pictures,
    }
}

fn shown_file(file: &NamedBytes) -> SourceText {
    let text = match text::is_text(&file.bytes) {
        true => text::excerpt(&file.bytes, 20, 600),
        false => format!(
            "({} that are not text)",
            text::count(file.bytes.len(), "byte")
        ),
    };
    SourceText {
        name: text::one_line(&file.name, 80),
        text,
    }
}
