//! A language's tools as this machine has them: where they really are, and what they must read.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::placeholders::is_shell;
use super::watched::state_of;
use crate::cache::Key;
use crate::files;
use crate::languages::{Installation, Language};
use crate::sandbox::{Job, Limits};

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// The parts of an installation that its programs use. The rest of its folder may be the teacher's.
const INSTALLED_PARTS: &[&str] = &[
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "jmods",
    "release",
    "pyvenv.cfg",
];

#[derive(Default, Serialize)]
pub struct Toolchain {
    /// The language's commands, with each tool's real path.
    pub build: Vec<String>,
    pub run: Vec<String>,
    readable: Vec<PathBuf>,
    environment: Vec<(String, String)>,
    /// What the compiler or interpreter says of itself.
    pub version: String,
    pub is_gcc: bool,
    pub release: Option<u32>,
    /// Whether `build` starts a shell or the like, which takes no compiler's flags.
    pub builds_through_wrapper: bool,
    pub placeholders: Vec<(&'static str, String)>,
    library_folders: Vec<PathBuf>,
    /// The teacher's own files that its programs can read.
    watched: Vec<PathBuf>,
    /// Changes when a tool or a library on the class path does.
    pub identity: Option<Key>,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self> {
        let commands = &language.commands;
        let libraries = [&commands.read[..], &commands.class_path].concat();
        let (mut build, mut run) = (commands.build.clone(), commands.run.clone());
        let builds_through_wrapper = build.first().is_some_and(|tool| is_wrapper(tool));
        let mut toolchain = Self {
            readable: libraries.clone(),
            watched: libraries,
            builds_through_wrapper,
            ..Self::default()
        };
        let usual = language.support.defaults();
        let mut tools = Vec::new();
        for (name, support) in language.borrowed_tools() {
            let found = which::which(&name)
                .map_err(|_| anyhow!("`{name}` is not installed or not on PATH; install it"))?;
            tools.extend(toolchain.add(Installation {
                is_gcc: false,
                ..support.locate(&found, &[name])?
            }));
        }
        // The real tool, and not a version manager's shim.
        for name in build
            .first_mut()
            .into_iter()
            .chain(run.first_mut())
            .filter(|name| !name.contains('/'))
        {
            let beside = tools
                .iter()
                .map(|tool| tool.with_file_name(&name))
                .find(|path| path.is_file());
            *name = beside.map_or(name.clone(), |path| path.display().to_string());
        }
        tools.extend(toolchain.locate(&mut build, usual.build.first(), language)?);
        match (commands.build.first(), run.first_mut()) {
            (Some(compiler), Some(interpreter))
                if compiler == interpreter && !compiler.contains('/') =>
            {
                *interpreter = build[0].clone()
            }
            _ => tools.extend(toolchain.locate(&mut run, usual.run.first(), language)?),
        }
        (toolchain.build, toolchain.run) = (build, run);

        let folders = tools
            .iter()
            .map(|path| files::folder_of(path).display().to_string());
        toolchain.set(
            "PATH",
            &folders
                .chain([SYSTEM_PATH.to_owned()])
                .collect::<Vec<_>>()
                .join(":"),
        );
        toolchain.set("LANG", "C.UTF-8");
        toolchain.set("CCACHE_DISABLE", "1");
        // The search for leaks traces the process, which the confinement forbids.
        toolchain.set("ASAN_OPTIONS", "detect_leaks=0");
        let linked: Vec<&str> = commands
            .build
            .iter()
            .filter_map(|word| word.strip_prefix("-L/").map(|_| &word[2..]))
            .collect();
        if !linked.is_empty() {
            toolchain.set("LD_LIBRARY_PATH", &linked.join(":"));
        }
        toolchain
            .readable
            .extend(tools.iter().flat_map(|path| installation(path)));

        let contents: Vec<Key> = tools
            .iter()
            .chain(&toolchain.watched)
            .map(|path| state_of(path))
            .collect();
        toolchain.identity = Some(Key::of("toolchain", &(&toolchain, contents)));
        Ok(toolchain)
    }

    /// Puts the real tool into a command, and returns it with those that it starts. A wrapper is
    /// taken to start the language's `usual` tool.
    fn locate(
        &mut self,
        command: &mut [String],
        usual: Option<&String>,
        language: &Language,
    ) -> Result<Vec<PathBuf>> {
        let is_the_students =
            |name: &str| name.contains('{') || (name.contains('/') && !name.starts_with('/'));
        let Some(name) = command.first().filter(|name| !is_the_students(name)) else {
            return Ok(Vec::new());
        };
        let found = which::which(name).map_err(|_| {
            anyhow!(
                "`{name}` is not installed or not on PATH; install it, or name another under [languages.{}] in \
                 fleetgrade.toml",
                language.name
            )
        })?;
        let found = std::path::absolute(found)?;
        if !is_wrapper(name) {
            let installation = language.support.locate(&found, command)?;
            command[0] = installation.executable.display().to_string();
            return Ok(self.add(installation));
        }
        command[0] = found.display().to_string();
        let wrapped = usual.and_then(|name| {
            language
                .support
                .locate(&which::which(name).ok()?, command)
                .ok()
        });
        let mut tools = wrapped
            .map(|own| {
                self.add(Installation {
                    is_gcc: false,
                    ..own
                })
            })
            .unwrap_or_default();
        tools.push(found);
        Ok(tools)
    }

    /// Returns the installation's tools.
    fn add(&mut self, installation: Installation) -> Vec<PathBuf> {
        for (name, value) in &installation.environment {
            self.set(name, value);
        }
        if self.version.is_empty() {
            (self.is_gcc, self.release) = (installation.is_gcc, installation.release);
        }
        self.version += &installation.version;
        self.placeholders.extend(installation.placeholders);
        self.readable.extend(installation.readable);
        self.library_folders.extend(installation.library_folders);
        self.watched.extend(installation.teachers_libraries);
        [vec![installation.executable], installation.helpers].concat()
    }

    /// Where an import of this name is installed, for a language that has folders of packages.
    pub fn installed(&self, name: &str) -> Vec<PathBuf> {
        let places = self
            .library_folders
            .iter()
            .flat_map(|folder| [folder.join(name), folder.join(format!("{name}.py"))]);
        places.filter(|path| path.exists()).collect()
    }

    fn set(&mut self, name: &str, value: &str) {
        self.environment.push((name.to_owned(), value.to_owned()));
    }

    /// A command that runs with these tools' environment, and may read their files.
    pub fn job(&self, arguments: Vec<String>, limits: Limits) -> Job {
        Job {
            arguments,
            environment: self.environment.clone(),
            readable: self.readable.clone(),
            folder: None,
            supplies: Vec::new(),
            start_in: String::new(),
            wanted: Default::default(),
            port: None,
            limits,
        }
    }
}

/// What a tool outside the system's folders needs: itself, and the libraries installed beside it.
pub fn installation(tool: &Path) -> Vec<PathBuf> {
    let mut paths = vec![tool.to_owned()];
    for place in [tool.to_owned()].into_iter().chain(tool.canonicalize()) {
        let (folder, prefix) = (
            files::folder_of(&place),
            files::folder_of(files::folder_of(&place)),
        );
        let is_system = ["/", "/usr"]
            .iter()
            .any(|system| prefix == Path::new(system));
        let is_home = std::env::home_dir().is_some_and(|home| home == prefix);
        if folder.ends_with("bin") && prefix.join("lib").is_dir() && !is_system && !is_home {
            let is_used =
                |name: &str| INSTALLED_PARTS.contains(&name) || name.ends_with("-linux-gnu");
            paths.extend(
                files::entries(prefix)
                    .into_iter()
                    .flatten()
                    .filter(|part| is_used(&files::name_of(part))),
            );
        }
    }
    paths
}

/// Whether the tool only starts another.
fn is_wrapper(tool: &str) -> bool {
    is_shell(tool)
        || ["env", "make", "nice", "stdbuf", "timeout"]
            .iter()
            .any(|name| Path::new(tool).ends_with(name))
}
