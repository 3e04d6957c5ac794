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
use super::spawn::Launch;
use super::system::Isolation;
use super::watch::{self, SigchldPipe};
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
    let mut warden = Warden { isolation: entered?, sigchld_pipe: SigchldPipe::install()?, channel, setup };
    fs::create_dir(warden.setup.home())?;
    loop {
        match warden.channel.receive()? {
            (Request::Stop, _) => {}
            (Request::Listen, _) => {
                let listener =
                    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen on loopback");
                let files: Vec<_> = listener.iter().map(AsFd::as_fd).collect();
                warden.channel.send(&reply(listener.as_ref().map(drop)), &files)?;
            }
            (Request::Run(job), mut streams) => {
                let packed = streams.split_off(3.min(streams.len())).pop().map(fs::File::from);
                let report = warden.run(&job, streams).and_then(|mut report| {
                    packed.map(|packed| warden.collect(&job, &mut report, packed)).transpose()?;
                    Ok(Report { reusable: report.reusable && warden.clean_up(), ..report })
                });
                warden.channel.send(&reply(report.as_ref()), &[])?;
            }
        }
    }
}

struct Warden {
    channel: Channel,
    setup: Setup,
    isolation: Isolation,
    sigchld_pipe: SigchldPipe,
}

impl Warden {
    fn run(&mut self, job: &Job, streams: Vec<OwnedFd>) -> Result<Report> {
        let streams: [OwnedFd; 3] = streams.try_into().ok().context("too many files are open")?;
        let permissions = fs::metadata(self.setup.home())?.permissions();
        self.isolation.prepare(job, &self.setup)?;
        scratch::supply(job, &self.setup.home())?;
        let child =
            Launch::new(job, &self.setup, &self.isolation, streams.each_ref().map(AsRawFd::as_raw_fd))?
                .start()?;
        // Holding a pipe's end would hide the job's closing of it from the other side.
        let [_, stdout, stderr] = streams.map(fs::File::from);
        let outputs = [stdout, stderr].map(|file| file.metadata().is_ok_and(|m| m.is_file()).then_some(file));
        let mut report = watch::until_end(
            child,
            job,
            outputs,
            &self.setup,
            &self.isolation,
            &self.sigchld_pipe,
            &self.channel,
        )?;
        if job.folder.is_some() || !self.setup.namespaces {
            report.usage.free_space = scratch::free_space(&self.setup.workspace);
        }
        report.reusable &=
            fs::symlink_metadata(self.setup.home()).is_ok_and(|now| now.permissions() == permissions);
        Ok(report)
    }

    /// Packs the files that the job was to write into one of the grader's.
    fn collect(&self, job: &Job, report: &mut Report, mut packed: fs::File) -> Result<()> {
        let home = self.setup.home().canonicalize()?;
        let was_supplied = |path: &Path, bytes: &[u8]| {
            let original = job.supplies.iter().rfind(|(_, name)| home.join(name) == path);
            original.is_some_and(|(original, _)| fs::read(original).is_ok_and(|own| own == bytes))
        };
        let found = written::collect(&home.join(&job.start_in), &job.wanted, job.limits.output, was_supplied);
        if found.is_none() {
            report.ending = Ending::Over(Limit::Output);
        }
        Ok(packed.write_all(&rmp_serde::to_vec(&found.unwrap_or_default())?)?)
    }

    /// False if the next job could notice the last.
    fn clean_up(&self) -> bool {
        scratch::empty(&self.setup.home(), |_| false).is_ok() && self.isolation.clean_up()
    }
}

fn reply<T>(result: Result<T, &anyhow::Error>) -> Reply<T> {
    result.map_err(|error| format!("{error:#}"))
}

/// Whatever the teacher's shell left open must not reach a job.
fn close_inherited_files() {
    let names = fs::read_dir("/dev/fd").into_iter().flatten().flatten().map(|entry| entry.file_name());
    let open: Vec<i32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: this process has opened nothing yet, so no value owns these.
        unsafe { libc::close(descriptor) };
    }
}
