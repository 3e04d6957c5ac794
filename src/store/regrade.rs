//! What a grading takes over from the last one of the same assignment: rows, times and overrides.
//!
//! `Regrade::plan` settles who is who before any program runs, and refuses a bad override then.
//! `Regrade::finish` joins the new rows to the earlier ones, and cannot fail.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::counterparts::Counterparts;
use super::decisions::{OverrideRow, match_overrides};
use super::enrolment::{Enrolment, enrol};
use super::handover::Handover;
use crate::log::Log;
use crate::marks::{LateTerms, Override};
use crate::results::{Results, Row, Terms};
use crate::submission::{Class, Owner, Roster, unused_id};
use crate::text;
use crate::verdict::Verdict;

/// What the teacher's command says beyond the terms.
#[derive(Default)]
pub struct Scope {
    pub roster: Option<Roster>,
    /// The one student to grade.
    pub only: Option<String>,
    /// They replace all the earlier ones.
    pub overrides: Option<Vec<OverrideRow>>,
    pub lateness: LateTerms,
    pub reveal: bool,
}

pub struct Regrade {
    scope: Scope,
    terms: Terms,
    /// The last grading, with its rows and overrides carried over to the present problems.
    earlier: Results,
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
    /// One of the earlier owners, who is not in the class.
    Earlier(usize),
}

impl Regrade {
    /// Leaves in `class` the hand-ins that are to be graded.
    pub fn plan(
        earlier: Option<&Results>,
        terms: Terms,
        class: &mut Class,
        scope: Scope,
        log: &dyn Log,
    ) -> Result<Self> {
        let mut earlier =
            earlier.map_or_else(|| nothing_yet(&terms), |results| carried_over(results, &terms));
        let enrolment = enrol(class, scope.roster.as_ref(), &mut earlier, log)?;
        let owners = class.owners().into_iter().cloned().collect();
        let mut regrade = Self { scope, terms, earlier, class: owners, enrolment, given: None };
        if let Some(rows) = &regrade.scope.overrides {
            regrade.given = Some(regrade.address(rows, log)?);
        }
        match &regrade.scope.only {
            Some(wanted) => class.keep_only(wanted)?,
            None => regrade.tell_left_out(log),
        }
        Ok(regrade)
    }

    pub fn class(&self) -> &[Owner] {
        &self.class
    }

