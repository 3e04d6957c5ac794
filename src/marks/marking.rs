//! All that markers have entered by hand, in `marks.csv` or on the page.
//!
//! A `Marking` is never stored. It is the outcome of a list of actions, which `store/marking/` keeps.
//! Points for a part of the rubric are held as a share of that part, so they survive a change of scale.
//!
//! The names in the serialised types are a stored format, and must not change.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::overrides::{EarlierMark, Override};
use crate::moment::Moment;

#[derive(Clone, Debug, Default)]
pub struct Marking {
    /// Tells this assignment's marking from that of others in the same folder.
    pub id: String,
    /// How many actions have been applied.
    pub version: usize,
    pub comments: Vec<SharedComment>,
    /// The marks of each student or team, by their marking key.
    pub students: BTreeMap<String, StudentMarks>,
}

/// A comment that is written once, and can be given to many students.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedComment {
    pub id: String,
    pub text: String,
    pub part: Option<String>,
    /// What the comment adds to the part. It is mostly negative.
    pub share: f64,
}

/// One use of a shared comment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub id: String,
    pub comment_id: String,
    pub place: Option<Place>,
}

/// A line of a student's source, as it was when the remark was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// This is empty unless the assignment has several problems.
    pub problem: String,
    pub file: String,
    pub line: usize,
    #[serde(rename = "source")]
    pub line_text: String,
    pub file_hash: String,
}

#[derive(Clone, Debug, Default)]
pub struct StudentMarks {
    pub entries: BTreeMap<Scope, Entry>,
    pub remarks: Vec<Remark>,
    /// A hash of the code that was marked.
    pub code_hash: String,
    pub is_done: bool,
    pub markers: BTreeSet<String>,
}

/// What one row of `marks.csv` is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Whole,
    /// One member of a team, by their id.
    Member(String),
    /// One problem of a lab, by its name in lower case.
    Problem(String),
}

/// The content of one row of `marks.csv`.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub decision: Override,
    /// For each marked part, its share before the comments' shares are added.
    pub part_bases: BTreeMap<String, f64>,
    /// The cells of the teacher's own columns, by their headings.
    pub other_cells: BTreeMap<String, String>,
}

/// Events that are saved together or not at all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Action {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marker: Option<String>,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// Writes a shared comment, or changes it.
    Define(SharedComment),
    Student {
        key: String,
        code_hash: String,
        change: Change,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Cell {
        scope: Scope,
        value: CellValue,
        /// The computed mark that the marker saw.
        mark: EarlierMark,
    },
    Attach(Remark),
    /// Takes away the remark of this id.
    Detach(String),
    Done(bool),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CellValue {
    Part { name: String, base: Option<f64> },
    Score(Option<f64>),
    Adjust(f64),
    Comment(String),
    Checked(bool),
    Due(Option<Moment>),
    HandedIn(Option<Moment>),
    WaiveLate(bool),
    Other { heading: String, text: String },
}

impl Marking {
    pub fn new(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            ..Self::default()
        }
    }

    pub fn apply(&mut self, action: &Action) {
        for event in &action.events {
            self.apply_event(event, action.marker.as_deref());
        }
        self.version += 1;
    }

    pub fn apply_event(&mut self, event: &Event, marker: Option<&str>) {
        match event {
            Event::Define(comment) => {
                match self
                    .comments
                    .iter_mut()
                    .find(|known| known.id == comment.id)
                {
                    Some(known) => known.clone_from(comment),
                    None => self.comments.push(comment.clone()),
                }
            }
            Event::Student {
                key,
                code_hash,
                change,
            } => {
                let student = self.students.entry(key.clone()).or_default();
                student.markers.extend(marker.map(str::to_owned));
                student.apply(change, code_hash);
            }
        }
    }

    pub fn comment_with_id(&self, id: &str) -> Option<&SharedComment> {
        self.comments.iter().find(|comment| comment.id == id)
    }

    /// The keys of the students who have a comment.
    pub fn keys_with_comment(&self, id: &str) -> Vec<&str> {
        let has_comment =
            |marks: &StudentMarks| marks.remarks.iter().any(|remark| remark.comment_id == id);
        let students = self.students.iter().filter(|(_, marks)| has_comment(marks));
        students.map(|(key, _)| key.as_str()).collect()
    }

    pub fn entry(&self, key: &str, scope: &Scope) -> Option<&Entry> {
        self.students.get(key)?.entries.get(scope)
    }

    /// What a student's comments add to a part. Points for one member are given without them.
    pub fn share_from_comments(&self, key: &str, scope: &Scope, part: &str) -> f64 {
        let student = self.students.get(key).filter(|_| *scope == Scope::Whole);
        let remarks = student.into_iter().flat_map(|marks| &marks.remarks);
        remarks
            .filter_map(|remark| self.comment_with_id(&remark.comment_id))
            .filter(|comment| comment.part.as_deref() == Some(part))
            .map(|comment| comment.share)
            .sum()
    }

    /// Returns `None` if the part is not marked.
    pub fn part_share(&self, key: &str, scope: &Scope, part: &str) -> Option<f64> {
        let base = self.entry(key, scope)?.part_bases.get(part)?;
        Some((base + self.share_from_comments(key, scope, part)).clamp(0.0, 1.0))
    }

    /// One entry as an override, with the shares of its parts.
    pub fn decision(&self, key: &str, scope: &Scope) -> Option<Override> {
        let entry = self.entry(key, scope)?;
        let mut decision = entry.decision.clone();
        for part in entry.part_bases.keys() {
            let share = self.part_share(key, scope, part)?;
            decision.rubric_shares.insert(part.clone(), share);
        }
        Some(decision)
    }
}

