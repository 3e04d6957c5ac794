//! What can change in saved results with no program run again.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::decisions::{OverrideRow, match_overrides};
use crate::log::Log;
use crate::marks::LateTerms;
use crate::results::{Results, owner_on_platform};
use crate::submission::{Arrival, Numbering, Owner, Ownership, People, Person};

pub struct Amendment<'a> {
    pub lateness: LateTerms,
    pub reveal: bool,
    /// The people in a platform's sheet that is to be filled.
    pub sheet: Option<&'a People>,
    /// They replace all the earlier ones.
    pub overrides: Option<&'a [OverrideRow]>,
}

impl Amendment<'_> {
    /// `None` if it changes nothing.
    pub fn applied_to(&self, saved: &Results, log: &dyn Log) -> Result<Option<Results>> {
        let mut results = saved.clone();
        results
            .terms
            .scheme
            .set_lateness(self.lateness, &saved.terms.scheme);
        results.terms.reveal |= self.reveal;
        let mut has_changed = results.terms.scheme != saved.terms.scheme
            || results.terms.reveal != saved.terms.reveal;
        if let Some(worksheet) = self.sheet.filter(|sheet| sheet.is_moodle_worksheet()) {
            learn_from(worksheet, &mut results);
            has_changed |= who_and_when(&results, worksheet) != who_and_when(saved, worksheet);
        }
        if let Some(rows) = self.overrides {
            let owners = results.owners();
            let matched = match_overrides(rows, &owners, &results.terms, log)?;
            results.overrides = matched
                .into_iter()
                .map(|(position, decision)| (owners[position].id.clone(), decision))
                .collect();
            has_changed = true;
        }
        Ok(has_changed.then_some(results))
    }
}

/// Moodle's worksheet has what its download lacks: the members of each team, and the times.
fn learn_from(worksheet: &People, results: &mut Results) {
    forget_outdated_members(worksheet, results);
    for (position, ownership) in results.ownerships(worksheet).into_iter().enumerate() {
        let Ownership::Of(row_position) = ownership else {
            continue;
        };
        let person = &worksheet.people[position];
        let row = &mut results.rows[row_position];
        row.owner = owner_on_platform(row, worksheet);
        let members = &mut row.owner.origin.members;
        if !members.contains(person) {
            members.retain(|member| member.numbered_by.is_some() && member.id() != person.id());
            members.push(person.clone());
        }
        let (_, arrival) = worksheet.rows[position];
        row.arrival.learn(arrival);
    }
}

/// Forgets those whom an earlier worksheet gave another number or team than this one does.
fn forget_outdated_members(worksheet: &People, results: &mut Results) {
    let by_id: HashMap<&str, &Person> = worksheet
        .people
        .iter()
        .map(|person| (person.id(), person))
        .collect();
    let names: HashSet<&str> = worksheet
        .people
        .iter()
        .map(|person| person.name.as_str())
        .collect();
    let is_outdated = |member: &Person| match by_id.get(member.id()) {
        Some(now) => now.name != member.name || (!now.team.is_empty() && now.team != member.team),
        None => names.contains(member.name.as_str()),
    };
    for row in &mut results.rows {
        row.owner
            .origin
            .members
            .retain(|member| member.numbered_by != Some(Numbering::Moodle) || !is_outdated(member));
    }
}

fn who_and_when(results: &Results, worksheet: &People) -> Vec<(Owner, Arrival)> {
    results
        .rows
        .iter()
        .map(|row| (owner_on_platform(row, worksheet), row.arrival))
        .collect()
}
