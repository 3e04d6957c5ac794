//! Fits a student's file together with the teacher's provided files and driver.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::assemble::{assemble, assemble_around};
use super::kind::FileKind;
use super::recipe::{Driver, Recipe};
use super::survey::Surveyed;
use super::value::Program;
use crate::languages::{CallsDriver, Languages, Obstacle};
use crate::text::split_extension;

/// The teacher's files, read once for a submission.
pub struct Fitter<'a> {
    recipe: &'a Recipe,
    provided: Vec<Surveyed>,
    drivers: Vec<Surveyed>,
    /// For those of the submission's languages that have a recipe of their own.
    by_language: BTreeMap<&'a str, Fitter<'a>>,
}

impl<'a> Fitter<'a> {
    pub fn new(recipe: &'a Recipe, languages: &Languages, handed_in: &[&Surveyed]) -> Result<Self> {
        let read = |file| {
            Ok(Surveyed {
                is_teachers: true,
                ..Surveyed::read(file, languages)?
            })
        };
        let provided: Vec<Surveyed> = recipe.provided.iter().map(read).collect::<Result<_>>()?;
        let mut drivers: Vec<Surveyed> = recipe.drivers.iter().map(read).collect::<Result<_>>()?;
        // A provided `main` is a driver by another name.
        if !recipe.has_driver() {
            let is_main = |file: &&Surveyed| file.is_source() && file.is_compiled_main();
            drivers.extend(provided.iter().filter(is_main).cloned());
        }
        // A header is in the language of the source beside it, if there is any.
        let has_source = handed_in.iter().any(|file| file.is_source());
        let deciding: Vec<_> = handed_in
            .iter()
            .filter(|file| !has_source || !matches!(file.kind, FileKind::Header))
            .collect();
        let mut by_language = BTreeMap::new();
        for (name, own) in &recipe.by_language {
            if deciding
                .iter()
                .any(|file| file.language_names().contains(&name.as_str()))
            {
                by_language.insert(name.as_str(), Self::new(own, languages, handed_in)?);
            }
        }
        Ok(Self {
            recipe,
            provided,
            drivers,
            by_language,
        })
    }

    fn for_language_of(&self, file: &Surveyed) -> Option<&Self> {
        file.language_names()
            .into_iter()
            .find_map(|name| self.by_language.get(name))
    }

    pub fn has_driver(&self) -> bool {
        self.is_driven() || self.by_language.values().any(Self::is_driven)
    }

    fn is_driven(&self) -> bool {
        self.recipe.calls || !self.drivers.is_empty()
    }

    /// Whether a provided file takes this one's place.
    pub fn replaces(&self, file: &Surveyed) -> bool {
        self.for_language_of(file)
            .unwrap_or(self)
            .replacement(file)
            .is_some()
    }

    /// Whether a driver names this file, or something that it defines.
    pub fn asks_for(&self, file: &Surveyed) -> bool {
        let drivers = &self.for_language_of(file).unwrap_or(self).drivers;
        drivers
            .iter()
            .map(|driver| driver.source.outline())
            .any(|driver| {
                let is_named = |name: &String| {
                    name.eq_ignore_ascii_case(file.source.base_name()) || name == file.source.stem()
                };
                let is_used = |name: &String| name != "main" && driver.mentions.contains(name);
                driver.imports.iter().any(is_named)
                    || file
                        .source
                        .outline()
                        .defines
                        .iter()
                        .any(|own| is_used(&own.name))
            })
    }

    /// The program whose student's part starts in `work`.
    pub fn fit(&self, work: &Surveyed, files: &[&Surveyed]) -> Result<Program, Obstacle> {
        if let Some(own) = self.for_language_of(work) {
            return own.fit(work, files);
        }
        let mut program = if self.is_driven() {
            self.with_driver(work, files)?
        } else if self.provided.is_empty() {
            assemble(work, files)?
        } else {
            assemble(
                work,
                &self
                    .with_provided(work.source.folder(), files)
                    .iter()
                    .collect::<Vec<_>>(),
            )?
        };
        program.streams = self.recipe.streams.clone();
        Ok(program)
    }

    /// A submission's files, with the provided ones in `folder` and in the place of the student's copies.
    pub fn with_provided(&self, folder: &str, files: &[&Surveyed]) -> Vec<Surveyed> {
        let placed: Vec<Surveyed> = self
            .provided
            .iter()
            .map(|own| own.moved(format!("{folder}{}", own.source.name)))
            .collect();
        let others = files
            .iter()
            .filter(|file| placed.iter().all(|own| own.source.name != file.source.name));
        let kept = |&file: &&Surveyed| {
            self.replacement(file)
                .unwrap_or(file)
                .moved(file.source.name.clone())
        };
        let mut all: Vec<Surveyed> = others.map(kept).collect();
        all.extend(placed);
        all
    }

