//! Files that no problem claims by name, tried on the problems that have no file.

use super::grader::Grader;
use super::portion::Portion;
use crate::grade::Standing;
use crate::program::Unselected;
use crate::text::base_name;
use crate::verdict::Verdict;

/// How one such file did on one such problem.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    pub problem: usize,
    pub file: String,
    share_passed: f64,
    has_its_number: bool,
    has_anothers_number: bool,
    /// It could not be run, so it may be anything.
    is_unknown: bool,
}

impl Trial {
    fn of(graders: &[Grader], problem: usize, file: &str) -> Self {
        let mut numbered = (0..graders.len()).filter(|&other| share_a_number(&graders[other], file));
        Self {
            problem,
            file: file.to_owned(),
            has_its_number: share_a_number(&graders[problem], file),
            has_anothers_number: numbered.any(|other| other != problem),
            ..Self::default()
        }
    }

    /// A second copy of another exercise may pass a few cases by chance.
    fn is_plausible(&self) -> bool {
        let has_any_merit = self.share_passed > 0.0 || self.is_unknown;
        self.has_its_number || self.share_passed > 0.5 || (has_any_merit && !self.has_anothers_number)
    }
}

/// Tries each program of a portion on one problem.
pub fn try_all(graders: &[Grader], problem: usize, portion: &Portion) -> Vec<Trial> {
    let grader = &graders[problem];
    let unknown = |file: &str| Trial { is_unknown: true, ..Trial::of(graders, problem, file) };
    let found = match grader.candidates(portion).map_err(|standing| *standing) {
        Ok(found) => found,
        Err(Standing::Unselected(Unselected::Obstructed { file, .. })) => return vec![unknown(&file)],
        Err(_) => return Vec::new(),
    };
    let mut trials = Vec::new();
    for candidate in &found.programs {
        let Ok(run) = grader.run(&candidate.program) else { break };
        let passed =
            run.standing.outcomes().iter().filter(|outcome| outcome.verdict.has_right_content()).count();
        trials.push(Trial {
            share_passed: passed as f64 / grader.task.suite.judged.len() as f64,
            is_unknown: run.standing.verdict() == Verdict::Je,
            ..Trial::of(graders, problem, candidate.program.entry())
        });
    }
    trials.extend(found.obstructed.iter().map(|(file, _)| unknown(file)));
    trials
}

/// At most one file for each problem. A file goes to the problem where it passes the most.
pub fn best_matches(trials: &[Trial]) -> Vec<&Trial> {
    let mut ranked: Vec<&Trial> = trials.iter().filter(|trial| trial.is_plausible()).collect();
    ranked.sort_by(|one, other| {
        other.share_passed.total_cmp(&one.share_passed).then(other.has_its_number.cmp(&one.has_its_number))
    });
    let mut taken: Vec<&Trial> = Vec::new();
    for trial in ranked {
        if taken.iter().all(|other| other.problem != trial.problem && other.file != trial.file) {
            taken.push(trial);
        }
    }
    taken
}

fn share_a_number(grader: &Grader, file: &str) -> bool {
    let number = first_number(grader.task.assigned.label.as_str());
    number.is_some() && number == first_number(base_name(file))
}

fn first_number(name: &str) -> Option<u64> {
    name.split(|character: char| !character.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
