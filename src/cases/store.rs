//! Writes cases into a folder without harming anything else there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::find::find;
use super::manifest::{self, Manifest, SETTINGS_FILE};
use super::spec::SetSpec;
use crate::files::{self, Batch};
use crate::problem::{Case, Problem};
use crate::sandbox::interrupt;
use crate::text;
use crate::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseNaming {
    Flat,
    Jutge,
    Icpc,
}

impl CaseNaming {
    /// The paths of a case's input and answer.
    fn paths(self, case: &Case) -> [String; 2] {
        let (folder, extensions) = match self {
            Self::Flat => ("", ["in", "out"]),
            Self::Jutge => ("", ["inp", "cor"]),
            Self::Icpc => (
                if case.is_public() {
                    "data/sample/"
                } else {
                    "data/secret/"
                },
                ["in", "ans"],
            ),
        };
        extensions.map(|extension| format!("{folder}{}.{extension}", case.name))
    }
}

/// Refuses, before any work is done, a folder that holds what `gen` could not make again.
pub fn check_destination(folder: &Path, force: bool) -> Result<()> {
    let manifest_path = folder.join(manifest::FILE_NAME);
    if manifest_path.exists() && matches!(Manifest::read(folder), Ok(None)) {
        bail!(
            "{} is another tool's, and gen would replace it; choose another folder",
            manifest_path.display()
        );
    }
    if folder.is_dir() && !force {
        let manifest = Manifest::read(folder)?;
        let is_ours = |name: &str| {
            [SETTINGS_FILE, manifest::FILE_NAME].contains(&name)
                || manifest
                    .as_ref()
                    .is_some_and(|manifest| manifest.is_unchanged(folder, name) == Some(true))
        };
        let Tree {
            files: plain,
            links,
        } = Tree::read(folder, 200_000)?;
        let others: Vec<_> = plain
            .iter()
            .chain(&links)
            .filter(|file| !is_ours(&file.name))
            .collect();
        if !others.is_empty() {
            bail!(
                "{} holds files that gen did not write, or that were changed since: {}; choose another folder, or \
                 add --force to replace the case files and keep the rest",
                folder.display(),
                text::list(others.iter().map(|file| &file.name))
            );
        }
    }
    Ok(())
}

/// Replaces the set in a folder. `home` is the problem's own folder, if it has one. Returns the names
/// of other cases that stay beside the set.
pub fn write(
    folder: &Path,
    cases: &[Case],
    problem: &Problem,
    home: Option<&Path>,
    spec: &SetSpec,
    layout: CaseNaming,
) -> Result<Vec<String>> {
    files::ensure_writable(folder)?;
    let (mut replaced, mut hunted) = (BTreeMap::new(), BTreeMap::new());
    if let Ok(Some(earlier)) = Manifest::read(folder) {
        (replaced, hunted) = (earlier.replacing.unwrap_or_default(), earlier.hunted);
        replaced.extend(earlier.hashes);
    }
    let mut batch = Batch::default();
    if problem.referee().is_none() && !hunted.is_empty() {
        solve_hunted(&mut batch, folder, problem, &mut hunted)?;
    }
    let mut manifest = Manifest {
        format: manifest::FORMAT,
        problem: problem.label().to_owned(),
        problem_folder: home.map(|home| way_between(folder, home)).transpose()?,
        judged_by: home.map(|_| problem.judging.describe()),
        seed: spec.seed,
        count: spec.count,
        mutants: spec.catches_mutants,
        parameters: spec
            .sizes
            .0
            .iter()
            .map(|(name, span)| ((*name).to_owned(), span.to_string()))
            .collect(),
        generator_version: problem.generator_version(),
        hashes: stage(&mut batch, folder, cases, layout)?,
        hunted,
        replacing: Some(replaced),
    };
    // No system renames many files at once, so the manifest says when only some may be in place.
    let manifest_path = folder.join(manifest::FILE_NAME);
    files::write(&manifest_path, &manifest.to_json()?)?;
    batch.commit()?;
    let replaced = manifest.replacing.take().unwrap_or_default();
    let others = remove_replaced(folder, &manifest, &replaced)?;
    files::write(&manifest_path, &manifest.to_json()?)?;
    Ok(others)
}

