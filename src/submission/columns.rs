//! Recognises the columns of a roster or a gradebook by their headings, in several languages, and
//! reads a student from a row.

use unicode_normalization::UnicodeNormalization;

use super::arrival::Arrival;
use super::person::{Numbering, Person, moodle_participant_number};
use crate::moment::Moment;
use crate::sheet::SheetRow;
use crate::text;

/// The headings of the columns that hold an id, in order of preference. A sheet may have several of
/// these columns. The first gives a student's main id, but each of them identifies the student.
#[rustfmt::skip]
pub const ID_HEADINGS: &[&str] = &[
    "id", "identifier", "identificador", "student id", "studentid", "canvas user id", "user id",
    "orgdefinedid", "username", "user name", "login", "usuari", "usuario", "identifiant",
    "benutzername", "github username", "sis login id", "sis user id", "sid", "id number",
    "student number", "roster identifier", "email", "email address",
];
#[rustfmt::skip]
const FULL_NAME_HEADINGS: &[&str] = &[
    "name", "full name", "student", "student name", "nom", "nom complet", "nombre",
    "nombre completo", "nome completo", "vollständiger name", "izen osoa",
];
/// Beside a column of last names, a heading such as "name" means the first name only.
#[rustfmt::skip]
const FIRST_NAME_HEADINGS: &[&str] = &[
    "first name", "firstname", "given name", "name", "nom", "nombre",
];
#[rustfmt::skip]
const LAST_NAME_HEADINGS: &[&str] = &[
    "last name", "lastname", "surname", "family name", "cognoms", "apellidos",
];
#[rustfmt::skip]
const TEAM_HEADINGS: &[&str] = &[
    "group", "group name", "team", "grup", "grupo", "groupe", "gruppe", "gruppo", "taldea",
];

/// Moodle has the time of a submission under "Last modified (submission)". These are the endings of
/// that heading in several languages.
#[rustfmt::skip]
const HANDED_IN_ENDINGS: &[&str] = &[
    "submission)", "tramesa)", "entrega)", "envío)", "abgabe)", "travail remis)", "consegna)",
    "envio)", "submissão)", "bidalketa)",
];
const STATUS_HEADINGS: &[&str] = &["status", "estat", "estado", "statut", "stato", "egoera"];

#[rustfmt::skip]
const DUE_HEADINGS: &[&str] = &[
    "due date", "data de venciment", "fecha de entrega", "data de entrega", "data limite",
    "entregatze-data", "fälligkeitsdatum", "date de remise", "date limite", "termine consegne",
];
/// The words with which Moodle's status says that a submission is late.
#[rustfmt::skip]
const LATE_WORDS: &[&str] = &[
    "late", "tard", "tarde", "retard", "retraso", "spat", "verspatet", "ritardo", "spater",
    "despues", "atrasado", "atraso", "depois", "berandu", "beranduago", "laat",
];

/// The headings of the columns that say who a student is. A header row has at least one of them.
pub fn identifying_headings() -> Vec<&'static str> {
    [ID_HEADINGS, FULL_NAME_HEADINGS, LAST_NAME_HEADINGS].concat()
}

/// The indices of the columns that describe a student.
#[derive(Default)]
pub struct Columns {
    /// The columns with ids, in order of preference.
    ids: Vec<usize>,
    /// This column has the first name if there is a `last_name` column, and otherwise the full
    /// name.
    name: Option<usize>,
    last_name: Option<usize>,
    team: Option<usize>,
    handed_in: Option<usize>,
    /// Moodle's description of the submission, which mentions lateness and extensions.
    status: Option<usize>,
    /// Moodle's deadline for each student.
    due: Option<usize>,
    /// Whether the sheet is a Canvas gradebook, whose first id is Canvas's number for the student.
    is_canvas: bool,
}

impl Columns {
    pub fn from_header(header: &SheetRow, is_moodle: bool) -> Self {
        let mut ids: Vec<usize> = ID_HEADINGS
            .iter()
            .filter_map(|heading| header.column(&[heading]))
            .collect();
        let mut status = None;
        let mut due = None;
        if is_moodle {
            // Moodle's first column has the main id, whatever its heading, so it is listed first.
            let first_column = 0;
            ids.retain(|&column| column != first_column);
            ids.insert(0, first_column);
            status = header.column(STATUS_HEADINGS);
            due = header.column(DUE_HEADINGS);
        }

        let last_name = header.column(LAST_NAME_HEADINGS);
        let name = match last_name {
            Some(_) => header.column(FIRST_NAME_HEADINGS),
            None => header.column(FULL_NAME_HEADINGS),
        };
        Self {
            ids,
            name,
            last_name,
            team: header.column(TEAM_HEADINGS),
            handed_in: header
                .cells
                .iter()
                .position(|cell| is_handed_in_heading(cell)),
            status,
            due,
            is_canvas: is_canvas_header(header),
        }
    }

