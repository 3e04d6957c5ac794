//! The main loop of a warden. A warden is a helper process that confines itself once, and then runs
//! jobs (commands with their files and limits) for the grader, one at a time.

use std::fs::{self, File};
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use super::channel::{Channel, Received};
use super::children::SigchldPipe;
use super::context::WardenContext;
use super::ending::{Ending, Limit};
use super::folder::readable_entries;
use super::job::Job;
use super::messages::{Reply, Report, Request, Setup};
use super::scratch;
use super::server::Server;
use super::spawn::PreparedJob;
use super::system::Isolation;
use super::watch::{Watch, WatchedOutputs};
use super::written;

/// This command-line argument makes the program act as a warden.
pub const WARDEN_ARGUMENT: &str = "--serve-as-warden";
/// The standard streams are stdin, stdout and stderr.
const STREAM_COUNT: usize = 3;

/// If this process was started as a warden, serves the grader and returns the exit code.
pub fn serve_if_asked() -> Option<ExitCode> {
    let first_argument = std::env::args_os().nth(1)?;
    if first_argument != WARDEN_ARGUMENT {
        return None;
    }
    match serve() {
        Ok(()) => Some(ExitCode::SUCCESS),
        Err(_) => Some(ExitCode::FAILURE),
    }
}

/// Answers requests until the grader closes the channel, which makes `receive` fail.
fn serve() -> Result<()> {
    let mut context = set_up()?;
    loop {
        let Received { message, files } = context.channel.receive()?;
        match message {
            // No job is running here, so the job that the grader wanted to stop has already ended.
            Request::Stop => {}
            Request::Listen => send_listener(&context.channel)?,
            Request::Run(job) => {
                let report = run_and_clean_up(&job, files, &mut context);
                send_reply(&context.channel, report.as_ref())?;
            }
            // This starts a server, which is an interpreter that runs many cases.
            Request::Serve(job) => {
                let is_reusable = run_server(&job, files, &mut context);
                send_reply(&context.channel, is_reusable.as_ref())?;
            }
        }
    }
}

/// Confines this process as the grader's first message asks, and tells the grader what was
/// possible.
fn set_up() -> Result<WardenContext> {
    close_inherited_files();
    // The warden leaves the terminal's session, so that Ctrl-C reaches only the grader. The grader
    // can then end its wardens in an orderly way.
    rustix::process::setsid()?;

    // SAFETY: the grader made stdin one end of a socket pair, and nothing else here uses stdin.
    let socket = unsafe { UnixStream::from_raw_fd(libc::STDIN_FILENO) };
    let channel = Channel::new(socket);
    let mut setup: Setup = channel.receive()?.message;

    // The grader gets a reply even if the confinement failed. Only then is the error returned.
    let isolation_result = Isolation::enter(&mut setup);
    let facilities = isolation_result.as_ref().map(Isolation::facilities);
    send_reply(&channel, facilities)?;

    let context = WardenContext {
        isolation: isolation_result?,
        // This pipe wakes the warden when a child process ends.
        sigchld_pipe: SigchldPipe::install()?,
        channel,
        setup,
    };
    // The home is the folder in which the jobs work.
    fs::create_dir(context.setup.home())?;
    Ok(context)
}

/// Closes the files that the teacher's shell left open, so that no job can use them.
fn close_inherited_files() {
    let descriptors: Vec<RawFd> = readable_entries(Path::new("/dev/fd"))
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for descriptor in descriptors {
        if descriptor > libc::STDERR_FILENO {
            // SAFETY: this process holds no file of its own yet, so no value owns the descriptor.
            unsafe { libc::close(descriptor) };
        }
    }
}

fn send_reply(channel: &Channel, result: Result<impl Serialize, &anyhow::Error>) -> Result<()> {
    let reply = result.map_err(|error| format!("{error:#}"));
    channel.send(&reply)?;
    Ok(())
}

/// Opens a listener on a free port, and passes it to the grader. The grader cannot open the
/// listener itself, because the warden may have a private network.
fn send_listener(channel: &Channel) -> Result<()> {
    const ANY_FREE_PORT: u16 = 0;
    let address = (Ipv4Addr::LOCALHOST, ANY_FREE_PORT);
    match TcpListener::bind(address).context("cannot listen on loopback") {
        Ok(listener) => {
            let reply: Reply<()> = Ok(());
            channel.send_with_files(&reply, &[listener.as_fd()])?;
        }
        Err(error) => {
            let reply: Reply<()> = Err(format!("{error:#}"));
            channel.send(&reply)?;
        }
    }
    Ok(())
}

/// Runs one job. `files` holds the job's standard streams. It may also hold an archive, which is a
/// file that receives the files that the job writes.
fn run_and_clean_up(
    job: &Job,
    mut files: Vec<OwnedFd>,
    context: &mut WardenContext,
) -> Result<Report> {
    let archive = if files.len() > STREAM_COUNT {
        files.pop()
    } else {
        None
    };

    let mut report = run_job(job, standard_streams(files)?, context)?;
    if let Some(archive) = archive {
        archive_written_files(job, File::from(archive), &mut report, context)?;
    }
    // The warden is reusable, and can run another job, only if it can remove all that this job
    // left.
    if report.reusable {
        report.reusable = context.clean_up();
    }
    Ok(report)
}

