//! Fills the marks into a sheet that the teacher downloaded from Canvas or Moodle.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::feedback::{OPENING, short_feedback};
use crate::results::{Results, Row};
use crate::sheet::{self, Sheet};
use crate::submission::{TEAM_HEADINGS, is_team};
use crate::text::{self, same_id};

const MOODLE_GRADE: &[&str] =
    &["grade", "qualificació", "calificación", "bewertung", "note", "nota", "valutazione"];

pub struct Filled {
    pub sheet: Vec<u8>,
    pub marks: usize,
    pub warnings: Vec<String>,
}

/// Where things are in one platform's sheet.
struct Plan {
    /// The rows of students, each with the ids that it knows the student by, the best first.
    students: Vec<(usize, Vec<String>)>,
    grade: usize,
    maximum: Maximum,
    comments: Option<usize>,
    team: Option<usize>,
}

impl Plan {
    /// The result of each student's row: their team's, or else their own.
    fn results_by_row<'a>(&self, sheet: &Sheet, results: &'a Results) -> Vec<Option<&'a Row>> {
        let is_team_of = |at: usize, row: &Row| is_team(row.name.as_deref(), sheet.rows[at].cell(self.team));
        // A team's number may equal any student's.
        let (teams, singles): (Vec<&Row>, Vec<&Row>) = results
            .submissions
            .iter()
            .partition(|row| self.students.iter().any(|(at, _)| is_team_of(*at, row)));
        // A login may equal another student's number, and that student's own row comes first.
        let is_free = |(rank, id): &(usize, &String)| {
            *rank == 0 || self.students.iter().all(|(_, other)| !same_id(&other[0], id))
        };
        let result = |(at, ids): &(usize, Vec<String>)| {
            let mut usable = ids.iter().enumerate().filter(is_free);
            let own = || usable.find_map(|(_, id)| singles.iter().find(|row| same_id(&row.id, id)));
            teams.iter().find(|row| is_team_of(*at, row)).or_else(own).copied()
        };
        self.students.iter().map(result).collect()
    }
}

enum Maximum {
    InRow(usize),
    InColumn(usize),
}

pub fn fill_gradebook(results: &Results, path: &Path, column: Option<&str>) -> Result<Filled> {
    let mut sheet = Sheet::read(path)?;
    let plan = plan(&sheet, column).with_context(|| path.display().to_string())?;
    let mut filled = Filled { sheet: Vec::new(), marks: 0, warnings: Vec::new() };
    let has_decimal = |sign: char| {
        sheet
            .rows
            .iter()
            .flat_map(|row| &row.cells)
            .any(|cell| cell.contains(sign) && sheet::number(cell).is_some())
    };
    let uses_commas = has_decimal(',') || (sheet.separator == b';' && !has_decimal('.'));
    let (mut placed, mut absent) = (Vec::new(), Vec::new());
    for ((at, ids), row) in plan.students.iter().zip(plan.results_by_row(&sheet, results)) {
        let Some(row) = row else {
            absent.push(&ids[0]);
            continue;
        };
        placed.push(&row.id);
        let is_excused = sheet.rows[*at].cell(plan.grade).eq_ignore_ascii_case("EX");
        let Some(score) = row.score.filter(|_| !is_excused) else {
            let cause = if is_excused { "is excused" } else { "has no mark (JE)" };
            filled
                .warnings
                .push(format!("{} {cause}, so that cell is left as it was", text::one_line(&row.id, 40)));
            continue;
        };
        let (maximum_row, maximum_column) = match plan.maximum {
            Maximum::InRow(row) => (&sheet.rows[row], plan.grade),
            Maximum::InColumn(column) => (&sheet.rows[*at], column),
        };
        let maximum = sheet::number(maximum_row.cell(maximum_column))
            .filter(|&maximum| maximum > 0.0)
            .with_context(|| {
                let found = maximum_row.cell(maximum_column);
                format!(
                    "{}: the highest mark must be a number above 0, not `{found}`; check --column",
                    sheet.place(maximum_row)
                )
            })?;
        let mark = text::number(score / row.max_score * maximum);
        let cells = &mut sheet.rows[*at].cells;
        cells.resize(cells.len().max(plan.grade.max(plan.comments.unwrap_or(0)) + 1), String::new());
        cells[plan.grade] = if uses_commas { mark.replace('.', ",") } else { mark };
        if let Some(column) = plan.comments {
            cells[column] = with_feedback(&cells[column], results, row);
        }
        filled.marks += 1;
    }
    if placed.is_empty() {
        bail!("no student in {} has a result; is it the sheet of this assignment?", path.display());
    }
    let unplaced: Vec<_> =
        results.submissions.iter().map(|row| &row.id).filter(|id| !placed.contains(id)).collect();
    for (ids, what) in [
        (absent, "are in the sheet but not in the results, and are left as they were"),
        (unplaced, "are in the results but not in the sheet"),
    ] {
        filled
            .warnings
            .extend((!ids.is_empty()).then(|| format!("these students {what}: {}", text::list(ids))));
    }
    filled.sheet = sheet.to_bytes()?;
    Ok(filled)
}

