//! Confines a warden, which is the helper process that starts the sandbox's jobs.
//!
//! A job is one command in the sandbox. Three features of Linux confine it. Namespaces give a
//! private view of the system, a seccomp filter bans some system calls, and Landlock rules say
//! which paths can be used.
//!
//! The warden enters the namespaces and the filter once, and every job inherits them. The Landlock
//! rules differ from job to job, so each job's process applies them just before `execve`.

use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use anyhow::{Context, Result};
use rustix::process::{self, DumpableBehavior, Signal};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::paths::{self, Grants};
use super::private_tmp::PrivateTmp;
use super::syscalls::{self, AllowedSockets};
use super::{namespaces, processes, signals};
use crate::sandbox::confinement::Facilities;
use crate::sandbox::ffi::check_status;
use crate::sandbox::job::Job;
use crate::sandbox::messages::Setup;

/// When memory runs out, the kernel first kills the processes that have this score.
const HIGHEST_OOM_SCORE: &str = "1000";

pub struct Isolation {
    /// The features of the system that could really be set up.
    facilities: Facilities,
    private_tmp: Option<PrivateTmp>,
    /// The Landlock rules for the next job. They are reused while jobs need the same rights, as all
    /// the cases of one program do.
    ruleset: Option<Ruleset>,
}

/// A Landlock ruleset in the kernel, and the rights that it grants.
struct Ruleset {
    grants: Grants,
    descriptor: OwnedFd,
}

impl Isolation {
    /// Confines this process. Setting up a private `/tmp` moves the real `/tmp` elsewhere, so the
    /// paths in `setup` may be changed to match.
    pub fn enter(setup: &mut Setup) -> Result<Self> {
        // If memory runs out, the kernel should kill a job and not the teacher's editor.
        let _ = fs::write("/proc/self/oom_score_adj", HIGHEST_OOM_SCORE);

        let mut facilities = Facilities::default();
        if setup.namespaces {
            // A process cap makes the kernel refuse to start processes beyond a limit.
            let has_process_cap = namespaces::enter(setup).context("cannot set up namespaces")?;
            facilities.namespaces = true;
            facilities.process_cap = has_process_cap;
        }
        // A job's orphans become this process's children, so that it can measure and kill them.
        process::set_child_subreaper(Some(process::getpid()))?;

        let private_tmp = if setup.namespaces {
            PrivateTmp::mount(setup)
        } else {
            None
        };
        facilities.private_tmp = private_tmp.is_some();

        facilities.fixed_addresses = disable_address_randomisation().is_ok();
        // `confined` is false if the teacher has turned the sandbox off.
        if setup.confined {
            let addresses_stay_fixed = keep_addresses_fixed_after_exec();
            if !addresses_stay_fixed {
                facilities.fixed_addresses = false;
            }
            drop_privileges()?;
        }

        if setup.landlock {
            // This field holds the version of Landlock. It stays 0 if Landlock is not used.
            facilities.landlock = paths::landlock_version();
        }
        if setup.seccomp {
            let allowed_sockets = AllowedSockets {
                tcp: setup.allows_tcp,
                // Unix sockets are safe only if Landlock keeps a job from other programs' sockets.
                // Only a recent version of Landlock can do that.
                unix: facilities.landlock >= paths::LANDLOCK_FOR_UNIX_SOCKETS,
            };
            facilities.seccomp = syscalls::restrict(allowed_sockets).is_ok();
        }
        if facilities.seccomp && !facilities.confines_signals() {
            facilities.signal_supervisor = signals::supervise().is_ok();
        }
        // Sampling means measuring a job's processes while they run, for which they must be listed.
        facilities.sampling = processes::can_list_children();

        Ok(Self {
            facilities,
            private_tmp,
            ruleset: None,
        })
    }

    pub fn facilities(&self) -> Facilities {
        self.facilities
    }

