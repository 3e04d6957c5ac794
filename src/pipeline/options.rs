//! What the teacher asks of a `grade` command, with the flags that the results folder adds to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::loaded_assignment::LoadedAssignment;
use super::rows::GradedRow;
use crate::execute::Machine;
use crate::explain::{DiagnosisOptions, Shrinking};
use crate::log::Log;
use crate::resolve::{self, CaseSelection, ProblemRequest};
use crate::results::GradingFlags;
use crate::store::{self, EditPolicy, KEPT_FOLDER, Recollection};
use crate::text;

/// Where the hand-ins to grade come from.
#[derive(Clone, Copy)]
pub enum HandInOrigin<'a> {
    /// A folder, or a course platform's download.
    Download(&'a Path),
    /// The results folder's own hand-ins.
    Kept,
    /// One more hand-in for the student or team of this id or name.
    Added { path: &'a Path, owner: &'a str },
}

pub struct GradingOptions<'a> {
    pub machine: &'a Arc<Machine>,
    pub source: HandInOrigin<'a>,
    pub flags: CommandFlags,
    /// This is `None` only if the source is a download.
    pub results_folder: Option<&'a Path>,
    pub overrides_files: &'a [PathBuf],
    /// Where to copy each student's graded files, for a plagiarism checker.
    pub sources_folder: Option<&'a Path>,
    /// The id or the name of the one student to grade.
    pub only_id: Option<&'a str>,
    pub reveals_hidden_cases: bool,
    /// What to do about a report that the teacher has edited.
    pub edit_policy: EditPolicy,
    /// Whether to leave out what the last command on this folder has said already.
    pub prints_only_news: bool,
}

/// The flags of one command: those that were typed, and any that a results folder remembers.
pub struct CommandFlags {
    pub all: GradingFlags,
    typed: GradingFlags,
    recollection: Option<Recollection>,
}

impl CommandFlags {
    pub fn as_typed(typed: GradingFlags) -> Self {
        Self {
            all: typed.clone(),
            typed,
            recollection: None,
        }
    }

    pub fn with_remembered(typed: GradingFlags, folder: &Path, log: &dyn Log) -> Result<Self> {
        let recollection = Recollection::read(folder, &typed, log)?;
        Ok(Self {
            all: recollection.add_to(&typed),
            typed,
            recollection: Some(recollection),
        })
    }

    /// Whether it is the results folder that says what to grade on.
    pub fn has_remembered_assignment(&self) -> bool {
        self.recollection.is_some() && !self.typed.names_assignment()
    }

    /// Opens the assignment, and reads or generates its cases. Generated cases stay as they were in
    /// the results folder's last grading.
    pub fn load_assignment(
        &self,
        cases: CaseSelection,
        machine: &Arc<Machine>,
        results_folder: Option<&Path>,
        log: &dyn Log,
    ) -> Result<LoadedAssignment> {
        let request = ProblemRequest::from_flags(&self.all, machine);
        // Results that cannot be read are dealt with when the results folder is opened.
        let read_earlier_terms = || Some(store::read_results(results_folder?).ok()?.terms);
        let assignment =
            LoadedAssignment::load_for_regrade(&request, cases, &read_earlier_terms, log)?;
        if let Some(warning) = resolve::warning_about_set_as_problem(&self.all) {
            log.warn(&warning);
        }
        self.warn_of_hidden_settings(&assignment, results_folder, log);
        Ok(assignment)
    }

    /// The teacher who edits a settings file does not think of a flag that they typed a week ago.
    fn warn_of_hidden_settings(
        &self,
        assignment: &LoadedAssignment,
        results_folder: Option<&Path>,
        log: &dyn Log,
    ) {
        let (Some(recollection), Some(folder)) = (&self.recollection, results_folder) else {
            return;
        };
        let mut files_by_flag = assignment.details.files_hidden_by_flags.clone();
        for problem in &assignment.problems {
            files_by_flag.extend(problem.settings().files_hidden_by_flags.clone());
        }
        for (flag, file) in files_by_flag {
            if recollection.flags.settings.contains_key(&flag) {
                log.warn(&format!(
                    "the remembered --{flag} hides what {} says. To forget it, grade {} with only \
                     the flags that you want",
                    file.display(),
                    folder.join(KEPT_FOLDER).display()
                ));
            }
        }
    }

