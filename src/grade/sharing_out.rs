//! Shares out the files of one hand-in among a lab's problems: by their names, and then by what they do.

use std::sync::Arc;

use rayon::prelude::*;

use super::class::Grader;
use super::runs::Standing;
use crate::program::{Program, Unselected};
use crate::submission::{Note, Submission};
use crate::tree::NamedFile;
use crate::verdict::Verdict;

/// A file of another name, tried on a problem that has no file.
struct Trial {
    problem: usize,
    file: String,
    share_passed: f64,
    has_its_number: bool,
    /// It could not be run, so it may be anything.
    is_unknown: bool,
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
    let is_claimed = |file: &NamedFile| problems.iter().any(|(_, own)| own.recipe.submit.matches(&file.name));
    let with = |keeps: &dyn Fn(&NamedFile) -> bool| {
        whole.part(whole.files.iter().filter(|file| keeps(file)).cloned().collect())
    };
    let strays = with(&|file| !is_claimed(file));
    let (mut parts, mut trials, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for (at, (name, grader)) in problems.iter().enumerate() {
        let is_its = |file: &NamedFile| grader.recipe.submit.matches(&file.name);
        let claimed = with(&is_its);
        let has_code =
            !matches!(grader.candidates::<()>(&claimed).map_err(|own| own.verdict()), Err(Verdict::Ns));
        parts.push(if grader.entry_of(&whole.id).is_some() {
            with(&|_| true)
        } else if has_code {
            // The files that nobody claims may be its helpers. A project is its folder and no more.
            if grader.recipe.project.is_some() {
                claimed
            } else {
                with(&|file| is_its(file) || !is_claimed(file))
            }
        } else {
            trials.extend(try_strays(at, name, grader, &strays));
            open.push(at);
            claimed
        });
    }

    trials.sort_by(|a, b| {
        b.share_passed.total_cmp(&a.share_passed).then(b.has_its_number.cmp(&a.has_its_number))
    });
    let mut taken: Vec<&String> = Vec::new();
    for trial in trials.iter().filter(|own| own.share_passed > 0.0 || own.has_its_number || own.is_unknown) {
        if open.contains(&trial.problem) && !taken.contains(&&trial.file) {
            open.retain(|&at| at != trial.problem);
            taken.push(&trial.file);
            let part = &mut parts[trial.problem];
            (part.files, part.entry) = (strays.files.clone(), Some(trial.file.clone()));
            part.notes.push(Note::TookForProblem {
                file: trial.file.clone(),
                problem: problems[trial.problem].0.to_owned(),
            });
        }
    }
    for trial in trials.iter().filter(|own| open.contains(&own.problem) && !taken.contains(&&own.file)) {
        parts[trial.problem].notes.push(Note::PassesNothing(trial.file.clone()));
    }
    parts
}

fn try_strays(problem: usize, name: &str, grader: &Grader, strays: &Submission) -> Vec<Trial> {
    let trial = |file: &str, share_passed, is_unknown| Trial {
        problem,
        file: file.to_owned(),
        share_passed,
        has_its_number: first_number(name)
            .is_some_and(|own| Some(own) == first_number(file.rsplit('/').next().unwrap_or(file))),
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
        let passed = standing.outcomes().iter().filter(|own| own.verdict <= Verdict::Pe).count();
        let share = passed as f64 / grader.suite.judged.len() as f64;
        Some(trial(program.entry(), share, standing.verdict() == Verdict::Je))
    };
    let obstructed = found.obstructed.iter().map(|(file, _)| trial(file, 0.0, true));
    found.programs.iter().filter_map(|candidate| run(&candidate.program)).chain(obstructed).collect()
}

fn first_number(name: &str) -> Option<u64> {
    name.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
