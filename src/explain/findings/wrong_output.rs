//! Finds the statement that printed the first wrong part of an output, and the values in it.
//!
//! The program is run again with its language's *tracer*, which `languages/tracing/mod.rs` describes.
//! A *probe* is a failed case on which that is done.

use std::sync::Arc;

use anyhow::Result;

use super::checked::{CheckedBuild, Filling, try_to_build};
use super::finding::{Defect, Finding, Role, ShownValue, WrongOutput};
use super::probe::{Probe, Rerun};
use crate::compare::{Shape, WrongSpot};
use crate::execute::{Executable, Launch};
use crate::languages::OutputTracer;
use crate::program::{Place, Program};
use crate::text;

/// Tracing makes a run several times slower, so a long run is not traced.
const MAX_TRACED_CPU_MS: u64 = 1000;
/// A program with more lines could spell out a hidden number by the line at which it prints.
const MAX_SHOWN_LINE: usize = 2000;
const MAX_VALUES: usize = 6;
const MAX_NAME_LENGTH: usize = 40;
const MAX_VALUE_LENGTH: usize = 60;
/// This tells a tracer that there is no byte to wait for, or no visit to show.
const NONE: &str = "-1";

/// The builds in which a program is traced.
pub struct Tracing<'a> {
    graded_build: &'a Executable,
    /// The build that has the sanitizers too. It exists already, and so is tried first.
    joint_build: Option<TracedBuild>,
    /// The build with the graded flags, once it has been tried.
    plain_build: Option<Option<TracedBuild>>,
}

struct TracedBuild {
    executable: Executable,
    has_sanitizers: bool,
    /// The program as the student wrote it, with no tracer at its top.
    graded_program: Arc<Program>,
    wrapper_arguments: Vec<&'static str>,
    file_names: Vec<String>,
}

/// One run of one statement, as a tracer reports it.
#[derive(PartialEq)]
struct Visit {
    number: u64,
    place: Place,
}

/// Whether a probe has a wrong spot that a tracer could find.
pub fn can_be_traced(probe: &Probe) -> bool {
    let outcome = probe.graded_outcome;
    outcome.wrong_spot().is_some() && outcome.cpu_ms <= MAX_TRACED_CPU_MS
}

impl<'a> Tracing<'a> {
    pub fn new(graded_build: &'a Executable, joint_build: Option<&CheckedBuild>) -> Self {
        Self {
            graded_build,
            joint_build: joint_build.map(|checked| TracedBuild {
                executable: checked.executable.with_launch(Launch::default()),
                has_sanitizers: true,
                graded_program: graded_build.program.clone(),
                wrapper_arguments: Vec::new(),
                file_names: graded_build.program.traced_file_names(),
            }),
            plain_build: None,
        }
    }

    pub fn find_statement(&mut self, probe: &Probe) -> Result<Option<Finding>> {
        // A program with undefined behaviour may fail in the same way only under the graded flags.
        if let Some(joint_build) = &self.joint_build
            && let Some(finding) = joint_build.find_statement(probe)?
        {
            return Ok(Some(finding));
        }
        if self.plain_build.is_none() {
            self.plain_build = Some(TracedBuild::build(self.graded_build)?);
        }
        match &self.plain_build {
            Some(Some(plain_build)) => plain_build.find_statement(probe),
            _ => Ok(None),
        }
    }
}

impl TracedBuild {
    /// Returns `None` if the language has no tracer, or if the program does not build with it.
    fn build(graded_build: &Executable) -> Result<Option<Self>> {
        let Some(tracer) = graded_build.program.output_tracer() else {
            return Ok(None);
        };
        for shows_values in [true, false] {
            let executable = traced_executable(graded_build, &tracer, shows_values)?;
            if try_to_build(&executable)? {
                return Ok(Some(Self {
                    executable,
                    has_sanitizers: false,
                    graded_program: graded_build.program.clone(),
                    wrapper_arguments: tracer.wrapper_arguments,
                    file_names: graded_build.program.traced_file_names(),
                }));
            }
        }
        Ok(None)
    }

