//! What fleetgrade must know of a language. Each one implements `Support` in a folder of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::obstacle::Obstacle;
use super::signs::Signs;
use super::usage::Dialect;
use super::warm::WarmStart;
use crate::files::MIB;
use crate::text;

/// macOS caps the stack near 64 MiB, unless a program was linked with a larger one. This is the most that it allows.
const LINKED_STACK: (&str, u64) = ("-Wl,-stack_size,0x20000000", 512 * MIB);

pub trait Support: Sync {
    fn name(&self) -> &'static str;

    /// The commands that apply until the settings change them.
    fn defaults(&self) -> Commands {
        Commands::default()
    }

    /// A right program that prints `ok`, to prove that the tools work.
    fn known_program(&self) -> Option<&'static str> {
        None
    }

    /// The build command that a preset of the settings stands for.
    fn preset(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// Finds the real tool behind the one on `PATH`, past the shims of version managers, which are
    /// slow and read the teacher's files.
    fn locate(&self, found: &Path, _command: &[String]) -> Result<Installation> {
        Ok(Installation::at(found.to_owned()))
    }

    /// The language that a file with this one's extension is really in, if it is another.
    fn really_in(&self, _text: &str) -> Option<&'static str> {
        None
    }

    fn recoding(&self, _text: &str) -> Recoding {
        Recoding::Utf8
    }

    fn outline(&self, text: &str) -> Outline;

    /// How the teacher's rules read its grammar.
    fn dialect(&self) -> Option<&'static Dialect> {
        None
    }

    /// What its tools say when a program fails. `None` where the program may be in any language.
    fn signs(&self) -> Option<&'static Signs> {
        None
    }

    /// A driver that evaluates the calls on standard input against the student's file of this name.
    fn calls_driver(&self, _work_name: &str) -> Option<CallsDriver> {
        None
    }

    /// How a failing program is made to show where it goes wrong.
    fn checks(&self) -> Checks {
        Checks::default()
    }

    /// How the program with these files runs many cases after one start, if it can.
    fn warm_start(&self, _read_texts: &dyn Fn() -> Vec<String>) -> Option<WarmStart> {
        None
    }

    /// Whether any of its files can start a program, and so be a module too.
    fn runs_any_file(&self) -> bool {
        false
    }

    /// Whether the source `user` may need another file of this language without spelling out that file's name.
    fn may_use_unnamed(&self, _user: &str, _read_other: &dyn Fn() -> String) -> bool {
        false
    }

    /// Whether a source with this outline uses the file of this language that has this stem, by the stem alone.
    fn is_used_as_module(&self, _stem: &str, _user: &Outline) -> bool {
        false
    }

    /// Whether a file of this name is a part of a project's build, and never its program.
    fn is_build_script(&self, _name: &str) -> bool {
        false
    }

    /// Whether the program in a source starts in the class that the settings name.
    fn starts_in_class(&self, _source: &Source, _class: &str) -> bool {
        false
    }

    /// A first line that reads the file with this quoted name as if it stood there.
    fn joining_line(&self, _quoted_name: &str) -> Option<String> {
        None
    }

    /// How many readers a file opens on standard input, where each would take input from the others.
    fn input_readers(&self, _text: &str) -> usize {
        0
    }

    /// A student's file without what would stand in a driver's way, such as its own `main`.
    fn beside_driver(&self, _text: &str, _driver: &str) -> Option<String> {
        None
    }

    /// Whether well-known courses and judges provide this import, so that a student may count on it.
    fn is_course_library(&self, _import: &str) -> bool {
        false
    }

    /// Whether a compiler's or a crash's message says that this import was not found.
    fn says_missing(&self, _import: &str, _message: &str) -> bool {
        false
    }

    /// The name that a file must have in the scratch copy, where the language has a rule for it.
    fn required_name(&self, _source: &Source, _is_alone: bool) -> Option<String> {
        None
    }

    /// How to build the program that starts in `main`, out of all the files that were handed in.
    fn plan(&self, main: &Source, files: &[&Source], commands: &Commands)
    -> Result<Plan, Obstacle>;
}

/// A source file of ours that stands in for a teacher's driver.
pub struct CallsDriver {
    pub name: &'static str,
    pub text: String,
}

/// How a language's programs are built and run. The settings may change any of it.
#[derive(Clone, Debug, Serialize)]
pub struct Commands {
    pub extensions: Vec<String>,
    /// Words with `{placeholders}`. `build` may be empty.
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// Whether the teacher's `flags` are for the interpreter, and not for the build.
    pub flags_are_for_run: bool,
    pub time_multiplier: f64,
    /// The bytes that the runtime needs beyond the memory limit.
    pub memory_overhead: u64,
    /// More paths that its programs may read.
    pub read: Vec<PathBuf>,
    pub class_path: Vec<PathBuf>,
    pub main_class: Option<String>,
    /// The built-in languages whose tools a student's own build may start.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub also_uses: BTreeSet<String>,
}

impl Default for Commands {
    fn default() -> Self {
        Self::new("", "", "")
    }
}

impl Commands {
    pub fn new(extensions: &str, build: &str, run: &str) -> Self {
        let words = |line| shlex::split(line).unwrap_or_default();
        Self {
            extensions: words(extensions),
            build: words(build),
            run: words(run),
            flags_are_for_run: false,
            time_multiplier: 1.0,
            memory_overhead: 0,
            read: Vec::new(),
            class_path: Vec::new(),
            main_class: None,
            also_uses: BTreeSet::new(),
        }
    }

    /// `prefix` passes an option on to the C compiler that links.
    pub fn with_large_stack(mut self, prefix: &str) -> Self {
        self.build
            .extend(cfg!(target_os = "macos").then(|| format!("{prefix}{}", LINKED_STACK.0)));
        self
    }

