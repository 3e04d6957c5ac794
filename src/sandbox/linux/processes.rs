//! A job's living processes, as /proc shows them.

use std::fs;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, Signal, getpgid, getpgrp, getpid, kill_process, kill_process_group};

use crate::sandbox::job::{PROCESS_LIMIT, Sample};

pub fn can_list() -> bool {
    fs::exists(format!(
        "/proc/{0}/task/{0}/children",
        getpid().as_raw_pid()
    ))
    .unwrap_or(false)
}

/// Measures every descendant of this process.
pub fn sample(_first: Pid, memory_limit: u64) -> Sample {
    let mut sample = Sample::default();
    let (mut pending, mut seen) = (own_children(), Vec::new());
    while let Some(process) = pending.pop().filter(|_| sample.tasks <= 4 * PROCESS_LIMIT) {
        let Some(status) = Status::read(&format!("/proc/{process}")) else {
            continue;
        };
        sample.cpu +=
            Duration::from_secs_f64(status.ticks as f64 / clock_ticks_per_second() as f64);
        sample.memory += status.resident_pages * page_size() as u64;
        for thread in fs::read_dir(format!("/proc/{process}/task"))
            .into_iter()
            .flatten()
            .flatten()
        {
            let thread = thread.path().display().to_string();
            sample.tasks += 1;
            sample.busy = sample.busy || Status::read(&thread).is_some_and(|status| status.busy);
            pending.extend(children(&thread));
        }
        seen.push(process);
    }
    sample.processes = seen.len();
    // Forked processes share pages, which the quick sum counts once for each.
    if seen.len() > 1 {
        let is_plausible = sample.memory <= memory_limit || sample.tasks > PROCESS_LIMIT;
        sample.memory = if is_plausible {
            0
        } else {
            seen.iter().filter_map(|&id| proportional_size(id)).sum()
        };
    }
    sample
}

/// Kills this process's children and their groups. Their orphans become its children in turn.
pub fn kill_children() -> bool {
    let children: Vec<Pid> = own_children()
        .into_iter()
        .filter_map(Pid::from_raw)
        .collect();
    for &child in &children {
        if let Some(group) = getpgid(Some(child))
            .ok()
            .filter(|&group| group != getpgrp())
        {
            let _ = kill_process_group(group, Signal::KILL);
        }
        let _ = kill_process(child, Signal::KILL);
    }
    !children.is_empty()
}

fn own_children() -> Vec<i32> {
    children(&format!("/proc/{0}/task/{0}", getpid().as_raw_pid()))
}

fn children(thread: &str) -> Vec<i32> {
    let listing = fs::read_to_string(format!("{thread}/children")).unwrap_or_default();
    listing
        .split_whitespace()
        .filter_map(|id| id.parse().ok())
        .collect()
}

fn proportional_size(process: i32) -> Option<u64> {
    let Ok(summary) = fs::read_to_string(format!("/proc/{process}/smaps_rollup")) else {
        // A process that hides its map is charged in full.
        return Some(
            Status::read(&format!("/proc/{process}"))?.resident_pages * page_size() as u64,
        );
    };
    let kibibytes = summary
        .lines()
        .find_map(|line| line.strip_prefix("Pss:"))?
        .split_whitespace()
        .next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

struct Status {
    busy: bool,
    /// Its own CPU time and that of the children that it has reaped.
    ticks: u64,
    resident_pages: u64,
}

impl Status {
    fn read(folder: &str) -> Option<Self> {
        let line = fs::read(format!("{folder}/stat")).ok()?;
        // The name before the fields is the program's to choose, brackets included.
        let after_name = std::str::from_utf8(&line[memchr::memrchr(b')', &line)? + 1..]).ok()?;
        let fields: Vec<&str> = after_name.split_whitespace().collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        Some(Self {
            busy: matches!(*fields.first()?, "R" | "D"),
            ticks: (11..15).map(number).sum::<Option<u64>>()?,
            resident_pages: number(21)?,
        })
    }
}
