//! Turns samples of a program that would not end into the loop that it was in.

use super::finding::{Defect, Finding};
use super::probe::Probe;
use crate::languages::loops;
use crate::program::{Place, Program};
use crate::verdict::Verdict;

pub fn where_it_spins(
    stderr: &str,
    program: &Program,
    probe: &Probe,
    finishes_some: bool,
) -> Option<Finding> {
    let (files, dialect) = (program.own_files(), program.language.support.dialect()?);
    let loops: Vec<_> = files.0.iter().map(|(name, text)| (name, loops(dialect, text))).collect();
    let loops_around = |place: &Place| -> Vec<Place> {
        let own =
            loops.iter().filter(|(name, _)| **name == place.file).flat_map(|(_, loops)| loops.iter().rev());
        let around = own.filter(|(first, last)| (*first..=*last).contains(&place.line));
        around.map(|(first, _)| Place { line: *first, ..place.clone() }).collect()
    };
    let mut samples: Vec<Vec<Place>> =
        stderr.split("fleetgrade-sample").skip(1).map(|own| files.places_in(own)).collect();
    samples.retain(|stack| !stack.is_empty());
    let open_loops: Vec<Vec<Place>> =
        samples.iter().map(|stack| stack.iter().flat_map(loops_around).collect()).collect();
    // The innermost loop that was open in every sample. Where the stack repeats a line, recursion is at work.
    let shared = open_loops.first()?.iter().find(|own| open_loops.iter().all(|others| others.contains(own)));
    let recursive = samples[0].iter().find(|own| samples[0].iter().filter(|other| other == own).count() > 2);
    let is_endless = recursive.is_none() && (probe.is_tiny() || probe.outcome.verdict == Verdict::Ole);
    let defect = match probe.outcome.verdict {
        _ if is_endless && shared.is_some() => Defect::EndlessLoop,
        Verdict::Tle if finishes_some || recursive.is_some() => Defect::Slow,
        Verdict::Tle => Defect::NeverFinishes,
        _ => return None,
    };
    Some(Finding::new(defect, recursive.or(shared).or(samples[0].first()).cloned(), ""))
}
