//! Pairs the inputs in a folder with their answers, under any of the usual namings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::files;
use crate::problem::{Case, is_public};
use crate::tree::{NamedFile, Tree};

const MOST_FILES: usize = 200_000;
/// Each input extension with its answers' extensions; the first is the one that we write.
const EXTENSIONS: [(&str, &[&str]); 2] = [("in", &["out", "ans"]), ("inp", &["cor"])];
const FOLDERS: [(&str, &str); 2] = [("in", "out"), ("input", "output")];
/// An ICPC package keeps tests of its validators in these.
const NOT_CASES: &[&str] =
    &["invalid_input", "invalid_answer", "invalid_output", "valid_output", "input_validators"];

#[derive(Clone, Debug)]
pub struct Pair {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Where an answer belongs if there is none.
    pub usual_answer: PathBuf,
}

#[derive(Default)]
pub struct Found {
    /// Public cases first, then in natural spec.
    pub pairs: Vec<Pair>,
    pub warnings: Vec<String>,
}

impl Pair {
    pub fn is_public(&self) -> bool {
        is_public(&self.name)
    }

    pub fn read(&self) -> Result<Case> {
        let answer = self.answer.as_deref().map(files::read_clean).transpose()?;
        Ok(Case {
            name: self.name.clone(),
            input: files::read_clean(&self.input)?.into(),
            expected: answer.unwrap_or_default().into(),
        })
    }
}

enum Role {
    /// With the path of its answer below the root.
    Input(String),
    Answer,
}

pub fn find(folder: &Path) -> Result<Found> {
    ensure!(folder.is_dir(), "{} is not a folder of cases; check the path", folder.display());
    let Tree { files: mut all, links } = Tree::read(folder, MOST_FILES)?;
    for link in links {
        if link.path.is_dir() {
            let below = Tree::read(&link.path.join(""), MOST_FILES)?.files.into_iter();
            all.extend(below.map(|file| NamedFile { name: format!("{}/{}", link.name, file.name), ..file }));
        } else {
            all.push(link);
        }
    }
    all.retain(|file| !file.name.split('/').any(|part| NOT_CASES.contains(&part)));
    let writes_ans = all.iter().any(|file| file.name.ends_with(".ans") || file.name.contains("secret/"));

    let (mut inputs, mut answers) = (Vec::new(), BTreeMap::<String, Vec<(String, &NamedFile)>>::new());
    for file in &all {
        match classify(&file.name, folder, writes_ans) {
            Some((name, Role::Input(answer))) => inputs.push((name, file, answer)),
            Some((name, Role::Answer)) => answers.entry(name.to_lowercase()).or_default().push((name, file)),
            None => {}
        }
    }
    inputs
        .sort_by(|(a, ..), (b, ..)| is_public(b).cmp(&is_public(a)).then_with(|| files::natural_order(a, b)));
    if let Some(twins) = inputs.windows(2).find(|twins| twins[0].0 == twins[1].0) {
        bail!(
            "{} and {} would be one case; rename one",
            twins[0].1.path.display(),
            twins[1].1.path.display()
        );
    }
    let mut found = Found::default();
    for (name, input, usual_answer) in inputs {
        let candidates = answers.entry(name.to_lowercase()).or_default();
        let merit =
            |at: &usize| (candidates[*at].0 == name, candidates[*at].1.name.to_lowercase().ends_with(".ans"));
        let answer =
            (0..candidates.len()).max_by_key(merit).map(|best| candidates.remove(best).1.path.clone());
        found.pairs.push(Pair {
            name,
            input: input.path.clone(),
            answer,
            usual_answer: folder.join(usual_answer),
        });
    }
    let unused = answers.into_values().flatten().filter(|(_, file)| files::name_of(&file.path) != "a.out");
    found.warnings = unused
        .map(|(_, file)| format!("{} is the answer to no input, and is not used", file.path.display()))
        .collect();
    Ok(found)
}

/// One input file, with the answer beside it or in the folder beside its own.
pub fn pair_of(input: &Path) -> Pair {
    let parent = files::folder_of(input);
    let is_input_folder = FOLDERS.iter().any(|(name, _)| files::name_of(parent).eq_ignore_ascii_case(name));
    let root = if is_input_folder { files::folder_of(parent) } else { parent };
    let stem = input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_answer = |path: &PathBuf| {
        let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
        matches!(classify(&name, root, false), Some((case, Role::Answer)) if case.eq_ignore_ascii_case(&stem))
    };
    let mut near = files::entries(root).unwrap_or_default();
    if is_input_folder {
        near = near.iter().flat_map(|folder| files::entries(folder).unwrap_or_default()).collect();
    }
    let answer = near.into_iter().find(is_answer);
    Pair { name: stem, input: input.to_owned(), answer, usual_answer: input.with_extension("out") }
}

/// A file's case and its part in it.
fn classify(path: &str, root: &Path, writes_ans: bool) -> Option<(String, Role)> {
    let (stem, extension) = path.rsplit_once('.').filter(|(_, end)| !end.contains('/')).unwrap_or((path, ""));
    let extension = extension.to_lowercase();
    let parts: Vec<&str> = stem.split('/').collect();
    for (depth, part) in parts[..parts.len() - 1].iter().enumerate().rev() {
        let above = root.join(parts[..depth].join("/"));
        let sibling = |name: &str| {
            let mut names =
                files::entries(&above).unwrap_or_default().into_iter().map(|path| files::name_of(&path));
            names.find(|own| own.eq_ignore_ascii_case(name))
        };
        let name = [&parts[..depth], &parts[depth + 1..]].concat().join("/");
        for (inputs, answers) in FOLDERS {
            if part.eq_ignore_ascii_case(inputs) && (sibling(answers).is_some() || extension != "out") {
                let mut answer: Vec<String> = path.split('/').map(str::to_owned).collect();
                answer[depth] = sibling(answers).unwrap_or(answers.to_owned());
                return Some((name, Role::Input(answer.join("/"))));
            }
            if part.eq_ignore_ascii_case(answers) && sibling(inputs).is_some() {
                return Some((name, Role::Answer));
            }
        }
    }
    EXTENSIONS.iter().find_map(|(input, answers)| match extension.as_str() {
        end if end == *input => {
            let usual = if writes_ans { answers[answers.len() - 1] } else { answers[0] };
            Some((stem.to_owned(), Role::Input(format!("{stem}.{usual}"))))
        }
        end => answers.contains(&end).then(|| (stem.to_owned(), Role::Answer)),
    })
}
