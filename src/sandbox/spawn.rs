//! Starts a job's first process. Everything is prepared beforehand, since the child must not allocate.

use std::ffi::{CString, c_char};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use anyhow::{Result, anyhow};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::channel::Setup;
use super::job::{BUILT_FILE_LIMIT, Job, OPEN_FILE_LIMIT, PROCESS_LIMIT, SCRATCH_LIMIT};
use super::system::{self, Isolation};
use crate::files::DATA_LIMIT;

pub struct Spawn<'a> {
    arguments: Vec<CString>,
    environment: Vec<CString>,
    folder: CString,
    limits: Vec<(Resource, Rlimit)>,
    /// They become its descriptors from 0 up. The lowest of ours are held by the warden itself, so none is lost.
    streams: Vec<RawFd>,
    isolation: &'a Isolation,
}

impl<'a> Spawn<'a> {
    pub fn new(
        job: &Job,
        setup: &Setup,
        isolation: &'a Isolation,
        streams: Vec<RawFd>,
    ) -> Result<Self> {
        let home = job.folder.clone().unwrap_or_else(|| setup.home());
        let folder = home.as_os_str().as_bytes();
        let mut variables: std::collections::BTreeMap<Vec<u8>, Vec<u8>> = std::env::vars_os()
            .map(|(name, value)| (name.as_bytes().into(), value.as_bytes().into()))
            .collect();
        if setup.confined {
            variables.insert(b"HOME".into(), folder.into());
        }
        let has_tmp = isolation.facilities().private_tmp && job.folder.is_none();
        variables.insert(
            b"TMPDIR".into(),
            if has_tmp { b"/tmp" } else { folder }.into(),
        );
        variables.extend(
            job.environment
                .iter()
                .map(|(name, value)| (name.clone().into(), value.clone().into())),
        );
        let environment = variables
            .iter()
            .map(|(name, value)| CString::new([&name[..], b"=", value].concat()));

        let file_limit = match job.folder {
            _ if !setup.confined => DATA_LIMIT,
            Some(_) => BUILT_FILE_LIMIT,
            None => SCRATCH_LIMIT,
        };
        let mut limits = vec![
            // A backstop for systems where a run cannot be sampled.
            (Resource::Cpu, job.limits.cpu.as_secs() + 2),
            (Resource::Stack, job.limits.memory),
            (Resource::Fsize, file_limit.max(job.limits.output) + 1),
            // Linux ignores 0 when dumps go to a crash reporter, and takes 1 as "never".
            (Resource::Core, 1),
        ];
        if isolation.facilities().process_cap {
            limits.push((Resource::Nproc, 2 * PROCESS_LIMIT as u64));
        }
        if setup.confined {
            limits.push((Resource::Nofile, OPEN_FILE_LIMIT));
        }
        let within_ours = |(resource, limit): (Resource, u64)| {
            let ours = getrlimit(resource).maximum;
            let current = Some(ours.map_or(limit, |most| most.min(limit)));
            // Programs that recurse deeply ask for an unlimited stack. The memory limit still holds them.
            (
                resource,
                Rlimit {
                    current,
                    maximum: if resource == Resource::Stack {
                        ours
                    } else {
                        current
                    },
                },
            )
        };
        // Memory is limited by what is resident, so a soft limit of the teacher's shell is lifted.
        let unlimited = [Resource::As, Resource::Data]
            .into_iter()
            .filter_map(|resource| {
                let Rlimit { current, maximum } = getrlimit(resource);
                (current != maximum).then_some((
                    resource,
                    Rlimit {
                        current: maximum,
                        maximum,
                    },
                ))
            });
        Ok(Self {
            arguments: job
                .arguments
                .iter()
                .map(|text| CString::new(text.as_str()))
                .collect::<Result<_, _>>()?,
            environment: environment.collect::<Result<_, _>>()?,
            folder: CString::new(home.join(&job.start_in).as_os_str().as_bytes())?,
            limits: limits
                .into_iter()
                .map(within_ours)
                .chain(unlimited)
                .collect(),
            streams,
            isolation,
        })
    }

    pub fn start(&self) -> Result<Pid> {
        let pointers = |strings: &[CString]| -> Vec<*const c_char> {
            strings
                .iter()
                .map(|string| string.as_ptr())
                .chain([std::ptr::null()])
                .collect()
        };
        let (arguments, environment) = (pointers(&self.arguments), pointers(&self.environment));
        let mut retries = 0..200;
        loop {
            match system::start_child(&|| self.become_job(&arguments, &environment)) {
                Ok(child) => return Ok(child),
                // A process that the grader was starting still holds the file that the grader just wrote.
                Err(error)
                    if error.raw_os_error() == Some(libc::ETXTBSY) && retries.next().is_some() =>
                {
                    std::thread::sleep(Duration::from_millis(5));
                }
                Err(error) => {
                    let remedy = match error.raw_os_error() {
                        Some(libc::EACCES) => {
                            "; if TMPDIR is on a disk mounted noexec, set it to another folder"
                        }
                        Some(libc::ENOENT | libc::ENOEXEC) => {
                            "; it may be built for another system"
                        }
                        _ => "",
                    };
                    return Err(anyhow!(
                        "cannot start {}: {error}{remedy}",
                        self.arguments[0].to_string_lossy()
                    ));
                }
            }
        }
    }

    /// Runs in the child, and returns only if it failed.
    fn become_job(&self, arguments: &[*const c_char], environment: &[*const c_char]) -> io::Error {
        for &(resource, limit) in &self.limits {
            if let Err(error) = setrlimit(resource, limit) {
                return error.into();
            }
        }
        // SAFETY: these are async-signal-safe calls on descriptors and strings that `self` keeps alive.
        unsafe {
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            let ready = libc::setpgid(0, 0) == 0
                && self
                    .streams
                    .iter()
                    .zip(0..)
                    .all(|(&stream, target)| libc::dup2(stream, target) >= 0)
                && libc::chdir(self.folder.as_ptr()) == 0
                && self.isolation.confine_child();
            if ready {
                libc::execve(arguments[0], arguments.as_ptr(), environment.as_ptr());
            }
        }
        io::Error::last_os_error()
    }
}
