//! A built program, and the commands that build and run one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::language::Family;
use super::program::Program;
use super::toolchain::Toolchain;
use crate::files::{self, MIB};
use crate::sandbox::{Folder, Job, Limits};

/// What a build makes in its folder: a file, or for Java a folder of classes.
pub(super) const BINARY: &str = "fleetgrade-built";
/// What the JVM needs beyond the heap that the memory limit gives the program.
const JVM_OVERHEAD: u64 = 192 * MIB;

pub struct Executable {
    pub(super) program: Program,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) folder: Folder,
}

impl Executable {
    pub fn job(&self, mut limits: Limits) -> Job {
        let mebibytes = limits.memory / MIB;
        let sized = |word: String| {
            word.replace("{memory}", &mebibytes.to_string())
                .replace("{stack}", &mebibytes.min(1024).to_string())
        };
        let command = self.expand(&self.toolchain.run, &self.folder, &self.program.attempts[0]);
        if self.program.language.family == Family::Java {
            limits.memory += JVM_OVERHEAD;
        }
        let mut job = self.toolchain.job(command.into_iter().map(sized).collect(), limits);
        job.readable.push(self.folder.to_owned());
        let roots = self.program.import_root.iter().map(|root| self.folder.join(root).display().to_string());
        job.environment.extend(roots.map(|root| ("PYTHONPATH".to_owned(), root)));
        let supply = |(name, opened_as): &(String, String)| (self.folder.join(name), opened_as.clone());
        job.supplies = self.program.data.iter().map(supply).collect();
        job
    }

    /// Takes the scratch folder's path, which differs on every run, out of a message.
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

    /// Paths are relative to the build's folder, so that the compiler's messages name the student's files.
    pub(super) fn build_job(&self, sources: &[String], limits: Limits) -> Job {
        let mut command = self.expand(&self.toolchain.build, Path::new(""), sources);
        if matches!(self.program.language.family, Family::C | Family::Cpp) {
            let headers = self.program.files.iter().map(|file| files::folder_of(Path::new(&file.name)));
            let mut folders: Vec<&Path> = headers.filter(|folder| folder.ends_with("include")).collect();
            folders.dedup();
            command.extend(folders.iter().map(|folder| format!("-I./{}", folder.display())));
        }
        Job { folder: Some(self.folder.to_owned()), ..self.toolchain.job(command, limits) }
    }

    fn expand(&self, command: &[String], base: &Path, sources: &[String]) -> Vec<String> {
        let program = &self.program;
        // A name must never be taken for an option or a file of options.
        let place = |name: &str| {
            let path = base.join(name).display().to_string();
            if path.starts_with(['-', '@']) { format!("./{path}") } else { path }
        };
        let jars =
            program.files.iter().filter(|file| file.name.ends_with(".jar")).map(|file| place(&file.name));
        let libraries = program.language.class_path.iter().map(|path: &PathBuf| path.display().to_string());
        let class_path: Vec<String> = [place(BINARY)].into_iter().chain(jars).chain(libraries).collect();
        let values = [
            ("{binary}", place(BINARY)),
            ("{folder}", place(".")),
            ("{edition}", program.edition.clone()),
            ("{classpath}", class_path.join(":")),
            ("{class}", program.class.clone()),
            ("{main}", place(&program.main)),
        ];
        let expand = |word: &String| match values.iter().find(|(name, _)| word.contains(name)) {
            _ if word == "{sources}" => sources.iter().map(|name| place(name)).collect(),
            Some((name, value)) => vec![word.replace(name, value)],
            None => vec![word.clone()],
        };
        command.iter().flat_map(expand).collect()
    }
}
