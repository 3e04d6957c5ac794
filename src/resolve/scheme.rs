//! The scheme of marks that the settings and the problem's own files give.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::exercise::Exercise;
use super::settings::Settings;
use crate::marks::{Division, Group, Scheme, Weighting, WinShare};
use crate::packages::jutge_parts;
use crate::problem::Problem;
use crate::text;

pub fn scheme(settings: &Settings) -> Scheme {
    Scheme {
        max_score: settings.max_score.map_or(100.0, |score| score.0),
        late_penalty: settings.late_penalty.map_or(0.0, |penalty| penalty.0),
        late_per_day: settings.late_per_day.map_or(0.0, |penalty| penalty.0),
        due: settings.due,
    }
}

/// How the cases with these `names` are paid.
pub fn weighting(exercise: &Exercise, problem: &Problem, names: &[&str]) -> Result<Weighting> {
    let settings = &exercise.settings;
    let division = division(problem, names, settings, exercise.set.as_deref())?;
    ensure!(
        division.parts(names).iter().any(|part| part.points > 0.0),
        "no case is worth any points; give one a weight"
    );
    Ok(Weighting {
        pe_credit: settings.pe_credit.map_or(0.0, |credit| credit.0),
        division: Some(division),
        wins: win_shares(problem, settings)?,
    })
}

/// The settings divide the mark if they have weights or groups, or else the files beside the cases do.
fn division(
    problem: &Problem,
    names: &[&str],
    settings: &Settings,
    set: Option<&Path>,
) -> Result<Division> {
    if let Some(folder) = set.filter(|_| settings.weights.is_empty() && settings.groups.is_empty())
    {
        let parts = match &problem.scoring {
            Some(scoring) => Some(scoring.parts(names)?),
            None => jutge_parts(folder, names)?,
        };
        if let Some(parts) = parts {
            return Ok(Division::Parts {
                cases: names.iter().map(|&name| name.to_owned()).collect(),
                parts,
            });
        }
    }
    let group = |own: &super::settings::GroupSettings| Group {
        name: own.name.clone(),
        cases: own.cases.clone(),
        points: own.points.0,
    };
    let division = Division::Patterns {
        weights: settings
            .weights
            .iter()
            .map(|(pattern, weight)| (pattern.clone(), weight.0))
            .collect(),
        groups: settings.groups.iter().map(group).collect(),
    };
    let key = if settings.weights.is_empty() {
        "groups"
    } else {
        "weights"
    };
    division
        .check_patterns(names)
        .with_context(|| settings.origin(key))?;
    Ok(division)
}

fn win_shares(problem: &Problem, settings: &Settings) -> Result<Vec<WinShare>> {
    let known = problem
        .referee()
        .map_or(&[][..], |referee| referee.opponents());
    let file = settings.origin("wins");
    if let Some(unknown) = settings
        .wins
        .keys()
        .find(|name| !known.contains(&name.as_str()))
    {
        bail!(
            "{file}: [wins] names `{unknown}`, and this problem's opponents are: {}",
            text::list(known)
        );
    }
    ensure!(
        settings.wins.values().map(|percent| percent.0).sum::<f64>() < 100.01,
        "{file}: [wins] adds up to over 100"
    );
    let share = |name: &str| {
        settings
            .wins
            .get(name)
            .map_or(0.0, |percent| percent.0 / 100.0)
    };
    Ok(known
        .iter()
        .map(|&name| WinShare {
            opponent: name.to_owned(),
            share: share(name),
        })
        .collect())
}
