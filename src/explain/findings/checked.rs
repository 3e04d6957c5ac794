//! Makes and runs the checked build of a C or C++ program, which has the compiler's sanitizers
//! turned on. The graded build is the ordinary build, which earned the verdicts. A probe is a case
//! on which the program is run again.
//!
//! In this build, each run chooses the byte that fills uninitialised ("unset") memory. Comparing
//! runs with different fillings shows whether the result depends on unset memory, and on which
//! variable.

use std::sync::Arc;

use anyhow::Result;

use super::finding::{Defect, Finding};
use super::probe::{Probe, Rerun, SAMPLING_DELAY_VARIABLE};
use super::sanitizers;
use super::stack_samples::SAMPLE_MARKER;
use crate::execute::{Executable, Launch};
use crate::files::MIB;
use crate::languages::{
    CompilerWarning, UninitialisedVariable, insert_fill_macros, insert_fill_macros_and_tracer,
    likely_mistake_warnings,
};
use crate::program::{Place, Program, StudentFiles};
use crate::verdict::Verdict;

/// The options for AddressSanitizer, which are joined with colons.
const ASAN_OPTIONS: &[&str] = &[
    // Leaks are left to Valgrind.
    "detect_leaks=0",
    // Aborts and illegal instructions get a stack trace too.
    "handle_abort=1",
    "handle_sigill=1",
    "print_legend=0",
    "print_summary=0",
    // The next three options allow a failed `malloc` and a mismatched `delete`, since the graded
    // build carries on after those too.
    "allocator_may_return_null=1",
    "alloc_dealloc_mismatch=0",
    "new_delete_type_mismatch=0",
    // No stack trace is recorded for each allocation.
    "malloc_context_size=0",
    // The first 16 MiB of each allocation get the byte that is chosen for unset memory.
    "max_malloc_fill_size=16777216",
    // Clang's sanitizers find lines with `llvm-symbolizer`, which is often not installed with it.
    "allow_addr2line=1",
    // A frame is printed as `#0 sum.c:4`.
    "stack_trace_format='#%n %s:%l'",
];

/// From GCC 15 on, the C++ library checks its indices in every unoptimised build, unless this is set.
pub const NO_DEFAULT_ASSERTIONS: &str = "-D_GLIBCXX_NO_ASSERTIONS";

/// A checked build prints this on standard error once the sanitizers have started.
const START_MARKER: &str = "fleetgrade-checking";
/// The stack limit on a tiny input, which is a few small values. Only endless recursion needs more
/// than this on such an input.
const TINY_INPUT_STACK: u64 = 16 * MIB;
/// A checked build is told the index of the variable to fill. This index means all variables.
const ALL_VARIABLES: i64 = -1;

// Garbage in unset memory may send a program into an endless loop. To save waiting for the time
// limit, a run is stopped after `MAX_SLOWDOWN` times the graded run's time, plus a margin.
const MAX_SLOWDOWN: u64 = 30;
const STOP_MARGIN_MS: u64 = 200;

pub struct CheckedBuild {
    pub executable: Executable,
    /// The local variables that are declared without a value, and so can be filled one at a time.
    pub variables: Vec<FillableVariable>,
    pub files: StudentFiles,
    pub has_tracer: bool,
}

pub struct FillableVariable {
    pub file_name: String,
    pub declaration: UninitialisedVariable,
}

/// Says which unset memory is filled with which byte. All other unset memory holds zeros.
#[derive(Clone, Copy)]
pub enum Filling {
    /// All unset memory holds zeros.
    Zeros,
    Everything(u8),
    /// Fills only the variable at this index of `CheckedBuild::variables`.
    OneVariable {
        index: usize,
        byte: u8,
    },
    /// Fills only the memory that comes from `malloc` or `new`.
    Heap(u8),
}

pub struct CheckedRun {
    pub rerun: Rerun,
    /// The errors that the sanitizers reported, in order. A fatal error is last.
    pub reports: Vec<Finding>,
}

