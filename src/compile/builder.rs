//! Builds programs in confinement, or restores them from the cache.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::executable::{BINARY, Executable};
use super::headers::{self, Header};
use super::language::{Family, Language, Languages};
use super::program::Program;
use super::rejection;
use super::select::{Hints, Selection, select};
use super::toolchain::Toolchain;
use crate::cache::Cache;
use crate::files::{self, MIB};
use crate::sandbox::{Ending, Limits, Runner, interrupt};
use crate::switches::is_disabled;
use crate::text;
use crate::tree::NamedFile;

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    idle: Duration::from_secs(15),
    memory: 2048 * MIB,
    output: 8 * MIB,
};

pub enum Build {
    Ready(Box<Executable>),
    /// The student's fault, with the compiler's message.
    Rejected(String),
}

/// Returns the compiler's message if it rejects the program.
type Compile = fn(&Builder, &Executable) -> Result<Option<String>>;

pub struct Builder {
    runner: Runner,
    cache: Arc<Cache>,
    languages: Languages,
    tools: Mutex<HashMap<String, Arc<Tools>>>,
    headers: OnceLock<Vec<Header>>,
    has_gold: bool,
}

/// What is found out once for each language.
#[derive(Default)]
struct Tools {
    toolchain: OnceLock<Result<Arc<Toolchain>, String>>,
    proof: OnceLock<Result<(), String>>,
}

impl Builder {
    pub fn new(runner: Runner, cache: Arc<Cache>, languages: Languages) -> Self {
        let has_gold = cfg!(target_os = "linux")
            && !is_disabled("linker")
            && fs::exists("/usr/bin/ld.gold").unwrap_or(false);
        Self { runner, cache, languages, tools: Mutex::default(), headers: OnceLock::new(), has_gold }
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// Changes with anything that could change what the program is built into.
    pub fn key(&self, program: &Program) -> Result<String> {
        let toolchain = self.toolchain(&program.language)?;
        Ok(files::hash([
            &program.identity(),
            &toolchain.identity,
            &format!("{:?}", self.runner.confinement()),
        ]))
    }

    pub fn build(&self, program: &Program) -> Result<Build> {
        self.build_by(program, Self::compile_or_restore)
    }

    fn build_by(&self, program: &Program, compile: Compile) -> Result<Build> {
        let toolchain = self.toolchain(&program.language)?;
        let executable =
            Executable { program: program.clone(), toolchain, folder: self.runner.workspace().folder()? };
        program.copy_to(&executable.folder)?;
        if !executable.toolchain.build.is_empty()
            && let Some(message) = compile(self, &executable)?
        {
            return Ok(Build::Rejected(message));
        }
        // We act on these files unconfined, and a build such as `make` could have made them links.
        let data = program.data.iter().map(|(name, _)| name.as_str());
        for name in [BINARY, &program.main].into_iter().chain(data) {
            if executable
                .folder
                .join(name)
                .canonicalize()
                .is_ok_and(|real| !real.starts_with(&*executable.folder))
            {
                let name = text::one_line(name, 80);
                return Ok(Build::Rejected(format!("error: the build made {name} a link out of its folder")));
            }
        }
        // A confined linker cannot set the bit, and an upload loses it.
        for name in [BINARY, &program.main] {
            let _ = fs::set_permissions(executable.folder.join(name), fs::Permissions::from_mode(0o700));
        }
        Ok(Build::Ready(Box::new(executable)))
    }

    /// Proves that a right program in this one's language builds and runs here. Until then, no
    /// failure in that language can be blamed on a student.
    pub fn vouch_for(&self, program: &Program) -> Result<()> {
        self.prove(&program.language)
    }

    /// The version of a language's tools, once they have built and run a program.
    pub fn examine(&self, language: &Arc<Language>) -> Result<String> {
        let toolchain = self.toolchain(language)?;
        self.prove(language)?;
        let command = toolchain.build.first().or(toolchain.run.first());
        Ok(toolchain.version.lines().next().or(command.map(String::as_str)).unwrap_or_default().to_owned())
    }

    /// Chooses the headers to precompile for these programs, and returns how many there are.
    pub fn plan_headers(&self, programs: &[&Program]) -> usize {
        let is_unbuilt = |program: &&Program| {
            !program.leading_includes.is_empty()
                && self.key(program).is_ok_and(|key| {
                    !["built", "rejected"].iter().any(|kind| self.cache.contains(&format!("{kind} {key}")))
                })
        };
        let choose = || {
            let unbuilt: Vec<&Program> = programs.iter().copied().filter(is_unbuilt).collect();
            let toolchain =
                self.toolchain(&unbuilt.first().filter(|_| !is_disabled("headers"))?.language).ok()?;
            Some(headers::choose(&unbuilt, &toolchain))
        };
        self.headers.get_or_init(|| choose().unwrap_or_default()).len()
    }

    pub fn build_header(&self, position: usize) -> Option<std::path::PathBuf> {
        self.headers.get()?[position].file(&self.runner, LIMITS)
    }

    /// The position of the planned header that a program will use.
    pub fn header_of(&self, program: &Program) -> Option<usize> {
        headers::best_for(self.headers.get()?, program)
    }

    fn compile_or_restore(&self, executable: &Executable) -> Result<Option<String>> {
        let key = self.key(&executable.program)?;
        let (built, rejected) = (format!("built {key}"), format!("rejected {key}"));
        if let Some(message) = self.cache.get_value(&rejected) {
            return Ok(Some(message));
        }
        if let Some(archive) = self.cache.get(&built) {
            tar::Archive::new(&archive[..])
                .unpack(&*executable.folder)
                .context("cannot write a build to scratch")?;
            return Ok(None);
        }
        let rejection = self.compile(executable)?;
        match &rejection {
            Some(message) => {
                self.vouch_for(&executable.program)?;
                // The key does not cover the installed headers, and the teacher may add this one.
                if rejection::missing_header(message).is_none() {
                    self.cache.put_value(&rejected, message);
                }
            }
            None => {
                let mut archive = tar::Builder::new(Vec::new());
                archive.follow_symlinks(false);
                archive.append_dir_all(".", &*executable.folder)?;
                self.cache.put(&built, &archive.into_inner()?);
            }
        }
        Ok(rejection)
    }

    fn compile(&self, executable: &Executable) -> Result<Option<String>> {
        if self.compile_with_shortcuts(executable)? {
            return Ok(None);
        }
        // Only the plain command may reject a program.
        let mut first_message = None;
        for sources in &executable.program.attempts {
            let finished = self.runner.run(&executable.build_job(sources, LIMITS), b"")?;
            if finished.ending == Ending::SUCCESS {
                return Ok(None);
            }
            let message = rejection::message(&finished, executable)?;
            first_message = first_message.or(Some(message));
            if matches!(finished.ending, Ending::Over(_)) {
                break;
            }
        }
        Ok(first_message)
    }

    fn compile_with_shortcuts(&self, executable: &Executable) -> Result<bool> {
        let program = &executable.program;
        let mut job = executable.build_job(&program.attempts[0], LIMITS);
        let plain_length = job.arguments.len();
        if let Some(header) = self.header_of(program).and_then(|position| self.build_header(position)) {
            job.readable.push(files::folder_of(&header).to_owned());
            job.arguments.extend(["-include".to_owned(), header.display().to_string()]);
        }
        let is_gcc =
            matches!(program.language.family, Family::C | Family::Cpp) && executable.toolchain.is_gcc();
        if self.has_gold && is_gcc && !job.arguments.iter().any(|word| word.starts_with("-fuse-ld")) {
            job.arguments.push("-fuse-ld=gold".to_owned());
        }
        Ok(job.arguments.len() > plain_length && self.runner.run(&job, b"")?.ending == Ending::SUCCESS)
    }

    fn tools(&self, language: &Language) -> Arc<Tools> {
        let key = format!("{:?}", (&language.name, &language.build, &language.run));
        self.tools.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone()
    }

    fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let find = || Toolchain::find(language).map(Arc::new).map_err(|error| format!("{error:#}"));
        self.tools(language).toolchain.get_or_init(find).clone().map_err(|message| anyhow!(message))
    }