/// The teacher's own words in the cell stay, and our earlier ones go. Moodle shows the cell as HTML.
fn with_feedback(cell: &str, results: &Results, row: &Row) -> String {
    let ours = short_feedback(results, row).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("{} {ours}", cell.split(OPENING).next().unwrap_or_default().trim_end()).trim_start().to_owned()
}

fn plan(sheet: &Sheet, column: Option<&str>) -> Result<Plan> {
    let participant = |row: &sheet::Row| {
        let cell = row.cell(0);
        let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
        (word.len() < cell.len() && word.starts_with(char::is_alphabetic))
            .then(|| cell[word.len()..].to_owned())
    };
    let canvas_header = sheet
        .header(&["id"])
        .filter(|&at| sheet.rows[at].column(&["student", "lastname", "section"]).is_some());
    let moodle_header = || {
        sheet.rows.iter().position(|row| {
            participant(row).is_some() && (1..row.cells.len()).any(|at| !row.cell(at).is_empty())
        })
    };
    let header_at =
        canvas_header.or_else(|| sheet.rows[..moodle_header()?].iter().rposition(|row| !row.is_empty()));
    let header_at = header_at
        .context("this is neither a Canvas gradebook nor a Moodle grading worksheet; download one")?;
    let (header, below) = (&sheet.rows[header_at], header_at + 1..sheet.rows.len());

    if canvas_header.is_none() {
        let grade = grade_column(header, column, header.column(MOODLE_GRADE).into_iter().collect())?;
        let is_comments = |cell: &String| {
            ["comment", "coment", "komment"].iter().any(|word| text::folded(cell).contains(word))
        };
        return Ok(Plan {
            students: below.filter_map(|at| Some((at, vec![participant(&sheet.rows[at])?]))).collect(),
            grade,
            maximum: Maximum::InColumn(header.column(&["maximum grade"]).unwrap_or(grade + 1)),
            comments: header.cells.iter().rposition(is_comments),
            team: header.column(TEAM_HEADINGS),
        });
    }
    let id_columns: Vec<usize> =
        ["id", "sis user id", "sis login id"].iter().filter_map(|name| header.column(&[name])).collect();
    let is_student = |at: &usize| !sheet.rows[*at].cell(id_columns[0]).is_empty();
    let has_points = |at: &usize| {
        !is_student(at) && sheet.rows[*at].cells.iter().any(|cell| sheet::number(cell).is_some())
    };
    let points_row = below
        .clone()
        .find(has_points)
        .context("it has no `Points Possible` row to scale the marks to; export it again")?;
    let assignments =
        (0..header.cells.len()).filter(|&at| sheet::number(sheet.rows[points_row].cell(at)).is_some());
    let ids =
        |at: usize| (at, id_columns.iter().map(|&column| sheet.rows[at].cell(column).to_owned()).collect());
    Ok(Plan {
        students: below.filter(is_student).map(ids).collect(),
        grade: grade_column(header, column, assignments.collect())?,
        maximum: Maximum::InRow(points_row),
        comments: None,
        team: None,
    })
}

/// The column that the teacher names, with or without Canvas's number after it, or else the only likely one.
fn grade_column(header: &sheet::Row, name: Option<&str>, likely: Vec<usize>) -> Result<usize> {
    let named = |form: fn(&str) -> &str| -> Vec<usize> {
        (0..header.cells.len())
            .filter(|&at| Some(text::folded(form(header.cell(at)))) == name.map(text::folded))
            .collect()
    };
    let candidates = match named(|heading| heading) {
        _ if name.is_none() => likely,
        whole if whole.is_empty() => {
            named(|heading| heading.rsplit_once(" (").map_or(heading, |(title, _)| title))
        }
        whole => whole,
    };
    match candidates[..] {
        [only] => Ok(only),
        _ => bail!(
            "name the column for the marks with --column; the columns are: {}",
            header.cells.join(" | ")
        ),
    }
}