    /// The flag `--time-limit` gives slow languages no more time, though the key of that name does.
    pub fn warn_of_equal_time(
        &self,
        assignment: &LoadedAssignment,
        graded_rows: &[GradedRow],
        log: &dyn Log,
    ) {
        if !self.typed.settings.contains_key("time-limit") {
            return;
        }
        let mut limits_under_key = BTreeSet::new();
        let mut seconds = 0.0;
        for graded_row in graded_rows {
            for (problem, result) in assignment.problems.iter().zip(&graded_row.row.problems) {
                let name = result.program.language.as_deref().unwrap_or_default();
                let Some(language) = problem.assigned.setup.languages.named(name) else {
                    continue;
                };
                let multiplier = language.commands.time_multiplier;
                seconds = problem.suite.problem.limits.seconds();
                if multiplier != 1.0 {
                    limits_under_key.insert(format!("{} s to {name}", seconds * multiplier));
                }
            }
        }
        if !limits_under_key.is_empty() {
            log.warn(&format!(
                "--time-limit gives every language {seconds} s. `time-limit = {seconds}` in \
                 fleetgrade.toml would give {}",
                text::list(limits_under_key)
            ));
        }
    }

    /// The roster to read. It is the folder's copy if the remembered roster is gone.
    pub(super) fn roster_file(&self) -> Option<&Path> {
        self.roster_copy().or(self.all.roster.as_deref())
    }

    pub(super) fn roster_copy(&self) -> Option<&Path> {
        self.recollection.as_ref()?.roster_copy.as_deref()
    }
}

impl GradingOptions<'_> {
    pub(super) fn load_assignment(&self, log: &dyn Log) -> Result<LoadedAssignment> {
        let cases = CaseSelection::folder_or_default(self.flags.all.cases.as_deref());
        self.flags
            .load_assignment(cases, self.machine, self.results_folder, log)
    }

    pub(super) fn grades_one_student(&self) -> bool {
        self.only_id.is_some() || matches!(self.source, HandInOrigin::Added { .. })
    }

    /// The download or the added file.
    pub(super) fn given_path(&self) -> Option<&Path> {
        match self.source {
            HandInOrigin::Download(path) | HandInOrigin::Added { path, .. } => Some(path),
            HandInOrigin::Kept => None,
        }
    }

    /// The paths that the options name, other than those of the problem and its cases.
    pub(super) fn named_paths(&self) -> Vec<PathBuf> {
        let single_paths = [
            self.given_path(),
            self.results_folder,
            self.flags.roster_file(),
            self.sources_folder,
            self.flags.all.config.as_deref(),
        ];
        let named_paths = single_paths.into_iter().flatten().map(Path::to_owned);
        named_paths.chain(self.overrides_files.to_vec()).collect()
    }

    /// The arguments with which `fleetgrade diff` would judge as this command does. The page shows
    /// them, so that the teacher can look into one submission.
    pub(super) fn diff_arguments(&self) -> Vec<String> {
        match self.source {
            HandInOrigin::Download(path) => diff_arguments(path, &self.flags.all),
            HandInOrigin::Kept | HandInOrigin::Added { .. } => self.diff_arguments_for_kept(),
        }
    }

    /// Like `diff_arguments`, for a hand-in that only the results folder has.
    pub(super) fn diff_arguments_for_kept(&self) -> Vec<String> {
        let folder = self.results_folder.unwrap_or(Path::new(""));
        if !self.grades_one_student() {
            // The folder will remember every flag of this command.
            diff_arguments(folder, &GradingFlags::default())
        } else if self.flags.has_remembered_assignment() {
            diff_arguments(folder, &self.flags.typed)
        } else {
            diff_arguments(&folder.join(KEPT_FOLDER), &self.flags.all)
        }
    }

    /// Says how hard to look for the causes of failures. Shrinking searches for a smaller input
    /// that still fails, and a finding is a faulty line of the source. Without a results folder no
    /// report would show those causes, so both searches are turned off.
    pub(super) fn diagnosis_options(&self) -> DiagnosisOptions {
        if self.results_folder.is_some() {
            DiagnosisOptions {
                shrinking: Shrinking::ExceptTimeouts,
                seeks_findings: true,
            }
        } else {
            DiagnosisOptions {
                shrinking: Shrinking::Off,
                seeks_findings: false,
            }
        }
    }
}

fn diff_arguments(submissions: &Path, flags: &GradingFlags) -> Vec<String> {
    let mut arguments = vec![submissions.display().to_string()];
    arguments.extend(flags.without_roster_and_lateness().arguments());
    arguments
}
