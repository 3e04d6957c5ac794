//! Works out what a results folder should hold, from the manual's rules alone.
//!
//! An "owner" is the student or the team that hands in, and owners and people are known by their
//! numbers. A "row" is one entry of the results. A "share" is a fraction from 0 to 1.
//! A "download" is the folder of submissions that one grading is given. A "no-show" is a person on
//! the roster who has handed in nothing.
//!
//! The option `--only` grades a single owner. The option `--reveal` lets the feedback quote hidden
//! cases.

use std::collections::{BTreeMap, BTreeSet};

use super::course::{CASE_COUNT, Course, PERSON_COUNT, Platform, SHARE_KEPT_WHEN_LATE, owner_of};
use super::kept::KeptHandIns;

/// What a results folder should hold.
#[derive(Clone)]
pub struct Model {
    /// The course as it was at the last grading.
    pub course: Course,
    /// The submissions that have a row, by owner.
    pub submissions: BTreeMap<usize, GradedSubmission>,
    /// The owners who have ever been in a download, whether or not they have a row now.
    owners_seen: BTreeSet<usize>,
    /// The people who have a row for handing in nothing.
    pub no_shows: BTreeSet<usize>,
    /// The teacher's overrides, by owner, whether or not that owner has a row.
    pub overrides: BTreeMap<usize, Override>,
    /// This is false while the results are those of an interrupted grading.
    pub is_complete: bool,
    /// Whether everybody's feedback may quote hidden cases.
    is_revealed_to_all: bool,
    pub kept: KeptHandIns,
    /// Whether the folder remembers a roster. This is `None` before the first grading.
    pub remembers_roster: Option<bool>,
}

#[derive(Clone)]
pub struct GradedSubmission {
    /// One result for each problem that the submission was graded on.
    results: Vec<ProblemResult>,
    /// Whether the submission is late. This is `None` until a download or a roster says so.
    is_late: Option<bool>,
    /// Whether the teacher has revealed hidden cases to this owner in particular.
    is_revealed: bool,
}

#[derive(Clone)]
struct ProblemResult {
    /// What the program printed on each case. In this simulation every output is a single letter.
    outputs: [char; CASE_COUNT],
    passed_count: usize,
}

/// What the teacher has decided about one owner's mark. Amounts are kept as shares of the highest
/// score, because the highest score may change later.
#[derive(Clone, Default)]
pub struct Override {
    /// This share replaces the share that the owner earned.
    pub share: Option<f64>,
    /// These replace the shares of single problems. The key is the problem's index.
    pub problem_shares: BTreeMap<usize, f64>,
    /// This amount is added to the share, and may be negative.
    pub adjustment: f64,
    pub waives_lateness: bool,
    pub comment: String,
    pub is_checked: bool,
    /// The mark that the teacher checked. It is `None` until the owner has a graded submission.
    pub checked_mark: Option<ComputedMark>,
}

/// What an owner's programs earn, before lateness and overrides.
#[derive(Clone, Copy, Debug)]
pub struct ComputedMark {
    /// This is `None` if the submission was never graded on some problem.
    pub share: Option<f64>,
}

/// What happens in one `grade` command, as far as the model cares.
pub struct Grading {
    /// This includes the owners whose hand-ins the results folder adds to the class.
    pub owners_in_download: Vec<usize>,
    /// The owners in the download whose programs are run to the end.
    pub owners_graded: Vec<usize>,
    pub has_roster: bool,
    /// Whether the command has `--only`.
    pub is_for_one_owner: bool,
    /// Whether the command has `--reveal`.
    pub reveals: bool,
    pub is_interrupted: bool,
}

impl Model {
    /// Returns the model before the first grading.
    pub fn empty(course: &Course) -> Self {
        Self {
            course: course.clone(),
            submissions: BTreeMap::new(),
            owners_seen: BTreeSet::new(),
            no_shows: BTreeSet::new(),
            overrides: BTreeMap::new(),
            is_complete: true,
            is_revealed_to_all: false,
            kept: KeptHandIns::default(),
            remembers_roster: None,
        }
    }

