//! Reads the hand-in that the teacher adds with `--as`, and finds the student or team whose it is.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::log::Log;
use crate::results::Results;
use crate::sandbox::Workspace;
use crate::store::{list_ids, printable_id};
use crate::submission::{Owner, Person, Roster, Submission, find_by_id_or_name};

/// Without a roster, the recipient may be somebody new.
pub fn find_recipient(
    results: &Results,
    roster: Option<&Roster>,
    id_or_name: &str,
    log: &dyn Log,
) -> Result<Owner> {
    let owners = results.owners();
    if let Some(index) = find_by_id_or_name(&owners, id_or_name) {
        warn_of_group(owners[index], log);
        return Ok(owners[index].clone());
    }
    let ids = list_ids(&owners);
    let is_ambiguous = owners
        .iter()
        .any(|owner| owner.is_known_as(id_or_name) || owner.is_named(id_or_name));
    ensure!(
        !is_ambiguous && !id_or_name.trim().is_empty(),
        "--as {id_or_name} names no single student; the ids are {ids}"
    );

    let Some(given_roster) = roster else {
        log.warn(&format!(
            "{id_or_name} is new to this folder, and gets a row; the other ids are {ids}"
        ));
        return Ok(Owner::with_id(id_or_name));
    };
    let recipient = find_on_roster(given_roster, id_or_name).with_context(|| {
        format!("--as {id_or_name} names nobody in the results or on the roster; the ids are {ids}")
    })?;
    let mut members_with_work = owners;
    members_with_work.retain(|owner| {
        let is_member = recipient
            .members()
            .iter()
            .any(|member| owner.includes(member));
        is_member && !owner.hand_ins.is_empty()
    });
    ensure!(
        members_with_work.is_empty(),
        "some members of {id_or_name} have a hand-in of their own: {}. Give --as for each member instead",
        list_ids(&members_with_work)
    );
    Ok(recipient)
}

/// A group in a roster may be a team or a whole classroom, so it shares a hand-in only if it is named.
fn warn_of_group(recipient: &Owner, log: &dyn Log) {
    if let [person] = recipient.members()
        && !person.team.is_empty()
        && recipient.hand_ins.is_empty()
    {
        log.warn(&format!(
            "this counts for {} alone. If it is the work of {}, add it for each other member too",
            printable_id(&recipient.id),
            printable_id(&person.team)
        ));
    }
}

fn find_on_roster(roster: &Roster, id_or_name: &str) -> Option<Owner> {
    let mut students = Vec::new();
    let mut members_by_team: BTreeMap<&str, Vec<Person>> = BTreeMap::new();
    for person in &roster.people {
        students.push(with_members(person.id(), vec![person.clone()]));
        if !person.team.is_empty() {
            let members = members_by_team.entry(&person.team).or_default();
            members.push(person.clone());
        }
    }
    let teams = members_by_team
        .into_iter()
        .map(|(team, members)| with_members(team, members));
    [students, teams.collect()].into_iter().find_map(|owners| {
        let index = find_by_id_or_name(&Vec::from_iter(&owners), id_or_name)?;
        Some(owners[index].clone())
    })
}

fn with_members(id: &str, members: Vec<Person>) -> Owner {
    let mut owner = Owner::with_id(id);
    owner.set_members(members);
    owner
}

/// A file that cannot be read must not take the place of the student's own hand-in.
pub fn open_added(path: &Path, owner_id: &str, workspace: &Workspace) -> Result<Submission> {
    let mut submission = Submission::open(path, workspace)?;
    if let Some(error) = &submission.read_error {
        bail!("{error}");
    }
    ensure!(
        !submission.files.is_empty(),
        "{} holds no files; check the path",
        path.display()
    );
    submission.owner = Owner::with_id(owner_id);
    Ok(submission)
}