    fn replacement(&self, file: &Surveyed) -> Option<&Surveyed> {
        let name = file.source.name.to_lowercase();
        self.provided
            .iter()
            .find(|own| Path::new(&name).ends_with(own.source.name.to_lowercase()))
    }

    fn with_driver(&self, work: &Surveyed, files: &[&Surveyed]) -> Result<Program, Obstacle> {
        let calls_driver = self.calls_driver(work);
        let is_calls = calls_driver.is_some();
        let driver = calls_driver.map_or_else(|| self.driver_for(work), Ok)?;
        let (folder, name) = (work.source.folder(), self.name_for(work, files, &driver));
        let beside_driver = |file: &Surveyed| {
            let edited = file
                .source
                .support
                .and_then(|own| own.adapt_to_driver(&file.source.text, &driver.source.text));
            edited
                .filter(|_| !file.is_teachers)
                .map_or_else(|| file.clone(), |text| file.with_text(text))
        };
        let driver = driver.moved(format!("{folder}{}", driver.source.name));
        let mut all = self.with_provided(folder, files);
        all.retain(|file| {
            ![&work.source.name, &name, &driver.source.name].contains(&&file.source.name)
                && (file.is_teachers || !file.is_source() || !file.defines_some_of(work))
        });
        for file in all.iter_mut().filter(|file| file.source.folder() == folder) {
            *file = beside_driver(file);
        }
        let work = beside_driver(&work.moved(name));
        // Only now does the student's file have the name by which a driver must load it.
        let driver = match self.calls_driver(&work) {
            Some(calls) => driver.with_text(calls.source.text),
            None if self.recipe.joins_driver => joined(&driver, work.source.base_name()),
            None => driver,
        };
        let all: Vec<&Surveyed> = all.iter().chain([&work, &driver]).collect();
        let mut program = assemble_around(&driver, Some(&work), &all)?;

        program.driver = Some(Driver {
            is_calls,
            is_proven: is_calls || self.is_proven(&driver),
            mentions: if is_calls {
                Default::default()
            } else {
                driver.source.outline().mentions.clone()
            },
        });
        Ok(program)
    }

    /// Our own driver, where the cases are calls and the file's language can evaluate them.
    fn calls_driver(&self, work: &Surveyed) -> Option<Surveyed> {
        let language = work.language().filter(|_| self.recipe.calls)?;
        let CallsDriver { name, text } = language.support.calls_driver(work.source.base_name())?;
        Some(Surveyed::of_text(name, text, language))
    }

    fn is_proven(&self, driver: &Surveyed) -> bool {
        let proven = self.recipe.proven_extension.as_ref();
        proven
            .zip(driver.language())
            .is_some_and(|(proven, own)| own.commands.extensions.contains(proven))
    }

    fn driver_for(&self, work: &Surveyed) -> Result<Surveyed, Obstacle> {
        let driver_in = |name: &str| {
            self.drivers
                .iter()
                .find(|own| own.language().is_some_and(|own| own.name == name))
        };
        let (found, name) = match &work.kind {
            FileKind::Unsupported { obstacle, .. } => return Err(obstacle.clone()),
            FileKind::Source(language) if language.name == "c" => (
                driver_in("c").or(driver_in("cpp").filter(|_| !self.recipe.joins_driver)),
                "c",
            ),
            FileKind::Source(language) => (driver_in(&language.name), &*language.name),
            FileKind::Header => (driver_in("cpp").or(driver_in("c")), "c"),
            _ => (None, "a script or a binary"),
        };
        found
            .cloned()
            .ok_or_else(|| Obstacle::NoDriver(name.to_owned()))
    }

    /// The driver imports the student's file by the name that the teacher asked for.
    fn name_for(&self, work: &Surveyed, files: &[&Surveyed], driver: &Surveyed) -> String {
        let (folder, own) = (work.source.folder(), work.source.base_name());
        let extensions = work.language().map_or(vec![split_extension(own).1], |own| {
            own.commands.extensions.clone()
        });
        let mut wanted = self.recipe.submit.plain_names(&extensions);
        wanted.retain(|name| {
            files
                .iter()
                .all(|file| file.source.name != format!("{folder}{name}") || name == own)
        });
        let name = wanted
            .iter()
            .find(|name| name.eq_ignore_ascii_case(own))
            .or(wanted.first());
        match name.map_or(own, String::as_str) {
            name if name == driver.source.name => format!("{folder}handed_in_{name}"),
            name => format!("{folder}{name}"),
        }
    }
}

/// The driver, with the student's file read before its first line. Java's classes need no such thing.
fn joined(driver: &Surveyed, work: &str) -> Surveyed {
    let name = serde_json::json!(work).to_string();
    match driver
        .source
        .support
        .and_then(|support| support.include_line(&name))
    {
        Some(opening) => driver.with_text(opening + &driver.source.text),
        None => driver.clone(),
    }
}