    /// Makes the job's paths reachable, and builds the Landlock rules that `confine_child` applies.
    pub fn prepare_for(&mut self, job: &Job, setup: &Setup) -> Result<()> {
        if let Some(private_tmp) = &mut self.private_tmp {
            private_tmp
                .link_paths_of(job)
                .context("cannot set up /tmp")?;
        }

        let has_landlock = self.facilities.landlock > 0;
        let grants = Grants::for_job(job, setup);
        if has_landlock && !self.has_ruleset_for(&grants) {
            let descriptor = grants
                .create_ruleset(setup)
                .context("cannot set up Landlock")?;
            self.ruleset = Some(Ruleset { grants, descriptor });
        }
        Ok(())
    }

    fn has_ruleset_for(&self, grants: &Grants) -> bool {
        self.ruleset
            .as_ref()
            .is_some_and(|ruleset| ruleset.grants == *grants)
    }

    /// Removes what the last job left in the private `/tmp`. Returns false if the next job could
    /// still find a trace of the last job.
    pub fn clean_tmp(&self) -> bool {
        match &self.private_tmp {
            // `empty` deletes the contents, and returns whether that worked.
            Some(private_tmp) => private_tmp.empty(),
            // `/tmp` could not be made private, but the job may still have written in a private
            // `/dev/shm`. Nothing cleans that folder, so anything in it is a trace of the job.
            None if self.facilities.namespaces => is_empty_folder("/dev/shm"),
            None => true,
        }
    }

    /// Applies the Landlock rules to the calling process. A job's process calls this just before
    /// `execve`, so this function must not allocate.
    pub fn confine_child(&self) -> io::Result<()> {
        // The job is killed if the warden dies.
        let _ = process::set_parent_process_death_signal(Some(Signal::KILL));

        let Some(ruleset) = &self.ruleset else {
            return Ok(());
        };
        let descriptor = ruleset.descriptor.as_raw_fd();
        let no_flags = 0;
        // The system call is made directly, because the `landlock` crate's wrapper allocates.
        // SAFETY: the call takes only an open descriptor and a number.
        let status =
            unsafe { libc::syscall(libc::SYS_landlock_restrict_self, descriptor, no_flags) };
        check_status(status)
    }

    /// Kills this process's descendants, and returns false if there were none. Without namespaces,
    /// only the direct children are reached, so the caller must repeat the call.
    pub fn kill_descendants(&self) -> bool {
        let is_first_in_namespace = self.facilities.namespaces && process::getpid().is_init();
        if !is_first_in_namespace {
            return processes::kill_children();
        }

        const EVERY_PROCESS: libc::pid_t = -1;
        // SAFETY: this is the first process of its namespace, so the signal reaches only the other
        // processes of that namespace.
        let status = unsafe { libc::kill(EVERY_PROCESS, libc::SIGKILL) };
        status == 0
    }
}

/// Gives programs the same addresses in every run, so that a program with undefined behaviour
/// misbehaves in the same way each time.
fn disable_address_randomisation() -> io::Result<()> {
    // SAFETY: `personality` takes a plain number.
    let status = unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
    check_status(status)
}

/// Keeps `execve` from making addresses random again, and returns whether that worked.
///
/// When root calls `execve`, the kernel grants it capabilities, and turns randomisation back on as
/// a precaution. The bit `NO_ROOT` makes the kernel treat root like any other user.
fn keep_addresses_fixed_after_exec() -> bool {
    let result = thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
    if result.is_ok() {
        return true;
    }
    // The bit could not be set. That matters only for root, since an ordinary user's addresses stay
    // fixed anyway.
    !process::geteuid().is_root()
}

fn drop_privileges() -> Result<()> {
    // After this call, no `execve` can win capabilities back, even for root.
    thread::set_no_new_privs(true)?;

    let this_thread = None;
    let no_capabilities = CapabilitySets {
        effective: CapabilitySet::empty(),
        permitted: CapabilitySet::empty(),
        inheritable: CapabilitySet::empty(),
    };
    thread::set_capabilities(this_thread, no_capabilities)?;

    // A job cannot inspect the memory or the open files of a process that is not dumpable.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    Ok(())
}

fn is_empty_folder(path: &str) -> bool {
    fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}