/// Renews the answers that `hunt` wrote, since the solution may have been mended since.
fn solve_hunted(
    batch: &mut Batch,
    folder: &Path,
    problem: &Problem,
    hunted: &mut BTreeMap<String, String>,
) -> Result<()> {
    for pair in find(folder)?.pairs {
        let Some(path) = &pair.answer else { continue };
        let Some(hash) = hunted.get_mut(&*path.strip_prefix(folder)?.to_string_lossy()) else {
            continue;
        };
        let case = pair.read()?;
        if *hash != manifest::hash(&case.expected.stdout) {
            continue;
        }
        let answer = problem.answer(&case.input).with_context(|| {
            format!(
                "{} is from `hunt --add`, and has no answer now; move it away",
                pair.input.display()
            )
        })?;
        *hash = manifest::hash(&answer.stdout);
        batch.add(path, &answer.stdout)?;
    }
    Ok(())
}

/// Removes what is left of the earlier set, and returns the names of the cases that are of neither.
fn remove_replaced(
    folder: &Path,
    manifest: &Manifest,
    replaced: &BTreeMap<String, String>,
) -> Result<Vec<String>> {
    // Only a case's file inside the folder is removed, so a manifest cannot point at others.
    for file in Tree::read(folder, usize::MAX)?.files {
        let is_case = ["in", "out", "inp", "cor", "ans"]
            .contains(&text::split_extension(&file.name).1.as_str());
        if is_case && replaced.contains_key(&file.name) && !manifest.hashes.contains_key(&file.name)
        {
            fs::remove_file(&file.path).with_context(|| {
                format!("cannot remove the earlier case {}", file.path.display())
            })?;
        }
    }
    let mut others = Vec::new();
    for pair in find(folder)?.pairs {
        if !manifest
            .hashes
            .contains_key(&*pair.input.strip_prefix(folder)?.to_string_lossy())
        {
            others.push(pair.name);
        }
    }
    Ok(others)
}

/// Adds cases to a set, in the set's own layout and under names that are free. Returns the names.
pub fn add(folder: &Path, mut cases: Vec<Case>) -> Result<Vec<String>> {
    let pairs = find(folder)?.pairs;
    let has = |extension: &str| {
        pairs
            .iter()
            .any(|pair| pair.input.extension().is_some_and(|own| own == extension))
    };
    let (root, layout) = match folder
        .parent()
        .filter(|_| folder.ends_with("data") && folder.join("secret").is_dir())
    {
        Some(package) => (package, CaseNaming::Icpc),
        None if folder.join("data/secret").is_dir() => (folder, CaseNaming::Icpc),
        None => (
            folder,
            if has("inp") {
                CaseNaming::Jutge
            } else {
                CaseNaming::Flat
            },
        ),
    };
    let mut names = (1..).map(|number| format!("hunt-{number:03}"));
    for case in &mut cases {
        loop {
            case.name = names.next().unwrap_or_default();
            if layout
                .paths(case)
                .iter()
                .all(|path| !root.join(path).exists())
            {
                break;
            }
        }
    }
    let mut batch = Batch::default();
    let hashes = stage(&mut batch, root, &cases, layout)?;
    if let Some(mut manifest) = Manifest::read(root)? {
        manifest.hunted.extend(hashes);
        batch.add(&root.join(manifest::FILE_NAME), &manifest.to_json()?)?;
    }
    batch.commit()?;
    Ok(cases.into_iter().map(|case| case.name).collect())
}

fn stage(
    batch: &mut Batch,
    folder: &Path,
    cases: &[Case],
    layout: CaseNaming,
) -> Result<BTreeMap<String, String>> {
    interrupt::defer();
    let mut hashes = BTreeMap::new();
    for case in cases {
        interrupt::check()?;
        ensure!(
            case.input.is_plain() && case.expected.is_plain(),
            "a case with arguments or files cannot be added to a set; write it by hand, and run `fleetgrade solve`"
        );
        for (path, content) in layout
            .paths(case)
            .into_iter()
            .zip([&case.input.stdin, &case.expected.stdout])
        {
            batch.add(&folder.join(&path), content)?;
            hashes.insert(path, manifest::hash(content));
        }
    }
    Ok(hashes)
}

/// A relative path, so that a set and its problem can move together.
fn way_between(from: &Path, to: &Path) -> Result<PathBuf> {
    let from = from.canonicalize()?;
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(a, b)| a == b)
        .count();
    let up = from
        .components()
        .skip(shared)
        .map(|_| std::path::Component::ParentDir);
    Ok(
        Some(up.chain(to.components().skip(shared)).collect::<PathBuf>())
            .filter(|way| *way != Path::new(""))
            .unwrap_or(".".into()),
    )
}
