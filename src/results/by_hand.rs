//! Joins what markers have entered by hand to the rows of the results.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::class_results::Results;
use super::row::Row;
use crate::files;
use crate::marks::{Override, Place, Scope};
use crate::submission::Owner;
use crate::text;

/// A line of a student's source that is longer than this is quoted in part.
const MAX_QUOTED_LINE_CHARS: usize = 300;

/// A shared comment, as one student has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GivenComment {
    /// The id of this use of the comment.
    pub id: String,
    pub comment_id: String,
    pub text: String,
    pub part: Option<String>,
    pub points: f64,
    pub place: Option<Place>,
    /// Whether the file has changed since, so that the line's number means nothing now.
    #[serde(rename = "outdated")]
    pub is_outdated: bool,
}

/// What the marking says about one row, beside its points.
#[derive(Clone, Default)]
pub struct HandMarks {
    pub comments: Vec<GivenComment>,
    /// Whether the student's code has changed since it was marked.
    pub has_changed_code: bool,
    pub is_done: bool,
    pub markers: Vec<String>,
}

impl Row {
    /// A hash of the sources that a marker is shown. It leaves out the files' names, which often hold the id.
    pub fn source_hash(&self) -> String {
        let sources = self
            .problems
            .iter()
            .flat_map(|result| &result.program.sources);
        files::hash(sources.map(|source| &source.text))
    }

    /// Returns `None` if there is no such line.
    pub fn place_at(&self, problem: &str, file: &str, line: usize) -> Option<Place> {
        let source_text = self.source_text(problem, file)?;
        let line_text = source_text.split('\n').nth(line.checked_sub(1)?)?;
        Some(Place {
            problem: problem.to_owned(),
            file: file.to_owned(),
            line,
            line_text: text::one_line(line_text.trim(), MAX_QUOTED_LINE_CHARS),
            file_hash: files::hash([source_text]),
        })
    }

    fn source_text(&self, problem: &str, file: &str) -> Option<&str> {
        let mut results = self.problems.iter();
        let result = results.find(|found| found.label.as_str().eq_ignore_ascii_case(problem))?;
        let source = result
            .program
            .sources
            .iter()
            .find(|found| found.name == file)?;
        Some(&source.text)
    }

    fn still_has(&self, place: &Place) -> bool {
        let source_text = self.source_text(&place.problem, &place.file);
        source_text.is_some_and(|found| files::hash([found]) == place.file_hash)
    }
}

impl Results {
    pub fn hand_marks(&self, row: &Row) -> HandMarks {
        let Some(student) = self.marking.students.get(row.owner.marking_key()) else {
            return HandMarks::default();
        };
        let mut comments = Vec::new();
        for remark in &student.remarks {
            let Some(comment) = self.marking.comment_with_id(&remark.comment_id) else {
                continue;
            };
            let part = self.terms.scheme.part_named(comment.part.as_deref());
            comments.push(GivenComment {
                id: remark.id.clone(),
                comment_id: comment.id.clone(),
                text: comment.text.clone(),
                part: part.map(|found| found.name.clone()),
                points: part.map_or(0.0, |found| found.points_for(comment.share)),
                place: remark.place.clone(),
                is_outdated: remark
                    .place
                    .as_ref()
                    .is_some_and(|place| !row.still_has(place)),
            });
        }
        HandMarks {
            comments,
            has_changed_code: student.has_judgement_of_code()
                && student.code_hash != row.source_hash(),
            is_done: student.is_done,
            markers: student.markers.iter().cloned().collect(),
        }
    }

    /// What was entered for an owner in `marks.csv` or on the page, as an override.
    pub fn entered_override(&self, owner: &Owner) -> Option<Override> {
        let key = owner.marking_key();
        let scopes = self.marking.students.get(key)?.entries.keys();
        let mut entered = self
            .marking
            .decision(key, &Scope::Whole)
            .unwrap_or_default();
        for scope in scopes {
            let decision = self.marking.decision(key, scope)?;
            match scope {
                Scope::Whole => {}
                Scope::Member(id) => {
                    entered.members.insert(id.clone(), decision);
                }
                Scope::Problem(name) => {
                    let problem = self.terms.problem_named(name);
                    let label = problem.map_or(name.as_str(), |found| found.label.as_str());
                    entered.problems.insert(label.to_owned(), decision);
                }
            }
        }
        (entered != Override::default()).then_some(entered)
    }

    /// The decisions of all markers about an owner. Fails if they contradict each other.
    pub fn all_decisions(&self, owner: &Owner) -> Result<Option<Override>> {
        let Some(from_files) = self.overrides.get(&owner.id) else {
            return Ok(self.entered_override(owner));
        };
        let mut decisions = self.entered_override(owner).unwrap_or_default();
        // A comment's points must not be shown to the student without being taken.
        for part in from_files.rubric_shares.keys() {
            let key = owner.marking_key();
            let change = self.marking.share_from_comments(key, &Scope::Whole, part);
            if change != 0.0 {
                let share = decisions.rubric_shares.entry(part.clone());
                share.or_insert((1.0 + change).clamp(0.0, 1.0));
            }
        }
        if decisions == Override::default() {
            return Ok(Some(from_files.clone()));
        }
        decisions.merge(from_files).with_context(|| {
            format!(
                "for {}, the overrides disagree with what was entered in marks.csv or on the page",
                text::printable(&owner.id)
            )
        })?;
        Ok(Some(decisions))
    }

    pub fn check_that_markers_agree(&self) -> Result<()> {
        for owner in self.owners() {
            self.all_decisions(owner)?;
        }
        Ok(())
    }
}
