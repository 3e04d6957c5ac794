//! Reads a results folder as a teacher's script would, and holds it against the model.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::course::{TEAM, owner_of};
use super::model::Model;

/// The reports round each problem's mark, the total and the deduction.
const ROUNDING: f64 = 0.025;

pub struct Folder {
    path: PathBuf,
    rows: Vec<Value>,
    is_complete: bool,
}

impl Folder {
    /// `None` before the first grading.
    pub fn read(path: &Path) -> Option<Self> {
        let mut results: Value =
            serde_json::from_slice(&fs::read(path.join("results.json")).ok()?).unwrap();
        let rows = std::mem::take(results["submissions"].as_array_mut().unwrap());
        Some(Self {
            path: path.to_owned(),
            rows,
            is_complete: results["complete"] == true,
        })
    }

    /// The row of an owner's work. The team's may go by either member's id.
    pub fn work_of(&self, owner: usize, model: &Model) -> Option<&Value> {
        let mut ids = vec![model.course.id_of_owner(owner)];
        if owner == TEAM {
            ids.extend([TEAM, TEAM + 1].map(|person| model.course.id_of_person(person)));
        }
        self.rows
            .iter()
            .find(|row| row["verdict"] != "NS" && ids.iter().any(|id| row["id"] == *id))
    }

    pub fn no_show(&self, id: &str) -> Option<&Value> {
        self.rows
            .iter()
            .find(|row| row["verdict"] == "NS" && row["id"] == id)
    }

    pub fn agrees_with(&self, model: &Model) -> Result<(), String> {
        for (&owner, work) in &model.work {
            let id = model.course.id_of_owner(owner);
            let row = self
                .work_of(owner, model)
                .ok_or(format!("{id} has no row for their work"))?;
            check_mark(row, owner, model)?;
            if model.is_complete {
                let feedback = fs::read_to_string(
                    self.path
                        .join(format!("feedback/{}.txt", self.stem_of(row))),
                )
                .unwrap();
                let shows_a_hidden_case = feedback.contains("The case ");
                if shows_a_hidden_case != model.shows_a_hidden_case(work) {
                    return Err(format!(
                        "whether the feedback of {id} shows a hidden case is {shows_a_hidden_case}"
                    ));
                }
            }
        }
        for &person in &model.no_shows {
            let id = model.course.id_of_person(person);
            let row = self
                .no_show(&id)
                .ok_or(format!("{id} has no row as a no-show"))?;
            // While a team has no work, its override may stand with either member or wait.
            if owner_of(person) != TEAM {
                check_mark(row, person, model)?;
            }
        }
        let expected_rows = model.work.len() + model.no_shows.len();
        if self.rows.len() != expected_rows {
            let ids: Vec<&Value> = self.rows.iter().map(|row| &row["id"]).collect();
            return Err(format!(
                "there should be {expected_rows} rows, and there are {ids:?}"
            ));
        }
        if self.is_complete != model.is_complete {
            return Err(format!("`complete` is {}", self.is_complete));
        }
        Ok(())
    }

    /// The newest copy in the history.
    pub fn last_copy(&self) -> Option<Self> {
        let copies = fs::read_dir(self.path.join("history"))
            .ok()?
            .map(|entry| entry.unwrap().path());
        Self::read(&copies.max()?)
    }

    /// Whether these words stand in a file of this name, here or in the history.
    pub fn still_holds(&self, words: &str, file_name: &str) -> bool {
        let copies = fs::read_dir(self.path.join("history"))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path());
        let mut folders = [self.path.clone()].into_iter().chain(copies);
        folders.any(|folder| {
            fs::read_to_string(folder.join(file_name)).is_ok_and(|text| text.contains(words))
        })
    }

    /// Of two ids that differ in letter case alone, the second has a `+` in its file's name.
    fn stem_of(&self, row: &Value) -> String {
        let id = row["id"].as_str().unwrap();
        let first_alike = self
            .rows
            .iter()
            .find(|other| other["id"].as_str().unwrap().eq_ignore_ascii_case(id));
        if first_alike == Some(row) {
            id.to_owned()
        } else {
            format!("{id}+")
        }
    }
}

fn check_mark(row: &Value, owner: usize, model: &Model) -> Result<(), String> {
    let id = &row["id"];
    let found = row["score"].as_f64();
    let expected = model.mark(owner);
    let is_right = match found.zip(expected) {
        Some((found, expected)) => (found - expected).abs() < ROUNDING,
        None => found == expected,
    };
    if !is_right {
        return Err(format!("{id} has {found:?}, and should have {expected:?}"));
    }
    let stored = row["override"].to_string();
    match model.decisions.get(&owner) {
        Some(decision) if !stored.contains(&decision.comment) => {
            Err(format!("{id} has lost the comment {}", decision.comment))
        }
        None if stored != "null" => {
            Err(format!("{id} has an override that is not theirs: {stored}"))
        }
        _ => Ok(()),
    }
}
