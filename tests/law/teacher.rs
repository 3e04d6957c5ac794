//! A simulated teacher, who takes each step both on the real files and on the model. The model is
//! the test's own record of what the results should be. After each command, the results folder is
//! compared with the model.
//!
//! An "owner" is the student or the team that hands in. A "row" is one entry of the results. An
//! "override" is a change that the teacher makes to a mark. A "download" is the folder of
//! submissions that one grading is given, and a "roster" is the list of the class. A "lab" is an
//! assignment with several problems. The class has one team, whose number as an owner is `TEAM`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::course::{
    Course, MAX_PROBLEM_COUNT, OWNER_COUNT, Platform, Submission, TEAM, TEAM_MEMBERS, owner_of,
};
use super::folder::{ResultsFolder, id_of_row};
use super::model::{Grading, Model, Override};
use super::steps::{Change, GradeOptions, Mishap, OverrideRequest, Step};
use super::{Command, Source, Tool};

/// This is added before rounding down, so that a float such as 24.999999 still gives 25.
const ROUNDING_SLACK: f64 = 0.01;

type OverridesByOwner = BTreeMap<usize, Override>;

pub struct Teacher<'a, T> {
    /// What carries out fleetgrade's commands `grade` and `report`.
    tool: &'a T,
    /// The folder that holds the course's files, and the results folder `out/`.
    root: &'a Path,
    course: Course,
    /// The course as it was when `roster.csv` was last written.
    course_in_roster: Course,
    /// What will stop the next command.
    mishap: Option<Mishap>,
    model: Model,
    /// Everything that the teacher has written into the results folder.
    notes: Vec<Note>,
    /// Whether the teacher has edited a report by hand. The next command then needs `--force` to
    /// overwrite that report.
    has_edited_a_report: bool,
    /// This is set while each of the team's members has a row that says "handed in nothing". When
    /// the team hands in, the grading needs a roster to learn that the team's row replaces those.
    needs_roster_for_team: bool,
}

/// A text that the teacher wrote, and that must never be lost.
struct Note {
    text: String,
    /// The file that must contain the text, either in the results folder or in its history.
    file_name: &'static str,
}

impl<'a, T: Tool> Teacher<'a, T> {
    pub fn new(tool: &'a T, root: &'a Path, course: Course) -> Self {
        Self {
            tool,
            root,
            model: Model::empty(&course),
            course_in_roster: course.clone(),
            course,
            mishap: None,
            notes: Vec::new(),
            has_edited_a_report: false,
            needs_roster_for_team: false,
        }
    }

    /// Takes the steps in order. The error says how the results first differed from the model.
    pub fn play(&mut self, steps: &[Step]) -> Result<(), String> {
        // On this platform, `S01` and `s01` are two students. fleetgrade learns that only from a
        // download that has both, so the sequence starts with a grading of the whole class.
        if self.course.platform == Platform::FoldersThatDifferInCase {
            self.grade(&GradeOptions::default())?;
        }
        for (index, step) in steps.iter().enumerate() {
            self.take_step(step)
                .map_err(|failure| format!("after step {}, {failure}", index + 1))?;
        }
        Ok(())
    }

    fn take_step(&mut self, step: &Step) -> Result<(), String> {
        let course = &mut self.course;
        match step.clone() {
            Step::Grade(options) => self.grade(&options)?,
            Step::GradeKept(options) => self.grade_kept(&options)?,
            Step::Add { owner, submission } => self.add(owner, submission)?,
            Step::Mishap(mishap) => self.mishap = T::CAN_HAVE_MISHAPS.then_some(mishap),
            Step::Report { overrides } => self.report(overrides.as_deref())?,
            Step::HandIn { owner, submission } => course.submissions[owner] = Some(submission),
            Step::CorrectCase { problem, case } => {
                // Every answer is the letter `a` or `b`, so a correction swaps the two.
                let answer = &mut course.all_problems[problem].answers[case];
                *answer = if *answer == 'a' { 'b' } else { 'a' };
            }
            Step::SetPoints { problem, points } => course.all_problems[problem].points = points,
            Step::SetMaxScore(max_score) => course.max_score = max_score,
            Step::RenameProblem(problem) => {
                // The name changes between forms such as `ex1` and `EX1`.
                let name = &mut course.all_problems[problem].name;
                *name = if name.starts_with("ex") {
                    name.to_uppercase()
                } else {
                    name.to_lowercase()
                };
            }
            Step::AddOrRemoveLastProblem => {
                if course.problem_count == MAX_PROBLEM_COUNT {
                    course.problem_count -= 1;
                } else if course.is_lab() {
                    course.problem_count += 1;
                }
            }
            Step::EditGradesFile => self.edit_grades_file(),
        }
        Ok(())
    }

