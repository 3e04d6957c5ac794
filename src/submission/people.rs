//! Finds the students among the rows of a sheet, which is a roster or a platform's gradebook.

use super::arrival::Arrival;
use super::columns::{self, Columns};
use super::person::{Numbering, Person, moodle_participant_number};
use crate::sheet::{Sheet, SheetRow};
use crate::text;

/// The words that label a row which sums up the rows above it.
#[rustfmt::skip]
const SUMMARY_WORDS: &[&str] = &[
    "total", "totals", "totale", "totaal", "gesamt", "summe", "sum", "count", "average", "mean",
    "mitjana", "promedio", "moyenne", "durchschnitt",
];
/// The words that may stand beside a summary word, as in "Grand total".
const FILLER_WORDS: &[&str] = &["grand", "class", "students", "of"];

const MAX_QUOTED_TIME_CHARS: usize = 60;

/// The students in a sheet.
pub struct StudentsInSheet {
    pub people: Vec<Person>,
    /// This list runs parallel to `people`. Each pair is the index of the person's row in the
    /// sheet, and the time of submission that the row gives.
    pub rows: Vec<(usize, Arrival)>,
    /// The index of the row with the headings, if there is one.
    pub header_row: Option<usize>,
    /// Whether the sheet has a column that says when each submission arrived.
    pub has_time_column: bool,
    /// Why the times in Moodle's worksheet are not all read, if they are not.
    pub warning_about_times: Option<String>,
    /// The indices of the rows at the end, such as `Total`, that only look like students.
    pub(super) summary_rows: Vec<usize>,
}

impl StudentsInSheet {
    /// Reads the students from a sheet.
    pub fn from_sheet(sheet: &Sheet) -> Self {
        // Moodle's worksheet is known by its first column, which has cells like "Participant 12".
        let first_moodle_row = sheet
            .rows
            .iter()
            .position(|row| moodle_participant_number(row.cell(0)).is_some());
        let is_moodle = first_moodle_row.is_some();

        let header_row = find_header(sheet, first_moodle_row);
        let columns = match header_row {
            Some(index) => Columns::from_header(&sheet.rows[index], is_moodle),
            None => Columns::without_header(),
        };
        let first_data_row = match header_row {
            Some(index) => index + 1,
            None => 0,
        };

        let mut students = Self {
            people: Vec::new(),
            rows: Vec::new(),
            header_row,
            has_time_column: columns.has_times(),
            warning_about_times: None,
            summary_rows: Vec::new(),
        };
        for (row_index, row) in sheet.rows.iter().enumerate().skip(first_data_row) {
            let person = columns.read_person(row);
            // In Moodle's worksheet, every student has a participant number from the platform.
            let is_student = if is_moodle {
                !person.ids.is_empty() && person.has_platform_number()
            } else if columns.has_ids() {
                // This skips rows such as Canvas's "Points Possible", which have a name but no id.
                !person.ids.is_empty()
            } else {
                !person.name.is_empty()
            };
            if is_student {
                students.people.push(person);
                students.rows.push((row_index, columns.read_arrival(row)));
            }
        }
        students.remove_summary_rows(sheet);
        students.forget_common_deadline();
        if is_moodle {
            students.warning_about_times = students.explain_unread_times(sheet, &columns);
        }
        students
    }

    /// The index of the sheet's row for the person who is at `person_index` in `people`.
    pub fn row_index_of(&self, person_index: usize) -> usize {
        let (row_index, _arrival) = self.rows[person_index];
        row_index
    }

    /// Whether the row of the sheet that has this index is a student's.
    pub fn is_student_row(&self, row_index: usize) -> bool {
        self.rows
            .iter()
            .any(|&(student_row_index, _)| student_row_index == row_index)
    }

    pub fn is_moodle_worksheet(&self) -> bool {
        self.people
            .first()
            .is_some_and(|person| person.numbered_by == Some(Numbering::Moodle))
    }

