//! What a student is told. Of a hidden case it gives only the name and the verdict, until they are revealed.

use super::breaches::{breach_text, breaches_text};
use super::failure::{failure_on, mistakes_text, smallest_text, unrun_text};
use super::findings::findings_text;
use super::mark_sentences::MarkSentences;
use super::style::{self, heading, indented};
use super::table::all_mistake_names;
use crate::marks::{CaseResult, Earned, Mark};
use crate::results::{
    DoubtKind, Failure, MarkedProblem, MarkedRow, Notes, ProblemResult, Smallest, Terms,
};
use crate::text;
use crate::verdict::Verdict;

pub fn feedback(terms: &Terms, row: &MarkedRow) -> String {
    let name = row
        .facts
        .owner
        .shown_name()
        .map(|name| format!(" ({name})"))
        .unwrap_or_default();
    let assignment = terms
        .title
        .name
        .as_ref()
        .map(|title| format!(" on {title}"))
        .unwrap_or_default();
    let mut text =
        text::one_line(format!("Feedback{assignment} for {}{name}", row.id()), 200) + "\n\n";
    text += &MarkSentences::of_row(row).paragraph();
    text += &comment_text(&row.mark);
    if row.facts.verdict() != Verdict::Je {
        text += &notes_text(&row.facts.notes);
    }
    for problem in &row.problems {
        if let Some(name) = problem.terms.label.name_in_lab() {
            text += &format!("\n{name}\n{}\n", "=".repeat(name.chars().count()));
            text += &MarkSentences::of_problem(problem).paragraph();
            text += &comment_text(&problem.mark);
        }
        // The cause of a JE is the teacher's to see, and may quote a checker or a hidden case.
        if problem.facts.verdict != Verdict::Je {
            text += &account(problem, terms.reveal || row.facts.is_revealed);
        }
    }
    style::plain(&text)
}

/// One paragraph, for a gradebook's comments column.
pub fn short_feedback(row: &MarkedRow) -> String {
    let facts = row.facts;
    let mut sentences = vec![MarkSentences::of_row(row).text()];
    for problem in &row.problems {
        let Some(name) = problem.terms.label.name_in_lab() else {
            continue;
        };
        let score = problem
            .mark
            .score
            .map_or("none yet".to_owned(), text::number);
        sentences.push(format!(
            "{name}: {score} of {}.",
            text::number(problem.mark.highest)
        ));
        sentences.push(text::printable(problem.mark.comment()));
    }
    let mistakes = all_mistake_names(facts);
    match facts.verdict() {
        Verdict::Ac | Verdict::Je => {}
        verdict if mistakes.is_empty() => {
            sentences.push(format!("First failure: {}.", verdict.meaning()))
        }
        _ => sentences.push(format!("Mistake: {mistakes}.")),
    }
    for explanation in facts.problems.iter().map(|result| &result.explanation) {
        sentences.extend(
            explanation
                .mistakes
                .iter()
                .filter_map(|name| explanation.advice.get(name).cloned()),
        );
    }
    if let Some(finding) = facts.findings().next() {
        sentences.push(format!(
            "{}:{}: {}",
            text::one_line(&finding.file, 80),
            finding.line,
            finding.message
        ));
    }
    if let Some(breach) = facts.breaches().next() {
        sentences.push(format!("A rule is broken: {}.", breach_text(breach)));
    }
    sentences.push(text::printable(row.mark.comment()));
    sentences.retain(|sentence| !sentence.is_empty());
    sentences.join(" ")
}

/// How the mark for one problem came about.
fn account(problem: &MarkedProblem, reveals: bool) -> String {
    let result = problem.facts;
    let mut text = notes_text(&result.notes);
    text += &points_text(&problem.earned);
    text += &failed_cases(result);
    if result
        .doubts
        .iter()
        .any(|doubt| doubt.kind == DoubtKind::ExitCode)
    {
        text += &text::wrap(
            "On some of these the output was right, and only the exit code was not. End with `return 0`, and with no uncaught error.",
            2,
        );
    }
    text += &findings_text(&result.explanation.findings, reveals);
    text += &breaches_text(&result.breaches);
    text += &mistakes_text(&result.explanation);
    text + &input_to_try(problem, reveals)
}

