//! Writes the notes about what the grader did on a student's behalf, such as choosing one of
//! several files. Most notes start with a verb, because the student sees them after the words
//! "Note: the grader".

use crate::grade::Choice;
use crate::languages::Concession;
use crate::report::phrases::{short_file_name, short_path};
use crate::submission::{CountingReason, Note, Omission};
use crate::text;

/// Writes a note that was made while a submission's files were read.
pub fn note_text(note: &Note) -> String {
    match note {
        Note::Shortened(path) => format!("shortened the name {}", short_path(path)),
        Note::TookLatestAttempt {
            date,
            earlier_dates,
        } => format!(
            "took the latest attempt with files, of {date}, and not {}",
            text::list(earlier_dates)
        ),
        // An archive can hold several entries with the same name.
        Note::TookLastEntry(path) => {
            format!("took the last of the entries named {}", short_path(path))
        }
        Note::LeftOut(path, omission) => {
            format!(
                "left out {}, {}",
                short_path(path),
                omission_text(*omission)
            )
        }
        // The submission is not named in the way that its platform, such as Canvas, names them.
        Note::StrayName(layout) => format!("its name is not one that a {} has", layout.describe()),
        // An example is "took sum.c for ex1", where the teacher had asked for another file name.
        Note::TookForProblem { file, problem } => {
            format!("took {} for {problem}", short_path(file))
        }
        Note::DoesNotFit(path) => format!(
            "tried {}, which does not seem to be for this problem",
            short_path(path)
        ),
        Note::NotOnRoster => "matches nobody on the roster".to_owned(),
        Note::TookHandIn(source_name, reason) => hand_in_text(&short_path(source_name), reason),
    }
}

fn hand_in_text(source_name: &str, reason: &CountingReason) -> String {
    match reason {
        CountingReason::IsLatest => {
            format!("took the hand-in from {source_name}, which came after an earlier one")
        }
        CountingReason::IsAdded => {
            format!("took the hand-in {source_name}, which the teacher added")
        }
        CountingReason::FollowsAdded(added_name) => format!(
            "took the hand-in from {source_name}, which came after {} was added",
            short_path(added_name)
        ),
    }
}

/// Says why a file was left out, in words that follow its name: "left out data.txt, a link".
fn omission_text(omission: Omission) -> &'static str {
    match omission {
        Omission::Link => "a link",
        Omission::SpecialFile => "a link or a special file",
        Omission::LinkToElsewhere => "a link to no file of the submission",
        Omission::PathLeadsOut => "whose path leads out of the archive",
    }
}

/// Says which of a student's programs was graded, as in "ran main.c with list.c, and not old.c".
/// Returns `None` if there was nothing to choose.
///
/// In that example, `list.c` is the `alternative_helper_file`: the student submitted several
/// versions of that file. `old.c` is one of the `rivals`, which are the programs that were not
/// chosen.
pub fn choice_text(choice: &Choice, main_file: &str) -> Option<String> {
    if choice.alternative_helper_file.is_none() && choice.rivals.is_empty() {
        return None;
    }

    let mut note = format!("ran {}", short_path(main_file));
    if let Some(helper_file) = &choice.alternative_helper_file {
        note += &format!(" with {}", short_path(helper_file));
    }
    if !choice.rivals.is_empty() {
        let rival_names = choice.rivals.iter().map(|name| short_file_name(name));
        // If there were too many programs to test, the names of the untested ones are not known.
        let rivals = text::list_with_unnamed(rival_names, choice.untested_count);
        note += &format!(", and not {rivals}");
    }
    Some(note)
}

/// Says which of a student's files gave way to the files that the teacher provides.
pub fn replacement_text(file_names: &[String]) -> String {
    const MAX_NAME_LENGTH: usize = 80;
    let names = file_names
        .iter()
        .map(|name| text::one_line(name, MAX_NAME_LENGTH));
    format!(
        "used the teacher's version of {}, and not the one that was handed in",
        text::list(names)
    )
}

/// Says how the build was relaxed to make a student's program compile.
pub fn concession_text(concession: Concession) -> String {
    // A standard is a version of C or C++, such as C++17.
    let way = match concession {
        Concession::OlderStandard => "by the rules of an older standard",
        Concession::NewerStandard => "under a newer standard",
        Concession::NoExtensions => "under the standard without its extensions",
    };
    format!("built it {way}, since the usual one refuses it")
}