    pub fn linked_stack(&self) -> Option<u64> {
        self.build
            .iter()
            .any(|word| word.ends_with(LINKED_STACK.0))
            .then_some(LINKED_STACK.1)
    }
}

/// A compiler or an interpreter as this machine has it.
#[derive(Default)]
pub struct Installation {
    pub executable: PathBuf,
    /// What it says of itself.
    pub version: String,
    /// Whether it takes GCC's precompiled headers and choice of linker.
    pub is_gcc: bool,
    /// The first number of its version, where some programs need a newer one.
    pub release: Option<u32>,
    /// The folders that imports are looked for in, and the teacher's own among them.
    pub library_folders: Vec<PathBuf>,
    pub teachers_libraries: Vec<PathBuf>,
    /// Other tools that it starts.
    pub helpers: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    pub environment: Vec<(&'static str, String)>,
    /// The placeholders whose values depend on the tool.
    pub placeholders: Vec<(&'static str, String)>,
}

impl Installation {
    pub fn at(executable: PathBuf) -> Self {
        Self {
            executable,
            ..Self::default()
        }
    }
}

/// What one of the teacher's tools prints when it is asked about itself.
pub fn ask(tool: &Path, arguments: &[&str]) -> Result<String> {
    // Version managers obey files in the current folder, which might be a student's.
    let output = Command::new(tool)
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::null())
        .output();
    let output = output.with_context(|| format!("cannot start {}", tool.display()))?;
    let complaint = text::one_line(output.stderr.trim_ascii(), 200);
    ensure!(
        output.status.success(),
        "{} does not work ({complaint}); mend or reinstall it",
        tool.display()
    );
    Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

/// What is done to a file so that its compiler takes it as the student's editor showed it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Recoding {
    None,
    /// Line ends and what a byte order mark announces, for a language that takes any other bytes.
    Clean,
    Utf8,
}

/// One file of a submission.
#[derive(Clone)]
pub struct Source {
    pub name: String,
    /// Empty unless it is a text file.
    pub text: String,
    /// `None` for a file that is not code.
    pub support: Option<&'static dyn Support>,
    outline: OnceLock<Outline>,
}

impl Source {
    pub fn new(name: String, text: String, support: Option<&'static dyn Support>) -> Self {
        Self {
            name,
            text,
            support,
            outline: OnceLock::new(),
        }
    }

    pub fn renamed(&self, name: String) -> Self {
        Self {
            name,
            ..self.clone()
        }
    }

    /// The file is parsed when this is first asked for.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            self.support
                .map(|own| own.outline(&self.text))
                .unwrap_or_default()
        })
    }

    pub fn is_in(&self, language: &dyn Support) -> bool {
        self.support
            .is_some_and(|own| own.name() == language.name())
    }

    pub fn is_run_as_it_is(&self) -> bool {
        self.support.is_some_and(|own| own.runs_any_file())
    }

    pub fn base_name(&self) -> &str {
        text::base_name(&self.name)
    }

    /// The start of its name, up to and with the last `/`.
    pub fn folder(&self) -> &str {
        &self.name[..self.name.len() - self.base_name().len()]
    }

    pub fn stem(&self) -> &str {
        text::split_extension(self.base_name()).0
    }
}

/// What one file's syntax tree says.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Whether a program can start here.
    pub has_main: bool,
    /// Whether it has code that runs only when it is started, and not when it is imported.
    pub has_main_guard: bool,
    /// Unit tests need a framework and start no program.
    pub is_test: bool,
    /// The headers or modules that it names.
    pub imports: Vec<String>,
    /// What it offers to other files.
    pub defines: Vec<Symbol>,
    /// Every name in its code.
    pub mentions: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    /// What a file that needs it mentions.
    pub name: String,
    /// Equal for two definitions that cannot be in one program.
    pub signature: String,
}

/// How to build and run one program. Files go by their names in the submission.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Plan {
    /// The first that builds is taken.
    pub attempts: Vec<Attempt>,
    pub placeholders: BTreeMap<&'static str, Value>,
    pub environment: BTreeMap<&'static str, Value>,
    /// More names under which files must be found, each with the file that it means.
    pub aliases: BTreeMap<String, String>,
    /// The headers that the program includes before anything else, which can be precompiled.
    pub leading_includes: Vec<String>,
    /// What it imports from outside the submission.
    pub imports: BTreeSet<String>,
    /// The oldest release of the language that can run it, where that may be newer than the teacher's.
    pub least_release: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Attempt {
    pub sources: Vec<String>,
    /// Added to the build command.
    pub flags: Vec<String>,
    pub concession: Option<Concession>,
}

/// A way of building that is not the usual one, and that the student is told of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Concession {
    /// The words with `{standard}` are left out of the command.
    DefaultStandard,
}

impl Plan {
    /// One attempt for each distinct list of files.
    pub fn trying(lists: &[&[&Source]], flags: &[String]) -> Self {
        let mut attempts = Vec::new();
        for files in lists {
            let sources = files.iter().map(|file| file.name.clone()).collect();
            let attempt = Attempt {
                sources,
                flags: flags.to_vec(),
                concession: None,
            };
            if !attempts.contains(&attempt) {
                attempts.push(attempt);
            }
        }
        Self {
            attempts,
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub enum Value {
    Text(String),
    /// Paths that start from the scratch copy, unless they are absolute. They are joined with `:`.
    Paths(Vec<String>),
}

/// What a build makes in its folder: a file, or for Java a folder of classes.
pub const BINARY: &str = "fleetgrade-built";
