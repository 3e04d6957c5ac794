//! Compiles a scratch copy in confinement.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::command::ScratchCopy;
use super::rejection;
use crate::files::{self, MIB};
use crate::languages::{BINARY, Concession};
use crate::sandbox::{Ending, Limit, Limits, Runner, without_scratch_paths};
use crate::switches::{is_disabled, trace};
use crate::text;

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    idle: Duration::from_secs(15),
    memory: 2048 * MIB,
    output: 8 * MIB,
};

/// What a student's own build may leave for the runs, apart from its by-products.
const PROJECT_LIMIT: (usize, u64) = (2000, 48 * MIB);
const BY_PRODUCTS: &[&str] = &[".o", ".a", ".d", ".gch", ".rlib", ".rmeta"];

#[derive(Clone, Serialize, Deserialize)]
pub enum Compiled {
    Built(Remarks),
    /// The program's own fault, with the compiler's message.
    Rejected(String),
}

/// What there is to say of a build that worked.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Remarks {
    pub concession: Option<Concession>,
    pub warnings: String,
}

impl Compiled {
    fn built(concession: Option<Concession>, stderr: &[u8]) -> Self {
        let warnings = String::from_utf8_lossy(&without_scratch_paths(stderr)).into_owned();
        Self::Built(Remarks {
            concession,
            warnings,
        })
    }
}

/// `header` is a precompiled one that the program starts with.
pub fn compile(copy: &ScratchCopy, runner: &Runner, header: Option<&Path>) -> Result<Compiled> {
    if let Some((needed, installed)) = copy.program.plan.least_release.zip(copy.toolchain.release) {
        let name = &copy.program.language.name;
        ensure!(
            needed <= installed,
            "it needs {name} {needed}, and this machine has {installed}; install a newer one"
        );
    }
    if copy.toolchain.build.is_empty() {
        return Ok(Compiled::Built(Remarks::default()));
    }
    if let Some(stderr) = compile_with_shortcuts(copy, runner, header)? {
        return Ok(Compiled::built(None, &stderr));
    }
    // Only the plain command may reject a program, and the first attempt is the one that the student meant.
    let mut first_failure = None;
    for attempt in &copy.program.plan.attempts {
        let finished = runner.run(&copy.build_job(attempt, LIMITS), b"")?;
        if finished.ending == Ending::SUCCESS {
            return Ok(Compiled::built(attempt.concession, &finished.stderr));
        }
        finished.rule_out_the_machine()?;
        ensure!(
            finished.ending != Ending::Over(Limit::Idle)
                || runner.confinement().facilities.sampling,
            "the build seemed to sleep, which this system cannot tell from a busy machine; grade again"
        );
        if matches!(
            first_failure.get_or_insert(finished).ending,
            Ending::Over(_)
        ) {
            break;
        }
    }
    Ok(Compiled::Rejected(rejection::message(
        &first_failure.context("there is nothing to build")?,
        copy,
    )?))
}

/// What the compiler said, if there are any and the build worked.
fn compile_with_shortcuts(
    copy: &ScratchCopy,
    runner: &Runner,
    header: Option<&Path>,
) -> Result<Option<Vec<u8>>> {
    let mut job = copy.build_job(&copy.program.plan.attempts[0], LIMITS);
    let mut shortcuts = Vec::new();
    if let Some(header) = header {
        job.readable.push(files::folder_of(header).to_owned());
        job.arguments
            .extend(["-include".to_owned(), header.display().to_string()]);
        shortcuts.push("headers");
    }
    let has_gold = cfg!(target_os = "linux")
        && !is_disabled("linker")
        && Path::new("/usr/bin/ld.gold").exists();
    if has_gold
        && copy.toolchain.is_gcc
        && !job
            .arguments
            .iter()
            .any(|word| word.starts_with("-fuse-ld"))
    {
        job.arguments.push("-fuse-ld=gold".to_owned());
        shortcuts.push("linker");
    }
    let finished = (!shortcuts.is_empty())
        .then(|| runner.run(&job, b""))
        .transpose()?;
    let built = finished.filter(|own| own.ending == Ending::SUCCESS);
    Ok(built
        .inspect(|_| shortcuts.into_iter().for_each(trace))
        .map(|own| own.stderr))
}

/// Makes a built copy ready to run. Returns a message if the build left it unsafe or unfit.
pub fn finish(copy: &mut ScratchCopy) -> Option<String> {
    if copy.program.run_folder.is_built {
        return finish_project(copy);
    }
    let runnable = [BINARY, &copy.program.main];
    // We act on these files unconfined, and a build such as `make` could have made them links.
    for name in runnable
        .into_iter()
        .chain(copy.program.run_folder.files.values().map(String::as_str))
    {
        if copy
            .folder
            .join(name)
            .canonicalize()
            .is_ok_and(|real| !real.starts_with(&*copy.folder))
        {
            return Some(format!(
                "error: the build made {} a link out of its folder",
                text::one_line(name, 80)
            ));
        }
    }
    // A confined linker cannot set the bit, and an upload loses it.
    for name in runnable {
        let _ = fs::set_permissions(copy.folder.join(name), fs::Permissions::from_mode(0o700));
    }
    None
}

/// Lists the plain files of a student's own build, which every run gets a copy of.
fn finish_project(copy: &mut ScratchCopy) -> Option<String> {
    let mut bytes = 0;
    for entry in walkdir::WalkDir::new(&*copy.folder).into_iter().flatten() {
        let name = entry
            .path()
            .strip_prefix(&*copy.folder)
            .ok()?
            .to_string_lossy();
        if entry.file_type().is_file() && !BY_PRODUCTS.iter().any(|end| name.ends_with(end)) {
            bytes += entry.metadata().map_or(0, |own| own.len());
            copy.built_files.push(name.into_owned());
        }
    }
    let (most_files, most_bytes) = PROJECT_LIMIT;
    if copy.built_files.len() > most_files || bytes > most_bytes {
        return Some(format!(
            "error: the build left more than {most_files} files or {} MiB",
            most_bytes / MIB
        ));
    }
    let started = copy.toolchain.run[0].trim_start_matches("./");
    let is_missing =
        !started.starts_with(['/', '{']) && !copy.built_files.iter().any(|name| name == started);
    is_missing.then(|| format!("error: the build made no program named {started}"))
}
