//! Tests a case set with mutants. A mutant is the teacher's solution with one small change, such as
//! `<` in place of `<=`.
//!
//! The case set and its problem are together called the suite. A mutant that passes every case of
//! the suite is a survivor. Each survivor is then tried on freshly generated inputs. If it fails
//! one of those, the case set has a gap.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::counterexample::Counterexample;
use super::hunt::Hunter;
use crate::cases::SetSpec;
use crate::execute::{Executable, Executor};
use crate::grade::{Cause, Suite, Tester};
use crate::languages::{Change, Mutation, make_mutations};
use crate::program::Program;
use crate::verdict::Verdict;

/// Each mutant must be compiled, so only a sample of them is tried.
const MAX_MUTANTS: usize = 120;
const FRESH_INPUTS_PER_SURVIVOR: usize = 200;

/// The results of trying the mutants of one solution.
#[derive(Default)]
pub struct MutantResults {
    /// How many mutants could be made.
    pub possible_count: usize,
    /// How many mutants were compiled and run.
    pub tried_count: usize,
    /// How many fresh inputs each survivor was tried on, if the problem has a generator.
    pub fresh_input_count: Option<usize>,
    pub survivors: Vec<Survivor>,
}

/// A mutant that passes every case of the suite.
pub struct Survivor {
    pub program: Arc<Program>,
    /// The number of the changed line, counted from 1.
    pub line: usize,
    /// The text of that line, as the teacher wrote it.
    pub original_line: String,
    pub change: Change,
    /// A fresh case that this mutant fails, if one was found.
    pub counterexample: Option<Counterexample>,
}

enum MutantResult {
    DoesNotCompile,
    Caught,
    Survives(Box<Survivor>),
}

/// Holds what is needed to try each mutant of one solution.
struct MutantTester<'a> {
    executor: &'a Arc<Executor>,
    suite: &'a Suite,
    solution_source: &'a str,
    /// Tries each survivor on fresh inputs. This is `None` if the problem cannot generate inputs.
    hunter: Option<&'a Hunter>,
}

impl MutantResults {
    /// Makes mutants of the solution and tries them on the suite. `seed` decides the fresh inputs.
    pub fn run(
        solution: &Arc<Program>,
        executor: &Arc<Executor>,
        suite: &Suite,
        seed: u64,
    ) -> Result<Self> {
        ensure_solution_passes(solution, executor, suite)?;
        // A dialect describes a language's syntax, which is needed to find the places to change.
        let dialect = solution
            .language
            .support
            .dialect()
            .context("--mutants needs a solution in C, C++, Python, Java or Rust")?;
        let solution_source = solution.main_source()?;
        let (chosen_mutations, possible_count) =
            make_mutations(dialect, &solution_source, MAX_MUTANTS);
        let programs = mutated_programs(solution, &chosen_mutations, executor);

        // A hunter generates the fresh inputs, and looks among them for one that a program fails.
        let hunter = hunter_if_possible(suite, seed)?;
        let mutant_tester = MutantTester {
            executor,
            suite,
            solution_source: &solution_source,
            hunter: hunter.as_ref(),
        };
        // Mutants differ greatly in how long they take. `with_max_len(1)` makes the threads take
        // them one at a time, and not in batches.
        let results: Vec<MutantResult> = chosen_mutations
            .into_par_iter()
            .zip(programs)
            .with_max_len(1)
            .map(|(mutation, program)| mutant_tester.try_mutant(mutation, program))
            .collect::<Result<_>>()?;

        let mut mutants = Self {
            possible_count,
            ..Self::default()
        };
        if hunter.is_some() {
            mutants.fresh_input_count = Some(FRESH_INPUTS_PER_SURVIVOR);
        }
        for result in results {
            match result {
                MutantResult::DoesNotCompile => {}
                MutantResult::Caught => mutants.tried_count += 1,
                MutantResult::Survives(survivor) => {
                    mutants.tried_count += 1;
                    mutants.survivors.push(*survivor);
                }
            }
        }
        Ok(mutants)
    }

