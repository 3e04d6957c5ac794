//! Chooses and builds precompiled C++ headers, which make a class's programs compile faster.
//!
//! Here a header is a list of `#include` lines that is compiled once, ahead of the programs. A
//! header *serves* a program if the program starts with exactly those lines in that order. Only
//! such programs use the header, so it cannot change what a program means.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::toolchain::Toolchain;
use crate::program::Program;
use crate::sandbox::{Ending, Limits, Runner, TemporaryFolder};

/// A header is worth building if this many programs use it. The time that they save then repays the
/// time of the build.
const USES_TO_REPAY: usize = 4;
/// A header that extends a more widely used header needs this many uses. For example, if
/// `[iostream]` is precompiled anyway, then `[iostream, vector]` saves only the time for `vector`.
const USES_TO_REPAY_LONGER_HEADER: usize = 12;
/// The number of headers is limited because each takes up to 150 MB of the scratch disk.
const MAX_HEADERS: usize = 8;
const FILE_NAME: &str = "start.h";
const PRECOMPILED_FILE_NAME: &str = "start.h.gch";

pub struct PrecompiledHeader {
    /// The names of the included files, such as `iostream`.
    includes: Vec<String>,
    toolchain: Arc<Toolchain>,
    /// This is set by the first build. It then holds the folder of the built header, or `None` if
    /// the build failed.
    folder: OnceLock<Option<TemporaryFolder>>,
}

/// Chooses the headers that are worth building for these programs. The slowest to build are first.
pub fn choose(programs: &[&Program], toolchain: &Arc<Toolchain>) -> Vec<PrecompiledHeader> {
    // With an option such as `-I` or `-isystem`, a student's file could take the place of a
    // library's header. A precompiled header would then give the wrong file.
    let build_command = &toolchain.build;
    let has_include_option = build_command
        .iter()
        .any(|word| word.to_lowercase().starts_with("-i"));
    if !toolchain.is_gcc || has_include_option {
        return Vec::new();
    }

    let use_counts = count_uses(programs);
    // Each list of includes that some program starts with is considered as a header.
    let mut longest_first: Vec<&[String]> = use_counts.keys().copied().collect();
    longest_first.sort_by_key(|includes| Reverse(includes.len()));

    let mut chosen: Vec<&[String]> = Vec::new();
    for includes in longest_first {
        // A program that a longer chosen header already serves gains nothing from this header.
        let mut use_count = 0;
        for program in programs {
            let is_served_already = chosen.iter().any(|longer| serves(longer, program));
            if serves(includes, program) && !is_served_already {
                use_count += 1;
            }
        }

        let has_slow_include = includes.iter().any(|name| is_slow_to_compile(name));
        if has_slow_include && use_count >= uses_needed(includes, &use_counts) {
            chosen.push(includes);
        }
    }

    // Headers that start with the whole library come first, and then the most used.
    chosen.sort_by_key(|includes| {
        (
            Reverse(is_whole_library(&includes[0])),
            Reverse(use_counts[includes]),
        )
    });
    chosen.truncate(MAX_HEADERS);
    chosen
        .into_iter()
        .map(|includes| PrecompiledHeader {
            includes: includes.to_vec(),
            toolchain: toolchain.clone(),
            folder: OnceLock::new(),
        })
        .collect()
}

/// How many programs must use a header of these includes for it to be worth building.
fn uses_needed(includes: &[String], use_counts: &BTreeMap<&[String], usize>) -> usize {
    // For `[iostream, vector]`, the shorter header that it extends is `[iostream]`.
    let first_include_alone = &includes[..1];
    let extends_more_popular_header = use_counts[first_include_alone] > use_counts[includes];
    if extends_more_popular_header {
        USES_TO_REPAY_LONGER_HEADER
    } else {
        USES_TO_REPAY
    }
}

/// The index of the longest header that serves the program.
pub fn index_of_best_header(headers: &[PrecompiledHeader], program: &Program) -> Option<usize> {
    (0..headers.len())
        .filter(|&index| serves(&headers[index].includes, program))
        .max_by_key(|&index| headers[index].includes.len())
}

/// Counts the programs that start with each list of includes. A program that includes `iostream`
/// and then `vector` counts for both `[iostream]` and `[iostream, vector]`.
fn count_uses<'a>(programs: &[&'a Program]) -> BTreeMap<&'a [String], usize> {
    let mut use_counts = BTreeMap::new();
    for program in programs {
        let includes = &program.plan.leading_includes;
        for length in 1..=includes.len() {
            *use_counts.entry(&includes[..length]).or_default() += 1;
        }
    }
    use_counts
}

fn serves(includes: &[String], program: &Program) -> bool {
    program.plan.leading_includes.starts_with(includes)
}

/// Whether this is a C++ header such as `vector`, and not a C header such as `stdio.h`.
fn is_slow_to_compile(include: &str) -> bool {
    !include.ends_with(".h") || is_whole_library(include)
}

/// Whether this is a header such as `bits/stdc++.h`, which includes the whole standard library.
fn is_whole_library(include: &str) -> bool {
    include.starts_with("bits/")
}

impl PrecompiledHeader {
    /// Builds the header, unless an earlier call did. Returns the file to pass to the compiler's
    /// option `-include`, or `None` if the build failed.
    pub fn build_once(&self, runner: &Runner, limits: Limits) -> Option<PathBuf> {
        let folder = self.folder.get_or_init(|| self.build(runner, limits));
        Some(folder.as_ref()?.join(FILE_NAME))
    }

    fn build(&self, runner: &Runner, limits: Limits) -> Option<TemporaryFolder> {
        let folder = runner.workspace().create_folder().ok()?;
        let source: String = self
            .includes
            .iter()
            .map(|name| format!("#include <{name}>\n"))
            .collect();
        std::fs::write(folder.join(FILE_NAME), source).ok()?;

        // A header works only with the flags that it was built with.
        let inputs = ["-xc++-header", FILE_NAME];
        let command = self
            .toolchain
            .command_to_compile(&inputs, PRECOMPILED_FILE_NAME);
        let mut job = self.toolchain.job(command, limits);
        job.folder = Some(folder.to_owned());
        let no_input = b"";
        let finished = runner.run(&job, no_input).ok()?;
        (finished.ending == Ending::SUCCESS).then_some(folder)
    }
}
