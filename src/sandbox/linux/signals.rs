//! Keeps a job's signals among its own processes, where neither a process namespace nor Landlock
//! does that.
//!
//! A seccomp filter sees the id that a signal is sent to, but cannot know whose id that is. So the
//! filter holds each such call, and a thread of the warden, the *supervisor*, decides. To a job, any
//! process but its own then seems not to exist, just as in a namespace.

use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::sync::mpsc;
use std::{io, mem, thread};

use anyhow::{Result, ensure};
use rustix::process::getpid;

use super::{namespaces, processes, syscalls};
use crate::sandbox::ffi::check_status;
use crate::sandbox::folder::readable_entries;

/// An older kernel can hold a call, but cannot let it go on.
const LINUX_THAT_RESUMES_CALLS: &[u32] = &[5, 5];
const SUPERVISOR_STACK_BYTES: usize = 256 * 1024;

/// Starts the supervisor, and puts the calling thread and all its later children under it.
pub fn supervise() -> Result<()> {
    let version = namespaces::kernel_version();
    ensure!(
        version.as_slice() >= LINUX_THAT_RESUMES_CALLS,
        "the kernel is too old"
    );
    // The thread starts first. If it could not start, a filter would hold every signal for ever.
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(SUPERVISOR_STACK_BYTES)
        .spawn(move || receiver.recv().map(|listener| answer_calls(&listener)))?;
    sender.send(syscalls::hold_signals()?)?;
    Ok(())
}

fn answer_calls(listener: &OwnedFd) {
    loop {
        // Either step fails if the caller has died or was interrupted, and then needs no answer.
        if let Ok(call) = receive_call(listener) {
            let _ = answer(listener, &call, is_allowed(&call));
        }
    }
}

fn receive_call(listener: &OwnedFd) -> io::Result<libc::seccomp_notif> {
    // SAFETY: all zeros is a valid value of this plain structure, and the kernel demands it.
    let mut call: libc::seccomp_notif = unsafe { mem::zeroed() };
    let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
    // SAFETY: the request fills in a structure of this type.
    check_status(unsafe { libc::ioctl(listener.as_raw_fd(), request, &raw mut call) })?;
    Ok(call)
}

fn answer(listener: &OwnedFd, call: &libc::seccomp_notif, is_allowed: bool) -> io::Result<()> {
    let mut response = libc::seccomp_notif_resp {
        id: call.id,
        val: 0,
        error: 0,
        flags: 0,
    };
    if is_allowed {
        // The target is passed in a register, so the caller cannot change it after our check.
        response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
    } else {
        response.error = -libc::ESRCH;
    }
    let request = libc::SECCOMP_IOCTL_NOTIF_SEND;
    // SAFETY: the request reads a structure of this type.
    check_status(unsafe { libc::ioctl(listener.as_raw_fd(), request, &raw mut response) })
}

fn is_allowed(call: &libc::seccomp_notif) -> bool {
    let caller = call.pid as i32;
    if caller == getpid().as_raw_pid() {
        return true;
    }

    const OWN_GROUP: i32 = 0;
    const EVERY_PROCESS: i32 = -1;
    match syscalls::signal_target(&call.data) {
        EVERY_PROCESS => false,
        OWN_GROUP => processes::group_of(caller).is_some_and(is_group_of_job),
        process_id if process_id > 0 => processes::is_descendant(process_id),
        negated_group => negated_group.checked_neg().is_some_and(is_group_of_job),
    }
}

/// A group lies within one session, and a job shares a session only with its warden. So one member
/// shows whose group it is.
fn is_group_of_job(group: i32) -> bool {
    let is_member = |process_id| processes::group_of(process_id) == Some(group);
    if is_member(getpid().as_raw_pid()) {
        return false;
    }
    readable_entries(Path::new("/proc"))
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .any(|process_id| is_member(process_id) && processes::is_descendant(process_id))
}
