//! `Results`, and how it is read from its file.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::row::Row;
use super::terms::{Terms, is_default};
use crate::marks::{Override, Replaced, rounded};
use crate::problem::Case;
use crate::sandbox::Confinement;
use crate::{files, text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub problem: Option<String>,
    /// Tells apart the problems that are named after folders of the same name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub problem_place: Option<String>,
    /// Whether a game stands in for answers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interactive: bool,
    pub cases_hash: String,
    /// False if grading was interrupted, and some submissions have no row.
    pub complete: bool,
    /// Whether the feedback may quote hidden cases.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reveal: bool,
    /// The arguments that tell `diff` where the submissions and the cases were, and how they were judged.
    #[serde(default, skip_serializing_if = "is_default")]
    pub graded_from: Vec<String>,
    pub settings: Terms,
    pub confinement: Confinement,
    pub cases: Vec<CaseInfo>,
    /// For each mistake that some row names.
    pub advice: BTreeMap<String, String>,
    /// Those of a lab.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<LabPart>,
    pub submissions: Vec<Row>,
    /// The overrides of students who have no row, for when they have one again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waiting_overrides: BTreeMap<String, Override>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LabPart {
    pub name: String,
    pub points: f64,
    /// What it is graded on. Its rows are inside the students'.
    pub results: Results,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseInfo {
    pub name: String,
    pub public: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_hash: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub excerpt: Option<CaseExcerpt>,
}

/// The start of a case, for the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseExcerpt {
    pub input: String,
    pub expected: String,
    /// Quoted as in a shell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: String,
    /// How many it gives the program or expects of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: usize,
}

impl CaseExcerpt {
    pub fn of(case: &Case) -> Self {
        let arguments = shlex::try_join(case.input.arguments.iter().map(String::as_str)).unwrap_or_default();
        Self {
            input: text::excerpt(&case.input.stdin, 40, 1200),
            expected: text::excerpt(&case.expected.stdout, 12, 400),
            arguments: text::one_line(arguments, 1200),
            files: case.input.files.len() + case.expected.files.len(),
        }
    }
}

impl Results {
    pub const FORMAT: u32 = 1;

    pub fn read(path: &Path) -> Result<Self> {
        let mut results: Self = files::read_versioned(path, Self::FORMAT)?;
        if results.is_from_first_release() {
            results.fill_in_later_fields();
        }
        Ok(results)
    }

    pub(super) fn is_from_first_release(&self) -> bool {
        self.settings.scheme.division.is_none()
    }

    /// The first release kept these facts only in its wording.
    fn fill_in_later_fields(&mut self) {
        self.interactive = self.settings.conditions.compare == "referee";
        for row in &mut self.submissions {
            row.student_notes = row.notes.clone();
            row.student_notes.retain(|note| note.starts_with("took") || note.starts_with("left out"));
        }
    }

    pub fn ids(&self) -> Vec<&str> {
        self.submissions.iter().map(|row| row.id.as_str()).collect()
    }

    /// Every override here, in proportion if the highest mark is now another.
    pub fn overrides(&self, max_score: f64) -> BTreeMap<String, Override> {
        let earlier_max = self.settings.scheme.max_score;
        let scale = |score: f64| {
            if max_score == earlier_max { score } else { rounded(score * max_score / earlier_max) }
        };
        let rescale = |own: &mut Override, row: Option<&Row>| {
            let replaced = own.replaced.or(row.map(|row| Replaced { computed_score: row.computed_score }));
            own.replaced = replaced.map(|own| Replaced { computed_score: own.computed_score.map(scale) });
            // Only an edit to the file gives a score out of range.
            own.score = own.score.filter(|score| (0.0..=earlier_max).contains(score)).map(scale);
            own.adjust = scale(own.adjust);
        };
        let of_rows =
            self.submissions.iter().filter_map(|row| Some((&row.id, row.teacher.as_ref()?, Some(row))));
        let scaled = |(id, own, row): (&String, &Override, Option<&Row>)| {
            let mut own = own.clone();
            rescale(&mut own, row);
            own.problems
                .iter_mut()
                .for_each(|(name, part)| rescale(part, row.and_then(|row| row.problem_named(name))));
            (id.clone(), own)
        };
        self.waiting_overrides.iter().map(|(id, own)| (id, own, None)).chain(of_rows).map(scaled).collect()
    }
}
