//! Results that say what is graded, and have no rows yet.

use std::path::PathBuf;

use super::assignment::Assignment;
use super::coursework::Coursework;
use super::exercise::Exercise;
use super::scheme::plain_scheme;
use crate::cache::Key;
use crate::execute::Executor;
use crate::files;
use crate::languages::Languages;
use crate::problem::Judging;
use crate::program::Recipe;
use crate::results::{CaseExcerpt, CaseInfo, Conditions, LabPart, Results, Terms};
use crate::tree::NamedFile;

impl Coursework {
    pub fn blank_results(&self) -> Results {
        let mut each =
            self.assignments.iter().zip(&self.executors).map(|(own, executor)| own.blank_results(executor));
        let Some(lab) = &self.lab else { return each.next().unwrap_or_default() };
        let parts = lab.problems.iter().zip(each).map(|(problem, results)| LabPart {
            name: problem.name.clone(),
            points: problem.points,
            results,
        });
        let place = lab.folder.canonicalize().ok().filter(|_| lab.settings.name.is_none());
        Results {
            problem_place: place.map(|folder| files::hash([folder.as_os_str().as_encoded_bytes()])),
            ..Results::of_lab(lab.name(), parts.collect(), plain_scheme(&lab.settings))
        }
    }
}

impl Assignment {
    /// Of the rules and of what the teacher adds to each hand-in, if there is any of either.
    fn coursework_hash(&self) -> Option<String> {
        let Recipe { provided, drivers, calls, project, streams, .. } = &self.exercise.recipe;
        let content = |file: &NamedFile| files::hash(files::read(&file.path, files::DATA_LIMIT));
        let contents: Vec<String> = provided.iter().chain(drivers).map(content).collect();
        let commands = project.as_ref().map(|own| (&own.build, &own.run));
        let is_plain = contents.is_empty()
            && !calls
            && commands.is_none()
            && self.rules.is_empty()
            && streams.input_file.is_none()
            && streams.output_file.is_none();
        (!is_plain).then(|| Key::of("coursework", &(contents, calls, commands, streams, &self.rules)).into())
    }

    pub fn blank_results(&self, executor: &Executor) -> Results {
        let (problem, Exercise { settings, home, .. }) = (&self.suite.problem, &self.exercise);
        let conditions = Conditions {
            time_limit: problem.limits.seconds(),
            memory_limit: problem.limits.memory_mib,
            compare: self.suite.judged[0].judging.describe(),
            flat_time: !problem.limits.is_multiplied,
            output_limit: problem.limits.output_mib,
            exit_code: problem.exit_code,
            run_all: settings.run_all,
            any_edition: settings.any_edition,
            coursework_hash: self.coursework_hash(),
            judge_hash: match &problem.judging {
                Judging::Compare(_) => None,
                // One that cannot be read gives every row JE.
                judging => judging.key().ok().map(String::from),
            },
            languages_hash: Some(self.exercise.languages.key())
                .filter(|own| *own != Languages::default().key())
                .map(String::from),
        };
        let describe = |case: &crate::problem::Case| CaseInfo {
            name: case.name.clone(),
            public: case.is_public(),
            input_hash: Some(case.input.hash()),
            excerpt: Some(CaseExcerpt::of(case)),
        };
        let named_after = home
            .as_ref()
            .filter(|home| settings.name.is_none() && files::name_of(home).starts_with(problem.label()));
        let place_of = |home: &PathBuf| {
            let place = self.config_name.as_ref().map_or(home.clone(), |name| home.join(name));
            files::hash([place.as_os_str().as_encoded_bytes()])
        };
        Results {
            format: Results::FORMAT,
            problem: problem.name.clone(),
            problem_place: named_after.map(place_of),
            interactive: problem.referee().is_some(),
            cases_hash: self.suite.hash(),
            complete: true,
            reveal: settings.reveal,
            settings: Terms { conditions, scheme: self.scheme.clone(), roster: false },
            confinement: executor.confinement().clone(),
            cases: self.suite.cases().map(describe).collect(),
            ..Results::default()
        }
    }
}