fn comment_text(mark: &Mark) -> String {
    match mark.comment() {
        "" => String::new(),
        comment => heading("From your teacher") + &text::wrap(&text::printable(comment), 2),
    }
}

fn notes_text(notes: &Notes) -> String {
    notes
        .for_student
        .iter()
        .map(|note| text::wrap(&format!("Note: the grader {note}"), 0))
        .collect()
}

/// Empty where all the cases count alike.
fn points_text(earned: &Earned) -> String {
    if earned.parts.is_empty() {
        return String::new();
    }
    let mut text = heading(&format!(
        "Points: {} of {}",
        text::number(earned.points),
        text::number(earned.max_points)
    ));
    for part in &earned.parts {
        text += &format!(
            "  {}: {} of {}\n",
            part.name,
            text::number(part.earned),
            text::number(part.points)
        );
    }
    text
}

/// A shrunk or public input with what went wrong on it, or why nothing was run.
fn input_to_try(problem: &MarkedProblem, reveals: bool) -> String {
    let explanation = &problem.facts.explanation;
    if let Some(smallest) = explanation
        .smallest
        .as_ref()
        .filter(|smallest| smallest.shareable || reveals)
    {
        let mut text = smallest_text(&Smallest {
            failure: as_told_to_student(&smallest.failure),
            ..smallest.clone()
        });
        if !problem.terms.is_interactive
            && !smallest.expected.is_empty()
            && smallest.failure.difference.is_some()
        {
            text += &heading("Its right output");
            text += &indented(&text::excerpt(&smallest.expected, 40, 2000));
        }
        return text;
    }
    match &explanation.failure {
        Some(failure) if failure.public || reveals => {
            let kind = if failure.public { "public " } else { "" };
            heading(&format!("The {kind}case {}", failure.case))
                + &failure_on(&failure.input, &as_told_to_student(failure))
        }
        Some(_) => String::new(),
        None => unrun_text(problem.facts),
    }
}

fn as_told_to_student(failure: &Failure) -> Failure {
    Failure {
        message: failure
            .for_student
            .as_ref()
            .unwrap_or(&failure.message)
            .clone(),
        ..failure.clone()
    }
}

fn failed_cases(result: &ProblemResult) -> String {
    let mut failed: Vec<&CaseResult> = result
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Ac)
        .collect();
    if failed.is_empty() {
        return String::new();
    }
    failed.sort_by_key(|case| case.verdict);
    let mut text = heading("What failed");
    for cases in failed.chunk_by(|one, other| one.verdict == other.verdict) {
        let verdict = cases[0].verdict;
        let reason = if verdict == Verdict::Skip {
            ", since the program ran out of time on the five smallest"
        } else {
            ""
        };
        let names = text::list(cases.iter().map(|case| text::one_line(&case.name, 60)));
        text += &text::wrap(
            &format!("{}{reason} ({}): {names}", verdict.meaning(), cases.len()),
            2,
        );
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::marks::Override;
    use crate::results::Marked;
    use crate::results::examples::graded;

    #[test]
    fn the_feedback_says_how_the_mark_came_about_and_never_why_there_is_none() {
        let mut results = graded(&["s01 AC WA", "s02 AC WA", "s03 JE AC"]);
        results.terms.scheme.late_penalty = 10.0;
        results.rows[0].arrival.is_flagged_late = true;
        results.rows[2].problems[0].message = "the checker quoted a hidden case".to_owned();
        let decision = Override {
            score: Some(75.0),
            comment: "One slip.\u{1b}[2J".into(),
            ..Override::default()
        };
        results.overrides.insert("s02".to_owned(), decision);
        let marked = Marked::without_doubts(&results);
        let texts: Vec<String> = marked
            .rows
            .iter()
            .map(|row| feedback(marked.terms, row))
            .collect();
        insta::assert_snapshot!("feedback", texts.join("---\n"));
    }
}
