//! A language's tools as this machine has them: where they really are, and what they must read.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Serialize;

use crate::cache::Key;
use crate::files::{self, DATA_LIMIT};
use crate::languages::Language;
use crate::sandbox::{Job, Limits};

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// The parts of an installation that its programs use. The rest of its folder may be the teacher's.
const INSTALLED_PARTS: &[&str] =
    &["bin", "lib", "lib64", "libexec", "include", "conf", "jmods", "release", "pyvenv.cfg"];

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
    /// Changes when a tool or a library on the class path does.
    pub identity: Option<Key>,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self> {
        let commands = &language.commands;
        let libraries = [&commands.read[..], &commands.class_path].concat();
        let (mut build, mut run) = (commands.build.clone(), commands.run.clone());
        let mut toolchain = Self { readable: libraries.clone(), ..Self::default() };
        let mut tools = toolchain.locate(&mut build, language)?;
        match (commands.build.first(), run.first_mut()) {
            (Some(compiler), Some(interpreter)) if compiler == interpreter => *interpreter = build[0].clone(),
            _ => tools.extend(toolchain.locate(&mut run, language)?),
        }
        (toolchain.build, toolchain.run) = (build, run);

        let folders = tools.iter().map(|path| files::folder_of(path).display().to_string());
        toolchain.set("PATH", &folders.chain([SYSTEM_PATH.to_owned()]).collect::<Vec<_>>().join(":"));
        toolchain.set("LANG", "C.UTF-8");
        toolchain.set("CCACHE_DISABLE", "1");
        toolchain.readable.extend(tools.iter().flat_map(|path| installation(path)));

        let contents: Vec<String> = tools.iter().chain(&libraries).map(|path| content_hash(path)).collect();
        toolchain.identity = Some(Key::of("toolchain", &(&toolchain, contents)));
        Ok(toolchain)
    }

    /// Puts the real tool into a command, and returns it with those that it starts.
    fn locate(&mut self, command: &mut [String], language: &Language) -> Result<Vec<PathBuf>> {
        let Some(name) = command.first().filter(|name| !name.contains('{')) else { return Ok(Vec::new()) };
        let found = which::which(name).map_err(|_| {
            anyhow!(
                "`{name}` is not installed or not on PATH; install it, or name another under [languages.{}] in \
                 fleetgrade.toml",
                language.name
            )
        })?;
        let installation = language.support.locate(&std::path::absolute(found)?, command)?;
        command[0] = installation.executable.display().to_string();
        for (name, value) in &installation.placeholders {
            command.iter_mut().for_each(|word| *word = word.replace(name, value));
        }
        for (name, value) in &installation.environment {
            self.set(name, value);
        }
        self.readable.extend(installation.readable);
        if self.version.is_empty() {
            (self.version, self.is_gcc) = (installation.version, installation.is_gcc);
        } else {
            self.version += &installation.version;
        }
        Ok([vec![installation.executable], installation.helpers].concat())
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
            port: None,
            limits,
        }
    }
}

/// What a tool outside the system's folders needs: itself, and the libraries installed beside it.
fn installation(tool: &Path) -> Vec<PathBuf> {
    let mut paths = vec![tool.to_owned()];
    for place in [tool.to_owned()].into_iter().chain(tool.canonicalize()) {
        let (folder, prefix) = (files::folder_of(&place), files::folder_of(files::folder_of(&place)));
        let is_system = ["/", "/usr"].iter().any(|system| prefix == Path::new(system));
        let is_home = std::env::home_dir().is_some_and(|home| home == prefix);
        if folder.ends_with("bin") && prefix.join("lib").is_dir() && !is_system && !is_home {
            let is_used = |name: &str| INSTALLED_PARTS.contains(&name) || name.ends_with("-linux-gnu");
            paths.extend(
                files::entries(prefix).into_iter().flatten().filter(|part| is_used(&files::name_of(part))),
            );
        }
    }
    paths
}

/// The hash of a file, or of a folder of up to a thousand files. A larger folder is a toolchain's own.
fn content_hash(path: &Path) -> String {
    let files = crate::tree::Tree::read(path, 1000).unwrap_or_default().files;
    files::hash(files.iter().map(|file| {
        files::hash([file.name.as_bytes(), &files::read(&file.path, DATA_LIMIT).unwrap_or_default()])
    }))
}
