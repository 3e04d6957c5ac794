//! A Jutge.org problem folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use toml::{Table, toml};

use super::jutge_handler::{Checker, Handler};
use super::unsupported::unsupported;
use super::yaml::as_text;
use crate::compare::Comparison;
use crate::execute::Machine;
use crate::files;
use crate::problem::{
    About, DeclaredSolution, Expectation, Judging, Part, Problem, ProblemLimits, TimeLimit,
};
use crate::program::Recipe;
use crate::tools::{
    CheckerProgram, Convention, Scores, SolutionProgram, Tools, files_in_use, files_of,
};
use crate::tree::NamedFile;
use crate::verdict::Verdict;

pub const HANDLER: &str = "handler.yml";
const EXTENSIONS: [(&str, &str); 7] = [
    ("C++", "cc"),
    ("C++", "cpp"),
    ("C", "c"),
    ("Java", "java"),
    ("Python3", "py"),
    ("Python", "py"),
    ("Rust", "rs"),
];
const RUNS_INPUT: &str = "__import__('builtins').exec(__import__('sys').stdin.read())\n";

pub struct Jutge {
    /// That of one language, where there is one for each.
    pub folder: PathBuf,
    handler: Handler,
    drivers: Vec<PathBuf>,
    caveats: Vec<String>,
}

pub fn is_jutge(folder: &Path) -> bool {
    folder.join(HANDLER).is_file()
        || folder.extension().is_some_and(|end| end == "pbm")
        || !translations(folder).is_empty()
}

/// English first.
fn translations(folder: &Path) -> Vec<PathBuf> {
    ["en", "ca", "es", "fr", "de"]
        .iter()
        .map(|name| folder.join(name))
        .filter(|own| own.join(HANDLER).is_file())
        .collect()
}

impl Jutge {
    pub fn read(given: &Path, machine: &Machine) -> Result<Self> {
        let translations = if given.join(HANDLER).is_file() {
            Vec::new()
        } else {
            translations(given)
        };
        let folder = translations
            .first()
            .map_or(given, PathBuf::as_path)
            .to_owned();
        let caveats = Vec::from_iter((translations.len() > 1).then(|| {
            format!(
                "the problem has a folder for each language, and `{}` is used; --problem can name another",
                files::name_of(&folder)
            )
        }));
        let handler = Handler::read(&folder.join(HANDLER))?;
        let mut drivers = if handler.has_own_main() {
            sources_named(&folder, "main")
        } else {
            Vec::new()
        };
        if handler.runs_its_input() {
            let own = files::read_document(&folder.join("judge.py")).unwrap_or_default();
            drivers = vec![
                machine
                    .workspace()?
                    .lasting_folder()?
                    .join("run_the_input.py"),
            ];
            std::fs::write(&drivers[0], format!("{own}\n{RUNS_INPUT}"))?;
        }
        ensure!(
            !handler.has_own_main() || !drivers.is_empty(),
            "{} has a `source_modifier` and no main.cc or the like; add it",
            folder.display()
        );
        Ok(Self {
            folder,
            handler,
            drivers,
            caveats,
        })
    }

    pub fn settings(&self) -> Table {
        let c = toml! { flags = "-D_JUDGE_ -DNDEBUG" };
        let cpp = if self.handler.compilers == "P1++" {
            toml! { preset = "P1++" }
        } else {
            c.clone()
        };
        let mut languages =
            Table::from_iter([("c".to_owned(), c.into()), ("cpp".to_owned(), cpp.into())]);
        let (factors, constants) = (self.handler.time_factors(), self.handler.time_constants());
        for (name, speed) in [("java", 1), ("python", 2)] {
            // The least multiple of the fast languages' limit that is never below Jutge's.
            let multiplier = (factors[speed] / factors[0]).max(constants[speed] / constants[0]);
            if multiplier.is_finite() && multiplier > 1.0 {
                languages.insert(
                    name.to_owned(),
                    toml! { time-multiplier = multiplier }.into(),
                );
            }
        }
        let mut settings = toml! { languages = languages };
        if !self.drivers.is_empty() {
            let drivers: Vec<String> = self
                .drivers
                .iter()
                .map(|path| path.display().to_string())
                .collect();
            settings.extend(toml! {
                driver = drivers
                join-driver = true
            });
        }
        settings
    }

    pub fn files_for_judging(&self) -> Result<Vec<NamedFile>> {
        let mut paths = vec![self.folder.join(HANDLER), self.folder.join("judge.py")];
        paths.extend(
            self.drivers
                .iter()
                .filter(|path| path.starts_with(&self.folder))
                .cloned(),
        );
        paths.retain(|path| path.is_file());
        let mut files: Vec<_> = paths
            .into_iter()
            .map(|path| NamedFile {
                name: files::name_of(&path),
                path,
            })
            .collect();
        if let Checker::Program(name) = self.handler.checker(&self.folder.join(HANDLER))? {
            files.extend(files_in_use(&self.folder.join(name))?);
        }
        Ok(files)
    }

