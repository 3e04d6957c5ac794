//! One whole `grade` command, from the students' download to the results folder.
//!
//! Every grading is treated as a regrade: if the results folder already holds results, the
//! teacher's overrides and the rows of any students who are not graded again are carried over.
//!
//! A row is the result of one submission. An override is a mark or a comment that the teacher gave
//! by hand. A grading's terms are what it is graded on: the problems, their cases, limits and
//! weights.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::failure::Replay;
use super::intake::Intake;
use super::loaded_assignment::LoadedAssignment;
use super::options::{GradingOptions, HandInOrigin};
use super::reports::{news_since, render_reports};
use super::rows::GradedRow;
use super::steps::Pipeline;
use crate::log::{Log, SilentLog};
use crate::marks::Marking;
use crate::report::News;
use crate::resolve::read_overrides;
use crate::results::{MarkedResults, Results, Terms};
use crate::sandbox::interrupt;
use crate::store::{
    self, EarlierGrading, Regrade, RegradeOptions, ResultsFolder, SourcesFolder, StudentSources,
};
use crate::submission::Roster;
use crate::tree::NamedFile;
use crate::{assess, files, report, text};

/// Marks are shown ahead of their explanations only if the teacher has had to wait this long.
const WAIT_BEFORE_EARLY_MARKS: Duration = Duration::from_secs(1);

/// Prints the marks, or only the news if there are any.
pub type ShowMarks<'a> = &'a dyn Fn(&MarkedResults, Option<&News>) -> Result<()>;

/// Grades a class and saves the results. Returns whether everybody has a mark.
///
/// `start_progress` is given the number of steps and their name, and returns a function to call as
/// steps finish. `show_early_marks` is called while the failures are still to be explained, and
/// `show_marks` at the end, even if the results cannot be saved.
pub fn grade_class<P: Fn(usize) + Sync>(
    options: &GradingOptions,
    log: &dyn Log,
    start_progress: impl Fn(usize, &'static str) -> P,
    show_early_marks: Option<&dyn Fn(&MarkedResults)>,
    show_marks: ShowMarks,
) -> Result<bool> {
    let assignment = options.load_assignment(log)?;
    let (mut grading, regrade_options) = Grading::open(options, &assignment, log)?;
    assignment.warn_about_cases(log)?;
    // The sandbox keeps students' programs from reading these paths.
    let secret_paths = options.named_paths();
    let pipeline = Pipeline::new(assignment, &secret_paths, log)?;
    let regrade = grading.plan(&pipeline.assignment, regrade_options)?;

    let submissions = &grading.intake.class.submissions;
    let step_count = submissions.len() * pipeline.assignment.problems.len();
    let start_time = Instant::now();
    // A progress bar is cleared when its function is dropped, at the end of the statement.
    let judged_class = pipeline.judge(
        submissions,
        options.diagnosis_options(),
        &start_progress(step_count, "submissions"),
    );

    // If the problem is a game, the feedback shows only the last round of a failed game.
    let game_replay = Replay::LastRound;
    let unexplained_count = judged_class.unexplained_count();
    if let Some(show) = show_early_marks
        && unexplained_count > 0
        && start_time.elapsed() >= WAIT_BEFORE_EARLY_MARKS
        && !interrupt::was_interrupted()
    {
        let early_results = grading.early_results(&regrade, judged_class.rows(game_replay));
        show(&MarkedResults::without_doubts(&early_results));
    }
    judged_class.explain_failures(&start_progress(unexplained_count, "failures explained"));
    let rows = judged_class.into_rows(game_replay);
    options
        .flags
        .warn_of_equal_time(&pipeline.assignment, &rows, log);

    grading.finish(regrade, rows, interrupt::was_interrupted(), show_marks)
}

/// A grading in progress. It keeps the class and the output folders open while the programs run.
pub(super) struct Grading<'a> {
    options: &'a GradingOptions<'a>,
    log: &'a dyn Log,
    pub intake: Intake,
    results_folder: Option<ResultsFolder<'a>>,
    sources_folder: Option<SourcesFolder<'a>>,
    /// The results of the last grading, once `plan` has read them.
    earlier_grading: Option<EarlierGrading>,
    /// The latest marks by hand, once `plan` has read them.
    marking: Marking,
}