    fn grade(&mut self, options: &GradeOptions) -> Result<(), String> {
        let Some(mut grading) = self.plan_grading(options) else {
            return Ok(());
        };
        // Some tools can stop a grading with exactly the chosen students left ungraded. For any
        // other tool, all the programs hang, so that the interrupt comes before anybody is graded.
        let programs_hang = grading.is_interrupted && !T::CAN_CHOOSE_UNFINISHED;
        self.course
            .write_files(self.root, &grading.owners_in_download, programs_hang);
        self.course_in_roster = self.course.clone();
        let mut new_overrides = self.write_overrides(options.overrides.as_deref(), &self.course);
        if let Some(overrides) = &mut new_overrides {
            self.keep_checked_marks(overrides);
        }

        // An interrupted grading must not replace complete results.
        let should_change_nothing = grading.is_interrupted && self.has_complete_results();
        let command = Command {
            has_roster: grading.has_roster,
            has_overrides: new_overrides.is_some(),
            only: options.only.map(|owner| self.course.id_of_owner(owner)),
            reveals: grading.reveals,
            forces: self.has_edited_a_report,
            unfinished_ids: self.unfinished_ids(&grading),
            ..Command::default()
        };
        let earlier_model = self.model.clone();
        if !should_change_nothing {
            self.record_download(&mut grading, options);
            self.record_overrides(new_overrides);
            self.model.tie_checks_to_marks();
        }
        self.carry_out(T::grade, &command, &earlier_model)
    }

    /// Takes the download's hand-ins into the model, and grades them with those that were added.
    fn record_download(&mut self, grading: &mut Grading, options: &GradeOptions) {
        let mut offered_owners = grading.owners_in_download.clone();
        offered_owners.retain(|&owner| options.only.is_none_or(|only| only == owner));
        for &owner in &grading.owners_graded {
            self.model.kept.receive(owner, &self.course);
        }
        for owner in self.model.kept.owners_with_added() {
            if grading.owners_in_download.contains(&owner) {
                continue;
            }
            grading.owners_in_download.push(owner);
            if !grading.is_for_one_owner && !grading.is_interrupted {
                grading.owners_graded.push(owner);
            }
        }
        self.record_grading(grading);

        // The hand-in of somebody whom an interrupt leaves without a row is kept all the same.
        for owner in offered_owners {
            if !self.model.has_row(owner) {
                self.model.kept.receive(owner, &self.course);
            }
        }
    }

    fn grade_kept(&mut self, options: &GradeOptions) -> Result<(), String> {
        let Some(mut grading) = self.plan_grading_of_kept() else {
            return Ok(());
        };
        let mut only_id = None;
        if let Some(owner) = options.only {
            only_id = self.id_of_graded_owner(owner);
            if only_id.is_none() {
                return Ok(());
            }
            grading.owners_graded = vec![owner];
            grading.is_for_one_owner = true;
        }
        grading.reveals = options.reveals;

        self.course.write_assignment(self.root);
        let mut new_overrides = self.write_overrides(options.overrides.as_deref(), &self.course);
        if let Some(overrides) = &mut new_overrides {
            self.keep_checked_marks(overrides);
        }
        let command = Command {
            source: Source::Kept,
            has_overrides: new_overrides.is_some(),
            only: only_id,
            reveals: options.reveals,
            forces: self.has_edited_a_report,
            ..Command::default()
        };
        let earlier_model = self.model.clone();
        self.record_grading(&grading);
        self.record_overrides(new_overrides);
        self.model.tie_checks_to_marks();
        self.carry_out(T::grade, &command, &earlier_model)
    }