    /// The ids that may have a row afterwards.
    pub fn ids(&self) -> Vec<&str> {
        let kept = self.earlier.rows.iter().filter(|_| self.is_partial()).map(|row| &row.owner);
        let mut ids: Vec<&str> = self.class.iter().chain(kept).map(|owner| owner.id.as_str()).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// `graded` lacks some of the planned rows after an interrupt.
    pub fn finish(self, mut graded: Vec<Row>, is_interrupted: bool, log: &dyn Log) -> Results {
        // An interrupted grading goes on top of one that was interrupted too, since it replaces that one's file.
        let keeps_rows = self.is_partial() || (is_interrupted && !self.earlier.is_complete);
        self.recall(&mut graded, log);
        let mut results = Results {
            terms: self.final_terms(),
            is_complete: !is_interrupted && (!keeps_rows || self.earlier.is_complete),
            rows: graded,
            ..Results::default()
        };
        let mut seats = Seats::of(&results.rows);
        let earlier_ids = self.seat_the_earlier(&mut results, &mut seats, keeps_rows);

        let mut handover = Handover::default();
        for (owner, id) in self.earlier.owners().into_iter().zip(&earlier_ids) {
            if let Some(decision) = self.earlier.overrides.get(&owner.id) {
                handover.add(owner, id, decision);
            }
        }
        match &self.given {
            Some(given) => {
                let earlier_overrides = handover.joined();
                for (addressee, decision) in given {
                    let id = self.id_of(*addressee, &earlier_ids, &mut results, &mut seats);
                    let mut decision = decision.clone();
                    if let Some(earlier_decision) = earlier_overrides.get(&id) {
                        decision.inherit(earlier_decision);
                    }
                    results.overrides.insert(id, decision);
                }
            }
            None => handover.apply(&mut results, &mut seats.taken, log),
        }
        results.rows.sort_by(|one, other| one.owner.id.cmp(&other.owner.id));
        results
    }

    /// Whether it grades a part of the class, and so keeps the other rows and the terms that it does not give.
    fn is_partial(&self) -> bool {
        self.scope.only.is_some() || !self.enrolment.left_out.is_empty()
    }

    fn tell_left_out(&self, log: &dyn Log) {
        let ids = &self.enrolment.left_out;
        if !ids.is_empty() {
            log.warn(&format!(
                "these students are not in this download, and keep the rows that they had: {}",
                text::list(ids.iter().map(|id| text::one_line(id, 40)))
            ));
        }
    }

    fn address(&self, rows: &[OverrideRow], log: &dyn Log) -> Result<Vec<(Addressee, Override)>> {
        let mut owners: Vec<&Owner> = self.class.iter().collect();
        let mut addressees: Vec<Addressee> = (0..owners.len()).map(Addressee::InClass).collect();
        for (position, owner) in self.earlier.owners().into_iter().enumerate() {
            // Of two with one id, the teacher means the one in the class.
            let is_hidden = self.class.iter().any(|present| present.id == owner.id);
            if self.enrolment.successors[position].is_none() && !is_hidden {
                owners.push(owner);
                addressees.push(Addressee::Earlier(position));
            }
        }
        let matched = match_overrides(rows, &owners, &self.terms, log)?;
        Ok(matched.into_iter().map(|(position, decision)| (addressees[position], decision)).collect())
    }

    fn final_terms(&self) -> Terms {
        let mut terms = self.terms.clone();
        terms.has_roster = self.scope.roster.is_some();
        terms.reveal |= self.scope.reveal && self.scope.only.is_none();
        if self.is_partial() {
            let earlier = &self.earlier.terms;
            terms.scheme.set_lateness(self.scope.lateness, &earlier.scheme);
            terms.has_roster |= earlier.has_roster;
            terms.reveal |= earlier.reveal;
            terms.graded_from.clone_from(&earlier.graded_from);
        }
        terms
    }

    /// Gives the new rows what only an earlier command knew of them.
    fn recall(&self, graded: &mut [Row], log: &dyn Log) {
        let mut predecessors: HashMap<&str, &Row> = HashMap::new();
        for (row, successor) in self.earlier.rows.iter().zip(&self.enrolment.successors) {
            if let Some(position) = *successor
                && !row.is_no_show()
            {
                predecessors.insert(&self.class[position].id, row);
            }
        }
        for row in graded {
            row.is_revealed = self.scope.reveal && self.scope.only.is_some();
            if self.is_partial() && self.terms.graded_from != self.earlier.terms.graded_from {
                row.graded_from.clone_from(&self.terms.graded_from);
            }
            if let Some(predecessor) = predecessors.get(row.owner.id.as_str()) {
                row.is_revealed |= self.is_partial() && predecessor.is_revealed;
                self.recall_time(row, predecessor, log);
            }
        }
    }

    /// A time stays with the work until a sheet or a download gives another.
    fn recall_time(&self, row: &mut Row, predecessor: &Row, log: &dyn Log) {
        let is_told_afresh = row.arrival.handed_in.is_some()
            || row.owner.origin.flags_lateness()
            || self.scope.roster.as_ref().is_some_and(|roster| roster.tells_times);
        if is_told_afresh || predecessor.arrival == Default::default() {
            return;
        }
        if has_other_code(row, predecessor) {
            // In a new download, other code was handed in at another time. Under --only the teacher may have mended it.
            if self.scope.only.is_none() {
                return;
            }
            log.warn(&format!(
                "the work of {} has changed, and keeps the time of the earlier hand-in; `handed-in` in the overrides gives another",
                text::one_line(&row.owner.id, 40)
            ));
        }
        row.arrival = predecessor.arrival;
    }

    /// Keeps each earlier owner who has no new row, with their row or among the absent. Returns each one's id now.
    fn seat_the_earlier(&self, results: &mut Results, seats: &mut Seats, keeps_rows: bool) -> Vec<String> {
        let mut ids = Vec::new();
        for (position, owner) in self.earlier.owners().into_iter().enumerate() {
            let successor = self.enrolment.successors[position].map(|position| &self.class[position]);
            if let Some(successor) = successor.filter(|successor| seats.graded.contains_key(&successor.id)) {
                ids.push(successor.id.clone());
                continue;
            }
            let owner = seats.for_ungraded(owner);
            ids.push(owner.id.clone());
            // A roster has just said who is a no-show, unless one student alone is graded.
            let is_withdrawn =
                |row: &Row| row.is_no_show() && successor.is_none() && self.scope.only.is_none();
            match self.earlier.rows.get(position) {
                Some(row) if keeps_rows && !is_withdrawn(row) => {
                    results.rows.push(Row { owner, ..row.clone() })
                }
                _ => results.absent.push(owner),
            }
        }
        ids
    }

    /// The id that an override goes under. A student who was not graded, and is new, joins the absent.
    fn id_of(
        &self,
        addressee: Addressee,
        earlier_ids: &[String],
        results: &mut Results,
        seats: &mut Seats,
    ) -> String {
        let position = match addressee {
            Addressee::Earlier(position) => return earlier_ids[position].clone(),
            Addressee::InClass(position) => position,
        };
        let owner = &self.class[position];
        if seats.graded.contains_key(&owner.id) {
            return owner.id.clone();
        }
        if let Some(predecessor) =
            self.enrolment.successors.iter().position(|successor| *successor == Some(position))
        {
            return earlier_ids[predecessor].clone();
        }
        let waiting = seats.for_ungraded(owner);
        results.absent.push(waiting.clone());
        waiting.id
    }
}

/// Keeps ids distinct, and each person in one row.
struct Seats {
    /// The owners of the new rows, by id.
    graded: BTreeMap<String, Owner>,
    taken: HashSet<String>,
}

impl Seats {
    fn of(graded: &[Row]) -> Self {
        let graded: BTreeMap<String, Owner> =
            graded.iter().map(|row| (row.owner.id.clone(), row.owner.clone())).collect();
        Self { taken: graded.keys().cloned().collect(), graded }
    }

