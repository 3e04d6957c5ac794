//! Finds where the marks belong in a gradebook, which is a sheet downloaded from Canvas, Moodle,
//! Blackboard or Brightspace. It also finds the highest possible mark, which each platform puts in
//! a different place.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;

use crate::sheet::{Notation, Sheet, SheetRow};
use crate::submission::StudentsInSheet;
use crate::text;

const UNKNOWN_PLATFORM: &str =
    "this is no gradebook of Canvas, Moodle, Blackboard or Brightspace; download one";

/// Moodle's heading for the marks, in each of its languages.
const MOODLE_GRADE_HEADINGS: &[&str] = &[
    "grade",
    "qualificació",
    "calificación",
    "bewertung",
    "note",
    "nota",
    "valutazione",
];
/// How the word "comment" starts in each of Moodle's languages.
const COMMENT_WORDS: &[&str] = &["comment", "coment", "komment"];

/// Matches a heading that holds an assignment's title and its highest mark.
static HEADING_WITH_MAXIMUM: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(concat!(
        r"(?i)^(?<title>.*?) ?(?:",
        // Blackboard writes `Lab [Total Pts: 10] |664617`.
        r"\[Total Pts: (?:up to )?(?<blackboard_maximum>[\d.,]+)",
        "|",
        // Brightspace writes `Lab Points Grade <Numeric MaxPoints:10>`, or only `Lab Points Grade`.
        r" Points Grade(?: <.*MaxPoints: ?(?<brightspace_maximum>[\d.,]+))?",
        ")",
    ))
});

/// Where and how the marks are to be written in one gradebook.
pub struct SheetLayout {
    pub grade_column: usize,
    /// The column for feedback, which only Moodle's worksheet has.
    pub comment_column: Option<usize>,
    /// Whether the sheet writes numbers with a decimal point or a decimal comma.
    pub notation: Notation,
    maximum_place: MaximumPlace,
}

/// Where a gradebook states the highest possible mark.
#[derive(Clone, Copy)]
enum MaximumPlace {
    /// Canvas has a row "Points Possible", with this index.
    Row(usize),
    /// Moodle has a column "Maximum grade", with this index.
    Column(usize),
    /// Blackboard and Brightspace put the maximum into the heading of the marks.
    Heading { header_row: usize },
}

/// The places in a gradebook that hold numbers, as found for one platform.
struct NumberColumns {
    grade_column: usize,
    maximum_place: MaximumPlace,
    /// More columns with numbers. They show whether the sheet uses a decimal point or a comma.
    sample_columns: Vec<usize>,
}

impl SheetLayout {
    /// Recognises the platform's layout. `students` are the students that were found in the sheet.
    /// `column_name` is the teacher's choice of the column for the marks, if they made one.
    pub fn find(
        sheet: &Sheet,
        students: &StudentsInSheet,
        column_name: Option<&str>,
    ) -> Result<Self> {
        let header_row = students.header_row.context(UNKNOWN_PLATFORM)?;
        let header = &sheet.rows[header_row];

        let comment_column = if students.is_moodle_worksheet() {
            header
                .cells
                .iter()
                .rposition(|cell| is_feedback_heading(cell))
        } else {
            None
        };
        let number_columns = if students.is_moodle_worksheet() {
            moodle_columns(header, column_name)?
        } else if !columns_with_maximum_in_heading(header).is_empty() {
            blackboard_or_brightspace_columns(header, header_row, column_name)?
        } else if is_canvas_header(header) {
            canvas_columns(sheet, students, header_row, column_name)?
        } else {
            bail!(UNKNOWN_PLATFORM);
        };

        // The numbers that are in the sheet already show which notation the marks must have.
        let mut number_cells = Vec::new();
        for row in &sheet.rows[header_row + 1..] {
            for &column in &number_columns.sample_columns {
                number_cells.push(row.cell(column));
            }
            number_cells.push(row.cell(number_columns.grade_column));
        }
        Ok(Self {
            grade_column: number_columns.grade_column,
            comment_column,
            notation: Notation::detect(number_cells.into_iter(), sheet.separator),
            maximum_place: number_columns.maximum_place,
        })
    }

    pub fn is_moodle(&self) -> bool {
        // Only Moodle has a column for the maximum.
        matches!(self.maximum_place, MaximumPlace::Column(_))
    }

    /// The highest possible mark for the student in the row `student_row`, or `None` if the sheet
    /// does not state it.
    pub fn maximum_mark(&self, sheet: &Sheet, student_row: usize) -> Result<Option<f64>> {
        // First the row is chosen, and then the text within that row.
        let row_index = match self.maximum_place {
            MaximumPlace::Row(points_row) => points_row,
            MaximumPlace::Column(_) => student_row,
            MaximumPlace::Heading { header_row } => header_row,
        };
        let row = &sheet.rows[row_index];
        let stated_maximum = match self.maximum_place {
            MaximumPlace::Row(_) => Some(row.cell(self.grade_column)),
            MaximumPlace::Column(column) => Some(row.cell(column)),
            MaximumPlace::Heading { .. } => maximum_in_heading(row.cell(self.grade_column)),
        };
        let Some(maximum_text) = stated_maximum else {
            return Ok(None);
        };

        match self.notation.parse(maximum_text) {
            Some(maximum) if maximum > 0.0 => Ok(Some(maximum)),
            // A missing or odd maximum suggests that the wrong column was chosen for the marks.
            _ => bail!(
                "{}: the highest mark must be a number above 0, not `{maximum_text}`; check \
                 --column",
                sheet.location_of(row)
            ),
        }
    }
}

