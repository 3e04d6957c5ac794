//! Recognises the files that must never get into a kit, the folder that students are given.
//!
//! The secrets are the hidden cases, the teacher's solutions and generator, and the settings. They
//! are refused even if the teacher lists them in `provide`, the setting that names the files which
//! are given to every student.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cases::{self, Manifest, SETTINGS_FILE};
use crate::files::{self, DATA_LIMIT};
use crate::pipeline::LoadedProblem;
use crate::problem::Case;
use crate::resolve::ProblemSetup;
use crate::text;
use crate::tools::program_files;
use crate::tree::NamedFile;

/// What a message calls a secret, such as "your solution".
type Description = &'static str;

const HIDDEN_CASE: Description = "part of a hidden case";

#[derive(Default)]
pub struct Secrets {
    /// The canonical paths of secret files and folders.
    paths: Vec<(PathBuf, Description)>,
    /// The hashes of secret contents. They catch a copy that lies at another path.
    content_hashes: HashMap<String, Description>,
}

struct SecretProgram {
    files: Vec<NamedFile>,
    description: Description,
}

impl Secrets {
    pub fn collect(problem: &LoadedProblem) -> Result<Self> {
        let mut secrets = Self::default();
        if let Some(folder) = problem
            .set_folder()
            .filter(|_| !problem.settings().has_tests())
        {
            secrets.add_hidden_case_files(problem, folder)?;
        }
        if let Some(folder) = problem.settings().extra_cases_path() {
            secrets.add_hidden_case_files(problem, &folder)?;
        }
        for path in problem.settings().files() {
            // Only fleetgrade's own settings are secret, and they are in TOML. A problem from
            // another judge has settings in another format, which a kit needs.
            if path.extension().unwrap_or_default() == "toml" {
                secrets.add_path(path, "your settings");
            }
        }

        secrets.add_hidden_case_contents(problem);
        for program in secret_programs(problem)? {
            for file in secret_files(&program.files, problem.setup()) {
                let bytes = files::read(&file.path, DATA_LIMIT)?;
                if let Some(hash) = content_hash(&bytes) {
                    secrets.content_hashes.insert(hash, program.description);
                }
            }
        }
        Ok(secrets)
    }

    /// Fails if the file at `path`, which holds `bytes`, is a secret.
    pub fn refuse_if_secret(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if let Some(description) = self.describe_if_secret(path, bytes)? {
            // A kit can include the teacher's checker, and with it the files that the checker uses.
            bail!(
                "a kit would hold {}, which is {description}; keep it out of `provide` and \
                 `statement`, and out of your checker's reach",
                path.display()
            );
        }
        Ok(())
    }

    /// Fails if a file that is made for the kit has the content of a secret.
    pub fn refuse_copy_of_secret(&self, name: &str, bytes: &[u8]) -> Result<()> {
        if let Some(description) =
            content_hash(bytes).and_then(|hash| self.content_hashes.get(&hash))
        {
            bail!(
                "a kit would hold {name}, which is {description}; keep it out of the public tests"
            );
        }
        Ok(())
    }

    /// Says which secret the file is, or returns `None` if the file is no secret.
    fn describe_if_secret(&self, path: &Path, bytes: &[u8]) -> Result<Option<Description>> {
        let canonical_path = path.canonicalize()?;
        if is_manifest(path) || files::name_of(path) == SETTINGS_FILE {
            return Ok(Some("a record of your seed or settings"));
        }
        for (secret_path, description) in &self.paths {
            if canonical_path.starts_with(secret_path) {
                return Ok(Some(description));
            }
        }
        match content_hash(bytes) {
            Some(hash) => Ok(self.content_hashes.get(&hash).copied()),
            None => Ok(None),
        }
    }

    fn add_path(&mut self, path: &Path, description: Description) {
        if let Ok(canonical_path) = path.canonicalize() {
            self.paths.push((canonical_path, description));
        }
    }

