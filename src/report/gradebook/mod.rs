//! Fills the marks into a sheet that the teacher downloaded from a course platform.

mod comment;
mod layout;

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::results::{Marked, MarkedRow};
use crate::sheet::Sheet;
use crate::submission::{Ownership, People};
use crate::text;
use crate::verdict::Verdict;
use layout::Columns;

const MOODLES_BOX: &str = "if this worksheet has been uploaded before, tick \"Allow updating records that have been modified \
    more recently in Moodle than in the spreadsheet\", or Moodle will skip those rows";

pub struct Gradebook {
    sheet: Sheet,
    listed: People,
    columns: Columns,
}

#[derive(Default)]
pub struct Filled {
    pub sheet: Vec<u8>,
    pub marks: usize,
    pub warnings: Vec<String>,
    pub advice: Option<&'static str>,
}

/// The students of whom there is something to say, by what it is.
#[derive(Default)]
struct Remarks {
    replaced: Vec<String>,
    kept: Vec<String>,
    absent: Vec<String>,
    uncertain: Vec<String>,
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let listed = People::of(&sheet);
        let columns =
            Columns::find(&sheet, &listed, column).with_context(|| path.display().to_string())?;
        Ok(Self {
            sheet,
            listed,
            columns,
        })
    }

    pub fn people(&self) -> &People {
        &self.listed
    }

    pub fn fill(mut self, marked: &Marked) -> Result<Filled> {
        let (mut filled, mut remarks) = (Filled::default(), Remarks::default());
        let mut is_placed = vec![false; marked.rows.len()];
        for (at, ownership) in marked
            .results
            .ownerships(&self.listed)
            .into_iter()
            .enumerate()
        {
            let id = text::one_line(self.listed.people[at].id(), 40);
            match ownership {
                Ownership::Absent => remarks.absent.push(id),
                Ownership::Unknown(_) => remarks.uncertain.push(id),
                Ownership::Of(work) => {
                    is_placed[work] = true;
                    self.fill_row(
                        self.listed.rows[at].0,
                        id,
                        &marked.rows[work],
                        &mut filled,
                        &mut remarks,
                    )?;
                }
            }
        }
        if !is_placed.contains(&true) {
            bail!(
                "no student in the sheet has a result; is it the sheet of this assignment, with its names and groups?"
            );
        }
        let unplaced = marked
            .rows
            .iter()
            .zip(is_placed)
            .filter(|(_, is_placed)| !is_placed);
        let unplaced: Vec<String> = unplaced
            .map(|(row, _)| text::one_line(row.id(), 40))
            .collect();
        for (ids, what) in [
            (
                remarks.replaced,
                "had another mark in the sheet, which is replaced",
            ),
            (
                remarks.kept,
                "handed in nothing to grade, and keep the mark that the sheet has",
            ),
            (
                remarks.absent,
                "are in the sheet but not in the results, and are left as they were",
            ),
            (
                remarks.uncertain,
                "are not in the results, or are there under a group or another name, and are left as they were",
            ),
            (unplaced, "are in the results but not in the sheet"),
        ] {
            filled.warnings.extend(
                (!ids.is_empty()).then(|| format!("these students {what}: {}", ids.join(", "))),
            );
        }
        filled.advice = self.columns.is_moodle().then_some(MOODLES_BOX);
        Ok(Filled {
            sheet: self.sheet.to_bytes()?,
            ..filled
        })
    }

    fn fill_row(
        &mut self,
        at: usize,
        id: String,
        row: &MarkedRow,
        filled: &mut Filled,
        remarks: &mut Remarks,
    ) -> Result<()> {
        let Columns {
            grade,
            comments,
            notation,
            ..
        } = self.columns;
        let earlier = self.sheet.rows[at].cell(grade).to_owned();
        let is_excused =
            ["ex", "exempt", "exempted", "excused"].contains(&earlier.to_lowercase().as_str());
        if is_excused || row.mark.score.is_none() {
            let cause = if is_excused {
                "is excused"
            } else {
                "has no mark (JE)"
            };
            filled
                .warnings
                .push(format!("{id} {cause}, so that cell is left as it was"));
            return Ok(());
        }
        let row = row.out_of(
            self.columns
                .maximum(&self.sheet, at)?
                .unwrap_or(row.mark.highest),
        );
        let mark = row.mark.score.unwrap_or_default();
        let is_placeholder =
            ["", "needs grading", "in progress"].contains(&text::folded(&earlier).as_str());
        if !is_placeholder
            && notation
                .number(&earlier)
                .is_none_or(|own| (own - mark).abs() > 0.005)
        {
            if row.facts.verdict() == Verdict::Ns
                && mark == 0.0
                && row.mark.teachers_score().is_none()
            {
                remarks.kept.push(id);
                return Ok(());
            }
            remarks.replaced.push(format!(
                "{id} ({} -> {})",
                text::one_line(&earlier, 20),
                text::number(mark)
            ));
        }
        let cells = &mut self.sheet.rows[at].cells;
        cells.resize(
            cells.len().max(grade.max(comments.unwrap_or(0)) + 1),
            String::new(),
        );
        cells[grade] = notation.write(mark);
        if let Some(column) = comments {
            cells[column] = comment::with_feedback(&cells[column], &row);
        }
        filled.marks += 1;
        Ok(())
    }
}
