//! What the page is given, cut to a size that a browser opens at once.

use std::collections::HashMap;

use anyhow::Result;
use serde_json::{Value, json};

use crate::marks::CaseResult;
use crate::report::breaches::breach_text;
use crate::report::class_doubts::open_doubts;
use crate::report::doubts::doubt_groups;
use crate::report::remarks::warnings_of_marks;
use crate::report::table::mistake_names;
use crate::results::{Results, Row};
use crate::text;

/// For the whole class. With the rows themselves, they keep a thousand students under 20 MB.
const SOURCE_BYTES: usize = 5 << 20;
const FAILURE_BYTES: usize = 7 << 20;

pub fn content(results: &Results) -> Result<Value> {
    let programs = results.submissions.len() * results.problems.len().max(1);
    let mut packer =
        PageData { programs, source_room: SOURCE_BYTES, failure_room: FAILURE_BYTES, ..PageData::default() };
    let students =
        results.submissions.iter().map(|row| packer.student(results, row)).collect::<Result<Vec<_>>>()?;
    let doubts = doubt_groups(results).into_keys().collect::<Vec<_>>();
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
        "warnings": warnings_of_marks(results),
        "students": students,
        "failures": packer.failures,
    }))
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
    fn student(&mut self, results: &Results, row: &Row) -> Result<Value> {
        let problems = results.parts_of(row).map(|(_, results, own)| self.student(results, own));
        let problems = problems.collect::<Result<Vec<_>>>()?;
        // A row kept from an earlier grading may have other cases.
        let by_name: HashMap<&str, &CaseResult> = row.cases.iter().map(|case| (&*case.name, case)).collect();
        let cases: Vec<_> = results.cases.iter().map(|case| by_name.get(&*case.name).copied()).collect();
        let verdicts: Vec<_> =
            cases.iter().map(|own| own.map_or(String::new(), |case| case.verdict.to_string())).collect();

        let mut shown = Row { cases: Vec::new(), problems: Vec::new(), origin: None, ..row.clone() };
        shown.doubts = open_doubts(row).cloned().collect();
        shown.parts.retain(|part| part.earned < part.points);
        let lost_parts = shown.parts.len();
        shown.parts.truncate(20);
        if let Some(smallest) = &mut shown.smallest {
            (smallest.input, smallest.expected, smallest.actual) = Default::default();
        }
        shown.name = row.name.as_ref().map(|name| text::one_line(name, 200));
        let mut failures = Vec::new();
        if problems.is_empty() {
            self.cut_sources(&mut shown);
            failures = self.failures_of(&cases);
            self.programs = self.programs.saturating_sub(1);
        }
        let mut student = serde_json::to_value(&shown)?;
        let breaches = row
            .breaches
            .iter()
            .map(|own| json!({ "file": own.file, "line": own.line, "message": breach_text(own) }));
        for (key, value) in [
            ("label", text::one_line(&row.id, 200).into()),
            ("verdicts", verdicts.join(" ").into()),
            ("named", mistake_names(row).into()),
            ("lostParts", lost_parts.into()),
            ("problems", problems.into()),
            ("breaches", breaches.collect()),
            ("failures", failures.into()),
        ] {
            student[key] = value;
        }
        Ok(student)
    }

    fn cut_sources(&mut self, row: &mut Row) {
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
                self.failure_room = self.failure_room.checked_sub(key.len()).filter(|left| *left >= floor)?;
                self.failures.push(failure);
            }
            Some(*self.positions.entry(key).or_insert(self.failures.len()))
        };
        let place =
            |case: &Option<&CaseResult>| case.filter(|own| !own.message.is_empty()).and_then(&mut place_of);
        cases.iter().map(place).map(Option::unwrap_or_default).collect()
    }
}
