//! The class list: who should have handed something in.

use std::path::Path;

use anyhow::{Result, ensure};
use unicode_normalization::UnicodeNormalization;

use super::class::Class;
use super::gather::Submission;
use super::note::Note;
use super::platform::Layout;
use crate::sheet::{Row, Sheet};
use crate::text::{self, same_id};

/// The best first. A student may be known by any of them.
pub const ID_HEADINGS: &[&str] = &[
    "id",
    "identifier",
    "identificador",
    "student id",
    "studentid",
    "user id",
    "username",
    "user name",
    "login",
    "usuari",
    "usuario",
    "identifiant",
    "benutzername",
    "github username",
    "sis login id",
    "sis user id",
    "id number",
    "student number",
    "roster identifier",
    "email",
    "email address",
];
/// In Moodle's worksheet for an assignment that teams hand in.
pub const TEAM_HEADINGS: &[&str] = &["group", "grup", "grupo", "groupe", "gruppe", "gruppo"];
#[rustfmt::skip]
const NAME_HEADINGS: &[&str] = &[
    "name", "full name", "student", "student name", "nom", "nom complet", "nombre", "nombre completo",
    "nome completo", "vollständiger name",
];
const FIRST_NAME_HEADINGS: &[&str] = &["first name", "firstname", "given name", "name", "nom", "nombre"];
const LAST_NAME_HEADINGS: &[&str] =
    &["last name", "lastname", "surname", "family name", "cognoms", "apellidos"];

pub struct Roster {
    students: Vec<Student>,
    has_header: bool,
}

struct Student {
    ids: Vec<String>,
    name: String,
    team: String,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let header_at = sheet.header(&[ID_HEADINGS, NAME_HEADINGS, LAST_NAME_HEADINGS].concat());
        let (id_columns, name_columns): (Vec<usize>, Vec<Option<usize>>) =
            match header_at.map(|at| &sheet.rows[at]) {
                Some(header) => {
                    let names = match header.column(LAST_NAME_HEADINGS) {
                        Some(last) => vec![header.column(FIRST_NAME_HEADINGS), Some(last)],
                        None => vec![header.column(NAME_HEADINGS)],
                    };
                    (ID_HEADINGS.iter().filter_map(|heading| header.column(&[heading])).collect(), names)
                }
                None => (vec![0], vec![Some(1)]),
            };
        let team_column = header_at.and_then(|at| sheet.rows[at].column(TEAM_HEADINGS));
        let mut students: Vec<Student> = Vec::new();
        for row in sheet.rows.iter().skip(header_at.map_or(0, |at| at + 1)) {
            let words: Vec<&str> =
                name_columns.iter().flat_map(|&column| row.cell(column).split_whitespace()).collect();
            let name = words.join(" ").nfc().collect();
            let ids = id_columns.iter().filter_map(|&column| id_in(row, column)).collect();
            let student = Student { ids, name, team: row.cell(team_column).to_owned() };
            // Canvas puts rows such as "Points Possible" among the students.
            let is_student =
                if id_columns.is_empty() { !student.name.is_empty() } else { !student.ids.is_empty() };
            if !is_student {
                continue;
            }
            match students.iter().find(|earlier| same_id(earlier.id(), student.id())) {
                Some(earlier) => ensure!(
                    text::folded(&earlier.name) == text::folded(&student.name),
                    "{}: the id {} is given to two students; correct one",
                    sheet.place(row),
                    student.id()
                ),
                None => students.push(student),
            }
        }
        ensure!(!students.is_empty(), "{} lists no students; it needs a column headed `id`", path.display());
        Ok(Self { students, has_header: header_at.is_some() })
    }

    /// Names the submissions, adds an empty one for each absent student, and warns of those that match nobody.
    pub fn apply(mut self, class: &mut Class) -> Result<Vec<String>> {
        // A team's submission is all of its members', and its number is nobody's id.
        let is_of = |team: &str, submission: &Submission| {
            class.layout == Layout::Moodle && is_team(submission.name.as_deref(), team)
        };
        let is_teams = |submission| self.students.iter().any(|student| is_of(&student.team, submission));
        let teams: Vec<bool> = class.submissions.iter().map(is_teams).collect();
        self.students.retain(|student| !class.submissions.iter().any(|own| is_of(&student.team, own)));

        type Test = fn(&Student, &Submission) -> bool;
        // Moodle's number belongs to one assignment, and may be another student's id in a roster.
        let tests: [Test; 3] = match class.layout {
            Layout::Moodle => {
                [Student::has_name, |own, other| own.has_id(other) && own.may_have_name(other), |_, _| false]
            }
            Layout::Repositories => [Student::has_id, Student::owns_repository, Student::has_name],
            _ => [Student::has_id, Student::has_name, Student::owns_one_of_two_entries],
        };
        let mut owners: Vec<Option<usize>> = vec![None; class.submissions.len()];
        for test in tests {
            let taken = owners.clone();
            for (position, submission) in class.submissions.iter().enumerate() {
                if teams[position] || taken[position].is_some() {
                    continue;
                }
                let mut fitting = (0..self.students.len())
                    .filter(|&at| test(&self.students[at], submission) && !taken.contains(&Some(at)));
                owners[position] = fitting.next().filter(|_| fitting.next().is_none());
            }
        }
        ensure!(
            self.has_header || owners.iter().any(Option::is_some),
            "the roster has no heading such as `id` or `name`, and no row that matches a submission; is it the right file?"
        );
        let mut strangers = Vec::new();
        for ((submission, owner), is_teams) in class.submissions.iter_mut().zip(&owners).zip(teams) {
            match owner.map(|at| &self.students[at].name) {
                _ if is_teams => {}
                Some(name) if name.is_empty() => {}
                Some(name) => submission.name = Some(name.clone()),
                None => {
                    strangers.push(text::one_line(&submission.id, 60));
                    submission.notes.push(Note::NotOnRoster);
                }
            }
        }
        let mut warnings = Vec::new();
        if !self.has_header {
            warnings.push(
                "the roster has no heading such as `id` or `name`, so every row is read as an id and a name"
                    .to_owned(),
            );
        }
        if !strangers.is_empty() {
            warnings.push(format!("these submissions match nobody on the roster: {}", strangers.join(", ")));
        }
        for (_, student) in self.students.iter().enumerate().filter(|(at, _)| !owners.contains(&Some(*at))) {
            let mut id = student.id().to_owned();
            while class.submissions.iter().any(|submission| submission.id == id) {
                id.push('+');
            }
            let name = Some(student.name.clone()).filter(|name| !name.is_empty());
            class.submissions.push(Submission::empty(id, name));
        }
        Ok(warnings)
    }
}

