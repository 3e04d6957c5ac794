//! *Surveys* one file of a submission: reads it, and works out what kind of file it is.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::kind::{
    FileKind, asks_for_python_2, binary_kind, is_declared_as_code, notebook_kind, text_kind,
};
use crate::files::{self, DATA_LIMIT, MIB};
use crate::languages::{DefinitionKind, Header, Language, Languages, Notebook, Obstacle, Source};
use crate::text::{self, split_extension};
use crate::tree::NamedFile;

/// No real source file has more bytes than this. A longer file is not parsed.
const MAX_SOURCE_BYTES: usize = 8 * MIB as usize;
/// Of a file that is not code, only this many bytes are looked at. That is enough to tell a book from
/// a program with the wrong extension, and to read a makefile.
const MAX_GLANCE_BYTES: usize = 64 * 1024;

/// Code with these extensions is seldom a student's program. It is usually a build's script or
/// output.
const BUILD_RELATED_EXTENSIONS: &[&str] = &["asm", "bat", "class", "d", "ps1"];

/// The extensions of documents and data. Text with any other extension may be source code in a
/// language that we have never heard of.
const DOCUMENT_EXTENSIONS: &[&str] = &[
    "", "ans", "cfg", "css", "csv", "dat", "doc", "docx", "htm", "html", "iml", "in", "ini",
    "json", "lock", "log", "md", "odt", "out", "pdf", "rtf", "svg", "tex", "toml", "tsv", "txt",
    "url", "xml", "yaml", "yml",
];

#[derive(Clone)]
pub struct SurveyedFile {
    /// The file's name, text and language. This name has an extension that the compiler knows, so
    /// it may differ from `submitted_name`.
    pub source: Source,
    /// The file's path in the submission, as the student named it.
    pub submitted_name: String,
    /// Where the file is on disk.
    pub path: PathBuf,
    pub hash: String,
    pub size: u64,
    pub kind: FileKind,
    /// Whether the teacher added the file to the submission.
    pub is_teachers: bool,
    /// Whether we changed the text in `source`, so that it must be used in place of the file on
    /// disk.
    pub is_edited: bool,
    /// Whether other problems of the assignment use the file too.
    pub is_shared: bool,
    /// Whether the file must be put beside the running program, whatever its name. Normally a file
    /// such as `input.txt` is left out, since it looks like a student's own test input.
    pub is_needed_as_data: bool,
}

impl SurveyedFile {
    pub fn read(file: &NamedFile, languages: &Languages) -> Result<Self> {
        let bytes = files::read(&file.path, DATA_LIMIT)?;
        let hash = files::hash([&bytes]);
        let mut size = bytes.len() as u64;

        let intended_name = without_added_txt(&file.name, languages);
        let (stem, extension) = split_extension(intended_name);
        // `binary_kind` gives `None` for a text file. A binary file's text is left empty.
        let (kind, text) = if let Some(kind) = binary_kind(&bytes, &extension, languages) {
            (kind, String::new())
        } else if extension == Notebook::EXTENSION && languages.for_extension(&extension).is_none()
        {
            let (kind, code) = notebook_kind(bytes, languages);
            // The pictures among a notebook's outputs are never copied.
            size = code.len() as u64;
            (kind, code)
        } else {
            let mut text = glance_at(&bytes);
            if is_declared_as_code(&text, &extension, languages) {
                text = decode_source(bytes);
            }
            (text_kind(&text, &extension, languages), text)
        };

        let source = match &kind {
            FileKind::Source(language) => {
                let name = format!("{stem}.{}", accepted_extension(&extension, language));
                Source::new(name, text, Some(language.support))
            }
            FileKind::Header => Source::new(file.name.clone(), text, Some(&Header)),
            _ => Source::new(file.name.clone(), text, None),
        };

        Ok(Self {
            source,
            submitted_name: file.name.clone(),
            path: file.path.clone(),
            hash,
            size,
            kind,
            is_teachers: false,
            is_edited: false,
            is_shared: false,
            is_needed_as_data: false,
        })
    }

    pub fn read_teachers(files: &[NamedFile], languages: &Languages) -> Result<Vec<Self>> {
        let mut teacher_files = Vec::new();
        for file in files {
            teacher_files.push(Self {
                is_teachers: true,
                ..Self::read(file, languages)?
            });
        }
        Ok(teacher_files)
    }

