//! Reads settings files, and merges them with the command line's flags.
//!
//! The flags are one *layer*, and each file is another. A layer that takes precedence is called
//! *nearer*. The flags are the nearest layer, and a file is nearer than the files that it builds
//! on. A key takes its value from the nearest layer that sets it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};

use super::case_tables::CaseTables;
use super::rubric::check_rubric;
use super::settings::Settings;
use super::toml_errors::explain_toml_error;
use crate::cases::SETTINGS_FILE;
use crate::files;
use crate::languages::Languages;

/// The newest `format` of a settings file that this release can read.
const NEWEST_FORMAT: u32 = 1;

/// Keys that are alternatives. A layer that sets the key on the left discards whatever farther
/// layers gave for the keys on the right.
///
/// `weights` also discards itself. Otherwise the `[weights]` tables of two layers would be joined,
/// as other tables are, and the nearer table is meant to replace the farther one.
const KEYS_REPLACED_BY: &[(&str, &[&str])] = &[
    ("weights", &["weights", "groups"]),
    ("groups", &["weights", "groups"]),
    ("rubric", &["rubric"]),
    ("checker", &["compare", "tolerance", "extract"]),
    ("compare", &["checker", "checker-convention"]),
];

/// The settings of one file, or of the flags.
#[derive(Clone)]
pub struct Layer {
    /// The file that was read, or `None` for the flags.
    pub path: Option<PathBuf>,
    /// What this layer alone says.
    pub settings: Settings,
    /// The same settings as raw TOML, which is the form in which layers are merged.
    table: Table,
}

impl Layer {
    /// Turns flags into a layer. A switch that is off is left out, so that it cannot override a
    /// file.
    pub fn from_flags(mut flags: Table) -> Result<Self> {
        flags.retain(|_, value| value.as_bool() != Some(false));
        Self::from_table(None, flags)
    }

    pub fn from_table(path: Option<PathBuf>, table: Table) -> Result<Self> {
        Ok(Self {
            path,
            settings: table.clone().try_into()?,
            table,
        })
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read_document(path)?)
    }

    /// Reads the folder's `fleetgrade.toml`, if it has one.
    pub fn read_in_folder(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(SETTINGS_FILE);
        if !path.exists() {
            return Ok(None);
        }
        Ok(Some(Self::read(&path)?))
    }

    fn parse(path: &Path, document: &str) -> Result<Self> {
        let explain = |error| explain_toml_error(&error, path, document);

        // The format is checked before the keys, since a newer format may have keys that this
        // release would report as unknown.
        let mut table: Table = document.parse().map_err(explain)?;
        if let Some(format) = table.get("format").and_then(Value::as_integer) {
            // A number that does not fit is treated as a format that is too new.
            let format = u32::try_from(format).unwrap_or(u32::MAX);
            files::check_format(path, format, NEWEST_FORMAT)?;
        }

        let mut settings: Settings = toml::from_str(document).map_err(explain)?;
        settings.cases.locate(path, document)?;
        check_rubric(&settings).with_context(|| path.display().to_string())?;
        let sets_comparison = settings.compare.is_some() || settings.tolerance.is_some();
        ensure!(
            settings.checker.is_none() || !sets_comparison,
            "{}: a `checker` replaces `compare` and `tolerance`; keep one or the other",
            path.display()
        );

        // A heading with nothing under it, such as `[weights]`, sets nothing.
        table.retain(|_, value| !value.as_table().is_some_and(Table::is_empty));
        Ok(Self {
            path: Some(path.to_owned()),
            settings,
            table,
        })
    }

    /// Returns this layer without the given keys.
    pub fn without_keys(mut self, keys: &[&str]) -> Result<Self> {
        self.table.retain(|key, _| !keys.contains(&key));
        Self::from_table(self.path, self.table)
    }

    /// The folder that this layer's relative paths start from.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().map_or(Path::new(""), files::folder_of)
    }

    /// Whether this layer sets the key, or an alternative to it.
    fn has_key_replaced_by(&self, key: &str) -> bool {
        let alternatives = KEYS_REPLACED_BY
            .iter()
            .filter(|(replacing_key, _)| *replacing_key == key)
            .flat_map(|(_, replaced_keys)| *replaced_keys);
        let mut replaced_keys = alternatives.chain([&key]);
        replaced_keys.any(|replaced_key| self.table.contains_key(*replaced_key))
    }

    /// A file may write `2` where a flag gives `2.0`.
    fn has_value(&self, key: &str, value: &Value) -> bool {
        match self.table.get(key) {
            Some(Value::Integer(number)) => value.as_float() == Some(*number as f64),
            written_value => written_value == Some(value),
        }
    }

    fn is_same_file(&self, other_layer: &Self) -> bool {
        match (&self.path, &other_layer.path) {
            (Some(path), Some(other_path)) => files::is_same_file(path, other_path),
            _ => false,
        }
    }
}

