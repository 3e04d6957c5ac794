//! Has a language's tools read a program, for the teacher's rules about the source.
//!
//! The tools run confined, in a scratch copy of their own. They are given the commands by which
//! the program was really compiled, which are its *compilations*.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::build::BUILD_LIMITS;
use super::compilations::find_compilations;
use super::executable::Executable;
use super::executor::Executor;
use super::scratch_copy::ScratchCopy;
use crate::files::MIB;
use crate::languages::{BUILT_NAME, Language, Question, Reader, Reading, ToolOutput, Tools};
use crate::sandbox::{Ending, Limits};
use crate::switches::trace;

/// The assembly of a C++ program is long, since it has every template that the program uses.
const READING_LIMITS: Limits = Limits {
    output: 128 * MIB,
    ..BUILD_LIMITS
};

struct ConfinedTools<'a> {
    executor: &'a Executor,
    copy: ScratchCopy,
    helper_folders: Vec<PathBuf>,
}

impl Executable {
    /// Reads the program, or takes its reading from the cache. An error is no fault of the student's.
    pub fn read(&self, question: &Question) -> Result<Arc<Reading>> {
        let key = self.key()?.extended_with(("reading", question));
        self.executor.readings.get_or_init(key.clone(), || {
            let cache = &self.executor.machine.cache;
            cache.remember(&key, || self.read_afresh(question).map(Arc::new))
        })
    }

    fn read_afresh(&self, question: &Question) -> Result<Reading> {
        trace("reading");
        let mut tools = ConfinedTools {
            executor: &self.executor,
            copy: self.executor.copy_to_scratch(self.program.clone())?,
            helper_folders: Vec::new(),
        };
        let readers = self.program.readers();
        let (compiled, interpreted): (Vec<&Reader>, Vec<&Reader>) = readers
            .iter()
            .partition(|reader| !reader.compilers.is_empty());
        let mut compilations = Vec::new();
        if !compiled.is_empty() && tools.copy.toolchain.has_build_step() {
            let job = tools
                .copy
                .build_job(self.attempt_that_built()?, BUILD_LIMITS);
            compilations = find_compilations(&self.executor, job, &compiled)?;
        }

        let mut reading = Reading::default();
        for reader in compiled {
            let mut of_language = compilations.clone();
            of_language.retain(|compilation| reader.has_compiler(&compilation.compiler));
            if !of_language.is_empty() {
                reading.append((reader.read)(&mut tools, question, &of_language)?);
            }
        }
        // A script beside a compiled program is taken for a tool of the student's, such as a test.
        if compilations.is_empty() {
            let reader = interpreted
                .first()
                .context("its build starts no compiler that is known here")?;
            reading = (reader.read)(&mut tools, question, &[])?;
        } else if !question.has_driver && reading.pieces.iter().all(|piece| piece.uses.is_empty()) {
            // Without a driver, at least `main` is the student's.
            bail!("the compiler showed none of the student's code");
        }
        reading.keep_only(&question.names);
        Ok(reading)
    }
}

impl Tools for ConfinedTools<'_> {
    fn root(&self) -> &Path {
        &self.copy.folder
    }

    fn run_command(&self) -> &[String] {
        &self.copy.toolchain.run
    }

    fn run(&self, folder: &Path, command: &[String], input: &[u8]) -> Result<ToolOutput> {
        // The shell finds the tool and enters the folder, both inside the sandbox.
        let script = r#"cd "$0" && exec "$@""#;
        let mut arguments = ["/bin/sh", "-c", script, &folder.to_string_lossy()]
            .map(str::to_owned)
            .to_vec();
        arguments.extend_from_slice(command);
        let mut job = self.copy.toolchain.job(arguments, READING_LIMITS);
        job.folder = Some(self.root().to_owned());
        job.readable.extend_from_slice(&self.helper_folders);

        let executor = self.executor;
        let finished = executor
            .machine
            .run_beside_others(|| executor.runner.run(&job, input))?;
        if finished.ending != Ending::SUCCESS {
            finished.rule_out_machine_faults()?;
        }
        if !matches!(finished.ending, Ending::Exited(_)) {
            bail!("a tool {}", finished.ending.describe());
        }
        Ok(ToolOutput {
            has_succeeded: finished.ending == Ending::SUCCESS,
            stdout: String::from_utf8_lossy(&finished.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&finished.stderr).into_owned(),
        })
    }

    fn build_helper(
        &mut self,
        language_name: &str,
        file_name: &str,
        source: &str,
    ) -> Result<PathBuf> {
        let course_language = self
            .executor
            .languages
            .named(language_name)
            .context("the language is unknown")?;
        // The course's compiler builds the helper, but without the options that are meant for students.
        let mut language = Language::clone(course_language);
        let mut build = language.support.default_commands().build;
        if let Some(compiler) = language
            .commands
            .build
            .first()
            .filter(|tool| tool.ends_with(&build[0]))
        {
            build[0].clone_from(compiler);
        }
        language.commands.build = build;

        let helper = self.executor.build_helper(&language, file_name, source)?;
        self.helper_folders.push(helper.folder.to_owned());
        Ok(helper.folder.join(BUILT_NAME))
    }
}
