//! Puts the facts about each submission into its row of the results. The marks come later.

use super::breaches::{add_breaches, called_names};
use super::doubts::{doubt_of, lack_text};
use super::findings::finding_in_words;
use super::wording::{
    cause_text, choice_text, compiler_headline, concession_text, note_text, why_unselected,
};
use crate::cache::Key;
use crate::compare::Difference;
use crate::explain::{self, Counterexample, Diagnosis, Rule, Suspicion};
use crate::grade::{Cause, Graded, Outcome, Runs, Standing, Suite};
use crate::marks::CaseResult;
use crate::problem::{Case, NamedBytes, Problem};
use crate::program::Program;
use crate::results::{CaseExcerpt, Failure, Results, Row, Smallest, SourceText};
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

pub fn add_rows(
    results: &mut Results,
    suite: &Suite,
    rules: &[Rule],
    graded: &[Graded<Diagnosis>],
    replay: Replay,
) {
    let names_editions = results.settings.conditions.any_edition;
    let has_calls = |own: &Graded<Diagnosis>| {
        own.program.as_ref().and_then(|own| own.driver.as_ref()).is_some_and(|own| own.is_calls)
    };
    let in_calls = if !rules.is_empty() && graded.iter().any(has_calls) {
        called_names(suite)
    } else {
        Default::default()
    };
    for own in graded {
        let mut row = Row { total: suite.judged.len(), ..row_of(own, replay) };
        let entry = row.entry.clone().unwrap_or_default();
        let diagnosis =
            if let Standing::Ran(_, Ok(diagnosis)) = &*own.standing { Some(diagnosis) } else { None };
        let mut suspicions = explain::suspicions(own, &results.confinement);
        suspicions
            .extend(diagnosis.and_then(|own| own.findings.dependence).map(Suspicion::UndefinedBehaviour));
        row.doubts = suspicions.iter().map(|found| doubt_of(found, &entry)).collect();
        row.lacks = explain::lack(own).as_ref().map(lack_text);
        if let Some(program) = own.program.as_ref().filter(|_| !row.cases.is_empty()) {
            let found = diagnosis.iter().flat_map(|own| &own.findings.list);
            row.findings = found.filter_map(|found| finding_in_words(found, program)).collect();
            add_breaches(&mut row, program, rules, &in_calls, diagnosis);
        }
        if names_editions {
            row.edition = if let Standing::Ran(runs, _) = &*own.standing { runs.suite } else { suite }
                .problem
                .name
                .clone();
        }
        for mistake in suite.problem.mistakes.iter().filter(|mistake| row.mistakes.contains(&mistake.name)) {
            results.advice.insert(mistake.name.clone(), mistake.advice.clone());
        }
        results.submissions.push(row);
    }
    results.submissions.sort_by(|a, b| a.id.cmp(&b.id));
}

fn row_of(graded: &Graded<Diagnosis>, replay: Replay) -> Row {
    let submission = graded.submission;
    let mut row = Row {
        id: submission.id.clone(),
        name: submission.name.clone(),
        origin: Some(submission.origin.clone()).filter(|own| *own != Default::default()),
        notes: submission.notes.iter().map(note_text).collect(),
        student_notes: submission
            .notes
            .iter()
            .filter(|note| note.concerns_student())
            .map(note_text)
            .collect(),
        verdict: graded.standing.verdict(),
        message: standing_text(&graded.standing),
        ..Row::default()
    };
    row.set_arrival(submission.arrival);
    match &*graded.standing {
        Standing::Rejected(message) => row.compiler_message = message.clone(),
        Standing::Ran(runs, diagnosis) => {
            add_runs(&mut row, runs, replay);
            match diagnosis {
                Ok(diagnosis) => add_diagnosis(&mut row, diagnosis, &runs.suite.problem, replay),
                // The mark stands without its explanation.
                Err(error) => row.notes.push(text::one_line(format!("no diagnosis, since {error:#}"), 400)),
            }
        }
        Standing::Unselected(_) | Standing::Fault(_) => {}
    }
    if let Some(program) = &graded.program {
        add_program(&mut row, program);
        let concession = if let Standing::Ran(runs, _) = &*graded.standing { runs.concession } else { None };
        for note in
            choice_text(&graded.choice, program.entry()).into_iter().chain(concession.map(concession_text))
        {
            row.student_notes.push(note.clone());
            row.notes.push(note);
        }
    }
    row
}

