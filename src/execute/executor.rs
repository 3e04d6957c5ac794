//! Builds programs under one policy of confinement, or restores them from the cache.

use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail, ensure};

use super::build::{self, Compiled, LIMITS, Remarks};
use super::command::ScratchCopy;
use super::headers::{self, Precompiled};
use super::machine::{Machine, OncePerKey};
use super::{rejection, watched};
use crate::cache::Key;
use crate::files::MIB;
use crate::languages::{Language, Languages};
use crate::program::{Program, SelectionHints, the_one_program};
use crate::sandbox::{
    Confinement, Ending, Limits, Policy, Runner, Sandbox, inherited_limits, interrupt,
};
use crate::switches::is_disabled;
use crate::text;
use crate::tree::NamedFile;

pub enum Build {
    Ready(ScratchCopy, Remarks),
    /// The program's own fault, with the compiler's message.
    Rejected(String),
}

pub struct Executor {
    pub machine: Arc<Machine>,
    pub languages: Languages,
    pub(super) runner: Runner,
    proofs: OncePerKey<()>,
    helpers: OncePerKey<Arc<ScratchCopy>>,
    headers: OnceLock<Vec<Precompiled>>,
}

impl Executor {
    pub fn new(machine: &Arc<Machine>, languages: Languages, policy: &Policy) -> Result<Arc<Self>> {
        let runner = Runner::new(machine.workspace()?.clone(), policy)?;
        let (proofs, helpers, headers) = Default::default();
        Ok(Arc::new(Self {
            machine: machine.clone(),
            languages,
            runner,
            proofs,
            helpers,
            headers,
        }))
    }

    pub fn confinement(&self) -> &Confinement {
        self.runner.confinement()
    }

    /// The version of a language's tools, once they have built and run a program.
    pub fn examine(&self, language: &Language) -> Result<String> {
        let toolchain = self.machine.toolchain(language)?;
        self.machine.sharing_cores(|| self.prove(language))?;
        let command = toolchain.build.first().or(toolchain.run.first());
        Ok(toolchain
            .version
            .lines()
            .next()
            .or(command.map(String::as_str))
            .unwrap_or_default()
            .to_owned())
    }

    /// Chooses the headers to precompile for these programs, and returns how many there are.
    pub fn plan_headers(&self, programs: &[&Program]) -> usize {
        let is_unbuilt = |program: &&Program| {
            let is_cached = |key: Key| self.machine.cache.contains(&key.then("compiled"));
            !program.plan.leading_includes.is_empty()
                && self.key(program).is_ok_and(|key| !is_cached(key))
        };
        let choose = || {
            let unbuilt: Vec<&Program> = programs.iter().copied().filter(is_unbuilt).collect();
            let first = unbuilt.first().filter(|_| !is_disabled("headers"))?;
            Some(headers::choose(
                &unbuilt,
                &self.machine.toolchain(&first.language).ok()?,
            ))
        };
        self.headers
            .get_or_init(|| choose().unwrap_or_default())
            .len()
    }

    pub fn build_header(&self, position: usize) {
        if let Some(headers) = self.headers.get() {
            self.machine
                .sharing_cores(|| headers[position].file(&self.runner, LIMITS));
        }
    }

    /// The position of the planned header that a program will use.
    pub fn header_of(&self, program: &Program) -> Option<usize> {
        headers::best_for(self.headers.get()?, program)
    }

    /// Changes with anything that could change what the program is built into.
    pub(super) fn key(&self, program: &Program) -> Result<Key> {
        let toolchain = self.machine.toolchain(&program.language)?;
        let mut outside: Vec<_> = program
            .plan
            .imports
            .iter()
            .flat_map(|name| toolchain.installed(name))
            .collect();
        let confinement = self.confinement();
        if confinement.sandbox == Sandbox::Off {
            outside.extend(watched::named_outside(program));
        }
        let states: Vec<Key> = outside
            .iter()
            .map(|path| self.machine.state_of(path))
            .collect::<Result<_>>()?;
        let surroundings = (
            confinement,
            confinement.facilities,
            inherited_limits(),
            states,
        );
        Ok(Key::of(
            "program",
            &(program, &toolchain.identity, surroundings),
        ))
    }

    pub(super) fn build(&self, program: &Arc<Program>) -> Result<Build> {
        let copy = self.copy(program.clone())?;
        let compiled = if copy.toolchain.build.is_empty() {
            Compiled::Built(Remarks::default())
        } else {
            self.compile_or_restore(&copy)?
        };
        Ok(ready(copy, compiled))
    }

