//! Finds the file that an `#include` line means, as leniently as the student's IDE or Windows did.
//!
//! On the student's machine, letter case may not matter, `\` may separate folders, and the IDE may
//! search the whole project. The resolver notes what our compiler needs to find the same files.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::languages::reach::folder_distance;
use crate::languages::support::Source;
use crate::text::base_name;

pub struct IncludeResolver<'a> {
    /// The submission's files, grouped by their lower-case names without folders.
    files_by_base_name: HashMap<String, Vec<&'a Source>>,
    /// Maps each misspelt path, such as `Util.h`, to the file that is meant, such as `util.h`. The
    /// file must be copied to that path, so that the compiler finds it.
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
        while let Some(&includer) = reached.get(next_index) {
            for written_path in &includer.outline().imports {
                let Some(included) = self.resolve(includer, written_path) else {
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

    /// Finds the file that `includer` means by `#include "written_path"`, and notes the alias and
    /// the search folder that the compiler will need.
    fn resolve(&mut self, includer: &Source, written_path: &str) -> Option<&'a Source> {
        // Students may write `lib/util.h` with a backslash, which some of them double.
        let path = written_path.replace(r"\\", "/").replace('\\', "/");
        let path_from_includer = normalise(&format!("{}{path}", includer.folder()));
        let file = self.find_file(includer, &path, &path_from_includer)?;

        // The search folder is the one from which `path` leads to the file.
        let is_relative_to_includer = file.name.eq_ignore_ascii_case(&path_from_includer);
        let search_folder = if is_relative_to_includer {
            includer.folder()
        } else {
            // The file's name ends in `path`. If they are `src/lib/util.h` and `lib/util.h`, the
            // folder is `src/`.
            let folder_length = file.name.len().checked_sub(path.len())?;
            file.name.get(..folder_length)?
        };

        // The compiler takes the path exactly as it is written. If its letter case or its
        // backslashes keep it from reaching the file, the file needs an alias there.
        let path_compiler_tries = normalise(&format!("{search_folder}{written_path}"));
        if path_compiler_tries != file.name {
            self.aliases.insert(path_compiler_tries, file.name.clone());
        }

        // For `#include "util.h"` the compiler looks beside the including file without being told.
        // For `#include <util.h>` it does not.
        let has_angle_brackets = includer.text.contains(&format!("<{written_path}>"));
        if !is_relative_to_includer || has_angle_brackets {
            self.search_flags.insert(search_flag(search_folder));
        }
        Some(file)
    }

    /// The best match for an include. The file at `path_from_includer` is best, and next is a
    /// file whose name differs from that only in letter case. Otherwise we take the nearest file
    /// whose name ends in `path`.
    fn find_file(
        &self,
        includer: &Source,
        path: &str,
        path_from_includer: &str,
    ) -> Option<&'a Source> {
        let files = self
            .files_by_base_name
            .get(&base_name(path).to_lowercase())?;

        if let Some(file) = files.iter().find(|file| file.name == path_from_includer) {
            return Some(file);
        }
        if let Some(file) = files
            .iter()
            .find(|file| file.name.eq_ignore_ascii_case(path_from_includer))
        {
            return Some(file);
        }
        files
            .iter()
            .copied()
            .filter(|file| ends_with_path(&file.name, path))
            .min_by_key(|file| folder_distance(includer, file))
    }
}

/// Whether the last parts of `file_name` are `path`, in any letter case.
fn ends_with_path(file_name: &str, path: &str) -> bool {
    // The leading slashes keep `mylib.h` from matching `lib.h`.
    let whole = format!("/{}", file_name.to_lowercase());
    let ending = format!("/{}", path.to_lowercase());
    whole.ends_with(&ending)
}

/// The flag that makes the compiler search a folder.
///
/// A folder named `include` is searched before the system's folders, as is usual. Any other folder
/// is searched after them, so that a student's `string.h` does not hide the real one.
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
