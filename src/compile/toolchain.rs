//! A language's tools as this machine has them: where they really are, and what they must read.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

use super::language::{Family, Language};
use crate::files::{self, DATA_LIMIT};
use crate::sandbox::{Job, Limits};
use crate::text;

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// The parts of an installation that its programs use. The rest of its folder may be the teacher's.
const INSTALLED_PARTS: &[&str] =
    &["bin", "lib", "lib64", "libexec", "include", "conf", "jmods", "release", "pyvenv.cfg"];
const PYTHON_SURVEY: &str = r#"
import os, site, sys
print("Python", sys.version.replace("\n", " "))
print(sys.executable, sys.base_prefix, site.getuserbase(), site.getusersitepackages(), sep="\n")
folders = [path for path in sys.path if path.endswith("-packages") and os.access(path, os.R_OK)]
print(ascii(sorted({name for path in folders for name in os.listdir(path)} - {"__pycache__"})))
"#;

#[derive(Debug, Default)]
pub struct Toolchain {
    /// The language's commands, with each tool's real path.
    pub build: Vec<String>,
    pub run: Vec<String>,
    pub readable: Vec<PathBuf>,
    pub environment: Vec<(String, String)>,
    /// What the compiler or interpreter says of itself.
    pub version: String,
    /// Changes when a tool or a library on the class path does.
    pub identity: String,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self> {
        let mut toolchain =
            Self { readable: [&language.read[..], &language.class_path].concat(), ..Self::default() };
        let mut tools: Vec<(&String, PathBuf)> = Vec::new();
        for name in [&language.build, &language.run].into_iter().filter_map(|command| command.first()) {
            if !name.contains('{') && tools.iter().all(|(known, _)| *known != name) {
                tools.push((name, toolchain.locate(name, language)?));
            }
        }
        let resolved = |command: &[String]| -> Vec<String> {
            let tool = tools.iter().find(|(name, _)| command.first() == Some(name));
            tool.map(|(_, path)| path.display().to_string())
                .into_iter()
                .chain(command.iter().skip(tool.iter().len()).cloned())
                .collect()
        };
        (toolchain.build, toolchain.run) = (resolved(&language.build), resolved(&language.run));
        if let Some(at) = toolchain.build.iter().position(|word| word == "-std={standard}") {
            toolchain.build[at] = newest_cpp_standard(&tools[0].1);
        }

        let mut paths: Vec<PathBuf> = tools.into_iter().map(|(_, path)| path).collect();
        if language.family == Family::Rust {
            paths.push(which::which("cc").map_err(|_| anyhow!("rustc links with cc; install a C compiler"))?);
        }
        let folders = paths.iter().map(|path| files::folder_of(path).display().to_string());
        toolchain.set("PATH", &folders.chain([SYSTEM_PATH.to_owned()]).collect::<Vec<_>>().join(":"));
        toolchain.set("LANG", "C.UTF-8");
        toolchain.set("CCACHE_DISABLE", "1");
        toolchain.readable.extend(paths.iter().flat_map(|path| installation(path)));

        let named = paths.iter().chain(&language.class_path).chain(&language.read);
        let contents: Vec<String> = named.map(|path| content_hash(path)).collect();
        toolchain.identity = files::hash([format!("{toolchain:?}"), contents.concat()]);
        Ok(toolchain)
    }

    /// Finds a tool past the shims of version managers, which are slow and read the teacher's files.
    fn locate(&mut self, name: &str, language: &Language) -> Result<PathBuf> {
        let missing = || {
            anyhow!(
                "`{name}` is not installed or not on PATH; install it, or name another under [languages.{}] in \
                 fleetgrade.toml",
                language.name
            )
        };
        let found = std::path::absolute(which::which(name).map_err(|_| missing())?)?;
        match language.family {
            Family::Python => self.locate_python(&found),
            Family::Java => self.locate_java(&found),
            Family::Rust => {
                let sysroot = ask(&found, &["--print", "sysroot"])?;
                let real = Path::new(sysroot.lines().next().unwrap_or_default()).join("bin/rustc");
                let real = if real.is_file() { real } else { found };
                self.version = ask(&real, &["--version"])?;
                Ok(real)
            }
            Family::C | Family::Cpp => {
                self.version = ask(&found, &["--version"])?;
                Ok(found)
            }
            Family::Other => Ok(found),
        }
    }

    fn locate_python(&mut self, found: &Path) -> Result<PathBuf> {
        let answer = ask(found, &["-E", "-c", PYTHON_SURVEY])?;
        let [version, executable, prefix, user_base, user_packages, installed, ..] =
            answer.lines().collect::<Vec<_>>()[..]
        else {
            return Err(anyhow!("{} does not answer as Python 3 does", found.display()));
        };
        // Installing or upgrading a package can change a verdict.
        self.version = format!("{version}\n{installed}");
        self.readable.extend([Path::new(prefix).join("lib"), PathBuf::from(user_packages)]);
        self.set("PYTHONUSERBASE", user_base);
        self.set("PYTHONHASHSEED", "0");
        self.set("PYTHONUTF8", "1");
        Ok(PathBuf::from(executable))
    }

    fn locate_java(&mut self, found: &Path) -> Result<PathBuf> {
        let name = files::name_of(found);
        let mut home = files::folder_of(files::folder_of(&found.canonicalize()?)).to_owned();
        if !home.join("release").is_file() {
            let prefix = if name == "javac" { "-J" } else { "" };
            let answer =
                ask(found, &[&format!("{prefix}-XshowSettings:properties"), &format!("{prefix}-version")]);
            let answer = answer.unwrap_or_default();
            home = answer
                .lines()
                .find_map(|line| line.trim().strip_prefix("java.home = "))
                .unwrap_or_default()
                .into();
        }
        let release = files::read_document(&home.join("release")).unwrap_or_default();
        let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="));
        self.version = format!("Java {}\n{release}", version.unwrap_or_default().trim_matches('"'));
        // Distributions keep the JDK's settings in /etc.
        let settings = files::entries(Path::new("/etc")).unwrap_or_default();
        self.readable.extend(settings.into_iter().filter(|path| files::name_of(path).starts_with("java")));
        Ok(Some(home.join("bin").join(name))
            .filter(|real| real.is_absolute() && real.is_file())
            .unwrap_or(found.into()))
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

    pub fn is_gcc(&self) -> bool {
        self.version.contains("Free Software Foundation")
    }
}

fn ask(tool: &Path, arguments: &[&str]) -> Result<String> {
    // Version managers obey files in the current folder, which might be a student's.
    let output = Command::new(tool).args(arguments).current_dir("/").stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot start {}", tool.display()))?;
    let complaint = text::one_line(output.stderr.trim_ascii(), 200);
    ensure!(output.status.success(), "{} does not work ({complaint}); mend or reinstall it", tool.display());
    Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

fn newest_cpp_standard(compiler: &Path) -> String {
    let mut flags = ["20", "2a", "17", "14"].into_iter().map(|year| format!("-std=gnu++{year}"));
    let known = flags.find(|flag| ask(compiler, &[flag, "-E", "-x", "c++", "/dev/null"]).is_ok());
    known.unwrap_or_else(|| "-std=gnu++11".to_owned())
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
