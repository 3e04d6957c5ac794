//! Reads the teacher's file of overrides.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::marks::Override;
use crate::sheet::{self, Sheet};
use crate::store::OverrideRow;
use crate::submission::ID_HEADINGS;
use crate::{files, text};

const FORMAT: u32 = 1;
const SCORE: &[&str] = &["score", "mark", "grade"];
const COMMENT: &[&str] = &["comment", "comments"];
const WAIVER: &[&str] = &["waive-late", "waive"];
const PROBLEM: &[&str] = &["problem"];
const ADJUST: &[&str] = &["adjust"];
const DUE: &[&str] = &["due"];
const HANDED_IN: &[&str] = &["handed-in"];
const OTHERS: &[&str] = &["name", "format"];

/// The rows of several markers' files. `None` if there are no files.
pub fn read_overrides(paths: &[PathBuf]) -> Result<Option<Vec<OverrideRow>>> {
    let mut rows = Vec::new();
    for (at, path) in paths.iter().enumerate() {
        let is_again = paths[..at]
            .iter()
            .any(|earlier| crate::files::is_same(earlier, path));
        rows.extend(read_one(path, at)?);
        ensure!(
            !is_again,
            "{} is given twice, which would double its adjustments; give it once",
            path.display()
        );
    }
    Ok((!paths.is_empty()).then_some(rows))
}

fn read_one(path: &Path, file: usize) -> Result<Vec<OverrideRow>> {
    let sheet = Sheet::read(path)?;
    let usage = "the columns are id, and any of score, adjust, comment, due, handed-in, waive-late and problem";
    let header_at = sheet
        .header(ID_HEADINGS)
        .with_context(|| format!("{} has no header; {usage}", path.display()))?;
    let (header, rows) = (&sheet.rows[header_at], &sheet.rows[header_at + 1..]);
    for row in rows {
        files::check_format(
            path,
            row.cell(header.column(&["format"]))
                .parse()
                .unwrap_or(FORMAT),
            FORMAT,
        )?;
    }
    let known = [
        ID_HEADINGS,
        SCORE,
        COMMENT,
        WAIVER,
        PROBLEM,
        ADJUST,
        DUE,
        HANDED_IN,
        OTHERS,
    ]
    .concat();
    let is_known = |cell: &&String| {
        cell.trim().is_empty()
            || known
                .iter()
                .any(|name| text::folded(name) == text::folded(cell))
    };
    if let Some(unknown) = header.cells.iter().find(|cell| !is_known(cell)) {
        bail!(
            "{}: `{unknown}` is not a column of an overrides file; {usage}",
            sheet.place(header)
        );
    }
    let mut entries: Vec<OverrideRow> = Vec::new();
    for row in rows.iter().filter(|row| !row.is_empty()) {
        let (place, cell) = (sheet.place(row), |headings| {
            row.cell(header.column(headings))
        });
        let id = cell(ID_HEADINGS).to_owned();
        let surplus = row
            .cells
            .iter()
            .skip(header.cells.len())
            .any(|cell| !cell.trim().is_empty());
        ensure!(
            !surplus,
            "{place}: this row has more cells than the header; put quotes around a cell with a separator"
        );
        ensure!(
            !cell(SCORE)
                .trim_start_matches('\'')
                .starts_with(['+', '-', '−']),
            "{place}: a score of `{}` would replace the whole mark; to add or take points, use a column `adjust`",
            cell(SCORE)
        );
        let given = |headings| Some(cell(headings)).filter(|text| !text.is_empty());
        let number = |headings: &'static [&'static str]| {
            // A spreadsheet needs a quote before `+2`, or it sees a formula.
            let read = |text: &str| sheet::number(&text.trim_start_matches('\'').replace('−', "-"));
            let complaint = |text| {
                format!(
                    "{place}: the {} `{text}` is not a number; correct it",
                    headings[0]
                )
            };
            given(headings)
                .map(|text| read(text).with_context(|| complaint(text)))
                .transpose()
        };
        let moment = |headings: &'static [&'static str]| {
            given(headings)
                .map(|text| {
                    text.parse()
                        .map_err(|cause| anyhow!("{place}: in `{}`, {cause}", headings[0]))
                })
                .transpose()
        };
        let (score, adjust, due, handed_in) = (
            number(SCORE)?,
            number(ADJUST)?.unwrap_or(0.0),
            moment(DUE)?,
            moment(HANDED_IN)?,
        );
        let waive_late = match text::folded(cell(WAIVER)).as_str() {
            "" | "no" | "n" | "false" | "0" => false,
            "yes" | "y" | "true" | "1" | "x" => true,
            other => bail!("{place}: waive-late must be yes or no, not `{other}`"),
        };
        let comment = cell(COMMENT).replace("\r\n", "\n");
        entries.push(OverrideRow {
            id,
            value: Override {
                score,
                adjust,
                due,
                handed_in,
                comment,
                waive_late,
                ..Override::default()
            },
            problem: cell(PROBLEM).to_owned(),
            place,
            file,
        });
    }
    Ok(entries)
}
