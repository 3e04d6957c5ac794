//! Writes a command's output. Results go to standard output, while progress, notes, warnings and
//! errors go to standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::flags::GlobalArgs;
use crate::log::Log;
use crate::report::style::{BAD, DOUBTFUL, paint};
use crate::text;

const PROGRESS_TEMPLATE: &str = "[{bar:40}] {pos}/{len} {msg}, {elapsed}";
const PROGRESS_REDRAW_INTERVAL: Duration = Duration::from_millis(500);

pub struct Console {
    is_quiet: bool,
}

impl Console {
    pub fn new(args: &GlobalArgs) -> Self {
        // `anstream` strips colours if the output is no terminal, unless it is told otherwise here.
        match args.color {
            ColorChoice::Auto => {}
            ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        Self {
            is_quiet: args.quiet,
        }
    }

    /// Prints text for a person to read. Its colours are removed if colour is off.
    pub fn print(&self, text: &str) -> Result<()> {
        write_output(anstream::stdout(), text.as_bytes())
    }

    /// Prints data, such as JSON or CSV, byte for byte.
    pub fn print_raw(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        write_output(io::stdout(), bytes.as_ref())
    }

    pub fn note(&self, message: impl AsRef<str>) {
        if !self.is_quiet {
            write_message("", message.as_ref());
        }
    }

    /// Prints a warning. Warnings may affect marks, so they are printed even with `--quiet`.
    pub fn warn(&self, message: impl AsRef<str>) {
        write_message(&paint(DOUBTFUL.bold(), "warning: "), message.as_ref());
    }

    pub fn warn_all(&self, messages: impl IntoIterator<Item = impl AsRef<str>>) {
        for message in messages {
            self.warn(message);
        }
    }

    pub fn error(&self, message: impl AsRef<str>) {
        write_message(&paint(BAD.bold(), "error: "), message.as_ref());
    }

    /// Whether somebody sees the notes as they come.
    pub fn is_watched(&self) -> bool {
        !self.is_quiet && io::stderr().is_terminal()
    }

    /// Shows a progress bar if standard error is a terminal. Returns a function that advances the
    /// bar by a number of steps. Dropping that function clears the bar.
    pub fn start_progress(
        &self,
        total_steps: usize,
        step_name: &'static str,
    ) -> impl Fn(usize) + Sync + use<> {
        let bar = if self.is_quiet {
            ProgressBar::hidden()
        } else {
            progress_bar(total_steps).with_message(step_name)
        };
        move |steps| bar.inc(steps as u64)
    }
}

/// Lets the other modules print notes and warnings, by forwarding to the methods above.
impl Log for Console {
    fn note(&self, message: &str) {
        Console::note(self, message);
    }

    fn warn(&self, message: &str) {
        Console::warn(self, message);
    }
}

fn progress_bar(total_steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template(PROGRESS_TEMPLATE)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("=> ");
    let bar = ProgressBar::new(total_steps as u64).with_finish(ProgressFinish::AndClear);
    bar.set_style(style);
    bar.enable_steady_tick(PROGRESS_REDRAW_INTERVAL);
    bar
}

fn write_output(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    let write_result = stdout.write_all(bytes).and_then(|()| stdout.flush());
    match write_result {
        // A reader such as `head` may close the pipe early. The command then still ends normally.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        _ => write_result.context("cannot write to standard output"),
    }
}

fn write_message(prefix: &str, message: &str) {
    // A message may quote a student's file name, which could hold terminal escape codes.
    let safe_message = text::printable(message.trim_end());
    // If standard error cannot be written, there is nowhere to report that.
    let _ = writeln!(anstream::stderr(), "{prefix}{safe_message}");
}
