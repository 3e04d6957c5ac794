//! Decides what a grading takes over from the last grading of the same assignment: the students'
//! rows, their times of handing in, and the overrides, which are marks that the teacher gave.
//! A row holds the results of one submission.
//!
//! `Regrade::plan` works out who is who before any program runs, so that a bad override is refused
//! early. `Regrade::finish` joins the new rows to the earlier rows, and cannot fail.
//!
//! An owner is the student or team that a submission belongs to. A predecessor is an owner as the
//! last grading knew them, and their successor is the same owner in the present class. A no-show is
//! a student on the roster who handed in nothing.

use std::collections::HashMap;

use anyhow::Result;

use super::earlier_overrides::EarlierOverrides;
use super::enrolment::{Enrolment, enrol};
use super::naming::printable_id;
use super::override_rows::{OverrideRow, match_overrides};
use super::predecessor::Predecessor;
use super::results_builder::ResultsBuilder;
use crate::log::Log;
use crate::marks::{LateTerms, Override};
use crate::results::{GradingFlags, Results, Row, Terms};
use crate::submission::{Arrival, Class, HandIns, Owner, Roster};
use crate::verdict::Verdict;

pub struct Regrade {
    options: RegradeOptions,
    /// The problems, cases and marking scheme that this command gives.
    terms: Terms,
    /// The terms of the last grading, or the present terms if there was none.
    earlier_terms: Terms,
    /// This is false if the last grading was interrupted.
    earlier_was_complete: bool,
    predecessors: Vec<Predecessor>,
    /// Everybody who has a submission or is on the roster, even if `--only` grades just one owner.
    class: Vec<Owner>,
    /// Says who is in the download, and who is missing from it though they handed in earlier. The
    /// download is the folder or archive of submissions that this command grades.
    enrolment: Enrolment,
    /// The overrides that this command gives, matched with their owners.
    new_overrides: Option<Vec<(OwnerIndex, Override)>>,
}

/// The options of the teacher's command that affect a regrade.
#[derive(Default)]
pub struct RegradeOptions {
    pub roster: Option<Roster>,
    /// The value of `--only`, which is the id of the only student to grade.
    pub only_id: Option<String>,
    /// New overrides, which replace all the earlier ones.
    pub overrides: Option<Vec<OverrideRow>>,
    /// The deadline and the late penalties, as far as the command gives them.
    pub late_terms: LateTerms,
    /// Whether the feedback may quote hidden cases. With `only_id`, this applies to that one
    /// student.
    pub reveals_hidden_cases: bool,
    /// Whether some students must keep their rows, because the folder lacks their hand-ins.
    pub keeps_other_rows: bool,
}

#[derive(Clone, Copy)]
enum OwnerIndex {
    /// An index into `Regrade::class`.
    InClass(usize),
    /// An index into `Regrade::predecessors`, for somebody who is not in the class.
    Predecessor(usize),
}

/// The id that each owner has in the new results. An owner's id changes if somebody else has taken
/// it.
struct NewIds {
    /// An id for each of `Regrade::predecessors`.
    predecessors: Vec<String>,
    /// An id for each of `Regrade::class`, or `None` for a no-show who is not in the results.
    class: Vec<Option<String>>,
}

impl Regrade {
    /// Matches the class with the earlier results. This also changes `class`: each no-show gets an
    /// empty submission, and with `--only` all the other students' submissions are removed.
    pub fn plan(
        earlier: Option<&Results>,
        terms: Terms,
        class: &mut Class,
        options: RegradeOptions,
        log: &dyn Log,
    ) -> Result<Self> {
        let mut predecessors = match earlier {
            Some(results) => Predecessor::list_from(results, &terms),
            None => Vec::new(),
        };
        let enrolment = enrol(class, options.roster.as_ref(), &mut predecessors, log)?;
        let earlier_terms = match earlier {
            Some(results) => results.terms.clone(),
            None => terms.clone(),
        };
        let mut regrade = Self {
            options,
            earlier_terms,
            terms,
            earlier_was_complete: earlier.is_none_or(|results| results.is_complete),
            predecessors,
            class: class.owners().into_iter().cloned().collect(),
            enrolment,
            new_overrides: None,
        };

        if let Some(override_rows) = &regrade.options.overrides {
            regrade.new_overrides = Some(regrade.match_new_overrides(override_rows, log)?);
        }
        match &regrade.options.only_id {
            Some(id) => class.keep_only(id)?,
            None => regrade.warn_about_what_is_kept(log),
        }
        Ok(regrade)
    }

