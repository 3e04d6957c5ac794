//! Finds what `#include` lines mean, as the student's IDE or Windows did.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::languages::reach::distance;
use crate::languages::support::Source;

pub struct Includes<'a> {
    /// By their names in lower case, without folders.
    files: HashMap<String, Vec<&'a Source>>,
    pub aliases: BTreeMap<String, String>,
    pub search_flags: BTreeSet<String>,
    /// The names that are no file of the submission.
    pub outside: BTreeSet<String>,
}

impl<'a> Includes<'a> {
    pub fn among(all: &[&'a Source]) -> Self {
        let mut files: HashMap<String, Vec<&Source>> = HashMap::new();
        for file in all {
            files
                .entry(file.base_name().to_lowercase())
                .or_default()
                .push(file);
        }
        Self {
            files,
            aliases: BTreeMap::new(),
            search_flags: BTreeSet::new(),
            outside: BTreeSet::new(),
        }
    }

    /// A file, and then all that it includes.
    pub fn follow(&mut self, start: &'a Source) -> Vec<&'a Source> {
        let (mut found, mut read) = (vec![start], 0);
        while let Some(&file) = found.get(read) {
            for name in &file.outline().imports {
                let included = self.find(file, name);
                if included.is_none() {
                    self.outside.insert(name.clone());
                }
                found.extend(
                    included.filter(|new| found.iter().all(|known| known.name != new.name)),
                );
            }
            read += 1;
        }
        found
    }

    fn find(&mut self, user: &Source, written: &str) -> Option<&'a Source> {
        let meant = written.replace("\\\\", "/").replace('\\', "/");
        let namesakes = self
            .files
            .get(&crate::text::base_name(&meant).to_lowercase())?;
        let beside = normalised(&format!("{}{meant}", user.folder()));
        let ends_so = |file: &&&Source| {
            format!("/{}", file.name.to_lowercase())
                .ends_with(&format!("/{}", meant.to_lowercase()))
        };
        let exact = namesakes.iter().find(|file| file.name == beside);
        let file = *exact
            .or_else(|| {
                namesakes
                    .iter()
                    .find(|file| file.name.eq_ignore_ascii_case(&beside))
            })
            .or_else(|| {
                namesakes
                    .iter()
                    .filter(ends_so)
                    .min_by_key(|file| distance(user, file))
            })?;

        let is_beside = file.name.eq_ignore_ascii_case(&beside);
        let root = if is_beside {
            user.folder()
        } else {
            file.name.get(..file.name.len().checked_sub(meant.len())?)?
        };
        let looked_for = normalised(&format!("{root}{written}"));
        if looked_for != file.name {
            self.aliases.insert(looked_for, file.name.clone());
        }
        if !is_beside || user.text.contains(&format!("<{written}>")) {
            // Any other folder comes last, so that a student's `string.h` does not hide the system's.
            let option = if root.ends_with("include/") {
                "-I"
            } else {
                "-idirafter"
            };
            self.search_flags.insert(format!("{option}./{root}"));
        }
        Some(file)
    }
}

/// A path without `.` and `..`, which never climbs out of the submission.
fn normalised(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
