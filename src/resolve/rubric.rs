//! Checks the setting `[rubric]`, and puts its points on the scale of the highest mark.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::settings::Settings;
use crate::marks::RubricPart;
use crate::results::Column;
use crate::store::RESERVED_HEADINGS;
use crate::submission::ID_HEADINGS;
use crate::text;

/// Sums such as 0.1 + 0.2 are a little off.
const SUM_ERROR: f64 = 1e-9;

/// `settings` are those of one file.
pub fn check_rubric(settings: &Settings) -> Result<()> {
    if settings.rubric.is_empty() {
        return Ok(());
    }
    let max_score = settings
        .max_score
        .context("the points under [rubric] are a part of `max-score`; set that above them")?;
    let mut headings = BTreeSet::new();
    for (name, points) in &settings.rubric {
        ensure!(
            points.value() > 0.0,
            "`{name}` under [rubric] needs more than 0 points"
        );
        let heading = text::plain_words(name);
        let is_free = matches!(Column::with_heading(name, &[]), Column::Other(_))
            && ![RESERVED_HEADINGS, ID_HEADINGS, &[""]]
                .concat()
                .contains(&heading.as_str());
        ensure!(
            is_free && headings.insert(heading),
            "`{name}` under [rubric] would be mistaken for another column of marks.csv; rename it"
        );
    }
    let total: f64 = settings.rubric.values().map(|points| points.value()).sum();
    ensure!(
        total <= max_score.value() + SUM_ERROR,
        "[rubric] adds up to {}, which is more than `max-score`",
        text::format_number(total)
    );
    Ok(())
}

/// `settings` are merged, so their `max-score` may come from a flag.
pub fn rubric_parts(settings: &Settings) -> Vec<RubricPart> {
    let factor = match (settings.max_score, settings.max_score_beside_rubric) {
        (Some(present), Some(written)) => present.value() / written.value(),
        _ => 1.0,
    };
    let parts = settings.rubric.iter().map(|(name, points)| RubricPart {
        name: name.clone(),
        points: points.value() * factor,
    });
    parts.collect()
}
