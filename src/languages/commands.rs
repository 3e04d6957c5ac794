//! The commands that build and run one language's programs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

use crate::files::MIB;

/// macOS caps a program's stack near 64 MiB, unless the program is linked with a larger stack.
/// This is the largest size that the linker allows.
const MACOS_STACK_BYTES: u64 = 512 * MIB;
/// The linker option that asks for `MACOS_STACK_BYTES`, written in hexadecimal.
const MACOS_STACK_OPTION: &str = "-Wl,-stack_size,0x20000000";

/// How a language's programs are built and run. The teacher's settings may change these.
#[derive(Clone, Debug, Serialize)]
pub struct Commands {
    /// The extensions of the language's files, without a dot. The first is the usual one.
    pub extensions: Vec<String>,
    /// The words of the build command, which may hold placeholders such as `{sources}`. It is empty
    /// if nothing needs building.
    pub build: Vec<String>,
    /// The words of the run command, which may hold placeholders too.
    pub run: Vec<String>,
    /// The teacher can give extra options in the setting `flags`. If this is true, they go to the
    /// interpreter in `run`. Otherwise they go to the compiler in `build`.
    pub flags_are_for_run: bool,
    /// The factor by which a problem's time limit grows for this language.
    pub time_multiplier: f64,
    /// The bytes that the runtime needs on top of a problem's memory limit.
    pub memory_overhead: u64,
    /// The paths that the sandbox lets programs read, in addition to its usual paths.
    pub readable_paths: Vec<PathBuf>,
    /// The teacher's Java libraries.
    pub class_path: Vec<PathBuf>,
    /// The Java class to start in, if the teacher names one.
    pub main_class: Option<String>,
    /// The languages whose compilers the build command starts indirectly. For example, `make`
    /// starts the compiler of `c`. The set is empty unless the submission has its own build.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub indirect_languages: BTreeSet<String>,
    /// The teacher's environment variables for the build and for every run.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub environment: BTreeMap<String, String>,
    /// Whether `run` names the program's files by their own names, as `java -jar p.jar` does, and
    /// not by a placeholder for the build. A run must then find those files in its own folder.
    /// The value follows from `run`, so it is left out of cache keys.
    #[serde(skip)]
    pub runs_files_by_name: bool,
}

impl Default for Commands {
    fn default() -> Self {
        Self {
            extensions: Vec::new(),
            build: Vec::new(),
            run: Vec::new(),
            flags_are_for_run: false,
            time_multiplier: 1.0,
            memory_overhead: 0,
            readable_paths: Vec::new(),
            class_path: Vec::new(),
            main_class: None,
            indirect_languages: BTreeSet::new(),
            environment: BTreeMap::new(),
            runs_files_by_name: false,
        }
    }
}

impl Commands {
    /// Makes commands from three texts, such as `"c h"`, `"cc {sources}"` and `"{binary}"`. Each
    /// text is split into words as a shell would split it.
    pub fn new(extensions: &str, build: &str, run: &str) -> Self {
        Self {
            extensions: shlex::split(extensions).unwrap_or_default(),
            build: shlex::split(build).unwrap_or_default(),
            run: shlex::split(run).unwrap_or_default(),
            ..Self::default()
        }
    }

    /// On macOS, makes the build link programs with a large stack.
    ///
    /// A C compiler takes the option as it is, so its `option_prefix` is empty. Other compilers
    /// need a prefix that means "pass this on to the linker", such as `-Clink-arg=` for rustc.
    pub fn with_large_stack(mut self, option_prefix: &str) -> Self {
        if cfg!(target_os = "macos") {
            self.build
                .push(format!("{option_prefix}{MACOS_STACK_OPTION}"));
        }
        self
    }

    /// The size in bytes of the stack that programs are linked with, if the build sets one.
    pub fn linked_stack(&self) -> Option<u64> {
        let sets_stack = self
            .build
            .iter()
            .any(|word| word.ends_with(MACOS_STACK_OPTION));
        sets_stack.then_some(MACOS_STACK_BYTES)
    }
}
