//! Chooses the failures on which a program is run again, and the tools that suit its language.
//!
//! A probe is a failed case on which the program is run again under a debugging tool. A finding is
//! a line at which the program goes wrong.

use std::collections::BTreeSet;

use anyhow::Result;

use super::checked::{CheckedBuild, can_be_rebuilt};
use super::finding::Findings;
use super::probe::Probe;
use super::wrong_output::{Tracing, can_be_traced};
use super::{managed, native, valgrind};
use crate::cache::Key;
use crate::compare::Shape;
use crate::execute::Executable;
use crate::explain::counterexample::Counterexample;
use crate::grade::{JudgedCase, Runs, Suite, Tester};
use crate::switches::trace;
use crate::verdict::Verdict;

/// Only this many cases are investigated, since each costs several slow runs.
const MAX_CHOSEN_CASES: usize = 4;
/// Only this many findings are kept, since a longer list would hide the likeliest cause.
const MAX_FINDINGS: usize = 3;
/// At most this many of them say where an output goes wrong.
const MAX_TRACED_SHAPES: usize = 2;

/// Investigates one case for each kind of failure. `smallest` is a failing input that has been
/// shrunk, which means made as small as possible. If it is given, it is investigated first.
pub fn find_faulty_lines(
    tester: &Tester,
    runs: &Runs,
    smallest: Option<&Counterexample>,
) -> Result<Findings> {
    // `Tle` means that the time limit was exceeded, and `Skip` means that the case was not run.
    let finishes_some_case = runs
        .outcomes
        .iter()
        .any(|outcome| !matches!(outcome.verdict, Verdict::Tle | Verdict::Skip));
    let search = Search {
        tester,
        runs,
        case_indices: choose_cases(runs),
        traced_indices: choose_cases_to_trace(runs),
        smallest_failure: smallest,
        finishes_some_case,
    };
    tester
        .cache()
        .remember(&search.cache_key(), || search.run())
}

struct Search<'a> {
    tester: &'a Tester,
    runs: &'a Runs<'a>,
    /// The indices of the suite's cases that are run under debugging tools.
    case_indices: Vec<usize>,
    /// The indices of those on which the statement that printed the wrong output is sought.
    traced_indices: Vec<usize>,
    /// The smallest failing input that was found.
    smallest_failure: Option<&'a Counterexample>,
    /// This is false if the program timed out on every case that was run.
    finishes_some_case: bool,
}

impl Search<'_> {
    /// The key covers everything that affects the findings. That includes whether each case may be
    /// shown to the student, and whether Valgrind is installed.
    fn cache_key(&self) -> Key {
        let describe_cases = |indices: &[usize]| -> Vec<_> {
            let judged_cases = indices
                .iter()
                .map(|&index| &self.runs.suite.judged_cases[index]);
            judged_cases
                .map(|JudgedCase { key, case, .. }| (key, &case.name, case.is_public()))
                .collect()
        };
        let shrunk_case = self.smallest_failure.map(|smallest| {
            (
                smallest.case.hash(),
                &smallest.case.name,
                smallest.is_shareable,
            )
        });
        self.tester.key.extended_with((
            "findings",
            describe_cases(&self.case_indices),
            describe_cases(&self.traced_indices),
            shrunk_case,
            self.finishes_some_case,
            valgrind::installed_path(),
        ))
    }

    fn run(&self) -> Result<Findings> {
        let shrunk_case = self
            .smallest_failure
            .and_then(|counterexample| case_from_shrunk_input(counterexample, self.runs.suite));
        let graded_build = &self.tester.executable;

        let mut probes = self.probes(shrunk_case.as_ref(), &self.case_indices);
        probes.retain(|probe| may_show_a_defect(probe.graded_outcome.verdict));
        let mut traced_probes = self.probes(shrunk_case.as_ref(), &self.traced_indices);
        traced_probes.retain(can_be_traced);
        let joint_build = build_jointly(graded_build, &probes, &traced_probes)?;

        // C and C++ need tools that find memory errors. The other languages are "managed": their
        // runtimes report such errors themselves.
        let is_native = graded_build.program.manages_own_memory();
        let mut findings = if probes.is_empty() {
            Findings::default()
        } else if is_native {
            native::investigate(
                graded_build,
                joint_build.as_ref(),
                &probes,
                self.finishes_some_case,
            )?
        } else {
            managed::investigate(graded_build, &probes, self.finishes_some_case)?
        };

        // Where the output goes wrong explains least, and so comes last.
        let tracing = Tracing::new(graded_build, joint_build.as_ref());
        add_wrong_outputs(&mut findings, tracing, traced_probes)?;
        findings.list.truncate(MAX_FINDINGS);
        findings.is_hindered_by_own_build = findings.list.is_empty()
            && !probes.is_empty()
            && is_native
            && !can_be_rebuilt(&graded_build.program);
        Ok(findings)
    }

    /// A probe for the shrunk input if there is one, and then for each of these cases.
    fn probes<'p>(
        &'p self,
        shrunk_case: Option<&'p JudgedCase>,
        indices: &[usize],
    ) -> Vec<Probe<'p>> {
        let mut probes = Vec::new();
        if let Some(counterexample) = self.smallest_failure
            && let Some(judged_case) = shrunk_case
        {
            probes.push(Probe {
                judged_case,
                graded_outcome: &counterexample.outcome,
                limits: self.tester.limits_for(judged_case),
                is_public: counterexample.is_shareable,
                is_shrunk: true,
            });
        }
        for &case_index in indices {
            let judged_case = &self.runs.suite.judged_cases[case_index];
            probes.push(Probe {
                judged_case,
                graded_outcome: &self.runs.outcomes[case_index],
                limits: self.tester.limits_for(judged_case),
                is_public: judged_case.case.is_public(),
                is_shrunk: false,
            });
        }
        probes
    }
}

