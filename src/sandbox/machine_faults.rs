//! Tells when a run that failed may have failed through the machine. A program's words only point
//! to a cause; the fact is always one that we measured.

use anyhow::{Result, bail};
use rustix::process::{Resource, getrlimit};

use super::job::{
    BUILT_FILE_LIMIT, Ending, Finished, Limit, OPEN_FILE_LIMIT, PROCESS_LIMIT, SCRATCH_LIMIT,
};
use crate::files::MIB;

const INHERITED: [Resource; 7] = [
    Resource::Stack,
    Resource::As,
    Resource::Data,
    Resource::Cpu,
    Resource::Fsize,
    Resource::Nofile,
    Resource::Nproc,
];
/// How runtimes and compilers say that an allocation failed.
const NO_MEMORY: &[&str] = &[
    "bad_alloc",
    "MemoryError",
    "memory allocation of",
    "out of memory",
    "memory exhausted",
    "annot allocate",
];

/// The hard limits that the teacher's shell set, which no job can pass.
pub fn inherited_limits() -> [Option<u64>; 7] {
    INHERITED.map(|resource| getrlimit(resource).maximum)
}

impl Finished {
    /// For a run that failed: an error with the remedy, if an inherited limit or a full disk could be why.
    pub fn rule_out_the_machine(&self) -> Result<()> {
        let stderr = String::from_utf8_lossy(&self.stderr);
        let says = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
        let needed_room = if says(&["No space left", "quota exceeded"]) {
            BUILT_FILE_LIMIT
        } else {
            MIB
        };
        if self.usage.free_space.is_some_and(|free| free < needed_room) {
            bail!("the disk is full; free some space, or set TMPDIR to another disk");
        }

        let [stack, address_space, data, cpu, file_size, files, processes] = inherited_limits();
        let is_below = |limit: Option<u64>, wanted: u64| limit.is_some_and(|limit| limit < wanted);
        let faulted = matches!(self.ending, Ending::Signalled(libc::SIGSEGV | libc::SIGBUS));
        let was_cut_off = matches!(
            self.ending,
            Ending::Over(Limit::Cpu) | Ending::Signalled(libc::SIGKILL)
        );
        let wrote_much = self.ending == Ending::Over(Limit::Scratch)
            || says(&["File too large", "size limit exceeded"]);
        let lacked_memory = faulted || says(NO_MEMORY);
        let lacked_stack = is_below(self.linked_stack.or(stack), self.limits.memory)
            && (faulted || says(&["overflowed its stack"]));
        if lacked_stack && cfg!(target_os = "macos") {
            bail!(
                "it may have needed more stack than macOS allows; grade it on Linux, or give this mark with --overrides"
            );
        }
        let suspects = [
            ("-s", lacked_stack),
            ("-v", address_space.is_some() && lacked_memory),
            ("-d", data.is_some() && lacked_memory),
            (
                "-t",
                cpu.is_some() && was_cut_off && self.usage.cpu < self.limits.cpu,
            ),
            (
                "-f",
                is_below(file_size, SCRATCH_LIMIT.max(self.limits.output))
                    && (wrote_much || file_size == Some(self.stdout.len() as u64)),
            ),
            (
                "-n",
                is_below(files, OPEN_FILE_LIMIT) && says(&["Too many open files"]),
            ),
            (
                "-u",
                is_below(processes, 8 * PROCESS_LIMIT as u64)
                    && says(&["temporarily unavailable", "new thread", "native thread"]),
            ),
        ];
        if let Some((option, _)) = suspects.iter().find(|(_, is_suspect)| *is_suspect) {
            bail!(
                "a limit from your shell (ulimit {option}) may have made it fail; grade again from a shell without it"
            );
        }
        Ok(())
    }
}
