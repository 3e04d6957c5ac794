//! A program whose interpreter is started once for many cases.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::executable::{Executable, Launch};
use crate::files::MIB;
use crate::languages::BINARY;
use crate::problem::Invocation;
use crate::sandbox::{Finished, Limits, Wanted, WarmProcess};
use crate::switches::is_disabled;

/// Beside a longer case the start costs little, and cold runs can use every core.
const LONGEST_CASE: Duration = Duration::from_secs(1);

/// An error from it says nothing of the program: it only means that the case must be run cold.
pub struct Warm<'a> {
    executable: &'a Executable,
    process: WarmProcess<'a>,
}

impl<'a> Warm<'a> {
    pub fn start(executable: &'a Executable, limits: Limits) -> Result<Self> {
        let Executable {
            program, executor, ..
        } = executable;
        let language = &program.language;
        let is_started_as_usual = language.commands.run == language.support.defaults().run;
        ensure!(
            is_started_as_usual && !is_disabled("warm"),
            "the settings start it in another way"
        );
        let start = language
            .support
            .warm_start(&|| program.texts())
            .context("it has no warm start")?;

        let copy = executable.copy()?;
        let helper = start
            .helper
            .map(|(name, text)| executor.helper(language, name, text))
            .transpose()?;
        let built = |folder: &std::path::Path| folder.join(BINARY).display().to_string();
        let fill = |word: &String| match (word.as_str(), &helper) {
            ("{binary}", _) => built(&copy.folder),
            ("{helper}", Some(helper)) => built(&helper.folder),
            _ => word.replace("{memory}", &(far_from(limits).memory / MIB).to_string()),
        };
        let launch = Launch {
            options: start.options.iter().map(fill).collect(),
            ..Launch::default()
        };
        let mut job = launch.applied(copy.run_job(limits));
        job.limits = far_from(job.limits);
        job.readable
            .extend(helper.map(|helper| helper.folder.to_owned()));
        let process = executor
            .machine
            .sharing_cores(|| WarmProcess::start(&executor.runner, &job))?;
        Ok(Self {
            executable,
            process,
        })
    }

    pub fn run(
        &mut self,
        invocation: &Invocation,
        limits: Limits,
        wanted: Wanted,
    ) -> Result<Finished> {
        let Self {
            executable,
            process,
        } = self;
        executable.with_invocation(invocation, wanted, |complete, stdin| {
            let mut job = executable.copy()?.run_job(limits);
            job.limits = far_from(job.limits);
            job.arguments.clear();
            executable
                .executor
                .machine
                .sharing_cores(|| process.run(&complete(job), stdin))
        })
    }
}

/// The limits that a warm run must keep to.
fn far_from(limits: Limits) -> Limits {
    Limits {
        cpu: (limits.cpu / 4).min(LONGEST_CASE),
        idle: (limits.idle / 4).min(LONGEST_CASE),
        memory: limits.memory / 2,
        output: limits.output / 2,
    }
}