    /// A source file that fleetgrade itself generated, and that is not on disk. It counts as the
    /// teacher's. It has no language support, since nothing in it needs to be parsed.
    pub fn generated(name: &str, text: String, language: &Arc<Language>) -> Self {
        Self {
            source: Source::new(name.to_owned(), text, None),
            submitted_name: name.to_owned(),
            path: PathBuf::new(),
            hash: String::new(),
            size: 0,
            kind: FileKind::Source(language.clone()),
            is_teachers: true,
            is_edited: true,
            is_shared: false,
            is_needed_as_data: false,
        }
    }

    /// A copy that is built under another name. Its `submitted_name` stays the same.
    pub fn with_name(&self, name: String) -> Self {
        Self {
            source: self.source.with_name(name),
            ..self.clone()
        }
    }

    /// A copy that is built from `text`, and not from the file on disk.
    pub fn with_text(&self, text: String) -> Self {
        Self {
            source: Source::new(self.source.name.clone(), text, self.source.language_support),
            is_edited: true,
            ..self.clone()
        }
    }

    /// A copy with another name, and perhaps with another text.
    pub fn with_source(&self, source: Source) -> Self {
        Self {
            is_edited: self.is_edited || source.text != self.source.text,
            source,
            ..self.clone()
        }
    }

    /// Whether the source was made of a Jupyter notebook.
    pub fn is_notebook(&self) -> bool {
        let is_named_so = |name: &str| split_extension(name).1 == Notebook::EXTENSION;
        is_named_so(&self.submitted_name) && self.is_source() && !is_named_so(&self.source.name)
    }

    pub fn is_source(&self) -> bool {
        matches!(self.kind, FileKind::Source(_))
    }

    pub fn is_script(&self) -> bool {
        matches!(self.kind, FileKind::Script { .. })
    }

    pub fn is_header(&self) -> bool {
        matches!(self.kind, FileKind::Header)
    }

    pub fn is_data(&self) -> bool {
        matches!(self.kind, FileKind::Data)
    }

    pub fn is_code(&self) -> bool {
        self.is_source() || self.is_script() || self.is_header()
    }

    /// The language of a source file. Any other kind of file has none.
    pub fn language(&self) -> Option<&Arc<Language>> {
        match &self.kind {
            FileKind::Source(language) => Some(language),
            _ => None,
        }
    }

    /// The names of the languages that the file may be in, the likeliest first. A script's language
    /// is named after its interpreter.
    pub fn language_names(&self) -> Vec<&str> {
        match &self.kind {
            FileKind::Source(language) => vec![&language.name],
            FileKind::Header => vec!["cpp", "c"],
            FileKind::Script { interpreter, .. } if interpreter == "sh" => vec!["bash"],
            FileKind::Script { interpreter, .. } => vec![interpreter],
            _ => Vec::new(),
        }
    }

    /// Whether the file starts a program by a function named `main`, as in C or Java. A Python file
    /// does not count, since it can be run with or without such a function.
    pub fn has_main_function(&self) -> bool {
        let outline = self.source.outline();
        // The outline sums up the parsed file. Its `has_main` is assumed to be true for a file that
        // we cannot parse, so the name `main` must also occur.
        outline.has_main
            && outline.mentioned_names.contains("main")
            && !self.source.runs_without_main()
    }

    /// The names of the functions that other files can call, apart from `main`.
    pub fn function_names(&self) -> HashSet<String> {
        let Some(dialect) = self
            .source
            .language_support
            .and_then(|support| support.dialect())
        else {
            return HashSet::new();
        };
        dialect
            .definitions(&self.source.text)
            .into_iter()
            .filter(|definition| {
                definition.kind == DefinitionKind::Function && definition.name != "main"
            })
            .map(|definition| definition.name)
            .collect()
    }

    /// Whether the two files define the same symbol, and so cannot be in one program.
    pub fn clashes_with(&self, other_file: &Self) -> bool {
        let symbols = &self.source.outline().defined_symbols;
        symbols
            .iter()
            .any(|symbol| other_file.source.outline().defined_symbols.contains(symbol))
    }

    /// Whether the file's path in the submission ends with these whole parts, as `lab/src/sum.c`
    /// ends with `src/sum.c`.
    pub fn path_ends_with(&self, ending: &str) -> bool {
        Path::new(&self.submitted_name).ends_with(ending)
    }

