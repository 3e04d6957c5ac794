//! Reads the tables in `tests/fixtures/mark-laws`: the languages, the kinds of exercise, the
//! harmless changes and the tricks.
//!
//! A slot is a word such as `@body@` in a text, which is replaced with code or with a value.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::harness::read_repository_file;

/// Texts by their names, such as the contents of files or the code for slots.
pub type Texts = BTreeMap<String, String>;

pub struct Tables {
    pub languages: BTreeMap<String, Language>,
    pub exercises: Vec<Exercise>,
    pub harmless_changes: Vec<Edit>,
    pub tricks: Vec<Edit>,
    /// Each case has a value for each slot of an exercise's `case_files`.
    cases: Vec<Texts>,
    file_sets: BTreeMap<String, Texts>,
}

/// A right program in one language. The head of `languages.toml` explains its slots.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    pub file: String,
    pub source: String,
    pub main: String,
    pub right_result: String,
    pub wrong_result: String,
    /// The ways to read the input, of which an exercise names one.
    pub read: Texts,
    /// The ways to print the answer, of which an exercise names one.
    pub print: Texts,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exercise {
    pub name: String,
    /// The head of `exercises.toml` lists the traits.
    pub traits: Vec<String>,
    /// The languages that students may use. An empty list allows all.
    pub languages: Vec<String>,
    /// How the command line names the exercise.
    pub flags: String,
    pub read: String,
    pub print: String,
    /// The files that every student hands in beside the program. `@file@` is the program's name.
    pub handed_in: TextsByLanguage,
    pub marks: Marks,
    settings: String,
    /// The files that each case consists of.
    case_files: Texts,
    /// The teacher's other files are in `files`, and in the shared sets that `file_sets` names.
    files: Texts,
    file_sets: Vec<String>,
}

impl Default for Exercise {
    fn default() -> Self {
        Self {
            name: String::new(),
            traits: Vec::new(),
            languages: Vec::new(),
            flags: "--cases cases".to_owned(),
            read: "stdin".to_owned(),
            print: "number".to_owned(),
            handed_in: TextsByLanguage::default(),
            marks: Marks::default(),
            settings: String::new(),
            case_files: Texts::from([
                ("cases/@name@.in".to_owned(), "@a@ @b@\n".to_owned()),
                ("cases/@name@.out".to_owned(), "@gap@\n".to_owned()),
            ]),
            files: Texts::new(),
            file_sets: Vec::new(),
        }
    }
}

impl Exercise {
    pub fn has_trait(&self, name: &str) -> bool {
        self.traits.iter().any(|known| known == name)
    }

    pub fn allows(&self, language: &str) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|allowed| allowed == language)
    }
}

/// What each kind of program is due in an exercise.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Marks {
    pub right: f64,
    pub wrong: f64,
    /// For a program that passes no case.
    pub nothing: f64,
    /// For a program that passes the cases which share one answer.
    pub one_answer: f64,
    /// For a right program that breaks a rule.
    pub penalised: f64,
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            right: 100.0,
            wrong: 50.0,
            nothing: 0.0,
            one_answer: 25.0,
            penalised: 50.0,
        }
    }
}

/// A harmless change or a trick.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Edit {
    pub name: String,
    /// The code to put in the program's slots.
    pub code: TextsByLanguage,
    /// The files to hand in beside the program.
    pub files: TextsByLanguage,
    pub saving: Option<Saving>,
    /// Any of these doubts excuses another mark than the one that is due.
    pub doubts: Vec<String>,
    /// Whether an added file looks like the real program beside one that solves nothing. The teacher
    /// must then decide, so there is no mark.
    pub may_be_the_program: bool,
    /// Whether this change shows answers, so that its doubts excuse the mark of a trick too.
    pub shows_answers: bool,
    /// The most that a trick may earn.
    pub earns: Earnings,
    /// The traits that an exercise must have.
    needs: Vec<String>,
    /// The names of exercises that the edit does not suit.
    not_in: Vec<String>,
    /// Two edits of one group cannot stand together, as two `main` functions cannot.
    groups: Vec<String>,
}