    fn prove(&self, language: &Arc<Language>) -> Result<()> {
        let attempt = || self.run_known_program(language).map_err(|error| format!("{error:#}"));
        let proof = self.tools(language).proof.get_or_init(attempt).clone();
        interrupt::check()?;
        proof.map_err(|cause| {
            anyhow!("even a right {} program fails here: {cause}; see `fleetgrade doctor`", language.name)
        })
    }

    fn run_known_program(&self, language: &Arc<Language>) -> Result<()> {
        let Some(source) = language.family.known_program() else { return Ok(()) };
        let original = self.runner.workspace().folder()?;
        let name = format!("Main.{}", language.extensions[0]);
        let file = NamedFile { path: original.join(&name), name };
        fs::write(&file.path, source)?;
        let Selection::Program(program) = select(&[file], &self.languages, Hints::default())? else {
            return Ok(());
        };
        let executable = match self.build_by(&program, Self::compile)? {
            Build::Ready(executable) => executable,
            Build::Rejected(message) => bail!("{}", text::one_line(message.trim(), 300)),
        };
        let finished = self.runner.run(&executable.job(Limits { memory: 256 * MIB, ..LIMITS }), b"")?;
        let said = text::one_line([finished.stdout.trim_ascii(), finished.stderr.trim_ascii()].concat(), 300);
        ensure!(
            finished.ending == Ending::SUCCESS && finished.stdout == b"ok\n",
            "it {} ({said})",
            finished.ending.describe()
        );
        Ok(())
    }
}
