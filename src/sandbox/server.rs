//! The warden's side of a warm process: one that is started once, and then runs case after case.
//!
//! It reads orders from descriptor 3: a byte, and a zero byte before each argument. It replies on descriptor 4 with
//! a letter and a 32-bit number. It is stopped between cases, so that it can neither work unmeasured nor meddle
//! with the scratch folder while the warden does. Any surprise is an error, on which the grader goes cold.

use std::fs::{self, File, Permissions};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process};

use super::channel::Report;
use super::job::{Ending, Job, Limits, PROCESS_LIMIT, ResourceUse};
use super::spawn::Spawn;
use super::watch::{Outputs, Surroundings, Watch};
use super::{scratch, system};

const READY: u8 = b'R';
/// With the id of a process that runs the case. Its parent ends, so that the warden adopts and measures it.
const FORKED: u8 = b'F';
/// With the exit code of a case that ran in the server itself.
const ENDED: u8 = b'E';

/// A pipe delivers this much in one piece.
const LONGEST_ORDER: usize = 512;
const TIME_TO_START: Duration = Duration::from_secs(5);
/// The kernel's own limit counts all the cases together.
const TIME_FOR_ALL: Duration = Duration::from_secs(3600);

pub struct Server {
    process: Pid,
    orders: PipeWriter,
    replies: PipeReader,
    outputs: Outputs,
    /// The folder that it works in and those around it, which cannot be made afresh under it.
    folders: Vec<(PathBuf, Option<Identity>)>,
    /// What it had used when it was last stopped.
    used: Duration,
    /// What a cold run would spend too, so each case is charged with it.
    time_to_start: Duration,
}

type Identity = (u64, Permissions);

impl Server {
    pub fn start(job: &Job, streams: [OwnedFd; 3], around: &mut Surroundings) -> Result<Self> {
        around.prepare(job)?;
        let ((their_orders, orders), (replies, their_replies)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&orders, true)?;
        let mut descriptors: Vec<_> = streams.iter().map(AsRawFd::as_raw_fd).collect();
        descriptors.extend([their_orders.as_raw_fd(), their_replies.as_raw_fd()]);
        let home = around.setup.home();
        let folders = Path::new(&job.start_in)
            .ancestors()
            .map(|folder| home.join(folder).components().collect());
        let folders = folders
            .map(|folder: PathBuf| (folder.clone(), identity(&folder)))
            .collect();
        let lasting = Job {
            limits: Limits {
                cpu: TIME_FOR_ALL,
                ..job.limits
            },
            ..job.clone()
        };
        let process =
            Spawn::new(&lasting, &around.setup, &around.isolation, descriptors)?.start()?;
        let [_, stdout, stderr] = streams.map(|stream| Some(File::from(stream)));
        let (used, time_to_start) = Default::default();
        Ok(Self {
            process,
            orders,
            replies,
            outputs: [stdout, stderr],
            folders,
            used,
            time_to_start,
        })
    }

    pub fn wait_until_ready(&mut self, job: &Job, around: &Surroundings) -> Result<()> {
        let limits = Limits {
            cpu: TIME_TO_START,
            idle: TIME_TO_START,
            ..job.limits
        };
        self.used = self
            .stop_when_ready(&mut Watch::new(self.process, limits, &self.outputs, around))?
            .cpu;
        self.time_to_start = self.used;
        Ok(())
    }

    /// Of `job`, only the arguments, the supplies and the limits count.
    pub fn run(&mut self, job: &Job, around: &mut Surroundings) -> Result<Report> {
        self.empty_folders(around)?;
        around.prepare(job)?;
        let order: String = job
            .arguments
            .iter()
            .fold("G".to_owned(), |order, word| order + "\0" + word);
        ensure!(order.len() <= LONGEST_ORDER, "the arguments are too long");
        self.orders.write_all(order.as_bytes())?;
        kill_process(self.process, Signal::CONT)?;

        let limits = Limits {
            cpu: self.used + job.limits.cpu,
            ..job.limits
        };
        let mut watch = Watch::new(self.process, limits, &self.outputs, around);
        let (ending, forked) = match self.reply(&mut watch)? {
            (ENDED, code) => (Ending::Exited(code), ResourceUse::default()),
            (FORKED, id) => {
                let fork = Pid::from_raw(id.max(0)).context("it named no process")?;
                let mut watch = Watch::new(fork, limits, &self.outputs, around);
                let ending = watch.until_exit()?;
                ensure!(
                    watch.most_tasks() <= PROCESS_LIMIT / 4,
                    "it has many threads"
                );
                (ending, watch.reaped())
            }
            _ => bail!("it gave another reply"),
        };
        let own = self.stop_when_ready(&mut watch)?;
        let cpu = forked.cpu + own.cpu.saturating_sub(self.used);
        let memory = forked.memory.max(own.memory);
        self.used = own.cpu;
        let is_within =
            cpu <= job.limits.cpu && memory <= job.limits.memory && watch.limit_passed().is_none();
        ensure!(
            is_within && matches!(ending, Ending::Exited(_)),
            "it came near a limit, or crashed"
        );
        let usage = ResourceUse {
            cpu: cpu + self.time_to_start,
            memory,
            ..ResourceUse::default()
        };
        Ok(Report {
            ending,
            usage,
            reusable: true,
        })
    }

    /// False if something may live on.
    pub fn end(self, job: &Job, around: &Surroundings) -> bool {
        Watch::new(self.process, job.limits, &self.outputs, around).end_all()
            && self.has_its_folders()
    }

    fn reply(&self, watch: &mut Watch) -> Result<(u8, i32)> {
        ensure!(
            watch.until_readable(self.replies.as_fd())?,
            "it ended, or came near a limit"
        );
        let mut reply = [0; 5];
        ensure!(
            (&self.replies).read(&mut reply)? == reply.len(),
            "it gave no whole reply"
        );
        let [kind, number @ ..] = reply;
        Ok((kind, i32::from_be_bytes(number)))
    }

    /// Returns all that it has used.
    fn stop_when_ready(&self, watch: &mut Watch) -> Result<ResourceUse> {
        ensure!(self.reply(watch)?.0 == READY, "it gave another reply");
        let usage = watch.stop_child().context("it ended")?;
        ensure!(
            system::sample(self.process, u64::MAX).processes == 1,
            "it left a process"
        );
        Ok(usage)
    }

    fn has_its_folders(&self) -> bool {
        self.folders
            .iter()
            .all(|(folder, original)| original.is_some() && identity(folder) == *original)
    }

    fn empty_folders(&self, around: &Surroundings) -> Result<()> {
        ensure!(
            self.has_its_folders() && around.isolation.clean_up(),
            "it changed its folders"
        );
        let stays = |path: &Path| self.folders.iter().any(|(folder, _)| folder == path);
        Ok(self
            .folders
            .iter()
            .try_for_each(|(folder, _)| scratch::empty(folder, stays))?)
    }
}

fn identity(folder: &Path) -> Option<Identity> {
    fs::symlink_metadata(folder)
        .ok()
        .map(|own| (own.ino(), own.permissions()))
}
