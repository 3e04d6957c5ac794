//! Everything that only Linux offers. `portable/` stands in for it elsewhere.

mod namespaces;
mod paths;
mod private_tmp;
mod processes;
mod syscalls;

use std::ffi::{c_int, c_void};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::process::{self, DumpableBehavior, Pid, Signal, WaitOptions};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::channel::Setup;
use super::confinement::Facilities;
use super::job::Job;
use paths::Grants;
use private_tmp::PrivateTmp;
pub use processes::sample;

/// Most runs end before the first sample, and so are never polled.
pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
pub const ADOPTS_ORPHANS: bool = true;
pub const MAXRSS_UNIT: u64 = 1024;

/// The confinement that a warden lives in and passes on to its jobs.
pub struct Isolation {
    facilities: Facilities,
    tmp: Option<PrivateTmp>,
    /// Kept while jobs ask for the same, which is every case of one program.
    ruleset: Option<(Grants, OwnedFd)>,
}

impl Isolation {
    pub fn enter(setup: &mut Setup) -> Result<Self> {
        // If memory does run out, the kernel should pick a job and not the teacher's editor.
        let _ = fs::write("/proc/self/oom_score_adj", "1000");
        let process_cap =
            setup.namespaces && namespaces::enter(setup).context("cannot set up namespaces")?;
        process::set_child_subreaper(Some(process::getpid()))?;
        let tmp = if setup.namespaces {
            PrivateTmp::mount(setup)
        } else {
            None
        };
        // SAFETY: `personality` takes a plain number. Fixed addresses make a program with undefined
        // behaviour misbehave in the same way each time.
        let mut fixed_addresses = unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) } >= 0;
        if setup.confined {
            // Root's `execve` would otherwise try to gain capabilities, and that makes addresses random again.
            let has_no_root =
                thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT).is_ok();
            fixed_addresses &= has_no_root || !process::geteuid().is_root();
            let none = CapabilitySet::empty();
            // No later `execve` can win these back, even for root.
            thread::set_no_new_privs(true)?;
            thread::set_capabilities(
                None,
                CapabilitySets {
                    effective: none,
                    permitted: none,
                    inheritable: none,
                },
            )?;
            process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        }
        let landlock = if setup.landlock {
            paths::landlock_version()
        } else {
            0
        };
        let facilities = Facilities {
            namespaces: setup.namespaces,
            landlock,
            seccomp: setup.seccomp
                && syscalls::restrict(setup.connects, landlock >= paths::GUARDS_UNIX_SOCKETS)
                    .is_ok(),
            sampling: processes::can_list(),
            process_cap,
            private_tmp: tmp.is_some(),
            fixed_addresses,
        };
        Ok(Self {
            facilities,
            tmp,
            ruleset: None,
        })
    }

    pub fn facilities(&self) -> Facilities {
        self.facilities
    }

    pub fn prepare(&mut self, job: &Job, setup: &Setup) -> Result<()> {
        if let Some(tmp) = &mut self.tmp {
            tmp.link_paths_of(job).context("cannot set up /tmp")?;
        }
        let grants = Grants::of(job, setup);
        if self.facilities.landlock > 0
            && self
                .ruleset
                .as_ref()
                .is_none_or(|(ready, _)| *ready != grants)
        {
            let ruleset = grants.ruleset(setup).context("cannot set up Landlock")?;
            self.ruleset = Some((grants, ruleset));
        }
        Ok(())
    }

    /// False if the next job could notice the last.
    pub fn clean_up(&self) -> bool {
        // Where /tmp could not be made private, its folder still stands for /dev/shm.
        self.tmp.as_ref().map_or(
            !self.facilities.namespaces || is_empty("/dev/shm"),
            PrivateTmp::empty,
        )
    }

    /// The last step before `execve`. False if it failed, with the cause in `errno`.
    pub fn confine_child(&self) -> bool {
        let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
        self.ruleset.as_ref().is_none_or(|(_, ruleset)| {
            // SAFETY: the call takes an open descriptor and flags. The crate's own wrapper allocates.
            unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) == 0 }
        })
    }

    /// Kills what the job left, or as much as can be seen at once. False if it found nothing.
    pub fn kill_descendants(&self) -> bool {
        if self.facilities.namespaces && process::getpid().is_init() {
            // SAFETY: sent by the first process of a namespace, this reaches that namespace alone.
            return unsafe { libc::kill(-1, libc::SIGKILL) == 0 };
        }
        processes::kill_children()
    }
}

fn is_empty(folder: &str) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}

/// Stays valid when the file is replaced by an upgrade.
pub fn own_executable() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() {
        Ok(link)
    } else {
        std::env::current_exe()
    }
}

/// Lives in memory, so a full disk cannot cut a program's output short.
pub fn anonymous_file() -> io::Result<File> {
    Ok(memfd_create(
        "fleetgrade",
        MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING,
    )?
    .into())
}

pub fn seal(file: &File) -> io::Result<()> {
    Ok(fcntl_add_seals(
        file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK,
    )?)
}

/// Runs `become_job` in a new process. It returns only to say why it failed.
///
/// The child borrows our memory until `execve`, as under `vfork`, which saves copying page tables.
pub fn start_child(become_job: &dyn Fn() -> io::Error) -> io::Result<Pid> {
    struct Shared<'a> {
        become_job: &'a dyn Fn() -> io::Error,
        failure: Option<io::Error>,
    }
    extern "C" fn child_main(shared: *mut c_void) -> c_int {
        // SAFETY: the parent is suspended, so this is the only use of its `Shared`.
        let shared = unsafe { &mut *shared.cast::<Shared>() };
        shared.failure = Some((shared.become_job)());
        127
    }
    let mut shared = Shared {
        become_job,
        failure: None,
    };
    let mut stack = [const { std::mem::MaybeUninit::<u128>::uninit() }; 4096];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has its own stack, and we do not go on until it has left our memory.
    let id = unsafe {
        libc::clone(
            child_main,
            stack.as_mut_ptr_range().end.cast(),
            flags,
            (&raw mut shared).cast(),
        )
    };
    let child = Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error)?;
    let Some(failure) = shared.failure else {
        return Ok(child);
    };
    process::waitpid(Some(child), WaitOptions::empty())?;
    Err(failure)
}

/// A client that writes a reply in two parts holds the second back until the first is acknowledged,
/// which Linux would otherwise put off for 40 ms.
pub fn acknowledge_promptly(connection: std::os::fd::BorrowedFd) {
    let _ = rustix::net::sockopt::set_tcp_quickack(connection, true);
}
