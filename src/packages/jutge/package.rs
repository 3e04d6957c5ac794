//! Finds the files of a problem from Jutge.org, and translates its `handler.yml` into settings.
//!
//! `handler.yml`, called the *handler*, is the file in which a problem says how it is judged. A
//! *driver* is the teacher's main program, which calls the functions that a student writes.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use toml::{Table, toml};

use super::handler::{Checker, Handler};
use crate::execute::Machine;
use crate::files;
use crate::tools::files_in_use;
use crate::tree::NamedFile;

const HANDLER_FILE: &str = "handler.yml";
/// Python code of the teacher's, which runs after the student's code and before a case's input.
const PYTHON_PRELUDE_FILE: &str = "judge.py";
/// The subfolders in which a problem may be translated, the preferred language first.
const TRANSLATION_FOLDERS: [&str; 5] = ["en", "ca", "es", "fr", "de"];
/// The extensions of the source files that fleetgrade can run, the preferred extension first.
const SOURCE_EXTENSIONS: [&str; 6] = ["cc", "cpp", "c", "java", "py", "rs"];
/// This line of Python runs its standard input as code. It takes `exec` from `builtins`, so it
/// works even if a student has defined a function with that name.
const CODE_TO_RUN_INPUT: &str = "__import__('builtins').exec(__import__('sys').stdin.read())\n";

pub struct JutgePackage {
    /// The problem's folder. If the problem has a subfolder for each translation, this is one of
    /// those subfolders.
    pub folder: PathBuf,
    pub(super) handler: Handler,
    drivers: Vec<PathBuf>,
    /// Warnings for the teacher.
    pub(super) caveats: Vec<String>,
}

pub fn is_jutge_package(folder: &Path) -> bool {
    has_handler(folder) || has_jutge_extension(folder) || !translations(folder).is_empty()
}

/// Whether a folder has a name such as `sum.pbm`, as Jutge.org's problem folders do.
pub fn has_jutge_extension(folder: &Path) -> bool {
    folder.extension().unwrap_or_default() == "pbm"
}

fn has_handler(folder: &Path) -> bool {
    folder.join(HANDLER_FILE).is_file()
}

fn translations(folder: &Path) -> Vec<PathBuf> {
    TRANSLATION_FOLDERS
        .iter()
        .map(|language| folder.join(language))
        .filter(|subfolder| has_handler(subfolder))
        .collect()
}

/// The source files with this stem, such as `main.cc` and `main.py`.
pub(super) fn sources_named(folder: &Path, stem: &str) -> Vec<PathBuf> {
    SOURCE_EXTENSIONS
        .iter()
        .map(|extension| folder.join(format!("{stem}.{extension}")))
        .filter(|path| path.is_file())
        .collect()
}

impl JutgePackage {
    pub fn read(top_folder: &Path, machine: &Machine) -> Result<Self> {
        // A folder with a handler of its own is the problem. Otherwise its translations are.
        let translation_folders = if has_handler(top_folder) {
            Vec::new()
        } else {
            translations(top_folder)
        };
        let folder = match translation_folders.first() {
            Some(preferred_translation) => preferred_translation.clone(),
            None => top_folder.to_owned(),
        };

        let mut caveats = Vec::new();
        if translation_folders.len() > 1 {
            caveats.push(format!(
                // "Language" here means a human language, such as Catalan.
                "the problem has a folder for each language, and `{}` is used; --problem can name \
                 another",
                files::name_of(&folder)
            ));
        }

        let handler = Handler::read(&folder.join(HANDLER_FILE))?;
        let drivers = prepare_drivers(&folder, &handler, machine)?;
        Ok(Self {
            folder,
            handler,
            drivers,
            caveats,
        })
    }

    pub fn handler_path(&self) -> PathBuf {
        self.folder.join(HANDLER_FILE)
    }

