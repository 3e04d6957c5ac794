//! A toolchain is a language's compiler and interpreter (its tools) on this machine. This module
//! finds where the tools really are, which files they must read, and which environment they need.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::placeholders::{self, is_shell};
use super::watched;
use crate::cache::Key;
use crate::files;
use crate::languages::{Installation, Language, ask_tool};
use crate::sandbox::{Job, Limits, WantedFiles};

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// The entries of an installation's folder that its tools use. Any other entry may be a private
/// file of the teacher's.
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
/// Besides the shells, these tools only start another tool.
const WRAPPERS: &[&str] = &["env", "make", "nice", "stdbuf", "timeout"];

#[derive(Default, Serialize)]
pub struct Toolchain {
    /// The command that builds a program, with the tool's real path. It may be empty.
    pub build: Vec<String>,
    /// The command that runs a program, with the tool's real path.
    pub run: Vec<String>,
    /// The paths that the sandbox must let the tools read.
    readable: Vec<PathBuf>,
    environment: Vec<(String, String)>,
    /// The text that the compiler or interpreter prints as its version.
    pub version: String,
    pub is_gcc: bool,
    /// The answer of `can_link_with_gold`, which is asked for only when something must be built.
    #[serde(skip)]
    links_with_gold: OnceLock<bool>,
    /// The language's major version, such as 21 for Java 21.
    pub major_version: Option<u32>,
    /// Whether `build` starts a wrapper such as a shell or `make`, which takes no compiler flags.
    pub builds_through_wrapper: bool,
    /// The placeholders whose values depend on the installation, such as `{standard}`, with those
    /// values. A command can use them in place of an argument.
    pub placeholders: Vec<(&'static str, String)>,
    /// The folders in which the language looks for installed packages.
    library_folders: Vec<PathBuf>,
    /// The teacher's own libraries that programs can read. A change to them changes `identity`.
    teachers_libraries: Vec<PathBuf>,
    /// A cache key that changes whenever a tool, a teacher's library or a field above does. It is
    /// `None` only while `find` is still at work.
    pub identity: Option<Key>,
}

impl Toolchain {
    /// Locates a language's tools. Some of them are run, to ask for their versions.
    pub fn find(language: &Language) -> Result<Self> {
        let commands = &language.commands;
        // The teacher's settings `read` and `class_path` name libraries that programs may use.
        let libraries = [&commands.readable_paths[..], &commands.class_path].concat();
        let mut toolchain = Self {
            readable: libraries.clone(),
            teachers_libraries: libraries,
            builds_through_wrapper: commands.build.first().is_some_and(|tool| is_wrapper(tool)),
            ..Self::default()
        };

        let tools = toolchain.locate_tools(language)?;
        toolchain.set_up_environment(&tools, &commands.build);
        // The teacher's variables come last, so that they replace any of ours.
        toolchain.environment.extend(commands.environment.clone());
        for tool in &tools {
            toolchain.readable.extend(paths_needed_by(tool));
        }

        let content_keys: Vec<Key> = tools
            .iter()
            .chain(&toolchain.teachers_libraries)
            .map(|path| watched::content_key(path))
            .collect();
        toolchain.identity = Some(Key::new("toolchain", &(&toolchain, content_keys)));
        Ok(toolchain)
    }

    /// Whether programs must be built. Those of an interpreted language often need not be.
    pub fn has_build_step(&self) -> bool {
        !self.build.is_empty()
    }

    /// Whether the compiler can use gold, which is a faster linker. Some builds of GCC pass it
    /// options that it does not know.
    pub fn can_link_with_gold(&self) -> bool {
        *self.links_with_gold.get_or_init(|| {
            let arguments = ["-fuse-ld=gold", "-Wl,--version"];
            self.is_gcc && ask_tool(Path::new(&self.build[0]), &arguments).is_ok()
        })
    }

    /// The build command of C or C++, changed to compile `inputs` to `output` and link nothing.
    pub fn command_to_compile(&self, inputs: &[&str], output: &str) -> Vec<String> {
        let mut sources = vec!["-c".to_owned()];
        sources.extend(inputs.iter().map(|&word| word.to_owned()));
        // The build command has placeholders, as in `g++ {sources} -o {binary}`.
        let mut words_by_placeholder = vec![
            ("{sources}", sources.clone()),
            ("{main}", sources),
            ("{binary}", vec![output.to_owned()]),
        ];
        for (placeholder, word) in &self.placeholders {
            words_by_placeholder.push((*placeholder, vec![word.clone()]));
        }
        placeholders::expand(&self.build, &words_by_placeholder)
    }

    /// Makes a job, which is a command for the sandbox to run. The job gets the tools' environment,
    /// and is allowed to read the tools' files.
    pub fn job(&self, arguments: Vec<String>, limits: Limits) -> Job {
        Job {
            arguments,
            environment: self.environment.clone(),
            readable: self.readable.clone(),
            unreadable: Vec::new(),
            folder: None,
            supplies: Vec::new(),
            empty_folders: Vec::new(),
            start_in: String::new(),
            wanted: WantedFiles::Nothing,
            port: None,
            limits,
        }
    }

