//! The files that one of the teacher's programs is made of.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::languages::{Header, Languages, Support};
use crate::text::split_extension;
use crate::tree::{NamedFile, Tree};

const MOST_FILES: usize = 1000;

/// A program's files. Packages link to shared ones, and a lone C file may need the headers beside it.
pub fn files_of(path: &Path) -> Result<Vec<NamedFile>> {
    let Tree { mut files, links } = Tree::read(path, MOST_FILES)?;
    files.extend(links.into_iter().filter(|link| link.path.is_file()));
    if path.is_file()
        && !path
            .extension()
            .is_some_and(|end| end == "py" || end == "java" || end == "rs")
    {
        let headers = files::entries(files::folder_of(path))?
            .into_iter()
            .filter(|path| Header::is_at(path));
        files.extend(headers.map(|path| NamedFile {
            name: files::name_of(&path),
            path,
        }));
    }
    Ok(files)
}

/// All that a program of the teacher's is built from.
pub fn files_with_neighbours(path: &Path) -> Result<Vec<NamedFile>> {
    Ok([files_of(path)?, imported_neighbours(path)?].concat())
}

/// The same without the neighbours that it does not really include or import, for a copy that others will read.
pub fn files_in_use(path: &Path) -> Result<Vec<NamedFile>> {
    let mut waiting = files_with_neighbours(path)?;
    let mut used: Vec<_> = waiting
        .extract_if(.., |file| path.is_dir() || file.path == path)
        .collect();
    let (languages, mut read) = (Languages::default(), 0);
    while let Some(file) = used.get(read).filter(|_| !waiting.is_empty()) {
        let language = languages.with_extension(&split_extension(&file.name).1);
        let support = language.map_or(&Header as &dyn Support, |language| language.support);
        let imports = support.outline(&files::read_document(&file.path)?).imports;
        let is_imported = |other: &mut NamedFile| {
            imports
                .iter()
                .any(|name| *name == other.name || format!("{name}.py") == other.name)
        };
        used.extend(waiting.extract_if(.., is_imported));
        read += 1;
    }
    Ok(used)
}

/// The modules beside a lone Python file that it, or one of them, mentions.
fn imported_neighbours(path: &Path) -> Result<Vec<NamedFile>> {
    let is_python = |path: &Path| path.is_file() && path.extension().is_some_and(|end| end == "py");
    if !is_python(path) {
        return Ok(Vec::new());
    }
    let mut waiting = files::entries(files::folder_of(path))?;
    waiting.retain(|other| is_python(other) && other.file_name() != path.file_name());
    let (mut found, mut unread) = (Vec::new(), vec![path.to_owned()]);
    while let Some(user) = unread.pop() {
        let source = files::read_document(&user)?;
        let is_mentioned = |other: &mut PathBuf| {
            other
                .file_stem()
                .is_some_and(|stem| source.contains(&*stem.to_string_lossy()))
        };
        for path in waiting.extract_if(.., is_mentioned) {
            unread.push(path.clone());
            found.push(NamedFile {
                name: files::name_of(&path),
                path,
            });
        }
    }
    Ok(found)
}
