//! Measures how good a case set is: which known mistakes it catches, and which boundaries of the
//! valid inputs it reaches. The field names here are those of the audit's JSON output.
//!
//! A known mistake can be made in several ways, which are its forms. For example, an off-by-one
//! error may be at either end of a range. A case catches a form if a program with that form would
//! fail the case. A form that no case catches survives.
//!
//! A suite is a problem with its cases. A package is a problem in another judge's format, which may
//! come with sample solutions. A mutant is the teacher's solution with one small change.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::grade::Suite;
use crate::problem::{Invocation, MistakeForm, ProblemLabel};
use crate::verdict::Verdict;

const FORMAT_VERSION: u32 = 1;
/// Two cases may have the same answer by chance, so equal answers are reported only in a set of at
/// least this many cases.
const MIN_CASES_TO_CALL_ALIKE: usize = 3;

/// Says how thorough an audit is.
#[derive(Clone, Copy, PartialEq)]
pub enum AuditDepth {
    /// The audit counts every case that catches each mistake.
    Full,
    /// The audit stops at the first case that catches each form. That is quicker, and still shows
    /// which mistakes survive.
    Survivors,
}

#[derive(Default, Serialize)]
pub struct Audit {
    pub format: u32,
    pub problem: String,
    /// The number of cases in the set.
    pub cases: usize,
    pub mistakes: Vec<MistakeAudit>,
    /// The names of the mistakes that have a surviving form.
    pub survivors: Vec<String>,
    /// The extremes of the valid inputs, such as the largest size, that no case reaches.
    pub unreached_boundaries: Vec<String>,
    /// The names of the cases that have the same input, with one list for each such input.
    pub duplicates: Vec<Vec<String>>,
    /// Whether every case has the same answer, so that printing a constant would pass.
    pub answers_all_alike: bool,
    /// How the sample solutions fared, if the problem comes from a package that has some.
    pub solutions: Vec<SolutionAudit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<MutantAudit>,
}

/// Says how well the cases catch one known mistake.
#[derive(Serialize)]
pub struct MistakeAudit {
    pub name: String,
    /// How many cases catch the mistake in the form that is hardest to catch.
    pub caught_by: usize,
    /// How many forms the mistake has.
    pub forms: usize,
    /// How many of those forms no case catches.
    pub surviving_forms: usize,
}

/// Says how well the cases catch mutants.
#[derive(Default, Serialize)]
pub struct MutantAudit {
    /// How many mutants could be made.
    pub possible: usize,
    /// How many mutants were compiled and run.
    pub tried: usize,
    /// How many new inputs each surviving mutant was run on, in search of an input that it fails.
    /// This is `None` if the problem has no generator of inputs.
    pub searched: Option<usize>,
    pub survivors: Vec<SurvivingMutant>,
}

/// A mutant that passes every case.
#[derive(Serialize)]
pub struct SurvivingMutant {
    pub file: String,
    pub line: usize,
    /// The text of the line before the change.
    pub source: String,
    /// Describes what was changed in that line.
    pub change: String,
    /// An input on which the mutant is wrong. If there is none, the change may be harmless.
    pub input: Option<String>,
}

/// The result of a sample solution from a problem package. The package declares which verdict each
/// of its solutions should get.
#[derive(Serialize)]
pub struct SolutionAudit {
    pub name: String,
    pub verdict: Verdict,
    /// Whether the solution did what the package declares. `status` says this in more detail.
    pub as_declared: bool,
    pub status: Agreement,
    pub message: String,
    pub points: f64,
}

/// Says whether a package's solution got the verdict that the package declares.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Agreement {
    AsDeclared,
    Differs,
    /// The solution's language, or a tool for that language, is not available here.
    NotRun,
    NothingDeclared,
}

impl Audit {
    /// Audits the cases of one problem. The caller fills in `solutions` and `mutants`.
    pub fn run(suite: &Suite, depth: AuditDepth) -> Result<Self> {
        let mistakes = audit_mistakes(suite, depth)?;
        let survivors = mistakes
            .iter()
            .filter(|mistake| mistake.caught_by == 0)
            .map(|mistake| mistake.name.clone())
            .collect();
        Ok(Self {
            format: FORMAT_VERSION,
            problem: suite.problem.display_name().to_owned(),
            cases: suite.judged_cases.len(),
            mistakes,
            survivors,
            unreached_boundaries: unreached_boundaries(suite),
            duplicates: cases_with_same_input(suite),
            answers_all_alike: are_all_answers_alike(suite),
            solutions: Vec::new(),
            mutants: None,
        })
    }

    /// Combines the audits of an assignment's problems into one audit.
    pub fn combine<'a>(
        assignment_name: String,
        audits: impl Iterator<Item = (&'a ProblemLabel, Self)>,
    ) -> Self {
        let mut combined = Self {
            format: FORMAT_VERSION,
            problem: assignment_name,
            ..Self::default()
        };
        for (label, mut audit) in audits {
            audit.qualify_names(label);
            combined.append(audit);
        }
        combined
    }

    /// Whether the cases catch every program that is known to be wrong, and every package solution
    /// gets its declared verdict.
    pub fn passes(&self) -> bool {
        let misses_a_wrong_mutant = self
            .mutants
            .as_ref()
            .is_some_and(MutantAudit::has_wrong_survivor);
        let contradicts_the_package = self
            .solutions
            .iter()
            .any(|solution| solution.status == Agreement::Differs);
        self.survivors.is_empty() && !misses_a_wrong_mutant && !contradicts_the_package
    }

