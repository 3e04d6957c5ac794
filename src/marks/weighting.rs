//! Computes the share of a problem's mark, from 0 to 1, that a program's case results earn.
//!
//! The mark is divided into parts. A `Part` is some points and the cases that must pass to earn
//! them. In a problem that is a game, some of the mark may be set aside for winning.

use serde::{Deserialize, Serialize};

use super::case_result::CaseResult;
use super::division::Division;
use super::wins::{WinRecord, WinShare, count_winnings};
use crate::problem::{CaseScore, Part};
use crate::verdict::Verdict;

/// The settings that say what one problem's cases are worth.
#[derive(Clone, Debug, PartialEq)]
pub struct Weighting {
    /// The share of its points that a case earns with a presentation error (PE), which is output
    /// that is right except for spacing or letter case.
    pub pe_credit: f64,
    /// How the mark is divided into parts. It is `None` in results from fleetgrade's first release,
    /// which did not record it.
    pub division: Option<Division>,
    /// In a game, the share of the mark for beating each opponent.
    pub wins: Vec<WinShare>,
}

/// What a program earned on one problem.
#[derive(Clone, Debug, Default)]
pub struct Earnings {
    /// The share of the problem's highest mark. It is not rounded.
    pub share: f64,
    /// The points earned by all parts together.
    pub points: f64,
    pub max_points: f64,
    /// What each part earned. The list is empty if all cases count the same.
    pub parts: Vec<PartResult>,
    /// In a game, how the program fared against each opponent.
    pub wins: Vec<WinRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartResult {
    pub name: String,
    pub earned: f64,
    /// The most that the part can earn.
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
    /// Adds up what the case results earn. `cases` is empty for a submission that was not run.
    pub fn earnings(&self, parts: &[Part], cases: &[CaseResult]) -> Earnings {
        let mut points = 0.0;
        let mut part_results = Vec::with_capacity(parts.len());
        for part in parts {
            let earned = self.points_for_part(part, cases).unwrap_or(0.0);
            points += earned;
            part_results.push(PartResult {
                name: part.name.clone(),
                earned,
                points: part.points,
            });
        }
        if all_cases_count_the_same(parts, cases) {
            part_results = Vec::new();
        }

        let max_points: f64 = parts.iter().map(|part| part.points).sum();
        // In a game, a share of the mark is at stake in the wins. The cases divide what is left.
        let winnings = count_winnings(&self.wins, cases);
        let share_left_for_cases = 1.0 - winnings.share_at_stake;
        let share_from_cases = share_left_for_cases * points / max_points;
        Earnings {
            share: winnings.share_won + share_from_cases,
            points,
            max_points,
            parts: part_results,
            wins: winnings.wins,
        }
    }

    /// The points that a part earns. A part with inner parts combines their points. Any other part
    /// earns what its worst case does.
    ///
    /// A part counts only if each of its prerequisite cases has earned something. Otherwise this
    /// returns `None`. That differs from zero points for an inner part, which is then left out when
    /// the points are combined.
    fn points_for_part(&self, part: &Part, cases: &[CaseResult]) -> Option<f64> {
        let has_credit = |&index: &usize| self.credit_for_verdict(cases.get(index)) > 0.0;
        if !part.prerequisite_cases.iter().all(has_credit) {
            return None;
        }

        // The aggregation says how the inner points combine, such as by their sum or their minimum.
        if let Some((aggregation, inner_parts)) = &part.inner_parts {
            let inner_points: Vec<f64> = inner_parts
                .iter()
                .filter_map(|inner_part| self.points_for_part(inner_part, cases))
                .collect();
            let combined_points = aggregation.combine(&inner_points);
            return Some(combined_points.min(part.points));
        }

        let mut lowest_points = part.points;
        for &index in &part.case_indices {
            lowest_points = lowest_points.min(self.points_for_case(part, cases.get(index)));
        }
        Some(lowest_points)
    }

    /// The points that a part would earn if this were its only case. If the case has a score, from
    /// a checker or for its right lines, that score decides, and otherwise the verdict does.
    fn points_for_case(&self, part: &Part, case: Option<&CaseResult>) -> f64 {
        let is_misspaced = case.is_some_and(|result| result.verdict == Verdict::Pe);
        match case.and_then(|result| result.score) {
            Some(CaseScore::Share(share)) if is_misspaced => {
                part.points * share.max(self.pe_credit)
            }
            Some(CaseScore::Points(points)) => points,
            Some(CaseScore::Share(share)) => part.points * share,
            None => part.points * self.credit_for_verdict(case),
        }
    }

    /// The share that a case's verdict earns. `case` is `None` if it was not run.
    fn credit_for_verdict(&self, case: Option<&CaseResult>) -> f64 {
        match case.map(|result| result.verdict) {
            Some(Verdict::Ac) => 1.0,
            Some(Verdict::Pe) => self.pe_credit,
            _ => 0.0,
        }
    }
}

/// Whether every part is one case for one point, so that a list of the parts would say nothing.
fn all_cases_count_the_same(parts: &[Part], cases: &[CaseResult]) -> bool {
    let is_one_case_for_one_point = |part: &Part| {
        part.points == 1.0 && part.case_indices.len() == 1 && part.prerequisite_cases.is_empty()
    };
    parts.iter().all(is_one_case_for_one_point) && cases.iter().all(|case| case.score.is_none())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::marks::rounding::round_points;
    use crate::problem::{GameResult, GameSummary};
    use Verdict::{Ac, Pe, Skip, Wa};

    fn case_results(verdicts: &[Verdict]) -> Vec<CaseResult> {
        let case_result = |&verdict| CaseResult {
            verdict,
            ..CaseResult::default()
        };
        verdicts.iter().map(case_result).collect()
    }

    fn part(points: f64, case_indices: &[usize]) -> Part {
        Part::new("", points, case_indices.to_vec())
    }

    fn mark_out_of_100(weighting: &Weighting, parts: &[Part], cases: &[CaseResult]) -> f64 {
        round_points(100.0 * weighting.earnings(parts, cases).share)
    }

    #[test]
    fn a_part_earns_what_its_worst_case_does() {
        let weighting = Weighting {
            pe_credit: 0.5,
            ..Weighting::default()
        };
        let parts = [part(1.0, &[0]), part(2.0, &[1, 2])];
        let mark = |verdicts| mark_out_of_100(&weighting, &parts, &case_results(verdicts));

        // There are 3 points in all, so each point is a third of the mark.
        assert_eq!(mark(&[Ac, Ac, Ac]), 100.0);
        assert_eq!(mark(&[Ac, Ac, Pe]), 66.67); // 1 point, and half of 2 points
        assert_eq!(mark(&[Ac, Wa, Ac]), 33.33); // 1 point
        assert_eq!(mark(&[Pe, Skip, Skip]), 16.67); // half of 1 point
        assert_eq!(mark(&[]), 0.0);
    }

    #[test]
    fn only_opponents_who_were_played_put_a_share_at_stake() {
        let win_share = |opponent: &str, share| WinShare {
            opponent: opponent.into(),
            share,
        };
        let weighting = Weighting {
            wins: vec![win_share("random", 0.2), win_share("hunt", 0.3)],
            ..Weighting::default()
        };
        let game_against_random = |result| GameSummary {
            opponent: "random".into(),
            result,
        };
        let mut cases = case_results(&[Ac, Ac]);
        cases[0].game = Some(game_against_random(GameResult::Win));
        cases[1].game = Some(game_against_random(GameResult::Draw));

        // `hunt` was never played, so only 20 of the 100 are set aside for winning. The cases earn
        // the other 80, and winning half of the games against `random` earns 10.
        let parts = [part(1.0, &[0]), part(1.0, &[1])];
        assert_eq!(mark_out_of_100(&weighting, &parts, &cases), 90.0);
    }

    /// How many parts the feedback lists with their points.
    fn listed_part_count(parts: &[Part], cases: &[CaseResult]) -> usize {
        Weighting::default().earnings(parts, cases).parts.len()
    }

    #[test]
    fn a_group_is_listed_even_if_it_is_worth_one_point() {
        let parts = [part(1.0, &[0, 1])];
        assert_eq!(listed_part_count(&parts, &case_results(&[Ac, Wa])), 1);
    }

    #[test]
    fn parts_of_one_point_are_listed_if_one_depends_on_another() {
        let mut parts = [part(1.0, &[0]), part(1.0, &[1])];
        parts[1].prerequisite_cases = vec![0];
        assert_eq!(listed_part_count(&parts, &case_results(&[Wa, Ac])), 2);
    }

    #[test]
    fn parts_of_one_point_are_listed_if_a_checker_scored_a_case() {
        let parts = [part(1.0, &[0]), part(1.0, &[1])];
        let mut cases = case_results(&[Ac, Ac]);
        cases[0].score = Some(CaseScore::Share(0.5));
        assert_eq!(listed_part_count(&parts, &cases), 2);
    }

    const CASE_COUNT: usize = 5;

    fn any_part() -> impl Strategy<Value = Part> {
        let any_points = 0.5..9.0;
        let any_case_indices = prop::collection::vec(0..CASE_COUNT, 1..4);
        (any_points, any_case_indices).prop_map(|(points, indices)| part(points, &indices))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn passing_one_more_case_never_lowers_a_mark_or_takes_it_past_the_maximum(
            verdicts in prop::collection::vec(prop::sample::select(vec![Ac, Pe, Wa]), CASE_COUNT),
            parts in prop::collection::vec(any_part(), 1..5),
            case_to_pass in 0..CASE_COUNT,
            pe_credit in 0.0..=1.0,
        ) {
            let weighting = Weighting { pe_credit, ..Weighting::default() };
            let mut cases = case_results(&verdicts);
            let mark_before = mark_out_of_100(&weighting, &parts, &cases);

            cases[case_to_pass].verdict = Ac;
            let mark_after = mark_out_of_100(&weighting, &parts, &cases);
            prop_assert!(mark_before <= mark_after && mark_after <= 100.0);
        }
    }
}
