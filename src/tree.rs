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

impl NamedFile {
    /// A file that cannot be read has a hash of its own, and is complained of where it is used.
    pub fn content_hash(&self) -> String {
        files::hash(files::read(&self.path, files::DATA_LIMIT))
    }
}

#[derive(Default)]
pub struct Tree {
    pub files: Vec<NamedFile>,
    /// Links, and anything else that is neither a file nor a folder.
    pub links: Vec<NamedFile>,
}

pub fn is_clutter(name: &str) -> bool {
    const NAMES: &[&str] = &["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];
    // What Windows keeps beside a download becomes a file of its own when it is copied.
    const STREAMS: &[&str] = &[
        "Zone.Identifier",
        "com.dropbox.attrs",
        "com.dropbox.attributes",
        "SmartScreen",
    ];
    (name.starts_with('.') && name != ".")
        || name.ends_with('~')
        || NAMES.contains(&name)
        || STREAMS.iter().any(|end| name.ends_with(end))
}

/// Folders that a build tool fills, known by their name or by the mark that the tool leaves.
pub fn is_build_folder(name: &str, has_neighbour: impl Fn(&str) -> bool) -> bool {
    match name {
        "node_modules" | "CMakeFiles" | "site-packages" => true,
        // Students keep their own files at the top of a virtual environment too.
        "bin" | "etc" | "include" | "Include" | "lib" | "Lib" | "lib64" | "Scripts" | "share" => {
            has_neighbour("pyvenv.cfg")
        }
        "target" => has_neighbour("Cargo.toml") || has_neighbour("pom.xml"),
        _ => name.ends_with(".dSYM"),
    }
}

impl Tree {
    /// Lists `root`, which may be a single file, following no link below it.
    pub fn read(root: &Path, most_files: usize) -> Result<Self> {
        let unreadable = || format!("cannot read {}", root.display());
        if !root.metadata().with_context(unreadable)?.is_dir() {
            let file = NamedFile {
                name: files::name_of(root),
                path: root.to_owned(),
            };
            return Ok(Self {
                files: vec![file],
                links: Vec::new(),
            });
        }
        let mut tree = Self::default();
        let entries = WalkDir::new(root)
            .min_depth(1)
            .into_iter()
            .filter_entry(|entry| {
                let has_neighbour = |name: &str| entry.path().with_file_name(name).exists();
                let is_built = !entry.file_type().is_file()
                    && is_build_folder(&files::name_of(entry.path()), has_neighbour);
                entry.depth() == 0 || !(is_built || is_clutter(&files::name_of(entry.path())))
            });
        for entry in entries {
            let entry = entry.with_context(unreadable)?;
            ensure!(
                entry.depth() <= DEPTH_LIMIT,
                "{} has folders more than {DEPTH_LIMIT} deep",
                root.display()
            );
            let name = entry
                .path()
                .strip_prefix(root)?
                .to_string_lossy()
                .into_owned();
            let file = NamedFile {
                name,
                path: entry.path().to_owned(),
            };
            match entry.file_type() {
                kind if kind.is_dir() => {}
                kind if kind.is_file() => tree.files.push(file),
                _ => tree.links.push(file),
            }
            let found = tree.files.len() + tree.links.len();
            ensure!(
                found <= most_files,
                "{} holds more than {most_files} files",
                root.display()
            );
        }
        for files in [&mut tree.files, &mut tree.links] {
            files.sort_by(|a, b| files::natural_order(&a.name, &b.name));
        }
        Ok(tree)
    }
}
