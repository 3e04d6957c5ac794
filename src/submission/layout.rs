//! Recognises which course platform a folder was downloaded from, and groups its entries by owner.
//!
//! An *entry* is a file or folder at the top level, and the *layout* is the platform's way of
//! naming the entries. A *label* is an entry's name, parsed into the owner's id, their name and so
//! on. A *claim* is the entries that belong to one student or team.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::claim::{Claim, plain_claims, with_distinct_ids};
use super::note::Note;
use super::person::Person;
use super::platform::{self, Label, Layout};
use super::platform_claim::{LabelledEntry, make_claim};
use super::{gradescope, names};
use crate::files;

/// The layouts that are recognised by the names of their entries, in the order in which they are
/// tried. Canvas comes last, because its names are the least distinctive.
const NAMED_LAYOUTS: [Layout; 4] = [
    Layout::Moodle,
    Layout::Blackboard,
    Layout::Brightspace,
    Layout::Canvas,
];

/// A folder's layout, and its entries grouped by owner.
pub struct Grouping {
    pub layout: Layout,
    pub claims: Vec<Claim>,
}

impl Grouping {
    /// Takes each entry for one student's submission.
    pub fn plain(entries: &[PathBuf]) -> Self {
        Self {
            layout: Layout::Plain,
            claims: plain_claims(entries),
        }
    }
}

/// The name of each student on the roster, by their id.
type RosterNames<'a> = HashMap<&'a str, &'a str>;

/// Groups the `entries` of `folder`. The roster helps where a file name from Canvas can be parsed
/// in two ways.
pub fn recognise(folder: &Path, entries: &[PathBuf], roster: &[Person]) -> Result<Grouping> {
    if folder.join(gradescope::METADATA_FILE).is_file() {
        return Ok(Grouping {
            layout: Layout::Gradescope,
            claims: gradescope::read_claims(folder, entries)?,
        });
    }

    let roster_names: RosterNames = roster
        .iter()
        .map(|person| (person.id(), person.name.as_str()))
        .collect();
    for layout in NAMED_LAYOUTS {
        if let Some(claims) = claims_in_layout(layout, entries, &roster_names) {
            return Ok(Grouping { layout, claims });
        }
    }
    Ok(repositories_or_plain(folder, entries))
}

/// Groups the entries as `layout` names them. Returns `None` if their names do not fit the layout.
fn claims_in_layout(
    layout: Layout,
    entries: &[PathBuf],
    roster_names: &RosterNames,
) -> Option<Vec<Claim>> {
    let mut entries_by_id: BTreeMap<String, Vec<LabelledEntry>> = BTreeMap::new();
    let mut unlabelled_paths = Vec::new();
    for path in entries {
        // Brightspace adds this table of contents to its download.
        if layout == Layout::Brightspace && files::name_of(path) == "index.html" {
            continue;
        }
        if let Some(label) = read_label(layout, path, roster_names) {
            let entries_of_owner = entries_by_id.entry(label.id.clone()).or_default();
            entries_of_owner.push(LabelledEntry { label, path });
        } else {
            unlabelled_paths.push(path.clone());
        }
    }

    if entries_by_id.is_empty() {
        return None;
    }
    if layout == Layout::Canvas {
        // Canvas names a file like `name_id_number_file`, and an ordinary name such as
        // `s01_2026_01_lab.c` can have that form by chance. So a few such names are not enough.
        let are_most_unlabelled = 2 * unlabelled_paths.len() > entries.len();
        // With `s01_2026_01_lab.c` and `s02_2026_01_lab.c`, the "id" 2026 would belong to both
        // `s01` and `s02`. So it is no student's id, and the files are not from Canvas.
        let any_id_has_two_names = entries_by_id.values().any(|group| has_two_names(group));
        if are_most_unlabelled || any_id_has_two_names {
            return None;
        }
    }

    let all_ids: Vec<String> = entries_by_id.keys().cloned().collect();
    let mut claims: Vec<Claim> = entries_by_id
        .into_values()
        .map(|entries_of_owner| make_claim(layout, entries_of_owner, &all_ids))
        .collect();
    // An entry whose name does not fit the layout is still graded, with a note for the teacher.
    for mut stray_claim in plain_claims(&unlabelled_paths) {
        stray_claim.notes.push(Note::StrayName(layout));
        claims.push(stray_claim);
    }
    Some(with_distinct_ids(claims))
}

