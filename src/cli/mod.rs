//! Arguments, progress and exit codes. Each command has a file in `commands/`.

mod commands;
mod console;
mod flags;
mod session;
mod status;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::sandbox::interrupt;
use commands::*;
use console::Console;
use flags::GlobalFlags;
use status::Status;

/// Generate test cases, grade a class's programs in parallel, and see why each one fails.
#[derive(Parser)]
#[command(
    name = "fleetgrade",
    bin_name = "fleetgrade",
    version,
    max_term_width = 100,
    after_help = "\
Example:
  fleetgrade gen --out cases
  fleetgrade grade submissions.zip --cases cases --out results

Exit codes: 0 done, 1 the answer is no, 2 the job could not be done, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalFlags,
}

#[derive(Subcommand)]
enum Command {
    Gen(generate::Gen),
    Solve(solve::Solve),
    Validate(validate::Validate),
    Grade(grade::Grade),
    Diff(diff::Diff),
    Audit(audit::Audit),
    Hunt(hunt::Hunt),
    Report(report::Report),
    Problems(problems::Problems),
    New(new::New),
    Kit(kit::Kit),
    Doctor(doctor::Doctor),
    Cache(cache::Cache),
    Completions(manual::Completions),
    Man(manual::Man),
}

pub fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    let console = Console::new(&global);
    match run(command, &global, &console) {
        _ if interrupt::happened() => {
            console.note("interrupted");
            ExitCode::from(interrupt::EXIT_CODE)
        }
        Ok(status) => ExitCode::from(status as u8),
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|io| io.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            console.error(format!("{error:#}"));
            ExitCode::from(Status::Failed as u8)
        }
    }
}

fn run(command: Command, global: &GlobalFlags, console: &Console) -> Result<Status> {
    interrupt::install()?;
    let jobs = global.jobs.map_or_else(
        || std::thread::available_parallelism().map_or(1, usize::from),
        usize::from,
    );
    // A worker that waits for its cases takes up other programs meanwhile, each on top of the last.
    rayon::ThreadPoolBuilder::new()
        .num_threads(jobs)
        .stack_size(64 << 20)
        .build_global()?;
    let session = &session::Session::new(console, !global.no_cache);
    match command {
        Command::Gen(command) => command.run(session),
        Command::Solve(command) => command.run(session),
        Command::Validate(command) => command.run(session),
        Command::Grade(command) => command.run(session),
        Command::Diff(command) => command.run(session),
        Command::Audit(command) => command.run(session),
        Command::Hunt(command) => command.run(session),
        Command::Report(command) => command.run(session),
        Command::Problems(command) => command.run(session),
        Command::New(command) => command.run(session),
        Command::Kit(command) => command.run(session),
        Command::Doctor(command) => command.run(session),
        Command::Cache(command) => command.run(session),
        Command::Completions(command) => command.run(session, Cli::command()),
        Command::Man(command) => command.run(session, &Cli::command()),
    }
}