/// One build serves both the checks and the tracer, if the program has only given wrong answers.
fn build_jointly(
    graded_build: &Executable,
    probes: &[Probe],
    traced_probes: &[Probe],
) -> Result<Option<CheckedBuild>> {
    let is_quick_wrong_answer =
        |probe: &Probe| probe.graded_outcome.verdict == Verdict::Wa && can_be_traced(probe);
    if probes.is_empty() || traced_probes.is_empty() || !probes.iter().all(is_quick_wrong_answer) {
        return Ok(None);
    }
    let joint_build = CheckedBuild::build_with_tracer(graded_build)?;
    if joint_build.is_some() {
        trace("joint-build");
    }
    Ok(joint_build)
}

/// Traces one probe for each shape of wrong output. Those that the student may see go first.
fn add_wrong_outputs(
    findings: &mut Findings,
    mut tracing: Tracing,
    mut probes: Vec<Probe>,
) -> Result<()> {
    probes.sort_by_key(|probe| !probe.is_public);
    if findings.list.len() >= MAX_FINDINGS {
        return Ok(());
    }

    let mut explained_shapes = Vec::new();
    for probe in probes {
        let shape = probe.graded_outcome.shape().map(Shape::kind);
        if explained_shapes.len() < MAX_TRACED_SHAPES
            && !explained_shapes.contains(&shape)
            && let Some(finding) = tracing.find_statement(&probe)?
        {
            explained_shapes.push(shape);
            findings.add(finding, probe.is_public);
            findings.name_input(&probe.input());
        }
    }
    Ok(())
}

/// Chooses the smallest case of each shape, with public cases before hidden ones.
fn choose_cases_to_trace(runs: &Runs) -> Vec<usize> {
    let mut indices = runs.suite.indices_by_size.clone();
    indices.retain(|&index| runs.outcomes[index].wrong_spot().is_some());
    indices.sort_by_key(|&index| !runs.suite.judged_cases[index].case.is_public());

    let mut shapes = BTreeSet::new();
    indices.retain(|&index| shapes.insert(runs.outcomes[index].shape().map(Shape::kind)));
    indices.truncate(MAX_CHOSEN_CASES);
    indices
}

/// Chooses one case for each kind of failure, and returns the indices of those cases.
fn choose_cases(runs: &Runs) -> Vec<usize> {
    let outcomes = &runs.outcomes;

    // The cases are taken from the smallest to the largest, but public cases go first, since their
    // values can be shown to the student. A public case that timed out does not go first, since the
    // smallest input shows best whether a loop is endless.
    let mut preferred_cases = Vec::new();
    let mut other_cases = Vec::new();
    for &case_index in &runs.suite.indices_by_size {
        let verdict = outcomes[case_index].verdict;
        if !may_show_a_defect(verdict) {
            continue;
        }
        if runs.suite.judged_cases[case_index].case.is_public() && verdict != Verdict::Tle {
            preferred_cases.push(case_index);
        } else {
            other_cases.push(case_index);
        }
    }

    let mut chosen_cases = Vec::new();
    let mut failure_kinds = Vec::new();
    for case_index in preferred_cases.into_iter().chain(other_cases) {
        let failure_kind = outcomes[case_index].failure_kind();
        if chosen_cases.len() < MAX_CHOSEN_CASES && !failure_kinds.contains(&failure_kind) {
            failure_kinds.push(failure_kind);
            chosen_cases.push(case_index);
        }
    }

    // Wrong answers are moved to the end, since `false` sorts before `true`. A crash or an endless
    // loop is likelier to lead to the faulty line.
    chosen_cases.sort_by_key(|&case_index| outcomes[case_index].verdict == Verdict::Wa);
    chosen_cases
}

/// A pass, a spacing error, a skipped case and an error of the grader leave nothing for a debugging tool to find.
fn may_show_a_defect(verdict: Verdict) -> bool {
    !matches!(
        verdict,
        Verdict::Ac | Verdict::Pe | Verdict::Skip | Verdict::Je
    )
}

/// Turns a shrunk input into a case that can be run. Returns `None` if the input is still the
/// original input, since the suite already has a case for that.
fn case_from_shrunk_input(smallest_failure: &Counterexample, suite: &Suite) -> Option<JudgedCase> {
    // A shrunk case keeps the name of the case that it was made from.
    let original = suite
        .judged_cases
        .iter()
        .find(|judged_case| judged_case.case.name == smallest_failure.case.name)?;
    if original.case.input == smallest_failure.case.input {
        return None;
    }
    suite
        .make_case_judged_like(original, smallest_failure.case.input.clone())
        .ok()
}
