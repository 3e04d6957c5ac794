//! Reads the CSV files in which a teacher overrides marks.
//!
//! Each row names a student, and gives a score, an adjustment, a comment or another deadline. It
//! may also say that the teacher has checked the student's mark.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::log::Log;
use crate::marks::{Override, RubricPart};
use crate::moment::Moment;
use crate::results::Column;
use crate::sheet::{self, Sheet, SheetRow};
use crate::store::{self, OverrideRow};
use crate::submission::ID_HEADINGS;
use crate::{files, text};

/// The newest `format` of an overrides file that this release can read.
const NEWEST_FORMAT: u32 = 1;

// The headings that each column may have. Messages call a column by its first heading.
const SCORE: &[&str] = Column::Score.fixed_headings();
const COMMENT: &[&str] = Column::Comment.fixed_headings();
const WAIVE_LATE: &[&str] = Column::WaiveLate.fixed_headings();
const CHECKED: &[&str] = Column::Checked.fixed_headings();
const PROBLEM: &[&str] = &["problem"];
const MEMBER: &[&str] = &["member"];
const ADJUST: &[&str] = Column::Adjust.fixed_headings();
const DUE: &[&str] = Column::Due.fixed_headings();
/// This column corrects the time at which the student handed in.
const HANDED_IN: &[&str] = Column::HandedIn.fixed_headings();
const FORMAT: &[&str] = &["format"];
/// A student's name is read only in a row that has no id.
const NAME: &[&str] = &["name"];

/// The columns that say something about a student's mark.
const DECISION_COLUMNS: &[&[&str]] = &[SCORE, COMMENT, WAIVE_LATE, CHECKED, ADJUST, DUE, HANDED_IN];
const OTHER_COLUMNS: &[&[&str]] = &[ID_HEADINGS, NAME, MEMBER, PROBLEM, FORMAT];

const COLUMNS_HELP: &str = "the columns are id, and any of score, adjust, comment, checked, due, \
                            handed-in, waive-late, problem, member and the parts of the rubric";

/// The typographic minus sign, which some spreadsheets write in place of a hyphen.
const UNICODE_MINUS: char = '−';

/// Reads the rows of all the files. There may be several files, one from each person who marks.
/// Returns `None` if no file is given.
pub fn read_overrides(
    paths: &[PathBuf],
    rubric: &[RubricPart],
    log: &dyn Log,
) -> Result<Option<Vec<OverrideRow>>> {
    if paths.is_empty() {
        return Ok(None);
    }

    let mut rows = Vec::new();
    for (file_index, path) in paths.iter().enumerate() {
        rows.extend(read_file(path, file_index, rubric, log)?);

        let earlier_paths = &paths[..file_index];
        let is_repeated = earlier_paths
            .iter()
            .any(|earlier| files::is_same_file(earlier, path));
        ensure!(
            !is_repeated,
            "{} is given twice, which would double its adjustments; give it once",
            path.display()
        );
    }
    Ok(Some(rows))
}

fn read_file(
    path: &Path,
    file_index: usize,
    rubric: &[RubricPart],
    log: &dyn Log,
) -> Result<Vec<OverrideRow>> {
    // Its adjustments would count twice.
    ensure!(
        !store::is_marks_sheet(path),
        "{} is a marks.csv; save it in the results folder under that name, and give no --overrides",
        path.display()
    );
    let sheet = Sheet::read(path)?;
    let header_index = sheet
        .header_index(ID_HEADINGS)
        .or_else(|| sheet.header_index(NAME))
        .with_context(|| format!("{} has no header; {COLUMNS_HELP}", path.display()))?;
    let header = &sheet.rows[header_index];
    let rows = &sheet.rows[header_index + 1..];

    // The optional column `format` gives the version of the file's layout. It is checked before the
    // headings, since a newer version may have columns that this release does not know.
    for row in rows {
        let format_cell = row.cell(header.column(FORMAT));
        // A cell that is missing or is not a number is accepted.
        let format_version = format_cell.parse().unwrap_or(NEWEST_FORMAT);
        files::check_format(path, format_version, NEWEST_FORMAT)?;
    }
    check_headings(header, &sheet.location_of(header), rubric, log)?;

    let mut overrides = Vec::new();
    for row in rows.iter().filter(|row| !row.is_empty()) {
        let reader = RowReader {
            header,
            row,
            location: sheet.location_of(row),
        };
        overrides.push(reader.read(file_index, rubric)?);
    }
    Ok(overrides)
}

/// A teacher may keep columns of their own. But if no column says anything about a mark, the unknown
/// one is surely misspelt, and reading the file would only wipe out the earlier overrides.
fn check_headings(
    header: &SheetRow,
    location: &str,
    rubric: &[RubricPart],
    log: &dyn Log,
) -> Result<()> {
    let part_names: Vec<&str> = rubric.iter().map(|part| part.name.as_str()).collect();
    let is_decision =
        |heading: &String| is_among(heading, DECISION_COLUMNS) || is_among(heading, &[&part_names]);
    let headings = || header.cells.iter().filter(|cell| !cell.trim().is_empty());
    let has_decisions = headings().any(is_decision);
    for heading in headings() {
        if is_decision(heading) || is_among(heading, OTHER_COLUMNS) {
            continue;
        }
        let fault = format!("{location}: `{heading}` is not a column of an overrides file");
        ensure!(has_decisions, "{fault}; {COLUMNS_HELP}");
        log.warn(&format!("{fault}, and is not read; {COLUMNS_HELP}"));
    }
    Ok(())
}

