//! Tries the tools of the search on a program with known faults.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::checked::{Checked, Filling};
use super::finding::{Defect, Finding};
use super::probe::Probe;
use super::valgrind;
use crate::execute::{Executable, Executor};
use crate::grade::{Outcome, Suite};
use crate::problem::{Case, Problem};
use crate::program::{SelectionHints, the_one_program};
use crate::tree::NamedFile;

const FAULTY: &str =
    "#include <stdlib.h>\nint main(void) { volatile char *own = malloc(1); return own[1] & 0; }\n";

/// Each tool, what it is for, and whether it works here in confinement.
pub fn tools_for_findings(executor: &Arc<Executor>) -> [(&'static str, &'static str, bool); 2] {
    let [sanitizers, valgrind] = try_both(executor).unwrap_or_default();
    [
        (
            "sanitizers",
            "for findings in C and C++, and for @memory-error",
            sanitizers,
        ),
        (
            "valgrind",
            "for unset memory on the heap, and for @leak",
            valgrind,
        ),
    ]
}

fn try_both(executor: &Arc<Executor>) -> Result<[bool; 2]> {
    let folder = executor.machine.workspace()?.folder()?;
    let file = NamedFile {
        name: "faulty.c".to_owned(),
        path: folder.join("faulty.c"),
    };
    std::fs::write(&file.path, FAULTY)?;
    let program = the_one_program(&[file], &executor.languages, SelectionHints::default())?
        .ok()
        .context("there is no C")?;
    let executable = Executable::new(program, executor);
    let case = Case {
        name: String::new(),
        input: Default::default(),
        expected: Default::default(),
    };
    let suite = Suite::new(Problem::default(), vec![case])?;
    let (outcome, limits) = (Outcome::default(), suite.problem.limits.for_run(1.0, 0));
    let probe = Probe {
        judged: &suite.judged[0],
        outcome: &outcome,
        limits,
        is_public: true,
    };
    let sanitized = Checked::build(&executable, &[])?
        .and_then(|checked| checked.run(&probe, Filling::Zeros).ok());
    let is_right = |own: &Finding| own.defect == Defect::BadIndex && own.place.is_some();
    Ok([
        sanitized.is_some_and(|run| run.reports.iter().any(is_right)),
        matches!(valgrind::errors(&executable, &probe), Ok(Some(_))),
    ])
}
