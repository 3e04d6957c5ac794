//! The doubts that depend on the marks or on the rest of the class, and so are renewed with the marks.

use std::collections::{BTreeSet, HashMap};

use super::disputes::Votes;
use crate::marks::Mark;
use crate::results::{Doubt, DoubtKind, Marked, MarkedProblem, Results};
use crate::text;
use crate::verdict::Verdict;

const SPACING: &str = "lost marks to spacing or letter case alone (PE). --pe-credit 1 forgives that, and a fraction forgives part.";
const EDITION: &str = "lost marks for solving ANOTHER EDITION of the problem. --any-edition marks each in the edition that it was written for.";
const OVERRIDE: &str = "kept your own mark, though the computed one has changed since you gave it. `report --overrides` confirms or replaces it.";

/// The results with their marks and all their doubts.
pub fn review(results: &Results) -> Marked<'_> {
    let class = ClassEvidence::of(results);
    let mut marked = Marked::without_doubts(results);
    for row in &mut marked.rows {
        for problem in &mut row.problems {
            problem.doubts = problem.facts.doubts.clone();
            problem.doubts.extend(outdated_override(&problem.mark));
            if problem
                .mark
                .computed
                .is_some_and(|computed| computed < problem.mark.highest)
            {
                problem
                    .doubts
                    .extend(class.doubts_about_lost_marks(problem));
            }
            let opening = problem.terms.label.between("(on ", ") ");
            for doubt in problem.open_doubts() {
                row.doubts.push(Doubt {
                    kind: doubt.kind,
                    message: format!("{opening}{}", doubt.message),
                });
            }
        }
        row.doubts.extend(outdated_override(&row.mark));
    }
    marked
}

fn outdated_override(mark: &Mark) -> Option<Doubt> {
    let first_out_of = mark
        .decision
        .as_ref()
        .and_then(|decision| decision.first_out_of);
    let message = match first_out_of {
        Some(first) => format!(
            "got your own numbers out of {}, and they were first given out of {}. `report --overrides` confirms or replaces them.",
            text::number(mark.highest),
            text::number(first)
        ),
        None if mark.has_outdated_score() => OVERRIDE.to_owned(),
        None => return None,
    };
    Some(Doubt {
        kind: DoubtKind::Override,
        message,
    })
}

/// What the class as a whole shows.
struct ClassEvidence<'a> {
    votes: Votes<'a>,
    /// The ids of the students who failed for want of each header, module or file.
    lacking: HashMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> ClassEvidence<'a> {
    fn of(results: &'a Results) -> Self {
        let mut lacking: HashMap<&str, BTreeSet<&str>> = HashMap::new();
        for row in &results.rows {
            for lack in row
                .problems
                .iter()
                .filter_map(|result| result.lacks.as_deref())
            {
                lacking.entry(lack).or_default().insert(&row.owner.id);
            }
        }
        Self {
            votes: Votes::of(results),
            lacking,
        }
    }

    fn doubts_about_lost_marks(&self, problem: &MarkedProblem) -> Vec<Doubt> {
        let result = problem.facts;
        let mut doubts = self.votes.disputed_answers(result);
        if result.count(Verdict::Pe) > 0
            && result
                .cases
                .iter()
                .all(|case| case.verdict.has_right_content())
        {
            doubts.push(Doubt {
                kind: DoubtKind::Spacing,
                message: SPACING.to_owned(),
            });
        }
        if result.explanation.written_for.is_some() {
            doubts.push(Doubt {
                kind: DoubtKind::Edition,
                message: EDITION.to_owned(),
            });
        }
        if let Some(lack) = result.lacks.as_deref()
            && self.lacking[lack].len() > 1
        {
            let message = format!(
                "failed for lack of {lack}. If the course provides it, make it available and grade again."
            );
            doubts.push(Doubt {
                kind: DoubtKind::SharedCause,
                message,
            });
        }
        doubts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::graded;

    fn kinds(results: &Results) -> Vec<String> {
        let rows = review(results).rows;
        rows.iter()
            .map(|row| {
                row.doubts
                    .iter()
                    .map(|doubt| doubt.kind.to_string())
                    .collect()
            })
            .collect()
    }

    #[test]
    fn a_lack_is_a_doubt_only_when_it_is_shared_and_spacing_only_while_it_costs_marks() {
        let mut results = graded(&[
            "s01 RE RE",
            "s02 RE RE",
            "s03 RE RE",
            "s04 PE AC",
            "s05 PE WA",
        ]);
        for (row, lack) in results.rows.iter_mut().zip(["a", "a", "b"]) {
            row.problems[0].lacks = Some(lack.to_owned());
        }
        assert_eq!(
            kinds(&results),
            ["shared-cause", "shared-cause", "", "spacing", ""]
        );
        results.terms.problems[0].weighting.pe_credit = 1.0;
        assert_eq!(
            kinds(&results),
            ["shared-cause", "shared-cause", "", "", ""]
        );
    }
}
