//! Pairs the inputs in a folder with their answers, under any of the usual namings.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::extras::Extras;
use crate::files;
use crate::problem::{Case, is_public};
use crate::tree::{NamedFile, Tree};

const MOST_FILES: usize = 200_000;
/// Each input extension with its answers' extensions; the first is the one that we write.
const EXTENSIONS: [(&str, &[&str]); 2] = [("in", &["out", "ans"]), ("inp", &["cor"])];
const FOLDERS: [(&str, &str); 2] = [("in", "out"), ("input", "output")];
/// An ICPC package keeps tests of its validators in these.
const NOT_CASES: &[&str] = &[
    "invalid_input",
    "invalid_answer",
    "invalid_output",
    "valid_output",
    "input_validators",
];

#[derive(Clone, Debug)]
pub struct Pair {
    pub name: String,
    /// Its standard input, or else what stands for it among the extras.
    pub input: PathBuf,
    pub extras: Extras,
    pub answer: Option<PathBuf>,
    /// Where an answer belongs if there is none.
    pub usual_answer: PathBuf,
}

#[derive(Default)]
pub struct Found {
    /// Public cases first, then in natural order.
    pub pairs: Vec<Pair>,
    pub warnings: Vec<String>,
}

impl Pair {
    pub fn is_public(&self) -> bool {
        is_public(&self.name)
    }

    /// Its files and folders.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let Extras {
            arguments,
            files,
            exit,
            expect,
        } = &self.extras;
        [&self.answer, arguments, files, exit, expect]
            .into_iter()
            .flatten()
            .chain([&self.input])
    }

    pub fn has_stdin(&self) -> bool {
        [&self.extras.arguments, &self.extras.files]
            .iter()
            .all(|path| path.as_ref() != Some(&self.input))
    }

    pub fn read(&self) -> Result<Case> {
        let answer = self.answer.as_deref().map(files::read_clean).transpose()?;
        let has_stdin = self.has_stdin();
        let stdin = has_stdin
            .then(|| files::read_clean(&self.input))
            .transpose()?;
        let mut case = Case {
            name: self.name.clone(),
            input: stdin.unwrap_or_default().into(),
            expected: answer.unwrap_or_default().into(),
        };
        self.extras.read_into(&mut case)?;
        Ok(case)
    }
}

enum Role {
    /// With the path of its answer below the root.
    Input(String),
    Answer,
}

pub fn find(folder: &Path) -> Result<Found> {
    ensure!(
        folder.is_dir(),
        "{} is not a folder of cases; check the path",
        folder.display()
    );
    let Tree {
        files: mut all,
        links,
    } = Tree::read(folder, MOST_FILES)?;
    for link in links {
        if link.path.is_dir() {
            let below = Tree::read(&link.path.join(""), MOST_FILES)?
                .files
                .into_iter();
            all.extend(below.map(|file| NamedFile {
                name: format!("{}/{}", link.name, file.name),
                ..file
            }));
        } else {
            all.push(link);
        }
    }
    // A package has other data beside these two folders, and a group of any name.
    let is_package = folder
        .canonicalize()
        .is_ok_and(|own| own.ends_with("data") && own.with_file_name("problem.yaml").is_file());
    all.retain(|file| match is_package {
        true => file.name.starts_with("sample/") || file.name.starts_with("secret/"),
        false => !file.name.split('/').any(|part| NOT_CASES.contains(&part)),
    });
    let mut extras = take_extras(&mut all, folder);
    let writes_ans = all
        .iter()
        .any(|file| file.name.ends_with(".ans") || file.name.contains("secret/"));

    let (mut inputs, mut answers) = (
        Vec::new(),
        BTreeMap::<String, Vec<(String, &NamedFile)>>::new(),
    );
    for file in &all {
        let by_folder = if is_package {
            None
        } else {
            classify_by_folder(&file.name, folder)
        };
        match by_folder.or_else(|| classify_by_extension(&file.name, writes_ans)) {
            Some((name, Role::Input(answer))) => inputs.push((name, file.path.clone(), answer)),
            Some((name, Role::Answer)) => answers
                .entry(name.to_lowercase())
                .or_default()
                .push((name, file)),
            None => {}
        }
    }
    let with_stdin: HashSet<String> = inputs
        .iter()
        .map(|(name, ..)| name.to_lowercase())
        .collect();
    for (_, (name, own)) in extras.iter().filter(|(key, _)| !with_stdin.contains(*key)) {
        inputs.extend(
            own.input()
                .map(|path| (name.clone(), path.clone(), format!("{name}.out"))),
        );
    }
    inputs.sort_by(|(a, ..), (b, ..)| {
        is_public(b)
            .cmp(&is_public(a))
            .then_with(|| files::natural_order(a, b))
    });
    if let Some(twins) = inputs.windows(2).find(|twins| twins[0].0 == twins[1].0) {
        bail!(
            "{} and {} would be one case; rename one",
            twins[0].1.display(),
            twins[1].1.display()
        );
    }
    let mut found = Found::default();
    for (name, input, usual_answer) in inputs {
        let candidates = answers.entry(name.to_lowercase()).or_default();
        let preferred = if usual_answer.ends_with(".cor") {
            ".cor"
        } else {
            ".ans"
        };
        let merit = |at: &usize| {
            (
                candidates[*at].0 == name,
                candidates[*at].1.name.to_lowercase().ends_with(preferred),
            )
        };
        let answer = (0..candidates.len())
            .max_by_key(merit)
            .map(|best| candidates.remove(best).1.path.clone());
        found.pairs.push(Pair {
            extras: extras.remove(&name.to_lowercase()).unwrap_or_default().1,
            name,
            input,
            answer,
            usual_answer: folder.join(usual_answer),
        });
    }
    let unused = answers
        .into_values()
        .flatten()
        .filter(|(_, file)| files::name_of(&file.path) != "a.out");
    let unused_extras = extras
        .into_values()
        .flat_map(|(_, own)| own.exit.into_iter().chain(own.expect));
    found.warnings = unused
        .map(|(_, file)| file.path.clone())
        .chain(unused_extras)
        .map(|path| {
            format!(
                "{} is the answer to no input, and is not used",
                path.display()
            )
        })
        .collect();
    Ok(found)
}