    fn add(&mut self, owner: usize, submission: Submission) -> Result<(), String> {
        let Some(mut grading) = self.plan_grading_of_kept() else {
            return Ok(());
        };
        let id = match self.id_of_graded_owner(owner) {
            Some(id) => id,
            // Without a row, the teacher has no id for the team as a whole.
            None if owner == TEAM => return Ok(()),
            None => self.course.id_of_person(owner),
        };
        grading.owners_in_download.push(owner);
        grading.owners_graded = vec![owner];
        grading.is_for_one_owner = true;

        self.course.write_assignment(self.root);
        self.course.write_mail(self.root, submission);
        let command = Command {
            source: Source::Added(id),
            forces: self.has_edited_a_report,
            ..Command::default()
        };
        let earlier_model = self.model.clone();
        self.model.kept.add(owner, submission, &self.course);
        self.record_grading(&grading);
        self.model.tie_checks_to_marks();
        self.carry_out(T::grade, &command, &earlier_model)
    }

    /// A grading of everybody whom the results folder keeps, if it has complete results.
    fn plan_grading_of_kept(&self) -> Option<Grading> {
        let has_roster = self.model.remembers_roster?;
        let owners: Vec<usize> = (0..OWNER_COUNT)
            .filter(|&owner| self.model.kept.has_work_of(owner))
            .filter(|owner| has_roster || self.model.submissions.contains_key(owner))
            .collect();
        self.has_complete_results().then(|| Grading {
            owners_in_download: owners.clone(),
            owners_graded: owners,
            has_roster,
            is_for_one_owner: false,
            reveals: false,
            is_interrupted: false,
        })
    }

    fn id_of_graded_owner(&self, owner: usize) -> Option<String> {
        let results = self.read_results()?;
        Some(id_of_row(results.submission_row(owner, &self.model)?).to_owned())
    }

    /// Runs a command, after which the folder must agree with the model. If a mishap stops it first,
    /// the results must be wholly the earlier or the later ones, and the same command must then work.
    fn carry_out(
        &mut self,
        run: fn(&T, &Path, &Command) -> Result<(), String>,
        command: &Command,
        earlier_model: &Model,
    ) -> Result<(), String> {
        let mut attempt_count = 1;
        let mishap = self.mishap.take();
        if mishap.is_some() && command.unfinished_ids.is_none() {
            attempt_count += 1;
            let had_results = self.read_results().is_some();
            let stopped_command = Command {
                mishap,
                ..command.clone()
            };
            run(self.tool, self.root, &stopped_command)?;
            match self.read_results() {
                Some(results) if results.check_rows(earlier_model).is_ok() => {}
                Some(results) => results.check_rows(&self.model)?,
                None if had_results => return Err("the mishap took the results".to_owned()),
                None => {}
            }
        }
        run(self.tool, self.root, command)?;
        self.check_results(earlier_model, attempt_count)
    }

    /// A check that `grade` is given again still means the mark that was checked at first. Only
    /// `report` renews a check.
    fn keep_checked_marks(&self, new_overrides: &mut OverridesByOwner) {
        for (owner, new_override) in new_overrides {
            if let Some(earlier_override) = self.model.overrides.get(owner)
                && new_override.is_checked
            {
                new_override.checked_mark = earlier_override.checked_mark;
            }
        }
    }

    /// Works out who is graded with these options. Returns `None` if there is nobody to grade.
    fn plan_grading(&self, options: &GradeOptions) -> Option<Grading> {
        let owners_in_download: Vec<usize> = (0..OWNER_COUNT)
            .filter(|&owner| self.course.submissions[owner].is_some())
            .filter(|owner| !options.owners_left_out.contains(owner))
            .collect();
        let mut owners_graded = owners_in_download.clone();
        if let Some(only_owner) = options.only {
            owners_graded.retain(|&owner| owner == only_owner);
        }
        if owners_graded.is_empty() {
            return None;
        }

        // If the tool cannot choose where a grading stops, the model cannot tell which rows to
        // expect. Such a tool is interrupted only if complete results exist, since the interrupted
        // grading must then leave those results as they are.
        let can_interrupt = T::CAN_CHOOSE_UNFINISHED || self.has_complete_results();
        // The options ask for an interrupt by listing the owners that it leaves ungraded.
        let mut is_interrupted = false;
        if can_interrupt && let Some(unfinished_owners) = &options.unfinished_owners {
            is_interrupted = true;
            owners_graded.retain(|owner| !unfinished_owners.contains(owner));
        }

        let needs_roster = self.needs_roster_for_team && owners_in_download.contains(&TEAM);
        let can_have_roster = self.course.platform != Platform::FoldersThatDifferInCase;
        Some(Grading {
            owners_in_download,
            owners_graded,
            has_roster: can_have_roster && (options.has_roster || needs_roster),
            is_for_one_owner: options.only.is_some(),
            reveals: options.reveals,
            is_interrupted,
        })
    }

