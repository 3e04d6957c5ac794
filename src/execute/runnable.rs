//! Checks the files that a build left in a program's scratch copy (its temporary folder), and gets
//! those files ready to run. Every error here is a message for the student.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use walkdir::WalkDir;

use super::scratch_copy::ScratchCopy;
use crate::files::MIB;
use crate::languages::BUILT_NAME;
use crate::program::Program;
use crate::text;

/// How much a build may leave for the runs.
const MAX_BUILT_FILES: usize = 2000;
const MAX_BUILT_BYTES: u64 = 48 * MIB;
/// The extensions of the intermediate files of a build, which no run needs.
const INTERMEDIATE_EXTENSIONS: &[&str] = &[".o", ".a", ".d", ".gch", ".rlib", ".rmeta"];
const MAX_SHOWN_NAME_LENGTH: usize = 80;

/// Gets a built copy ready to run. Fails if the build left the copy unsafe or unusable.
pub fn make_runnable(copy: &mut ScratchCopy) -> Result<(), String> {
    // A project is a submission with its own build, such as a Makefile.
    let is_project = copy.program.run_folder.is_build_output;
    if is_project {
        list_built_files(copy, |_| true)?;
        return check_program_was_built(copy);
    }

    // A run starts either the compiled binary or the main source file.
    let startable_files = [BUILT_NAME, &copy.program.main];
    for name in startable_files {
        reject_link_out_of_folder(copy, name)?;
    }
    // These files are copied into the folder of each run.
    for name in copy.program.run_folder.files.values() {
        reject_link_out_of_folder(copy, name)?;
    }

    // The file that a run starts must be executable. A linker in the sandbox cannot set that
    // permission, and an uploaded file has lost it. An error is ignored, since an interpreted
    // program has no compiled binary.
    for name in startable_files {
        let executable_by_owner = fs::Permissions::from_mode(0o700);
        let _ = fs::set_permissions(copy.folder.join(name), executable_by_owner);
    }

    let program = copy.program.clone();
    if program.language.commands.runs_files_by_name && copy.toolchain.has_build_step() {
        list_built_files(copy, |name| is_needed_by_run(name, &program))?;
        return check_program_was_built(copy);
    }
    Ok(())
}

/// Whether a run needs this file, where the teacher's `run` names files as in `java -jar p.jar`.
fn is_needed_by_run(name: &str, program: &Program) -> bool {
    // The folder is the build's home too, so a compiler may leave a `.cache` there.
    if name.starts_with('.') {
        return false;
    }
    // The student may have handed in a `p.jar` of their own, which the build has replaced.
    let run_command = &program.language.commands.run;
    let is_named = run_command.iter().any(|word| text::base_name(word) == name);
    let was_handed_in = program.has_file(name);
    is_named || !was_handed_in
}

/// Fails if the build turned this file into a link that leads out of the copy's folder. The grader
/// handles the file outside the sandbox, where such a link could reach the teacher's files.
fn reject_link_out_of_folder(copy: &ScratchCopy, name: &str) -> Result<(), String> {
    let Ok(real_path) = copy.folder.join(name).canonicalize() else {
        // The name leads to no file, so there is nothing to reach through it.
        return Ok(());
    };
    if real_path.starts_with(&*copy.folder) {
        return Ok(());
    }
    let shown_name = text::one_line(name, MAX_SHOWN_NAME_LENGTH);
    Err(format!(
        "error: the build made {shown_name} a link out of its folder"
    ))
}

/// Fills in `copy.built_files` with the regular files that the build left and that the runs need.
/// Every run gets a copy of those files, so their number and size are limited.
fn list_built_files(
    copy: &mut ScratchCopy,
    is_needed: impl Fn(&str) -> bool,
) -> Result<(), String> {
    let folder = &*copy.folder;
    let mut total_bytes = 0;
    for entry in WalkDir::new(folder).into_iter().filter_map(Result::ok) {
        let path = entry.path();
        let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
        if entry.file_type().is_file() && !is_intermediate_file(&name) && is_needed(&name) {
            total_bytes += entry.metadata().map_or(0, |metadata| metadata.len());
            copy.built_files.push(name.into_owned());
        }
    }

    if copy.built_files.len() > MAX_BUILT_FILES || total_bytes > MAX_BUILT_BYTES {
        let max_mib = MAX_BUILT_BYTES / MIB;
        return Err(format!(
            "error: the build left more than {MAX_BUILT_FILES} files or {max_mib} MiB"
        ));
    }
    Ok(())
}

fn is_intermediate_file(name: &str) -> bool {
    INTERMEDIATE_EXTENSIONS
        .iter()
        .any(|extension| name.ends_with(extension))
}

/// If the command to run the program starts with a file such as `./main`, checks that the build
/// made that file.
fn check_program_was_built(copy: &ScratchCopy) -> Result<(), String> {
    let program_name = copy.toolchain.run[0].trim_start_matches("./");
    // The command could also start with a tool's absolute path, or with a placeholder in braces.
    let is_installed_tool = program_name.starts_with('/');
    let is_placeholder = program_name.starts_with('{');
    if is_installed_tool || is_placeholder {
        return Ok(());
    }

    let was_built = copy.built_files.iter().any(|name| name == program_name);
    if !was_built {
        return Err(format!(
            "error: the build made no program named {program_name}"
        ));
    }
    Ok(())
}
