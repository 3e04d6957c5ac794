//! The file names that course platforms write.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::names::looks_like_a_team;
use crate::moment::Moment;
use crate::text::pattern;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Plain,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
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

/// What one entry's name says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// For Blackboard, the assignment's title and the username together.
    pub id: String,
    pub name: Option<String>,
    pub is_late: bool,
    /// The attempt's time as the name has it, and what that means.
    pub attempt: String,
    pub time: Option<Moment>,
    /// Canvas's number for the file, and another number that could be the user's.
    pub upload: Option<String>,
    pub other_id: Option<String>,
    /// The student's own name for the file. Empty for a folder or a receipt.
    pub file: String,
}

fn group(found: &Captures, name: &str) -> String {
    found.name(name).map_or("", |part| part.as_str()).to_owned()
}

/// Each way to read the name, the likeliest first. A group's name may end in a number, and a file's start with one.
pub fn canvas(entry: &str) -> Vec<Label> {
    static ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?s)^(?<late>LATE_|late_)?anon_(?<id>[[:alnum:]]+)_(?:(?<upload>[0-9]+)_)?(?<file>.+)$",
        )
    });
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?s)^(?<name>[\w-]*?)(?<late>_LATE|_late)?_(?<id>[0-9]+)_(?:(?<upload>[0-9]+)_(?<file>.+)|(?<page>(?:text|link)\.html))$",
        )
    });
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?s)^(?<name>[\w-]*?_(?<end>[0-9]+))(?<late>_LATE|_late)?_(?<id>[0-9]+)_(?<upload>[0-9]+)_(?<file>.+)$",
        )
    });
    let label = |found: &Captures| Label {
        id: group(found, "id"),
        name: Some(group(found, "name")).filter(|name| !name.is_empty()),
        is_late: found.name("late").is_some(),
        upload: found
            .name("upload")
            .map(|number| number.as_str().to_owned()),
        file: group(found, "file") + &group(found, "page"),
        ..Label::default()
    };
    if let Some(found) = ANONYMOUS.captures(entry) {
        return vec![label(&found)];
    }
    let mut readings: Vec<Label> = NAMED.captures(entry).iter().map(label).collect();
    if let Some(found) = NUMBERED.captures(entry).filter(|found| {
        readings
            .iter()
            .all(|own| own.id != found["id"] && !own.is_late)
    }) {
        let ends_the_name = found["end"].len() == 1 || looks_like_a_team(&found["name"]);
        readings.insert(
            if ends_the_name { 0 } else { readings.len() },
            label(&found),
        );
    }
    readings
}

/// A name without the `-1` or `-uuid` that Canvas adds when a student has used the name before.
pub fn without_canvas_suffix(file: &str) -> String {
    static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(.+)-(?:[1-9][0-9]?|[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})((?:\.[[:alnum:]+]+)*)$",
        )
    });
    SUFFIX.replace(file, "$1$2").into_owned()
}

pub fn moodle(entry: &str) -> Option<Label> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?s)^(?<name>.+?)(?:_(?<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?<file>.*))?$")
    });
    let found = NAME.captures(entry)?;
    Some(Label {
        // The default team's folder has no number.
        id: found.name("id").or(found.name("name"))?.as_str().to_owned(),
        name: Some(group(&found, "name")),
        file: group(&found, "file"),
        ..Label::default()
    })
}

pub fn blackboard(entry: &str) -> Option<Label> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?s)^(?<id>.+?_.+?)_attempt_(?<date>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?<file>.+))$",
        )
    });
    let found = NAME.captures(entry)?;
    let (day, time) = found["date"].split_at(10);
    Some(Label {
        id: group(&found, "id"),
        time: format!("{day}T{}", time[1..].replace('-', ":"))
            .parse()
            .ok(),
        attempt: group(&found, "date"),
        file: group(&found, "file"),
        ..Label::default()
    })
}

pub fn brightspace(entry: &str) -> Option<Label> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?s)^(?<id>[0-9]+)-[0-9]+ - (?<name>.+?) ?- (?<date>[^-]{5,24}? [0-9]{4} [0-9]{1,2}[_: ]?[0-9]{2}(?: ?[APap][Mm])?)(?: - (?<file>.+))?$",
        )
    });
    let found = NAME.captures(entry)?;
    Some(Label {
        id: group(&found, "id"),
        name: Some(group(&found, "name")),
        attempt: group(&found, "date"),
        time: found["date"].parse().ok(),
        file: group(&found, "file"),
        ..Label::default()
    })
}

/// The full name and the username in the receipt of a Blackboard attempt.
pub fn blackboard_student(receipt: &str) -> Option<(String, String)> {
    let (name, username) = receipt
        .lines()
        .next()?
        .split_once(':')?
        .1
        .trim()
        .strip_suffix(')')?
        .rsplit_once('(')?;
    Some((name.trim().to_owned(), username.to_owned()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const FILE: &str = r"[a-zé0-9_ ()-]{1,12}\.[a-z]{1,3}";

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn what_a_platform_writes_is_read_back(name in "[b-kñ]{1,9}(_?[0-9])?", id in "[0-9]{3,7}", file in FILE, is_late: bool) {
            let late = if is_late { "_LATE" } else { "" };
            let label = canvas(&format!("{name}{late}_{id}_4567_{file}")).remove(0);
            prop_assert_eq!((label.name, &label.id, label.is_late, &label.file), (Some(name.clone()), &id, is_late, &file));
            let label = moodle(&format!("{name} x_{id}_assignsubmission_file_{file}")).unwrap();
            prop_assert_eq!((label.name, &label.id, &label.file), (Some(format!("{name} x")), &id, &file));
            let label = blackboard(&format!("Lab_1_{name}_attempt_2026-01-02-03-04-05_{file}")).unwrap();
            prop_assert_eq!((label.id, label.file), (format!("Lab_1_{name}"), file));
        }

        #[test]
        fn any_name_gives_no_label_or_one_made_of_its_parts(
            entry in r"(_|LATE|anon|attempt|assignsubmission|file|2026-01-02-03-04-05|[0-9]{1,30}|-|\.txt|text\.html|.){0,12}",
        ) {
            for label in [moodle(&entry), blackboard(&entry), brightspace(&entry)].into_iter().flatten().chain(canvas(&entry)) {
                prop_assert!(!label.id.is_empty() && entry.contains(&label.id) && entry.ends_with(&label.file));
                prop_assert!(without_canvas_suffix(&label.file).len() <= label.file.len());
            }
        }
    }

    #[test]
    fn the_canvas_suffix_goes_wherever_it_stands() {
        for (renamed, own) in [
            ("Main-1.java", "Main.java"),
            ("hw-2.tar.gz", "hw.tar.gz"),
            ("hw.tar-2.gz", "hw.tar.gz"),
        ] {
            assert_eq!(without_canvas_suffix(renamed), own);
        }
        assert_eq!(without_canvas_suffix("abc-184.py"), "abc-184.py");
    }
}