fn moodle_columns(header: &SheetRow, column_name: Option<&str>) -> Result<NumberColumns> {
    let likely_column: Option<usize> = header.column(MOODLE_GRADE_HEADINGS);
    let grade_column = choose_grade_column(header, column_name, likely_column.as_slice())?;
    // Only the English heading is known. In any other language, the maximum is taken to be in the
    // column after the marks.
    let maximum_column = header
        .column(&["maximum grade"])
        .unwrap_or(grade_column + 1);
    Ok(NumberColumns {
        grade_column,
        maximum_place: MaximumPlace::Column(maximum_column),
        sample_columns: vec![maximum_column],
    })
}

/// Whether a heading is Moodle's "Feedback comments". "Submission comments" are the student's.
fn is_feedback_heading(cell: &str) -> bool {
    let heading = text::plain_words(cell);
    let mentions_comments = COMMENT_WORDS.iter().any(|word| heading.contains(word));
    mentions_comments && !heading.contains("submission")
}

fn blackboard_or_brightspace_columns(
    header: &SheetRow,
    header_row: usize,
    column_name: Option<&str>,
) -> Result<NumberColumns> {
    let assignment_columns = columns_with_maximum_in_heading(header);
    Ok(NumberColumns {
        grade_column: choose_grade_column(header, column_name, &assignment_columns)?,
        maximum_place: MaximumPlace::Heading { header_row },
        sample_columns: assignment_columns,
    })
}

fn columns_with_maximum_in_heading(header: &SheetRow) -> Vec<usize> {
    columns_where(header, |heading| HEADING_WITH_MAXIMUM.is_match(heading))
}

fn maximum_in_heading(heading: &str) -> Option<&str> {
    let captures = HEADING_WITH_MAXIMUM.captures(heading)?;
    let maximum = captures
        .name("blackboard_maximum")
        .or(captures.name("brightspace_maximum"))?;
    Some(maximum.as_str())
}

fn is_canvas_header(header: &SheetRow) -> bool {
    // `column` finds a column that has any one of the given headings.
    let has_id = header.column(&["id"]).is_some();
    let has_name_or_section = header.column(&["student", "lastname", "section"]).is_some();
    has_id && has_name_or_section
}

/// Finds the assignments in a Canvas gradebook. They are the columns that have a number in the row
/// "Points Possible".
///
/// That name may be in any language. So the row is recognised as the first row that holds numbers
/// and is not a student's.
fn canvas_columns(
    sheet: &Sheet,
    students: &StudentsInSheet,
    header_row: usize,
    column_name: Option<&str>,
) -> Result<NumberColumns> {
    let header = &sheet.rows[header_row];
    for (row_index, row) in sheet.rows.iter().enumerate().skip(header_row + 1) {
        let is_student = students.is_student_row(row_index);
        let columns_with_numbers: Vec<usize> = (0..header.cells.len())
            .filter(|&column| Notation::default().parse(row.cell(column)).is_some())
            .collect();
        if !is_student && !columns_with_numbers.is_empty() {
            return Ok(NumberColumns {
                grade_column: choose_grade_column(header, column_name, &columns_with_numbers)?,
                maximum_place: MaximumPlace::Row(row_index),
                sample_columns: columns_with_numbers,
            });
        }
    }
    bail!("it has no `Points Possible` row to scale the marks to; export it again")
}

/// Chooses the column that the teacher has named. If they named none, there must be exactly one of
/// the `likely_columns`.
fn choose_grade_column(
    header: &SheetRow,
    column_name: Option<&str>,
    likely_columns: &[usize],
) -> Result<usize> {
    let candidates = match column_name {
        Some(name) => columns_named(header, name),
        None => likely_columns.to_vec(),
    };
    match candidates[..] {
        [column] => Ok(column),
        _ => bail!(
            "name the column for the marks with --column; the columns are: {}",
            header.cells.join(" | ")
        ),
    }
}

/// The columns whose whole heading is `name`, or else the columns whose assignment has that title.
fn columns_named(header: &SheetRow, name: &str) -> Vec<usize> {
    // Both sides are reduced to plain words, so that letter case and punctuation do not matter.
    let plain_name = text::plain_words(name);
    let whole_matches = columns_where(header, |heading| text::plain_words(heading) == plain_name);
    if !whole_matches.is_empty() {
        return whole_matches;
    }
    columns_where(header, |heading| {
        text::plain_words(assignment_title(heading)) == plain_name
    })
}

/// Removes what a platform adds to an assignment's title. Both Blackboard's `Lab [Total Pts: 10]`
/// and Canvas's `Lab (4567)` give `Lab`.
fn assignment_title(heading: &str) -> &str {
    if let Some(captures) = HEADING_WITH_MAXIMUM.captures(heading)
        && let Some(title) = captures.name("title")
    {
        return title.as_str();
    }
    match heading.rsplit_once(" (") {
        Some((title, _number)) => title,
        None => heading,
    }
}

/// The indices of the columns whose heading meets a condition.
fn columns_where(header: &SheetRow, condition: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..header.cells.len())
        .filter(|&column| condition(header.cell(column)))
        .collect()
}