    /// Returns each survivor that fails a fresh case, together with the case that it fails.
    pub fn wrong_survivors(&self) -> Vec<(&Arc<Program>, &Counterexample)> {
        let mut wrong_survivors = Vec::new();
        for survivor in &self.survivors {
            if let Some(counterexample) = &survivor.counterexample {
                wrong_survivors.push((&survivor.program, counterexample));
            }
        }
        wrong_survivors
    }
}

impl MutantTester<'_> {
    fn try_mutant(&self, mutation: Mutation, program: Arc<Program>) -> Result<MutantResult> {
        let tester = tester_for(&program, self.executor, self.suite)?;
        if tester.compile_error()?.is_some() {
            return Ok(MutantResult::DoesNotCompile);
        }
        if smallest_failed_case(&tester, self.suite)?.is_some() {
            return Ok(MutantResult::Caught);
        }

        let counterexample = match self.hunter {
            Some(hunter) => hunter.find_counterexample(&tester, self.suite)?,
            None => None,
        };
        let original_line = self.solution_source.lines().nth(mutation.line - 1);
        let survivor = Survivor {
            program,
            line: mutation.line,
            original_line: original_line.unwrap_or_default().trim().to_owned(),
            change: mutation.change,
            counterexample,
        };
        Ok(MutantResult::Survives(Box::new(survivor)))
    }
}

fn ensure_solution_passes(
    solution: &Arc<Program>,
    executor: &Arc<Executor>,
    suite: &Suite,
) -> Result<()> {
    let tester = tester_for(solution, executor, suite)?;
    if let Some(case_name) = smallest_failed_case(&tester, suite)? {
        bail!(
            "the solution itself fails {case_name} when it is graded, so its mutants would prove \
             nothing; see why with `fleetgrade diff`"
        );
    }
    Ok(())
}

/// Makes a program for each mutation. It also shows the programs to the executor, which chooses the
/// C++ headers that are worth precompiling for them.
fn mutated_programs(
    solution: &Program,
    mutations: &[Mutation],
    executor: &Executor,
) -> Vec<Arc<Program>> {
    let programs: Vec<Arc<Program>> = mutations
        .iter()
        .map(|mutation| Arc::new(solution.with_main_source(mutation.text.clone())))
        .collect();
    let borrowed_programs: Vec<&Program> = programs.iter().map(Arc::as_ref).collect();
    executor.plan_builds(&borrowed_programs);
    programs
}

fn hunter_if_possible(suite: &Suite, seed: u64) -> Result<Option<Hunter>> {
    if suite.problem.generator.is_none() {
        return Ok(None);
    }
    let spec = SetSpec {
        seed,
        count: FRESH_INPUTS_PER_SURVIVOR,
        ..SetSpec::default()
    };
    Ok(Some(Hunter::new(suite, &spec)?))
}

fn tester_for(program: &Arc<Program>, executor: &Arc<Executor>, suite: &Suite) -> Result<Tester> {
    let executable = Executable::new(program.clone(), executor);
    // This flag matters only when a whole suite is run at once, and here cases are run one by one.
    let runs_every_case = false;
    Tester::new(executable, suite.problem.limits, runs_every_case)
}

/// The name of the smallest case that the program fails. Larger cases are not run.
fn smallest_failed_case<'a>(tester: &Tester, suite: &'a Suite) -> Result<Option<&'a str>> {
    for &case_index in &suite.indices_by_size {
        let judged_case = &suite.judged_cases[case_index];
        let outcome = tester.outcome_on(judged_case)?;
        // A fault is an error of the grader or the machine, which says nothing about the program.
        if let Some(Cause::Fault(error)) = outcome.cause.as_deref() {
            bail!("{error}");
        }
        if outcome.verdict != Verdict::Ac {
            return Ok(Some(&judged_case.case.name));
        }
    }
    Ok(None)
}
