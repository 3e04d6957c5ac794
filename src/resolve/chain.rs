//! Follows the setting `problem` from folder to folder, and opens the problem at the end.
//!
//! A folder's settings may say `problem = "../week1"` or `problem = "ships"`, to reuse another
//! problem with changes. The folders that lead to the problem in this way are its chain. Each
//! folder's settings file is a layer, which overrides the layers of the folders after it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::case_set::find_case_set;
use super::layers::{Layer, Layers};
use super::settings::Settings;
use super::source::ProblemSource;
use super::teacher_parts::add_teacher_parts;
use crate::execute::Machine;
use crate::packages::{self, Package};
use crate::problem::{About, Problem};
use crate::program::Recipe;
use crate::tools::ToolOpener;
use crate::{builtin, cases, files};

const MAX_FOLDERS_IN_CHAIN: usize = 8;

/// The ending of a Jutge.org problem's folder, as in `gcd.pbm`.
const JUTGE_FOLDER_SUFFIX: &str = ".pbm";

pub struct ProblemChain {
    /// The canonical path of the folder where the chain starts. Elsewhere this is called "the
    /// problem's folder". It is `None` if the chain has no folder, as for `--problem ships`.
    pub first_folder: Option<PathBuf>,
    pub end: ChainEnd,
}

/// What finally defines the problem.
pub enum ChainEnd {
    /// Nothing names the problem: no flag, no settings file, and no record in a generated case set.
    Unknown,
    /// The settings give a program such as a checker, but describe no particular problem.
    Nameless,
    /// The cases were made for a problem whose folder is no longer beside them.
    Lost,
    BuiltIn(String),
    /// An ICPC or Jutge.org package, and its folder.
    Package(Package, PathBuf),
    Folder(PathBuf),
}

impl ProblemChain {
    /// Follows the chain that starts at `source`, and adds each folder's settings to `layers`.
    pub fn follow(
        mut source: Option<ProblemSource>,
        layers: &mut Layers,
        machine: &Machine,
    ) -> Result<Self> {
        let mut visited_folders: Vec<PathBuf> = Vec::new();
        let end = loop {
            let folder = match source {
                None => break ChainEnd::Unknown,
                Some(ProblemSource::Nameless) => break ChainEnd::Nameless,
                Some(ProblemSource::Lost) => break ChainEnd::Lost,
                Some(ProblemSource::BuiltIn(name)) => break ChainEnd::BuiltIn(name),
                Some(ProblemSource::Folder(folder)) => folder,
                Some(ProblemSource::Archive(path)) => packages::unpack_package(&path, machine)?,
            };
            let canonical_folder = folder
                .canonicalize()
                .with_context(|| format!("cannot open {}", folder.display()))?;
            let folder_layer = Layer::read_in_folder(&folder)?;

            let is_second_visit = visited_folders.contains(&canonical_folder);
            visited_folders.push(canonical_folder.clone());
            ensure!(
                visited_folders.len() <= MAX_FOLDERS_IN_CHAIN,
                "more than {MAX_FOLDERS_IN_CHAIN} folders name one another as their `problem`"
            );

            let mut next_problem = None;
            let mut names_teacher_programs = false;
            if let Some(layer) = folder_layer {
                next_problem = layer.settings.problem.clone();
                names_teacher_programs = layer.settings.names_teacher_programs();
                // The farthest layer is the one that all the other layers override.
                if !layers.contains(&layer) {
                    layers.add_with_lowest_priority(layer);
                }
            }

            // The chain goes on if the folder names another problem. But on a second visit to the
            // folder the chain ends here, since it would otherwise go round in a loop.
            if let Some(name) = next_problem
                && !is_second_visit
            {
                source = Some(ProblemSource::from_name(&name, &folder));
            } else if packages::is_package(&canonical_folder) && !names_teacher_programs {
                // A package defines the problem, unless the teacher's settings name programs such
                // as a solution, and so define the problem themselves.
                let package = Package::read(&canonical_folder, machine)?;
                let (settings_path, settings_table) = package.settings();
                layers.add_with_lowest_priority(Layer::from_table(
                    Some(settings_path),
                    settings_table,
                )?);
                break ChainEnd::Package(package, canonical_folder);
            } else {
                break ChainEnd::Folder(canonical_folder);
            }
        };

        Ok(Self {
            first_folder: visited_folders.first().cloned(),
            end,
        })
    }