    /// Changes the model as a grading should change the results folder.
    pub fn apply_grading(&mut self, course: &Course, grading: &Grading) {
        // A partial grading adds to the earlier results, and does not replace them. A grading with
        // `--only` is partial. So is a grading with a roster whose download lacks an earlier owner,
        // since the roster shows that this owner is still in the class.
        let download_lacks_an_earlier_owner = self
            .owners_seen
            .iter()
            .any(|owner| !grading.owners_in_download.contains(owner));
        let is_partial =
            grading.is_for_one_owner || (grading.has_roster && download_lacks_an_earlier_owner);
        // An interrupted grading adds to the rows of an earlier grading that was also interrupted.
        let is_interrupted_again = grading.is_interrupted && !self.is_complete;
        let keeps_earlier_rows = is_partial || is_interrupted_again;

        self.course = course.clone();
        if !grading.is_for_one_owner || self.remembers_roster.is_none() {
            self.remembers_roster = Some(grading.has_roster);
        }
        self.owners_seen.extend(&grading.owners_in_download);

        // A grading that only adds rows leaves the results as complete or incomplete as they were.
        if grading.is_interrupted {
            self.is_complete = false;
        } else if !keeps_earlier_rows {
            self.is_complete = true;
        }

        // `--reveal` for the whole class lasts until the next full grading without that option.
        if grading.reveals && !grading.is_for_one_owner {
            self.is_revealed_to_all = true;
        } else if !is_partial {
            self.is_revealed_to_all = false;
        }

        self.update_earlier_submissions(grading);
        for &owner in &grading.owners_graded {
            let mut submission = self.grade_submission(owner, grading);
            // What was revealed to this owner stays revealed until the next full grading.
            if is_partial
                && let Some(earlier_submission) = self.submissions.get(&owner)
                && earlier_submission.is_revealed
            {
                submission.is_revealed = true;
            }
            self.submissions.insert(owner, submission);
        }
        if !keeps_earlier_rows {
            self.submissions
                .retain(|owner, _| grading.owners_graded.contains(owner));
        }
        self.update_no_shows(grading, keeps_earlier_rows);
    }

    /// Updates the rows of earlier gradings. They lose the results of any problem that was removed.
    /// A row whose lateness is unknown takes it from the roster, if the download lacks its owner.
    fn update_earlier_submissions(&mut self, grading: &Grading) {
        for (&owner, submission) in &mut self.submissions {
            submission.results.truncate(self.course.problem_count);

            let is_only_on_roster =
                grading.has_roster && !grading.owners_in_download.contains(&owner);
            if is_only_on_roster && submission.is_late.is_none() {
                submission.is_late = reported_lateness(&self.course, owner, grading);
            }
        }
    }

    pub fn has_row(&self, owner: usize) -> bool {
        let is_no_show = self
            .no_shows
            .iter()
            .any(|&person| owner_of(person) == owner);
        self.submissions.contains_key(&owner) || is_no_show
    }

    fn update_no_shows(&mut self, grading: &Grading, keeps_earlier_rows: bool) {
        if !grading.is_for_one_owner {
            // The old no-shows are dropped, and new ones are taken from the roster.
            if keeps_earlier_rows {
                // A no-show who has now handed in keeps the old row until their submission is
                // graded, which an interrupt can prevent.
                self.no_shows
                    .retain(|&person| grading.owners_in_download.contains(&owner_of(person)));
            } else {
                self.no_shows.clear();
            }
            if grading.has_roster {
                let people_never_seen = (0..PERSON_COUNT)
                    .filter(|&person| !self.owners_seen.contains(&owner_of(person)));
                self.no_shows.extend(people_never_seen);
            }
        }
        // Nobody whose submission has been graded is a no-show.
        self.no_shows
            .retain(|&person| !self.submissions.contains_key(&owner_of(person)));
    }

    fn grade_submission(&self, owner: usize, grading: &Grading) -> GradedSubmission {
        let submission = self.course.submissions[owner].unwrap();
        let mut results = Vec::new();
        for (problem_index, problem) in self.course.problems().iter().enumerate() {
            let outputs = submission.outputs(problem_index);
            let passed_count = (0..CASE_COUNT)
                .filter(|&case_index| outputs[case_index] == problem.answers[case_index])
                .count();
            results.push(ProblemResult {
                outputs,
                passed_count,
            });
        }

        // This grading's files may not say whether the submission is late. The earlier row's
        // lateness is then kept in two situations: under `--only`, or if the programs are the same.
        let mut is_late = reported_lateness(&self.course, owner, grading);
        if is_late.is_none()
            && let Some(earlier_submission) = self.submissions.get(&owner)
            && (grading.is_for_one_owner
                || are_same_programs(&earlier_submission.results, &results))
        {
            is_late = earlier_submission.is_late;
        }

        // An added hand-in has no time.
        if self.kept.owners_with_added().contains(&owner) {
            is_late = None;
        }
        GradedSubmission {
            results,
            is_late,
            is_revealed: grading.reveals && grading.is_for_one_owner,
        }
    }

