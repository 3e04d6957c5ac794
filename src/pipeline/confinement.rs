//! The confinement that the settings ask for, and what the teacher is told where it falls short.

use std::sync::Arc;

use anyhow::{Result, bail};

use crate::cache::Cache;
use crate::execute::{Executor, Machine};
use crate::languages::Languages;
use crate::log::Log;
use crate::sandbox::{Policy, Sandbox};

/// An executor whose programs can read none of the policy's secrets, nor anything else of the teacher's or ours.
pub fn confined_executor(
    machine: &Arc<Machine>,
    languages: Languages,
    mut policy: Policy,
    log: &dyn Log,
) -> Result<Arc<Executor>> {
    let places = [
        Cache::location(),
        std::env::home_dir(),
        std::env::current_dir().ok(),
        std::env::current_exe().ok(),
    ];
    policy.secrets.extend(
        places
            .into_iter()
            .flatten()
            .chain(which::which_all("fleetgrade").into_iter().flatten()),
    );
    let executor = Executor::new(machine, languages, &policy)?;
    let missing = executor.confinement().missing().join(", ");
    match policy.sandbox {
        Sandbox::Off => log.warn("--sandbox off: the programs can do anything that you can"),
        _ if missing.is_empty() => {}
        Sandbox::Require => bail!("--sandbox require: this machine has no guard for {missing}; see `fleetgrade doctor`"),
        Sandbox::Auto => log.warn(&format!(
            "this machine has no guard for {missing}, so programs are not fully confined; see `fleetgrade doctor`"
        )),
    }
    Ok(executor)
}
