//! The table of marks for a terminal.

use unicode_width::UnicodeWidthStr;

use super::breaches::breach_text;
use super::findings::causes_text;
use super::style::{self, STRONG, paint};
use crate::results::{FindingKind, Results, Row};
use crate::text;
use crate::verdict::Verdict;

/// Lines up cells under a heading row. Columns whose position is in `numeric` are aligned to the right.
pub fn columns(rows: &[Vec<String>], numeric: &[usize]) -> String {
    let width = |cell: &String| style::plain(cell).width();
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|at| rows.iter().map(|row| width(&row[at])).max().unwrap_or(0)).collect();
    let line = |(number, row): (usize, &Vec<String>)| {
        let padded = row.iter().enumerate().filter(|(at, _)| widths[*at] > 0).map(|(at, cell)| {
            let padding = " ".repeat(widths[at] - width(cell));
            if numeric.contains(&at) { padding + cell } else { format!("{cell}{padding}") }
        });
        let line = padded.collect::<Vec<_>>().join("  ").trim_end().to_owned();
        (if number == 0 { paint(STRONG, line) } else { line }) + "\n"
    };
    rows.iter().enumerate().map(line).collect()
}

pub fn marks_table(results: &Results) -> String {
    let rows = &results.submissions;
    let heading = |name: &str, is_used: fn(&Row) -> bool| {
        if rows.iter().any(is_used) { name.to_owned() } else { String::new() }
    };
    let problems = || results.problems.iter().map(|part| &part.name);
    let mut cells = vec![vec![
        "id".to_owned(),
        heading("name", |row| row.name.is_some()),
        "verdict".to_owned(),
        "passed".to_owned(),
        "score".to_owned(),
        heading("wins", |row| !row.wins.is_empty()),
        heading("what went wrong", |row| !brief(row).is_empty()),
    ]];
    cells.extend(rows.iter().map(|row| {
        vec![
            text::one_line(&row.id, 40),
            text::one_line(row.name.as_deref().unwrap_or_default(), 28),
            style::verdict(row.verdict),
            format!("{}/{}", row.passed, row.total),
            row.score.map_or("-".to_owned(), text::number),
            win_rates(row),
            brief(row),
        ]
    }));
    cells[0].splice(4..4, problems().map(|name| text::one_line(name, 20)));
    for (line, row) in cells[1..].iter_mut().zip(rows) {
        let score = |name: &String| {
            row.problem_named(name).and_then(|own| own.score).map_or("-".to_owned(), text::number)
        };
        line.splice(4..4, problems().map(score));
    }
    let scores: Vec<f64> = rows.iter().filter_map(|row| row.score).collect();
    let accepted = rows.iter().filter(|row| row.verdict == Verdict::Ac).count();
    let mean = scores.iter().sum::<f64>() / scores.len().max(1) as f64;
    format!(
        "{}\n{}, {accepted} fully right; mean {} of {}\n{}",
        columns(&cells, &(3..=4 + problems().count()).collect::<Vec<_>>()),
        text::count(rows.len(), "submission"),
        if scores.is_empty() { "-".to_owned() } else { text::number(mean) },
        text::number(results.settings.scheme.max_score),
        causes_text(results)
    )
}

pub(super) fn win_rates(row: &Row) -> String {
    text::list(row.wins.iter().map(|wins| format!("{} {:.0}%", wins.opponent, 100.0 * wins.rate)))
}

/// "a + b", or "a or b" where the cases cannot tell.
pub(super) fn mistake_names(row: &Row) -> String {
    match &row.alternatives[..] {
        [] => row.mistakes.join(" + "),
        alternatives => alternatives.iter().map(|names| names.join(" + ")).collect::<Vec<_>>().join(" or "),
    }
}

/// What is special about a mark, and the first failure in a few words.
fn brief(row: &Row) -> String {
    let skipped = row.cases.iter().filter(|case| case.verdict == Verdict::Skip).count();
    let failing = row.problems.iter().find(|own| own.verdict == row.verdict && own.verdict != Verdict::Ac);
    let cause = match failing {
        Some(own) => format!("{}: {}", own.problem.as_deref().unwrap_or_default(), cause_in_brief(own)),
        None => cause_in_brief(row),
    };
    let computed = row.computed_score.map_or("none".to_owned(), text::number);
    let flags = [
        row.teacher
            .as_ref()
            .and_then(|teacher| teacher.score)
            .map(|_| format!("[override; computed {computed}]")),
        row.late.then(|| match row.late_deduction > 0.0 {
            true => format!("[late; computed {computed}, less {}]", text::number(row.late_deduction)),
            false => "[late]".to_owned(),
        }),
        (row.adjustment() != 0.0).then(|| format!("[adjusted by {}]", text::number(row.adjustment()))),
        row.breaches.first().map(|breach| format!("[{}]", breach_text(breach))),
        (skipped > 0).then(|| format!("[{skipped} skipped]")),
        row.nondeterministic.then(|| "[not deterministic]".to_owned()),
        row.edition.as_ref().map(|edition| format!("[as {edition}]")),
        Some(text::one_line(cause, 90)).filter(|cause| !cause.is_empty()),
    ];
    flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn cause_in_brief(row: &Row) -> String {
    match (&row.failure, mistake_names(row)) {
        (_, names) if !names.is_empty() => names,
        _ if let Some(own) = row.findings.first().filter(|own| {
            row.verdict > Verdict::Ac && row.verdict != Verdict::Je && own.kind != FindingKind::Warning
        }) =>
        {
            format!("{}:{}: {}", own.file, own.line, own.cause)
        }
        (Some(failure), _) if row.verdict != Verdict::Je => match &failure.difference {
            Some(difference) if failure.file.is_none() => {
                format!("{}, line {}: {}", failure.case, difference.line, difference.summary)
            }
            _ => format!("{}: {}", failure.case, row.message),
        },
        _ => row.message.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::graded;

    #[test]
    fn a_row_without_a_mark_stays_out_of_the_mean() {
        let table = marks_table(&graded(&["s01 AC AC", "s02 AC WA", "s03 JE AC"]));
        insta::assert_snapshot!("table", style::plain(&table));
    }
}