    /// Proves that a right program in this language builds and runs here. Until then, no failure in
    /// that language can be blamed on a student.
    pub(super) fn prove(&self, language: &Language) -> Result<()> {
        let proof = self.proofs.get(Key::of("proof", language), || {
            self.run_known_program(language)
        });
        interrupt::check()?;
        proof.map_err(|cause| {
            anyhow::anyhow!(
                "even a right {} program fails here: {cause}; see `fleetgrade doctor`",
                language.name
            )
        })
    }

    fn copy(&self, program: Arc<Program>) -> Result<ScratchCopy> {
        let toolchain = self.machine.toolchain(&program.language)?;
        ScratchCopy::make(program, toolchain, self.runner.workspace())
    }

    fn compile_or_restore(&self, copy: &ScratchCopy) -> Result<Compiled> {
        let (cache, key) = (&self.machine.cache, self.key(&copy.program)?);
        match (
            cache.get_value(&key.then("compiled")),
            cache.get(&key.then("files")),
        ) {
            (Some(rejected @ Compiled::Rejected(_)), _) => return Ok(rejected),
            (Some(built), Some(archive)) => {
                tar::Archive::new(&archive[..])
                    .unpack(&*copy.folder)
                    .context("cannot write a build to scratch")?;
                return Ok(built);
            }
            _ => {}
        }
        let header = self
            .header_of(&copy.program)
            .and_then(|at| self.headers.get()?[at].file(&self.runner, LIMITS));
        let compiled = build::compile(copy, &self.runner, header.as_deref())?;
        if let Compiled::Rejected(message) = &compiled {
            self.prove(&copy.program.language)?;
            if rejection::lacks_a_file(message) {
                return Ok(compiled);
            }
        } else {
            let mut archive = tar::Builder::new(Vec::new());
            archive.follow_symlinks(false);
            archive.append_dir_all(".", &*copy.folder)?;
            cache.put(&key.then("files"), &archive.into_inner()?);
        }
        cache.put_value(&key.then("compiled"), &compiled);
        Ok(compiled)
    }

    /// A program of our own, which is built once.
    pub(super) fn helper(
        &self,
        language: &Language,
        name: &str,
        text: &str,
    ) -> Result<Arc<ScratchCopy>> {
        self.helpers.get(Key::of("helper", &(language, name)), || {
            let original = self.runner.workspace().folder()?;
            let program = self
                .program_of(&original, name, text)?
                .context("it is no program")?;
            match self.machine.sharing_cores(|| self.build(&program))? {
                Build::Ready(copy, _) => Ok(Arc::new(copy)),
                Build::Rejected(message) => bail!(message),
            }
        })
    }

    fn program_of(&self, folder: &Path, name: &str, text: &str) -> Result<Option<Arc<Program>>> {
        let file = NamedFile {
            path: folder.join(name),
            name: name.to_owned(),
        };
        fs::write(&file.path, text)?;
        Ok(the_one_program(&[file], &self.languages, SelectionHints::default())?.ok())
    }

    fn run_known_program(&self, language: &Language) -> Result<()> {
        let Some(source) = language.support.known_program() else {
            return Ok(());
        };
        let original = self.runner.workspace().folder()?;
        let name = format!("Main.{}", language.commands.extensions[0]);
        let Some(program) = self.program_of(&original, &name, source)? else {
            return Ok(());
        };
        let copy = self.copy(program)?;
        let compiled = build::compile(&copy, &self.runner, None)?;
        let copy = match ready(copy, compiled) {
            Build::Ready(copy, _) => copy,
            Build::Rejected(message) => bail!("{}", text::one_line(message.trim(), 300)),
        };
        let finished = self.runner.run(
            &copy.run_job(Limits {
                memory: 256 * MIB,
                ..LIMITS
            }),
            b"",
        )?;
        let said = text::one_line(
            [finished.stdout.trim_ascii(), finished.stderr.trim_ascii()].concat(),
            300,
        );
        ensure!(
            finished.ending == Ending::SUCCESS && finished.stdout == b"ok\n",
            "it {} ({said})",
            finished.ending.describe()
        );
        Ok(())
    }
}

fn ready(mut copy: ScratchCopy, compiled: Compiled) -> Build {
    match compiled {
        Compiled::Rejected(message) => Build::Rejected(message),
        Compiled::Built(remarks) => match build::finish(&mut copy) {
            Some(message) => Build::Rejected(message),
            None => Build::Ready(copy, remarks),
        },
    }
}
