//! An ICPC or Kattis problem package, in the legacy, 2023-07 or 2025-09 format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use toml::Table;

use super::icpc_description::Description;
use super::icpc_groups::Groups;
use super::icpc_scoring::PackageScoring;
use super::unsupported::unsupported;
use super::yaml::words;
use super::{icpc_scoring, icpc_solutions, icpc_sources};
use crate::compare::{Comparison, IcpcRule};
use crate::execute::Machine;
use crate::files;
use crate::languages::Header;
use crate::problem::{About, Judging, Problem};
use crate::program::Recipe;
use crate::tools::{
    CheckerProgram, Convention, Interactor, Scores, SolutionProgram, Tool, Tools,
    ValidatorPrograms, files_of,
};
use crate::tree::NamedFile;

pub const DESCRIPTION: &str = "problem.yaml";
const PYTHON_MAINS: [&str; 2] = ["__main__.py", "main.py"];

pub struct Icpc {
    pub folder: PathBuf,
    /// Where its programs are read from.
    sources: PathBuf,
    description: Description,
}

impl Icpc {
    pub fn read(folder: &Path, machine: &Machine) -> Result<Self> {
        let description = Description::read(&folder.join(DESCRIPTION))?;
        for (name, feature) in [
            ("graders", "custom graders"),
            ("static_validator", "static validators"),
        ] {
            if !entries(folder, &[name]).is_empty() {
                return Err(unsupported(&folder.join(name), feature));
            }
        }
        ensure!(
            folder.join("data").is_dir(),
            "{} has no folder `data`; generate the package's cases with its own tools first",
            folder.display()
        );
        let sources = icpc_sources::sources(folder, &description.constants, machine)?;
        Ok(Self {
            folder: folder.to_owned(),
            sources,
            description,
        })
    }

    /// The files that are included for all languages.
    pub fn settings(&self) -> Table {
        let included = entries(&self.sources, &["include/default"]);
        let provided: Vec<String> = included
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        Table::from_iter((!provided.is_empty()).then(|| ("provide".to_owned(), provided.into())))
    }

    /// The recipe for each language whose included files replace the default ones.
    pub fn recipes_by_language(&self, usual: &Recipe) -> Result<BTreeMap<String, Recipe>> {
        let mut recipes = BTreeMap::new();
        for folder in entries(&self.sources, &["include"])
            .iter()
            .filter(|path| path.is_dir())
        {
            let mut recipe = Recipe {
                provided: files_of(folder)?,
                ..usual.clone()
            };
            let language = match files::name_of(folder).as_str() {
                "python3" | "default" => "python".to_owned(),
                other => other.to_owned(),
            };
            // Only its name shows that a Python file starts the program.
            let main = PYTHON_MAINS
                .iter()
                .find_map(|name| recipe.provided.iter().find(|own| own.name == *name));
            recipe
                .drivers
                .extend(main.filter(|_| language == "python").cloned());
            recipes.insert(language, recipe);
        }
        Ok(recipes)
    }

    pub fn files_for_judging(&self) -> Result<Vec<NamedFile>> {
        let named = |name: String| NamedFile {
            path: self.folder.join(&name),
            name,
        };
        let settings = [DESCRIPTION, "data/testdata.yaml", "data/test_group.yaml"];
        let mut files: Vec<_> = settings.map(|name| named(name.to_owned())).into();
        files.retain(|file| file.path.is_file());
        for folder in [
            "data/sample",
            "include",
            "output_validator",
            "output_validators",
        ] {
            let inside = self
                .folder
                .join(folder)
                .is_dir()
                .then(|| files_of(&self.folder.join(folder)))
                .transpose()?;
            let needed = inside
                .into_iter()
                .flatten()
                .filter(|file| folder != "data/sample" || file.name.ends_with(".yaml"));
            files.extend(needed.map(|file| named(format!("{folder}/{}", file.name))));
        }
        Ok(files)
    }

