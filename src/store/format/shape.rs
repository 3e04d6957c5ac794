//! Converts whole results to and from `results.json`, which has two shapes. A *document* is the
//! content of that file, a *row* holds one submission's results, and the *terms* are the problems,
//! cases and marking scheme that applied.
//!
//! A single problem is written flat. A lab, which is an assignment of several problems, is nested:
//! it has a document for each problem under `problems`, and a row for each problem inside every
//! student's row. Its top level sums up all problems, so it can be read like a single problem.
//!
//! A `Basis` is what a result depends on besides the program: the cases, limits and settings. A
//! result is stale if it was kept from an earlier grading with another basis.

use std::sync::Arc;

use super::document::{StoredProblem, StoredResults, StoredSettings};
use super::row::StoredRow;
use super::{read, write};
use crate::cache::Key;
use crate::files;
use crate::marks::{CaseResult, Marking, Weighting};
use crate::problem::ProblemLabel;
use crate::results::{
    Basis, CaseInfo, Conditions, MarkedResults, MarkedRow, ProblemResult, ProblemTerms, Results,
    Row, Terms,
};
use crate::submission::Owner;

/// Converts results with their marks to the document that is saved as `results.json`.
pub fn to_document(marked: &MarkedResults) -> StoredResults {
    // Each problem of a lab has a name, so a problem without a name is the whole assignment.
    let problems = &marked.terms.problems;
    let single_problem = problems
        .iter()
        .find(|problem| problem.label.name_in_lab().is_none());

    // Each row, and then the document, is made in two steps. The "partial" value has the fields
    // that depend on the shape. `whole_row` and `whole_document` add the fields that both shapes
    // have.
    let mut rows = Vec::new();
    for row in &marked.rows {
        let partial_row = match single_problem {
            Some(_) => write::problem_row(row, &row.problems[0]),
            None => lab_row(row),
        };
        rows.push(write::whole_row(partial_row, marked, row));
    }

    let partial_document = match single_problem {
        Some(problem) => write::problem_document(marked, problem),
        None => lab_document(marked),
    };
    write::whole_document(partial_document, marked, rows)
}

/// A document with the cases and settings of a lab's problems, both nested and summed up.
fn lab_document(marked: &MarkedResults) -> StoredResults {
    let terms = marked.terms;
    let mut lab = StoredResults {
        // All problems run in the same sandbox.
        confinement: terms.problems[0].confinement.clone(),
        ..StoredResults::default()
    };
    let mut bases = Vec::new();
    // A `pe_credit` is the share of a case's points that an output with only wrong spacing earns.
    // Each problem has its own, but the top level has only one field, which gets the lowest.
    let mut lowest_pe_credit: f64 = 1.0;
    for problem in &terms.problems {
        bases.push((&problem.label, &problem.basis));
        lowest_pe_credit = lowest_pe_credit.min(problem.weighting.pe_credit);
        for case in &problem.cases {
            // At the top level, the case `sample` of the problem `ex1` is named `ex1/sample`.
            lab.cases.push(CaseInfo {
                name: problem.label.qualify(&case.name),
                ..case.clone()
            });
        }

        let nested_document = write::problem_document(marked, problem);
        lab.advice.extend(nested_document.advice.clone());
        lab.problems.push(StoredProblem {
            name: problem.label.as_str().to_owned(),
            points: problem.points,
            document: nested_document,
        });
    }

    let basis = combine_bases(&bases);
    let weighting = Weighting {
        pe_credit: lowest_pe_credit,
        ..Weighting::default()
    };
    lab.settings = StoredSettings::new(
        &basis.conditions,
        &terms.scheme,
        &weighting,
        terms.has_roster,
    );
    lab.cases_hash = basis.cases_hash;
    lab
}

/// Makes one basis for a whole lab, whose hashes change whenever any problem's basis does.
fn combine_bases(bases: &[(&ProblemLabel, &Basis)]) -> Basis {
    let mut conditions = Conditions {
        // This text stands where the name of a comparison would, since each problem has its own.
        compare: "each problem's own".to_owned(),
        ..Conditions::default()
    };
    let mut named_conditions = Vec::new();
    let mut names_and_case_hashes = Vec::new();
    for (label, basis) in bases {
        conditions.time_limit = conditions.time_limit.max(basis.conditions.time_limit);
        conditions.memory_limit = conditions.memory_limit.max(basis.conditions.memory_limit);
        named_conditions.push((label.as_str(), &basis.conditions));
        names_and_case_hashes.extend([label.as_str(), &basis.cases_hash]);
    }

    // For one problem, `coursework_hash` covers only the teacher's rules and provided files. For a
    // lab it holds a hash of every problem's conditions, since the file has no other field for
    // that.
    conditions.coursework_hash = Some(Key::new("lab", &named_conditions).into());
    Basis {
        cases_hash: files::hash(names_and_case_hashes),
        conditions,
    }
}

