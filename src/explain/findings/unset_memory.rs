//! Finds which uninitialised ("unset") memory a C or C++ program's result depends on.
//!
//! The program is run with garbage in one variable at a time, and zeros in all other unset memory.
//! If the result changes, that variable is read before it is set.

use anyhow::Result;

use super::checked::{CheckedBuild, CheckedRun, FillableVariable, Filling};
use super::finding::{Defect, Finding};
use super::probe::Probe;
use super::valgrind;
use crate::execute::Executable;
use crate::program::Place;

/// Only this many variables are tried, since each costs one run of the program.
const MAX_VARIABLES_TRIED: usize = 60;
const MAX_VARIABLES_REPORTED: usize = 2;

pub struct UnsetMemorySearch<'a> {
    /// A special build of the program, in which unset memory can be filled with a chosen byte.
    pub checked_build: &'a CheckedBuild,
    /// The build for Valgrind, which has no sanitizers.
    pub unoptimised_build: &'a Executable,
    /// The case on which the program is run.
    pub probe: &'a Probe<'a>,
    /// The run in which all unset memory held zeros.
    pub zeros_run: &'a CheckedRun,
    /// A byte that is known to change the result when all unset memory holds it.
    pub garbage_byte: u8,
}

impl UnsetMemorySearch<'_> {
    /// Finds the lines that read unset variables. If no variable changes the result, it looks for a
    /// line that reads unset memory on the heap, such as a block from `malloc`.
    pub fn find_unset_reads(&self) -> Result<Vec<Finding>> {
        let byte = self.garbage_byte;
        let mut findings = Vec::new();
        let variables = self
            .checked_build
            .variables
            .iter()
            .take(MAX_VARIABLES_TRIED);
        for (index, variable) in variables.enumerate() {
            if self.rerun_gives_other_result(Filling::OneVariable { index, byte })? {
                findings.push(unset_variable_finding(variable));
            }
            if findings.len() == MAX_VARIABLES_REPORTED {
                break;
            }
        }

        // Only Valgrind can tell which line reads unset memory on the heap.
        if findings.is_empty()
            && self.rerun_gives_other_result(Filling::Heap(byte))?
            && let Some(error) = valgrind::run_for_first_error(self.unoptimised_build, self.probe)?
        {
            findings.push(error);
        }
        Ok(findings)
    }

    /// Runs the program with this filling of its unset memory, and compares with the run on zeros.
    fn rerun_gives_other_result(&self, filling: Filling) -> Result<bool> {
        let run = self.checked_build.run(self.probe, filling)?;
        Ok(!run.behaves_like(self.zeros_run))
    }
}

/// Makes the finding for an unset variable. Its line is where the variable is first read if that is
/// known, and otherwise where the variable is declared.
fn unset_variable_finding(variable: &FillableVariable) -> Finding {
    let declaration = &variable.declaration;
    let defect = Defect::UnsetVariable {
        name: declaration.name.clone(),
        declared_on: declaration.line,
        is_array_or_struct: declaration.is_array_or_struct,
    };
    let place = Place {
        file: variable.file_name.clone(),
        line: declaration.first_read.unwrap_or(declaration.line),
    };
    Finding::new(defect, Some(place))
}
