//! What a grading takes over from the last one of the same problem in its folder.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::class_doubts::mark;
use super::folder::ReportFolder;
use super::remarks;
use crate::log::Log;
use crate::marks::{LateTerms, Override, OverrideRow, match_overrides};
use crate::results::{self, Results};
use crate::text;

pub struct Inheritance {
    earlier: Option<Results>,
    keeps_rows: bool,
    overrides: BTreeMap<String, Override>,
}

impl Inheritance {
    /// `ids` are the whole class's, even where only one student is graded and the other rows are kept.
    /// Overrides that are `given` replace all the earlier ones.
    pub fn find(
        folder: Option<&ReportFolder>,
        blank: &Results,
        ids: &[&str],
        keeps_rows: bool,
        given: Option<&[OverrideRow]>,
        log: &dyn Log,
    ) -> Result<Self> {
        let earlier = folder
            .and_then(|folder| folder.stored.clone())
            .filter(|own| results::is_same_problem(own, blank));
        let mut ids: BTreeSet<&str> = ids.iter().copied().collect();
        if keeps_rows && let Some(earlier) = &earlier {
            ids.extend(earlier.ids());
        }
        let ids: Vec<&str> = ids.into_iter().collect();
        let max_score = blank.settings.scheme.max_score;
        let keep = |results: &Results, place: String| {
            let overrides = results.overrides(max_score);
            if !overrides.is_empty() {
                log.note(&format!("keeping {} from {place}", text::count(overrides.len(), "override")));
            }
            overrides
        };
        let overrides = match (given, &earlier) {
            (Some(rows), _) => {
                let mut given = match_overrides(rows, &ids, max_score, &blank.shares())?;
                for (id, before) in earlier.iter().flat_map(|own| own.overrides(max_score)) {
                    given.entry(id).and_modify(|own| own.inherit(&before));
                }
                given
            }
            (None, Some(earlier)) => keep(earlier, "the earlier results".to_owned()),
            (None, None) => match folder.and_then(|folder| folder.in_history(blank)) {
                Some((path, results)) => keep(&results, path.display().to_string()),
                None => BTreeMap::new(),
            },
        };
        if let Some(folder) = folder {
            folder.check(&ids)?;
        }
        Ok(Self { earlier, keeps_rows, overrides })
    }

    /// Joins the kept rows to the new ones, and marks them all on one scheme.
    pub fn mark(&self, results: &mut Results, lateness: LateTerms) {
        if let Some(earlier) =
            self.earlier.as_ref().filter(|own| self.keeps_rows && own.graded_from != results.graded_from)
        {
            let own = std::mem::replace(&mut results.graded_from, earlier.graded_from.clone());
            results.submissions.iter_mut().for_each(|row| row.graded_from.clone_from(&own));
        }
        if self.keeps_rows
            && let Some(earlier) = &self.earlier
        {
            results::keep_other_rows(results, earlier);
            results.settings.roster |= earlier.settings.roster;
            results.settings.scheme.set_lateness(lateness, &earlier.settings.scheme);
        }
        mark(results, self.overrides.clone());
    }

    pub fn tell_changes(&self, results: &Results, log: &dyn Log) {
        if let Some(earlier) = &self.earlier {
            log.note(&remarks::changed_marks(earlier, results));
            for change in results::changed_terms(earlier, results) {
                log.warn(&remarks::term_text(&change));
            }
        }
    }
}
