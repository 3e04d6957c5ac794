//! Builds programs in compilers that stay running, where starting one takes longer than compiling.
//!
//! A *server* is such a compiler. It is confined like any build, and is given a copy of one
//! program's sources at a time. Only its successes count: any other program is built in the usual way.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};

use super::build::BUILD_LIMITS;
use super::scratch_copy::ScratchCopy;
use super::toolchain::Toolchain;
use crate::files;
use crate::languages::{BUILT_NAME, BuildServer};
use crate::program::Program;
use crate::sandbox::{Ending, FinishedRun, Job, Runner, WantedFiles, WarmProcess};
use crate::switches::{is_disabled, trace};

/// A server is started for every so many programs, whose builds then repay its start.
const BUILDS_TO_REPAY: usize = 6;

pub struct BuildServers {
    /// There is a slot for each thread. Threads share the first few if there is little to build.
    slots: Vec<Mutex<Option<RunningServer>>>,
    planned_count: AtomicUsize,
    /// A server that does not start once, as under an old JDK, is not tried again.
    has_failed_to_start: AtomicBool,
}

struct RunningServer {
    /// The sandbox lets the server read only the libraries of this toolchain.
    toolchain: Arc<Toolchain>,
    process: WarmProcess,
}

impl BuildServers {
    pub fn new() -> Self {
        let thread_count = rayon::current_num_threads();
        Self {
            slots: (0..thread_count).map(|_| Mutex::default()).collect(),
            planned_count: AtomicUsize::new(0),
            has_failed_to_start: AtomicBool::new(false),
        }
    }

    /// Decides how many servers are worth starting for the programs that must be built.
    pub fn plan(&self, programs: &[&Program]) {
        let served_programs = programs.iter().filter_map(|program| server_for(program));
        let count = served_programs.count() / BUILDS_TO_REPAY;
        self.planned_count.fetch_max(count, Ordering::Relaxed);
    }

    /// Builds the program into its scratch copy. Returns `None` if it must be built in the usual way.
    pub fn build(&self, copy: &ScratchCopy, runner: &Arc<Runner>) -> Result<Option<FinishedRun>> {
        let Some(finished) = self.ask_server(copy, runner) else {
            return Ok(None);
        };
        for (name, content) in &finished.files {
            write_with_folders(&copy.folder.join(name), content)?;
        }
        trace("build-server");
        Ok(Some(finished))
    }

    fn ask_server(&self, copy: &ScratchCopy, runner: &Arc<Runner>) -> Option<FinishedRun> {
        let server = server_for(&copy.program)?;
        let mut slot = self
            .slot_for(&copy.program)?
            .lock()
            .unwrap_or_else(PoisonError::into_inner);

        // A server that meets an error is not put back.
        let fitting = slot
            .take()
            .filter(|running| Arc::ptr_eq(&running.toolchain, &copy.toolchain));
        let mut running = fitting.or_else(|| self.start(server, &copy.toolchain, runner))?;
        let (job, input) = request_for(copy, server);
        let finished = running.process.run(&job, input.as_bytes()).ok()?;
        *slot = Some(running);
        (finished.ending == Ending::SUCCESS).then_some(finished)
    }

    fn slot_for(&self, program: &Program) -> Option<&Mutex<Option<RunningServer>>> {
        // A build in two steps costs so much that a server repays its start at once.
        let least_count = usize::from(!program.plan.second_step.is_empty());
        let planned_count = self.planned_count.load(Ordering::Relaxed);
        let count = planned_count.clamp(least_count, self.slots.len());
        let thread_index = rayon::current_thread_index().unwrap_or(0);
        Some(&self.slots[thread_index.checked_rem(count)?])
    }

    fn start(
        &self,
        server: &BuildServer,
        toolchain: &Arc<Toolchain>,
        runner: &Arc<Runner>,
    ) -> Option<RunningServer> {
        if self.has_failed_to_start.load(Ordering::Relaxed) {
            return None;
        }
        let Ok(process) = start_process(server, toolchain, runner) else {
            self.has_failed_to_start.store(true, Ordering::Relaxed);
            return None;
        };
        Some(RunningServer {
            toolchain: toolchain.clone(),
            process,
        })
    }
}

/// The server that can stand in for a program's build. None can for the teacher's own commands.
fn server_for(program: &Program) -> Option<&'static BuildServer> {
    let language = &program.language;
    let server = language.support.build_server()?;
    let defaults = language.support.default_commands();
    let has_default_commands =
        language.commands.build == defaults.build && language.commands.run == defaults.run;
    let is_unsafe = |name: &str| server.unsafe_endings.iter().any(|end| name.ends_with(end));
    let is_served = has_default_commands
        && !program.file_names().any(is_unsafe)
        && !is_disabled("build-server");
    is_served.then_some(server)
}

fn start_process(
    server: &BuildServer,
    toolchain: &Toolchain,
    runner: &Arc<Runner>,
) -> Result<WarmProcess> {
    let folder = runner.workspace().create_folder()?;
    let source_path = folder.join(server.source_name);
    write_with_folders(&source_path, (server.source)().as_bytes())?;

    let tool = Path::new(&toolchain.build[0]).with_file_name(server.tool);
    ensure!(tool.is_file(), "the compiler has no such tool beside it");
    let mut command = vec![tool.display().to_string()];
    command.extend(server.options.iter().map(|&option| option.to_owned()));
    command.push(server.source_name.to_owned());

    let mut job = toolchain.job(command, BUILD_LIMITS);
    job.supplies
        .push((source_path, server.source_name.to_owned()));
    WarmProcess::start(runner, &job)
}

/// The job and the standard input that ask a server to make the plan's first attempt.
fn request_for(copy: &ScratchCopy, server: &BuildServer) -> (Job, String) {
    let plan = &copy.program.plan;
    let usual_job = copy.build_job(&plan.attempts[0], BUILD_LIMITS);
    let first_step = &usual_job.arguments[1..];
    let input = [first_step, &plan.second_step].concat().join("\0");

    let arguments = vec![first_step.len().to_string()];
    let mut job = copy.toolchain.job(arguments, BUILD_LIMITS);
    job.wanted = WantedFiles::Below(BUILT_NAME.to_owned());
    for name in copy.program.file_names() {
        if name.ends_with(server.source_ending) {
            job.supplies.push((copy.folder.join(name), name.to_owned()));
        }
    }
    (job, input)
}

fn write_with_folders(path: &Path, content: &[u8]) -> Result<()> {
    fs::create_dir_all(files::folder_of(path))?;
    Ok(fs::write(path, content)?)
}
