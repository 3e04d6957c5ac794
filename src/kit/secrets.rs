//! What a kit must never hold, even where the teacher's settings would bring it in.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cases::{self, Manifest, SETTINGS_FILE};
use crate::files::{self, DATA_LIMIT};
use crate::pipeline::Task;
use crate::text;
use crate::tools::files_of;
use crate::tree::NamedFile;

const HIDDEN: &str = "part of a hidden case";

/// Each with the words for what it is.
pub struct Secrets {
    places: Vec<(PathBuf, &'static str)>,
    /// By the hash of their clean text, since a copy is as bad.
    contents: HashMap<String, &'static str>,
}

impl Secrets {
    pub fn of(task: &Task) -> Result<Self> {
        let (exercise, settings) = (&task.assigned.exercise, &task.assigned.exercise.settings);
        let mut places = Vec::new();
        for set in exercise
            .set
            .iter()
            .chain(&settings.path("extra-cases", &settings.extra_cases))
        {
            for pair in cases::find(set)?
                .pairs
                .into_iter()
                .filter(|pair| !pair.is_public())
            {
                places.extend(pair.paths().map(|path| (path.clone(), HIDDEN)));
            }
        }
        places.extend(
            settings
                .origins
                .values()
                .flatten()
                .filter(|path| path.extension().is_some_and(|end| end == "toml"))
                .map(|path| (path.clone(), "your settings")),
        );

        let mut programs: Vec<_> = task
            .suite
            .problem
            .solutions
            .iter()
            .map(|own| (own.files.clone(), "a solution"))
            .collect();
        for (key, value, what) in [
            ("solution", &settings.solution, "your solution"),
            (
                "wrong-solutions",
                &settings.wrong_solutions,
                "a wrong solution",
            ),
            ("generator", &settings.generator, "your generator"),
        ] {
            programs.extend(
                settings
                    .path(key, value)
                    .map(|path| files_of(&path))
                    .transpose()?
                    .map(|files| (files, what)),
            );
        }
        let mut contents = hidden_texts(task);
        for (files, what) in programs {
            // A solution shares its headers, its data and the provided modules with the students' programs.
            let is_code = |name: &str| {
                exercise
                    .languages
                    .with_extension(&text::split_extension(name).1)
                    .is_some()
            };
            let mut code: Vec<_> = files
                .iter()
                .filter(|file| {
                    files.len() == 1 || is_code(&file.name) || file.name.ends_with(".sh")
                })
                .collect();
            let is_provided = |file: &&NamedFile| {
                exercise
                    .recipe
                    .provided
                    .iter()
                    .any(|own| own.name == file.name)
            };
            if !code.iter().all(is_provided) {
                code.retain(|file| !is_provided(file));
            }
            for file in code {
                contents
                    .extend(hash_of(files::read(&file.path, DATA_LIMIT)?).map(|hash| (hash, what)));
            }
        }
        let places = places
            .into_iter()
            .filter_map(|(path, what)| Some((path.canonicalize().ok()?, what)))
            .collect();
        Ok(Self { places, contents })
    }

    pub fn refuse(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let (real, name) = (path.canonicalize()?, files::name_of(path));
        let is_manifest = name == "manifest.json"
            && Manifest::read(files::folder_of(path)).is_ok_and(|own| own.is_some());
        let by_name =
            (is_manifest || name == SETTINGS_FILE).then_some("a record of your seed or settings");
        let by_place = self
            .places
            .iter()
            .find(|(place, _)| real.starts_with(place))
            .map(|(_, what)| *what);
        let by_content = hash_of(bytes.to_vec()).and_then(|hash| self.contents.get(&hash).copied());
        if let Some(what) = by_name.or(by_place).or(by_content) {
            bail!(
                "a kit would hold {}, which is {what}; keep it out of `provide` and `statement`, and out of your checker's reach",
                path.display()
            );
        }
        Ok(())
    }
}

/// The inputs and answers that no public case has too.
fn hidden_texts(task: &Task) -> HashMap<String, &'static str> {
    let texts_of = |is_public: bool| {
        let cases = task
            .suite
            .cases()
            .filter(move |case| case.is_public() == is_public);
        cases
            .flat_map(|case| [&case.input.stdin, &case.expected.stdout])
            .filter_map(|text| hash_of(text.clone()))
    };
    let public: HashSet<String> = texts_of(true).collect();
    texts_of(false)
        .filter(|hash| !public.contains(hash))
        .map(|hash| (hash, HIDDEN))
        .collect()
}

/// `None` for an empty file, which gives nothing away.
fn hash_of(bytes: Vec<u8>) -> Option<String> {
    let text = text::clean(bytes);
    (!text.trim_ascii().is_empty()).then(|| files::hash([text.trim_ascii()]))
}
