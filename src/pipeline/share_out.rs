//! Shares out the files of one submission among the problems: by their names, and then by what they do.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;

use super::grader::Grader;
use super::portion::Portion;
use super::strays::{self, Trial};
use crate::grade::ProgramStatus;
use crate::program::{Role, Unselected};
use crate::submission::{Note, Submission};
use crate::text::base_name;
use crate::tree::NamedFile;

/// For each problem, each student's portion.
pub fn share_out(graders: &[Grader], submissions: &[Submission]) -> Vec<Vec<Portion>> {
    let by_student: Vec<Vec<Portion>> = submissions
        .par_iter()
        .map(|whole| HandIn::new(graders, whole).portions())
        .collect();
    let mut by_problem: Vec<Vec<Portion>> = vec![Vec::new(); graders.len()];
    for portions in by_student {
        for (of_problem, portion) in by_problem.iter_mut().zip(portions) {
            of_problem.push(portion);
        }
    }
    by_problem
}

#[derive(Clone)]
struct HandIn<'a> {
    graders: &'a [Grader<'a>],
    whole: &'a Submission,
    /// For each file, the problems that have it. A stray is a file that none has.
    claims: Vec<Vec<usize>>,
}

impl<'a> HandIn<'a> {
    fn new(graders: &'a [Grader<'a>], whole: &'a Submission) -> Self {
        Self {
            graders,
            whole,
            claims: whole
                .files
                .iter()
                .map(|file| claimants(graders, file))
                .collect(),
        }
    }

    fn portions(mut self) -> Vec<Portion> {
        let problems = 0..self.graders.len();
        let open: Vec<usize> = problems
            .clone()
            .filter(|&problem| self.lacks_a_program(problem))
            .collect();

        // A stray that passes the problem with its number is tried on no other, which spares most of the trials.
        let mut settled = strays::best_matches(&self.passes_by_number(&open), Vec::new());
        let still_open = self.give(&settled, &open);
        if still_open
            .iter()
            .any(|&problem| self.graders[problem].task.recipe().has_driver())
        {
            let named = problems.clone().filter(|problem| !open.contains(problem));
            settled.extend(named.filter_map(|problem| {
                strays::named(self.graders, problem, &self.by_name(problem))
            }));
        }

        let trials = self.try_on(&still_open, &settled);
        let mut taken = strays::best_matches(&trials, settled);
        taken.retain(|trial| open.contains(&trial.problem));
        let without_a_file = self.give(&taken, &still_open);

        let portion_for = |problem| match taken.iter().find(|trial| trial.problem == problem) {
            Some(trial) => self.taken_for(trial),
            None if without_a_file.contains(&problem) => {
                self.not_handed_in(problem, &trials, &taken)
            }
            None => self.by_name(problem),
        };
        let mut portions: Vec<Portion> = problems.map(portion_for).collect();
        self.unshare_private_helpers(&mut portions);
        portions
    }

    /// Tries the strays on each open problem, and also the `settled` files that have its functions.
    fn try_on(&self, open: &[usize], settled: &[Trial]) -> Vec<Trial> {
        let mut trials = Vec::new();
        for &problem in open {
            trials.extend(strays::try_all(
                self.graders,
                problem,
                self.within_reach(problem),
            ));
            for file in settled {
                let portion = self.starting_in(&file.file, problem);
                trials.extend(strays::try_for_other_functions(
                    self.graders,
                    problem,
                    file,
                    portion,
                ));
            }
        }
        trials
    }

    /// A stray that no other problem's program uses is wholly its user's, so the rules apply to all of it.
    fn unshare_private_helpers(&self, portions: &mut [Portion]) {
        let has_rules = self
            .graders
            .iter()
            .any(|grader| grader.task.assessor.has_rules());
        if !has_rules || portions.iter().all(|portion| portion.shared.is_empty()) {
            return;
        }
        let used: Vec<HashSet<String>> = self
            .graders
            .iter()
            .zip(&*portions)
            .map(|(grader, portion)| files_used(grader, portion))
            .collect();
        for (problem, portion) in portions.iter_mut().enumerate() {
            let others = || (0..used.len()).filter(|&other| other != problem);
            portion
                .shared
                .retain(|name| others().any(|other| used[other].contains(name)));
        }
    }

    /// Whether neither the teacher nor any file's name gives the problem a program, while other files could.
    fn lacks_a_program(&self, problem: usize) -> bool {
        let claimed = self.claimed_by(problem);
        if self.teachers_entry(problem).is_some() || claimed.files.len() == self.whole.files.len() {
            return false;
        }
        let status = self.graders[problem].candidates(&claimed).err();
        matches!(
            status.as_deref(),
            Some(ProgramStatus::Unselected(Unselected::NoProgram(_)))
        )
    }

    fn teachers_entry(&self, problem: usize) -> Option<&str> {
        let entries = &self.graders[problem]
            .task
            .assigned
            .exercise
            .settings
            .entries;
        let owner = &self.whole.owner;
        let entry = entries.get(&owner.id).or_else(|| {
            entries
                .iter()
                .find(|(id, _)| owner.is_known_as(id))
                .map(|(_, entry)| entry)
        })?;
        Some(self.whole.own_name_of(entry))
    }

    /// The trials in which a stray passes every case of the open problem that has its number.
    fn passes_by_number(&self, open: &[usize]) -> Vec<Trial> {
        let mut by_number = self.clone();
        let mut pairs = Vec::new();
        for (position, file) in self
            .whole
            .files
            .iter()
            .enumerate()
            .filter(|(position, _)| self.claims[*position].is_empty())
        {
            for &problem in open
                .iter()
                .filter(|&&problem| strays::has_number_of(&self.graders[problem], &file.name))
            {
                by_number.claims[position].push(problem);
                pairs.push((problem, &file.name));
            }
        }
        let mut trials = Vec::new();
        for (problem, name) in pairs.into_iter().take(strays::MOST_TRIED) {
            trials.extend(strays::try_all(
                self.graders,
                problem,
                by_number.starting_in(name, problem),
            ));
        }
        trials.retain(Trial::passes_all);
        trials
    }

    /// Makes each trial's file its problem's. Returns the problems that stay open.
    fn give(&mut self, taken: &[Trial], open: &[usize]) -> Vec<usize> {
        for trial in taken.iter().filter(|trial| open.contains(&trial.problem)) {
            for (file, claimants) in self.whole.files.iter().zip(&mut self.claims) {
                if file.name == trial.file {
                    claimants.push(trial.problem);
                }
            }
        }
        open.iter()
            .copied()
            .filter(|&problem| taken.iter().all(|trial| trial.problem != problem))
            .collect()
    }

    fn by_name(&self, problem: usize) -> Portion {
        match self.teachers_entry(problem) {
            Some(entry) => self.starting_in(entry, problem),
            None if self.graders[problem].task.recipe().project.is_some() => {
                self.claimed_by(problem)
            }
            None => self.within_reach(problem),
        }
    }

    fn claimed_by(&self, problem: usize) -> Portion {
        let claimed = self
            .whole
            .files
            .iter()
            .zip(&self.claims)
            .filter(|(_, claimants)| claimants.contains(&problem));
        self.portion_of(claimed.map(|(file, _)| file.clone()).collect())
    }

    /// A problem's files and the strays, with the other problems' files to import.
    fn within_reach(&self, problem: usize) -> Portion {
        let mut portion = self.portion_of(self.whole.files.clone());
        for (file, claimants) in self.whole.files.iter().zip(&self.claims) {
            if !claimants.is_empty() && !claimants.contains(&problem) {
                portion.borrowed.push(file.name.clone());
            } else if claimants.len() != 1 {
                portion.shared.push(file.name.clone());
            }
        }
        portion
    }

    /// As `within_reach`, for the program that starts in one file. That file may be another problem's.
    fn starting_in(&self, entry: &str, problem: usize) -> Portion {
        let mut portion = Portion {
            entry: Some(entry.to_owned()),
            ..self.within_reach(problem)
        };
        let is_entry = |name: &String| Path::new(name).ends_with(entry.trim_start_matches("./"));
        let has_it_itself = portion
            .files
            .iter()
            .any(|file| is_entry(&file.name) && !portion.borrowed.contains(&file.name));
        if !has_it_itself {
            portion.shared.append(&mut portion.borrowed);
        }
        portion
    }

    fn taken_for(&self, trial: &Trial) -> Portion {
        let problem = self.graders[trial.problem]
            .task
            .assigned
            .label
            .as_str()
            .to_owned();
        let note = Note::TookForProblem {
            file: trial.file.clone(),
            problem,
        };
        Portion {
            notes: vec![note],
            ..self.starting_in(&trial.file, trial.problem)
        }
    }

    /// The portion of a problem that no file fits. It says which files were tried in vain.
    fn not_handed_in(&self, problem: usize, trials: &[Trial], taken: &[Trial]) -> Portion {
        let mut portion = self.claimed_by(problem);
        for trial in trials.iter().filter(|trial| trial.problem == problem) {
            let note = Note::DoesNotFit(trial.file.clone());
            if taken.iter().all(|other| other.file != trial.file) && !portion.notes.contains(&note)
            {
                portion.notes.push(note);
            }
        }
        portion
    }

    fn portion_of(&self, files: Vec<NamedFile>) -> Portion {
        Portion {
            files,
            refusal: self.whole.refusal.clone(),
            ..Portion::default()
        }
    }
}

/// The names of the files in the programs that may count for a portion.
fn files_used(grader: &Grader, portion: &Portion) -> HashSet<String> {
    let Ok(found) = grader.candidates(portion) else {
        return HashSet::new();
    };
    let likely = found
        .programs
        .iter()
        .filter(|candidate| candidate.role != Role::Unasked);
    likely
        .flat_map(|candidate| candidate.program.graded_files())
        .map(|file| file.name)
        .collect()
}

/// The problems that claim a file. Its own name goes before its folder's.
fn claimants(graders: &[Grader], file: &NamedFile) -> Vec<usize> {
    let claiming = |name: &str| -> Vec<usize> {
        let claims = |grader: &Grader| {
            grader.task.assigned.claims_every_file || grader.task.recipe().submit.matches(name)
        };
        (0..graders.len())
            .filter(|&problem| claims(&graders[problem]))
            .collect()
    };
    let by_own_name = claiming(base_name(&file.name));
    if by_own_name.is_empty() {
        claiming(&file.name)
    } else {
        by_own_name
    }
}
