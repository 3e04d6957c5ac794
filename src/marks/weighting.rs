//! What the cases of one problem earn.

use serde::{Deserialize, Serialize};

use super::division::Division;
use super::wins::{WinShare, Wins, winnings};
use crate::compare::DifferingLine;
use crate::problem::{CaseScore, Game, Part};
use crate::verdict::Verdict;

/// How one problem's cases are paid.
#[derive(Clone, Debug, PartialEq)]
pub struct Weighting {
    /// What a case earns that is right but for spacing or letter case.
    pub pe_credit: f64,
    /// The first release's results do not record it.
    pub division: Option<Division>,
    pub wins: Vec<WinShare>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: u64,
    pub memory_kib: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<Game>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<CaseScore>,
    /// Why it failed, if it did.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<DifferingLine>,
    /// The start of what it printed, and both ends of its standard error, if it failed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// Equal for equal wrong outputs, on a case whose answer no built-in reference confirms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_hash: Option<String>,
}

/// A place where the source breaks one of the teacher's rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breach {
    /// The name or the construct.
    pub rule: String,
    pub file: String,
    /// `None` for what is required and missing.
    pub line: Option<usize>,
    /// Which of the `[[rules]]` it is, from 1.
    pub number: usize,
    /// In percent of the earned mark.
    pub penalty: f64,
    pub message: String,
}

/// The part of a mark that breaches leave. Each rule costs its penalty once, and penalties add up.
pub fn left_after(breaches: &[Breach]) -> f64 {
    let lost: f64 = breaches
        .chunk_by(|a, b| a.number == b.number)
        .map(|rule| rule[0].penalty)
        .sum();
    (1.0 - lost / 100.0).max(0.0)
}

#[derive(Clone, Debug, Default)]
pub struct Earned {
    /// Of the highest mark, not rounded.
    pub share: f64,
    pub points: f64,
    pub max_points: f64,
    /// Empty where all the cases count alike.
    pub parts: Vec<PartResult>,
    pub wins: Vec<Wins>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartResult {
    pub name: String,
    pub earned: f64,
    pub points: f64,
}

impl Default for Weighting {
    fn default() -> Self {
        Self {
            pe_credit: 0.0,
            division: Some(Division::default()),
            wins: Vec::new(),
        }
    }
}

impl Weighting {
    /// `cases` is empty for a submission that was not run.
    pub fn earned(&self, parts: &[Part], cases: &[CaseResult]) -> Earned {
        let result = |part: &Part| PartResult {
            name: part.name.clone(),
            earned: self.paid(part, cases).unwrap_or(0.0),
            points: part.points,
        };
        let results: Vec<PartResult> = parts.iter().map(result).collect();
        let points = results.iter().fold(0.0, |sum, part| sum + part.earned);
        let max_points: f64 = results.iter().map(|part| part.points).sum();
        let games = winnings(
            &self.wins,
            &cases
                .iter()
                .map(|case| case.game.as_ref())
                .collect::<Vec<_>>(),
        );
        let are_alike = parts
            .iter()
            .all(|part| part.points == 1.0 && part.cases.len() == 1 && part.needs.is_empty())
            && cases.iter().all(|case| case.score.is_none());
        let share = games.won + (1.0 - games.at_stake) * points / max_points;
        Earned {
            share,
            points,
            max_points,
            parts: if are_alike { Vec::new() } else { results },
            wins: games.wins,
        }
    }

    /// `None` for a part whose needs are not met.
    fn paid(&self, part: &Part, cases: &[CaseResult]) -> Option<f64> {
        let credit = |&at: &usize| match cases.get(at).map(|case| case.verdict) {
            Some(Verdict::Ac) => 1.0,
            Some(Verdict::Pe) => self.pe_credit,
            _ => 0.0,
        };
        let of_case = |at: &usize| match cases.get(*at).and_then(|case| case.score) {
            Some(CaseScore::Points(points)) => points,
            Some(CaseScore::Share(share)) => part.points * share,
            None => part.points * credit(at),
        };
        let paid = match &part.inner {
            Some((aggregation, inner)) => aggregation.of(&inner
                .iter()
                .filter_map(|own| self.paid(own, cases))
                .collect::<Vec<_>>()),
            None => part.cases.iter().map(of_case).fold(part.points, f64::min),
        };
        part.needs
            .iter()
            .all(|at| credit(at) > 0.0)
            .then_some(paid.min(part.points))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::marks::rounding::rounded;
    use crate::problem::GameResult;
    use Verdict::{Ac, Pe, Skip, Wa};

    fn cases(verdicts: &[Verdict]) -> Vec<CaseResult> {
        verdicts
            .iter()
            .map(|&verdict| CaseResult {
                verdict,
                ..CaseResult::default()
            })
            .collect()
    }

    fn part(points: f64, cases: &[usize]) -> Part {
        Part::of("", points, cases.to_vec())
    }

    #[test]
    fn a_part_pays_for_its_worst_case() {
        let weighting = Weighting {
            pe_credit: 0.5,
            ..Weighting::default()
        };
        let parts = [part(1.0, &[0]), part(2.0, &[1, 2])];
        for (verdicts, score) in [
            (&[Ac, Ac, Ac][..], 10.0),
            (&[Ac, Ac, Pe], 6.67),
            (&[Ac, Wa, Ac], 3.33),
            (&[Pe, Skip, Skip], 1.67),
            (&[], 0.0),
        ] {
            assert_eq!(
                rounded(10.0 * weighting.earned(&parts, &cases(verdicts)).share),
                score,
                "{verdicts:?}"
            );
        }
    }

    #[test]
    fn wins_pay_their_share_and_an_opponent_who_was_never_met_takes_none() {
        let wins = [("random", 0.2), ("hunt", 0.3)].map(|(name, share)| WinShare {
            opponent: name.into(),
            share,
        });
        let weighting = Weighting {
            wins: wins.into(),
            ..Weighting::default()
        };
        let mut played = cases(&[Ac, Ac]);
        for (case, result) in played.iter_mut().zip([GameResult::Win, GameResult::Draw]) {
            case.game = Some(Game {
                opponent: "random".into(),
                result,
            });
        }
        assert_eq!(
            rounded(
                100.0
                    * weighting
                        .earned(&[part(1.0, &[0]), part(1.0, &[1])], &played)
                        .share
            ),
            90.0
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn passing_one_more_case_never_lowers_a_mark_or_takes_it_past_the_maximum(
            verdicts in prop::collection::vec(prop::sample::select(vec![Ac, Pe, Wa]), 5),
            layout in prop::collection::vec((0.5..9.0, prop::collection::vec(0..5usize, 1..4)), 1..5),
            mended in 0..5usize, pe_credit in 0.0..=1.0,
        ) {
            let weighting = Weighting { pe_credit, ..Weighting::default() };
            let parts: Vec<Part> = layout.iter().map(|(points, cases)| part(*points, cases)).collect();
            let mut results = cases(&verdicts);
            let before = rounded(100.0 * weighting.earned(&parts, &results).share);
            results[mended].verdict = Ac;
            prop_assert!((before..=100.0).contains(&rounded(100.0 * weighting.earned(&parts, &results).share)));
        }
    }
}
