//! Assembles a program out of a student's files and the files that the teacher adds to every
//! submission. The problem's *recipe* lists the teacher's files.
//!
//! A *provided* file, such as a header, is put beside the student's main file. It replaces the
//! student's own copy of that header. A *driver* starts the program and calls the student's
//! functions. A *harness* is a file of fleetgrade's that runs the driver in some languages. It is
//! itself the driver for a problem whose inputs are function calls such as `area(2, 3)`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;

use super::construct::{construct_program, construct_program_with_driver, driven_files};
use super::kind::FileKind;
use super::recipe::{Driver, Recipe};
use super::survey::SurveyedFile;
use super::tested::TestBench;
use super::value::Program;
use crate::languages::{DrivenFiles, HarnessSetup, Languages, Obstacle, Source};
use crate::text::split_extension;

/// Holds the teacher's files, so that they are read only once for all the programs of a submission.
pub struct Assembler<'a> {
    pub recipe: &'a Recipe,
    provided_files: Vec<SurveyedFile>,
    drivers: Vec<SurveyedFile>,
    test_bench: Option<TestBench<'a>>,
    /// An assembler for each of the submission's languages that has a separate recipe.
    assemblers_by_language: BTreeMap<&'a str, Assembler<'a>>,
}

impl<'a> Assembler<'a> {
    pub fn new(
        recipe: &'a Recipe,
        languages: &Languages,
        submitted_files: &[&SurveyedFile],
    ) -> Result<Self> {
        let provided_files = SurveyedFile::read_teachers(&recipe.provided_files, languages)?;
        let mut drivers = SurveyedFile::read_teachers(&recipe.drivers, languages)?;
        if !recipe.has_driver() {
            // A provided file with a `main` does the job of a driver.
            for file in &provided_files {
                if file.is_source() && file.has_main_function() {
                    drivers.push(file.clone());
                }
            }
        }

        let used_languages = used_language_names(submitted_files);
        let mut assemblers_by_language = BTreeMap::new();
        for (language_name, language_recipe) in &recipe.by_language {
            if used_languages.contains(&language_name.as_str()) {
                let assembler = Self::new(language_recipe, languages, submitted_files)?;
                assemblers_by_language.insert(language_name.as_str(), assembler);
            }
        }

        let mut test_bench = None;
        if let Some(tests) = &recipe.tests {
            test_bench = Some(TestBench::new(tests, &recipe.provided_files, languages)?);
        }

        Ok(Self {
            recipe,
            provided_files,
            drivers,
            test_bench,
            assemblers_by_language,
        })
    }

    /// Assembles the program that has `student_main` as the student's main file.
    pub fn assemble(
        &self,
        student_main: &SurveyedFile,
        files: &[&SurveyedFile],
    ) -> Result<Program, Obstacle> {
        if let Some(assembler) = self.assembler_for_language_of(student_main) {
            return assembler.assemble(student_main, files);
        }

        let mut program = if let (Some(bench), Some(tests)) = (&self.test_bench, &self.recipe.tests)
        {
            if !student_main.source.is_in_language(tests.language.support) {
                return Err(obstacle_to_testing(student_main, &tests.language.name));
            }
            bench.assemble(Some(student_main), files)
        } else if self.has_driver() {
            self.assemble_with_driver(student_main, files)?
        } else if self.provided_files.is_empty() {
            construct_program(student_main, files)?
        } else {
            let merged_files = self.merge_provided_files(student_main.source.folder(), files);
            let all_files: Vec<&SurveyedFile> = merged_files.iter().collect();
            construct_program(student_main, &all_files)?
        };
        // The streams say whether the program uses named files in place of stdin and stdout.
        program.streams = self.recipe.streams.clone();
        program.replaced_files = self.replaced_file_names(files);
        Ok(program)
    }

    pub fn has_driver_for_any_language(&self) -> bool {
        self.has_driver() || self.assemblers_by_language.values().any(Self::has_driver)
    }

    /// Whether a provided file takes the place of the student's `file`.
    pub fn provides_replacement_for(&self, file: &SurveyedFile) -> bool {
        let assembler = self.assembler_for_language_of(file).unwrap_or(self);
        let is_copy_of_tests = self
            .test_bench
            .as_ref()
            .is_some_and(|bench| bench.has_original_of(file));
        is_copy_of_tests || assembler.replacement_for(file).is_some()
    }

    /// The student's files whose places are taken by provided files with another content.
    pub fn replaced_file_names(&self, files: &[&SurveyedFile]) -> Vec<String> {
        let mut names = Vec::new();
        for file in files {
            if let Some(provided) = self.replacement_for(file)
                && !has_same_content(file, provided)
            {
                names.push(file.submitted_name.clone());
            }
        }
        names
    }

