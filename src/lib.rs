//! fleetgrade's interface is its command line and its files, so this library offers only `main`.
//! `docs/architecture.md` describes the inside.

#[cfg(not(unix))]
compile_error!("fleetgrade runs on Linux and macOS. On Windows, install it inside WSL.");

mod assess;
mod builtin;
mod cache;
mod cases;
mod cli;
mod compare;
mod described;
mod execute;
mod explain;
mod files;
mod grade;
mod import;
mod kit;
mod languages;
mod log;
mod marks;
mod moment;
mod packages;
mod pipeline;
mod problem;
mod program;
mod report;
mod resolve;
mod results;
mod sandbox;
mod sheet;
mod store;
mod submission;
mod switches;
#[cfg(test)]
mod testing;
mod text;
mod tools;
mod tree;
mod verdict;

/// Runs the `fleetgrade` command with this process's arguments.
pub fn main() -> std::process::ExitCode {
    // fleetgrade starts copies of itself to watch over students' programs. If this process is such
    // a copy, `serve_if_asked` does that job and returns its exit code. Otherwise it returns
    // `None`.
    match sandbox::serve_if_asked() {
        Some(exit_code) => exit_code,
        None => cli::main(),
    }
}
