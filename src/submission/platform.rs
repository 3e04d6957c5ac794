//! Parses the names that course platforms give to the files and folders in their downloads. Such a
//! name says whose the file is, and often when it was handed in. The parsed name is a `Label`.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::names::looks_like_a_team;
use crate::moment::Moment;
use crate::text::regex;

/// How the submissions in a folder or a download are arranged and named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Each student has one file or folder, which is named after them.
    #[default]
    Plain,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    /// Each student has a cloned Git repository.
    Repositories,
}

impl Layout {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Plain => "one entry for each student",
            Self::Canvas => "Canvas download",
            Self::Moodle => "Moodle download",
            Self::Blackboard => "Blackboard download",
            Self::Brightspace => "Brightspace download",
            Self::Gradescope => "Gradescope export",
            Self::Repositories => "cloned repositories",
        }
    }
}

/// What the name of one file or folder in a download says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// The id of the student or team. On Blackboard it has the form `Title_username`.
    pub id: String,
    /// A second number that could be the id instead, if a Canvas name can be read in two ways. The
    /// parsers in this file leave it empty.
    pub alternative_id: Option<String>,
    /// The name of the student or team.
    pub name: Option<String>,
    pub is_late: bool,
    /// When the attempt was handed in, exactly as the name spells it.
    pub date_text: String,
    /// The time that `date_text` means, if it can be parsed.
    pub time: Option<Moment>,
    /// Canvas's number for the file.
    pub upload_number: Option<String>,
    /// The name that the student gave the file. It is empty for a folder, and for the receipt that
    /// Blackboard adds to each attempt.
    pub file_name: String,
}

/// Matches `anon_x7Qb2_4567_main.c`, with or without `LATE_` before it. Here `x7Qb2` is the id of
/// an anonymous student, and `4567` is the upload number.
static CANVAS_ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?s)^(?<late>LATE_|late_)?anon_(?<id>[[:alnum:]]+)",
        r"_(?:(?<upload>[0-9]+)_)?(?<file>.+)$",
    ))
});

/// Matches `lastfirst_123_4567_main.c` and `lastfirst_LATE_123_4567_main.c`, where `123` is the
/// student's id and `4567` is the upload number. Text that was typed into Canvas comes as a page
/// with no upload number: `lastfirst_123_text.html`.
static CANVAS_NAMED: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?s)^(?<name>[\w-]*?)(?<late>_LATE|_late)?_(?<id>[0-9]+)",
        r"_(?:(?<upload>[0-9]+)_(?<file>.+)|(?<page>(?:text|link)\.html))$",
    ))
});

/// Matches `team_2_123_4567_main.c`, where the name `team_2` itself ends in a number.
static CANVAS_NAME_WITH_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?s)^(?<name>[\w-]*?_(?<number>[0-9]+))(?<late>_LATE|_late)?_(?<id>[0-9]+)",
        r"_(?<upload>[0-9]+)_(?<file>.+)$",
    ))
});

/// Returns each way to read a Canvas name, the likeliest first.
///
/// A team's name may end in a number, and a file's name may start with a number. So
/// `red_2_123_45_main.c` has two readings. In the usual reading, `red` with the id 2 uploaded
/// `45_main.c`. In the numbered reading, `red_2` with the id 123 uploaded `main.c`.
pub fn parse_canvas(entry_name: &str) -> Vec<Label> {
    if let Some(captures) = CANVAS_ANONYMOUS.captures(entry_name) {
        return vec![canvas_label(&captures)];
    }

    let mut readings = Vec::new();
    if let Some(captures) = CANVAS_NAMED.captures(entry_name) {
        readings.push(canvas_label(&captures));
    }
    let Some(captures) = CANVAS_NAME_WITH_NUMBER.captures(entry_name) else {
        return readings;
    };

    let numbered_reading = canvas_label(&captures);
    if let Some(usual_reading) = readings.first() {
        // The word LATE stands between the name and the id, so it leaves only one reading.
        if usual_reading.is_late {
            return readings;
        }
        // A second reading with the same id would add nothing.
        if usual_reading.id == numbered_reading.id {
            return readings;
        }
    }

    // A single digit is unlikely to be an id, and a team's name often ends in a number.
    let number_seems_part_of_name =
        captures["number"].len() == 1 || looks_like_a_team(&captures["name"]);
    if number_seems_part_of_name {
        readings.insert(0, numbered_reading);
    } else {
        readings.push(numbered_reading);
    }
    readings
}

