//! Runs a *batch* of unit tests in one start of their framework, which forks for each test.
//!
//! The whole batch has the limits of a single test, so each of its tests has kept to those.
//! `languages/python/harness/batch.py` is the runner's side.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;

use super::alone::{REPLY_FILE, Request};
use crate::execute::{Executable, warm_limits};
use crate::sandbox::{Ending, FinishedRun, Limits};

pub struct Batch {
    /// The reply of each test has the secret of this request.
    pub request: Request,
    /// What became of each test. The first is always reached, so that batches come to an end.
    pub fates: Vec<Fate>,
}

pub enum Fate {
    Ran(Box<FinishedRun>),
    NeedsOwnProcess,
    /// The test can go into another batch.
    NotReached,
}

#[derive(Deserialize)]
struct Reply {
    results: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    index: usize,
    run: Option<Fork>,
}

/// What a process of its own would have given for the test.
#[derive(Deserialize)]
struct Fork {
    reply: String,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    cpu_ms: u64,
}

/// An error only means that the tests must be run alone.
pub fn run_batch(executable: &Executable, selectors: &[&str], limits: Limits) -> Result<Batch> {
    let limits_of_fork = warm_limits(limits);
    let arguments = json!({"selectors": selectors, "seconds": limits_of_fork.cpu.as_secs_f64()});
    let request = Request::new(&format!("batch {arguments}"));
    let limits_of_batch = Limits {
        memory: limits_of_fork.memory,
        ..limits
    };

    let mut whole_run = executable.run(&request.input, limits_of_batch, Request::wanted_files())?;
    ensure!(
        whole_run.ending == Ending::SUCCESS && whole_run.usage.cpu <= limits.cpu,
        "it went over a limit, or crashed"
    );
    let reply: Reply = request.reply_in(&whole_run).context("it gave no reply")?;
    whole_run.files.clear();
    whole_run.harness_report.clear();

    let mut fates: Vec<Fate> = selectors.iter().map(|_| Fate::NotReached).collect();
    fates[0] = Fate::NeedsOwnProcess;
    for Entry { index, run } in reply.results {
        *fates.get_mut(index).context("it named no test")? = match run {
            Some(fork) => Fate::Ran(Box::new(fork.into_run(&whole_run, executable))),
            None => Fate::NeedsOwnProcess,
        };
    }
    Ok(Batch { request, fates })
}

impl Fork {
    fn into_run(self, whole_run: &FinishedRun, executable: &Executable) -> FinishedRun {
        let mut run = whole_run.clone();
        run.usage.cpu = Duration::from_millis(self.cpu_ms);
        run.stdout = self.stdout;
        run.stderr = self.stderr;
        run.files = vec![(REPLY_FILE.to_owned(), self.reply.into_bytes().into())];
        executable.program.separate_harness_report(&mut run);
        run
    }
}
