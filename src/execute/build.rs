//! Compiles a program's scratch copy (its files in a temporary folder) in the sandbox, and gets the
//! result ready to run.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::rejection;
use super::scratch_copy::ScratchCopy;
use crate::files::{self, MIB};
use crate::languages::{BUILT_NAME, Concession};
use crate::sandbox::{Ending, Limit, Limits, Runner, without_scratch_paths};
use crate::switches::{is_disabled, trace};
use crate::text;

pub const BUILD_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    idle: Duration::from_secs(15),
    memory: 2048 * MIB,
    output: 8 * MIB,
};

/// How much a student's own build, such as a Makefile, may leave for the runs.
const MAX_PROJECT_FILES: usize = 2000;
const MAX_PROJECT_BYTES: u64 = 48 * MIB;
/// The endings of the intermediate files of such a build, which no run needs.
const BY_PRODUCTS: &[&str] = &[".o", ".a", ".d", ".gch", ".rlib", ".rmeta"];
const MAX_SHOWN_NAME_LENGTH: usize = 80;

/// The compiler's answer.
#[derive(Clone, Serialize, Deserialize)]
pub enum Compiled {
    Built(Remarks),
    /// The program is at fault, and this is the compiler's message.
    Rejected(String),
}

/// What there is to say about a build that worked.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Remarks {
    /// The unusual way of building that the program needed, if any.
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

/// Compiles the program. `header` is a precompiled header of the includes that it starts with.
pub fn compile(copy: &ScratchCopy, runner: &Runner, header: Option<&Path>) -> Result<Compiled> {
    if let Some(needed) = copy.program.plan.least_release
        && let Some(installed) = copy.toolchain.release
    {
        let name = &copy.program.language.name;
        ensure!(
            needed <= installed,
            "it needs {name} {needed}, and this machine has {installed}; install a newer one"
        );
    }
    if copy.toolchain.build.is_empty() {
        return Ok(Compiled::Built(Remarks::default()));
    }

    // A failure with the shortcuts may be their fault, so only the plain command rejects a program.
    match compile_with_shortcuts(copy, runner, header)? {
        Some(built) => Ok(built),
        None => compile_plainly(copy, runner),
    }
}

/// Tries each of the program's ways of building in turn. If all fail, the first failure is
/// reported, since the first way is the one that the student meant.
fn compile_plainly(copy: &ScratchCopy, runner: &Runner) -> Result<Compiled> {
    let mut first_failure = None;
    for attempt in &copy.program.plan.attempts {
        let finished = runner.run(&copy.build_job(attempt, BUILD_LIMITS), b"")?;
        if finished.ending == Ending::SUCCESS {
            return Ok(Compiled::built(attempt.concession, &finished.stderr));
        }

        finished.rule_out_machine_faults()?;
        let can_detect_sleep = runner.confinement().facilities.sampling;
        if finished.ending == Ending::Over(Limit::Idle) && !can_detect_sleep {
            bail!(
                "the build seemed to sleep, which this system cannot tell from a busy machine; \
                 grade again"
            );
        }

        // If the first attempt went over a limit, the other attempts would only waste time.
        let reported_failure = first_failure.get_or_insert(finished);
        if matches!(reported_failure.ending, Ending::Over(_)) {
            break;
        }
    }

    let failure = first_failure.context("there is nothing to build")?;
    Ok(Compiled::Rejected(rejection::message(&failure, copy)?))
}

/// Compiles faster, with a precompiled header or the gold linker. Returns `None` if neither
/// shortcut applies, or if the build fails.
fn compile_with_shortcuts(
    copy: &ScratchCopy,
    runner: &Runner,
    header: Option<&Path>,
) -> Result<Option<Compiled>> {
    let mut job = copy.build_job(&copy.program.plan.attempts[0], BUILD_LIMITS);
    let mut shortcuts = Vec::new();

    if let Some(header) = header {
        job.readable.push(files::folder_of(header).to_owned());
        job.arguments
            .extend(["-include".to_owned(), header.display().to_string()]);
        shortcuts.push("headers");
    }

    let names_a_linker = job
        .arguments
        .iter()
        .any(|word| word.starts_with("-fuse-ld"));
    if has_gold_linker() && copy.toolchain.is_gcc && !names_a_linker {
        job.arguments.push("-fuse-ld=gold".to_owned());
        shortcuts.push("linker");
    }

    if shortcuts.is_empty() {
        return Ok(None);
    }
    let finished = runner.run(&job, b"")?;
    if finished.ending != Ending::SUCCESS {
        return Ok(None);
    }

    for shortcut in shortcuts {
        trace(shortcut);
    }
    Ok(Some(Compiled::built(None, &finished.stderr)))
}

fn has_gold_linker() -> bool {
    cfg!(target_os = "linux") && !is_disabled("linker") && Path::new("/usr/bin/ld.gold").exists()
}

/// Gets a built copy ready to run. If the build left it unsafe or unusable, the error is a message
/// for the student.
pub fn make_runnable(copy: &mut ScratchCopy) -> Result<(), String> {
    let has_students_build = copy.program.run_folder.is_built;
    if has_students_build {
        return list_project_files(copy);
    }

    // The grader handles these files outside the sandbox, and a build such as `make` could have
    // turned them into links.
    let runnable_files = [BUILT_NAME, &copy.program.main];
    let supplied_files = copy.program.run_folder.files.values().map(String::as_str);
    for name in runnable_files.into_iter().chain(supplied_files) {
        if let Ok(real_path) = copy.folder.join(name).canonicalize()
            && !real_path.starts_with(&*copy.folder)
        {
            let shown_name = text::one_line(name, MAX_SHOWN_NAME_LENGTH);
            return Err(format!(
                "error: the build made {shown_name} a link out of its folder"
            ));
        }
    }

    // A linker in the sandbox cannot set the executable bit, and an uploaded file has lost it.
    for name in runnable_files {
        let executable_by_owner = fs::Permissions::from_mode(0o700);
        let _ = fs::set_permissions(copy.folder.join(name), executable_by_owner);
    }
    Ok(())
}

/// Fills in `built_files` with the plain files that a student's own build left. Every run gets a
/// copy of them.
fn list_project_files(copy: &mut ScratchCopy) -> Result<(), String> {
    let mut total_bytes = 0;
    for entry in WalkDir::new(&*copy.folder)
        .into_iter()
        .filter_map(Result::ok)
    {
        let path = entry.path();
        let name = path
            .strip_prefix(&*copy.folder)
            .unwrap_or(path)
            .to_string_lossy();
        let is_by_product = BY_PRODUCTS.iter().any(|ending| name.ends_with(ending));
        if entry.file_type().is_file() && !is_by_product {
            total_bytes += entry.metadata().map_or(0, |metadata| metadata.len());
            copy.built_files.push(name.into_owned());
        }
    }

    if copy.built_files.len() > MAX_PROJECT_FILES || total_bytes > MAX_PROJECT_BYTES {
        let max_mib = MAX_PROJECT_BYTES / MIB;
        return Err(format!(
            "error: the build left more than {MAX_PROJECT_FILES} files or {max_mib} MiB"
        ));
    }

    // An absolute path or a placeholder does not name a file of the build.
    let program_name = copy.toolchain.run[0].trim_start_matches("./");
    let should_be_built = !program_name.starts_with(['/', '{']);
    if should_be_built && !copy.built_files.iter().any(|name| name == program_name) {
        return Err(format!(
            "error: the build made no program named {program_name}"
        ));
    }
    Ok(())
}
