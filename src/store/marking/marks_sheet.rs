//! Writes `marks.csv`.
//!
//! Each row ends with a *stamp*, which says from which version of the journal it was written.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use crate::marks::{Marking, Scheme, Scope};
use crate::results::{Column, DECISION_COLUMNS, Results, Row, Subject};
use crate::sheet::safe_cell;
use crate::submission::Owner;
use crate::{files, text};

pub const MARKS_FILE: &str = "marks.csv";

pub const ID: &str = "id";
pub const NAME: &str = "name";
pub const MEMBER: &str = "member";
pub const PROBLEM: &str = "problem";
pub const STAMP: &str = "version";
/// The headings of the columns that hold no marks.
pub const RESERVED_HEADINGS: &[&str] = &[ID, NAME, MEMBER, PROBLEM, STAMP, "format"];

const STAMP_PREFIX: &str = "fg1";
const SCALE_HASH_DIGITS: usize = 4;
const CODE_HASH_DIGITS: usize = 6;
const MAX_NAME_CHARS: usize = 200;

#[derive(Default)]
pub struct Stamp {
    pub marking_id: String,
    /// Changes with the highest mark and the rubric, since the cells then mean other points.
    pub scale_hash: String,
    /// The start of the hash of the student's code at the time.
    pub code_hash: String,
    pub version: usize,
}

impl Stamp {
    fn text(results: &Results, owner: &Owner) -> String {
        let Marking { id, version, .. } = &results.marking;
        let scale = scale_hash(&results.terms.scheme);
        let code_hash = results.row_of(owner).map(Row::source_hash);
        let code = code_hash.unwrap_or_default();
        format!("{STAMP_PREFIX}-{id}-{scale}-{code:.CODE_HASH_DIGITS$}-{version}")
    }

    pub fn parse(cell: &str) -> Option<Self> {
        let lower_case_cell = cell.to_lowercase();
        let pieces = Vec::from_iter(lower_case_cell.split('-'));
        let [STAMP_PREFIX, id, scale, code, version] = pieces[..] else {
            return None;
        };
        Some(Self {
            marking_id: id.to_owned(),
            scale_hash: scale.to_owned(),
            code_hash: code.to_owned(),
            version: version.parse().ok()?,
        })
    }
}

pub fn scale_hash(scheme: &Scheme) -> String {
    let mut terms = vec![scheme.max_score.to_string()];
    terms.extend(
        scheme
            .rubric
            .iter()
            .map(|part| format!("{} {}", part.name, part.points)),
    );
    files::hash(terms)[..SCALE_HASH_DIGITS].to_owned()
}

pub fn marks_csv(results: &Results) -> Result<String> {
    let marking = &results.marking;
    let scheme = &results.terms.scheme;
    let entries = marking
        .students
        .values()
        .flat_map(|student| student.entries.values());
    let other_headings: BTreeSet<&String> =
        entries.flat_map(|entry| entry.other_cells.keys()).collect();
    let mut columns: Vec<Column> = scheme.rubric.iter().cloned().map(Column::Part).collect();
    columns.extend(DECISION_COLUMNS);
    let other_columns = other_headings
        .into_iter()
        .map(|heading| Column::with_heading(heading, &scheme.rubric));
    columns.extend(other_columns.filter(|column| matches!(column, Column::Other(_))));

    // Without a byte order mark, Excel assumes the system's encoding and garbles accents.
    let mut writer = csv::Writer::from_writer("\u{FEFF}".as_bytes().to_vec());
    let mut headings = vec![ID, NAME];
    headings.extend(columns.iter().map(Column::heading));
    headings.extend([MEMBER, PROBLEM, STAMP]);
    writer.write_record(headings)?;
    for subject in subjects(results) {
        let name = subject.owner.display_name().unwrap_or_default();
        let mut cells = vec![students_text(&subject.owner.id), students_text(&name)];
        for column in &columns {
            cells.push(protected(
                column,
                results.cell_text(marking, &subject, column),
            ));
        }
        cells.extend(match subject.scope {
            Scope::Whole => [String::new(), String::new()],
            Scope::Member(id) => [students_text(&id), String::new()],
            Scope::Problem(problem) => [String::new(), problem],
        });
        cells.push(Stamp::text(results, subject.owner));
        writer.write_record(cells)?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Each row's whole submission, followed by its members and problems that have an entry.
fn subjects(results: &Results) -> Vec<Subject<'_>> {
    let mut subjects = Vec::new();
    for owner in results.rows.iter().map(|row| &row.owner) {
        let mut scopes = BTreeSet::from([Scope::Whole]);
        if let Some(student) = results.marking.students.get(owner.marking_key()) {
            scopes.extend(student.entries.keys().cloned());
        }
        scopes.retain(|scope| match scope {
            Scope::Whole => true,
            Scope::Member(id) => owner.find_member(id).is_some(),
            Scope::Problem(name) => results.terms.problem_named(name).is_some(),
        });
        subjects.extend(scopes.into_iter().map(|scope| Subject { owner, scope }));
    }
    subjects
}

pub fn students_text(name: &str) -> String {
    safe_cell(name, MAX_NAME_CHARS)
}

/// Puts `'` before a text that a spreadsheet would turn into a formula, a number or a date of its own.
fn protected(column: &Column, cell: String) -> String {
    let is_text = matches!(
        column,
        Column::Comment | Column::Other(_) | Column::Due | Column::HandedIn
    );
    if is_text && cell.starts_with(|first: char| !first.is_alphabetic()) {
        format!("'{cell}")
    } else {
        cell
    }
}

pub fn unprotected(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}

/// Whether fleetgrade once wrote this file as a `marks.csv`.
pub fn is_marks_sheet(path: &Path) -> bool {
    let stamp_start = text::regex("(?i)fg1-[0-9a-f]{8}-");
    files::read_document(path).is_ok_and(|content| stamp_start.is_match(&content))
}
