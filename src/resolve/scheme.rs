//! Works out from the settings how marks are given: for the whole assignment, and for each case.
//!
//! A division says how a problem's mark is split into parts. Each part has some cases and points.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use super::rubric::rubric_parts;
use super::settings::Settings;
use super::setup::ProblemSetup;
use super::values::{Fraction, MaxScore, Minutes, Percent};
use crate::marks::{Division, Group, Scheme, Weighting, WinShare};
use crate::packages::read_jutge_scores;
use crate::problem::Problem;
use crate::text;

const DEFAULT_MAX_SCORE: f64 = 100.0;

/// The percentages under `[wins]` may add up to 100. The limit is slightly more, to allow for
/// rounding errors.
const WIN_PERCENT_LIMIT: f64 = 100.01;

/// The full mark, the deadline and the penalties for lateness.
pub fn marking_scheme(settings: &Settings) -> Scheme {
    Scheme {
        max_score: settings
            .max_score
            .map_or(DEFAULT_MAX_SCORE, MaxScore::value),
        rubric: rubric_parts(settings),
        late_penalty: settings.late_penalty.map_or(0.0, Percent::value),
        late_per_day: settings.late_per_day.map_or(0.0, Percent::value),
        due: settings.due,
        zone: settings.zone,
        grace_minutes: settings.grace.map_or(0.0, Minutes::value),
    }
}

/// What each of a problem's cases is worth.
pub fn weighting(
    setup: &ProblemSetup,
    problem: &Problem,
    case_names: &[&str],
) -> Result<Weighting> {
    let settings = &setup.settings;
    let division = match division_from_problem_files(setup, problem, case_names)? {
        Some(division) => division,
        None => division_from_settings(settings, case_names)?,
    };
    let parts = division.parts(case_names);
    ensure!(
        parts.iter().any(|part| part.points > 0.0),
        "no case is worth any points; give one a weight"
    );

    Ok(Weighting {
        // This is the share of a case's points that a presentation error ("PE") earns. Such an
        // output is right except for its spacing or letter case.
        pe_credit: settings.pe_credit.map_or(0.0, Fraction::value),
        division: Some(division),
        wins: win_shares(problem, settings)?,
    })
}

/// The division that a downloaded problem brings with it. ICPC packages and Jutge.org problems can
/// have files that give points to groups of cases.
///
/// Returns `None` if there are no such files, or if the teacher's weights or groups replace them.
fn division_from_problem_files(
    setup: &ProblemSetup,
    problem: &Problem,
    case_names: &[&str],
) -> Result<Option<Division>> {
    let Some(set_folder) = &setup.set_folder else {
        return Ok(None);
    };
    if !weights_by_pattern(&setup.settings).is_empty() || !setup.settings.groups.is_empty() {
        return Ok(None);
    }

    let parts = match &problem.scoring {
        // Only an ICPC package has a `scoring`, which was read along with the package.
        Some(scoring) => Some(scoring.parts(case_names)?),
        None => read_jutge_scores(set_folder, case_names)?,
    };
    Ok(parts.map(|parts| Division::Parts {
        cases: case_names.iter().map(|&name| name.to_owned()).collect(),
        parts,
    }))
}

/// How the settings `[weights]` and `[[groups]]` divide the mark. Both choose cases by patterns
/// such as `big-*`, and the patterns are checked against the names of the cases.
fn division_from_settings(settings: &Settings, case_names: &[&str]) -> Result<Division> {
    let weights = weights_by_pattern(settings);
    let groups = settings
        .groups
        .iter()
        .map(|group| Group {
            name: group.name.clone(),
            cases: group.cases.clone(),
            points: group.points.value(),
        })
        .collect();
    let division = Division::Patterns { weights, groups };

    // An error names the settings file that the faulty key came from.
    let key_to_blame = if settings.weights.is_empty() {
        "groups"
    } else {
        "weights"
    };
    division
        .check_patterns(case_names)
        .with_context(|| settings.describe_origin(key_to_blame))?;
    Ok(division)
}

/// The weights under `[weights]` and under `[cases]`. Where both have a pattern, `[cases]` counts.
fn weights_by_pattern(settings: &Settings) -> BTreeMap<String, f64> {
    let mut weights = BTreeMap::new();
    for (pattern, weight) in &settings.weights {
        weights.insert(pattern.clone(), weight.value());
    }
    weights.extend(settings.cases.weights());
    weights
}

/// In some problems the student's program plays games against built-in opponents. Returns, for each
/// opponent, the share of the mark that beating that opponent is worth.
fn win_shares(problem: &Problem, settings: &Settings) -> Result<Vec<WinShare>> {
    let opponents = match problem.referee() {
        Some(referee) => referee.opponents(),
        None => &[],
    };

    // The origin names the settings file that has `[wins]`, for the messages.
    let origin = settings.describe_origin("wins");
    for name in settings.wins.keys() {
        if !opponents.contains(&name.as_str()) {
            bail!(
                "{origin}: [wins] names `{name}`, and this problem's opponents are: {}",
                text::list(opponents)
            );
        }
    }
    let total_percent: f64 = settings.wins.values().map(|percent| percent.value()).sum();
    ensure!(
        total_percent < WIN_PERCENT_LIMIT,
        "{origin}: [wins] adds up to over 100"
    );

    let mut shares = Vec::new();
    for &opponent in opponents {
        let percent = settings
            .wins
            .get(opponent)
            .map_or(0.0, |percent| percent.value());
        shares.push(WinShare {
            opponent: opponent.to_owned(),
            share: percent / 100.0,
        });
    }
    Ok(shares)
}
