//! A scratch copy is a program's files, copied to a temporary folder. This module makes the jobs
//! that build and run the copy. A job is a command for the sandbox, with its files and limits.
//!
//! The build works in the scratch copy itself. Each run works in a fresh folder, the run folder.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::placeholders;
use super::toolchain::Toolchain;
use crate::files::MIB;
use crate::languages::{Attempt, BUILT_NAME, TextOrPaths};
use crate::program::Program;
use crate::sandbox::{Job, Limits, TemporaryFolder, Workspace};

/// The largest value that the placeholder `{stack}` takes.
const MAX_STACK_MIB: u64 = 1024;

pub struct ScratchCopy {
    pub program: Arc<Program>,
    /// The installed tools of the program's language, with the commands that build and run it.
    pub toolchain: Arc<Toolchain>,
    pub folder: TemporaryFolder,
    /// The files that the build left in the folder, if every run needs a copy of them.
    pub built_files: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("the library {name} is not installed; {remedy}, or give this mark with --overrides")]
pub struct MissingLibrary {
    name: String,
    remedy: String,
}

impl ScratchCopy {
    pub fn create(
        program: Arc<Program>,
        toolchain: Arc<Toolchain>,
        workspace: &Workspace,
    ) -> Result<Self> {
        let folder = workspace.create_folder()?;
        program.copy_to(&folder)?;
        Ok(Self {
            program,
            toolchain,
            folder,
            built_files: Vec::new(),
        })
    }

    /// The job that tries one of the ways to build the program.
    pub fn build_job(&self, attempt: &Attempt, limits: Limits) -> Job {
        let mut template = self.toolchain.build.clone();
        if attempt.omits_standard {
            template.retain(|word| word != "-std={standard}");
        }

        // Paths are relative, so that the compiler's messages name files as the student did.
        let no_base = Path::new("");
        let main_file = attempt.file_for(&self.program.main);
        let mut command = self.expand(&template, no_base, main_file, attempt, limits);
        // A wrapper such as `make` would not understand flags that are meant for the compiler.
        if !self.toolchain.builds_through_wrapper {
            command.extend_from_slice(&attempt.flags);
        }

        let mut job = self.toolchain.job(command, limits);
        job.folder = Some(self.folder.to_owned());
        job
    }

    /// The job that runs the built program in a fresh folder.
    pub fn run_job(&self, limits: Limits) -> Job {
        let Program {
            plan,
            run_folder,
            language,
            ..
        } = &*self.program;
        let sources = self.source_paths_for_run();
        // An attempt is one way to build the program. `expand` takes `{sources}` from it.
        let first_attempt = &plan.attempts[0];
        let command = self.expand(
            &self.toolchain.run,
            &self.folder,
            &sources.main_file,
            first_attempt,
            limits,
        );

        // Some languages get extra memory for their runtime, such as Java's virtual machine.
        let memory = limits.memory + language.commands.memory_overhead;
        let mut job = self.toolchain.job(command, Limits { memory, ..limits });
        job.readable.push(self.folder.to_owned());
        job.start_in.clone_from(&run_folder.working_subfolder);

        for (name, value) in &plan.environment {
            let text = value_as_text(value, Path::new(&sources.top_folder));
            job.environment.push(((*name).to_owned(), text));
        }

        // A job's supplies are the files that are copied into its run folder.
        for (destination, name) in &run_folder.files {
            job.supplies
                .push((self.folder.join(name), destination.clone()));
        }
        for name in &self.built_files {
            // The run may start in a subfolder, and must find the file there.
            let subfolder = &run_folder.working_subfolder;
            let name_in_subfolder = name.strip_prefix(subfolder).unwrap_or(name);
            job.supplies.push((
                self.folder.join(name),
                format!("{subfolder}{name_in_subfolder}"),
            ));
        }
        job
    }

