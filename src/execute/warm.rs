//! Runs a program warm: its interpreter is started once, and then runs case after case. An ordinary
//! run, which starts a new process, is called cold.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::executable::{Executable, Launch};
use super::scratch_copy::ScratchCopy;
use crate::files::MIB;
use crate::languages::{BUILT_NAME, WarmStart, WarmTests};
use crate::problem::Invocation;
use crate::program::Program;
use crate::sandbox::{FinishedRun, Limits, SandboxMode, WantedFiles, WarmProcess};
use crate::switches::is_disabled;

/// A case that takes longer than this is run cold. Running it warm would save little, since the
/// interpreter's start is a small part of its time, and cold runs can use every core at once.
const MAX_WARM_TIME: Duration = Duration::from_secs(1);
/// A warm run gets a quarter of the time, and half of the memory and output, of a cold run.
const TIME_DIVISOR: u32 = 4;
const SIZE_DIVISOR: u64 = 2;

/// A program whose interpreter is running. An error from its methods says nothing about the
/// program. It only means that the case must be run cold.
pub struct WarmExecutable {
    pub executable: Executable,
    process: WarmProcess,
}

impl WarmExecutable {
    pub fn start(executable: &Executable, limits: Limits) -> Result<Self> {
        let executor = &executable.executor;
        let language = &executable.program.language;
        let warm_start = warm_start_of(&executable.program).context("it has no warm start")?;

        // A scratch copy is a built program in its temporary folder.
        let program_copy = executable.scratch_copy()?;
        // Some languages need a small helper program that loads and runs the student's code.
        let helper = match warm_start.server_source {
            Some((file_name, source)) => Some(executor.build_helper(language, file_name, source)?),
            None => None,
        };

        let options = warm_start
            .options
            .iter()
            .map(|option| fill_in_option(option, program_copy, helper.as_deref(), limits))
            .collect();
        let launch = Launch {
            options,
            ..Launch::default()
        };
        let mut job = launch.apply_to(program_copy.run_job(limits));
        job.limits = warm_limits(job.limits);
        if let Some(helper) = helper {
            job.readable.push(helper.folder.to_owned());
        }

        // `run_beside_others` waits while some other run needs the whole machine to itself.
        let process = executor
            .machine
            .run_beside_others(|| WarmProcess::start(&executor.runner, &job))?;
        Ok(Self {
            executable: executable.with_launch(Launch::default()),
            process,
        })
    }

    /// Runs one case, whose input is `invocation`. `wanted` says which of the files that the
    /// program writes are to be collected.
    pub fn run(
        &mut self,
        invocation: &Invocation,
        limits: Limits,
        wanted: WantedFiles,
    ) -> Result<FinishedRun> {
        // This prepares the case's stdin, arguments and files.
        let input = self.executable.stage_input(invocation, wanted)?;

        let mut job = self.executable.scratch_copy()?.run_job(limits);
        job.limits = warm_limits(job.limits);
        // The interpreter is already running, so its command line is dropped. `add_to` then adds
        // the case's own arguments.
        job.arguments.clear();
        let job = input.add_to(job);

        let machine = &self.executable.executor.machine;
        let finished = machine.run_beside_others(|| self.process.run(&job, input.stdin))?;
        // If the problem asks for the output in a file, that file now takes the place of stdout.
        Ok(input.complete_finished_run(finished))
    }
}

impl Executable {
    /// Whether the runner of this program's unit tests may be given many of them at once.
    pub fn takes_tests_in_batches(&self) -> bool {
        // The runner's forks leave its process group, and only the sandbox can follow them.
        let confinement = self.executor.confinement();
        let follows_forks =
            confinement.sandbox != SandboxMode::Off && confinement.facilities.sampling;
        follows_forks && matches!(warm_tests_of(&self.program), Some(WarmTests::InBatches))
    }
}

/// Returns `None` if the language cannot run warm, or if the program's source shows that running it
/// warm is unsafe.
fn warm_start_of(program: &Program) -> Option<WarmStart> {
    if let Some(WarmTests::InServer(warm_start)) = warm_tests_of(program) {
        return Some(warm_start);
    }
    if program.runs_unit_tests() || !may_run_warm(program) {
        return None;
    }
    let support = program.language.support;
    support.warm_start(&|| program.source_texts())
}

fn warm_tests_of(program: &Program) -> Option<WarmTests> {
    if !program.runs_unit_tests() || !may_run_warm(program) {
        return None;
    }
    let file_names: Vec<&str> = program.file_names().collect();
    let support = program.language.support;
    support.warm_tests(&file_names, &|| program.source_texts())
}

/// A teacher's own run command may do anything, so it cannot be replaced by a warm start.
/// `FLEETGRADE_DISABLE=warm` turns warm runs off altogether.
fn may_run_warm(program: &Program) -> bool {
    let language = &program.language;
    language.commands.run == language.support.default_commands().run && !is_disabled("warm")
}

/// Fills in the placeholders that `WarmStart` lists.
fn fill_in_option(
    option: &str,
    program_copy: &ScratchCopy,
    helper: Option<&ScratchCopy>,
    limits: Limits,
) -> String {
    let class_path = &program_copy.program.language.commands.class_path;
    let libraries: Vec<_> = class_path
        .iter()
        .map(|path| path.to_string_lossy())
        .collect();
    let helper_path = helper.map(|copy| binary_path(&copy.folder));
    let memory_mib = warm_limits(limits).memory / MIB;
    option
        .replace("{memory}", &memory_mib.to_string())
        .replace("{binary}", &binary_path(&program_copy.folder))
        .replace("{helper}", &helper_path.unwrap_or_default())
        .replace("{libraries}", &libraries.join(":"))
}

fn binary_path(folder: &Path) -> String {
    folder.join(BUILT_NAME).display().to_string()
}

/// The limits for a warm run. They are far below the real limits, so that a case which keeps to
/// them warm would keep to the real ones cold.
pub fn warm_limits(limits: Limits) -> Limits {
    Limits {
        cpu: (limits.cpu / TIME_DIVISOR).min(MAX_WARM_TIME),
        idle: (limits.idle / TIME_DIVISOR).min(MAX_WARM_TIME),
        memory: limits.memory / SIZE_DIVISOR,
        output: limits.output / SIZE_DIVISOR,
    }
}
