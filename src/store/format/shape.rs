//! The two shapes of `results.json`. A single problem is written flat. A lab has a document for each problem
//! under `problems`, a row for each inside every student's row, and sums of them all at the top.

use super::document::{StoredProblem, StoredResults, StoredSettings};
use super::row::StoredRow;
use super::{read, write};
use crate::cache::Key;
use crate::files;
use crate::marks::{CaseResult, Weighting};
use crate::problem::ProblemLabel;
use crate::results::{
    Basis, CaseInfo, Conditions, Marked, MarkedRow, ProblemResult, Results, Row, Terms,
};
use crate::submission::Owner;

pub fn document_of(marked: &Marked) -> StoredResults {
    let lone_problem = marked
        .terms
        .problems
        .iter()
        .find(|problem| problem.label.name_in_lab().is_none());
    let mut rows = Vec::new();
    for row in &marked.rows {
        let graded = match lone_problem {
            Some(_) => write::problem_row(row, &row.problems[0]),
            None => lab_row(row),
        };
        rows.push(write::whole_row(graded, marked, row));
    }
    let graded = match lone_problem {
        Some(problem) => write::problem_document(marked, problem),
        None => lab_document(marked),
    };
    write::whole_document(graded, marked, rows)
}

fn lab_document(marked: &Marked) -> StoredResults {
    let terms = marked.terms;
    let basis = lab_basis(
        terms
            .problems
            .iter()
            .map(|problem| (&problem.label, &problem.basis))
            .collect(),
    );
    let pe_credit = terms
        .problems
        .iter()
        .map(|problem| problem.weighting.pe_credit)
        .fold(1.0, f64::min);
    let weighting = Weighting {
        pe_credit,
        ..Weighting::default()
    };
    let mut lab = StoredResults {
        cases_hash: basis.cases_hash,
        settings: StoredSettings::new(
            &basis.conditions,
            &terms.scheme,
            &weighting,
            terms.has_roster,
        ),
        confinement: terms.problems[0].confinement.clone(),
        ..StoredResults::default()
    };
    for problem in &terms.problems {
        for case in &problem.cases {
            lab.cases.push(CaseInfo {
                name: problem.label.qualify(&case.name),
                ..case.clone()
            });
        }
        let results = write::problem_document(marked, problem);
        lab.advice.extend(results.advice.clone());
        lab.problems.push(StoredProblem {
            name: problem.label.as_str().to_owned(),
            points: problem.points,
            results,
        });
    }
    lab
}

/// One basis that changes with any of the problems'.
fn lab_basis(problems: Vec<(&ProblemLabel, &Basis)>) -> Basis {
    let each: Vec<(&str, &Conditions)> = problems
        .iter()
        .map(|(label, basis)| (label.as_str(), &basis.conditions))
        .collect();
    let conditions = Conditions {
        time_limit: each
            .iter()
            .map(|(_, conditions)| conditions.time_limit)
            .fold(0.0, f64::max),
        memory_limit: each
            .iter()
            .map(|(_, conditions)| conditions.memory_limit)
            .fold(0.0, f64::max),
        compare: "each problem's own".to_owned(),
        coursework_hash: Some(Key::of("lab", &each).into()),
        ..Conditions::default()
    };
    let cases_hash = files::hash(
        problems
            .iter()
            .flat_map(|(label, basis)| [label.as_str(), &basis.cases_hash]),
    );
    Basis {
        cases_hash,
        conditions,
    }
}

fn lab_row(row: &MarkedRow) -> StoredRow {
    let mut lab = StoredRow {
        nondeterministic: row.facts.is_nondeterministic(),
        findings: row.facts.findings().cloned().collect(),
        breaches: row.facts.breaches().cloned().collect(),
        ..StoredRow::default()
    };
    let mut bases = Vec::new();
    for problem in &row.problems {
        let facts = problem.facts;
        if row.mark.computed.is_some() {
            lab.points += problem.share().share.unwrap_or_default() * problem.terms.points;
        }
        lab.max_points += problem.terms.points;
        lab.mistakes
            .extend(facts.explanation.mistakes.iter().cloned());
        for case in &facts.cases {
            lab.cases.push(CaseResult {
                name: facts.label.qualify(&case.name),
                ..case.clone()
            });
        }
        lab.problems.push(write::problem_row(row, problem));
        bases.push((
            &facts.label,
            facts.ran_under.as_ref().unwrap_or(&problem.terms.basis),
        ));
    }
    if lab.problems.iter().any(|inner| inner.ran_under.is_some()) {
        lab.ran_under = Some(lab_basis(bases));
    }
    lab
}

/// The facts and the decisions in a document of any release.
pub fn results_of(document: &StoredResults) -> Results {
    let is_lab = !document.problems.is_empty();
    let mut problems = Vec::new();
    for problem in &document.problems {
        problems.push(read::problem_terms(
            &problem.results,
            ProblemLabel::named(&problem.name),
            problem.points,
        ));
    }
    if !is_lab {
        problems.push(read::problem_terms(document, ProblemLabel::default(), 1.0));
    }
    let mut results = Results {
        terms: read::terms(document, problems),
        absent: document.absent.clone(),
        ungraded: document.ungraded.clone(),
        is_complete: document.complete,
        ..Results::default()
    };
    let terms = &results.terms;
    for stored in &document.submissions {
        results.rows.push(if is_lab {
            read_lab_row(stored, document, terms)
        } else {
            read::row(
                stored,
                vec![read::problem_result(
                    stored,
                    &terms.problems[0],
                    &document.advice,
                )],
            )
        });
        if let Some(decision) = &stored.decision {
            results.overrides.insert(
                stored.id.clone(),
                read::whole_override(decision, terms, Some(stored)),
            );
        }
    }
    for (id, decision) in &document.waiting_overrides {
        results
            .overrides
            .insert(id.clone(), read::whole_override(decision, terms, None));
        // Earlier releases kept no more of an absent student than this id.
        if results.absent.iter().all(|owner| owner.id != *id) {
            results.absent.push(Owner::with_id(id));
        }
    }
    results
}

/// Earlier releases kept a row as it was when the lab's problems changed, and said only at its top that it was old.
fn read_lab_row(stored: &StoredRow, document: &StoredResults, terms: &Terms) -> Row {
    let says_which_are_old = stored
        .problems
        .iter()
        .any(|inner| inner.ran_under.is_some());
    let mut results = Vec::new();
    for (problem, stored_problem) in terms.problems.iter().zip(&document.problems) {
        let is_of_problem = |inner: &&StoredRow| {
            inner
                .problem
                .as_str()
                .eq_ignore_ascii_case(problem.label.as_str())
        };
        let Some(inner) = stored.problems.iter().find(is_of_problem) else {
            results.push(ProblemResult::added_later(problem));
            continue;
        };
        let mut advice = document.advice.clone();
        advice.extend(stored_problem.results.advice.clone());
        let mut result = read::problem_result(inner, problem, &advice);
        if !says_which_are_old {
            result.ran_under.clone_from(&stored.ran_under);
        }
        results.push(result);
    }
    Row {
        notes: read::notes(stored),
        ..read::row(stored, results)
    }
}
