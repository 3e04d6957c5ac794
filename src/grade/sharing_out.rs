//! Shares out the files of one hand-in among a lab's problems: by their names, and then by what they do.

use std::sync::Arc;

use rayon::prelude::*;

use super::class::Grader;
use super::runs::Standing;
use crate::languages::Header;
use crate::program::{Program, Unselected};
use crate::submission::{Note, Submission};
use crate::text::{base_name, split_extension};
use crate::tree::NamedFile;
use crate::verdict::Verdict;

/// A file of another name, tried on a problem that has no file.
struct Trial {
    problem: usize,
    file: String,
    share_passed: f64,
    has_its_number: bool,
    has_anothers_number: bool,
    /// It could not be run, so it may be anything.
    is_unknown: bool,
}

impl Trial {
    /// A second copy of another exercise may pass a few cases by chance.
    fn is_plausible(&self) -> bool {
        let has_any_merit = self.share_passed > 0.0 || self.is_unknown;
        self.has_its_number || self.share_passed > 0.5 || (has_any_merit && !self.has_anothers_number)
    }
}

struct Claims<'a> {
    problems: &'a [(&'a str, Grader<'a>)],
    whole: &'a Submission,
}

impl Claims<'_> {
    /// The problems that claim a file. Its own name goes before its folder's.
    fn owners(&self, file: &NamedFile) -> Vec<usize> {
        let claiming = |name: &str| -> Vec<usize> {
            (0..self.problems.len()).filter(|&at| self.problems[at].1.recipe.submit.matches(name)).collect()
        };
        Some(claiming(base_name(&file.name)))
            .filter(|own| !own.is_empty())
            .unwrap_or_else(|| claiming(&file.name))
    }

    /// A problem's files and those that nobody claims, with the other problems' modules and headers to import.
    fn within_reach(&self, problem: usize) -> Submission {
        let (mut files, mut borrowed) = (Vec::new(), Vec::new());
        for file in &self.whole.files {
            let owners = self.owners(file);
            if owners.is_empty() || owners.contains(&problem) {
                files.push(file.clone());
            } else if split_extension(&file.name).1 == "py" || Header::is_at(file.name.as_ref()) {
                files.push(file.clone());
                borrowed.push(file.name.clone());
            }
        }
        let mut part = self.whole.part(files);
        part.borrowed = borrowed;
        part
    }
}

/// For each problem, what each student handed in for it.
pub fn share_out(problems: &[(&str, Grader)], submissions: &[Submission]) -> Vec<Vec<Submission>> {
    let mut shared: Vec<Vec<Submission>> = problems.iter().map(|_| Vec::new()).collect();
    for parts in submissions.par_iter().map(|whole| parts_of(problems, whole)).collect::<Vec<_>>() {
        shared.iter_mut().zip(parts).for_each(|(of_problem, part)| of_problem.push(part));
    }
    shared
}

fn parts_of(problems: &[(&str, Grader)], whole: &Submission) -> Vec<Submission> {
    let claims = Claims { problems, whole };
    let (mut parts, mut trials, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for (at, (_, grader)) in problems.iter().enumerate() {
        let claimed = whole
            .part(whole.files.iter().filter(|file| claims.owners(file).contains(&at)).cloned().collect());
        let has_code =
            !matches!(grader.candidates::<()>(&claimed).map_err(|own| own.verdict()), Err(Verdict::Ns));
        parts.push(if grader.entry_of(&whole.id).is_some() {
            whole.part(whole.files.clone())
        } else if !has_code {
            trials.extend(try_strays(at, problems, &claims.within_reach(at)));
            open.push(at);
            claimed
        } else if grader.recipe.project.is_some() {
            claimed
        } else {
            claims.within_reach(at)
        });
    }

    trials.sort_by(|a, b| {
        b.share_passed.total_cmp(&a.share_passed).then(b.has_its_number.cmp(&a.has_its_number))
    });
    let mut taken: Vec<&String> = Vec::new();
    for trial in trials.iter().filter(|own| own.is_plausible()) {
        if open.contains(&trial.problem) && !taken.contains(&&trial.file) {
            open.retain(|&at| at != trial.problem);
            taken.push(&trial.file);
            let part = &mut parts[trial.problem];
            *part = claims.within_reach(trial.problem);
            part.entry = Some(trial.file.clone());
            part.notes.push(Note::TookForProblem {
                file: trial.file.clone(),
                problem: problems[trial.problem].0.to_owned(),
            });
        }
    }
    for trial in trials.iter().filter(|own| open.contains(&own.problem) && !taken.contains(&&own.file)) {
        parts[trial.problem].notes.push(Note::DoesNotFit(trial.file.clone()));
    }
    parts
}

fn try_strays(problem: usize, problems: &[(&str, Grader)], strays: &Submission) -> Vec<Trial> {
    let (name, grader) = &problems[problem];
    let share_a_number = |name: &str, file: &str| {
        first_number(name).is_some_and(|own| Some(own) == first_number(base_name(file)))
    };
    let trial = |file: &str, share_passed, is_unknown| Trial {
        problem,
        file: file.to_owned(),
        share_passed,
        has_its_number: share_a_number(name, file),
        has_anothers_number: problems.iter().any(|(other, _)| other != name && share_a_number(other, file)),
        is_unknown,
    };
    let found = match grader.candidates::<()>(strays).map_err(|standing| *standing) {
        Ok(found) => found,
        Err(Standing::Unselected(Unselected::Obstructed { file, .. })) => {
            return vec![trial(&file, 0.0, true)];
        }
        Err(_) => return Vec::new(),
    };
    let run = |program: &Arc<Program>| {
        let standing = grader.try_program(program, |_, _| Ok(())).ok()?;
        let passed = standing.outcomes().iter().filter(|own| own.verdict.has_right_content()).count();
        let share = passed as f64 / grader.suite.judged.len() as f64;
        Some(trial(program.entry(), share, standing.verdict() == Verdict::Je))
    };
    let obstructed = found.obstructed.iter().map(|(file, _)| trial(file, 0.0, true));
    found.programs.iter().filter_map(|candidate| run(&candidate.program)).chain(obstructed).collect()
}

fn first_number(name: &str) -> Option<u64> {
    name.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
