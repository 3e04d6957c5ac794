//! The student's own code in a program, as the teacher's rules read it.

use std::collections::{HashSet, VecDeque};

use super::value::{Program, ProgramFile};
use crate::files;
use crate::languages::{Outline, Usage};
use crate::text::{self, base_name};
use crate::tree::NamedFile;

/// What one of the student's files defines and uses.
pub struct FileUsage {
    /// As the student named it.
    pub name: String,
    /// `None` if its syntax cannot be read.
    pub usage: Option<Usage>,
    /// Whether it may hold code for other problems too.
    pub is_shared: bool,
}

impl Program {
    /// The main file comes first.
    pub fn usage(&self) -> Vec<FileUsage> {
        let mut files: Vec<&ProgramFile> = self.students_files().collect();
        files.sort_by_key(|file| file.name != self.work);
        let has_driver = self.driver.is_some();
        let mut usages = Vec::new();
        for file in files {
            // All of a file that starts a program is that program's.
            let is_shared = file.is_shared && (has_driver || file.name != self.work);
            let dialect = file.support.and_then(|support| support.dialect());
            let usage = dialect
                .zip(file.text())
                .and_then(|(dialect, text)| dialect.usage(&text, has_driver || is_shared));
            usages.push(FileUsage {
                name: file.handed_in_as.clone(),
                usage,
                is_shared,
            });
        }
        usages
    }

    /// Equal for programs with the same code, whatever their files are called and whatever lies beside them.
    pub fn code_hash(&self) -> String {
        let mut hashes: Vec<&String> = self.students_files().map(|file| &file.hash).collect();
        hashes.sort();
        files::hash(hashes)
    }

    /// Under the student's own names.
    pub fn graded_files(&self) -> Vec<NamedFile> {
        self.students_files()
            .map(|file| NamedFile {
                name: file.handed_in_as.clone(),
                path: file.path.clone(),
            })
            .collect()
    }

    pub(super) fn students_files(&self) -> impl Iterator<Item = &ProgramFile> {
        self.reached_files()
            .into_iter()
            .filter(|file| !file.is_teachers)
    }

    /// The files that are compiled, and those that they lead to and no plan lists, such as headers and modules.
    fn reached_files(&self) -> Vec<&ProgramFile> {
        let listed: HashSet<&String> = self
            .compiled()
            .map(|file| &file.name)
            .chain([&self.main, &self.work])
            .collect();
        let (mut reached, mut others): (Vec<_>, Vec<_>) = self
            .files
            .iter()
            .partition(|file| listed.contains(&file.name));
        others.retain(|file| file.support.is_some());
        if others.is_empty() {
            return reached;
        }
        // Of two files with one name, the nearer to the main file is meant.
        let folder = &self.work[..self.work.rfind('/').map_or(0, |slash| slash + 1)];
        others.sort_by_key(|file| {
            (
                !file.name.starts_with(folder),
                file.name.matches('/').count(),
            )
        });

        let mut unread: VecDeque<&ProgramFile> = reached.iter().copied().collect();
        while let Some(file) = unread.pop_front() {
            let Some((support, text)) = file.support.zip(file.text()) else {
                continue;
            };
            let outline = support.outline(&text);
            for &other in others.iter().filter(|other| is_used_by(other, &outline)) {
                if reached
                    .iter()
                    .all(|known| base_name(&known.name) != base_name(&other.name))
                {
                    reached.push(other);
                    unread.push_back(other);
                }
            }
        }
        reached
    }
}

fn is_used_by(file: &ProgramFile, user: &Outline) -> bool {
    let name = base_name(&file.name);
    let stem = text::split_extension(name).0;
    user.imports
        .iter()
        .any(|import| base_name(import).eq_ignore_ascii_case(name))
        || file
            .support
            .is_some_and(|support| support.is_used_as_module(stem, user))
}
