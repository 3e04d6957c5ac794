//! Holds what all the programs that the grader runs have to share: the cache, the temporary
//! workspace, the compilers and the CPU cores.

use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::once::{OncePerKey, OnceResult};
use super::toolchain::Toolchain;
use super::watched;
use crate::cache::{Cache, Key};
use crate::languages::Language;
use crate::sandbox::{Ending, FinishedRun, Limit, Limits, TerminalRun, Workspace};

/// A run costs more CPU time when it shares a core's caches with other runs. So a run is not killed
/// until it has used `limit * LEEWAY_FACTOR + LEEWAY_MARGIN`. A run that exceeds its limit but
/// finishes within this leeway is repeated alone.
const LEEWAY_FACTOR: f64 = 1.5;
const LEEWAY_MARGIN: Duration = Duration::from_millis(100);
/// A run that waited longer than this for a core was on a loaded machine.
const NOTICEABLE_WAIT: Duration = Duration::from_millis(250);
/// A run was starved of the CPU only if it waited for a core for longer than this.
const STARVING_WAIT: Duration = Duration::from_millis(500);
/// To count as starved, a run must also have waited for more than its CPU time divided by this.
const STARVING_WAIT_DIVISOR: u32 = 5;

pub struct Machine {
    pub cache: Cache,
    workspace: OnceResult<Arc<Workspace>>,
    toolchains: OncePerKey<Arc<Toolchain>>,
    /// The results of `content_key`, which are kept because hashing a folder is slow.
    content_keys: OncePerKey<Key>,
    /// Every build and run holds this lock for reading. A run that is repeated alone holds it for
    /// writing, so that nothing else runs meanwhile.
    cores: RwLock<()>,
}

/// The result of running a program, either by itself or in a game. In a game, the program exchanges
/// messages with a referee, which gives it a deadline for each reply.
pub trait RunResult {
    fn finished(&self) -> &FinishedRun;

    /// Whether a referee gave up waiting for the program's reply.
    fn missed_a_deadline(&self) -> bool {
        false
    }
}

impl RunResult for FinishedRun {
    fn finished(&self) -> &FinishedRun {
        self
    }
}

impl RunResult for TerminalRun {
    fn finished(&self) -> &FinishedRun {
        &self.finished
    }
}

impl Machine {
    pub fn new(cache: Cache) -> Arc<Self> {
        Arc::new(Self {
            cache,
            workspace: OnceResult::new(),
            toolchains: OncePerKey::new(),
            content_keys: OncePerKey::new(),
            cores: RwLock::new(()),
        })
    }

    /// The temporary folder for all builds and runs. The first call creates it.
    pub fn workspace(&self) -> Result<&Arc<Workspace>> {
        self.workspace
            .get_or_init(|| Workspace::create().map(Arc::new))
    }

    /// The installed compiler or interpreter of a language. The first call searches for it.
    pub(super) fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let key = Key::new("toolchain", language);
        self.toolchains
            .get_or_init(key, || Toolchain::find(language).map(Arc::new))
    }

    /// A cache key that changes with anything at or below one of the teacher's paths.
    pub(super) fn content_key(&self, path: &Path) -> Result<Key> {
        let key = Key::new("path", &path);
        self.content_keys
            .get_or_init(key, || Ok(watched::content_key(path)))
    }

    /// Does `work` beside other builds and runs, but never while a run is being repeated alone.
    /// `work` must not call this function again, or it may deadlock.
    pub(super) fn run_beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.cores.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Calls `run`, which runs a program under the given limits. A busy machine must not lower a
    /// student's mark, so a run that the load might have spoilt is repeated alone.
    pub(super) fn run_fairly<T: RunResult>(
        &self,
        limits: Limits,
        run: impl Fn(Limits) -> Result<T>,
    ) -> Result<T> {
        let lenient_limits = Limits {
            cpu: limits.cpu.mul_f64(LEEWAY_FACTOR) + LEEWAY_MARGIN,
            ..limits
        };
        let first_result = self.run_beside_others(|| run(lenient_limits))?;
        if !may_be_spoilt_by_load(&first_result, &limits) {
            return Ok(first_result);
        }

        let _alone = self.cores.write().unwrap_or_else(PoisonError::into_inner);
        // The repeat gets the lenient limit too. If it ends just over the real limit, the teacher
        // can then be told that a little more time would have been enough.
        let repeat = run(lenient_limits)?;
        ensure!(
            !was_starved(&repeat),
            "the machine is too busy to time a reply; grade again when it is less busy"
        );
        Ok(repeat)
    }
}

fn may_be_spoilt_by_load(result: &impl RunResult, limits: &Limits) -> bool {
    let FinishedRun { ending, usage, .. } = result.finished();
    let was_loaded = usage.waited > NOTICEABLE_WAIT;
    match *ending {
        // The run was ended because it got hardly any time on a core.
        Ending::Over(Limit::Starvation) => true,
        // The system may have killed the run because all the runs together took all its memory.
        Ending::Signalled(libc::SIGKILL) => true,
        // The run seemed to be sleeping, but on a loaded machine it might have been held up.
        Ending::Over(Limit::Idle) => was_loaded,
        // Load cannot explain any other limit. For CPU time, the run used up its leeway as well.
        Ending::Over(_) => false,
        _ => {
            let needed_leeway = usage.cpu > limits.cpu;
            let was_late_under_load = result.missed_a_deadline() && was_loaded;
            needed_leeway || was_late_under_load
        }
    }
}

/// Whether a program missed a referee's deadline while it spent much of its time without a core.
fn was_starved(result: &impl RunResult) -> bool {
    let usage = result.finished().usage;
    let waited_long = usage.waited > STARVING_WAIT;
    let waited_for_much_of_run = usage.waited > usage.cpu / STARVING_WAIT_DIVISOR;
    result.missed_a_deadline() && waited_long && waited_for_much_of_run
}
