//! Builds programs in the sandbox, or restores their builds from the cache. All the programs of one
//! executor are confined in the same way.
//!
//! A program is built in a scratch copy, which is a temporary folder with a copy of its files. A
//! program's `plan` says how to build it, and a toolchain is the installed tools of a language.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::build::{self, BUILD_LIMITS, Compiled, Remarks};
use super::build_servers::BuildServers;
use super::headers::{self, PrecompiledHeader};
use super::machine::Machine;
use super::once::OncePerKey;
use super::runnable::make_runnable;
use super::scratch_copy::ScratchCopy;
use super::{linked_helper, rejection, watched};
use crate::cache::Key;
use crate::files::MIB;
use crate::languages::{Language, Languages, LinkedHelper, Reading};
use crate::program::{Program, SelectionHints, select_single_program};
use crate::sandbox::{
    Confinement, Ending, Limits, Runner, SandboxMode, SandboxPolicy, TemporaryFolder,
    inherited_limits, interrupt,
};
use crate::switches::is_disabled;
use crate::text;
use crate::tree::NamedFile;

/// The limits for a smoke test, which is a small program that shows whether a language works here.
const SMOKE_TEST_LIMITS: Limits = Limits {
    memory: 256 * MIB,
    ..BUILD_LIMITS
};
/// How many characters of a smoke test's output are quoted if the test fails.
const MAX_QUOTED_LENGTH: usize = 300;

pub struct Executor {
    pub machine: Arc<Machine>,
    pub languages: Languages,
    pub(super) runner: Arc<Runner>,
    /// For each language, whether a correct program in it works on this machine.
    smoke_tests: OncePerKey<()>,
    /// The builds of the grader's own helper programs, such as one that loads a student's classes.
    helpers: OncePerKey<Arc<ScratchCopy>>,
    /// What the tools have said about each program's source, which equal programs share.
    pub(super) readings: OncePerKey<Arc<Reading>>,
    /// The precompiled C++ headers, which speed up the builds of programs that start with the same
    /// `#include` lines.
    headers: OnceLock<Vec<PrecompiledHeader>>,
    build_servers: BuildServers,
    /// The folder of each linked helper's object file.
    helper_objects: OncePerKey<Arc<TemporaryFolder>>,
}

pub enum Build {
    /// The copy can be run. The remarks are about its build, and include the compiler's warnings.
    Ready(ScratchCopy, Remarks),
    /// The program is at fault, and this is the compiler's message.
    Rejected(String),
}

impl Executor {
    pub fn new(
        machine: &Arc<Machine>,
        languages: Languages,
        policy: &SandboxPolicy,
    ) -> Result<Arc<Self>> {
        let runner = Runner::new(machine.workspace()?.clone(), policy)?;
        Ok(Arc::new(Self {
            machine: machine.clone(),
            languages,
            runner: Arc::new(runner),
            smoke_tests: OncePerKey::new(),
            helpers: OncePerKey::new(),
            readings: OncePerKey::new(),
            headers: OnceLock::new(),
            build_servers: BuildServers::new(),
            helper_objects: OncePerKey::new(),
        }))
    }

    pub fn confinement(&self) -> &Confinement {
        self.runner.confinement()
    }

    /// Checks that a language's tools can build and run a program, and returns their version. A
    /// tool that prints no version is named by its path.
    pub fn check_toolchain(&self, language: &Language) -> Result<String> {
        let toolchain = self.machine.toolchain(language)?;
        self.machine
            .run_beside_others(|| self.ensure_language_works(language))?;

        if let Some(version) = toolchain.version.lines().next() {
            return Ok(version.to_owned());
        }
        // The tool is the first word of the build command, or else of the run command.
        let tool = toolchain.build.first().or(toolchain.run.first());
        Ok(tool.cloned().unwrap_or_default())
    }

    /// Chooses the shortcuts that repay their cost for these programs. Returns the number of headers
    /// to precompile, which later calls do not change.
    pub fn plan_builds(&self, programs: &[&Program]) -> usize {
        let mut programs_to_build = programs.to_vec();
        programs_to_build
            .retain(|program| has_shortcut_to_plan(program) && self.needs_compiling(program));
        self.build_servers.plan(&programs_to_build);
        self.headers
            .get_or_init(|| self.choose_headers(programs_to_build))
            .len()
    }

    /// Builds the planned header at this index.
    pub fn build_header(&self, index: usize) {
        if let Some(headers) = self.headers.get() {
            self.machine
                .run_beside_others(|| headers[index].build_once(&self.runner, BUILD_LIMITS));
        }
    }

    /// The index of the planned header that a program will use.
    pub fn header_index_for(&self, program: &Program) -> Option<usize> {
        headers::index_of_best_header(self.headers.get()?, program)
    }

    fn choose_headers(&self, mut programs_to_build: Vec<&Program>) -> Vec<PrecompiledHeader> {
        programs_to_build.retain(|program| !program.plan.leading_includes.is_empty());
        // The environment variable `FLEETGRADE_DISABLE` can turn precompiled headers off.
        if programs_to_build.is_empty() || is_disabled("headers") {
            return Vec::new();
        }

        // Only C++ programs list their includes, so the first program's compiler serves for all.
        match self.machine.toolchain(&programs_to_build[0].language) {
            Ok(toolchain) => headers::choose(&programs_to_build, &toolchain),
            Err(_) => Vec::new(),
        }
    }

