//! The support for anything whose syntax we do not read: a language that the teacher adds, a
//! script or a binary.

use std::sync::LazyLock;

use regex::Regex;

use super::commands::Commands;
use super::error_phrases::{ErrorPhrases, Missing};
use super::obstacle::Obstacle;
use super::outline::Outline;
use super::plan::Plan;
use super::support::{LanguageSupport, Source};
use crate::text::{self, split_extension};

/// Captures the name of a module that Node, Ruby or Perl cannot find. A name such as `./util` is
/// the student's own file, and does not match.
static MISSING_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(concat!(
        r"(?:Cannot find (?:module|package) '|cannot load such file -- |you may need to install the )",
        r"([\w@][\w@/.:-]*)",
    ))
});

/// The phrases of the interpreters that teachers often add.
pub static ERROR_PHRASES: ErrorPhrases = ErrorPhrases {
    missing: &[(Missing::Module, &MISSING_MODULE)],
    ..ErrorPhrases::NONE
};

/// Every language without support of its own is handled by this type.
pub struct Plain;

impl LanguageSupport for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    /// An outline sums up what a file defines and imports. Since we cannot parse this file, we only
    /// assume that a program can start in it.
    fn outline(&self, _text: &str) -> Outline {
        Outline {
            has_main: true,
            ..Outline::default()
        }
    }

    /// Plans a build of the main file together with every other file that has the same extension.
    fn plan(&self, main: &Source, files: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        let (_, main_extension) = split_extension(&main.name);

        let mut sources = vec![main];
        for &file in files {
            let (_, extension) = split_extension(&file.name);
            // Several languages may all be "plain", so only the extension tells them apart.
            if file.is_in_language(self) && file.name != main.name && extension == main_extension {
                sources.push(file);
            }
        }
        Ok(Plan::from_sources(&sources))
    }
}
