//! Finds out whether a failed run may be the machine's fault, because of a full disk or a `ulimit`
//! in the teacher's shell.
//!
//! A program can print anything, so its error message alone is never believed. The grader must also
//! have measured the shortage that the message is about.

use anyhow::{Result, bail};
use rustix::process::{Resource, getrlimit};
use serde::Serialize;

use super::ending::{Ending, Limit};
use super::job::FinishedRun;
use super::limits::{BUILT_FILE_LIMIT, OPEN_FILE_LIMIT, PROCESS_LIMIT, SCRATCH_LIMIT};
use crate::files::MIB;

// These are the ways in which programs, runtimes and compilers report each shortage.
const NO_MEMORY: &[&str] = &[
    "bad_alloc",
    "MemoryError",
    "memory allocation of",
    "out of memory",
    "memory exhausted",
    // This matches both "Cannot" and "cannot".
    "annot allocate",
];
const NO_STACK: &[&str] = &["overflowed its stack"];
const NO_DISK_SPACE: &[&str] = &["No space left", "quota exceeded"];
const FILE_TOO_LARGE: &[&str] = &["File too large", "size limit exceeded"];
const NO_MORE_FILES: &[&str] = &["Too many open files"];
const NO_MORE_PROCESSES: &[&str] = &["temporarily unavailable", "new thread", "native thread"];

/// A shell's limit on processes is harmless if it is at least this high. The shell's limit counts
/// all of the user's processes, so it must be well above `PROCESS_LIMIT`, the limit for one run.
const AMPLE_PROCESS_LIMIT: u64 = 8 * PROCESS_LIMIT as u64;

/// A disk with less free space than this counts as full.
const MIN_FREE_SPACE: u64 = MIB;

/// The hard limits that the teacher's shell set, which no run can exceed. `None` means no limit.
#[derive(Serialize)]
pub struct InheritedLimits {
    stack: Option<u64>,
    address_space: Option<u64>,
    data: Option<u64>,
    cpu: Option<u64>,
    file_size: Option<u64>,
    open_files: Option<u64>,
    processes: Option<u64>,
}

pub fn inherited_limits() -> InheritedLimits {
    InheritedLimits {
        stack: getrlimit(Resource::Stack).maximum,
        address_space: getrlimit(Resource::As).maximum,
        data: getrlimit(Resource::Data).maximum,
        cpu: getrlimit(Resource::Cpu).maximum,
        file_size: getrlimit(Resource::Fsize).maximum,
        open_files: getrlimit(Resource::Nofile).maximum,
        processes: getrlimit(Resource::Nproc).maximum,
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "a limit from your shell (ulimit {option}) may have made it fail; grade again from a shell \
     without it"
)]
pub struct ShellLimitFault {
    option: &'static str,
}

/// A limit of the shell's on the memory that a process reserves, whether it uses that memory or not.
///
/// Each thread reserves as much as the stack may take, which is the whole memory limit. So a few
/// threads can reach the shell's limit.
pub struct ReservationLimit {
    /// With stacks of this size, all the threads that a run may have take half of the limit.
    pub fitting_stack: u64,
    pub fault: ShellLimitFault,
}

impl InheritedLimits {
    /// The lower of the shell's two limits on reserved memory, if it has set any.
    pub fn on_reservations(&self) -> Option<ReservationLimit> {
        let (bytes, option) = [(self.address_space, "-v"), (self.data, "-d")]
            .into_iter()
            .filter_map(|(limit, option)| Some((limit?, option)))
            .min()?;
        Some(ReservationLimit {
            fitting_stack: bytes / 2 / PROCESS_LIMIT as u64,
            fault: ShellLimitFault { option },
        })
    }
}

impl FinishedRun {
    /// Checks a run that failed. If the machine may be at fault, the error tells the teacher what
    /// to do.
    pub fn rule_out_machine_faults(&self) -> Result<()> {
        if self.may_have_lacked_disk_space() {
            bail!("the disk is full; free some space, or set TMPDIR to another disk");
        }

        let inherited = inherited_limits();
        // In the next two messages, "it" is the student's program.
        if cfg!(target_os = "macos") && self.may_have_lacked_stack(&inherited) {
            bail!(
                "it may have needed more stack than macOS allows; grade it on Linux, or give this \
                 mark with --overrides"
            );
        }
        if let Some(option) = self.suspect_ulimit_option(&inherited) {
            bail!(ShellLimitFault { option });
        }
        Ok(())
    }