    fn needs_compiling(&self, program: &Program) -> bool {
        let Ok(program_key) = self.key(program) else {
            return false;
        };
        !self
            .machine
            .cache
            .contains(&compiler_result_key(&program_key))
    }

    /// A cache key that changes with anything that could change the program's build.
    pub(super) fn key(&self, program: &Program) -> Result<Key> {
        let toolchain = self.machine.toolchain(&program.language)?;
        let confinement = self.confinement();

        // A build also depends on files outside the program, such as the packages that it imports.
        let mut outside_paths: Vec<_> = program
            .plan
            .external_imports
            .iter()
            .flat_map(|name| toolchain.package_paths(name))
            .collect();
        // Without the sandbox, a program can also read any path that its source names.
        if confinement.sandbox == SandboxMode::Off {
            outside_paths.extend(watched::outside_paths(program));
        }
        let outside_keys: Vec<Key> = outside_paths
            .iter()
            .map(|path| self.machine.content_key(path))
            .collect::<Result<_>>()?;

        // A key is a hash of serialised values. `facilities` is listed separately, because the
        // serialised form of `confinement` skips that field. The inherited limits are those that
        // the teacher's shell set with `ulimit`.
        let surroundings = (
            confinement,
            confinement.facilities,
            inherited_limits(),
            outside_keys,
        );
        Ok(Key::new(
            "program",
            &(program, &toolchain.identity, surroundings),
        ))
    }

    pub(super) fn build(&self, program: &Arc<Program>) -> Result<Build> {
        let copy = self.copy_to_scratch(program.clone())?;
        let compiled = if copy.toolchain.has_build_step() {
            self.restore_or_compile(&copy)?
        } else {
            Compiled::Built(Remarks::default())
        };
        let has_compiled = matches!(compiled, Compiled::Built(_));
        let build = Build::new(copy, compiled);
        // The build may lack the file that `run` names because the teacher's commands disagree.
        if has_compiled && matches!(build, Build::Rejected(_)) {
            self.ensure_language_works(&program.language)?;
        }
        Ok(build)
    }

    pub(super) fn copy_to_scratch(&self, program: Arc<Program>) -> Result<ScratchCopy> {
        let toolchain = self.machine.toolchain(&program.language)?;
        ScratchCopy::create(program, toolchain, self.runner.workspace())
    }

    fn restore_or_compile(&self, copy: &ScratchCopy) -> Result<Compiled> {
        let key = self.key(&copy.program)?;
        if let Some(compiled) = self.restore_from_cache(copy, &key)? {
            return Ok(compiled);
        }

        let compiled = self.compile(copy)?;
        let cache = &self.machine.cache;
        match &compiled {
            Compiled::Built(_) => {
                cache.put(&built_files_key(&key), &archive_folder(&copy.folder)?);
            }
            Compiled::Rejected(message) => {
                // The student is blamed only if the compiler is known to work.
                self.ensure_language_works(&copy.program.language)?;
                // The teacher may install a missing file, so such a failure is not cached. In an
                // added language, any failure could be of that kind.
                if rejection::lacks_a_file(message) || copy.program.language.is_added() {
                    return Ok(compiled);
                }
            }
        }
        cache.put_value(&compiler_result_key(&key), &compiled);
        Ok(compiled)
    }

    fn compile(&self, copy: &ScratchCopy) -> Result<Compiled> {
        build::ensure_language_is_new_enough(copy, copy.program.plan.min_major_version)?;
        if let Some(finished) = self.build_servers.build(copy, &self.runner)? {
            return Ok(Compiled::Built(Remarks::new(&finished.stderr)));
        }

        // Without its helper the program does not link, and is rejected like any other.
        if let Some(helper) = copy.program.plan.linked_helper
            && let Ok(folder) = self.compile_linked_helper(helper, copy)
        {
            let name = LinkedHelper::OBJECT_NAME;
            fs::copy(folder.join(name), copy.folder.join(name))?;
        }
        let header = self.header_file_for(&copy.program);
        build::compile(copy, &self.runner, header.as_deref())
    }

    fn compile_linked_helper(
        &self,
        helper: LinkedHelper,
        copy: &ScratchCopy,
    ) -> Result<Arc<TemporaryFolder>> {
        let key = Key::new("linked helper", &(helper.name, &copy.toolchain.identity));
        self.helper_objects.get_or_init(key, || {
            linked_helper::compile(helper, &copy.toolchain, &self.runner).map(Arc::new)
        })
    }

    /// Returns the cached result of compiling, and unpacks the built files into the copy's folder.
    /// Returns `None` if the cache lacks the result, or lacks the files of a successful build.
    fn restore_from_cache(&self, copy: &ScratchCopy, key: &Key) -> Result<Option<Compiled>> {
        let cache = &self.machine.cache;
        let compiled = cache.get_value(&compiler_result_key(key));
        let archive = cache.get(&built_files_key(key));

        if let Some(Compiled::Built(_)) = compiled {
            let Some(archive) = archive else {
                return Ok(None);
            };
            tar::Archive::new(&archive[..])
                .unpack(&*copy.folder)
                .context("cannot write a build to scratch")?;
        }
        Ok(compiled)
    }

