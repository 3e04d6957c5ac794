//! Finds the file that an `#include` line means, as leniently as the student's IDE or Windows did.
//!
//! There, letter case does not matter, `\` separates folders, and other folders of the project are
//! searched. The resolver notes what our compiler needs in order to find the same files.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::languages::reach::folder_distance;
use crate::languages::support::Source;
use crate::text::base_name;

pub struct IncludeResolver<'a> {
    /// The submission's files, grouped by their lower-case names without folders.
    files_by_base_name: HashMap<String, Vec<&'a Source>>,
    /// Each path at which the compiler will look in vain, mapped to the file that is meant.
    pub aliases: BTreeMap<String, String>,
    /// The compiler flags that add the folders which must be searched.
    pub search_flags: BTreeSet<String>,
    /// The included names that are not files of the submission, such as `stdio.h`.
    pub external_headers: BTreeSet<String>,
}

impl<'a> IncludeResolver<'a> {
    pub fn new(files: &[&'a Source]) -> Self {
        let mut files_by_base_name: HashMap<String, Vec<&Source>> = HashMap::new();
        for file in files {
            let key = file.base_name().to_lowercase();
            files_by_base_name.entry(key).or_default().push(file);
        }
        Self {
            files_by_base_name,
            aliases: BTreeMap::new(),
            search_flags: BTreeSet::new(),
            external_headers: BTreeSet::new(),
        }
    }

    /// Resolves every `#include` in `start`, and in what that includes. Returns the included files.
    pub fn follow_includes(&mut self, start: &'a Source) -> Vec<&'a Source> {
        // `reached` is also the queue of files whose includes are still to be followed.
        let mut reached = vec![start];
        let mut next_index = 0;
        while let Some(&user) = reached.get(next_index) {
            for written_path in &user.outline().imports {
                let Some(included) = self.resolve(user, written_path) else {
                    self.external_headers.insert(written_path.clone());
                    continue;
                };
                if !reached.iter().any(|file| file.name == included.name) {
                    reached.push(included);
                }
            }
            next_index += 1;
        }

        // The first file is `start` itself.
        reached.remove(0);
        reached
    }

    /// Finds the file that `user` means by `#include "written_path"`, and notes the alias and the
    /// search folder that the compiler will need.
    fn resolve(&mut self, user: &Source, written_path: &str) -> Option<&'a Source> {
        let path = written_path.replace(r"\\", "/").replace('\\', "/");
        let path_from_user = normalise(&format!("{}{path}", user.folder()));
        let file = self.find_file(user, &path, &path_from_user)?;

        // The search folder is the one from which `path` leads to the file.
        let is_relative_to_user = file.name.eq_ignore_ascii_case(&path_from_user);
        let search_folder = if is_relative_to_user {
            user.folder()
        } else {
            let folder_length = file.name.len().checked_sub(path.len())?;
            file.name.get(..folder_length)?
        };

        let path_compiler_tries = normalise(&format!("{search_folder}{written_path}"));
        if path_compiler_tries != file.name {
            self.aliases.insert(path_compiler_tries, file.name.clone());
        }

        // The compiler looks beside the including file by itself, but only for a name in quotes.
        if !is_relative_to_user || user.text.contains(&format!("<{written_path}>")) {
            self.search_flags.insert(search_flag(search_folder));
        }
        Some(file)
    }

    /// The best match for an include. That is the file at `path_from_user`, or else at that path in
    /// another letter case, or else the nearest file whose name ends in `path`.
    fn find_file(&self, user: &Source, path: &str, path_from_user: &str) -> Option<&'a Source> {
        let files = self
            .files_by_base_name
            .get(&base_name(path).to_lowercase())?;

        if let Some(file) = files.iter().find(|file| file.name == path_from_user) {
            return Some(file);
        }
        if let Some(file) = files
            .iter()
            .find(|file| file.name.eq_ignore_ascii_case(path_from_user))
        {
            return Some(file);
        }
        files
            .iter()
            .copied()
            .filter(|file| ends_with_path(&file.name, path))
            .min_by_key(|file| folder_distance(user, file))
    }
}

/// Whether the last parts of `file_name` are `path`, in any letter case.
fn ends_with_path(file_name: &str, path: &str) -> bool {
    // The leading slashes keep `mylib.h` from matching `lib.h`.
    let whole = format!("/{}", file_name.to_lowercase());
    let ending = format!("/{}", path.to_lowercase());
    whole.ends_with(&ending)
}

/// The flag that makes the compiler search a folder. Unless the folder is named `include`, it comes
/// after the system's, so that a student's `string.h` does not hide the real one.
fn search_flag(folder: &str) -> String {
    if folder.ends_with("include/") {
        format!("-I./{folder}")
    } else {
        format!("-idirafter./{folder}")
    }
}

/// The same path without `.` and `..`. The result never climbs out of the submission.
fn normalise(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
