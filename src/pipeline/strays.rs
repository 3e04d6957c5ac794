//! Files that no problem claims by name, tried on the problems that have no file.

use std::collections::BTreeSet;

use super::grader::Grader;
use super::portion::Portion;
use crate::grade::ProgramStatus;
use crate::program::{Candidates, MOST_CANDIDATES, Unselected};
use crate::text::{self, base_name};
use crate::verdict::Verdict;

/// How many of one submission's strays are tried on a problem. It is more than a lab has problems.
pub const MOST_TRIED: usize = 8 * MOST_CANDIDATES;

/// How one stray did on one problem.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    pub problem: usize,
    pub file: String,
    share_passed: f64,
    /// The part of the mark that it would get.
    final_share: f64,
    has_its_number: bool,
    has_anothers_number: bool,
    /// It could not be run, so it may be anything.
    is_unknown: bool,
    /// What it defines of the functions that the problem calls.
    entry_points: BTreeSet<String>,
}

impl Trial {
    fn of(graders: &[Grader], problem: usize, file: &str) -> Self {
        let mut numbered = (0..graders.len()).filter(|&other| has_number_of(&graders[other], file));
        Self {
            problem,
            file: file.to_owned(),
            has_its_number: has_number_of(&graders[problem], file),
            has_anothers_number: numbered.any(|other| other != problem),
            ..Self::default()
        }
    }

    pub fn passes_all(&self) -> bool {
        self.share_passed == 1.0
    }

    /// A second copy of another exercise may pass a few cases by chance.
    fn is_plausible(&self) -> bool {
        let has_any_merit =
            self.share_passed > 0.0 || self.is_unknown || !self.entry_points.is_empty();
        self.has_its_number
            || self.share_passed > 0.5
            || (has_any_merit && !self.has_anothers_number)
    }

    /// One file may hold the functions of several problems.
    fn has_other_functions_than(&self, other: &Self) -> bool {
        !self.entry_points.is_subset(&other.entry_points)
    }
}

pub fn has_number_of(grader: &Grader, file: &str) -> bool {
    text::share_a_number(grader.task.assigned.label.as_str(), base_name(file))
}

/// The file that a problem has by name, with the functions that it has for it. Nothing is run.
pub fn named(graders: &[Grader], problem: usize, portion: &Portion) -> Option<Trial> {
    let found = graders[problem].candidates(portion).ok()?;
    let program = &found.programs[0].program;
    let entry_points = graders[problem].task.assessor.entry_points(program);
    Some(Trial {
        entry_points,
        ..Trial::of(graders, problem, program.entry())
    })
}

/// Tries each program of a portion on one problem.
pub fn try_all(graders: &[Grader], problem: usize, mut portion: Portion) -> Vec<Trial> {
    let unknown = |file: &str| Trial {
        is_unknown: true,
        ..Trial::of(graders, problem, file)
    };
    let mut trials = Vec::new();
    // The candidates come a few at a time, so those that were tried make way for the next.
    for _ in 0..MOST_TRIED / MOST_CANDIDATES {
        let found = match graders[problem]
            .candidates(&portion)
            .map_err(|status| *status)
        {
            Ok(found) => found,
            Err(ProgramStatus::Unselected(Unselected::Obstructed { file, .. })) => {
                trials.push(unknown(&file));
                break;
            }
            Err(_) => break,
        };
        trials.extend(run_each(graders, problem, &found));
        if found.untried == 0 {
            trials.extend(found.obstructed.iter().map(|(file, _)| unknown(file)));
            break;
        }
        portion.borrowed.extend(
            found
                .programs
                .iter()
                .map(|candidate| candidate.program.entry().to_owned()),
        );
    }
    trials
}

/// Tries a file that is `settled` for another problem, but only if it has this problem's functions too.
pub fn try_for_other_functions(
    graders: &[Grader],
    problem: usize,
    settled: &Trial,
    portion: Portion,
) -> Vec<Trial> {
    let grader = &graders[problem];
    if !grader.task.recipe().has_driver() {
        return Vec::new();
    }
    let Ok(mut found) = grader.candidates(&portion) else {
        return Vec::new();
    };
    found.programs.retain(|candidate| {
        !grader
            .task
            .assessor
            .entry_points(&candidate.program)
            .is_subset(&settled.entry_points)
    });
    run_each(graders, problem, &found)
}

