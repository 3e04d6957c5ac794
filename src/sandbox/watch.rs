//! Waits for a job, samples it if it lasts, and ends whatever it leaves behind.

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::channel::{Channel, Report, Setup};
use super::job::{
    Ending, Job, Limit, Limits, PROCESS_LIMIT, ResourceUse, SCRATCH_FILE_LIMIT, SCRATCH_LIMIT,
};
use super::scratch;
use super::system::{self, Isolation, SAMPLE_INTERVAL};

/// A longer gap between samples means that the whole machine stalled, which is not the job's sleep.
const LONGEST_GAP: Duration = Duration::from_millis(200);
/// How many idle limits a job may last in all, however busy the machine is.
const IDLE_LIMITS_IN_ALL: u32 = 10;

/// What a warden has for as long as it lives.
pub struct Surroundings {
    pub channel: Channel,
    pub setup: Setup,
    pub isolation: Isolation,
    pub sigchld_pipe: SigchldPipe,
}

impl Surroundings {
    pub fn prepare(&mut self, job: &Job) -> Result<()> {
        self.isolation.prepare(job, &self.setup)?;
        scratch::supply(job, &self.setup.home())
    }
}

/// Standard output and error, where they are files.
pub type Outputs = [Option<File>; 2];

pub struct Watch<'a> {
    child: Pid,
    limits: Limits,
    outputs: &'a Outputs,
    around: &'a Surroundings,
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

impl<'a> Watch<'a> {
    pub fn new(child: Pid, limits: Limits, outputs: &'a Outputs, around: &'a Surroundings) -> Self {
        Self {
            child,
            limits,
            outputs,
            around,
            tally: Tally::default(),
        }
    }

    /// Waits for the first process, and ends the rest.
    pub fn until_all_end(mut self) -> Result<Report> {
        let stopped = self.wait(None);
        let nothing_left = self.end_the_rest();
        let ending = self.ending(stopped?);
        let Tally {
            cpu, memory, busy, ..
        } = self.tally;
        let usage = ResourceUse {
            cpu,
            memory,
            waited: busy.saturating_sub(cpu),
            free_space: None,
        };
        Ok(Report {
            ending,
            usage,
            reusable: nothing_left,
        })
    }

    /// Waits for the first process, and ends nothing.
    pub fn until_exit(&mut self) -> Result<Ending> {
        let stopped = self.wait(None)?;
        Ok(self.ending(stopped))
    }

    /// False if the first process ends or a limit is passed before that.
    pub fn until_readable(&mut self, file: BorrowedFd) -> Result<bool> {
        Ok(self.wait(Some(file))?.is_none() && self.tally.status.is_none())
    }

    /// Stops the first process, and returns all that it has used. `None` if it has ended.
    pub fn stop_child(&mut self) -> Option<ResourceUse> {
        self.has_living_child()
            .then(|| kill_process(self.child, Signal::STOP))?
            .ok()?;
        let (id, status, usage) = wait_for(self.child.as_raw_pid(), libc::WUNTRACED);
        (id > 0 && libc::WIFSTOPPED(status)).then_some(usage)
    }

    /// False if something may live on.
    pub fn end_all(mut self) -> bool {
        if !self.has_living_child() {
            self.tally.status.get_or_insert(0);
        }
        self.end_the_rest()
    }

    /// What the processes that have ended used.
    pub fn reaped(&self) -> ResourceUse {
        ResourceUse {
            cpu: self.tally.reaped_cpu,
            memory: self.tally.memory,
            ..ResourceUse::default()
        }
    }

    pub fn most_tasks(&self) -> usize {
        self.tally.tasks
    }

    /// Another watch may have reaped it, and its id may then be anybody's.
    fn has_living_child(&mut self) -> bool {
        self.reap(self.child.as_raw_pid(), libc::WNOHANG) == Reaped::NoneYet
    }

    fn ending(&self, stopped: Option<Ending>) -> Ending {
        let natural = match self.tally.status {
            Some(status) if libc::WIFEXITED(status) => Ending::Exited(libc::WEXITSTATUS(status)),
            Some(status) if libc::WTERMSIG(status) == libc::SIGXCPU => Ending::Over(Limit::Cpu),
            Some(status) if libc::WTERMSIG(status) == libc::SIGXFSZ => Ending::Over(Limit::Scratch),
            Some(status) => Ending::Signalled(libc::WTERMSIG(status)),
            None => Ending::Stopped,
        };
        // The same order of limits, whether a sample or the end found them, keeps verdicts repeatable.
        self.limit_passed()
            .map(Ending::Over)
            .or(stopped)
            .unwrap_or(natural)
    }

