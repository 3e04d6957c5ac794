//! Runs a program warm: its interpreter is started once, and then runs case after case. An ordinary
//! run, which starts a new process, is called cold.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::executable::{Executable, Launch};
use super::scratch_copy::ScratchCopy;
use crate::files::MIB;
use crate::languages::BUILT_NAME;
use crate::problem::Invocation;
use crate::sandbox::{FinishedRun, Limits, WantedFiles, WarmProcess};
use crate::switches::is_disabled;

/// A case that takes longer than this is run cold. Running it warm would save little, since the
/// interpreter's start is a small part of its time, and cold runs can use every core at once.
const MAX_WARM_TIME: Duration = Duration::from_secs(1);
/// A warm run gets a quarter of the time, and half of the memory and output, of a cold run.
const TIME_DIVISOR: u32 = 4;
const SIZE_DIVISOR: u64 = 2;

/// A program whose interpreter is running. An error from its methods says nothing about the
/// program. It only means that the case must be run cold.
pub struct WarmExecutable<'a> {
    executable: &'a Executable,
    process: WarmProcess<'a>,
}

impl<'a> WarmExecutable<'a> {
    pub fn start(executable: &'a Executable, limits: Limits) -> Result<Self> {
        let program = &executable.program;
        let executor = &executable.executor;
        let language = &program.language;
        let has_default_command = language.commands.run == language.support.default_commands().run;
        // A teacher's own run command may do anything, so it cannot be replaced by a warm start.
        // `FLEETGRADE_DISABLE=warm` turns warm runs off altogether.
        ensure!(
            has_default_command && !is_disabled("warm"),
            "the settings start it in another way"
        );
        // This says how to start the interpreter. It is `None` if the language cannot run warm, or
        // if the program's source shows that running it warm is unsafe.
        let warm_start = language
            .support
            .warm_start(&|| program.source_texts())
            .context("it has no warm start")?;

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
            executable,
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

/// Fills in the placeholder in one of the interpreter's options. `{binary}` is the student's built
/// program, `{helper}` is the built helper program, and `{memory}` is the memory limit in MiB.
fn fill_in_option(
    option: &str,
    program_copy: &ScratchCopy,
    helper: Option<&ScratchCopy>,
    limits: Limits,
) -> String {
    match (option, helper) {
        ("{binary}", _) => binary_path(&program_copy.folder),
        ("{helper}", Some(helper)) => binary_path(&helper.folder),
        _ => {
            let memory_mib = warm_limits(limits).memory / MIB;
            option.replace("{memory}", &memory_mib.to_string())
        }
    }
}

fn binary_path(folder: &Path) -> String {
    folder.join(BUILT_NAME).display().to_string()
}

/// The limits for a warm run. They are far below the real limits, so that a case which passes warm
/// would also pass cold.
fn warm_limits(limits: Limits) -> Limits {
    Limits {
        cpu: (limits.cpu / TIME_DIVISOR).min(MAX_WARM_TIME),
        idle: (limits.idle / TIME_DIVISOR).min(MAX_WARM_TIME),
        memory: limits.memory / SIZE_DIVISOR,
        output: limits.output / SIZE_DIVISOR,
    }
}
