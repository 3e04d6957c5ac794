//! The cells of `marks.csv`. The page changes marks through the same cells, so both ways in follow one
//! rule: an edit is taken only if nobody else has changed that cell since its editor last saw it.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::class_results::Results;
use super::marked::MarkedRow;
use super::row::Row;
use crate::marks::{CellValue, Change, EarlierMark, Event, Marking, RubricPart, Scope};
use crate::moment::Moment;
use crate::submission::Owner;
use crate::{sheet, text};

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Part(RubricPart),
    Score,
    Adjust,
    Comment,
    Checked,
    Due,
    HandedIn,
    WaiveLate,
    /// A column of the teacher's own, which is only kept.
    Other(String),
}

/// The columns that an overrides file has too.
pub const DECISION_COLUMNS: [Column; 7] = [
    Column::Score,
    Column::Adjust,
    Column::Comment,
    Column::Checked,
    Column::Due,
    Column::HandedIn,
    Column::WaiveLate,
];

/// Whose row of `marks.csv` a cell is in.
pub struct Subject<'a> {
    pub owner: &'a Owner,
    pub scope: Scope,
}

impl Column {
    pub fn with_heading(heading: &str, rubric: &[RubricPart]) -> Self {
        let is_heading = |known: &str| text::plain_words(known) == text::plain_words(heading);
        if let Some(part) = rubric.iter().find(|found| is_heading(&found.name)) {
            return Self::Part(part.clone());
        }
        DECISION_COLUMNS
            .into_iter()
            .find(|column| column.fixed_headings().iter().copied().any(is_heading))
            .unwrap_or_else(|| Self::Other(heading.trim().to_owned()))
    }

    /// The headings that a decision's column may have. Messages call it by the first.
    pub const fn fixed_headings(&self) -> &'static [&'static str] {
        match self {
            Self::Score => &["score", "mark", "grade"],
            Self::Adjust => &["adjust"],
            Self::Comment => &["comment", "comments"],
            Self::Checked => &["checked"],
            Self::Due => &["due"],
            Self::HandedIn => &["handed-in"],
            Self::WaiveLate => &["waive-late", "waive"],
            Self::Part(_) | Self::Other(_) => &[],
        }
    }

    pub fn heading(&self) -> &str {
        match self {
            Self::Part(part) => &part.name,
            Self::Other(heading) => heading,
            _ => self.fixed_headings()[0],
        }
    }

    /// The one way in which fleetgrade writes what was typed, so that `1,50` equals `1.5`.
    pub fn standard_text(&self, typed: &str) -> Result<String> {
        let typed_text = typed.trim().replace("\r\n", "\n");
        if typed_text.is_empty() {
            return Ok(typed_text);
        }
        Ok(match self {
            Self::Comment | Self::Other(_) => typed_text,
            Self::Score if typed_text.starts_with(['+', '-', '−']) => {
                bail!("a score of `{typed_text}` would replace the whole mark; use `adjust`")
            }
            Self::Adjust => {
                number_text(Some(parse_number(&typed_text)?).filter(|&points| points != 0.0))
            }
            Self::Part(_) | Self::Score => number_text(Some(parse_number(&typed_text)?)),
            Self::Checked | Self::WaiveLate => yes_text(
                sheet::parse_yes_or_no(&typed_text)
                    .with_context(|| format!("`{typed_text}` is neither yes nor no"))?,
            ),
            Self::Due | Self::HandedIn => time_text(Some(
                typed_text.parse().map_err(|cause| anyhow!("{cause}"))?,
            )),
        })
    }
}

fn parse_number(cell: &str) -> Result<f64> {
    sheet::parse_number(&cell.replace('−', "-"))
        .with_context(|| format!("`{cell}` is not a number"))
}

fn number_text(number: Option<f64>) -> String {
    number.map(text::format_number).unwrap_or_default()
}

fn time_text(time: Option<Moment>) -> String {
    time.map(String::from).unwrap_or_default()
}

fn yes_text(is_yes: bool) -> String {
    String::from(if is_yes { "yes" } else { "" })
}

impl Results {
    /// What a cell holds in `marking`, which may be an earlier state than `self.marking`.
    pub fn cell_text(&self, marking: &Marking, subject: &Subject, column: &Column) -> String {
        let key = subject.owner.marking_key();
        let Some(entry) = marking.entry(key, &subject.scope) else {
            return String::new();
        };
        let decision = entry.decision.scaled_to(self.max_score_in(&subject.scope));
        match column {
            Column::Part(part) => {
                let share = marking.part_share(key, &subject.scope, &part.name);
                number_text(share.map(|known_share| part.points_for(known_share)))
            }
            Column::Score => number_text(decision.score),
            Column::Adjust => {
                number_text(Some(decision.adjustment).filter(|&points| points != 0.0))
            }
            Column::Comment => decision.comment,
            Column::Checked => yes_text(decision.is_checked),
            Column::Due => time_text(decision.due),
            Column::HandedIn => time_text(decision.handed_in),
            Column::WaiveLate => yes_text(decision.waives_late_penalty),
            Column::Other(heading) => entry.other_cells.get(heading).cloned().unwrap_or_default(),
        }
    }

