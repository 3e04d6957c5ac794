//! What a grading takes over from the last one of the same assignment: rows, times and overrides.
//!
//! `Regrade::plan` settles who is who before any program runs, and refuses a bad override then.
//! `Regrade::finish` joins the new rows to the earlier ones, and cannot fail.

use std::collections::HashMap;

use anyhow::Result;

use super::decisions::{OverrideRow, match_overrides};
use super::enrolment::{Enrolment, enrol};
use super::handover::Handover;
use super::predecessor::Predecessor;
use super::register::Register;
use crate::log::Log;
use crate::marks::{LateTerms, Override};
use crate::results::{Results, Row, Terms};
use crate::submission::{Class, Owner, Roster};
use crate::text;
use crate::verdict::Verdict;

/// What the teacher's command says beyond the terms.
#[derive(Default)]
pub struct RegradeOptions {
    pub roster: Option<Roster>,
    /// The one student to grade.
    pub only: Option<String>,
    /// They replace all the earlier ones.
    pub overrides: Option<Vec<OverrideRow>>,
    pub lateness: LateTerms,
    pub reveal: bool,
}

pub struct Regrade {
    scope: RegradeOptions,
    terms: Terms,
    /// Those of the last grading, or the present ones if there was none.
    earlier_terms: Terms,
    was_complete: bool,
    predecessors: Vec<Predecessor>,
    /// Everybody in the download or on the roster, even if only one of them is graded.
    class: Vec<Owner>,
    enrolment: Enrolment,
    /// The overrides that this command gives.
    given: Option<Vec<(Addressee, Override)>>,
}

/// Whom an override is for, by their position.
#[derive(Clone, Copy)]
enum Addressee {
    InClass(usize),
    /// One of the predecessors, who is not in the class.
    Earlier(usize),
}

/// The id under which each owner stands in the new results.
struct Ids {
    of_predecessors: Vec<String>,
    /// `None` for a no-show who has no place there.
    of_class: Vec<Option<String>>,
}

impl Regrade {
    /// Leaves in `class` the submissions that are to be graded.
    pub fn plan(
        earlier: Option<&Results>,
        terms: Terms,
        class: &mut Class,
        scope: RegradeOptions,
        log: &dyn Log,
    ) -> Result<Self> {
        let mut predecessors =
            earlier.map_or_else(Vec::new, |results| Predecessor::all_in(results, &terms));
        let enrolment = enrol(class, scope.roster.as_ref(), &mut predecessors, log)?;
        let mut regrade = Self {
            scope,
            earlier_terms: earlier.map_or(&terms, |results| &results.terms).clone(),
            terms,
            was_complete: earlier.is_none_or(|results| results.is_complete),
            predecessors,
            class: class.owners().into_iter().cloned().collect(),
            enrolment,
            given: None,
        };
        if let Some(rows) = &regrade.scope.overrides {
            regrade.given = Some(regrade.address(rows, log)?);
        }
        match &regrade.scope.only {
            Some(wanted) => class.keep_only(wanted)?,
            None => regrade.tell_what_is_kept(log),
        }
        Ok(regrade)
    }

    pub fn class(&self) -> &[Owner] {
        &self.class
    }

