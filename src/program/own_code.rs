//! The student's own code in a program, as the teacher's rules read it.

use std::collections::HashSet;

use super::description::{Program, ProgramFile};
use crate::languages::Usage;
use crate::text::{self, base_name};

impl Program {
    /// What each file defines and uses, by the student's name for it, the main one first.
    pub fn usage(&self) -> Vec<(String, Option<Usage>)> {
        let mut files = self.reached_files();
        files.retain(|file| !file.is_teachers);
        files.sort_by_key(|file| file.name != self.work);
        let usage = |file: &ProgramFile| file.support?.dialect()?.usage(&file.text()?, self.driver.is_some());
        files.into_iter().map(|file| (file.handed_in_as.clone(), usage(file))).collect()
    }

    /// Those that are compiled, and what no plan lists: headers, Rust's modules, and the modules of a file
    /// that calls load.
    pub(super) fn reached_files(&self) -> Vec<&ProgramFile> {
        let listed: HashSet<&String> =
            self.compiled().map(|file| &file.name).chain([&self.main, &self.work]).collect();
        let (mut taken, mut others): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|file| listed.contains(&file.name));
        others.retain(|file| file.support.is_some());
        // Of two files with one name, the nearer to the main file is meant.
        let folder = &self.work[..self.work.rfind('/').map_or(0, |at| at + 1)];
        others.sort_by_key(|file| (!file.name.starts_with(folder), file.name.matches('/').count()));
        let mut read = 0;
        while let Some(&file) = taken.get(read) {
            read += 1;
            let Some((support, text)) = file.support.zip(file.text()) else { continue };
            let outline = support.outline(&text);
            let is_named = |other: &ProgramFile| {
                let (stem, extension) = text::split_extension(base_name(&other.name));
                let is_it = |import: &String| {
                    base_name(import).eq_ignore_ascii_case(base_name(&other.name))
                        || (import == stem && extension == "py")
                };
                outline.imports.iter().any(is_it) || (extension == "rs" && outline.mentions.contains(stem))
            };
            for &other in &others {
                if is_named(other) && taken.iter().all(|own| base_name(&own.name) != base_name(&other.name)) {
                    taken.push(other);
                }
            }
        }
        taken
    }
}
