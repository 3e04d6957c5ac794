//! Builds and runs a *tool*: one of the teacher's programs, such as a solution or a checker.
//!
//! Tools are trusted, so they have limits on time and memory but run outside the sandbox.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::neighbours::files_with_neighbours;
use crate::cache::Key;
use crate::execute::{Executable, Executor, Machine};
use crate::files::{self, DATA_LIMIT, MIB};
use crate::languages::{Languages, Python};
use crate::problem::{ExitCode, Expected, Invocation, NamedBytes};
use crate::program::{ProjectCommands, Recipe, SelectionHints, select_single_program};
use crate::sandbox::{Ending, FinishedRun, Limits, SandboxMode, SandboxPolicy, WantedFiles};
use crate::{report, text};

/// The usual limits for one run of a tool. They are generous, and only stop a tool that is broken.
pub const TOOL_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    idle: Duration::from_secs(10),
    memory: 2048 * MIB,
    output: DATA_LIMIT,
};

/// A line of a tool's output is cut to this many characters when it is quoted.
const LONGEST_QUOTED_LINE: usize = 200;

/// What is taken from the cache for the teacher's programs.
#[derive(Clone, Copy, PartialEq)]
pub enum CacheReuse {
    /// Only builds are reused, and the programs always run again. This is for commands whose
    /// purpose is to run the teacher's programs.
    Builds,
    /// The results of earlier runs are reused too.
    BuildsAndRuns,
}

/// Opens the tools of one problem. To open a tool is to find its files and its language. The tool
/// is built only when it is first needed.
pub struct ToolOpener<'a> {
    machine: &'a Arc<Machine>,
    languages: &'a Languages,
    reuse: CacheReuse,
    /// The executor builds and runs programs. It is made on first use, so that a problem without
    /// tools starts no process.
    executor: OnceCell<Arc<Executor>>,
}

impl<'a> ToolOpener<'a> {
    pub fn new(machine: &'a Arc<Machine>, languages: &'a Languages, reuse: CacheReuse) -> Self {
        Self {
            machine,
            languages,
            reuse,
            executor: OnceCell::new(),
        }
    }

    /// Opens the program in a file or a folder. `role` is its name in messages, such as "checker".
    pub fn open(&self, role: &str, path: &Path) -> Result<Arc<Tool>> {
        self.open_with_recipe(role, path, &Recipe::default())
    }

    /// Opens a program that is to be built and run just as a student's program is. The `recipe`
    /// holds the teacher's settings for that, such as the files to add to each submission.
    pub fn open_with_recipe(&self, role: &str, path: &Path, recipe: &Recipe) -> Result<Arc<Tool>> {
        ensure!(
            path.exists(),
            "cannot find the {role} {}; correct its name in the settings",
            path.display()
        );

        let mut tool_recipe = recipe.clone();
        // A folder may bring its own `build` and `run` scripts. They are used unless the recipe
        // already has commands for building and running.
        let has_scripts = path.join("build").is_file() || path.join("run").is_file();
        let recipe_has_commands = recipe.project.is_some();
        if has_scripts && !recipe_has_commands {
            tool_recipe.project = Some(script_commands());
        }

        let name = files::name_of(path);
        let hints = SelectionHints {
            // The main file is known for a single file. In a folder it has to be looked for.
            entry_file: path.is_file().then_some(name.as_str()),
            recipe: Some(&tool_recipe),
            ..SelectionHints::default()
        };
        // The neighbours are files beside the tool that it may need, such as a header.
        let tool_files = files_with_neighbours(path)?;
        // The selection is itself a `Result`, which is an error unless one program clearly stands
        // out.
        let selection = select_single_program(&tool_files, self.languages, hints)?;
        let program = match selection {
            Ok(program) => program,
            Err(cause) => {
                let reason = report::selection_failure_text(&cause);
                bail!("the {role} {}: {reason}", path.display());
            }
        };

        Ok(Arc::new(Tool {
            title: format!("the {role} {name}"),
            executable: Executable::new(program, self.executor()?),
            reuse: self.reuse,
        }))
    }

    fn executor(&self) -> Result<&Arc<Executor>> {
        if let Some(executor) = self.executor.get() {
            return Ok(executor);
        }
        let policy = SandboxPolicy {
            sandbox: SandboxMode::Off,
            ..SandboxPolicy::default()
        };
        let executor = Executor::new(self.machine, self.languages.clone(), &policy)?;
        Ok(self.executor.get_or_init(|| executor))
    }
}

/// The commands for a folder that has a `run` script, a `build` script that makes `run`, or both.
/// The files are made executable first, because archives lose that permission.
fn script_commands() -> ProjectCommands {
    let build_script = "chmod -R u+x .; if [ -f build ]; then ./build; fi; chmod u+x run";
    ProjectCommands {
        build: vec!["sh".to_owned(), "-ec".to_owned(), build_script.to_owned()],
        run: vec!["./run".to_owned()],
    }
}

pub struct Tool {
    /// What messages call the tool, such as "the checker check.cpp".
    pub title: String,
    pub executable: Executable,
    reuse: CacheReuse,
}

/// One run of a solution on a case.
pub struct CaseRun {
    pub finished: FinishedRun,
    /// What the solution printed and wrote. It is `None` if the solution crashed or hit a limit.
    pub answer: Option<Expected>,
}

impl Tool {
    /// A cache key that changes with the tool's files, its compiler and its flags.
    pub fn key(&self) -> Result<&Key> {
        self.executable
            .key()
            .with_context(|| format!("{} cannot be built", self.title))
    }

