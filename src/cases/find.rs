//! Finds the cases in a folder by pairing each input file with its answer file.
//!
//! A case may also have extras, such as `1.args` for its arguments or `1.exit` for its exit code.
//! Files are paired without regard to letter case, so the maps here are keyed by lower-case names.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::case_files::CaseFiles;
use super::extras::{ExtraName, Extras};
use super::file_roles::{ClassifiedFile, Role, classify, classify_by_extension};
use crate::files;
use crate::problem::is_public;
use crate::tree::{NamedFile, Tree};

/// The most files that a folder of cases may hold.
pub const MAX_FILES: usize = 200_000;
/// An ICPC problem package has validators, which are programs that check inputs and outputs.
/// Folders with these names hold tests of those programs, and not cases for students.
const FOLDERS_WITHOUT_CASES: &[&str] = &[
    "invalid_input",
    "invalid_answer",
    "invalid_output",
    "valid_output",
    "input_validators",
];

pub struct FoundCases {
    /// The public cases, which students may see, come before the hidden cases. Numbers in names are
    /// sorted by value, so `2` comes before `10`.
    pub case_files: Vec<CaseFiles>,
    pub warnings: Vec<String>,
}

struct InputFile {
    case_name: String,
    path: PathBuf,
    /// Where to write the answer if there is none yet. The path is relative to the folder of cases.
    default_answer_path: String,
}

struct AnswerFile {
    case_name: String,
    file: NamedFile,
}

struct CaseExtras {
    case_name: String,
    extras: Extras,
}

/// The files of a folder, sorted by their roles and not yet paired.
#[derive(Default)]
struct UnpairedFiles {
    inputs: Vec<InputFile>,
    /// One case may have several answer files, such as `1.out` and `1.ans`.
    answers: BTreeMap<String, Vec<AnswerFile>>,
    extras: BTreeMap<String, CaseExtras>,
}

pub fn find_cases(folder: &Path) -> Result<FoundCases> {
    ensure!(
        folder.is_dir(),
        "{} is not a folder of cases; check the path. For cases in a fleetgrade.toml, name its folder",
        folder.display()
    );
    let mut unpaired = UnpairedFiles::read(folder)?;
    let mut inputs = std::mem::take(&mut unpaired.inputs);
    inputs.sort_by(|left, right| compare_case_names(&left.case_name, &right.case_name));
    refuse_duplicate_names(&inputs)?;

    let mut files_of_cases = Vec::new();
    for input in inputs {
        let answer = unpaired.take_answer(&input);
        let extras = unpaired.take_extras(&input);
        files_of_cases.push(CaseFiles {
            name: input.case_name,
            input: input.path,
            extras,
            answer,
            default_answer_path: folder.join(input.default_answer_path),
        });
    }

    let mut warnings = Vec::new();
    for path in unpaired.into_leftover_answers() {
        let shown_path = path.display();
        warnings.push(format!(
            "{shown_path} is the answer to no input, and is not used"
        ));
    }
    Ok(FoundCases {
        case_files: files_of_cases,
        warnings,
    })
}

fn compare_case_names(left: &str, right: &str) -> Ordering {
    match (is_public(left), is_public(right)) {
        (true, false) => Ordering::Less,
        (false, true) => Ordering::Greater,
        _ => files::natural_order(left, right),
    }
}

fn refuse_duplicate_names(sorted_inputs: &[InputFile]) -> Result<()> {
    for neighbours in sorted_inputs.windows(2) {
        ensure!(
            neighbours[0].case_name != neighbours[1].case_name,
            "{} and {} would be one case; rename one",
            neighbours[0].path.display(),
            neighbours[1].path.display()
        );
    }
    Ok(())
}

impl UnpairedFiles {
    fn read(folder: &Path) -> Result<Self> {
        let mut all_files = list_files(folder)?;
        let is_package = is_data_folder_of_package(folder);
        if is_package {
            all_files.retain(is_graded_in_package);
        } else {
            all_files.retain(|file| !is_test_of_a_validator(file));
        }

        let mut unpaired = Self::default();
        let mut other_files = Vec::new();
        for file in all_files {
            match ExtraName::of_file(&file.name) {
                Some(extra) => unpaired.add_extra(extra.case_name, folder.join(extra.extra_path)),
                None => other_files.push(file),
            }
        }

        let answer_extension = default_answer_extension(&other_files);
        for file in other_files {
            // In an ICPC package, a subfolder that is named `input` is just a group of cases. So
            // the name of a folder says nothing there, and only a file's extension gives its role.
            let classification = if is_package {
                classify_by_extension(&file.name, answer_extension)
            } else {
                classify(&file.name, folder, answer_extension)
            };
            if let Some(classified_file) = classification {
                unpaired.add_input_or_answer(classified_file, file);
            }
        }

        unpaired.add_inputs_without_stdin();
        Ok(unpaired)
    }

    fn add_extra(&mut self, case_name: &str, path: PathBuf) {
        let entry = self.extras.entry(case_name.to_lowercase());
        let case_extras = entry.or_insert_with(|| CaseExtras {
            case_name: case_name.to_owned(),
            extras: Extras::default(),
        });
        case_extras.extras.add(path);
    }

