//! One whole `grade` command, from the students' download to the results folder.
//!
//! Every grading is treated as a regrade: if the results folder already holds results, the
//! teacher's overrides and the rows of any students who are not graded again are carried over.
//!
//! A row is the result of one submission. An override is a mark or a comment that the teacher gave
//! by hand. A grading's terms are what it is graded on: the problems, their cases, limits and
//! weights.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::failure::Replay;
use super::loaded_assignment::LoadedAssignment;
use super::loaded_problem::LoadedProblem;
use super::reports::render_reports;
use super::rows::GradedRow;
use super::steps::Pipeline;
use crate::explain::{DiagnosisOptions, Shrinking};
use crate::log::Log;
use crate::resolve::{CaseSelection, ProblemRequest, read_overrides};
use crate::results::{MarkedResults, Results, Terms};
use crate::sandbox::interrupt;
use crate::store::{
    self, EarlierGrading, EditPolicy, Regrade, RegradeOptions, ResultsFolder, SourcesFolder,
    StudentSources,
};
use crate::submission::{Class, ReadOptions, Roster};
use crate::tree::NamedFile;
use crate::{assess, files, report, text};

/// How many characters of a student's id a note shows.
const MAX_ID_WIDTH: usize = 40;

/// Grades a class and saves the results. Returns whether everybody has a mark.
///
/// `start_progress` is given the number of steps, and returns a function to call as steps finish.
/// `show_marks` is called even if the results cannot be saved.
pub fn grade_class<P: Fn(usize) + Sync>(
    options: &GradingOptions,
    log: &dyn Log,
    start_progress: impl FnOnce(usize) -> P,
    show_marks: &dyn Fn(&MarkedResults) -> Result<()>,
) -> Result<bool> {
    let assignment = options.load_assignment(log)?;
    let (mut grading, regrade_options) = Grading::open(options, &assignment, log)?;
    assignment.warn_about_cases(log)?;
    // The sandbox keeps students' programs from reading these paths.
    let secret_paths = options.named_paths();
    let pipeline = Pipeline::new(assignment, &secret_paths, log)?;
    let regrade = grading.plan(&pipeline.assignment, regrade_options)?;

    let submissions = &grading.class.submissions;
    let step_count = submissions.len() * pipeline.assignment.problems.len();
    let progress = start_progress(step_count);
    // If the problem is a game, the feedback shows only the last round of a failed game.
    let game_replay = Replay::LastRound;
    let rows = pipeline.grade(
        submissions,
        options.diagnosis_options(),
        game_replay,
        &progress,
    );
    // Dropping the progress function clears the progress bar.
    drop(progress);

    grading.finish(regrade, rows, interrupt::was_interrupted(), show_marks)
}

/// What the teacher asks for on the command line.
pub struct GradingOptions<'a> {
    /// The flags that name the assignment and change its settings.
    pub request: ProblemRequest<'a>,
    /// The folder or the download that holds the submissions.
    pub submissions: &'a Path,
    pub cases: CaseSelection<'a>,
    pub results_folder: Option<&'a Path>,
    pub roster_file: Option<&'a Path>,
    pub overrides_files: &'a [PathBuf],
    /// Where to copy each student's graded files, for a plagiarism checker.
    pub sources_folder: Option<&'a Path>,
    /// The id or the name of the one student to grade.
    pub only_id: Option<&'a str>,
    /// Whether to take each file or subfolder of `submissions` for one student's submission. This
    /// turns off the detection of layouts such as Canvas's and Moodle's.
    pub is_plain_layout: bool,
    pub reveals_hidden_cases: bool,
    /// What to do about a report that the teacher has edited.
    pub edit_policy: EditPolicy,
    /// The arguments with which `fleetgrade diff` would judge as this command does.
    pub diff_arguments: Vec<String>,
}

impl GradingOptions<'_> {
    pub(super) fn load_assignment(&self, log: &dyn Log) -> Result<LoadedAssignment> {
        // The earlier terms let generated cases stay the same as in the earlier grading.
        let read_earlier_terms = || self.earlier_terms();
        LoadedAssignment::load_for_regrade(&self.request, self.cases, &read_earlier_terms, log)
    }

    /// What the earlier results were graded on. Results that cannot be read give `None` here, and
    /// are dealt with when the results folder is opened.
    fn earlier_terms(&self) -> Option<Terms> {
        let results = store::read_results(self.results_folder?).ok()?;
        Some(results.terms)
    }

    /// The paths that the options name, other than those of the problem and its cases.
    fn named_paths(&self) -> Vec<PathBuf> {
        let mut named_paths = vec![self.submissions.to_owned()];
        named_paths.extend(self.results_folder.map(Path::to_owned));
        named_paths.extend(self.roster_file.map(Path::to_owned));
        named_paths.extend(self.sources_folder.map(Path::to_owned));
        named_paths.extend(self.request.config.clone());
        named_paths.extend_from_slice(self.overrides_files);
        named_paths
    }

    /// Says how hard to look for the causes of failures. Shrinking searches for a smaller input
    /// that still fails, and a finding is a faulty line of the source. Without a results folder no
    /// report would show those causes, so both searches are turned off.
    fn diagnosis_options(&self) -> DiagnosisOptions {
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

/// A grading in progress. It keeps the class and the output folders open while the programs run.
pub(super) struct Grading<'a> {
    options: &'a GradingOptions<'a>,
    log: &'a dyn Log,
    pub class: Class,
    results_folder: Option<ResultsFolder<'a>>,
    sources_folder: Option<SourcesFolder<'a>>,
    /// The results of the last grading, once `plan` has read them.
    earlier_grading: Option<EarlierGrading>,
}

