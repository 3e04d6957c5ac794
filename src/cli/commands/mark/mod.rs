//! The `mark` command, which serves the report with marking switched on. `server.rs` speaks HTTP.

mod server;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::Result;
use clap::Args;

use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::pipeline::MarkingSession;
use crate::text;
use server::PageServer;

const BROWSER_OPENER: &str = if cfg!(target_os = "macos") {
    "open"
} else {
    "xdg-open"
};

/// Give points and comments by hand, on the report's page in your browser
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade mark results
  fleetgrade mark results --marker ta1 --no-open")]
pub struct MarkArgs {
    /// The folder that `grade --out` wrote
    results_dir: PathBuf,
    /// Record this name with each mark
    #[arg(long, value_name = "NAME")]
    marker: Option<String>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
}

impl MarkArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let mut marking = MarkingSession::open(&self.results_dir, self.marker.as_deref(), console)?;
        let server = PageServer::start()?;
        let address = server.address();
        console.print_raw(format!("{address}\n"))?;
        let left = text::count(marking.left_count(), "submission");
        console.note(format!(
            "{left} to mark. Each action is saved at once; end with Ctrl-C"
        ));
        if !self.no_open && open_browser(&address).is_err() {
            console.note("no browser could be started, so open the address yourself");
        }

        server.serve_until_interrupted(&mut marking)?;
        marking.write_reports_if_behind();
        console.note("all that the page has shown is saved");
        Ok(Status::Done)
    }
}

fn open_browser(address: &str) -> std::io::Result<()> {
    let mut opener = Command::new(BROWSER_OPENER)
        .arg(address)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    // The opener may last as long as the browser does.
    std::thread::spawn(move || opener.wait());
    Ok(())
}
