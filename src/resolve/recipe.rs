//! The settings that say what is handed in, built and run, and the rules about its source.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::settings::{RuleSettings, Settings};
use crate::assess::{CONSTRUCTS, MEMORY_CONSTRUCTS, Rule};
use crate::languages::{Languages, Words};
use crate::program::{ProjectCommands, Recipe, Streams, Submit};
use crate::tree::{NamedFile, Tree};
use crate::{files, text};

const MOST_PROVIDED: usize = 1000;

pub fn recipe(settings: &Settings, languages: &Languages) -> Result<Recipe> {
    let within = |key: &'static str| move || format!("{}: in `{key}`", settings.origin(key));
    let recipe = Recipe {
        submit: Submit::new(settings.submit.0.clone()).with_context(within("submit"))?,
        provided: provided(settings).with_context(within("provide"))?,
        drivers: drivers(settings, languages).with_context(within("driver"))?,
        proven_extension: settings
            .solution
            .as_ref()
            .map(|path| text::split_extension(&files::name_of(path)).1),
        joins_driver: settings.join_driver,
        calls: settings.calls,
        project: project(settings).with_context(within("build"))?,
        streams: Streams {
            input_file: stream(&settings.input_file).with_context(within("input-file"))?,
            output_file: stream(&settings.output_file).with_context(within("output-file"))?,
        },
        by_language: Default::default(),
    };
    ensure!(
        recipe.project.is_none() || !recipe.has_driver(),
        "{}: `build` and `run` start the student's own program, so they take no `driver` or `calls`; name the \
         driver under `provide` instead",
        settings.origin("run")
    );
    Ok(recipe)
}

fn existing(settings: &Settings, key: &str, name: &str) -> Result<PathBuf> {
    let path = settings.path(key, &Some(name.into())).unwrap_or_default();
    ensure!(
        path.exists(),
        "cannot find {}; correct its name",
        path.display()
    );
    Ok(path)
}

/// A folder keeps its name, and so does a file, without the way to it.
fn provided(settings: &Settings) -> Result<Vec<NamedFile>> {
    let mut provided = Vec::new();
    for name in &settings.provide.0 {
        let path = existing(settings, "provide", name)?;
        let prefix = if path.is_dir() {
            files::name_of(&path.canonicalize()?) + "/"
        } else {
            String::new()
        };
        let Tree { files, links } = Tree::read(&path, MOST_PROVIDED)?;
        let all = files
            .into_iter()
            .chain(links)
            .filter(|file| file.path.is_file());
        provided.extend(all.map(|file| NamedFile {
            name: format!("{prefix}{}", file.name),
            ..file
        }));
    }
    Ok(provided)
}

fn drivers(settings: &Settings, languages: &Languages) -> Result<Vec<NamedFile>> {
    let (mut drivers, mut taken) = (Vec::new(), Vec::new());
    for name in &settings.driver.0 {
        let path = existing(settings, "driver", name)?;
        let Some(language) = languages.with_extension(&text::split_extension(name).1) else {
            bail!("{name} is not a source file of a known language; name the file that holds main");
        };
        ensure!(
            !taken.contains(&&language.name),
            "there are two drivers in {}; keep one",
            language.name
        );
        taken.push(&language.name);
        drivers.push(NamedFile {
            name: files::name_of(&path),
            path,
        });
    }
    Ok(drivers)
}

fn project(settings: &Settings) -> Result<Option<ProjectCommands>> {
    let words = |own: &Option<Words>| own.as_ref().map(Words::split).transpose();
    match (
        words(&settings.build)?,
        words(&settings.run)?.filter(|run| !run.is_empty()),
    ) {
        (None, None) => Ok(None),
        (Some(_), None) => bail!("a build needs `run` too, such as run = \"./prog\"; add it"),
        (build, Some(run)) => {
            let build = build.unwrap_or_default();
            let is_shells =
                |word: &String| ["&&", "||", "|", ";", "<", ">"].contains(&word.as_str());
            ensure!(
                !build.iter().chain(&run).any(is_shells),
                "no shell is involved; write [\"sh\", \"-c\", \"...\"]"
            );
            Ok(Some(ProjectCommands { build, run }))
        }
    }
}

fn stream(name: &Option<String>) -> Result<Option<String>> {
    let Some(name) = name.as_ref().map(|name| name.trim_start_matches("./")) else {
        return Ok(None);
    };
    let is_below = Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    ensure!(
        is_below && !name.is_empty(),
        "`{name}` is not inside the program's folder; give a plain name"
    );
    Ok(Some(name.to_owned()))
}

pub fn rules(settings: &Settings) -> Result<Vec<Rule>> {
    let rule = |own: &RuleSettings| {
        let subjects = || own.forbid.0.iter().chain(&own.require.0);
        let file = settings.origin("rules");
        ensure!(
            subjects().next().is_some(),
            "{file}: a rule needs `forbid` or `require`; add one"
        );
        for subject in subjects() {
            let is_name = !subject.is_empty()
                && subject
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_.:/+".contains(c));
            ensure!(
                is_name
                    || CONSTRUCTS.contains(&subject.as_str())
                    || (MEMORY_CONSTRUCTS.contains(&subject.as_str())
                        && !own.require.0.contains(subject)),
                "{file}: a rule cannot check `{subject}`; give a name, or one of {}, or forbid {}",
                text::list(CONSTRUCTS),
                MEMORY_CONSTRUCTS.join(" or ")
            );
        }
        Ok(Rule {
            forbid: own.forbid.0.clone(),
            require: own.require.0.clone(),
            penalty: own.penalty.map_or(0.0, |penalty| penalty.0),
            message: own.message.clone(),
        })
    };
    settings.rules.iter().map(rule).collect()
}