/// The first failure, or why nothing was run.
pub fn standing_text<E>(standing: &Standing<E>) -> String {
    match standing {
        Standing::Unselected(cause) => why_unselected(cause),
        Standing::Fault(error) => text::one_line(error, 600),
        Standing::Rejected(message) => compiler_headline(message),
        Standing::Ran(runs, _) => runs
            .deciding_case()
            .and_then(|at| runs.outcomes[at].cause.as_deref())
            .map(cause_text)
            .unwrap_or_default(),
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

fn add_runs(row: &mut Row, runs: &Runs, replay: Replay) {
    let Runs { suite, outcomes, elsewhere, .. } = runs;
    row.cases = case_results(outcomes, suite);
    row.passed = runs.count(Verdict::Ac);
    row.written_for = elsewhere
        .iter()
        .find(|(_, edition)| edition.is_published)
        .and_then(|(other, _)| other.suite.problem.name.clone());
    let undefined = outcomes
        .iter()
        .filter_map(|own| own.cause.as_deref())
        .find(|cause| matches!(cause, Cause::Undefined(_)));
    if let Some(Cause::Undefined(name)) = undefined {
        row.student_notes.push(format!("found no `{name}` in your file; check its spelling"));
    }
    let deciding = runs.deciding_case();
    row.final_boards = outcomes[deciding.unwrap_or(0)].replay.last().cloned();
    if let Some(at) = deciding {
        row.failure = Some(failure(&suite.problem, &suite.judged[at].case, &outcomes[at], replay));
        let behaviour =
            outcomes.iter().map(|outcome| Key::of("behaviour", &(outcome.way(), outcome.fingerprint)));
        let behaviour = behaviour.map(String::from);
        row.behaviour = Some(files::hash(behaviour)[..12].to_owned());
    }
}

fn add_diagnosis(row: &mut Row, diagnosis: &Diagnosis, problem: &Problem, replay: Replay) {
    for name in diagnosis.explanations.iter().flatten() {
        if !row.mistakes.contains(name) {
            row.mistakes.push(name.clone());
        }
    }
    if diagnosis.explanations.len() > 1 {
        row.alternatives = diagnosis.explanations.clone();
    }
    row.nondeterministic = diagnosis.nondeterministic;
    row.smallest = diagnosis.smallest.as_ref().map(|found| smallest(found, problem, replay));
}

fn add_program(row: &mut Row, program: &Program) {
    row.language = Some(program.language.name.clone());
    row.entry = Some(program.entry().to_owned());
    (row.code_hash, row.graded_files) = (Some(program.code_hash()), program.graded_files());
    let failures =
        row.failure.iter_mut().chain(row.smallest.iter_mut().map(|smallest| &mut smallest.failure));
    let stderrs =
        failures.map(|failure| &mut failure.stderr).chain(row.cases.iter_mut().map(|case| &mut case.stderr));
    for message in stderrs.chain([&mut row.message, &mut row.compiler_message]) {
        *message = program.with_own_names(message);
    }
    let mut room = SOURCE_BYTES;
    for (name, content) in program.sources().take(MOST_SOURCES) {
        row.sources.push(SourceText { name, text: text::excerpt(&content, usize::MAX, room) });
        room = room.saturating_sub(content.len());
    }
}

pub fn smallest(found: &Counterexample, problem: &Problem, replay: Replay) -> Smallest {
    let Counterexample { case, outcome, output, .. } = found;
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

pub(super) fn failure(problem: &Problem, case: &Case, outcome: &Outcome, replay: Replay) -> Failure {
    let hidden_rounds = if replay == Replay::Whole { 0 } else { outcome.replay.len().saturating_sub(1) };
    let mut pictures = outcome.replay[hidden_rounds..].to_vec();
    if let Some(illustrator) = &problem.illustrator {
        let spot = outcome.difference().map(|difference| (difference.expected_line, difference.column));
        pictures.extend(illustrator.draw(&case.input.stdin, spot));
    }
    let is_ruled =
        matches!(outcome.cause.as_deref(), Some(Cause::Ruled { .. })) && problem.referee().is_none();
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
        files: case.input.files.iter().take(MOST_SHOWN_FILES).map(shown_file).collect(),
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
        expected: if is_ruled { excerpt.expected } else { String::new() },
        pictures,
    }
}

fn shown_file(file: &NamedBytes) -> SourceText {
    let text = match text::is_text(&file.bytes) {
        true => text::excerpt(&file.bytes, 20, 600),
        false => format!("({} that are not text)", text::count(file.bytes.len(), "byte")),
    };
    SourceText { name: text::one_line(&file.name, 80), text }
}
