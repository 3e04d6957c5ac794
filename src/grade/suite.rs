//! A problem's cases, ready for programs to be tried on.

use std::sync::OnceLock;

use anyhow::Result;

use crate::cache::Key;
use crate::cases;
use crate::files;
use crate::problem::{Case, Edition, ExitCode, Invocation, Judging, Problem};

pub struct JudgedCase {
    pub case: Case,
    pub judging: Judging,
    pub exit_code: ExitCode,
    /// Changes with any of these.
    pub key: Key,
}

impl JudgedCase {
    fn new(case: Case, judging: &Judging, exit_code: ExitCode) -> Result<Self> {
        Ok(Self {
            key: judging.key()?.then((case.hash(), exit_code)),
            case,
            exit_code,
            judging: judging.clone(),
        })
    }
}

pub struct Suite {
    pub problem: Problem,
    pub judged: Vec<JudgedCase>,
    /// The positions of the cases, from the smallest input up.
    pub by_size: Vec<usize>,
    editions: OnceLock<Vec<(Suite, Vec<&'static str>)>>,
}

impl Suite {
    pub fn new(problem: Problem, cases: Vec<Case>) -> Result<Self> {
        let by_size = cases::by_size(&cases);
        let judge = |case: Case| {
            let judging = problem.judging_of(&case.name);
            JudgedCase::new(case, judging, problem.exit_code)
        };
        let judged = cases.into_iter().map(judge).collect::<Result<_>>()?;
        Ok(Self { problem, judged, by_size, editions: OnceLock::new() })
    }

    /// A new input, named and judged as the stored case `like` is.
    pub fn case_like(&self, like: &JudgedCase, input: Invocation) -> Result<JudgedCase> {
        JudgedCase::new(self.problem.case(&like.case.name, input)?, &like.judging, like.exit_code)
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.judged.iter().map(|judged| &judged.case)
    }

    pub fn hash(&self) -> String {
        files::hash(self.cases().flat_map(|case| [case.name.clone(), case.hash()]))
    }

    /// The same suite in each other edition, with the mistakes that a solution to that edition amounts to.
    pub(super) fn editions(&self) -> &[(Suite, Vec<&'static str>)] {
        // Rewriting fails only on an invalid input, and the cases have been vetted.
        let rewrite = |edition: Edition| Some((self.in_edition(edition.problem).ok()?, edition.mistakes));
        let others = || self.problem.editions.iter().flat_map(|editions| editions.others());
        self.editions.get_or_init(|| others().filter_map(rewrite).collect())
    }

    fn in_edition(&self, problem: Problem) -> Result<Self> {
        let mut judged = Vec::new();
        for JudgedCase { case, judging, .. } in &self.judged {
            // A stored answer that is not the reference's cannot be rewritten, and counts in every edition.
            let is_teachers = judging.rejects(case, &self.problem.answer(&case.input)?.stdout)?;
            let case = if is_teachers { case.clone() } else { cases::adopt(&problem, case)? };
            judged.push(JudgedCase::new(case, judging, self.problem.exit_code)?);
        }
        Ok(Self { problem, judged, by_size: self.by_size.clone(), editions: OnceLock::new() })
    }
}