    /// Builds the tool, unless it is already built. A compile error is returned as an error.
    pub fn build(&self) -> Result<()> {
        let compile_error = self
            .executable
            .compile_error()
            .with_context(|| format!("{} cannot be built", self.title))?;
        if let Some(message) = compile_error {
            let readable_message = self.executable.program.restore_file_name(message);
            bail!("{} does not compile:\n{readable_message}", self.title);
        }
        Ok(())
    }

    /// Runs the tool, and ignores any files that it writes.
    pub fn run(&self, invocation: &Invocation, limits: Limits) -> Result<FinishedRun> {
        self.build_and_run(invocation, limits, WantedFiles::Nothing)
    }

    /// Runs a solution on a case as if it were a student's program, and collects its answer.
    pub fn run_on_case(
        &self,
        invocation: &Invocation,
        limits: Limits,
        usual_exit_code: ExitCode,
    ) -> Result<CaseRun> {
        let finished = self.build_and_run(invocation, limits, WantedFiles::Changed)?;
        let answer = self.answer_from(&finished, usual_exit_code);
        Ok(CaseRun { finished, answer })
    }

    fn build_and_run(
        &self,
        invocation: &Invocation,
        limits: Limits,
        wanted_files: WantedFiles,
    ) -> Result<FinishedRun> {
        self.build()?;
        // No guess about trials may decide an answer, so the teacher's solution is loaded whole.
        self.executable
            .with_whole_load(limits.cpu)
            .run(invocation, limits, wanted_files)
            .with_context(|| self.title.clone())
    }

    /// What a run printed and wrote, or `None` if the run crashed or hit a limit.
    fn answer_from(&self, finished: &FinishedRun, usual_exit_code: ExitCode) -> Option<Expected> {
        let Ending::Exited(code) = finished.ending else {
            return None;
        };
        let program = &self.executable.program;

        // After an uncaught error, Python and Java exit with an ordinary code such as 1. So the
        // exit code alone does not show a crash, and stderr is searched too. The search is skipped
        // only if the code is 0 and that is usual for the problem.
        let is_usual_code = usual_exit_code.allows(code);
        let has_surely_succeeded = code == 0 && is_usual_code;
        let stderr = String::from_utf8_lossy(&finished.stderr);
        let message_reader = program.language.message_reader();
        if !has_surely_succeeded && message_reader.has_uncaught_error(&stderr) {
            return None;
        }

        // Some problems want the answer in a named file. That file is left out here, because its
        // content is already in `finished.stdout`.
        let stdout_file = program.streams.output_file.as_ref();
        let written_files = finished
            .files
            .iter()
            .filter(|(name, _)| Some(name) != stdout_file)
            .map(|(name, content)| NamedBytes::with_normalised_text(name.clone(), content.to_vec()))
            .collect();

        // An answer records an exit code only if that code is unusual.
        // So is the code of a solution that exits under a driver, which students may do only if
        // the case expects it.
        let may_leave = program.left_at_end(finished) && !finished.stdout.is_empty();
        let exits_unexpectedly =
            usual_exit_code == ExitCode::default() && program.left_early(finished) && !may_leave;
        let unusual_exit_code = if is_usual_code && !exits_unexpectedly {
            None
        } else {
            Some(code as u8)
        };
        Some(Expected {
            stdout: finished.stdout.clone(),
            exit_code: unusual_exit_code,
            files: written_files,
            ..Expected::default()
        })
    }

    /// Returns the cached result for this tool and `key_parts`, or else calls `compute`.
    /// `key_parts` must hold everything besides the tool that the result depends on. An error is
    /// never cached.
    pub fn cached<T: Serialize + DeserializeOwned>(
        &self,
        key_parts: impl Serialize,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        match self.reuse {
            // The results of runs must not be reused, so the cache is bypassed.
            CacheReuse::Builds => compute(),
            CacheReuse::BuildsAndRuns => {
                let key = self.key()?.extended_with(key_parts);
                let cache = &self.executable.executor.machine.cache;
                cache.remember(&key, compute)
            }
        }
    }

    /// Runs the tool and returns its standard output, with plain LF line ends. A failed run is an
    /// error. The output is cached.
    pub fn output(&self, invocation: &Invocation) -> Result<Vec<u8>> {
        let stdout = self.cached(("output", invocation), || {
            let finished = self.run(invocation, TOOL_LIMITS)?;
            if finished.ending != Ending::SUCCESS {
                return Err(self.failure_error(&finished));
            }
            // `ByteBuf` is stored in the cache as one block of bytes, and not as a list of numbers.
            Ok(ByteBuf::from(text::normalise(finished.stdout)))
        })?;
        Ok(stdout.into_vec())
    }

    /// The error that tells the teacher about a failed run of the tool.
    pub fn failure_error(&self, finished: &FinishedRun) -> anyhow::Error {
        // The tool is not to blame if the cause is something like a full disk.
        if let Err(machine_fault) = finished.rule_out_machine_faults() {
            return machine_fault.context(self.title.clone());
        }
        let mut ending = finished.ending.describe();
        let stderr = String::from_utf8_lossy(&finished.stderr);
        if let Some(line) = Python::line_of_crash_in_calls(&stderr) {
            ending += &format!(" at line {line} of the case");
        }
        let detail = match last_line(&finished.stderr) {
            Some(line) => format!(" ({line})"),
            None => String::new(),
        };
        anyhow!("{} {ending}{detail}; mend it and try again", self.title)
    }
}

/// The last line of a tool's output that is not blank, made safe to show.
pub fn last_line(output: &[u8]) -> Option<String> {
    let line = output.trim_ascii().rsplit(|&byte| byte == b'\n').next()?;
    if line.is_empty() {
        return None;
    }
    Some(text::one_line(line, LONGEST_QUOTED_LINE))
}
