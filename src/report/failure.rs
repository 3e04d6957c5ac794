//! A failure in words: where the output differs, the board there, the mistake, and a small input.

use unicode_width::UnicodeWidthStr;

use super::board::picture_text;
use super::breaches::breaches_text;
use super::findings::findings_text;
use super::style::{self, BAD, FAINT, GOOD, STRONG, heading, indented, paint};
use super::table::{mistake_names, win_rates};
use crate::compare::{Difference, SIDE_WIDTH};
use crate::results::{Explanation, Failure, MarkedProblem, MarkedRow, ProblemResult, Smallest};
use crate::text;
use crate::verdict::Verdict;

/// All that is known of one submission, hidden cases included. It is for the teacher.
pub fn diagnosis_text(row: &MarkedRow) -> String {
    let mut sections: Vec<String> = row
        .problems
        .iter()
        .map(|problem| problem_diagnosis(row.id(), problem))
        .collect();
    sections.extend(
        row.facts
            .notes
            .for_teacher
            .iter()
            .map(|note| text::wrap(&format!("Note: {note}"), 0)),
    );
    sections.join("\n")
}

fn problem_diagnosis(id: &str, problem: &MarkedProblem) -> String {
    let result = problem.facts;
    let explanation = &result.explanation;
    let title = paint(
        STRONG,
        text::one_line(id, 40) + &result.label.between(" on ", ""),
    );
    let passed = format!(
        "{} of {} passed",
        result.count(Verdict::Ac),
        text::count(result.total, "case")
    );
    let mut text = format!("{title}: {}, {passed}\n", style::verdict(result.verdict));
    if !problem.earned.wins.is_empty() {
        text += &format!("Wins: {}\n", win_rates(&problem.earned.wins));
    }
    for note in &result.notes.for_teacher {
        text += &text::wrap(&format!("Note: {note}"), 0);
    }
    for doubt in &problem.doubts {
        text += &text::wrap(&format!("Doubt ({}): it {}", doubt.kind, doubt.message), 0);
    }
    text += &explanation
        .failure
        .as_ref()
        .map_or_else(|| unrun_text(result), first_failure_text);
    text += &findings_text(&explanation.findings, true);
    text += &breaches_text(&result.breaches);
    text += &mistakes_text(explanation);
    text.extend(explanation.smallest.iter().map(smallest_text));
    text
}

fn first_failure_text(failure: &Failure) -> String {
    let mut text = heading(&format!(
        "First failure: {}",
        text::one_line(&failure.case, 60)
    ));
    let has_nothing_else_to_show = failure.difference.is_none() && failure.pictures.is_empty();
    if has_nothing_else_to_show && !failure.input.is_empty() {
        text += &format!("  Its input:\n{}\n", indented(&failure.input));
    }
    text + &failure_text(failure)
}

/// Why a submission was not run.
pub(super) fn unrun_text(result: &ProblemResult) -> String {
    match result.verdict {
        Verdict::Ac => String::new(),
        Verdict::Ce => heading("The compiler said:") + &indented(&result.program.compiler_message),
        _ => format!("\n{}", text::wrap(&result.message, 0)),
    }
}

pub(super) fn failure_text(failure: &Failure) -> String {
    let mut text = String::new();
    if !failure.arguments.is_empty() {
        text += &format!(
            "  Command line:\n{}\n",
            indented(&format!("PROGRAM {}", failure.arguments))
        );
    }
    text.extend(
        failure
            .files
            .iter()
            .map(|file| format!("  The file {}:\n{}\n", file.name, indented(&file.text))),
    );
    text.extend(
        failure
            .file
            .iter()
            .map(|name| format!("  The file {name} differs:\n")),
    );
    text += &failure
        .difference
        .as_ref()
        .map_or_else(|| text::wrap(&failure.message, 2), difference_text);
    for (title, block) in [
        ("It printed", &failure.output),
        ("One right answer", &failure.expected),
        ("On standard error", &failure.stderr),
    ] {
        if !block.is_empty() {
            text += &format!("\n  {title}:\n{}", indented(block));
        }
    }
    text.extend(
        failure
            .pictures
            .iter()
            .map(|picture| format!("\n{}", picture_text(picture))),
    );
    text
}

