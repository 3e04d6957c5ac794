//! What a marker can ask for on the page, and the events that each request makes.
//!
//! A request that would overwrite something says what the page showed there. It is refused if another
//! tab or marker has changed that since.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::marks::{Action, CellValue, Change, Event, Place, Remark, Scope, SharedComment};
use crate::results::{Column, MarkedRow, Results, Row, Subject};
use crate::text;

const MAX_COMMENT_CHARS: usize = 4000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Request {
    /// Writes a shared comment. `was` is `None` for a new one.
    Define {
        id: String,
        wording: Wording,
        was: Option<Wording>,
    },
    Attach {
        student: Student,
        id: String,
        comment: String,
        line: Option<Line>,
    },
    /// Brings back a remark that was taken away, exactly as it was.
    Restore {
        student: Student,
        remark: Remark,
    },
    Detach {
        student: Student,
        id: String,
    },
    Cell {
        student: Student,
        column: String,
        was: String,
        text: String,
    },
    /// Says that the present mark has been checked, even if an earlier one was.
    Check {
        student: Student,
    },
    /// Lets each unmarked part stand at its full points, less those of the comments.
    Finish {
        student: Student,
    },
    /// Takes back a `Finish`, or points that were typed.
    Revert {
        student: Student,
        parts: Vec<PartChange>,
        was_done: bool,
        /// The hash of the code that had been marked before.
        marked_code: String,
    },
}

/// How a part's base was changed.
#[derive(Clone, Serialize, Deserialize)]
pub struct PartChange {
    name: String,
    before: Option<f64>,
    after: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    /// The hash of the sources that the page shows.
    code: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    text: String,
    part: Option<String>,
    points: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    problem: String,
    file: String,
    line: usize,
}

/// What one request does, and the request that takes it back.
#[derive(Default)]
struct Effect {
    events: Vec<Event>,
    undo: Option<Request>,
}

/// Applies the requests to `results.marking`. Returns the action to save, and the requests that would
/// undo it. After an error the marking is partly changed, and must be read again.
pub fn carry_out(
    requests: &[Request],
    results: &mut Results,
    marker: Option<&str>,
) -> Result<(Action, Vec<Request>)> {
    let mut action = Action {
        marker: marker.map(str::to_owned),
        events: Vec::new(),
    };
    let mut undo_requests = Vec::new();
    for request in requests {
        let effect = request.effect(results)?;
        for event in &effect.events {
            results.marking.apply_event(event, marker);
        }
        action.events.extend(effect.events);
        undo_requests.splice(0..0, effect.undo);
        if let Some(student) = request.student() {
            results.all_decisions(&student.find_row(results)?.owner)?;
        } else {
            results.check_that_markers_agree()?;
        }
    }
    Ok((action, undo_requests))
}

impl Request {
    fn student(&self) -> Option<&Student> {
        match self {
            Self::Define { .. } => None,
            Self::Attach { student, .. }
            | Self::Restore { student, .. }
            | Self::Detach { student, .. }
            | Self::Cell { student, .. }
            | Self::Check { student }
            | Self::Finish { student }
            | Self::Revert { student, .. } => Some(student),
        }
    }

    fn effect(&self, results: &Results) -> Result<Effect> {
        match self {
            Self::Define { id, wording, was } => define(id, wording, was.as_ref(), results),
            Self::Attach {
                student,
                id,
                comment,
                line,
            } => {
                let row = student.find_row(results)?;
                let remark = Remark {
                    id: id.clone(),
                    comment_id: comment.clone(),
                    place: line.as_ref().map(|given| given.find_in(row)).transpose()?,
                };
                student.attach(&remark, results)
            }
            Self::Restore { student, remark } => student.attach(remark, results),
            Self::Detach { student, id } => student.detach(id, results),
            Self::Cell {
                student,
                column,
                was,
                text,
            } => student.edit_cell(column, was, text, results),
            Self::Check { student } => student.check(results),
            Self::Finish { student } => student.finish(results),
            Self::Revert {
                student,
                parts,
                was_done,
                marked_code,
            } => student.revert(parts, *was_done, marked_code, results),
        }
    }
}

