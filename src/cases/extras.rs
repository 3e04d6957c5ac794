//! Reads and writes a case's extras, which are its files other than standard input and output.
//!
//! The case `1.in` may have the files `1.args`, `1.exit` and `1.err`, and the folders `1.files`
//! and `1.expect`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::files::{self, Batch, DATA_LIMIT};
use crate::problem::{Case, Expected, NamedBytes};
use crate::text;
use crate::tree::Tree;

/// The most files that one case's folder may hold.
const MAX_FILES: usize = 1000;
const FOLDER_EXTENSIONS: [&str; 2] = ["files", "expect"];
const FILE_EXTENSIONS: [&str; 3] = ["args", "exit", "err"];

/// The paths of one case's extras.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// The `.args` file, which holds the program's arguments.
    pub arguments_file: Option<PathBuf>,
    /// The `.files` folder, which holds the files that the program starts with.
    pub input_folder: Option<PathBuf>,
    /// The `.exit` file, which holds the expected exit code.
    pub exit_code_file: Option<PathBuf>,
    /// The `.err` file, which holds the expected standard error.
    pub stderr_file: Option<PathBuf>,
    /// The `.expect` folder, which holds the files that the program must write.
    pub expected_folder: Option<PathBuf>,
}

/// Says which case and which extra a file belongs to. For the file `big/1.files/data.txt`, the
/// `case_name` is `big/1` and the `extra_path` is `big/1.files`.
pub struct ExtraName<'a> {
    pub case_name: &'a str,
    pub extra_path: &'a str,
}

impl<'a> ExtraName<'a> {
    /// Returns `None` if the file neither is an extra nor lies in one.
    pub fn of_file(file_path: &'a str) -> Option<Self> {
        // Each folder above the file is tried first, from the outermost, and then the file itself.
        for (slash_offset, _) in file_path.match_indices('/') {
            let folder_path = &file_path[..slash_offset];
            if let Some(name) = Self::parse(folder_path, &FOLDER_EXTENSIONS) {
                return Some(name);
            }
        }
        Self::parse(file_path, &FILE_EXTENSIONS)
    }

    /// Whether `path`, which this name was made from, lies below a folder such as `1.files`.
    pub fn is_inside_input_folder(&self, path: &str) -> bool {
        let is_input_folder = self.extra_path.to_lowercase().ends_with(".files");
        is_input_folder && path.trim_end_matches('/') != self.extra_path
    }

    fn parse(path: &'a str, extensions: &[&str]) -> Option<Self> {
        let (stem, extension) = path.rsplit_once('.')?;
        if !extensions.contains(&extension.to_lowercase().as_str()) {
            return None;
        }
        Some(Self {
            case_name: stem,
            extra_path: path,
        })
    }
}

impl Extras {
    /// Notes the path of one extra. Its extension says which extra it is.
    pub fn add(&mut self, path: PathBuf) {
        let file_name = files::name_of(&path);
        let (_, extension) = text::split_extension(&file_name);
        match extension.as_str() {
            "args" => self.arguments_file = Some(path),
            "files" => self.input_folder = Some(path),
            "exit" => self.exit_code_file = Some(path),
            "err" => self.stderr_file = Some(path),
            // The only other extension that an extra can have is `expect`.
            _ => self.expected_folder = Some(path),
        }
    }

    /// The path of the arguments, or else of the input files. For a case with no standard input,
    /// this path takes the place of the `.in` file.
    pub fn input_path(&self) -> Option<&PathBuf> {
        self.arguments_file.as_ref().or(self.input_folder.as_ref())
    }

    /// Reads the extras from disk, and adds them to the case.
    pub fn read_into(&self, case: &mut Case) -> Result<()> {
        if let Some(path) = &self.arguments_file {
            case.input.arguments = read_arguments(path)?;
        }
        if let Some(path) = &self.exit_code_file {
            case.expected.exit_code = Some(read_exit_code(path)?);
        }
        if let Some(path) = &self.stderr_file {
            case.expected.stderr = Some(files::read_normalised(path)?);
        }
        if let Some(folder) = &self.input_folder {
            let tree = Tree::read(folder, MAX_FILES)?;
            case.input.empty_folders = tree.empty_folder_names();
            case.input.files = read_files(tree)?;
        }
        if let Some(folder) = &self.expected_folder {
            case.expected.files = read_files(Tree::read(folder, MAX_FILES)?)?;
        }
        Ok(())
    }

