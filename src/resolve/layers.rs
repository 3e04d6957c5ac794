//! The flags and each settings file are layers. A key comes from the nearest layer that has it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use toml::{Table, Value};

use super::settings::Settings;
use crate::cases::SETTINGS_FILE;
use crate::files;
use crate::languages::Languages;

const FORMAT: u32 = 1;

/// Keys that answer one question: a nearer layer with the first sets aside the others of farther layers.
const REPLACES: &[(&str, &[&str])] = &[
    ("weights", &["weights", "groups"]),
    ("groups", &["weights", "groups"]),
    ("checker", &["compare", "tolerance", "extract"]),
    ("compare", &["checker", "checker-convention"]),
];

#[derive(Clone)]
pub struct Layer {
    /// `None` for the flags.
    pub path: Option<PathBuf>,
    /// What this layer alone says.
    pub settings: Settings,
    table: Table,
}

impl Layer {
    /// A switch that is off was not given.
    pub fn of_flags(mut table: Table) -> Result<Self> {
        table.retain(|_, value| value.as_bool() != Some(false));
        Self::of_table(None, table)
    }

    pub fn of_table(path: Option<PathBuf>, table: Table) -> Result<Self> {
        Ok(Self {
            path,
            settings: table.clone().try_into()?,
            table,
        })
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read_document(path)?)
    }

    /// The settings file in a folder, if it has one.
    pub fn beside(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(SETTINGS_FILE);
        path.exists().then(|| Self::read(&path)).transpose()
    }

    fn parse(path: &Path, document: &str) -> Result<Self> {
        let locate = |error: toml::de::Error| {
            let before = document
                .get(..error.span().map_or(0, |span| span.start))
                .unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            let remedy = match error.message().contains("escape") {
                true => "put text with backslashes in single quotes",
                false => "correct or remove that line",
            };
            anyhow!(
                "{}:{line}: {}; {remedy}",
                path.display(),
                error.message().trim_end()
            )
        };
        // A newer format may have keys that this one would call unknown.
        let mut table: Table = document.parse().map_err(locate)?;
        if let Some(format) = table.get("format").and_then(Value::as_integer) {
            files::check_format(path, u32::try_from(format).unwrap_or(u32::MAX), FORMAT)?;
        }
        let settings: Settings = toml::from_str(document).map_err(locate)?;
        ensure!(
            settings.checker.is_none()
                || (settings.compare.is_none() && settings.tolerance.is_none()),
            "{}: a `checker` replaces `compare` and `tolerance`; keep one or the other",
            path.display()
        );
        table.retain(|_, value| !value.as_table().is_some_and(Table::is_empty));
        Ok(Self {
            path: Some(path.to_owned()),
            settings,
            table,
        })
    }

    pub fn without(mut self, keys: &[&str]) -> Result<Self> {
        self.table.retain(|key, _| !keys.contains(&key));
        Ok(Self {
            settings: self.table.clone().try_into()?,
            ..self
        })
    }

    /// Where its paths start from.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().map_or(Path::new(""), files::folder_of)
    }
}

/// The nearest first.
pub struct Layers(pub Vec<Layer>);

impl Layers {
    pub fn has(&self, layer: &Layer) -> bool {
        let is_it = |own: &Layer| {
            own.path
                .as_ref()
                .zip(layer.path.as_ref())
                .is_some_and(|(a, b)| files::is_same(a, b))
        };
        self.0.iter().any(is_it)
    }

    pub fn merged(&self) -> Result<Settings> {
        let (mut merged, mut origins) = (Table::new(), std::collections::BTreeMap::new());
        for layer in self.0.iter().rev() {
            for (_, replaced) in REPLACES
                .iter()
                .filter(|(key, _)| layer.table.contains_key(*key))
            {
                merged.retain(|key, _| !replaced.contains(&key));
            }
            for (key, value) in layer.table.clone() {
                origins.insert(key.clone(), layer.path.clone());
                match (merged.get_mut(&key), value) {
                    (Some(Value::Table(farther)), Value::Table(nearer)) => farther.extend(nearer),
                    (_, value) => drop(merged.insert(key, value)),
                }
            }
        }
        origins.retain(|key, _| merged.contains_key(key));
        Ok(Settings {
            origins,
            table: merged.clone(),
            ..merged.try_into()?
        })
    }

    /// Each layer changes the table in turn, since flags add up and paths start from their own file.
    pub fn languages(&self) -> Result<Languages> {
        let mut languages = Languages::default();
        for layer in self.0.iter().rev() {
            let file = || layer.path.clone().unwrap_or_default().display().to_string();
            languages
                .change(&layer.settings.languages, layer.folder())
                .with_context(file)?;
        }
        Ok(languages)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(flags: &str, near: &str, far: &str) -> Settings {
        let file = |path: &str, text| Layer::parse(Path::new(path), text).unwrap();
        let flags = Layer::of_flags(flags.parse().unwrap()).unwrap();
        Layers(vec![
            flags,
            file("cases/fleetgrade.toml", near),
            file("week/fleetgrade.toml", far),
        ])
        .merged()
        .unwrap()
    }

    #[test]
    fn the_nearest_layer_wins_even_when_it_says_false() {
        let far = "run-all = true\nno-shrink = true\ntime-limit = 3\nmax-score = 10";
        let settings = merged(
            "no-shrink = false\ntime-limit = 1",
            "run-all = false\ntime-limit = 2",
            far,
        );
        assert_eq!((settings.run_all, settings.no_shrink), (false, true));
        assert_eq!(
            (
                settings.time_limit.unwrap().0,
                settings.max_score.unwrap().0
            ),
            (1.0, 10.0)
        );
        assert!(settings.is_from_flags("time-limit") && !settings.is_from_flags("max-score"));
    }

    #[test]
    fn a_path_starts_from_the_file_that_gave_it() {
        let settings = merged(
            "",
            "checker = 'check.c'",
            "solution = 'solution.c'\nchecker = 'old.c'",
        );
        assert_eq!(
            settings.path("checker", &settings.checker).unwrap(),
            Path::new("cases/check.c")
        );
        assert_eq!(
            settings.path("solution", &settings.solution).unwrap(),
            Path::new("week/solution.c")
        );
    }

    #[test]
    fn a_nearer_answer_to_one_question_replaces_all_of_a_farther_one() {
        let checked = "checker = 'check.c'";
        assert!(merged("", checked, "tolerance = 0.1").tolerance.is_none());
        assert!(merged("compare = 'tokens'", "", checked).checker.is_none());
        let far = "[weights]\na = 2\n[[groups]]\nname = 'g'\ncases = ['b']\npoints = 1\n[entries]\ns01 = 'a.c'";
        let settings = merged("", "[weights]\nc = 3\n[entries]\ns02 = 'b.c'", far);
        assert_eq!(
            (
                settings.weights.len(),
                settings.groups.len(),
                settings.entries.len()
            ),
            (1, 0, 2)
        );
    }
}