/// Checks that all three streams arrived. If this process has too many files open, the kernel drops
/// the files that are attached to a message.
fn standard_streams(files: Vec<OwnedFd>) -> Result<[OwnedFd; STREAM_COUNT]> {
    files
        .try_into()
        .map_err(|_| anyhow!("too many files are open"))
}

fn run_job(
    job: &Job,
    streams: [OwnedFd; STREAM_COUNT],
    context: &mut WardenContext,
) -> Result<Report> {
    let home = context.setup.home();
    let original_permissions = fs::metadata(&home)?.permissions();
    context.prepare_for(job)?;

    let descriptors = streams.iter().map(AsRawFd::as_raw_fd).collect();
    let prepared_job = PreparedJob::new(job, &context.setup, &context.isolation, descriptors)?;
    let child = prepared_job.start()?;

    // The warden keeps only the outputs that are files, to watch their sizes. It must close its
    // copy of a pipe, or the process at the far end would not notice when the job closes that pipe.
    let [stdin, stdout, stderr] = streams;
    drop(stdin);
    let outputs = WatchedOutputs {
        stdout: keep_if_regular_file(stdout),
        stderr: keep_if_regular_file(stderr),
    };
    let mut report = Watch::new(child, job.limits, &outputs, context).wait_and_kill_leftovers()?;

    if writes_to_disk(job, &context.setup) {
        report.usage.free_space = scratch::free_space(&context.setup.workspace);
    }

    // The next job works in the same folder, so this job must not have changed its permissions.
    let is_home_intact = fs::symlink_metadata(&home)
        .is_ok_and(|metadata| metadata.permissions() == original_permissions);
    if !is_home_intact {
        report.reusable = false;
    }
    Ok(report)
}

/// Whether the job's files go to a real disk. A build always writes to the disk. Other jobs write
/// to a file system in memory, if the warden could set one up with namespaces.
fn writes_to_disk(job: &Job, setup: &Setup) -> bool {
    job.is_build() || !setup.namespaces
}

fn keep_if_regular_file(stream: OwnedFd) -> Option<File> {
    let file = File::from(stream);
    let is_regular = file.metadata().is_ok_and(|metadata| metadata.is_file());
    is_regular.then_some(file)
}

/// Starts a server (an interpreter that runs many cases), and passes cases to it until the grader
/// says to stop. Returns whether this warden can be used again.
fn run_server(job: &Job, streams: Vec<OwnedFd>, context: &mut WardenContext) -> Result<bool> {
    let mut server = Server::start(job, standard_streams(streams)?, context)?;
    let cases_result = pass_cases_to(&mut server, job, context);
    // The server must be ended even after an error.
    let has_ended_cleanly = server.end(job, context);
    cases_result?;

    if !has_ended_cleanly {
        return Ok(false);
    }
    Ok(context.clean_up())
}

fn pass_cases_to(server: &mut Server, server_job: &Job, context: &mut WardenContext) -> Result<()> {
    server.wait_until_ready(server_job, context)?;
    // An empty reply tells the grader that the server is ready.
    send_reply(&context.channel, Ok(()))?;

    loop {
        let Received { message, mut files } = context.channel.receive()?;
        let Request::Run(case_job) = message else {
            // The only other request that the grader sends here is `Stop`.
            return Ok(());
        };

        let mut report = server.run(&case_job, context)?;
        if let Some(archive) = files.pop() {
            archive_written_files(&case_job, File::from(archive), &mut report, context)?;
        }
        send_reply(&context.channel, Ok(report))?;
    }
}

/// Packs the files that the grader wants from the job into `archive`. If those files are too large,
/// the report is changed to say that the job went over its output limit.
fn archive_written_files(
    job: &Job,
    mut archive: File,
    report: &mut Report,
    context: &WardenContext,
) -> Result<()> {
    let home = context.setup.home().canonicalize()?;
    let starting_folder = home.join(&job.start_in);
    let files_within_limit = written::collect(
        &starting_folder,
        &job.wanted,
        job.limits.output,
        |path, content| is_unchanged_supply(job, &home, path, content),
    );
    if files_within_limit.is_none() {
        report.ending = Ending::Over(Limit::Output);
    }

    let written_files = files_within_limit.unwrap_or_default();
    archive.write_all(&rmp_serde::to_vec(&written_files)?)?;
    Ok(())
}

/// Whether the file at `path` is a supply (a file that was copied in for the job), and still has
/// its original content.
fn is_unchanged_supply(job: &Job, home: &Path, path: &Path, content: &[u8]) -> bool {
    // The search goes backwards, because a later supply overwrites an earlier one at the same path.
    let supply = job
        .supplies
        .iter()
        .rfind(|(_, destination)| home.join(destination) == path);
    let Some((original_path, _)) = supply else {
        return false;
    };
    fs::read(original_path).is_ok_and(|original_content| original_content == content)
}
