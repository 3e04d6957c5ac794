//! The command line: parses the arguments, runs one command, and returns an exit code.
//!
//! Each command has a file in `commands/`. Start with `commands/grade.rs`. The other files here
//! hold what the commands share.

mod commands;
mod console;
mod flags;
mod help;
mod inputs;
mod output;
mod session;
mod size_flags;
mod status;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::sandbox::interrupt;
use console::Console;
use flags::GlobalArgs;
use session::Session;
use status::Status;

/// A worker thread needs a deep stack. When a thread waits for one student's cases to finish, rayon
/// starts grading another student on the same stack. That can repeat many times over.
const WORKER_STACK_BYTES: usize = 64 * 1024 * 1024;

/// Generate test cases, grade a class's programs in parallel, and see why each one fails.
#[derive(Parser)]
#[command(
    name = "fleetgrade",
    bin_name = "fleetgrade",
    version,
    max_term_width = 100,
    // "The answer is no" is for a command that asks a question. For example, `validate` asks
    // whether inputs are valid, and exits with code 1 if they are not.
    after_help = "\
Example:
  fleetgrade grade download.zip --cases cases --out results
  fleetgrade diff results --only s07
  fleetgrade report results --gradebook sheet.csv > filled.csv

Exit codes: 0 done, 1 the answer is no, 2 the job could not be done, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

// The help lists the commands in this order, with those of an ordinary week first.
#[derive(Subcommand)]
enum Command {
    Grade(commands::grade::GradeArgs),
    Diff(commands::diff::DiffArgs),
    Mark(commands::mark::MarkArgs),
    Report(commands::report::ReportArgs),
    New(commands::new::NewArgs),
    Gen(commands::generate::GenArgs),
    Kit(commands::kit::KitArgs),
    Import(commands::import::ImportArgs),
    Solve(commands::solve::SolveArgs),
    Validate(commands::validate::ValidateArgs),
    Audit(commands::audit::AuditArgs),
    Hunt(commands::hunt::HuntArgs),
    Problems(commands::problems::ProblemsArgs),
    Doctor(commands::doctor::DoctorArgs),
    Cache(commands::cache::CacheArgs),
    Completions(commands::manual::CompletionsArgs),
    Man(commands::manual::ManArgs),
}

pub fn main() -> ExitCode {
    let matches = command_line().get_matches();
    let parsed = Cli::from_arg_matches(&matches);
    let Cli { command, global } = parsed.unwrap_or_else(|error| error.exit());
    let console = Console::new(&global);
    let result = run(command, &global, &console);

    if interrupt::was_interrupted() {
        console.note("interrupted");
        return ExitCode::from(interrupt::EXIT_CODE);
    }
    let status = match result {
        Ok(status) => status,
        // A reader such as `head` may close the pipe early, which is not a failure.
        Err(error) if is_broken_pipe(&error) => Status::Done,
        Err(error) => {
            console.error(format!("{error:#}"));
            Status::Failed
        }
    };
    ExitCode::from(status as u8)
}

fn command_line() -> clap::Command {
    help::arrange(Cli::command())
}

fn run(command: Command, global: &GlobalArgs, console: &Console) -> Result<Status> {
    interrupt::install()?;
    start_worker_threads(global.jobs)?;

    let uses_cache = !global.no_cache;
    let session = &Session::new(console, uses_cache);
    match command {
        Command::Gen(args) => args.run(session),
        Command::Solve(args) => args.run(session),
        Command::Validate(args) => args.run(session),
        Command::Grade(args) => args.run(session),
        Command::Diff(args) => args.run(session),
        Command::Audit(args) => args.run(session),
        Command::Hunt(args) => args.run(session),
        Command::Report(args) => args.run(session),
        Command::Mark(args) => args.run(session),
        Command::Problems(args) => args.run(session),
        Command::New(args) => args.run(session),
        Command::Import(args) => args.run(session),
        Command::Kit(args) => args.run(session),
        Command::Doctor(args) => args.run(session),
        Command::Cache(args) => args.run(session),
        // These two commands describe the command line itself, so they get its definition.
        Command::Completions(args) => args.run(session, command_line()),
        Command::Man(args) => args.run(session, &command_line()),
    }
}

fn start_worker_threads(jobs_flag: Option<u16>) -> Result<()> {
    let thread_count = match jobs_flag {
        Some(jobs) => usize::from(jobs),
        None => match std::thread::available_parallelism() {
            Ok(core_count) => core_count.get(),
            Err(_) => 1,
        },
    };
    rayon::ThreadPoolBuilder::new()
        .num_threads(thread_count)
        .stack_size(WORKER_STACK_BYTES)
        .build_global()?;
    Ok(())
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    match error.downcast_ref::<io::Error>() {
        Some(io_error) => io_error.kind() == ErrorKind::BrokenPipe,
        None => false,
    }
}
