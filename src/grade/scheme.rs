//! From the verdicts of the cases to a mark.

use anyhow::{Context, Result, ensure};
use globset::{GlobBuilder, GlobMatcher};

use super::exam::Exam;
use super::results::{CaseResult, PartResult, Wins};
use crate::problem::{GameResult, Part};
use crate::settings::Settings;
use crate::text;
use crate::verdict::Verdict;

pub struct Scheme {
    pub max_score: f64,
    pub pe_credit: f64,
    parts: Vec<Part>,
    /// Each opponent, with the share of the mark that wins against it give.
    opponents: Vec<(&'static str, f64)>,
}

pub struct Mark {
    pub score: f64,
    pub points: f64,
    pub max_points: f64,
    pub parts: Vec<PartResult>,
    pub wins: Vec<Wins>,
}

/// Marks have two decimals.
pub fn rounded(score: f64) -> f64 {
    (score * 100.0).round() / 100.0 + 0.0
}

impl Scheme {
    /// The settings divide the mark if they have weights or groups, or else `stored` parts do.
    pub fn new(exam: &Exam, settings: &Settings, stored: Option<Vec<Part>>) -> Result<Self> {
        let names: Vec<&str> = exam.cases().map(|case| case.name.as_str()).collect();
        let in_file = || settings.path.display().to_string();
        let parts = match stored.filter(|_| settings.weights.is_empty() && settings.groups.is_empty()) {
            Some(parts) => parts,
            None => parts_of(&names, settings).with_context(in_file)?,
        };
        ensure!(parts.iter().any(|part| part.points > 0.0), "no case is worth any points; give one a weight");

        let known = exam.problem.about().opponents;
        if let Some(unknown) = settings.wins.keys().find(|name| !known.contains(&name.as_str())) {
            anyhow::bail!(
                "{}: [wins] names `{unknown}`, and this problem's opponents are: {}",
                in_file(),
                text::list(known)
            );
        }
        let share = |name: &str| settings.wins.get(name).map_or(0.0, |percent| percent.0 / 100.0);
        ensure!(
            known.iter().map(|name| share(name)).sum::<f64>() < 1.0001,
            "{}: [wins] adds up to over 100",
            in_file()
        );
        Ok(Self {
            max_score: settings.max_score.map_or(100.0, |score| score.0),
            pe_credit: settings.pe_credit.map_or(0.0, |credit| credit.0),
            parts,
            opponents: known.iter().map(|&name| (name, share(name))).collect(),
        })
    }

    pub fn mark(&self, cases: &[CaseResult]) -> Mark {
        let credit = |&at: &usize| match cases[at].verdict {
            Verdict::Ac => 1.0,
            Verdict::Pe => self.pe_credit,
            _ => 0.0,
        };
        let result = |part: &Part| PartResult {
            name: part.name.clone(),
            earned: part.points * part.cases.iter().map(credit).fold(1.0, f64::min),
            points: part.points,
        };
        let mut parts: Vec<PartResult> = self.parts.iter().map(result).collect();
        let (points, max_points) =
            parts.iter().fold((0.0, 0.0), |sums, part| (sums.0 + part.earned, sums.1 + part.points));
        if self.parts.iter().all(|part| part.points == 1.0 && part.cases.len() == 1) {
            parts = Vec::new();
        }
        // A case with no game is a loss against every opponent, and an opponent who was never met gives no share.
        let forfeits = cases.iter().filter(|case| case.game.is_none()).count();
        let (mut wins, mut share, mut share_for_cases) = (Vec::new(), 0.0, 1.0);
        for &(opponent, weight) in &self.opponents {
            let games = cases.iter().flat_map(|case| &case.game).filter(|game| game.opponent == opponent);
            let (won, played) =
                (games.clone().filter(|game| game.result == GameResult::Win).count(), games.count());
            if played + forfeits > 0 {
                let rate = won as f64 / played.max(1) as f64;
                (share, share_for_cases) = (share + weight * rate, share_for_cases - weight);
                wins.extend((played > 0).then(|| Wins { opponent: opponent.to_owned(), won, played, rate }));
            }
        }
        let score = rounded(self.max_score * (share + share_for_cases * points / max_points));
        Mark { score, points, max_points, parts, wins }
    }
}

/// A case in a group counts only through it. Any other weighs 1, or what its longest pattern says.
fn parts_of(names: &[&str], settings: &Settings) -> Result<Vec<Part>> {
    let cases_of = |pattern: &String| {
        let glob: GlobMatcher = GlobBuilder::new(pattern).case_insensitive(true).build()?.compile_matcher();
        let is_match = |name: &str| {
            name == pattern || std::path::Path::new(name).ancestors().any(|part| glob.is_match(part))
        };
        let cases: Vec<usize> = (0..names.len()).filter(|&at| is_match(names[at])).collect();
        ensure!(!cases.is_empty(), "`{pattern}` matches no case; the cases are {}", text::list(names));
        Ok(cases)
    };
    let mut weights = vec![Some(1.0); names.len()];
    let mut patterns: Vec<_> = settings.weights.iter().collect();
    patterns.sort_by_key(|(pattern, _)| (names.contains(&pattern.as_str()), pattern.len()));
    for (pattern, weight) in patterns {
        cases_of(pattern)?.into_iter().for_each(|at| weights[at] = Some(weight.0));
    }
    let mut groups = Vec::new();
    for group in &settings.groups {
        let cases = group.cases.iter().map(cases_of).collect::<Result<Vec<_>>>()?.concat();
        ensure!(!cases.is_empty(), "the group `{}` has no cases", group.name);
        cases.iter().for_each(|&at| weights[at] = None);
        groups.push(Part { name: group.name.clone(), points: group.points.0, cases });
    }
    let single = |(at, weight): (usize, Option<f64>)| {
        Some(Part { name: names[at].to_owned(), points: weight?, cases: vec![at] })
    };
    Ok(weights.into_iter().enumerate().filter_map(single).chain(groups).collect())
}
