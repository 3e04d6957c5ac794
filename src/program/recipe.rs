//! What the teacher adds to each submission, and how it is then built and run.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Serialize, Serializer};

use crate::text::split_extension;
use crate::tree::NamedFile;

/// The default is a whole program on standard input.
///
/// It is serialised to tell whether it has changed, so a file stands there by its content.
#[derive(Clone, Default, Serialize)]
pub struct Recipe {
    pub submit: Submit,
    /// By their names in the program's folder.
    #[serde(serialize_with = "by_content")]
    pub provided: Vec<NamedFile>,
    #[serde(serialize_with = "by_content")]
    pub drivers: Vec<NamedFile>,
    /// The extension of the reference solution, whose driver is known to work.
    pub proven_extension: Option<String>,
    /// The driver follows the student's code as if they were one file.
    pub joins_driver: bool,
    pub calls: bool,
    pub project: Option<ProjectCommands>,
    pub streams: Streams,
    /// It takes this one's place for a program in the language of that name.
    pub by_language: BTreeMap<String, Recipe>,
}

/// The student's own build. It may be empty.
#[derive(Clone, Serialize)]
pub struct ProjectCommands {
    pub build: Vec<String>,
    pub run: Vec<String>,
}

/// The files that stand in for standard input and output.
#[derive(Clone, Default, Serialize)]
pub struct Streams {
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// What a program knows of the teacher's code that starts it.
#[derive(Clone, Serialize)]
pub struct Driver {
    pub is_calls: bool,
    pub is_proven: bool,
    /// Every name in its code.
    pub mentions: BTreeSet<String>,
}

/// The names that the teacher asked for.
#[derive(Clone, Default, Serialize)]
pub struct Submit {
    patterns: Vec<String>,
    #[serde(skip)]
    matcher: GlobSet,
}

fn by_content<S: Serializer>(files: &[NamedFile], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(files.iter().map(|file| (&file.name, file.content_hash())))
}

impl Recipe {
    /// Whether the student's file is only a part of the program.
    pub fn has_driver(&self) -> bool {
        self.calls || !self.drivers.is_empty()
    }
}

impl Submit {
    pub fn new(patterns: Vec<String>) -> Result<Self> {
        let mut matcher = GlobSetBuilder::new();
        for pattern in &patterns {
            // At any depth, as a file or as a folder.
            let name = pattern.trim_start_matches("./").trim_end_matches('/');
            for whole in [format!("**/{name}"), format!("**/{name}/**")] {
                let glob = GlobBuilder::new(&whole)
                    .case_insensitive(true)
                    .literal_separator(true)
                    .build();
                matcher.add(glob.ok().with_context(|| {
                    format!("`{pattern}` is not a name or a pattern; correct it")
                })?);
            }
        }
        Ok(Self {
            patterns,
            matcher: matcher.build()?,
        })
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    pub fn matches(&self, name: &str) -> bool {
        self.matcher.is_match(name)
    }

    /// What a file with one of these extensions should be called, if a pattern says. The first is the usual one.
    pub(super) fn plain_names(&self, extensions: &[String]) -> Vec<String> {
        let plain = |pattern: &String| {
            let name = crate::text::base_name(pattern);
            let name = name
                .strip_suffix(".*")
                .map_or(name.to_owned(), |stem| format!("{stem}.{}", extensions[0]));
            (!name.contains(['*', '?', '[', '{']) && extensions.contains(&split_extension(&name).1))
                .then_some(name)
        };
        self.patterns.iter().filter_map(plain).collect()
    }
}
