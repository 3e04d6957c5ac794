//! The support for anything whose syntax we do not read: a language that the teacher adds, a
//! script or a binary.

use super::commands::Commands;
use super::obstacle::Obstacle;
use super::outline::Outline;
use super::plan::Plan;
use super::support::{LanguageSupport, Source};
use crate::text::split_extension;

pub struct Plain;

impl LanguageSupport for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    /// Since we cannot read the file, we assume that a program can start in it.
    fn outline(&self, _text: &str) -> Outline {
        Outline {
            has_main: true,
            ..Outline::default()
        }
    }

    /// Builds the main file together with every other file that has the same extension.
    fn plan(&self, main: &Source, files: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        let (_, main_extension) = split_extension(&main.name);

        let mut sources = vec![main];
        for &file in files {
            let (_, extension) = split_extension(&file.name);
            if file.is_in_language(self) && file.name != main.name && extension == main_extension {
                sources.push(file);
            }
        }
        Ok(Plan::from_sources(&sources))
    }
}
