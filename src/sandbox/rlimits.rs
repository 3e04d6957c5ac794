//! Chooses the kernel's resource limits (see `man setrlimit`) for a job, which is one command that
//! the sandbox runs.
//!
//! The sandbox enforces most limits itself, by measuring the job. The kernel's limits only catch
//! what the measurements miss, so they are set somewhat higher.

use rustix::process::{Resource, Rlimit, getrlimit};

use super::confinement::Facilities;
use super::job::Job;
use super::limits::{BUILT_FILE_LIMIT, OPEN_FILE_LIMIT, PROCESS_LIMIT, SCRATCH_LIMIT};
use super::messages::Setup;
use crate::files::DATA_LIMIT;

/// If the sandbox fails to stop a job at its CPU limit, the kernel stops it this many seconds
/// later.
const CPU_MARGIN_SECONDS: u64 = 2;
/// Linux takes a size limit of 1 to mean "never dump core". The obvious limit of 0 is ignored on
/// machines that send their dumps to a crash reporter.
const NO_CORE_DUMPS: u64 = 1;
/// The kernel allows twice as many processes as the sandbox does. A job that starts too many is
/// then seen to go over the sandbox's limit, instead of failing with an obscure error.
const KERNEL_PROCESS_LIMIT: u64 = 2 * PROCESS_LIMIT as u64;

/// The limits to set in the job's first process.
pub fn for_job(job: &Job, setup: &Setup, facilities: Facilities) -> Vec<(Resource, Rlimit)> {
    let mut wanted_limits = vec![
        (Resource::Cpu, job.limits.cpu.as_secs() + CPU_MARGIN_SECONDS),
        // The stack is allowed to take up all of the job's memory, so that deep recursion works.
        (Resource::Stack, job.limits.memory),
        (Resource::Fsize, file_size_limit(job, setup)),
        (Resource::Core, NO_CORE_DUMPS),
    ];
    // `Nproc` normally counts all of the teacher's processes, and would then be useless here.
    // `process_cap` says that this kernel can count the job's processes alone.
    if facilities.process_cap {
        wanted_limits.push((Resource::Nproc, KERNEL_PROCESS_LIMIT));
    }
    let is_sandbox_on = setup.confined;
    if is_sandbox_on {
        wanted_limits.push((Resource::Nofile, OPEN_FILE_LIMIT));
    }

    let mut rlimits = Vec::new();
    for (resource, wanted_limit) in wanted_limits {
        rlimits.push((resource, within_inherited_limit(resource, wanted_limit)));
    }

    // `As` (address space) and `Data` limit the memory that a process reserves. A job is judged
    // only by the memory that it really uses. So if the teacher's shell has set these two limits,
    // they are raised as far as possible.
    for resource in [Resource::As, Resource::Data] {
        let mut rlimit = getrlimit(resource);
        if rlimit.current != rlimit.maximum {
            rlimit.current = rlimit.maximum;
            rlimits.push((resource, rlimit));
        }
    }
    rlimits
}

/// The largest file that the job can write. This covers stdout and stderr too, which are files.
fn file_size_limit(job: &Job, setup: &Setup) -> u64 {
    let is_sandbox_off = !setup.confined;
    let ordinary_file_limit = if is_sandbox_off {
        // This is the size of the largest file that fleetgrade itself reads.
        DATA_LIMIT
    } else if job.is_build() {
        BUILT_FILE_LIMIT
    } else {
        // This is how much a student's program can write in its temporary folder.
        SCRATCH_LIMIT
    };
    let largest_allowed_size = ordinary_file_limit.max(job.limits.output);
    // A job can write one byte more, so that a file's size shows that the job went over its limit.
    largest_allowed_size + 1
}

/// The wanted limit, lowered to this process's hard limit if that is less.
fn within_inherited_limit(resource: Resource, wanted_limit: u64) -> Rlimit {
    let inherited_maximum = getrlimit(resource).maximum;
    let limit = wanted_limit.min(inherited_maximum.unwrap_or(u64::MAX));

    // A process can raise its own `current` limit up to `maximum`, so the two are normally equal.
    // The stack is an exception, because programs that recurse deeply often ask for more stack. The
    // memory limit still applies to them.
    let maximum = if resource == Resource::Stack {
        inherited_maximum
    } else {
        Some(limit)
    };
    Rlimit {
        current: Some(limit),
        maximum,
    }
}