    /// The paths at which a Python package or module of this name is installed. For a language that
    /// has no `library_folders`, there are none.
    pub fn package_paths(&self, name: &str) -> Vec<PathBuf> {
        self.library_folders
            .iter()
            .flat_map(|folder| [folder.join(name), folder.join(format!("{name}.py"))])
            .filter(|path| path.exists())
            .collect()
    }

    /// Fills in `build` and `run`, and returns the path of every tool that they start.
    fn locate_tools(&mut self, language: &Language) -> Result<Vec<PathBuf>> {
        let commands = &language.commands;
        let defaults = language.support.default_commands();
        let mut build = commands.build.clone();
        let mut run = commands.run.clone();

        let mut tools = self.locate_indirect_tools(language)?;
        prefer_tool_beside(&tools, &mut build);
        prefer_tool_beside(&tools, &mut run);

        // With `go build` and `go run`, for example, the tool needs to be located only once.
        let one_tool_builds_and_runs = starts_with_same_bare_name(&commands.build, &run);
        let build_tools = self.locate_command(&mut build, defaults.build.first(), language)?;
        tools.extend(build_tools);
        if one_tool_builds_and_runs {
            run[0].clone_from(&build[0]);
        } else {
            let run_tools = self.locate_command(&mut run, defaults.run.first(), language)?;
            tools.extend(run_tools);
        }

        self.build = build;
        self.run = run;
        Ok(tools)
    }

    /// Locates the tools that this language's commands start indirectly, as when a student's
    /// Makefile calls `gcc`.
    fn locate_indirect_tools(&mut self, language: &Language) -> Result<Vec<PathBuf>> {
        let mut tools = Vec::new();
        for (name, language_of_tool) in language.indirect_tools() {
            let path = which::which(&name)
                .map_err(|_| anyhow!("`{name}` is not installed or not on PATH; install it"))?;
            let installation = language_of_tool.locate(&path, &[name])?;
            tools.extend(self.add_indirect_installation(installation));
        }
        Ok(tools)
    }

    /// Replaces a command's first word with the tool's real path. Returns that path and the paths
    /// of any tools which that tool starts.
    ///
    /// The first word can be a wrapper, such as `sh` or `make`. A wrapper is assumed to start
    /// `default_tool`, which is the tool that the language uses unless the teacher names another.
    /// A language that the teacher added has none, so its tools are looked for in the command.
    fn locate_command(
        &mut self,
        command: &mut [String],
        default_tool: Option<&String>,
        language: &Language,
    ) -> Result<Vec<PathBuf>> {
        let Some(name) = command.first() else {
            return Ok(Vec::new());
        };
        if is_students_file(name) {
            return Ok(Vec::new());
        }

        let path = which::which(name).map_err(|_| {
            anyhow!(
                "`{name}` is not installed or not on PATH; install it, or name another under \
                 [languages.{}] in fleetgrade.toml",
                language.name
            )
        })?;
        let path = std::path::absolute(path)?;

        if !is_wrapper(name) {
            let installation = language.locate(&path, command)?;
            command[0] = installation.executable.display().to_string();
            return Ok(self.add_installation(installation));
        }

        command[0] = path.display().to_string();
        let wrapped_paths = if language.is_added() {
            tools_named_in(&command[1..])
        } else {
            Vec::from_iter(default_tool.and_then(|tool| which::which(tool).ok()))
        };
        let mut tools = Vec::new();
        for wrapped_path in wrapped_paths {
            if let Ok(installation) = language.locate(&wrapped_path, command) {
                tools.extend(self.add_indirect_installation(installation));
            }
        }
        tools.push(path);
        Ok(tools)
    }

    /// Adds an installed tool's variables, folders and version to this toolchain. Returns the paths
    /// of that tool and of its helper programs.
    fn add_installation(&mut self, installation: Installation) -> Vec<PathBuf> {
        for (name, value) in &installation.environment {
            self.set_variable(name, value);
        }

        // The first tool that reports a version is the language's main tool. The versions of later
        // tools are appended to its version.
        let is_main_tool = self.version.is_empty();
        if is_main_tool {
            self.is_gcc = installation.is_gcc;
            self.major_version = installation.major_version;
        }
        self.version += &installation.version;
        self.placeholders.extend(installation.placeholders);
        self.readable.extend(installation.readable_paths);
        self.library_folders.extend(installation.library_folders);
        self.teachers_libraries
            .extend(installation.user_package_folders);

        let mut tools = vec![installation.executable];
        tools.extend(installation.tools_it_starts);
        tools
    }

    /// Adds an installation whose tool is started by another tool, such as `make`. Such a tool
    /// never counts as GCC, because the options that fleetgrade adds for GCC would not reach it.
    fn add_indirect_installation(&mut self, mut installation: Installation) -> Vec<PathBuf> {
        installation.is_gcc = false;
        self.add_installation(installation)
    }

