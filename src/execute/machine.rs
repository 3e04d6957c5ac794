//! What all the programs of one command share: the cache, the workspace, the toolchains and the cores.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::toolchain::Toolchain;
use super::watched;
use crate::cache::{Cache, Key};
use crate::languages::Language;
use crate::sandbox::{Ending, Finished, Limit, Limits, Workspace};

/// Sharing a core's caches with other runs can cost this much more CPU time, so a run among others
/// may go on for so long, and is repeated alone if it ends between the limit and there.
const LEEWAY: (f64, Duration) = (1.5, Duration::from_millis(100));
/// A run that waited longer than this for a core was on a loaded machine.
const NOTICEABLE_WAIT: Duration = Duration::from_millis(250);

pub struct Machine {
    pub cache: Cache,
    workspace: Once<Arc<Workspace>>,
    toolchains: OncePerKey<Arc<Toolchain>>,
    states: OncePerKey<Key>,
    /// Every build and run shares this, and a repeat holds it alone.
    cores: RwLock<()>,
}

/// A run whose timing may have to be doubted.
pub trait Timed {
    fn run(&self) -> &Finished;

    /// Whether a referee gave up waiting for the program.
    fn was_silent(&self) -> bool {
        false
    }
}

impl Timed for Finished {
    fn run(&self) -> &Finished {
        self
    }
}

impl Machine {
    pub fn new(cache: Cache) -> Arc<Self> {
        Arc::new(Self {
            cache,
            workspace: Once::default(),
            toolchains: OncePerKey::default(),
            states: OncePerKey::default(),
            cores: RwLock::new(()),
        })
    }

    /// It is made when it is first needed.
    pub fn workspace(&self) -> Result<&Arc<Workspace>> {
        self.workspace.get(|| Workspace::create().map(Arc::new))
    }

    pub(super) fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        self.toolchains.get(Key::of("toolchain", language), || {
            Toolchain::find(language).map(Arc::new)
        })
    }

    /// Changes with anything at or below a path of the teacher's.
    pub(super) fn state_of(&self, path: &std::path::Path) -> Result<Key> {
        self.states
            .get(Key::of("path", &path), || Ok(watched::state_of(path)))
    }

    /// Does work that must not disturb a repeat. The work must not come here again.
    pub(super) fn sharing_cores<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.cores.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// A busy machine must not cost a mark, so a run that it may have spoilt is repeated alone.
    pub(super) fn run_fairly<T: Timed>(
        &self,
        limits: Limits,
        run: impl Fn(Limits) -> Result<T>,
    ) -> Result<T> {
        let lenient = Limits {
            cpu: limits.cpu.mul_f64(LEEWAY.0) + LEEWAY.1,
            ..limits
        };
        let first = self.sharing_cores(|| run(lenient))?;
        if !is_doubtful(&first, &limits) {
            return Ok(first);
        }
        let _alone = self.cores.write().unwrap_or_else(PoisonError::into_inner);
        // With the leeway again, to see whether a little more time would have done.
        let repeat = run(lenient)?;
        let usage = repeat.run().usage;
        let was_starved = repeat.was_silent()
            && usage.waited > 2 * NOTICEABLE_WAIT
            && usage.waited > usage.cpu / 5;
        ensure!(
            !was_starved,
            "the machine is too busy to time a reply; grade again when it is less busy"
        );
        Ok(repeat)
    }
}

fn is_doubtful(timed: &impl Timed, limits: &Limits) -> bool {
    let Finished { ending, usage, .. } = timed.run();
    let was_loaded = usage.waited > NOTICEABLE_WAIT;
    match *ending {
        // The kill may have been the system's, when the runs together took all its memory.
        Ending::Over(Limit::Starvation) | Ending::Signalled(libc::SIGKILL) => true,
        Ending::Over(limit) => limit == Limit::Idle && was_loaded,
        _ => usage.cpu > limits.cpu || (timed.was_silent() && was_loaded),
    }
}

/// Work that may fail, done once however many threads ask.
pub(super) struct Once<T>(OnceLock<Result<T, String>>);

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Once<T> {
    pub fn get(&self, work: impl FnOnce() -> Result<T>) -> Result<&T> {
        let result = self
            .0
            .get_or_init(|| work().map_err(|error| format!("{error:#}")));
        result.as_ref().map_err(|message| anyhow!(message.clone()))
    }
}

pub(super) struct OncePerKey<T>(Mutex<HashMap<Key, Arc<Once<T>>>>);

impl<T> Default for OncePerKey<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> OncePerKey<T> {
    pub fn get(&self, key: Key, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let once = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key)
            .or_default()
            .clone();
        once.get(work).cloned()
    }
}
