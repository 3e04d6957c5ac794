//! Finds the problem that a stray file solves, by running the file on the problem's cases.
//!
//! In an assignment of several problems, a stray is a student's file whose name matches no problem,
//! such as `final version.py`. Strays are tried on the problems that have no file yet.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::grader::Grader;
use super::portion::Portion;
use crate::grade::ProgramStatus;
use crate::program::{MAX_CANDIDATES, Program, SelectionFailure};
use crate::sandbox::interrupt::Interrupted;
use crate::text::{self, base_name};
use crate::verdict::Verdict;

/// One search among a student's files gives a batch of at most `MAX_CANDIDATES` programs. The
/// search is repeated at most this many times, to reach the programs that were left out.
const MAX_BATCHES: usize = 8;

/// The most strays of one submission that are tried on one problem.
pub const MAX_STRAYS_TRIED: usize = MAX_BATCHES * MAX_CANDIDATES;

/// How well one file fits one problem.
#[derive(Clone, Debug, Default)]
pub struct FileFit {
    pub problem_index: usize,
    pub file_name: String,
    /// The share of the cases that the file passes.
    share_passed: f64,
    /// The share of the problem's mark that the file would get, after any penalties.
    share_of_mark: f64,
    /// Whether the file's name has this problem's number, as `q3.py` has for `ex3`.
    has_problem_number: bool,
    has_other_problem_number: bool,
    /// Whether the file could not be judged, as when its compiler is missing. Nothing then rules
    /// out that the file solves this problem.
    is_unjudged: bool,
    /// The functions of this file that the problem's driver calls. A driver is a `main` that the
    /// teacher wrote, for a problem in which students hand in only functions.
    called_functions: BTreeSet<String>,
}

impl FileFit {
    /// Makes a fit from the file's name alone, without running the file.
    fn from_name(graders: &[Grader], problem_index: usize, file_name: &str) -> Self {
        let has_other_problem_number = graders
            .iter()
            .enumerate()
            .any(|(index, grader)| index != problem_index && has_problem_number(grader, file_name));
        Self {
            problem_index,
            file_name: file_name.to_owned(),
            has_problem_number: has_problem_number(&graders[problem_index], file_name),
            has_other_problem_number,
            ..Self::default()
        }
    }

    fn unjudged(graders: &[Grader], problem_index: usize, file_name: &str) -> Self {
        Self {
            is_unjudged: true,
            ..Self::from_name(graders, problem_index, file_name)
        }
    }

    pub fn passes_all_cases(&self) -> bool {
        self.share_passed == 1.0
    }

    /// Whether the file was probably written for this problem.
    fn is_plausible(&self) -> bool {
        if self.has_problem_number || self.share_passed > 0.5 {
            return true;
        }
        // A file such as `q4 old.py` was written for problem 4, even if it happens to pass a few of
        // this problem's cases.
        if self.has_other_problem_number {
            return false;
        }
        let defines_a_called_function = !self.called_functions.is_empty();
        self.share_passed > 0.0 || self.is_unjudged || defines_a_called_function
    }

    /// Whether the file may go to this problem too, when another problem already has it. A file
    /// that is named for another problem, such as `q4.py`, must then pass every case here.
    fn allows_second_use(&self) -> bool {
        self.passes_all_cases() || !self.has_other_problem_number
    }

    /// Whether this problem calls a function of the file that the other problem does not.
    fn adds_functions_to(&self, other_fit: &Self) -> bool {
        !self.called_functions.is_subset(&other_fit.called_functions)
    }

    /// Sorts the better fit first: by cases passed, then by the problem's number, then by the mark.
    fn cmp_best_first(&self, other_fit: &Self) -> Ordering {
        let by_cases_passed = self.share_passed.total_cmp(&other_fit.share_passed);
        let by_number = self.has_problem_number.cmp(&other_fit.has_problem_number);
        let by_mark = self.share_of_mark.total_cmp(&other_fit.share_of_mark);
        by_cases_passed.then(by_number).then(by_mark).reverse()
    }
}

/// Whether a file's name and the name of the grader's problem have the same number. A numbered copy
/// of the problem's own name counts too.
pub fn has_problem_number(grader: &Grader, file_name: &str) -> bool {
    let problem_name = grader.problem.label().as_str();
    let name = base_name(file_name);
    text::have_same_first_number(problem_name, name) || is_copy_of(problem_name, name)
}

/// A browser saves a second download of `gap.py` as `gap (1).py`.
fn is_copy_of(problem_name: &str, file_name: &str) -> bool {
    file_name
        .split_once('(')
        .is_some_and(|(start, _)| start.trim_end().eq_ignore_ascii_case(problem_name))
}

