//! The feedback as one zip, named as Moodle's or Canvas's bulk upload wants it.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::feedback::feedback;
use crate::results::{Results, Row};
use crate::submission::{Layout, Numbering, looks_like_a_person};
use crate::text;
use crate::verdict::Verdict;

const NAME: &str = "feedback.txt";

pub struct FeedbackZip {
    pub bytes: Vec<u8>,
    pub files: usize,
    pub warnings: Vec<String>,
}

pub fn feedback_zip(results: &Results) -> Result<FeedbackZip> {
    let origins = || results.submissions.iter().flat_map(|row| &row.origin);
    let has = |layout| origins().any(|origin| origin.layout == layout);
    let knows_participants =
        origins().flat_map(|own| &own.members).any(|own| own.numbered_by == Some(Numbering::Moodle));
    let mut warnings = Vec::new();
    if has(Layout::Moodle) && !knows_participants {
        let remedy = "give Moodle's worksheet as --gradebook here, or as --roster when grading";
        let mut from_moodle = origins().filter(|own| own.layout == Layout::Moodle);
        ensure!(
            from_moodle.all(|own| own.members.len() == 1 && own.members[0].team.is_empty()
                || own.name.as_deref().is_some_and(looks_like_a_person)),
            "these may be teams, whose numbers would reach other students; {remedy}"
        );
        warnings.push(format!(
            "every submission is taken for one student's. If teams handed in, do not upload this; {remedy}"
        ));
    } else if !has(Layout::Moodle) && !has(Layout::Canvas) {
        bail!(
            "--feedback-zip is for a download from Moodle or Canvas; grade one again, or hand out the files in feedback/"
        );
    }
    let (mut entries, mut left_out) = (Vec::new(), Vec::new());
    // The sheet may keep a mark for a no-show, which "0 of 100" would contradict.
    let is_no_show = |row: &Row| {
        row.verdict == Verdict::Ns
            && row.teacher.is_none()
            && row.origin.as_ref().is_none_or(|own| own.layout == Layout::Plain)
    };
    for row in results.submissions.iter().filter(|row| !is_no_show(row)) {
        let text = feedback(results, row);
        let own = if has(Layout::Moodle) {
            for_moodle(row, knows_participants, &text)
        } else {
            for_canvas(row, &text)?
        };
        left_out.extend(own.is_empty().then(|| text::one_line(&row.id, 40)));
        entries.extend(own);
    }
    ensure!(!entries.is_empty(), "no submission has a number under which its platform would take feedback");
    if !left_out.is_empty() {
        warnings.push(format!(
            "the platform has no place for feedback to {}; it is in feedback/",
            left_out.join(", ")
        ));
    }
    Ok(FeedbackZip { bytes: zipped(&entries)?, files: entries.len(), warnings })
}

/// Whether writing there would lose anything but an earlier zip of feedback.
pub fn holds_something_else(path: &Path) -> bool {
    let archive = std::fs::File::open(path).ok().and_then(|file| zip::ZipArchive::new(file).ok());
    let is_ours =
        archive.is_some_and(|own| own.file_names().all(|name| name.is_ok_and(|name| name.ends_with(NAME))));
    path.exists() && !is_ours
}

/// A folder for each participant. The number in a team's own folder is nobody's.
fn for_moodle(row: &Row, knows_participants: bool, text: &str) -> Vec<(String, Vec<u8>)> {
    let Some(origin) = &row.origin else { return Vec::new() };
    let participants = origin.members.iter().filter(|own| own.numbered_by == Some(Numbering::Moodle));
    let mut owners: Vec<(&str, &str)> = participants.map(|own| (own.name.as_str(), own.id())).collect();
    if !knows_participants && origin.layout == Layout::Moodle {
        owners.push((origin.name.as_deref().unwrap_or_default(), &row.id));
    }
    let entry =
        |(name, number)| (format!("{}_{number}_assignsubmission_file/{NAME}", label(name, " ")), text.into());
    owners.into_iter().map(entry).collect()
}

/// Canvas shows the file under the name of the student's own upload.
fn for_canvas(row: &Row, text: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let named = row.origin.as_ref().and_then(|own| own.name.as_ref().zip(own.upload.as_ref()));
    let Some((name, (number, file))) = named else { return Ok(Vec::new()) };
    let content = match text::split_extension(file).1.as_str() {
        "zip" => zipped(&[(NAME.to_owned(), text.into())])?,
        _ => format!(
            "This is your feedback, in plain text. Canvas calls it {}, after your upload.\n\n{text}",
            text::one_line(file, 80)
        )
        .into(),
    };
    Ok(vec![(format!("{}_{}_{number}_{NAME}", label(name, ""), row.id), content)])
}

/// Both platforms split a name at underscores, and look for numbers among the pieces.
fn label(name: &str, space: &str) -> String {
    let words: Vec<&str> =
        name.split(|own: char| !own.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    Some(text::one_line(words.join(space), 60).replace('…', ""))
        .filter(|own| !own.is_empty())
        .unwrap_or("student".to_owned())
}

fn zipped(entries: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        writer.start_file(name, zip::write::SimpleFileOptions::default())?;
        writer.write_all(content)?;
    }
    Ok(writer.finish()?.into_inner())
}
