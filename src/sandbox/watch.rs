//! Watches a job (a command in the sandbox) until it ends, and then kills whatever it left running.
//!
//! While the job runs, its processes are sampled at short intervals and compared with its limits.
//! This code runs in a warden, which is the helper process that started the job.
//!
//! To reap a process that has ended is to collect its exit status and its use of resources.

use std::fs::File;
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::children::{self, Children, WaitMode, WaitResult};
use super::context::WardenContext;
use super::ending::{Ending, Limit};
use super::interrupt::is_ready;
use super::limits::{Limits, PROCESS_LIMIT};
use super::messages::Report;
use super::scratch;
use super::system::{self, ADOPTS_ORPHANS, SAMPLE_INTERVAL};
use super::totals::{SampledThreads, Totals};
use super::usage::ResourceUse;

/// The idle limit is how long a job may sleep. On a very busy machine a job may mostly wait for a
/// core, and so reach neither its CPU limit nor its idle limit. Such a job is *starved*. It is
/// ended when it has lasted for this many times its idle limit.
const TOTAL_TIME_FACTOR: u32 = 10;

/// The job's outputs, whose sizes are limited. An output is `None` if it is a pipe and not a file.
pub struct WatchedOutputs {
    pub stdout: Option<File>,
    pub stderr: Option<File>,
}

pub struct Watch<'a> {
    /// The job's first process.
    child: Pid,
    /// The raw wait status of `child`, once it has ended.
    child_status: Option<i32>,
    limits: Limits,
    outputs: &'a WatchedOutputs,
    context: &'a WardenContext,
    totals: Totals,
}

/// The state of the job's first process when the killing begins.
#[derive(Clone, Copy, PartialEq)]
enum ChildState {
    Running,
    /// The process has been reaped. It must not be killed, because its id may have been reused.
    Reaped,
}

/// The reason why a wait is over.
#[derive(Clone, Copy, PartialEq)]
enum Event {
    ChildEnded,
    FileReadable,
    /// The grader sent a message or closed its channel. Both mean that the job must stop.
    StopRequested,
    LimitExceeded(Limit),
}

/// The result of trying to reap a process.
#[derive(PartialEq)]
enum Reaping {
    ReapedOne,
    StillRunning,
    NoChildren,
}

impl<'a> Watch<'a> {
    pub fn new(
        child: Pid,
        limits: Limits,
        outputs: &'a WatchedOutputs,
        context: &'a WardenContext,
    ) -> Self {
        Self {
            child,
            child_status: None,
            limits,
            outputs,
            context,
            totals: Totals::default(),
        }
    }

    /// Waits until the first process ends or must be ended, and then kills all the job's processes.
    pub fn wait_and_kill_leftovers(mut self) -> Result<Report> {
        let wait_result = self.sample_until_end();

        // The processes must be killed even if the wait failed.
        let child_state = match self.child_status {
            Some(_) => ChildState::Reaped,
            None => ChildState::Running,
        };
        let has_no_survivors = self.kill_remaining_processes(child_state);
        let ending = self.ending_after(wait_result?);

        let usage = ResourceUse {
            cpu: self.totals.cpu,
            memory: self.totals.peak_memory,
            // This is how long the job was ready to run, but waited for a core or for the disk.
            waited: self.totals.waiting_time(),
            free_space: None,
        };
        Ok(Report {
            ending,
            usage,
            // The warden may run another job only if nothing of this job is left.
            reusable: has_no_survivors,
        })
    }

    /// Waits until the file is readable. Returns false if the job ends or must be ended before
    /// that.
    pub fn wait_until_readable(&mut self, file: BorrowedFd) -> Result<bool> {
        // Only the first process is reaped here. The caller must be able to see any other that was left.
        let children_to_reap = Children::Process(self.child);
        let event = self.sample_until_event(Some(file), children_to_reap)?;
        Ok(event == Event::FileReadable)
    }

    /// Pauses the first process, and returns what it has used. Returns `None` if it has ended.
    pub fn pause_child(&mut self) -> Option<ResourceUse> {
        if !self.is_child_alive() {
            return None;
        }
        kill_process(self.child, Signal::STOP).ok()?;

        match children::wait(Children::Process(self.child), WaitMode::UntilEndedOrPaused) {
            WaitResult::Changed(change) if libc::WIFSTOPPED(change.status) => Some(change.usage),
            _ => None,
        }
    }

    /// Kills all the job's processes. Returns false if some may have survived.
    pub fn kill_all(mut self) -> bool {
        // A long-lived process gets a new `Watch` for each case that it runs. An earlier `Watch`
        // may have reaped it, and `child_status` would not show that. So the system is asked
        // instead.
        let child_state = if self.is_child_alive() {
            ChildState::Running
        } else {
            ChildState::Reaped
        };
        self.kill_remaining_processes(child_state)
    }

