//! Turns the raw results of C functions into Rust values. Nothing here allocates, so these
//! functions are safe between `fork` and `execve`, where allocation is forbidden.

use std::io;

use rustix::process::Pid;

/// Checks the result of a call that returns a negative number on failure, and sets `errno`.
pub fn check_status(status: impl Into<i64>) -> io::Result<()> {
    if status.into() < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// The process with this id, or `None` if the number is zero or negative.
pub fn positive_pid(id: i32) -> Option<Pid> {
    if id > 0 { Pid::from_raw(id) } else { None }
}