    pub fn open(&self, named: Problem, recipe: &Recipe, tools: &Tools) -> Result<Problem> {
        let Self {
            folder, handler, ..
        } = self;
        let judging = match handler.checker(&folder.join(HANDLER))? {
            Checker::Rule(rule) => Judging::Compare(Comparison::Jutge(rule)),
            Checker::Program(name) => Judging::Check(Arc::new(CheckerProgram {
                tools: vec![tools.open("checker", &folder.join(name))?],
                convention: Convention::Jutge,
                arguments: Vec::new(),
                scores: Scores::Forbidden,
                time: Duration::from_secs_f64(
                    handler.external_timeout.unwrap_or(5.0).clamp(1.0, 1e6),
                ),
            })),
        };
        let sources = sources_named(folder, "solution");
        let language = handler.solution.as_deref().unwrap_or("C++");
        let is_stated = |path: &&PathBuf| {
            EXTENSIONS.iter().any(|(name, end)| {
                *name == language && path.extension().is_some_and(|own| own == *end)
            })
        };
        let main = sources.iter().find(is_stated).or(sources.first());
        let solution = main
            .map(|path| tools.open_as_handed_in("solution", path, recipe))
            .transpose()?;
        let declared = |path: &PathBuf| {
            anyhow::Ok(DeclaredSolution {
                expectations: vec![Expectation {
                    permitted: vec![Verdict::Ac],
                    ..Expectation::default()
                }],
                sets_time_limit: Some(path) == main,
                ..DeclaredSolution::new(files::name_of(path), files_of(path)?)
            })
        };
        let entries = files::entries(folder)?;
        let is_statement = |entry: &&PathBuf| {
            files::name_of(entry).starts_with("problem.") && files::name_of(entry).ends_with(".tex")
        };
        let statement = entries
            .iter()
            .find(is_statement)
            .map(|path| files::read_document(path))
            .transpose()?;
        let derived = TimeLimit::FromSolutions {
            factor: handler.time_factors()[0],
            margin: handler.time_constants()[0],
            step: 1.0,
        };
        Ok(Problem {
            about: About {
                statement: statement.unwrap_or_default(),
                ..named.about
            },
            limits: ProblemLimits {
                time: if solution.is_some() {
                    derived
                } else {
                    named.limits.time
                },
                memory_mib: most_memory(&entries)?.max(named.limits.memory_mib),
                ..named.limits
            },
            judging,
            solutions: sources.iter().map(declared).collect::<Result<_>>()?,
            reference: solution.map(|tool| Arc::new(SolutionProgram::of(tool)) as _),
            caveats: self.caveats.clone(),
            ..named
        })
    }
}

fn sources_named(folder: &Path, stem: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = EXTENSIONS
        .iter()
        .map(|(_, end)| folder.join(format!("{stem}.{end}")))
        .filter(|path| path.is_file())
        .collect();
    paths.dedup();
    paths
}

/// The most that any `.ops` file grants. Jutge's own driver overrules their time and output for a student.
fn most_memory(entries: &[PathBuf]) -> Result<f64> {
    let mut most: f64 = 0.0;
    for path in entries
        .iter()
        .filter(|entry| entry.extension().is_some_and(|end| end == "ops"))
    {
        for option in files::read_document(path)?.split_whitespace() {
            match option.split_once('=').unwrap_or((option, "")) {
                ("--maxtime" | "--maxoutput" | "--maxfiles" | "--maxprocs", _) => {}
                ("--maxmem", value) => {
                    let size = value
                        .split(':')
                        .next()
                        .and_then(|own| own.parse().ok())
                        .filter(|own| (1.0..1e6).contains(own));
                    most = most.max(size.with_context(|| {
                        format!("{}:1: expected megabytes after --maxmem=", path.display())
                    })?);
                }
                (other, _) => return Err(unsupported(path, &format!("the option `{other}`"))),
            }
        }
    }
    Ok(most)
}

/// The parts in the `scores.yml` of a folder of cases, if it has one.
pub fn jutge_parts(folder: &Path, case_names: &[&str]) -> Result<Option<Vec<Part>>> {
    #[derive(Deserialize)]
    struct Score {
        part: Value,
        prefix: Value,
        points: f64,
    }
    let path = folder.join("scores.yml");
    let part = |score: Score| {
        let (name, prefix) = (as_text(&score.part), as_text(&score.prefix));
        let cases: Vec<usize> = (0..case_names.len())
            .filter(|&at| case_names[at].starts_with(&prefix))
            .collect();
        ensure!(
            !cases.is_empty(),
            "{}: no case starts with `{prefix}`; correct the prefix of {name}",
            path.display()
        );
        ensure!(
            (0.0..1e9).contains(&score.points),
            "{}: the points of {name} must be 0 or more",
            path.display()
        );
        Ok(Part::of(&name, score.points, cases))
    };
    let parts = files::read_yaml::<Vec<Score>>(&path)?
        .into_iter()
        .map(part)
        .collect::<Result<Vec<_>>>()?;
    Ok(Some(parts).filter(|parts| !parts.is_empty()))
}