    /// Whether a driver imports the student's `file`, or mentions something that the file defines.
    pub fn driver_refers_to(&self, file: &SurveyedFile) -> bool {
        let assembler = self.assembler_for_language_of(file).unwrap_or(self);
        // A joined Python driver has no need to import the student's file, so its `import random`
        // is not about their `random.py`.
        let may_be_imported = !(assembler.recipe.joins_driver && file.source.runs_without_main());
        let drivers = assembler.drivers.iter().map(|driver| &driver.source);
        let tests = self.test_bench.iter().flat_map(|bench| &bench.code);
        drivers.chain(tests).any(|driver| {
            (may_be_imported && imports(driver, &file.source))
                || uses_symbol_of(driver, &file.source)
        })
    }

    /// Returns the student's `files`, followed by the provided files, which go into `folder`.
    ///
    /// Suppose that the teacher provides `list.h`. A student's `list.h` in `folder` is dropped. A
    /// student's `list.h` in any other folder stays there, but gets the teacher's content. A file
    /// that would be used in place of a provided one is dropped too.
    pub fn merge_provided_files(&self, folder: &str, files: &[&SurveyedFile]) -> Vec<SurveyedFile> {
        let placed_files: Vec<SurveyedFile> = self
            .provided_files
            .iter()
            .map(|provided| provided.with_name(format!("{folder}{}", provided.source.name)))
            .collect();

        let mut merged_files = Vec::new();
        for &file in files {
            let name = &file.source.name;
            let is_overwritten = placed_files
                .iter()
                .any(|placed| placed.source.name == *name || shadows(file, placed));
            if !is_overwritten {
                let content = self.replacement_for(file).unwrap_or(file);
                merged_files.push(content.with_name(name.clone()));
            }
        }
        merged_files.extend(placed_files);
        merged_files
    }

    /// Whether programs start in a driver. Unlike `Recipe::has_driver`, this also counts a provided
    /// file that has a `main`.
    fn has_driver(&self) -> bool {
        self.recipe.has_driver() || !self.drivers.is_empty()
    }

    /// The assembler for a file's language, if that language has a separate recipe.
    fn assembler_for_language_of(&self, file: &SurveyedFile) -> Option<&Self> {
        file.language_names()
            .into_iter()
            .find_map(|name| self.assemblers_by_language.get(name))
    }

    /// The provided file that has the same name as `file`, in any folder and any letter case.
    fn replacement_for(&self, file: &SurveyedFile) -> Option<&SurveyedFile> {
        let path = file.source.name.to_lowercase();
        self.provided_files.iter().find(|provided| {
            let mut names = self.names_of(provided).into_iter();
            names.any(|name| Path::new(&path).ends_with(name.to_lowercase()))
        })
    }

    /// The paths by which a provided file is known. A driver may include `lib/list.h` as `list.h`,
    /// and must not then get a student's `list.h`.
    fn names_of<'b>(&'b self, provided: &'b SurveyedFile) -> Vec<&'b String> {
        let mut names = vec![&provided.source.name];
        if provided.is_header() {
            for driver in &self.drivers {
                let imports = driver.source.outline().imports.iter();
                names.extend(imports.filter(|path| provided.path_ends_with(path)));
            }
        }
        names
    }

    fn assemble_with_driver(
        &self,
        student_main: &SurveyedFile,
        files: &[&SurveyedFile],
    ) -> Result<Program, Obstacle> {
        let calls_driver = self.calls_driver_for(student_main);
        let is_calls_driver = calls_driver.is_some();
        let chosen_driver = match calls_driver {
            Some(driver) => driver,
            None => self.teacher_driver_for(student_main)?.clone(),
        };

        // The driver goes into the folder of the student's main file.
        let folder = student_main.source.folder();
        let driver = chosen_driver.with_name(format!("{folder}{}", chosen_driver.source.name));

        // The student's main file gets the name that the driver expects.
        let expected_name = self.name_expected_by_driver(student_main, files, &chosen_driver);
        let renamed_main = student_main.with_name(format!("{folder}{expected_name}"));

        // The renamed main file and the driver are added later. So this drops the original main
        // file, and any file whose name would clash with those two.
        let taken_names = [student_main, &renamed_main, &driver].map(|file| &file.source.name);
        let mut neighbours = self.merge_provided_files(folder, files);
        neighbours.retain(|file| !taken_names.contains(&&file.source.name));

        let unadapted_files: Vec<&SurveyedFile> =
            neighbours.iter().chain([&renamed_main, &driver]).collect();
        let driven_files = driven_files(&driver, &renamed_main, &unadapted_files);
        let adapted_main = adapt_to_driver(&renamed_main, &driven_files);
        let mut other_files: Vec<SurveyedFile> = neighbours
            .iter()
            .map(|file| adapt_to_driver(file, &driven_files))
            .collect();
        // Only now can they be compared, since a trial `main` in each is no sign of two versions.
        other_files.retain(|file| !is_other_version(file, &adapted_main));

        let final_driver = self.point_driver_at(driver, &adapted_main);
        let mut all_files: Vec<&SurveyedFile> = other_files.iter().collect();
        all_files.extend([&adapted_main, &final_driver]);

        let mut program = construct_program_with_driver(&final_driver, &adapted_main, &all_files)?;
        program.driver = Some(if is_calls_driver {
            describe_calls_driver()
        } else {
            self.describe_teacher_driver(&final_driver)
        });
        let teacher_driver = (!is_calls_driver).then_some(&final_driver);
        program.start_in_harness(&self.harness_setup(teacher_driver, &adapted_main, &all_files));
        Ok(program)
    }