    fn add_input_or_answer(&mut self, classified_file: ClassifiedFile, file: NamedFile) {
        let case_name = classified_file.case_name;
        match classified_file.role {
            Role::Input {
                default_answer_path,
            } => self.inputs.push(InputFile {
                case_name,
                path: file.path,
                default_answer_path,
            }),
            Role::Answer => {
                let answers = self.answers.entry(case_name.to_lowercase()).or_default();
                answers.push(AnswerFile { case_name, file });
            }
        }
    }

    /// Adds an input for each case that has no file such as `1.in`, but has `1.args` or `1.files`.
    fn add_inputs_without_stdin(&mut self) {
        let cases_with_stdin: HashSet<String> = self
            .inputs
            .iter()
            .map(|input| input.case_name.to_lowercase())
            .collect();

        for (lowercase_name, CaseExtras { case_name, extras }) in &self.extras {
            if !cases_with_stdin.contains(lowercase_name)
                && let Some(path) = extras.input_path()
            {
                self.inputs.push(InputFile {
                    case_name: case_name.clone(),
                    path: path.clone(),
                    default_answer_path: format!("{case_name}.out"),
                });
            }
        }
    }

    /// Removes and returns the input's answer file.
    ///
    /// There may be several, such as `a.out`, `a.ans` and `A.out`. A file whose name matches the
    /// input's in letter case wins. Among those, the file with the preferred ending wins.
    fn take_answer(&mut self, input: &InputFile) -> Option<PathBuf> {
        let answers = self.answers.get_mut(&input.case_name.to_lowercase())?;
        // Jutge.org pairs `1.inp` with `1.cor`. For any other input, ICPC's `.ans` is preferred.
        let preferred_ending = if input.default_answer_path.ends_with(".cor") {
            ".cor"
        } else {
            ".ans"
        };

        let (best_index, _) = answers.iter().enumerate().max_by_key(|(_, answer)| {
            let has_exact_name = answer.case_name == input.case_name;
            let has_preferred_ending = answer.file.name.to_lowercase().ends_with(preferred_ending);
            (has_exact_name, has_preferred_ending)
        })?;
        Some(answers.remove(best_index).file.path)
    }

    fn take_extras(&mut self, input: &InputFile) -> Extras {
        match self.extras.remove(&input.case_name.to_lowercase()) {
            Some(case_extras) => case_extras.extras,
            None => Extras::default(),
        }
    }

    /// The expected outputs, exit codes, errors and folders of files that no input has taken.
    fn into_leftover_answers(self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for answer in self.answers.into_values().flatten() {
            // `a.out` is most likely the output of a compiler, and not the answer to a case `a`.
            let is_compiled_program = files::name_of(&answer.file.path) == "a.out";
            if !is_compiled_program {
                paths.push(answer.file.path);
            }
        }
        for CaseExtras { extras, .. } in self.extras.into_values() {
            paths.extend(extras.exit_code_file);
            paths.extend(extras.stderr_file);
            paths.extend(extras.expected_folder);
        }
        paths
    }
}

/// Lists the files in and below a folder, including those in linked folders. Links inside a linked
/// folder are not followed.
fn list_files(folder: &Path) -> Result<Vec<NamedFile>> {
    let tree = Tree::read(folder, MAX_FILES)?;
    // An empty folder such as `1.files/out` belongs to a case. It is listed as `1.files/out/`.
    let mut all_files = Vec::new();
    for folder_name in tree.empty_folder_names() {
        let name = format!("{folder_name}/");
        if ExtraName::of_file(&name).is_some_and(|extra| extra.is_inside_input_folder(&name)) {
            let path = folder.join(folder_name);
            all_files.push(NamedFile { name, path });
        }
    }
    all_files.extend(tree.files);
    for link in tree.links {
        if !link.path.is_dir() {
            all_files.push(link);
            continue;
        }

        // Joining "" adds a slash. The path then means the linked folder, and not the link itself.
        let linked_folder = link.path.join("");
        for file in Tree::read(&linked_folder, MAX_FILES)?.files {
            all_files.push(NamedFile {
                name: format!("{}/{}", link.name, file.name),
                path: file.path,
            });
        }
    }
    Ok(all_files)
}

/// Whether this is the `data` folder of an ICPC problem package.
fn is_data_folder_of_package(folder: &Path) -> bool {
    let Ok(path) = folder.canonicalize() else {
        return false;
    };
    path.ends_with("data") && path.with_file_name("problem.yaml").is_file()
}

/// An ICPC package keeps its cases in `data/sample` and `data/secret`.
fn is_graded_in_package(file: &NamedFile) -> bool {
    file.name.starts_with("sample/") || file.name.starts_with("secret/")
}

fn is_test_of_a_validator(file: &NamedFile) -> bool {
    file.name
        .split('/')
        .any(|part| FOLDERS_WITHOUT_CASES.contains(&part))
}

/// The extension that a missing answer should get, so that it matches the rest of the set. ICPC
/// sets use `.ans`, and keep their hidden cases in a folder `secret`.
fn default_answer_extension(set_files: &[NamedFile]) -> &'static str {
    let follows_icpc_naming = set_files
        .iter()
        .any(|file| file.name.ends_with(".ans") || file.name.contains("secret/"));
    if follows_icpc_naming { "ans" } else { "out" }
}