/// All the layers that apply to one problem.
pub struct Layers {
    nearest_first: Vec<Layer>,
}

impl Layers {
    /// Starts with the flags, which are always the nearest layer.
    pub fn from_flags(flags: &Table) -> Result<Self> {
        Ok(Self {
            nearest_first: vec![Layer::from_flags(flags.clone())?],
        })
    }

    /// Adds a layer that every existing layer overrides.
    pub fn add_with_lowest_priority(&mut self, layer: Layer) {
        self.nearest_first.push(layer);
    }

    /// Adds a layer that only the flags override.
    pub fn add_after_flags(&mut self, layer: Layer) {
        let index_after_flags = 1;
        self.nearest_first.insert(index_after_flags, layer);
    }

    /// Whether one of the layers was read from the same file as `other_layer`.
    pub fn contains(&self, other_layer: &Layer) -> bool {
        self.nearest_first
            .iter()
            .any(|layer| layer.is_same_file(other_layer))
    }

    /// Merges the layers, and records which file gave each key.
    pub fn merge(&self) -> Result<Settings> {
        let mut merged_table = Table::new();
        let mut origins = BTreeMap::new();
        let mut cases = CaseTables::default();
        for layer in self.farthest_first() {
            cases.override_with(&layer.settings.cases);
            remove_replaced_keys(&mut merged_table, layer);
            for (key, value) in layer.table.clone() {
                origins.insert(key.clone(), layer.path.clone());
                merge_value(&mut merged_table, key, value);
            }
        }
        origins.retain(|key, _| merged_table.contains_key(key));

        let mut settings: Settings = merged_table.clone().try_into()?;
        settings.cases = cases;
        settings.origins = origins;
        settings.table = merged_table;
        let mut file_settings = self.nearest_first.iter().map(|layer| &layer.settings);
        let with_rubric = file_settings.find(|found| !found.rubric.is_empty());
        settings.max_score_beside_rubric = with_rubric.and_then(|found| found.max_score);
        settings.files_hidden_by_flags = self.files_hidden_by_flags();
        Ok(settings)
    }

    fn files_hidden_by_flags(&self) -> BTreeMap<String, PathBuf> {
        let mut files_by_flag = BTreeMap::new();
        let flags = &self.nearest_first[0].table;
        for (flag, value) in flags {
            let mut file_layers = self.nearest_first[1..].iter();
            if let Some(layer) = file_layers.find(|layer| layer.has_key_replaced_by(flag))
                && !layer.has_value(flag, value)
                && let Some(path) = &layer.path
            {
                files_by_flag.insert(flag.clone(), path.clone());
            }
        }
        files_by_flag
    }

    /// Applies each layer's `[languages]` to the default languages, from the farthest layer on.
    ///
    /// `merge` cannot do this, for two reasons. The compiler flags of all layers are added
    /// together, where `merge` would keep only the nearest. And each relative path must start from
    /// the folder of the file that gave it.
    pub fn languages(&self) -> Result<Languages> {
        let mut languages = Languages::default();
        for layer in self.farthest_first() {
            let file = layer.path.clone().unwrap_or_default();
            languages
                .apply_settings(&layer.settings.languages, layer.folder())
                .with_context(|| file.display().to_string())?;
        }
        Ok(languages)
    }

