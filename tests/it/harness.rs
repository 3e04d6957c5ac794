//! What every integration test uses: a temporary folder to run fleetgrade in, and checks on what
//! fleetgrade printed.
//!
//! By convention a test writes submissions into `class/`, and cases into `cases/`. The settings go
//! into `cases/fleetgrade.toml`. A "row" is one submission's entry in the JSON results.

// Some of these functions serve only the tests of the sandbox and its limits, which run on Linux
// alone.
#![cfg_attr(
    not(all(target_os = "linux", not(feature = "portable"))),
    allow(dead_code)
)]

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_fleetgrade");
/// A script that prints `ok`, which is the answer to every case that `with_ok_cases` writes.
pub const PRINTS_OK: &str = "#!/bin/sh\necho ok\n";
/// A script that prints its input.
pub const ECHOES_INPUT: &str = "#!/bin/sh\ncat\n";
/// The user id and group id of `nobody`.
const NOBODY: u32 = 65534;

/// A temporary folder for one test. Commands run in it, and keep their cache in `cache/` and their
/// temporary files in `tmp/`, so that tests cannot affect each other.
pub struct TestFolder {
    root: tempfile::TempDir,
    /// The user id that commands run as, if that is not the user who runs the tests.
    user: Option<u32>,
    /// Extra environment variables for every command.
    pub environment: Vec<(&'static str, String)>,
}

// Setting up the folder.
impl TestFolder {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("tmp")).unwrap();
        Self {
            root,
            user: None,
            environment: Vec::new(),
        }
    }

    /// Returns a folder for the user who runs the tests. If that user is root, it also returns a
    /// folder for an ordinary user, because the sandbox must hold for both.
    pub fn for_each_user() -> Vec<Self> {
        if rustix::process::geteuid().is_root() {
            vec![Self::new(), Self::for_nobody()]
        } else {
            vec![Self::new()]
        }
    }

    /// Returns a folder whose commands run as `nobody`. It holds a copy of the binary, because
    /// `nobody` may be unable to reach the build folder.
    fn for_nobody() -> Self {
        let folder = Self {
            user: Some(NOBODY),
            environment: vec![("PATH", "/usr/bin:/bin".into())],
            ..Self::new()
        };
        assert_succeeds(Command::new("cp").arg(BINARY).arg(folder.binary()));
        folder
    }

    /// Writes cases named `1` to `count`. Each has its number as the input, and `ok` as the answer.
    pub fn with_ok_cases(self, count: usize) -> Self {
        for number in 1..=count {
            self.write_case(&number.to_string(), format!("{number}\n"), "ok\n");
        }
        self
    }

    /// Writes the three samples of the built-in problem `ships` as cases.
    pub fn with_ships_samples(self) -> Self {
        for name in ["sample-1", "sample-2", "sample-3"] {
            let input = read_repository_file(&format!("src/builtin/ships/samples/{name}.in"));
            let answer = read_repository_file(&format!("src/builtin/ships/samples/{name}.out"));
            self.write_case(name, input, answer);
        }
        self
    }

    /// Makes fleetgrade behave as if the machine lacked some features, such as `valgrind`.
    pub fn disabling(mut self, features: &str) -> Self {
        self.environment
            .push(("FLEETGRADE_DISABLE", features.to_owned()));
        self
    }

    /// Makes fleetgrade log what it does to the file `trace`, which `take_trace` reads.
    pub fn tracing(mut self) -> Self {
        let trace_path = self.path("trace").display().to_string();
        self.environment.push(("FLEETGRADE_TRACE", trace_path));
        self
    }

    /// Returns the events that were logged since the last call. The event `run` means that a
    /// program or a compiler ran. Any other event names a shortcut that fleetgrade took. For
    /// example, `warm` means that an interpreter which was already running was reused.
    pub fn take_trace(&self) -> BTreeSet<String> {
        let trace = fs::read_to_string(self.path("trace")).unwrap_or_default();
        self.write("trace", "");
        trace.lines().map(str::to_owned).collect()
    }
}

