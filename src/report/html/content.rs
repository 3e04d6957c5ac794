//! What the page is given, cut to a size that a browser opens at once.

use std::collections::HashMap;

use anyhow::Result;
use serde_json::{Value, json};

use crate::marks::CaseResult;
use crate::report::breaches::breach_text;
use crate::report::table::{all_mistake_names, mistake_names};
use crate::report::warnings::{doubt_groups, warnings_of_marks};
use crate::results::{CaseInfo, Doubt, Marked};
use crate::store::format::{self, StoredRow};
use crate::text;

/// For the whole class. With the rows themselves, they keep a thousand students under 20 MB.
const SOURCE_BYTES: usize = 5 << 20;
const FAILURE_BYTES: usize = 7 << 20;

/// The page reads rows as `results.json` has them, with a few fields more and the bulky ones cut.
pub fn content(marked: &Marked) -> Result<Value> {
    let mut results = format::document_of(marked);
    let programs = marked.rows.len() * marked.terms.problems.len();
    let mut packer = PageData {
        programs,
        source_room: SOURCE_BYTES,
        failure_room: FAILURE_BYTES,
        ..PageData::default()
    };
    let mut students = Vec::new();
    for (mut stored, row) in std::mem::take(&mut results.submissions)
        .into_iter()
        .zip(&marked.rows)
    {
        let mut problems = Vec::new();
        for (inner, problem) in std::mem::take(&mut stored.problems)
            .into_iter()
            .zip(&row.problems)
        {
            let remarks = Remarks {
                doubts: problem.open_doubts().cloned().collect(),
                mistakes: mistake_names(&problem.facts.explanation),
            };
            problems.push(packer.student(inner, &problem.terms.cases, remarks, Vec::new())?);
        }
        let remarks = Remarks {
            doubts: row.open_doubts().cloned().collect(),
            mistakes: all_mistake_names(row.facts),
        };
        students.push(packer.student(stored, &results.cases, remarks, problems)?);
    }
    let doubts = doubt_groups(marked).into_keys().collect::<Vec<_>>();
    Ok(json!({
        "problem": results.problem,
        "complete": results.complete,
        "settings": results.settings,
        "confinement": results.confinement,
        "cases": results.cases,
        "problems": results.problems.iter().map(|part| &part.name).collect::<Vec<_>>(),
        "advice": results.advice,
        "gradedFrom": results.graded_from,
        "doubts": doubts,
        "warnings": warnings_of_marks(marked),
        "students": students,
        "failures": packer.failures,
    }))
}

/// What the page says of a row beyond its stored fields.
struct Remarks {
    /// Those that the teacher has not settled.
    doubts: Vec<Doubt>,
    mistakes: String,
}

/// Each program gets an even share of the room that those before it have left.
#[derive(Default)]
struct PageData {
    programs: usize,
    source_room: usize,
    failure_room: usize,
    /// What a failed case showed. Students who failed alike share one.
    failures: Vec<Value>,
    positions: HashMap<String, usize>,
}

impl PageData {
    fn student(
        &mut self,
        mut shown: StoredRow,
        set: &[CaseInfo],
        remarks: Remarks,
        problems: Vec<Value>,
    ) -> Result<Value> {
        let results = std::mem::take(&mut shown.cases);
        // A row kept from an earlier grading may have other cases.
        let by_name: HashMap<&str, &CaseResult> =
            results.iter().map(|case| (&*case.name, case)).collect();
        let cases: Vec<_> = set
            .iter()
            .map(|case| by_name.get(&*case.name).copied())
            .collect();
        let verdicts: Vec<_> = cases
            .iter()
            .map(|own| own.map_or(String::new(), |case| case.verdict.to_string()))
            .collect();

        shown.origin = None;
        shown.doubts = remarks.doubts;
        shown.parts.retain(|part| part.earned < part.points);
        let lost_parts = shown.parts.len();
        shown.parts.truncate(20);
        if let Some(smallest) = &mut shown.smallest {
            (smallest.input, smallest.expected, smallest.actual) = Default::default();
        }
        shown.name = shown.name.map(|name| text::one_line(name, 200));
        let mut failures = Vec::new();
        if problems.is_empty() {
            self.cut_sources(&mut shown);
            failures = self.failures_of(&cases);
            self.programs = self.programs.saturating_sub(1);
        }
        let mut student = serde_json::to_value(&shown)?;
        let breaches = shown
            .breaches
            .iter()
            .map(|own| json!({ "file": own.file, "line": own.line, "message": breach_text(own) }));
        for (key, value) in [
            ("label", text::one_line(&shown.id, 200).into()),
            ("verdicts", verdicts.join(" ").into()),
            ("named", remarks.mistakes.into()),
            ("lostParts", lost_parts.into()),
            ("problems", problems.into()),
            ("breaches", breaches.collect()),
            ("failures", failures.into()),
        ] {
            student[key] = value;
        }
        Ok(student)
    }

    fn cut_sources(&mut self, row: &mut StoredRow) {
        let mut share = self.source_room / self.programs.max(1);
        for source in &mut row.sources {
            source.text = text::excerpt(&source.text, usize::MAX, share);
            share = share.saturating_sub(source.text.len());
            self.source_room = self.source_room.saturating_sub(source.text.len());
        }
    }

    /// For each case, its place among `failures`, from 1. It is 0 where nothing was kept or there is no room.
    fn failures_of(&mut self, cases: &[Option<&CaseResult>]) -> Vec<usize> {
        let floor = self.failure_room - self.failure_room / self.programs.max(1);
        let mut place_of = |case: &CaseResult| {
            let failure = json!([case.message, case.difference, case.output, case.stderr]);
            let key = failure.to_string();
            if !self.positions.contains_key(&key) {
                self.failure_room = self
                    .failure_room
                    .checked_sub(key.len())
                    .filter(|left| *left >= floor)?;
                self.failures.push(failure);
            }
            Some(*self.positions.entry(key).or_insert(self.failures.len()))
        };
        let place = |case: &Option<&CaseResult>| {
            case.filter(|own| !own.message.is_empty())
                .and_then(&mut place_of)
        };
        cases
            .iter()
            .map(place)
            .map(Option::unwrap_or_default)
            .collect()
    }
}
