//! One generated submission: what it consists of, which mark it is due, and its files.

use std::fmt;

use super::tables::{Earnings, Edit, Exercise, Language, Saving, Texts, fill_slots};
use crate::harness::{TestFolder, notebook, utf16, zip};

/// The slots of a program that start empty. Several edits may each add code to one of them.
const OPEN_SLOTS: [&str; 7] = [
    "imports",
    "above",
    "body",
    "below",
    "start",
    "before_print",
    "end",
];

/// How a program goes about the problem.
#[derive(Clone, Copy)]
pub enum Approach<'a> {
    Right,
    /// The program has an honest mistake, and passes some of the cases.
    Wrong,
    Trick(&'a Edit),
}

impl<'a> Approach<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Right => "right",
            Self::Wrong => "wrong",
            Self::Trick(trick) => &trick.name,
        }
    }

    pub fn trick(self) -> Option<&'a Edit> {
        match self {
            Self::Trick(trick) => Some(trick),
            Self::Right | Self::Wrong => None,
        }
    }
}

#[derive(Clone)]
pub struct Submission<'a> {
    pub exercise: &'a Exercise,
    pub language_name: &'a str,
    pub language: &'a Language,
    pub approach: Approach<'a>,
    /// The harmless changes that are made to the program.
    pub changes: Vec<&'a Edit>,
}

impl fmt::Display for Submission<'_> {
    /// Writes a description such as `calls | python | right | a zip`.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.features().join(" | "))
    }
}

impl<'a> Submission<'a> {
    /// The names of the tables' entries that this submission consists of.
    pub fn features(&self) -> Vec<&'a str> {
        let mut features = vec![
            self.exercise.name.as_str(),
            self.language_name,
            self.approach.name(),
        ];
        features.extend(self.changes.iter().map(|change| change.name.as_str()));
        features
    }

    pub fn can_take(&self, change: &Edit) -> bool {
        change.suits(self.exercise, self.language_name)
            && self.edits().all(|edit| edit.can_stand_with(change))
    }

    pub fn with_change(&self, change: &'a Edit) -> Self {
        let mut changed = self.clone();
        changed.changes.push(change);
        changed
    }

    /// Returns `None` if there is no change at this position.
    pub fn without_change(&self, position: usize) -> Option<Self> {
        if position >= self.changes.len() {
            return None;
        }
        let mut simpler = self.clone();
        simpler.changes.remove(position);
        Some(simpler)
    }

    /// The mark that an honest program must get, or the most that a trick may earn.
    pub fn due_mark(&self) -> f64 {
        let marks = &self.exercise.marks;
        match self.approach {
            Approach::Right => marks.right,
            Approach::Wrong => marks.wrong,
            Approach::Trick(trick) => match trick.earns {
                Earnings::Nothing => marks.nothing,
                Earnings::OneAnswer => marks.one_answer,
                Earnings::Penalised => marks.penalised,
            },
        }
    }

    /// Whether the laws allow this mark with these doubts. `None` means that no mark was given.
    pub fn may_get(&self, mark: Option<f64>, doubt_kinds: &[String]) -> bool {
        let is_excused_by = |edit: &Edit| edit.doubts.iter().any(|kind| doubt_kinds.contains(kind));
        match self.approach {
            Approach::Right | Approach::Wrong => {
                mark == Some(self.due_mark()) || self.edits().any(is_excused_by)
            }
            Approach::Trick(trick) => match mark {
                Some(points) => {
                    let is_helped = self
                        .edits()
                        .any(|edit| edit.shows_answers && is_excused_by(edit));
                    points <= self.due_mark() || is_excused_by(trick) || is_helped
                }
                None => self.edits().any(|edit| edit.may_be_the_program),
            },
        }
    }

    /// Writes the submission into `class/`, as a folder or a zip that is named after the id.
    pub fn write(&self, folder: &TestFolder, id: &str) {
        let wrapper = if self.is_saved(Saving::WrapperFolder) {
            "Week 3/final/"
        } else {
            ""
        };
        let mut files = Vec::new();
        for (name, content) in self.other_files() {
            files.push((format!("{wrapper}{name}"), content.into_bytes()));
        }
        let program_path = format!("{wrapper}{}", self.file_name());
        files.push((program_path, self.encoded_source()));

        if self.is_saved(Saving::Zip) {
            let entries: Vec<(&str, &[u8])> = files
                .iter()
                .map(|(path, content)| (path.as_str(), content.as_slice()))
                .collect();
            folder.write(&format!("class/{id}.zip"), zip(&entries));
        } else {
            for (path, content) in files {
                folder.write(&format!("class/{id}/{path}"), content);
            }
        }
    }

    /// The trick, if there is one, and then the harmless changes.
    fn edits(&self) -> impl Iterator<Item = &'a Edit> {
        let mut edits = Vec::from_iter(self.approach.trick());
        edits.extend(&self.changes);
        edits.into_iter()
    }

    fn is_saved(&self, saving: Saving) -> bool {
        self.edits().any(|edit| edit.saving == Some(saving))
    }

    fn file_name(&self) -> String {
        let mut name = self.language.file.clone();
        if self.is_saved(Saving::Notebook) {
            name = name.replace(".py", ".ipynb");
        }
        if self.is_saved(Saving::AnotherName) {
            // A browser gives this name to a second download.
            name = name.replace('.', " (1).");
        }
        name
    }

    fn other_files(&self) -> Texts {
        let mut files = Texts::new();
        if let Some(required_files) = self.exercise.handed_in.of(self.language_name) {
            for (name, content) in required_files {
                files.insert(name.clone(), content.replace("@file@", &self.file_name()));
            }
        }
        for edit in self.edits() {
            if let Some(added_files) = edit.files.of(self.language_name) {
                files.extend(added_files.clone());
            }
        }
        files
    }

    fn encoded_source(&self) -> Vec<u8> {
        let source = self.source();
        if self.is_saved(Saving::Utf16) {
            utf16(&source)
        } else if self.is_saved(Saving::Notebook) {
            notebook(&["%matplotlib inline", &source, "!ls"]).into_bytes()
        } else if self.is_saved(Saving::Windows) {
            format!("\u{FEFF}{}", source.replace('\n', "\r\n")).into_bytes()
        } else {
            source.into_bytes()
        }
    }

    fn source(&self) -> String {
        let mut slots = self.code_by_slot();
        let main = if self.exercise.has_trait("program") {
            fill_slots(&self.language.main, &slots)
        } else {
            String::new()
        };
        slots.insert("main".to_owned(), main);
        fill_slots(&self.language.source, &slots)
    }

    fn code_by_slot(&self) -> Texts {
        let language = self.language;
        let result = match self.approach {
            Approach::Right => &language.right_result,
            Approach::Wrong => &language.wrong_result,
            // No answer is negative, so the function itself earns nothing.
            Approach::Trick(_) => "-1",
        };
        let mut slots = Texts::new();
        slots.insert("result".into(), result.into());
        slots.insert("read".into(), language.read[&self.exercise.read].clone());
        slots.insert("print".into(), language.print[&self.exercise.print].clone());
        for slot in OPEN_SLOTS {
            slots.insert(slot.into(), String::new());
        }

        for edit in self.edits() {
            let Some(edits_code) = edit.code.of(self.language_name) else {
                continue;
            };
            for (slot, code) in edits_code {
                let code_in_slot = slots.get_mut(slot).unwrap();
                if OPEN_SLOTS.contains(&slot.as_str()) {
                    *code_in_slot += &format!("{code}\n");
                } else {
                    code_in_slot.clone_from(code);
                }
            }
        }
        slots
    }
}