fn read_label(layout: Layout, path: &Path, roster_names: &RosterNames) -> Option<Label> {
    let name = files::name_of(path);
    match layout {
        Layout::Moodle => platform::parse_moodle(&name),
        Layout::Brightspace => platform::parse_brightspace(&name),
        // The downloads of Blackboard and Canvas hold only files.
        Layout::Blackboard if !path.is_dir() => platform::parse_blackboard(&name),
        Layout::Canvas if !path.is_dir() => {
            likeliest_reading(platform::parse_canvas(&name), roster_names)
        }
        _ => None,
    }
}

/// Whether the labels of these entries disagree about the owner's name.
fn has_two_names(entries: &[LabelledEntry]) -> bool {
    let first_name = &entries[0].label.name;
    entries.iter().any(|entry| entry.label.name != *first_name)
}

/// How well the roster supports one way of parsing a file name from Canvas, from worst to best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum RosterSupport {
    UnknownId,
    IdOnly,
    IdAndName,
}

fn roster_support(label: &Label, roster_names: &RosterNames) -> RosterSupport {
    let downloaded_name = label.name.as_deref().unwrap_or_default();
    match roster_names.get(label.id.as_str()) {
        Some(name) if names::is_same_or_shortened(name, downloaded_name) => {
            RosterSupport::IdAndName
        }
        Some(_) => RosterSupport::IdOnly,
        None => RosterSupport::UnknownId,
    }
}

/// A reading is one way to parse a file name from Canvas. For example, `a_2_123_45_b.c` may be from
/// `a` with the id 2, or from `a_2` with the id 123. This chooses the reading that the roster
/// supports best.
///
/// In a tie the first reading wins. The id of the second reading is then kept as an alternative.
fn likeliest_reading(mut readings: Vec<Label>, roster_names: &RosterNames) -> Option<Label> {
    readings.sort_by_key(|label| Reverse(roster_support(label, roster_names)));

    let mut best_first = readings.into_iter();
    let mut best = best_first.next()?;
    if let Some(runner_up) = best_first.next()
        && roster_support(&runner_up, roster_names) == roster_support(&best, roster_names)
    {
        best.alternative_id = Some(runner_up.id);
    }
    Some(best)
}

/// Groups entries whose names follow no platform: cloned Git repositories, or else a plain folder.
fn repositories_or_plain(folder: &Path, entries: &[PathBuf]) -> Grouping {
    let mut grouping = Grouping::plain(entries);
    let prefix = assignment_prefix(folder, &grouping.claims);
    if prefix.is_none() && !are_mostly_repositories(entries) {
        return grouping;
    }

    // With the prefix `lab1-`, the repository `lab1-s01` gets the id `s01`.
    for claim in &mut grouping.claims {
        claim.origin.layout = Layout::Repositories;
        if let Some(prefix) = &prefix
            && let Some(login) = claim.id.strip_prefix(prefix)
        {
            claim.id = login.to_owned();
        }
    }
    Grouping {
        layout: Layout::Repositories,
        claims: with_distinct_ids(grouping.claims),
    }
}

/// GitHub Classroom clones repositories such as `lab1-s01` into a folder `lab1-submissions`.
/// Returns the prefix `lab1-` if the folder and at least one claim are named like that.
fn assignment_prefix(folder: &Path, claims: &[Claim]) -> Option<String> {
    let folder_name = files::name_of(&folder.canonicalize().unwrap_or_default());
    let prefix = folder_name.strip_suffix("submissions")?;
    let is_used = prefix.ends_with('-') && claims.iter().any(|claim| claim.id.starts_with(prefix));
    is_used.then(|| prefix.to_owned())
}

fn are_mostly_repositories(entries: &[PathBuf]) -> bool {
    let repository_count = entries
        .iter()
        .filter(|entry| entry.join(".git").exists())
        .count();
    2 * repository_count > entries.len()
}
