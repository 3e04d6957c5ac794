//! The private temporary folder that holds every scratch copy, build and working folder.

use std::fs::{self, File, Permissions};
use std::ops::Deref;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use regex::bytes::Regex;

use super::interrupt;
use crate::files;

const PREFIX: &str = "fleetgrade-work-";
const LOCK: &str = "in-use";

pub struct Workspace {
    root: Folder,
    folders_made: AtomicUsize,
    _lock: File,
}

/// A folder that is removed when it is dropped.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Workspace {
    pub fn create() -> Result<Self> {
        interrupt::defer();
        let parent = std::env::temp_dir();
        let attempt = || {
            let mut builder = tempfile::Builder::new();
            let made = builder
                .prefix(PREFIX)
                .permissions(Permissions::from_mode(0o700))
                .tempdir_in(&parent)?;
            let root = Folder(made.keep().canonicalize()?);
            // Locked before it has its name, so that no other grader takes it for abandoned.
            let lock = File::create(root.join("new"))?;
            lock.lock()?;
            fs::rename(root.join("new"), root.join(LOCK))?;
            std::io::Result::Ok(Self {
                root,
                folders_made: AtomicUsize::new(0),
                _lock: lock,
            })
        };
        remove_abandoned(&parent);
        attempt().with_context(|| {
            format!(
                "cannot work in {}; set TMPDIR to another folder",
                parent.display()
            )
        })
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    pub fn folder(&self) -> Result<Folder> {
        self.lasting_folder().map(Folder)
    }

    /// One that goes only with the whole workspace.
    pub fn lasting_folder(&self) -> Result<PathBuf> {
        // Names of one length keep a program's stack, and so its faults, the same from run to run.
        let path = self.root.join(format!(
            "{:07}",
            self.folders_made.fetch_add(1, Ordering::Relaxed)
        ));
        fs::create_dir(&path)
            .with_context(|| format!("cannot make the scratch folder {}", path.display()))?;
        Ok(path)
    }
}

/// Takes the paths of scratch folders, which differ on every run, out of a message.
pub fn without_scratch_paths(message: &[u8]) -> Vec<u8> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        let path = format!(r#"(?-u)/(?:[^\s"':]*/)?{PREFIX}\w+/[0-9]{{7}}/(?:home/)?(?:\./)?"#);
        Regex::new(&path).expect("our own patterns are valid")
    });
    PATH.replace_all(message, b"").into_owned()
}

/// Removes what this user's graders left when they were killed.
fn remove_abandoned(parent: &Path) {
    let is_ours = |entry: &fs::DirEntry| {
        files::name_of(&entry.path()).starts_with(PREFIX)
            && entry
                .metadata()
                .is_ok_and(|m| m.is_dir() && m.uid() == rustix::process::geteuid().as_raw())
    };
    for entry in fs::read_dir(parent)
        .into_iter()
        .flatten()
        .flatten()
        .filter(is_ours)
    {
        if File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            drop(Folder(entry.path()));
        }
    }
}

impl Deref for Folder {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.0).is_err() {
            flatten(&self.0);
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}

/// Opens every folder below `root` and moves it to the top. A program can leave folders that are
/// closed, or nested deeper than a path can name.
fn flatten(root: &Path) {
    let open = |path: &Path| fs::set_permissions(path, Permissions::from_mode(0o700));
    let _ = open(root);
    let (mut pending, mut moved) = (vec![root.to_owned()], 0);
    while let Some(folder) = pending.pop() {
        let entries: Vec<_> = fs::read_dir(&folder)
            .into_iter()
            .flatten()
            .flatten()
            .collect();
        for entry in entries
            .iter()
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        {
            moved += 1;
            let top = root.join(format!(".flattened-{moved}"));
            if open(&entry.path())
                .and_then(|()| fs::rename(entry.path(), &top))
                .is_ok()
            {
                pending.push(top);
            }
        }
    }
}
