//! A `/tmp` of the job's own.
//!
//! Landlock passes a right on to everything below a folder, mounts included. So the real `/tmp`, which
//! holds the workspace and perhaps the teacher's tools, moves aside, and links lead there from ours.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::mount::{mount_bind, mount_bind_recursive};

use crate::sandbox::channel::Setup;
use crate::sandbox::job::Job;
use crate::sandbox::scratch;

pub const TMP: &str = "/tmp";
/// A folder that every Linux has, and that no job has a use for.
const ASIDE: &str = "/dev/pts";

pub struct PrivateTmp {
    links: BTreeSet<OsString>,
}

impl PrivateTmp {
    /// Changes the setup's paths to where they are from now on. `None` if this machine does not allow it.
    pub fn mount(setup: &mut Setup) -> Option<Self> {
        let own = setup.scratch.join("tmp");
        fs::create_dir(&own).ok()?;
        if !setup.workspace.starts_with("/dev/shm") {
            // Python's multiprocessing keeps its locks there.
            let _ = mount_bind(&own, "/dev/shm");
        }
        if Path::new(TMP).is_symlink() {
            return None;
        }
        mount_bind_recursive(TMP, ASIDE)
            .and_then(|()| mount_bind(&own, TMP))
            .ok()?;
        for path in [&mut setup.workspace, &mut setup.scratch]
            .into_iter()
            .chain(&mut setup.secrets)
        {
            if let Ok(below) = path.strip_prefix(TMP) {
                *path = Path::new(ASIDE).join(below);
            }
        }
        Some(Self {
            links: BTreeSet::new(),
        })
    }

    /// Makes the paths that the job was given lead where they did.
    pub fn link_paths_of(&mut self, job: &Job) -> io::Result<()> {
        let originals = job.supplies.iter().map(|(original, _)| original);
        for path in job.readable.iter().chain(&job.folder).chain(originals) {
            let Some(name) = path
                .strip_prefix(TMP)
                .ok()
                .and_then(|below| below.iter().next())
            else {
                continue;
            };
            if self.links.insert(name.to_owned()) {
                std::os::unix::fs::symlink(Path::new(ASIDE).join(name), Path::new(TMP).join(name))?;
            }
        }
        Ok(())
    }

    /// Removes what a job left. False if it changed our links.
    pub fn empty(&self) -> bool {
        let is_intact = |name: &OsString| {
            fs::read_link(Path::new(TMP).join(name))
                .is_ok_and(|target| target == PathBuf::from(ASIDE).join(name))
        };
        let is_ours = |path: &Path| {
            path.file_name()
                .is_some_and(|name| self.links.contains(name))
        };
        self.links.iter().all(is_intact) && scratch::empty(Path::new(TMP), is_ours).is_ok()
    }
}
