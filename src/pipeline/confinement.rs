//! Sets up the sandbox for students' programs, and tells the teacher where it falls short.
//!
//! A guard is one protection that the sandbox gives, such as keeping programs off the network.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::cache::Cache;
use crate::execute::{Executor, Machine};
use crate::languages::Languages;
use crate::log::Log;
use crate::sandbox::{SandboxMode, SandboxPolicy};

/// Makes an executor, which builds and runs programs in the sandbox. The programs cannot read the
/// paths in `policy.secrets`, the teacher's other files, or fleetgrade itself.
pub fn confined_executor(
    machine: &Arc<Machine>,
    languages: Languages,
    mut policy: SandboxPolicy,
    log: &dyn Log,
) -> Result<Arc<Executor>> {
    policy.secrets.extend(always_hidden_paths());
    let executor = Executor::new(machine, languages, &policy)?;

    let missing_guards = executor.confinement().missing_guards().join(", ");
    match policy.sandbox {
        SandboxMode::Off => log.warn("--sandbox off: the programs can do anything that you can"),
        SandboxMode::Require if !missing_guards.is_empty() => bail!(
            "--sandbox require: this machine has no guard for {missing_guards}; see \
             `fleetgrade doctor`"
        ),
        SandboxMode::Auto if !missing_guards.is_empty() => log.warn(&format!(
            "this machine has no guard for {missing_guards}, so programs are not fully confined; \
             see `fleetgrade doctor`"
        )),
        SandboxMode::Require | SandboxMode::Auto => {}
    }
    Ok(executor)
}

/// The paths that no program may read, whatever the assignment. Every copy of fleetgrade is among
/// them, since a student's program could run `fleetgrade solve` to get a built-in problem's answer.
fn always_hidden_paths() -> Vec<PathBuf> {
    let paths_if_known = [
        Cache::location(),
        std::env::home_dir(),
        std::env::current_dir().ok(),
        std::env::current_exe().ok(),
    ];
    let mut paths: Vec<PathBuf> = paths_if_known.into_iter().flatten().collect();
    if let Ok(installed_copies) = which::which_all("fleetgrade") {
        paths.extend(installed_copies);
    }
    paths
}