    /// The ids that may have a row afterwards.
    pub fn ids(&self) -> Vec<&str> {
        let with_rows = self
            .predecessors
            .iter()
            .filter(|predecessor| predecessor.row.is_some());
        let kept = with_rows
            .filter(|_| self.is_partial())
            .map(|predecessor| &predecessor.owner);
        let mut ids: Vec<&str> = self
            .class
            .iter()
            .chain(kept)
            .map(|owner| owner.id.as_str())
            .collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// `graded` lacks some of the planned rows after an interrupt.
    pub fn finish(self, mut graded: Vec<Row>, is_interrupted: bool, log: &dyn Log) -> Results {
        // An interrupted grading goes on top of one that was interrupted too, since it replaces that one's file.
        let keeps_rows = self.is_partial() || (is_interrupted && !self.was_complete);
        self.recall(&mut graded, log);
        let mut register = Register::of(Results {
            terms: self.final_terms(),
            is_complete: !is_interrupted && (!keeps_rows || self.was_complete),
            rows: graded,
            ..Results::default()
        });
        let of_predecessors: Vec<String> = self
            .predecessors
            .iter()
            .map(|predecessor| self.place_predecessor(predecessor, keeps_rows, &mut register))
            .collect();
        let of_class = (0..self.class.len())
            .map(|position| self.place_in_class(position, &of_predecessors, &mut register))
            .collect();
        self.settle_overrides(
            &Ids {
                of_predecessors,
                of_class,
            },
            &mut register,
            log,
        );

        let mut results = register.results;
        results
            .rows
            .sort_by(|one, other| one.owner.id.cmp(&other.owner.id));
        results
    }

    /// Whether it grades a part of the class, and so keeps the other rows and the terms that it does not give.
    fn is_partial(&self) -> bool {
        self.scope.only.is_some() || self.enrolment.is_partial()
    }

    /// The teacher has not asked for a partial grading here, so they hear what follows from it.
    fn tell_what_is_kept(&self, log: &dyn Log) {
        self.enrolment.tell(log);
        let terms = self.final_terms();
        if terms.scheme != self.terms.scheme {
            log.warn("the download lacks some students, so the earlier terms of lateness still apply; --late-penalty 0 --late-per-day 0 removes them");
        }
        if terms.reveal && !self.scope.reveal {
            log.warn(
                "the download lacks some students, so the hidden cases stay revealed, as they were",
            );
        }
    }

    fn address(&self, rows: &[OverrideRow], log: &dyn Log) -> Result<Vec<(Addressee, Override)>> {
        let mut owners: Vec<&Owner> = self.class.iter().collect();
        let mut addressees: Vec<Addressee> = (0..owners.len()).map(Addressee::InClass).collect();
        for (
            position,
            Predecessor {
                owner, successor, ..
            },
        ) in self.predecessors.iter().enumerate()
        {
            // Of two with one id, the teacher means the one in the class.
            let is_hidden = self.class.iter().any(|present| present.id == owner.id);
            if successor.is_none() && !is_hidden {
                owners.push(owner);
                addressees.push(Addressee::Earlier(position));
            }
        }
        let matched = match_overrides(rows, &owners, &self.terms, log)?;
        Ok(matched
            .into_iter()
            .map(|(position, decision)| (addressees[position], decision))
            .collect())
    }

    fn final_terms(&self) -> Terms {
        let mut terms = self.terms.clone();
        terms.has_roster = self.scope.roster.is_some();
        terms.reveal |= self.scope.reveal && self.scope.only.is_none();
        if self.is_partial() {
            let earlier = &self.earlier_terms;
            terms
                .scheme
                .set_lateness(self.scope.lateness, &earlier.scheme);
            terms.has_roster |= earlier.has_roster;
            terms.reveal |= earlier.reveal;
            terms.graded_from.clone_from(&earlier.graded_from);
        }
        terms
    }

    /// Gives the new rows what only an earlier command knew of them.
    fn recall(&self, graded: &mut [Row], log: &dyn Log) {
        let mut earlier_work: HashMap<&str, &Row> = HashMap::new();
        for predecessor in &self.predecessors {
            if let Some((position, row)) = predecessor.successor.zip(predecessor.work()) {
                earlier_work.insert(&self.class[position].id, row);
            }
        }
        for row in graded {
            row.is_revealed = self.scope.reveal && self.scope.only.is_some();
            if self.is_partial() && self.terms.graded_from != self.earlier_terms.graded_from {
                row.graded_from.clone_from(&self.terms.graded_from);
            }
            if let Some(predecessor) = earlier_work.get(row.owner.id.as_str()) {
                row.is_revealed |= self.is_partial() && predecessor.is_revealed;
                self.recall_time(row, predecessor, log);
            }
        }
    }

    /// A time stays with the work until a sheet or a download gives another.
    fn recall_time(&self, row: &mut Row, predecessor: &Row, log: &dyn Log) {
        let is_told_afresh = row.arrival.handed_in.is_some()
            || row.owner.origin.flags_lateness()
            || self
                .scope
                .roster
                .as_ref()
                .is_some_and(|roster| roster.tells_times);
        if is_told_afresh || predecessor.arrival == Default::default() {
            return;
        }
        if has_other_code(row, predecessor) {
            // In a new download, other code was handed in at another time. Under --only the teacher may have mended it.
            if self.scope.only.is_none() {
                return;
            }
            log.warn(&format!(
                "the work of {} has changed, and keeps the time of the earlier submission; `handed-in` in the overrides gives another",
                text::one_line(&row.owner.id, 40)
            ));
        }
        row.arrival = predecessor.arrival;
    }

    /// Keeps a predecessor who has no new row, with their row or among the absent. Returns their id now.
    fn place_predecessor(
        &self,
        predecessor: &Predecessor,
        keeps_rows: bool,
        register: &mut Register,
    ) -> String {
        let successor = predecessor.successor.map(|position| &self.class[position]);
        if let Some(graded) = successor.filter(|successor| register.has_new_row(successor)) {
            return graded.id.clone();
        }
        // A roster has just said who is a no-show, unless one student alone is graded.
        let is_withdrawn =
            predecessor.work().is_none() && successor.is_none() && self.scope.only.is_none();
        let kept_row = predecessor
            .row
            .as_ref()
            .filter(|_| keeps_rows && !is_withdrawn);
        let id = register.add(&predecessor.owner, kept_row);

        let is_in_download = predecessor
            .successor
            .is_some_and(|position| position < self.enrolment.hand_ins);
        if (predecessor.has_handed_in || is_in_download) && kept_row.is_none_or(Row::is_no_show) {
            register.results.ungraded.insert(id.clone());
        }
        id
    }

    /// The id of one of the class. If they are new and were not graded, they join the absent.
    fn place_in_class(
        &self,
        position: usize,
        predecessors_ids: &[String],
        register: &mut Register,
    ) -> Option<String> {
        let owner = &self.class[position];
        if register.has_new_row(owner) {
            return Some(owner.id.clone());
        }
        if let Some(predecessor) = self
            .predecessors
            .iter()
            .position(|earlier| earlier.successor == Some(position))
        {
            return Some(predecessors_ids[predecessor].clone());
        }
        if position >= self.enrolment.hand_ins {
            return None;
        }
        let id = register.add(owner, None);
        register.results.ungraded.insert(id.clone());
        Some(id)
    }

    /// The overrides that this command gives, or else the earlier ones.
    fn settle_overrides(&self, ids: &Ids, register: &mut Register, log: &dyn Log) {
        let mut handover = Handover::default();
        for (predecessor, id) in self.predecessors.iter().zip(&ids.of_predecessors) {
            if let Some(decision) = &predecessor.decision {
                handover.add(&predecessor.owner, id, decision);
            }
        }
        let Some(given) = &self.given else {
            return handover.apply(register, log);
        };
        let earlier_overrides = handover.joined();
        for (addressee, decision) in given {
            let id = match *addressee {
                Addressee::Earlier(position) => ids.of_predecessors[position].clone(),
                Addressee::InClass(position) => ids.of_class[position]
                    .clone()
                    .unwrap_or_else(|| register.add(&self.class[position], None)),
            };
            let mut decision = decision.clone();
            if let Some(earlier_decision) = earlier_overrides.get(&id) {
                decision.inherit_history(earlier_decision);
            }
            register.results.overrides.insert(id, decision);
        }
    }
}

/// A problem that could not be judged says nothing of the code.
fn has_other_code(row: &Row, predecessor: &Row) -> bool {
    let mut pairs = row.problems.iter().zip(&predecessor.problems);
    pairs.any(|(new, old)| {
        ![new.verdict, old.verdict].contains(&Verdict::Je)
            && new.program.code_hash != old.program.code_hash
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log::Silence;
    use crate::results::Marked;
    use crate::results::examples::graded;
    use crate::submission::Submission;

    /// Grades the students of `new` again, into a folder that held `earlier`.
    fn regraded(earlier: &Results, new: Results, only: Option<&str>) -> Results {
        let mut class = Class::of(
            new.rows
                .iter()
                .map(|row| Submission::empty(row.owner.clone()))
                .collect(),
        );
        let scope = RegradeOptions {
            only: only.map(str::to_owned),
            ..RegradeOptions::default()
        };
        Regrade::plan(Some(earlier), new.terms, &mut class, scope, &Silence)
            .unwrap()
            .finish(new.rows, false, &Silence)
    }

    fn scores(results: &Results) -> Vec<Option<f64>> {
        Marked::without_doubts(results)
            .rows
            .iter()
            .map(|row| row.mark.score)
            .collect()
    }

    fn which_are_stale(results: &Results) -> Vec<bool> {
        results
            .rows
            .iter()
            .map(|row| row.problems[0].ran_under.is_some())
            .collect()
    }

    #[test]
    fn kept_rows_are_marked_on_the_new_terms_and_record_other_limits_until_those_come_back() {
        let mut new = graded(&["s01 AC PE"]);
        new.terms.problems[0].weighting.pe_credit = 1.0;
        new.terms.problems[0].basis.conditions.time_limit = 9.0;
        let second = regraded(&graded(&["s01 AC PE", "s02 AC PE"]), new, Some("s01"));
        assert_eq!(scores(&second), [Some(100.0); 2]);
        assert_eq!(which_are_stale(&second), [false, true]);

        let third = regraded(&second, graded(&["s03 AC AC"]), Some("s03"));
        assert_eq!(which_are_stale(&third), [true, false, false]);
    }

    #[test]
    fn an_override_waits_for_its_student_and_follows_the_scale() {
        let mut first = graded(&["s01 WA WA", "s02 WA WA"]);
        let decision = Override {
            score: Some(40.0),
            out_of: Some(100.0),
            ..Override::default()
        };
        first.overrides.insert("s02".to_owned(), decision);
        let without = regraded(&first, graded(&["s01 WA WA"]), None);
        assert_eq!(scores(&without), [Some(0.0)]);

        let mut back = graded(&["S02 WA WA"]);
        back.terms.scheme.max_score = 10.0;
        assert_eq!(scores(&regraded(&without, back, None)), [Some(4.0)]);
    }
}
