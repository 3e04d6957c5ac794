//! The `cache` command, which shows how full the cache is, and can empty it.

use anyhow::{Context, Result};
use clap::Args;

use crate::cache::Cache;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::files::MIB;
use crate::text;

/// Show the cache of builds and verdicts, or empty it
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade cache --clear

XDG_CACHE_HOME moves the cache, and FLEETGRADE_CACHE_MIB sets its limit.")]
pub struct CacheArgs {
    /// Remove every entry
    #[arg(long)]
    clear: bool,
}

impl CacheArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        // This command is about the cache, so it opens the cache even with `--no-cache`.
        let is_enabled = true;
        let cache = Cache::open(is_enabled);
        let location = Cache::location().context("there is no home folder; set XDG_CACHE_HOME")?;
        if self.clear {
            cache.clear()?;
        }

        let (file_count, used_bytes) = cache.usage();
        let used_mib = text::format_number(used_bytes as f64 / MIB as f64);
        let limit_mib = Cache::limit() / MIB;
        session.console.print(&format!(
            "{}: {}, {used_mib} of {limit_mib} MiB\n",
            location.display(),
            text::count(file_count, "file"),
        ))?;
        Ok(Status::Done)
    }
}
