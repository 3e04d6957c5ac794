//! Splits each submission's files among the problems of an assignment.
//!
//! For example, the problems are `ex1` and `ex2`, and a student hands in `ex1.py` and `final.py`.
//!
//! - A problem first *claims* the files whose names match it. So `ex1` claims `ex1.py`.
//! - A problem is *unfilled* if its claimed files make no program, as `ex2` is.
//! - A file that no problem claims is a *stray*, as `final.py` is.
//! - Strays are run on the unfilled problems. A *fit* records how well one file did on one problem.
//! - The files that a problem finally gets are its *portion*. The portion's *entry file* is the
//!   file in which its program starts.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;

use super::grader::Grader;
use super::portion::Portion;
use super::strays::{self, FileFit};
use crate::grade::ProgramStatus;
use crate::program::{Role, SelectionFailure};
use crate::submission::{Note, Submission};
use crate::text::base_name;
use crate::tree::NamedFile;

/// Returns a list for each problem, which holds a portion of each submission.
pub fn split_submissions(graders: &[Grader], submissions: &[Submission]) -> Vec<Vec<Portion>> {
    let portions_by_submission: Vec<Vec<Portion>> = submissions
        .par_iter()
        .map(|submission| Splitter::new(graders, submission).split())
        .collect();

    let mut portions_by_problem = vec![Vec::new(); graders.len()];
    for portions in portions_by_submission {
        for (problem_index, portion) in portions.into_iter().enumerate() {
            portions_by_problem[problem_index].push(portion);
        }
    }
    portions_by_problem
}

/// Splits one submission.
#[derive(Clone)]
struct Splitter<'a> {
    /// There is a grader for each problem, and a `problem_index` is an index into this list.
    graders: &'a [Grader<'a>],
    submission: &'a Submission,
    /// For each of the submission's files, the indices of the problems that claim it.
    claims: Vec<Vec<usize>>,
}

