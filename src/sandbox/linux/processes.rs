//! Finds, measures and kills this process's descendants, by reading `/proc`. The descendants are
//! the processes of the job that the sandbox is running.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, Signal, getpgid, getpgrp, getpid, kill_process, kill_process_group};

use crate::files::MIB;
use crate::sandbox::folder::readable_entries;
use crate::sandbox::limits::PROCESS_LIMIT;
use crate::sandbox::usage::Sample;

/// A sample stops after this many threads, so that a fork bomb cannot keep it going for ever.
const MAX_THREADS_TO_SAMPLE: usize = 4 * PROCESS_LIMIT;
const BYTES_PER_KIB: u64 = 1024;
/// The kernel counts pages only roughly, so two readings of one peak can differ by this much.
const COUNTING_SLACK: u64 = MIB;

// These are indices into the fields of `/proc/PID/stat`. In `42 (main) R 1 ...`, field 0 is `R`.
const STATE_FIELD: usize = 0;
const PARENT_FIELD: usize = 1;
const GROUP_FIELD: usize = 2;
/// These fields hold the user time and the system time of the process, and then the same two times
/// for its children that have ended.
const CPU_TICK_FIELDS: [usize; 4] = [11, 12, 13, 14];
const RESIDENT_PAGES_FIELD: usize = 21;

/// Whether this kernel lists a process's children in `/proc`.
pub fn can_list_children() -> bool {
    let listing = main_thread_folder().join("children");
    fs::exists(listing).unwrap_or(false)
}

/// Measures every descendant of this process. `_first_process` is unused, and is here because the
/// version of this function for other systems needs it.
pub fn sample(_first_process: Pid, memory_limit: u64) -> Sample {
    let mut sample = Sample::default();
    let mut measured_processes = Vec::new();
    let mut processes_to_measure = children_of(&main_thread_folder());

    while let Some(process_id) = processes_to_measure.pop() {
        if sample.thread_count > MAX_THREADS_TO_SAMPLE {
            break;
        }
        let folder = process_folder(process_id);
        let Some(stat) = Stat::read(&folder) else {
            continue;
        };
        sample.cpu += stat.cpu_time();
        sample.memory += stat.resident_bytes();

        for thread in readable_entries(&folder.join("task")) {
            let thread_folder = thread.path();
            sample.thread_count += 1;
            // One busy thread is enough, so the other threads' states need not be read.
            if !sample.is_busy {
                sample.is_busy = is_thread_busy(&thread_folder);
            }
            processes_to_measure.extend(children_of(&thread_folder));
        }
        measured_processes.push(process_id);
    }

    sample.process_count = measured_processes.len();
    // The sum above is exact only for a single process.
    if sample.process_count > 1 {
        sample.memory = memory_of_several(&measured_processes, &sample, memory_limit);
    }
    sample
}

/// The memory to charge a job that has several processes.
///
/// The sum in `rough_sample` is too high, because it counts a shared page once for each process. So
/// that sum is never charged. An exact sum is slow, so it is computed only if it could put the job
/// over its memory limit.
fn memory_of_several(process_ids: &[i32], rough_sample: &Sample, memory_limit: u64) -> u64 {
    let is_surely_within_limit = rough_sample.memory <= memory_limit;
    let fails_for_too_many_threads = rough_sample.thread_count > PROCESS_LIMIT;
    if is_surely_within_limit || fails_for_too_many_threads {
        // This sample cannot change the job's verdict, so it reports no memory. The peak memory of
        // each process is still recorded when that process ends.
        return 0;
    }
    process_ids
        .iter()
        .filter_map(|&process_id| proportional_memory(process_id))
        .sum()
}

/// A process's bytes of memory, where each shared page is divided among the processes that share
/// it.
fn proportional_memory(process_id: i32) -> Option<u64> {
    let folder = process_folder(process_id);
    let Ok(summary) = fs::read_to_string(folder.join("smaps_rollup")) else {
        // A process that hides its memory map is charged in full.
        return Some(Stat::read(&folder)?.resident_bytes());
    };

    size_in(&summary, "Pss:")
}

/// The most bytes that a child held at once, going by what `wait4` reported.
///
/// A child shares this process's memory until it calls `execve`, so the kernel never reports less
/// than this process's own peak. A smaller child is charged for the pages that it has touched.
pub fn peak_memory(rusage: &libc::rusage) -> u64 {
    let reported_peak = rusage.ru_maxrss as u64 * BYTES_PER_KIB;
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let may_be_our_peak =
        size_in(&status, "VmHWM:").is_some_and(|peak| reported_peak <= peak + COUNTING_SLACK);
    if !may_be_our_peak {
        return reported_peak;
    }
    // The first touch of a page causes a fault.
    let fault_count = (rusage.ru_minflt + rusage.ru_majflt) as u64;
    reported_peak.min(fault_count * page_size() as u64)
}