    pub fn class(&self) -> &[Owner] {
        &self.class
    }

    /// The hand-ins that the last grading knew, by the id that their owner has in the class.
    pub fn earlier_hand_ins(&self) -> HashMap<String, HandIns> {
        let mut lists_by_index: HashMap<usize, Vec<&HandIns>> = HashMap::new();
        for predecessor in &self.predecessors {
            if let Some(class_index) = predecessor.successor {
                let lists = lists_by_index.entry(class_index).or_default();
                lists.push(&predecessor.owner.hand_ins);
            }
        }
        let mut hand_ins_by_id = HashMap::new();
        for (class_index, lists) in lists_by_index {
            let id = self.class[class_index].id.clone();
            hand_ins_by_id.insert(id, HandIns::join(lists.into_iter()));
        }
        hand_ins_by_id
    }

    /// Takes over the hand-ins that the class now has. They are then remembered even for a student
    /// whom an interrupt leaves without a row.
    pub fn record_hand_ins(&mut self, class: &Class) {
        let mut hand_ins_by_id = HashMap::new();
        for owner in class.owners() {
            hand_ins_by_id.insert(&owner.id, &owner.hand_ins);
        }
        for owner in &mut self.class {
            if let Some(&hand_ins) = hand_ins_by_id.get(&owner.id) {
                owner.hand_ins.clone_from(hand_ins);
            }
        }
    }