/// Takes the cases' extras out of `all`. Each has its case's name, under that name in lower case.
fn take_extras(all: &mut Vec<NamedFile>, folder: &Path) -> BTreeMap<String, (String, Extras)> {
    let mut extras: BTreeMap<String, (String, Extras)> = BTreeMap::new();
    all.retain(|file| {
        let Some((case, own)) = Extras::part_of(&file.name) else {
            return true;
        };
        let entry = extras
            .entry(case.to_lowercase())
            .or_insert((case.to_owned(), Extras::default()));
        entry.1.add(folder.join(own));
        false
    });
    extras
}

/// One input file, with the answer beside it or in the folder beside its own.
pub fn pair_of(input: &Path) -> Pair {
    let parent = files::folder_of(input);
    let is_input_folder = FOLDERS
        .iter()
        .any(|(name, _)| files::name_of(parent).eq_ignore_ascii_case(name));
    let root = if is_input_folder {
        files::folder_of(parent)
    } else {
        parent
    };
    let stem = input
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let is_answer = |path: &PathBuf| {
        let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
        let role = classify_by_folder(&name, root).or_else(|| classify_by_extension(&name, false));
        matches!(role, Some((case, Role::Answer)) if case.eq_ignore_ascii_case(&stem))
    };
    let mut near = files::entries(root).unwrap_or_default();
    if is_input_folder {
        near = near
            .iter()
            .flat_map(|folder| files::entries(folder).unwrap_or_default())
            .collect();
    }
    let mut extras = Extras::default();
    for path in &near {
        let name = files::name_of(path) + if path.is_dir() { "/" } else { "" };
        if Extras::part_of(&name).is_some_and(|(case, _)| case.eq_ignore_ascii_case(&stem)) {
            extras.add(if path.file_name() == input.file_name() {
                input.to_owned()
            } else {
                path.clone()
            });
        }
    }
    let answer = near.into_iter().find(is_answer);
    Pair {
        name: stem,
        input: input.to_owned(),
        extras,
        answer,
        usual_answer: input.with_extension("out"),
    }
}

/// A file's case and its part in it, where it lies in a folder of inputs or of answers.
fn classify_by_folder(path: &str, root: &Path) -> Option<(String, Role)> {
    let (stem, extension) = crate::text::split_extension(path);
    let parts: Vec<&str> = stem.split('/').collect();
    for (depth, part) in parts[..parts.len() - 1].iter().enumerate().rev() {
        let above = root.join(parts[..depth].join("/"));
        let sibling = |name: &str| {
            let mut names = files::entries(&above)
                .unwrap_or_default()
                .into_iter()
                .map(|path| files::name_of(&path));
            names.find(|own| own.eq_ignore_ascii_case(name))
        };
        let name = [&parts[..depth], &parts[depth + 1..]].concat().join("/");
        for (inputs, answers) in FOLDERS {
            if part.eq_ignore_ascii_case(inputs)
                && (sibling(answers).is_some() || extension != "out")
            {
                let mut answer: Vec<String> = path.split('/').map(str::to_owned).collect();
                answer[depth] = sibling(answers).unwrap_or(answers.to_owned());
                return Some((name, Role::Input(answer.join("/"))));
            }
            if part.eq_ignore_ascii_case(answers) && sibling(inputs).is_some() {
                return Some((name, Role::Answer));
            }
        }
    }
    None
}

fn classify_by_extension(path: &str, writes_ans: bool) -> Option<(String, Role)> {
    let (stem, extension) = crate::text::split_extension(path);
    EXTENSIONS
        .iter()
        .find_map(|(input, answers)| match extension.as_str() {
            end if end == *input => {
                let usual = if writes_ans {
                    answers[answers.len() - 1]
                } else {
                    answers[0]
                };
                Some((stem.to_owned(), Role::Input(format!("{stem}.{usual}"))))
            }
            end => answers
                .contains(&end)
                .then(|| (stem.to_owned(), Role::Answer)),
        })
}