/// Whether a submission's name in a download is that of a team in a sheet.
pub fn is_team(name: Option<&str>, team: &str) -> bool {
    !team.is_empty() && name.is_some_and(|name| text::folded(name) == text::folded(team))
}

/// Moodle's worksheet writes its number after a word, as in "Participant 12".
fn id_in(row: &Row, column: usize) -> Option<String> {
    let cell = row.cell(column);
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_participant = word.len() < cell.len()
        && ["particip", "partecip", "teilnehmer"].iter().any(|start| text::folded(word).starts_with(start));
    Some(if is_participant { &cell[word.len()..] } else { cell }.to_owned()).filter(|id| !id.is_empty())
}

impl Student {
    fn id(&self) -> &str {
        self.ids.first().unwrap_or(&self.name)
    }

    fn has_id(&self, submission: &Submission) -> bool {
        self.ids.iter().any(|id| {
            same_id(id, &submission.id)
                || id.split_once('@').is_some_and(|(user, _)| same_id(user, &submission.id))
        })
    }

    fn owns_repository(&self, submission: &Submission) -> bool {
        submission
            .id
            .match_indices('-')
            .any(|(at, _)| self.ids.iter().any(|id| same_id(id, &submission.id[at + 1..])))
    }

    /// `s01.c` and `s01.py` keep their extensions, and are both s01's.
    fn owns_one_of_two_entries(&self, submission: &Submission) -> bool {
        submission.id.rsplit_once('.').is_some_and(|(stem, _)| self.ids.iter().any(|id| same_id(id, stem)))
    }

    fn may_have_name(&self, submission: &Submission) -> bool {
        let other = text::folded(submission.name.as_deref().unwrap_or_default());
        self.name.is_empty()
            || text::folded(&self.name).split(' ').any(|word| other.split(' ').any(|own| own == word))
    }

    /// In any order of the words, or run together as Canvas writes them.
    fn has_name(&self, submission: &Submission) -> bool {
        let (own, other) =
            (text::folded(&self.name), text::folded(submission.name.as_ref().unwrap_or(&submission.id)));
        let [mut own_words, mut other_words] = [&own, &other].map(|name| name.split(' ').collect::<Vec<_>>());
        let is_run_together = own_words.concat() == other_words.concat();
        own_words.sort_unstable();
        other_words.sort_unstable();
        !own.is_empty() && (is_run_together || own_words == other_words)
    }
}