impl CheckedBuild {
    /// Builds the graded program again with checks. Returns `None` if the program is not C or C++,
    /// if it has a build command of its own, or if the compiler has no sanitizers.
    pub fn build(graded_build: &Executable, extra_flags: &[&str]) -> Result<Option<Self>> {
        let program = &graded_build.program;
        let support = &program.language.support;
        // The dialect is the language's grammar, which is needed to rewrite the source.
        let Some(dialect) = support.dialect().filter(|_| can_be_rebuilt(program)) else {
            return Ok(None);
        };
        let sanitized_program = program
            .with_checks(&support.diagnostic_checks())
            .with_flags(extra_flags);

        let with_fillings = Self::rewrite(
            graded_build,
            &sanitized_program,
            |source, first_number, _| insert_fill_macros(dialect, source, first_number),
        );
        if try_to_build(&with_fillings.executable)? {
            return Ok(Some(with_fillings));
        }
        // The rewriting may have misread a declaration and broken the code. So the original files
        // are built instead, which still gives the sanitizers' reports.
        let as_written = Self {
            executable: Executable::new(Arc::new(sanitized_program), &graded_build.executor),
            variables: Vec::new(),
            ..with_fillings
        };
        Ok(try_to_build(&as_written.executable)?.then_some(as_written))
    }

    /// Makes a *joint* build, which has the tracer of `wrong_output.rs` too, and so saves a build.
    /// It cannot find the loop in which a program is stuck.
    pub fn build_with_tracer(graded_build: &Executable) -> Result<Option<Self>> {
        let program = &graded_build.program;
        let checks = program.language.support.diagnostic_checks();
        let (Some(dialect), Some(tracer), Some(helper)) = (
            program.language.support.dialect(),
            program.output_tracer(),
            checks.helper_with_tracer,
        ) else {
            return Ok(None);
        };
        // The tracer's braces hide some mistakes from the compiler, so the graded build must warn.
        if !can_be_rebuilt(program) || !graded_build.has_sought_mistakes()? {
            return Ok(None);
        }
        // The tracer's calls would change what a function gives back that lacks its `return`.
        let warnings = likely_mistake_warnings(graded_build.warnings()?);
        if warnings
            .iter()
            .any(|warning| warning.kind == CompilerWarning::NoReturn)
        {
            return Ok(None);
        }

        // This adapts the teacher's files. The student's are then rewritten from their originals.
        let shows_values = false;
        let base = program
            .with_tracer(&tracer, shows_values)
            .with_flags(&checks.flags)
            .with_linked_helper(helper);
        let mut joint = Self::rewrite(graded_build, &base, |source, first_number, file_index| {
            insert_fill_macros_and_tracer(dialect, source, first_number, file_index)
        });
        joint.has_tracer = true;
        Ok(try_to_build(&joint.executable)?.then_some(joint))
    }

    /// Gives `base` the student's files as `insert` rewrites them. That gets a file's text, the
    /// number for its first variable and its index, since both are counted across all files.
    fn rewrite(
        graded_build: &Executable,
        base: &Program,
        insert: impl Fn(&str, usize, usize) -> (String, Vec<UninitialisedVariable>),
    ) -> Self {
        let files = graded_build.program.student_files();
        let mut program = base.clone();
        let mut variables = Vec::new();
        let StudentFiles(sources) = &files;
        for (file_index, (file_name, source)) in sources.iter().enumerate() {
            let (new_source, declarations) = insert(source, variables.len(), file_index);
            program = program.with_source(file_name, new_source);
            for declaration in declarations {
                variables.push(FillableVariable {
                    file_name: file_name.clone(),
                    declaration,
                });
            }
        }
        Self {
            executable: Executable::new(Arc::new(program), &graded_build.executor),
            variables,
            files,
            has_tracer: false,
        }
    }

    pub fn run(&self, probe: &Probe, filling: Filling) -> Result<CheckedRun> {
        let mut environment = filling.environment();
        // After this delay, the build prints a few samples of its call stack, and then stops
        // itself.
        environment.push((SAMPLING_DELAY_VARIABLE, stop_delay_ms(probe).to_string()));
        let launch = Launch {
            stack: Some(stack_limit(probe)),
            environment,
            has_sanitizers: true,
            ..Launch::default()
        };
        let rerun = probe.rerun(&self.executable.with_launch(launch))?;
        let reports = sanitizers::parse_reports(&rerun.stderr, &self.files);
        Ok(CheckedRun { rerun, reports })
    }
}

