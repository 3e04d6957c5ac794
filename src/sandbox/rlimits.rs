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

/// The kernel ends a job this many seconds after its CPU limit, in case no measurement did.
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
        (Resource::Stack, job.limits.memory),
        (Resource::Fsize, file_size_limit(job, setup)),
        (Resource::Core, NO_CORE_DUMPS),
    ];
    // `process_cap` says that the kernel counts the job's processes apart from the user's others.
    if facilities.process_cap {
        wanted_limits.push((Resource::Nproc, KERNEL_PROCESS_LIMIT));
    }
    if setup.confined {
        wanted_limits.push((Resource::Nofile, OPEN_FILE_LIMIT));
    }

    let mut rlimits = Vec::new();
    for (resource, wanted_limit) in wanted_limits {
        rlimits.push((resource, within_inherited_limit(resource, wanted_limit)));
    }

    // A job may reserve any amount of memory, because it is judged only by what it really uses.
    // The teacher's shell may limit reserved memory, so those limits are raised as far as possible.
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
    let ordinary_file_limit = if !setup.confined {
        DATA_LIMIT
    } else if job.is_build() {
        BUILT_FILE_LIMIT
    } else {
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

    // A process can raise `current` up to `maximum`. Only the stack is left room for that, because
    // programs that recurse deeply often ask for more stack. The memory limit still applies.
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
