//! The commands that build and run a program in its scratch copy.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::placeholders;
use super::toolchain::Toolchain;
use crate::files::MIB;
use crate::languages::{Attempt, BINARY, Concession, Value};
use crate::program::Program;
use crate::sandbox::{Folder, Job, Limits, Workspace};

#[derive(Debug, thiserror::Error)]
#[error(
    "the library {name} is not installed; install it or name it under [languages.{language}], or give this mark \
     with --overrides"
)]
pub struct MissingLibrary {
    name: String,
    language: String,
}

pub struct ScratchCopy {
    pub program: Arc<Program>,
    pub toolchain: Arc<Toolchain>,
    pub folder: Folder,
    /// What a student's own build left in the folder.
    pub built_files: Vec<String>,
}

impl ScratchCopy {
    pub fn make(
        program: Arc<Program>,
        toolchain: Arc<Toolchain>,
        workspace: &Workspace,
    ) -> Result<Self> {
        let folder = workspace.folder()?;
        program.copy_to(&folder)?;
        Ok(Self {
            program,
            toolchain,
            folder,
            built_files: Vec::new(),
        })
    }

    /// Paths are relative to the copy, so that the compiler's messages name the student's files.
    pub fn build_job(&self, attempt: &Attempt, limits: Limits) -> Job {
        let mut command = self.toolchain.build.clone();
        if attempt.concession == Some(Concession::DefaultStandard) {
            command.retain(|word| !word.contains("{standard}"));
        }
        let mut command = self.expand(&command, Path::new(""), &self.program.main, attempt, limits);
        if !self.toolchain.builds_through_wrapper {
            command.extend_from_slice(&attempt.flags);
        }
        Job {
            folder: Some(self.folder.to_owned()),
            ..self.toolchain.job(command, limits)
        }
    }

    pub fn run_job(&self, limits: Limits) -> Job {
        let Program {
            plan,
            run_folder,
            language,
            main,
            ..
        } = &*self.program;
        // An interpreter starts in the run's own folder, where a program may write beside its source.
        let (main, top) = match main
            .strip_prefix(&run_folder.start_in)
            .filter(|_| run_folder.is_whole)
        {
            Some(name) => (
                format!("./{name}"),
                "../".repeat(run_folder.start_in.matches('/').count()) + ".",
            ),
            None => (place(&self.folder, main), self.folder.display().to_string()),
        };
        let command = self.expand(
            &self.toolchain.run,
            &self.folder,
            &main,
            &plan.attempts[0],
            limits,
        );
        let memory = limits.memory + language.commands.memory_overhead;
        let mut job = self.toolchain.job(command, Limits { memory, ..limits });
        job.readable.push(self.folder.to_owned());
        for (name, value) in &plan.environment {
            job.environment
                .push(((*name).to_owned(), spelt(value, Path::new(&top))));
        }
        job.supplies = run_folder
            .files
            .iter()
            .map(|(path, name)| (self.folder.join(name), path.clone()))
            .collect();
        job.supplies.extend(
            self.built_files
                .iter()
                .map(|name| (self.folder.join(name), name.clone())),
        );
        job.start_in.clone_from(&run_folder.start_in);
        job
    }

    /// An error if the program imports a library that courses provide, and this machine lacks it.
    pub fn rule_out_missing_libraries(&self, message: &[u8]) -> Result<()> {
        let (support, message) = (
            self.program.language.support,
            String::from_utf8_lossy(message),
        );
        for name in self
            .program
            .plan
            .imports
            .iter()
            .filter(|name| support.is_course_library(name))
        {
            if support.says_missing(name, &message) && self.toolchain.installed(name).is_empty() {
                let language = self.program.language.name.clone();
                bail!(MissingLibrary {
                    name: name.clone(),
                    language
                });
            }
        }
        Ok(())
    }

    fn expand(
        &self,
        command: &[String],
        base: &Path,
        main: &str,
        attempt: &Attempt,
        limits: Limits,
    ) -> Vec<String> {
        let mebibytes = limits.memory / MIB;
        let mut words = vec![
            ("{binary}", place(base, BINARY)),
            ("{folder}", place(base, ".")),
            ("{main}", place(Path::new(""), main)),
            ("{memory}", mebibytes.to_string()),
            ("{stack}", mebibytes.min(1024).to_string()),
        ];
        words.extend(
            self.program
                .plan
                .placeholders
                .iter()
                .map(|(name, value)| (*name, spelt(value, base))),
        );
        words.extend(self.toolchain.placeholders.iter().cloned());
        let mut values: Vec<_> = words
            .into_iter()
            .map(|(name, word)| (name, vec![word]))
            .collect();
        values.push((
            "{sources}",
            attempt
                .sources
                .iter()
                .map(|name| place(base, name))
                .collect(),
        ));
        placeholders::expand(command, &values)
    }
}

/// A name must never be taken for an option or a file of options.
fn place(base: &Path, name: &str) -> String {
    let path = base.join(name).display().to_string();
    if path.starts_with(['-', '@']) {
        format!("./{path}")
    } else {
        path
    }
}

fn spelt(value: &Value, base: &Path) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::Paths(names) => names
            .iter()
            .map(|name| place(base, name))
            .collect::<Vec<_>>()
            .join(":"),
    }
}
