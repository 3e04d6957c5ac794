//! A folder of its own for each test, with its own cache and temporary files.

// The tests of confinement and limits, which use some of this, are Linux's alone.
#![cfg_attr(
    not(all(target_os = "linux", not(feature = "portable"))),
    allow(dead_code)
)]

use std::fs;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_fleetgrade");
/// A script that prints `ok`, which is the answer to every case of `Lab::with_ok_cases`.
pub const SAYS_OK: &str = "#!/bin/sh\necho ok\n";
pub const ECHOES: &str = "#!/bin/sh\ncat\n";
const NOBODY: u32 = 65534;

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn source(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

/// A fixture with these names defined.
pub fn fixture(path: &str, defined: &[&str]) -> String {
    defined
        .iter()
        .map(|name| format!("#define {name}\n"))
        .collect::<String>()
        + &source(&format!("tests/fixtures/{path}"))
}

/// Says that a test was skipped, or fails it where CI has promised that everything is installed.
pub fn skips_unless(is_present: bool, what: &str) -> bool {
    if !is_present {
        assert!(
            std::env::var_os("FLEETGRADE_NO_SKIPS").is_none(),
            "{what} is missing"
        );
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // The harness would hide what `eprintln!` prints in a test that passes.
        std::io::stderr()
            .write_all(format!("SKIPPED {test}: it needs {what}\n").as_bytes())
            .unwrap();
    }
    !is_present
}

pub fn lacks(tools: &[&str]) -> bool {
    tools
        .iter()
        .any(|tool| skips_unless(which::which(tool).is_ok(), tool))
}

pub struct Lab {
    folder: tempfile::TempDir,
    /// The ordinary user that a root test run hands the folder to.
    user: Option<u32>,
    pub environment: Vec<(&'static str, String)>,
}

impl Lab {
    pub fn new() -> Self {
        let lab = Self {
            folder: tempfile::tempdir().unwrap(),
            user: None,
            environment: Vec::new(),
        };
        fs::create_dir(lab.path("tmp")).unwrap();
        lab
    }

    /// One lab for whoever runs the tests and, if that is root, one for an ordinary user.
    pub fn for_each_user() -> Vec<Self> {
        let mut labs = vec![Self::new()];
        if rustix::process::geteuid().is_root() {
            let lab = Self {
                user: Some(NOBODY),
                environment: vec![("PATH", "/usr/bin:/bin".into())],
                ..Self::new()
            };
            assert!(
                Command::new("cp")
                    .arg(BINARY)
                    .arg(lab.path("fleetgrade"))
                    .status()
                    .unwrap()
                    .success()
            );
            labs.push(lab);
        }
        labs
    }

    pub fn with_ok_cases(self, count: usize) -> Self {
        (1..=count)
            .for_each(|number| self.case(&number.to_string(), format!("{number}\n"), "ok\n"));
        self
    }

    pub fn with_ships_samples(self) -> Self {
        for number in 1..=3 {
            let [input, answer] = ["in", "out"]
                .map(|end| source(&format!("src/builtin/ships/samples/sample-{number}.{end}")));
            self.case(&format!("sample-{number}"), input, answer);
        }
        self
    }

    pub fn disabling(mut self, features: &str) -> Self {
        self.environment
            .push(("FLEETGRADE_DISABLE", features.to_owned()));
        self
    }

    pub fn tracing(mut self) -> Self {
        self.environment
            .push(("FLEETGRADE_TRACE", self.path("trace").display().to_string()));
        self
    }

    /// The shortcuts that were taken since the last call, and `run` if any program or compiler ran.
    pub fn take_trace(&self) -> std::collections::BTreeSet<String> {
        let trace = fs::read_to_string(self.path("trace")).unwrap_or_default();
        self.write("trace", "");
        trace.lines().map(str::to_owned).collect()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(&format!("cases/{name}.in"), input);
        self.write(&format!("cases/{name}.out"), answer);
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// A folder's files with their contents, by name.
    pub fn files(&self, folder: impl AsRef<Path>) -> Vec<(String, Vec<u8>)> {
        let entries = fs::read_dir(self.folder.path().join(folder))
            .unwrap()
            .map(Result::unwrap);
        let mut files: Vec<_> = entries
            .map(|entry| {
                (
                    entry.file_name().into_string().unwrap(),
                    fs::read(entry.path()).unwrap_or_default(),
                )
            })
            .collect();
        files.sort();
        files
    }

    /// Another program, as this lab's user and in its folder.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("TMPDIR", self.path("tmp"));
        command
            .env_remove("RUST_BACKTRACE")
            .envs(self.environment.clone())
            .stdin(Stdio::null());
        if let Some(user) = self.user {
            assert!(
                Command::new("chown")
                    .args(["-hR", &format!("{user}:{user}")])
                    .arg(self.path(""))
                    .status()
                    .unwrap()
                    .success()
            );
            command.uid(user).gid(user).env("HOME", self.path(""));
        }
        command
    }

    pub fn shell(&self, script: &str) -> Run {
        Run::from(self.program("sh").args(["-ec", script]).output().unwrap()).exits(0)
    }

    pub fn binary(&self) -> PathBuf {
        self.user.map_or(BINARY.into(), |_| self.path("fleetgrade"))
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(self.binary());
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Grades `class` on `cases`.
    pub fn grade(&self, more: &str) -> Run {
        self.run(&format!("grade class --cases cases --format json {more}"))
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code(),
            stdout,
            stderr,
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code,
            Some(code),
            "{:.3000}\n{:.3000}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Each phrase is on standard output or standard error, wherever lines were folded.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        let unfolded = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let all = unfolded(&format!("{}\n{}", self.stdout, self.stderr));
        for phrase in phrases {
            assert!(
                all.contains(&unfolded(phrase)),
                "no `{phrase}` in:\n{:.4000}\n{:.3000}",
                self.stdout,
                self.stderr
            );
        }
        self
    }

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

    /// "s01=AC s02=WA" for the field `verdict`.
    pub fn column(&self, field: &str) -> String {
        self.rows()
            .iter()
            .map(|row| format!("{}={}", plain(&row["id"]), plain(&row[field])))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[track_caller]
    pub fn has_verdicts(self, expected: &str) -> Self {
        assert_eq!(
            self.column("verdict"),
            expected,
            "{}",
            self.column("message")
        );
        self
    }

    /// Every case's verdict, for every submission.
    pub fn grid(&self) -> Vec<Vec<String>> {
        self.rows().iter().map(verdicts).collect()
    }
}

pub fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

pub fn verdicts(row: &Value) -> Vec<String> {
    row["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| plain(&case["verdict"]))
        .collect()
}

pub fn utf16(text: &str) -> Vec<u8> {
    [0xFEFF]
        .into_iter()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect()
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        writer
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The processes that go by this name and have not ended. A test gives its fixtures a name of its own.
pub fn processes_named(name: &str) -> Vec<i32> {
    let living = |entry: fs::DirEntry| {
        let status = fs::read_to_string(entry.path().join("stat")).ok()?;
        let (id, state) = status.split_once(&format!(" ({name}) "))?;
        id.parse().ok().filter(|_| !state.starts_with('Z'))
    };
    fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(living)
        .collect()
}

pub fn unique_name(letter: char) -> String {
    format!("fg{letter}{}", std::process::id())
}

#[track_caller]
pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let is_met = (0..6000).any(|_| {
        condition()
            || (
                std::thread::sleep(std::time::Duration::from_millis(10)),
                false,
            )
                .1
    });
    assert!(is_met, "gave up waiting until {what}");
}
