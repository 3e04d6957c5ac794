//! Finds the *compilations* of a build: the commands by which it starts a compiler.
//!
//! A build such as `make` does not show them. So it is run again with a *recorder* first on its
//! `PATH` for each compiler. That is a script which starts the real compiler and notes the command.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::executor::Executor;
use super::placeholders::in_single_quotes;
use crate::files;
use crate::languages::{Compilation, Reader};
use crate::sandbox::{Ending, Job};

const LOG_NAME: &str = ".fleetgrade-compilations";

/// `job` is the build, in a scratch copy in which nothing has been built yet.
pub fn find_compilations(
    executor: &Executor,
    mut job: Job,
    readers: &[&Reader],
) -> Result<Vec<Compilation>> {
    let folder = job.folder.clone().context("the build has no folder")?;
    let is_compiler = |command: &str| readers.iter().any(|reader| reader.has_compiler(command));
    if is_compiler(&job.arguments[0]) {
        let compiler = job.arguments.remove(0);
        return Ok(vec![Compilation {
            folder,
            compiler,
            arguments: job.arguments,
        }]);
    }

    let recorders = executor.runner.workspace().create_folder()?;
    let log = folder.join(LOG_NAME);
    let mut variables = job.environment.iter_mut();
    let (_, search_path) = variables
        .rfind(|(name, _)| name == "PATH")
        .context("the build has no PATH")?;
    for tool_folder in std::env::split_paths(search_path) {
        for tool in files::entries(&tool_folder).unwrap_or_default() {
            let recorder = recorders.join(files::name_of(&tool));
            if is_compiler(&tool.to_string_lossy()) && !recorder.exists() {
                fs::write(&recorder, recorder_script(&tool, &log))?;
                fs::set_permissions(&recorder, fs::Permissions::from_mode(0o700))?;
            }
        }
    }
    *search_path = format!("{}:{search_path}", recorders.display());
    job.readable.push(recorders.to_owned());

    // The build may have made the log a link, so it is printed inside the sandbox.
    let script = r#": > "$0" && "$@" >&2 && cat "$0""#;
    let shell = ["/bin/sh", "-c", script, &log.to_string_lossy()].map(str::to_owned);
    job.arguments.splice(..0, shell);
    let finished = executor
        .machine
        .run_beside_others(|| executor.runner.run(&job, b""))?;
    ensure!(
        finished.ending == Ending::SUCCESS,
        "its build {} when it was run again",
        finished.ending.describe()
    );
    Ok(parse_log(&String::from_utf8_lossy(&finished.stdout)))
}

/// A compilation that fails built nothing, and so is not noted.
fn recorder_script(compiler: &Path, log: &Path) -> String {
    let compiler = in_single_quotes(&compiler.to_string_lossy());
    let log = in_single_quotes(&log.to_string_lossy());
    format!(
        "#!/bin/sh\n{compiler} \"$@\" || exit\n\
         printf '%s\\000' \"$(pwd -P)\" {compiler} \"$#\" \"$@\" >> {log}\n"
    )
}

/// Each entry has the folder, the compiler, the number of arguments and the arguments.
fn parse_log(log: &str) -> Vec<Compilation> {
    let mut compilations = Vec::new();
    let mut fields = log.split('\0');
    while let (Some(folder), Some(compiler), Some(Ok(count))) =
        (fields.next(), fields.next(), fields.next().map(str::parse))
    {
        compilations.push(Compilation {
            folder: PathBuf::from(folder),
            compiler: compiler.to_owned(),
            arguments: fields.by_ref().take(count).map(str::to_owned).collect(),
        });
    }
    compilations
}