impl<'a> Grading<'a> {
    /// Reads every file that the options name, so that a bad one stops the command before the long
    /// work. Also returns the options that the caller must pass on to `plan`.
    pub fn open(
        options: &'a GradingOptions<'a>,
        assignment: &LoadedAssignment,
        log: &'a dyn Log,
    ) -> Result<(Self, RegradeOptions)> {
        let overrides = read_overrides(
            options.overrides_files,
            &assignment.details.scheme.rubric,
            log,
        )?;
        let roster = read_roster(options, log)?;

        let kept_folder = options
            .results_folder
            .map(|path| path.join(store::KEPT_FOLDER));
        let mut sources_folder = None;
        if let Some(path) = options.sources_folder
            && let Some(submissions) = options.given_path().or(kept_folder.as_deref())
        {
            let folder = SourcesFolder::open(path, submissions, options.edit_policy, log)?;
            sources_folder = Some(folder);
        }
        let mut results_folder = None;
        if let Some(path) = options.results_folder {
            files::ensure_writable(path)?;
            results_folder = Some(ResultsFolder::open(path, options.edit_policy, log)?);
        }

        let mut regrade_options = RegradeOptions {
            overrides,
            roster,
            only_id: options.only_id.map(str::to_owned),
            late_terms: assignment.details.late_terms,
            reveals_hidden_cases: options.reveals_hidden_cases,
            keeps_other_rows: false,
        };
        let stored = results_folder
            .as_ref()
            .and_then(ResultsFolder::stored_results);
        let grading = Self {
            options,
            log,
            intake: Intake::read(options, assignment, stored, &mut regrade_options, log)?,
            results_folder,
            sources_folder,
            earlier_grading: None,
            marking: Marking::default(),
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
        let mut terms = Terms {
            grading_arguments: self.options.diff_arguments(),
            ..assignment.terms()
        };
        if let Some(folder) = &mut self.results_folder {
            let flags = &self.options.flags.all;
            terms.remembered_flags = Some(store::flags_to_remember(flags, &folder.path)?);
            self.earlier_grading = find_earlier_grading(folder, &terms, self.options)?;
            self.marking = folder.marking_for(self.earlier_grading.as_ref(), &terms)?;
        }
        let earlier_results = self
            .earlier_grading
            .as_ref()
            .map(|grading| &grading.results);
        let class = &mut self.intake.class;
        if let (HandInOrigin::Download(_), Some(earlier), Some(keeper)) =
            (self.options.source, earlier_results, &self.intake.keeper)
        {
            store::add_absent_owners(class, earlier, keeper, regrade_options.roster.as_ref())?;
        }
        let mut regrade = Regrade::plan(earlier_results, terms, class, regrade_options, self.log)?;

        self.warn_of_unknown_ids_in_entries(assignment, &regrade);
        if let Some(folder) = &self.results_folder {
            folder.check_can_save(&regrade.possible_row_ids())?;
        }
        if let Some(folder) = &self.sources_folder {
            let owners = self.intake.class.owners();
            let ids: Vec<&str> = owners.iter().map(|owner| owner.id.as_str()).collect();
            folder.check_for_edits(&ids)?;
        }
        self.intake
            .settle_hand_ins(self.options, &mut regrade, self.log)?;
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

    /// The results as they will be saved, but for the explanations.
    fn early_results(&self, regrade: &Regrade, graded_rows: Vec<GradedRow>) -> Results {
        let rows = graded_rows.into_iter().map(|graded| graded.row).collect();
        let is_interrupted = false;
        let mut results = regrade.finish(rows, is_interrupted, &SilentLog);
        results.marking = self.marking.clone();
        results
    }

    /// Works out the marks, saves them and shows them. Returns whether everybody has a mark.
    pub fn finish(
        mut self,
        regrade: Regrade,
        graded_rows: Vec<GradedRow>,
        is_interrupted: bool,
        show_marks: ShowMarks,
    ) -> Result<bool> {
        let mut rows = Vec::new();
        let mut files_by_id = HashMap::new();
        for GradedRow { mut row, files } in graded_rows {
            if row.owner.hand_ins.counts_added() {
                row.grading_arguments = self.options.diff_arguments_for_kept();
            }
            files_by_id.insert(row.owner.id.clone(), files);
            rows.push(row);
        }
        let mut results = regrade.finish(rows, is_interrupted, self.log);
        results.marking = std::mem::take(&mut self.marking);
        results.check_that_markers_agree()?;
        self.log_inherited_overrides(&results);
        // A doubt is a reason for the teacher to look at a mark before publishing it.
        let marked_results = assess::mark_with_doubts(&results);

        // The teacher should see the marks even if saving fails, so `?` is applied only afterwards.
        let save_result = self.save(&marked_results, is_interrupted);
        let asked_ids = files_by_id
            .keys()
            .filter(|_| self.options.grades_one_student());
        let news = self.news(
            &marked_results,
            &Vec::from_iter(asked_ids.map(String::as_str)),
        );
        show_marks(&marked_results, news.as_ref())?;
        if let Some(note) = save_result? {
            self.log.note(&note);
        }

        if !is_interrupted {
            self.log_changes_since_earlier_results(&marked_results);
        }
        let warnings = match news {
            Some(found) => found.warnings,
            None => report::warnings(&marked_results),
        };
        for warning in warnings {
            self.log.warn(&warning);
        }
        if !is_interrupted && let Some(folder) = self.sources_folder {
            write_sources(folder, &marked_results, files_by_id)?;
        }
        let is_everybody_marked = marked_results
            .rows
            .iter()
            .all(|row| !row.mark.is_unjudged());
        Ok(is_everybody_marked)
    }

    /// Returns `None` if everything is to be printed.
    fn news(&self, marked_results: &MarkedResults, asked_ids: &[&str]) -> Option<News> {
        let earlier = &self.earlier_grading.as_ref()?.results;
        let folder = self.options.results_folder?;
        let is_repeated = earlier.is_complete && !earlier.rows.is_empty();
        (self.options.prints_only_news && is_repeated)
            .then(|| news_since(earlier, marked_results, asked_ids, folder))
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
            if let (Some(keeper), Some(roster)) =
                (&self.intake.keeper, &self.options.flags.all.roster)
                && !self.options.grades_one_student()
            {
                keeper.save_roster(roster)?;
            }
            let page = folder.path.join("report.html");
            let marks_file = if marked_results.terms.scheme.rubric.is_empty() {
                ""
            } else {
                "marks.csv, "
            };
            format!(
                "wrote {}, grades.csv, {marks_file}results.json and feedback/",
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

fn read_roster(options: &GradingOptions, log: &dyn Log) -> Result<Option<Roster>> {
    if let (Some(lost_path), Some(copy)) = (&options.flags.all.roster, options.flags.roster_copy())
    {
        let loss = format!("the roster {} is no longer there", lost_path.display());
        ensure!(copy.exists(), "{loss}; put it back, or give --roster");
        log.note(&format!("{loss}, so its copy {} is read", copy.display()));
    }
    match options.flags.roster_file() {
        Some(path) => Ok(Some(Roster::read(path, log)?)),
        None => Ok(None),
    }
}

fn find_earlier_grading(
    folder: &mut ResultsFolder,
    terms: &Terms,
    options: &GradingOptions,
) -> Result<Option<EarlierGrading>> {
    if options.flags.has_remembered_assignment() {
        folder.follow_moved_course(terms);
    }
    if !matches!(options.source, HandInOrigin::Download(_)) {
        // The cases that the teacher names for the whole class are meant, whatever they are.
        let is_named_anew =
            !options.flags.has_remembered_assignment() && !options.grades_one_student();
        ensure!(
            folder.confirm_assignment(terms, is_named_anew),
            "these cases are of another assignment than the marks in {}. If they are the right ones, \
             grade {} with --cases or --tests",
            folder.path.display(),
            folder.path.join(store::KEPT_FOLDER).display()
        );
    }
    Ok(folder.find_earlier_grading(terms))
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
