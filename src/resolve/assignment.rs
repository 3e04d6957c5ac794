//! What a submission is graded on: a list of problems, and the details that apply to them all.
//!
//! An assignment of several problems is called a lab. A single problem is treated as a list of one.
//! `lab.rs` opens both kinds of assignment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::rules::source_rules;
use super::scheme::marking_scheme;
use super::settings::Settings;
use super::setup::{ProblemRequest, ProblemSetup};
use crate::assess::Rule;
use crate::cases::SETTINGS_FILE;
use crate::files;
use crate::marks::{LateTerms, Scheme};
use crate::problem::{Problem, ProblemLabel};
use crate::results::Title;

pub struct Assignment {
    pub details: AssignmentDetails,
    pub problems: Vec<AssignedProblem>,
}

/// What applies to the assignment as a whole, and not to any one problem.
pub struct AssignmentDetails {
    /// `None` means that the assignment takes the title of its first problem.
    pub title: Option<Title>,
    /// The full mark, the deadline and the penalties for lateness, with defaults filled in.
    pub scheme: Scheme,
    /// The deadline and the penalties once more, but each is `None` unless the teacher gave it. A
    /// regrade needs to know which of them were given.
    pub late_terms: LateTerms,
    /// The lab's folder, or `None` for a single problem. Students' programs may not read it.
    pub lab_folder: Option<PathBuf>,
    /// The lab's settings that students get in their self-test kit (`fleetgrade kit`), such as the
    /// list of problems.
    pub settings_for_students: toml::Table,
    /// For each flag that takes the place of another value, the file that has that value.
    pub files_hidden_by_flags: BTreeMap<String, PathBuf>,
}

impl AssignmentDetails {
    pub(super) fn from_settings(settings: &Settings) -> Self {
        Self {
            title: None,
            scheme: marking_scheme(settings),
            late_terms: settings.late_terms(),
            lab_folder: None,
            settings_for_students: toml::Table::new(),
            files_hidden_by_flags: settings.files_hidden_by_flags.clone(),
        }
    }
}

/// The cases that a command asks for.
#[derive(Clone, Copy)]
pub enum CaseSelection<'a> {
    /// The set that the problem has, or that it generates by default.
    Default,
    Folder(&'a Path),
    SingleInput(&'a Path),
}

impl<'a> CaseSelection<'a> {
    pub fn folder_or_default(folder: Option<&'a Path>) -> Self {
        folder.map_or(Self::Default, Self::Folder)
    }
}

/// One problem of an assignment. Its cases are not read yet.
pub struct AssignedProblem {
    pub label: ProblemLabel,
    /// What the problem is worth, relative to the other problems.
    pub points: f64,
    /// The problem itself, with its settings.
    pub setup: ProblemSetup,
    /// What a student's source must or must not use.
    pub rules: Vec<Rule>,
    /// Whether every file of a submission is for this problem, and not only the files that the
    /// setting `submit` names.
    pub claims_every_file: bool,
    /// The one input file to grade on, in place of a case set.
    pub single_input: Option<PathBuf>,
    /// The name of the settings file that `--config` gave, unless it is `fleetgrade.toml`.
    config_file_name: Option<String>,
}

impl AssignedProblem {
    /// Opens a problem as if it were the whole assignment. For a problem in a lab, the caller then
    /// sets `label`, `points` and `claims_every_file`.
    pub(super) fn open(request: &ProblemRequest, cases: CaseSelection) -> Result<Self> {
        let mut single_input = None;
        let setup = match cases {
            // With no folder given, the problem's own case set is used.
            CaseSelection::Default => ProblemSetup::open_with_set(request, None)?,
            CaseSelection::Folder(folder) => ProblemSetup::open_with_set(request, Some(folder))?,
            CaseSelection::SingleInput(input) => {
                single_input = Some(input.to_owned());
                // No case set is looked for. The input's folder may still have settings that apply.
                let mut setup = ProblemSetup::open(request, Some(files::folder_of(input)))?;
                // Weights and groups name cases of the whole set, which is not being used.
                setup.settings.weights.clear();
                setup.settings.groups.clear();
                setup.settings.cases.keep_only_descriptions();
                setup
            }
        };

        let config_file_name = request.config.as_deref().map(files::name_of);
        Ok(Self {
            label: ProblemLabel::default(),
            points: 1.0,
            rules: source_rules(&setup.settings)?,
            setup,
            claims_every_file: true,
            single_input,
            config_file_name: config_file_name.filter(|name| name != SETTINGS_FILE),
        })
    }

    /// The problem's files and folders. They are not submissions, and no program may read them.
    pub fn teacher_paths(&self) -> Vec<PathBuf> {
        let settings_files = self.setup.settings.files();

        let mut paths = Vec::new();
        if let Some(case_set_folder) = &self.setup.set_folder {
            paths.push(case_set_folder.clone());
        }
        if let Some(problem_folder) = &self.setup.problem_folder {
            paths.push(problem_folder.clone());
        }
        paths.extend(settings_files.cloned());
        paths.extend(self.setup.settings.test_paths());
        paths
    }

    /// The title under which results are stored.
    ///
    /// The caller passes `problem` in because `self.setup` may not know it yet. If the teacher
    /// names no problem, fleetgrade works out which problem is meant only when it reads the cases.
    pub fn title(&self, problem: &Problem) -> Title {
        let mut title = Title {
            name: problem.name.clone(),
            folder_hash: None,
        };

        // A problem with no `name` setting is named after its folder. Then `week1/ex1` and
        // `week2/ex1` have the same name, and a hash of the path tells them apart.
        if let Some(folder) = &self.setup.problem_folder
            && self.setup.settings.name.is_none()
            && is_named_after(problem, folder)
        {
            // One folder may hold several problems, each with its own settings file.
            let path = match &self.config_file_name {
                Some(file_name) => folder.join(file_name),
                None => folder.clone(),
            };
            title.folder_hash = Some(files::hash_of_path(&path));
        }
        title
    }
}

/// Whether the problem has the folder's name. The folder's name may have a suffix, so the problem
/// `gcd` is named after the folder `gcd.pbm`.
fn is_named_after(problem: &Problem, folder: &Path) -> bool {
    files::name_of(folder).starts_with(problem.display_name())
}
