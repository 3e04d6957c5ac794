//! Cases on which the class outvotes the stored answer.

use std::collections::{HashMap, HashSet};

use crate::marks::CaseResult;
use crate::problem::ProblemLabel;
use crate::results::{Doubt, DoubtKind, ProblemResult, Results};
use crate::text;
use crate::verdict::Verdict;

/// A wrong solution spoils many answers, and the first few show it.
const MOST_FOR_A_ROW: usize = 3;

/// The ballot of each case, by its problem and its name.
pub struct Votes<'a>(HashMap<(&'a str, &'a str), Ballot<'a>>);

/// The distinct programs that accept a stored answer, and those that agree on each other output.
#[derive(Default)]
struct Ballot<'a> {
    accepting: HashSet<&'a str>,
    by_output: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> Votes<'a> {
    pub fn of(results: &'a Results) -> Self {
        let mut ballots: HashMap<(&str, &str), Ballot> = HashMap::new();
        for result in results
            .rows
            .iter()
            .flat_map(|row| &row.problems)
            .filter(|result| is_a_witness(result))
        {
            let Some(program) = result.program.code_hash.as_deref() else {
                continue;
            };
            for case in &result.cases {
                let ballot = ballots
                    .entry((result.label.as_str(), &case.name))
                    .or_default();
                if case.verdict.has_right_content() {
                    ballot.accepting.insert(program);
                } else if let Some(output) = &case.output_hash {
                    ballot.by_output.entry(output).or_default().insert(program);
                }
            }
        }
        Self(ballots)
    }

    /// A doubt about each case that was lost to an answer which is probably wrong.
    pub fn disputed_answers(&self, result: &ProblemResult) -> Vec<Doubt> {
        let wrong = result
            .cases
            .iter()
            .filter(|case| case.verdict == Verdict::Wa);
        wrong
            .filter_map(|case| self.dispute(&result.label, case))
            .take(MOST_FOR_A_ROW)
            .collect()
    }

    fn dispute(&self, problem: &ProblemLabel, case: &CaseResult) -> Option<Doubt> {
        let ballot = self.0.get(&(problem.as_str(), &case.name))?;
        let agreeing = ballot.by_output.get(case.output_hash.as_deref()?)?.len();
        let accepting = ballot.accepting.len();
        if agreeing < 2 || agreeing <= accepting {
            return None;
        }
        let message = format!(
            "lost {} with an output on which {agreeing} different programs agree, while {accepting} accept the \
             stored answer ({}). Check that answer, and the solution that gave it.",
            text::one_line(&case.name, 60),
            case.message
        );
        Some(Doubt {
            kind: DoubtKind::Answer,
            message,
        })
    }
}

/// A program has a say if it passes most cases and has no known mistake.
fn is_a_witness(result: &ProblemResult) -> bool {
    2 * result.count(Verdict::Ac) > result.total && result.explanation.mistakes.is_empty()
}