/// Describes the file that was given to a problem because its name matched. The file is not run.
pub fn fit_of_named_file(
    graders: &[Grader],
    problem_index: usize,
    portion: &Portion,
) -> Option<FileFit> {
    let grader = &graders[problem_index];
    let candidates = grader.find_candidates(portion).ok()?;
    let likeliest_program = &candidates.ranked[0].program;
    Some(FileFit {
        called_functions: grader.problem.assessor.entry_points(likeliest_program),
        ..FileFit::from_name(
            graders,
            problem_index,
            likeliest_program.submitted_main_name(),
        )
    })
}

/// Tries each program of a portion on one problem.
pub fn try_programs(
    graders: &[Grader],
    problem_index: usize,
    mut portion: Portion,
) -> Vec<FileFit> {
    let grader = &graders[problem_index];
    let mut fits = Vec::new();
    for _ in 0..MAX_BATCHES {
        let batch = match grader.find_candidates(&portion) {
            Ok(candidates) => candidates,
            Err(status) => {
                // `Obstructed` means that the file cannot be run here, as for want of a compiler.
                if let ProgramStatus::NoProgramSelected(SelectionFailure::Obstructed {
                    file, ..
                }) = *status
                {
                    fits.push(FileFit::unjudged(graders, problem_index, &file));
                }
                break;
            }
        };

        for candidate in &batch.ranked {
            let program = &candidate.program;
            let called_functions = grader.problem.assessor.entry_points(program);
            let Ok(fit) = try_program(graders, problem_index, program, called_functions) else {
                // The teacher has pressed Ctrl-C.
                break;
            };
            fits.push(fit);
        }

        let is_last_batch = batch.untried_count == 0;
        if is_last_batch {
            // Beside the programs that ran, there might be a file that cannot be run here.
            if let Some((file_name, _obstacle)) = &batch.obstructed_file {
                fits.push(FileFit::unjudged(graders, problem_index, file_name));
            }
            break;
        }
        // The main files that were just tried are marked as import-only. Such a file can still be
        // imported but cannot start a program, so the next batch finds other programs.
        for candidate in &batch.ranked {
            let file_name = candidate.program.submitted_main_name().to_owned();
            portion.import_only_files.push(file_name);
        }
    }
    fits
}

/// Tries a file that already serves another problem, as `existing_fit` says, on this problem too.
/// It is run only if it defines further functions that this problem's driver calls.
pub fn try_for_second_problem(
    graders: &[Grader],
    problem_index: usize,
    existing_fit: &FileFit,
    portion: &Portion,
) -> Vec<FileFit> {
    let grader = &graders[problem_index];
    if !grader.problem.recipe().has_driver() {
        return Vec::new();
    }
    let Ok(candidates) = grader.find_candidates(portion) else {
        return Vec::new();
    };

    let mut fits = Vec::new();
    for candidate in &candidates.ranked {
        let program = &candidate.program;
        let called_functions = grader.problem.assessor.entry_points(program);
        let has_further_functions = !called_functions.is_subset(&existing_fit.called_functions);
        if !has_further_functions {
            continue;
        }
        let Ok(fit) = try_program(graders, problem_index, program, called_functions) else {
            // The teacher has pressed Ctrl-C.
            break;
        };
        fits.push(fit);
    }
    fits
}

fn try_program(
    graders: &[Grader],
    problem_index: usize,
    program: &Arc<Program>,
    called_functions: BTreeSet<String>,
) -> Result<FileFit, Interrupted> {
    let grader = &graders[problem_index];
    let run = grader.run_program(program)?;
    // `Je` is a judge error: the grader failed, and not the program.
    let is_unjudged = run.status.verdict() == Verdict::Je;
    let outcomes = run.status.outcomes();
    let cases_passed = outcomes
        .iter()
        .filter(|outcome| outcome.verdict.has_right_content())
        .count();

    // Working out the penalties can need more runs. A program that passes nothing has a share of 0
    // whatever its penalties, so those runs are skipped.
    let share_of_mark = if cases_passed > 0 {
        grader.share_of_mark(program, run)
    } else {
        0.0
    };
    Ok(FileFit {
        share_passed: cases_passed as f64 / grader.problem.case_count() as f64,
        share_of_mark,
        is_unjudged,
        called_functions,
        ..FileFit::from_name(graders, problem_index, program.submitted_main_name())
    })
}

