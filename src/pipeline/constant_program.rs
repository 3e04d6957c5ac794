//! Warns when a program that solves nothing would earn more than half of a problem's mark.
//!
//! A *constant program* does the same on every input: it prints one text, ends with one exit code
//! and writes the same files. The best such programs print nothing, or copy the answer to some
//! case. No program is run here. Their outputs are judged and weighed as a student's would be.

use std::collections::BTreeMap;

use anyhow::Result;

use super::loaded_problem::LoadedProblem;
use crate::grade::JudgedCase;
use crate::marks::CaseResult;
use crate::problem::{Case, CaseScore, ExitCode, Expected, Judging, Part};
use crate::verdict::Verdict;
use crate::{compare, text};

/// Half of the mark, with a little to spare for floating-point rounding.
const MAX_HARMLESS_SHARE: f64 = 0.5 + 1e-9;

/// In a large set, only as many answers are tried as fit into this many bytes of comparing. The
/// answers that carry the most points go first.
const COMPARING_BUDGET: usize = 4_000_000;
/// Even the shortest comparison counts as this many bytes.
const MIN_BYTES_PER_COMPARISON: usize = 100;

/// A checker starts a process for each case, so it is given only this many answers.
const ANSWERS_FOR_A_CHECKER: usize = 2;
/// A checker first judges this many of the weightiest cases. It gets the others only if the output
/// succeeds on more than `MIN_TRIAL_SHARE` of their weight.
const TRIAL_CASE_COUNT: usize = 6;
const MIN_TRIAL_SHARE: f64 = 0.3;

const MAX_QUOTED_LENGTH: usize = 60;

/// Returns a warning about the constant program that earns the most, if that is more than half.
/// It also warns of a checker that cannot judge an empty output.
pub fn constant_program_warning(problem: &LoadedProblem) -> Option<String> {
    // Neither a game nor a unit test is decided by an output.
    if problem.definition().referee().is_some() || problem.definition().has_unit_tests() {
        return None;
    }
    let cases = WeighedCases::new(problem);
    let nothing = Expected::default();
    let mut outputs = Vec::new();
    // Under a driver, a program that does nothing crashes, whatever the answers are.
    if !problem.recipe().has_driver() {
        outputs.push(&nothing);
    }
    if !has_one_answer_by_design(problem) {
        outputs.extend(cases.answers_to_try());
    }

    let mut best_output = None;
    let mut best_share = MAX_HARMLESS_SHARE;
    for output in outputs {
        let share = match cases.share_earned_by(output) {
            Ok(share) => share,
            Err(error) if *output == nothing => {
                return Some(format!(
                    "a program that prints nothing would get no mark, since {error:#}"
                ));
            }
            // A checker may crash on another case's answer, which then earns no mark.
            Err(_) => 0.0,
        };
        if share > best_share {
            best_output = Some(output);
            best_share = share;
        }
    }
    Some(warning_text(problem, best_output?, best_share))
}

/// Whether all the answers are the same, and no other cases could change that.
fn has_one_answer_by_design(problem: &LoadedProblem) -> bool {
    let cases: Vec<&Case> = problem.suite.cases().collect();
    if cases.iter().any(|case| case.expected != cases[0].expected) {
        return false;
    }

    let recipe = problem.recipe();
    if recipe.inputs_are_calls {
        // A case such as `add(1, 2) == 3` checks the function itself, and its answer is `True`.
        let checks_itself = |case: &&Case| memchr::memmem::find(&case.input.stdin, b"==").is_some();
        return cases.iter().all(checks_itself);
    }
    // A driver may do the checking and print `ok`. An exercise such as printing a greeting has no
    // input.
    let has_no_input =
        |case: &&Case| case.input.is_stdin_only() && case.input.stdin.trim_ascii().is_empty();
    recipe.has_driver() || cases.iter().all(has_no_input)
}

/// A problem's cases, with an estimate of the points that each carries. The estimates only say what
/// is worth trying.
struct WeighedCases<'a> {
    problem: &'a LoadedProblem,
    judged_cases: &'a [JudgedCase],
    weights: Vec<f64>,
    has_checker: bool,
}

impl<'a> WeighedCases<'a> {
    fn new(problem: &'a LoadedProblem) -> Self {
        let judged_cases = &problem.suite.judged_cases;
        let mut weights = vec![0.0; judged_cases.len()];
        for Part {
            points,
            case_indices,
            ..
        } in &problem.mark_parts
        {
            for &index in case_indices {
                weights[index] += points / case_indices.len() as f64;
            }
        }
        let has_checker = judged_cases
            .iter()
            .any(|judged_case| matches!(judged_case.judging, Judging::Check(_)));
        Self {
            problem,
            judged_cases,
            weights,
            has_checker,
        }
    }

