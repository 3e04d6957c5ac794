//! Looks into a failing C or C++ program.

use std::sync::Arc;

use anyhow::Result;

use super::checked::{Checked, CheckedRun, Filling};
use super::finding::{Defect, Dependence, Finding, Findings};
use super::probe::Probe;
use super::spinning;
use super::valgrind::{self, valgrind};
use crate::execute::Executable;
use crate::languages::{self, CompilerWarning};
use crate::program::{Place, StudentFiles};
use crate::verdict::Verdict;

/// As integers, one is large and the other is far below zero.
const GARBAGE: [u8; 2] = [0x5A, 0xA5];
const MOST_VARIABLES: usize = 60;

pub fn look_into(graded: &Executable, probes: &[Probe], finishes_some: bool) -> Result<Findings> {
    let mut findings = Findings::default();
    let Some(checked) = Checked::build(graded, &[])? else {
        for probe in probes.iter().take(2) {
            findings.add(under_valgrind(graded, probe)?, probe.is_public);
        }
        return Ok(findings);
    };
    let unoptimised = Executable::new(
        Arc::new(graded.program.with_flags(&["-O0", "-g"])),
        &graded.executor,
    );
    let mut inquiry = Inquiry {
        checked: &checked,
        unoptimised,
        findings,
        finishes_some,
    };
    for probe in probes {
        inquiry.follow(probe)?;
    }
    let mut findings = inquiry.findings;
    let mut told = telling_warnings(checked.executable.warnings()?, &checked.files);
    for warning in &mut told {
        // In C, a missing value does harm only if it is used.
        if warning.defect == Defect::Warning(CompilerWarning::NoReturn)
            && matches!(findings.dependence, Some(Dependence::Optimiser { .. }))
        {
            warning.defect = Defect::MissingReturn;
        }
    }
    told.retain(|own| own.defect != Defect::Warning(CompilerWarning::NoReturn));
    // A wrong format explains a crash or an unset variable on its line better than the run does.
    let is_format = |own: &Finding| {
        matches!(
            own.defect,
            Defect::Warning(CompilerWarning::MissingAmpersand | CompilerWarning::FormatMismatch)
        )
    };
    for found in findings
        .list
        .iter_mut()
        .filter(|own| matches!(own.defect, Defect::NullPointer | Defect::StrayPointer))
    {
        if let Some(warning) = told
            .iter()
            .find(|own| is_format(own) && own.place == found.place)
        {
            *found = Finding {
                is_public: true,
                ..warning.clone()
            };
        }
    }
    let ampersands: Vec<Finding> = told
        .extract_if(.., |own| {
            own.defect == Defect::Warning(CompilerWarning::MissingAmpersand)
        })
        .collect();
    let mut ordered = Findings {
        dependence: findings.dependence,
        ..Findings::default()
    };
    ordered.add(ampersands, true);
    findings
        .list
        .into_iter()
        .for_each(|own| ordered.add([own.clone()], own.is_public));
    ordered.add(told, true);
    Ok(ordered)
}

struct Inquiry<'a> {
    checked: &'a Checked,
    /// It is built only if the checked build does something else than the graded one.
    unoptimised: Executable,
    findings: Findings,
    finishes_some: bool,
}