    fn farthest_first(&self) -> impl Iterator<Item = &Layer> {
        self.nearest_first.iter().rev()
    }
}

/// Removes the keys for which the nearer layer sets an alternative.
fn remove_replaced_keys(merged_table: &mut Table, nearer_layer: &Layer) {
    for (replacing_key, replaced_keys) in KEYS_REPLACED_BY {
        if nearer_layer.table.contains_key(*replacing_key) {
            merged_table.retain(|key, _| !replaced_keys.contains(&key));
        }
    }
}

/// Sets a key. Two tables, such as two `[entries]`, are joined; any other value is replaced.
fn merge_value(merged_table: &mut Table, key: String, nearer_value: Value) {
    match (merged_table.get_mut(&key), nearer_value) {
        (Some(Value::Table(farther)), Value::Table(nearer)) => farther.extend(nearer),
        (_, value) => {
            merged_table.insert(key, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Merges the flags, a near file in `cases/` and a far file in `week/`. Each is given as TOML.
    fn merge(flags: &str, near_file: &str, far_file: &str) -> Settings {
        let parse = |path: &str, text| Layer::parse(Path::new(path), text).unwrap();
        let mut layers = Layers::from_flags(&flags.parse().unwrap()).unwrap();
        layers.add_with_lowest_priority(parse("cases/fleetgrade.toml", near_file));
        layers.add_with_lowest_priority(parse("week/fleetgrade.toml", far_file));
        layers.merge().unwrap()
    }

    #[test]
    fn the_nearest_layer_wins() {
        let settings = merge("time-limit = 1", "time-limit = 2", "time-limit = 3");
        assert_eq!(settings.time_limit.unwrap().value(), 1.0);
        assert!(settings.is_from_flags("time-limit"));
    }

    #[test]
    fn a_key_that_only_the_farthest_layer_sets_is_kept() {
        let settings = merge("time-limit = 1", "time-limit = 2", "max-score = 10");
        assert_eq!(settings.max_score.unwrap().value(), 10.0);
        assert!(!settings.is_from_flags("max-score"));
    }

    #[test]
    fn a_nearer_file_can_turn_a_switch_off() {
        assert!(!merge("", "run-all = false", "run-all = true").run_all);
    }

    #[test]
    fn a_flag_that_is_off_does_not_override_a_file() {
        assert!(merge("no-shrink = false", "", "no-shrink = true").no_shrink);
    }

    #[test]
    fn a_path_starts_from_the_file_that_gave_it() {
        let far_file = "solution = 'solution.c'\nchecker = 'old.c'";
        let settings = merge("", "checker = 'check.c'", far_file);

        let checker = settings.checker_path().unwrap();
        let solution = settings.solution_path().unwrap();
        assert_eq!(checker, Path::new("cases/check.c"));
        assert_eq!(solution, Path::new("week/solution.c"));
    }

    #[test]
    fn a_nearer_checker_discards_a_farther_tolerance() {
        let settings = merge("", "checker = 'check.c'", "tolerance = 0.1");
        assert!(settings.tolerance.is_none());
    }

    #[test]
    fn a_nearer_comparison_discards_a_farther_checker() {
        let settings = merge("compare = 'tokens'", "", "checker = 'check.c'");
        assert!(settings.checker.is_none());
    }

    #[test]
    fn nearer_weights_discard_farther_weights_and_groups() {
        let far_file = "[weights]\na = 2\n[[groups]]\nname = 'g'\ncases = ['b']\npoints = 1";
        let settings = merge("", "[weights]\nc = 3", far_file);
        assert_eq!(settings.weights.len(), 1);
        assert_eq!(settings.groups.len(), 0);
    }

    #[test]
    fn the_entries_of_two_files_are_joined() {
        let settings = merge("", "[entries]\ns02 = 'b.c'", "[entries]\ns01 = 'a.c'");
        assert_eq!(settings.entries.len(), 2);
    }
}
