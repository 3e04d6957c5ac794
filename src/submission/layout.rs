//! Recognises a folder's layout, and groups its entries by student.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::claim::{Claim, plain, with_distinct_ids};
use super::note::Note;
use super::owner::Origin;
use super::people::{Arrival, Person};
use super::platform::{self, Label, Layout};
use super::{archive, gradescope, names};
use crate::tree::NamedFile;
use crate::{files, text};

type Labelled<'a> = Vec<(Label, &'a PathBuf)>;

/// The students that are `known` from a roster settle which number in a Canvas name is the user's.
pub fn recognise(
    folder: &Path,
    entries: &[PathBuf],
    known: &[Person],
) -> Result<(Layout, Vec<Claim>)> {
    if folder.join(gradescope::METADATA).is_file() {
        return Ok((Layout::Gradescope, gradescope::claims(folder, entries)?));
    }
    let names: HashMap<&str, &str> = known
        .iter()
        .map(|own| (own.id(), own.name.as_str()))
        .collect();
    for layout in [
        Layout::Moodle,
        Layout::Blackboard,
        Layout::Brightspace,
        Layout::Canvas,
    ] {
        let (mut students, mut strays) = (BTreeMap::<String, Labelled>::new(), Vec::new());
        for entry in entries {
            let name = files::name_of(entry);
            let label = match layout {
                Layout::Moodle => platform::moodle(&name),
                Layout::Brightspace if name == "index.html" => continue,
                Layout::Brightspace => platform::brightspace(&name),
                _ if entry.is_dir() => None,
                Layout::Blackboard => platform::blackboard(&name),
                _ => likeliest(platform::canvas(&name), &names),
            };
            match label {
                Some(label) => students
                    .entry(label.id.clone())
                    .or_default()
                    .push((label, entry)),
                None => strays.push(entry.clone()),
            }
        }
        // Two names under one id mean that the numbers are something else, such as a date.
        let is_coherent = students
            .values()
            .all(|own| own.iter().all(|(label, _)| label.name == own[0].0.name));
        if !students.is_empty()
            && (layout != Layout::Canvas || (2 * strays.len() <= entries.len() && is_coherent))
        {
            let ids: Vec<String> = students.keys().cloned().collect();
            let mut claims: Vec<Claim> = students
                .into_values()
                .map(|own| claim(layout, own, &ids))
                .collect();
            for mut stray in plain(&strays) {
                stray.notes.push(Note::StrayName(layout));
                claims.push(stray);
            }
            return Ok((layout, with_distinct_ids(claims)));
        }
    }
    Ok(repositories_or_plain(folder, entries))
}

/// Of the ways to read a Canvas name, the one that the roster bears out, or else the first.
fn likeliest(mut readings: Vec<Label>, names: &HashMap<&str, &str>) -> Option<Label> {
    let merit = |label: &Label| {
        names
            .get(&*label.id)
            .map(|name| names::agrees(name, label.name.as_deref().unwrap_or_default()))
    };
    readings.sort_by_key(|label| std::cmp::Reverse(merit(label)));
    let rival = readings
        .get(1)
        .filter(|rival| merit(rival) == merit(&readings[0]))
        .map(|rival| rival.id.clone());
    readings.into_iter().next().map(|label| Label {
        other_id: rival,
        ..label
    })
}

fn repositories_or_plain(folder: &Path, entries: &[PathBuf]) -> (Layout, Vec<Claim>) {
    let mut claims = plain(entries);
    let slug = files::name_of(&folder.canonicalize().unwrap_or_default())
        .strip_suffix("submissions")
        .map(str::to_owned);
    let slug = slug.filter(|slug| {
        slug.ends_with('-') && claims.iter().any(|claim| claim.id.starts_with(slug))
    });
    if slug.is_none()
        && 2 * entries
            .iter()
            .filter(|entry| entry.join(".git").exists())
            .count()
            <= entries.len()
    {
        return (Layout::Plain, claims);
    }
    for claim in &mut claims {
        claim.id = slug
            .as_ref()
            .and_then(|slug| claim.id.strip_prefix(slug))
            .unwrap_or(&claim.id)
            .to_owned();
        claim.origin.layout = Layout::Repositories;
    }
    (Layout::Repositories, with_distinct_ids(claims))
}