    pub fn peak_thread_count(&self) -> usize {
        self.totals.peak_thread_count
    }

    /// The limit that the job has gone over, if any. The order of the checks is fixed, so that a
    /// job which goes over two limits always gets the same verdict.
    pub fn exceeded_limit(&self) -> Option<Limit> {
        let totals = &self.totals;
        let limits = &self.limits;
        let setup = &self.context.setup;

        let has_too_many_threads = setup.confined && totals.peak_thread_count > PROCESS_LIMIT;
        let is_stdout_too_long = is_longer_than(self.outputs.stdout.as_ref(), limits.output);
        let is_stderr_too_long = is_longer_than(self.outputs.stderr.as_ref(), limits.output);
        // The scratch folder is where the job may write files.
        let is_scratch_too_full = setup.confined && scratch::is_over_limit(&setup.scratch);
        let total_time = totals.busy_time + totals.idle_time;

        if has_too_many_threads {
            Some(Limit::Processes)
        } else if is_stdout_too_long {
            Some(Limit::Output)
        } else if is_stderr_too_long {
            Some(Limit::ErrorOutput)
        } else if is_scratch_too_full {
            Some(Limit::Scratch)
        } else if totals.peak_memory > limits.memory {
            Some(Limit::Memory)
        } else if totals.cpu > limits.cpu {
            Some(Limit::Cpu)
        } else if totals.idle_time > limits.idle {
            Some(Limit::Idle)
        } else if total_time > limits.idle * TOTAL_TIME_FACTOR {
            Some(Limit::Starvation)
        } else {
            None
        }
    }

    /// Samples the job until its first process ends or must be ended.
    fn sample_until_end(&mut self) -> Result<Event> {
        let no_awaited_file = None;
        self.sample_until_event(no_awaited_file, Children::Any)
    }