// Comparing gradings.
impl TestFolder {
    /// Grades the class with a shortcut and without it, and checks that the rows are equal. Returns
    /// the first grading, and the events of its trace.
    #[track_caller]
    pub fn assert_same_without(self, shortcut: &str, flags: &str) -> (Run, BTreeSet<String>) {
        let traced = self.tracing();
        let quick_run = traced.grade(&format!("--no-cache {flags}"));
        let events = traced.take_trace();
        assert!(events.contains(shortcut), "{events:?}");

        let plain = traced.disabling(shortcut);
        let plain_run = plain.grade(&format!("--no-cache {flags}"));
        assert!(!plain.take_trace().contains(shortcut));
        let plain_rows = plain_run.rows_without_measurements();
        for (quick_row, plain_row) in quick_run
            .rows_without_measurements()
            .iter()
            .zip(&plain_rows)
        {
            assert_eq!(quick_row, plain_row);
        }
        (quick_run, events)
    }
}

// Reading and writing files. Every `name` is a path relative to the folder.
impl TestFolder {
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Writes a file, and creates the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn append(&self, name: &str, text: &str) {
        self.write(name, self.read(name) + text);
    }

    /// Replaces every `old` in a file with `new`. Fails if the file has no `old`.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        self.write(name, edited(&self.read(name), old, new));
    }

    /// Writes the input and the answer of one case into `cases/`.
    pub fn write_case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(&format!("cases/{name}.in"), input);
        self.write(&format!("cases/{name}.out"), answer);
    }

    /// Writes students' files into `class/`. Each pair is a path below `class/` and a content.
    pub fn write_class(&self, files: &[(&str, &str)]) {
        for (name, content) in files {
            self.write(&format!("class/{name}"), content);
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Returns the name and the content of each entry of a folder, sorted by name. The content of a
    /// subfolder is empty.
    pub fn read_files(&self, folder: impl AsRef<Path>) -> Vec<(String, Vec<u8>)> {
        let mut files = Vec::new();
        for entry in fs::read_dir(self.root.path().join(folder)).unwrap() {
            let entry = entry.unwrap();
            let name = entry.file_name().into_string().unwrap();
            let content = fs::read(entry.path()).unwrap_or_default();
            files.push((name, content));
        }
        files.sort();
        files
    }

    #[track_caller]
    pub fn assert_no_temporary_files(&self) {
        let leftovers = self.read_files("tmp");
        assert!(leftovers.is_empty(), "{leftovers:?}");
    }
}

// Running commands.
impl TestFolder {
    /// Grades `class/` on `cases/`, with the results as JSON on stdout.
    pub fn grade(&self, flags: &str) -> Run {
        self.run(&format!("grade class --cases cases --format json {flags}"))
    }

    /// Runs fleetgrade to its end. The arguments are split as a shell would split them.
    pub fn run(&self, arguments: &str) -> Run {
        Run::from(self.command(arguments).output().unwrap())
    }

    /// Runs a shell script, in which every command must succeed.
    pub fn shell(&self, script: &str) -> Run {
        let output = self
            .external_command("sh")
            .args(["-ec", script])
            .output()
            .unwrap();
        Run::from(output).exits(0)
    }

    /// Prepares a fleetgrade command, and does not start it.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.external_command(self.binary());
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Prepares a command for any program, to run in this folder and as this folder's user.
    pub fn external_command(&self, program: impl AsRef<OsStr>) -> Command {
        let root = self.path("");
        let mut command = Command::new(program);
        command
            .current_dir(&root)
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("TMPDIR", self.path("tmp"))
            .env_remove("RUST_BACKTRACE")
            .envs(self.environment.clone())
            .stdin(Stdio::null());

        if let Some(user) = self.user {
            // The test wrote its files as root, so the other user must first become their owner.
            let new_owner = format!("{user}:{user}");
            assert_succeeds(Command::new("chown").args(["-hR", &new_owner]).arg(&root));
            command.uid(user).gid(user).env("HOME", &root);
        }
        command
    }

    /// Returns the path of a fleetgrade binary that this folder's user can run.
    pub fn binary(&self) -> PathBuf {
        match self.user {
            Some(_) => self.path("fleetgrade"),
            None => PathBuf::from(BINARY),
        }
    }
}

/// A command that has ended. The methods that check something return the run, so that they can be
/// chained.
#[derive(Debug)]
pub struct Run {
    /// The exit code, or `None` if a signal killed the command.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    /// Checks the exit code. For fleetgrade, 1 means that a program or a check failed. 2 means an
    /// error, or that some submission could not be given a mark.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        // `{:.3000}` prints only the first 3000 characters.
        assert_eq!(
            self.code,
            Some(code),
            "{:.3000}\n{:.3000}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Checks that each phrase is on stdout or stderr. Spacing and line breaks are ignored, because
    /// fleetgrade wraps its messages.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        let output = collapse_whitespace(&format!("{}\n{}", self.stdout, self.stderr));
        for phrase in phrases {
            assert!(
                output.contains(&collapse_whitespace(phrase)),
                "no `{phrase}` in:\n{:.4000}\n{:.3000}",
                self.stdout,
                self.stderr
            );
        }
        self
    }

    /// Checks every row's verdict against a text such as `s01=AC s02=WA`. That text says that the
    /// submission `s01` is accepted, and that `s02` gives a wrong answer.
    #[track_caller]
    pub fn has_verdicts(self, expected: &str) -> Self {
        let verdicts = self.column("verdict");
        assert_eq!(verdicts, expected, "{}", self.column("message"));
        self
    }

    /// Checks every row's mark against a text such as `s01=100.0 s02=null`, where `null` means that
    /// no mark was given.
    #[track_caller]
    pub fn has_marks(self, expected: &str) -> Self {
        assert_eq!(self.column("score"), expected);
        self
    }

    /// Parses stdout as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    pub fn rows(&self) -> Vec<Value> {
        self.json()["submissions"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn row(&self, id: &str) -> Value {
        self.rows()
            .into_iter()
            .find(|row| row["id"] == id)
            .unwrap_or_else(|| panic!("no {id} in {}", self.column("verdict")))
    }

    /// Lists one field of every row. For the field `verdict`, this gives `s01=AC s02=WA`.
    pub fn column(&self, field: &str) -> String {
        self.list_rows(|row| as_text(&row[field]))
    }

    /// Lists every row as its id, `=` and what `describe` returns for the row.
    pub fn list_rows(&self, describe: impl Fn(&Value) -> String) -> String {
        let entries: Vec<String> = self
            .rows()
            .iter()
            .map(|row| format!("{}={}", as_text(&row["id"]), describe(row)))
            .collect();
        entries.join(" ")
    }

    /// Returns, for each row, its verdict on each case.
    pub fn verdict_grid(&self) -> Vec<Vec<String>> {
        self.rows().iter().map(case_verdicts).collect()
    }

    /// The rows without the measurements, which differ from run to run.
    pub fn rows_without_measurements(&self) -> Vec<Value> {
        let mut rows = self.rows();
        for row in &mut rows {
            for case in row["cases"].as_array_mut().unwrap() {
                case["cpu_ms"] = Value::Null;
                case["memory_kib"] = Value::Null;
            }
        }
        rows
    }
}

/// Returns a row's verdict on each case.
pub fn case_verdicts(row: &Value) -> Vec<String> {
    let cases = row["cases"].as_array().unwrap();
    cases.iter().map(|case| as_text(&case["verdict"])).collect()
}

/// Returns a JSON string without its quotes, and any other value as JSON text.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}

#[track_caller]
pub fn assert_contains(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "no `{phrase}` in:\n{text:.4000}");
}

#[track_caller]
pub fn assert_omits(text: &str, phrase: &str) {
    assert!(!text.contains(phrase), "`{phrase}` is in:\n{text:.4000}");
}

#[track_caller]
fn assert_succeeds(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns the absolute path of a file of the repository.
pub fn repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Reads a text file of the repository.
pub fn read_repository_file(path: &str) -> String {
    fs::read_to_string(repository_path(path)).unwrap()
}

/// Reads a program from `tests/fixtures/`, and puts a `#define` line for each macro at its top.
/// The C fixtures use macros to switch on a mistake or a bad habit.
pub fn fixture(path: &str, macros: &[&str]) -> String {
    let mut program = String::new();
    for definition in macros {
        program += &format!("#define {definition}\n");
    }
    program + &read_repository_file(&format!("tests/fixtures/{path}"))
}

/// Returns `text` with every `old` replaced by `new`. Fails if there is no `old`, so that a test
/// cannot go on with an unchanged program by accident.
#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert_contains(text, old);
    text.replace(old, new)
}

/// Encodes text as some Windows editors save it: little-endian UTF-16, with a byte order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    let with_byte_order_mark = format!("\u{FEFF}{text}");
    with_byte_order_mark
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// A Jupyter notebook with a title, and then these cells of code.
pub fn notebook(code_cells: &[&str]) -> String {
    let mut cells = vec![serde_json::json!({"cell_type": "markdown", "source": ["# Week 3"]})];
    for code in code_cells {
        let lines: Vec<&str> = code.split_inclusive('\n').collect();
        cells.push(serde_json::json!({"cell_type": "code", "source": lines, "outputs": []}));
    }
    serde_json::json!({"cells": cells, "nbformat": 4}).to_string()
}

/// Builds a zip archive from pairs of a path and a content.
pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        let options = zip::write::SimpleFileOptions::default();
        writer.start_file(*name, options).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Returns whether the test must be skipped because one of these tools is not installed.
pub fn lacks_tools(tools: &[&str]) -> bool {
    tools.iter().any(|tool| {
        let is_installed = which::which(tool).is_ok();
        skips_unless(is_installed, tool)
    })
}

/// Returns whether the test must be skipped because a requirement is not met, and prints a line if
/// so. CI installs everything and sets `FLEETGRADE_NO_SKIPS`, which makes the test fail instead.
pub fn skips_unless(is_met: bool, requirement: &str) -> bool {
    if is_met {
        return false;
    }
    let may_skip = std::env::var_os("FLEETGRADE_NO_SKIPS").is_none();
    assert!(may_skip, "{requirement} is missing");

    // Rust's test runner names each thread after its test.
    let thread = std::thread::current();
    let test_name = thread.name().unwrap_or_default();
    let notice = format!("SKIPPED {test_name}: it needs {requirement}\n");
    // The test runner would hide what `eprintln!` prints in a test that passes.
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    true
}

/// Reads a number from an environment variable. A developer sets such a variable to make a test try
/// more inputs than usual.
pub fn number_from_environment(variable: &str) -> Option<u32> {
    let text = std::env::var(variable).ok()?;
    Some(text.parse().unwrap())
}

/// Returns a name for a test's programs to run under, so that the test can find their processes.
/// Each test passes a different letter. The name is short because Linux keeps only 15 bytes of it.
pub fn unique_process_name(letter: char) -> String {
    format!("fg{letter}{}", std::process::id())
}

/// Returns the ids of the processes that have this name and have not ended.
pub fn processes_named(name: &str) -> Vec<i32> {
    let Ok(entries) = fs::read_dir("/proc") else {
        return Vec::new();
    };
    entries
        .flatten()
        .filter_map(|entry| id_if_running_as(name, &entry.path()))
        .collect()
}

/// Returns the id of the process that a folder of `/proc` describes, if that process has this name
/// and has not ended.
fn id_if_running_as(name: &str, process_folder: &Path) -> Option<i32> {
    // The file starts with the id, the name and the state, as in `4711 (sleep) S`. The state `Z`
    // marks a zombie, which is a process that has ended.
    let stat_line = fs::read_to_string(process_folder.join("stat")).ok()?;
    let (id, text_after_name) = stat_line.split_once(&format!(" ({name}) "))?;
    let is_zombie = text_after_name.starts_with('Z');
    if is_zombie { None } else { id.parse().ok() }
}

#[track_caller]
pub fn assert_no_process_named(name: &str) {
    let process_ids = processes_named(name);
    assert!(process_ids.is_empty(), "{process_ids:?} still run");
}

pub fn kill_and_wait(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

/// Waits until the condition holds, and fails after about a minute.
#[track_caller]
pub fn wait_until(description: &str, condition: impl Fn() -> bool) {
    const ATTEMPTS: u32 = 6000;
    const PAUSE: Duration = Duration::from_millis(10);

    for _ in 0..ATTEMPTS {
        if condition() {
            return;
        }
        std::thread::sleep(PAUSE);
    }
    panic!("gave up waiting until {description}");
}
