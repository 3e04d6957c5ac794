//! Checks for `fleetgrade doctor` that the sanitizers and Valgrind work inside the sandbox, by
//! trying them on a program with a known fault.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::checked::{CheckedBuild, Filling};
use super::finding::Defect;
use super::probe::{Probe, base_limits};
use super::valgrind;
use crate::execute::{Executable, Executor};
use crate::grade::{Outcome, Suite};
use crate::problem::{Case, Problem};
use crate::program::{SelectionHints, select_single_program};
use crate::tree::NamedFile;

const FAULTY_FILE_NAME: &str = "faulty.c";
/// This program reads past the end of an allocation.
const FAULTY_SOURCE: &str = "\
#include <stdlib.h>
int main(void) { volatile char *bytes = malloc(1); return bytes[1] & 0; }
";

#[derive(Default)]
struct WorkingTools {
    sanitizers: bool,
    valgrind: bool,
}

/// Returns each tool's name, what the tool is used for, and whether it works on this machine.
pub fn check_debugging_tools(executor: &Arc<Executor>) -> [(&'static str, &'static str, bool); 2] {
    let working_tools = try_tools(executor).unwrap_or_default();
    [
        (
            "sanitizers",
            // A finding is a line at which a program goes wrong. `@memory-error` and `@leak` are
            // faults that a teacher's rule can forbid.
            "for findings in C and C++, and for @memory-error",
            working_tools.sanitizers,
        ),
        (
            "valgrind",
            "for unset memory on the heap, and for @leak",
            working_tools.valgrind,
        ),
    ]
}

fn try_tools(executor: &Arc<Executor>) -> Result<WorkingTools> {
    let folder = executor.machine.workspace()?.create_folder()?;
    let file = NamedFile {
        name: FAULTY_FILE_NAME.to_owned(),
        path: folder.join(FAULTY_FILE_NAME),
    };
    std::fs::write(&file.path, FAULTY_SOURCE)?;
    let selection = select_single_program(&[file], &executor.languages, SelectionHints::default())?;
    // The selection is itself a `Result`. It is an error if C is not set up as a language.
    let program = selection.ok().context("there is no C")?;
    let executable = Executable::new(program, executor);

    // The tools run a program on a probe, which is a case with its limits. The faulty program reads
    // no input, so the case and the probe's other fields are mere placeholders.
    let empty_case = Case::default();
    let suite = Suite::new(Problem::default(), vec![empty_case])?;
    let probe = Probe {
        judged_case: &suite.judged_cases[0],
        graded_outcome: &Outcome::default(),
        limits: base_limits(&suite.problem),
        is_public: true,
        is_shrunk: false,
    };
    Ok(WorkingTools {
        sanitizers: sanitizers_find_the_fault(&executable, &probe)?,
        valgrind: valgrind_finishes(&executable, &probe),
    })
}

fn sanitizers_find_the_fault(executable: &Executable, probe: &Probe) -> Result<bool> {
    // A checked build is the program, compiled again with the sanitizers.
    let no_extra_flags = [];
    let Some(checked_build) = CheckedBuild::build(executable, &no_extra_flags)? else {
        return Ok(false);
    };
    // The filling says what memory holds before the program sets it, which does not matter here.
    let Ok(run) = checked_build.run(probe, Filling::Zeros) else {
        return Ok(false);
    };
    Ok(run
        .reports
        .iter()
        .any(|report| report.defect == Defect::BadIndex && report.place.is_some()))
}

/// Whether Valgrind can run the program to its end, whatever errors it reports.
fn valgrind_finishes(executable: &Executable, probe: &Probe) -> bool {
    matches!(valgrind::run(executable, probe), Ok(Some(_errors)))
}