    fn find_statement(&self, probe: &Probe) -> Result<Option<Finding>> {
        let graded = probe.graded_outcome;
        let (Some(spot), Some(shape)) = (graded.wrong_spot(), graded.shape()) else {
            return Ok(None);
        };
        let offset = spot
            .offset()
            .map_or(NONE.to_owned(), |found| found.to_string());
        let rerun = self.run(probe, &offset, NONE)?;
        let fails_in_same_way = rerun.outcome.verdict == graded.verdict
            && rerun.outcome.analysis == graded.analysis
            && rerun.outcome.difference() == graded.difference();
        if !fails_in_same_way {
            return Ok(None);
        }
        let Some((role, visit)) = self.reported_statement(&rerun.stderr, spot) else {
            return Ok(None);
        };

        // The call whose result is missing is not the one that returned last.
        if role == Role::ReturnedBefore && matches!(shape, Shape::MissingLines(_)) {
            return Ok(None);
        }
        let values = self.values_at(probe, &visit)?;
        let defect = Defect::WrongOutput(WrongOutput {
            shape,
            role,
            values,
        });
        Ok(Some(Finding::new(defect, Some(visit.place))))
    }

    fn reported_statement(&self, stderr: &str, spot: WrongSpot) -> Option<(Role, Visit)> {
        let has_driver = self.executable.program.driver.is_some();
        if spot == WrongSpot::StoppedShort {
            let role = if has_driver {
                Role::EndedFunction
            } else {
                Role::EndedProgram
            };
            return Some((role, self.visit_of("ended", stderr)?));
        }
        if let Some(visit) = self.visit_of("printed", stderr) {
            return Some((Role::Printed(spot), visit));
        }
        // With no driver, the other code that printed is a line of the student's that is not traced.
        let visit = self.visit_of("returned", stderr).filter(|_| has_driver)?;
        Some((Role::ReturnedBefore, visit))
    }

    /// Runs the program up to a visit, and reads the variables of its statement there.
    fn values_at(&self, probe: &Probe, visit: &Visit) -> Result<Vec<ShownValue>> {
        let stderr = self.run(probe, NONE, &visit.number.to_string())?.stderr;
        if self.visit_of("shown", &stderr).as_ref() != Some(visit) {
            return Ok(Vec::new());
        }
        let values = stderr.lines().filter_map(|line| {
            let (name, value) = line.strip_prefix("fleetgrade-value ")?.split_once('\t')?;
            Some(ShownValue {
                name: text::one_line(name, MAX_NAME_LENGTH),
                text: text::one_line(value, MAX_VALUE_LENGTH),
            })
        });
        Ok(values.take(MAX_VALUES).collect())
    }

    fn run(&self, probe: &Probe, wrong_offset: &str, shown_visit: &str) -> Result<Rerun> {
        let main_file = &self.executable.program.main;
        let traced_files = format!("{main_file}\n{}", self.file_names.join("\n"));
        let mut environment = vec![
            ("FLEETGRADE_WRONG_OFFSET", wrong_offset.to_owned()),
            ("FLEETGRADE_SHOWN_VISIT", shown_visit.to_owned()),
            ("FLEETGRADE_TRACED_FILES", traced_files),
        ];
        if self.has_sanitizers {
            environment.extend(Filling::Zeros.environment());
        }
        let launch = Launch {
            options: self
                .wrapper_arguments
                .iter()
                .map(|&word| word.to_owned())
                .collect(),
            environment,
            has_sanitizers: self.has_sanitizers,
            ..Launch::default()
        };
        probe.rerun(&self.executable.with_launch(launch))
    }

    /// The first report of an event. A program can forge one, so it must name a line with code.
    fn visit_of(&self, event: &str, stderr: &str) -> Option<Visit> {
        let prefix = format!("fleetgrade-trace {event} ");
        let report = stderr.lines().find_map(|line| line.strip_prefix(&prefix))?;
        let mut fields = report.split(' ');
        let number = fields.next()?.parse().ok()?;
        let file_index: usize = fields.next()?.parse().ok()?;
        let place = Place {
            file: self.file_names.get(file_index)?.clone(),
            line: fields.next()?.parse().ok()?,
        };
        let (_name, code) = self.graded_program.name_and_code_at(&place)?;
        let can_be_shown = !code.is_empty() && place.line <= MAX_SHOWN_LINE;
        can_be_shown.then_some(Visit { number, place })
    }
}

/// A tracer that changes no file, as Python's, needs no new build.
fn traced_executable(
    graded_build: &Executable,
    tracer: &OutputTracer,
    shows_values: bool,
) -> Result<Executable> {
    let program = graded_build.program.with_tracer(tracer, shows_values);
    let executable = Executable::new(Arc::new(program), &graded_build.executor);
    if executable.key()? == graded_build.key()? {
        return Ok(graded_build.with_launch(Launch::default()));
    }
    Ok(executable)
}
