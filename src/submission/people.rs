//! The students in a sheet, be it a roster or a platform's gradebook.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::moment::Moment;
use crate::sheet::{Sheet, SheetRow};
use crate::text;

/// The best first. A student may be known by any of them.
#[rustfmt::skip]
pub const ID_HEADINGS: &[&str] = &[
    "id", "identifier", "identificador", "student id", "studentid", "canvas user id", "user id", "orgdefinedid", "username", "user name",
    "login", "usuari", "usuario", "identifiant", "benutzername", "github username", "sis login id", "sis user id", "sid",
    "id number", "student number", "roster identifier", "email", "email address",
];
const TEAM_HEADINGS: &[&str] = &[
    "group",
    "group name",
    "team",
    "grup",
    "grupo",
    "groupe",
    "gruppe",
    "gruppo",
];
#[rustfmt::skip]
const NAME_HEADINGS: &[&str] = &[
    "name", "full name", "student", "student name", "nom", "nom complet", "nombre", "nombre completo",
    "nome completo", "vollständiger name",
];
const FIRST_NAME_HEADINGS: &[&str] = &[
    "first name",
    "firstname",
    "given name",
    "name",
    "nom",
    "nombre",
];
const LAST_NAME_HEADINGS: &[&str] = &[
    "last name",
    "lastname",
    "surname",
    "family name",
    "cognoms",
    "apellidos",
];
/// Of Moodle's "Last modified (submission)" and "Status".
const SUBMISSION_WORDS: &[&str] = &[
    "submission)",
    "tramesa)",
    "entrega)",
    "envío)",
    "abgabe)",
    "travail remis)",
    "consegna)",
];
const STATUS_HEADINGS: &[&str] = &["status", "estat", "estado", "statut", "stato"];
const LATE_WORDS: &[&str] = &[
    "late",
    "tard",
    "tarde",
    "retard",
    "retraso",
    "spat",
    "verspatet",
    "ritardo",
];

/// How a row starts that sums up the rows above it.
#[rustfmt::skip]
const SUMMARY_WORDS: &[&str] = &[
    "total", "totals", "totale", "totaal", "gesamt", "summe", "sum", "count", "average", "mean", "mitjana", "promedio",
    "moyenne", "durchschnitt",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    pub ids: Vec<String>,
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub team: String,
    /// Whose number the first id is, where the sheet shows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub numbered_by: Option<Numbering>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Numbering {
    Canvas,
    Moodle,
}

/// When a submission came, as far as its platform says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arrival {
    pub is_flagged_late: bool,
    pub handed_in: Option<Moment>,
    /// One that the platform has granted.
    pub extension: Option<Moment>,
}

pub struct People {
    pub header: Option<usize>,
    /// Each with the position of its row.
    pub rows: Vec<(usize, Arrival)>,
    pub people: Vec<Person>,
    /// Whether the sheet has a column that says when work came.
    pub tells_times: bool,
    /// The positions of the rows at the end, such as `Total`, that are no students.
    pub summaries: Vec<usize>,
}

impl People {
    pub fn of(sheet: &Sheet) -> Self {
        let first_participant = sheet
            .rows
            .iter()
            .position(|row| participant(row.cell(0)).is_some());
        let above_participants = || {
            sheet.rows[..first_participant?]
                .iter()
                .rposition(|row| !row.is_empty())
        };
        let header = above_participants()
            .or(sheet.header(&[ID_HEADINGS, NAME_HEADINGS, LAST_NAME_HEADINGS].concat()));
        let columns = header.map_or(
            Columns {
                ids: vec![0],
                names: vec![Some(1)],
                ..Columns::default()
            },
            |at| Columns::of(&sheet.rows[at], first_participant.is_some()),
        );
        let (mut rows, mut people) = (Vec::new(), Vec::new());
        for (at, row) in sheet
            .rows
            .iter()
            .enumerate()
            .skip(header.map_or(0, |at| at + 1))
        {
            let person = columns.person(row);
            // Canvas puts rows such as "Points Possible" among the students.
            let is_student = if columns.ids.is_empty() {
                !person.name.is_empty()
            } else {
                !person.ids.is_empty()
            };
            if is_student && (first_participant.is_none() || person.numbered_by.is_some()) {
                rows.push((at, columns.arrival(row)));
                people.push(person);
            }
        }
        let mut summaries = Vec::new();
        while let Some((&(position, _), person)) = rows.last().zip(people.last())
            && is_a_summary(&sheet.rows[position], person)
        {
            summaries.push(position);
            rows.pop();
            people.pop();
        }
        let tells_times = columns.handed_in.is_some() || columns.status.is_some();
        Self {
            header,
            rows,
            people,
            tells_times,
            summaries,
        }
    }

    pub fn is_moodle_worksheet(&self) -> bool {
        self.people
            .first()
            .is_some_and(|person| person.numbered_by == Some(Numbering::Moodle))
    }
}