    /// Says where a run finds the source files. The copies in the run folder are preferred, because
    /// that folder is writable, and a program may want to write files beside its source.
    fn source_paths_for_run(&self) -> SourcePaths {
        let run_folder = &self.program.run_folder;
        let main_file = &self.program.main;
        if run_folder.has_all_code
            && let Some(name) = main_file.strip_prefix(&run_folder.working_subfolder)
        {
            // Both paths are relative to the subfolder in which the run starts. From `src/app/`,
            // for example, the top folder is `../../.`.
            let depth = run_folder.working_subfolder.matches('/').count();
            return SourcePaths {
                main_file: format!("./{name}"),
                top_folder: "../".repeat(depth) + ".",
            };
        }
        // Otherwise the run reads the sources in the scratch copy.
        SourcePaths {
            main_file: path_argument(&self.folder, main_file),
            top_folder: self.folder.display().to_string(),
        }
    }

    /// Fails if an error message shows that the program imports a library that courses usually
    /// provide, such as `cs50`, and that this machine lacks. That is not the student's fault. Nor is
    /// a ready-built library that cannot be loaded here.
    pub fn rule_out_missing_libraries(&self, message: &[u8]) -> Result<()> {
        let language = &self.program.language;
        let message = String::from_utf8_lossy(message);
        let plan = &self.program.plan;
        if let Some(version) = self.toolchain.major_version
            && let Some(fault) =
                language
                    .support
                    .find_library_fault(&message, plan, &self.folder, version)
        {
            bail!(fault);
        }
        for name in &plan.external_imports {
            let is_missing = language.support.is_course_library(name)
                && language.support.reports_missing_import(name, &message)
                && self.toolchain.package_paths(name).is_empty();
            if is_missing {
                bail!(MissingLibrary {
                    name: name.clone(),
                    remedy: language.support.library_remedy(name)
                });
            }
        }
        Ok(())
    }

    /// Fills in the placeholders of a command, such as `{main}` and `{sources}`. The folder `base`
    /// is put in front of the names of the program's files. `main_file` is used as it is given.
    fn expand(
        &self,
        template: &[String],
        base: &Path,
        main_file: &str,
        attempt: &Attempt,
        limits: Limits,
    ) -> Vec<String> {
        let memory_mib = limits.memory / MIB;
        // Each placeholder stands for a list of words, since `{sources}` can be several files.
        let mut values = vec![
            ("{binary}", vec![path_argument(base, BUILT_NAME)]),
            ("{folder}", vec![path_argument(base, ".")]),
            ("{main}", vec![safe_argument(main_file.to_owned())]),
            ("{memory}", vec![memory_mib.to_string()]),
            ("{stack}", vec![memory_mib.min(MAX_STACK_MIB).to_string()]),
        ];
        for (placeholder, value) in &self.program.plan.placeholders {
            values.push((*placeholder, vec![value_as_text(value, base)]));
        }
        for (placeholder, word) in &self.toolchain.placeholders {
            values.push((*placeholder, vec![word.clone()]));
        }
        let sources = attempt
            .sources
            .iter()
            .map(|name| path_argument(base, attempt.file_for(name)))
            .collect();
        values.push(("{sources}", sources));

        placeholders::expand(template, &values)
    }
}

/// Where a running program finds its sources.
struct SourcePaths {
    main_file: String,
    top_folder: String,
}

/// Joins a path for use as an argument.
fn path_argument(base: &Path, name: &str) -> String {
    safe_argument(base.join(name).display().to_string())
}

/// Puts `./` in front of a path such as `-o.c` or `@list`. A tool would otherwise take that path
/// for an option, or for a file of options.
fn safe_argument(path: String) -> String {
    if path.starts_with(['-', '@']) {
        format!("./{path}")
    } else {
        path
    }
}

/// Spells out a value. Several paths are joined with colons, as in a class path.
fn value_as_text(value: &TextOrPaths, base: &Path) -> String {
    match value {
        TextOrPaths::Text(text) => text.clone(),
        TextOrPaths::Paths(names) => {
            let paths: Vec<String> = names.iter().map(|name| path_argument(base, name)).collect();
            paths.join(":")
        }
    }
}
