//! Precompiled headers. One stands in only for the includes that a program starts with, in its order.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::placeholders;
use super::toolchain::Toolchain;
use crate::program::Program;
use crate::sandbox::{Ending, Folder, Job, Limits, Runner};

/// Building a header costs about what this many uses of it save.
const USES_TO_REPAY: usize = 4;
/// A longer list saves less over its own start, so it needs more uses.
const USES_TO_EXTEND: usize = 12;
/// Each takes up to 150 MB of the scratch disk.
const MOST_HEADERS: usize = 8;

pub struct Precompiled {
    includes: Vec<String>,
    toolchain: Arc<Toolchain>,
    built: OnceLock<Option<Folder>>,
}

/// The headers that repay their building for these programs, the slowest to build first.
pub fn choose(programs: &[&Program], toolchain: &Arc<Toolchain>) -> Vec<Precompiled> {
    // With folders of its own to search, a student's file could stand where a library's does.
    if !toolchain.is_gcc
        || toolchain
            .build
            .iter()
            .any(|word| word.to_lowercase().starts_with("-i"))
    {
        return Vec::new();
    }
    let mut uses: BTreeMap<&[String], usize> = BTreeMap::new();
    for includes in programs
        .iter()
        .map(|program| &program.plan.leading_includes)
    {
        (1..=includes.len()).for_each(|length| *uses.entry(&includes[..length]).or_default() += 1);
    }
    let mut chosen: Vec<&[String]> = Vec::new();
    let mut by_length: Vec<&[String]> = uses.keys().copied().collect();
    by_length.sort_by_key(|includes| std::cmp::Reverse(includes.len()));
    for includes in by_length {
        let serves = |header: &[String], program: &Program| {
            program.plan.leading_includes.starts_with(header)
        };
        let unserved = programs
            .iter()
            .filter(|p| serves(includes, p) && !chosen.iter().any(|c| serves(c, p)))
            .count();
        let has_rivals = uses[includes] < uses[&includes[..1]];
        let is_heavy = includes
            .iter()
            .any(|name| !name.ends_with(".h") || name.starts_with("bits/"));
        if is_heavy
            && unserved
                >= if has_rivals {
                    USES_TO_EXTEND
                } else {
                    USES_TO_REPAY
                }
        {
            chosen.push(includes);
        }
    }
    chosen.sort_by_key(|includes| {
        (
            !includes[0].starts_with("bits/"),
            std::cmp::Reverse(uses[includes]),
        )
    });
    let header = |includes: &[String]| Precompiled {
        includes: includes.to_vec(),
        toolchain: toolchain.clone(),
        built: OnceLock::new(),
    };
    chosen.into_iter().take(MOST_HEADERS).map(header).collect()
}

/// The position of the longest header that a program starts with.
pub fn best_for(headers: &[Precompiled], program: &Program) -> Option<usize> {
    let fits = |at: &usize| {
        program
            .plan
            .leading_includes
            .starts_with(&headers[*at].includes)
    };
    (0..headers.len())
        .filter(fits)
        .max_by_key(|&at| headers[at].includes.len())
}

impl Precompiled {
    /// The file to pass to `-include`. It is built on the first call; `None` if that failed.
    pub fn file(&self, runner: &Runner, limits: Limits) -> Option<PathBuf> {
        Some(
            self.built
                .get_or_init(|| self.build(runner, limits))
                .as_ref()?
                .join("start.h"),
        )
    }

    fn build(&self, runner: &Runner, limits: Limits) -> Option<Folder> {
        let folder = runner.workspace().folder().ok()?;
        let text: String = self
            .includes
            .iter()
            .map(|name| format!("#include <{name}>\n"))
            .collect();
        std::fs::write(folder.join("start.h"), text).ok()?;
        let as_header = ["-c", "-xc++-header", "start.h"]
            .map(str::to_owned)
            .to_vec();
        let mut values = vec![
            ("{sources}", as_header.clone()),
            ("{main}", as_header),
            ("{binary}", vec!["start.h.gch".to_owned()]),
        ];
        values.extend(
            self.toolchain
                .placeholders
                .iter()
                .map(|(name, word)| (*name, vec![word.clone()])),
        );
        let command = placeholders::expand(&self.toolchain.build, &values);
        let job = Job {
            folder: Some(folder.to_owned()),
            ..self.toolchain.job(command, limits)
        };
        (runner.run(&job, b"").ok()?.ending == Ending::SUCCESS).then_some(folder)
    }
}
