//! A compiler or an interpreter as it is installed on this machine.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::text;

/// This many characters of a broken tool's error message are quoted.
const MAX_QUOTED_LENGTH: usize = 200;

/// Where a tool is, and what it needs in order to run in the sandbox.
#[derive(Default)]
pub struct Installation {
    pub executable: PathBuf,
    /// What the tool prints about its version.
    pub version: String,
    /// Whether the tool is GCC, and so accepts precompiled headers and a choice of linker.
    pub is_gcc: bool,
    /// The major version number. It is set only for Java, where some programs need a recent JDK.
    pub major_version: Option<u32>,
    /// The folders in which the tool looks for imports.
    pub library_folders: Vec<PathBuf>,
    /// The folders of packages that the teacher installed for their own user account.
    pub user_package_folders: Vec<PathBuf>,
    /// The other tools that this tool will start when it runs, such as a linker.
    pub tools_it_starts: Vec<PathBuf>,
    /// More paths that the tool must be able to read.
    pub readable_paths: Vec<PathBuf>,
    /// The environment variables to set for the tool, as names and values.
    pub environment: Vec<(&'static str, String)>,
    /// A build or run command can hold placeholders, such as `{standard}` for the version of the
    /// language. These are the placeholders that depend on the tool, each with its value.
    pub placeholders: Vec<(&'static str, String)>,
}

impl Installation {
    pub fn new(executable: PathBuf) -> Self {
        Self {
            executable,
            ..Self::default()
        }
    }
}

/// Runs an installed tool to ask it something, such as its version. Returns its standard output
/// followed by its standard error.
pub fn ask_tool(tool: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new(tool)
        .args(arguments)
        // A version manager such as pyenv obeys settings in the current folder, which might be a
        // student's. So the tool is started elsewhere.
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot start {}", tool.display()))?;

    let error_message = text::one_line(output.stderr.trim_ascii(), MAX_QUOTED_LENGTH);
    ensure!(
        output.status.success(),
        "{} does not work ({error_message}); mend or reinstall it",
        tool.display()
    );

    let both_streams = [output.stdout, output.stderr].concat();
    Ok(String::from_utf8_lossy(&both_streams).into_owned())
}