    /// If this file may be the student's real program but cannot be graded, returns the reason.
    ///
    /// For example, a student may submit `sum.kt` beside an untouched template `sum.py`. We can
    /// grade only the template, so the teacher must be warned.
    pub fn obstacle_if_real_program(&self, all_files: &[&Self]) -> Option<Obstacle> {
        if self.is_source() && asks_for_python_2(&self.source.text) {
            return Some(Obstacle::NeedsPython2);
        }
        let FileKind::Unsupported { obstacle, .. } = &self.kind else {
            return None;
        };

        let may_be_program = match obstacle {
            // The content looks like code, but the extension names no language. Web pages and
            // settings files often contain code too, so only a plain text file counts.
            Obstacle::UnnamedLanguage => {
                let (_, extension) = split_extension(&self.source.name);
                extension.is_empty() || extension == "txt"
            }
            Obstacle::UnknownLanguage(extension) => {
                let is_part_of_web_page = extension == "js" && has_web_page(all_files);
                !is_part_of_web_page && !BUILD_RELATED_EXTENSIONS.contains(&extension.as_str())
            }
            Obstacle::UnopenedArchive
            | Obstacle::UnreadableNotebook
            | Obstacle::NotebookNotInPython(_) => true,
            _ => false,
        };
        may_be_program.then(|| obstacle.clone())
    }

    /// The file's extension, if the file is text that may be in a language we have never heard of.
    pub fn unfamiliar_text_extension(&self) -> Option<String> {
        let text = &self.source.text;
        let is_text = !text.trim().is_empty() && !text.contains('\0');
        let (_, extension) = split_extension(&self.source.name);
        let is_document = DOCUMENT_EXTENSIONS.contains(&extension.as_str());
        let may_be_source = self.is_data() && is_text && !is_document;
        may_be_source.then_some(extension)
    }
}

/// Turns `sum.py.txt` into `sum.py`. Notepad adds `.txt`, and some platforms accept nothing else.
fn without_added_txt<'a>(file_name: &'a str, languages: &Languages) -> &'a str {
    let (shorter_name, outer_extension) = split_extension(file_name);
    let (_, inner_extension) = split_extension(shorter_name);
    if outer_extension == "txt" && languages.for_extension(&inner_extension).is_some() {
        shorter_name
    } else {
        file_name
    }
}

/// Returns `extension` if the language has it, and otherwise the language's usual extension.
fn accepted_extension<'a>(extension: &'a str, language: &'a Language) -> &'a str {
    let extensions = &language.commands.extensions;
    if extensions.iter().any(|accepted| accepted == extension) {
        extension
    } else {
        &extensions[0]
    }
}

/// The start of a file as text. Its encoding is not worked out, so accented letters may be lost.
fn glance_at(bytes: &[u8]) -> String {
    let start = &bytes[..bytes.len().min(MAX_GLANCE_BYTES)];
    String::from_utf8_lossy(&text::normalise(start.to_vec())).into_owned()
}

/// The text of a file in any encoding. It is empty if the file is too long to be source code.
fn decode_source(bytes: Vec<u8>) -> String {
    if bytes.len() > MAX_SOURCE_BYTES {
        return String::new();
    }
    match String::from_utf8(text::normalise(bytes)) {
        Ok(text) => text,
        Err(not_utf8) => {
            let (text, _encoding) = text::decode(not_utf8.as_bytes());
            text
        }
    }
}

fn has_web_page(files: &[&SurveyedFile]) -> bool {
    files.iter().any(|file| file.source.name.ends_with(".html"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn survey(name: &str, content: &[u8]) -> SurveyedFile {
        let folder = tempfile::tempdir().unwrap();
        let file = NamedFile {
            name: name.to_owned(),
            path: folder.path().join(name),
        };
        std::fs::write(&file.path, content).unwrap();
        SurveyedFile::read(&file, &Languages::default()).unwrap()
    }

    #[test]
    fn only_the_start_of_a_book_is_read_as_text() {
        let book = "The main (and only) question { remains.\n".repeat(30_000);
        let file = survey("book.txt", book.as_bytes());
        assert!(file.is_data());
        assert_eq!(file.source.text.len(), MAX_GLANCE_BYTES);
    }

    #[test]
    fn a_long_script_is_read_whole() {
        let script = format!("#!/bin/sh\n{}", "echo again\n".repeat(30_000));
        assert_eq!(survey("run", script.as_bytes()).source.text, script);
    }

    #[test]
    fn code_in_a_text_file_is_recognised() {
        for code in [
            "int main(void)\n{ return 0; }",
            "main() { }",
            "int main() // Adds up (two) numbers.\n{ }",
            "auto main() -> int { }",
            "class A { public static void main(String[] args) throws Exception { } }",
        ] {
            let file = survey("answer.txt", code.as_bytes());
            assert!(file.obstacle_if_real_program(&[]).is_some(), "{code}");
        }
    }
}
