//! The teacher's own marks and comments, and the penalty for lateness.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::results::Results;
use super::scheme::rounded;
use crate::sheet::{self, Sheet};
use crate::submission::{ID_HEADINGS, same_id};
use crate::{files, text};

const FORMAT: u32 = 1;
const SCORE: &[&str] = &["score", "mark", "grade"];
const COMMENT: &[&str] = &["comment", "comments"];
const WAIVER: &[&str] = &["waive-late", "waive"];
const OTHERS: &[&str] = &["name", "format"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub score: Option<f64>,
    pub comment: String,
    pub waive_late: bool,
}

#[derive(Default)]
pub struct Overrides(Vec<Entry>);

struct Entry {
    id: String,
    /// Where it was written, for messages.
    place: String,
    value: Override,
}

impl Overrides {
    pub fn read(path: &Path) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let usage = "the columns are id, and any of score, comment and waive-late";
        let header_at = sheet
            .header(ID_HEADINGS)
            .with_context(|| format!("{} has no header; {usage}", path.display()))?;
        let (header, rows) = (&sheet.rows[header_at], &sheet.rows[header_at + 1..]);
        for row in rows {
            files::check_format(
                path,
                row.cell(header.column(&["format"])).parse().unwrap_or(FORMAT),
                FORMAT,
            )?;
        }
        let known = [ID_HEADINGS, SCORE, COMMENT, WAIVER, OTHERS].concat();
        let is_known = |cell: &&String| {
            cell.trim().is_empty() || known.iter().any(|name| text::folded(name) == text::folded(cell))
        };
        if let Some(unknown) = header.cells.iter().find(|cell| !is_known(cell)) {
            bail!("{}: `{unknown}` is not a column of an overrides file; {usage}", sheet.place(header));
        }
        let mut entries: Vec<Entry> = Vec::new();
        for row in rows.iter().filter(|row| !row.is_empty()) {
            let (place, cell) = (sheet.place(row), |headings| row.cell(header.column(headings)));
            let id = cell(ID_HEADINGS).to_owned();
            let surplus = row.cells.iter().skip(header.cells.len()).any(|cell| !cell.trim().is_empty());
            ensure!(
                !surplus,
                "{place}: this row has more cells than the header; put quotes around a cell with a separator"
            );
            ensure!(entries.iter().all(|entry| entry.id != id), "{place}: {id} has a row already; keep one");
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
            entries.push(Entry {
                id,
                value: Override { score: score.transpose()?, comment, waive_late },
                place,
            });
        }
        Ok(Self(entries))
    }

    /// Those that earlier results hold, in proportion if the highest mark has changed.
    pub fn kept_in(earlier: &Results, max_score: f64) -> Self {
        let entry = |row: &super::Row| {
            let value = row.teacher.clone()?;
            let score = value.score.map(|score| rounded(score * max_score / row.max_score));
            let place = "the earlier results (give --overrides to replace theirs)".to_owned();
            Some(Entry { id: row.id.clone(), place, value: Override { score, ..value } })
        };
        Self(earlier.submissions.iter().filter_map(entry).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Refuses a row that matches nobody, or a mark out of range.
    pub fn check(&self, ids: &[&str], max_score: f64) -> Result<()> {
        for Entry { id, place, value } in &self.0 {
            ensure!(
                ids.contains(&id.as_str()) || ids.iter().filter(|own| same_id(own, id)).count() == 1,
                "{place}: the override for `{id}` matches nobody; the ids are {}",
                text::list(ids.iter().map(|id| text::one_line(id, 40)))
            );
            let in_range = value.score.is_none_or(|score| (0.0..=max_score).contains(&score));
            ensure!(in_range, "{place}: the score of {id} must be from 0 to {}", text::number(max_score));
        }
        Ok(())
    }

    /// Sets every row's final mark. The teacher's own mark is final: no penalty is taken from it.
    pub fn apply(&self, results: &mut Results) {
        let ids: Vec<String> = results.submissions.iter().map(|row| row.id.clone()).collect();
        for row in &mut results.submissions {
            let is_for_row = |entry: &&Entry| {
                entry.id == row.id || (same_id(&entry.id, &row.id) && !ids.contains(&entry.id))
            };
            row.teacher = self.0.iter().find(is_for_row).map(|entry| entry.value.clone());
            let teacher = row.teacher.clone().unwrap_or_default();
            let penalty =
                if row.late && !teacher.waive_late { results.settings.late_penalty / 100.0 } else { 0.0 };
            row.score = teacher.score.or(row.computed_score.map(|score| rounded(score * (1.0 - penalty))));
        }
    }
}