    /// Returns when the first process ends or `awaited` is readable, or with the reason to end it.
    fn wait(&mut self, awaited: Option<BorrowedFd>) -> Result<Option<Ending>> {
        let Surroundings {
            sigchld_pipe,
            channel,
            ..
        } = self.around;
        // A warm process's fork is left for a watch of its own to reap.
        let reaped = if awaited.is_some() {
            self.child.as_raw_pid()
        } else {
            -1
        };
        let files = [sigchld_pipe.0.as_fd(), channel.as_fd()]
            .into_iter()
            .chain(awaited);
        let mut watched: Vec<PollFd> = files
            .map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN))
            .collect();
        let mut last_sample = Instant::now();
        loop {
            while self.tally.status.is_none() && self.reap(reaped, libc::WNOHANG) == Reaped::One {}
            let is_readable = |at: usize| {
                watched
                    .get(at)
                    .is_some_and(|file| !file.revents().is_empty())
            };
            if self.tally.status.is_some() || is_readable(2) {
                return Ok(None);
            }
            if is_readable(1) {
                return Ok(Some(Ending::Stopped));
            }
            if last_sample.elapsed() >= SAMPLE_INTERVAL {
                self.sample(std::mem::replace(&mut last_sample, Instant::now()).elapsed());
                if let Some(limit) = self.limit_passed() {
                    return Ok(Some(Ending::Over(limit)));
                }
            }
            let timeout =
                Timespec::try_from(SAMPLE_INTERVAL.saturating_sub(last_sample.elapsed()))?;
            match poll(&mut watched, Some(&timeout)) {
                Ok(_) | Err(rustix::io::Errno::INTR) => sigchld_pipe.drain(),
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn sample(&mut self, gap: Duration) {
        let sample = system::sample(self.child, self.limits.memory);
        let tally = &mut self.tally;
        // `ps` may give only the first thread's state, so time that was used is taken back from the sleep.
        let cpu = tally.cpu.max(tally.reaped_cpu + sample.cpu);
        if !sample.busy && !self.around.isolation.facilities().sampling {
            tally.idle = tally.idle.saturating_sub(cpu - tally.cpu);
        }
        tally.cpu = cpu;
        tally.memory = tally.memory.max(sample.memory);
        tally.tasks = tally.tasks.max(sample.tasks);
        *(if sample.busy {
            &mut tally.busy
        } else {
            &mut tally.idle
        }) += gap.min(LONGEST_GAP);
    }

    pub fn limit_passed(&self) -> Option<Limit> {
        let (tally, limits, confined) = (&self.tally, &self.limits, self.around.setup.confined);
        let overflows = |file: &Option<File>| {
            file.as_ref()
                .and_then(|file| file.metadata().ok())
                .is_some_and(|m| m.len() > limits.output)
        };
        let checks = [
            (Limit::Processes, confined && tally.tasks > PROCESS_LIMIT),
            (Limit::Output, overflows(&self.outputs[0])),
            (Limit::ErrorOutput, overflows(&self.outputs[1])),
            (
                Limit::Scratch,
                confined && is_overfull(&self.around.setup.scratch),
            ),
            (Limit::Memory, tally.memory > limits.memory),
            (Limit::Cpu, tally.cpu > limits.cpu),
            (Limit::Idle, tally.idle > limits.idle),
            (
                Limit::Starvation,
                tally.busy + tally.idle > limits.idle * IDLE_LIMITS_IN_ALL,
            ),
        ];
        checks
            .into_iter()
            .find(|(_, passed)| *passed)
            .map(|(limit, _)| limit)
    }

    /// Kills and reaps what is left. False if something may live on, which only an unconfined job can arrange.
    fn end_the_rest(&mut self) -> bool {
        if self.tally.status.is_some()
            && self.reap(-1, libc::WNOHANG) == Reaped::NoChildren
            && system::ADOPTS_ORPHANS
        {
            return true;
        }
        if system::ADOPTS_ORPHANS || self.tally.status.is_none() {
            self.sample(Duration::ZERO);
        }
        let _ = kill_process_group(self.child, Signal::KILL);
        if self.tally.status.is_none() {
            let _ = kill_process(self.child, Signal::KILL);
            self.reap(self.child.as_raw_pid(), 0);
        }
        while self.around.setup.confined
            && self.around.isolation.kill_descendants()
            && self.reap(-1, 0) == Reaped::One
        {
            while self.reap(-1, libc::WNOHANG) == Reaped::One {}
        }
        while self.reap(-self.child.as_raw_pid(), 0) == Reaped::One {}
        self.reap(-1, libc::WNOHANG) == Reaped::NoChildren
    }

    /// Reaps one of `which`, as `wait4` counts, and adds what it used.
    fn reap(&mut self, which: i32, flags: i32) -> Reaped {
        let (pid, status, usage) = wait_for(which, flags);
        match pid {
            ..0 => return Reaped::NoChildren,
            0 => return Reaped::NoneYet,
            _ if pid == self.child.as_raw_pid() => self.tally.status = Some(status),
            _ => {}
        }
        let tally = &mut self.tally;
        tally.reaped_cpu += usage.cpu;
        tally.cpu = tally.cpu.max(tally.reaped_cpu);
        tally.memory = tally.memory.max(usage.memory);
        Reaped::One
    }
}

/// The id, the status and the usage that `wait4` gives.
fn wait_for(which: i32, flags: i32) -> (i32, i32, ResourceUse) {
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to locals.
    let (id, status, used) = unsafe {
        let (mut status, mut used) = (0, std::mem::zeroed::<libc::rusage>());
        (
            libc::wait4(which, &mut status, flags, &mut used),
            status,
            used,
        )
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = duration(used.ru_utime) + duration(used.ru_stime);
    (
        id,
        status,
        ResourceUse {
            cpu,
            memory: used.ru_maxrss as u64 * system::MAXRSS_UNIT,
            ..ResourceUse::default()
        },
    )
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
            let Ok(metadata) = entry.metadata() else {
                continue;
            };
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
