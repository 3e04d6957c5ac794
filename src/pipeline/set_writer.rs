//! The steps of `gen --out`: compose a set of cases, write it, and warn of what is weak in it.
//!
//! A mutant is a copy of the teacher's solution with one small change.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::solution::{try_mutants, undefined_behaviour_warning};
use crate::cases::{self, CaseNaming, SetSpec, SolutionFailed};
use crate::execute::Machine;
use crate::explain::{self, Audit, AuditDepth};
use crate::grade::Suite;
use crate::log::Log;
use crate::problem::{Case, Problem};
use crate::resolve::ProblemSetup;
use crate::{files, report, text};

/// How many digits of its hash go into the file name of an input that the solution failed on.
const FAILED_INPUT_HASH_DIGITS: usize = 8;

pub struct SetWriter<'a> {
    pub machine: &'a Arc<Machine>,
    pub setup: &'a ProblemSetup,
    pub naming: CaseNaming,
    pub log: &'a dyn Log,
}

impl SetWriter<'_> {
    pub fn write(&self, problem: Problem, spec: &SetSpec, folder: &Path) -> Result<()> {
        let mut set =
            cases::compose_set(&problem, spec).map_err(|error| save_failed_input(error, folder))?;
        if spec.catches_mutants {
            let suite = Suite::new(problem.clone(), set.clone())?;
            set.extend(self.cases_for_mutants(&suite, spec.seed)?);
        }

        let generator = cases::require_generator(&problem)?;
        let mut warnings = generator.warnings();
        if let Some(warning) = cases::generator_warning(generator)? {
            warnings.push(warning.to_owned());
        }
        warnings.extend(cases::checker_warning(&problem, &set));
        // A sample that is pasted from a terminal always differs, by its typed lines.
        if !self.setup.settings.echo {
            warnings.extend(cases::sample_warnings(&problem, &set));
        }

        let problem_folder = self.setup.problem_folder.as_deref();
        let strays = cases::write_set(folder, &set, &problem, problem_folder, spec, self.naming)?;
        self.log.note(&format!(
            "wrote {} of {} to {}",
            text::count(set.len(), "case"),
            problem.display_name(),
            folder.display()
        ));
        if !strays.case_names.is_empty() {
            warnings.push(format!(
                "{} also holds cases that gen did not write: {}",
                files::name_of(folder),
                text::list(strays.case_names)
            ));
        }
        if !strays.extra_names.is_empty() {
            warnings.push(format!(
                "these files count as parts of the new cases, but gen did not write them, so they \
                 may not fit: {}. Remove them, or run `fleetgrade solve --check` on the set",
                text::list(strays.extra_names)
            ));
        }

        // The set is written by now, so an audit that fails is only worth a warning.
        if let Err(error) = self.add_audit_warnings(&mut warnings, problem, set) {
            warnings.push(format!("the set could not be audited: {error:#}"));
        }
        for warning in warnings {
            self.log.warn(&warning);
        }
        Ok(())
    }

    /// Warns of undefined behaviour in the solution, and of known mistakes that the set does not catch.
    fn add_audit_warnings(
        &self,
        warnings: &mut Vec<String>,
        problem: Problem,
        set: Vec<Case>,
    ) -> Result<()> {
        let suite = Suite::new(problem, set)?;
        let solution_warning = undefined_behaviour_warning(self.setup, self.machine, &suite)?;
        warnings.extend(solution_warning);

        // This quick audit only finds which known mistakes pass the whole set.
        let audit = Audit::run(&suite, AuditDepth::Survivors)?;
        warnings.extend(report::audit_warnings(&audit));
        Ok(())
    }

    /// Finds a few more cases, to catch the mutants that pass all the cases of `suite`.
    fn cases_for_mutants(&self, suite: &Suite, seed: u64) -> Result<Vec<Case>> {
        let trial = try_mutants(self.setup, self.machine, suite, seed, self.log)?;
        let mutants = &trial.results;
        // A survivor is a mutant that passes the whole set. A survivor is known to be wrong if a search
        // of fresh inputs found an input that it fails.
        let wrong_survivors = mutants.wrong_survivors();
        let mut added_cases =
            explain::choose_covering_cases(&wrong_survivors, &trial.executor, suite)?;
        for (index, case) in added_cases.iter_mut().enumerate() {
            case.name = format!("mutant-{:03}", index + 1);
        }

        // A mutant that no case catches might be a correct program, if its change makes no difference.
        let caught_by_set = mutants.tried_count - mutants.survivors.len();
        let caught_by_added_cases = wrong_survivors.len();
        let never_caught = mutants.survivors.len() - caught_by_added_cases;
        self.log.note(&format!(
            "of {}, the set catches {caught_by_set}, and {} catch {caught_by_added_cases} more; \
         {never_caught} may be right, and `audit --mutants` shows them",
            text::count(mutants.tried_count, "mutant"),
            text::count(added_cases.len(), "added case"),
        ));
        Ok(added_cases)
    }
}

/// If the error is that the solution failed on an input, saves that input beside the set's folder.
/// Returns the error, with lines that give the arguments and say where the input is.
fn save_failed_input(error: anyhow::Error, set_folder: &Path) -> anyhow::Error {
    let Some(SolutionFailed { input, .. }) = error.downcast_ref() else {
        return error;
    };
    let mut message = format!("{error:#}");
    if !input.arguments.is_empty() {
        let line = input.arguments_line().unwrap_or_default();
        message += &format!("\nIts arguments are: {}", line.trim_end());
        if input.stdin.is_empty() {
            return anyhow!(message);
        }
    }

    // The name ends in `.txt` so that the file is never taken for a case.
    let hash = files::hash([&input.stdin]);
    let file_name = format!("failed-input-{}.txt", &hash[..FAILED_INPUT_HASH_DIGITS]);
    let path = files::folder_of(set_folder).join(file_name);
    match files::write(&path, &input.stdin) {
        Ok(()) => anyhow!("{message}\nThe input is saved as {}", path.display()),
        Err(write_error) => anyhow!("{message}\nThe input was not saved: {write_error:#}"),
    }
}
