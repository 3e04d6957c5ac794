//! What each student should have, by the manual's rules alone.

use std::collections::{BTreeMap, BTreeSet};

use super::course::{CASES, Course, LEFT_WHEN_LATE, PEOPLE, Platform, owner_of};

/// What a results folder should hold.
#[derive(Clone)]
pub struct Model {
    /// The course as it was at the last grading.
    pub course: Course,
    /// By owner.
    pub work: BTreeMap<usize, Work>,
    /// The owners who have been in a download, whether or not their work has a row.
    seen: BTreeSet<usize>,
    /// The people who have a row for handing in nothing.
    pub no_shows: BTreeSet<usize>,
    /// By owner, whether or not they have a row.
    pub decisions: BTreeMap<usize, Decision>,
    pub is_complete: bool,
    pub is_revealed_to_all: bool,
}

#[derive(Clone)]
pub struct Work {
    /// For each problem that it was graded on, what its program printed and how many cases that passed.
    results: Vec<([bool; CASES], usize)>,
    /// `None` while nothing has said when it came.
    is_late: Option<bool>,
    pub is_revealed: bool,
}

/// Its points are shares of a highest mark, since that may change.
#[derive(Clone, Default)]
pub struct Decision {
    pub score: Option<f64>,
    pub problem_scores: BTreeMap<usize, f64>,
    pub adjust: f64,
    pub waives_lateness: bool,
    pub comment: String,
}

/// A grading, as far as the model cares.
pub struct Sitting {
    /// The owners in the download.
    pub present: Vec<usize>,
    /// Those of them whose programs were run to the end.
    pub graded: Vec<usize>,
    pub has_roster: bool,
    pub is_for_one: bool,
    pub reveals: bool,
    pub is_interrupted: bool,
}

impl Model {
    pub fn empty(course: &Course) -> Self {
        Self {
            course: course.clone(),
            work: BTreeMap::new(),
            seen: BTreeSet::new(),
            no_shows: BTreeSet::new(),
            decisions: BTreeMap::new(),
            is_complete: true,
            is_revealed_to_all: false,
        }
    }

    pub fn grade(&mut self, course: &Course, sitting: &Sitting) {
        let lacks_earlier_work = self
            .seen
            .iter()
            .any(|owner| !sitting.present.contains(owner));
        self.seen.extend(&sitting.present);
        let is_partial = sitting.is_for_one || (sitting.has_roster && lacks_earlier_work);
        let keeps_rows = is_partial || (sitting.is_interrupted && !self.is_complete);
        self.course = course.clone();
        self.is_complete = !sitting.is_interrupted && (self.is_complete || !keeps_rows);
        self.is_revealed_to_all =
            (sitting.reveals && !sitting.is_for_one) || (is_partial && self.is_revealed_to_all);

        for (&owner, work) in &mut self.work {
            work.results.truncate(course.problem_count);
            if sitting.has_roster && !sitting.present.contains(&owner) {
                work.is_late = work.is_late.or(lateness_told(course, owner, true));
            }
        }
        for &owner in &sitting.graded {
            let mut work = self.run(owner, sitting);
            work.is_revealed |= is_partial
                && self
                    .work
                    .get(&owner)
                    .is_some_and(|earlier| earlier.is_revealed);
            self.work.insert(owner, work);
        }
        self.work
            .retain(|owner, _| keeps_rows || sitting.graded.contains(owner));

        let is_in_download = |person: &usize| sitting.present.contains(&owner_of(*person));
        if !sitting.is_for_one {
            self.no_shows
                .retain(|person| keeps_rows && is_in_download(person));
            let never_seen = (0..PEOPLE).filter(|&person| !self.seen.contains(&owner_of(person)));
            self.no_shows
                .extend(never_seen.filter(|_| sitting.has_roster));
        }
        self.no_shows
            .retain(|&person| !self.work.contains_key(&owner_of(person)));
    }

    fn run(&self, owner: usize, sitting: &Sitting) -> Work {
        let hand_in = self.course.hand_ins[owner].unwrap();
        let mut results = Vec::new();
        for (number, problem) in self.course.problems().iter().enumerate() {
            let outputs = hand_in.outputs(number);
            results.push((
                outputs,
                (0..CASES)
                    .filter(|&case| outputs[case] == problem.answers[case])
                    .count(),
            ));
        }
        let has_same_code = |earlier: &Work| {
            earlier
                .results
                .iter()
                .zip(&results)
                .all(|(old, new)| old.0 == new.0)
        };
        let earlier = self
            .work
            .get(&owner)
            .filter(|earlier| sitting.is_for_one || has_same_code(earlier));
        let is_late = lateness_told(&self.course, owner, sitting.has_roster)
            .or(earlier.and_then(|work| work.is_late));
        Work {
            results,
            is_late,
            is_revealed: sitting.reveals && sitting.is_for_one,
        }
    }

    /// The mark of an owner's work, or else of their handing in nothing. `None` if a problem has no mark.
    pub fn mark(&self, owner: usize) -> Option<f64> {
        let decision = self.decisions.get(&owner).cloned().unwrap_or_default();
        let share = decision
            .score
            .or_else(|| self.share_earned(owner, &decision))?;
        Some(f64::from(self.course.max_score) * (share + decision.adjust).clamp(0.0, 1.0))
    }

    /// Whether the feedback should quote a hidden case.
    pub fn shows_a_hidden_case(&self, work: &Work) -> bool {
        (self.is_revealed_to_all || work.is_revealed)
            && work.results.iter().any(|&(_, passed)| passed < CASES)
    }

    fn share_earned(&self, owner: usize, decision: &Decision) -> Option<f64> {
        let work = self.work.get(&owner);
        let mut points = 0.0;
        let mut all_points = 0.0;
        for (number, problem) in self.course.problems().iter().enumerate() {
            let computed = match work {
                Some(work) => work
                    .results
                    .get(number)
                    .map(|&(_, passed)| passed as f64 / CASES as f64),
                None => Some(0.0),
            };
            points += f64::from(problem.points)
                * decision.problem_scores.get(&number).copied().or(computed)?;
            all_points += f64::from(problem.points);
        }
        let is_charged =
            work.is_some_and(|work| work.is_late == Some(true)) && !decision.waives_lateness;
        Some(points / all_points * if is_charged { LEFT_WHEN_LATE } else { 1.0 })
    }
}

/// Whether the work is late, if the download or the roster says.
fn lateness_told(course: &Course, owner: usize, has_roster: bool) -> Option<bool> {
    let is_told =
        course.platform == Platform::Canvas || (course.platform == Platform::Moodle && has_roster);
    course.hand_ins[owner]
        .filter(|_| is_told)
        .map(|hand_in| hand_in.is_late)
}
