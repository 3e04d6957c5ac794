//! What a submission is graded on: a list of problems, and the terms of the whole. One problem is a list of one.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::exercise::{Exercise, Request};
use super::recipe::rules;
use super::scheme::scheme;
use super::settings::Settings;
use crate::assess::Rule;
use crate::cases::SETTINGS_FILE;
use crate::files;
use crate::marks::{LateTerms, Scheme};
use crate::problem::{Problem, ProblemLabel};
use crate::results::Title;

/// The cases that a command names.
#[derive(Clone, Copy)]
pub enum Cases<'a> {
    /// The problem's own set.
    Default,
    Folder(&'a Path),
    One(&'a Path),
}

pub struct Assignment {
    pub overall: Overall,
    pub problems: Vec<AssignedProblem>,
}

/// What is about the assignment as a whole.
pub struct Overall {
    /// By default it is its first problem's.
    pub title: Option<Title>,
    pub scheme: Scheme,
    /// The terms of lateness that were given, unlike the defaults in `scheme`.
    pub late_terms: LateTerms,
    /// A folder of the teacher's besides those of the problems.
    pub folder: Option<PathBuf>,
    /// The settings that a student needs besides those of each problem.
    pub students_settings: toml::Table,
}

pub struct AssignedProblem {
    pub label: ProblemLabel,
    /// What it is worth beside the other problems.
    pub points: f64,
    pub exercise: Exercise,
    pub rules: Vec<Rule>,
    /// Whether every file of a submission is for this problem, and not only those that `submit` names.
    pub claims_every_file: bool,
    /// The one input to grade on, in place of a set.
    pub single_case: Option<PathBuf>,
    /// The name of the settings file, unless it is the usual one.
    config_name: Option<String>,
}

impl<'a> Cases<'a> {
    pub fn in_folder(folder: Option<&'a Path>) -> Self {
        folder.map_or(Self::Default, Self::Folder)
    }
}

impl Overall {
    pub(super) fn of(settings: &Settings) -> Self {
        Self {
            title: None,
            scheme: scheme(settings),
            late_terms: settings.late_terms(),
            folder: None,
            students_settings: toml::Table::new(),
        }
    }
}

impl AssignedProblem {
    /// The problem as it is when it stands alone.
    pub(super) fn open(request: &Request, cases: Cases) -> Result<Self> {
        let mut single_case = None;
        let exercise = match cases {
            Cases::Default => Exercise::with_set(request, None)?,
            Cases::Folder(folder) => Exercise::with_set(request, Some(folder))?,
            Cases::One(input) => {
                single_case = Some(input.to_owned());
                let mut exercise = Exercise::open(request, Some(files::folder_of(input)))?;
                // They name cases of the set, which are not there.
                exercise.settings.weights.clear();
                exercise.settings.groups.clear();
                exercise
            }
        };
        Ok(Self {
            label: ProblemLabel::default(),
            points: 1.0,
            rules: rules(&exercise.settings)?,
            exercise,
            claims_every_file: true,
            single_case,
            config_name: request
                .config
                .as_deref()
                .map(files::name_of)
                .filter(|name| name != SETTINGS_FILE),
        })
    }

    /// The problem's files and folders, which are neither submissions nor for programs to read.
    pub fn teacher_paths(&self) -> Vec<PathBuf> {
        let Exercise {
            set,
            home,
            settings,
            ..
        } = &self.exercise;
        set.iter()
            .chain(home)
            .chain(settings.origins.values().flatten())
            .cloned()
            .collect()
    }

    /// What it is called, once its cases have shown which `problem` it is.
    pub fn title(&self, problem: &Problem) -> Title {
        let mut title = Title {
            name: problem.name.clone(),
            place: None,
        };
        let Exercise { home, settings, .. } = &self.exercise;
        if let Some(home) = home
            && settings.name.is_none()
            && files::name_of(home).starts_with(problem.label())
        {
            let place = self
                .config_name
                .as_ref()
                .map_or(home.clone(), |name| home.join(name));
            title.place = Some(files::hash_of_path(&place));
        }
        title
    }
}
