//! The paths of the files that make up one stored case, such as `1.in` and `1.out`.
//!
//! A case may also have extras: files that hold its arguments, its exit code or its standard error,
//! and folders of files that the program reads or must write.

use std::path::PathBuf;

use anyhow::Result;

use super::extras::Extras;
use crate::files;
use crate::problem::{Case, is_public};

#[derive(Clone, Debug)]
pub struct CaseFiles {
    /// The name of the case, such as `1` or `secret/big`.
    pub name: String,
    /// The file of standard input, such as `1.in`. If the case has no such file, this is the path
    /// of the extra that gives the program its arguments or input files, such as `1.args`.
    pub input: PathBuf,
    pub extras: Extras,
    /// The file of expected output, if it exists.
    pub answer: Option<PathBuf>,
    /// Where the expected output should be written if no such file exists yet.
    pub default_answer_path: PathBuf,
}

impl CaseFiles {
    /// Whether students may see the case.
    pub fn is_public(&self) -> bool {
        is_public(&self.name)
    }

    /// Where the expected output is, or is to be written.
    pub fn answer_path(&self) -> &PathBuf {
        self.answer.as_ref().unwrap_or(&self.default_answer_path)
    }

    /// Every file and folder that belongs to this case.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let paths = [
            self.answer.as_ref(),
            self.extras.arguments_file.as_ref(),
            self.extras.input_folder.as_ref(),
            self.extras.exit_code_file.as_ref(),
            self.extras.stderr_file.as_ref(),
            self.extras.expected_folder.as_ref(),
            Some(&self.input),
        ];
        paths.into_iter().flatten()
    }

    /// Whether `input` is a file of standard input, and not one of the extras.
    pub fn has_stdin(&self) -> bool {
        let is_arguments_file = self.extras.arguments_file.as_ref() == Some(&self.input);
        let is_input_folder = self.extras.input_folder.as_ref() == Some(&self.input);
        !is_arguments_file && !is_input_folder
    }

    /// Reads the case from disk. A missing input or answer is read as empty. The files are
    /// normalised as they are read, so that Windows line ends become `\n`.
    pub fn read(&self) -> Result<Case> {
        let expected_stdout = match &self.answer {
            Some(path) => files::read_normalised(path)?,
            None => Vec::new(),
        };
        let stdin = if self.has_stdin() {
            files::read_normalised(&self.input)?
        } else {
            Vec::new()
        };

        let mut case = Case::new(&self.name, stdin.into(), expected_stdout.into());
        self.extras.read_into(&mut case)?;
        Ok(case)
    }
}