    /// The different answers, from the one that carries the most points down.
    fn answers_to_try(&self) -> Vec<&'a Expected> {
        let mut answers: Vec<(&Expected, f64)> = Vec::new();
        let mut index_by_content = BTreeMap::new();
        for (case, weight) in self.problem.suite.cases().zip(&self.weights) {
            let answer = &case.expected;
            let content = (
                compare::fingerprint(&answer.stdout),
                answer.exit_code,
                &answer.stderr,
                &answer.files,
            );
            let index = *index_by_content.entry(content).or_insert(answers.len());
            if index == answers.len() {
                answers.push((answer, 0.0));
            }
            answers[index].1 += weight;
        }
        answers
            .sort_by(|(_, first_weight), (_, second_weight)| second_weight.total_cmp(first_weight));
        answers.truncate(self.affordable_answer_count());
        answers.into_iter().map(|(answer, _)| answer).collect()
    }

    fn affordable_answer_count(&self) -> usize {
        if self.has_checker {
            return ANSWERS_FOR_A_CHECKER;
        }
        let cases = self.problem.suite.cases();
        let bytes_per_answer: usize = cases
            .map(|case| case.expected.size().max(MIN_BYTES_PER_COMPARISON))
            .sum();
        COMPARING_BUDGET.div_ceil(bytes_per_answer)
    }

    /// The share of the mark that a program earns by giving this output on every case.
    fn share_earned_by(&self, output: &Expected) -> Result<f64> {
        if self.has_checker && !self.succeeds_on_trial_cases(output)? {
            return Ok(0.0);
        }
        let mut results = Vec::new();
        for judged_case in self.judged_cases {
            results.push(self.judge(judged_case, output)?);
        }
        let problem = self.problem;
        Ok(problem
            .weighting
            .earnings(&problem.mark_parts, &results)
            .share)
    }

    fn succeeds_on_trial_cases(&self, output: &Expected) -> Result<bool> {
        let mut trial_indices = self.problem.suite.indices_by_size.clone();
        trial_indices
            .sort_by(|&first, &second| self.weights[second].total_cmp(&self.weights[first]));
        trial_indices.truncate(TRIAL_CASE_COUNT);

        let mut trial_weight = 0.0;
        let mut successful_weight = 0.0;
        for index in trial_indices {
            let result = self.judge(&self.judged_cases[index], output)?;
            trial_weight += self.weights[index];
            if result.verdict.has_right_content() || result.score.is_some() {
                successful_weight += self.weights[index];
            }
        }
        Ok(successful_weight > MIN_TRIAL_SHARE * trial_weight)
    }

    fn judge(&self, judged_case: &JudgedCase, output: &Expected) -> Result<CaseResult> {
        let JudgedCase { case, judging, .. } = judged_case;
        let mut result = CaseResult::default();
        if !judged_case
            .allowed_exit_code
            .allows(self.exit_code_of(output))
        {
            result.verdict = Verdict::Re;
            return Ok(result);
        }

        match judging {
            _ if case.expected.ignores_stdout => result.verdict = Verdict::Ac,
            Judging::Compare(comparison) => {
                let (input, answer) = (&case.input.stdin, &case.expected.stdout);
                let mismatch = comparison.check_with_input(input, answer, &output.stdout);
                result.verdict = mismatch.map_or(Verdict::Ac, |mismatch| mismatch.verdict);
                if judged_case.pays_right_lines && result.verdict != Verdict::Ac {
                    let lines = comparison.count_right_lines(answer, &output.stdout);
                    result.score = lines.share().map(CaseScore::Share);
                }
            }
            Judging::Check(checker) => {
                let ruling = checker.check(case, &output.stdout)?;
                result.verdict = ruling.verdict;
                result.score = ruling.score;
            }
            Judging::Play(_) | Judging::Test(_) => result.verdict = Verdict::Wa,
        }

        if result.verdict != Verdict::Wa
            && let Some(wrong_file) = judging.find_wrong_file(case, &output.files)
        {
            result.verdict = wrong_file
                .rejection
                .map_or(Verdict::Wa, |rejection| rejection.verdict);
            result.score = None;
        }
        let stderr = output.stderr.as_deref().unwrap_or_default();
        if judging.find_wrong_stderr(case, stderr).is_some() {
            result.verdict = Verdict::Wa;
            result.score = None;
        }
        Ok(result)
    }

    /// An answer has an exit code only if that differs from the problem's usual code.
    fn exit_code_of(&self, output: &Expected) -> i32 {
        let usual_code = match self.problem.definition().exit_code {
            ExitCode::Is(code) => code,
            ExitCode::Any(_) => 0,
        };
        output.exit_code.unwrap_or(usual_code).into()
    }
}

fn warning_text(problem: &LoadedProblem, output: &Expected, share: f64) -> String {
    let printed_text = output.stdout.trim_ascii();
    let mut behaviour = if printed_text.is_empty() {
        "prints nothing".to_owned()
    } else {
        format!(
            "always prints `{}`",
            text::one_line(printed_text, MAX_QUOTED_LENGTH)
        )
    };
    if !output.files.is_empty() {
        let names = text::list(output.files.iter().map(|file| &file.name));
        behaviour += &format!(" and writes the same {names}");
    }
    if let Some(stderr) = &output.stderr {
        let message = text::one_line(stderr.trim_ascii(), MAX_QUOTED_LENGTH);
        behaviour += &format!(" and reports `{message}`");
    }
    if let Some(code) = output.exit_code {
        behaviour += &format!(" and ends with exit code {code}");
    }

    let is_an_answer = problem.suite.cases().any(|case| case.expected == *output);
    let remedy = if !is_an_answer {
        // The output is the answer to no case, and yet it is accepted.
        "Choose a stricter comparison, or mend the checker"
    } else if problem.case_count() == 1 {
        "The set has only one case, so add cases with other answers"
    } else {
        "Add cases with other answers, or give those more of the mark under [weights] or [[groups]]"
    };
    let percent = text::format_number(100.0 * share);
    format!("a program that {behaviour} would earn {percent}% of the mark. {remedy}")
}