impl Filling {
    /// The environment variables that make a checked build use this filling.
    pub fn environment(self) -> Vec<(&'static str, String)> {
        let stack_byte = match self {
            Self::Everything(byte) | Self::OneVariable { byte, .. } => byte,
            Self::Zeros | Self::Heap(_) => 0,
        };
        let heap_byte = match self {
            Self::Everything(byte) | Self::Heap(byte) => byte,
            Self::Zeros | Self::OneVariable { .. } => 0,
        };
        let variable_index = match self {
            Self::OneVariable { index, .. } => index as i64,
            _ => ALL_VARIABLES,
        };

        // The numbers are padded to three digits, so that the environment always has the same size.
        // The stack starts below the environment, so another size would move every local variable.
        // A program that prints an address would then seem to depend on the filling.
        let fixed_options = ASAN_OPTIONS.join(":");
        let asan_options = format!("{fixed_options}:malloc_fill_byte={heap_byte:03}");
        vec![
            ("ASAN_OPTIONS", asan_options),
            ("UBSAN_OPTIONS", "print_stacktrace=1".to_owned()),
            ("FLEETGRADE_FILLING", format!("{stack_byte:03}")),
            ("FLEETGRADE_VARIABLE", format!("{variable_index:03}")),
        ]
    }
}

impl CheckedRun {
    pub fn sanitizers_started(&self) -> bool {
        self.rerun.stderr.contains(START_MARKER)
    }

    /// Whether the program was stopped for running too long. A checked build prints samples of its
    /// call stack just before it stops itself.
    pub fn was_stopped(&self) -> bool {
        self.rerun.stderr.contains(SAMPLE_MARKER)
    }

    /// Whether two runs have the same verdict and output. Runs that crashed must also have the same
    /// error at the same place.
    pub fn behaves_like(&self, other_run: &Self) -> bool {
        // The output of a stopped program depends on the moment of stopping, so it is not compared.
        if self.was_stopped() || other_run.was_stopped() {
            return self.was_stopped() && other_run.was_stopped();
        }
        let verdict = self.rerun.outcome.verdict;
        if verdict != other_run.rerun.outcome.verdict {
            return false;
        }
        if self.rerun.stdout != other_run.rerun.stdout {
            return false;
        }
        let have_both_crashed = verdict == Verdict::Re;
        if have_both_crashed {
            return self.last_error() == other_run.last_error();
        }
        true
    }

    fn last_error(&self) -> Option<(&Defect, Option<&Place>)> {
        let report = self.reports.last()?;
        Some((&report.defect, report.place.as_ref()))
    }
}

/// Whether this is C or C++ that fleetgrade compiles itself, and so can compile with other flags.
pub fn can_be_rebuilt(program: &Program) -> bool {
    let checks = program.language.support.diagnostic_checks();
    let is_c_or_cpp = checks.manages_own_memory;
    // A program with its own build, such as a makefile, runs in the folder that this build left.
    let has_custom_build = program.run_folder.is_build_output;
    is_c_or_cpp && !has_custom_build
}

/// Returns an executable of the same program for Valgrind, with line numbers and no optimisation.
pub fn executable_for_valgrind(graded_build: &Executable) -> Executable {
    // Valgrind before 3.20 cannot read the newer format of line numbers, as Clang writes it.
    let flags = ["-O0", "-gdwarf-4", NO_DEFAULT_ASSERTIONS];
    let program = graded_build.program.with_flags(&flags);
    Executable::new(Arc::new(program), &graded_build.executor)
}

/// Builds the executable if that has not been done yet, and says whether the build succeeded.
pub fn try_to_build(executable: &Executable) -> Result<bool> {
    let compile_error = executable.compile_error()?;
    Ok(compile_error.is_none())
}

/// The milliseconds after which a checked run prints samples of its stack and stops.
fn stop_delay_ms(probe: &Probe) -> u64 {
    if probe.hit_a_limit() {
        // The graded run never finished, so its time says nothing about how long a run needs.
        probe.sampling_delay_ms()
    } else {
        MAX_SLOWDOWN * probe.graded_outcome.cpu_ms + STOP_MARGIN_MS
    }
}

/// The stack must overflow before the memory limit is reached, or else the run is killed without a
/// report.
fn stack_limit(probe: &Probe) -> u64 {
    if probe.is_tiny() {
        TINY_INPUT_STACK
    } else {
        probe.limits.memory
    }
}
