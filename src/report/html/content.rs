//! Builds the JSON that the scripts of the HTML report read.
//!
//! A student appears as their row in `results.json`, with some fields added for the page and the
//! bulky fields cut. In a lab, which is an assignment of several problems, a student's row holds a
//! row of the same shape for each problem. A *program* is what a student handed in for one problem.
//!
//! A `SizeBudget` keeps the page small. It shares out a fixed number of bytes among all programs,
//! for their source code and for the details of their failed cases.

use std::collections::HashMap;
use std::mem;

use anyhow::Result;
use serde_json::{Value, json};

use super::size_budget::SizeBudget;
use crate::marks::{Breach, CaseResult, share_left_after_penalties};
use crate::report::breaches::breach_text;
use crate::report::mistakes::{all_mistake_names, mistake_names};
use crate::report::warnings::{HOW_TO_SETTLE_DOUBTS, rows_by_open_doubt, warnings_without_doubts};
use crate::report::wording::shape_cause;
use crate::results::{CaseInfo, Doubt, MarkedResults, MarkedRow, ProblemResult};
use crate::store::format::{self, StoredRow};
use crate::submission::HandIns;
use crate::text;

/// A problem may be divided into parts, each of which is a group of cases with its own points. The
/// page lists at most this many of the parts in which a student lost points.
const MAX_LISTED_PARTS: usize = 20;
const MAX_NAME_CHARS: usize = 200;

pub fn page_data(marked: &MarkedResults) -> Result<Value> {
    // The results are needed in two forms: `marked`, and the form that `results.json` stores. Parts
    // are taken out of the stored form as they are converted, which avoids copying them.
    let mut stored_results = format::to_document(marked);
    let stored_rows = mem::take(&mut stored_results.rows);

    let program_count = marked.rows.len() * marked.terms.problems.len();
    let mut budget = SizeBudget::new(program_count);
    let mut students = Vec::new();
    for (stored_row, row) in stored_rows.into_iter().zip(&marked.rows) {
        students.push(student_json(
            stored_row,
            row,
            &stored_results.cases,
            &mut budget,
        )?);
    }

    let problem_names: Vec<_> = stored_results
        .problems
        .iter()
        .map(|problem| &problem.name)
        .collect();
    // An open doubt is a reason to look at a mark, which the teacher has not yet settled.
    let open_doubts: Vec<&Doubt> = rows_by_open_doubt(&marked.rows).into_keys().collect();
    Ok(json!({
        "problem": stored_results.name,
        "complete": stored_results.is_complete,
        "settings": stored_results.settings,
        "confinement": stored_results.confinement,
        "cases": stored_results.cases,
        "problems": problem_names,
        "advice": stored_results.advice,
        "gradedFrom": stored_results.grading_arguments,
        "doubts": open_doubts,
        "howToSettleDoubts": HOW_TO_SETTLE_DOUBTS,
        "warnings": warnings_without_doubts(marked),
        "students": students,
        "failures": budget.into_failures(),
    }))
}

/// What the page needs for a row besides the row's stored fields.
struct Additions<'a> {
    /// The cases that the page shows for the row, in their order.
    cases: &'a [CaseInfo],
    /// The reasons to look at the mark that the teacher has not yet settled.
    open_doubts: Vec<Doubt>,
    mistake_names: String,
    /// The result that the row shows, unless it is a student's row in a lab.
    result: Option<&'a ProblemResult>,
    /// The share of its points that a case earns if only its spacing is wrong.
    pe_credit: f64,
    /// The finished JSON of the row's problems. It is empty unless this is a student in a lab.
    problems: Vec<Value>,
}

