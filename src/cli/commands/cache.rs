use anyhow::{Context, Result};
use clap::Args;

use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::files::MIB;
use crate::text;

/// Show the cache of builds and verdicts, or empty it
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade cache --clear

XDG_CACHE_HOME moves the cache, and FLEETGRADE_CACHE_MIB sets its limit.")]
pub struct Cache {
    /// Remove every entry
    #[arg(long)]
    clear: bool,
}

impl Cache {
    pub fn run(self, session: &Session) -> Result<Status> {
        use crate::cache::Cache;
        let (cache, location) = (
            Cache::open(true),
            Cache::location().context("there is no home folder; set XDG_CACHE_HOME")?,
        );
        if self.clear {
            cache.clear()?;
        }
        let (entries, bytes) = cache.usage();
        let used = text::number(bytes as f64 / MIB as f64);
        session.console.print(&format!(
            "{}: {}, {used} of {} MiB\n",
            location.display(),
            text::count(entries, "file"),
            Cache::limit() / MIB
        ))?;
        Ok(Status::Done)
    }
}
