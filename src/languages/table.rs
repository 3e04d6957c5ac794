//! The table of languages: the built-in ones, and the teacher's changes to it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;

use super::plain::Plain;
use super::settings::LanguageSettings;
use super::signs::Messages;
use super::support::{Commands, Support};
use super::{c_family, java, python, rust};
use crate::cache::Key;

const BUILT_IN: [&dyn Support; 5] = [
    &c_family::C,
    &c_family::Cpp,
    &rust::Rust,
    &java::Java,
    &python::Python,
];

#[derive(Clone, Serialize)]
pub struct Language {
    pub name: String,
    #[serde(skip)]
    pub support: &'static dyn Support,
    pub commands: Commands,
}

impl Language {
    /// One whose syntax we do not read.
    pub fn plain(name: &str, run: Vec<String>) -> Self {
        Self {
            name: name.to_owned(),
            support: &Plain,
            commands: Commands {
                run,
                ..Commands::default()
            },
        }
    }

    /// The reader of its programs' messages. A script, a binary or a student's own build may be in any language.
    pub fn messages(&self) -> Messages {
        match self.support.signs() {
            Some(signs) => Messages::new([signs]),
            None => Messages::new(BUILT_IN.iter().filter_map(|support| support.signs())),
        }
    }

    /// Gives a student's own build the tools, the time and the memory that a language in it has.
    pub fn also_use(&mut self, other: &Self) {
        let (own, theirs) = (&mut self.commands, &other.commands);
        if own.also_uses.insert(other.name.clone()) {
            own.time_multiplier = own.time_multiplier.max(theirs.time_multiplier);
            own.memory_overhead = own.memory_overhead.max(theirs.memory_overhead);
            own.read
                .extend(theirs.read.iter().chain(&theirs.class_path).cloned());
        }
    }

    /// The usual tools of the languages that it also uses, each with its support.
    pub fn borrowed_tools(&self) -> Vec<(String, &'static dyn Support)> {
        let used = BUILT_IN
            .into_iter()
            .filter(|support| self.commands.also_uses.contains(support.name()));
        used.filter_map(|support| Some((support.defaults().build.first()?.clone(), support)))
            .collect()
    }
}

#[derive(Clone)]
pub struct Languages(Vec<Arc<Language>>);

impl Default for Languages {
    fn default() -> Self {
        let language = |support: &'static dyn Support| Language {
            name: support.name().to_owned(),
            support,
            commands: support.defaults(),
        };
        Self(BUILT_IN.map(language).map(Arc::new).into())
    }
}

impl Languages {
    /// Applies the tables of a settings file that lies in `base`.
    pub fn change(
        &mut self,
        tables: &BTreeMap<String, LanguageSettings>,
        base: &Path,
    ) -> Result<()> {
        for (name, table) in tables {
            let name = if name.eq_ignore_ascii_case("c++") {
                "cpp".to_owned()
            } else {
                name.to_lowercase()
            };
            let at = self
                .0
                .iter()
                .position(|language| language.name == name)
                .unwrap_or_else(|| {
                    self.0.push(Arc::new(Language::plain(&name, Vec::new())));
                    self.0.len() - 1
                });
            let Language {
                support, commands, ..
            } = Arc::make_mut(&mut self.0[at]);
            table
                .apply(commands, *support, base)
                .with_context(|| format!("in [languages.{name}]"))?;
        }
        Ok(())
    }

    /// Changes with any of their settings.
    pub fn key(&self) -> Key {
        Key::of(
            "languages",
            &self.0.iter().map(Arc::as_ref).collect::<Vec<_>>(),
        )
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.0
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.name == name)
    }

    /// A language that the teacher added takes an extension from a built-in one.
    pub fn with_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        let has_it = |language: &&Arc<Language>| {
            language
                .commands
                .extensions
                .iter()
                .any(|own| own.eq_ignore_ascii_case(extension))
        };
        self.0.iter().rfind(has_it)
    }
}