/// Reads the bytes from a line such as `Pss:    1234 kB`, which starts with `label`.
fn size_in(listing: &str, label: &str) -> Option<u64> {
    let size_with_unit = listing.lines().find_map(|line| line.strip_prefix(label))?;
    let size_kib: u64 = size_with_unit.split_whitespace().next()?.parse().ok()?;
    Some(size_kib * BYTES_PER_KIB)
}

/// Kills this process's children and their process groups. Returns false if it has no children.
pub fn kill_children() -> bool {
    let children: Vec<Pid> = children_of(&main_thread_folder())
        .into_iter()
        .filter_map(Pid::from_raw)
        .collect();
    for &child in &children {
        // A child may be in this process's own group, and killing that group would kill us too.
        if let Ok(group) = getpgid(Some(child))
            && group != getpgrp()
        {
            let _ = kill_process_group(group, Signal::KILL);
        }
        let _ = kill_process(child, Signal::KILL);
    }
    !children.is_empty()
}

/// Whether the process or thread of this id descends from this process.
pub fn is_descendant(id: i32) -> bool {
    let this_process = getpid().as_raw_pid();
    let mut ancestor = id;
    // The first process has the parent 0, which has no folder.
    while let Some(stat) = Stat::read(&process_folder(ancestor)) {
        if stat.parent == this_process {
            return true;
        }
        ancestor = stat.parent;
    }
    false
}

/// The id of a process's group. It is 0 for a thread of the kernel, which `getpgid` cannot express.
pub fn group_of(process_id: i32) -> Option<i32> {
    Stat::read(&process_folder(process_id)).map(|stat| stat.group)
}

fn process_folder(process_id: i32) -> PathBuf {
    PathBuf::from(format!("/proc/{process_id}"))
}

/// The folder of this process's main thread, whose id is the same as the process's id.
fn main_thread_folder() -> PathBuf {
    let process_id = getpid().as_raw_pid();
    PathBuf::from(format!("/proc/{process_id}/task/{process_id}"))
}

/// The ids of a thread's child processes.
fn children_of(thread_folder: &Path) -> Vec<i32> {
    let listing = fs::read_to_string(thread_folder.join("children")).unwrap_or_default();
    listing
        .split_whitespace()
        .filter_map(|id| id.parse().ok())
        .collect()
}

fn is_thread_busy(thread_folder: &Path) -> bool {
    Stat::read(thread_folder).is_some_and(|stat| stat.is_busy)
}

/// The facts that the sandbox needs from the `stat` file of a process or a thread.
struct Stat {
    parent: i32,
    group: i32,
    is_busy: bool,
    cpu_ticks: u64,
    resident_pages: u64,
}

impl Stat {
    /// Parses a line such as `42 (main) R 1 42 ...`. Returns `None` if the process has gone.
    fn read(folder: &Path) -> Option<Self> {
        let line = fs::read(folder.join("stat")).ok()?;
        // A program can put brackets in its name, so only the last bracket ends the name.
        let name_end = memchr::memrchr(b')', &line)?;
        let after_name = std::str::from_utf8(&line[name_end + 1..]).ok()?;
        let fields: Vec<&str> = after_name.split_whitespace().collect();

        let mut cpu_ticks = 0;
        for index in CPU_TICK_FIELDS {
            cpu_ticks += parse_field(&fields, index)?;
        }
        let state = *fields.get(STATE_FIELD)?;
        Some(Self {
            parent: fields.get(PARENT_FIELD)?.parse().ok()?,
            group: fields.get(GROUP_FIELD)?.parse().ok()?,
            // `R` means running or waiting for a core, and `D` means waiting for the disk.
            is_busy: matches!(state, "R" | "D"),
            cpu_ticks,
            resident_pages: parse_field(&fields, RESIDENT_PAGES_FIELD)?,
        })
    }

    fn cpu_time(&self) -> Duration {
        Duration::from_secs_f64(self.cpu_ticks as f64 / clock_ticks_per_second() as f64)
    }

    fn resident_bytes(&self) -> u64 {
        self.resident_pages * page_size() as u64
    }
}

fn parse_field(fields: &[&str], index: usize) -> Option<u64> {
    fields.get(index)?.parse().ok()
}
