//! One `[languages.NAME]` table of the settings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::support::{Commands, Support};
use crate::files;

/// A compiler's options that take a file or a folder.
pub const PATH_OPTIONS: &[&str] = &["-I", "-L", "-isystem", "-iquote", "-idirafter", "-include"];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LanguageSettings {
    preset: Option<String>,
    extensions: Option<Vec<String>>,
    build: Option<Words>,
    flags: Option<Words>,
    run: Option<Words>,
    time_multiplier: Option<f64>,
    read: Vec<PathBuf>,
    class_path: Vec<PathBuf>,
    main_class: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
pub enum Words {
    Line(String),
    List(Vec<String>),
}

impl Words {
    pub fn split(&self) -> Result<Vec<String>> {
        match self {
            Self::Line(line) => {
                shlex::split(line).with_context(|| format!("a quote is not closed in `{line}`"))
            }
            Self::List(words) => Ok(words.clone()),
        }
    }

    /// As a command whose tool may be given by its way from `base`.
    fn command(&self, base: &Path) -> Result<Vec<String>> {
        let mut words = self.split()?;
        if let Some(tool) = words
            .first_mut()
            .filter(|tool| tool.contains('/') && !tool.contains('{'))
        {
            *tool = std::path::absolute(base.join(&tool))?.display().to_string();
        }
        Ok(words)
    }
}

impl LanguageSettings {
    /// Paths start from `base`.
    pub(super) fn apply(
        &self,
        commands: &mut Commands,
        support: &dyn Support,
        base: &Path,
    ) -> Result<()> {
        if let Some(name) = &self.preset {
            let build = support
                .preset(name)
                .context("the only preset is P1++, which belongs in [languages.cpp]")?;
            commands.build = Words::Line(build.to_owned()).split()?;
        }
        if let Some(build) = &self.build {
            commands.build = with_own_paths(build.command(base)?, base, &mut commands.read)?;
        }
        if let Some(run) = &self.run {
            commands.run = with_own_paths(run.command(base)?, base, &mut commands.read)?;
        }
        if let Some(flags) = &self.flags {
            add_flags(commands, flags.split()?, base)?;
        }
        if let Some(extensions) = &self.extensions {
            commands.extensions = extensions
                .iter()
                .map(|text| text.trim_start_matches('.').to_lowercase())
                .collect();
        }
        if commands.run.is_empty() && !commands.build.is_empty() {
            commands.run = vec!["{binary}".to_owned()];
        }
        if commands.extensions.is_empty() || commands.run.is_empty() {
            bail!(
                "a new language needs `extensions`, and `run` or `build`; built in are c, cpp, rust, java, python"
            );
        }
        commands.time_multiplier = self.time_multiplier.unwrap_or(commands.time_multiplier);
        ensure!(
            (0.1..=100.0).contains(&commands.time_multiplier),
            "`time-multiplier` must be from 0.1 to 100"
        );
        for path in &self.read {
            commands.read.push(readable(path, base)?);
        }
        for entry in &self.class_path {
            commands.class_path.extend(libraries(entry, base)?);
        }
        commands.main_class = self.main_class.clone().or(commands.main_class.take());
        Ok(())
    }
}

fn add_flags(commands: &mut Commands, flags: Vec<String>, base: &Path) -> Result<()> {
    let flags = with_own_paths(flags, base, &mut commands.read)?;
    if commands.flags_are_for_run {
        let after_interpreter = commands.run.len().min(1);
        commands
            .run
            .splice(after_interpreter..after_interpreter, flags);
        return Ok(());
    }
    ensure!(
        !commands.build.is_empty(),
        "`flags` are added to `build`, and there is none"
    );
    commands.build.extend(flags);
    Ok(())
}

/// Makes the teacher's folders and files that a command names readable, and findable from anywhere.
fn with_own_paths(
    mut words: Vec<String>,
    base: &Path,
    read: &mut Vec<PathBuf>,
) -> Result<Vec<String>> {
    let base = base.canonicalize()?;
    // A folder that the teacher does not have is one in each student's files.
    let own = |path: &str| {
        base.join(path)
            .canonicalize()
            .ok()
            .filter(|real| !base.starts_with(real))
    };
    for at in 0..words.len() {
        let follows_option = at > 0 && PATH_OPTIONS.contains(&words[at - 1].as_str());
        let word = words[at].clone();
        let option = if follows_option {
            Some("")
        } else {
            PATH_OPTIONS
                .iter()
                .copied()
                .find(|option| word.starts_with(option))
        };
        match option.and_then(|option| Some((option, own(&word[option.len()..])?))) {
            Some((option, path)) => {
                words[at] = format!("{option}{}", path.display());
                read.push(path);
            }
            None if word.starts_with('/') => read.extend(own(&word).filter(|path| path.is_file())),
            // A shell's script stays as it is, so only its absolute paths can work.
            None if word.contains(' ') => {
                let inner = shlex::split(&word).unwrap_or_default();
                let kept = inner
                    .into_iter()
                    .filter(|part| part.starts_with(['-', '/']) && !part.contains(' '));
                with_own_paths(kept.collect(), &base, read)?;
            }
            None => {}
        }
    }
    Ok(words)
}

fn readable(path: &Path, base: &Path) -> Result<PathBuf> {
    let real = base
        .join(path)
        .canonicalize()
        .with_context(|| format!("cannot find {}", base.join(path).display()))?;
    ensure!(
        real != base.canonicalize()?,
        "`{}` would let programs read the answers; name a folder inside it",
        path.display()
    );
    Ok(real)
}

/// One entry of a class path, where `lib/*` stands for the jars in `lib`.
fn libraries(entry: &Path, base: &Path) -> Result<Vec<PathBuf>> {
    if !matches!(files::name_of(entry).as_str(), "*" | "*.jar") {
        return Ok(vec![readable(entry, base)?]);
    }
    let paths = files::entries(&base.join(files::folder_of(entry)))?
        .into_iter()
        .flat_map(|jar| jar.canonicalize());
    Ok(paths
        .filter(|jar| jar.extension().is_some_and(|end| end == "jar"))
        .collect())
}
