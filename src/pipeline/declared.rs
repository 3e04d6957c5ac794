//! One of a package's own solutions, beside what the package says of it.

use std::path::Path;

use super::grader::Graded;
use super::record::case_results;
use super::task::Task;
use crate::explain::{Agreement, Declared};
use crate::grade::{Cause, Hint, Outcome, ProgramStatus};
use crate::marks::{CaseResult, Weighting};
use crate::problem::{DeclaredSolution, Expectation, Part};
use crate::report::status_text;
use crate::text;
use crate::verdict::Verdict;

pub fn declared(solution: &DeclaredSolution, graded: &Graded<()>, task: &Task) -> Declared {
    let Task {
        suite,
        weighting,
        parts,
        ..
    } = task;
    let verdict = graded.status.verdict();
    let cases = case_results(graded.status.outcomes(), suite);
    let status = status_text(&graded.status);
    let status = graded
        .program
        .as_ref()
        .map_or(status.clone(), |program| program.with_own_names(&status));
    let expects = |verdict| {
        solution
            .expectations
            .iter()
            .any(|own| own.required.contains(&verdict))
    };
    let lacks_a_library = graded
        .status
        .outcomes()
        .iter()
        .any(|own| own.hint == Some(Hint::MissingLibrary));
    let (status, message) = match &*graded.status {
        ProgramStatus::Unselected(_) | ProgramStatus::Fault(_) => (Agreement::NotRun, status),
        _ if verdict != Verdict::Ac
            && graded.program.as_ref().is_some_and(|own| own.is_python_2()) =>
        {
            (Agreement::NotRun, "it is written in Python 2".to_owned())
        }
        _ if lacks_a_library => (Agreement::NotRun, status),
        _ if verdict == Verdict::Je => (Agreement::Differs, status),
        _ if solution.expectations.is_empty() => (Agreement::NothingDeclared, String::new()),
        ProgramStatus::Rejected(_) if expects(Verdict::Ce) => {
            (Agreement::AsDeclared, String::new())
        }
        ProgramStatus::Rejected(_) => (Agreement::Differs, status),
        ProgramStatus::Ran(..) => {
            match solution
                .expectations
                .iter()
                .find_map(|own| unmet(own, &cases, graded.status.outcomes(), parts, weighting))
            {
                Some(message) => (Agreement::Differs, message),
                None => (Agreement::AsDeclared, String::new()),
            }
        }
    };
    let (as_declared, points) = (
        status == Agreement::AsDeclared,
        weighting.earned(parts, &cases).points,
    );
    Declared {
        name: solution.name.clone(),
        verdict,
        as_declared,
        status,
        message,
        points,
    }
}

fn unmet(
    expectation: &Expectation,
    all: &[CaseResult],
    outcomes: &[Outcome],
    parts: &[Part],
    weighting: &Weighting,
) -> Option<String> {
    let Expectation {
        permitted,
        required,
        ..
    } = expectation;
    let pattern = expectation
        .cases
        .as_ref()
        .map(|glob| glob.compile_matcher());
    let is_meant = |case: &CaseResult| {
        pattern.as_ref().is_none_or(|own| {
            Path::new(&case.name)
                .ancestors()
                .any(|name| own.is_match(name))
        })
    };
    let cases = || all.iter().filter(|case| is_meant(case));
    if let Some(stray) =
        cases().find(|case| !permitted.is_empty() && !permitted.contains(&case.verdict))
    {
        return Some(format!(
            "{} on {} is not permitted",
            stray.verdict, stray.name
        ));
    }
    if let Some(verdict) = required
        .first()
        .filter(|_| cases().all(|case| !required.contains(&case.verdict)))
    {
        return Some(format!("no case gives {verdict}"));
    }
    let is_said = |wanted: &str| {
        let mut causes = all
            .iter()
            .zip(outcomes)
            .filter(|(case, _)| is_meant(case))
            .map(|(_, own)| own.cause.as_deref());
        causes.any(
            |cause| matches!(cause, Some(Cause::Ruled { message, .. }) if message.contains(wanted)),
        )
    };
    if let Some(message) = expectation
        .message
        .as_ref()
        .filter(|wanted| !is_said(wanted))
    {
        return Some(format!(
            "on no case does the checker's last line say `{}`",
            text::one_line(message, 60)
        ));
    }
    let meant: Vec<Part> = parts
        .iter()
        .filter(|part| part.cases.iter().all(|&at| is_meant(&all[at])))
        .cloned()
        .collect();
    let earned = weighting.earned(&meant, all);
    let is_outside =
        |(least, most): (f64, f64)| !(least - 1e-6..=most + 1e-6).contains(&earned.points);
    (expectation.points.is_some_and(is_outside)
        || (expectation.is_partial && earned.points >= earned.max_points))
        .then(|| {
            format!(
                "it earns {} of {} points",
                text::number(earned.points),
                text::number(earned.max_points)
            )
        })
}
