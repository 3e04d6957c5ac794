//! The commands `completions` and `man`. Both turn clap's description of the command line into a
//! file for another program: a shell script, or a manual page in the markup language roff.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::cli::session::Session;
use crate::cli::status::Status;

/// Print completions for a shell
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade completions bash > ~/.local/share/bash-completion/completions/fleetgrade")]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

/// Print the manual page
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade man | man -l -")]
pub struct ManArgs {}

impl CompletionsArgs {
    pub fn run(self, session: &Session, mut root_command: Command) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut root_command, "fleetgrade", &mut script);
        session.console.print_raw(script)?;
        Ok(Status::Done)
    }
}

impl ManArgs {
    /// Prints a single page that covers every command. By default, clap_mangen would refer the
    /// reader to a separate page for each.
    pub fn run(self, session: &Session, root_command: &Command) -> Result<Status> {
        let mut page = render_opening(root_command)?;
        for subcommand in root_command.get_subcommands() {
            page += &render_subcommand(subcommand)?;
        }

        // Each command's help ends with examples, to which clap_mangen gives the heading "EXTRA".
        let final_page = page.replace(" EXTRA\n", " EXAMPLES\n");
        session.console.print_raw(final_page)?;
        Ok(Status::Done)
    }
}

fn render_opening(root_command: &Command) -> Result<String> {
    let manual = Man::new(root_command.clone());
    let mut roff = Vec::new();
    manual.render_title(&mut roff)?;
    manual.render_name_section(&mut roff)?;
    manual.render_synopsis_section(&mut roff)?;
    manual.render_options_section(&mut roff)?;
    manual.render_extra_section(&mut roff)?;
    Ok(String::from_utf8(roff)?)
}

/// Renders one command as a section of the page.
fn render_subcommand(subcommand: &Command) -> Result<String> {
    let name = subcommand.get_name();
    let manual = Man::new(subcommand.clone().bin_name(format!("fleetgrade {name}")));
    let mut roff = Vec::new();
    manual.render_synopsis_section(&mut roff)?;
    manual.render_description_section(&mut roff)?;
    manual.render_options_section(&mut roff)?;
    manual.render_extra_section(&mut roff)?;

    // In roff, `.SH` starts a section and `.SS` a subsection. The command gets one section, so the
    // sections that were just rendered become its subsections.
    let heading = format!(".SH \"FLEETGRADE {}\"\n", name.to_uppercase());
    let subsections = String::from_utf8(roff)?.replace("\n.SH ", "\n.SS ");
    Ok(heading + &subsections)
}