    /// Returns an owner's mark, whether or not they handed in. The mark is `None` if a problem was
    /// added after the submission was graded, unless an override sets the missing score.
    pub fn mark(&self, owner: usize) -> Option<f64> {
        let owners_override = self.overrides.get(&owner).cloned().unwrap_or_default();
        let share = match owners_override.share {
            Some(share) => share,
            None => self.share_earned(owner, &owners_override)?,
        };
        let adjusted_share = (share + owners_override.adjustment).clamp(0.0, 1.0);
        Some(f64::from(self.course.max_score) * adjusted_share)
    }

    /// Ties each new check to the mark that its owner has now.
    pub fn tie_checks_to_marks(&mut self) {
        for &owner in self.submissions.keys() {
            let present_mark = self.computed_mark(owner);
            if let Some(owners_override) = self.overrides.get_mut(&owner)
                && owners_override.is_checked
            {
                owners_override.checked_mark.get_or_insert(present_mark);
            }
        }
    }

    pub fn computed_mark(&self, owner: usize) -> ComputedMark {
        let only_waives_lateness = Override {
            waives_lateness: true,
            ..Override::default()
        };
        ComputedMark {
            share: self.share_earned(owner, &only_waives_lateness),
        }
    }

    /// Returns the share of all problems' points that an owner earned, after any late penalty.
    fn share_earned(&self, owner: usize, owners_override: &Override) -> Option<f64> {
        let mut points_earned = 0.0;
        let mut total_points = 0.0;
        for (problem_index, problem) in self.course.problems().iter().enumerate() {
            let problem_share = match owners_override.problem_shares.get(&problem_index) {
                Some(&share) => share,
                None => self.share_of_cases_passed(owner, problem_index)?,
            };
            points_earned += f64::from(problem.points) * problem_share;
            total_points += f64::from(problem.points);
        }
        let share = points_earned / total_points;

        let submission = self.submissions.get(&owner);
        let is_late = submission.is_some_and(|submission| submission.is_late == Some(true));
        if is_late && !owners_override.waives_lateness {
            Some(share * SHARE_KEPT_WHEN_LATE)
        } else {
            Some(share)
        }
    }

    /// Returns `None` if the owner's submission was never graded on this problem.
    fn share_of_cases_passed(&self, owner: usize, problem_index: usize) -> Option<f64> {
        let Some(submission) = self.submissions.get(&owner) else {
            // The owner handed in nothing, and so passes no case.
            return Some(0.0);
        };
        let result = submission.results.get(problem_index)?;
        Some(result.passed_count as f64 / CASE_COUNT as f64)
    }

    pub fn feedback_quotes_hidden_case(&self, submission: &GradedSubmission) -> bool {
        let is_revealed = self.is_revealed_to_all || submission.is_revealed;
        let fails_a_case = submission
            .results
            .iter()
            .any(|result| result.passed_count < CASE_COUNT);
        is_revealed && fails_a_case
    }
}

/// Returns whether an owner's submission is late, or `None` if the grading's files do not say.
fn reported_lateness(course: &Course, owner: usize, grading: &Grading) -> Option<bool> {
    // Canvas shows lateness in the download itself, and Moodle shows it only in the roster.
    let is_reported = match course.platform {
        Platform::Canvas => true,
        Platform::Moodle => grading.has_roster,
        Platform::Folders | Platform::FoldersThatDifferInCase => false,
    };
    if !is_reported {
        return None;
    }
    course.submissions[owner].map(|submission| submission.is_late)
}

/// Returns whether two gradings ran the same programs, on the problems that both had. A simulated
/// program does nothing but print its letters, so equal outputs mean equal programs.
fn are_same_programs(old_results: &[ProblemResult], new_results: &[ProblemResult]) -> bool {
    std::iter::zip(old_results, new_results).all(|(old, new)| old.outputs == new.outputs)
}
