//! Controls a server, which is an interpreter that is started once and then runs case after case.
//! This code runs in a warden, the helper process that starts and measures the sandbox's jobs.
//!
//! The server reads commands from descriptor 3. A command to run a case is the letter `G` with the
//! case's arguments, each after a zero byte, as in `G\0-n\0five`. The server writes replies to
//! descriptor 4. A reply is a letter, followed by a 32-bit big-endian number.
//!
//! Some servers run each case themselves, and others fork a new process for each case.
//!
//! The server is paused between cases. It therefore cannot work unmeasured, or change its folder
//! while the warden is filling that folder.
//!
//! Anything unexpected is an error. The grader then runs the case again in an ordinary new process.
//! No user sees the error's message, in which "it" is the server or its case.
//!
//! The limits that arrive here are only a fraction of the case's real limits. So a case that goes
//! over them has merely come *near* a real limit, and the ordinary run decides its verdict.

use std::fs::{self, File, Permissions};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};

use super::context::WardenContext;
use super::ending::Ending;
use super::job::Job;
use super::limits::{Limits, PROCESS_LIMIT};
use super::messages::Report;
use super::spawn::PreparedJob;
use super::usage::ResourceUse;
use super::watch::{Watch, WatchedOutputs};
use super::{scratch, system};

/// This command tells the server to run a case. The letter stands for "go".
const RUN_CASE: &str = "G";

/// This reply says that the server is ready for a case.
const READY: u8 = b'R';
/// This reply says that a case has ended, and the number is its exit code.
const ENDED: u8 = b'E';
const REPLY_LENGTH: usize = 5;

/// A command must arrive in one piece. Every system's pipes promise that up to this many bytes.
const MAX_COMMAND_LENGTH: usize = 512;
const STARTUP_TIME_LIMIT: Duration = Duration::from_secs(5);
/// The kernel's CPU limit counts all the cases together, so it must be far above one case's limit.
const TOTAL_CPU_LIMIT: Duration = Duration::from_secs(3600);
/// A case that comes anywhere near the limit on threads is left to an ordinary run.
const MAX_THREADS: usize = PROCESS_LIMIT / 4;

pub struct Server {
    process: Pid,
    commands: PipeWriter,
    replies: PipeReader,
    outputs: WatchedOutputs,
    /// The server's current directory, and that directory's parents up to the job's top folder.
    /// They are emptied between cases. They cannot be deleted, because the server is still in them.
    kept_folders: Vec<KeptFolder>,
    /// The CPU time that the server had used when it was last paused.
    cpu_so_far: Duration,
    /// The CPU time of the server's start. Each case is charged with this time, because an ordinary
    /// run would spend it too.
    startup_cpu: Duration,
}

struct Reply {
    kind: u8,
    number: i32,
}

impl Server {
    /// Starts the server. `streams` are its stdin, stdout and stderr.
    pub fn start(job: &Job, streams: [OwnedFd; 3], context: &mut WardenContext) -> Result<Self> {
        context.prepare_for(job)?;
        let (command_reader, commands) = io::pipe()?;
        let (replies, reply_writer) = io::pipe()?;
        // Writes are made non-blocking, so that a server which never reads cannot hang the warden.
        rustix::io::ioctl_fionbio(&commands, true)?;

        // In the server, the streams become descriptors 0 to 2, and the pipes become 3 and 4.
        let mut descriptors: Vec<_> = streams.iter().map(AsRawFd::as_raw_fd).collect();
        descriptors.push(command_reader.as_raw_fd());
        descriptors.push(reply_writer.as_raw_fd());

        let kept_folders = folders_to_keep(&context.setup.home(), &job.start_in);
        let mut server_job = job.clone();
        server_job.limits.cpu = TOTAL_CPU_LIMIT;
        let prepared_job =
            PreparedJob::new(&server_job, &context.setup, &context.isolation, descriptors)?;
        let process = prepared_job.start()?;

        let [stdin, stdout, stderr] = streams;
        // The warden keeps only the outputs open, to watch their sizes.
        drop(stdin);
        Ok(Self {
            process,
            commands,
            replies,
            outputs: WatchedOutputs {
                stdout: Some(File::from(stdout)),
                stderr: Some(File::from(stderr)),
            },
            kept_folders,
            cpu_so_far: Duration::ZERO,
            startup_cpu: Duration::ZERO,
        })
    }

    pub fn wait_until_ready(&mut self, job: &Job, context: &WardenContext) -> Result<()> {
        let limits = Limits {
            cpu: STARTUP_TIME_LIMIT,
            idle: STARTUP_TIME_LIMIT,
            ..job.limits
        };
        let mut watch = Watch::new(self.process, limits, &self.outputs, context);
        let usage = self.pause_when_ready(&mut watch)?;
        self.cpu_so_far = usage.cpu;
        self.startup_cpu = usage.cpu;
        Ok(())
    }

