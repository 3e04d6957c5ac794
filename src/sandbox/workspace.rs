//! The workspace is the grader's private temporary folder. Programs are copied, built and run in
//! its numbered subfolders, which are called scratch folders.

use std::fs::{self, DirEntry, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use regex::bytes::Regex;
use rustix::process::geteuid;

use super::folder::{OWNER_ONLY_MODE, TemporaryFolder, readable_entries, remove_folder};
use super::interrupt;
use crate::files;

const NAME_PREFIX: &str = "fleetgrade-work-";
/// A grader keeps this file locked for as long as it uses the workspace.
const LOCK_FILE_NAME: &str = "in-use";
/// All scratch folders have names of this length, such as `0000012`. A program's arguments and
/// environment hold its folder's path, and they lie on its stack. A name of another length would
/// shift the stack, and a program with a memory bug could then fail differently from run to run.
const FOLDER_NAME_DIGITS: usize = 7;

/// Matches the path of a scratch folder. In `/tmp/fleetgrade-work-a1B2/0000012/home/./main.py`, it
/// matches everything before `main.py`.
static SCRATCH_PATH: LazyLock<Regex> = LazyLock::new(|| {
    let match_any_bytes = "(?-u)";
    let parent_folders = r#"/(?:[^\s"':]*/)?"#;
    let workspace = format!(r"{NAME_PREFIX}\w+/");
    let scratch_folder = "[0-9]".repeat(FOLDER_NAME_DIGITS) + "/";
    let optional_home = "(?:home/)?";
    let optional_dot = r"(?:\./)?";
    let pattern = [
        match_any_bytes,
        parent_folders,
        &workspace,
        &scratch_folder,
        optional_home,
        optional_dot,
    ];
    Regex::new(&pattern.concat()).expect("the pattern is a valid constant")
});

pub struct Workspace {
    root: TemporaryFolder,
    folder_count: AtomicUsize,
    /// The lock on this file tells other graders that the workspace is in use.
    _lock: File,
}

impl Workspace {
    pub fn create() -> Result<Self> {
        // From now on Ctrl-C only asks the grader to stop. If it ended the grader at once, the
        // workspace would be left behind.
        interrupt::defer();

        let parent = std::env::temp_dir();
        remove_abandoned_workspaces(&parent);
        Self::create_in(&parent).with_context(|| {
            format!(
                "cannot work in {}; set TMPDIR to another folder",
                parent.display()
            )
        })
    }

    fn create_in(parent: &Path) -> io::Result<Self> {
        let temporary_folder = tempfile::Builder::new()
            .prefix(NAME_PREFIX)
            .permissions(Permissions::from_mode(OWNER_ONLY_MODE))
            .tempdir_in(parent)?;
        // `keep` stops the `tempfile` library from removing the folder. Our `TemporaryFolder` does
        // that instead, because it copes with what programs leave, such as unreadable subfolders.
        let path = temporary_folder.keep().canonicalize()?;
        let root = TemporaryFolder::adopt(path);

        // The file is locked before it gets its real name. Otherwise another grader could find it
        // unlocked, and take this workspace for abandoned.
        let provisional_lock_path = root.join("new");
        let lock = File::create(&provisional_lock_path)?;
        lock.lock()?;
        fs::rename(provisional_lock_path, root.join(LOCK_FILE_NAME))?;

        Ok(Self {
            root,
            folder_count: AtomicUsize::new(0),
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    /// Creates a scratch folder that is removed when the returned value is dropped.
    pub fn create_folder(&self) -> Result<TemporaryFolder> {
        self.create_lasting_folder().map(TemporaryFolder::adopt)
    }

    /// Creates a scratch folder that lasts as long as the workspace.
    pub fn create_lasting_folder(&self) -> Result<PathBuf> {
        let number = self.folder_count.fetch_add(1, Ordering::Relaxed);
        let zero_padded_name = format!("{number:0width$}", width = FOLDER_NAME_DIGITS);
        let path = self.root.join(zero_padded_name);
        fs::create_dir(&path)
            .with_context(|| format!("cannot make the scratch folder {}", path.display()))?;
        Ok(path)
    }
}

/// Removes the paths of scratch folders from a message, because they differ on every run.
pub fn without_scratch_paths(message: &[u8]) -> Vec<u8> {
    SCRATCH_PATH.replace_all(message, b"").into_owned()
}

/// Removes the workspaces that this user's graders left behind when they were killed.
fn remove_abandoned_workspaces(parent: &Path) {
    for entry in readable_entries(parent) {
        if is_workspace_of_this_user(&entry) && is_abandoned(&entry.path()) {
            remove_folder(&entry.path());
        }
    }
}

fn is_workspace_of_this_user(entry: &DirEntry) -> bool {
    if !files::name_of(&entry.path()).starts_with(NAME_PREFIX) {
        return false;
    }
    let Ok(metadata) = entry.metadata() else {
        return false;
    };
    metadata.is_dir() && metadata.uid() == geteuid().as_raw()
}

/// Whether the workspace has a lock file that no grader holds.
fn is_abandoned(workspace: &Path) -> bool {
    let Ok(lock) = File::open(workspace.join(LOCK_FILE_NAME)) else {
        return false;
    };
    lock.try_lock().is_ok()
}
