//! Starts the first process of a job, which is one command that the sandbox runs.
//!
//! The child must not allocate between `fork` and `execve`, so all that it needs is prepared first.
//! A `Setup` holds the sandbox's settings, and an `Isolation` confines the child as they ask.

use std::collections::BTreeMap;
use std::ffi::{CString, OsString, c_char};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use rustix::process::{Pid, Resource, Rlimit, setrlimit};

use super::ffi::check_status;
use super::job::Job;
use super::messages::Setup;
use super::rlimits;
use super::system::{self, Isolation};

/// A start that fails with "text file busy" is retried this many times. That error means that some
/// process has the program open for writing. This happens briefly if one thread of the grader forks
/// while another is writing the program.
const MAX_RETRIES: usize = 200;
const RETRY_DELAY: Duration = Duration::from_millis(5);

/// All that the child needs, in a form that it can use without allocating.
pub struct PreparedJob<'a> {
    arguments: Vec<CString>,
    /// Each variable is written as `NAME=value`.
    environment: Vec<CString>,
    current_directory: CString,
    rlimits: Vec<(Resource, Rlimit)>,
    /// The open files that become the child's descriptors 0, 1, 2 and so on. They now have higher
    /// numbers than any of these targets, so no `dup2` closes a file that is still to be moved.
    streams: Vec<RawFd>,
    isolation: &'a Isolation,
}

impl<'a> PreparedJob<'a> {
    pub fn new(
        job: &Job,
        setup: &Setup,
        isolation: &'a Isolation,
        streams: Vec<RawFd>,
    ) -> Result<Self> {
        let mut arguments = Vec::new();
        for argument in &job.arguments {
            arguments.push(CString::new(argument.as_str())?);
        }

        let working_folder = setup.working_folder_for(job);
        let mut environment = Vec::new();
        for (name, value) in environment_variables(job, setup, isolation, &working_folder) {
            let assignment = [name.as_bytes(), b"=", value.as_bytes()].concat();
            environment.push(CString::new(assignment)?);
        }

        let current_directory = working_folder.join(&job.start_in);
        Ok(Self {
            arguments,
            environment,
            current_directory: CString::new(current_directory.as_os_str().as_bytes())?,
            rlimits: rlimits::for_job(job, setup, isolation.facilities()),
            streams,
            isolation,
        })
    }

    pub fn start(&self) -> Result<Pid> {
        let argv = null_terminated_pointers(&self.arguments);
        let envp = null_terminated_pointers(&self.environment);

        let mut retry_count = 0;
        loop {
            let error = match system::start_child(&|| self.become_job(&argv, &envp)) {
                Ok(child) => return Ok(child),
                Err(error) => error,
            };
            let is_file_busy = error.raw_os_error() == Some(libc::ETXTBSY);
            if !is_file_busy || retry_count == MAX_RETRIES {
                return Err(self.explain_failure(&error));
            }
            retry_count += 1;
            std::thread::sleep(RETRY_DELAY);
        }
    }

    /// Replaces the child with the job's program. This function returns only if that fails.
    ///
    /// It runs in the child, so it must not allocate.
    fn become_job(&self, argv: &[*const c_char], envp: &[*const c_char]) -> io::Error {
        if let Err(error) = self.set_up_child() {
            return error;
        }
        // SAFETY: both arrays end with a null pointer, and `self` keeps their strings alive.
        unsafe { libc::execve(argv[0], argv.as_ptr(), envp.as_ptr()) };
        io::Error::last_os_error()
    }

    /// Gives the child its limits, streams, directory and confinement.
    ///
    /// This function runs in the child, so it must not allocate.
    fn set_up_child(&self) -> io::Result<()> {
        for &(resource, rlimit) in &self.rlimits {
            setrlimit(resource, rlimit)?;
        }

        // Rust programs ignore SIGPIPE, and the job must not inherit that.
        // SAFETY: the call is async-signal-safe, and installs no handler.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };

        // The job gets a new process group, so that one signal can kill all its processes.
        const THIS_PROCESS: libc::pid_t = 0;
        const NEW_GROUP: libc::pid_t = 0;
        // SAFETY: the call is async-signal-safe, and takes plain numbers.
        check_status(unsafe { libc::setpgid(THIS_PROCESS, NEW_GROUP) })?;

        for (target, &stream) in self.streams.iter().enumerate() {
            // SAFETY: the call is async-signal-safe, and changes only the child's descriptors.
            check_status(unsafe { libc::dup2(stream, target as RawFd) })?;
        }

        // SAFETY: the call is async-signal-safe, and `self` keeps the string alive.
        check_status(unsafe { libc::chdir(self.current_directory.as_ptr()) })?;

        self.isolation.confine_child()
    }

    fn explain_failure(&self, error: &io::Error) -> anyhow::Error {
        let program = self.arguments[0].to_string_lossy();
        let advice = match error.raw_os_error() {
            Some(libc::EACCES) => {
                "; if TMPDIR is on a disk mounted noexec, set it to another folder"
            }
            Some(libc::ENOENT | libc::ENOEXEC) => "; it may be built for another system",
            _ => "",
        };
        anyhow!("cannot start {program}: {error}{advice}")
    }
}

/// The environment variables that the job gets.
fn environment_variables(
    job: &Job,
    setup: &Setup,
    isolation: &Isolation,
    working_folder: &Path,
) -> BTreeMap<OsString, OsString> {
    // The job inherits this process's variables. That leaks nothing if the sandbox is on, because
    // this process was then started with an empty environment.
    let mut variables: BTreeMap<OsString, OsString> = std::env::vars_os().collect();
    // Even without the sandbox, only the job's own `LANG` may choose its locale.
    variables.retain(|name, _| name != "LANGUAGE" && !name.as_bytes().starts_with(b"LC_"));
    if setup.confined {
        variables.insert("HOME".into(), working_folder.into());
    }

    // A job that runs a program writes to the sandbox's empty `/tmp`, if this machine can provide
    // one. Any other job, such as a compiler, keeps its temporary files in its working folder.
    let uses_private_tmp = isolation.facilities().private_tmp && !job.is_build();
    let temporary_folder = if uses_private_tmp {
        Path::new("/tmp")
    } else {
        working_folder
    };
    variables.insert("TMPDIR".into(), temporary_folder.into());

    for (name, value) in &job.environment {
        variables.insert(name.into(), value.into());
    }
    variables
}

/// Makes an array in the form that `execve` takes.
fn null_terminated_pointers(strings: &[CString]) -> Vec<*const c_char> {
    let mut pointers: Vec<*const c_char> = strings.iter().map(|string| string.as_ptr()).collect();
    pointers.push(std::ptr::null());
    pointers
}
