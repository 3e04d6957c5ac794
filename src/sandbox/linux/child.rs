//! Starts a child process quickly, in the manner of `vfork`. The child shares its parent's memory
//! until it calls `execve`, which saves copying the page tables. The parent is suspended meanwhile.
//!
//! The child goes on to run a job, which is one command in the sandbox.

use std::ffi::{c_int, c_void};
use std::io;
use std::mem::MaybeUninit;

use rustix::process::{Pid, WaitOptions, waitpid};

use crate::sandbox::ffi::positive_pid;

/// The child's stack is an array of this type, because a stack must be aligned to 16 bytes.
type StackSlot = MaybeUninit<u128>;
const STACK_BYTES: usize = 64 * 1024;
const STACK_SLOTS: usize = STACK_BYTES / size_of::<StackSlot>();

/// Shells use this exit code for a command that could not be started.
const CANNOT_START_EXIT_CODE: c_int = 127;

/// The memory through which the parent and the child communicate.
struct Shared<'a> {
    become_job: &'a dyn Fn() -> io::Error,
    /// The child stores its error here if it cannot start the job.
    failure: Option<io::Error>,
}

/// Runs `become_job` in a new process. `become_job` must call `execve`, or return why it could not.
/// `become_job` must not allocate, because the child shares the parent's heap.
pub fn start_child(become_job: &dyn Fn() -> io::Error) -> io::Result<Pid> {
    let mut shared = Shared {
        become_job,
        failure: None,
    };
    let shared_pointer: *mut c_void = (&raw mut shared).cast();

    // A stack grows downwards, so the child starts at the end of the array.
    let mut stack = [StackSlot::uninit(); STACK_SLOTS];
    let stack_top: *mut c_void = stack.as_mut_ptr_range().end.cast();

    // The flags share the memory, suspend the parent, and ask for SIGCHLD when the child ends.
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has its own stack. `CLONE_VFORK` suspends this thread until the child has
    // stopped using this process's memory, so `stack` and `shared` live long enough.
    let child_id = unsafe { libc::clone(child_main, stack_top, flags, shared_pointer) };
    // `clone` returns a negative number if it fails.
    let child = positive_pid(child_id).ok_or_else(io::Error::last_os_error)?;

    if let Some(failure) = shared.failure {
        // The child has exited, and must be waited for so that it does not linger as a zombie.
        waitpid(Some(child), WaitOptions::empty())?;
        return Err(failure);
    }
    Ok(child)
}

/// The child starts here. The returned number becomes its exit code.
extern "C" fn child_main(shared_pointer: *mut c_void) -> c_int {
    // SAFETY: `start_child` passes a pointer to its `Shared`. The parent is suspended, so nothing
    // else uses that value.
    let shared = unsafe { &mut *shared_pointer.cast::<Shared>() };
    // This call returns only if the job could not be started.
    let error = (shared.become_job)();
    shared.failure = Some(error);
    CANNOT_START_EXIT_CODE
}
