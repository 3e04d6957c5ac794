//! Adds up what a job (a command in the sandbox) has used so far.
//!
//! The numbers come from two sources. Living processes are sampled at short intervals. A process
//! that has ended is reaped, which means that the kernel reports its final use and forgets it.

use std::time::Duration;

use super::usage::{ResourceUse, Sample};

/// The job is charged with at most this much time between two samples. A longer gap means that the
/// whole machine stalled, which is not the job's fault.
const MAX_CHARGED_GAP: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Totals {
    /// The CPU time of the processes that have ended.
    pub reaped_cpu: Duration,
    /// The CPU time of all the processes, living or ended.
    pub cpu: Duration,
    pub peak_memory: u64,
    pub peak_thread_count: usize,
    /// How long the job was running, or waiting for a core or for the disk.
    pub busy_time: Duration,
    /// How long the job was asleep, or waiting for input.
    pub idle_time: Duration,
}

/// Which threads a sample looks at to decide whether a process is busy.
#[derive(Clone, Copy, PartialEq)]
pub enum SampledThreads {
    All,
    /// Only the first thread is looked at, so a process can seem asleep while other threads work.
    FirstOnly,
}

impl Totals {
    /// Adds a sample of the living processes. `gap` is the time since the previous sample.
    pub fn add_sample(&mut self, sample: &Sample, gap: Duration, threads: SampledThreads) {
        let previous_cpu = self.cpu;
        // The total never falls, even if the sample misses a process that has just ended.
        self.cpu = self.cpu.max(self.reaped_cpu + sample.cpu);
        self.peak_memory = self.peak_memory.max(sample.memory);
        self.peak_thread_count = self.peak_thread_count.max(sample.thread_count);

        // The whole gap counts as busy or as idle, according to what the sample saw.
        let charged_gap = gap.min(MAX_CHARGED_GAP);
        if sample.is_busy {
            self.busy_time += charged_gap;
            return;
        }

        if threads == SampledThreads::FirstOnly {
            // The first thread is asleep, but any CPU time used since the previous sample shows
            // that other threads worked. The whole gap is added to the idle time below, so the
            // working time is taken off here.
            let working_time = self.cpu - previous_cpu;
            self.idle_time = self.idle_time.saturating_sub(working_time);
        }
        self.idle_time += charged_gap;
    }

    /// Adds the final use of a process that has ended.
    pub fn add_reaped_process(&mut self, usage: ResourceUse) {
        self.reaped_cpu += usage.cpu;
        self.cpu = self.cpu.max(self.reaped_cpu);
        self.peak_memory = self.peak_memory.max(usage.memory);
    }

    /// How long the job was ready to run, but had to wait for a core or for the disk.
    pub fn waiting_time(&self) -> Duration {
        self.busy_time.saturating_sub(self.cpu)
    }
}
