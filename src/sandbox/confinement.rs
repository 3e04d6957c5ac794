//! Which guards are in force, given what the kernel offers.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sandbox {
    #[default]
    Auto,
    Require,
    Off,
}

/// What a warden managed to set up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facilities {
    pub namespaces: bool,
    /// Landlock's version, or 0.
    pub landlock: u32,
    pub seccomp: bool,
    /// Whether a job's processes can be listed and measured while it runs.
    pub sampling: bool,
    /// Whether the kernel itself refuses processes past a cap.
    pub process_cap: bool,
    pub private_tmp: bool,
    /// Whether a program with undefined behaviour misbehaves in the same way each time.
    pub fixed_addresses: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confinement {
    pub sandbox: Sandbox,
    pub guards: Vec<Guard>,
    #[serde(skip)]
    pub facilities: Facilities,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guard {
    pub name: String,
    /// `None` where the guard is missing.
    pub mechanism: Option<String>,
}

impl Confinement {
    /// `connects` says that jobs must reach a referee by TCP.
    pub(super) fn new(sandbox: Sandbox, facilities: Facilities, connects: bool) -> Self {
        let Facilities {
            namespaces,
            landlock,
            seccomp,
            sampling,
            process_cap,
            ..
        } = facilities;
        let guard = |name: &str, in_force: bool, means: &[(bool, &str)]| {
            let used: Vec<&str> = means
                .iter()
                .filter(|(used, _)| *used)
                .map(|(_, name)| *name)
                .collect();
            let in_force = in_force && sandbox != Sandbox::Off;
            Guard {
                name: name.to_owned(),
                mechanism: in_force.then(|| used.join(", ")),
            }
        };
        let (files, ports, signals) = (landlock >= 1, landlock >= 4, landlock >= 6);
        let guards = vec![
            guard("reading", files, &[(true, "Landlock")]),
            guard(
                "writing",
                files && (seccomp || namespaces),
                &[
                    (true, "Landlock"),
                    (seccomp, "seccomp"),
                    (namespaces, "read-only mounts"),
                ],
            ),
            guard(
                "network",
                seccomp && (namespaces || !connects),
                &[
                    (true, "seccomp"),
                    (namespaces, "network namespace"),
                    (ports, "Landlock"),
                ],
            ),
            guard(
                "signals",
                namespaces || (signals && seccomp),
                &[
                    (namespaces, "process namespace"),
                    (signals, "Landlock"),
                    (seccomp, "seccomp"),
                ],
            ),
            guard(
                "processes",
                sampling || process_cap,
                &[(process_cap, "kernel cap"), (sampling, "sampling")],
            ),
            guard(
                "leftovers",
                namespaces || sampling,
                &[
                    (namespaces, "process namespace"),
                    (!namespaces, "subreaper"),
                ],
            ),
            guard("memory", sampling, &[(true, "sampling")]),
            guard(
                "disk",
                true,
                &[(namespaces, "private tmpfs"), (true, "sampling")],
            ),
            guard("environment", true, &[(true, "fixed variables")]),
        ];
        Self {
            sandbox,
            guards,
            facilities,
        }
    }

    pub fn closes_tmp(&self) -> bool {
        !self.facilities.private_tmp && (self.facilities.landlock > 0 || self.facilities.namespaces)
    }

    pub fn missing(&self) -> Vec<&str> {
        self.guards
            .iter()
            .filter(|guard| guard.mechanism.is_none())
            .map(|guard| guard.name.as_str())
            .collect()
    }
}