    /// Samples the job until one of the events in `Event` happens.
    fn sample_until_event(
        &mut self,
        awaited_file: Option<BorrowedFd>,
        children_to_reap: Children,
    ) -> Result<Event> {
        // `poll` wakes when a child ends, when the grader writes, or when the file is readable.
        let context = self.context;
        let mut poll_fds = vec![
            PollFd::new(&context.sigchld_pipe, PollFlags::IN),
            PollFd::new(&context.channel, PollFlags::IN),
        ];
        if let Some(file) = awaited_file {
            poll_fds.push(PollFd::from_borrowed_fd(file, PollFlags::IN));
        }
        const CHANNEL_INDEX: usize = 1;
        const AWAITED_FILE_INDEX: usize = 2;

        // Each round first checks what the previous round's `poll` found, and then polls again.
        let mut last_sample_time = Instant::now();
        loop {
            self.reap_until_child_ends(children_to_reap);
            if self.child_status.is_some() {
                return Ok(Event::ChildEnded);
            }
            if poll_fds.get(AWAITED_FILE_INDEX).is_some_and(is_ready) {
                return Ok(Event::FileReadable);
            }
            if is_ready(&poll_fds[CHANNEL_INDEX]) {
                return Ok(Event::StopRequested);
            }

            if last_sample_time.elapsed() >= SAMPLE_INTERVAL {
                let previous_sample_time = last_sample_time;
                last_sample_time = Instant::now();
                self.take_sample(previous_sample_time.elapsed());
                if let Some(limit) = self.exceeded_limit() {
                    return Ok(Event::LimitExceeded(limit));
                }
            }

            let time_to_next_sample = SAMPLE_INTERVAL.saturating_sub(last_sample_time.elapsed());
            let timeout = Timespec::try_from(time_to_next_sample)?;
            match poll(&mut poll_fds, Some(&timeout)) {
                // The pipe is emptied so that it wakes the next `poll` only for a new signal.
                Ok(_) | Err(Errno::INTR) => context.sigchld_pipe.drain(),
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// Measures the living processes, and updates the totals. `gap` is the time since the last
    /// sample.
    fn take_sample(&mut self, gap: Duration) {
        let sample = system::sample(self.child, self.limits.memory);
        // Only Linux's `/proc` shows every thread. Elsewhere the sample comes from `ps`.
        let has_proc_sampling = self.context.isolation.facilities().sampling;
        let threads = if has_proc_sampling {
            SampledThreads::All
        } else {
            SampledThreads::FirstOnly
        };
        self.totals.add_sample(&sample, gap, threads);
    }

    /// Counts what the remaining processes have used, just before they are killed.
    fn take_last_sample(&mut self) {
        // With a gap of zero, the sample adds nothing to the job's busy time or idle time.
        let no_gap = Duration::ZERO;
        self.take_sample(no_gap);
    }

    /// Says how the job ended, given the event that ended the wait.
    fn ending_after(&self, event: Event) -> Ending {
        // A job may go over a limit after its last sample, so the limits are checked once more.
        if let Some(limit) = self.exceeded_limit() {
            return Ending::Over(limit);
        }
        match event {
            Event::LimitExceeded(limit) => Ending::Over(limit),
            Event::StopRequested => Ending::Stopped,
            Event::ChildEnded | Event::FileReadable => match self.child_status {
                Some(status) => decode_wait_status(status),
                None => Ending::Stopped,
            },
        }
    }

    /// Kills and reaps the job's remaining processes. Returns false if some may have survived,
    /// which can happen only if the sandbox is off.
    fn kill_remaining_processes(&mut self, child_state: ChildState) -> bool {
        match child_state {
            ChildState::Running => self.take_last_sample(),
            ChildState::Reaped => {
                let reaping = self.reap(Children::Any, WaitMode::NoBlocking);
                // On Linux the warden adopts the job's orphans, so it can tell whether any process
                // is left. Other systems cannot tell, and go straight on to the kill.
                if ADOPTS_ORPHANS {
                    let has_no_survivors = reaping == Reaping::NoChildren;
                    if has_no_survivors {
                        return true;
                    }
                    self.take_last_sample();
                }
            }
        }

        let _ = kill_process_group(self.child, Signal::KILL);
        if child_state == ChildState::Running {
            // The first process is killed by its id too, since it may have left its group.
            let _ = kill_process(self.child, Signal::KILL);
            self.reap(Children::Process(self.child), WaitMode::UntilEnded);
        }
        if self.context.setup.confined {
            self.kill_all_descendants();
        }
        self.reap_all(Children::Group(self.child), WaitMode::UntilEnded);

        let last_reaping = self.reap(Children::Any, WaitMode::NoBlocking);
        last_reaping == Reaping::NoChildren
    }

    /// Kills even the processes that left the job's process group. This can take several rounds,
    /// because the children of a killed process become the warden's children.
    fn kill_all_descendants(&mut self) {
        loop {
            let has_killed_any = self.context.isolation.kill_descendants();
            if !has_killed_any {
                return;
            }
            // Wait for one of the killed processes to end, and then reap any others that have
            // ended.
            let reaping = self.reap(Children::Any, WaitMode::UntilEnded);
            if reaping != Reaping::ReapedOne {
                return;
            }
            self.reap_all(Children::Any, WaitMode::NoBlocking);
        }
    }

    /// Whether the first process is still running. If it has just ended, this call reaps it.
    fn is_child_alive(&mut self) -> bool {
        let reaping = self.reap(Children::Process(self.child), WaitMode::NoBlocking);
        reaping == Reaping::StillRunning
    }

    /// Reaps the processes that have already ended, but stops after the job's first process.
    fn reap_until_child_ends(&mut self, children: Children) {
        while self.child_status.is_none() {
            let reaping = self.reap(children, WaitMode::NoBlocking);
            if reaping != Reaping::ReapedOne {
                return;
            }
        }
    }

    fn reap_all(&mut self, children: Children, mode: WaitMode) {
        loop {
            let reaping = self.reap(children, mode);
            if reaping != Reaping::ReapedOne {
                return;
            }
        }
    }

    /// Reaps one process that has ended, and adds what it used to the totals.
    fn reap(&mut self, children: Children, mode: WaitMode) -> Reaping {
        let change = match children::wait(children, mode) {
            WaitResult::Changed(change) => change,
            WaitResult::StillRunning => return Reaping::StillRunning,
            WaitResult::NoChildren => return Reaping::NoChildren,
        };
        if change.process_id == self.child.as_raw_pid() {
            self.child_status = Some(change.status);
        }
        self.totals.add_reaped_process(change.usage);
        Reaping::ReapedOne
    }
}

fn decode_wait_status(status: i32) -> Ending {
    if libc::WIFEXITED(status) {
        return Ending::Exited(libc::WEXITSTATUS(status));
    }
    match libc::WTERMSIG(status) {
        // The kernel sends this signal to a process that has used up its CPU time.
        libc::SIGXCPU => Ending::Over(Limit::Cpu),
        // The kernel sends this signal to a process that writes too large a file.
        libc::SIGXFSZ => Ending::Over(Limit::Scratch),
        signal => Ending::Signalled(signal),
    }
}

fn is_longer_than(output: Option<&File>, max_bytes: u64) -> bool {
    let Some(file) = output else {
        return false;
    };
    file.metadata()
        .is_ok_and(|metadata| metadata.len() > max_bytes)
}
