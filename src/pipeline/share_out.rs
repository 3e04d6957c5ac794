//! Shares out the files of one hand-in among the problems: by their names, and then by what they do.

use rayon::prelude::*;

use super::grader::Grader;
use super::portion::Portion;
use super::strays::{self, Trial};
use crate::grade::Standing;
use crate::languages::Header;
use crate::program::Unselected;
use crate::submission::{Note, Submission};
use crate::text::{base_name, split_extension};
use crate::tree::NamedFile;

/// For each problem, each student's portion.
pub fn share_out(graders: &[Grader], submissions: &[Submission]) -> Vec<Vec<Portion>> {
    let by_student: Vec<Vec<Portion>> =
        submissions.par_iter().map(|whole| HandIn::new(graders, whole).portions()).collect();
    let mut by_problem: Vec<Vec<Portion>> = vec![Vec::new(); graders.len()];
    for portions in by_student {
        for (of_problem, portion) in by_problem.iter_mut().zip(portions) {
            of_problem.push(portion);
        }
    }
    by_problem
}

struct HandIn<'a> {
    graders: &'a [Grader<'a>],
    whole: &'a Submission,
    /// For each file, the problems that claim it by its name.
    claims: Vec<Vec<usize>>,
}

impl<'a> HandIn<'a> {
    fn new(graders: &'a [Grader<'a>], whole: &'a Submission) -> Self {
        Self { graders, whole, claims: whole.files.iter().map(|file| claimants(graders, file)).collect() }
    }

    fn portions(&self) -> Vec<Portion> {
        let mut portions: Vec<Option<Portion>> =
            (0..self.graders.len()).map(|problem| self.by_name(problem)).collect();
        let mut trials = Vec::new();
        for problem in (0..portions.len()).filter(|&problem| portions[problem].is_none()) {
            trials.extend(strays::try_all(self.graders, problem, &self.within_reach(problem)));
        }
        let taken = strays::best_matches(&trials);
        for trial in &taken {
            portions[trial.problem] = Some(self.taken_for(trial));
        }
        let or_nothing = |(problem, portion): (usize, Option<Portion>)| {
            portion.unwrap_or_else(|| self.not_handed_in(problem, &trials, &taken))
        };
        portions.into_iter().enumerate().map(or_nothing).collect()
    }

    /// A problem's portion, if the teacher or the files' names settle it.
    fn by_name(&self, problem: usize) -> Option<Portion> {
        let grader = &self.graders[problem];
        let entries = &grader.task.assigned.exercise.settings.entries;
        if let Some((_, entry)) = entries.iter().find(|(id, _)| self.whole.owner.is_known_as(id)) {
            let entry = Some(self.whole.own_name_of(entry).to_owned());
            return Some(Portion { entry, ..self.portion_of(self.whole.files.clone()) });
        }
        let claimed = self.claimed_by(problem);
        if claimed.files.len() == self.whole.files.len() {
            return Some(claimed);
        }
        let standing = grader.candidates(&claimed).err();
        if matches!(standing.as_deref(), Some(Standing::Unselected(Unselected::NoProgram(_)))) {
            return None;
        }
        Some(if grader.task.recipe().project.is_some() { claimed } else { self.within_reach(problem) })
    }

    fn claimed_by(&self, problem: usize) -> Portion {
        let claimed =
            self.whole.files.iter().zip(&self.claims).filter(|(_, claimants)| claimants.contains(&problem));
        self.portion_of(claimed.map(|(file, _)| file.clone()).collect())
    }

    /// A problem's files and those that nobody claims, with the other problems' modules and headers to import.
    fn within_reach(&self, problem: usize) -> Portion {
        let mut portion = self.portion_of(Vec::new());
        for (file, claimants) in self.whole.files.iter().zip(&self.claims) {
            if claimants.is_empty() || claimants.contains(&problem) {
                portion.files.push(file.clone());
            } else if split_extension(&file.name).1 == "py" || Header::is_at(file.name.as_ref()) {
                portion.files.push(file.clone());
                portion.borrowed.push(file.name.clone());
            }
        }
        portion
    }

    fn taken_for(&self, trial: &Trial) -> Portion {
        let problem = self.graders[trial.problem].task.assigned.label.as_str().to_owned();
        let note = Note::TookForProblem { file: trial.file.clone(), problem };
        Portion { entry: Some(trial.file.clone()), notes: vec![note], ..self.within_reach(trial.problem) }
    }

    /// The portion of a problem that no file fits. It says which files were tried in vain.
    fn not_handed_in(&self, problem: usize, trials: &[Trial], taken: &[&Trial]) -> Portion {
        let mut portion = self.claimed_by(problem);
        for trial in trials.iter().filter(|trial| trial.problem == problem) {
            if taken.iter().all(|other| other.file != trial.file) {
                portion.notes.push(Note::DoesNotFit(trial.file.clone()));
            }
        }
        portion
    }

    fn portion_of(&self, files: Vec<NamedFile>) -> Portion {
        Portion { files, refusal: self.whole.refusal.clone(), ..Portion::default() }
    }
}

/// The problems that claim a file. Its own name goes before its folder's.
fn claimants(graders: &[Grader], file: &NamedFile) -> Vec<usize> {
    let claiming = |name: &str| -> Vec<usize> {
        let claims = |grader: &Grader| {
            grader.task.assigned.claims_every_file || grader.task.recipe().submit.matches(name)
        };
        (0..graders.len()).filter(|&problem| claims(&graders[problem])).collect()
    };
    let by_own_name = claiming(base_name(&file.name));
    if by_own_name.is_empty() { claiming(&file.name) } else { by_own_name }
}
