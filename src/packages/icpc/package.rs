//! Finds the files of an ICPC problem package, which is a problem's folder in the format of the
//! ICPC programming contests. The package's folder `include` holds files to add to every
//! submission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use toml::Table;

use super::constants::substitute_constants;
use super::description::Description;
use crate::execute::Machine;
use crate::files;
use crate::packages::unsupported::unsupported;
use crate::program::Recipe;
use crate::tools::program_files;
use crate::tree::NamedFile;

const DESCRIPTION_FILE: &str = "problem.yaml";
/// The names of an included Python file that starts the program, the preferred name first.
const PYTHON_ENTRY_POINTS: [&str; 2] = ["__main__.py", "main.py"];

pub struct IcpcPackage {
    pub folder: PathBuf,
    /// The folder that programs and statements are read from. This is usually `folder` itself. But
    /// a package can define constants, which its files refer to by name. This is then a copy in
    /// which the constants' values have been filled in.
    pub(super) source_folder: PathBuf,
    pub(super) description: Description,
}

pub fn is_icpc_package(folder: &Path) -> bool {
    folder.join(DESCRIPTION_FILE).is_file()
}

impl IcpcPackage {
    pub fn read(folder: &Path, machine: &Machine) -> Result<Self> {
        let description = Description::read(&folder.join(DESCRIPTION_FILE))?;
        refuse_if_not_empty(&folder.join("graders"), "custom graders")?;
        refuse_if_not_empty(&folder.join("static_validator"), "static validators")?;
        ensure!(
            folder.join("data").is_dir(),
            "{} has no folder `data`; generate the package's cases with its own tools first",
            folder.display()
        );

        let source_folder = substitute_constants(folder, &description.constants, machine)?;
        Ok(Self {
            folder: folder.to_owned(),
            source_folder,
            description,
        })
    }

    pub fn description_path(&self) -> PathBuf {
        self.folder.join(DESCRIPTION_FILE)
    }

    /// Lists what lies in these subfolders of `source_folder`. A missing subfolder counts as empty.
    pub(super) fn entries_in(&self, subfolders: &[&str]) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for subfolder in subfolders {
            let entries = files::entries(&self.source_folder.join(subfolder));
            paths.extend(entries.unwrap_or_default());
        }
        paths
    }

    /// Returns the package's settings in the form of a `fleetgrade.toml`. The only one is
    /// `provide`, which adds the files in `include/default` to every submission.
    pub fn settings(&self) -> Table {
        let included_paths: Vec<String> = self
            .entries_in(&["include/default"])
            .iter()
            .map(|path| path.display().to_string())
            .collect();

        let mut settings = Table::new();
        if !included_paths.is_empty() {
            settings.insert("provide".to_owned(), included_paths.into());
        }
        settings
    }

    /// Makes a recipe for each language that has a folder such as `include/java`. A recipe says how
    /// a submission is built. Each is a copy of `default_recipe`, except that the files in the
    /// language's folder are provided in place of the default files.
    pub fn recipes_by_language(&self, default_recipe: &Recipe) -> Result<BTreeMap<String, Recipe>> {
        let mut recipes = BTreeMap::new();
        for folder in self.entries_in(&["include"]) {
            if !folder.is_dir() {
                continue;
            }
            // `include/default` is for all languages, and `default_recipe` already provides its
            // files. It still needs a Python recipe, since it might hold a `main.py` that must
            // start the program. A folder `python3` comes later in the loop, and then replaces that
            // recipe.
            let language = match files::name_of(&folder).as_str() {
                "python3" | "default" => "python".to_owned(),
                name => name.to_owned(),
            };

            let mut recipe = Recipe {
                provided_files: program_files(&folder)?,
                ..default_recipe.clone()
            };
            if language == "python"
                && let Some(entry_point) = find_python_entry_point(&recipe.provided_files)
            {
                // A driver is a main program of the teacher's, which calls the student's code.
                recipe.drivers.push(entry_point.clone());
            }
            recipes.insert(language, recipe);
        }
        Ok(recipes)
    }

    /// The files that a student needs in order to judge a program on the sample cases at home. The
    /// cases themselves are not listed.
    pub fn files_for_judging(&self) -> Result<Vec<NamedFile>> {
        let mut names = Vec::new();
        let settings_files = [
            DESCRIPTION_FILE,
            "data/testdata.yaml",
            "data/test_group.yaml",
        ];
        for name in settings_files {
            if self.folder.join(name).is_file() {
                names.push(name.to_owned());
            }
        }
        for name in self.names_of_files_in("data/sample")? {
            if name.ends_with(".yaml") {
                names.push(name);
            }
        }
        for subfolder in ["include", "output_validator", "output_validators"] {
            names.extend(self.names_of_files_in(subfolder)?);
        }

        let named_files = names.into_iter().map(|name| NamedFile {
            path: self.folder.join(&name),
            name,
        });
        Ok(named_files.collect())
    }

    /// The files in and below a subfolder, named by their paths from the top of the package.
    fn names_of_files_in(&self, subfolder: &str) -> Result<Vec<String>> {
        let path = self.folder.join(subfolder);
        if !path.is_dir() {
            return Ok(Vec::new());
        }
        let names = program_files(&path)?
            .iter()
            .map(|file| format!("{subfolder}/{}", file.name))
            .collect();
        Ok(names)
    }
}

/// Refuses a package that has anything in the folder of an unsupported feature.
fn refuse_if_not_empty(folder: &Path, feature: &str) -> Result<()> {
    let entries = files::entries(folder).unwrap_or_default();
    if entries.is_empty() {
        return Ok(());
    }
    Err(unsupported(folder, feature))
}

/// Finds the included file that starts a Python program. Python has no main function, so this goes
/// by the file's name.
fn find_python_entry_point(included_files: &[NamedFile]) -> Option<&NamedFile> {
    PYTHON_ENTRY_POINTS
        .iter()
        .find_map(|&name| included_files.iter().find(|file| file.name == name))
}