    /// Stands for the harness, whose text is written once the other files are known. Returns `None`
    /// if the problem's inputs are not function calls, or if the file's language has no harness.
    fn calls_driver_for(&self, student_main: &SurveyedFile) -> Option<SurveyedFile> {
        if !self.recipe.inputs_are_calls {
            return None;
        }
        let language = student_main.language()?;
        let name = language.support.harness_name()?;
        Some(SurveyedFile::generated(name, String::new(), language))
    }

    fn harness_setup<'f>(
        &self,
        driver: Option<&'f SurveyedFile>,
        student_main: &'f SurveyedFile,
        files: &[&'f SurveyedFile],
    ) -> HarnessSetup<'f> {
        let mut setup = HarnessSetup {
            student_main: &student_main.source,
            student_files: Vec::new(),
            provided_files: Vec::new(),
            driver: driver.map(|file| &file.source),
            joins_driver: self.recipe.joins_driver,
            requested_names: Vec::new(),
        };
        let Some(language) = student_main.language() else {
            return setup;
        };
        setup.requested_names = self
            .recipe
            .submit
            .exact_names(&language.commands.extensions);
        for &file in files {
            let is_driver = driver.is_some_and(|driver| driver.source.name == file.source.name);
            if is_driver || !file.source.is_in_language(language.support) {
                continue;
            }
            if file.is_teachers {
                setup.provided_files.push(&file.source);
            } else {
                setup.student_files.push(&file.source);
            }
        }
        setup
    }

    /// The teacher's driver that can call the code in `student_main`.
    fn teacher_driver_for(&self, student_main: &SurveyedFile) -> Result<&SurveyedFile, Obstacle> {
        let language_name = match &student_main.kind {
            FileKind::Source(language) => language.name.as_str(),
            FileKind::Header => "c",
            FileKind::Unsupported { obstacle, .. } => return Err(obstacle.clone()),
            _ => return Err(Obstacle::NoDriver("a script or a binary".to_owned())),
        };

        let driver = if student_main.is_header() {
            self.driver_in("cpp").or(self.driver_in("c"))
        } else if language_name == "c" && !self.recipe.joins_driver {
            // The driver is compiled separately, so C code can also be linked with a C++ driver.
            self.driver_in("c").or(self.driver_in("cpp"))
        } else {
            self.driver_in(language_name)
        };
        driver.ok_or_else(|| Obstacle::NoDriver(language_name.to_owned()))
    }

    fn driver_in(&self, language_name: &str) -> Option<&SurveyedFile> {
        self.drivers.iter().find(|driver| {
            let driver_language = driver.language();
            driver_language.is_some_and(|language| language.name == language_name)
        })
    }

    /// The name, without a folder, that the student's main file must have beside the driver. That
    /// is the name which the teacher asked for, since the driver imports the file by it.
    fn name_expected_by_driver(
        &self,
        student_main: &SurveyedFile,
        files: &[&SurveyedFile],
        driver: &SurveyedFile,
    ) -> String {
        let folder = student_main.source.folder();
        let current_name = student_main.source.base_name();
        let (_, current_extension) = split_extension(current_name);
        // Only the names with an extension of this file's language are considered.
        let extensions = match student_main.language() {
            Some(language) => language.commands.extensions.clone(),
            None => vec![current_extension],
        };

        let mut requested_names = self.recipe.submit.exact_names(&extensions);
        // The file cannot take a name that another of the student's files has.
        requested_names.retain(|name| {
            let path = format!("{folder}{name}");
            let is_free = files.iter().all(|file| file.source.name != path);
            is_free || name == current_name
        });

        // If the teacher asked for `Sum.py`, then `sum.py` takes that name. Any other file takes
        // the first name that was asked for.
        let matching_name = requested_names
            .iter()
            .find(|name| name.eq_ignore_ascii_case(current_name));
        let new_name = match matching_name.or(requested_names.first()) {
            Some(name) => name.as_str(),
            None => current_name,
        };
        if new_name == driver.source.name {
            // The student's file cannot have the same name as the driver, so it gets a prefix.
            return format!("handed_in_{new_name}");
        }
        new_name.to_owned()
    }

    /// Writes the final name of the student's file into the driver, where the driver needs that.
    fn point_driver_at(&self, driver: SurveyedFile, student_main: &SurveyedFile) -> SurveyedFile {
        // Unless the teacher wants the two files joined into one, the driver needs no change.
        if !self.recipe.joins_driver {
            return driver;
        }

        // To join the files, the driver gets a first line such as `#include "sum.c"`. The name is
        // quoted as a JSON string, which is a valid string literal in C too.
        let quoted_name = serde_json::json!(student_main.source.base_name()).to_string();
        if let Some(support) = driver.source.language_support
            && let Some(include_line) = support.include_line(&quoted_name)
        {
            return driver.with_text(include_line + &driver.source.text);
        }
        // Java needs no such line, since its classes see each other. Python's harness joins the two.
        driver
    }

    fn describe_teacher_driver(&self, driver: &SurveyedFile) -> Driver {
        // A driver is known to work if it is in the language of the teacher's solution.
        let is_known_to_work = match (&self.recipe.solution_extension, driver.language()) {
            (Some(extension), Some(language)) => language.commands.extensions.contains(extension),
            _ => false,
        };
        Driver {
            evaluates_calls: false,
            file: Some(driver.source.name.clone()),
            has_harness: false,
            is_known_to_work,
            mentions: driver.source.outline().mentioned_names.clone(),
            runner: None,
        }
    }
}

