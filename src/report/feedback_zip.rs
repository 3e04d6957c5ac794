//! The feedback as one zip, named as Moodle's or Canvas's bulk upload wants it.

use std::io::{Cursor, Write};

use anyhow::{Result, bail, ensure};

use super::feedback::feedback;
use crate::results::{Marked, MarkedRow};
use crate::submission::{Layout, Numbering, Owner, looks_like_a_person};
use crate::text;

pub const FEEDBACK_NAME: &str = "feedback.txt";

pub struct FeedbackZip {
    pub bytes: Vec<u8>,
    pub files: usize,
    pub warnings: Vec<String>,
}

pub fn feedback_zip(marked: &Marked) -> Result<FeedbackZip> {
    let origins = || marked.rows.iter().map(|row| &row.facts.owner.origin);
    let has = |layout| origins().any(|origin| origin.layout == layout);
    let knows_participants = origins()
        .flat_map(|own| &own.members)
        .any(|own| own.numbered_by == Some(Numbering::Moodle));
    let mut warnings = Vec::new();
    if has(Layout::Moodle) && !knows_participants {
        let remedy = "give Moodle's worksheet as --gradebook here, or as --roster when grading";
        let mut from_moodle = origins().filter(|own| own.layout == Layout::Moodle);
        ensure!(
            from_moodle.all(
                |own| own.members.len() == 1 && own.members[0].team.is_empty()
                    || own.name.as_deref().is_some_and(looks_like_a_person)
            ),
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
    let has_nothing_to_be_told =
        |row: &MarkedRow| row.facts.is_no_show() && row.mark.decision.is_none();
    for row in marked
        .rows
        .iter()
        .filter(|row| !has_nothing_to_be_told(row))
    {
        let text = feedback(marked.terms, row);
        let owner = &row.facts.owner;
        let own = if has(Layout::Moodle) {
            for_moodle(owner, knows_participants, &text)
        } else {
            for_canvas(owner, &text)?
        };
        left_out.extend(own.is_empty().then(|| text::one_line(row.id(), 40)));
        entries.extend(own);
    }
    ensure!(
        !entries.is_empty(),
        "no submission has a number under which its platform would take feedback"
    );
    if !left_out.is_empty() {
        warnings.push(format!(
            "the platform has no place for feedback to {}; it is in feedback/",
            left_out.join(", ")
        ));
    }
    Ok(FeedbackZip {
        bytes: zipped(&entries)?,
        files: entries.len(),
        warnings,
    })
}

/// A folder for each participant. The number in a team's own folder is nobody's.
fn for_moodle(owner: &Owner, knows_participants: bool, text: &str) -> Vec<(String, Vec<u8>)> {
    let origin = &owner.origin;
    let participants = origin
        .members
        .iter()
        .filter(|own| own.numbered_by == Some(Numbering::Moodle));
    let mut owners: Vec<(&str, &str)> = participants
        .map(|own| (own.name.as_str(), own.id()))
        .collect();
    if !knows_participants && origin.layout == Layout::Moodle {
        owners.push((origin.name.as_deref().unwrap_or_default(), &owner.id));
    }
    let entry = |(name, number)| {
        (
            format!(
                "{}_{number}_assignsubmission_file/{FEEDBACK_NAME}",
                label(name, " ")
            ),
            text.into(),
        )
    };
    owners.into_iter().map(entry).collect()
}

/// Canvas shows the file under the name of the student's own upload.
fn for_canvas(owner: &Owner, text: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let named = owner.origin.name.as_ref().zip(owner.origin.upload.as_ref());
    let Some((name, (number, file))) = named else {
        return Ok(Vec::new());
    };
    let content = match text::split_extension(file).1.as_str() {
        "zip" => zipped(&[(FEEDBACK_NAME.to_owned(), text.into())])?,
        _ => format!(
            "This is your feedback, in plain text. Canvas calls it {}, after your upload.\n\n{text}",
            text::one_line(file, 80)
        )
        .into(),
    };
    Ok(vec![(
        format!("{}_{}_{number}_{FEEDBACK_NAME}", label(name, ""), owner.id),
        content,
    )])
}

/// Both platforms split a name at underscores, and look for numbers among the pieces.
fn label(name: &str, space: &str) -> String {
    let words: Vec<&str> = name
        .split(|own: char| !own.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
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
