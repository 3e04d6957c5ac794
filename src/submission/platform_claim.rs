//! Combines one owner's entries in a course platform's download into a `Claim`, which is a
//! submission that has not been opened yet.
//!
//! The claim should hold the files as the student last handed them in. So this file restores the
//! names that Canvas has changed, and drops the earlier attempts that Blackboard and Brightspace
//! include. It also drops Blackboard's *receipts*, the text files that describe each attempt.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::archive;
use super::claim::Claim;
use super::note::Note;
use super::owner::{CanvasUpload, Origin};
use super::platform::{self, Label, Layout};
use crate::moment::Moment;
use crate::tree::NamedFile;
use crate::{files, text};

/// A file or folder in a download. Its label is what its name says: the owner's id and name, the
/// time of the upload, and the name that the student gave to the file.
pub struct LabelledEntry<'a> {
    pub label: Label,
    pub path: &'a Path,
}

/// Makes the claim of one owner from their `entries`, of which there is at least one. `layout` says
/// which platform the download is from. `all_ids` has the id of every owner in the download.
pub fn make_claim(layout: Layout, mut entries: Vec<LabelledEntry>, all_ids: &[String]) -> Claim {
    // The latest attempt comes first.
    entries.sort_by_key(|entry| Reverse(entry.label.time.map(|time| time.local_datetime())));

    let latest_label = entries[0].label.clone();
    let mut claim = Claim {
        id: latest_label.id,
        origin: Origin {
            layout,
            name: latest_label.name,
            alternative_id: latest_label.alternative_id,
            ..Origin::default()
        },
        ..Claim::default()
    };

    match layout {
        Layout::Canvas => {
            claim.origin.upload = upload_for_feedback(&entries);
            undo_canvas_renaming(&mut entries);
        }
        Layout::Blackboard => {
            identify_blackboard_student(&mut claim, &entries, all_ids);
            entries.retain(|entry| !is_blackboard_receipt(entry));
            drop_superseded(&mut entries, Supersedes::WholeAttempt, &mut claim.notes);
        }
        Layout::Brightspace => {
            drop_superseded(&mut entries, Supersedes::FileOfSameName, &mut claim.notes);
        }
        _ => {}
    }

    claim.arrival.is_flagged_late = entries.iter().any(|entry| entry.label.is_late);
    // The entries are still sorted with the latest first.
    claim.arrival.handed_in = entries.first().and_then(|entry| entry.label.time);
    for entry in entries {
        claim.entries.push(NamedFile {
            name: entry.label.file_name,
            path: entry.path.to_owned(),
        });
    }
    claim
}

/// The kinds of uploaded file. An earlier kind is preferred when the feedback borrows a name.
///
/// Canvas accepts a feedback file only under the name of one of the student's uploads. Feedback is
/// text, so a text file's name suits it best. An archive's name will do, since the feedback can be
/// zipped.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum UploadKind {
    /// The file holds text, although its name ends in an extension such as `.zip`.
    TextNamedAsArchive,
    Text,
    Archive,
    OtherBinary,
}

fn upload_kind(entry: &LabelledEntry) -> UploadKind {
    let is_text = files::read(entry.path, files::MIB).is_ok_and(|bytes| text::is_text(&bytes));
    let is_archive = archive::is_archive(&entry.label.file_name);
    match (is_text, is_archive) {
        (true, true) => UploadKind::TextNamedAsArchive,
        (true, false) => UploadKind::Text,
        (false, true) => UploadKind::Archive,
        (false, false) => UploadKind::OtherBinary,
    }
}

/// Chooses the upload under whose name Canvas will show the feedback.
fn upload_for_feedback(entries: &[LabelledEntry]) -> Option<CanvasUpload> {
    let best_entry = entries
        .iter()
        .filter(|entry| entry.label.upload_number.is_some())
        .min_by_key(|entry| upload_kind(entry))?;
    Some(CanvasUpload {
        number: best_entry.label.upload_number.clone()?,
        file_name: best_entry.label.file_name.clone(),
    })
}

