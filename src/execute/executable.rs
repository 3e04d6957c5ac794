//! A program that can be run. It is built only when a run needs it, so a program whose outcomes are
//! all in the cache is never built.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::executor::{Build, Executor};
use super::machine::RunResult;
use super::once::OnceResult;
use super::scratch_copy::ScratchCopy;
use super::staged_input::StagedInput;
use super::toolchain::paths_needed_by;
use crate::cache::Key;
use crate::languages::{Attempt, Concession, Renaming};
use crate::problem::Invocation;
use crate::program::Program;
use crate::sandbox::{Dialogue, Ending, FinishedRun, Job, Limits, Runner, WantedFiles, interrupt};
use crate::text;

/// Asks a harness for a whole load, and holds the seconds of CPU time that this may take.
const WHOLE_LOAD_VARIABLE: &str = "FLEETGRADE_WHOLE_LOAD_SECONDS";

/// Debian's valgrind installs the C library's line numbers here. A sanitizer would spend a tenth of a
/// second unpacking them for each report, though only the student's lines are wanted.
const SYSTEM_DEBUG_FOLDER: &str = "/usr/lib/debug";

/// A longer input is no dialogue.
const MAX_TYPED_BYTES: usize = 600;

pub struct Executable {
    pub program: Arc<Program>,
    pub executor: Arc<Executor>,
    // The cache key and the build are each made once, on first use.
    key: OnceResult<Key>,
    build: Arc<OnceResult<Build>>,
    /// The build without the teacher's hidden unit tests.
    public_build: Arc<OnceResult<Build>>,
    /// The one run of a command that runs all the teacher's tests.
    shared_run: OnceResult<FinishedRun>,
    launch: Launch,
}

/// A run in which the teacher's code may have had a deadline of its own, by the clock.
struct RunWithDeadline {
    finished: FinishedRun,
    has_missed_deadline: bool,
}

impl RunResult for RunWithDeadline {
    fn finished(&self) -> &FinishedRun {
        &self.finished
    }

    fn missed_a_deadline(&self) -> bool {
        self.has_missed_deadline
    }
}

/// An unusual way of starting a program, such as under a debugging tool. The default adds nothing.
#[derive(Clone, Default)]
pub struct Launch {
    /// A command to put in front of the program's command, such as `valgrind` with its options.
    pub wrapper: Vec<String>,
    /// Options for the interpreter. With `-X dev`, `python3 main.py` becomes
    /// `python3 -X dev main.py`.
    pub options: Vec<String>,
    pub environment: Vec<(&'static str, String)>,
    /// The bytes that the stack may take, if that is not the whole memory limit.
    pub stack: Option<u64>,
    /// Whether the run has sanitizers, which look up the lines of a stack trace.
    pub has_sanitizers: bool,
}

impl Executable {
    pub fn new(program: Arc<Program>, executor: &Arc<Executor>) -> Self {
        Self {
            program,
            executor: executor.clone(),
            key: OnceResult::new(),
            build: Arc::new(OnceResult::new()),
            public_build: Arc::new(OnceResult::new()),
            shared_run: OnceResult::new(),
            launch: Launch::default(),
        }
    }

    /// Returns an executable that shares this build, but is started in another way. The launch is
    /// not part of the cache key, so a caller that caches such runs must add the launch to the key
    /// itself.
    pub fn with_launch(&self, launch: Launch) -> Self {
        Self {
            build: self.build.clone(),
            public_build: self.public_build.clone(),
            launch,
            ..Self::new(self.program.clone(), &self.executor)
        }
    }

    /// Returns an executable that is started as this one is, but with a stack of this many bytes.
    pub fn with_stack(&self, bytes: u64) -> Self {
        self.with_launch(Launch {
            stack: Some(bytes),
            ..self.launch.clone()
        })
    }

    /// Returns an executable whose harness, if it has one, loads each file with its trials. A file
    /// that takes more than `time` to load ends the run.
    pub fn with_whole_load(&self, time: Duration) -> Self {
        let mut launch = self.launch.clone();
        if self.program.has_harness() {
            let seconds = time.as_secs_f64().to_string();
            launch.environment.push((WHOLE_LOAD_VARIABLE, seconds));
        }
        self.with_launch(launch)
    }

    /// Returns the executable that public unit tests run in, if that is not this one.
    pub fn without_hidden_tests(&self) -> Option<Self> {
        let program = Arc::new(self.program.without_hidden_tests()?);
        Some(Self {
            build: self.public_build.clone(),
            launch: self.launch.clone(),
            ..Self::new(program, &self.executor)
        })
    }