    /// The earliest deadline in a sheet is nobody's extension if most students have it. The teacher may
    /// keep the platform open for longer than their `due` says.
    fn forget_common_deadline(&mut self) {
        let deadlines = || {
            self.rows
                .iter()
                .filter_map(|(_, arrival)| arrival.platform_due)
        };
        let earliest = deadlines().min_by_key(|deadline| deadline.local_datetime());
        let count = deadlines()
            .filter(|&deadline| Some(deadline) == earliest)
            .count();
        if count < 2 || 2 * count <= self.rows.len() {
            return;
        }
        for (_, arrival) in &mut self.rows {
            arrival
                .platform_due
                .take_if(|deadline| Some(*deadline) == earliest);
        }
    }

    fn explain_unread_times(&self, sheet: &Sheet, columns: &Columns) -> Option<String> {
        const REMEDY: &str =
            "if lateness counts, download the worksheet with Moodle set to English";
        let mut rows = self.rows.iter().map(|&(index, _)| &sheet.rows[index]);
        if !columns.has_times() {
            let row_with_time =
                rows.find(|row| row.cells.iter().any(|cell| has_clock_time(cell)))?;
            let location = sheet.location_of(row_with_time);
            return Some(format!(
                "{location}: the headings are in a language that fleetgrade does not know, so the \
                 times are not read; {REMEDY}"
            ));
        }
        rows.find_map(|row| {
            let time = text::one_line(columns.unreadable_time(row)?, MAX_QUOTED_TIME_CHARS);
            let location = sheet.location_of(row);
            Some(format!(
                "{location}: times such as `{time}` cannot be read; {REMEDY}"
            ))
        })
    }

    /// Takes rows such as `Total` off the end of the list, and records them in `summary_rows`.
    fn remove_summary_rows(&mut self, sheet: &Sheet) {
        while let Some(person) = self.people.last()
            && let Some(&(row_index, _)) = self.rows.last()
            && is_summary_row(&sheet.rows[row_index], person)
        {
            self.people.pop();
            self.rows.pop();
            self.summary_rows.push(row_index);
        }
        // The rows were collected from the bottom up.
        self.summary_rows.reverse();
    }
}

/// Whether a cell has a time of day, such as `23:58`.
fn has_clock_time(cell: &str) -> bool {
    let is_clock = |three: &[u8]| matches!(three, [b'0'..=b'9', b':', b'0'..=b'9']);
    cell.as_bytes().windows(3).any(is_clock)
}

/// The index of the row with the headings.
fn find_header(sheet: &Sheet, first_moodle_row: Option<usize>) -> Option<usize> {
    // Moodle's headings may be in any language, so they are found as the row above the students.
    if let Some(first_student) = first_moodle_row {
        let rows_above = &sheet.rows[..first_student];
        if let Some(index) = rows_above.iter().rposition(|row| !row.is_empty()) {
            return Some(index);
        }
    }
    sheet.header_index(&columns::identifying_headings())
}

/// Whether a row, which was read as `person`, is really a summary such as `Total,25`.
fn is_summary_row(row: &SheetRow, person: &Person) -> bool {
    let first_filled_cell = row
        .cells
        .iter()
        .map(|cell| text::plain_words(cell))
        .find(|cell| !cell.is_empty())
        .unwrap_or_default();
    // A word such as "Total" may stand at the start of the row, or in the column of the ids.
    let possible_labels = [first_filled_cell, text::plain_words(person.id())];
    let Some(label) = possible_labels.iter().find(|cell| is_summary_label(cell)) else {
        return false;
    };

    // A real student may have a login such as `sum`, but then has a name beside it.
    let has_a_name_beside =
        person.name.starts_with(char::is_alphabetic) && text::plain_words(&person.name) != *label;
    !has_a_name_beside
}

/// Whether a cell is a single summary word, apart from filler words and numbers. Examples are
/// "grand total" and "average of 25 students".
fn is_summary_label(cell: &str) -> bool {
    let main_words: Vec<&str> = cell
        .split(' ')
        .filter(|word| !FILLER_WORDS.contains(word) && word.parse::<f64>().is_err())
        .collect();
    matches!(main_words[..], [word] if SUMMARY_WORDS.contains(&word))
}
