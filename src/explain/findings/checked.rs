//! The checked build of a C or C++ program. Each run says what its unset memory holds, so that one build
//! shows whether the result depends on any, and on which variable.

use std::sync::Arc;

use anyhow::Result;

use super::finding::Finding;
use super::probe::{Probe, Rerun};
use super::sanitizers;
use crate::execute::{Executable, Launch};
use crate::languages::{BareVariable, with_fills};
use crate::program::StudentFiles;

const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:print_summary=0:\
    allocator_may_return_null=1:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:malloc_context_size=0:\
    max_malloc_fill_size=16777216:stack_trace_format='#%n %s:%l'";
/// In KiB. Recursion on a tiny input that passes this has no end.
const SMALL_STACK: u64 = 16 << 10;

pub struct Checked {
    pub executable: Executable,
    /// Each with its file.
    pub variables: Vec<(String, BareVariable)>,
    pub files: StudentFiles,
}

/// The byte that some unset memory holds. The rest holds zeros.
#[derive(Clone, Copy)]
pub enum Filling {
    Zeros,
    Everything(u8),
    Variable(usize, u8),
    Heap(u8),
}

pub struct CheckedRun {
    pub rerun: Rerun,
    pub reports: Vec<Finding>,
}

impl Checked {
    /// `None` for another language, for a build that is not ours, and where the compiler has no sanitizers.
    pub fn build(graded: &Executable, more_flags: &[&str]) -> Result<Option<Self>> {
        let (program, files) = (&graded.program, graded.program.student_files());
        let (checks, dialect) = (
            program.language.support.checks(),
            program.language.support.dialect(),
        );
        let Some(dialect) = dialect.filter(|_| checks.is_native && !program.run_folder.is_built)
        else {
            return Ok(None);
        };
        let plain = program.with_checks(&checks).with_flags(more_flags);
        let (mut filled, mut variables) = (plain.clone(), Vec::new());
        for (name, text) in &files.0 {
            let (text, own) = with_fills(dialect, text, variables.len());
            variables.extend(own.into_iter().map(|variable| (name.clone(), variable)));
            filled = filled.with_source(name, text);
        }
        // Our reading of a declaration may be wrong, and then the file does not compile.
        for (program, variables) in [(filled, variables), (plain, Vec::new())] {
            let executable = Executable::new(Arc::new(program), &graded.executor);
            if executable.rejection()?.is_none() {
                return Ok(Some(Self {
                    executable,
                    variables,
                    files,
                }));
            }
        }
        Ok(None)
    }

    pub fn run(&self, probe: &Probe, filling: Filling) -> Result<CheckedRun> {
        let (variable, on_stack, on_heap) = match filling {
            Filling::Zeros => (-1, 0, 0),
            Filling::Everything(byte) => (-1, byte, byte),
            Filling::Variable(position, byte) => (position as i64, byte, 0),
            Filling::Heap(byte) => (-1, 0, byte),
        };
        // The stack must end before the memory does, or the run is stopped with no report.
        let stack = if probe.is_tiny() {
            SMALL_STACK
        } else {
            probe.limits.memory >> 10
        };
        let mut sampling = probe.sampling_delay();
        // Other memory may send a program into a loop, which must not cost a whole time limit each time.
        if !probe.ran_away() {
            sampling.1 = (200 + 30 * probe.outcome.cpu_ms).to_string();
        }
        let launch = Launch {
            before: [
                "/bin/sh",
                "-c",
                &format!("ulimit -s {stack}; exec \"$@\""),
                "sh",
            ]
            .map(str::to_owned)
            .into(),
            // Of one length in every run, or the stack would move, and a printed address with it.
            environment: vec![
                (
                    "ASAN_OPTIONS",
                    format!("{ASAN_OPTIONS}:malloc_fill_byte={on_heap:03}"),
                ),
                ("UBSAN_OPTIONS", "print_stacktrace=1".to_owned()),
                ("FLEETGRADE_FILLING", format!("{on_stack:03}")),
                ("FLEETGRADE_VARIABLE", format!("{variable:03}")),
                sampling,
            ],
            ..Launch::default()
        };
        let rerun = probe.rerun(&self.executable.launched(launch))?;
        Ok(CheckedRun {
            reports: sanitizers::reports(&rerun.stderr, &self.files),
            rerun,
        })
    }
}

impl CheckedRun {
    /// False if the sanitizers could not start.
    pub fn has_started(&self) -> bool {
        self.rerun.stderr.contains("fleetgrade-checking")
    }

    pub fn was_stopped(&self) -> bool {
        self.rerun.stderr.contains("fleetgrade-sample")
    }

    /// How far a stopped program got is chance, so its output does not count.
    pub fn is_like(&self, other: &Self) -> bool {
        let fatal = |own: &Self| {
            own.reports
                .last()
                .map(|last| (last.defect.clone(), last.place.clone()))
        };
        match (self.was_stopped(), other.was_stopped()) {
            (false, false) => {
                let has_crashed = self.rerun.outcome.verdict == crate::verdict::Verdict::Re;
                self.rerun.stdout == other.rerun.stdout
                    && self.rerun.outcome.verdict == other.rerun.outcome.verdict
                    && (!has_crashed || fatal(self) == fatal(other))
            }
            (own, others) => own == others,
        }
    }
}