    /// The owner under an id that nobody else has, and without any member who now has a new row.
    fn for_ungraded(&mut self, owner: &Owner) -> Owner {
        let mut seated = Owner { id: unused_id(&owner.id, &mut self.taken), ..owner.clone() };
        if owner.is_team() {
            seated
                .origin
                .members
                .retain(|person| !self.graded.values().any(|graded| graded.includes(person)));
        }
        seated
    }
}

fn nothing_yet(terms: &Terms) -> Results {
    Results { terms: terms.clone(), is_complete: true, ..Results::default() }
}

/// The earlier results with a result for each of the present problems in every row.
fn carried_over(earlier: &Results, terms: &Terms) -> Results {
    let counterparts = Counterparts::between(&earlier.terms, terms);
    let carry = |(id, decision): (&String, &Override)| (id.clone(), counterparts.carry_override(decision));
    Results {
        terms: Terms { problems: terms.problems.clone(), ..earlier.terms.clone() },
        rows: earlier.rows.iter().map(|row| counterparts.carry_row(row)).collect(),
        absent: earlier.absent.clone(),
        overrides: earlier.overrides.iter().map(carry).collect(),
        is_complete: earlier.is_complete,
    }
}

/// A problem that could not be judged says nothing of the code.
fn has_other_code(row: &Row, predecessor: &Row) -> bool {
    let mut pairs = row.problems.iter().zip(&predecessor.problems);
    pairs.any(|(new, old)| {
        ![new.verdict, old.verdict].contains(&Verdict::Je) && new.program.code_hash != old.program.code_hash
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
        let mut class = Class::of(new.rows.iter().map(|row| Submission::empty(row.owner.clone())).collect());
        let scope = Scope { only: only.map(str::to_owned), ..Scope::default() };
        Regrade::plan(Some(earlier), new.terms, &mut class, scope, &Silence)
            .unwrap()
            .finish(new.rows, false, &Silence)
    }

    fn scores(results: &Results) -> Vec<Option<f64>> {
        Marked::without_doubts(results).rows.iter().map(|row| row.mark.score).collect()
    }

    fn which_are_stale(results: &Results) -> Vec<bool> {
        results.rows.iter().map(|row| row.problems[0].ran_under.is_some()).collect()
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
        let decision = Override { score: Some(40.0), out_of: Some(100.0), ..Override::default() };
        first.overrides.insert("s02".to_owned(), decision);
        let without = regraded(&first, graded(&["s01 WA WA"]), None);
        assert_eq!(scores(&without), [Some(0.0)]);

        let mut back = graded(&["S02 WA WA"]);
        back.terms.scheme.max_score = 10.0;
        assert_eq!(scores(&regraded(&without, back, None)), [Some(4.0)]);
    }
}