pub(super) fn mistakes_text(explanation: &Explanation) -> String {
    let mut text = String::new();
    if explanation.is_nondeterministic {
        text += &heading("The program is not deterministic");
        text += &text::wrap(
            "The same input gave different results. Look for variables that are read before they are set.",
            2,
        );
    }
    if !explanation.mistakes.is_empty() {
        let title = if explanation.alternatives.is_empty() {
            "Mistake"
        } else {
            "The cases fit each of"
        };
        text += &format!(
            "\n{}\n",
            paint(
                STRONG,
                text::wrap(&format!("{title}: {}", mistake_names(explanation)), 0).trim_end()
            )
        );
        let advice = explanation
            .mistakes
            .iter()
            .filter_map(|name| explanation.advice.get(name))
            .filter(|advice| !advice.is_empty());
        text.extend(advice.map(|advice| text::wrap(&text::printable(advice), 2)));
    }
    text.extend(explanation.written_for.iter().map(|edition| {
        text::wrap(
            &format!("The program is written for {edition}, another edition of the problem."),
            2,
        )
    }));
    text
}

pub fn smallest_text(smallest: &Smallest) -> String {
    heading("Smallest failing input")
        + &failure_on(&text::excerpt(&smallest.input, 60, 4000), &smallest.failure)
}

/// An input, and what went wrong on it.
pub(super) fn failure_on(input: &str, failure: &Failure) -> String {
    // With no difference to mark, a drawing of the board would only repeat the input.
    let repeats_input = failure.difference.is_none()
        && matches!(&failure.pictures[..], [picture] if picture.boards.len() == 1);
    let pictures = if repeats_input {
        Vec::new()
    } else {
        failure.pictures.clone()
    };
    format!(
        "{}\n{}",
        indented(input),
        failure_text(&Failure {
            pictures,
            ..failure.clone()
        })
    )
}

pub fn difference_text(difference: &Difference) -> String {
    let mut text = text::wrap(&difference.headline(), 2);
    // Letters of different alphabets can look the same.
    if difference.characters != difference.summary && !difference.summary.is_ascii() {
        text += &text::wrap(&format!("That is: {}", difference.characters), 2);
    }
    let sides = difference
        .rows
        .iter()
        .flat_map(|row| row.expected.iter().chain(&row.actual));
    let digits = sides
        .clone()
        .map(|(number, _)| number.to_string().len())
        .max()
        .unwrap_or(1);
    let width = sides
        .map(|(_, line)| line.width())
        .max()
        .unwrap_or(0)
        .clamp(12, SIDE_WIDTH);
    text += &format!(
        "\n{}\n",
        paint(
            FAINT,
            format!(
                "  {:digits$} {:width$}   {:digits$} actual",
                "", "expected", ""
            )
        )
    );
    for (at, row) in difference.rows.iter().enumerate() {
        let side = |side: &Option<(usize, String)>, colour, pad: usize| match side {
            Some((number, line)) => {
                let padding = " ".repeat(pad.saturating_sub(line.width()));
                let line = if row.differs {
                    paint(colour, line)
                } else {
                    line.clone()
                };
                format!(
                    "{} {line}{padding}",
                    paint(FAINT, format!("{number:>digits$}"))
                )
            }
            None => " ".repeat(digits + 1 + pad),
        };
        let gutter = match (&row.expected, &row.actual) {
            _ if !row.differs => ' ',
            (Some(_), None) => '<',
            (None, Some(_)) => '>',
            _ => '|',
        };
        text += format!(
            "  {} {gutter} {}",
            side(&row.expected, GOOD, width),
            side(&row.actual, BAD, 0)
        )
        .trim_end();
        text.push('\n');
        if at == difference.caret.0 && row.expected.is_some() && row.actual.is_some() {
            text += &format!(
                "{}{}\n",
                " ".repeat(2 * digits + width + 7 + difference.caret.1),
                paint(BAD, '^')
            );
        }
    }
    text
}
