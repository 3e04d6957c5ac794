//! Builds one program, and runs it on the cases of one problem.

use std::sync::Arc;

use anyhow::Result;

use super::loaded_problem::LoadedProblem;
use crate::execute::{Executable, Executor};
use crate::grade::{
    EditionChoice, ProgramStatus, Runs, Tester, compiler_errors, run_in_fitting_edition,
};
use crate::program::Program;
use crate::sandbox::interrupt::{self, Interrupted};

/// The result of trying to build and run a program.
pub struct ProgramRun<'a> {
    pub status: Arc<ProgramStatus<'a>>,
    /// The tester runs the built program on cases. It is kept so that the program can later be
    /// tried on more inputs. This is `None` if the program never ran.
    tester: Option<Arc<Tester>>,
}

impl<'a> ProgramRun<'a> {
    /// Builds and runs a program. An error of fleetgrade's or of the machine's does not stop the
    /// grading: it becomes this program's status, and gives the verdict `JE` (judge error).
    pub fn perform(
        program: &Arc<Program>,
        problem: &'a LoadedProblem,
        executor: &Arc<Executor>,
    ) -> Result<Self, Interrupted> {
        interrupt::check()?;
        let run = match Self::build_and_run(program, problem, executor) {
            Ok(run) => run,
            Err(error) => Self::not_run(ProgramStatus::Fault(format!("{error:#}"))),
        };
        // Ctrl-C can make a run fail, and such a failure must not be taken for a result.
        interrupt::check()?;
        Ok(run)
    }

    fn build_and_run(
        program: &Arc<Program>,
        problem: &'a LoadedProblem,
        executor: &Arc<Executor>,
    ) -> Result<Self> {
        let tester = match build_tester(program, problem, executor)? {
            Built::Ready(tester) => *tester,
            Built::Rejected(message) => {
                return Ok(Self::not_run(ProgramStatus::CompileError(message)));
            }
        };

        // The suite holds the cases. Some problems have several variants, called editions, and a
        // program that fails is then tried on the other editions too.
        let runs = run_in_fitting_edition(&tester, &problem.suite, edition_choice(problem))?;
        tester.stop_interpreter_and_save();
        Ok(Self {
            status: Arc::new(ProgramStatus::Ran(runs)),
            tester: Some(Arc::new(tester)),
        })
    }

    fn not_run(status: ProgramStatus<'a>) -> Self {
        Self {
            status: Arc::new(status),
            tester: None,
        }
    }

    /// The built program and what it did on each case, or `None` if it never ran.
    pub fn tester_and_runs(&self) -> Option<(&Arc<Tester>, &Runs<'a>)> {
        match (&self.tester, &*self.status) {
            (Some(tester), ProgramStatus::Ran(runs)) => Some((tester, runs)),
            _ => None,
        }
    }
}

/// What came of building a program.
pub enum Built {
    /// The tester runs the built program on cases.
    Ready(Box<Tester>),
    /// The program was refused, with this message.
    Rejected(String),
}

pub fn build_tester(
    program: &Arc<Program>,
    problem: &LoadedProblem,
    executor: &Arc<Executor>,
) -> Result<Built> {
    let limits = problem.definition().limits;
    if let Some(max_kib) = limits.code_kib
        && source_size_kib(program) > max_kib
    {
        return Ok(Built::Rejected(format!(
            "error: the source is larger than the problem's limit of {max_kib} KiB"
        )));
    }

    let executable = Executable::new(program.clone(), executor);
    // Without the setting `run-all`, some cases are skipped once the program has timed out.
    let runs_every_case = problem.settings().run_all;
    let tester = Tester::new(executable, limits, runs_every_case)?;
    // Asking for the compile error builds the program.
    if let Some(compiler_message) = tester.compile_error()? {
        // Only a project is built together with its tests, which its compiler may then quote.
        let message = match &problem.recipe().test_report {
            Some(_) => format!(
                "error: the build failed\n{}",
                compiler_errors(compiler_message)
            ),
            None => compiler_message.to_owned(),
        };
        return Ok(Built::Rejected(message));
    }
    Ok(Built::Ready(Box::new(tester)))
}

fn source_size_kib(program: &Program) -> f64 {
    let bytes: usize = program.student_sources().map(|(_, text)| text.len()).sum();
    bytes as f64 / 1024.0
}

/// Says which edition (variant) of the problem a program is judged in. Normally that is the edition
/// which the teacher assigned. With the setting `any-edition`, it is the edition in which the
/// program earns the most.
fn edition_choice(problem: &LoadedProblem) -> EditionChoice {
    if problem.settings().any_edition {
        // An output that is right but for its spacing earns this share of a case's points.
        let misspaced_share = problem.weighting.pe_credit;
        EditionChoice::Best { misspaced_share }
    } else {
        EditionChoice::Assigned
    }
}
