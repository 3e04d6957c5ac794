//! A suite is a problem with its cases, in memory and ready for programs to be run on.
//!
//! Some problems come in several editions, which pose the same task with another format of input
//! or output. A suite can be rewritten for each of them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};

use crate::cache::Key;
use crate::cases;
use crate::compare::Comparison;
use crate::files;
use crate::problem::{Case, ExitCode, InputProperty, Invocation, Judging, Problem};

/// How many cases, each with another answer, serve to tell a prompt from an answer.
const CONTRAST_CASE_COUNT: usize = 4;

pub struct Suite {
    pub problem: Problem,
    pub judged_cases: Vec<JudgedCase>,
    /// The indices of the cases, from the smallest input up.
    pub indices_by_size: Vec<usize>,
    /// The suite as rewritten for each other edition. It is made on first use.
    other_editions: OnceLock<Vec<OtherEdition>>,
    /// The names of the cases whose stored answer differs from the built-in solution's answer. They
    /// are looked for on first use.
    contradicted_cases: OnceLock<Vec<String>>,
    /// The properties of each case's input. They are found on first use.
    input_properties: OnceLock<Vec<Option<Vec<InputProperty>>>>,
}

/// A case, together with the way in which a run on it is judged.
pub struct JudgedCase {
    pub case: Case,
    pub judging: Judging,
    /// The exit codes that a program may end with.
    pub allowed_exit_code: ExitCode,
    /// Whether a wrong output earns the share of its lines that are right.
    pub pays_right_lines: bool,
    /// A few small cases with different answers. The list is empty unless prompts are allowed.
    contrast_cases: Arc<[Case]>,
    /// A cache key that changes whenever one of the fields above does.
    pub key: Key,
}

/// The same suite in another edition of its problem.
pub struct OtherEdition {
    pub suite: Suite,
    /// The known mistakes that are reported for a student who solved this edition instead of the
    /// assigned one.
    pub mistakes: Vec<&'static str>,
    /// Whether this edition was really published. An unpublished edition is only a mix of the
    /// formats of published editions. It can explain why a program fails, but solving it never
    /// earns a mark.
    pub is_published: bool,
}

impl Suite {
    pub fn new(mut problem: Problem, mut cases: Vec<Case>) -> Result<Self> {
        give_answers_to_comparisons(&mut problem, &cases);
        let indices_by_size = cases::indices_by_size(&cases);

        for case in &mut cases {
            // The problem's settings may give a case its command-line arguments.
            if let Some(arguments) = problem.arguments_of(&case.name) {
                case.input.arguments.clone_from(arguments);
            }
        }
        let contrast_cases = choose_contrast_cases(&problem, &cases, &indices_by_size);

        let judgings = judging_of_each_case(&problem, &cases);

        let mut judged_cases = Vec::new();
        for (case, judging) in cases.into_iter().zip(&judgings) {
            let judged_case = JudgedCase::new(case, judging, &problem)?;
            judged_cases.push(judged_case.with_contrast_cases(&contrast_cases));
        }

        Ok(Self {
            problem,
            judged_cases,
            indices_by_size,
            other_editions: OnceLock::new(),
            contradicted_cases: OnceLock::new(),
            input_properties: OnceLock::new(),
        })
    }

    /// The simple properties of a case's input, if the problem can tell them.
    pub fn input_properties(&self, case_index: usize) -> Option<&[InputProperty]> {
        let validator = self.problem.validator.as_ref()?;
        let find_all = || {
            self.cases()
                .map(|case| validator.properties(&case.input))
                .collect()
        };
        self.input_properties.get_or_init(find_all)[case_index].as_deref()
    }

    /// Whether the solution's output on a new input can serve as its answer, beside the case `model`.
    /// It cannot if the solution prints prompts that the teacher has cut from the stored answer.
    pub fn can_answer_like(&self, model: &JudgedCase) -> bool {
        if !allows_prompts(&model.judging) {
            return self.problem.solution.is_some();
        }
        let Ok(mut solved_case) = self
            .problem
            .solve_case_like(&model.case, model.case.input.clone())
        else {
            return false;
        };
        solved_case.expected.files.clear();
        let is_stored_answer_less = model
            .judging
            .without_rivals()
            .rejects_run(&solved_case, &model.case.expected);
        is_stored_answer_less.is_ok_and(|is_less| !is_less)
    }