    /// Runs one case, with the job's arguments, files and limits.
    pub fn run(&mut self, job: &Job, context: &mut WardenContext) -> Result<Report> {
        self.empty_folders(context)?;
        context.prepare_for(job)?;
        self.send_command(&job.arguments)?;
        // Despite its name, this call only sends the signal that resumes the paused server.
        kill_process(self.process, Signal::CONT)?;

        // A `Watch` measures a process against limits. It sees the server's total CPU time, so the
        // limit is raised by what the earlier cases used.
        let limits = Limits {
            cpu: self.cpu_so_far + job.limits.cpu,
            ..job.limits
        };
        let mut watch = Watch::new(self.process, limits, &self.outputs, context);
        let reply = self.receive_reply(&mut watch)?;
        ensure!(reply.kind == ENDED, "it gave another reply");

        // The kernel adds what the server's forks have used to what the server has.
        let total_usage = self.pause_when_ready(&mut watch)?;
        let cpu = total_usage.cpu.saturating_sub(self.cpu_so_far);
        let memory = total_usage.memory;
        self.cpu_so_far = total_usage.cpu;

        let is_within_limits = cpu <= job.limits.cpu
            && memory <= job.limits.memory
            && watch.peak_thread_count() <= MAX_THREADS
            && watch.exceeded_limit().is_none();
        // Going over these reduced limits means coming near the real ones.
        ensure!(is_within_limits, "it came near a limit");

        let usage = ResourceUse {
            cpu: cpu + self.startup_cpu,
            memory,
            ..ResourceUse::default()
        };
        Ok(Report {
            ending: Ending::Exited(reply.number),
            usage,
            // The warden can go on to another case.
            reusable: true,
        })
    }

    /// Kills the server. Returns whether all its processes are gone and its folders are intact.
    pub fn end(self, job: &Job, context: &WardenContext) -> bool {
        let watch = Watch::new(self.process, job.limits, &self.outputs, context);
        let has_no_survivors = watch.kill_all();
        has_no_survivors && self.has_intact_folders()
    }

    fn send_command(&mut self, arguments: &[String]) -> Result<()> {
        let mut command = RUN_CASE.to_owned();
        for argument in arguments {
            command.push('\0');
            command.push_str(argument);
        }
        ensure!(
            command.len() <= MAX_COMMAND_LENGTH,
            "the arguments are too long"
        );
        self.commands.write_all(command.as_bytes())?;
        Ok(())
    }

    fn receive_reply(&self, watch: &mut Watch) -> Result<Reply> {
        let has_reply = watch.wait_until_readable(self.replies.as_fd())?;
        ensure!(has_reply, "it ended, or came near a limit");

        let mut bytes = [0; REPLY_LENGTH];
        let length = (&self.replies).read(&mut bytes)?;
        ensure!(length == REPLY_LENGTH, "it gave no whole reply");

        let [kind, number_bytes @ ..] = bytes;
        let number = i32::from_be_bytes(number_bytes);
        Ok(Reply { kind, number })
    }

    /// Waits until the server is ready, and pauses it. Returns what it has used since it started.
    fn pause_when_ready(&self, watch: &mut Watch) -> Result<ResourceUse> {
        let reply = self.receive_reply(watch)?;
        ensure!(reply.kind == READY, "it gave another reply");
        let usage = watch.pause_child().context("it ended")?;

        // The server must be the only process left. This sample is taken only to count processes.
        let no_memory_limit = u64::MAX;
        let sample = system::sample(self.process, no_memory_limit);
        ensure!(sample.process_count == 1, "it left a process");
        Ok(usage)
    }

    fn has_intact_folders(&self) -> bool {
        self.kept_folders.iter().all(KeptFolder::is_intact)
    }

    /// Removes all that the last case wrote.
    fn empty_folders(&self, context: &WardenContext) -> Result<()> {
        ensure!(self.has_intact_folders(), "it changed its folders");
        let is_tmp_clean = context.isolation.clean_tmp();
        ensure!(is_tmp_clean, "it changed its folders");

        for folder in &self.kept_folders {
            scratch::empty_except(&folder.path, |path| self.is_kept_folder(path))?;
        }
        Ok(())
    }

    fn is_kept_folder(&self, path: &Path) -> bool {
        self.kept_folders.iter().any(|folder| folder.path == path)
    }
}

/// A folder that lasts from one case to the next.
struct KeptFolder {
    path: PathBuf,
    /// The folder's identity when the server started, or `None` if it could not be read.
    original_identity: Option<FolderIdentity>,
}

/// The facts that change if a program replaces a folder or changes its permissions.
#[derive(PartialEq)]
struct FolderIdentity {
    inode: u64,
    permissions: Permissions,
}

impl KeptFolder {
    fn is_intact(&self) -> bool {
        self.original_identity.is_some() && read_identity(&self.path) == self.original_identity
    }
}

/// If `start_in` is `src/app/`, the folders to keep are `home/src/app`, `home/src` and `home`.
fn folders_to_keep(home: &Path, start_in: &str) -> Vec<KeptFolder> {
    let mut folders = Vec::new();
    for relative_path in Path::new(start_in).ancestors() {
        // Rebuilding the path from its components removes a final slash. With that slash, a link
        // that replaced the folder would be followed, and so would go unnoticed.
        let path: PathBuf = home.join(relative_path).components().collect();
        folders.push(KeptFolder {
            original_identity: read_identity(&path),
            path,
        });
    }
    folders
}

fn read_identity(folder: &Path) -> Option<FolderIdentity> {
    let metadata = fs::symlink_metadata(folder).ok()?;
    Some(FolderIdentity {
        inode: metadata.ino(),
        permissions: metadata.permissions(),
    })
}
