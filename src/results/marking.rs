//! Gives the rows their marks, from their runs, the scheme and the overrides alone.

use std::collections::BTreeMap;

use super::document::{LabPart, Results};
use super::row::Row;
use crate::marks::{Division, Override, Scheme, left_after, rounded};
use crate::problem::Part;
use crate::text::same_id;
use crate::verdict::Verdict;

impl Results {
    pub fn mark(&mut self, mut overrides: BTreeMap<String, Override>) {
        let mut rows = std::mem::take(&mut self.submissions);
        for row in &mut rows {
            row.teacher = overrides.remove(&row.id);
        }
        let shares = self.shares();
        for (part, (_, share)) in self.problems.iter_mut().zip(shares) {
            part.results.settings.scheme.max_score = share;
        }
        let marker = Marker::of(self);
        let parts: Vec<(&LabPart, Marker)> =
            self.problems.iter().map(|part| (part, Marker::of(&part.results))).collect();
        let scheme = &self.settings.scheme;
        for row in &mut rows {
            if row.teacher.is_none() {
                let other_spelling = overrides.keys().find(|id| same_id(id, &row.id)).cloned();
                row.teacher = other_spelling.and_then(|id| overrides.remove(&id));
            }
            let (computed, counted) = match parts.is_empty() {
                true => marker.share(row).map(|share| (share, share)).unzip(),
                false => total(row, &parts),
            };
            let scaled = |share: f64| rounded(scheme.max_score * share);
            (row.max_score, row.computed_score) = (scheme.max_score, computed.map(scaled));
            let earned = counted.map(scaled);
            deduct_lateness(row, scheme, earned.unwrap_or_default());
            row.score = scheme.final_score(earned.map(|own| own - row.late_deduction), row.teacher.as_ref());
            if let Some(teacher) = &mut row.teacher {
                teacher.compare_with(row.computed_score);
            }
        }
        (self.submissions, self.waiting_overrides) = (rows, overrides);
    }

    /// What each problem of a lab is worth of the highest mark.
    pub fn shares(&self) -> Vec<(String, f64)> {
        let all: f64 = self.problems.iter().map(|part| part.points).sum();
        let share =
            |part: &LabPart| (part.name.clone(), rounded(self.settings.scheme.max_score * part.points / all));
        self.problems.iter().map(share).collect()
    }
}

fn deduct_lateness(row: &mut Row, scheme: &Scheme, earned: f64) {
    let (lateness, was_flagged) = (row.lateness(scheme), row.arrival().is_flagged_late);
    (row.late, row.days_late) = (lateness.is_late, lateness.days.unwrap_or(0));
    row.flagged_late = Some(was_flagged).filter(|&own| own != row.late);
    let is_final = row.teacher.as_ref().is_some_and(|own| own.score.is_some());
    row.late_deduction =
        if is_final { 0.0 } else { rounded(earned - rounded(earned * (1.0 - lateness.percent / 100.0))) };
}

/// Marks a lab's problems. Returns the share of the whole that the runs give, and that with the teacher's marks.
fn total(row: &mut Row, parts: &[(&LabPart, Marker)]) -> (Option<f64>, Option<f64>) {
    let (mut computed, mut counted, mut all) = (Some(0.0), Some(0.0), 0.0);
    for (part, marker) in parts {
        let highest = marker.scheme.max_score;
        let mut teacher = row.teacher.as_mut().and_then(|own| own.problems.get_mut(&part.name));
        // A row that was kept from before the problem was added has no mark for it.
        let mut own = row.problems.iter_mut().find(|own| own.problem.as_ref() == Some(&part.name));
        let share = own.as_mut().and_then(|own| marker.share(own));
        let computed_score = share.map(|share| rounded(highest * share));
        let score = marker.scheme.final_score(computed_score, teacher.as_deref());
        if let Some(teacher) = &mut teacher {
            teacher.compare_with(computed_score);
        }
        let given =
            score.filter(|_| teacher.as_ref().is_some_and(|own| own.score.is_some() || own.adjust != 0.0));
        if let Some(own) = own {
            (own.max_score, own.computed_score, own.score, own.teacher) =
                (highest, computed_score, score, teacher.cloned());
        }
        let given = given.map(|score| if highest > 0.0 { score / highest } else { 0.0 });
        let add = |sum: Option<f64>, share: Option<f64>| Some(sum? + share? * part.points);
        (computed, counted, all) = (add(computed, share), add(counted, given.or(share)), all + part.points);
    }
    (row.points, row.max_points) = (computed.unwrap_or_default(), all);
    (computed.map(|points| points / all), counted.map(|points| points / all))
}

/// What the rows of one problem are marked by.
struct Marker<'a> {
    scheme: &'a Scheme,
    names: Vec<&'a str>,
    usual_parts: Option<Vec<Part>>,
}

impl<'a> Marker<'a> {
    fn of(results: &'a Results) -> Self {
        let scheme = &results.settings.scheme;
        let names: Vec<&str> = results.cases.iter().map(|case| case.name.as_str()).collect();
        Self { scheme, usual_parts: scheme.division.as_ref().map(|division| division.parts(&names)), names }
    }

    /// Itemises the row's points, and returns its share of the highest mark.
    fn share(&self, row: &mut Row) -> Option<f64> {
        let share = match self.scheme.division.as_ref().zip(self.usual_parts.as_ref()) {
            Some((division, usual)) => {
                let own = other_parts(row, division, &self.names);
                let earned = self.scheme.earned(own.as_ref().unwrap_or(usual), &row.cases);
                (row.points, row.max_points, row.parts, row.wins) =
                    (earned.points, earned.max_points, earned.parts, earned.wins);
                earned.share
            }
            // With no record of how the mark was divided, the points are the nearest thing to the runs.
            None if row.wins.is_empty() => row.points / row.max_points,
            None => row.computed_score? / self.scheme.max_score,
        };
        (row.verdict != Verdict::Je).then(|| share * left_after(&row.breaches))
    }
}

/// The parts of a row that was run on other cases than the set has now.
fn other_parts(row: &Row, division: &Division, set: &[&str]) -> Option<Vec<Part>> {
    let names: Vec<&str> = row.cases.iter().map(|case| case.name.as_str()).collect();
    if names.is_empty() || names == set {
        return None;
    }
    let parts = division.parts(&names);
    Some(if parts.iter().any(|part| part.points > 0.0) { parts } else { Division::default().parts(&names) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::graded;

    #[test]
    fn a_labs_total_is_exact_and_waits_for_every_problem() {
        let part = |(name, rows): (&str, [&str; 2])| LabPart {
            name: name.to_owned(),
            points: 1.0,
            results: graded(&rows),
        };
        let parts = [
            ("a", ["s01 AC AC", "s02 AC AC"]),
            ("b", ["s01 AC AC", "s02 JE AC"]),
            ("c", ["s01 AC WA", "s02 AC AC"]),
        ];
        let mut lab = Results { problems: parts.map(part).into(), ..Results::default() };
        lab.gather_rows();
        lab.mark(Default::default());
        let scores = |lab: &Results| lab.submissions.iter().map(|row| row.score).collect::<Vec<_>>();
        assert_eq!(scores(&lab), [Some(83.33), None]);
        let of_b = [("b".to_owned(), Override { score: Some(33.33), ..Override::default() })].into();
        lab.mark([("s02".to_owned(), Override { problems: of_b, ..Override::default() })].into());
        assert_eq!(scores(&lab), [Some(83.33), Some(100.0)]);
    }
}
