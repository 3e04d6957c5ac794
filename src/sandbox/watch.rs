//! Watches a job (a command in the sandbox) until it ends, and then kills whatever it left running.
//!
//! While the job runs, its processes are sampled at short intervals and compared with its limits.
//! This code runs in a warden, which is the helper process that started the job.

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
use super::usage::ResourceUse;

/// A longer gap between two samples means that the whole machine stalled, so the job is not charged
/// with more than this.
const MAX_CHARGED_GAP: Duration = Duration::from_millis(200);
/// However busy the machine is, a job may last no longer than its idle limit times this factor.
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

/// What the job has used so far.
#[derive(Default)]
struct Totals {
    /// The CPU time of the processes that have ended.
    reaped_cpu: Duration,
    /// The CPU time of all the processes.
    cpu: Duration,
    peak_memory: u64,
    peak_thread_count: usize,
    /// How long the job was running, or waiting for a core or for the disk.
    busy_time: Duration,
    /// How long the job was asleep, or waiting for input.
    idle_time: Duration,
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
        let event = self.wait_for_event(None);
        // The processes must be killed even if the wait failed.
        let has_no_survivors = self.kill_remaining_processes();
        let ending = self.ending_after(event?);

        let usage = ResourceUse {
            cpu: self.totals.cpu,
            memory: self.totals.peak_memory,
            waited: self.totals.busy_time.saturating_sub(self.totals.cpu),
            free_space: None,
        };
        Ok(Report {
            ending,
            usage,
            reusable: has_no_survivors,
        })
    }

    /// Waits until the first process ends or must be ended. This function kills nothing.
    pub fn wait_for_exit(&mut self) -> Result<Ending> {
        let event = self.wait_for_event(None)?;
        Ok(self.ending_after(event))
    }

    /// Waits until the file is readable. Returns false if the job ends or must be ended before
    /// that.
    pub fn wait_until_readable(&mut self, file: BorrowedFd) -> Result<bool> {
        let event = self.wait_for_event(Some(file))?;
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
        // Another `Watch` may have reaped the child, and its id may now belong to another process.
        // Recording a status keeps that process from being killed.
        let is_child_alive = self.is_child_alive();
        if !is_child_alive && self.child_status.is_none() {
            self.child_status = Some(libc::EXIT_SUCCESS);
        }
        self.kill_remaining_processes()
    }

    /// The CPU time of the processes that have ended, and the job's peak memory.
    pub fn reaped_usage(&self) -> ResourceUse {
        ResourceUse {
            cpu: self.totals.reaped_cpu,
            memory: self.totals.peak_memory,
            ..ResourceUse::default()
        }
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

    /// Samples the job until something happens. `awaited_file` is a further file to wait for.
    fn wait_for_event(&mut self, awaited_file: Option<BorrowedFd>) -> Result<Event> {
        const CHANNEL_INDEX: usize = 1;
        const AWAITED_FILE_INDEX: usize = 2;
        let context = self.context;
        let mut poll_fds = vec![
            PollFd::new(&context.sigchld_pipe, PollFlags::IN),
            PollFd::new(&context.channel, PollFlags::IN),
        ];

        let mut children_to_reap = Children::Any;
        if let Some(file) = awaited_file {
            poll_fds.push(PollFd::from_borrowed_fd(file, PollFlags::IN));
            // The file will bring a reply from an interpreter that may fork a process for each
            // case. That process is left for another `Watch` to reap.
            children_to_reap = Children::Process(self.child);
        }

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
                Ok(_) | Err(Errno::INTR) => context.sigchld_pipe.drain(),
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// Measures the living processes, and updates the totals. `gap` is the time since the last
    /// sample.
    fn take_sample(&mut self, gap: Duration) {
        let sample = system::sample(self.child, self.limits.memory);
        let totals = &mut self.totals;
        let cpu = totals.cpu.max(totals.reaped_cpu + sample.cpu);

        // Without exact sampling, `ps` may show a process as asleep while its other threads work.
        // So the CPU time that was used since the last sample is deducted from the idle time.
        let has_exact_sampling = self.context.isolation.facilities().sampling;
        if !sample.is_busy && !has_exact_sampling {
            let recent_cpu = cpu - totals.cpu;
            totals.idle_time = totals.idle_time.saturating_sub(recent_cpu);
        }

        totals.cpu = cpu;
        totals.peak_memory = totals.peak_memory.max(sample.memory);
        totals.peak_thread_count = totals.peak_thread_count.max(sample.thread_count);

        let charged_gap = gap.min(MAX_CHARGED_GAP);
        if sample.is_busy {
            totals.busy_time += charged_gap;
        } else {
            totals.idle_time += charged_gap;
        }
    }

    fn ending_after(&self, event: Event) -> Ending {
        // The limits are checked again, so that the verdict does not depend on when samples fell.
        if let Some(limit) = self.exceeded_limit() {
            return Ending::Over(limit);
        }
        match (event, self.child_status) {
            (Event::LimitExceeded(limit), _) => Ending::Over(limit),
            (Event::StopRequested, _) | (_, None) => Ending::Stopped,
            (_, Some(status)) => decode_wait_status(status),
        }
    }

    /// Kills and reaps the job's remaining processes. Returns false if some may have survived,
    /// which only an unconfined job can arrange.
    fn kill_remaining_processes(&mut self) -> bool {
        let has_child_ended = self.child_status.is_some();
        if has_child_ended {
            // Where the warden adopts orphans, having no children means that the job is all gone.
            let reaping = self.reap(Children::Any, WaitMode::NoBlocking);
            if reaping == Reaping::NoChildren && ADOPTS_ORPHANS {
                return true;
            }
        }

        // A last sample counts what the remaining processes have used.
        if ADOPTS_ORPHANS || !has_child_ended {
            self.take_sample(Duration::ZERO);
        }

        let _ = kill_process_group(self.child, Signal::KILL);
        if !has_child_ended {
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

        let totals = &mut self.totals;
        totals.reaped_cpu += change.usage.cpu;
        totals.cpu = totals.cpu.max(totals.reaped_cpu);
        totals.peak_memory = totals.peak_memory.max(change.usage.memory);
        Reaping::ReapedOne
    }
}

fn decode_wait_status(status: i32) -> Ending {
    if libc::WIFEXITED(status) {
        return Ending::Exited(libc::WEXITSTATUS(status));
    }
    match libc::WTERMSIG(status) {
        // The kernel sends these two signals when a process exceeds its CPU time or file size
        // limit.
        libc::SIGXCPU => Ending::Over(Limit::Cpu),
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
