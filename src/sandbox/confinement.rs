//! Describes how well this machine confines the programs that the sandbox runs.
//!
//! A guard is one kind of protection, such as against the use of the network. A mechanism is a
//! feature of the system that enforces a guard, such as Linux's Landlock or seccomp.

use serde::{Deserialize, Serialize};

/// The first versions of Landlock that can restrict files, TCP ports and signals.
const LANDLOCK_FOR_FILES: u32 = 1;
const LANDLOCK_FOR_PORTS: u32 = 4;
const LANDLOCK_FOR_SIGNALS: u32 = 6;

/// The teacher's setting for the sandbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SandboxMode {
    /// Programs are confined as far as this machine allows.
    #[default]
    Auto,
    /// Grading is refused if a guard is missing.
    Require,
    /// Programs are not confined, but their time, memory and output are still limited.
    Off,
}

/// The features of the system that the sandbox managed to set up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facilities {
    /// Whether programs get a private view of the processes, the network and the mounts.
    pub namespaces: bool,
    /// The version of Landlock, which restricts files and ports. It is 0 if there is no Landlock.
    pub landlock: u32,
    /// Whether dangerous system calls are blocked.
    pub seccomp: bool,
    /// Whether the sandbox itself checks each signal's target, because the kernel cannot.
    pub signal_supervisor: bool,
    /// Whether a program's processes can be listed and measured while it runs. Measuring them at
    /// intervals is called sampling.
    pub sampling: bool,
    /// Whether the kernel itself refuses to start processes beyond a limit.
    pub process_cap: bool,
    /// Whether a program sees an empty `/tmp` instead of the machine's.
    pub private_tmp: bool,
    /// Whether memory addresses are the same in each run. A program with undefined behaviour then
    /// misbehaves in the same way each time.
    pub fixed_addresses: bool,
}

impl Facilities {
    /// Whether a program's signals can reach only its own processes.
    pub(super) fn confines_signals(self) -> bool {
        let has_landlock_for_signals = self.landlock >= LANDLOCK_FOR_SIGNALS && self.seccomp;
        self.namespaces || has_landlock_for_signals || self.signal_supervisor
    }
}

/// The teacher's setting, and the guards that are in force under that setting on this machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confinement {
    pub sandbox: SandboxMode,
    pub guards: Vec<Guard>,
    #[serde(skip)]
    pub facilities: Facilities,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guard {
    pub name: String,
    /// The names of the mechanisms that enforce the guard, or `None` if the guard is missing.
    pub mechanism: Option<String>,
}

impl Confinement {
    /// `allows_tcp` is true for a problem whose programs must connect to the grader by TCP.
    pub(super) fn new(sandbox: SandboxMode, facilities: Facilities, allows_tcp: bool) -> Self {
        let mut guards = Vec::new();
        for kind in GuardKind::ALL {
            let is_in_force =
                sandbox != SandboxMode::Off && kind.can_be_enforced(facilities, allows_tcp);
            guards.push(Guard {
                name: kind.name().to_owned(),
                mechanism: is_in_force.then(|| kind.describe_mechanisms(facilities)),
            });
        }
        Self {
            sandbox,
            guards,
            facilities,
        }
    }

    /// Whether programs have no `/tmp` to write in. That is so if the machine's `/tmp` is closed to
    /// them, and they get no private `/tmp` in its place.
    pub fn denies_access_to_tmp(&self) -> bool {
        let has_landlock = self.facilities.landlock >= LANDLOCK_FOR_FILES;
        let restricts_writing = has_landlock || self.facilities.namespaces;
        restricts_writing && !self.facilities.private_tmp
    }

    /// The names of the guards that are not in force.
    pub fn missing_guards(&self) -> Vec<&str> {
        self.guards
            .iter()
            .filter(|guard| guard.mechanism.is_none())
            .map(|guard| guard.name.as_str())
            .collect()
    }
}

#[derive(Clone, Copy)]
enum GuardKind {
    Reading,
    Writing,
    Network,
    Signals,
    Processes,
    /// This guard ends the processes that a program leaves running.
    Leftovers,
    Memory,
    /// This guard limits how much a program can write to files.
    Disk,
    /// This guard hides the teacher's environment variables.
    Environment,
}

impl GuardKind {
    const ALL: [Self; 9] = [
        Self::Reading,
        Self::Writing,
        Self::Network,
        Self::Signals,
        Self::Processes,
        Self::Leftovers,
        Self::Memory,
        Self::Disk,
        Self::Environment,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Reading => "reading",
            Self::Writing => "writing",
            Self::Network => "network",
            Self::Signals => "signals",
            Self::Processes => "processes",
            Self::Leftovers => "leftovers",
            Self::Memory => "memory",
            Self::Disk => "disk",
            Self::Environment => "environment",
        }
    }

    fn can_be_enforced(self, facilities: Facilities, allows_tcp: bool) -> bool {
        let Facilities {
            namespaces,
            landlock,
            seccomp,
            sampling,
            process_cap,
            ..
        } = facilities;
        match self {
            Self::Reading => landlock >= LANDLOCK_FOR_FILES,
            // Landlock stops changes to a file's content, but not `chmod`. Stopping that takes
            // seccomp or read-only mounts.
            Self::Writing => landlock >= LANDLOCK_FOR_FILES && (seccomp || namespaces),
            // A program that may open TCP sockets must also be shut into a network namespace.
            Self::Network if allows_tcp => seccomp && namespaces,
            Self::Network => seccomp,
            Self::Signals => facilities.confines_signals(),
            Self::Processes => sampling || process_cap,
            Self::Leftovers => namespaces || sampling,
            Self::Memory => sampling,
            // These two guards work on every machine.
            Self::Disk | Self::Environment => true,
        }
    }

    /// Names the mechanisms of a guard that is in force, as in `Landlock, seccomp`.
    fn describe_mechanisms(self, facilities: Facilities) -> String {
        let Facilities {
            namespaces,
            landlock,
            seccomp,
            sampling,
            process_cap,
            ..
        } = facilities;

        // Each pair is a mechanism's name, and whether that mechanism is in use.
        const ALWAYS: bool = true;
        let mechanisms: &[(&str, bool)] = match self {
            Self::Reading => &[("Landlock", ALWAYS)],
            Self::Writing => &[
                ("Landlock", ALWAYS),
                ("seccomp", seccomp),
                ("read-only mounts", namespaces),
            ],
            Self::Network => &[
                ("seccomp", ALWAYS),
                ("network namespace", namespaces),
                ("Landlock", landlock >= LANDLOCK_FOR_PORTS),
            ],
            Self::Signals => &[
                ("process namespace", namespaces),
                ("Landlock", landlock >= LANDLOCK_FOR_SIGNALS),
                ("seccomp", seccomp),
                ("supervisor", facilities.signal_supervisor),
            ],
            Self::Processes => &[("kernel cap", process_cap), ("sampling", sampling)],
            Self::Leftovers => &[
                ("process namespace", namespaces),
                // A subreaper is a process that adopts orphans, and so can find and kill them.
                ("subreaper", !namespaces),
            ],
            Self::Memory => &[("sampling", ALWAYS)],
            Self::Disk => &[("private tmpfs", namespaces), ("sampling", ALWAYS)],
            Self::Environment => &[("fixed variables", ALWAYS)],
        };

        let mut names = Vec::new();
        for &(name, is_in_use) in mechanisms {
            if is_in_use {
                names.push(name);
            }
        }
        names.join(", ")
    }
}
