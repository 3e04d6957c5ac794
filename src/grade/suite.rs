//! A problem's cases, ready for programs to be tried on.

use std::sync::OnceLock;

use anyhow::{Result, ensure};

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
        let exit_code = case.expected.exit.map_or(exit_code, ExitCode::Is);
        Ok(Self {
            key: judging.key()?.then((case.hash(), exit_code)),
            case,
            exit_code,
            judging: judging.clone(),
        })
    }
}

pub struct OtherEdition {
    pub suite: Suite,
    /// The mistakes that a solution to it amounts to.
    pub mistakes: Vec<&'static str>,
    pub is_published: bool,
}

pub struct Suite {
    pub problem: Problem,
    pub judged: Vec<JudgedCase>,
    /// The positions of the cases, from the smallest input up.
    pub by_size: Vec<usize>,
    editions: OnceLock<Vec<OtherEdition>>,
    /// The cases whose stored answers differ from a built-in reference's.
    contradicted: OnceLock<Vec<String>>,
}

impl Suite {
    pub fn new(mut problem: Problem, cases: Vec<Case>) -> Result<Self> {
        let answers: Vec<&[u8]> = cases.iter().map(|case| &*case.expected.stdout).collect();
        for judging in problem
            .judging_by_name
            .values_mut()
            .chain([&mut problem.judging])
        {
            if let Judging::Compare(comparison) = judging {
                comparison.learn(&answers);
            }
        }
        let by_size = cases::by_size(&cases);
        let judge = |mut case: Case| {
            if let Some(arguments) = problem.arguments_of(&case.name) {
                case.input.arguments.clone_from(arguments);
            }
            let judging = problem.judging_of(&case.name);
            JudgedCase::new(case, judging, problem.exit_code)
        };
        let judged = cases.into_iter().map(judge).collect::<Result<_>>()?;
        Ok(Self {
            problem,
            judged,
            by_size,
            editions: OnceLock::new(),
            contradicted: OnceLock::new(),
        })
    }

    /// A new input, named and judged as the stored case `like` is.
    pub fn case_like(&self, like: &JudgedCase, input: Invocation) -> Result<JudgedCase> {
        let mut case = self.problem.case_like(&like.case, input)?;
        case.expected.files.retain(|file| {
            like.case
                .expected
                .files
                .iter()
                .any(|own| own.name == file.name)
        });
        // Such a case would pass anything.
        let is_void = matches!(&like.judging, Judging::Compare(comparison)
            if comparison.what_counts(&case.expected.stdout).is_some_and(|own| own.is_empty()));
        ensure!(
            !is_void || !case.expected.is_plain(),
            "the comparison leaves nothing of the answer"
        );
        JudgedCase::new(case, &like.judging, self.problem.exit_code)
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.judged.iter().map(|judged| &judged.case)
    }

    /// Whether the case's answer may be wrong, for all we know.
    pub fn is_open_to_doubt(&self, case: &Case) -> bool {
        let is_ours = self
            .problem
            .reference
            .as_ref()
            .is_some_and(|own| own.is_instant());
        let contradicted = || {
            self.cases()
                .filter(|case| !cases::agrees(&self.problem, case))
                .map(|case| case.name.clone())
                .collect()
        };
        self.problem.referee().is_none()
            && (!is_ours
                || self
                    .contradicted
                    .get_or_init(contradicted)
                    .contains(&case.name))
    }

    pub fn hash(&self) -> String {
        files::hash(
            self.cases()
                .flat_map(|case| [case.name.clone(), case.hash()]),
        )
    }

    /// The same suite in each other edition.
    pub(super) fn editions(&self) -> &[OtherEdition] {
        // Rewriting fails only on an invalid input, and the cases have been vetted.
        let rewrite = |Edition {
                           problem,
                           mistakes,
                           is_published,
                       }| {
            Some(OtherEdition {
                suite: self.in_edition(problem).ok()?,
                mistakes,
                is_published,
            })
        };
        let others = || {
            self.problem
                .editions
                .iter()
                .flat_map(|editions| editions.others())
        };
        self.editions
            .get_or_init(|| others().filter_map(rewrite).collect())
    }

    fn in_edition(&self, problem: Problem) -> Result<Self> {
        let mut judged = Vec::new();
        for JudgedCase { case, judging, .. } in &self.judged {
            // A stored answer that is not the reference's cannot be rewritten, and counts in every edition.
            let is_teachers = judging.rejects(case, &self.problem.answer(&case.input)?.stdout)?;
            let case = if is_teachers {
                case.clone()
            } else {
                cases::adopt(&problem, case)?
            };
            judged.push(JudgedCase::new(case, judging, self.problem.exit_code)?);
        }
        Ok(Self {
            problem,
            judged,
            by_size: self.by_size.clone(),
            editions: OnceLock::new(),
            contradicted: OnceLock::new(),
        })
    }
}
