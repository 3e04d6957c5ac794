//! Waits for a job, samples it if it lasts, and ends whatever it leaves behind.

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::channel::{Channel, Report, Setup};
use super::job::{Ending, Job, Limit, PROCESS_LIMIT, SCRATCH_FILE_LIMIT, SCRATCH_LIMIT, Usage};
use super::system::{self, Isolation};

/// Most runs end before the first sample, and so are never polled.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// A longer gap between samples means that the whole machine stalled, which is not the job's sleep.
const LONGEST_GAP: Duration = Duration::from_millis(200);
/// How many idle limits a job may last in all, however busy the machine is.
const IDLE_LIMITS_IN_ALL: u32 = 10;

pub fn until_end(
    child: Pid,
    job: &Job,
    outputs: [Option<File>; 2],
    setup: &Setup,
    isolation: &Isolation,
    sigchld_pipe: &SigchldPipe,
    channel: &Channel,
) -> Result<Report> {
    let mut watch = Watch { child, job, outputs, setup, isolation, tally: Tally::default() };
    let stopped = watch.wait(sigchld_pipe, channel);
    let nothing_left = watch.end_the_rest();
    let Tally { cpu, memory, busy, idle, status, .. } = watch.tally;
    let natural = match status {
        Some(status) if libc::WIFEXITED(status) => Ending::Exited(libc::WEXITSTATUS(status)),
        Some(status) if libc::WTERMSIG(status) == libc::SIGXCPU => Ending::Over(Limit::Cpu),
        Some(status) if libc::WTERMSIG(status) == libc::SIGXFSZ => Ending::Over(Limit::Scratch),
        Some(status) => Ending::Signalled(libc::WTERMSIG(status)),
        None => Ending::Stopped,
    };
    // The same order of limits, whether a sample or the end found them, keeps verdicts repeatable.
    let ending = watch.limit_passed().map(Ending::Over).or(stopped?).unwrap_or(natural);
    let lasted = if isolation.facilities().sampling { busy } else { idle };
    let usage = Usage { cpu, memory, waited: lasted.saturating_sub(cpu), free_space: None };
    Ok(Report { ending, usage, reusable: nothing_left })
}

struct Watch<'a> {
    child: Pid,
    job: &'a Job,
    outputs: [Option<File>; 2],
    setup: &'a Setup,
    isolation: &'a Isolation,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    /// The first process's wait status, once it has ended.
    status: Option<i32>,
    reaped_cpu: Duration,
    cpu: Duration,
    memory: u64,
    tasks: usize,
    busy: Duration,
    idle: Duration,
}