    /// The columns of a sheet with no headings: an id, and then a name.
    pub fn without_header() -> Self {
        Self {
            ids: vec![0],
            name: Some(1),
            ..Self::default()
        }
    }

    pub fn has_ids(&self) -> bool {
        !self.ids.is_empty()
    }

    /// Whether some column says when a submission was handed in.
    pub fn has_times(&self) -> bool {
        self.handed_in.is_some() || self.status.is_some()
    }

    /// The first cell of a row that should hold a time, and holds something else with digits.
    pub fn unreadable_time<'a>(&self, row: &'a SheetRow) -> Option<&'a str> {
        let cells = [row.cell(self.handed_in), row.cell(self.due)];
        cells
            .into_iter()
            .find(|cell| has_digit(cell) && cell.parse::<Moment>().is_err())
    }

    pub fn read_person(&self, row: &SheetRow) -> Person {
        let ids = self
            .ids
            .iter()
            .map(|&column| id_in_cell(row.cell(column)))
            .filter(|id| !id.is_empty())
            .map(str::to_owned)
            .collect();

        let mut name_words: Vec<&str> = row.cell(self.name).split_whitespace().collect();
        name_words.extend(row.cell(self.last_name).split_whitespace());
        let name = name_words.join(" ");

        Person {
            ids,
            // NFC is the Unicode form in which a letter and its accent are one character.
            name: name.nfc().collect(),
            team: row.cell(self.team).to_owned(),
            numbered_by: self.platform_of_main_id(row),
        }
    }

    /// The platform that assigned the main id in a row, or `None` if the sheet does not show that.
    fn platform_of_main_id(&self, row: &SheetRow) -> Option<Numbering> {
        let main_id_cell = row.cell(self.ids.first().copied());
        if moodle_participant_number(main_id_cell).is_some() {
            Some(Numbering::Moodle)
        } else if self.is_canvas && !main_id_cell.is_empty() {
            Some(Numbering::Canvas)
        } else {
            None
        }
    }

    /// Reads when a student handed in, whether that was late, and any extension of their deadline.
    /// Moodle's status is like "Submitted for grading - 2 hours late - Extension granted until:
    /// DATE".
    pub fn read_arrival(&self, row: &SheetRow) -> Arrival {
        let status = row.cell(self.status);
        // `plain_words` removes letter case, accents and punctuation.
        let is_flagged_late = text::plain_words(status)
            .split(' ')
            .any(|word| LATE_WORDS.contains(&word));
        let extension = status.split(" - ").find_map(parse_date_after_label);

        // The status may grant an extension in a form that cannot be parsed. The time of submission
        // is then ignored too, or else a student who met the extension would be penalised as late.
        let seems_to_hold_a_date = status.contains(':') && has_digit(status);
        let has_unreadable_extension = seems_to_hold_a_date && extension.is_none();
        let handed_in = if has_unreadable_extension || self.unreadable_time(row).is_some() {
            None
        } else {
            row.cell(self.handed_in).parse().ok()
        };

        Arrival {
            is_flagged_late,
            handed_in,
            extension,
            platform_due: row.cell(self.due).parse().ok(),
        }
    }
}

fn has_digit(cell: &str) -> bool {
    cell.contains(|character: char| character.is_ascii_digit())
}

/// Whether the header has the columns that are typical of a gradebook from Canvas.
fn is_canvas_header(header: &SheetRow) -> bool {
    let has_any = |headings: &[&str]| header.column(headings).is_some();
    has_any(&["id"])
        && has_any(&["student", "lastname"])
        && has_any(&["section", "sis user id", "sis login id"])
}

fn is_handed_in_heading(cell: &str) -> bool {
    let heading = cell.trim().to_lowercase();
    HANDED_IN_ENDINGS
        .iter()
        .any(|ending| heading.ends_with(ending))
}

/// Removes what a platform puts before an id. Moodle's "Participant 12" and Brightspace's "#12"
/// both give "12".
fn id_in_cell(cell: &str) -> &str {
    moodle_participant_number(cell).unwrap_or(cell.trim_start_matches('#'))
}

/// Parses the date in "Extension granted until: DATE". The label and its colon may be missing.
fn parse_date_after_label(phrase: &str) -> Option<Moment> {
    let date = match phrase.split_once(": ") {
        Some((_label, date)) => date,
        None => phrase,
    };
    date.parse().ok()
}