/// Renames `Main-1.java` back to `Main.java`. Canvas adds such a suffix to a name that the student
/// has uploaded before.
///
/// The suffix stays if the student seems to have chosen it. That is so if it tells two files apart,
/// as in `ex-1.c` and `ex-2.c`, or if some file mentions the name with its suffix.
fn undo_canvas_renaming(entries: &mut [LabelledEntry]) {
    let contents: Vec<String> = entries
        .iter()
        .filter_map(|entry| files::read_document(entry.path).ok())
        .collect();
    let bare_names: Vec<String> = entries
        .iter()
        .map(|entry| platform::without_canvas_suffix(&entry.label.file_name))
        .collect();

    let mut taken_names = HashSet::new();
    for (entry, bare_name) in entries.iter_mut().zip(&bare_names) {
        let name = &mut entry.label.file_name;
        let is_mentioned = contents.iter().any(|content| content.contains(&*name));
        let files_with_bare_name = bare_names
            .iter()
            .filter(|&candidate| candidate == bare_name)
            .count();
        if files_with_bare_name == 1 && !is_mentioned {
            name.clone_from(bare_name);
        }

        // Two uploads may still have the same name. The second `a.c` then becomes `+a.c`.
        while taken_names.contains(name) {
            name.insert(0, '+');
        }
        taken_names.insert(name.clone());
    }
}

/// Whether an entry is a receipt. Blackboard ends every other entry's name with the name of the
/// student's file, so only a receipt's label has no file name.
fn is_blackboard_receipt(entry: &LabelledEntry) -> bool {
    entry.label.file_name.is_empty()
}

/// Cuts a Blackboard claim's id from `Title_username` down to the username, and takes the student's
/// name from a receipt.
fn identify_blackboard_student(claim: &mut Claim, entries: &[LabelledEntry], all_ids: &[String]) {
    let student = entries
        .iter()
        .filter(|entry| is_blackboard_receipt(entry))
        .filter_map(|entry| files::read_document(entry.path).ok())
        .find_map(|receipt| platform::parse_blackboard_receipt(&receipt));

    // A receipt gives the exact username. Without a receipt that fits the id, it must be guessed.
    if let Some(student) = &student
        && claim.id.ends_with(&format!("_{}", student.username))
    {
        claim.id.clone_from(&student.username);
    } else {
        claim.id = without_shared_title(&claim.id, all_ids).to_owned();
    }
    claim.origin.name = student.map(|student| student.name);
}

/// Removes the assignment's title from an id such as `Lab_1_first_last`. Both the title and the
/// username may hold underscores, so the title is taken to be the longest start that all ids share.
fn without_shared_title<'a>(id: &'a str, all_ids: &[String]) -> &'a str {
    for (underscore_index, _) in id.rmatch_indices('_') {
        let (title, username) = id.split_at(underscore_index + 1);
        if all_ids.iter().all(|any_id| any_id.starts_with(title)) {
            return username;
        }
    }
    id
}

/// What a later upload takes the place of.
#[derive(Clone, Copy)]
enum Supersedes {
    /// Each upload replaces all the earlier uploads.
    WholeAttempt,
    /// Each upload adds to the earlier uploads, and replaces only a file of the same name.
    FileOfSameName,
}

/// Removes the entries that a later upload has replaced, and says so in `notes`. The entries must
/// be sorted with the latest first.
fn drop_superseded(entries: &mut Vec<LabelledEntry>, rule: Supersedes, notes: &mut Vec<Note>) {
    let latest_time = entries.first().and_then(|entry| entry.label.time);
    let latest_time_by_file = latest_time_of_each_file(entries);

    let mut dropped_dates = Vec::new();
    for entry in std::mem::take(entries) {
        let label = &entry.label;
        let time_to_keep = match rule {
            Supersedes::WholeAttempt => latest_time,
            Supersedes::FileOfSameName => latest_time_by_file[&label.file_name],
        };
        if label.time == time_to_keep {
            entries.push(entry);
        } else {
            dropped_dates.push(entry.label.date_text);
        }
    }

    dropped_dates.dedup();
    if let Some(latest_entry) = entries.first()
        && !dropped_dates.is_empty()
    {
        notes.push(Note::TookLatestAttempt {
            date: latest_entry.label.date_text.clone(),
            earlier_dates: dropped_dates,
        });
    }
}

/// Finds when each file name was last uploaded. The entries must be sorted with the latest first.
fn latest_time_of_each_file(entries: &[LabelledEntry]) -> HashMap<String, Option<Moment>> {
    let mut time_by_file = HashMap::new();
    for LabelledEntry { label, .. } in entries {
        time_by_file
            .entry(label.file_name.clone())
            .or_insert(label.time);
    }
    time_by_file
}