fn canvas_label(captures: &Captures) -> Label {
    let file = group_text(captures, "file").or(group_text(captures, "page"));
    Label {
        id: captures["id"].to_owned(),
        name: group_text(captures, "name").filter(|name| !name.is_empty()),
        is_late: captures.name("late").is_some(),
        upload_number: group_text(captures, "upload"),
        file_name: file.unwrap_or_default(),
        ..Label::default()
    }
}

/// Removes the `-1` or `-UUID` that Canvas adds to a file's name when the student has used the name
/// before: `Main-1.java` becomes `Main.java`.
pub fn without_canvas_suffix(file_name: &str) -> String {
    static SUFFIXED_NAME: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"^(?<stem>.+)",
            // The suffix is a number from 1 to 99, or a UUID.
            r"-(?:[1-9][0-9]?|[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})",
            // Any number of extensions follow, such as `.tar.gz` or `.c++`.
            r"(?<extensions>(?:\.[[:alnum:]+]+)*)$",
        ))
    });
    SUFFIXED_NAME
        .replace(file_name, "${stem}${extensions}")
        .into_owned()
}

/// Parses `First Last_123_assignsubmission_file_main.c`, or a folder's name, which lacks the
/// `main.c`.
pub fn parse_moodle(entry_name: &str) -> Option<Label> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?s)^(?<name>.+?)(?:_(?<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?<file>.*))?$")
    });
    let captures = NAME.captures(entry_name)?;
    let name = captures["name"].to_owned();
    Some(Label {
        // Moodle puts the students who are in no team into a default team. That team's folder has
        // no number, so its name serves as the id.
        id: group_text(&captures, "id").unwrap_or(name.clone()),
        name: Some(name),
        file_name: group_text(&captures, "file").unwrap_or_default(),
        ..Label::default()
    })
}

/// Parses `Lab 1_alee_attempt_2026-01-02-13-04-05_main.c`, whose id is `Lab 1_alee`. Blackboard
/// also writes a receipt, which is a text file that describes the attempt. The receipt's name has
/// `.txt` in place of `_main.c`.
pub fn parse_blackboard(entry_name: &str) -> Option<Label> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?s)^(?<id>.+?_.+?)_attempt_",
            r"(?<date>(?<day>[0-9]{4}-[0-9]{2}-[0-9]{2})-(?<clock>[0-9]{2}-[0-9]{2}-[0-9]{2}))",
            r"(?:\.txt|_(?<file>.+))$",
        ))
    });
    let captures = NAME.captures(entry_name)?;
    let iso_time = format!(
        "{}T{}",
        &captures["day"],
        captures["clock"].replace('-', ":")
    );
    Some(Label {
        id: captures["id"].to_owned(),
        date_text: captures["date"].to_owned(),
        time: iso_time.parse().ok(),
        file_name: group_text(&captures, "file").unwrap_or_default(),
        ..Label::default()
    })
}

/// The student that a Blackboard receipt names.
pub struct BlackboardStudent {
    pub name: String,
    pub username: String,
}

/// Parses the first line of a Blackboard receipt, which is like `Name: First Last (s01)`.
pub fn parse_blackboard_receipt(receipt: &str) -> Option<BlackboardStudent> {
    let first_line = receipt.lines().next()?;
    let (_field_name, student) = first_line.split_once(':')?;
    let (name, username) = student.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some(BlackboardStudent {
        name: name.trim().to_owned(),
        username: username.to_owned(),
    })
}