impl<'a> Splitter<'a> {
    fn new(graders: &'a [Grader<'a>], submission: &'a Submission) -> Self {
        let claims = submission
            .files
            .iter()
            .map(|file| problems_claiming_file(graders, file))
            .collect();
        Self {
            graders,
            submission,
            claims,
        }
    }

    /// Returns a portion for each problem.
    fn split(mut self) -> Vec<Portion> {
        // Step 1: see which problems have no program among the files that they claim by name.
        let unfilled_after_names: Vec<usize> = (0..self.graders.len())
            .filter(|&problem_index| self.is_unfilled(problem_index))
            .collect();

        // Step 2: give a stray such as `q3.py` to problem 3 if it passes every case there. That
        // file need not be tried on the other problems, which saves most of the runs.
        let numbered_fits = self.perfect_fits_by_number(&unfilled_after_names);
        let no_earlier_fits = Vec::new();
        let mut accepted_fits = strays::choose_best_fits(&numbered_fits, no_earlier_fits);
        self.claim_files(&accepted_fits, &unfilled_after_names);
        let unfilled_after_numbers = problems_without_fit(&unfilled_after_names, &accepted_fits);

        // Step 3: try the other strays on every problem that is still unfilled. If such a problem
        // asks only for functions, the files of the filled problems are tried too. For example,
        // `ex1.py` may also hold the function that `ex2` asks for.
        if self.any_has_driver(&unfilled_after_numbers) {
            // Listing those files as accepted is what makes `try_remaining_files` try them.
            accepted_fits.extend(self.fits_of_named_files(&unfilled_after_names));
        }
        let tried_fits = self.try_remaining_files(&unfilled_after_numbers, &accepted_fits);

        // Step 4: choose the best file for each problem that had no program after step 1.
        let mut chosen_fits = strays::choose_best_fits(&tried_fits, accepted_fits);
        // The fits that step 3 added for the filled problems have served their purpose.
        chosen_fits.retain(|fit| unfilled_after_names.contains(&fit.problem_index));
        // The problems that were filled in step 2 have claimed their files already.
        self.claim_files(&chosen_fits, &unfilled_after_numbers);
        let unfilled_at_end = problems_without_fit(&unfilled_after_numbers, &chosen_fits);

        let mut portions = Vec::new();
        for problem_index in 0..self.graders.len() {
            let portion = if let Some(fit) = fit_for_problem(&chosen_fits, problem_index) {
                self.portion_for_fit(fit)
            } else if unfilled_at_end.contains(&problem_index) {
                self.portion_without_program(problem_index, &tried_fits, &chosen_fits)
            } else {
                self.portion_by_name(problem_index)
            };
            portions.push(portion);
        }
        self.prune_common_files(&mut portions);
        portions
    }

    /// Whether the files that a problem claims make no program, while the submission has other
    /// files that might. A problem for which the teacher named a file is never unfilled.
    fn is_unfilled(&self, problem_index: usize) -> bool {
        let claimed_portion = self.portion_of_claimed_files(problem_index);
        let claims_every_file = claimed_portion.files.len() == self.submission.files.len();
        if self.entry_named_by_teacher(problem_index).is_some() || claims_every_file {
            return false;
        }
        match self.graders[problem_index].find_candidates(&claimed_portion) {
            Ok(_) => false,
            Err(status) => matches!(
                *status,
                ProgramStatus::NoProgramSelected(SelectionFailure::NoProgram(_))
            ),
        }
    }

    /// The file that the teacher chose for this student in the setting `[entries]`. The teacher may
    /// have used any id by which the student is known.
    fn entry_named_by_teacher(&self, problem_index: usize) -> Option<&str> {
        let entries = &self.graders[problem_index].problem.settings().entries;
        let owner = &self.submission.owner;
        let id = if entries.contains_key(&owner.id) {
            &owner.id
        } else {
            entries.keys().find(|id| owner.is_known_as(id))?
        };
        Some(self.submission.resolve_file_name(&entries[id]))
    }

    /// Whether any of the problems has a driver: a `main` of the teacher's that calls the student's
    /// functions.
    fn any_has_driver(&self, problem_indices: &[usize]) -> bool {
        problem_indices
            .iter()
            .any(|&index| self.graders[index].problem.recipe().has_driver())
    }

    /// Runs each stray on the unfilled problems with the same number, such as `q3.py` on `ex3`.
    /// Returns the fits in which every case passes.
    fn perfect_fits_by_number(&self, unfilled_problems: &[usize]) -> Vec<FileFit> {
        // While a stray is tried on a problem, it must count as claimed by that problem. The stray
        // might fail, so these claims are made in a copy of the splitter, which is thrown away.
        let mut tentative_splitter = self.clone();
        let mut attempts = Vec::new();
        for (file_index, file) in self.submission.files.iter().enumerate() {
            let is_stray = self.claims[file_index].is_empty();
            for &problem_index in unfilled_problems {
                let grader = &self.graders[problem_index];
                if is_stray && strays::has_problem_number(grader, &file.name) {
                    tentative_splitter.claims[file_index].push(problem_index);
                    attempts.push((problem_index, &file.name));
                }
            }
        }
        attempts.truncate(strays::MAX_STRAYS_TRIED);

        let mut fits = Vec::new();
        for (problem_index, file_name) in attempts {
            let portion = tentative_splitter.portion_with_entry(file_name, problem_index);
            fits.extend(strays::try_programs(self.graders, problem_index, portion));
        }
        fits.retain(FileFit::passes_all_cases);
        fits
    }

    /// Makes a fit, without running anything, for each problem that found its program by name.
    fn fits_of_named_files(&self, unfilled_after_names: &[usize]) -> Vec<FileFit> {
        let mut fits = Vec::new();
        for problem_index in 0..self.graders.len() {
            if unfilled_after_names.contains(&problem_index) {
                continue;
            }
            let portion = self.portion_by_name(problem_index);
            if let Some(fit) = strays::fit_of_named_file(self.graders, problem_index, &portion) {
                fits.push(fit);
            }
        }
        fits
    }

    /// Tries the strays on each unfilled problem. A file that was accepted for another problem is
    /// tried too, if it defines the functions that the unfilled problem asks for.
    fn try_remaining_files(
        &self,
        unfilled_problems: &[usize],
        accepted_fits: &[FileFit],
    ) -> Vec<FileFit> {
        let graders = self.graders;
        let mut fits = Vec::new();
        for &problem_index in unfilled_problems {
            let portion_with_strays = self.portion_of_all_files(problem_index);
            fits.extend(strays::try_programs(
                graders,
                problem_index,
                portion_with_strays,
            ));

            for accepted_fit in accepted_fits {
                let portion = self.portion_with_entry(&accepted_fit.file_name, problem_index);
                let fits_as_second_use =
                    strays::try_for_second_problem(graders, problem_index, accepted_fit, &portion);
                fits.extend(fits_as_second_use);
            }
        }
        fits
    }

    /// Lets each unfilled problem claim the file of its fit.
    fn claim_files(&mut self, fits: &[FileFit], unfilled_problems: &[usize]) {
        for fit in fits {
            if !unfilled_problems.contains(&fit.problem_index) {
                continue;
            }
            for (file, claimants) in self.submission.files.iter().zip(&mut self.claims) {
                if file.name == fit.file_name {
                    claimants.push(fit.problem_index);
                }
            }
        }
    }

    /// Removes from each portion's `common_files` any file that no other problem's program uses.
    ///
    /// The teacher's rules about the source are lenient with a file that several problems share.
    /// They should apply in full to a file that only one problem uses.
    fn prune_common_files(&self, portions: &mut [Portion]) {
        let has_rules = self
            .graders
            .iter()
            .any(|grader| grader.problem.assessor.has_rules());
        let has_common_files = portions
            .iter()
            .any(|portion| !portion.common_files.is_empty());
        if !has_rules || !has_common_files {
            return;
        }

        let files_used_by_problem: Vec<HashSet<String>> = self
            .graders
            .iter()
            .zip(portions.iter())
            .map(|(grader, portion)| files_used(grader, portion))
            .collect();
        for (problem_index, portion) in portions.iter_mut().enumerate() {
            portion.common_files.retain(|file_name| {
                is_used_by_another_problem(file_name, problem_index, &files_used_by_problem)
            });
        }
    }

    /// The portion of a problem whose program was found by its file's name, or named by the
    /// teacher.
    fn portion_by_name(&self, problem_index: usize) -> Portion {
        if let Some(entry_file) = self.entry_named_by_teacher(problem_index) {
            return self.portion_with_entry(entry_file, problem_index);
        }
        // The recipe says how the problem's programs are built.
        let recipe = self.graders[problem_index].problem.recipe();
        // A project is built by the teacher's command, such as `make`, which could pick up another
        // problem's files. Any other program gets every file, since it may import any of them.
        if recipe.project.is_some() {
            self.portion_of_claimed_files(problem_index)
        } else {
            self.portion_of_all_files(problem_index)
        }
    }

    fn portion_of_claimed_files(&self, problem_index: usize) -> Portion {
        let mut files = Vec::new();
        for (file, claimants) in self.submission.files.iter().zip(&self.claims) {
            if claimants.contains(&problem_index) {
                files.push(file.clone());
            }
        }
        self.new_portion(files)
    }

    /// A portion with every file of the submission. Two kinds of file are marked:
    /// - A file that only other problems claim is *import-only*. The program cannot start in it.
    /// - A stray, or a file that several problems claim, is *common* to the problems.
    fn portion_of_all_files(&self, problem_index: usize) -> Portion {
        let mut portion = self.new_portion(self.submission.files.clone());
        for (file, claimants) in self.submission.files.iter().zip(&self.claims) {
            let is_stray = claimants.is_empty();
            if !is_stray && !claimants.contains(&problem_index) {
                portion.import_only_files.push(file.name.clone());
            } else if is_stray || claimants.len() > 1 {
                portion.common_files.push(file.name.clone());
            }
        }
        portion
    }

    /// A portion with every file, whose program starts in `entry_file`.
    fn portion_with_entry(&self, entry_file: &str, problem_index: usize) -> Portion {
        let mut portion = self.portion_of_all_files(problem_index);
        portion.entry_file = Some(entry_file.to_owned());

        // The teacher might write `./main.py` or `main.py` for the file `src/main.py`.
        let entry_path = entry_file.trim_start_matches("./");
        let can_start_there = portion.files.iter().any(|file| {
            Path::new(&file.name).ends_with(entry_path)
                && !portion.import_only_files.contains(&file.name)
        });
        // If the entry file belongs to another problem, it is import-only, and no program could
        // start in it. To allow that start, all the import-only files become common files instead.
        if !can_start_there {
            portion.common_files.append(&mut portion.import_only_files);
        }
        portion
    }

    /// The portion of a problem whose file was found by running it. A note says so.
    fn portion_for_fit(&self, fit: &FileFit) -> Portion {
        let problem_label = self.graders[fit.problem_index].problem.label();
        let mut portion = self.portion_with_entry(&fit.file_name, fit.problem_index);
        portion.notes.push(Note::TookForProblem {
            file: fit.file_name.clone(),
            problem: problem_label.as_str().to_owned(),
        });
        portion
    }

    /// The portion of a problem that no file fits. Its notes list the files that were tried on the
    /// problem and that no problem took.
    fn portion_without_program(
        &self,
        problem_index: usize,
        tried_fits: &[FileFit],
        chosen_fits: &[FileFit],
    ) -> Portion {
        let mut portion = self.portion_of_claimed_files(problem_index);
        for fit in tried_fits {
            if fit.problem_index != problem_index {
                continue;
            }
            let is_file_taken = chosen_fits
                .iter()
                .any(|chosen_fit| chosen_fit.file_name == fit.file_name);
            let note = Note::DoesNotFit(fit.file_name.clone());
            if !is_file_taken && !portion.notes.contains(&note) {
                portion.notes.push(note);
            }
        }
        portion
    }

    fn new_portion(&self, files: Vec<NamedFile>) -> Portion {
        Portion {
            files,
            read_error: self.submission.read_error.clone(),
            ..Portion::default()
        }
    }
}

