//! The files below a folder, without what editors, version control and operating systems leave there.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::files;

pub const DEPTH_LIMIT: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct NamedFile {
    /// Its path from the top of the tree, with `/` between the parts.
    pub name: String,
    pub path: PathBuf,
}

#[derive(Default)]
pub struct Tree {
    pub files: Vec<NamedFile>,
    /// Links, and anything else that is neither a file nor a folder.
    pub links: Vec<NamedFile>,
}

pub fn is_clutter(name: &str) -> bool {
    const NAMES: &[&str] = &["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];
    (name.starts_with('.') && name != ".") || name.ends_with('~') || NAMES.contains(&name)
}

/// Folders that a build tool fills, known by their name or by the mark that the tool leaves.
fn is_build_folder(path: &Path) -> bool {
    let name = files::name_of(path);
    matches!(name.as_str(), "node_modules" | "CMakeFiles")
        || name.ends_with(".dSYM")
        || path.join("pyvenv.cfg").exists()
        || (name == "target"
            && ["Cargo.toml", "pom.xml"].iter().any(|file| path.with_file_name(file).exists()))
}

impl Tree {
    /// Lists `root`, which may be a single file, following no link below it.
    pub fn read(root: &Path, most_files: usize) -> Result<Self> {
        let unreadable = || format!("cannot read {}", root.display());
        if !root.metadata().with_context(unreadable)?.is_dir() {
            let file = NamedFile { name: files::name_of(root), path: root.to_owned() };
            return Ok(Self { files: vec![file], links: Vec::new() });
        }
        let mut tree = Self::default();
        let entries = WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| {
            let is_built = entry.file_type().is_dir() && is_build_folder(entry.path());
            entry.depth() == 0 || !(is_built || is_clutter(&files::name_of(entry.path())))
        });
        for entry in entries {
            let entry = entry.with_context(unreadable)?;
            ensure!(
                entry.depth() <= DEPTH_LIMIT,
                "{} has folders more than {DEPTH_LIMIT} deep",
                root.display()
            );
            let name = entry.path().strip_prefix(root)?.to_string_lossy().into_owned();
            let file = NamedFile { name, path: entry.path().to_owned() };
            match entry.file_type() {
                kind if kind.is_dir() => {}
                kind if kind.is_file() => tree.files.push(file),
                _ => tree.links.push(file),
            }
            let found = tree.files.len() + tree.links.len();
            ensure!(found <= most_files, "{} holds more than {most_files} files", root.display());
        }
        for files in [&mut tree.files, &mut tree.links] {
            files.sort_by(|a, b| files::natural_order(&a.name, &b.name));
        }
        Ok(tree)
    }
}
