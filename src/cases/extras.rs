//! What may lie beside a case's input and answer: arguments, files, an exit code and expected files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::{self, Batch, DATA_LIMIT};
use crate::problem::{Case, Expected, NamedBytes};
use crate::text;
use crate::tree::Tree;

/// In one case's folder.
const MOST_FILES: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub arguments: Option<PathBuf>,
    pub files: Option<PathBuf>,
    pub exit: Option<PathBuf>,
    pub expect: Option<PathBuf>,
}

impl Extras {
    /// If the file at `name` is an extra or lies in one: its case's name, and the extra's own name.
    pub fn part_of(name: &str) -> Option<(&str, &str)> {
        let folders = name
            .match_indices('/')
            .map(|(at, _)| (&name[..at], ["files", "expect"]));
        folders
            .chain([(name, ["args", "exit"])])
            .find_map(|(own, extensions)| {
                let (case, extension) = own.rsplit_once('.')?;
                extensions
                    .contains(&extension.to_lowercase().as_str())
                    .then_some((case, own))
            })
    }

    pub fn add(&mut self, path: PathBuf) {
        match text::split_extension(&files::name_of(&path)).1.as_str() {
            "args" => self.arguments = Some(path),
            "files" => self.files = Some(path),
            "exit" => self.exit = Some(path),
            _ => self.expect = Some(path),
        }
    }

    /// What stands for the input of a case that has no standard input.
    pub fn input(&self) -> Option<&PathBuf> {
        self.arguments.as_ref().or(self.files.as_ref())
    }

    pub fn read_into(&self, case: &mut Case) -> Result<()> {
        if let Some(path) = &self.arguments {
            case.input.arguments = shlex::split(&files::read_document(path)?.replace('\r', "\n"))
                .filter(|words| words.iter().all(|word| !word.contains('\0')))
                .with_context(|| {
                    format!("{}:1: a quote is not closed; close it", path.display())
                })?;
        }
        if let Some(path) = &self.exit {
            let code = files::read_document(path)?.trim().parse().ok();
            let complaint = || {
                format!(
                    "{}:1: expected an exit code from 0 to 255; correct it",
                    path.display()
                )
            };
            case.expected.exit = Some(code.with_context(complaint)?);
        }
        case.input.files = self
            .files
            .as_deref()
            .map(read_folder)
            .transpose()?
            .unwrap_or_default();
        case.expected.files = self
            .expect
            .as_deref()
            .map(read_folder)
            .transpose()?
            .unwrap_or_default();
        Ok(())
    }

    /// Adds the exit code and the files of an answer. `input` is the path of the case's input.
    pub fn stage(&self, batch: &mut Batch, input: &Path, expected: &Expected) -> Result<()> {
        if expected.exit.is_some() || self.exit.is_some() {
            let path = self.exit.clone().unwrap_or(input.with_extension("exit"));
            batch.add(
                &path,
                format!("{}\n", expected.exit.unwrap_or(0)).as_bytes(),
            )?;
        }
        let folder = self
            .expect
            .clone()
            .unwrap_or(input.with_extension("expect"));
        expected
            .files
            .iter()
            .try_for_each(|file| batch.add(&folder.join(&file.name), &file.bytes))
    }
}

/// The files that would be read as this case, by their paths.
pub fn files_for(case: &Case, has_answer: bool) -> Result<Vec<(String, Vec<u8>)>> {
    let Case {
        name,
        input,
        expected,
    } = case;
    let mut files = vec![(format!("{name}.in"), input.stdin.clone())];
    files.extend(has_answer.then(|| (format!("{name}.out"), expected.stdout.clone())));
    if !input.arguments.is_empty() {
        let line = shlex::try_join(input.arguments.iter().map(String::as_str))? + "\n";
        files.push((format!("{name}.args"), line.into()));
    }
    files.extend(
        expected
            .exit
            .map(|code| (format!("{name}.exit"), format!("{code}\n").into())),
    );
    for (folder, inside) in [("files", &input.files), ("expect", &expected.files)] {
        files.extend(
            inside
                .iter()
                .map(|file| (format!("{name}.{folder}/{}", file.name), file.bytes.clone())),
        );
    }
    Ok(files)
}

fn read_folder(folder: &Path) -> Result<Vec<NamedBytes>> {
    let Tree {
        files: plain,
        links,
    } = Tree::read(folder, MOST_FILES)?;
    let mut found = Vec::new();
    for file in plain.into_iter().chain(links) {
        ensure!(
            file.path.is_file(),
            "{} is not a plain file; replace it with one",
            file.path.display()
        );
        found.push(NamedBytes::cleaned(
            file.name,
            files::read(&file.path, DATA_LIMIT)?,
        ));
    }
    found.sort();
    Ok(found)
}
