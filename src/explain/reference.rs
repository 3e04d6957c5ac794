//! Checks that the answers of a reference solution do not rest on undefined behaviour.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use crate::execute::Executable;
use crate::files::MIB;
use crate::grade::{JudgedCase, Suite};
use crate::sandbox::{Limits, Wanted, without_scratch_paths};
use crate::text;

/// The smallest case on which sanitizers stop the solution, with what they say. `None` also where the
/// language or this machine has none.
pub fn undefined_behaviour<'a>(
    reference: &Executable,
    suite: &'a Suite,
) -> Result<Option<(&'a str, String)>> {
    let flags = reference.program.language.support.sanitizer_flags();
    let checked = Executable::new(Arc::new(reference.program.with_flags(flags)), &reference.executor);
    if flags.is_empty() || checked.rejection()?.is_some() {
        return Ok(None);
    }
    let complaint = |judged: &JudgedCase| {
        let limits =
            Limits { memory: 4096 * MIB, ..suite.problem.limits.for_run(10.0, judged.case.expected.size()) };
        let said = without_scratch_paths(&checked.run(&judged.case.input, limits, Wanted::Nothing)?.stderr);
        let is_complaint =
            |line: &&str| line.contains(": runtime error: ") || line.starts_with("SUMMARY: Address");
        let line = String::from_utf8_lossy(&said).lines().find(is_complaint).map(str::to_owned);
        Ok(line.map(|line| {
            text::one_line(reference.program.with_own_names(line.trim_start_matches("SUMMARY: ")), 200)
        }))
    };
    let on_case = |&at: &usize| {
        let judged = &suite.judged[at];
        let said = checked.key().and_then(|key| {
            reference
                .executor
                .machine
                .cache
                .remember(&key.then(("sanitized", &judged.key)), || complaint(judged))
        });
        said.map(|said| said.map(|said| (judged.case.name.as_str(), said))).transpose()
    };
    suite.by_size.par_iter().find_map_first(on_case).transpose()
}
