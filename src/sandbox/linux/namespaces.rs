//! Gives a warden its own users, mounts, processes and network.

use std::ffi::CString;
use std::path::Path;
use std::{fs, io};

use anyhow::Result;
use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_bind, mount_change};
use rustix::net::{AddressFamily, SocketType, socket};
use rustix::process::{self, Signal};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use crate::sandbox::channel::Setup;
use crate::sandbox::job::{PROCESS_LIMIT, SCRATCH_FILE_LIMIT, SCRATCH_LIMIT};

/// Returns in the first process of the new namespaces, and says whether the kernel caps processes there.
pub fn enter(setup: &Setup) -> Result<bool> {
    let (user, group) = (process::geteuid(), process::getegid());
    let kinds = UnshareFlags::NEWUSER | UnshareFlags::NEWNS | UnshareFlags::NEWPID;
    // SAFETY: the warden has one thread, and its table of files is not among what is unshared.
    unsafe { unshare_unsafe(kinds | UnshareFlags::NEWNET | UnshareFlags::NEWIPC)? };
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{0} {0} 1", user.as_raw()))?;
    fs::write("/proc/self/gid_map", format!("{0} {0} 1", group.as_raw()))?;
    continue_as_first_process()?;

    let inert = MountFlags::NOSUID | MountFlags::NODEV;
    mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )?;
    mount("proc", "/proc", "proc", inert | MountFlags::NOEXEC, None)?;
    let process_cap = cap_processes(user.is_root());
    mount_bind(&setup.workspace, &setup.workspace)?;
    set_read_only(Path::new("/"), true)?;
    set_read_only(&setup.workspace, false)?;
    // Twice the limit, so that a job that passes the limit is seen to have done so.
    let size = format!(
        "size={},nr_inodes={},mode=700",
        2 * SCRATCH_LIMIT,
        2 * SCRATCH_FILE_LIMIT
    );
    mount(
        "tmpfs",
        &setup.scratch,
        "tmpfs",
        inert,
        CString::new(size)?.as_c_str(),
    )?;
    if setup.connects {
        raise_loopback()?;
    }
    Ok(process_cap)
}

/// Only a child enters a new process namespace, so the caller stays behind and waits.
fn continue_as_first_process() -> io::Result<()> {
    // SAFETY: the warden has one thread. The parent closes its copy of the channel and never returns.
    unsafe {
        match libc::fork() {
            ..0 => Err(io::Error::last_os_error()),
            0 => Ok(process::set_parent_process_death_signal(Some(
                Signal::KILL,
            ))?),
            child => {
                libc::close(0);
                libc::waitpid(child, std::ptr::null_mut(), 0);
                libc::_exit(0)
            }
        }
    }
}

/// `RLIMIT_NPROC` counts within a user namespace from Linux 5.14, and never binds root.
fn cap_processes(is_root: bool) -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release
        .split(|c: char| !c.is_ascii_digit())
        .map_while(|n| n.parse().ok())
        .collect();
    if !is_root {
        return version >= vec![5, 14];
    }
    // Before 6.14 this file is the whole machine's. Ids under 300 are not reused.
    version >= vec![6, 14]
        && fs::write(
            "/proc/sys/kernel/pid_max",
            (300 + 2 * PROCESS_LIMIT).to_string(),
        )
        .is_ok()
}

fn set_read_only(path: &Path, read_only: bool) -> Result<()> {
    let path = CString::new(path.as_os_str().as_encoded_bytes())?;
    let (attr_set, attr_clr) = if read_only {
        (libc::MOUNT_ATTR_RDONLY, 0)
    } else {
        (0, libc::MOUNT_ATTR_RDONLY)
    };
    let change = libc::mount_attr {
        attr_set,
        attr_clr,
        propagation: 0,
        userns_fd: 0,
    };
    let size = size_of_val(&change);
    // SAFETY: the path and the structure outlive the call, and the size is the structure's.
    let status = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &change,
            size,
        )
    };
    if status == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error().into())
    }
}

fn raise_loopback() -> io::Result<()> {
    use std::os::fd::AsRawFd;
    let handle = socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: all zeros is a valid `ifreq`, and the request reads only that structure.
    let status = unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
        request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
        libc::ioctl(handle.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request)
    };
    if status == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}