    /// Returns the folder of the case set, or `None` if the cases are to be generated.
    ///
    /// `requested_folder` is the value of `--cases`, and is usually returned as it is. If that flag
    /// is missing or names the problem's own folder, the set is searched for inside that folder.
    pub fn find_case_set(
        &self,
        requested_folder: Option<&Path>,
        layers: &Layers,
    ) -> Result<Option<PathBuf>> {
        let Some(problem_folder) = &self.first_folder else {
            return Ok(requested_folder.map(Path::to_owned));
        };
        if let Some(folder) = requested_folder {
            let is_problem_folder = folder
                .canonicalize()
                .is_ok_and(|canonical| canonical == *problem_folder);
            if !is_problem_folder {
                return Ok(Some(folder.to_owned()));
            }
        }

        let settings = layers.merge()?;
        let can_generate = matches!(self.end, ChainEnd::BuiltIn(_)) || settings.has_generator();
        // The teacher may keep hand-written extra cases, which must not be mistaken for the set.
        let extra_cases_folder = settings
            .extra_cases_path()
            .and_then(|path| path.canonicalize().ok());
        // If the problem's folder is itself a package, the package knows where its cases are.
        let folder_to_search = match &self.end {
            ChainEnd::Package(package, folder) if folder == problem_folder => package.case_folder(),
            _ => problem_folder.clone(),
        };
        find_case_set(
            &folder_to_search,
            can_generate,
            extra_cases_folder.as_deref(),
        )
    }

    /// Opens the problem, and adds the teacher's programs that the settings name, such as a
    /// checker. Returns `None` if nothing says what the problem is.
    ///
    /// `recipe` says how a submission is built, and `tools` prepares the teacher's programs.
    pub fn open_problem(
        &self,
        settings: &Settings,
        recipe: &Recipe,
        tools: &ToolOpener,
    ) -> Result<Option<Problem>> {
        let mut problem = match &self.end {
            ChainEnd::Unknown => return Ok(None),
            ChainEnd::Nameless | ChainEnd::Lost => Problem::default(),
            ChainEnd::BuiltIn(name) => {
                // The transport is how a program talks to the referee, if the problem is a game.
                builtin::problem_named(name, settings.transport.unwrap_or_default())?
            }
            ChainEnd::Package(package, folder) => {
                package.to_problem(empty_problem(folder, settings), recipe, tools)?
            }
            ChainEnd::Folder(folder) if settings.names_teacher_programs() => {
                empty_problem(folder, settings)
            }
            // This folder holds only cases. Unless the settings give a name, the problem gets none,
            // so that the cases may later be recognised as those of a built-in problem.
            ChainEnd::Folder(folder) => Problem {
                name: settings.name.clone(),
                ..empty_problem(folder, settings)
            },
        };

        add_teacher_parts(&mut problem, settings, recipe, tools)?;
        // A generated set begins with the sample cases that the teacher wrote.
        if let ChainEnd::Folder(folder) = &self.end
            && problem.generator.is_some()
        {
            problem.samples = cases::read_samples(folder, settings.arguments.is_some())?;
        }
        Ok(Some(problem))
    }
}

/// A problem that has only a name so far: the setting `name`, or else the name of its folder.
fn empty_problem(folder: &Path, settings: &Settings) -> Problem {
    let name = match &settings.name {
        Some(name) => name.clone(),
        None => files::name_of(folder)
            .trim_end_matches(JUTGE_FOLDER_SUFFIX)
            .to_owned(),
    };
    let about = About {
        title: name.clone(),
        // Students are likely to name their source file after the problem.
        file_names: vec![name.clone()],
        ..About::default()
    };
    Problem {
        name: Some(name),
        about,
        ..Problem::default()
    }
}