fn claim(layout: Layout, mut own: Labelled, all_ids: &[String]) -> Claim {
    own.sort_by_key(|(label, _)| std::cmp::Reverse(label.time.map(|time| time.on_the_clock())));
    let Label {
        id, name, other_id, ..
    } = own[0].0.clone();
    let mut claim = Claim {
        id,
        origin: Origin {
            layout,
            name,
            other_id,
            ..Origin::default()
        },
        ..Claim::default()
    };
    match layout {
        Layout::Canvas => {
            // Feedback goes back under the name of one upload, and reads best under that of a source file.
            let uploads = own.iter().filter_map(|(label, path)| {
                Some(((label.upload.clone()?, label.file.clone()), path))
            });
            let is_text = |path: &Path| {
                files::read(path, files::MIB).is_ok_and(|bytes| text::is_text(&bytes))
            };
            claim.origin.upload = uploads
                .min_by_key(|((_, file), path)| (!is_text(path), !archive::is_archive(file)))
                .map(|(own, _)| own);
            undo_canvas_renaming(&mut own);
        }
        Layout::Blackboard => {
            name_from_receipt(&own, &mut claim, all_ids);
            own.retain(|(label, _)| !label.file.is_empty());
            keep_latest(&mut own, &mut claim, |_| None);
        }
        // There each upload may add to the earlier ones.
        Layout::Brightspace => keep_latest(&mut own, &mut claim, |label| Some(label.file.clone())),
        _ => {}
    }
    let handed_in = own.first().and_then(|(label, _)| label.time);
    claim.arrival = Arrival {
        is_flagged_late: own.iter().any(|(label, _)| label.is_late),
        handed_in,
        extension: None,
    };
    claim.entries = own
        .into_iter()
        .map(|(label, path)| NamedFile {
            name: label.file,
            path: path.clone(),
        })
        .collect();
    claim
}

/// A download holds one attempt, so a suffix stays where it tells two files apart, or the source uses it.
fn undo_canvas_renaming(own: &mut Labelled) {
    let texts: Vec<String> = own
        .iter()
        .flat_map(|(_, path)| files::read_document(path))
        .collect();
    let bare: Vec<String> = own
        .iter()
        .map(|(label, _)| platform::without_canvas_suffix(&label.file))
        .collect();
    let mut taken = HashSet::new();
    for ((label, _), name) in own.iter_mut().zip(&bare) {
        let is_used = texts.iter().any(|text| text.contains(&label.file));
        if !is_used && bare.iter().filter(|other| *other == name).count() == 1 {
            label.file.clone_from(name);
        }
        while !taken.insert(label.file.clone()) {
            label.file.insert(0, '+');
        }
    }
}

fn name_from_receipt(own: &Labelled, claim: &mut Claim, all_ids: &[String]) {
    let receipts = own
        .iter()
        .filter(|(label, _)| label.file.is_empty())
        .flat_map(|(_, path)| files::read_document(path));
    let student = receipts
        .filter_map(|receipt| platform::blackboard_student(&receipt))
        .next();
    // Both the title and a username may hold underscores. The title is what all the names share.
    let is_title = |end: &usize| all_ids.iter().all(|id| id.starts_with(&claim.id[..*end]));
    let title_end = claim
        .id
        .match_indices('_')
        .map(|(at, _)| at + 1)
        .rfind(is_title)
        .unwrap_or(0);
    claim.id = match &student {
        Some((_, username)) if claim.id.ends_with(&format!("_{username}")) => username.clone(),
        _ => claim.id[title_end..].to_owned(),
    };
    claim.origin.name = student.map(|(name, _)| name);
}

/// Of the entries that have one key, keeps those of the latest time. They are sorted so already.
fn keep_latest(own: &mut Labelled, claim: &mut Claim, key: fn(&Label) -> Option<String>) {
    let (mut latest, mut others) = (HashMap::new(), Vec::new());
    own.retain(|(label, _)| {
        let is_kept = *latest.entry(key(label)).or_insert(label.time) == label.time;
        others.extend((!is_kept).then(|| label.attempt.clone()));
        is_kept
    });
    others.dedup();
    if let Some((label, _)) = own.first().filter(|_| !others.is_empty()) {
        claim.notes.push(Note::TookLatestAttempt {
            date: label.attempt.clone(),
            others,
        });
    }
}
