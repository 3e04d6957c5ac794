//! Moves a warden (the helper process that starts the sandbox's jobs) into new Linux namespaces.
//! There the warden and its jobs see no other processes, no network, and a read-only file system.
//! A job is one command, such as a compiler or a student's program.

use std::ffi::{CString, c_char};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::{fs, io};

use anyhow::Result;
use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_bind, mount_change};
use rustix::net::{AddressFamily, SocketType, socket};
use rustix::process::{self, Gid, Signal, Uid};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use crate::sandbox::ffi::check_status;
use crate::sandbox::limits::{PROCESS_LIMIT, SCRATCH_FILE_LIMIT, SCRATCH_LIMIT};
use crate::sandbox::messages::Setup;

/// From Linux 5.14, the limit `RLIMIT_NPROC` counts only the processes in one user namespace.
const LINUX_WITH_PRIVATE_NPROC: &[u32] = &[5, 14];
/// From Linux 6.14, each process namespace has its own `pid_max`. Before, it was the machine's.
const LINUX_WITH_PRIVATE_PID_MAX: &[u32] = &[6, 14];
/// The kernel never reuses the process ids below this number. They are soon used up, so only the
/// ids from here to `pid_max` are available to jobs.
const RESERVED_PROCESS_IDS: usize = 300;

#[derive(Clone, Copy)]
enum MountAccess {
    ReadOnly,
    Writable,
}

/// Enters the namespaces, and returns whether the kernel limits the number of processes in them.
///
/// This function forks. It returns only in the child, which is the first process of the namespaces.
pub fn enter(setup: &Setup) -> Result<bool> {
    let user = process::geteuid();
    let group = process::getegid();
    let namespaces = UnshareFlags::NEWUSER
        | UnshareFlags::NEWNS
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC;
    // SAFETY: the warden has one thread, and its table of open files is not among what is unshared.
    unsafe { unshare_unsafe(namespaces)? };
    keep_identity(user, group)?;
    continue_in_child()?;

    // No mount may spread between the new namespace and the rest of the machine.
    let all_private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount_change("/", all_private)?;

    // A new `/proc` shows only the processes of the new namespace.
    let proc_flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    let no_options = None;
    mount("proc", "/proc", "proc", proc_flags, no_options)?;

    // This step writes to `/proc`, so it must come before the file system is made read-only.
    let has_process_cap = try_to_cap_processes(user);

    // The workspace is the grader's temporary folder. Mounting it onto itself makes it a separate
    // mount, which can stay writable while all the others become read-only.
    mount_bind(&setup.workspace, &setup.workspace)?;
    set_mount_access(Path::new("/"), MountAccess::ReadOnly)?;
    set_mount_access(&setup.workspace, MountAccess::Writable)?;
    mount_scratch_in_memory(&setup.scratch)?;

    if setup.allows_tcp {
        enable_loopback()?;
    }
    Ok(has_process_cap)
}

/// Gives the user and the group the same ids inside the new user namespace as outside it.
fn keep_identity(user: Uid, group: Gid) -> io::Result<()> {
    let user_id = user.as_raw();
    let group_id = group.as_raw();
    // The kernel accepts a map of groups only after `setgroups` is denied.
    fs::write("/proc/self/setgroups", "deny")?;
    // A map holds the first id inside, the first id outside, and the number of ids.
    fs::write("/proc/self/uid_map", format!("{user_id} {user_id} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group_id} {group_id} 1"))
}