fn run_each(graders: &[Grader], problem: usize, found: &Candidates) -> Vec<Trial> {
    let grader = &graders[problem];
    let mut trials = Vec::new();
    for program in found.programs.iter().map(|candidate| &candidate.program) {
        let Ok(run) = grader.run(program) else { break };
        let passed = run
            .status
            .outcomes()
            .iter()
            .filter(|outcome| outcome.verdict.has_right_content())
            .count();
        trials.push(Trial {
            share_passed: passed as f64 / grader.task.suite.judged.len() as f64,
            is_unknown: run.status.verdict() == Verdict::Je,
            final_share: if passed > 0 {
                grader.final_share(program, run)
            } else {
                0.0
            },
            entry_points: grader.task.assessor.entry_points(program),
            ..Trial::of(graders, problem, program.entry())
        });
    }
    trials
}

/// Adds at most one file for each problem to those that are `taken`. A file goes where it passes the most.
pub fn best_matches(trials: &[Trial], mut taken: Vec<Trial>) -> Vec<Trial> {
    let mut ranked: Vec<&Trial> = trials.iter().collect();
    ranked.sort_by(|one, other| {
        let by_passes = other.share_passed.total_cmp(&one.share_passed);
        by_passes
            .then(other.has_its_number.cmp(&one.has_its_number))
            .then(other.final_share.total_cmp(&one.final_share))
    });
    // A file serves a second problem at once only on good evidence. Otherwise the free files go first.
    for is_last_round in [false, true] {
        for &trial in &ranked {
            let takers: Vec<&Trial> = taken
                .iter()
                .filter(|other| other.file == trial.file)
                .collect();
            let may_be_shared = is_last_round || trial.passes_all() || !trial.has_anothers_number;
            let fits = match takers[..] {
                [] => trial.is_plausible(),
                _ => {
                    may_be_shared
                        && takers
                            .iter()
                            .all(|other| trial.has_other_functions_than(other))
                }
            };
            if fits && taken.iter().all(|other| other.problem != trial.problem) {
                taken.push(trial.clone());
            }
        }
    }
    taken
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trial(file: &str, problem: usize, share_passed: f64) -> Trial {
        Trial {
            problem,
            file: file.to_owned(),
            share_passed,
            final_share: share_passed,
            ..Trial::default()
        }
    }

    fn defining(function: &str, trial: Trial) -> Trial {
        Trial {
            entry_points: [function.to_owned()].into(),
            ..trial
        }
    }

    /// Each match as `problem=file`.
    fn matched(trials: &[Trial]) -> String {
        let mut pairs: Vec<String> = best_matches(trials, Vec::new())
            .iter()
            .map(|trial| format!("{}={}", trial.problem, trial.file))
            .collect();
        pairs.sort();
        pairs.join(" ")
    }

    #[test]
    fn a_file_goes_to_the_one_problem_where_it_passes_the_most() {
        assert_eq!(matched(&[trial("a", 0, 0.5), trial("a", 1, 1.0)]), "1=a");
    }

    #[test]
    fn a_file_that_passes_nothing_goes_only_to_the_problem_with_its_number() {
        assert_eq!(
            matched(&[
                trial("a", 0, 0.0),
                Trial {
                    has_its_number: true,
                    ..trial("a", 1, 0.0)
                }
            ]),
            "1=a"
        );
    }

    #[test]
    fn a_file_with_another_problems_number_must_pass_more_than_half() {
        let numbered = |share| Trial {
            has_anothers_number: true,
            ..trial("a", 0, share)
        };
        assert_eq!(matched(&[numbered(0.5)]), "");
        assert_eq!(matched(&[numbered(0.75)]), "0=a");
    }

    #[test]
    fn of_two_files_that_pass_alike_the_one_with_the_better_mark_is_taken() {
        assert_eq!(
            matched(&[
                Trial {
                    final_share: 0.5,
                    ..trial("a", 0, 1.0)
                },
                trial("b", 0, 1.0)
            ]),
            "0=b"
        );
    }

    #[test]
    fn a_helper_in_another_problems_file_does_not_displace_the_file_with_the_number() {
        let helper = Trial {
            has_anothers_number: true,
            ..defining("sort", trial("q4", 3, 0.6))
        };
        let numbered = Trial {
            has_its_number: true,
            ..defining("sort", trial("q3", 3, 0.3))
        };
        assert_eq!(
            matched(&[defining("top", trial("q4", 4, 1.0)), helper, numbered]),
            "3=q3 4=q4"
        );
    }

    #[test]
    fn a_file_serves_two_problems_only_with_a_function_for_each() {
        let first = defining("add", trial("a", 0, 1.0));
        assert_eq!(
            matched(&[first.clone(), defining("mul", trial("a", 1, 0.0))]),
            "0=a 1=a"
        );
        assert_eq!(
            matched(&[first, defining("add", trial("a", 1, 0.5))]),
            "0=a"
        );
    }
}
