//! Reads a results folder as a teacher's script would, and checks it against the model, which is
//! the test's own record of what the folder should hold.
//!
//! A "row" is one entry of `submissions` in `results.json`. An "owner" is the student or the team
//! that hands in. A "no-show" is a student who handed in nothing, and whose row has the verdict
//! `NS`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::course::{TEAM, TEAM_MEMBERS, owner_of};
use super::model::{GradedSubmission, Model};

/// A mark may differ from the model's mark by this much. The difference comes from rounding:
/// fleetgrade rounds each problem's mark, the total and the late penalty, and the model does not.
const MARK_TOLERANCE: f64 = 0.025;

/// A share that is worked out from a rounded mark may differ from the model's by this much.
const SHARE_TOLERANCE: f64 = 0.001;

pub struct ResultsFolder {
    path: PathBuf,
    rows: Vec<Value>,
    is_complete: bool,
}

impl ResultsFolder {
    /// Returns `None` before the first grading.
    pub fn read(path: &Path) -> Option<Self> {
        let json = fs::read(path.join("results.json")).ok()?;
        let mut results: Value = serde_json::from_slice(&json).unwrap();
        let rows = std::mem::take(results["submissions"].as_array_mut().unwrap());
        Some(Self {
            path: path.to_owned(),
            rows,
            is_complete: results["complete"] == true,
        })
    }

    /// Returns an error that describes the first way in which the folder differs from the model.
    pub fn check_against(&self, model: &Model) -> Result<(), String> {
        self.check_rows(model)?;
        // An interrupted grading leaves incomplete results, whose feedback is not checked.
        for (&owner, submission) in model.submissions.iter().filter(|_| model.is_complete) {
            let row = self.submission_row(owner, model).unwrap();
            self.check_feedback(row, submission, model)?;
        }
        Ok(())
    }

    /// Like `check_against`, but looks only at `results.json`.
    pub fn check_rows(&self, model: &Model) -> Result<(), String> {
        for &owner in model.submissions.keys() {
            let id = model.course.id_of_owner(owner);
            let Some(row) = self.submission_row(owner, model) else {
                return Err(format!("{id} has no row for their work"));
            };
            check_mark(row, owner, model)?;
            check_override(row, owner, model)?;
            check_checked_mark(row, owner, model)?;
        }

        for &person in &model.no_shows {
            let id = model.course.id_of_person(person);
            let Some(row) = self.no_show_row(&id) else {
                return Err(format!("{id} has no row as a no-show"));
            };
            // Only students who work alone are checked further. If the team hands in nothing, each
            // member gets a row, and the team itself gets none. An override (a mark given by hand)
            // for the team may then be on either member's row, or on neither.
            let owner = owner_of(person);
            if owner != TEAM {
                check_mark(row, owner, model)?;
                check_override(row, owner, model)?;
            }
        }

        let expected_row_count = model.submissions.len() + model.no_shows.len();
        if self.rows.len() != expected_row_count {
            let ids: Vec<&str> = self.rows.iter().map(id_of_row).collect();
            return Err(format!(
                "there should be {expected_row_count} rows, and there are {ids:?}"
            ));
        }
        if self.is_complete != model.is_complete {
            return Err(format!("`complete` is {}", self.is_complete));
        }
        Ok(())
    }

    /// Finds the row of an owner's submission. The team's row may have either member's id.
    pub fn submission_row(&self, owner: usize, model: &Model) -> Option<&Value> {
        let mut possible_ids = vec![model.course.id_of_owner(owner)];
        if owner == TEAM {
            for member in TEAM_MEMBERS {
                possible_ids.push(model.course.id_of_person(member));
            }
        }
        self.rows
            .iter()
            .filter(|row| !is_no_show(row))
            .find(|row| possible_ids.iter().any(|id| id == id_of_row(row)))
    }

    pub fn no_show_row(&self, id: &str) -> Option<&Value> {
        self.rows
            .iter()
            .find(|row| is_no_show(row) && id_of_row(row) == id)
    }

    /// Reads the newest of the earlier results that `history/` keeps.
    pub fn newest_history_copies(&self, count: usize) -> Vec<Self> {
        // The copies are numbered `001`, `002` and so on.
        let mut folders = self.history_folders();
        folders.sort();
        let newest_first = folders.iter().rev().take(count);
        newest_first
            .filter_map(|folder| Self::read(folder))
            .collect()
    }

    /// Returns whether a file of this name contains the text, in this folder or in its history.
    pub fn preserves(&self, text: &str, file_name: &str) -> bool {
        let mut folders = vec![self.path.clone()];
        folders.extend(self.history_folders());
        folders.iter().any(|folder| {
            fs::read_to_string(folder.join(file_name)).is_ok_and(|content| content.contains(text))
        })
    }