/// Forks, and returns only in the child. A process cannot enter a new process namespace itself, but
/// its children start there. The parent waits for the child, and then exits.
fn continue_in_child() -> io::Result<()> {
    // SAFETY: the warden has one thread.
    let fork_result = unsafe { libc::fork() };
    check_status(fork_result)?;

    let is_child = fork_result == 0;
    if is_child {
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        return Ok(());
    }

    // Stdin is a socket to the grader, which sees the socket close only once every copy is closed.
    // So the parent closes its copy now, and the grader will notice as soon as the child ends.
    let ignored_status = std::ptr::null_mut();
    let no_options = 0;
    // SAFETY: the parent never returns, so the value that owns stdin is never used again.
    unsafe {
        libc::close(libc::STDIN_FILENO);
        libc::waitpid(fork_result, ignored_status, no_options);
        libc::_exit(libc::EXIT_SUCCESS)
    }
}

/// Gets the kernel to limit the number of a job's processes, and returns whether that is possible.
fn try_to_cap_processes(user: Uid) -> bool {
    let version = kernel_version();
    if !user.is_root() {
        // Each job sets `RLIMIT_NPROC` for itself when it starts. The only question here is whether
        // the kernel is new enough to count just the job's processes against that limit.
        return version.as_slice() >= LINUX_WITH_PRIVATE_NPROC;
    }

    // `RLIMIT_NPROC` does not apply to root, so the number of process ids is limited instead.
    if version.as_slice() < LINUX_WITH_PRIVATE_PID_MAX {
        return false;
    }
    // The kernel allows twice as many processes as the sandbox does. A job that starts too many is
    // then seen to go over the sandbox's limit, instead of failing with an obscure error.
    let pid_max = RESERVED_PROCESS_IDS + 2 * PROCESS_LIMIT;
    fs::write("/proc/sys/kernel/pid_max", pid_max.to_string()).is_ok()
}

/// The numbers at the start of the kernel's release. `6.1.0-amd64` gives `[6, 1, 0]`.
pub fn kernel_version() -> Vec<u32> {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    release
        .split(|character: char| !character.is_ascii_digit())
        .map_while(|digits| digits.parse().ok())
        .collect()
}

/// Changes the mount at `path`, and every mount below it.
fn set_mount_access(path: &Path, access: MountAccess) -> Result<()> {
    let c_path = CString::new(path.as_os_str().as_encoded_bytes())?;
    let mut change = libc::mount_attr {
        attr_set: 0,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    match access {
        MountAccess::ReadOnly => change.attr_set = libc::MOUNT_ATTR_RDONLY,
        MountAccess::Writable => change.attr_clr = libc::MOUNT_ATTR_RDONLY,
    }

    // SAFETY: the path and the structure outlive the call, and the size is the structure's size.
    let status = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            c_path.as_ptr(),
            libc::AT_RECURSIVE,
            &change,
            size_of_val(&change),
        )
    };
    check_status(status)?;
    Ok(())
}

/// Mounts a small file system in memory over the folder in which jobs write.
fn mount_scratch_in_memory(scratch_folder: &Path) -> Result<()> {
    // The file system holds twice what the sandbox allows. A job that writes too much is then seen
    // to go over the sandbox's limit, instead of finding the disk full.
    let max_bytes = 2 * SCRATCH_LIMIT;
    let max_files = 2 * SCRATCH_FILE_LIMIT;
    let options = CString::new(format!("size={max_bytes},nr_inodes={max_files},mode=700"))?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    mount("tmpfs", scratch_folder, "tmpfs", flags, options.as_c_str())?;
    Ok(())
}

/// Turns on the loopback interface `lo`, which starts turned off in a new network namespace.
fn enable_loopback() -> io::Result<()> {
    // Any socket can carry a request about an interface.
    let any_socket = socket(AddressFamily::INET, SocketType::DGRAM, None)?;

    // The request names the interface `lo`, and sets its flag "up".
    // SAFETY: all zeros is a valid `ifreq`.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_name[0] = b'l' as c_char;
    request.ifr_name[1] = b'o' as c_char;
    request.ifr_ifru.ifru_flags = libc::IFF_UP as _;

    // SAFETY: the socket is open, and the call reads only `request`.
    let status = unsafe { libc::ioctl(any_socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request) };
    check_status(status)
}