    /// Returns the ids that an interrupt leaves ungraded, or `None` if there is no interrupt.
    fn unfinished_ids(&self, grading: &Grading) -> Option<Vec<String>> {
        if !grading.is_interrupted {
            return None;
        }
        let ids = grading
            .owners_in_download
            .iter()
            .chain(&self.model.kept.owners_with_added())
            .filter(|owner| !grading.owners_graded.contains(owner))
            .map(|&owner| self.course.id_of_owner(owner))
            .collect();
        Some(ids)
    }

    fn record_grading(&mut self, grading: &Grading) {
        let course = self
            .model
            .kept
            .as_course(&self.course, &self.course_in_roster);
        self.model.apply_grading(&course, grading);

        // Only a grading that runs to its end writes the reports again.
        if !grading.is_interrupted {
            self.has_edited_a_report = false;
        }
        if grading.owners_graded.contains(&TEAM) {
            self.needs_roster_for_team = false;
        }
        // A no-show is a person whose row says that they handed in nothing.
        if self.model.no_shows.contains(&TEAM_MEMBERS[0]) {
            self.needs_roster_for_team = true;
        }
    }

    fn report(&mut self, requests: Option<&[OverrideRequest]>) -> Result<(), String> {
        if self.read_results().is_none() {
            return Ok(());
        }
        // `report` knows the course only as it was at the last grading.
        let new_overrides = self.write_overrides(requests, &self.model.course);
        let command = Command {
            has_overrides: new_overrides.is_some(),
            forces: self.has_edited_a_report,
            ..Command::default()
        };
        let earlier_model = self.model.clone();

        self.has_edited_a_report = false;
        self.record_overrides(new_overrides);
        self.model.tie_checks_to_marks();
        self.carry_out(T::report, &command, &earlier_model)
    }

    /// Writes a line of `overrides.csv` for each request. A request is skipped if its owner has a
    /// line already, or is not in the results. Returns the same overrides in the model's form, or
    /// `None` if no line was written.
    fn write_overrides(
        &self,
        requests: Option<&[OverrideRequest]>,
        course: &Course,
    ) -> Option<OverridesByOwner> {
        let requests = requests?;
        let results = self.read_results()?;

        let mut csv = "id,problem,score,adjust,waive-late,checked,comment\n".to_owned();
        let mut overrides = OverridesByOwner::new();
        for request in requests {
            let owner = owner_of(request.person);
            if overrides.contains_key(&owner) {
                continue;
            }
            let Some(id) = self.id_in_results(&results, request.person) else {
                continue;
            };

            // The count of notes makes each comment differ from all earlier ones.
            let comment = format!("remark {} on {owner}.", self.notes.len());
            let (cells, mut model_override) = express_change(request.change, course);
            // The teacher checks only the mark of a submission, and not that of a no-show.
            model_override.is_checked &= self.model.submissions.contains_key(&owner);
            let checked = if model_override.is_checked { "yes" } else { "" };
            csv += &format!("{id},{cells},{checked},{comment}\n");
            model_override.comment = comment;
            overrides.insert(owner, model_override);
        }
        fs::write(self.root.join("overrides.csv"), csv).unwrap();

        if overrides.is_empty() {
            None
        } else {
            Some(overrides)
        }
    }

    /// Returns the id by which the teacher would name a person: the person's id if the results show
    /// it, or else the id of their team's row. Returns `None` if the results show neither.
    fn id_in_results(&self, results: &ResultsFolder, person: usize) -> Option<String> {
        let person_id = self.course.id_of_person(person);
        let Some(row) = results.submission_row(owner_of(person), &self.model) else {
            // The person has no graded submission, but can have a row for handing in nothing.
            let has_no_show_row = results.no_show_row(&person_id).is_some();
            return has_no_show_row.then_some(person_id);
        };

        // A team's row lists its members, and each id stands in quotes in that JSON text.
        let members_json = row["origin"]["members"].to_string();
        if members_json.contains(&format!("\"{person_id}\"")) {
            Some(person_id)
        } else {
            Some(id_of_row(row).to_owned())
        }
    }

