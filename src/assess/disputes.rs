//! Finds the cases whose stored answer is probably wrong, by letting the class's programs vote.
//!
//! An answer is disputed if more programs agree on one other output than on the stored answer.

use std::collections::{HashMap, HashSet};

use crate::marks::CaseResult;
use crate::problem::ProblemLabel;
use crate::results::{Doubt, DoubtKind, ProblemResult, Results};
use crate::text;
use crate::verdict::Verdict;

/// If the teacher's solution is wrong, many answers are disputed. A few for each student are enough
/// to show that.
const MAX_DISPUTES_PER_RESULT: usize = 3;
/// A single program cannot dispute an answer.
const MIN_AGREEING_PROGRAMS: usize = 2;
const MAX_PRINTED_NAME_LENGTH: usize = 60;

pub struct Votes<'a> {
    by_case: HashMap<CaseId<'a>, Tally<'a>>,
}

#[derive(PartialEq, Eq, Hash)]
struct CaseId<'a> {
    problem: &'a str,
    name: &'a str,
}

/// A set of programs, each given as the hash of its code. Copies of one program therefore share a
/// single vote.
type Programs<'a> = HashSet<&'a str>;

/// The votes on one case.
#[derive(Default)]
struct Tally<'a> {
    for_stored_answer: Programs<'a>,
    /// The programs that printed something else, by the hash of their output.
    for_other_output: HashMap<&'a str, Programs<'a>>,
}

impl<'a> Votes<'a> {
    pub fn count(results: &'a Results) -> Self {
        let mut votes = Self {
            by_case: HashMap::new(),
        };
        for result in results.rows.iter().flat_map(|row| &row.problems) {
            if may_vote(result) {
                votes.add(result);
            }
        }
        votes
    }

    fn add(&mut self, result: &'a ProblemResult) {
        let Some(code_hash) = &result.program.code_hash else {
            return;
        };
        for case in result.cases.iter() {
            let case_id = CaseId {
                problem: result.label.as_str(),
                name: &case.name,
            };
            let tally = self.by_case.entry(case_id).or_default();
            // An output that differs only in its spacing or letter case still supports the answer.
            if case.verdict.has_right_content() {
                tally.for_stored_answer.insert(code_hash);
            } else if let Some(output_hash) = &case.output_hash {
                let programs = tally.for_other_output.entry(output_hash).or_default();
                programs.insert(code_hash);
            }
        }
    }

    /// Finds the cases that a program failed although its output won the vote. Each gives a doubt,
    /// which is a reason for the teacher to look at the mark.
    pub fn disputed_answers(&self, result: &ProblemResult) -> Vec<Doubt> {
        result
            .cases
            .iter()
            .filter(|case| case.verdict == Verdict::Wa)
            .filter_map(|case| self.doubt_if_disputed(&result.label, case))
            .take(MAX_DISPUTES_PER_RESULT)
            .collect()
    }

    fn doubt_if_disputed(&self, problem: &ProblemLabel, case: &CaseResult) -> Option<Doubt> {
        let case_id = CaseId {
            problem: problem.as_str(),
            name: &case.name,
        };
        let tally = self.by_case.get(&case_id)?;
        let output_hash = case.output_hash.as_deref()?;
        let agreeing_count = tally.for_other_output.get(output_hash)?.len();
        let accepting_count = tally.for_stored_answer.len();
        if agreeing_count < MIN_AGREEING_PROGRAMS || agreeing_count <= accepting_count {
            return None;
        }

        let case_name = text::one_line(&case.name, MAX_PRINTED_NAME_LENGTH);
        // The message follows a student's id, as in "s01 lost case-7 with an output on which ...".
        // `case.message` says how that output differs from the stored answer.
        let message = format!(
            "lost {case_name} with an output on which {agreeing_count} different programs agree, \
             while {accepting_count} accept the stored answer ({}). Check that answer, and the \
             solution that gave it.",
            case.message
        );
        Some(Doubt {
            kind: DoubtKind::Answer,
            message,
        })
    }
}

/// A program is allowed to vote if it passes most cases, and makes none of the mistakes that the
/// problem knows to be common. Programs that share such a mistake would otherwise outvote a right
/// answer.
fn may_vote(result: &ProblemResult) -> bool {
    let passes_most_cases = result.count_verdict(Verdict::Ac) > result.case_count / 2;
    passes_most_cases && result.explanation.mistakes.is_empty()
}