fn define(id: &str, wording: &Wording, was: Option<&Wording>, results: &Results) -> Result<Effect> {
    let known_comment = results.marking.comment_with_id(id);
    let present_wording = known_comment.map(|comment| Wording::from_comment(comment, results));
    ensure!(
        present_wording.as_ref() == was,
        "conflict: somebody else has changed this comment meanwhile"
    );
    let comment = wording.to_comment(id, results)?;
    let undo = present_wording.map(|earlier| Request::Define {
        id: id.to_owned(),
        wording: earlier,
        was: Some(Wording::from_comment(&comment, results)),
    });
    Ok(Effect {
        events: vec![Event::Define(comment)],
        undo,
    })
}

impl Wording {
    pub fn from_comment(comment: &SharedComment, results: &Results) -> Self {
        let part = results.terms.scheme.part_named(comment.part.as_deref());
        Self {
            text: comment.text.clone(),
            part: part.map(|found| found.name.clone()),
            points: part.map_or(0.0, |found| found.points_for(comment.share)),
        }
    }

    fn to_comment(&self, id: &str, results: &Results) -> Result<SharedComment> {
        let comment_text = self.text.trim();
        ensure!(
            (1..=MAX_COMMENT_CHARS).contains(&comment_text.chars().count()),
            "a comment needs from 1 to {MAX_COMMENT_CHARS} characters"
        );
        let part = results.terms.scheme.part_named(self.part.as_deref());
        let range = part.map_or(0.0, |found| found.points);
        ensure!(
            self.points.abs() <= range,
            "this comment can give or take at most {}",
            text::format_number(range)
        );
        Ok(SharedComment {
            id: id.to_owned(),
            text: comment_text.to_owned(),
            part: part.map(|found| found.name.clone()),
            share: part.map_or(0.0, |found| self.points / found.points),
        })
    }
}

impl Line {
    fn find_in(&self, row: &Row) -> Result<Place> {
        row.place_at(&self.problem, &self.file, self.line)
            .with_context(|| {
                format!(
                    "{} has no line {} in {}",
                    row.owner.id, self.line, self.file
                )
            })
    }
}