/// Chooses at most one file for each problem, taking the best of `fits` first. The new choices are
/// appended to `chosen_fits`, which holds any earlier choices, and that list is returned.
pub fn choose_best_fits(fits: &[FileFit], mut chosen_fits: Vec<FileFit>) -> Vec<FileFit> {
    let mut best_first: Vec<&FileFit> = fits.iter().collect();
    best_first.sort_by(|first, second| first.cmp_best_first(second));

    // First pass: a file may serve a second problem only on good evidence. Otherwise it could crowd
    // out a file that was written for that problem, but passes fewer cases.
    for &fit in &best_first {
        let allows_second_use = fit.allows_second_use();
        if can_be_chosen(fit, &chosen_fits, allows_second_use) {
            chosen_fits.push(fit.clone());
        }
    }

    // Second pass: a problem that still has no file may share a file with another problem.
    let allows_second_use = true;
    for &fit in &best_first {
        if can_be_chosen(fit, &chosen_fits, allows_second_use) {
            chosen_fits.push(fit.clone());
        }
    }
    chosen_fits
}

fn can_be_chosen(fit: &FileFit, chosen_fits: &[FileFit], allows_second_use: bool) -> bool {
    let problem_has_a_file = chosen_fits
        .iter()
        .any(|other_fit| other_fit.problem_index == fit.problem_index);
    if problem_has_a_file {
        return false;
    }

    let other_uses: Vec<&FileFit> = chosen_fits
        .iter()
        .filter(|other_fit| other_fit.file_name == fit.file_name)
        .collect();
    if other_uses.is_empty() {
        return fit.is_plausible();
    }
    // A file can serve several problems only if this problem calls a function of it that the others
    // do not call.
    allows_second_use
        && other_uses
            .iter()
            .all(|other_fit| fit.adds_functions_to(other_fit))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A fit of the file to the problem, in which the file passes the given share of the cases.
    fn fit(file_name: &str, problem_index: usize, share_passed: f64) -> FileFit {
        FileFit {
            problem_index,
            file_name: file_name.to_owned(),
            share_passed,
            share_of_mark: share_passed,
            ..FileFit::default()
        }
    }

    fn with_function(function: &str, mut file_fit: FileFit) -> FileFit {
        file_fit.called_functions.insert(function.to_owned());
        file_fit
    }

    /// The fits that are chosen, each written as `problem=file`.
    fn choices(fits: &[FileFit]) -> String {
        let mut pairs: Vec<String> = choose_best_fits(fits, Vec::new())
            .iter()
            .map(|choice| format!("{}={}", choice.problem_index, choice.file_name))
            .collect();
        pairs.sort();
        pairs.join(" ")
    }

    #[test]
    fn a_file_goes_to_the_problem_where_it_passes_the_most() {
        assert_eq!(choices(&[fit("a", 0, 0.5), fit("a", 1, 1.0)]), "1=a");
    }

    #[test]
    fn a_file_that_passes_nothing_goes_only_to_the_problem_with_its_number() {
        let mut numbered = fit("a", 1, 0.0);
        numbered.has_problem_number = true;
        assert_eq!(choices(&[fit("a", 0, 0.0), numbered]), "1=a");
    }

    #[test]
    fn a_file_with_another_problems_number_must_pass_more_than_half() {
        let misnumbered = |share_passed| FileFit {
            has_other_problem_number: true,
            ..fit("a", 0, share_passed)
        };
        assert_eq!(choices(&[misnumbered(0.5)]), "");
        assert_eq!(choices(&[misnumbered(0.75)]), "0=a");
    }

    #[test]
    fn the_better_mark_decides_between_files_that_pass_alike() {
        let mut penalised = fit("a", 0, 1.0);
        penalised.share_of_mark = 0.5;
        assert_eq!(choices(&[penalised, fit("b", 0, 1.0)]), "0=b");
    }

    #[test]
    fn a_helper_in_another_problems_file_does_not_displace_the_numbered_file() {
        // Problem 3 asks for `sort`. The file q4 solves problem 4, and has a helper `sort` too.
        let q4_on_problem_4 = with_function("top", fit("q4", 4, 1.0));
        let mut q4_on_problem_3 = with_function("sort", fit("q4", 3, 0.6));
        q4_on_problem_3.has_other_problem_number = true;
        let mut q3_on_problem_3 = with_function("sort", fit("q3", 3, 0.3));
        q3_on_problem_3.has_problem_number = true;

        let fits = [q4_on_problem_4, q4_on_problem_3, q3_on_problem_3];
        assert_eq!(choices(&fits), "3=q3 4=q4");
    }

    #[test]
    fn a_file_with_a_function_for_each_of_two_problems_serves_both() {
        let first = with_function("add", fit("a", 0, 1.0));
        // `mul` passes no case, but the file still counts as an attempt at problem 1.
        let second = with_function("mul", fit("a", 1, 0.0));
        assert_eq!(choices(&[first, second]), "0=a 1=a");
    }

    #[test]
    fn a_file_with_one_function_serves_one_problem() {
        let first = with_function("add", fit("a", 0, 1.0));
        let second = with_function("add", fit("a", 1, 0.5));
        assert_eq!(choices(&[first, second]), "0=a");
    }
}
