//! Lists the files that one of the teacher's programs is made of.
//!
//! The teacher names either a folder or a single file. A single file may also need its
//! *neighbours*, which are the headers and the Python modules in the same folder.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::languages::{Header, LanguageSupport, Languages};
use crate::text::split_extension;
use crate::tree::{NamedFile, Tree};

/// The largest number of files in the folder of one program.
const MAX_FILES: usize = 1000;

/// The extensions of the languages that never use C headers.
const EXTENSIONS_WITHOUT_HEADERS: &[&str] = &["py", "java", "rs"];

/// The files in the folder at `path`, or else the single file at `path` and the headers beside it.
pub fn program_files(path: &Path) -> Result<Vec<NamedFile>> {
    let Tree {
        mut files, links, ..
    } = Tree::read(path, MAX_FILES)?;
    // Symbolic links to files count too. In a problem from a contest, programs often share a file
    // in that way.
    files.extend(links.into_iter().filter(|link| link.path.is_file()));

    if path.is_file() && !has_extension_among(path, EXTENSIONS_WITHOUT_HEADERS) {
        for neighbour in files::entries(files::folder_of(path))? {
            if Header::is_header_path(&neighbour) {
                files.push(named_file(neighbour));
            }
        }
    }
    Ok(files)
}

/// Every file that the program at `path` may need. Some of the neighbours may be unused.
pub fn files_with_neighbours(path: &Path) -> Result<Vec<NamedFile>> {
    let mut files = program_files(path)?;
    files.extend(mentioned_python_neighbours(path)?);
    Ok(files)
}

/// The files of the program at `path`, with only the neighbours that it really includes or imports.
/// This is for a copy that students will see, which must not give away the teacher's other code.
pub fn files_in_use(path: &Path) -> Result<Vec<NamedFile>> {
    // If `path` is a folder, all its files are in use. If it is a single file, its neighbours count
    // as unused until an import of them is found below.
    let mut used_files = Vec::new();
    let mut unused_files = Vec::new();
    for file in files_with_neighbours(path)? {
        if path.is_dir() || file.path == path {
            used_files.push(file);
        } else {
            unused_files.push(file);
        }
    }

    // `used_files` is also the queue of files whose imports are still to be followed.
    let languages = Languages::default();
    let mut next_index = 0;
    while next_index < used_files.len() && !unused_files.is_empty() {
        let imports = read_imports(&used_files[next_index], &languages)?;
        let imported_files = unused_files.extract_if(.., |file| is_imported(file, &imports));
        used_files.extend(imported_files);
        next_index += 1;
    }
    Ok(used_files)
}

/// The headers or modules that a file names. A file in no known language is read as a C header.
fn read_imports(file: &NamedFile, languages: &Languages) -> Result<Vec<String>> {
    let (_, extension) = split_extension(&file.name);
    let support: &dyn LanguageSupport = match languages.for_extension(&extension) {
        Some(language) => language.support,
        None => &Header,
    };
    let text = files::read_document(&file.path)?;
    Ok(support.outline(&text).imports)
}

fn is_imported(file: &NamedFile, imports: &[String]) -> bool {
    imports
        .iter()
        .any(|import| *import == file.name || format!("{import}.py") == file.name)
}

/// If `path` is a Python file, returns the Python files beside it that it might import. `util.py`
/// is returned if the text `util` occurs in the file at `path`, or in another file that is
/// returned.
fn mentioned_python_neighbours(path: &Path) -> Result<Vec<NamedFile>> {
    if !is_python_file(path) {
        return Ok(Vec::new());
    }
    let mut unmentioned_paths = files::entries(files::folder_of(path))?;
    unmentioned_paths
        .retain(|neighbour| is_python_file(neighbour) && neighbour.file_name() != path.file_name());

    let mut mentioned_files = Vec::new();
    let mut paths_to_scan = vec![path.to_owned()];
    while let Some(scanned_path) = paths_to_scan.pop() {
        let text = files::read_document(&scanned_path)?;
        for module in unmentioned_paths.extract_if(.., |module| mentions_stem(&text, module)) {
            paths_to_scan.push(module.clone());
            mentioned_files.push(named_file(module));
        }
    }
    Ok(mentioned_files)
}

fn mentions_stem(text: &str, path: &Path) -> bool {
    path.file_stem()
        .is_some_and(|stem| text.contains(&*stem.to_string_lossy()))
}

fn is_python_file(path: &Path) -> bool {
    path.is_file() && has_extension_among(path, &["py"])
}

pub fn has_extension_among(path: &Path, extensions: &[&str]) -> bool {
    let Some(extension) = path.extension() else {
        return false;
    };
    extensions.iter().any(|&listed| extension == listed)
}

/// Names a file by the last part of its path.
fn named_file(path: PathBuf) -> NamedFile {
    NamedFile {
        name: files::name_of(&path),
        path,
    }
}