    /// A cache key that changes with the program, its compiler or interpreter, and the sandbox.
    pub fn key(&self) -> Result<&Key> {
        self.key.get_or_init(|| self.executor.key(&self.program))
    }

    /// Runs the program to its end, and brings back the `wanted` files that it wrote. An invocation
    /// is a case's stdin, arguments and input files. An error is never the program's fault.
    pub fn run(
        &self,
        invocation: &Invocation,
        limits: Limits,
        wanted: WantedFiles,
    ) -> Result<FinishedRun> {
        self.run_with_deadline(invocation, limits, wanted, |_| false)
    }

    /// Runs the program once, with no input, however many cases ask for that run.
    pub fn run_once(&self, limits: Limits, wanted: WantedFiles) -> Result<&FinishedRun> {
        let run = self
            .shared_run
            .get_or_init(|| self.run(&Invocation::default(), limits, wanted));
        // If Ctrl-C cut the run short, the interrupt is the error to report.
        interrupt::check()?;
        run
    }

    /// Like `run`, but a run that missed a deadline of the teacher's on a busy machine is repeated.
    pub fn run_with_deadline(
        &self,
        invocation: &Invocation,
        limits: Limits,
        wanted: WantedFiles,
        has_missed_deadline: impl Fn(&FinishedRun) -> bool,
    ) -> Result<FinishedRun> {
        let input = self.stage_input(invocation, wanted)?;
        let RunWithDeadline { finished, .. } = self.run_with(limits, |runner, job| {
            let run = runner.run(&input.add_to(job), input.stdin)?;
            Ok(RunWithDeadline {
                has_missed_deadline: has_missed_deadline(&run),
                finished: run,
            })
        })?;
        // If the problem has the answer written to a file, that file now takes the place of stdout.
        Ok(input.complete_finished_run(finished))
    }

    /// Runs the program as a person would, who types each line when it is asked for. Returns `None`
    /// if nobody would type this input, or if the program's reads cannot be seen here.
    pub fn run_at_terminal(
        &self,
        invocation: &Invocation,
        limits: Limits,
    ) -> Result<Option<Dialogue>> {
        let input = self.stage_input(invocation, WantedFiles::Nothing)?;
        let is_typable =
            (1..=MAX_TYPED_BYTES).contains(&input.stdin.len()) && text::is_text(input.stdin);
        // An added language may wait for its input in some other way than by reading.
        let shows_its_reads = cfg!(target_os = "linux") && !self.program.language.is_added();
        if !is_typable || !shows_its_reads || self.program.has_harness() {
            return Ok(None);
        }
        let run = self.run_with(limits, |runner, job| {
            runner.run_at_terminal(&input.add_to(job), input.stdin)
        })?;
        let has_met_a_limit = matches!(run.finished.ending, Ending::Over(_));
        Ok((!has_met_a_limit).then_some(run.dialogue))
    }

    /// Lets the caller run the program in its own way, for example to talk with it in a game.
    ///
    /// `run` is given the sandbox's runner, and the job (the command with its files and limits). It
    /// is called a second time if a busy machine may have spoilt the first run.
    pub fn run_with<T: RunResult>(
        &self,
        limits: Limits,
        run: impl Fn(&Runner, Job) -> Result<T>,
    ) -> Result<T> {
        let built_program = self.scratch_copy()?;
        // The lenient limits allow a little more time, to show whether a timeout was a near miss.
        self.executor.machine.run_fairly(limits, |lenient_limits| {
            let job = self.launch.apply_to(built_program.run_job(lenient_limits));
            run(&self.executor.runner, job)
        })
    }

    /// Returns what is needed to start this program during another program's run, as when it is
    /// that program's opponent in a game.
    ///
    /// This program must already be built, because a build that starts during a run may deadlock.
    pub fn runner_and_job(&self, limits: Limits) -> Result<(&Runner, Job)> {
        let job = self.scratch_copy()?.run_job(limits);
        Ok((&self.executor.runner, job))
    }

    /// Builds the program, and returns the compiler's message if it does not compile.
    pub fn compile_error(&self) -> Result<Option<&str>> {
        match self.build()? {
            Build::Ready(..) => Ok(None),
            Build::Rejected(message) => Ok(Some(message)),
        }
    }

    /// Builds the program, and returns the departure from the usual build command that it needed.
    pub fn concession(&self) -> Result<Option<Concession>> {
        match self.build()? {
            Build::Ready(_, remarks) => Ok(remarks.concession),
            Build::Rejected(_) => Ok(None),
        }
    }