    fn history_folders(&self) -> Vec<PathBuf> {
        match fs::read_dir(self.path.join("history")) {
            Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
            Err(_) => Vec::new(),
        }
    }

    /// Checks that a student's feedback quotes a hidden case exactly when the model says it should.
    fn check_feedback(
        &self,
        row: &Value,
        submission: &GradedSubmission,
        model: &Model,
    ) -> Result<(), String> {
        let feedback = fs::read_to_string(self.feedback_path(row)).unwrap();
        // Feedback introduces a failed case with these words. All the course's cases are hidden.
        let quotes_a_case = feedback.contains("The case ");
        let should_quote_a_case = model.feedback_quotes_hidden_case(submission);

        let id = id_of_row(row);
        if quotes_a_case && !should_quote_a_case {
            return Err(format!("the feedback of {id} shows a hidden case"));
        }
        if !quotes_a_case && should_quote_a_case {
            return Err(format!("the feedback of {id} lacks the revealed case"));
        }
        Ok(())
    }

    /// Returns the path of a row's feedback. If two ids differ only in letter case, the second gets
    /// a `+` in its file name.
    fn feedback_path(&self, row: &Value) -> PathBuf {
        let id = id_of_row(row);
        let first_with_similar_id = self
            .rows
            .iter()
            .find(|other_row| id_of_row(other_row).eq_ignore_ascii_case(id));
        let is_first = first_with_similar_id == Some(row);
        let suffix = if is_first { "" } else { "+" };
        self.path.join(format!("feedback/{id}{suffix}.txt"))
    }
}

pub fn id_of_row(row: &Value) -> &str {
    row["id"].as_str().unwrap()
}

fn is_no_show(row: &Value) -> bool {
    row["verdict"] == "NS"
}

fn check_mark(row: &Value, owner: usize, model: &Model) -> Result<(), String> {
    let actual = row["score"].as_f64();
    let expected = model.mark(owner);
    match (actual, expected) {
        (Some(actual), Some(expected)) if (actual - expected).abs() < MARK_TOLERANCE => Ok(()),
        (None, None) => Ok(()),
        _ => {
            let id = id_of_row(row);
            Err(format!("{id} has {actual:?}, and should have {expected:?}"))
        }
    }
}

/// Checks that a row has the teacher's override for its owner, and nobody else's. Each override has
/// a unique comment, by which it is recognised.
fn check_override(row: &Value, owner: usize, model: &Model) -> Result<(), String> {
    let id = id_of_row(row);
    let stored_override = &row["override"];
    match model.overrides.get(&owner) {
        Some(expected) if !stored_override.to_string().contains(&expected.comment) => {
            Err(format!("{id} has lost the comment {}", expected.comment))
        }
        None if !stored_override.is_null() => Err(format!(
            "{id} has an override that is not theirs: {stored_override}"
        )),
        _ => Ok(()),
    }
}

/// Checks that a row remembers the very mark that the teacher checked, and that its doubts are
/// settled only while it has that mark.
fn check_checked_mark(row: &Value, owner: usize, model: &Model) -> Result<(), String> {
    let id = id_of_row(row);
    let owners_override = model.overrides.get(&owner);
    let expected = owners_override.and_then(|decision| decision.checked_mark);
    let stored = &row["override"]["checked_mark"];
    let stored_share = stored["computed_score"]
        .as_f64()
        .map(|score| score / stored["max_score"].as_f64().unwrap());
    let is_remembered = match expected {
        Some(mark) => stored.is_object() && is_same_share(stored_share, mark.share),
        None => stored.is_null(),
    };
    if !is_remembered {
        return Err(format!(
            "{id} was checked at {stored}, and not at {expected:?}"
        ));
    }

    let present_share = model.computed_mark(owner).share;
    let is_settled = expected.is_some_and(|mark| is_same_share(mark.share, present_share));
    let misplaced_field = if is_settled {
        "doubts"
    } else {
        "checked_doubts"
    };
    // In a lab, the field may be in the row of one of the problems.
    if row.to_string().contains(&format!("\"{misplaced_field}\":")) {
        return Err(format!("{id} should have no `{misplaced_field}`"));
    }
    Ok(())
}

fn is_same_share(first: Option<f64>, second: Option<f64>) -> bool {
    match (first, second) {
        (Some(first), Some(second)) => (first - second).abs() < SHARE_TOLERANCE,
        _ => first.is_none() && second.is_none(),
    }
}