/// Parses `123-456 - First Last - Jan 2, 2026 304 PM - main.c`, or a folder's name, which lacks the
/// `main.c`.
pub fn parse_brightspace(entry_name: &str) -> Option<Label> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?s)^(?<id>[0-9]+)-[0-9]+ - (?<name>.+?) ?- ",
            // The date has a month and a day in any language, such as "Jan 2,". Then come the year
            // and the time. The time may lack its colon, so "304 PM" means 3:04 PM.
            r"(?<date>[^-]{5,24}? [0-9]{4} [0-9]{1,2}[_: ]?[0-9]{2}(?: ?[APap][Mm])?)",
            r"(?: - (?<file>.+))?$",
        ))
    });
    let captures = NAME.captures(entry_name)?;
    Some(Label {
        id: captures["id"].to_owned(),
        name: group_text(&captures, "name"),
        date_text: captures["date"].to_owned(),
        time: captures["date"].parse().ok(),
        file_name: group_text(&captures, "file").unwrap_or_default(),
        ..Label::default()
    })
}

/// The text of a named group, if the group took part in the match.
fn group_text(captures: &Captures, group: &str) -> Option<String> {
    Some(captures.name(group)?.as_str().to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// This pattern generates a few letters, which may end in a digit as a team's name does.
    const NAME: &str = "[b-kñ]{1,9}(_?[0-9])?";
    const ID: &str = "[0-9]{3,7}";
    const FILE: &str = r"[a-zé0-9_ ()-]{1,12}\.[a-z]{1,3}";
    /// This pattern generates the pieces of the platforms' names in any order, mixed with arbitrary
    /// characters.
    const JUMBLED_NAME: &str = concat!(
        r"(_|LATE|anon|attempt|assignsubmission|file|2026-01-02-03-04-05",
        r"|[0-9]{1,30}|-|\.txt|text\.html|.){0,12}",
    );

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_canvas_name_is_read_back(name in NAME, id in ID, file in FILE, is_late: bool) {
            let late = if is_late { "_LATE" } else { "" };
            let readings = parse_canvas(&format!("{name}{late}_{id}_4567_{file}"));
            let label = readings[0].clone();
            prop_assert_eq!(label.name, Some(name));
            prop_assert_eq!(label.id, id);
            prop_assert_eq!(label.is_late, is_late);
            prop_assert_eq!(label.file_name, file);
        }

        #[test]
        fn a_moodle_name_is_read_back(first_name in NAME, id in ID, file in FILE) {
            let name = format!("{first_name} Last");
            let label = parse_moodle(&format!("{name}_{id}_assignsubmission_file_{file}")).unwrap();
            prop_assert_eq!(label.name, Some(name));
            prop_assert_eq!(label.id, id);
            prop_assert_eq!(label.file_name, file);
        }

        #[test]
        fn a_blackboard_name_is_read_back(username in NAME, file in FILE) {
            let entry_name = format!("Lab_1_{username}_attempt_2026-01-02-03-04-05_{file}");
            let label = parse_blackboard(&entry_name).unwrap();
            prop_assert_eq!(label.id, format!("Lab_1_{username}"));
            prop_assert_eq!(label.file_name, file);
        }

        #[test]
        fn every_label_is_made_of_parts_of_the_name(entry_name in JUMBLED_NAME) {
            let mut labels = parse_canvas(&entry_name);
            labels.extend(parse_moodle(&entry_name));
            labels.extend(parse_blackboard(&entry_name));
            labels.extend(parse_brightspace(&entry_name));

            for label in labels {
                prop_assert!(!label.id.is_empty());
                prop_assert!(entry_name.contains(&label.id));
                prop_assert!(entry_name.ends_with(&label.file_name));
                let bare_name = without_canvas_suffix(&label.file_name);
                prop_assert!(bare_name.len() <= label.file_name.len());
            }
        }
    }

    #[test]
    fn a_canvas_suffix_is_removed_before_any_extension() {
        assert_eq!(without_canvas_suffix("Main-1.java"), "Main.java");
        assert_eq!(without_canvas_suffix("hw-2.tar.gz"), "hw.tar.gz");
        assert_eq!(without_canvas_suffix("hw.tar-2.gz"), "hw.tar.gz");
    }

    #[test]
    fn a_number_of_three_digits_is_not_a_canvas_suffix() {
        assert_eq!(without_canvas_suffix("abc-184.py"), "abc-184.py");
    }
}