    /// Returns the precompiled header for a program, and builds that header if it is not yet built.
    fn header_file_for(&self, program: &Program) -> Option<PathBuf> {
        let index = self.header_index_for(program)?;
        self.headers.get()?[index].build_once(&self.runner, BUILD_LIMITS)
    }

    /// Builds one of the grader's own helper programs from its source. Each is built only once.
    pub(super) fn build_helper(
        &self,
        language: &Language,
        file_name: &str,
        source: &str,
    ) -> Result<Arc<ScratchCopy>> {
        let key = Key::new("helper", &(language, file_name));
        self.helpers.get_or_init(key, || {
            let folder = self.runner.workspace().create_folder()?;
            let mut program = self
                .write_program(&folder, file_name, source)?
                .context("it is no program")?;
            Arc::make_mut(&mut program).language = Arc::new(language.clone());
            match self.machine.run_beside_others(|| self.build(&program))? {
                Build::Ready(copy, _) => Ok(Arc::new(copy)),
                Build::Rejected(message) => bail!(message),
            }
        })
    }

    /// Checks that a correct program in this language builds and runs here. Until that is known, no
    /// failure in the language can be blamed on a student.
    pub(super) fn ensure_language_works(&self, language: &Language) -> Result<()> {
        let key = Key::new("smoke test", language);
        let result = self
            .smoke_tests
            .get_or_init(key, || self.run_smoke_test(language));
        // A smoke test that was cut short by Ctrl-C must not be reported as a broken language.
        interrupt::check()?;

        let name = &language.name;
        result.map_err(|cause| {
            anyhow!("even a right {name} program fails here: {cause}; see `fleetgrade doctor`")
        })
    }

    /// Builds and runs a program that should print `ok`. A language that has no such program
    /// passes.
    fn run_smoke_test(&self, language: &Language) -> Result<()> {
        let Some(source) = language.support.smoke_test_program() else {
            return Ok(());
        };
        let folder = self.runner.workspace().create_folder()?;
        let file_name = format!("Main.{}", language.commands.extensions[0]);
        let Some(program) = self.write_program(&folder, &file_name, source)? else {
            return Ok(());
        };

        let copy = self.copy_to_scratch(program)?;
        let no_header = None;
        let compiled = build::compile(&copy, &self.runner, no_header)?;
        let built_copy = match Build::new(copy, compiled) {
            Build::Ready(built_copy, _) => built_copy,
            Build::Rejected(message) => {
                bail!("{}", text::one_line(message.trim(), MAX_QUOTED_LENGTH))
            }
        };

        let job = built_copy.run_job(SMOKE_TEST_LIMITS);
        let no_input = b"";
        let finished = self.runner.run(&job, no_input)?;
        let output = [finished.stdout.trim_ascii(), finished.stderr.trim_ascii()].concat();
        ensure!(
            finished.ending == Ending::SUCCESS && finished.stdout == b"ok\n",
            "it {} ({})",
            finished.ending.describe(),
            text::one_line(output, MAX_QUOTED_LENGTH)
        );
        Ok(())
    }

    /// Writes a source file into `folder`, and returns the program that the file makes, if any.
    fn write_program(
        &self,
        folder: &Path,
        file_name: &str,
        source: &str,
    ) -> Result<Option<Arc<Program>>> {
        let file = NamedFile {
            path: folder.join(file_name),
            name: file_name.to_owned(),
        };
        fs::write(&file.path, source)?;
        let hints = SelectionHints::default();
        match select_single_program(&[file], &self.languages, hints)? {
            Ok(program) => Ok(Some(program)),
            // The file could be read, but it is not a program.
            Err(_selection_failure) => Ok(None),
        }
    }
}

impl Build {
    fn new(mut copy: ScratchCopy, compiled: Compiled) -> Self {
        match compiled {
            Compiled::Rejected(message) => Self::Rejected(message),
            Compiled::Built(remarks) => match make_runnable(&mut copy) {
                Ok(()) => Self::Ready(copy, remarks),
                Err(message) => Self::Rejected(message),
            },
        }
    }
}

fn has_shortcut_to_plan(program: &Program) -> bool {
    !program.plan.leading_includes.is_empty() || program.language.support.build_server().is_some()
}

/// The cache key for the result of compiling a program, which is a `Compiled`.
fn compiler_result_key(program_key: &Key) -> Key {
    program_key.extended_with("compiled")
}

/// The cache key for the archive of the files that a program's build made.
fn built_files_key(program_key: &Key) -> Key {
    program_key.extended_with("files")
}

/// Packs a folder into a tar archive. Links are stored as links.
fn archive_folder(folder: &Path) -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    archive.follow_symlinks(false);
    archive.append_dir_all(".", folder)?;
    Ok(archive.into_inner()?)
}
