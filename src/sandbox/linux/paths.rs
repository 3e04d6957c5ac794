//! Builds the rules for Landlock, the Linux feature that restricts a process to certain files and
//! ports. The rules say what a job (a command in the sandbox) may read, write and connect to.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, AccessNet, NetPort, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
    path_beneath_rules,
};

use crate::sandbox::folder::readable_entries;
use crate::sandbox::job::Job;
use crate::sandbox::messages::Setup;

/// The version of Landlock that these rules were written for. An older kernel enforces the rules
/// that it knows.
const TARGET_ABI: ABI = ABI::V9;
/// The first version of Landlock that can restrict a job to the Unix sockets in its own folders.
pub const LANDLOCK_FOR_UNIX_SOCKETS: u32 = 9;

/// Every job may read the system's programs, libraries and basic settings. The folders in which
/// people keep their own files are left out.
const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/share/java",
    "/usr/share/javazi-1.8",
    "/usr/share/locale",
    "/usr/share/nodejs",
    "/usr/share/perl",
    "/usr/share/perl5",
    "/usr/share/zoneinfo",
    "/usr/share/ca-certificates",
    "/usr/share/i18n",
    "/usr/share/terminfo",
    "/nix/store",
    "/etc/group",
    "/etc/locale.alias",
    "/etc/mime.types",
    "/etc/os-release",
    "/etc/passwd",
    "/etc/protocols",
    "/etc/services",
    "/etc/ssl/certs",
    "/etc/terminfo",
    "/etc/timezone",
    "/etc/crypto-policies",
    "/etc/hosts",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/etc/nsswitch.conf",
    "/etc/ssl/openssl.cnf",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

/// The rights that one job gets, besides the right to read the system's paths.
#[derive(PartialEq)]
pub struct Grants {
    readable: Vec<PathBuf>,
    unreadable: Vec<PathBuf>,
    writable: Vec<PathBuf>,
    /// The TCP port that the job may connect to.
    port: Option<u16>,
}

impl Grants {
    /// `setup` has the sandbox's settings, such as whether jobs run in their own namespaces.
    pub fn for_job(job: &Job, setup: &Setup) -> Self {
        let mut writable = vec![setup.working_folder_for(job)];
        if setup.namespaces {
            // The job sees this folder as `/tmp`.
            writable.push(setup.scratch.join("tmp"));
        }
        Self {
            readable: job.readable.clone(),
            unreadable: job.unreadable.clone(),
            writable,
            port: job.port,
        }
    }

    /// Creates a ruleset in the kernel that forbids everything but these rights.
    pub fn create_ruleset(&self, setup: &Setup) -> Result<OwnedFd> {
        let readable_paths = self.all_readable_paths(setup);
        let read_access = AccessFs::from_read(TARGET_ABI);
        let device_access = AccessFs::MakeBlock | AccessFs::MakeChar | AccessFs::IoctlDev;
        let write_access = AccessFs::from_all(TARGET_ABI) & !device_access;
        // `/dev/null` is no folder, so it gets only the rights that apply to a single file.
        let single_file_access = AccessFs::from_file(TARGET_ABI);

        // Landlock forbids whatever a ruleset "handles". So `handle_access` forbids all files and
        // ports, and `add_rules` then allows some of them again.
        // `scope` keeps the job's signals and sockets from reaching processes outside the job.
        let mut ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(TARGET_ABI))?
            .handle_access(AccessNet::from_all(TARGET_ABI))?
            .scope(Scope::from_all(TARGET_ABI))?
            .create()?
            .add_rules(path_beneath_rules(readable_paths, read_access))?
            .add_rules(path_beneath_rules(&self.writable, write_access))?
            .add_rules(path_beneath_rules(["/dev/null"], single_file_access))?;
        if let Some(port) = self.port {
            ruleset = ruleset.add_rule(NetPort::new(port, AccessNet::ConnectTcp))?;
        }

        let descriptor: Option<OwnedFd> = ruleset.into();
        descriptor.context("the kernel made no ruleset")
    }

    /// The real paths of all that the job may read, without the secret paths in `setup`.
    fn all_readable_paths(&self, setup: &Setup) -> Vec<PathBuf> {
        let mut wanted_paths: Vec<&Path> = SYSTEM_PATHS.iter().map(Path::new).collect();
        if setup.namespaces {
            // Inside a process namespace, `/proc` shows none of the machine's other processes.
            wanted_paths.push(Path::new("/proc"));
        }
        wanted_paths.extend(self.readable.iter().map(PathBuf::as_path));

        let secrets = [&setup.secrets[..], &self.unreadable].concat();
        let mut granted_paths = Vec::new();
        for path in wanted_paths {
            if let Ok(real_path) = path.canonicalize() {
                grant_except_secrets(real_path, &secrets, &mut granted_paths);
            }
        }
        granted_paths
    }
}

/// Adds a path to `granted_paths`, without the secret paths below it.
///
/// Landlock cannot make an exception within a granted folder. So if `/opt/answers` is secret,
/// `/opt` is not granted as a whole. Each of its other entries is granted instead.
fn grant_except_secrets(path: PathBuf, secrets: &[PathBuf], granted_paths: &mut Vec<PathBuf>) {
    let holds_a_secret = secrets.iter().any(|secret| is_below(secret, &path));
    if !holds_a_secret {
        granted_paths.push(path);
        return;
    }

    for entry in readable_entries(&path) {
        // Links are skipped, because granting a link would grant its target, which may be a secret.
        let is_surely_no_link = entry.file_type().is_ok_and(|kind| !kind.is_symlink());
        let is_secret = secrets.contains(&entry.path());
        if is_surely_no_link && !is_secret {
            grant_except_secrets(entry.path(), secrets, granted_paths);
        }
    }
}

/// Whether `path` lies somewhere inside `folder`. A folder is not below itself.
fn is_below(path: &Path, folder: &Path) -> bool {
    path.starts_with(folder) && path != folder
}

/// The kernel's version of Landlock, or 0 if it has none. The kernel is asked directly, because the
/// `landlock` crate silently drops the rules that a kernel does not support.
pub fn landlock_version() -> u32 {
    const ASK_FOR_VERSION: u32 = 1;
    let no_attributes = 0usize;
    let attributes_size = 0usize;
    // SAFETY: with this flag, the call reads no memory.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            no_attributes,
            attributes_size,
            ASK_FOR_VERSION,
        )
    };
    // A negative result is an error.
    u32::try_from(version).unwrap_or(0)
}