    /// Builds the program, and returns the student's names that the build changed on a guess.
    pub fn renamings(&self) -> Result<&[Renaming]> {
        match self.build()? {
            Build::Ready(..) => Ok(&self.attempt_that_built()?.renamings),
            Build::Rejected(_) => Ok(&[]),
        }
    }

    /// Builds the program, and returns the one of its plan's attempts that worked.
    pub(super) fn attempt_that_built(&self) -> Result<&Attempt> {
        match self.build()? {
            Build::Ready(_, remarks) => Ok(&self.program.plan.attempts[remarks.attempt_index]),
            Build::Rejected(_) => bail!("it does not compile"),
        }
    }

    /// Builds the program, and returns the compiler's warnings.
    pub fn warnings(&self) -> Result<&str> {
        match self.build()? {
            Build::Ready(_, remarks) => Ok(&remarks.warnings),
            Build::Rejected(_) => Ok(""),
        }
    }

    /// Builds the program, and says whether `warnings` has those that nearly always mean a mistake.
    pub fn has_sought_mistakes(&self) -> Result<bool> {
        Ok(matches!(self.build()?, Build::Ready(_, remarks) if remarks.has_sought_mistakes))
    }

    /// Builds and runs a small correct program in the same language. Fails if even that program
    /// does not work on this machine.
    pub fn ensure_language_works(&self) -> Result<()> {
        let executor = &self.executor;
        executor
            .machine
            .run_beside_others(|| executor.ensure_language_works(&self.program.language))
    }

    /// Fails if `message`, an error from the program, is about a library that courses usually
    /// provide and that this machine lacks. The failure is then the machine's fault and not the
    /// student's.
    pub fn rule_out_missing_libraries(&self, message: &[u8]) -> Result<()> {
        self.scratch_copy()?.rule_out_missing_libraries(message)
    }

    /// Gets a case's stdin, arguments and files ready for a run.
    pub(super) fn stage_input<'a>(
        &'a self,
        invocation: &'a Invocation,
        wanted: WantedFiles,
    ) -> Result<StagedInput<'a>> {
        let workspace = self.executor.runner.workspace();
        StagedInput::new(&self.program, invocation, wanted, workspace)
    }

    /// The built program in its temporary folder. Fails if the program does not compile.
    pub(super) fn scratch_copy(&self) -> Result<&ScratchCopy> {
        match self.build()? {
            Build::Ready(copy, _) => Ok(copy),
            Build::Rejected(message) => {
                let message = self.program.restore_file_name(message);
                bail!("it does not compile:\n{message}")
            }
        }
    }

    /// Builds the program on the first call, and returns the same build on later calls.
    fn build(&self) -> Result<&Build> {
        let executor = &self.executor;
        // A build shares the processor with other builds and runs. It waits only while some run is
        // being timed alone.
        let build = self.build.get_or_init(|| {
            executor
                .machine
                .run_beside_others(|| executor.build(&self.program))
        });
        // If Ctrl-C cut the build short, the interrupt is the error to report.
        interrupt::check()?;
        build
    }
}

impl Launch {
    pub(super) fn apply_to(&self, mut job: Job) -> Job {
        // The last word of the command names the program. Any earlier words start its interpreter.
        let last_index = job.arguments.len() - 1;
        let (interpreter, program) = job.arguments.split_at(last_index);
        job.arguments = [&self.wrapper, interpreter, &self.options, program].concat();

        if let Some(bytes) = self.stack {
            job.arguments = [command_that_limits_stack(bytes), job.arguments].concat();
        }
        if self.has_sanitizers && Path::new(SYSTEM_DEBUG_FOLDER).exists() {
            job.unreadable.push(SYSTEM_DEBUG_FOLDER.into());
        }
        if let Some(tool) = self.wrapper.first() {
            job.readable.extend(paths_needed_by(Path::new(tool)));
        }
        for (name, value) in &self.environment {
            job.environment.push(((*name).to_owned(), value.clone()));
        }
        job
    }
}

/// A shell command that limits the stack, and then starts the command that follows it.
fn command_that_limits_stack(bytes: u64) -> Vec<String> {
    let script = format!("ulimit -s {}; exec \"$@\"", bytes / 1024);
    // The last word is the script's `$0`. The program's command follows it, and becomes `$@`.
    Vec::from(["/bin/sh", "-c", &script, "sh"].map(str::to_owned))
}