/// A row with what a submission did on a lab's problems, both nested and summed up.
fn lab_row(row: &MarkedRow) -> StoredRow {
    let mut lab = StoredRow {
        is_nondeterministic: row.facts.is_nondeterministic(),
        findings: row.facts.findings().cloned().collect(),
        breaches: row.facts.breaches().cloned().collect(),
        ..StoredRow::default()
    };
    let every_problem_was_judged = row.mark.computed_score.is_some();
    let mut bases = Vec::new();
    for problem in &row.problems {
        if every_problem_was_judged {
            let contribution = problem.contribution();
            lab.points += contribution.share.unwrap_or_default() * contribution.points;
        }
        lab.max_points += problem.terms.points;

        let result = problem.result;
        lab.mistakes.extend_from_slice(&result.explanation.mistakes);
        for case in result.cases.iter() {
            Arc::make_mut(&mut lab.cases).push(CaseResult {
                name: result.label.qualify(&case.name),
                ..case.clone()
            });
        }
        lab.problems.push(write::problem_row(row, problem));

        // Only a stale result records its basis. Any other was run on the problem's present basis.
        let basis_of_run = result.stale_basis.as_ref().unwrap_or(&problem.terms.basis);
        bases.push((&result.label, basis_of_run));
    }

    if has_stale_problem(&lab) {
        lab.stale_basis = Some(combine_bases(&bases));
    }
    lab
}

/// Whether a nested row says that it was run on another basis than the present one.
fn has_stale_problem(row: &StoredRow) -> bool {
    row.problems
        .iter()
        .any(|nested| nested.stale_basis.is_some())
}

/// Reads the results in a document from any release of fleetgrade.
pub fn from_document(document: &StoredResults) -> Results {
    let terms = read::terms(document, read_problems(document));
    let mut results = Results {
        owners_without_row: document.owners_without_row.clone(),
        ungraded_ids: document.ungraded_ids.clone(),
        is_complete: document.is_complete,
        ..Results::default()
    };

    // The marks by hand are in a journal, which the results folder reads up to this version.
    if let Some(stored) = &document.marking {
        results.marking = Marking {
            version: stored.version,
            ..Marking::new(&stored.id)
        };
    }
    for stored_row in &document.rows {
        results.rows.push(read_row(stored_row, document, &terms));
        if let Some(stored_override) = &stored_row.teacher_override {
            let teacher_override = read::whole_override(stored_override, &terms, Some(stored_row));
            results
                .overrides
                .insert(stored_row.id.clone(), teacher_override);
        }
    }

    // An override is a mark or a comment that the teacher gave by hand. It is "waiting" if its
    // student has no row at present.
    for (id, stored_override) in &document.waiting_overrides {
        let no_row = None;
        let teacher_override = read::whole_override(stored_override, &terms, no_row);
        results.overrides.insert(id.clone(), teacher_override);
        // A file from an earlier release does not list the students who have no row. Such a student
        // is added to the list here, with only the id that the override is stored under.
        let is_listed = results
            .owners_without_row
            .iter()
            .any(|owner| owner.id == *id);
        if !is_listed {
            results.owners_without_row.push(Owner::with_id(id));
        }
    }
    results.terms = terms;
    results
}

fn is_lab(document: &StoredResults) -> bool {
    !document.problems.is_empty()
}

fn read_problems(document: &StoredResults) -> Vec<ProblemTerms> {
    if !is_lab(document) {
        let no_label = ProblemLabel::default();
        // Points only weigh a problem against the others, so any number will do for a single
        // problem.
        let points = 1.0;
        return vec![read::problem_terms(document, no_label, points)];
    }

    let mut problems = Vec::new();
    for problem in &document.problems {
        let label = ProblemLabel::named(&problem.name);
        problems.push(read::problem_terms(
            &problem.document,
            label,
            problem.points,
        ));
    }
    problems
}

fn read_row(stored_row: &StoredRow, document: &StoredResults, terms: &Terms) -> Row {
    if !is_lab(document) {
        let result = read::problem_result(stored_row, &terms.problems[0], &document.advice);
        return read::row(stored_row, vec![result]);
    }

    let mut results = Vec::new();
    for (problem, stored_problem) in terms.problems.iter().zip(&document.problems) {
        // In a file from an earlier release, a row may lack a problem that was added to the lab
        // later.
        let Some(nested_row) = find_nested_row(stored_row, problem.label.as_str()) else {
            results.push(ProblemResult::added_later(problem));
            continue;
        };
        // The advice about a mistake may be stored at either level. The problem's own advice wins.
        let mut advice = document.advice.clone();
        advice.extend(stored_problem.document.advice.clone());
        let mut result = read::problem_result(nested_row, problem, &advice);

        // Earlier releases recorded a stale basis only on the outer row. If no nested row has one,
        // the outer row therefore speaks for every problem.
        if !has_stale_problem(stored_row) {
            result.stale_basis.clone_from(&stored_row.stale_basis);
        }
        results.push(result);
    }
    Row {
        notes: read::notes(stored_row),
        ..read::row(stored_row, results)
    }
}

fn find_nested_row<'a>(row: &'a StoredRow, problem_name: &str) -> Option<&'a StoredRow> {
    row.problems.iter().find(|nested| {
        nested
            .problem_label
            .as_str()
            .eq_ignore_ascii_case(problem_name)
    })
}
