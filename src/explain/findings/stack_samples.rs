//! Turns samples of a program that would not end into the loop that it was in.

use super::finding::{Defect, Finding};
use super::probe::Probe;
use crate::languages::loops;
use crate::program::{Place, Program, recursive_call};
use crate::verdict::Verdict;

pub fn where_it_spins(
    stderr: &str,
    program: &Program,
    probe: &Probe,
    finishes_some: bool,
) -> Option<Finding> {
    let (files, dialect) = (program.student_files(), program.language.support.dialect()?);
    let loops: Vec<_> = files
        .0
        .iter()
        .map(|(name, text)| (name, loops(dialect, text)))
        .collect();
    let loops_around = |place: &Place| -> Vec<(Place, bool)> {
        let own = loops
            .iter()
            .filter(|(name, _)| **name == place.file)
            .flat_map(|(_, loops)| loops.iter().rev());
        let around = own.filter(|own| own.lines.contains(&place.line));
        around
            .map(|own| {
                (
                    Place {
                        line: *own.lines.start(),
                        ..place.clone()
                    },
                    own.plainly_ends,
                )
            })
            .collect()
    };
    let mut samples: Vec<Vec<Place>> = stderr
        .split("fleetgrade-sample")
        .skip(1)
        .map(|own| files.places_in(own))
        .collect();
    samples.retain(|stack| !stack.is_empty());
    let open_loops: Vec<Vec<_>> = samples
        .iter()
        .map(|stack| stack.iter().flat_map(loops_around).collect())
        .collect();
    // The loops that were open in every sample, the innermost first.
    let shared = || {
        open_loops[0]
            .iter()
            .filter(|own| open_loops.iter().all(|others| others.contains(own)))
    };
    let recursive = recursive_call(samples.first()?);
    let suspects: Vec<&Place> = shared()
        .filter(|(_, plainly_ends)| !plainly_ends)
        .map(|(place, _)| place)
        .collect();
    let likeliest = suspects
        .first()
        .copied()
        .or(shared().next().map(|(place, _)| place));
    let is_flooding = probe.outcome.verdict == Verdict::Ole;
    let defect = match (
        suspects.len(),
        recursive.is_none() && (probe.is_tiny() || is_flooding),
    ) {
        (1, true) => Defect::EndlessLoop,
        (2.., true) => Defect::EndlessNest,
        (0, true) if is_flooding && likeliest.is_some() => Defect::EndlessNest,
        _ if probe.outcome.verdict != Verdict::Tle => return None,
        _ if finishes_some || recursive.is_some() => Defect::Slow,
        _ => Defect::NeverFinishes,
    };
    Some(Finding::new(
        defect,
        recursive.or(likeliest).or(samples[0].first()).cloned(),
        "",
    ))
}
