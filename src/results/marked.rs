//! The results with their marks. Reports are made from this view, through which no fact can be changed.

use super::doubt::{Doubt, DoubtKind};
use super::record::Results;
use super::row::{ProblemResult, Row};
use super::terms::{ProblemTerms, Terms};
use crate::marks::{
    Division, Earned, Lateness, Mark, ProblemShare, Wins, left_after, reckon, rescaled,
};
use crate::problem::Part;
use crate::verdict::Verdict;

pub struct Marked<'a> {
    pub results: &'a Results,
    pub terms: &'a Terms,
    pub rows: Vec<MarkedRow<'a>>,
}

#[derive(Clone)]
pub struct MarkedRow<'a> {
    pub facts: &'a Row,
    pub mark: Mark,
    pub lateness: Lateness,
    pub problems: Vec<MarkedProblem<'a>>,
    /// The doubts of all its problems, and any about the total.
    pub doubts: Vec<Doubt>,
}

#[derive(Clone)]
pub struct MarkedProblem<'a> {
    pub terms: &'a ProblemTerms,
    pub facts: &'a ProblemResult,
    pub earned: Earned,
    pub mark: Mark,
    pub doubts: Vec<Doubt>,
}

impl<'a> Marked<'a> {
    /// The marks alone. `assess::review` adds the doubts.
    pub fn without_doubts(results: &'a Results) -> Self {
        let markers: Vec<Marker> = results.terms.problems.iter().map(Marker::of).collect();
        let rows = results
            .rows
            .iter()
            .map(|row| MarkedRow::of(row, results, &markers))
            .collect();
        Self {
            results,
            terms: &results.terms,
            rows,
        }
    }

    pub fn ids(&self) -> Vec<&'a str> {
        self.rows.iter().map(MarkedRow::id).collect()
    }
}

impl<'a> MarkedRow<'a> {
    fn of(facts: &'a Row, results: &'a Results, markers: &[Marker<'a>]) -> Self {
        let scheme = &results.terms.scheme;
        let decision = results.overrides.get(&facts.owner.id);
        let lateness =
            scheme.lateness(facts.arrival, decision, facts.owner.origin.flags_lateness());
        let mut problems: Vec<MarkedProblem> = markers
            .iter()
            .zip(&facts.problems)
            .map(|(marker, result)| marker.itemise(result))
            .collect();
        let shares: Vec<ProblemShare> = problems.iter().map(MarkedProblem::share).collect();
        let reckoning = reckon(scheme, &shares, decision, &lateness);
        for (problem, mark) in problems.iter_mut().zip(reckoning.problems) {
            problem.mark = mark;
        }
        Self {
            facts,
            mark: reckoning.total,
            lateness,
            problems,
            doubts: Vec::new(),
        }
    }

    pub fn id(&self) -> &'a str {
        &self.facts.owner.id
    }

    pub fn problem_named(&self, name: &str) -> Option<&MarkedProblem<'a>> {
        self.problems
            .iter()
            .find(|problem| problem.terms.label.as_str() == name)
    }

    pub fn wins(&self) -> impl Iterator<Item = &Wins> {
        self.problems
            .iter()
            .flat_map(|problem| &problem.earned.wins)
    }

    pub fn open_doubts(&self) -> impl Iterator<Item = &Doubt> {
        still_open(&self.doubts, &self.mark)
    }

    /// The same marks on another scale.
    pub fn out_of(&self, highest: f64) -> Self {
        let mut scaled = Self {
            mark: self.mark.out_of(highest),
            ..self.clone()
        };
        for problem in &mut scaled.problems {
            problem.mark =
                problem
                    .mark
                    .out_of(rescaled(problem.mark.highest, self.mark.highest, highest));
        }
        scaled
    }
}

impl<'a> MarkedProblem<'a> {
    /// What it gives towards the total. A problem that could not be judged gives no share, and never a zero.
    pub fn share(&self) -> ProblemShare<'a> {
        let is_judged = self.facts.verdict != Verdict::Je;
        let share = is_judged.then(|| self.earned.share * left_after(&self.facts.breaches));
        ProblemShare {
            label: &self.terms.label,
            points: self.terms.points,
            share,
        }
    }

    pub fn open_doubts(&self) -> impl Iterator<Item = &Doubt> {
        still_open(&self.doubts, &self.mark)
    }
}

/// A mark that the teacher has given is in doubt only if what it replaced has changed.
fn still_open<'d>(doubts: &'d [Doubt], mark: &Mark) -> impl Iterator<Item = &'d Doubt> + use<'d> {
    let is_settled = mark.teachers_score().is_some();
    doubts
        .iter()
        .filter(move |doubt| !is_settled || doubt.kind == DoubtKind::Override)
}

/// Itemises the results of one problem. It divides the mark among the cases once for the whole class.
struct Marker<'a> {
    terms: &'a ProblemTerms,
    case_names: Vec<&'a str>,
    usual_parts: Vec<Part>,
}

impl<'a> Marker<'a> {
    fn of(terms: &'a ProblemTerms) -> Self {
        let case_names: Vec<&str> = terms.cases.iter().map(|case| case.name.as_str()).collect();
        let usual_parts = terms
            .weighting
            .division
            .as_ref()
            .map(|division| division.parts(&case_names));
        Self {
            terms,
            case_names,
            usual_parts: usual_parts.unwrap_or_default(),
        }
    }

    fn itemise(&self, facts: &'a ProblemResult) -> MarkedProblem<'a> {
        let weighting = &self.terms.weighting;
        let earned = match &weighting.division {
            Some(division) => {
                let other_parts = self.parts_of_other_cases(facts, division);
                weighting.earned(
                    other_parts.as_ref().unwrap_or(&self.usual_parts),
                    &facts.cases,
                )
            }
            None => facts.recorded_earnings.clone().unwrap_or_default(),
        };
        MarkedProblem {
            terms: self.terms,
            facts,
            earned,
            mark: Mark::default(),
            doubts: Vec::new(),
        }
    }

    /// The parts of a result that was run on other cases than the set has now.
    fn parts_of_other_cases(
        &self,
        facts: &ProblemResult,
        division: &Division,
    ) -> Option<Vec<Part>> {
        let names: Vec<&str> = facts.cases.iter().map(|case| case.name.as_str()).collect();
        if names.is_empty() || names == self.case_names {
            return None;
        }
        let parts = division.parts(&names);
        let has_points = parts.iter().any(|part| part.points > 0.0);
        Some(if has_points {
            parts
        } else {
            Division::default().parts(&names)
        })
    }
}
