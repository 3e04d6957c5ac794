//! Joins a problem's stored or generated cases with those in its settings, and applies what the
//! settings say of each case.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::cases::{self, CaseFiles, Transcripts, WrittenCase};
use crate::grade::Suite;
use crate::log::Log;
use crate::problem::{Case, Problem};
use crate::resolve::ProblemSetup;
use crate::text;

/// Only so much of a run's standard error is sure to be kept whole.
const MAX_ERROR_BYTES: usize = 4096;

/// The cases of one problem, on their way into a suite.
pub struct GatheredCases<'a> {
    setup: &'a ProblemSetup,
    log: &'a dyn Log,
    problem: Problem,
    cases: Vec<Case>,
    /// For each case, the file that holds its answer, or `None` if fleetgrade made that answer.
    answer_sources: Vec<Option<String>>,
}

impl<'a> GatheredCases<'a> {
    pub fn new(setup: &'a ProblemSetup, problem: Problem, log: &'a dyn Log) -> Self {
        Self {
            setup,
            log,
            problem,
            cases: Vec::new(),
            answer_sources: Vec::new(),
        }
    }

    pub fn add_generated(&mut self, cases: Vec<Case>) {
        for mut case in cases {
            case.caption.title = self
                .problem
                .title_of_generated_case(&case.name)
                .unwrap_or_default();
            self.add(case, None);
        }
    }

    /// Adds cases from files that `gen` did not write.
    pub fn add_stored(&mut self, cases: Vec<Case>, files_of_cases: &[CaseFiles]) {
        for (case, case_files) in cases.into_iter().zip(files_of_cases) {
            let answer_file = case_files.answer.as_ref();
            self.add(case, answer_file.map(|path| path.display().to_string()));
        }
    }

    pub fn add_tests(&mut self, cases: Vec<Case>) {
        for case in cases {
            self.add(case, None);
        }
    }

    fn add(&mut self, case: Case, answer_source: Option<String>) {
        self.cases.push(case);
        self.answer_sources.push(answer_source);
    }

    /// Adds the cases in the settings, which completes the set.
    pub fn add_written(&mut self) -> Result<()> {
        let tables = &self.setup.settings.cases;
        for mut written in tables.written_cases()? {
            self.vet_written_case(&mut written)?;
            let source = format!("{}: in `{}`", written.place, written.case.name);
            self.add(written.case, Some(source));
        }
        for warning in tables.check_names(&names_of(&self.cases))? {
            self.log.warn(&warning);
        }
        self.warn_of_idle_keys();
        Ok(())
    }

    fn vet_written_case(&self, written: &mut WrittenCase) -> Result<()> {
        let WrittenCase { case, place, .. } = written;
        ensure!(
            written.has_answer || self.problem.referee().is_some(),
            "{place}: the case `{}` has no `output`, `error` or `exit`; write one, or have `fleetgrade solve {}` fill it in",
            case.name,
            shlex::try_quote(&place.file.to_string_lossy()).unwrap_or_default()
        );
        // A teacher's own problem may ask what a program does with an invalid input. A built-in
        // problem has no answer to one.
        if self.problem.has_built_in_solution() {
            let source = format!("{place}: the input of `{}`", case.name);
            for warning in cases::vet_and_tidy_stored_cases(
                &self.problem,
                std::slice::from_mut(case),
                &[source],
            )? {
                self.log.warn(&warning);
            }
        }
        Ok(())
    }

    fn warn_of_idle_keys(&self) {
        let settings = &self.setup.settings;
        let warn = |key: &str, reason: &str| {
            let origin = settings.describe_origin(key);
            self.log
                .warn(&format!("{origin}: `{key}` has no effect, since {reason}"));
        };
        if settings.echo && self.answer_sources.iter().all(Option::is_none) {
            warn("echo", "all the answers are generated");
        }
        if settings.compare_stderr && self.cases.iter().all(|case| case.expected.stderr.is_none()) {
            warn("compare-stderr", "no case has a file such as 1.err");
        }
    }

    pub fn into_suite(mut self) -> Result<Suite> {
        let names = names_of(&self.cases);
        let descriptions = self.setup.settings.cases.describe(&names)?;
        let compares_outputs = !self.problem.has_unit_tests();
        if compares_outputs {
            self.setup
                .apply_comparisons_of_cases(&mut self.problem, &names)?;
        }
        for (case, description) in self.cases.iter_mut().zip(descriptions) {
            let own_caption = std::mem::replace(&mut case.caption, description.caption);
            if case.caption.title.is_empty() {
                case.caption.title = own_caption.title;
            }
            case.caption.is_public = case.caption.is_public.or(own_caption.is_public);
        }
        if self.setup.settings.echo {
            self.remove_typed_lines()?;
        }
        for case in &self.cases {
            ensure!(
                case.expected
                    .stderr
                    .as_ref()
                    .is_none_or(|error| error.len() <= MAX_ERROR_BYTES),
                "the case `{}` expects more than 4 KiB on standard error; shorten that",
                case.name
            );
        }
        if compares_outputs
            && let Some(warning) = cases::vet_comparison(&self.problem, &self.cases)?
        {
            self.log.warn(&warning);
        }

        // A student is shown the first case that fails, which should be a public one if any is.
        self.cases.sort_by_key(|case| !case.is_public());
        Suite::new(self.problem, self.cases)
    }

    fn remove_typed_lines(&mut self) -> Result<()> {
        let mut pasted = Vec::new();
        for (case, source) in self.cases.iter_mut().zip(&self.answer_sources) {
            if let Some(source) = source {
                pasted.push((case, source));
            }
        }
        let originals: Vec<Case> = pasted.iter().map(|(case, _)| Case::clone(case)).collect();
        let transcripts = Transcripts::new(&originals);
        let readings: Vec<_> = originals
            .par_iter()
            .map(|case| transcripts.printed_text(&self.problem, case))
            .collect();

        for ((case, source), reading) in pasted.into_iter().zip(readings) {
            let printed = reading.with_context(|| source.clone())?;
            if let Some(warning) = printed.warning {
                self.log.warn(&format!("{source}: {warning}"));
            }
            case.expected.stdout = printed.bytes;
        }
        Ok(())
    }
}

fn names_of(cases: &[Case]) -> Vec<&str> {
    cases.iter().map(|case| case.name.as_str()).collect()
}

/// Leaves out what the files `NAME.err` expect, unless the settings ask for them to be compared.
pub fn drop_uncompared_errors(setup: &ProblemSetup, cases: &mut [Case], log: &dyn Log) {
    if setup.settings.compare_stderr {
        return;
    }
    let mut file_names = Vec::new();
    for case in cases {
        if case.expected.stderr.take().is_some() {
            file_names.push(format!("{}.err", case.name));
        }
    }
    if !file_names.is_empty() {
        log.warn(&format!(
            "standard error is not compared with {}; set `compare-stderr = true` if it should be",
            text::list(file_names)
        ));
    }
}