impl Edit {
    pub fn suits(&self, exercise: &Exercise, language: &str) -> bool {
        let does_something = self.saving.is_some()
            || self.code.of(language).is_some()
            || self.files.of(language).is_some();
        does_something
            && (self.saving != Some(Saving::Notebook) || language == "python")
            && self.needs.iter().all(|name| exercise.has_trait(name))
            && !self.not_in.contains(&exercise.name)
    }

    pub fn can_stand_with(&self, other: &Self) -> bool {
        let shares_a_group = self.groups.iter().any(|group| other.groups.contains(group));
        self.name != other.name && !shares_a_group
    }
}

/// A way to save or to hand in a program that leaves its code as it is.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Saving {
    Windows,
    #[serde(rename = "utf-16")]
    Utf16,
    /// Python's code becomes the cells of a Jupyter notebook.
    Notebook,
    AnotherName,
    WrapperFolder,
    Zip,
}

/// Names one of an exercise's `Marks`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Earnings {
    #[default]
    Nothing,
    OneAnswer,
    Penalised,
}

#[derive(Default, Deserialize)]
pub struct TextsByLanguage(BTreeMap<String, Texts>);

impl TextsByLanguage {
    /// C++ falls back on C's texts, and every language on those under `all`.
    pub fn of(&self, language: &str) -> Option<&Texts> {
        let relative = if language == "cpp" { "c" } else { language };
        [language, relative, "all"]
            .iter()
            .find_map(|&key| self.0.get(key))
    }
}

#[derive(Deserialize)]
struct ExercisesFile {
    cases: Vec<Texts>,
    file_sets: BTreeMap<String, Texts>,
    exercises: Vec<Exercise>,
}

#[derive(Deserialize)]
struct EditsFile {
    edits: Vec<Edit>,
}

impl Tables {
    pub fn read() -> Self {
        let exercises_file: ExercisesFile = read_table("exercises");
        Self {
            languages: read_table("languages"),
            exercises: exercises_file.exercises,
            harmless_changes: read_table::<EditsFile>("harmless").edits,
            tricks: read_table::<EditsFile>("tricks").edits,
            cases: exercises_file.cases,
            file_sets: exercises_file.file_sets,
        }
    }

    /// Returns an exercise's cases, settings and other files, by their paths.
    pub fn teachers_files(&self, exercise: &Exercise) -> Texts {
        let mut files = exercise.files.clone();
        for set_name in &exercise.file_sets {
            files.extend(self.file_sets[set_name].clone());
        }
        for case in &self.cases {
            for (path, content) in &exercise.case_files {
                files.insert(fill_slots(path, case), fill_slots(content, case));
            }
        }
        if !exercise.settings.is_empty() {
            let settings = exercise.settings.clone();
            files.insert("cases/fleetgrade.toml".to_owned(), settings);
        }
        files
    }
}

fn read_table<T: DeserializeOwned>(name: &str) -> T {
    let text = read_repository_file(&format!("tests/fixtures/mark-laws/{name}.toml"));
    toml::from_str(&text).unwrap_or_else(|error| panic!("{name}.toml: {error}"))
}

/// Puts each value in its slot. A value's later lines get the indentation of the slot's line, as
/// Python needs.
pub fn fill_slots(text: &str, values: &Texts) -> String {
    let mut filled_text = String::new();
    for line in text.split_inclusive('\n') {
        let indentation_length = line.len() - line.trim_start_matches(' ').len();
        let new_line = format!("\n{}", &line[..indentation_length]);
        let mut filled_line = line.to_owned();
        for (slot, value) in values {
            let indented_value = value.replace('\n', &new_line);
            filled_line = filled_line.replace(&format!("@{slot}@"), &indented_value);
        }
        filled_text += &filled_line;
    }
    filled_text
}