impl Student {
    fn find_row<'a>(&self, results: &'a Results) -> Result<&'a Row> {
        let row = results.rows.iter().find(|row| row.owner.id == self.id);
        row.filter(|found| found.source_hash() == self.code)
            .with_context(|| {
                format!(
                    "the hand-in of {} has changed since this page was loaded; reload it",
                    self.id
                )
            })
    }

    fn subject<'a>(&self, results: &'a Results) -> Result<Subject<'a>> {
        Ok(Subject {
            owner: &self.find_row(results)?.owner,
            scope: Scope::Whole,
        })
    }

    fn attach(&self, remark: &Remark, results: &Results) -> Result<Effect> {
        let is_known = results
            .marking
            .comment_with_id(&remark.comment_id)
            .is_some();
        ensure!(is_known, "there is no such comment; reload the page");
        let owner = &self.find_row(results)?.owner;
        // Two markers who make the same remark must not take its points twice.
        let is_same =
            |known: &Remark| known.comment_id == remark.comment_id && known.place == remark.place;
        if remarks_of(owner.marking_key(), results).iter().any(is_same) {
            return Ok(Effect::default());
        }
        Ok(Effect {
            events: vec![results.student_event(owner, Change::Attach(remark.clone()))],
            undo: Some(Request::Detach {
                student: self.clone(),
                id: remark.id.clone(),
            }),
        })
    }

    fn detach(&self, id: &str, results: &Results) -> Result<Effect> {
        let owner = &self.find_row(results)?.owner;
        let remarks = remarks_of(owner.marking_key(), results);
        let Some(remark) = remarks.iter().find(|known| known.id == id) else {
            return Ok(Effect::default());
        };
        Ok(Effect {
            events: vec![results.student_event(owner, Change::Detach(id.to_owned()))],
            undo: Some(Request::Restore {
                student: self.clone(),
                remark: remark.clone(),
            }),
        })
    }

    fn edit_cell(
        &self,
        heading: &str,
        was: &str,
        typed: &str,
        results: &Results,
    ) -> Result<Effect> {
        let column = Column::with_heading(heading, &results.terms.scheme.rubric);
        ensure!(
            !matches!(column, Column::Other(_)),
            "the rubric has no part `{heading}` now; reload the page"
        );
        let new_text = column.standard_text(typed)?;
        let event = results.edit_cell(&self.subject(results)?, &column, was, &new_text)?;
        if event.is_some() && matches!(column, Column::Part(_)) {
            return self.with_revert(Vec::from_iter(event), results);
        }
        let undo = event.as_ref().map(|_| Request::Cell {
            student: self.clone(),
            column: heading.to_owned(),
            was: new_text,
            text: was.to_owned(),
        });
        Ok(Effect {
            events: Vec::from_iter(event),
            undo,
        })
    }

    fn check(&self, results: &Results) -> Result<Effect> {
        Ok(Effect {
            events: vec![results.cell_event(&self.subject(results)?, CellValue::Checked(true))],
            undo: Some(Request::Cell {
                student: self.clone(),
                column: Column::Checked.heading().to_owned(),
                was: "yes".to_owned(),
                text: String::new(),
            }),
        })
    }

    fn finish(&self, results: &Results) -> Result<Effect> {
        let row = MarkedRow::alone(self.find_row(results)?, results);
        let subject = self.subject(results)?;
        let full_share = Some(1.0);
        let mut events = Vec::new();
        for name in row.mark.unmarked_parts() {
            let value = CellValue::Part {
                name: name.to_owned(),
                base: full_share,
            };
            events.push(results.cell_event(&subject, value));
        }
        events.push(results.student_event(subject.owner, Change::Done(true)));
        self.with_revert(events, results)
    }

    /// Joins events that give points to the request that takes them back exactly.
    fn with_revert(&self, events: Vec<Event>, results: &Results) -> Result<Effect> {
        let key = self.find_row(results)?.owner.marking_key();
        let mut parts = Vec::new();
        for event in &events {
            if let Event::Student { change, .. } = event
                && let Change::Cell { value, .. } = change
                && let CellValue::Part { name, base } = value
            {
                parts.push(PartChange {
                    name: name.clone(),
                    before: base_of(key, name, results),
                    after: *base,
                });
            }
        }
        let marks = results.marking.students.get(key);
        let undo = Request::Revert {
            student: self.clone(),
            parts,
            was_done: marks.is_some_and(|found| found.is_done),
            marked_code: marks.map_or(&self.code, |found| &found.code_hash).clone(),
        };
        Ok(Effect {
            events,
            undo: Some(undo),
        })
    }

    fn revert(
        &self,
        parts: &[PartChange],
        was_done: bool,
        marked_code: &str,
        results: &Results,
    ) -> Result<Effect> {
        let subject = self.subject(results)?;
        let key = subject.owner.marking_key();
        // A number may change in its last digit on its way through the page.
        let rounded = |base: Option<f64>| base.map(|share| format!("{share:.9}"));
        let mut events = Vec::new();
        for PartChange {
            name,
            before,
            after,
        } in parts
        {
            ensure!(
                rounded(base_of(key, name, results)) == rounded(*after),
                "conflict: somebody else has changed `{name}` meanwhile"
            );
            let value = CellValue::Part {
                name: name.clone(),
                base: *before,
            };
            events.push(results.cell_event(&subject, value));
        }
        events.push(Event::Student {
            key: key.to_owned(),
            code_hash: marked_code.to_owned(),
            change: Change::Done(was_done),
        });
        Ok(Effect { events, undo: None })
    }
}

fn base_of(key: &str, part: &str, results: &Results) -> Option<f64> {
    let entry = results.marking.entry(key, &Scope::Whole)?;
    entry.part_bases.get(part).copied()
}

fn remarks_of<'a>(key: &str, results: &'a Results) -> &'a [Remark] {
    let student = results.marking.students.get(key);
    student.map_or(&[], |marks| &marks.remarks)
}