    /// Records a new file of overrides, if there is one. It replaces all the earlier overrides.
    fn record_overrides(&mut self, new_overrides: Option<OverridesByOwner>) {
        let Some(new_overrides) = new_overrides else {
            return;
        };
        for new_override in new_overrides.values() {
            self.notes.push(Note {
                text: new_override.comment.clone(),
                file_name: "results.json",
            });
        }
        self.model.overrides = new_overrides;
    }

    /// Adds a note to the end of `grades.csv`, if that report exists.
    fn edit_grades_file(&mut self) {
        let path = self.root.join("out/grades.csv");
        let Ok(grades) = fs::read_to_string(&path) else {
            return;
        };
        let text = format!("edit {}.", self.notes.len());
        fs::write(path, grades + &text).unwrap();

        self.notes.push(Note {
            text,
            file_name: "grades.csv",
        });
        self.has_edited_a_report = true;
    }

    /// Checks that the results agree with the model, and that the last command lost nothing.
    /// `earlier_model` is the model as it was before that command, which was run `attempt_count` times.
    fn check_results(&self, earlier_model: &Model, attempt_count: usize) -> Result<(), String> {
        let results = self.read_results().ok_or("there are no results")?;
        results.check_against(&self.model)?;

        // A row that the command removed must be in the newest backup in the folder `history/`.
        for &owner in earlier_model.submissions.keys() {
            if self.model.submissions.contains_key(&owner) {
                continue;
            }
            let is_in_history = results
                .newest_history_copies(attempt_count)
                .iter()
                .any(|copy| copy.submission_row(owner, earlier_model).is_some());
            if !is_in_history {
                let id = earlier_model.course.id_of_owner(owner);
                return Err(format!("the row of {id} is gone, and not in the history"));
            }
        }

        for Note { text, file_name } in &self.notes {
            if !results.preserves(text, file_name) {
                return Err(format!("the teacher's words `{text}` are lost"));
            }
        }
        Ok(())
    }

    fn read_results(&self) -> Option<ResultsFolder> {
        ResultsFolder::read(&self.root.join("out"))
    }

    fn has_complete_results(&self) -> bool {
        self.model.is_complete && self.root.join("out/results.json").exists()
    }
}

/// Returns a change in two forms: as the cells `problem,score,adjust,waive-late` of the file of
/// overrides, and as the model's override, which has no comment yet.
fn express_change(change: Change, course: &Course) -> (String, Override) {
    let max_score = f64::from(course.max_score);
    let mut model_override = Override::default();
    let cells = match change {
        Change::Score { quarters } => {
            model_override.share = Some(f64::from(quarters) / 4.0);
            let score = max_score * f64::from(quarters) / 4.0;
            format!(",{score},,")
        }
        Change::ProblemScore { problem, quarters }
            if course.is_lab() && problem < course.problem_count =>
        {
            // The score is rounded down to hundredths, so that it never exceeds the highest score.
            let problem_max_score = course.max_score_of_problem(problem);
            let hundredths_per_quarter = 25.0;
            let hundredths = problem_max_score * f64::from(quarters) * hundredths_per_quarter;
            let score = (hundredths + ROUNDING_SLACK).floor() / 100.0;
            let share = score / problem_max_score;
            model_override.problem_shares.insert(problem, share);
            format!("{},{score},,", course.all_problems[problem].name)
        }
        // The assignment has no such problem to name, so the line has only its comment.
        Change::ProblemScore { .. } => ",,,".to_owned(),
        Change::Adjust { tenths } => {
            model_override.adjustment = f64::from(tenths) / 10.0;
            let adjustment = max_score * f64::from(tenths) / 10.0;
            format!(",,{adjustment},")
        }
        Change::WaiveLateness => {
            model_override.waives_lateness = true;
            ",,,yes".to_owned()
        }
        Change::Check => {
            model_override.is_checked = true;
            ",,,".to_owned()
        }
    };
    (cells, model_override)
}