fn problems_without_fit(problem_indices: &[usize], fits: &[FileFit]) -> Vec<usize> {
    let mut remaining = problem_indices.to_vec();
    remaining.retain(|&problem_index| fit_for_problem(fits, problem_index).is_none());
    remaining
}

fn fit_for_problem(fits: &[FileFit], problem_index: usize) -> Option<&FileFit> {
    fits.iter().find(|fit| fit.problem_index == problem_index)
}

/// The names of the files that a portion's programs use. A program is left out if its main file
/// lacks the name that the teacher asked for, since such a program seldom counts.
fn files_used(grader: &Grader, portion: &Portion) -> HashSet<String> {
    let Ok(candidates) = grader.find_candidates(portion) else {
        return HashSet::new();
    };
    candidates
        .ranked
        .iter()
        .filter(|candidate| candidate.role != Role::OtherName)
        .flat_map(|candidate| candidate.program.graded_files())
        .map(|file| file.name)
        .collect()
}

fn is_used_by_another_problem(
    file_name: &str,
    problem_index: usize,
    files_used_by_problem: &[HashSet<String>],
) -> bool {
    files_used_by_problem
        .iter()
        .enumerate()
        .any(|(index, files)| index != problem_index && files.contains(file_name))
}

/// The indices of the problems that claim a file. The file's name counts before its folder's, so
/// `ex1/ex2.py` goes to the problem `ex2`.
fn problems_claiming_file(graders: &[Grader], file: &NamedFile) -> Vec<usize> {
    let by_base_name = problems_claiming_name(graders, base_name(&file.name));
    if by_base_name.is_empty() {
        problems_claiming_name(graders, &file.name)
    } else {
        by_base_name
    }
}

fn problems_claiming_name(graders: &[Grader], name: &str) -> Vec<usize> {
    (0..graders.len())
        .filter(|&index| graders[index].problem.claims_file(name))
        .collect()
}
