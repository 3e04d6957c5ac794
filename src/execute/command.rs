//! The commands that build and run a program in its scratch copy.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::toolchain::Toolchain;
use crate::files::MIB;
use crate::languages::{Attempt, BINARY, Value};
use crate::program::Program;
use crate::sandbox::{Folder, Job, Limits, Workspace};

pub struct ScratchCopy {
    pub program: Arc<Program>,
    pub toolchain: Arc<Toolchain>,
    pub folder: Folder,
}

impl ScratchCopy {
    pub fn make(program: Arc<Program>, toolchain: Arc<Toolchain>, workspace: &Workspace) -> Result<Self> {
        let folder = workspace.folder()?;
        program.copy_to(&folder)?;
        Ok(Self { program, toolchain, folder })
    }

    /// Paths are relative to the copy, so that the compiler's messages name the student's files.
    pub fn build_job(&self, attempt: &Attempt, limits: Limits) -> Job {
        let mut command = self.expand(&self.toolchain.build, Path::new(""), attempt, limits);
        command.extend_from_slice(&attempt.flags);
        Job { folder: Some(self.folder.to_owned()), ..self.toolchain.job(command, limits) }
    }

    pub fn run_job(&self, limits: Limits) -> Job {
        let program = &self.program;
        let command = self.expand(&self.toolchain.run, &self.folder, &program.plan.attempts[0], limits);
        let memory = limits.memory + program.language.commands.memory_overhead;
        let mut job = self.toolchain.job(command, Limits { memory, ..limits });
        job.readable.push(self.folder.to_owned());
        for (name, value) in &program.plan.environment {
            job.environment.push(((*name).to_owned(), spelt(value, &self.folder)));
        }
        for (name, opened_as) in &program.data {
            job.supplies.push((self.folder.join(name), opened_as.clone()));
        }
        job
    }

    /// Takes the copy's path, which differs on every run, out of a message.
    pub fn tidy(&self, message: &[u8]) -> Vec<u8> {
        let prefix = format!("{}/", self.folder.display());
        let mut tidied = Vec::new();
        let mut copied = 0;
        for at in memchr::memmem::find_iter(message, &prefix) {
            tidied.extend(&message[copied..at]);
            copied = at + prefix.len();
        }
        [&tidied[..], &message[copied..]].concat()
    }

    fn expand(&self, command: &[String], base: &Path, attempt: &Attempt, limits: Limits) -> Vec<String> {
        let mebibytes = limits.memory / MIB;
        let mut values = vec![
            ("{binary}", place(base, BINARY)),
            ("{folder}", place(base, ".")),
            ("{main}", place(base, &self.program.main)),
            ("{memory}", mebibytes.to_string()),
            ("{stack}", mebibytes.min(1024).to_string()),
        ];
        values.extend(self.program.plan.placeholders.iter().map(|(name, value)| (*name, spelt(value, base))));
        let mut words = Vec::new();
        for word in command {
            if word == "{sources}" {
                words.extend(attempt.sources.iter().map(|name| place(base, name)));
            } else {
                words.push(fill(word, &values));
            }
        }
        words
    }
}

/// Replaces every placeholder in one pass, so that a student's file name is never read for more.
fn fill(mut rest: &str, values: &[(&str, String)]) -> String {
    let mut filled = String::new();
    while let Some(at) = rest.find('{') {
        let known = values.iter().find(|(name, _)| rest[at..].starts_with(name));
        let (name, value) = known.map_or(("{", "{"), |(name, value)| (name, value));
        filled.extend([&rest[..at], value]);
        rest = &rest[at + name.len()..];
    }
    filled + rest
}

/// A name must never be taken for an option or a file of options.
fn place(base: &Path, name: &str) -> String {
    let path = base.join(name).display().to_string();
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path }
}

fn spelt(value: &Value, base: &Path) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::Paths(names) => names.iter().map(|name| place(base, name)).collect::<Vec<_>>().join(":"),
    }
}
