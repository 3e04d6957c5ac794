//! Measures a running job (a command in the sandbox) with `ps`, on a system that has no `/proc`.
//! Only the processes in the job's process group are seen.

use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::Pid;

use crate::sandbox::usage::Sample;

/// These arguments list every process's group, state, CPU time and memory, with no headings.
const PS_ARGUMENTS: [&str; 9] = [
    "-A", "-o", "pgid=", "-o", "state=", "-o", "time=", "-o", "rss=",
];
/// `R` means running or waiting for a core. `D` on Linux and `U` on macOS mean waiting for the
/// disk.
const BUSY_STATES: [char; 3] = ['R', 'D', 'U'];
/// An hour has this many minutes, and a minute has this many seconds.
const CLOCK_BASE: f64 = 60.0;
const BYTES_PER_KIB: u64 = 1024;

/// Measures the processes of a group.
///
/// If `ps` fails, the job counts as busy. The sandbox stops a job that sleeps for too long, so
/// counting the job as asleep could fail a student for a sleep that never happened.
///
/// Only the Linux version of this function needs `_memory_limit`.
pub fn sample(group: Pid, _memory_limit: u64) -> Sample {
    let listing = list_processes();
    parse_listing(&listing, group.as_raw_pid()).unwrap_or(Sample {
        is_busy: true,
        ..Sample::default()
    })
}

/// The output of `ps`, which is empty if `ps` cannot be run.
fn list_processes() -> String {
    let result = Command::new("/bin/ps")
        .args(PS_ARGUMENTS)
        .stdin(Stdio::null())
        .output();
    match result {
        Ok(output) => String::from_utf8_lossy(&output.stdout).into_owned(),
        Err(_) => String::new(),
    }
}

/// Sums up the lines about one group. Returns `None` if there are none, or if one is malformed.
fn parse_listing(listing: &str, group_id: i32) -> Option<Sample> {
    let mut sample = Sample::default();
    for line in listing.lines() {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let [group, state, cpu_time, memory_kib] = fields[..] else {
            continue;
        };
        let is_in_group = group.parse() == Ok(group_id);
        if !is_in_group {
            continue;
        }

        sample.cpu += parse_cpu_time(cpu_time)?;
        // The largest process counts. Forked processes share memory, so a sum would be too high.
        let memory = memory_kib.parse::<u64>().ok()? * BYTES_PER_KIB;
        sample.memory = sample.memory.max(memory);
        if state.starts_with(BUSY_STATES) {
            sample.is_busy = true;
        }
        sample.process_count += 1;
    }
    if sample.process_count == 0 {
        return None;
    }
    Some(sample)
}

/// Parses a time such as `00:01:02` from Linux, or `1:02.25` from BSD.
fn parse_cpu_time(text: &str) -> Option<Duration> {
    let mut total = 0.0;
    for part in text.split(':') {
        let number: f64 = part.parse().ok()?;
        // Each step moves to the next smaller unit: from hours to minutes, and then to seconds.
        total = total * CLOCK_BASE + number;
    }
    Duration::try_from_secs_f64(total).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const GROUP_ID: i32 = 7;

    #[test]
    fn the_processes_of_one_group_are_summed_up_in_the_formats_of_bsd_and_linux() {
        // The columns are group, state, CPU time and KiB. The last process is in another group.
        let listing = concat!(
            "  7 Ss  0:00.25  100\n",
            "  7 R+ 00:01:02 300\n",
            " 70 R 9:00.00 900\n",
        );

        let sample = parse_listing(listing, GROUP_ID).unwrap();

        assert_eq!(sample.cpu.as_secs_f64(), 62.25);
        assert_eq!(sample.memory, 300 * BYTES_PER_KIB);
        assert!(sample.is_busy);
    }

    #[test]
    fn a_sleeping_process_is_not_busy() {
        let sample = parse_listing("7 S 0:00.00 1\n", GROUP_ID).unwrap();
        assert!(!sample.is_busy);
    }

    #[test]
    fn an_empty_listing_gives_no_sample() {
        assert!(parse_listing("", GROUP_ID).is_none());
    }
}
