//! Finds the real tool behind a version manager's shim.
//!
//! A *version manager*, such as rbenv, nodenv, asdf or mise, keeps several versions of a tool. It
//! puts a *shim* on `PATH`, which is a launcher that picks one version. A shim reads files in the
//! teacher's home folder, and so does not work in the sandbox.

use std::path::{Path, PathBuf};

use super::installation::ask_tool;
use crate::files;

/// The tool that a shim starts. Any other tool is returned as it is.
pub fn tool_behind(tool_on_path: &Path) -> PathBuf {
    ask_version_manager(tool_on_path).unwrap_or_else(|| tool_on_path.to_owned())
}

/// The shim `~/.rbenv/shims/ruby` belongs to `rbenv`, which answers `rbenv which ruby` with a path.
fn ask_version_manager(shim: &Path) -> Option<PathBuf> {
    let shims_folder = files::folder_of(shim);
    if !shims_folder.ends_with("shims") {
        return None;
    }
    let manager = find_manager(files::folder_of(shims_folder))?;
    let answer = ask_tool(&manager, &["which", &files::name_of(shim)]).ok()?;
    let tool = PathBuf::from(answer.lines().next()?);
    (tool.is_absolute() && tool.is_file()).then_some(tool)
}

/// The program of the version manager that keeps its files in this folder.
fn find_manager(manager_folder: &Path) -> Option<PathBuf> {
    let folder_name = files::name_of(manager_folder);
    let manager_name = folder_name.trim_start_matches('.');
    let in_own_folder = manager_folder.join("bin").join(manager_name);
    if in_own_folder.is_file() {
        return Some(in_own_folder);
    }
    which::which(manager_name).ok()
}