    /// Adds the exit code, the error and the files that the teacher's solution produced to a batch
    /// of files that will be written. An extra that does not exist yet goes beside `input_path`.
    pub fn add_answer_to_batch(
        &self,
        batch: &mut Batch,
        input_path: &Path,
        answer: &Expected,
    ) -> Result<()> {
        // `answer.exit_code` is `None` if the solution exits with 0. That needs no new `.exit`
        // file, but an existing `.exit` file must be overwritten with the 0.
        if answer.exit_code.is_some() || self.exit_code_file.is_some() {
            let default_path = input_path.with_extension("exit");
            let path = self.exit_code_file.as_ref().unwrap_or(&default_path);
            let line = format!("{}\n", answer.exit_code.unwrap_or(0));
            batch.add(path, line.as_bytes())?;
        }

        if let Some(stderr) = &answer.stderr {
            let default_path = input_path.with_extension("err");
            batch.add(self.stderr_file.as_ref().unwrap_or(&default_path), stderr)?;
        }

        let default_folder = input_path.with_extension("expect");
        let folder = self.expected_folder.as_ref().unwrap_or(&default_folder);
        for file in &answer.files {
            batch.add(&folder.join(&file.name), &file.bytes)?;
        }
        Ok(())
    }
}

/// Reads arguments that are quoted as in a shell.
fn read_arguments(path: &Path) -> Result<Vec<String>> {
    // `shlex` splits at a line feed, but not at a carriage return.
    let command_line = files::read_document(path)?.replace('\r', "\n");
    let file = path.display();
    if command_line.contains('\0') {
        bail!("{file}:1: no argument can hold a zero byte; remove it");
    }
    match shlex::split(&command_line) {
        Some(arguments) => Ok(arguments),
        None => bail!("{file}:1: a quote is not closed; close it"),
    }
}

fn read_exit_code(path: &Path) -> Result<u8> {
    match files::read_document(path)?.trim().parse() {
        Ok(code) => Ok(code),
        Err(_) => bail!(
            "{}:1: expected an exit code from 0 to 255; correct it",
            path.display()
        ),
    }
}

fn read_files(tree: Tree) -> Result<Vec<NamedBytes>> {
    let mut contents = Vec::new();
    for file in tree.files.into_iter().chain(tree.links) {
        ensure!(
            file.path.is_file(),
            "{} is not a plain file; replace it with one",
            file.path.display()
        );
        let bytes = files::read(&file.path, DATA_LIMIT)?;
        contents.push(NamedBytes::with_normalised_text(file.name, bytes));
    }
    contents.sort();
    Ok(contents)
}

/// Returns the files that store a case and its extras, each as a path and a content. The `.out`
/// file is left out unless `includes_output` is true.
pub fn files_to_store(case: &Case, includes_output: bool) -> Result<Vec<(String, Vec<u8>)>> {
    let name = &case.name;
    let mut files_to_write = vec![(format!("{name}.in"), case.input.stdin.clone())];
    if includes_output {
        files_to_write.push((format!("{name}.out"), case.expected.stdout.clone()));
    }
    files_to_write.extend(extras_to_store(name, case)?);
    Ok(files_to_write)
}

/// Returns the files that store a case's extras. Their paths start with `name`.
pub fn extras_to_store(name: &str, case: &Case) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files_to_write = Vec::new();
    if !case.input.arguments.is_empty() {
        let line = case.input.arguments_line()?;
        files_to_write.push((format!("{name}.args"), line.into_bytes()));
    }
    if let Some(code) = case.expected.exit_code {
        files_to_write.push((format!("{name}.exit"), format!("{code}\n").into_bytes()));
    }
    if let Some(stderr) = &case.expected.stderr {
        files_to_write.push((format!("{name}.err"), stderr.clone()));
    }
    for file in &case.input.files {
        files_to_write.push((format!("{name}.files/{}", file.name), file.bytes.clone()));
    }
    // The hidden file keeps the folder in a zip or a repository, and is no file of the case.
    for folder_name in &case.input.empty_folders {
        files_to_write.push((format!("{name}.files/{folder_name}/.gitkeep"), Vec::new()));
    }
    for file in &case.expected.files {
        files_to_write.push((format!("{name}.expect/{}", file.name), file.bytes.clone()));
    }
    Ok(files_to_write)
}
