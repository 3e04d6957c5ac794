//! Results go to standard output; progress, notes, warnings and errors go to standard error.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::flags::GlobalFlags;
use crate::log::Log;
use crate::report::style::{BAD, DOUBTFUL, paint};
use crate::text;

pub struct Console {
    is_quiet: bool,
}

impl Console {
    pub fn new(flags: &GlobalFlags) -> Self {
        match flags.color {
            ColorChoice::Auto => {}
            ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        Self {
            is_quiet: flags.quiet,
        }
    }

    /// Prints text that may hold our own colours.
    pub fn print(&self, text: &str) -> Result<()> {
        write_result(anstream::stdout(), text.as_bytes())
    }

    /// Prints data, byte for byte.
    pub fn emit(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        write_result(io::stdout(), bytes.as_ref())
    }

    pub fn note(&self, message: impl AsRef<str>) {
        if !self.is_quiet {
            tell("", message.as_ref());
        }
    }

    /// Warnings bear on marks, so `--quiet` keeps them.
    pub fn warn(&self, message: impl AsRef<str>) {
        tell(&paint(DOUBTFUL.bold(), "warning: "), message.as_ref());
    }

    pub fn warn_all(&self, messages: impl IntoIterator<Item = impl AsRef<str>>) {
        messages.into_iter().for_each(|message| self.warn(message));
    }

    pub fn error(&self, message: impl AsRef<str>) {
        tell(&paint(BAD.bold(), "error: "), message.as_ref());
    }

    /// A function that moves a bar on by so many steps. The bar goes when the function is dropped.
    pub fn progress(&self, total: usize) -> impl Fn(usize) + Sync + use<> {
        let bar = self.progress_bar(total);
        move |steps| bar.inc(steps as u64)
    }

    /// It is drawn only on a terminal.
    fn progress_bar(&self, total: usize) -> ProgressBar {
        if self.is_quiet {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("[{bar:40}] {pos}/{len} submissions, {elapsed}");
        let bar = ProgressBar::new(total as u64).with_finish(ProgressFinish::AndClear);
        bar.set_style(
            style
                .unwrap_or_else(|_| ProgressStyle::default_bar())
                .progress_chars("=> "),
        );
        bar.enable_steady_tick(std::time::Duration::from_millis(500));
        bar
    }
}

impl Log for Console {
    fn note(&self, message: &str) {
        Console::note(self, message);
    }

    fn warn(&self, message: &str) {
        Console::warn(self, message);
    }
}

/// A reader that has gone is no error, and the command still ends with its own exit code.
fn write_result(mut stream: impl Write, bytes: &[u8]) -> Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Messages quote file names, which students choose.
fn tell(label: &str, message: &str) {
    let _ = writeln!(
        anstream::stderr(),
        "{label}{}",
        text::printable(message.trim_end())
    );
}
