//! Where things are in each platform's sheet.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;

use crate::sheet::{Notation, Sheet, SheetRow};
use crate::submission::People;
use crate::text;

const MOODLE_GRADE: &[&str] = &[
    "grade",
    "qualificació",
    "calificación",
    "bewertung",
    "note",
    "nota",
    "valutazione",
];

/// Blackboard's `Lab [Total Pts: 10] |664617` and Brightspace's `Lab Points Grade <Numeric MaxPoints:10>`.
static MARK_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?i)^(?<title>.*?) ?(?:\[Total Pts: (?:up to )?(?<total>[\d.,]+)| Points Grade(?: <.*MaxPoints: ?(?<most>[\d.,]+))?)",
    )
});

pub struct Columns {
    pub grade: usize,
    pub comments: Option<usize>,
    pub notation: Notation,
    maximum: MaximumIn,
}

#[derive(Clone, Copy)]
enum MaximumIn {
    /// As on Canvas.
    SheetRow(usize),
    /// As on Moodle.
    Column(usize),
    Heading(usize),
}

impl Columns {
    pub fn find(sheet: &Sheet, listed: &People, name: Option<&str>) -> Result<Self> {
        let unknown =
            "this is no gradebook of Canvas, Moodle, Blackboard or Brightspace; download one";
        let header_at = listed.header.context(unknown)?;
        let header = &sheet.rows[header_at];
        let all = 0..header.cells.len();
        let with_maximum: Vec<usize> = all
            .clone()
            .filter(|&at| MARK_HEADING.is_match(header.cell(at)))
            .collect();

        let (grade, maximum, mut numeric) = if listed.is_moodle_worksheet() {
            let grade = grade_column(header, name, header.column(MOODLE_GRADE).as_slice())?;
            let maximum = header.column(&["maximum grade"]).unwrap_or(grade + 1);
            (grade, MaximumIn::Column(maximum), vec![maximum])
        } else if !with_maximum.is_empty() {
            (
                grade_column(header, name, &with_maximum)?,
                MaximumIn::Heading(header_at),
                with_maximum,
            )
        } else if header.column(&["id"]).is_some()
            && header.column(&["student", "lastname", "section"]).is_some()
        {
            let is_number = |row: usize, column: usize| {
                Notation::default()
                    .number(sheet.rows[row].cell(column))
                    .is_some()
            };
            let has_points = |at: &usize| {
                listed.rows.iter().all(|(row, _)| row != at)
                    && all.clone().any(|column| is_number(*at, column))
            };
            let points = (header_at + 1..sheet.rows.len()).find(has_points);
            let points = points.context(
                "it has no `Points Possible` row to scale the marks to; export it again",
            )?;
            let assignments: Vec<usize> = all.filter(|&column| is_number(points, column)).collect();
            (
                grade_column(header, name, &assignments)?,
                MaximumIn::SheetRow(points),
                assignments,
            )
        } else {
            bail!(unknown);
        };
        numeric.push(grade);
        let numbers = sheet.rows[header_at + 1..]
            .iter()
            .flat_map(|row| numeric.iter().map(|&column| row.cell(column)));
        let is_feedback = |cell: &String| {
            let heading = text::folded(cell);
            ["comment", "coment", "komment"]
                .iter()
                .any(|word| heading.contains(word))
                && !heading.contains("submission")
        };
        let comments = header
            .cells
            .iter()
            .rposition(is_feedback)
            .filter(|_| matches!(maximum, MaximumIn::Column(_)));
        Ok(Self {
            grade,
            comments,
            maximum,
            notation: Notation::of(numbers, sheet.separator),
        })
    }

    pub fn is_moodle(&self) -> bool {
        matches!(self.maximum, MaximumIn::Column(_))
    }

    /// The highest mark for a row. `None` where the sheet has left it out of the heading.
    pub fn maximum(&self, sheet: &Sheet, row: usize) -> Result<Option<f64>> {
        let (row, found) = match self.maximum {
            MaximumIn::SheetRow(at) => (at, sheet.rows[at].cell(self.grade)),
            MaximumIn::Column(column) => (row, sheet.rows[row].cell(column)),
            MaximumIn::Heading(at) => {
                let heading = MARK_HEADING.captures(sheet.rows[at].cell(self.grade));
                let Some(most) = heading.and_then(|own| own.name("total").or(own.name("most")))
                else {
                    return Ok(None);
                };
                (at, most.as_str())
            }
        };
        let complaint = || {
            format!(
                "{}: the highest mark must be a number above 0, not `{found}`; check --column",
                sheet.place(&sheet.rows[row])
            )
        };
        self.notation
            .number(found)
            .filter(|&maximum| maximum > 0.0)
            .with_context(complaint)
            .map(Some)
    }
}

/// The column that the teacher names, with or without what the platform adds to it, or else the only likely one.
fn grade_column(header: &SheetRow, name: Option<&str>, likely: &[usize]) -> Result<usize> {
    fn title(heading: &str) -> &str {
        let marked = MARK_HEADING
            .captures(heading)
            .and_then(|own| own.name("title"));
        marked.map_or(
            heading
                .rsplit_once(" (")
                .map_or(heading, |(title, _)| title),
            |title| title.as_str(),
        )
    }
    let named = |form: fn(&str) -> &str| -> Vec<usize> {
        (0..header.cells.len())
            .filter(|&at| Some(text::folded(form(header.cell(at)))) == name.map(text::folded))
            .collect()
    };
    let candidates = match named(|heading| heading) {
        _ if name.is_none() => likely.to_vec(),
        whole if whole.is_empty() => named(title),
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
