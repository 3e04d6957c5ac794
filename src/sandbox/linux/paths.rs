//! The Landlock rules: which paths a job may read and write, and which port it may reach.

use std::fs;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, AccessNet, NetPort, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
    path_beneath_rules,
};

use crate::sandbox::channel::Setup;
use crate::sandbox::job::Job;

/// The newest rights that these rules were written for. Older kernels get what they know.
const RIGHTS: ABI = ABI::V9;
/// From this version a job reaches only the Unix sockets in its own folders.
pub const GUARDS_UNIX_SOCKETS: u32 = 9;

/// The system's programs and libraries. Folders where people keep their own files are left out.
const SYSTEM: &[&str] = &[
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

#[derive(PartialEq)]
pub struct Grants {
    readable: Vec<PathBuf>,
    writable: Vec<PathBuf>,
    port: Option<u16>,
}

impl Grants {
    pub fn of(job: &Job, setup: &Setup) -> Self {
        let mut writable = vec![job.folder.clone().unwrap_or_else(|| setup.home())];
        if setup.namespaces {
            writable.push(setup.scratch.join("tmp"));
        }
        Self {
            readable: job.readable.clone(),
            writable,
            port: job.port,
        }
    }

    pub fn ruleset(&self, setup: &Setup) -> Result<OwnedFd> {
        let mut readable = Vec::new();
        // In its own process namespace, /proc shows a job nobody else.
        let system = SYSTEM
            .iter()
            .chain(setup.namespaces.then_some(&"/proc"))
            .map(Path::new);
        for path in system
            .chain(self.readable.iter().map(PathBuf::as_path))
            .flat_map(Path::canonicalize)
        {
            add_around_secrets(path, &setup.secrets, &mut readable);
        }
        let devices = AccessFs::MakeBlock | AccessFs::MakeChar | AccessFs::IoctlDev;
        let port = self
            .port
            .map(|port| anyhow::Ok(NetPort::new(port, AccessNet::ConnectTcp)));
        let ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(RIGHTS))?
            .handle_access(AccessNet::from_all(RIGHTS))?
            .scope(Scope::from_all(RIGHTS))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(RIGHTS)))?
            .add_rules(path_beneath_rules(
                &self.writable,
                AccessFs::from_all(RIGHTS) & !devices,
            ))?
            .add_rules(path_beneath_rules(
                ["/dev/null"],
                AccessFs::from_file(RIGHTS),
            ))?
            .add_rules(port)?;
        Option::<OwnedFd>::from(ruleset).context("the kernel made no ruleset")
    }
}

/// Landlock cannot take a right back, so a folder that holds a secret is granted entry by entry.
fn add_around_secrets(path: PathBuf, secrets: &[PathBuf], granted: &mut Vec<PathBuf>) {
    if !secrets
        .iter()
        .any(|secret| secret.starts_with(&path) && *secret != path)
    {
        granted.push(path);
        return;
    }
    for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
        // A link is judged by where it leads.
        if entry.file_type().is_ok_and(|kind| !kind.is_symlink())
            && !secrets.contains(&entry.path())
        {
            add_around_secrets(entry.path(), secrets, granted);
        }
    }
}

/// 0 if the kernel has no Landlock. The crate would drop its rules silently.
pub fn landlock_version() -> u32 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            ASK_VERSION,
        )
    };
    u32::try_from(version).unwrap_or(0)
}
