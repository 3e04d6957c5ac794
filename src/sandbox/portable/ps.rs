//! A job's living processes as `ps` shows them, for a system with no /proc. It sees only the job's process group.

use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::Pid;

use crate::sandbox::job::Sample;

/// Without an answer the job counts as busy, so that it can only end with no mark, and never as a sleeper.
pub fn sample(group: Pid, _memory_limit: u64) -> Sample {
    let mut command = Command::new("/bin/ps");
    command
        .args([
            "-A", "-o", "pgid=", "-o", "state=", "-o", "time=", "-o", "rss=",
        ])
        .stdin(Stdio::null());
    let listing = command.output().map(|own| own.stdout).unwrap_or_default();
    parse(&String::from_utf8_lossy(&listing), group.as_raw_pid()).unwrap_or(Sample {
        busy: true,
        ..Sample::default()
    })
}

fn parse(listing: &str, group: i32) -> Option<Sample> {
    let mut sample = Sample::default();
    for line in listing.lines() {
        let [id, state, time, kibibytes] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            continue;
        };
        if id.parse() == Ok(group) {
            let seconds = time.split(':').try_fold(0.0, |sum, part| {
                Some(sum * 60.0 + part.parse::<f64>().ok()?)
            })?;
            sample.cpu += Duration::try_from_secs_f64(seconds).ok()?;
            // Forked processes share pages, so a sum would charge them twice.
            sample.memory = sample.memory.max(kibibytes.parse::<u64>().ok()? * 1024);
            sample.busy |= state.starts_with(['R', 'D', 'U']);
            sample.processes += 1;
        }
    }
    (sample.processes > 0).then_some(sample)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_linux_and_of_bsd_are_read() {
        let sample = parse(
            "  7 Ss  0:00.25  100\n  7 R+ 00:01:02 300\n 70 R 9:00.00 900\n",
            7,
        )
        .unwrap();
        assert_eq!(
            (sample.cpu.as_secs_f64(), sample.memory, sample.busy),
            (62.25, 300 * 1024, true)
        );
        assert!(!parse("7 S 0:00.00 1\n", 7).unwrap().busy && parse("", 7).is_none());
    }
}