    /// Makes a case for a new input, by running the teacher's solution to get the answer. The new
    /// case is named and judged like the stored case `model`.
    pub fn make_case_judged_like(
        &self,
        model: &JudgedCase,
        input: Invocation,
    ) -> Result<JudgedCase> {
        // Besides stdout, the answer has an exit code and files only if the model's answer calls
        // for them, or if the input has arguments or files.
        let mut case = self.problem.solve_case_like(&model.case, input)?;

        // The new case expects only the error and the files that the model expects.
        if model.case.expected.stderr.is_none() {
            case.expected.stderr = None;
        }
        let model_files = &model.case.expected.files;
        case.expected.files.retain(|file| {
            model_files
                .iter()
                .any(|model_file| model_file.name == file.name)
        });

        // If nothing of the new answer would be compared, the case could not fail any program.
        let passes_any_program =
            ignores_all_of(&model.judging, &case.expected.stdout) && case.expected.is_stdout_only();
        ensure!(
            !passes_any_program,
            "the comparison leaves nothing of the answer"
        );

        let judged_case = JudgedCase::new(case, &model.judging, &self.problem)?;
        Ok(judged_case.with_contrast_cases(&model.contrast_cases))
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.judged_cases
            .iter()
            .map(|judged_case| &judged_case.case)
    }

    /// The cases from the smallest input up.
    pub fn smallest_first(&self) -> impl Iterator<Item = &JudgedCase> {
        self.indices_by_size
            .iter()
            .map(|&index| &self.judged_cases[index])
    }

    /// Whether the case's stored answer could be wrong. An answer is beyond doubt only if one of
    /// the grader's built-in solutions gives the same answer.
    pub fn may_have_wrong_answer(&self, case: &Case) -> bool {
        // A game is judged by a referee while it is played, so it has no stored answers. Nor has
        // a unit test.
        let is_game = self.problem.referee().is_some();
        if is_game || self.problem.has_unit_tests() {
            return false;
        }

        let Some(solution) = &self.problem.solution else {
            return true;
        };
        // Only a built-in solution is "instant": it needs no process, so it can check every case.
        if !solution.is_instant() {
            return true;
        }
        self.contradicted_cases().contains(&case.name)
    }

    fn contradicted_cases(&self) -> &[String] {
        self.contradicted_cases.get_or_init(|| {
            self.cases()
                .filter(|case| !cases::stored_answer_matches_solution(&self.problem, case))
                .map(|case| case.name.clone())
                .collect()
        })
    }

    /// A hash of the names and contents of all the cases.
    pub fn hash(&self) -> String {
        files::hash(
            self.cases()
                .flat_map(|case| [case.name.clone(), case.hash()]),
        )
    }

    pub(super) fn other_editions(&self) -> &[OtherEdition] {
        self.other_editions
            .get_or_init(|| self.rewrite_for_other_editions())
    }

    fn rewrite_for_other_editions(&self) -> Vec<OtherEdition> {
        let Some(editions) = &self.problem.editions else {
            return Vec::new();
        };

        let mut rewritten = Vec::new();
        for edition in editions.other_editions() {
            // Rewriting fails only on an invalid input, and the cases have been validated.
            if let Ok(suite) = self.rewrite_for(edition.problem) {
                rewritten.push(OtherEdition {
                    suite,
                    mistakes: edition.mistakes,
                    is_published: edition.is_published,
                });
            }
        }
        rewritten
    }

    fn rewrite_for(&self, edition: Problem) -> Result<Self> {
        let mut judged_cases = Vec::new();
        for JudgedCase { case, judging, .. } in &self.judged_cases {
            // A rewritten case gets its answer from the solution. If the stored answer disagrees
            // with the solution, rewriting would discard the teacher's answer. So such a case is
            // kept unchanged in every edition.
            let solution_answer = self.problem.answer(&case.input)?;
            let differs_from_solution = judging.rejects_output(case, &solution_answer.stdout)?;
            let rewritten = if differs_from_solution {
                case.clone()
            } else {
                cases::rewrite_for_edition(&edition, case)?
            };
            judged_cases.push(JudgedCase::new(rewritten, judging, &self.problem)?);
        }

        Ok(Self {
            problem: edition,
            judged_cases,
            indices_by_size: self.indices_by_size.clone(),
            other_editions: OnceLock::new(),
            contradicted_cases: OnceLock::new(),
            input_properties: OnceLock::new(),
        })
    }
}

impl JudgedCase {
    fn new(case: Case, judging: &Judging, problem: &Problem) -> Result<Self> {
        let allowed_exit_code = match case.expected.exit_code {
            Some(code) => ExitCode::Is(code),
            None => problem.exit_code,
        };
        let pays_right_lines = problem.pays_right_lines && matches!(judging, Judging::Compare(_));
        let key = judging
            .key()?
            .extended_with((case.hash(), allowed_exit_code, pays_right_lines));
        Ok(Self {
            case,
            judging: judging.clone(),
            allowed_exit_code,
            pays_right_lines,
            contrast_cases: Arc::default(),
            key,
        })
    }