    fn set_up_environment(&mut self, tools: &[PathBuf], build_command: &[String]) {
        let mut search_path: Vec<String> = tools
            .iter()
            .map(|tool| files::folder_of(tool).display().to_string())
            .collect();
        search_path.push(SYSTEM_PATH.to_owned());
        self.set_variable("PATH", &search_path.join(":"));
        // The teacher's solution and every student's program get the same locale and time zone,
        // on any machine.
        self.set_variable("LANG", "C.UTF-8");
        self.set_variable("TZ", "UTC");
        // A compiler may be wrapped in ccache, which cannot reach its cache from the sandbox.
        self.set_variable("CCACHE_DISABLE", "1");
        // AddressSanitizer looks for leaks by tracing the process, which the sandbox forbids.
        self.set_variable("ASAN_OPTIONS", "detect_leaks=0");

        // A library that is linked from `-L/some/folder` must also be found when the program runs.
        let linked_folders: Vec<&str> = build_command
            .iter()
            .filter_map(|word| word.strip_prefix("-L"))
            .filter(|folder| folder.starts_with('/'))
            .collect();
        if !linked_folders.is_empty() {
            self.set_variable("LD_LIBRARY_PATH", &linked_folders.join(":"));
        }
    }

    fn set_variable(&mut self, name: &str, value: &str) {
        self.environment.push((name.to_owned(), value.to_owned()));
    }
}

/// The tools that a wrapper's arguments name, such as the `ruby` of `sh -c 'ruby {main}'`. Those in
/// the system's folders are left out, since the sandbox finds them anyway.
fn tools_named_in(arguments: &[String]) -> Vec<PathBuf> {
    let system_folders: Vec<PathBuf> = std::env::split_paths(SYSTEM_PATH).collect();
    let mut tools = Vec::new();
    for word in arguments.join(" ").split_whitespace() {
        if !word.contains('/')
            && let Ok(tool) = which::which(word)
            && !system_folders.contains(&files::folder_of(&tool).to_owned())
        {
            tools.push(tool);
        }
    }
    tools
}

/// Whether both commands start with the same tool, named without a folder, such as `python3`.
fn starts_with_same_bare_name(build: &[String], run: &[String]) -> bool {
    let Some(build_tool) = build.first() else {
        return false;
    };
    run.first() == Some(build_tool) && !build_tool.contains('/')
}

/// Makes a command use a tool that is installed beside one of `tools`, if there is one. For
/// example, `java` becomes `/opt/jdk/bin/java` if `tools` has `/opt/jdk/bin/javac`. A search of
/// PATH might instead find a version manager's stand-in, which does not work in the sandbox.
fn prefer_tool_beside(tools: &[PathBuf], command: &mut [String]) {
    let Some(name) = command.first_mut() else {
        return;
    };
    if name.contains('/') {
        return;
    }

    let neighbour = tools
        .iter()
        .map(|tool| tool.with_file_name(&name))
        .find(|path| path.is_file());
    if let Some(path) = neighbour {
        *name = path.display().to_string();
    }
}

/// The paths that a tool needs to read: the tool itself and, if it is installed outside the
/// system's folders, the libraries that were installed with it.
pub fn paths_needed_by(tool: &Path) -> Vec<PathBuf> {
    let mut paths = vec![tool.to_owned()];
    paths.extend(installed_parts(tool));
    if let Ok(real_tool) = tool.canonicalize() {
        paths.extend(installed_parts(&real_tool));
    }
    paths
}

/// For a tool such as `/opt/jdk/bin/java`, lists the parts of `/opt/jdk` that it may use.
fn installed_parts(tool: &Path) -> Vec<PathBuf> {
    let tool_folder = files::folder_of(tool);
    let installation_folder = files::folder_of(tool_folder);
    let is_installation = tool_folder.ends_with("bin") && installation_folder.join("lib").is_dir();
    let is_system =
        installation_folder == Path::new("/") || installation_folder == Path::new("/usr");
    let is_home = std::env::home_dir().is_some_and(|home| home == installation_folder);
    // The system's folders are readable anyway, and the teacher's home folder must stay private.
    if !is_installation || is_system || is_home {
        return Vec::new();
    }

    let mut parts = files::entries(installation_folder).unwrap_or_default();
    parts.retain(|part| {
        let name = files::name_of(part);
        // A compiler may keep its libraries in a folder such as `x86_64-linux-gnu`.
        let is_target_folder = name.ends_with("-linux-gnu");
        INSTALLED_PARTS.contains(&name.as_str()) || is_target_folder
    });
    parts
}

/// Whether a command's first word is the student's own program, as in `{binary}` or `./main`.
fn is_students_file(word: &str) -> bool {
    let is_relative_path = word.contains('/') && !word.starts_with('/');
    let has_placeholder = word.contains('{');
    has_placeholder || is_relative_path
}

/// Whether the tool only starts another tool.
fn is_wrapper(tool: &str) -> bool {
    is_shell(tool) || WRAPPERS.iter().any(|name| Path::new(tool).ends_with(name))
}
