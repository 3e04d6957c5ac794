//! Writes the feedback that a student receives, in a full form and as a single paragraph.
//!
//! A *lab* is an assignment of several problems. Its feedback gives the total mark, and then has a
//! section for each problem. `problem_feedback.rs` explains what went wrong in one problem.
//!
//! A `MarkedRow` is one submission with its marks. Its `facts` say whose submission it is, and what
//! its programs did.

use super::breaches::breach_text;
use super::by_hand::{marking_sentences, marking_text};
use super::findings::HiddenCases;
use super::mark_sentences::MarkSentences;
use super::mistakes::{advice_for, all_mistake_names};
use super::phrases::{score_or, short_file_name};
use super::problem_feedback::{notes_text, problem_feedback};
use super::style::{self, heading, indented_paragraph};
use super::wording::as_sentence;
use crate::marks::Mark;
use crate::results::{MarkedRow, Row, Terms};
use crate::text;
use crate::verdict::Verdict;

const MAX_TITLE_CHARS: usize = 200;

/// Writes the full feedback for one submission, as plain text. `terms` describes the assignment.
pub fn feedback(terms: &Terms, row: &MarkedRow) -> String {
    // The teacher may reveal the hidden cases to the whole class, or to a single student.
    let hidden_cases = if terms.reveals_hidden_cases || row.facts.is_revealed {
        HiddenCases::Revealed
    } else {
        HiddenCases::Secret
    };

    let mut output = title(terms, row) + "\n\n";
    output += &MarkSentences::for_submission(row).paragraph();
    output += &teachers_comment(&row.mark);
    output += &marking_text(row);

    // The details of a judge error (JE) are for the teacher alone, since they may quote the
    // teacher's checker or a hidden case.
    if row.facts.verdict() != Verdict::Je {
        output += &notes_text(&row.facts.notes);
    }
    for problem in &row.problems {
        // Outside a lab, the only problem has no name, and its mark has been given above.
        if let Some(name) = problem.terms.label.name_in_lab() {
            let underline = "=".repeat(name.chars().count());
            output += &format!("\n{name}\n{underline}\n");
            output += &MarkSentences::for_problem(problem).paragraph();
            output += &teachers_comment(&problem.mark);
        }
        if problem.result.verdict != Verdict::Je {
            output += &problem_feedback(problem, hidden_cases);
        }
    }
    // Some of the parts are shared with the terminal's output, and so hold colour codes.
    style::strip_styles(&output)
}

/// A line such as "Feedback on Lab 1 for s01 (First Last)".
fn title(terms: &Terms, row: &MarkedRow) -> String {
    let mut line = "Feedback".to_owned();
    if let Some(assignment_name) = &terms.title.name {
        line += &format!(" on {assignment_name}");
    }
    line += &format!(" for {}", row.id());
    if let Some(owner_name) = row.facts.owner.display_name() {
        line += &format!(" ({owner_name})");
    }
    text::one_line(line, MAX_TITLE_CHARS)
}

fn teachers_comment(mark: &Mark) -> String {
    if mark.comment().is_empty() {
        return String::new();
    }
    heading("From your teacher") + &indented_paragraph(&text::printable(mark.comment()))
}

/// Writes the feedback as one paragraph, for the comments column of a gradebook.
pub fn short_feedback(row: &MarkedRow) -> String {
    let mut sentences = vec![MarkSentences::for_submission(row).text()];
    for problem in &row.problems {
        if let Some(name) = problem.terms.label.name_in_lab() {
            let score = score_or(problem.mark.score, "none yet");
            let max_score = text::format_number(problem.mark.max_score);
            sentences.push(format!("{name}: {score} of {max_score}."));
            sentences.push(text::printable(problem.mark.comment()));
        }
    }
    sentences.extend(what_went_wrong(row.facts));
    sentences.extend(marking_sentences(row));
    sentences.push(text::printable(row.mark.comment()));

    sentences.retain(|sentence| !sentence.is_empty());
    sentences.join(" ")
}

/// Says in a few sentences why a submission lost marks.
fn what_went_wrong(row: &Row) -> Vec<String> {
    let mut sentences = Vec::new();

    // `Ac` means accepted, and a judge error (`Je`) is not the student's failure.
    let has_failed = !matches!(row.verdict(), Verdict::Ac | Verdict::Je);
    if has_failed {
        let mistakes = all_mistake_names(row);
        if mistakes.is_empty() {
            sentences.push(format!("First failure: {}.", row.verdict().meaning()));
            let failure = row
                .deciding_problem()
                .and_then(|result| result.explanation.failure.as_ref());
            if let Some(shape) = failure
                .map(|first| &first.shape_message)
                .filter(|words| !words.is_empty())
            {
                sentences.push(as_sentence(shape));
            }
        } else {
            sentences.push(format!("Mistake: {mistakes}."));
        }
    }
    for result in &row.problems {
        sentences.extend(advice_for(&result.explanation));
    }

    // A finding is a source line at which the program goes wrong. The first is the likeliest cause.
    if let Some(finding) = row.findings().next() {
        let file = short_file_name(&finding.file);
        sentences.push(format!(
            "{file}{}: {}",
            finding.place_in_file(),
            finding.message
        ));
    }
    if let Some(breach) = row.breaches().next() {
        sentences.push(format!("A rule is broken: {}.", breach_text(breach)));
    }
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::marks::Override;
    use crate::results::MarkedResults;
    use crate::results::examples::graded;

    #[test]
    fn feedback_explains_each_mark_but_not_a_judge_error() {
        // Each row is an id, and then the verdict of each case.
        let mut results = graded(&["s01 AC WA", "s02 AC WA", "s03 JE AC"]);

        // s01 is late.
        results.terms.scheme.late_penalty = 10.0;
        results.rows[0].arrival.is_flagged_late = true;

        // s02 has the teacher's score. The comment ends in an escape code that clears a terminal,
        // which must not reach the feedback as it is.
        let teachers_override = Override {
            score: Some(75.0),
            comment: "One slip.\u{1b}[2J".into(),
            ..Override::default()
        };
        results
            .overrides
            .insert("s02".to_owned(), teachers_override);

        // s03 has a judge error, whose message must stay secret.
        results.rows[2].problems[0].message = "the checker quoted a hidden case".to_owned();

        let marked = MarkedResults::without_doubts(&results);
        let texts: Vec<String> = marked
            .rows
            .iter()
            .map(|row| feedback(marked.terms, row))
            .collect();
        insta::assert_snapshot!("feedback", texts.join("---\n"));
    }
}
