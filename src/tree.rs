//! Lists the files below a folder, without the clutter that editors, version control, build tools
//! and operating systems leave there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::files;

/// The most levels of folders that a tree may have.
pub const DEPTH_LIMIT: usize = 40;

const CLUTTER_NAMES: &[&str] = &["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];

/// Windows keeps notes beside a downloaded file. Copied to another system, each note becomes a file
/// with a name such as `main.c:Zone.Identifier`.
const WINDOWS_NOTE_SUFFIXES: &[&str] = &[
    "Zone.Identifier",
    "com.dropbox.attrs",
    "com.dropbox.attributes",
    "SmartScreen",
];

#[derive(Clone, Debug, PartialEq)]
pub struct NamedFile {
    /// The file's path from the top of the tree, with `/` between the parts.
    pub name: String,
    /// Where the file is on disk.
    pub path: PathBuf,
}

impl NamedFile {
    /// Hashes the file's bytes. A file that cannot be read gets a special hash, which differs even
    /// from that of an empty file. Its error is reported later, where the file is used.
    pub fn content_hash(&self) -> String {
        // `files::hash` takes a list of byte strings. An empty file is a list of one empty string,
        // and an unreadable file is an empty list.
        const NO_PARTS: [&[u8]; 0] = [];
        match files::read(&self.path, files::DATA_LIMIT) {
            Ok(content) => files::hash([content]),
            Err(_) => files::hash(NO_PARTS),
        }
    }
}

/// All that lies below one folder, as flat lists.
#[derive(Default)]
pub struct Tree {
    pub files: Vec<NamedFile>,
    /// Links, and anything else that is neither a file nor a folder.
    pub links: Vec<NamedFile>,
    pub folders: Vec<NamedFile>,
}

impl Tree {
    /// Lists the files below `root` by name, with `case2` before `case10`. Links are listed but not
    /// followed. `root` may be a single file.
    pub fn read(root: &Path, max_files: usize) -> Result<Self> {
        let cannot_read = || format!("cannot read {}", root.display());
        let mut tree = Self::default();
        if !root.metadata().with_context(cannot_read)?.is_dir() {
            tree.files.push(NamedFile {
                name: files::name_of(root),
                path: root.to_owned(),
            });
            return Ok(tree);
        }

        let walk = WalkDir::new(root).min_depth(1).into_iter();
        for entry in walk.filter_entry(|entry| !is_left_out(entry)) {
            let entry = entry.with_context(cannot_read)?;
            ensure!(
                entry.depth() <= DEPTH_LIMIT,
                "{} has folders more than {DEPTH_LIMIT} deep",
                root.display()
            );
            tree.add(&entry, root)?;
            ensure!(
                tree.files.len() + tree.links.len() <= max_files,
                "{} holds more than {max_files} files",
                root.display()
            );
        }

        sort_by_name(&mut tree.files);
        sort_by_name(&mut tree.links);
        Ok(tree)
    }

    /// The names of the folders that hold nothing, or only clutter such as `.gitkeep`.
    pub fn empty_folder_names(&self) -> Vec<String> {
        let mut names: BTreeSet<&str> = self.folders.iter().map(|folder| &*folder.name).collect();
        for entry in self.files.iter().chain(&self.links).chain(&self.folders) {
            if let Some((parent_name, _)) = entry.name.rsplit_once('/') {
                names.remove(parent_name);
            }
        }
        names.into_iter().map(str::to_owned).collect()
    }

    fn add(&mut self, entry: &DirEntry, root: &Path) -> Result<()> {
        let relative_path = entry.path().strip_prefix(root)?;
        let file = NamedFile {
            name: relative_path.to_string_lossy().into_owned(),
            path: entry.path().to_owned(),
        };
        if entry.file_type().is_file() {
            self.files.push(file);
        } else if entry.file_type().is_dir() {
            self.folders.push(file);
        } else {
            self.links.push(file);
        }
        Ok(())
    }
}

fn sort_by_name(named_files: &mut [NamedFile]) {
    named_files.sort_by(|first, second| files::natural_order(&first.name, &second.name));
}

fn is_left_out(entry: &DirEntry) -> bool {
    let is_root = entry.depth() == 0;
    if is_root {
        return false;
    }
    let name = files::name_of(entry.path());
    let has_sibling = |sibling: &str| entry.path().with_file_name(sibling).exists();
    // The test is for "not a file", because a build folder may also be a link to a folder.
    let is_build_output = !entry.file_type().is_file() && is_build_folder(&name, has_sibling);
    is_build_output || is_clutter(&name)
}

/// Whether a file or folder of this name was left by an editor or an operating system.
pub fn is_clutter(name: &str) -> bool {
    let is_hidden = name.starts_with('.') && name != ".";
    let is_editor_backup = name.ends_with('~');
    let is_windows_note = WINDOWS_NOTE_SUFFIXES
        .iter()
        .any(|suffix| name.ends_with(suffix));
    is_hidden || is_editor_backup || is_windows_note || CLUTTER_NAMES.contains(&name)
}

/// Whether a folder holds a build tool's output. For some names that depends on a file beside the
/// folder: `target` is build output only beside a file such as `Cargo.toml`.
pub fn is_build_folder(name: &str, has_sibling: impl Fn(&str) -> bool) -> bool {
    match name {
        "node_modules" | "CMakeFiles" | "site-packages" => true,
        // A `pyvenv.cfg` marks a Python virtual environment. Only these standard subfolders are
        // left out, because some students keep their programs in the environment's top folder.
        "bin" | "etc" | "include" | "Include" | "lib" | "Lib" | "lib64" | "Scripts" | "share" => {
            has_sibling("pyvenv.cfg")
        }
        "target" => has_sibling("Cargo.toml") || has_sibling("pom.xml"),
        // Compilers on macOS put debugging symbols into a folder such as `main.dSYM`.
        _ => name.ends_with(".dSYM"),
    }
}