    /// The option of `ulimit` whose limit may have made the run fail, if there is one.
    fn suspect_ulimit_option(&self, inherited: &InheritedLimits) -> Option<&'static str> {
        let has_low_file_limit = is_below(inherited.open_files, OPEN_FILE_LIMIT);
        let has_low_process_limit = is_below(inherited.processes, AMPLE_PROCESS_LIMIT);

        if self.may_have_lacked_stack(inherited) {
            Some("-s")
        } else if let Some(limit) = inherited.on_reservations()
            && self.may_have_been_refused_memory()
        {
            Some(limit.fault.option)
        } else if inherited.cpu.is_some() && self.was_killed_before_its_time_limit() {
            Some("-t")
        } else if self.may_have_hit_file_size_limit(inherited) {
            Some("-f")
        } else if has_low_file_limit && self.stderr_has_any(NO_MORE_FILES) {
            Some("-n")
        } else if has_low_process_limit && self.stderr_has_any(NO_MORE_PROCESSES) {
            Some("-u")
        } else {
            None
        }
    }

    fn may_have_been_refused_memory(&self) -> bool {
        // On Linux, this signal ends a process that asks for more than the whole limit at once.
        let asked_for_too_much = self.ending == Ending::Signalled(libc::SIGSYS);
        // A thread cannot start without the memory for its stack.
        let lacked_a_thread = self.stderr_has_any(NO_MORE_PROCESSES);
        asked_for_too_much
            || lacked_a_thread
            || self.had_segfault()
            || self.stderr_has_any(NO_MEMORY)
    }

    fn may_have_lacked_disk_space(&self) -> bool {
        let Some(free_space) = self.usage.free_space else {
            return false;
        };
        if self.stderr_has_any(NO_DISK_SPACE) {
            // The free space was measured after the run. By then a compiler has deleted the file
            // that it failed to write, so the disk no longer looks full. The message is therefore
            // believed if the largest file that a build is allowed to write would not fit.
            return free_space < BUILT_FILE_LIMIT;
        }
        free_space < MIN_FREE_SPACE
    }

    fn may_have_lacked_stack(&self, inherited: &InheritedLimits) -> bool {
        // A stack size that was linked into the program overrides the shell's limit.
        let stack_size = self.linked_stack.or(inherited.stack);
        // A program is allowed to use all of its memory limit for its stack.
        let had_small_stack = is_below(stack_size, self.limits.memory);
        let may_have_overflowed = self.had_segfault() || self.stderr_has_any(NO_STACK);
        had_small_stack && may_have_overflowed
    }

    fn may_have_hit_file_size_limit(&self, inherited: &InheritedLimits) -> bool {
        // A run writes files in its scratch (temporary) folder, and its stdout is a file too. The
        // shell's limit is harmless unless it is lower than what the grader allows for those.
        let largest_allowed_file = SCRATCH_LIMIT.max(self.limits.output);
        if !is_below(inherited.file_size, largest_allowed_file) {
            return false;
        }

        let was_stdout_cut_at_limit = inherited.file_size == Some(self.stdout.len() as u64);
        // A run also gets this ending when the kernel stops it for writing too large a file.
        let wrote_too_much = self.ending == Ending::Over(Limit::Scratch);
        was_stdout_cut_at_limit || wrote_too_much || self.stderr_has_any(FILE_TOO_LARGE)
    }

    fn was_killed_before_its_time_limit(&self) -> bool {
        let was_killed = matches!(
            self.ending,
            Ending::Over(Limit::Cpu) | Ending::Signalled(libc::SIGKILL)
        );
        was_killed && self.usage.cpu < self.limits.cpu
    }

    fn had_segfault(&self) -> bool {
        matches!(self.ending, Ending::Signalled(libc::SIGSEGV | libc::SIGBUS))
    }

    fn stderr_has_any(&self, phrases: &[&str]) -> bool {
        let stderr = String::from_utf8_lossy(&self.stderr);
        phrases.iter().any(|phrase| stderr.contains(phrase))
    }
}

/// Whether there is a limit, and it is less than what is needed.
fn is_below(limit: Option<u64>, needed: u64) -> bool {
    limit.is_some_and(|limit| limit < needed)
}