    /// The settings of a `fleetgrade.toml` that build and time programs as Jutge.org does.
    pub fn settings(&self) -> Table {
        let mut settings = Table::new();
        settings.insert("languages".to_owned(), self.language_settings().into());

        if !self.drivers.is_empty() {
            let driver_paths: Vec<String> = self
                .drivers
                .iter()
                .map(|path| path.display().to_string())
                .collect();
            // `join-driver` puts the driver and the student's source into one file.
            settings.extend(toml! {
                driver = driver_paths
                join-driver = true
            });
        }
        settings
    }

    fn language_settings(&self) -> Table {
        let c_settings = toml! { flags = "-D_JUDGE_ -DNDEBUG" };
        // P1++ is Jutge.org's strict C++ compiler for beginners.
        let cpp_settings = if self.handler.compilers == "P1++" {
            toml! { preset = "P1++" }
        } else {
            c_settings.clone()
        };
        let mut languages = Table::new();
        languages.insert("c".to_owned(), c_settings.into());
        languages.insert("cpp".to_owned(), cpp_settings.into());

        // Jutge.org's time limit is `factor * solution_time + constant`. It has one factor and one
        // constant for each speed of language: fast (C++), medium (Java) and slow (Python).
        //
        // fleetgrade has only a multiplier for each language, which it applies to the limit for
        // C++. If Java's factor is 2 times that of C++, and its constant is 3 times, the multiplier
        // is the greater ratio, 3. So no program gets less time than on Jutge.org.
        let factors = self.handler.time_factors();
        let constants = self.handler.time_constants();
        let java_ratio = (factors.medium / factors.fast).max(constants.medium / constants.fast);
        let python_ratio = (factors.slow / factors.fast).max(constants.slow / constants.fast);
        for (language, ratio) in [("java", java_ratio), ("python", python_ratio)] {
            // A ratio is not finite if the fast languages' value is zero.
            if ratio.is_finite() && ratio > 1.0 {
                let time_settings = toml! { time-multiplier = ratio };
                languages.insert(language.to_owned(), time_settings.into());
            }
        }
        languages
    }

    /// The files that a student needs, besides the public cases, to have those cases judged.
    pub fn files_for_judging(&self) -> Result<Vec<NamedFile>> {
        let mut paths = vec![self.handler_path(), self.folder.join(PYTHON_PRELUDE_FILE)];
        for driver in &self.drivers {
            // A driver outside the problem's folder is one that fleetgrade generated. It is left
            // out, since the student's fleetgrade generates it too.
            if driver.starts_with(&self.folder) {
                paths.push(driver.clone());
            }
        }

        let mut needed_files = Vec::new();
        for path in paths {
            if path.is_file() {
                let name = files::name_of(&path);
                needed_files.push(NamedFile { name, path });
            }
        }
        if let Checker::Program(name) = self.handler.checker(&self.handler_path())? {
            // The checker is needed too, with the files that it includes or imports.
            needed_files.extend(files_in_use(&self.folder.join(name))?);
        }
        Ok(needed_files)
    }
}

/// Finds the problem's drivers, or writes a driver if each case's input is Python code.
fn prepare_drivers(folder: &Path, handler: &Handler, machine: &Machine) -> Result<Vec<PathBuf>> {
    if handler.runs_input_as_python() {
        let prelude = files::read_document(&folder.join(PYTHON_PRELUDE_FILE)).unwrap_or_default();
        let scratch_folder = machine.workspace()?.create_lasting_folder()?;
        let driver = scratch_folder.join("run_the_input.py");
        std::fs::write(&driver, format!("{prelude}\n{CODE_TO_RUN_INPUT}"))?;
        return Ok(vec![driver]);
    }
    if !handler.needs_teachers_main() {
        return Ok(Vec::new());
    }

    // The handler's key `source_modifier` says that students write only functions.
    let drivers = sources_named(folder, "main");
    ensure!(
        !drivers.is_empty(),
        "{} has a `source_modifier` and no main.cc or the like; add it",
        folder.display()
    );
    Ok(drivers)
}
