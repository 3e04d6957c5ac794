//! One file of a program, as it goes into the *scratch copy*: the temporary folder in which the
//! program is built.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::survey::SurveyedFile;
use crate::files::{self, DATA_LIMIT};
use crate::languages::{LanguageSupport, Notebook, Recoding};
use crate::text;

/// Every copy is executable, because a student's own build may start any of their scripts.
const EXECUTABLE_BY_OWNER: u32 = 0o700;

/// The serialised form is a part of the program's cache key. It skips the fields that may differ
/// between equal programs, such as the student's name for the file.
#[derive(Clone, Serialize)]
pub struct ProgramFile {
    /// The file's name in the scratch copy.
    pub name: String,
    /// The file's path in the submission, as the student named it.
    #[serde(skip)]
    pub submitted_name: String,
    /// Where the original is on disk.
    #[serde(skip)]
    pub path: PathBuf,
    /// The hash of the original's content.
    pub hash: String,
    /// How the original's encoding and line ends are changed in the copy.
    pub recoding: Recoding,
    /// Whether the file is source code, a header, a script or a build file such as a makefile.
    #[serde(skip)]
    pub is_code: bool,
    /// Whether the teacher added the file to the submission.
    pub is_teachers: bool,
    /// Whether other problems of the assignment use the file too.
    #[serde(skip)]
    pub is_shared: bool,
    /// The text that goes into the scratch copy in place of the original, if we changed the file.
    pub edited_text: Option<String>,
    /// The grader's code for handling the file's language. Only source files and headers have it.
    #[serde(skip)]
    pub language_support: Option<&'static dyn LanguageSupport>,
}

impl ProgramFile {
    /// `file` is a file of the submission that has been read, hashed and classified.
    pub fn new(file: &SurveyedFile, scratch_name: String) -> Self {
        let source = &file.source;
        let recoding = if file.is_script() {
            Recoding::UnixLineEnds
        } else if file.is_notebook() {
            Recoding::Notebook
        } else if let Some(support) = source.language_support {
            support.recoding(&source.text)
        } else {
            Recoding::Verbatim
        };

        Self {
            name: scratch_name,
            submitted_name: file.submitted_name.clone(),
            path: file.path.clone(),
            hash: file.hash.clone(),
            recoding,
            is_code: file.is_code(),
            is_teachers: file.is_teachers,
            is_shared: file.is_shared,
            edited_text: file.is_edited.then(|| source.text.clone()),
            language_support: source.language_support,
        }
    }

    pub fn is_student_code(&self) -> bool {
        self.is_code && !self.is_teachers
    }

    pub fn is_in_language(&self, language: &dyn LanguageSupport) -> bool {
        self.language_support
            .is_some_and(|support| support.name() == language.name())
    }

    /// The bytes that go into the scratch copy.
    pub fn content(&self) -> Result<Vec<u8>> {
        match &self.edited_text {
            Some(text) => Ok(text.clone().into_bytes()),
            None => self.read_original(self.recoding),
        }
    }

    /// The content as text, or `None` if the file cannot be read.
    pub fn text(&self) -> Option<String> {
        let content = self.content().ok()?;
        Some(String::from_utf8_lossy(&content).into_owned())
    }

    /// Reads the file from disk, without our edits. This fails if the file has changed since it was
    /// hashed, because results would then be cached under the wrong key.
    pub fn read_original(&self, recoding: Recoding) -> Result<Vec<u8>> {
        let bytes = files::read(&self.path, DATA_LIMIT)?;
        ensure!(
            files::hash([&bytes]) == self.hash,
            "{} changed during grading; grade again",
            self.submitted_name
        );

        match recoding {
            Recoding::Verbatim => Ok(bytes),
            // `normalise` fixes the line ends, and also undoes UTF-16 and a byte order mark.
            Recoding::UnixLineEnds => Ok(text::normalise(bytes)),
            Recoding::Utf8 => {
                let (text, _encoding) = text::decode(&text::normalise(bytes));
                Ok(text.into_bytes())
            }
            // The file was read as a notebook when it was hashed, so this cannot fail.
            Recoding::Notebook => Ok(Notebook::to_source(bytes).unwrap_or_default().into_bytes()),
        }
    }

    /// The file as a reader is shown it: in UTF-8, and without our edits.
    pub fn read_as_text(&self) -> Result<Vec<u8>> {
        self.read_original(match self.recoding {
            Recoding::Notebook => Recoding::Notebook,
            _ => Recoding::Utf8,
        })
    }

    /// The source that was made of the file, if it is a notebook.
    pub fn notebook_source(&self) -> Option<String> {
        (self.recoding == Recoding::Notebook).then(|| self.text())?
    }

    /// Rewrites each `"sum.py", line 12` in a message as `"sum.ipynb", cell 3, line 2`, if this file
    /// is that notebook.
    pub fn with_cells_for_lines(&self, message: String) -> String {
        let Some(source) = self.notebook_source() else {
            return message;
        };
        let pattern = format!(r#""(?:\./)?{}", line (\d+)"#, regex::escape(&self.name));
        let place = regex::Regex::new(&pattern).expect("the name in the pattern is escaped");
        let name = text::printable(&self.submitted_name);
        let with_cell = |captures: &regex::Captures| {
            let cell = Notebook::describe_line(&source, captures[1].parse().unwrap_or_default());
            format!("\"{name}\", {}", cell.unwrap_or_default())
        };
        place.replace_all(&message, with_cell).into_owned()
    }

    pub fn copy_to(&self, scratch_folder: &Path) -> Result<()> {
        let content = self.content()?;
        let destination = files::join_inside(scratch_folder, &self.name)?;
        write_executable(&destination, &content)
            .with_context(|| format!("cannot write the scratch copy of {}", self.submitted_name))
    }
}

fn write_executable(path: &Path, content: &[u8]) -> io::Result<()> {
    fs::create_dir_all(files::folder_of(path))?;
    let mut file = File::options()
        .write(true)
        .create(true)
        .truncate(true)
        .mode(EXECUTABLE_BY_OWNER)
        .open(path)?;
    file.write_all(content)
}
