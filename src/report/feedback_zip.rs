//! Packs everybody's feedback into one zip file, for the bulk upload of Moodle or Canvas.
//!
//! Both platforms decide who receives a file by a number in the file's name. Moodle lists the
//! number of each student in its grading *worksheet*, a sheet that the teacher can download.
//!
//! The *owner* of a submission is a student or a team, and its *members* are the students in it. An
//! owner's *origin* is what the platform's download said about them. The origin's `layout` names
//! the platform.

use std::io::{Cursor, Write};

use anyhow::{Result, ensure};

use super::feedback::feedback;
use super::phrases::{short_file_name, short_id, short_name};
use crate::results::{MarkedResults, MarkedRow, Terms};
use crate::submission::{Layout, Numbering, Origin, Owner, Person, looks_like_a_person};
use crate::text;

pub const FEEDBACK_FILE_NAME: &str = "feedback.txt";

/// How the teacher can tell fleetgrade the Moodle number of each student.
const WORKSHEET_REMEDY: &str =
    "give Moodle's worksheet as --gradebook here, or as --roster when grading";

pub struct FeedbackZip {
    pub bytes: Vec<u8>,
    /// The number of files in the zip.
    pub file_count: usize,
    pub warnings: Vec<String>,
}

struct ZipEntry {
    path: String,
    content: Vec<u8>,
}

/// The platform that the zip is for, and where the students' numbers come from.
#[derive(Clone, Copy, PartialEq)]
enum Destination {
    /// Moodle's grading worksheet has given the number of each student.
    MoodleWithWorksheet,
    /// Only the numbers in Moodle's download are known. This is safe only without teams. The
    /// download gives a team the team's own number, and Moodle would send that team's feedback to
    /// the unrelated student who has the same number.
    MoodleWithoutWorksheet,
    Canvas,
}

pub fn feedback_zip(marked: &MarkedResults) -> Result<FeedbackZip> {
    let destination = choose_destination(marked)?;
    let mut warnings = Vec::new();
    if destination == Destination::MoodleWithoutWorksheet {
        warnings.push(format!(
            "every submission is taken for one student's. If teams handed in, do not upload this; \
             {WORKSHEET_REMEDY}"
        ));
    }

    let mut entries = Vec::new();
    let mut unreachable_ids = Vec::new();
    for row in marked.rows.iter().filter(|row| should_get_feedback(row)) {
        let feedback_text = feedback(marked.terms, row);
        let owner = &row.facts.owner;
        let entries_of_owner = match destination {
            Destination::MoodleWithWorksheet => entries_for_moodle_members(marked.terms, row),
            Destination::MoodleWithoutWorksheet => entries_for_moodle_owner(owner, &feedback_text),
            Destination::Canvas => entries_for_canvas(owner, &feedback_text)?,
        };
        if entries_of_owner.is_empty() {
            unreachable_ids.push(short_id(row.id()));
        }
        entries.extend(entries_of_owner);
    }

    ensure!(
        !entries.is_empty(),
        "no submission has a number under which its platform would take feedback"
    );
    if !unreachable_ids.is_empty() {
        warnings.push(format!(
            "the platform has no place for feedback to {}; it is in feedback/",
            unreachable_ids.join(", ")
        ));
    }
    Ok(FeedbackZip {
        bytes: write_zip(&entries)?,
        file_count: entries.len(),
        warnings,
    })
}

/// Recognises the platform from where the submissions came from.
fn choose_destination(marked: &MarkedResults) -> Result<Destination> {
    let origins: Vec<&Origin> = marked
        .rows
        .iter()
        .map(|row| &row.facts.owner.origin)
        .collect();

    let is_from_moodle = origins.iter().any(|origin| origin.layout == Layout::Moodle);
    let is_from_canvas = origins.iter().any(|origin| origin.layout == Layout::Canvas);
    if !is_from_moodle {
        ensure!(
            is_from_canvas,
            "--feedback-zip is for a download from Moodle or Canvas; grade one again, or hand out \
             the files in feedback/"
        );
        return Ok(Destination::Canvas);
    }

    let mut all_members = origins.iter().flat_map(|origin| &origin.members);
    if all_members.any(has_moodle_number) {
        return Ok(Destination::MoodleWithWorksheet);
    }

    let may_have_teams = origins
        .iter()
        .any(|origin| origin.layout == Layout::Moodle && !seems_one_student(origin));
    ensure!(
        !may_have_teams,
        "these may be teams, whose numbers would reach other students; {WORKSHEET_REMEDY}"
    );
    Ok(Destination::MoodleWithoutWorksheet)
}