/// Whether this is the heading of one of the columns, whatever its letter case.
fn is_among(heading: &str, columns: &[&[&str]]) -> bool {
    columns
        .concat()
        .iter()
        .any(|known_heading| text::plain_words(known_heading) == text::plain_words(heading))
}

/// Reads the cells of one row by their headings.
struct RowReader<'a> {
    header: &'a SheetRow,
    row: &'a SheetRow,
    /// The file and the line, for messages.
    location: String,
}

impl RowReader<'_> {
    fn read(self, file_index: usize, rubric: &[RubricPart]) -> Result<OverrideRow> {
        self.refuse_extra_cells()?;
        self.refuse_signed_score()?;

        let teacher_override = Override {
            score: self.number(SCORE)?,
            adjustment: self.number(ADJUST)?.unwrap_or(0.0),
            due: self.moment(DUE)?,
            handed_in: self.moment(HANDED_IN)?,
            waives_late_penalty: self.says_yes(WAIVE_LATE)?,
            is_checked: self.says_yes(CHECKED)?,
            comment: self.cell(COMMENT).replace("\r\n", "\n"),
            rubric_shares: self.rubric_shares(rubric)?,
            ..Override::default()
        };
        let id_or_name = match self.cell(ID_HEADINGS) {
            "" if self.cell(NAME).is_empty() => self.cell(MEMBER),
            "" => self.cell(NAME),
            id => id,
        };
        Ok(OverrideRow {
            id: id_or_name.to_owned(),
            teacher_override,
            problem: self.cell(PROBLEM).to_owned(),
            member: self.cell(MEMBER).to_owned(),
            location: self.location,
            file_index,
        })
    }

    fn rubric_shares(&self, rubric: &[RubricPart]) -> Result<BTreeMap<String, f64>> {
        let mut shares = BTreeMap::new();
        for part in rubric {
            if let Some(points) = self.number(&[&part.name])? {
                let share = part.share_for(points).with_context(|| {
                    let max_points = text::format_number(part.points);
                    format!(
                        "{}: `{}` must be from 0 to {max_points}",
                        self.location, part.name
                    )
                })?;
                shares.insert(part.name.clone(), share);
            }
        }
        Ok(shares)
    }

    /// Refuses a row that is longer than the header, as happens when a comment has an unquoted
    /// comma.
    fn refuse_extra_cells(&self) -> Result<()> {
        let mut extra_cells = self.row.cells.iter().skip(self.header.cells.len());
        ensure!(
            extra_cells.all(|cell| cell.trim().is_empty()),
            "{}: this row has more cells than the header; put quotes around a cell with a separator",
            self.location
        );
        Ok(())
    }

    /// Refuses a score such as `+2`, which was surely meant as an adjustment.
    fn refuse_signed_score(&self) -> Result<()> {
        let score = self.cell(SCORE);
        ensure!(
            !without_leading_quote(score).starts_with(['+', '-', UNICODE_MINUS]),
            "{}: a score of `{score}` would replace the whole mark; to add or take points, use a \
             column `adjust`",
            self.location
        );
        Ok(())
    }

    fn cell(&self, headings: &[&str]) -> &str {
        self.row.cell(self.header.column(headings))
    }

    /// The number in a column, or `None` if the cell is empty.
    fn number(&self, headings: &[&str]) -> Result<Option<f64>> {
        let cell = self.cell(headings);
        if cell.is_empty() {
            return Ok(None);
        }
        let plain_text = without_leading_quote(cell).replace(UNICODE_MINUS, "-");
        let number = sheet::parse_number(&plain_text).with_context(|| {
            let column = headings[0];
            format!(
                "{}: the {column} `{cell}` is not a number; correct it",
                self.location
            )
        })?;
        Ok(Some(number))
    }

    /// The date and time in a column, or `None` if the cell is empty.
    fn moment(&self, headings: &[&str]) -> Result<Option<Moment>> {
        let cell = self.cell(headings);
        if cell.is_empty() {
            return Ok(None);
        }
        let column = headings[0];
        match cell.parse() {
            Ok(moment) => Ok(Some(moment)),
            Err(cause) => Err(anyhow!("{}: in `{column}`, {cause}", self.location)),
        }
    }

    /// Whether a column says yes. An empty cell says no.
    fn says_yes(&self, headings: &[&str]) -> Result<bool> {
        let cell = self.cell(headings);
        sheet::parse_yes_or_no(without_leading_quote(cell)).with_context(|| {
            let column = headings[0];
            format!(
                "{}: {column} must be yes or no, not `{cell}`; correct it, or leave the cell empty",
                self.location
            )
        })
    }
}

/// Turns `'+2` into `+2`. Teachers type the quote so that a spreadsheet does not see a formula.
fn without_leading_quote(cell: &str) -> &str {
    cell.trim_start_matches('\'')
}