    /// The ids of everybody who may have a row in the new results.
    pub fn possible_row_ids(&self) -> Vec<&str> {
        let mut ids: Vec<&str> = self.class.iter().map(|owner| owner.id.as_str()).collect();
        for predecessor in &self.predecessors {
            if self.is_partial() && predecessor.row.is_some() {
                ids.push(&predecessor.owner.id);
            }
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Makes the new results. If the grading was interrupted, `new_rows` lacks some students.
    pub fn finish(&self, mut new_rows: Vec<Row>, is_interrupted: bool, log: &dyn Log) -> Results {
        // After one interruption the earlier rows are safe, because incomplete results are saved in
        // a separate file. A second interruption in a row overwrites the first one's file. So the
        // rows from that file must be carried over.
        let is_interrupted_again = is_interrupted && !self.earlier_was_complete;
        let keeps_earlier_rows = self.is_partial() || is_interrupted_again;
        let builds_on_incomplete_results = keeps_earlier_rows && !self.earlier_was_complete;

        self.fill_in_new_rows(&mut new_rows, log);
        let mut builder = ResultsBuilder::new(Results {
            terms: self.final_terms(),
            is_complete: !is_interrupted && !builds_on_incomplete_results,
            rows: new_rows,
            ..Results::default()
        });

        let mut ids = NewIds {
            predecessors: Vec::new(),
            class: Vec::new(),
        };
        for predecessor in &self.predecessors {
            let id = self.add_predecessor(predecessor, keeps_earlier_rows, &mut builder);
            ids.predecessors.push(id);
        }
        for class_index in 0..self.class.len() {
            let id = self.add_class_member(class_index, &ids.predecessors, &mut builder);
            ids.class.push(id);
        }
        self.add_overrides(&ids, &mut builder, log);

        let mut results = builder.results;
        results
            .rows
            .sort_by(|left, right| left.owner.id.cmp(&right.owner.id));
        results
    }

    /// Whether only part of the class is graded. The other students then keep their rows. A setting
    /// that the command leaves out then stays as it was.
    fn is_partial(&self) -> bool {
        self.options.only_id.is_some()
            || self.options.keeps_other_rows
            || self.enrolment.has_missing_students()
    }

    /// Without `--only`, a grading is still partial if the download lacks some students. The
    /// teacher may not expect that, so this says what is kept from the last grading.
    fn warn_about_what_is_kept(&self, log: &dyn Log) {
        self.enrolment.warn_about_missing_students(log);
        let final_terms = self.final_terms();
        // The two marking schemes can differ only in their deadline and late penalties.
        if final_terms.scheme != self.terms.scheme {
            log.warn(
                "the download lacks some students, so the earlier terms of lateness still apply; \
                 --late-penalty 0 --late-per-day 0 removes them",
            );
        }
        if final_terms.reveals_hidden_cases && !self.options.reveals_hidden_cases {
            log.warn(
                "the download lacks some students, so the hidden cases stay revealed, as they were",
            );
        }
    }

    /// Finds the owner of each new override, in the class or else among the predecessors.
    fn match_new_overrides(
        &self,
        override_rows: &[OverrideRow],
        log: &dyn Log,
    ) -> Result<Vec<(OwnerIndex, Override)>> {
        let mut owners: Vec<&Owner> = self.class.iter().collect();
        let mut owner_indices: Vec<OwnerIndex> =
            (0..owners.len()).map(OwnerIndex::InClass).collect();
        for (index, predecessor) in self.predecessors.iter().enumerate() {
            // If two owners have the same id, the teacher means the one in the class.
            let id_is_in_class = self
                .class
                .iter()
                .any(|owner| owner.id == predecessor.owner.id);
            if predecessor.successor.is_none() && !id_is_in_class {
                owners.push(&predecessor.owner);
                owner_indices.push(OwnerIndex::Predecessor(index));
            }
        }

        let mut overrides_with_owners = Vec::new();
        for (index, new_override) in match_overrides(override_rows, &owners, &self.terms, log)? {
            overrides_with_owners.push((owner_indices[index], new_override));
        }
        Ok(overrides_with_owners)
    }

    /// The settings that the new results record. A partial grading keeps some of the earlier
    /// settings.
    fn final_terms(&self) -> Terms {
        let mut terms = self.terms.clone();
        terms.has_roster = self.options.roster.is_some();
        let reveals_to_whole_class =
            self.options.reveals_hidden_cases && self.options.only_id.is_none();
        terms.reveals_hidden_cases |= reveals_to_whole_class;
        if self.is_partial() {
            let earlier = &self.earlier_terms;
            // A deadline or penalty that the command leaves out is taken from the earlier scheme.
            terms
                .scheme
                .set_lateness(self.options.late_terms, &earlier.scheme);
            terms.has_roster |= earlier.has_roster;
            terms.reveals_hidden_cases |= earlier.reveals_hidden_cases;
            terms
                .grading_arguments
                .clone_from(&earlier.grading_arguments);
            terms.remembered_flags = self.flags_after_partial_grading();
        }
        terms
    }

    /// Flags for one student are not remembered. But lateness is the same for all rows, so its flags
    /// add up.
    fn flags_after_partial_grading(&self) -> Option<GradingFlags> {
        let given = self.terms.remembered_flags.as_ref()?;
        let earlier = self.earlier_terms.remembered_flags.as_ref();
        let mut flags = match self.options.only_id {
            Some(_) => earlier?.clone(),
            None => given.clone(),
        };
        for source in earlier.into_iter().chain([given]) {
            flags.settings.extend(source.lateness_settings());
        }
        Some(flags)
    }

    /// Adds to the new rows what running the programs does not show: whether hidden cases are
    /// revealed to the student, the command's arguments, and when the submission was handed in.
    fn fill_in_new_rows(&self, new_rows: &mut [Row], log: &dyn Log) {
        let mut predecessors_by_present_id: HashMap<&str, &Predecessor> = HashMap::new();
        for predecessor in &self.predecessors {
            if let Some(class_index) = predecessor.successor
                && predecessor.row_with_submission().is_some()
            {
                predecessors_by_present_id.insert(&self.class[class_index].id, predecessor);
            }
        }

        for row in new_rows {
            // With `--only`, `--reveal` applies to this row and not to the whole class.
            row.is_revealed = self.options.reveals_hidden_cases && self.options.only_id.is_some();
            // After a partial grading, the results keep the earlier command line for the class. A
            // row that was graded with different arguments must record them itself.
            if self.is_partial()
                && row.grading_arguments.is_empty()
                && self.terms.grading_arguments != self.earlier_terms.grading_arguments
            {
                row.grading_arguments
                    .clone_from(&self.terms.grading_arguments);
            }
            if let Some(predecessor) = predecessors_by_present_id.get(row.owner.id.as_str())
                && let Some(earlier_row) = &predecessor.row
            {
                self.record_earlier_time(row, predecessor);
                if self.is_partial() && earlier_row.is_revealed {
                    row.is_revealed = true;
                }
                self.keep_earlier_time(row, earlier_row, log);
            }
            if row.owner.hand_ins.counts_added() {
                row.arrival = row.arrival.without_time();
            }
        }
    }

    /// Lets a new hand-in remember the time of the one before it, so that a warning can say if it gets
    /// the same. A download under `--only` is meant to keep its time.
    fn record_earlier_time(&self, row: &mut Row, predecessor: &Predecessor) {
        let hand_ins = &mut row.owner.hand_ins;
        let earlier_count = predecessor.owner.hand_ins.all().len();
        let is_new = earlier_count > 0 && hand_ins.all().len() > earlier_count;
        if is_new && (self.options.only_id.is_none() || hand_ins.counts_added()) {
            hand_ins.set_earlier_time(predecessor.handed_in());
        }
    }

    /// Gives a row the earlier time of handing in, unless the download or roster gives a time.
    fn keep_earlier_time(&self, row: &mut Row, earlier_row: &Row, log: &dyn Log) {
        let roster_gives_times = self
            .options
            .roster
            .as_ref()
            .is_some_and(|roster| roster.has_time_column);
        let platform_reports_lateness = row.owner.has_lateness_flagged();
        let has_new_time =
            row.arrival.handed_in.is_some() || platform_reports_lateness || roster_gives_times;
        let unknown_arrival = Arrival::default();
        let has_earlier_time = earlier_row.arrival != unknown_arrival;
        if has_new_time || !has_earlier_time {
            return;
        }

        // An added hand-in takes over only the student's deadlines, whatever its code.
        if code_has_changed(row, earlier_row) && !row.owner.hand_ins.counts_added() {
            // Changed code in a new download was handed in again, so the earlier time is wrong.
            let is_new_download = self.options.only_id.is_none();
            if is_new_download {
                return;
            }
            // Under `--only`, it may be the teacher who has corrected the code, so the time is
            // kept.
            log.warn(&format!(
                "the work of {} has changed, and keeps the time of the earlier submission; \
                 `handed-in` in the overrides gives another",
                printable_id(&row.owner.id)
            ));
        }
        row.arrival = earlier_row.arrival;
    }

    /// Adds a predecessor to the results, unless they have a new row. Returns their id there.
    fn add_predecessor(
        &self,
        predecessor: &Predecessor,
        keeps_earlier_rows: bool,
        builder: &mut ResultsBuilder,
    ) -> String {
        if let Some(class_index) = predecessor.successor
            && builder.has_new_row(&self.class[class_index])
        {
            return self.class[class_index].id.clone();
        }

        // An earlier no-show who is no longer on the roster has left the course, and loses their
        // zero. With `--only`, no student is taken to have left.
        let has_withdrawn = predecessor.row_with_submission().is_none()
            && predecessor.successor.is_none()
            && self.options.only_id.is_none();
        let kept_row = if keeps_earlier_rows && !has_withdrawn {
            predecessor.row.as_ref()
        } else {
            None
        };
        let id = match kept_row {
            Some(row) => builder.add_with_earlier_row(&predecessor.owner, row),
            None => builder.add_without_row(&self.with_latest_hand_ins(predecessor)),
        };

        let is_in_download = predecessor
            .successor
            .is_some_and(|class_index| self.enrolment.is_in_download(class_index));
        let has_submission = predecessor.has_handed_in || is_in_download;
        let submission_has_row = kept_row.is_some_and(|row| !row.is_no_show());
        // Listing the owner as ungraded keeps them from getting a no-show's zero later.
        if has_submission && !submission_has_row {
            builder.results.ungraded_ids.insert(id.clone());
        }
        id
    }

    fn with_latest_hand_ins(&self, predecessor: &Predecessor) -> Owner {
        let mut owner = predecessor.owner.clone();
        if let Some(class_index) = predecessor.successor
            && !self.class[class_index].hand_ins.is_empty()
        {
            owner.hand_ins.clone_from(&self.class[class_index].hand_ins);
        }
        owner
    }

    /// Adds an owner in the class to the results, unless they are there already. Returns their id
    /// there, or `None` if they are left out.
    fn add_class_member(
        &self,
        class_index: usize,
        predecessor_ids: &[String],
        builder: &mut ResultsBuilder,
    ) -> Option<String> {
        let owner = &self.class[class_index];
        if builder.has_new_row(owner) {
            return Some(owner.id.clone());
        }
        for (predecessor, id) in self.predecessors.iter().zip(predecessor_ids) {
            if predecessor.successor == Some(class_index) {
                return Some(id.clone());
            }
        }

        // The owner is new to the class, and was not graded this time.
        let is_no_show = !self.enrolment.is_in_download(class_index);
        if is_no_show {
            return None;
        }
        let id = builder.add_without_row(owner);
        builder.results.ungraded_ids.insert(id.clone());
        Some(id)
    }

    /// Adds the overrides that this command gives, or else the earlier overrides.
    fn add_overrides(&self, ids: &NewIds, builder: &mut ResultsBuilder, log: &dyn Log) {
        let mut earlier_overrides = EarlierOverrides::default();
        for (predecessor, id) in self.predecessors.iter().zip(&ids.predecessors) {
            if let Some(teacher_override) = &predecessor.teacher_override {
                earlier_overrides.add(&predecessor.owner, id, teacher_override);
            }
        }
        let Some(new_overrides) = &self.new_overrides else {
            earlier_overrides.apply(builder, log);
            return;
        };

        for (owner_index, mut new_override) in new_overrides.iter().cloned() {
            let id = match owner_index {
                OwnerIndex::Predecessor(index) => ids.predecessors[index].clone(),
                OwnerIndex::InClass(index) => match &ids.class[index] {
                    Some(id) => id.clone(),
                    // A no-show who was left out is added now, since the override needs an owner.
                    None => builder.add_without_row(&self.class[index]),
                },
            };
            // An override records the computed mark that it replaced, so that a later change in
            // that mark is noticed. Giving the same override again must not lose that record.
            if let Some(earlier_override) = earlier_overrides.by_present_id.get(&id) {
                new_override.inherit_history(earlier_override);
            }
            builder.results.overrides.insert(id, new_override);
        }
    }
}

/// Whether the student's code for any problem differs between the two rows. A problem that the
/// grader failed to judge (the verdict JE) is ignored.
fn code_has_changed(row: &Row, earlier_row: &Row) -> bool {
    // A new setting can change the program that is made of one and the same hand-in.
    if let Some(hand_in) = row.owner.hand_ins.counted()
        && let Some(earlier_hand_in) = earlier_row.owner.hand_ins.counted()
        && hand_in.key == earlier_hand_in.key
    {
        return false;
    }
    for (new, earlier) in row.problems.iter().zip(&earlier_row.problems) {
        let both_were_judged = new.verdict != Verdict::Je && earlier.verdict != Verdict::Je;
        if both_were_judged && new.program.code_hash != earlier.program.code_hash {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests;
