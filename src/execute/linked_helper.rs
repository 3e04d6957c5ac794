//! Compiles a helper of ours to an object file, which many programs are then linked with.

use std::fs;

use anyhow::{Result, ensure};

use super::build::BUILD_LIMITS;
use super::toolchain::Toolchain;
use crate::languages::LinkedHelper;
use crate::sandbox::{Ending, Runner, TemporaryFolder};

/// Returns the folder that holds the object file.
pub fn compile(
    helper: LinkedHelper,
    toolchain: &Toolchain,
    runner: &Runner,
) -> Result<TemporaryFolder> {
    let folder = runner.workspace().create_folder()?;
    fs::write(folder.join(helper.name), helper.text)?;

    let mut command = toolchain.command_to_compile(&[helper.name], LinkedHelper::OBJECT_NAME);
    // The teacher's flags may make any warning an error.
    command.extend(["-O0", "-w"].map(str::to_owned));
    let mut job = toolchain.job(command, BUILD_LIMITS);
    job.folder = Some(folder.to_owned());

    let no_input = b"";
    let finished = runner.run(&job, no_input)?;
    ensure!(finished.ending == Ending::SUCCESS, "it does not compile");
    Ok(folder)
}
