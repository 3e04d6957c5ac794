//! The table of marks for a terminal.

use unicode_width::UnicodeWidthStr;

use super::breaches::breach_text;
use super::findings::causes_text;
use super::style::{self, STRONG, paint};
use crate::marks::Wins;
use crate::results::{Explanation, FindingKind, Marked, MarkedRow, ProblemResult, Row};
use crate::text;
use crate::verdict::Verdict;

/// Lines up cells under a heading row. Columns whose position is in `numeric` are aligned to the right.
pub fn columns(rows: &[Vec<String>], numeric: &[usize]) -> String {
    let width = |cell: &String| style::plain(cell).width();
    let widths: Vec<usize> = (0..rows[0].len())
        .map(|at| rows.iter().map(|row| width(&row[at])).max().unwrap_or(0))
        .collect();
    let line = |(number, row): (usize, &Vec<String>)| {
        let padded = row
            .iter()
            .enumerate()
            .filter(|(at, _)| widths[*at] > 0)
            .map(|(at, cell)| {
                let padding = " ".repeat(widths[at] - width(cell));
                if numeric.contains(&at) {
                    padding + cell
                } else {
                    format!("{cell}{padding}")
                }
            });
        let line = padded.collect::<Vec<_>>().join("  ").trim_end().to_owned();
        (if number == 0 {
            paint(STRONG, line)
        } else {
            line
        }) + "\n"
    };
    rows.iter().enumerate().map(line).collect()
}

pub fn marks_table(marked: &Marked) -> String {
    let problem_columns = marked.terms.columns();
    let mut lines: Vec<Vec<String>> = marked
        .rows
        .iter()
        .map(|row| cells(row, &problem_columns))
        .collect();
    let mut headings = ["id", "name", "verdict", "passed"]
        .map(str::to_owned)
        .to_vec();
    headings.extend(problem_columns.iter().map(|name| text::one_line(name, 20)));
    headings.extend(["score", "wins", "what went wrong"].map(str::to_owned));
    // A column that says nothing is left out.
    for (column, heading) in headings.iter_mut().enumerate() {
        if lines.iter().all(|line| line[column].is_empty()) {
            heading.clear();
        }
    }
    lines.insert(0, headings);
    let numeric: Vec<usize> = (3..=4 + problem_columns.len()).collect();
    format!(
        "{}\n{}\n{}",
        columns(&lines, &numeric),
        summary(marked),
        causes_text(marked.results)
    )
}

fn cells(row: &MarkedRow, problem_columns: &[&str]) -> Vec<String> {
    let number_or_dash = |score: Option<f64>| score.map_or("-".to_owned(), text::number);
    let mut cells = vec![
        text::one_line(row.id(), 40),
        text::one_line(row.facts.owner.shown_name().unwrap_or_default(), 28),
        style::verdict(row.facts.verdict()),
        format!("{}/{}", row.facts.count(Verdict::Ac), row.facts.total()),
    ];
    for name in problem_columns {
        cells.push(number_or_dash(
            row.problem_named(name)
                .and_then(|problem| problem.mark.score),
        ));
    }
    cells.extend([
        number_or_dash(row.mark.score),
        win_rates(row.wins()),
        brief(row),
    ]);
    cells
}

fn summary(marked: &Marked) -> String {
    let scores: Vec<f64> = marked
        .rows
        .iter()
        .filter_map(|row| row.mark.score)
        .collect();
    let mean = match scores.len() {
        0 => "-".to_owned(),
        count => text::number(scores.iter().sum::<f64>() / count as f64),
    };
    let accepted = marked
        .rows
        .iter()
        .filter(|row| row.facts.verdict() == Verdict::Ac)
        .count();
    let count = text::count(marked.rows.len(), "submission");
    format!(
        "{count}, {accepted} fully right; mean {mean} of {}",
        text::number(marked.terms.scheme.max_score)
    )
}

pub(super) fn win_rates<'a>(wins: impl IntoIterator<Item = &'a Wins>) -> String {
    text::list(
        wins.into_iter()
            .map(|wins| format!("{} {:.0}%", wins.opponent, 100.0 * wins.rate)),
    )
}

/// "a + b", or "a or b" where the cases cannot tell.
pub(super) fn mistake_names(explanation: &Explanation) -> String {
    match &explanation.alternatives[..] {
        [] => explanation.mistakes.join(" + "),
        alternatives => alternatives
            .iter()
            .map(|names| names.join(" + "))
            .collect::<Vec<_>>()
            .join(" or "),
    }
}

/// The mistakes on all of a row's problems.
pub(super) fn all_mistake_names(row: &Row) -> String {
    let mut names: Vec<String> = row
        .problems
        .iter()
        .map(|result| mistake_names(&result.explanation))
        .collect();
    names.retain(|names| !names.is_empty());
    names.join(" + ")
}

/// What is special about a mark, and the first failure in a few words.
fn brief(row: &MarkedRow) -> String {
    let MarkedRow { facts, mark, .. } = row;
    let computed = mark.computed.map_or("none".to_owned(), text::number);
    let mut remarks = Vec::new();
    if mark.teachers_score().is_some() {
        remarks.push(format!("[override; computed {computed}]"));
    }
    if mark.late_deduction > 0.0 {
        remarks.push(format!(
            "[late; computed {computed}, less {}]",
            text::number(mark.late_deduction)
        ));
    } else if row.lateness.is_late {
        remarks.push("[late]".to_owned());
    }
    if mark.adjustment() != 0.0 {
        remarks.push(format!("[adjusted by {}]", text::number(mark.adjustment())));
    }
    if let Some(breach) = facts.breaches().next() {
        remarks.push(format!("[{}]", breach_text(breach)));
    }
    if let skipped @ 1.. = facts.count(Verdict::Skip) {
        remarks.push(format!("[{skipped} skipped]"));
    }
    if facts.is_nondeterministic() {
        remarks.push("[not deterministic]".to_owned());
    }
    for edition in facts
        .problems
        .iter()
        .flat_map(|result| &result.program.edition)
    {
        remarks.push(format!("[as {edition}]"));
    }
    if let Some(result) = facts.deciding_problem() {
        remarks.push(text::one_line(
            result.label.prefix(&cause_in_brief(result)),
            90,
        ));
    }
    remarks.join(" ")
}

fn cause_in_brief(result: &ProblemResult) -> String {
    let explanation = &result.explanation;
    if !explanation.mistakes.is_empty() {
        return mistake_names(explanation);
    }
    if result.verdict == Verdict::Je {
        return result.message.clone();
    }
    if let Some(finding) = explanation.findings.first()
        && finding.kind != FindingKind::Warning
    {
        return format!("{}:{}: {}", finding.file, finding.line, finding.cause);
    }
    let Some(failure) = &explanation.failure else {
        return result.message.clone();
    };
    match &failure.difference {
        Some(difference) if failure.file.is_none() => {
            format!(
                "{}, line {}: {}",
                failure.case, difference.line, difference.summary
            )
        }
        _ => format!("{}: {}", failure.case, result.message),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::graded;

    #[test]
    fn a_row_without_a_mark_stays_out_of_the_mean() {
        let results = graded(&["s01 AC AC", "s02 AC WA", "s03 JE AC"]);
        let table = marks_table(&Marked::without_doubts(&results));
        insta::assert_snapshot!("table", style::plain(&table));
    }
}
