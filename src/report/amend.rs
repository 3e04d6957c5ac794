//! What can change in saved results with no program run again.

use anyhow::Result;

use super::class_doubts::mark;
use super::gradebook::Gradebook;
use crate::marks::{LateTerms, OverrideRow, match_overrides};
use crate::results::Results;

pub struct Amendment<'a> {
    pub lateness: LateTerms,
    pub reveal: bool,
    pub gradebook: Option<&'a Gradebook>,
    /// They replace all the earlier ones.
    pub overrides: Option<Vec<OverrideRow>>,
}

impl Amendment<'_> {
    /// `None` if it changes nothing.
    pub fn applied_to(&self, saved: &Results) -> Result<Option<Results>> {
        let (mut results, max_score) = (saved.clone(), saved.settings.scheme.max_score);
        results.settings.scheme.set_lateness(self.lateness, &saved.settings.scheme);
        results.reveal |= self.reveal;
        let has_learnt = self.gradebook.is_some_and(|sheet| sheet.inform(&mut results));
        let has_new_terms = results.settings != saved.settings || results.reveal != saved.reveal;
        let overrides = match &self.overrides {
            Some(rows) => match_overrides(rows, &saved.ids(), max_score, &saved.shares())?,
            None if has_learnt || has_new_terms => saved.overrides(max_score),
            None => return Ok(None),
        };
        mark(&mut results, overrides);
        Ok(Some(results))
    }
}
