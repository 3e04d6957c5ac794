//! Gives the sandbox's jobs a private `/tmp` to write in.
//!
//! The private `/tmp` hides the real `/tmp`, but jobs must still reach some files there, such as
//! the grader's workspace. So the real `/tmp` is mounted elsewhere, and the private `/tmp` gets
//! symbolic links that lead into it.
//!
//! Mounting those files inside the private `/tmp` would be unsafe. The kernel's Landlock feature
//! lets a job write anywhere below `/tmp`, and that would include the mounted files. A link gives
//! no such right, because Landlock checks the path that the link leads to.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::mount::{mount_bind, mount_bind_recursive};

use crate::sandbox::job::Job;
use crate::sandbox::messages::Setup;
use crate::sandbox::scratch;

const TMP: &str = "/tmp";
/// The real `/tmp` is mounted over this folder. The mount needs a folder that already exists, and
/// this one is on every Linux, but no job needs it.
const REAL_TMP: &str = "/dev/pts";
const SHARED_MEMORY: &str = "/dev/shm";

pub struct PrivateTmp {
    /// The names of the links that lead from the private `/tmp` into the real `/tmp`.
    link_names: BTreeSet<OsString>,
}

impl PrivateTmp {
    /// Mounts the private `/tmp`, and changes the paths in `setup` to their new locations. Returns
    /// `None` if this machine does not allow the mounts.
    pub fn mount(setup: &mut Setup) -> Option<Self> {
        // `setup.scratch` is this sandbox's private folder within the grader's workspace.
        let private_folder = setup.scratch.join("tmp");
        fs::create_dir(&private_folder).ok()?;

        // Python's multiprocessing keeps its locks in `/dev/shm`, so the same folder is mounted
        // there too, unless that would hide the workspace.
        if !setup.workspace.starts_with(SHARED_MEMORY) {
            let _ = mount_bind(&private_folder, SHARED_MEMORY);
        }

        // If `/tmp` is a link, its files have real paths that do not start with `/tmp`. The
        // redirection below would miss those paths.
        if Path::new(TMP).is_symlink() {
            return None;
        }
        mount_bind_recursive(TMP, REAL_TMP).ok()?;
        mount_bind(&private_folder, TMP).ok()?;

        redirect_to_real_tmp(&mut setup.workspace);
        redirect_to_real_tmp(&mut setup.scratch);
        // The secrets are the paths that no job may read.
        for secret in &mut setup.secrets {
            redirect_to_real_tmp(secret);
        }
        Some(Self {
            link_names: BTreeSet::new(),
        })
    }

    /// Adds links, so that the job's paths under `/tmp` still lead to their files in the real
    /// `/tmp`.
    pub fn link_paths_of(&mut self, job: &Job) -> io::Result<()> {
        for path in &job.readable {
            self.add_link_for(path)?;
        }
        if let Some(folder) = &job.folder {
            self.add_link_for(folder)?;
        }
        // Supplies are the files that are copied into the job's folder before it starts.
        for (original_path, _destination) in &job.supplies {
            self.add_link_for(original_path)?;
        }
        Ok(())
    }

    /// For a path such as `/tmp/tools/bin/cc`, makes `/tmp/tools` a link into the real `/tmp`.
    fn add_link_for(&mut self, path: &Path) -> io::Result<()> {
        let Ok(path_within_tmp) = path.strip_prefix(TMP) else {
            return Ok(());
        };
        let Some(name) = path_within_tmp.iter().next() else {
            return Ok(());
        };

        let is_new = self.link_names.insert(name.to_owned());
        if is_new {
            symlink(Path::new(REAL_TMP).join(name), Path::new(TMP).join(name))?;
        }
        Ok(())
    }

    /// Removes all that a job left in `/tmp`. Returns false if that fails, or if the job changed
    /// one of the links.
    pub fn empty(&self) -> bool {
        let has_intact_links = self.link_names.iter().all(|name| is_link_intact(name));
        if !has_intact_links {
            return false;
        }
        scratch::empty_except(Path::new(TMP), |path| self.is_our_link(path)).is_ok()
    }

    fn is_our_link(&self, path: &Path) -> bool {
        path.file_name()
            .is_some_and(|name| self.link_names.contains(name))
    }
}

/// Changes a path such as `/tmp/work` into `/dev/pts/work`. A path outside `/tmp` is left alone.
fn redirect_to_real_tmp(path: &mut PathBuf) {
    if let Ok(path_within_tmp) = path.strip_prefix(TMP) {
        *path = Path::new(REAL_TMP).join(path_within_tmp);
    }
}

fn is_link_intact(name: &OsStr) -> bool {
    let link = Path::new(TMP).join(name);
    let expected_target = Path::new(REAL_TMP).join(name);
    fs::read_link(link).is_ok_and(|target| target == expected_target)
}
