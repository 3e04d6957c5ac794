//! The table of languages: the built-in ones, with the teacher's changes and additions.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;

use super::commands::Commands;
use super::error_phrases::MessageReader;
use super::installation::Installation;
use super::plain::{self, Plain};
use super::settings::LanguageSettings;
use super::support::LanguageSupport;
use super::unit_tests::TestSupport;
use super::{added, c_family, java, python, rust};
use crate::cache::Key;
use crate::files;

const BUILT_IN: [&dyn LanguageSupport; 5] = [
    &c_family::CLanguage,
    &c_family::Cpp,
    &rust::Rust,
    &java::Java,
    &python::Python,
];

/// All the languages that submissions may be in. The built-in ones come first.
#[derive(Clone)]
pub struct Languages {
    list: Vec<Arc<Language>>,
}

/// One language, as the teacher has set it up.
#[derive(Clone, Serialize)]
pub struct Language {
    pub name: String,
    /// The code that understands the language's syntax and tools.
    #[serde(skip)]
    pub support: &'static dyn LanguageSupport,
    pub commands: Commands,
}

impl Default for Languages {
    fn default() -> Self {
        let mut languages = Vec::new();
        for support in BUILT_IN {
            languages.push(Arc::new(Language {
                name: support.name().to_owned(),
                support,
                commands: support.default_commands(),
            }));
        }
        Self { list: languages }
    }
}

impl Languages {
    /// Applies the `[languages.NAME]` tables of a settings file that lies in `settings_folder`.
    /// A table with an unknown name adds a language.
    pub fn apply_settings(
        &mut self,
        tables: &BTreeMap<String, LanguageSettings>,
        settings_folder: &Path,
    ) -> Result<()> {
        for (table_name, settings) in tables {
            let name = canonical_name(table_name);
            let language = self.find_or_add(&name);
            settings
                .apply(&mut language.commands, language.support, settings_folder)
                .with_context(|| format!("in [languages.{name}]"))?;
        }
        Ok(())
    }

    /// The language of this name, ready to be changed. A new language starts with no commands.
    fn find_or_add(&mut self, name: &str) -> &mut Language {
        if let Some(index) = self.list.iter().position(|language| language.name == name) {
            return Arc::make_mut(&mut self.list[index]);
        }
        let new_index = self.list.len();
        let no_run_command = Vec::new();
        self.list
            .push(Arc::new(Language::plain(name, no_run_command)));
        Arc::make_mut(&mut self.list[new_index])
    }

    /// A cache key that changes whenever a setting of any language does.
    pub fn key(&self) -> Key {
        let languages: Vec<&Language> = self.list.iter().map(Arc::as_ref).collect();
        Key::new("languages", &languages)
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.list
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        self.list.iter().find(|language| language.name == name)
    }

    /// The language of files with this extension. The search goes from the end, so that a language
    /// that the teacher added can take an extension over from a built-in one.
    pub fn for_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        self.list
            .iter()
            .rfind(|language| language.has_extension(extension))
    }
}

impl Language {
    /// A language whose syntax we do not read, and whose programs are started by `run_command`.
    pub fn plain(name: &str, run_command: Vec<String>) -> Self {
        Self {
            name: name.to_owned(),
            support: &Plain,
            commands: Commands {
                run: run_command,
                ..Commands::default()
            },
        }
    }

    /// Whether the teacher added this language in the settings. Fleetgrade has no program with
    /// which to try such a language's commands, so they may be wrong.
    pub fn is_added(&self) -> bool {
        // The made-up languages of binaries, scripts and makefiles are plain too, but they have no
        // extensions.
        self.support.name() == Plain.name() && !self.commands.extensions.is_empty()
    }

    /// Finds out where a tool that `command` starts is really installed.
    pub fn locate(&self, tool_on_path: &Path, command: &[String]) -> Result<Installation> {
        if !self.is_added() {
            return self.support.locate(tool_on_path, command);
        }

        // A built-in language knows its own tools best. It may still fail to recognise one, such as
        // Python 2, which is then taken like any other tool.
        if let Some(support) = built_in_with_tool(&files::name_of(tool_on_path))
            && let Ok(mut installation) = support.locate(tool_on_path, command)
        {
            // The options that fleetgrade adds for GCC may not suit the teacher's command.
            installation.is_gcc = false;
            return Ok(installation);
        }
        Ok(added::locate(tool_on_path))
    }

    /// How the language's test frameworks are run, if fleetgrade knows any.
    pub fn test_support(&self) -> Option<&'static dyn TestSupport> {
        match self.support.name() {
            "python" => Some(&python::PythonTests),
            "java" => Some(&java::JavaTests),
            _ => None,
        }
    }

    /// A reader for the error messages of this language's programs.
    pub fn message_reader(&self) -> MessageReader {
        if let Some(phrases) = self.support.error_phrases() {
            return MessageReader::new([phrases]);
        }
        // This language has no known error messages. It stands for something like a script, a
        // binary or a makefile, whose code could be in any language. So the reader is given the
        // messages of every built-in language.
        let built_in_phrases = BUILT_IN
            .iter()
            .filter_map(|support| support.error_phrases());
        MessageReader::new(built_in_phrases.chain([&plain::ERROR_PHRASES]))
    }

    /// Lets this language use the tools of `source_language`, and gives it at least as much time
    /// and memory.
    ///
    /// A submission with its own build, such as a makefile, gets a made-up language whose build
    /// command is `make`. If its source files are in C, that language needs C's compiler too.
    pub fn add_tools_of(&mut self, source_language: &Self) {
        let commands = &mut self.commands;
        // `indirect_languages` names the languages whose tools have been added so far.
        let is_new = commands
            .indirect_languages
            .insert(source_language.name.clone());
        if !is_new {
            return;
        }

        commands.time_multiplier = commands
            .time_multiplier
            .max(source_language.commands.time_multiplier);
        commands.memory_overhead = commands
            .memory_overhead
            .max(source_language.commands.memory_overhead);
        commands
            .readable_paths
            .extend_from_slice(&source_language.commands.readable_paths);
        commands
            .readable_paths
            .extend_from_slice(&source_language.commands.class_path);
    }

    /// The compilers that `add_tools_of` has let this language use. Each is given by its command,
    /// such as `g++`, and the support for its language. Only built-in languages are included.
    pub fn indirect_tools(&self) -> Vec<(String, &'static dyn LanguageSupport)> {
        let mut tools = Vec::new();
        for support in BUILT_IN {
            if self.commands.indirect_languages.contains(support.name())
                && let Some(tool_name) = support.default_commands().build.first()
            {
                tools.push((tool_name.clone(), support));
            }
        }
        tools
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.commands
            .extensions
            .iter()
            .any(|listed| listed.eq_ignore_ascii_case(extension))
    }
}

/// The built-in language that uses a tool of this name. A version at the end of the name is
/// ignored, so `python3.12` is Python's.
fn built_in_with_tool(tool_name: &str) -> Option<&'static dyn LanguageSupport> {
    for support in BUILT_IN {
        let commands = support.default_commands();
        for default_tool in [commands.build.first(), commands.run.first()]
            .into_iter()
            .flatten()
        {
            if without_version(default_tool) == without_version(tool_name) {
                return Some(support);
            }
        }
    }
    None
}

fn without_version(tool_name: &str) -> &str {
    tool_name.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.')
}

/// Our name for the language that a settings table names: `Java` is `java`, and `C++` is `cpp`.
fn canonical_name(table_name: &str) -> String {
    if table_name.eq_ignore_ascii_case("c++") {
        "cpp".to_owned()
    } else {
        table_name.to_lowercase()
    }
}