impl<'a> Grading<'a> {
    /// Reads every file that the options name, so that a bad one stops the command before the long
    /// work. Also returns the options that the caller must pass on to `plan`.
    pub fn open(
        options: &'a GradingOptions<'a>,
        assignment: &LoadedAssignment,
        log: &'a dyn Log,
    ) -> Result<(Self, RegradeOptions)> {
        let overrides = read_overrides(options.overrides_files)?;
        let roster = match options.roster_file {
            Some(path) => Some(Roster::read(path, log)?),
            None => None,
        };

        let mut sources_folder = None;
        if let Some(path) = options.sources_folder {
            let folder = SourcesFolder::open(path, options.submissions, options.edit_policy, log)?;
            sources_folder = Some(folder);
        }
        let mut results_folder = None;
        if let Some(path) = options.results_folder {
            files::ensure_writable(path)?;
            results_folder = Some(ResultsFolder::open(path, options.edit_policy, log)?);
        }

        let grading = Self {
            options,
            log,
            class: read_class(options, assignment, roster.as_ref(), log)?,
            results_folder,
            sources_folder,
            earlier_grading: None,
        };
        let regrade_options = RegradeOptions {
            overrides,
            roster,
            only_id: options.only_id.map(str::to_owned),
            late_terms: assignment.details.late_terms,
            reveals_hidden_cases: options.reveals_hidden_cases,
        };
        Ok((grading, regrade_options))
    }

    /// Decides who is graded and what is kept from the earlier results. Also checks that the
    /// results can be written, before any program is run.
    pub fn plan(
        &mut self,
        assignment: &LoadedAssignment,
        regrade_options: RegradeOptions,
    ) -> Result<Regrade> {
        let terms = Terms {
            grading_arguments: self.options.diff_arguments.clone(),
            ..assignment.terms()
        };
        if let Some(folder) = &self.results_folder {
            self.earlier_grading = folder.find_earlier_grading(&terms);
        }
        let earlier_results = self
            .earlier_grading
            .as_ref()
            .map(|grading| &grading.results);
        let class = &mut self.class;
        let regrade = Regrade::plan(earlier_results, terms, class, regrade_options, self.log)?;

        self.warn_of_unknown_ids_in_entries(assignment, &regrade);
        if let Some(folder) = &self.results_folder {
            folder.check_can_save(&regrade.possible_row_ids())?;
        }
        if let Some(folder) = &self.sources_folder {
            let owners = self.class.owners();
            let ids: Vec<&str> = owners.iter().map(|owner| owner.id.as_str()).collect();
            folder.check_for_edits(&ids)?;
        }
        Ok(regrade)
    }

    /// Warns if the setting `[entries]` names a student who is not in the class. That setting says
    /// which file to grade for a student who handed in several programs.
    fn warn_of_unknown_ids_in_entries(&self, assignment: &LoadedAssignment, regrade: &Regrade) {
        for problem in &assignment.problems {
            for id in problem.settings().entries.keys() {
                let is_in_class = regrade.class().iter().any(|owner| owner.is_known_as(id));
                if !is_in_class {
                    let warning = format!("[entries] names {id}, who is not here");
                    self.log.warn(&warning);
                }
            }
        }
    }

    /// Works out the marks, saves them and shows them. Returns whether everybody has a mark.
    pub fn finish(
        mut self,
        regrade: Regrade,
        graded_rows: Vec<GradedRow>,
        is_interrupted: bool,
        show_marks: &dyn Fn(&MarkedResults) -> Result<()>,
    ) -> Result<bool> {
        let mut rows = Vec::new();
        let mut files_by_id = HashMap::new();
        for GradedRow { row, files } in graded_rows {
            files_by_id.insert(row.owner.id.clone(), files);
            rows.push(row);
        }
        let results = regrade.finish(rows, is_interrupted, self.log);
        self.log_inherited_overrides(&results);
        // A doubt is a reason for the teacher to look at a mark before publishing it.
        let marked_results = assess::mark_with_doubts(&results);

        // The teacher should see the marks even if saving fails, so `?` is applied only afterwards.
        let save_result = self.save(&marked_results, is_interrupted);
        show_marks(&marked_results)?;
        if let Some(note) = save_result? {
            self.log.note(&note);
        }

        if !is_interrupted {
            self.log_changes_since_earlier_results(&marked_results);
        }
        for warning in report::warnings(&marked_results) {
            self.log.warn(&warning);
        }
        if !is_interrupted && let Some(folder) = self.sources_folder {
            write_sources(folder, &marked_results, files_by_id)?;
        }
        let is_everybody_marked = marked_results
            .rows
            .iter()
            .all(|row| row.mark.score.is_some());
        Ok(is_everybody_marked)
    }

