//! Recognises a folder's layout, and groups its entries by student.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::archive;
use super::note::Note;
use super::platform::{self, Label, Layout};
use crate::files;
use crate::tree::NamedFile;

/// The entries that are one student's, not yet opened.
#[derive(Debug, Default)]
pub struct Claim {
    pub id: String,
    pub name: Option<String>,
    pub is_late: bool,
    pub notes: Vec<Note>,
    /// Files and folders, under the student's own names.
    pub entries: Vec<NamedFile>,
    /// Files that a later upload replaced.
    pub superseded: Vec<PathBuf>,
}

type Labelled<'a> = Vec<(Label, &'a PathBuf)>;
type ReadLabel = fn(&str) -> Option<Label>;

pub fn recognise(folder: &Path, entries: &[PathBuf]) -> (Layout, Vec<Claim>) {
    let platforms: [(Layout, ReadLabel); 3] = [
        (Layout::Moodle, platform::moodle),
        (Layout::Blackboard, platform::blackboard),
        (Layout::Canvas, platform::canvas),
    ];
    for (layout, read_label) in platforms {
        let (mut students, mut strays) = (BTreeMap::<String, Labelled>::new(), Vec::new());
        for entry in entries {
            match read_label(&files::name_of(entry)).filter(|_| layout == Layout::Moodle || !entry.is_dir()) {
                Some(label) => students.entry(label.id.clone()).or_default().push((label, entry)),
                None => strays.push(entry.clone()),
            }
        }
        // Two names under one id mean that the numbers are something else, such as a date.
        let is_coherent =
            students.values().all(|own| own.iter().all(|(label, _)| label.name == own[0].0.name));
        if !students.is_empty()
            && (layout != Layout::Canvas || (2 * strays.len() <= entries.len() && is_coherent))
        {
            let ids: Vec<String> = students.keys().cloned().collect();
            let mut claims: Vec<Claim> = students.into_values().map(|own| claim(layout, own, &ids)).collect();
            for mut stray in plain(&strays) {
                stray.notes.push(Note::StrayName(layout));
                claims.push(stray);
            }
            return (layout, with_distinct_ids(claims));
        }
    }
    let mut claims = plain(entries);
    let slug = files::name_of(&folder.canonicalize().unwrap_or_default())
        .strip_suffix("submissions")
        .map(str::to_owned);
    let slug =
        slug.filter(|slug| slug.ends_with('-') && claims.iter().any(|claim| claim.id.starts_with(slug)));
    if slug.is_none()
        && 2 * entries.iter().filter(|entry| entry.join(".git").exists()).count() <= entries.len()
    {
        return (Layout::Plain, claims);
    }
    for claim in &mut claims {
        claim.id = slug.as_ref().and_then(|slug| claim.id.strip_prefix(slug)).unwrap_or(&claim.id).to_owned();
    }
    (Layout::Repositories, with_distinct_ids(claims))
}

/// Each entry is a submission, named without its extension unless two would then share a name.
pub fn plain(entries: &[PathBuf]) -> Vec<Claim> {
    let stem = |path: &PathBuf| match files::name_of(path) {
        name if path.is_dir() => name,
        name if archive::is_archive(&name) => archive::stem(&name).to_owned(),
        _ => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
    };
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    entries.iter().for_each(|path| *uses.entry(stem(path)).or_default() += 1);
    let claim = |path: &PathBuf| Claim {
        id: if uses[&stem(path)] > 1 { files::name_of(path) } else { stem(path) },
        entries: vec![NamedFile { name: files::name_of(path), path: path.clone() }],
        ..Claim::default()
    };
    with_distinct_ids(entries.iter().map(claim).collect())
}

fn with_distinct_ids(mut claims: Vec<Claim>) -> Vec<Claim> {
    let mut taken = std::collections::HashSet::new();
    for claim in &mut claims {
        while !taken.insert(claim.id.clone()) {
            claim.id.push('+');
        }
    }
    claims
}

fn claim(layout: Layout, mut own: Labelled, all_ids: &[String]) -> Claim {
    own.sort_by(|(a, _), (b, _)| b.attempt.cmp(&a.attempt));
    let mut claim = Claim { id: own[0].0.id.clone(), name: own[0].0.name.clone(), ..Claim::default() };
    match layout {
        Layout::Canvas => undo_canvas_renaming(&mut own, &mut claim),
        Layout::Blackboard => take_latest_blackboard_attempt(&mut own, &mut claim, all_ids),
        _ => {}
    }
    claim.is_late = own.iter().any(|(label, _)| label.is_late);
    claim.entries =
        own.into_iter().map(|(label, path)| NamedFile { name: label.file, path: path.clone() }).collect();
    claim
}

/// Files that then share a name are attempts at one file, and the latest upload is taken.
fn undo_canvas_renaming(own: &mut Labelled, claim: &mut Claim) {
    let texts: Vec<String> = own.iter().flat_map(|(_, path)| files::read_document(path)).collect();
    let mut kept: Vec<(String, String)> = Vec::new();
    own.retain_mut(|(label, path)| {
        // The suffix is the student's own if their code includes the file by that name.
        if !texts.iter().any(|text| text.contains(&format!("\"{}\"", label.file))) {
            label.file = platform::without_canvas_suffix(&label.file);
        }
        let entry = files::name_of(path);
        let later = kept.iter().find(|(file, _)| *file == label.file).map(|(_, later)| later.clone());
        if let Some(later) = &later {
            claim.notes.push(Note::TookLaterUpload { taken: later.clone(), left: entry.clone() });
            claim.superseded.push((*path).clone());
        }
        kept.push((label.file.clone(), entry));
        later.is_none()
    });
}

fn take_latest_blackboard_attempt(own: &mut Labelled, claim: &mut Claim, all_ids: &[String]) {
    let receipts = own
        .iter()
        .filter(|(label, _)| label.file.is_empty())
        .flat_map(|(_, path)| files::read_document(path));
    let student = receipts.filter_map(|receipt| platform::blackboard_student(&receipt)).next();
    // Both the title and a username may hold underscores. The title is what all the names share.
    let is_title = |end: &usize| all_ids.iter().all(|id| id.starts_with(&claim.id[..*end]));
    let title_end = claim.id.match_indices('_').map(|(at, _)| at + 1).rfind(is_title).unwrap_or(0);
    claim.id = match &student {
        Some((_, username)) if claim.id.ends_with(&format!("_{username}")) => username.clone(),
        _ => claim.id[title_end..].to_owned(),
    };
    claim.name = student.map(|(name, _)| name);

    let mut dates: Vec<String> = own.iter().map(|(label, _)| label.attempt.clone()).collect();
    dates.dedup();
    own.retain(|(label, _)| !label.file.is_empty());
    let Some(latest) = own.first().map(|(label, _)| label.attempt.clone()) else { return };
    own.retain(|(label, _)| label.attempt == latest);
    dates.retain(|date| *date != latest);
    if !dates.is_empty() {
        claim.notes.push(Note::TookLatestAttempt { date: latest, others: dates });
    }
}