fn has_moodle_number(person: &Person) -> bool {
    person.numbered_by == Some(Numbering::Moodle)
}

/// Whether the roster or the name suggests that a submission is by one student, and not by a team.
fn seems_one_student(origin: &Origin) -> bool {
    let is_listed_without_team = matches!(&origin.members[..], [person] if person.team.is_empty());
    let has_personal_name = origin.name.as_deref().is_some_and(looks_like_a_person);
    is_listed_without_team || has_personal_name
}

/// A student who handed in nothing normally gets no feedback. The platform may already hold a mark
/// for them, which "Mark: 0 of 100" would contradict. They do get feedback if the teacher has
/// overridden their mark.
fn should_get_feedback(row: &MarkedRow) -> bool {
    let has_override = row.mark.teacher_override.is_some();
    let has_handed_in = !row.facts.is_no_show();
    has_handed_in || has_override
}

/// Addresses a copy of the feedback to each student of a submission whose Moodle number is known.
fn entries_for_moodle_members(terms: &Terms, row: &MarkedRow) -> Vec<ZipEntry> {
    row.facts
        .owner
        .members()
        .iter()
        .filter(|member| has_moodle_number(member))
        .map(|member| {
            moodle_entry(
                &member.name,
                member.id(),
                &feedback(terms, row.for_person(member)),
            )
        })
        .collect()
}

/// Addresses the feedback to the number that the submission has in Moodle's download, if any.
fn entries_for_moodle_owner(owner: &Owner, feedback_text: &str) -> Vec<ZipEntry> {
    if owner.origin.layout != Layout::Moodle {
        return Vec::new();
    }
    let name = owner.origin.name.as_deref().unwrap_or_default();
    vec![moodle_entry(name, &owner.id, feedback_text)]
}

fn moodle_entry(student_name: &str, number: &str, feedback_text: &str) -> ZipEntry {
    let name = letters_only(student_name, " ");
    ZipEntry {
        path: format!("{name}_{number}_assignsubmission_file/{FEEDBACK_FILE_NAME}"),
        content: feedback_text.into(),
    }
}

/// Addresses the feedback to one of the files that the student uploaded to Canvas, if any is known.
///
/// Canvas shows the feedback under the name of that upload. So if the upload is a zip file, the
/// feedback must be a zip file too.
fn entries_for_canvas(owner: &Owner, feedback_text: &str) -> Result<Vec<ZipEntry>> {
    let Some(upload) = &owner.origin.upload else {
        return Ok(Vec::new());
    };

    let (_, extension) = text::split_extension(&upload.file_name);
    let content = if extension == "zip" {
        write_zip(&[ZipEntry {
            path: FEEDBACK_FILE_NAME.to_owned(),
            content: feedback_text.into(),
        }])?
    } else {
        let introduction = format!(
            "This is your feedback, in plain text. Canvas calls it {}, after your upload.",
            short_file_name(&upload.file_name)
        );
        format!("{introduction}\n\n{feedback_text}").into_bytes()
    };

    // Canvas knows the id for an anonymous one by this word, which its download has too.
    let owner_name = owner.origin.name.as_deref().unwrap_or("anon");
    let name = letters_only(owner_name, "");
    let path = format!("{name}_{}_{}_{FEEDBACK_FILE_NAME}", owner.id, upload.number);
    Ok(vec![ZipEntry { path, content }])
}

/// Keeps only the words of a person's name, and joins them with `separator`.
///
/// Both platforms split a file's name at underscores, and look for numbers among the pieces. A
/// digit or an underscore in the person's name would mislead them.
fn letters_only(name: &str, separator: &str) -> String {
    let words: Vec<&str> = name
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        return "student".to_owned();
    }
    // `short_name` cuts a long name and adds an ellipsis, which is removed as it is not a letter.
    short_name(&words.join(separator)).replace('…', "")
}

fn write_zip(entries: &[ZipEntry]) -> Result<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        writer.start_file(&entry.path, zip::write::SimpleFileOptions::default())?;
        writer.write_all(&entry.content)?;
    }
    Ok(writer.finish()?.into_inner())
}
