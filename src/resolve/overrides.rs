//! Reads the teacher's file of overrides.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::marks::{Override, OverrideRow};
use crate::sheet::{self, Sheet};
use crate::submission::ID_HEADINGS;
use crate::{files, text};

const FORMAT: u32 = 1;
const SCORE: &[&str] = &["score", "mark", "grade"];
const COMMENT: &[&str] = &["comment", "comments"];
const WAIVER: &[&str] = &["waive-late", "waive"];
const PROBLEM: &[&str] = &["problem"];
const OTHERS: &[&str] = &["name", "format"];

pub fn read_overrides(path: &Path) -> Result<Vec<OverrideRow>> {
    let sheet = Sheet::read(path)?;
    let usage = "the columns are id, and any of score, comment, waive-late and problem";
    let header_at =
        sheet.header(ID_HEADINGS).with_context(|| format!("{} has no header; {usage}", path.display()))?;
    let (header, rows) = (&sheet.rows[header_at], &sheet.rows[header_at + 1..]);
    for row in rows {
        files::check_format(path, row.cell(header.column(&["format"])).parse().unwrap_or(FORMAT), FORMAT)?;
    }
    let known = [ID_HEADINGS, SCORE, COMMENT, WAIVER, PROBLEM, OTHERS].concat();
    let is_known = |cell: &&String| {
        cell.trim().is_empty() || known.iter().any(|name| text::folded(name) == text::folded(cell))
    };
    if let Some(unknown) = header.cells.iter().find(|cell| !is_known(cell)) {
        bail!("{}: `{unknown}` is not a column of an overrides file; {usage}", sheet.place(header));
    }
    let mut entries: Vec<OverrideRow> = Vec::new();
    for row in rows.iter().filter(|row| !row.is_empty()) {
        let (place, cell) = (sheet.place(row), |headings| row.cell(header.column(headings)));
        let id = cell(ID_HEADINGS).to_owned();
        let surplus = row.cells.iter().skip(header.cells.len()).any(|cell| !cell.trim().is_empty());
        ensure!(
            !surplus,
            "{place}: this row has more cells than the header; put quotes around a cell with a separator"
        );
        let score = Some(cell(SCORE)).filter(|score| !score.is_empty()).map(|score| {
            sheet::number(score)
                .with_context(|| format!("{place}: the score `{score}` is not a number; correct it"))
        });
        let waive_late = match text::folded(cell(WAIVER)).as_str() {
            "" | "no" | "n" | "false" | "0" => false,
            "yes" | "y" | "true" | "1" | "x" => true,
            other => bail!("{place}: waive-late must be yes or no, not `{other}`"),
        };
        let comment = cell(COMMENT).replace("\r\n", "\n");
        entries.push(OverrideRow {
            id,
            value: Override { score: score.transpose()?, comment, waive_late, ..Override::default() },
            problem: cell(PROBLEM).to_owned(),
            place,
        });
    }
    Ok(entries)
}