fn describe_calls_driver() -> Driver {
    Driver {
        evaluates_calls: true,
        file: None,
        has_harness: false,
        is_known_to_work: true,
        mentions: BTreeSet::new(),
        runner: None,
    }
}

fn obstacle_to_testing(file: &SurveyedFile, language_of_tests: &str) -> Obstacle {
    match &file.kind {
        FileKind::Unsupported { obstacle, .. } => obstacle.clone(),
        _ => Obstacle::NotInLanguageOfTests(language_of_tests.to_owned()),
    }
}

/// Whether two files are equal but for their line ends and encodings.
fn has_same_content(first: &SurveyedFile, second: &SurveyedFile) -> bool {
    // The text of a binary file is empty.
    let text = first.source.text.trim_end();
    first.hash == second.hash || (!text.is_empty() && text == second.source.text.trim_end())
}

/// The names of the languages that a submission's files may be in.
fn used_language_names<'a>(files: &[&'a SurveyedFile]) -> Vec<&'a str> {
    // A header could be C or C++, so it counts only if there is no source file to go by.
    let has_source = files.iter().any(|file| file.is_source());
    let mut names = Vec::new();
    for file in files {
        if has_source && file.is_header() {
            continue;
        }
        names.extend(file.language_names());
    }
    names
}

/// Whether the student's `file` would be used in place of `provided`, as the Python package
/// `check/__init__.py` is imported in place of `check.py`.
fn shadows(file: &SurveyedFile, provided: &SurveyedFile) -> bool {
    let support = provided.source.language_support;
    support.is_some_and(|support| support.shadows(&file.source.name, &provided.source.name))
}

/// Whether `driver` names `file` in an import, as `#include "sum.h"` or `import sum` does.
fn imports(driver: &Source, file: &Source) -> bool {
    let imported_names = &driver.outline().imports;
    imported_names
        .iter()
        .any(|name| name.eq_ignore_ascii_case(file.base_name()) || name == file.stem())
}

/// Whether `driver` mentions anything that `file` defines, other than `main`.
fn uses_symbol_of(driver: &Source, file: &Source) -> bool {
    let mentions = &driver.outline().mentioned_names;
    let symbols = &file.outline().defined_symbols;
    symbols
        .iter()
        .any(|symbol| symbol.name != "main" && mentions.contains(&symbol.name))
}

/// Whether `file` is another version of the student's main file, such as `sum_old.c` beside
/// `sum.c`. The two files define the same symbol, so they cannot be in one program.
fn is_other_version(file: &SurveyedFile, student_main: &SurveyedFile) -> bool {
    !file.is_teachers && file.is_source() && file.clashes_with(student_main)
}

/// A copy of a student's file without what would get in the driver's way, such as a second `main`.
fn adapt_to_driver(file: &SurveyedFile, files: &DrivenFiles) -> SurveyedFile {
    if !file.is_teachers
        && let Some(support) = file.source.language_support
        && let Some(text) = support.adapt_to_driver(&file.source, files)
    {
        return file.with_text(text);
    }
    file.clone()
}