/// Converts one submission. `stored_row` is the submission as `results.json` has it. `row` is the
/// same submission with its marks, from which the additions are worked out.
fn student_json(
    mut stored_row: StoredRow,
    row: &MarkedRow,
    all_cases: &[CaseInfo],
    budget: &mut SizeBudget,
) -> Result<Value> {
    // The row's notes tell the page which hand-in counts.
    stored_row.hand_ins = HandIns::default();
    // The page shows the decisions of all markers as one.
    stored_row.entered = None;
    stored_row.teacher_override = format::combined_override(&row.mark);
    let stored_problems = mem::take(&mut stored_row.problems);
    let mut problems = Vec::new();
    for (stored_problem, problem) in stored_problems.into_iter().zip(&row.problems) {
        let additions = Additions {
            cases: &problem.terms.cases,
            open_doubts: problem.open_doubts().cloned().collect(),
            mistake_names: mistake_names(&problem.result.explanation),
            result: Some(problem.result),
            pe_credit: problem.terms.weighting.pe_credit,
            problems: Vec::new(),
        };
        problems.push(row_json(stored_problem, additions, budget)?);
    }

    let only_problem = row.problems.first().filter(|_| problems.is_empty());
    let additions = Additions {
        result: only_problem.map(|problem| problem.result),
        pe_credit: only_problem.map_or(0.0, |problem| problem.terms.weighting.pe_credit),
        cases: all_cases,
        open_doubts: row.open_doubts().cloned().collect(),
        // `facts` is the row without its marks: whose submission it is, and what its programs did.
        mistake_names: all_mistake_names(row.facts),
        problems,
    };
    row_json(stored_row, additions, budget)
}

/// Converts the row of a student, or of one of their problems.
fn row_json(mut row: StoredRow, additions: Additions, budget: &mut SizeBudget) -> Result<Value> {
    let stored_case_results = mem::take(&mut row.cases);
    let case_results = results_in_order(&stored_case_results, additions.cases);

    // The stored row lists the settled doubts too, which the page does not show.
    row.doubts = additions.open_doubts;

    // The page mentions only the parts in which points were lost.
    row.parts.retain(|part| part.earned < part.points);
    let lost_part_count = row.parts.len();
    cut_bulky_fields(&mut row);

    // The budget collects the details of all failed cases in one list for the whole page, and a row
    // gets only their numbers in that list. A student's row in a lab has no program of its own,
    // since the programs are in the rows of its problems.
    let has_program = additions.problems.is_empty();
    let failure_numbers = if has_program {
        budget.add_program(&mut row.sources, &case_results)
    } else {
        Vec::new()
    };

    // These are the fields that only the page has. Their names are the ones that the scripts read.
    let mut object = serde_json::to_value(&row)?;
    object["label"] = text::one_line(&row.id, MAX_NAME_CHARS).into();
    object["verdicts"] = joined_verdicts(&case_results).into();
    object["named"] = additions.mistake_names.into();
    let shapes = additions
        .result
        .map(ProblemResult::shapes)
        .unwrap_or_default();
    object["shapes"] = shapes.into_iter().map(shape_cause).collect();
    object["peCredit"] = additions.pe_credit.into();
    object["ruleCost"] = (1.0 - share_left_after_penalties(&row.breaches)).into();
    object["lostParts"] = lost_part_count.into();
    object["problems"] = additions.problems.into();
    object["breaches"] = row.breaches.iter().map(breach_json).collect();
    object["failures"] = failure_numbers.into();
    Ok(object)
}

/// Finds the result of each of `cases`. A row that is kept from an earlier grading may lack some.
fn results_in_order<'a>(
    results: &'a [CaseResult],
    cases: &[CaseInfo],
) -> Vec<Option<&'a CaseResult>> {
    let results_by_name: HashMap<&str, &CaseResult> = results
        .iter()
        .map(|result| (result.name.as_str(), result))
        .collect();
    cases
        .iter()
        .map(|case| results_by_name.get(case.name.as_str()).copied())
        .collect()
}

/// Removes or shortens the fields that the page does not show in full.
fn cut_bulky_fields(row: &mut StoredRow) {
    // The origin names the submission's course platform and its team's members.
    row.origin = None;
    row.public_failures.clear();
    row.parts.truncate(MAX_LISTED_PARTS);
    if let Some(name) = &mut row.name {
        *name = text::one_line(name.as_str(), MAX_NAME_CHARS);
    }
    // The smallest failing input and its outputs can be long. The page shows only their excerpts,
    // which stay in `smallest.failure`.
    if let Some(smallest) = &mut row.smallest_failure {
        smallest.input.clear();
        smallest.expected.clear();
        smallest.actual.clear();
    }
}

/// Joins the verdicts with spaces, which takes less room than a JSON list. A case with no result
/// gives an empty word.
fn joined_verdicts(case_results: &[Option<&CaseResult>]) -> String {
    let mut words = Vec::new();
    for case_result in case_results {
        words.push(match case_result {
            Some(result) => result.verdict.to_string(),
            None => String::new(),
        });
    }
    words.join(" ")
}

fn breach_json(breach: &Breach) -> Value {
    json!({ "file": breach.file, "line": breach.line, "message": breach_text(breach) })
}