    fn add_hidden_case_files(&mut self, problem: &LoadedProblem, folder: &Path) -> Result<()> {
        for case_files in cases::find_cases(folder)?.case_files {
            // The settings may show or hide a case, whatever its name is.
            let case = problem
                .suite
                .cases()
                .find(|case| case.name == case_files.name);
            if !case.map_or(case_files.is_public(), Case::is_public) {
                for path in case_files.paths() {
                    self.add_path(path, HIDDEN_CASE);
                }
            }
        }
        Ok(())
    }

    /// Adds the hidden cases' inputs and answers, except any that a public case has too.
    fn add_hidden_case_contents(&mut self, problem: &LoadedProblem) {
        let mut public_hashes = HashSet::new();
        let mut hidden_hashes = HashSet::new();
        for case in problem.suite.cases() {
            if case.is_public() {
                public_hashes.extend(input_and_answer_hashes(case));
            } else {
                hidden_hashes.extend(input_and_answer_hashes(case));
            }
        }
        for hash in hidden_hashes.difference(&public_hashes) {
            self.content_hashes.insert(hash.clone(), HIDDEN_CASE);
        }
    }
}

fn secret_programs(problem: &LoadedProblem) -> Result<Vec<SecretProgram>> {
    let mut programs = Vec::new();
    // These solutions come with a problem from another judge.
    for solution in &problem.definition().declared_solutions {
        programs.push(SecretProgram {
            files: solution.files.clone(),
            description: "a solution",
        });
    }

    let settings = problem.settings();
    let programs_in_settings = [
        (settings.solution_path(), "your solution"),
        (settings.wrong_solutions_path(), "a wrong solution"),
        (settings.generator_path(), "your generator"),
    ];
    for (optional_path, description) in programs_in_settings {
        if let Some(path) = optional_path {
            programs.push(SecretProgram {
                files: program_files(&path)?,
                description,
            });
        }
    }
    Ok(programs)
}

/// Picks the files of a teacher's program that are secret.
///
/// Students' programs may need the same headers and data files, so only source code is secret. A
/// helper module that the setting `provide` gives to students is not secret either.
fn secret_files<'a>(program_files: &'a [NamedFile], setup: &ProblemSetup) -> Vec<&'a NamedFile> {
    let mut source_files: Vec<&NamedFile> = program_files.iter().collect();
    // A program of one file is not filtered. That file is the program, even if it is a binary.
    if source_files.len() > 1 {
        source_files.retain(|file| is_source_code(file, setup));
    }

    // If `provide` names every source file, it would give away the whole program. That is surely a
    // mistake, so the files all stay secret.
    if source_files.iter().all(|file| is_provided(file, setup)) {
        return source_files;
    }
    source_files.retain(|file| !is_provided(file, setup));
    source_files
}

fn is_source_code(file: &NamedFile, setup: &ProblemSetup) -> bool {
    let (_, extension) = text::split_extension(&file.name);
    setup.languages.for_extension(&extension).is_some() || file.name.ends_with(".sh")
}

fn is_provided(file: &NamedFile, setup: &ProblemSetup) -> bool {
    let mut provided_files = setup.recipe.provided_files.iter();
    provided_files.any(|provided_file| provided_file.name == file.name)
}

/// Whether this is the file in which `fleetgrade gen` recorded the seed of a case set.
fn is_manifest(path: &Path) -> bool {
    files::name_of(path) == "manifest.json"
        && Manifest::read(files::folder_of(path)).is_ok_and(|manifest| manifest.is_some())
}

fn input_and_answer_hashes(case: &Case) -> Vec<String> {
    [&case.input.stdin, &case.expected.stdout]
        .into_iter()
        .filter_map(|bytes| content_hash(bytes))
        .collect()
}

/// A hash that ignores line endings, and white space at either end. A blank file has no hash, since
/// it gives nothing away.
fn content_hash(bytes: &[u8]) -> Option<String> {
    let clean_text = text::normalise(bytes.to_vec());
    let trimmed_text = clean_text.trim_ascii();
    if trimmed_text.is_empty() {
        return None;
    }
    Some(files::hash([trimmed_text]))
}
