//! What a student is told. Of a hidden case it gives only the name and the verdict, until they are revealed.

use super::breaches::{breach_text, breaches_text};
use super::failure::{failure_on, mistakes_text, smallest_text, unrun_text};
use super::findings::findings_text;
use super::style::{self, heading, indented};
use super::table::{mistake_names, win_rates};
use crate::results::{DoubtKind, Failure, Results, Row, Smallest};
use crate::text;
use crate::verdict::Verdict;

pub fn feedback(results: &Results, row: &Row) -> String {
    let name = row.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
    let problem = results.problem.as_ref().map(|problem| format!(" on {problem}")).unwrap_or_default();
    let mut text = format!("{}\n\n", text::one_line(format!("Feedback{problem} for {}{name}", row.id), 200));
    let reveals = results.reveal;
    text += &account(results, row, reveals);
    for (name, results, own) in results.parts_of(row) {
        text +=
            &format!("\n{name}\n{}\n{}", "=".repeat(name.chars().count()), account(results, own, reveals));
    }
    style::plain(&text)
}

/// The mark and how it came about. For a lab, each problem has one of its own after this.
fn account(results: &Results, row: &Row, reveals: bool) -> String {
    let mut text = text::wrap(&mark_sentences(row), 0);
    text.extend(teachers_comment(row).map(|comment| heading("From your teacher") + &text::wrap(&comment, 2)));
    if row.verdict == Verdict::Je {
        // The cause is the teacher's to see, and may quote a checker or a hidden case.
        return text;
    }
    text.extend(row.student_notes.iter().map(|note| text::wrap(&format!("Note: the grader {note}"), 0)));
    if !row.problems.is_empty() {
        return text;
    }
    if !row.parts.is_empty() {
        text +=
            &heading(&format!("Points: {} of {}", text::number(row.points), text::number(row.max_points)));
        text.extend(row.parts.iter().map(|part| {
            format!("  {}: {} of {}\n", part.name, text::number(part.earned), text::number(part.points))
        }));
    }
    text += &failed_cases(row);
    if row.doubts.iter().any(|doubt| doubt.kind == DoubtKind::ExitCode) {
        text += &text::wrap(
            "On some of these the output was right, and only the exit code was not. End with `return 0`, and with no uncaught error.",
            2,
        );
    }
    text += &findings_text(row, reveals);
    text += &breaches_text(row);
    text += &mistakes_text(results, row);
    text + &input_to_try(results, row, reveals)
}

/// A shrunk or public input with what went wrong on it, or why nothing was run.
fn input_to_try(results: &Results, row: &Row, reveals: bool) -> String {
    let as_told = |failure: &Failure| Failure {
        message: failure.for_student.as_ref().unwrap_or(&failure.message).clone(),
        ..failure.clone()
    };
    match (row.smallest.as_ref().filter(|smallest| smallest.shareable || reveals), &row.failure) {
        (Some(smallest), _) => {
            let told = smallest_text(&Smallest { failure: as_told(&smallest.failure), ..smallest.clone() });
            if results.interactive || smallest.expected.is_empty() || smallest.failure.difference.is_none() {
                return told;
            }
            told + &heading("Its right output") + &indented(&text::excerpt(&smallest.expected, 40, 2000))
        }
        (None, Some(failure)) if failure.public || reveals => {
            let kind = if failure.public { "public " } else { "" };
            heading(&format!("The {kind}case {}", failure.case))
                + &failure_on(&failure.input, &as_told(failure))
        }
        (None, Some(_)) => String::new(),
        (None, None) => unrun_text(row),
    }
}

/// One paragraph, for a gradebook's comments column.
pub fn short_feedback(results: &Results, row: &Row) -> String {
    let advice = row.mistakes.iter().filter_map(|name| results.advice.get(name).cloned());
    let cause = match mistake_names(row) {
        _ if row.verdict == Verdict::Ac || row.verdict == Verdict::Je => None,
        names if names.is_empty() => Some(format!("First failure: {}.", row.verdict.meaning())),
        names => Some(format!("Mistake: {names}.")),
    };
    let share = |(name, _, own): (&str, &Results, &Row)| {
        let comment = teachers_comment(own).map(|comment| format!(" {comment}")).unwrap_or_default();
        format!(
            "{name}: {} of {}.{comment}",
            own.score.map_or("none yet".to_owned(), text::number),
            text::number(own.max_score)
        )
    };
    [mark_sentences(row)]
        .into_iter()
        .chain(results.parts_of(row).map(share))
        .chain(cause)
        .chain(advice)
        .chain(
            row.findings
                .first()
                .map(|own| format!("{}:{}: {}", text::one_line(&own.file, 80), own.line, own.message)),
        )
        .chain(row.breaches.first().map(|breach| format!("A rule is broken: {}.", breach_text(breach))))
        .chain(teachers_comment(row))
        .collect::<Vec<_>>()
        .join(" ")
}