    fn with_contrast_cases(mut self, contrast_cases: &Arc<[Case]>) -> Self {
        for case in contrast_cases.iter() {
            self.key = self.key.extended_with(case.hash());
        }
        self.contrast_cases = contrast_cases.clone();
        self
    }

    /// The contrast cases whose answers differ from this case's.
    pub(super) fn cases_with_other_answers(&self) -> impl Iterator<Item = &Case> {
        self.contrast_cases
            .iter()
            .filter(|other| other.expected.stdout != self.case.expected.stdout)
    }

    /// The contrast case that has this case's answer, unless that is this case itself.
    pub(super) fn case_with_same_answer(&self) -> Option<&Case> {
        self.contrast_cases.iter().find(|other| {
            other.expected.stdout == self.case.expected.stdout && other.input != self.case.input
        })
    }
}

/// The smallest cases that have different answers, if the problem allows prompts. What a program
/// prints before several of those answers is no part of an answer.
fn choose_contrast_cases(
    problem: &Problem,
    cases: &[Case],
    indices_by_size: &[usize],
) -> Arc<[Case]> {
    let mut chosen: Vec<Case> = Vec::new();
    for &index in indices_by_size {
        let Case { name, expected, .. } = &cases[index];
        // On a case that it must refuse, a program may never come to its prompts.
        let is_refused =
            expected.ignores_stdout || expected.exit_code.is_some_and(|code| code != 0);
        let is_new_answer = chosen
            .iter()
            .all(|case| case.expected.stdout != expected.stdout);
        if allows_prompts(problem.judging_of(name))
            && !is_refused
            && is_new_answer
            && chosen.len() < CONTRAST_CASE_COUNT
        {
            chosen.push(cases[index].clone());
        }
    }
    chosen.into()
}

fn allows_prompts(judging: &Judging) -> bool {
    matches!(judging, Judging::Compare(comparison) if comparison.allows_prompts())
}

/// Under `contains`, each case also learns the answers to the other cases that have its input.
fn judging_of_each_case(problem: &Problem, cases: &[Case]) -> Vec<Judging> {
    let mut answers_by_input: BTreeMap<&Invocation, Vec<&[u8]>> = BTreeMap::new();
    for case in cases {
        answers_by_input
            .entry(&case.input)
            .or_default()
            .push(&case.expected.stdout);
    }
    let mut judgings = Vec::new();
    for case in cases {
        let mut judging = problem.judging_of(&case.name).clone();
        if let Judging::Compare(Comparison::Contains(contains)) = &mut judging
            && let answers @ [_, _, ..] = &answers_by_input[&case.input][..]
        {
            contains.set_answers_to_same_input(answers);
        }
        judgings.push(judging);
    }
    judgings
}

/// Gives the answers of all the cases to each of the problem's comparisons. A comparison that looks
/// only at a part of the output needs them, to tell an answer from the words around it.
fn give_answers_to_comparisons(problem: &mut Problem, cases: &[Case]) {
    let answers: Vec<&[u8]> = cases.iter().map(|case| &*case.expected.stdout).collect();
    let errors: Vec<&[u8]> = cases
        .iter()
        .filter_map(|case| case.expected.stderr.as_deref())
        .collect();

    // Many cases may name one comparison, which then reads the answers only once.
    let mut informed_by_blank: Vec<(Comparison, Comparison)> = Vec::new();
    for judging in problem
        .judging_by_name
        .values_mut()
        .chain([&mut problem.judging])
    {
        let Judging::Compare(comparison) = judging else {
            continue;
        };
        if let Some((_, informed)) = informed_by_blank
            .iter()
            .find(|(blank, _)| blank == comparison)
        {
            comparison.clone_from(informed);
            continue;
        }
        let blank = comparison.clone();
        comparison.set_all_answers(&answers);
        if let Comparison::Contains(contains) = comparison {
            contains.set_all_errors(&errors);
        }
        informed_by_blank.push((blank, comparison.clone()));
    }
}

/// Whether the judging compares only a part of the output, and that part of `answer` is empty.
fn ignores_all_of(judging: &Judging, answer: &[u8]) -> bool {
    let Judging::Compare(comparison) = judging else {
        return false;
    };
    !comparison.compares_some_of(answer)
}