    pub fn open(&self, named: Problem, recipe: &Recipe, tools: &Tools) -> Result<Problem> {
        let Self {
            folder,
            sources,
            description,
        } = self;
        let path = folder.join(DESCRIPTION);
        let limits = description.problem_limits(&path)?;
        let is_interactive = description.is("interactive");
        let output_validators = self.output_validators(tools)?;
        ensure!(
            !(description.is("custom") || is_interactive) || !output_validators.is_empty(),
            "{} asks for an output validator, and the package has none",
            path.display()
        );
        let groups = Groups::read(&folder.join("data"))?;
        let judging_of = |name: &str| {
            let arguments = [
                words(&description.validator_flags),
                groups.output_validator_arguments(name),
            ]
            .concat();
            self.judging(&output_validators, arguments)
                .with_context(|| format!("in the package's flags for data/{name}"))
        };
        let solutions =
            icpc_solutions::declared(&sources.join("submissions"), description.is_legacy())?;
        let accepted = entries(sources, &["submissions/accepted"])
            .into_iter()
            .filter(|_| !is_interactive);
        let solution = accepted
            .flat_map(|path| tools.open_as_handed_in("solution", &path, recipe))
            .next();
        let mut caveats = description.caveats();
        let validator = self.input_validators(&groups, tools, &mut caveats);
        let is_legacy = description.is_legacy() || groups.has_legacy_scoring();
        if description.is("scoring") && !is_legacy {
            caveats.extend(icpc_scoring::uneven_total(&groups));
        }
        Ok(Problem {
            about: self.about(named.about.clone())?,
            limits,
            judging: judging_of("")?,
            judging_by_name: groups
                .names()
                .map(|name| Ok((name.clone(), judging_of(name)?)))
                .collect::<Result<_>>()?,
            arguments_by_name: groups.arguments(),
            reference: solution.map(|tool| Arc::new(SolutionProgram::of(tool)) as _),
            validator: validator.map(|validators| Arc::new(validators) as _),
            solutions,
            caveats,
            scoring: description.is("scoring").then(|| {
                Arc::new(PackageScoring {
                    groups,
                    is_legacy,
                    has_scores: description.is("score"),
                }) as _
            }),
            ..named
        })
    }

    fn output_validators(&self, tools: &Tools) -> Result<Vec<Arc<Tool>>> {
        let single = self.sources.join("output_validator");
        let paths = match single.is_dir() {
            _ if self.description.is_legacy() && !self.description.is("custom") => Vec::new(),
            true => vec![single],
            false => programs(&self.sources, &["output_validators"]),
        };
        paths
            .iter()
            .map(|path| tools.open("output validator", path))
            .collect()
    }

    /// One that cannot run here only costs a check of the inputs.
    fn input_validators(
        &self,
        groups: &Groups,
        tools: &Tools,
        caveats: &mut Vec<String>,
    ) -> Option<ValidatorPrograms> {
        let paths = programs(
            &self.sources,
            &["input_validators", "input_format_validators"],
        );
        let mut found = Vec::new();
        for path in &paths {
            match tools.open("input validator", path) {
                Ok(tool) => found.push(tool),
                Err(_) => caveats.push(format!(
                    "the input validator {} cannot run here, so it checks no input",
                    files::name_of(path)
                )),
            }
        }
        let is_present = !found.is_empty();
        // Their arguments differ from group to group, and an input alone has no group.
        if groups.has_input_validator_arguments() {
            found.clear();
        }
        is_present.then_some(ValidatorPrograms {
            tools: found,
            accepting: &[42],
            are_optional: true,
        })
    }

    fn judging(&self, validators: &[Arc<Tool>], arguments: Vec<String>) -> Result<Judging> {
        let description = &self.description;
        let scores = match description.is_legacy() {
            true if description.is("score") => Scores::Required,
            false if description.is("scoring") => Scores::Allowed,
            _ => Scores::Forbidden,
        };
        Ok(match validators {
            [] => Judging::Compare(Comparison::Icpc(IcpcRule::from_flags(&arguments)?)),
            [tool, ..] if description.is("interactive") => Judging::Play(Arc::new(Interactor {
                tool: tool.clone(),
                arguments,
                scores,
            })),
            tools => Judging::Check(Arc::new(CheckerProgram {
                tools: tools.to_vec(),
                convention: Convention::Kattis,
                arguments,
                scores,
                time: Duration::from_secs_f64(description.limits.validation_time.unwrap_or(60.0)),
            })),
        })
    }

    fn about(&self, of_folder: About) -> Result<About> {
        let name = &self.description.name;
        let is_text = |path: &PathBuf| {
            path.extension()
                .is_some_and(|end| end == "md" || end == "tex")
        };
        let statement = entries(&self.sources, &["statement", "problem_statement"])
            .into_iter()
            .find(is_text);
        Ok(About {
            title: name
                .as_str()
                .or_else(|| name["en"].as_str())
                .map_or(of_folder.title, str::to_owned),
            statement: statement
                .map(|path| files::read_document(&path))
                .transpose()?
                .unwrap_or_default(),
            ..of_folder
        })
    }
}

/// What lies in any of these folders of the package.
fn entries(package: &Path, folders: &[&str]) -> Vec<PathBuf> {
    folders
        .iter()
        .flat_map(|name| files::entries(&package.join(name)).unwrap_or_default())
        .collect()
}

fn programs(package: &Path, folders: &[&str]) -> Vec<PathBuf> {
    const NOT_PROGRAMS: &[&str] = &["ctd", "viva", "md"];
    let mut paths = entries(package, folders);
    paths.retain(|path| {
        !Header::is_at(path)
            && !path
                .extension()
                .is_some_and(|end| NOT_PROGRAMS.iter().any(|other| end == *other))
    });
    paths
}
