//! `fleetgrade.toml`, and the settings that flags and problems share with it.

mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use crate::compile::{LanguageSettings, Languages};
use crate::files;
use crate::sandbox::Sandbox;
pub use values::{Convention, Fraction, MaxScore, Mebibytes, Mode, Percent, Points, Seconds, Transport};

pub const FILE_NAME: &str = "fleetgrade.toml";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub format: Option<u32>,
    pub problem: Option<String>,
    pub time_limit: Option<Seconds>,
    pub memory_limit: Option<Mebibytes>,
    pub output_limit: Option<Mebibytes>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub compare: Option<Mode>,
    pub tolerance: Option<Fraction>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub sandbox: Option<Sandbox>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub transport: Option<Transport>,
    pub run_all: bool,
    pub any_edition: bool,
    pub no_shrink: bool,

    pub max_score: Option<MaxScore>,
    pub pe_credit: Option<Fraction>,
    pub late_penalty: Option<Percent>,
    /// The weight of the cases that each pattern names.
    pub weights: BTreeMap<String, Points>,
    pub groups: Vec<Group>,
    /// The part of the mark that wins against each opponent give.
    pub wins: BTreeMap<String, Percent>,

    /// Each student's entry file, where there are several programs.
    pub entries: BTreeMap<String, String>,
    pub languages: BTreeMap<String, LanguageSettings>,

    pub name: Option<String>,
    pub statement: Option<PathBuf>,
    pub solution: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub checker_convention: Option<Convention>,
    pub wrong_solutions: Option<PathBuf>,

    /// The file that these came from.
    #[serde(skip)]
    pub path: PathBuf,
}

/// Cases that pay only if all of them pass.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: String,
    pub cases: Vec<String>,
    pub points: Points,
}

impl Settings {
    pub fn read(path: &Path) -> Result<Self> {
        let document = files::read_document(path)?;
        let locate = |error: toml::de::Error| {
            let before = document.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            anyhow!("{}:{line}: {}; correct or remove that line", path.display(), error.message().trim_end())
        };
        // A newer format may have keys that this one would call unknown.
        let table: toml::Table = document.parse().map_err(locate)?;
        if let Some(format) = table.get("format").and_then(toml::Value::as_integer) {
            files::check_format(path, u32::try_from(format).unwrap_or(u32::MAX), FORMAT)?;
        }
        let settings = Self { path: path.to_owned(), ..toml::from_str(&document).map_err(locate)? };
        ensure!(
            settings.checker.is_none() || (settings.compare.is_none() && settings.tolerance.is_none()),
            "{}: a `checker` replaces `compare` and `tolerance`; keep one or the other",
            path.display()
        );
        Ok(settings)
    }

    /// The settings file in a folder, if it has one.
    pub fn beside(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        path.exists().then(|| Self::read(&path)).transpose()
    }

    pub fn folder(&self) -> &Path {
        files::folder_of(&self.path)
    }

    pub fn defines_problem(&self) -> bool {
        self.solution.is_some()
            || self.checker.is_some()
            || self.validator.is_some()
            || self.generator.is_some()
    }

    pub fn change_languages(&self, languages: &mut Languages) -> Result<()> {
        languages.change(&self.languages, self.folder()).with_context(|| self.path.display().to_string())
    }

    /// These settings, with `base` filling in what they leave open.
    pub fn over(self, base: Self) -> Self {
        let own_scheme = !self.weights.is_empty() || !self.groups.is_empty();
        let (weights, groups) =
            if own_scheme { (self.weights, self.groups) } else { (base.weights, base.groups) };
        Self {
            problem: self.problem.or(base.problem),
            time_limit: self.time_limit.or(base.time_limit),
            memory_limit: self.memory_limit.or(base.memory_limit),
            output_limit: self.output_limit.or(base.output_limit),
            compare: self.compare.or(base.compare),
            tolerance: self.tolerance.or(base.tolerance),
            sandbox: self.sandbox.or(base.sandbox),
            transport: self.transport.or(base.transport),
            run_all: self.run_all || base.run_all,
            any_edition: self.any_edition || base.any_edition,
            no_shrink: self.no_shrink || base.no_shrink,
            max_score: self.max_score.or(base.max_score),
            pe_credit: self.pe_credit.or(base.pe_credit),
            late_penalty: self.late_penalty.or(base.late_penalty),
            weights,
            groups,
            wins: base.wins.into_iter().chain(self.wins).collect(),
            entries: base.entries.into_iter().chain(self.entries).collect(),
            path: if self.path.as_os_str().is_empty() { base.path } else { self.path },
            ..Self::default()
        }
    }
}
