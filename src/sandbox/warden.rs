//! The warden process: sets up its confinement once, then serves one request at a time.

use std::fs;
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::channel::{Channel, Reply, Report, Request, Setup};
use super::job::{Ending, Job, Limit};
use super::scratch;
use super::server::Server;
use super::spawn::Spawn;
use super::system::Isolation;
use super::watch::{SigchldPipe, Surroundings, Watch};
use super::written;

pub const ARGUMENT: &str = "--serve-as-warden";

/// Does a warden's whole work if this process was started as one.
pub fn serve_if_asked() -> Option<ExitCode> {
    (std::env::args_os().nth(1)? == ARGUMENT)
        .then(|| serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn serve() -> Result<()> {
    close_inherited_files();
    // Out of the terminal's reach: on Ctrl-C, the grader decides the order in which things end.
    rustix::process::setsid()?;
    // SAFETY: the grader made standard input our channel, and nothing else here uses it.
    let channel = Channel(unsafe { UnixStream::from_raw_fd(0) });
    let (mut setup, _): (Setup, _) = channel.receive()?;
    let entered = Isolation::enter(&mut setup);
    channel.send(&reply(entered.as_ref().map(Isolation::facilities)), &[])?;
    let mut around = Surroundings {
        isolation: entered?,
        sigchld_pipe: SigchldPipe::install()?,
        channel,
        setup,
    };
    fs::create_dir(around.setup.home())?;
    loop {
        match around.channel.receive()? {
            (Request::Stop, _) => {}
            (Request::Listen, _) => {
                let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
                    .context("cannot listen on loopback");
                let files: Vec<_> = listener.iter().map(AsFd::as_fd).collect();
                around
                    .channel
                    .send(&reply(listener.as_ref().map(drop)), &files)?;
            }
            (Request::Run(job), mut streams) => {
                let packed = streams.split_off(3.min(streams.len())).pop();
                let report = run(&job, streams, &mut around)
                    .and_then(|report| collect(&job, report, packed, &around))
                    .map(|report| Report {
                        reusable: report.reusable && clean_up(&around),
                        ..report
                    });
                around.channel.send(&reply(report.as_ref()), &[])?;
            }
            (Request::Serve(job), streams) => {
                let is_reusable = serve_warm(&job, streams, &mut around);
                around.channel.send(&reply(is_reusable.as_ref()), &[])?;
            }
        }
    }
}

fn standard(streams: Vec<OwnedFd>) -> Result<[OwnedFd; 3]> {
    streams.try_into().ok().context("too many files are open")
}

fn run(job: &Job, streams: Vec<OwnedFd>, around: &mut Surroundings) -> Result<Report> {
    let streams = standard(streams)?;
    let permissions = fs::metadata(around.setup.home())?.permissions();
    around.prepare(job)?;
    let Surroundings {
        setup, isolation, ..
    } = &*around;
    let child = Spawn::new(
        job,
        setup,
        isolation,
        streams.iter().map(AsRawFd::as_raw_fd).collect(),
    )?
    .start()?;
    // Holding a pipe's end would hide the job's closing of it from the other side.
    let [_, stdout, stderr] = streams.map(fs::File::from);
    let outputs =
        [stdout, stderr].map(|file| file.metadata().is_ok_and(|m| m.is_file()).then_some(file));
    let mut report = Watch::new(child, job.limits, &outputs, around).until_all_end()?;
    if job.folder.is_some() || !setup.namespaces {
        report.usage.free_space = scratch::free_space(&setup.workspace);
    }
    report.reusable &=
        fs::symlink_metadata(setup.home()).is_ok_and(|now| now.permissions() == permissions);
    Ok(report)
}

/// Returns whether this warden can be used again.
fn serve_warm(job: &Job, streams: Vec<OwnedFd>, around: &mut Surroundings) -> Result<bool> {
    let mut server = Server::start(job, standard(streams)?, around)?;
    let mut serve = || {
        server.wait_until_ready(job, around)?;
        around.channel.send(&reply(Ok(())), &[])?;
        while let (Request::Run(case), mut files) = around.channel.receive()? {
            let report = collect(&case, server.run(&case, around)?, files.pop(), around)?;
            around.channel.send(&reply(Ok(report)), &[])?;
        }
        anyhow::Ok(())
    };
    let served = serve();
    let nothing_left = server.end(job, around);
    served.map(|()| nothing_left && clean_up(around))
}

/// Packs the files that the job was to write into one of the grader's.
fn collect(
    job: &Job,
    mut report: Report,
    packed: Option<OwnedFd>,
    around: &Surroundings,
) -> Result<Report> {
    let Some(mut packed) = packed.map(fs::File::from) else {
        return Ok(report);
    };
    let home = around.setup.home().canonicalize()?;
    let was_supplied = |path: &Path, bytes: &[u8]| {
        let original = job
            .supplies
            .iter()
            .rfind(|(_, name)| home.join(name) == path);
        original.is_some_and(|(original, _)| fs::read(original).is_ok_and(|own| own == bytes))
    };
    let found = written::collect(
        &home.join(&job.start_in),
        &job.wanted,
        job.limits.output,
        was_supplied,
    );
    if found.is_none() {
        report.ending = Ending::Over(Limit::Output);
    }
    packed.write_all(&rmp_serde::to_vec(&found.unwrap_or_default())?)?;
    Ok(report)
}

/// False if the next job could notice the last.
fn clean_up(around: &Surroundings) -> bool {
    scratch::empty(&around.setup.home(), |_| false).is_ok() && around.isolation.clean_up()
}

fn reply<T>(result: Result<T, &anyhow::Error>) -> Reply<T> {
    result.map_err(|error| format!("{error:#}"))
}

/// Whatever the teacher's shell left open must not reach a job.
fn close_inherited_files() {
    let names = fs::read_dir("/dev/fd")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    let open: Vec<i32> = names
        .filter_map(|name| name.to_str()?.parse().ok())
        .collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: this process has opened nothing yet, so no value owns these.
        unsafe { libc::close(descriptor) };
    }
}
