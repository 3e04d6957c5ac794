//! Makes a case of each test in the report that the teacher's command writes for the solution.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::trial::open_solution;
use crate::execute::{Executable, Executor};
use crate::grade::{EntryStatus, read_report};
use crate::log::Log;
use crate::problem::{
    self, Case, Expected, Invocation, Problem, ReportPosition, ReportedTest, UnitTest,
};
use crate::resolve::ProblemSetup;
use crate::sandbox::{Limits, without_scratch_paths};
use crate::text;

const MAX_NAME_LENGTH: usize = 200;
const MAX_QUOTED_LINES: usize = 20;
const MAX_QUOTED_BYTES: usize = 2000;

#[derive(Serialize, Deserialize)]
struct SolutionReport {
    tests: Vec<SolvedTest>,
    is_numbered: bool,
}

/// A test that the solution passed or skipped.
#[derive(Serialize, Deserialize)]
struct SolvedTest {
    name: String,
    is_skipped: bool,
}

pub fn make_cases(
    setup: &ProblemSetup,
    report_file: &str,
    problem: &Problem,
    executor: &Arc<Executor>,
    log: &dyn Log,
) -> Result<Vec<(Case, UnitTest)>> {
    let program = open_solution(setup, executor)?.context("`test-command` needs a `solution`")?;
    let no_answer = 0;
    let limits = problem
        .limits
        .sandbox_limits(program.language.commands.time_multiplier, no_answer);
    let solution = Executable::new(program, executor);
    let key = solution
        .key()?
        .extended_with(("report", report_file, problem.limits));
    let report = executor
        .machine
        .cache
        .remember(&key, || run_solution(&solution, report_file, limits))?;

    let mut cases = Vec::new();
    let mut skipped_names = Vec::new();
    for (index, SolvedTest { name, is_skipped }) in report.tests.iter().enumerate() {
        let case_name = text::one_line(name, MAX_NAME_LENGTH);
        if *is_skipped {
            skipped_names.push(case_name);
            continue;
        }
        ensure!(
            cases
                .iter()
                .all(|(other, _): &(Case, _)| other.name != case_name),
            "two tests are both named {case_name}; rename one"
        );
        // Nothing reads this input. It tells the cases apart in the stored results.
        let input = Invocation {
            arguments: vec![case_name.clone()],
            ..Invocation::default()
        };
        let mut case = Case::new(case_name, input, Expected::default());
        case.caption.is_public = Some(problem::is_public_test(&case.name));
        let test = ReportedTest {
            report_file: report_file.to_owned(),
            name: name.clone(),
            position: report.is_numbered.then_some(ReportPosition {
                index,
                count: report.tests.len(),
            }),
        };
        cases.push((case, UnitTest::InReport(test)));
    }
    ensure!(
        !cases.is_empty(),
        "the solution's {report_file} has no test that was run; check `test-command`"
    );
    if !skipped_names.is_empty() {
        log.warn(&format!(
            "these tests are skipped, and are no cases: {}",
            text::list(skipped_names)
        ));
    }
    Ok(cases)
}

fn run_solution(
    solution: &Executable,
    report_file: &str,
    limits: Limits,
) -> Result<SolutionReport> {
    if let Some(message) = solution.compile_error()? {
        bail!("the solution does not compile, so nobody was graded:\n{message}");
    }
    let (report, run) = read_report(solution, report_file, limits)?;
    let quote = |bytes: &[u8]| {
        text::excerpt(
            without_scratch_paths(bytes),
            MAX_QUOTED_LINES,
            MAX_QUOTED_BYTES,
        )
    };
    // A shell makes the file of a `>` even if it then cannot start the tests.
    let filled_report = report.and_then(|read| {
        ensure!(!read.entries.is_empty(), "its {report_file} has no tests");
        Ok(read)
    });
    let read = filled_report.map_err(|cause| {
        anyhow!(
            "on the solution, `test-command` {}, and {cause:#}; mend that. Nobody was graded\n{}",
            run.ending.describe(),
            quote(&[&run.stderr[..], &run.stdout].concat())
        )
    })?;
    ensure!(
        matches!(run.ending, crate::sandbox::Ending::Exited(_)),
        "on the solution, `test-command` {}; mend that, or raise the limit. Nobody was graded",
        run.ending.describe()
    );

    ensure!(
        !read.is_garbled,
        "the solution's {report_file} has tests that are out of order or amid other text; have the \
         tests write it by themselves. Nobody was graded"
    );

    let mut tests = Vec::new();
    for entry in read.entries {
        ensure!(
            matches!(entry.status, EntryStatus::Passed | EntryStatus::Skipped),
            "the solution fails the test {}, so nobody was graded; mend one or the other\n{}",
            text::one_line(&entry.name, MAX_NAME_LENGTH),
            quote(entry.message.as_bytes())
        );
        tests.push(SolvedTest {
            name: entry.name,
            is_skipped: entry.status == EntryStatus::Skipped,
        });
    }
    Ok(SolutionReport {
        tests,
        is_numbered: read.is_numbered,
    })
}