impl StudentMarks {
    fn apply(&mut self, change: &Change, code_hash: &str) {
        // Only finishing a student, or giving points anew, says which code the marker has seen.
        let confirms_code = matches!(
            change,
            Change::Done(_)
                | Change::Cell {
                    value: CellValue::Part { .. },
                    ..
                }
        );
        if confirms_code || !self.has_judgement_of_code() {
            code_hash.clone_into(&mut self.code_hash);
        }
        match change {
            Change::Cell { scope, value, mark } => {
                self.entries
                    .entry(scope.clone())
                    .or_default()
                    .set(value, *mark);
            }
            Change::Attach(remark) => self.remarks.push(remark.clone()),
            Change::Detach(id) => self.remarks.retain(|remark| remark.id != *id),
            Change::Done(is_done) => self.is_done = *is_done,
        }
    }

    /// Whether there are points or comments, which other code might not deserve.
    pub fn has_judgement_of_code(&self) -> bool {
        let has_points = |entry: &Entry| !entry.part_bases.is_empty();
        self.is_done || !self.remarks.is_empty() || self.entries.values().any(has_points)
    }
}

impl Entry {
    fn set(&mut self, value: &CellValue, mark: EarlierMark) {
        let decision = &mut self.decision;
        *decision = decision.scaled_to(mark.max_score);
        match value.clone() {
            CellValue::Part { name, base: None } => {
                self.part_bases.remove(&name);
            }
            CellValue::Part {
                name,
                base: Some(base),
            } => {
                self.part_bases.insert(name, base);
            }
            CellValue::Score(score) => {
                decision.score = score;
                decision.replaced_mark = score.map(|_| mark);
            }
            CellValue::Checked(is_checked) => {
                decision.is_checked = is_checked;
                decision.checked_mark = is_checked.then_some(mark);
                // A check confirms the marker's own score too.
                if is_checked && decision.score.is_some() {
                    decision.replaced_mark = Some(mark);
                }
            }
            CellValue::Adjust(points) => decision.adjustment = points,
            CellValue::Comment(text) => decision.comment = text,
            CellValue::Due(time) => decision.due = time,
            CellValue::HandedIn(time) => decision.handed_in = time,
            CellValue::WaiveLate(is_waived) => decision.waives_late_penalty = is_waived,
            CellValue::Other { heading, text } => {
                self.other_cells.insert(heading, text);
            }
        }
    }
}
