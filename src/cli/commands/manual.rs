use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use crate::cli::session::Session;
use crate::cli::status::Status;

/// Print completions for a shell
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade completions bash > ~/.local/share/bash-completion/completions/fleetgrade")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

/// Print the manual page
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade man | man -l -")]
pub struct Man {}

impl Completions {
    pub fn run(self, session: &Session, mut whole: Command) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut whole, "fleetgrade", &mut script);
        session.console.emit(script).map(|()| Status::Done)
    }
}

impl Man {
    /// One page for all the commands, where the usual layout would refer to a page for each.
    pub fn run(self, session: &Session, whole: &Command) -> Result<Status> {
        let mut page = Vec::new();
        let top = clap_mangen::Man::new(whole.clone());
        top.render_title(&mut page)?;
        top.render_name_section(&mut page)?;
        top.render_synopsis_section(&mut page)?;
        top.render_options_section(&mut page)?;
        top.render_extra_section(&mut page)?;
        for command in whole.get_subcommands() {
            let (name, mut sections) = (command.get_name(), Vec::new());
            let own = clap_mangen::Man::new(command.clone().bin_name(format!("fleetgrade {name}")));
            own.render_synopsis_section(&mut sections)?;
            own.render_description_section(&mut sections)?;
            own.render_options_section(&mut sections)?;
            own.render_extra_section(&mut sections)?;
            page.extend(format!(".SH \"FLEETGRADE {}\"\n", name.to_uppercase()).bytes());
            page.extend(
                String::from_utf8(sections)?
                    .replace("\n.SH ", "\n.SS ")
                    .bytes(),
            );
        }
        session
            .console
            .emit(String::from_utf8(page)?.replace(" EXTRA\n", " EXAMPLES\n"))
            .map(|()| Status::Done)
    }
}
