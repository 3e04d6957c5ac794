//! Fills the marks into a gradebook, which is a sheet that the teacher has downloaded from a course
//! platform and will upload again.
//!
//! Start with `Gradebook::fill`. `layout.rs` finds the columns to write in, and `comment.rs` writes
//! the feedback.

mod comment;
mod layout;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::phrases::short_id;
use crate::results::{MarkedResults, MarkedRow};
use crate::sheet::Sheet;
use crate::submission::{Ownership, StudentsInSheet};
use crate::text;
use crate::verdict::Verdict;
use layout::SheetLayout;

const MOODLE_UPLOAD_ADVICE: &str = "if this worksheet has been uploaded before, tick \"Allow \
    updating records that have been modified more recently in Moodle than in the spreadsheet\", or \
    Moodle will skip those rows";

/// What platforms write in place of a mark for a student who need not do the assignment.
const EXCUSED_WORDS: &[&str] = &["ex", "exempt", "exempted", "excused"];
/// What platforms write in place of a mark that the teacher has not given yet.
const PLACEHOLDERS: &[&str] = &["", "needs grading", "in progress"];

/// Marks are written with two decimals, so a smaller difference than this is only rounding.
const MARK_TOLERANCE: f64 = 0.005;
const MAX_QUOTED_CELL_CHARS: usize = 20;

pub struct Gradebook {
    sheet: Sheet,
    students: StudentsInSheet,
    layout: SheetLayout,
}

/// A gradebook with the marks filled in.
pub struct FilledGradebook {
    /// The content of the file to upload.
    pub bytes: Vec<u8>,
    /// The number of marks that were written.
    pub mark_count: usize,
    pub warnings: Vec<String>,
    /// What the teacher should know when uploading the file.
    pub advice: Option<&'static str>,
}

impl Gradebook {
    /// Reads a gradebook. `column_name` names the column for the marks, if the teacher chose one.
    pub fn read(path: &Path, column_name: Option<&str>) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let students = StudentsInSheet::from_sheet(&sheet);
        let layout = SheetLayout::find(&sheet, &students, column_name)
            .with_context(|| path.display().to_string())?;
        Ok(Self {
            sheet,
            students,
            layout,
        })
    }

    pub fn students(&self) -> &StudentsInSheet {
        &self.students
    }

    /// Writes the mark of each student in the sheet who has a submission.
    pub fn fill(mut self, marked: &MarkedResults) -> Result<FilledGradebook> {
        let mut tally = Tally::default();
        // For each graded submission, this says whether one of its students is in the sheet.
        let mut is_in_sheet = vec![false; marked.rows.len()];

        // For each student in the sheet, an `Ownership` says which submission is theirs, if any.
        let ownerships = marked.results.match_rows_with_sheet(&self.students);
        for (student_index, ownership) in ownerships.into_iter().enumerate() {
            let id = short_id(self.students.people[student_index].id());
            match ownership {
                Ownership::Absent => tally.absent_ids.push(id),
                Ownership::Unknown(_) => tally.uncertain_ids.push(id),
                Ownership::Submission(submission_index) => {
                    is_in_sheet[submission_index] = true;
                    let row_index = self.students.row_index_of(student_index);
                    let person = &self.students.people[student_index];
                    let submission = marked.rows[submission_index].for_person(person);
                    self.fill_row(row_index, id, submission, &mut tally)?;
                }
            }
        }

        ensure!(
            is_in_sheet.contains(&true),
            "no student in the sheet has a result; is it the sheet of this assignment, with its \
             names and groups?"
        );
        for (submission_index, submission) in marked.rows.iter().enumerate() {
            if !is_in_sheet[submission_index] {
                tally.unlisted_ids.push(short_id(submission.id()));
            }
        }

        Ok(FilledGradebook {
            bytes: self.sheet.to_bytes()?,
            mark_count: tally.written_marks,
            warnings: tally.into_warnings(),
            advice: self.layout.is_moodle().then_some(MOODLE_UPLOAD_ADVICE),
        })
    }

    /// Writes one student's mark into their row of the sheet, unless the cell should stay as it is.
    fn fill_row(
        &mut self,
        row_index: usize,
        id: String,
        submission: &MarkedRow,
        tally: &mut Tally,
    ) -> Result<()> {
        let old_cell = self.sheet.rows[row_index].cell(self.layout.grade_column);
        if EXCUSED_WORDS.contains(&old_cell.to_lowercase().as_str()) {
            tally.skip(&id, "is excused");
            return Ok(());
        }
        if submission.mark.awaits_marker {
            tally.unmarked_ids.push(id);
            return Ok(());
        }
        // A judge error (JE) leaves a submission without a score.
        if submission.mark.score.is_none() {
            tally.skip(&id, "has no mark (JE)");
            return Ok(());
        }

        // The sheet may mark out of another maximum than the grading did, such as 10 and not 100.
        let sheet_maximum = self.layout.maximum_mark(&self.sheet, row_index)?;
        let maximum = sheet_maximum.unwrap_or(submission.mark.max_score);
        let rescaled = submission.scaled_to(maximum);
        let score = rescaled.mark.score.unwrap_or_default();

        if self.holds_another_mark(old_cell, score) {
            // A zero for handing in nothing never replaces a mark. The teacher may have marked a
            // submission that came by another route, such as email.
            if is_zero_for_no_submission(&rescaled) {
                tally.kept_ids.push(id);
                return Ok(());
            }
            let old_mark = text::one_line(old_cell, MAX_QUOTED_CELL_CHARS);
            let new_mark = text::format_number(score);
            tally
                .replacements
                .push(format!("{id} ({old_mark} -> {new_mark})"));
        }

        // The notation is the sheet's way of writing numbers, such as with a decimal comma.
        *self.cell_mut(row_index, self.layout.grade_column) = self.layout.notation.format(score);
        if let Some(column) = self.layout.comment_column {
            let comment_cell = self.cell_mut(row_index, column);
            *comment_cell = comment::with_feedback(comment_cell, &rescaled);
        }
        tally.written_marks += 1;
        Ok(())
    }

    /// Whether a cell holds a mark that differs from `score`. A text such as "B+" always differs.
    fn holds_another_mark(&self, cell: &str, score: f64) -> bool {
        if PLACEHOLDERS.contains(&text::plain_words(cell).as_str()) {
            return false;
        }
        match self.layout.notation.parse(cell) {
            Some(old_score) => (old_score - score).abs() > MARK_TOLERANCE,
            None => true,
        }
    }

    /// A cell to write in. A row that is too short gets more cells first.
    fn cell_mut(&mut self, row_index: usize, column: usize) -> &mut String {
        let cells = &mut self.sheet.rows[row_index].cells;
        if cells.len() <= column {
            cells.resize(column + 1, String::new());
        }
        &mut cells[column]
    }
}