const OPENING: &str = "Mark: ";

fn teachers_comment(row: &Row) -> Option<String> {
    row.teacher
        .as_ref()
        .map(|teacher| text::printable(&teacher.comment))
        .filter(|comment| !comment.is_empty())
}

fn mark_sentences(row: &Row) -> String {
    let Some(score) = row.score else {
        return format!(
            "{OPENING}none yet. Your teacher needs to look at this submission; it does not count as a zero."
        );
    };
    let origin = Some(reckoning(row))
        .filter(|steps| !steps.is_empty())
        .map_or(String::new(), |steps| format!(", {steps}"));
    let mut text = format!("{OPENING}{} of {}{origin}.", text::number(score), text::number(row.max_score));
    if row.verdict != Verdict::Je {
        text += &format!(" Passed {} of {}.", row.passed, text::count(row.total, "case"));
    }
    if !row.wins.is_empty() {
        text += &format!(" Wins: {}.", win_rates(row));
    }
    text
}

/// How the computed mark became the one that counts. Empty if it is the same.
fn reckoning(row: &Row) -> String {
    let days = if row.days_late > 0 {
        format!(" of {}", text::count(row.days_late as usize, "day"))
    } else {
        String::new()
    };
    let adjustment = row.adjustment();
    let steps = [
        row.teacher.as_ref().and_then(|own| own.score).map(|_| "set by your teacher".to_owned()),
        row.problems
            .iter()
            .any(|own| own.score != own.computed_score)
            .then(|| "with your teacher's own marks".to_owned()),
        (row.late_deduction > 0.0).then(|| {
            format!("after the penalty for lateness{days}, which took {}", text::number(row.late_deduction))
        }),
        (adjustment != 0.0).then(|| {
            format!(
                "with {} {} by your teacher",
                text::number(adjustment.abs()),
                if adjustment > 0.0 { "added" } else { "taken" }
            )
        }),
    ];
    match (steps.into_iter().flatten().collect::<Vec<_>>().join(", "), row.computed_score) {
        (steps, Some(computed)) if !steps.is_empty() => {
            format!("{steps} (the cases gave {})", text::number(computed))
        }
        (steps, _) => steps,
    }
}

fn failed_cases(row: &Row) -> String {
    let mut failed: Vec<_> = row.cases.iter().filter(|case| case.verdict != Verdict::Ac).collect();
    failed.sort_by_key(|case| case.verdict);
    let group = |cases: &[&crate::marks::CaseResult]| {
        let reason = if cases[0].verdict == Verdict::Skip {
            ", since the program ran out of time on the five smallest"
        } else {
            ""
        };
        let names = text::list(cases.iter().map(|case| text::one_line(&case.name, 60)));
        text::wrap(&format!("{}{reason} ({}): {names}", cases[0].verdict.meaning(), cases.len()), 2)
    };
    let groups: String = failed.chunk_by(|a, b| a.verdict == b.verdict).map(group).collect();
    if groups.is_empty() { groups } else { heading("What failed") + &groups }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::marks::Override;
    use crate::results::examples::graded;

    #[test]
    fn the_feedback_says_how_the_mark_came_about_and_never_why_there_is_none() {
        let mut results = graded(&["s01 AC WA", "s02 AC WA", "s03 JE AC"]);
        (results.settings.scheme.late_penalty, results.submissions[0].late) = (10.0, true);
        results.submissions[2].message = "the checker quoted a hidden case".to_owned();
        let teacher =
            Override { score: Some(75.0), comment: "One slip.\u{1b}[2J".into(), ..Override::default() };
        results.mark([("s02".to_owned(), teacher)].into());
        let texts: Vec<String> = results.submissions.iter().map(|row| feedback(&results, row)).collect();
        insta::assert_snapshot!("feedback", texts.join("---\n"));
    }
}