impl Watch<'_> {
    /// Returns when the first process ends, or with the reason to end it.
    fn wait(&mut self, sigchld_pipe: &SigchldPipe, channel: &Channel) -> Result<Option<Ending>> {
        let mut last_sample = Instant::now();
        loop {
            let timeout = Timespec::try_from(SAMPLE_INTERVAL.saturating_sub(last_sample.elapsed()))?;
            let mut watched =
                [PollFd::new(&sigchld_pipe.0, PollFlags::IN), PollFd::new(channel, PollFlags::IN)];
            match poll(&mut watched, Some(&timeout)) {
                Ok(_) | Err(rustix::io::Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            let asked_to_stop = !watched[1].revents().is_empty();
            sigchld_pipe.drain();
            while self.tally.status.is_none() && self.reap(-1, libc::WNOHANG) == Reaped::One {}
            if self.tally.status.is_some() {
                return Ok(None);
            }
            if asked_to_stop {
                return Ok(Some(Ending::Stopped));
            }
            if last_sample.elapsed() >= SAMPLE_INTERVAL {
                self.sample(std::mem::replace(&mut last_sample, Instant::now()).elapsed());
                if let Some(limit) = self.limit_passed() {
                    return Ok(Some(Ending::Over(limit)));
                }
            }
        }
    }

    fn sample(&mut self, gap: Duration) {
        let sample = system::sample(self.job.limits.memory);
        let tally = &mut self.tally;
        tally.cpu = tally.cpu.max(tally.reaped_cpu + sample.cpu);
        tally.memory = tally.memory.max(sample.memory);
        tally.tasks = tally.tasks.max(sample.tasks);
        *(if sample.busy { &mut tally.busy } else { &mut tally.idle }) += gap.min(LONGEST_GAP);
    }

    fn limit_passed(&self) -> Option<Limit> {
        let (tally, limits, confined) = (&self.tally, &self.job.limits, self.setup.confined);
        let overflows = |file: &Option<File>| {
            file.as_ref().and_then(|file| file.metadata().ok()).is_some_and(|m| m.len() > limits.output)
        };
        let checks = [
            (Limit::Processes, confined && tally.tasks > PROCESS_LIMIT),
            (Limit::Output, overflows(&self.outputs[0])),
            (Limit::ErrorOutput, overflows(&self.outputs[1])),
            (Limit::Scratch, confined && is_overfull(&self.setup.scratch)),
            (Limit::Memory, tally.memory > limits.memory),
            (Limit::Cpu, tally.cpu > limits.cpu),
            (Limit::Idle, tally.idle > limits.idle),
            (Limit::Starvation, tally.busy + tally.idle > limits.idle * IDLE_LIMITS_IN_ALL),
        ];
        checks.into_iter().find(|(_, passed)| *passed).map(|(limit, _)| limit)
    }

    /// Kills and reaps what is left. False if something may live on, which only an unconfined job can arrange.
    fn end_the_rest(&mut self) -> bool {
        if self.tally.status.is_some()
            && self.reap(-1, libc::WNOHANG) == Reaped::NoChildren
            && system::ADOPTS_ORPHANS
        {
            return true;
        }
        self.sample(Duration::ZERO);
        let _ = kill_process_group(self.child, Signal::KILL);
        if self.tally.status.is_none() {
            let _ = kill_process(self.child, Signal::KILL);
            self.reap(self.child.as_raw_pid(), 0);
        }
        while self.setup.confined && self.isolation.kill_descendants() && self.reap(-1, 0) == Reaped::One {
            while self.reap(-1, libc::WNOHANG) == Reaped::One {}
        }
        while self.reap(-self.child.as_raw_pid(), 0) == Reaped::One {}
        self.reap(-1, libc::WNOHANG) == Reaped::NoChildren
    }

    /// Reaps one of `which`, as `wait4` counts, and adds what it used.
    fn reap(&mut self, which: i32, flags: i32) -> Reaped {
        // SAFETY: all zeros is a valid `rusage`, and both pointers are to locals.
        let (pid, status, usage) = unsafe {
            let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
            (libc::wait4(which, &mut status, flags, &mut usage), status, usage)
        };
        match pid {
            ..0 => return Reaped::NoChildren,
            0 => return Reaped::NoneYet,
            _ if pid == self.child.as_raw_pid() => self.tally.status = Some(status),
            _ => {}
        }
        let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        let tally = &mut self.tally;
        tally.reaped_cpu += duration(usage.ru_utime) + duration(usage.ru_stime);
        tally.cpu = tally.cpu.max(tally.reaped_cpu);
        tally.memory = tally.memory.max(usage.ru_maxrss as u64 * system::MAXRSS_UNIT);
        Reaped::One
    }
}

#[derive(PartialEq)]
enum Reaped {
    One,
    NoneYet,
    NoChildren,
}

fn is_overfull(scratch: &Path) -> bool {
    let (mut bytes, mut files) = (0, 0);
    let mut pending = vec![scratch.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            files += 1;
            if metadata.is_dir() {
                pending.push(entry.path());
            } else {
                bytes += metadata.len().max(metadata.blocks() * 512);
            }
            if bytes > SCRATCH_LIMIT || files > SCRATCH_FILE_LIMIT {
                return true;
            }
        }
    }
    false
}

/// Becomes readable when a child ends.
pub struct SigchldPipe(PipeReader);

impl SigchldPipe {
    pub fn install() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
        Ok(Self(reader))
    }

    fn drain(&self) {
        let _ = (&self.0).read(&mut [0; 1024]);
    }
}
