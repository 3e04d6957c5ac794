//! Gets the input of one case ready for a run: its stdin, its arguments and its files.
//!
//! Some problems have the program read its input from a named file instead of stdin, or write its
//! answer to a named file instead of stdout. This module hides that from the rest of the grader.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::problem::Invocation;
use crate::program::Program;
use crate::sandbox::{FinishedRun, Job, TemporaryFolder, WantedFiles, Workspace};

pub struct StagedInput<'a> {
    pub stdin: &'a [u8],
    program: &'a Program,
    invocation: &'a Invocation,
    /// Which of the files that the program writes are to be collected after the run.
    wanted: WantedFiles,
    /// For each input file, where it is stored now and the name by which the program opens it.
    files: Vec<(PathBuf, &'a str)>,
    /// The temporary folder that stores the input files. It is removed when this is dropped.
    _folder: Option<TemporaryFolder>,
}

impl<'a> StagedInput<'a> {
    pub fn new(
        program: &'a Program,
        invocation: &'a Invocation,
        mut wanted: WantedFiles,
        workspace: &Workspace,
    ) -> Result<Self> {
        let mut stdin: &[u8] = &invocation.stdin;
        let mut names_and_contents: Vec<(&str, &[u8])> = invocation
            .files
            .iter()
            .map(|file| (&*file.name, &*file.bytes))
            .collect();
        if let Some(input_file) = &program.streams.input_file {
            // The program reads its input from this file, so its stdin is left empty.
            names_and_contents.push((input_file, stdin));
            stdin = &[];
        }

        // If the program writes its answer to a file, that file must be collected too.
        if let Some(output_file) = &program.streams.output_file {
            match &mut wanted {
                WantedFiles::Named(names) => names.push(output_file.clone()),
                WantedFiles::Nothing | WantedFiles::Below(_) => {
                    wanted = WantedFiles::Named(vec![output_file.clone()]);
                }
                // `Changed` collects every file that the program writes, so it covers this file.
                WantedFiles::Changed => {}
            }
        }

        // The input files are written to a temporary folder as `0`, `1` and so on. Each gets its
        // real name when it is copied into the folder of a run.
        let mut files = Vec::new();
        let mut storage = None;
        if !names_and_contents.is_empty() {
            let folder = workspace.create_folder()?;
            for (index, (name, bytes)) in names_and_contents.into_iter().enumerate() {
                let path = folder.join(index.to_string());
                fs::write(&path, bytes).context("cannot write a case's files")?;
                files.push((path, name));
            }
            storage = Some(folder);
        }

        Ok(Self {
            stdin,
            program,
            invocation,
            wanted,
            files,
            _folder: storage,
        })
    }

    /// Adds the case's arguments and files to a job, which is the command that the sandbox will
    /// run.
    pub fn add_to(&self, mut job: Job) -> Job {
        job.arguments.extend_from_slice(&self.invocation.arguments);

        // `job.supplies` lists the files that are copied in before the run. The program must write
        // the wanted files itself, so a submitted file of the same name is taken off that list.
        if let WantedFiles::Named(names) = &self.wanted {
            for name in names {
                let wanted_path = self.path_in_run(name);
                job.supplies
                    .retain(|(_, destination)| *destination != wanted_path);
            }
        }
        for (stored_path, name) in &self.files {
            job.supplies
                .push((stored_path.clone(), self.path_in_run(name)));
        }
        for name in &self.invocation.empty_folders {
            job.empty_folders.push(self.path_in_run(name));
        }

        job.wanted = self.wanted.clone();
        job
    }

    /// Fills in the facts about a finished run that the sandbox could not know. If the answer was
    /// to go to a named file, that file's content replaces the run's `stdout`.
    pub fn complete_finished_run(&self, mut finished: FinishedRun) -> FinishedRun {
        // Some build commands tell the linker how large the stack is. That size is recorded,
        // because it helps to explain a stack overflow.
        finished.linked_stack = self.program.language.commands.linked_stack();
        self.program.separate_harness_report(&mut finished);

        let streams = &self.program.streams;
        // The sandbox can see whether stdin was read, but not whether a file was read. So an input
        // file is assumed to have been read.
        if streams.input_file.is_some() {
            finished.has_read_input = true;
        }
        if let Some(output_file) = &streams.output_file {
            let written = finished.files.iter().find(|(name, _)| name == output_file);
            finished.stdout = written.map(|(_, bytes)| bytes.to_vec()).unwrap_or_default();
        }
        finished
    }

    /// The path, below the run's folder, of a file that the program opens by this name.
    fn path_in_run(&self, name: &str) -> String {
        format!("{}{name}", self.program.run_folder.working_subfolder)
    }
}