    /// Puts the problem's name before the name of each mistake, case, solution and file, so that
    /// `sample` becomes `ex1/sample`.
    fn qualify_names(&mut self, label: &ProblemLabel) {
        for mistake in &mut self.mistakes {
            mistake.name = label.qualify(&mistake.name);
        }
        for mistake_name in &mut self.survivors {
            *mistake_name = label.qualify(mistake_name);
        }
        for case_name in self.duplicates.iter_mut().flatten() {
            *case_name = label.qualify(case_name);
        }
        for solution in &mut self.solutions {
            solution.name = label.qualify(&solution.name);
        }
        if let Some(mutants) = &mut self.mutants {
            for survivor in &mut mutants.survivors {
                survivor.file = label.qualify(&survivor.file);
            }
        }
    }

    fn append(&mut self, audit: Self) {
        self.cases += audit.cases;
        self.mistakes.extend(audit.mistakes);
        self.survivors.extend(audit.survivors);
        self.unreached_boundaries.extend(audit.unreached_boundaries);
        self.duplicates.extend(audit.duplicates);
        self.answers_all_alike |= audit.answers_all_alike;
        self.solutions.extend(audit.solutions);
        if let Some(mutants) = audit.mutants {
            let total = self.mutants.get_or_insert_default();
            total.possible += mutants.possible;
            total.tried += mutants.tried;
            total.searched = total.searched.or(mutants.searched);
            total.survivors.extend(mutants.survivors);
        }
    }
}

impl MutantAudit {
    /// Whether some surviving mutant is proven wrong, by an input that the case set lacks.
    fn has_wrong_survivor(&self) -> bool {
        self.survivors.iter().any(|mutant| mutant.input.is_some())
    }
}

/// How many cases catch one form of a mistake.
struct FormCatches {
    mistake_index: usize,
    case_count: usize,
}

fn audit_mistakes(suite: &Suite, depth: AuditDepth) -> Result<Vec<MistakeAudit>> {
    let all_forms: Vec<FormCatches> = suite
        .problem
        .mistake_forms()
        .into_par_iter()
        .map(|form| count_catching_cases(suite, form, depth))
        .collect::<Result<_>>()?;

    // The forms of one mistake stand next to each other in the list.
    let mut mistakes = Vec::new();
    for forms in all_forms.chunk_by(|form, next| form.mistake_index == next.mistake_index) {
        let mistake = &suite.problem.mistakes[forms[0].mistake_index];
        mistakes.push(MistakeAudit {
            name: mistake.name.clone(),
            caught_by: forms.iter().map(|form| form.case_count).min().unwrap_or(0),
            forms: forms.len(),
            surviving_forms: forms.iter().filter(|form| form.case_count == 0).count(),
        });
    }
    Ok(mistakes)
}

fn count_catching_cases(
    suite: &Suite,
    form: MistakeForm,
    depth: AuditDepth,
) -> Result<FormCatches> {
    let mut case_count = 0;
    for &case_index in &suite.indices_by_size {
        let judged_case = &suite.judged_cases[case_index];
        // This works out what a program with this form of mistake would do on the case.
        let wrong_behaviour = suite.problem.imitate(&[form], &judged_case.case.input)?;
        if judged_case
            .judging
            .catches(&judged_case.case, &wrong_behaviour)?
        {
            case_count += 1;
            if depth == AuditDepth::Survivors {
                break;
            }
        }
    }
    Ok(FormCatches {
        mistake_index: form.mistake_index,
        case_count,
    })
}

fn unreached_boundaries(suite: &Suite) -> Vec<String> {
    let Some(validator) = &suite.problem.validator else {
        return Vec::new();
    };
    // For each case, the validator lists the same boundaries in the same order. Each entry has the
    // boundary's name, and says whether that case reaches the boundary.
    let boundaries_by_case: Vec<Vec<(&str, bool)>> = suite
        .judged_cases
        .par_iter()
        .map(|judged_case| validator.boundaries(&judged_case.case.input))
        .collect();

    let mut reached_indices = BTreeSet::new();
    for boundaries in &boundaries_by_case {
        for (index, &(_name, is_reached)) in boundaries.iter().enumerate() {
            if is_reached {
                reached_indices.insert(index);
            }
        }
    }

    // Every case lists all the boundaries, so the names can be taken from the first case.
    let all_boundaries = &boundaries_by_case[0];
    let mut unreached_names = Vec::new();
    for (index, &(name, _is_reached)) in all_boundaries.iter().enumerate() {
        if !reached_indices.contains(&index) {
            unreached_names.push(name.to_owned());
        }
    }
    unreached_names
}

fn cases_with_same_input(suite: &Suite) -> Vec<Vec<String>> {
    // The sets of parameters of a unit test all have its source as their input.
    if suite.problem.has_unit_tests() {
        return Vec::new();
    }
    let mut names_by_input: BTreeMap<&Invocation, Vec<String>> = BTreeMap::new();
    for case in suite.cases() {
        let names = names_by_input.entry(&case.input).or_default();
        names.push(case.name.clone());
    }
    names_by_input
        .into_values()
        .filter(|names| names.len() > 1)
        .collect()
}

fn are_all_answers_alike(suite: &Suite) -> bool {
    // In an interactive problem, a program plays against a referee, so no answers are stored.
    let is_interactive = suite.problem.referee().is_some();
    let has_no_answers = is_interactive || suite.problem.has_unit_tests();
    if has_no_answers || suite.judged_cases.len() < MIN_CASES_TO_CALL_ALIKE {
        return false;
    }
    let first_answer = &suite.judged_cases[0].case.expected;
    suite.cases().all(|case| case.expected == *first_answer)
}