impl Inquiry<'_> {
    fn follow(&mut self, probe: &Probe) -> Result<()> {
        let zeros = self.checked.run(probe, Filling::Zeros)?;
        if !zeros.has_started() {
            return Ok(());
        }
        let mut garbled = None;
        // A slow program is stopped early, before any garbage could show.
        for byte in GARBAGE
            .into_iter()
            .filter(|_| probe.is_tiny() || !zeros.was_stopped())
        {
            let run = self.checked.run(probe, Filling::Everything(byte))?;
            if !run.is_like(&zeros) {
                garbled = Some((byte, run));
                break;
            }
        }
        let mut reports = zeros.reports.clone();
        // Checks make frames larger, so only a program that crashed by itself has recursed too deeply.
        let has_crashed = probe.ran_away() || probe.outcome.verdict == Verdict::Re;
        let is_stack =
            |own: &Finding| matches!(own.defect, Defect::RunawayRecursion | Defect::HugeLocals);
        if reports.iter().any(is_stack) && !has_crashed {
            return Ok(());
        }
        match garbled {
            // A program that differs from itself proves nothing by differing.
            Some((byte, run)) if self.checked.run(probe, Filling::Zeros)?.is_like(&zeros) => {
                self.blame_unset_memory(probe, &zeros, byte)?;
                reports.retain(|own| run.reports.iter().any(|other| other.place == own.place));
            }
            Some(_) => {}
            None => self.blame_the_optimiser(probe, &zeros)?,
        }
        self.findings.add(reports, probe.is_public);
        if probe.ran_away() {
            let found = spinning::where_it_spins(
                &zeros.rerun.stderr,
                &self.checked.executable.program,
                probe,
                self.finishes_some,
            );
            self.findings.add(found, true);
        }
        Ok(())
    }

    /// Gives the garbage to one variable at a time, and then to the heap.
    fn blame_unset_memory(&mut self, probe: &Probe, zeros: &CheckedRun, byte: u8) -> Result<()> {
        let passes_with_zeros = zeros.rerun.outcome.verdict == Verdict::Ac;
        if let Some(Dependence::UnsetMemory {
            passes_with_zeros: earlier,
        }) = &mut self.findings.dependence
        {
            *earlier |= passes_with_zeros;
            return Ok(());
        }
        self.findings.dependence = Some(Dependence::UnsetMemory { passes_with_zeros });
        let mut blamed = 0;
        for (position, (file, variable)) in self
            .checked
            .variables
            .iter()
            .enumerate()
            .take(MOST_VARIABLES)
        {
            if blamed < 2
                && !self
                    .checked
                    .run(probe, Filling::Variable(position, byte))?
                    .is_like(zeros)
            {
                let (name, has_parts) = (variable.name.clone(), variable.has_parts);
                let place = Place {
                    file: file.clone(),
                    line: variable.first_read.unwrap_or(variable.line),
                };
                let defect = Defect::UnsetVariable {
                    name,
                    declared_on: variable.line,
                    has_parts,
                };
                self.findings
                    .add([Finding::new(defect, Some(place), "")], true);
                blamed += 1;
            }
        }
        if blamed == 0 && !self.checked.run(probe, Filling::Heap(byte))?.is_like(zeros) {
            self.findings
                .add(under_valgrind(&self.unoptimised, probe)?, true);
        }
        Ok(())
    }

    fn blame_the_optimiser(&mut self, probe: &Probe, zeros: &CheckedRun) -> Result<()> {
        let result = |outcome: &crate::grade::Outcome| (outcome.verdict, outcome.fingerprint);
        let is_as_graded =
            result(&zeros.rerun.outcome) == result(probe.outcome) && zeros.reports.is_empty();
        let lacks_return = zeros
            .reports
            .iter()
            .any(|own| own.defect == Defect::MissingReturn);
        // The limits of a rerun are wider, which must not pass for the optimiser's doing.
        let is_over_a_limit = probe.ran_away()
            && !lacks_return
            && (!probe.is_tiny() || zeros.was_stopped() || !zeros.reports.is_empty());
        if is_as_graded
            || is_over_a_limit
            || self.findings.dependence.is_some()
            || self.unoptimised.rejection()?.is_some()
        {
            return Ok(());
        }
        let plain = probe.rerun(&self.unoptimised)?.outcome;
        if zeros.reports.is_empty() {
            // Such as the members of an object, which no fill reaches.
            let unset = under_valgrind(&self.unoptimised, probe)?
                .filter(|own| own.defect == Defect::UnsetMemory);
            if unset.is_some() {
                self.findings.dependence = Some(Dependence::UnsetMemory {
                    passes_with_zeros: false,
                });
                self.findings.add(unset, true);
                return Ok(());
            }
        }
        let is_within_limits = u128::from(plain.cpu_ms) <= probe.limits.cpu.as_millis()
            && plain.memory_kib <= probe.limits.memory >> 10;
        let passes_without = plain.verdict == Verdict::Ac
            && is_within_limits
            && probe.outcome.verdict != Verdict::Ole;
        let differs = zeros.reports.is_empty()
            && !probe.ran_away()
            && result(&plain) != result(probe.outcome)
            && result(&plain) == result(&probe.rerun(&self.unoptimised)?.outcome);
        if lacks_return || passes_without || differs {
            self.findings.dependence = Some(Dependence::Optimiser { passes_without });
        }
        Ok(())
    }
}

/// Its first error, where it is installed and the program ends in good time.
fn under_valgrind(executable: &Executable, probe: &Probe) -> Result<Option<Finding>> {
    if valgrind().is_none() || probe.ran_away() || probe.outcome.cpu_ms > 100 {
        return Ok(None);
    }
    let errors = valgrind::errors(executable, probe)?.unwrap_or_default();
    Ok(errors
        .into_iter()
        .find(|own| own.defect != Defect::Leak && own.place.is_some()))
}

fn telling_warnings(said: &str, files: &StudentFiles) -> Vec<Finding> {
    let said = said.replace(['‘', '’'], "'");
    let warnings = languages::telling_warnings(&said).into_iter();
    warnings
        .map(|warning| {
            Finding::new(
                Defect::Warning(warning.kind),
                files.place_in(warning.place),
                warning.text,
            )
        })
        .collect()
}