impl Arrival {
    /// Adds what a sheet says. The first time stays, as that of the graded work, and the longest extension counts.
    pub fn learn(&mut self, other: Self) {
        self.is_flagged_late |= other.is_flagged_late;
        self.handed_in = self.handed_in.or(other.handed_in);
        self.extension = self
            .extension
            .into_iter()
            .chain(other.extension)
            .max_by_key(|own| own.on_the_clock());
    }
}

impl Person {
    pub fn id(&self) -> &str {
        self.ids.first().unwrap_or(&self.name)
    }
}

#[derive(Default)]
struct Columns {
    ids: Vec<usize>,
    names: Vec<Option<usize>>,
    team: Option<usize>,
    handed_in: Option<usize>,
    status: Option<usize>,
    is_canvas: bool,
}

impl Columns {
    fn of(header: &SheetRow, is_moodle: bool) -> Self {
        let mut ids: Vec<usize> = is_moodle.then_some(0).into_iter().collect();
        ids.extend(
            ID_HEADINGS
                .iter()
                .filter_map(|heading| header.column(&[heading]))
                .filter(|&at| at > 0 || !is_moodle),
        );
        let names = match header.column(LAST_NAME_HEADINGS) {
            Some(last) => vec![header.column(FIRST_NAME_HEADINGS), Some(last)],
            None => vec![header.column(NAME_HEADINGS)],
        };
        let is_of_submission = |cell: &String| {
            SUBMISSION_WORDS
                .iter()
                .any(|end| cell.trim().to_lowercase().ends_with(end))
        };
        Self {
            is_canvas: header.column(&["id"]).is_some()
                && header.column(&["student", "lastname"]).is_some()
                && header
                    .column(&["section", "sis user id", "sis login id"])
                    .is_some(),
            team: header.column(TEAM_HEADINGS),
            handed_in: header.cells.iter().position(is_of_submission),
            status: header.column(STATUS_HEADINGS).filter(|_| is_moodle),
            ids,
            names,
        }
    }

    fn person(&self, row: &SheetRow) -> Person {
        let words: Vec<&str> = self
            .names
            .iter()
            .flat_map(|&column| row.cell(column).split_whitespace())
            .collect();
        // Brightspace starts its ids with `#`.
        let id = |&column: &usize| {
            participant(row.cell(column)).unwrap_or(row.cell(column).trim_start_matches('#'))
        };
        let first = row.cell(self.ids.first().copied());
        let numbered_by = match participant(first) {
            Some(_) => Some(Numbering::Moodle),
            None => (self.is_canvas && !first.is_empty()).then_some(Numbering::Canvas),
        };
        let ids = self
            .ids
            .iter()
            .map(id)
            .filter(|id| !id.is_empty())
            .map(str::to_owned)
            .collect();
        Person {
            ids,
            name: words.join(" ").nfc().collect(),
            team: row.cell(self.team).to_owned(),
            numbered_by,
        }
    }

    /// Moodle's status is like "Submitted for grading - 2 hours late - Extension granted until: DATE".
    fn arrival(&self, row: &SheetRow) -> Arrival {
        let status = row.cell(self.status);
        let extension = status.split(" - ").find_map(|part| {
            part.split_once(": ")
                .map_or(part, |(_, date)| date)
                .parse()
                .ok()
        });
        // With an extension that we cannot read, the time would give a penalty that may not be due.
        let hides_one = extension.is_none()
            && status.contains(':')
            && status.contains(|own: char| own.is_ascii_digit());
        Arrival {
            is_flagged_late: text::folded(status)
                .split(' ')
                .any(|word| LATE_WORDS.contains(&word)),
            handed_in: row.cell(self.handed_in).parse().ok().filter(|_| !hides_one),
            extension,
        }
    }
}

/// A row such as `Total,25` or `Class average`. A student whose login is such a word has a name beside it.
fn is_a_summary(row: &SheetRow, person: &Person) -> bool {
    let first_cell = row
        .cells
        .iter()
        .map(|cell| text::folded(cell))
        .find(|cell| !cell.is_empty())
        .unwrap_or_default();
    let labels = [first_cell, text::folded(person.id())];
    let Some(label) = labels.iter().find(|cell| is_a_summarys_label(cell)) else {
        return false;
    };
    let has_a_name_beside =
        person.name.starts_with(char::is_alphabetic) && text::folded(&person.name) != *label;
    !has_a_name_beside
}

fn is_a_summarys_label(cell: &str) -> bool {
    let is_filler = |word: &&str| {
        ["grand", "class", "students", "of"].contains(word) || word.parse::<f64>().is_ok()
    };
    let words: Vec<&str> = cell.split(' ').filter(|word| !is_filler(word)).collect();
    matches!(words[..], [word] if SUMMARY_WORDS.contains(&word))
}

/// The number in Moodle's "Participant 12", in any of its languages.
pub(super) fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|own: char| own.is_ascii_digit());
    let starts = [
        "particip",
        "partecip",
        "teilnehmer",
        "deelnemer",
        "deltag",
        "deltak",
        "uczestnik",
        "osallistuja",
        "участник",
    ];
    (word.len() < cell.len()
        && starts
            .iter()
            .any(|start| word.to_lowercase().starts_with(start)))
    .then(|| &cell[word.len()..])
}