/// Whether the score is zero only because nothing was submitted (NS).
fn is_zero_for_no_submission(submission: &MarkedRow) -> bool {
    let mark = &submission.mark;
    submission.facts.verdict() == Verdict::Ns
        && mark.score == Some(0.0)
        && mark.teachers_score().is_none()
}

/// What happened while a gradebook was filled.
#[derive(Default)]
struct Tally {
    written_marks: usize,
    /// A warning for each student whose cell was skipped.
    skip_warnings: Vec<String>,
    /// Each mark that was replaced, as in "s01 (5 -> 7)".
    replacements: Vec<String>,
    /// The students who handed in nothing, and who keep the mark that the sheet has.
    kept_ids: Vec<String>,
    /// The students for whom a part of the rubric is not marked.
    unmarked_ids: Vec<String>,
    /// The students in the sheet who surely have no result.
    absent_ids: Vec<String>,
    /// The students in the sheet for whom no result was found, although they may have one.
    uncertain_ids: Vec<String>,
    /// The submissions that belong to nobody in the sheet.
    unlisted_ids: Vec<String>,
}

impl Tally {
    fn skip(&mut self, id: &str, reason: &str) {
        let warning = format!("{id} {reason}, so that cell is left as it was");
        self.skip_warnings.push(warning);
    }

    fn into_warnings(self) -> Vec<String> {
        let groups = [
            (
                self.replacements,
                "had another mark in the sheet, which is replaced",
            ),
            (
                self.kept_ids,
                "handed in nothing to grade, and keep the mark that the sheet has",
            ),
            (
                self.absent_ids,
                "are in the sheet but not in the results, and are left as they were",
            ),
            (
                self.uncertain_ids,
                "are not in the results, or are there under a group or another name, and are left \
                 as they were",
            ),
            (
                self.unmarked_ids,
                "are not yet marked by hand, and are left as they were",
            ),
            (self.unlisted_ids, "are in the results but not in the sheet"),
        ];

        let mut warnings = self.skip_warnings;
        for (students, description) in groups {
            if !students.is_empty() {
                warnings.push(format!(
                    "these students {description}: {}",
                    students.join(", ")
                ));
            }
        }
        warnings
    }
}