    /// The event by which a cell gets `new_text`, or `None` if it has it. `seen_text` is what the editor
    /// started from. Both are in standard form.
    pub fn edit_cell(
        &self,
        subject: &Subject,
        column: &Column,
        seen_text: &str,
        new_text: &str,
    ) -> Result<Option<Event>> {
        let present_text = self.cell_text(&self.marking, subject, column);
        if new_text == seen_text || new_text == present_text {
            return Ok(None);
        }
        ensure!(
            present_text == seen_text,
            "conflict: `{seen_text}` was changed to `{new_text}` here, and to `{present_text}` meanwhile"
        );
        let value = self.cell_value(subject, column, new_text)?;
        Ok(Some(self.cell_event(subject, value)))
    }

    pub fn cell_event(&self, subject: &Subject, value: CellValue) -> Event {
        let marked_row = self
            .row_of(subject.owner)
            .map(|row| MarkedRow::alone(row, self));
        let mark = marked_row.as_ref().and_then(|row| match &subject.scope {
            Scope::Problem(name) => {
                let label = &self.terms.problem_named(name)?.label;
                Some(&row.problem_named(label.as_str())?.mark)
            }
            Scope::Whole | Scope::Member(_) => Some(&row.mark),
        });
        let change = Change::Cell {
            scope: subject.scope.clone(),
            value,
            mark: EarlierMark {
                computed_score: mark.and_then(|found| found.computed_score),
                max_score: self.max_score_in(&subject.scope),
            },
        };
        self.student_event(subject.owner, change)
    }

    pub fn student_event(&self, owner: &Owner, change: Change) -> Event {
        Event::Student {
            key: owner.marking_key().to_owned(),
            code_hash: self.row_of(owner).map(Row::source_hash).unwrap_or_default(),
            change,
        }
    }

    fn cell_value(&self, subject: &Subject, column: &Column, cell: &str) -> Result<CellValue> {
        let is_about_total = matches!(
            column,
            Column::Part(_) | Column::Due | Column::HandedIn | Column::WaiveLate
        );
        ensure!(
            !is_about_total || !matches!(subject.scope, Scope::Problem(_)),
            "this is about the total, so it belongs in the row with no `problem`"
        );
        let number = sheet::parse_number(cell);
        let is_yes = !cell.is_empty();
        Ok(match column {
            Column::Part(part) => self.part_value(subject, part, number)?,
            Column::Score => {
                let max_score = self.max_score_in(&subject.scope);
                ensure!(
                    number.is_none_or(|score| score <= max_score),
                    "{cell} is not from 0 to {}",
                    text::format_number(max_score)
                );
                CellValue::Score(number)
            }
            Column::Adjust => CellValue::Adjust(number.unwrap_or(0.0)),
            Column::Comment => CellValue::Comment(cell.to_owned()),
            Column::Checked => CellValue::Checked(is_yes),
            Column::Due => CellValue::Due(cell.parse().ok()),
            Column::HandedIn => CellValue::HandedIn(cell.parse().ok()),
            Column::WaiveLate => CellValue::WaiveLate(is_yes),
            Column::Other(heading) => CellValue::Other {
                heading: heading.clone(),
                text: cell.to_owned(),
            },
        })
    }

    /// Typed points include those of the student's comments, and still move if a comment changes.
    fn part_value(
        &self,
        subject: &Subject,
        part: &RubricPart,
        points: Option<f64>,
    ) -> Result<CellValue> {
        let mut base = None;
        if let Some(typed_points) = points {
            let share = part.share_for(typed_points).with_context(|| {
                format!(
                    "{typed_points} is not from 0 to {}",
                    text::format_number(part.points)
                )
            })?;
            let key = subject.owner.marking_key();
            base = Some(
                share
                    - self
                        .marking
                        .share_from_comments(key, &subject.scope, &part.name),
            );
        }
        let name = part.name.clone();
        Ok(CellValue::Part { name, base })
    }

    fn max_score_in(&self, scope: &Scope) -> f64 {
        let problem_max_score = match scope {
            Scope::Problem(name) => self.terms.max_score_for_problem_named(name),
            Scope::Whole | Scope::Member(_) => None,
        };
        problem_max_score.unwrap_or(self.terms.scheme.max_score)
    }
}