    /// Saves the results, if there is a results folder. Returns a note that says what was written.
    fn save(
        &mut self,
        marked_results: &MarkedResults,
        is_interrupted: bool,
    ) -> Result<Option<String>> {
        let Some(folder) = &mut self.results_folder else {
            return Ok(None);
        };
        let note = if is_interrupted {
            let file = folder.save_partial(marked_results)?;
            format!("the marks that were finished are in {}", file.display())
        } else {
            folder.save(marked_results, render_reports(marked_results)?)?;
            let page = folder.path.join("report.html");
            format!(
                "wrote {}, grades.csv, results.json and feedback/",
                page.display()
            )
        };
        Ok(Some(note))
    }

    /// Says how many overrides are kept from the earlier results, if the teacher gave no new
    /// overrides. Only the overrides of students who have a row are counted. The teacher gets a
    /// separate warning about the others.
    fn log_inherited_overrides(&self, results: &Results) {
        let Some(earlier_grading) = &self.earlier_grading else {
            return;
        };
        let override_count = results
            .rows
            .iter()
            .filter(|row| results.overrides.contains_key(&row.owner.id))
            .count();
        let has_new_overrides = !self.options.overrides_files.is_empty();
        if has_new_overrides || override_count == 0 {
            return;
        }

        let overrides = text::count(override_count, "override");
        // The earlier results may have been read from a backup copy, which is then named.
        let source = match &earlier_grading.backup_path {
            Some(path) => path.display().to_string(),
            None => "the earlier results".to_owned(),
        };
        self.log.note(&format!("keeping {overrides} from {source}"));
    }

    /// Says which marks have changed, and warns of changes to the cases, limits or weights.
    fn log_changes_since_earlier_results(&self, marked_results: &MarkedResults) {
        let Some(earlier_grading) = &self.earlier_grading else {
            return;
        };
        if earlier_grading.results.rows.is_empty() {
            return;
        }

        // Only the marks are compared, so the doubts need not be worked out.
        let earlier_marks = MarkedResults::without_doubts(&earlier_grading.results);
        let changed_marks = store::describe_changed_marks(&earlier_marks, marked_results);
        self.log.note(&changed_marks);

        let earlier_terms = &earlier_grading.results.terms;
        for warning in store::warnings_about_changed_terms(earlier_terms, marked_results.terms) {
            self.log.warn(&warning);
        }
    }
}

/// Reads the submissions, and tells the teacher what was found.
fn read_class(
    options: &GradingOptions,
    assignment: &LoadedAssignment,
    roster: Option<&Roster>,
    log: &dyn Log,
) -> Result<Class> {
    // The teacher's files may lie among the submissions, and must not be taken for a student's.
    let teacher_paths = [options.named_paths(), assignment.teacher_paths()].concat();
    let excluded_paths: Vec<PathBuf> = teacher_paths
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let read_options = ReadOptions {
        excluded_paths: &excluded_paths,
        only_id: options.only_id,
        roster: match roster {
            Some(roster) => &roster.people,
            None => &[],
        },
        is_plain_layout: options.is_plain_layout,
    };
    let workspace = assignment.machine.workspace()?;
    let class = Class::read(options.submissions, read_options, workspace)?;

    log.note(&describe_class_and_cases(&class, assignment));
    for submission in &class.submissions {
        for note in &submission.notes {
            let id = text::one_line(&submission.owner.id, MAX_ID_WIDTH);
            log.note(&format!("{id}: {}", report::note_text(note)));
        }
    }
    interrupt::check()?;
    for note in &class.notes {
        log.warn(&report::note_text(note));
    }
    Ok(class)
}

/// A line such as "30 submissions (layout: Canvas download), 50 cases of ships".
fn describe_class_and_cases(class: &Class, assignment: &LoadedAssignment) -> String {
    let submissions = text::count(class.submissions.len(), "submission");
    let layout = class.layout.describe();
    let case_count = assignment
        .problems
        .iter()
        .map(LoadedProblem::case_count)
        .sum();
    let cases = text::count(case_count, "case");
    match assignment.title().name {
        Some(name) => format!("{submissions} (layout: {layout}), {cases} of {name}"),
        // Without a named problem there are only the cases, whose answers are compared with the
        // outputs.
        None => format!("{submissions} (layout: {layout}), {cases} judged by comparison alone"),
    }
}

/// Copies each student's graded files into the sources folder. A student whose row was kept from
/// an earlier grading is not in `files_by_id`, and keeps the copies that were made then.
fn write_sources(
    folder: SourcesFolder,
    marked_results: &MarkedResults,
    mut files_by_id: HashMap<String, Vec<NamedFile>>,
) -> Result<()> {
    let mut students = Vec::new();
    for id in marked_results.ids() {
        let files = files_by_id.remove(id);
        students.push(StudentSources { id, files });
    }
    folder.write(&students)
}
